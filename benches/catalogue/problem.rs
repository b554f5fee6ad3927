//! The two problems as the benchmark sees them: their limits, their faults and their inputs' sizes.

use rand::RngExt;
use rand::seq::index;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::simulation::{FIREBALL_FAULTS, FISHING_KING_FAULTS, Fault, Rules};

pub type Random = Xoshiro256PlusPlus;
/// Both ends included.
pub type Limits = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    FishingKing,
    Fireball,
}

/// An input's first line. `sizes` are R and C, or N and K.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub sizes: [usize; 2],
}

impl Shape {
    /// Lower is smaller.
    pub fn rank(self) -> (usize, usize) {
        (self.rows, self.sizes[0] + self.sizes[1])
    }
}

impl Problem {
    pub const ALL: [Self; 2] = [Self::FishingKing, Self::Fireball];

    pub fn name(self) -> &'static str {
        match self {
            Self::FishingKing => "fishing-king",
            Self::Fireball => "fireball",
        }
    }

    pub fn faults(self) -> &'static [Fault] {
        match self {
            Self::FishingKing => FISHING_KING_FAULTS,
            Self::Fireball => FIREBALL_FAULTS,
        }
    }

    pub fn answer(self, input: &str) -> i64 {
        let rules = match self {
            Self::FishingKing => Rules::FISHING_KING,
            Self::Fireball => Rules::FIREBALL,
        };
        rules.play(input, None).expect("the rules as written always answer")
    }

    pub fn exposes(self, fault: &Fault, input: &str) -> bool {
        fault.rules.play(input, None) != Ok(self.answer(input))
    }

    pub fn size_limits(self) -> [Limits; 2] {
        match self {
            Self::FishingKing => [(2, 100), (2, 100)],
            Self::Fireball => [(4, 50), (1, 1000)],
        }
    }

    /// The board's rows and columns.
    pub fn board(self, sizes: [usize; 2]) -> (usize, usize) {
        (sizes[0], sizes[usize::from(self == Self::FishingKing)])
    }

    /// Those of the three values that follow a row's cell.
    pub fn value_limits(self) -> [Limits; 3] {
        match self {
            Self::FishingKing => [(0, 1000), (1, 4), (1, 10_000)],
            Self::Fireball => [(1, 1000), (1, 1000), (0, 7)],
        }
    }

    pub fn shape(self, input: &str) -> Shape {
        let mut numbers = input.split_whitespace().map(|word| word.parse().expect("a number"));
        let [first, second, third] = [(); 3].map(|()| numbers.next().expect("three numbers"));
        match self {
            Self::FishingKing => Shape { rows: third, sizes: [first, second] },
            Self::Fireball => Shape { rows: second, sizes: [first, third] },
        }
    }

    pub fn text(self, [first, second]: [usize; 2], rows: &[[usize; 5]]) -> String {
        let head = match self {
            Self::FishingKing => format!("{first} {second} {}\n", rows.len()),
            Self::Fireball => format!("{first} {} {second}\n", rows.len()),
        };
        rows.iter().fold(head, |text, [a, b, c, d, e]| text + &format!("{a} {b} {c} {d} {e}\n"))
    }

    /// Every variable uniform within its limits, apart from the number of rows if that is given.
    pub fn uniform(self, rows: Option<usize>, random: &mut Random) -> String {
        let (sizes, height, width) = loop {
            let sizes = self.size_limits().map(|(low, high)| random.random_range(low..=high));
            let (height, width) = self.board(sizes);
            if height * width >= rows.unwrap_or(0) {
                break (sizes, height, width);
            }
        };
        let count = rows.unwrap_or_else(|| random.random_range(0..=height * width));
        let cells = index::sample(random, height * width, count);
        let distinct_sizes = index::sample(random, 10_000, count);
        let rows = cells.iter().zip(distinct_sizes).map(|(cell, size)| {
            let [a, b, c] = self.value_limits().map(|(low, high)| random.random_range(low..=high));
            let last = if self == Self::FishingKing { size + 1 } else { c };
            [cell / width + 1, cell % width + 1, a, b, last]
        });
        self.text(sizes, &rows.collect::<Vec<_>>())
    }
}
