//! Learns from examples what each column holds, and which size it points into or is as long as.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::formula::{Form, UNARY_FORMS};
use super::grammar::{Column, Reading};
use super::number::Number;
use super::table::Table;

const MAX_WORDS: usize = 32;
/// Strings are `n`, `n - 1`, `2 * n` or `n + 1` long: the first forms.
const STRING_FORMS: usize = 4;

pub(super) struct Profile {
    pub columns: BTreeMap<Column, Values>,
    /// For a size's column and a column of positions in it: the number of the first position.
    pub pointers: BTreeMap<(Column, Column), i128>,
    /// For a column of strings: the size that gives their length.
    pub lengths: BTreeMap<Column, (Column, Form)>,
}

#[derive(Default)]
pub(super) struct Values {
    /// The whole parts of the lowest and the highest number.
    pub range: Option<(i128, i128)>,
    pub is_text: bool,
    pub alphabet: BTreeSet<char>,
    /// The first few different tokens.
    pub words: Vec<String>,
    /// How often a value was at most the next one on its line, and how often above it.
    rises: usize,
    falls: usize,
    /// How often a token was new to its list, and how often not.
    firsts: usize,
    repeats: usize,
}

impl Values {
    /// As in a sorted array, or at the start of a range `l r`.
    pub fn never_exceeds_next(&self) -> bool {
        self.falls == 0 && self.rises >= 4
    }

    pub fn never_repeats(&self) -> bool {
        self.repeats == 0 && self.firsts >= 8
    }

    fn add(&mut self, token: &str, number: Option<Number>, next: Option<Number>) {
        self.alphabet.extend(token.chars());
        if self.words.len() < MAX_WORDS && self.words.iter().all(|word| word != token) {
            self.words.push(token.to_owned());
        }
        let Some(number) = number else {
            self.is_text = true;
            return;
        };
        let whole = number.units / number.one();
        let (low, high) = self.range.unwrap_or((whole, whole));
        self.range = Some((low.min(whole), high.max(whole)));
        match next {
            Some(next) if number.units <= next.units => self.rises += 1,
            Some(_) => self.falls += 1,
            None => {}
        }
    }
}

/// How a column's tokens have compared with a size that stands before them.
#[derive(Default)]
struct Relation {
    tokens: usize,
    /// Neither a position, nor 0 or -1 for "none".
    strays: usize,
    has_zero: bool,
    reaches_size: bool,
    nears_size: bool,
    /// The sum of value over size.
    fullness: f64,
    wrong_lengths: [bool; STRING_FORMS],
    has_long_token: bool,
}

impl Relation {
    fn add(&mut self, size: usize, token: &str, value: Option<i128>) {
        self.tokens += 1;
        let length = token.chars().count();
        self.has_long_token |= length > 1;
        for (wrong, (form, _)) in self.wrong_lengths.iter_mut().zip(UNARY_FORMS) {
            *wrong |= form.apply(size, size) != Some(length);
        }
        let size = size as i128;
        match value {
            Some(value) if (-1..=size).contains(&value) => {
                self.has_zero |= value == 0;
                self.reaches_size |= value == size;
                self.nears_size |= 2 * (value + 1) > size;
                self.fullness += (value + 1) as f64 / (size + 1) as f64;
            }
            _ => self.strays += 1,
        }
    }

    /// How well the column fills the size, if it could point into it at all.
    fn fit(&self) -> Option<f64> {
        (self.strays == 0 && self.nears_size).then(|| self.fullness / self.tokens as f64)
    }

    fn length(&self) -> Option<Form> {
        let form = self.wrong_lengths.iter().position(|wrong| !wrong)?;
        self.has_long_token.then_some(UNARY_FORMS[form].0)
    }
}

impl Profile {
    pub fn learn(examples: &[(&Table, Reading)]) -> Self {
        let mut columns: BTreeMap<Column, Values> = BTreeMap::new();
        let mut relations: BTreeMap<(Column, Column), Relation> = BTreeMap::new();
        for (table, reading) in examples {
            let column = |cell: usize| reading.roles[cell].map(|role| role.column);
            let mut listed = HashSet::new();
            for cells in (0..table.lines()).map(|line| table.cells(line)) {
                for (cell, column) in cells.clone().filter_map(|cell| Some((cell, column(cell)?))) {
                    let next = (cell + 1 < cells.end).then(|| table.number(cell + 1));
                    let values = columns.entry(column).or_default();
                    values.add(table.tokens[cell], table.number(cell), next.flatten());
                    if let Some(item) = reading.roles[cell].and_then(|role| role.owner) {
                        let is_first = listed.insert((item.extent, column, table.tokens[cell]));
                        values.firsts += usize::from(is_first);
                        values.repeats += usize::from(!is_first);
                    }
                }
            }
            for variable in &reading.variables {
                let (Some(size), Some(of)) = (table.count(variable.cell), column(variable.cell))
                else {
                    continue;
                };
                for cell in variable.scope.clone() {
                    if let Some(column) = column(cell) {
                        let relation = relations.entry((of, column)).or_default();
                        relation.add(size, table.tokens[cell], table.integer(cell));
                    }
                }
            }
        }
        // Where several sizes fit, the last wins: in `rows columns` that is the width.
        let lengths: BTreeMap<_, _> = (relations.iter())
            .filter_map(|(&(size, column), relation)| Some((column, (size, relation.length()?))))
            .collect();
        for (column, values) in &mut columns {
            values.is_text |= lengths.contains_key(column);
        }
        Self { columns, pointers: pointers(&relations), lengths }
    }
}

/// Ties each column to the sizes that it fills best.
fn pointers(relations: &BTreeMap<(Column, Column), Relation>) -> BTreeMap<(Column, Column), i128> {
    let mut best_fits: BTreeMap<Column, f64> = BTreeMap::new();
    for (&(_, column), relation) in relations {
        let best = best_fits.entry(column).or_default();
        *best = best.max(relation.fit().unwrap_or(0.0));
    }
    let ties = relations.iter().filter(|((_, column), relation)| {
        (relation.fit()).is_some_and(|fit| fit >= 0.97 * best_fits[column])
    });
    ties.map(|(&pair, relation)| (pair, i128::from(!relation.has_zero || relation.reaches_size)))
        .collect()
}
