// The trace player: draws each board as SVG and steps through the rounds.
"use strict";

/**
 * @typedef {[row: number, column: number]} Cell
 * @typedef {[id: number, row: number, column: number, weight: number, speed: number, heading: number]} Piece
 * @typedef {{cell: Cell, text: string, gone: number[]}} Happening
 * @typedef {{total: number, pieces: Piece[], events: Happening[], moreEvents: number}} Round
 * @typedef {{number: number, differences: Cell[], rounds: (Round | null)[]}} Step
 * @typedef {{rows: number, columns: number, sharks: boolean, totalNoun: string,
 *   departure: number | null, endings: string[], steps: Step[]}} Trace
 */

const CELL = 56;
const MARGIN = 22;
/** A board scrolls rather than let its cells get smaller than this, in pixels. */
const SMALLEST_CELL = 42;
const LARGEST_CELL = 84;
/** With more pieces than this, they jump instead of gliding. */
const MOST_ANIMATED = 400;
const PAUSE_MS = 1100;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function part(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page lacks ${selector}`);
  }
  return found;
}

/**
 * @param {Element} parent
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {string | number} [text]
 * @returns {SVGElement}
 */
function draw(parent, tag, attributes, text = "") {
  const shape = /** @type {SVGElement} */ (document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) {
    shape.setAttribute(name, String(value));
  }
  shape.textContent = String(text);
  return parent.appendChild(shape);
}

/**
 * @param {number} index A row or column, from 1.
 * @returns {number}
 */
function middle(index) {
  return (index - 0.5) * CELL;
}

/**
 * @param {Cell} cell
 * @param {number} inset
 * @returns {Record<string, number>}
 */
function square([row, column], inset) {
  const side = CELL - 2 * inset;
  return { x: middle(column) - side / 2, y: middle(row) - side / 2, width: side, height: side };
}

/**
 * Gathers pieces into tokens. Alike pieces in one cell share a token with an arrow for each.
 * @param {Piece[]} pieces
 * @returns {Piece[][][]} The tokens of each occupied cell.
 */
function tokensByCell(pieces) {
  /** @type {Map<string, Piece[][]>} */
  const cells = new Map();
  for (const piece of pieces) {
    const key = `${piece[1]} ${piece[2]}`;
    const tokens = cells.get(key) ?? [];
    const alike = tokens.find(([first]) => first[3] === piece[3] && first[4] === piece[4]);
    if (alike) {
      alike.push(piece);
    } else {
      tokens.push([piece]);
    }
    cells.set(key, tokens);
  }
  return [...cells.values()];
}

/** One course of the simulation: its board, its total and its events. */
class Side {
  /**
   * @param {Element} card
   * @param {Trace} trace
   * @param {number} index 0 for the right course, 1 for the faulty one.
   */
  constructor(card, trace, index) {
    this.card = card;
    this.trace = trace;
    this.index = index;
    /** Where each piece was last drawn, by id. @type {Map<number, {shape: SVGElement, transform: string}>} */
    this.drawn = new Map();
    const svg = part(card, "svg", SVGSVGElement);
    this.drawGrid(svg);
    this.marks = draw(svg, "g", {});
    this.pieces = draw(svg, "g", {});
  }

  /** @param {SVGSVGElement} svg */
  drawGrid(svg) {
    const { rows, columns } = this.trace;
    const [width, height] = [columns * CELL, rows * CELL];
    const across = width + MARGIN + 2;
    svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${across} ${height + MARGIN + 2}`);
    const cellPixels = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, 380 / rows));
    svg.style.minWidth = `${(across * SMALLEST_CELL) / CELL}px`;
    svg.style.maxWidth = `${(across * cellPixels) / CELL}px`;
    draw(svg, "rect", { class: "water", width, height });
    let lines = `M0 ${height}V0H${width}`;
    for (let row = 1; row <= rows; row++) {
      lines += `M0 ${row * CELL}H${width}`;
      draw(svg, "text", { class: "label", x: -MARGIN / 2, y: middle(row) }, row);
    }
    for (let column = 1; column <= columns; column++) {
      lines += `M${column * CELL} 0V${height}`;
      draw(svg, "text", { class: "label", x: middle(column), y: -MARGIN / 2 }, column);
    }
    draw(svg, "path", { class: "lines", d: lines });
  }

  /**
   * @param {Step} step
   * @param {boolean} glide Whether the step follows the one on show.
   */
  show(step, glide) {
    const round = step.rounds[this.index];
    const total = part(this.card, ".total", HTMLElement);
    total.textContent = round ? `${this.trace.totalNoun} ${round.total}` : "";
    total.classList.toggle("differs", round?.total !== step.rounds[0]?.total);
    this.card.classList.toggle("over", !round);
    part(this.card, ".departs", HTMLElement).hidden = this.index === 0 || step.number !== this.trace.departure;
    this.drawMarks(step, round?.events ?? []);
    this.drawPieces(round, glide && this.drawn.size <= MOST_ANIMATED);
    this.tell(step, round);
    const piece = round?.pieces[0];
    this.scrollTo(step.differences[0] ?? round?.events[0]?.cell ?? (piece ? [piece[1], piece[2]] : [1, 1]));
  }

  /**
   * @param {Step} step
   * @param {Happening[]} events
   */
  drawMarks(step, events) {
    this.marks.replaceChildren();
    if (this.trace.sharks && step.number > 0) {
      const column = { ...square([1, step.number], 0), height: this.trace.rows * CELL };
      draw(this.marks, "rect", { class: "angler", ...column });
    }
    for (const cell of new Map(events.map((event) => [String(event.cell), event.cell])).values()) {
      draw(this.marks, "rect", { class: "mark", ...square(cell, 0) });
    }
    for (const cell of step.differences.filter(([row, column]) => this.holds(row, column))) {
      draw(this.marks, "rect", { class: "difference", rx: 5, ...square(cell, 2) });
    }
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {boolean}
   */
  holds(row, column) {
    return row >= 1 && row <= this.trace.rows && column >= 1 && column <= this.trace.columns;
  }

  /**
   * @param {Round | null} round
   * @param {boolean} glide
   */
  drawPieces(round, glide) {
    const before = glide ? this.drawn : new Map();
    /** @type {[SVGElement, string][]} */
    const moves = [];
    this.drawn = new Map();
    this.pieces.replaceChildren();
    for (const { cell, gone } of round?.events ?? []) {
      for (const old of gone.flatMap((id) => before.get(id) ?? [])) {
        const copy = this.pieces.appendChild(old.shape.cloneNode(true));
        copy.classList.remove("born");
        copy.classList.add("leaving");
        moves.push([copy, `translate(${middle(cell[1])}px, ${middle(cell[0])}px)`]);
      }
    }
    for (const tokens of tokensByCell((round?.pieces ?? []).filter(([, row, column]) => this.holds(row, column)))) {
      const across = Math.ceil(Math.sqrt(tokens.length));
      tokens.forEach((token, place) => {
        const [id, row, column] = token[0];
        // Two tokens take opposite corners.
        const slot = tokens.length === 2 ? 3 * place : place;
        const x = (column - 1 + ((slot % across) + 0.5) / across) * CELL;
        const y = (row - 1 + (Math.floor(slot / across) + 0.5) / across) * CELL;
        const transform = `translate(${x}px, ${y}px) scale(${across === 1 ? 1 : 1.2 / across})`;
        const shape = this.drawToken(token);
        shape.style.transform = before.get(id)?.transform ?? transform;
        shape.classList.toggle("born", glide && !before.has(id));
        moves.push([shape, transform]);
        token.forEach(([member]) => this.drawn.set(member, { shape, transform }));
      });
    }
    // Reading the layout fixes the old positions, from which the transitions then start.
    this.pieces.getBoundingClientRect();
    for (const [shape, transform] of moves) {
      shape.style.transform = transform;
    }
    this.pieces.querySelectorAll(".leaving").forEach((shape) => shape.classList.add("gone"));
  }

  /**
   * @param {Piece[]} token
   * @returns {SVGElement}
   */
  drawToken(token) {
    const [, row, column, weight, speed] = token[0];
    const shape = draw(this.pieces, "g", { class: "piece" });
    draw(shape, "title", {}, `${token.length} × ${weight} at (${row}, ${column}), speed ${speed}`);
    for (const piece of token) {
      draw(shape, "path", { d: "M0 -27L6.5 -18.5H-6.5Z", transform: `rotate(${45 * piece[5]})` });
    }
    draw(shape, "circle", { r: 17 });
    draw(shape, "text", { y: -4.5, "font-size": Math.min(14, 42 / String(weight).length) }, weight);
    draw(shape, "text", { class: "speed", y: 8.5 }, speed);
    return shape;
  }

  /**
   * @param {Step} step
   * @param {Round | null} round
   */
  tell(step, round) {
    const list = part(this.card, ".events", HTMLElement);
    list.replaceChildren();
    /** @type {(text: string, className?: string) => void} */
    const add = (text, className = "") => {
      list.append(Object.assign(document.createElement("li"), { textContent: text, className }));
    };
    if (!round || step === this.trace.steps.at(-1)) {
      add(`${round ? "It" : "It has stopped, and"} ${this.trace.endings[this.index]}`, "ending");
    }
    if (!round) {
      return;
    }
    const strays = round.pieces.filter(([, row, column]) => !this.holds(row, column));
    if (strays.length > 0) {
      add(`${strays.length} off the board, the first at (${strays[0][1]}, ${strays[0][2]})`);
    }
    round.events.forEach((event) => add(event.text));
    if (round.moreEvents > 0) {
      add(`and ${round.moreEvents} more`, "quiet");
    }
    if (round.events.length === 0 && step.number > 0) {
      add(this.trace.sharks ? "No catch and no fight" : "No balls merge", "quiet");
    }
  }

  /** @param {Cell} cell */
  scrollTo([row, column]) {
    const scroller = part(this.card, ".scroller", HTMLElement);
    scroller.scrollLeft = (scroller.scrollWidth * (column - 0.5)) / this.trace.columns - scroller.clientWidth / 2;
    scroller.scrollTop = (scroller.scrollHeight * (row - 0.5)) / this.trace.rows - scroller.clientHeight / 2;
  }
}

/** The controls of one trace. */
class Player {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    /** @type {Trace} */
    this.trace = JSON.parse(part(section, "script", HTMLScriptElement).text);
    this.sides = [...section.querySelectorAll(".side")].map((card, index) => new Side(card, this.trace, index));
    this.position = 0;
    this.last = this.trace.steps.length - 1;
    this.departure = this.trace.steps.findIndex((step) => step.number === this.trace.departure);
    /** @type {number | undefined} */
    this.timer = undefined;

    this.slider = part(section, "input", HTMLInputElement);
    this.slider.max = String(this.last);
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    this.button("back").addEventListener("click", () => this.seek(this.position - 1));
    this.button("next").addEventListener("click", () => this.seek(this.position + 1));
    this.button("play").addEventListener("click", () => this.toggle());
    this.button("departure").addEventListener("click", () => this.seek(this.departure));
    this.button("departure").hidden = this.departure < 0;
  }

  /**
   * @param {string} name
   * @returns {HTMLButtonElement}
   */
  button(name) {
    return part(this.section, `button.${name}`, HTMLButtonElement);
  }

  /** @param {number} position */
  show(position) {
    const { steps } = this.trace;
    const step = steps[position];
    const glide = step.number === steps[this.position].number + 1;
    const leftOut = position > 0 ? step.number - steps[position - 1].number - 1 : 0;
    this.position = position;
    this.sides.forEach((side) => side.show(step, glide));
    this.slider.value = String(position);
    const title = step.number === 0 ? "Start" : `Round ${step.number} of ${steps[this.last].number}`;
    part(this.section, "output", HTMLElement).textContent = leftOut > 0 ? `${title} (${leftOut} left out)` : title;
    this.button("back").ariaDisabled = String(position === 0);
    this.button("next").ariaDisabled = String(position === this.last);
  }

  /** @param {number} position */
  seek(position) {
    this.pause();
    if (position >= 0 && position <= this.last && position !== this.position) {
      this.show(position);
    }
  }

  pause() {
    window.clearInterval(this.timer);
    this.timer = undefined;
    this.button("play").textContent = "Play";
  }

  toggle() {
    if (this.timer !== undefined) {
      this.pause();
      return;
    }
    const advance = () => {
      this.show((this.position + 1) % (this.last + 1));
      if (this.position === this.last) {
        this.pause();
      }
    };
    this.button("play").textContent = "Pause";
    this.timer = window.setInterval(advance, PAUSE_MS);
    advance();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => this.seek(this.position - 1),
      ArrowRight: () => this.seek(this.position + 1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      d: () => this.seek(this.departure),
      D: () => this.seek(this.departure),
      // On a button, the space bar presses that button.
      " ": event.target instanceof HTMLButtonElement ? undefined : () => this.toggle(),
    };
    const action = actions[event.key];
    if (action && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }
}

function start() {
  const sections = [...document.querySelectorAll("section")];
  const tabs = [...document.querySelectorAll("nav button")];
  /** Built when first shown. @type {Player[]} */
  const players = [];
  /** @type {Player | undefined} */
  let current;
  /** @param {number} chosen */
  const choose = (chosen) => {
    current?.pause();
    sections.forEach((section, index) => (section.hidden = index !== chosen));
    tabs.forEach((tab, index) => (tab.ariaCurrent = String(index === chosen)));
    current = players[chosen] ??= new Player(sections[chosen]);
    current.show(current.position);
  };
  tabs.forEach((tab, index) => tab.addEventListener("click", () => choose(index)));
  document.addEventListener("keydown", (event) => current?.press(event));
  if (sections.length > 0) {
    choose(0);
  }
}

start();
