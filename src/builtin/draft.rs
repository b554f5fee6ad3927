//! Valid inputs that cost microseconds to make and to vary, for a search that tries thousands.
//!
//! The general generator would do, but it costs far more than the simulation that it feeds.

use std::fmt::Write;

use rand::{Rng, RngExt};

use super::Builtin;
use super::limits::{self, Limits};
use super::numbers::Numbers;

#[derive(Clone)]
pub(crate) struct Draft {
    sharks: bool,
    /// R and C, or N and K.
    sizes: [usize; 2],
    rows: Vec<[usize; 5]>,
}

impl Draft {
    /// The input must be valid.
    pub fn read(builtin: &Builtin, input: &str) -> Self {
        let sharks = builtin.has_sharks();
        let mut numbers = Numbers::of(input);
        let (sizes, count) = limits::split_head(sharks, numbers.take());
        Self { sharks, sizes, rows: (0..count).map(|_| numbers.take()).collect() }
    }

    /// Sizes at most `spread` above their lowest, and anything from one piece to a crowd.
    pub fn random(builtin: &Builtin, spread: usize, random: &mut impl Rng) -> Self {
        let sharks = builtin.has_sharks();
        let mut draft = Self { sharks, sizes: [0; 2], rows: Vec::new() };
        draft.sizes = limits::of_sizes(draft.sharks)
            .map(|(low, high)| random.random_range(low..=high.min(low + spread)));
        let [(_, height), (_, width), ..] = draft.row_limits();
        let reaches = [(); 3].map(|()| [3, 12, 40, usize::MAX][random.random_range(0..4)]);
        for _ in 0..random.random_range(1..=height * width) {
            draft.add_row(reaches, random);
        }
        draft
    }

    /// A neighbour, one to three changes away.
    pub fn varied(&self, random: &mut impl Rng) -> Self {
        let mut draft = self.clone();
        for _ in 0..random.random_range(1..=3) {
            let row = (!draft.rows.is_empty()).then(|| random.random_range(0..draft.rows.len()));
            match (random.random_range(0..8), row) {
                (0..4, Some(row)) => draft.change_value(row, random),
                (4, Some(row)) => _ = draft.rows.remove(row),
                (5, _) => draft.add_row([12; 3], random),
                _ => draft.resize(random),
            }
        }
        draft
    }

    pub fn text(&self) -> String {
        let ([first, second], count) = (self.sizes, self.rows.len());
        let mut text = if self.sharks {
            format!("{first} {second} {count}\n")
        } else {
            format!("{first} {count} {second}\n")
        };
        for [a, b, c, d, e] in &self.rows {
            writeln!(text, "{a} {b} {c} {d} {e}").expect("a string takes any text");
        }
        text
    }

    fn row_limits(&self) -> [Limits; 5] {
        limits::of_row(self.sharks, self.sizes)
    }

    /// Adds a row unless it clashes. Its last three values lie within `reaches` of their lowest.
    fn add_row(&mut self, reaches: [usize; 3], random: &mut impl Rng) {
        let limits = self.row_limits();
        self.add(std::array::from_fn(|column| {
            let (low, high) = limits[column];
            let narrowed = column >= 2 && high >= 1000;
            let reach = if narrowed { reaches[column - 2] } else { usize::MAX };
            random.random_range(low..=high.min(low.saturating_add(reach)))
        }));
    }

    fn add(&mut self, row: [usize; 5]) {
        let clashes =
            |other: &[usize; 5]| other[..2] == row[..2] || (self.sharks && other[4] == row[4]);
        if !self.rows.iter().any(clashes) {
            self.rows.push(row);
        }
    }

    /// The row also moves to the end, since some faults depend on the order.
    fn change_value(&mut self, row: usize, random: &mut impl Rng) {
        let mut row = self.rows.remove(row);
        let column = random.random_range(0..5);
        let (low, high) = self.row_limits()[column];
        let near = (row[column] + random.random_range(0..=8)).saturating_sub(4);
        row[column] =
            if random.random() { near.clamp(low, high) } else { random.random_range(low..=high) };
        self.add(row);
    }

    fn resize(&mut self, random: &mut impl Rng) {
        let which = random.random_range(0..2);
        let (low, high) = limits::of_sizes(self.sharks)[which];
        self.sizes[which] =
            (self.sizes[which] + random.random_range(0..=5)).saturating_sub(2).clamp(low, high);
        let [(_, height), (_, width), ..] = self.row_limits();
        self.rows.retain(|row| row[0] <= height && row[1] <= width);
    }
}
