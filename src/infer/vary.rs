//! Random changes to an input that are likely to keep it valid.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cut::{self, Mend, Positions};
use super::formula::Form;
use super::grammar::Items;
use super::number::Number;
use super::profile::Values;
use super::table::{Cell, Edit};
use super::view::{Dimension, Model, View};

/// Draws from the generator's raw bits, so that a seed means the same in every version of `rand`.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let bits = i128::from(self.0.next_u64() >> 1) << 64 | i128::from(self.0.next_u64());
        low + bits % (high - low + 1).max(1)
    }

    /// From the bottom, the top, near zero or anywhere.
    fn styled(&mut self, style: usize, (low, high): (i128, i128)) -> i128 {
        match style % 6 {
            0 => self.between(low, high.min(low + 2)),
            1 if self.one_in(2) => self.between(low.max(high - 1), high),
            // Examples seldom reach a limit, and limits tend to be round.
            1 if high > 20 => 10_i128.pow((high - 1).ilog10() + 1) - 1,
            2 => self.between((-4).clamp(low, high), 5.clamp(low, high)),
            3 => {
                let centre = 0.clamp(low, high);
                self.between(low.max(centre - 20), high.min(centre + 20))
            }
            _ => self.between(low, high),
        }
    }
}

/// Removes a few positions of some dimension.
pub(super) fn cut_at_random(view: &View, dice: &mut Dice) -> Option<String> {
    let dimension = dice.pick(&view.dimensions).filter(|found| found.len > 0)?;
    let width = if dice.one_in(3) { 1 + dice.below(dimension.len - 1) } else { 1 };
    let start = dice.below(dimension.len - width + 1);
    cut_somehow(view, dimension, &Positions::within(start..start + width), dice)
}

fn cut_somehow(
    view: &View,
    dimension: &Dimension,
    gone: &Positions,
    dice: &mut Dice,
) -> Option<String> {
    let first = dice.below(Mend::ALL.len());
    let mends = Mend::ALL.into_iter().cycle().skip(first);
    (mends.take(Mend::ALL.len())).find_map(|mend| cut::cut(view, dimension, gone, mend))
}

/// Cuts the outermost long dimensions down to a few positions each.
pub(super) fn miniature(model: &Model, mut text: String, dice: &mut Dice) -> String {
    let longest = 3 + dice.below(8);
    for _ in 0..6 {
        let smaller = View::new(model, &text).and_then(|view| {
            let dimension = view.dimensions.iter().find(|found| found.len > longest)?;
            let kept = longest / 2 + dice.below(longest / 2 + 1);
            let start = dice.below(2) * dice.below(dimension.len - kept);
            let gone = Positions::all_but(start..start + kept, dimension.len);
            cut_somehow(&view, dimension, &gone, dice)
        });
        match smaller {
            Some(smaller) => text = smaller,
            None => break,
        }
    }
    text
}

/// Adds a position to some dimension, by copying one that it has.
pub(super) fn grow(view: &View, dice: &mut Dice) -> Option<String> {
    let dimension = dice.pick(&view.dimensions)?;
    let mut edit = view.table.edit();
    if let Some(counter) = dimension.counter {
        edit.set(counter, dimension.len.checked_add(1)?);
    }
    // A tree's new edge and a permutation's new entry must name the new position.
    let bases: BTreeMap<Cell, i128> =
        if dice.one_in(3) { BTreeMap::new() } else { dimension.pointers.iter().copied().collect() };
    let newest = |cells: std::ops::Range<Cell>| {
        let (&cell, base) = bases.range(cells).next_back()?;
        Some((cell, dimension.len as i128 + base))
    };
    let extents = dimension.extents.iter().map(|&index| &view.extents[index]);
    let mut copied_lines = Vec::new();
    for extent in extents {
        let copies = match extent.length.map(|length| length.form) {
            Some(Form::Linear { times, .. }) => times,
            Some(Form::Sum) | None => 1,
            Some(_) => return None,
        };
        let source = dice.below(extent.len().checked_sub(1)? + 1);
        let cell = extent.first_cell;
        match &extent.items {
            Items::Lines(bounds) => {
                let lines = bounds[source]..bounds[source + 1];
                copied_lines.push((lines, bounds[extent.len()], copies));
            }
            Items::Tokens(count) => {
                let copy = newest(cell + source..cell + source + 1).map_or_else(
                    || view.table.tokens[cell + source].to_owned(),
                    |(_, position)| position.to_string(),
                );
                let last = cell + count - 1;
                edit.set(last, edit.get(last).to_owned() + &format!(" {copy}").repeat(copies));
            }
            // A pair of neighbours may be a pair of brackets.
            Items::Characters(_) if extent.length.is_none() => {
                let mut characters: Vec<char> = view.table.tokens[cell].chars().collect();
                let copy =
                    characters[source..characters.len().min(source + 1 + dice.below(2))].to_vec();
                let place = dice.below(characters.len() + 1);
                characters.splice(place..place, copy);
                edit.set(cell, String::from_iter(characters));
            }
            Items::Characters(_) => {
                let copy = view.table.tokens[cell].chars().nth(source)?.to_string();
                edit.set(cell, edit.get(cell).to_owned() + &copy.repeat(copies));
            }
        }
    }
    // Rows are copied last, so that the copy of a square grid's row has its new column.
    for (lines, end, copies) in copied_lines {
        let cells = view.table.start_of(lines.start)..view.table.start_of(lines.end);
        let mut copy = view.table.edit();
        cells.clone().for_each(|cell| copy.set(cell, edit.get(cell)));
        if let Some((cell, position)) = newest(cells) {
            copy.set(cell, position);
        }
        edit.insert_before(end, &copy.text_of(lines).repeat(copies));
    }
    Some(edit.text())
}

/// Changes one value, one column or every column.
pub(super) fn change_values(view: &View, dice: &mut Dice) -> Option<String> {
    let mut painter = Painter { view, edit: view.table.edit(), ranges: pointer_ranges(view) };
    let (values, cells) = dice.pick(&view.columns)?;
    let (&cell, &other) = (dice.pick(cells)?, dice.pick(cells)?);
    let tokens = &view.table.tokens;
    match dice.below(10) {
        0 => {
            painter.edit.set(cell, tokens[other]);
            painter.edit.set(other, tokens[cell]);
        }
        1 => painter.edit.set(cell, tokens[other]),
        2 if !values.is_text => {
            let number = view.table.number(cell)?;
            let step = number.one() * dice.pick(&[-1, 1, -2, 2])?;
            (painter.edit).set(cell, number.with_units(number.units + step));
        }
        2 => painter.edit.set(cell, dice.pick(&values.words)?),
        3..=5 if !values.never_repeats() || dice.one_in(2) => painter.touch(cell, values, dice),
        3..=7 => painter.repaint(cells, values, dice),
        // A size that others point into stays as it is.
        _ => (view.columns.iter())
            .filter(|(_, cells)| view.dimension_of(cells[0]).is_none())
            .for_each(|(values, cells)| painter.repaint(cells, values, dice)),
    }
    if !dice.one_in(8) {
        painter.restore_order();
    }
    Some(painter.edit.text())
}

fn pointer_ranges(view: &View) -> BTreeMap<Cell, (i128, i128)> {
    let ranges = view.dimensions.iter().flat_map(|dimension| {
        let last = dimension.len.saturating_sub(1) as i128;
        (dimension.pointers.iter()).map(move |&(cell, base)| (cell, (base, base + last)))
    });
    ranges.collect()
}

struct Painter<'a> {
    view: &'a View<'a>,
    edit: Edit<'a>,
    ranges: BTreeMap<Cell, (i128, i128)>,
}

impl Painter<'_> {
    /// Redraws one number, or one character of a string.
    fn touch(&mut self, cell: Cell, values: &Values, dice: &mut Dice) {
        if !values.is_text {
            return self.repaint(&[cell], values, dice);
        }
        let alphabet: Vec<char> = values.alphabet.iter().copied().collect();
        let mut characters: Vec<char> = self.view.table.tokens[cell].chars().collect();
        let (place, other) = (dice.below(characters.len()), dice.below(characters.len()));
        match dice.pick(&alphabet).filter(|_| !characters.is_empty()) {
            Some(_) if dice.one_in(3) => characters.swap(place, other),
            Some(&letter) => characters[place] = letter,
            None => {}
        }
        self.edit.set(cell, String::from_iter(characters));
    }

    fn repaint(&mut self, cells: &[Cell], values: &Values, dice: &mut Dice) {
        if values.is_text {
            return self.respell(cells, values, dice);
        }
        let style = dice.below(6);
        if values.never_repeats() && (style < 3 || self.ranges.contains_key(&cells[0])) {
            return self.shuffle(cells, dice);
        }
        for &cell in cells {
            let range = self.ranges.get(&cell).copied().or(values.range);
            if let (Some(number), Some(range)) = (self.view.table.number(cell), range) {
                let whole = dice.styled(style, range);
                let fraction = dice.between(0, number.one() - 1) * i128::from(whole < range.1);
                let units = whole.saturating_mul(number.one()).saturating_add(fraction);
                self.edit.set(cell, number.with_units(units));
            }
        }
    }

    /// Shuffles each list by itself, so that permutations stay permutations.
    fn shuffle(&mut self, cells: &[Cell], dice: &mut Dice) {
        let list = |cell: Cell| self.view.owner(cell).map(|item| item.extent);
        for cells in cells.chunk_by(|&first, &second| list(first) == list(second)) {
            let mut tokens: Vec<&str> =
                cells.iter().map(|&cell| self.view.table.tokens[cell]).collect();
            for &cell in cells {
                self.edit.set(cell, tokens.swap_remove(dice.below(tokens.len())));
            }
        }
    }

    fn respell(&mut self, cells: &[Cell], values: &Values, dice: &mut Dice) {
        let alphabet: Vec<char> = values.alphabet.iter().copied().collect();
        let letters: Vec<char> =
            (0..2 + dice.below(3)).filter_map(|_| dice.pick(&alphabet).copied()).collect();
        let uses_words = dice.one_in(3);
        for &cell in cells {
            let old = self.view.table.tokens[cell];
            let new: String = match dice.pick(&values.words) {
                Some(word) if uses_words => word.clone(),
                _ => old.chars().filter_map(|_| dice.pick(&letters)).collect(),
            };
            self.edit.set(cell, new);
        }
    }

    /// Sorts the runs of numbers that never fall in the examples.
    fn restore_order(&mut self) {
        let table = &self.view.table;
        let columns = self.view.columns.iter();
        let mut rising: Vec<Cell> = (columns.filter(|(values, _)| values.never_exceeds_next()))
            .flat_map(|(_, cells)| cells.iter().copied())
            .filter(|&cell| cell + 1 < table.cells(table.line_of(cell)).end)
            .collect();
        rising.sort_unstable();
        for run in rising.chunk_by(|first, second| first + 1 == *second) {
            let cells = run[0]..=run[0] + run.len();
            let numbers = cells.clone().map(|cell| Number::parse(self.edit.get(cell)));
            let has_size = (cells.clone()).any(|cell| self.view.dimension_of(cell).is_some());
            if let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>().filter(|_| !has_size) {
                numbers.sort_by_key(|number| number.units);
                (cells.zip(numbers)).for_each(|(cell, number)| self.edit.set(cell, number));
            }
        }
    }
}
