//! A trace for the terminal: the board round by round, beside a fault's once that departs.

mod grid;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use super::trace_words::{describe, ending, piece_noun, total_noun};
use crate::builtin::{Builtin, Course, Fault, Round, Scenery, Trace};
use crate::text::{counted, grouped};
use grid::View;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const EVENT: Style = AnsiColor::Yellow.on_default();
const FAULTY: Style = AnsiColor::Red.on_default().bold();

const MOST_ROUNDS: usize = 12;
const MOST_EVENTS: usize = 5;
const GUTTER: usize = 3;

pub(crate) fn render(
    builtin: &Builtin,
    input: &str,
    fault: Option<&Fault>,
    width: usize,
) -> String {
    let trace = builtin.trace(input, fault);
    let mut page = Page {
        trace: &trace,
        fault_name: fault.map_or("", |fault| fault.name),
        width,
        lines: Vec::new(),
    };
    page.say(DIM, 0, legend(trace.board.scenery));
    if trace.departure.is_some() {
        page.say(DIM, 0, "A star marks a cell in which the two boards differ.");
    }
    let mut next = 0;
    for number in rounds_to_show(&trace) {
        page.gap(next, number);
        page.round(number);
        next = number + 1;
    }
    page.conclusion();
    page.lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn paint(style: Style, text: impl Display) -> String {
    // Padding stays outside the escapes, so that it can be trimmed from the end of a line.
    let text = text.to_string();
    let core = text.trim_end();
    format!("{style}{core}{style:#}{}", &text[core.len()..])
}

fn legend(scenery: Scenery) -> &'static str {
    match scenery {
        Scenery::Sharks => {
            "8→3 is a shark of size 8 heading right at speed 3, and [2] is the angler's column. Each board shows the end of its round."
        }
        Scenery::Fireballs => {
            "8→3 is a ball of mass 8 heading right at speed 3. 8+3 is four such balls about to fly straight, and 8×3 diagonally. Each board shows the end of its round."
        }
    }
}

/// Every round of a short run. Of a long one: its ends, the departure, and the first with events.
fn rounds_to_show(trace: &Trace) -> BTreeSet<usize> {
    let last = trace.last_round();
    let courses = || std::iter::once(&trace.right).chain(&trace.faulty);
    let kept = |&number: &usize| courses().any(|course| course.round(number).is_some());
    if last <= MOST_ROUNDS {
        return (0..=last).filter(kept).collect();
    }
    let mut shown = BTreeSet::from([0, 1, last]);
    shown.extend(trace.departure.into_iter().flat_map(|number| [number.saturating_sub(1), number]));
    let eventful = |&number: &usize| {
        courses().filter_map(|course| course.round(number)).any(|round| !round.events.is_empty())
    };
    shown.extend((2..last).filter(eventful).take(MOST_ROUNDS / 2));
    shown.retain(kept);
    shown
}

struct Page<'a> {
    trace: &'a Trace,
    fault_name: &'a str,
    width: usize,
    lines: Vec<String>,
}

impl Page<'_> {
    /// Adds text, broken between words to fit.
    fn say(&mut self, style: Style, indent: usize, text: &str) {
        let mut line = String::new();
        for word in text.split(' ') {
            if !line.is_empty() && indent + line.chars().count() + word.chars().count() > self.width
            {
                self.lines.push(" ".repeat(indent) + &paint(style, std::mem::take(&mut line)));
            }
            line = line + word + " ";
        }
        self.lines.push(" ".repeat(indent) + &paint(style, line));
    }

    fn gap(&mut self, first: usize, end: usize) {
        let text = match end - first {
            0 => return,
            1 => format!("… round {first} is left out"),
            _ => format!("… rounds {first} to {} are left out", end - 1),
        };
        self.lines.push(String::new());
        self.say(DIM, 0, &text);
    }

    fn round(&mut self, number: usize) {
        let trace = self.trace;
        let title = if number == 0 { "Start".to_owned() } else { format!("Round {number}") };
        let departed = trace.departure.is_some_and(|departure| departure <= number);
        self.lines.push(String::new());
        match (trace.right.round(number), trace.faulty.as_ref().filter(|_| departed)) {
            (Some(right), None) => {
                self.lines.push(format!("{} · {}", paint(BOLD, title), self.total(right)));
                self.events("", right);
                self.boards(number, &[(None, right)]);
            }
            (_, Some(faulty)) if trace.departure == Some(number) => {
                self.say(FAULTY, 0, &format!("{title} ◀ {} departs here", self.fault_name));
                self.compare(number, faulty);
            }
            (_, Some(faulty)) => {
                self.say(BOLD, 0, &title);
                self.compare(number, faulty);
            }
            (None, None) => {}
        }
    }

    fn compare(&mut self, number: usize, course: &Course) {
        let (right, faulty) = (self.trace.right.round(number), course.round(number));
        let told = |round: &Round| round.events.iter().map(describe).collect::<BTreeSet<_>>();
        let sides = [("right", right), ("faulty", faulty)];
        if let Some(right) = right.filter(|right| Some(told(right)) == faulty.map(told)) {
            self.events("", right);
        } else {
            for (side, round) in sides {
                round.into_iter().for_each(|round| self.events(&format!("{side}: "), round));
            }
        }
        if right.is_none() {
            self.say(Style::new(), 2, "right: has finished");
        }
        if faulty.is_none() && self.trace.departure == Some(number) {
            self.say(FAULTY, 2, &format!("faulty: stops here and {}", ending(course)));
        }
        let boards: Vec<_> =
            sides.into_iter().filter_map(|(side, round)| Some((Some(side), round?))).collect();
        self.boards(number, &boards);
    }

    fn total(&self, round: &Round) -> String {
        format!("{} {}", total_noun(self.trace.board.scenery), round.total)
    }

    fn events(&mut self, side: &str, round: &Round) {
        for event in round.events.iter().take(MOST_EVENTS) {
            self.say(EVENT, 2, &format!("{side}{}", describe(event)));
        }
        if round.events.len() > MOST_EVENTS {
            let more = grouped((round.events.len() - MOST_EVENTS) as u64);
            self.say(DIM, 2, &format!("{side}and {more} more"));
        }
    }

    /// Two boards stand side by side, unless only one above the other shows them whole.
    fn boards(&mut self, number: usize, boards: &[(Option<&str>, &Round)]) {
        let board = self.trace.board;
        let rounds: Vec<&Round> = boards.iter().map(|&(_, round)| round).collect();
        let differences = self.trace.differences(number);
        let angler = (board.scenery == Scenery::Sharks && number > 0).then_some(number as i32);
        let fit = |width| View::fit(board, &rounds, &differences, angler, width);
        let (wide, narrow) = (fit(self.width), fit(self.width.saturating_sub(GUTTER) / 2));
        let paired = boards.len() == 2 && (narrow.has_all_columns() || !wide.has_all_columns());
        let view = if paired { narrow } else { wide };

        let captions: Vec<_> = boards
            .iter()
            .map(|(side, round)| side.map(|side| format!("  {side} · {}", self.total(round))))
            .collect();
        let longest = captions.iter().flatten().map(|caption| caption.chars().count());
        let width = longest.fold(view.width(), usize::max);
        let panels = captions.iter().zip(&rounds).map(|(caption, round)| {
            let caption = caption.as_ref().map(|caption| paint(BOLD, format!("{caption:width$}")));
            let lines =
                view.draw(round).into_iter().map(|line| line + &" ".repeat(width - view.width()));
            caption.into_iter().chain(lines).collect::<Vec<_>>()
        });
        let panels: Vec<_> = panels.collect();
        if paired && 2 * width + GUTTER <= self.width {
            let pairs = panels[0].iter().zip(&panels[1]);
            self.lines
                .extend(pairs.map(|(left, right)| format!("{left} {} {right}", paint(DIM, '│'))));
        } else {
            self.lines.extend(panels.into_iter().flatten());
        }

        if let Some(abridgement) = view.abridgement() {
            self.say(DIM, 2, &format!("({abridgement})"));
        }
        let pieces = rounds.iter().flat_map(|round| &round.pieces);
        let strays = pieces.filter(|piece| !board.holds(piece.row, piece.column)).count();
        if strays > 0 {
            let strays = counted(strays as u64, piece_noun(board.scenery));
            self.say(FAULTY, 2, &format!("faulty: {strays} off the board"));
        }
    }

    fn conclusion(&mut self) {
        self.lines.push(String::new());
        let mut text = format!("The reference {}", ending(&self.trace.right));
        match &self.trace.faulty {
            Some(_) if self.trace.departure.is_none() => {
                text += &format!("; {} makes no difference on this input", self.fault_name)
            }
            Some(faulty) => text += &format!("; {} {}", self.fault_name, ending(faulty)),
            None => {}
        }
        self.say(BOLD, 0, &(text + "."));
    }
}
