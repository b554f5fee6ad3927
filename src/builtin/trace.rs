//! A simulation's rounds, kept within a bounded amount of memory, beside those of a fault.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Builtin;
use super::numbers::Numbers;
use super::simulation::{Fault, Mishap, Piece, Round, Rules};

/// A course keeps about this many pieces, besides the rounds that it always keeps.
const PIECES_KEPT: usize = 30_000;

pub(crate) struct Trace {
    pub board: Board,
    pub right: Course,
    pub faulty: Option<Course>,
    /// The first round in which the two courses differ; 0 is the start.
    pub departure: Option<usize>,
}

impl Trace {
    /// The rounds in the longer course.
    pub fn last_round(&self) -> usize {
        let faulty = self.faulty.as_ref().map_or(0, |course| course.rounds.len());
        self.right.rounds.len().max(faulty) - 1
    }

    /// The cells, by row and column, whose pieces differ between the courses after a round.
    pub fn differences(&self, number: usize) -> Vec<(i32, i32)> {
        let faulty = self.faulty.as_ref().and_then(|course| course.round(number));
        let (Some(right), Some(faulty)) = (self.right.round(number), faulty) else {
            return Vec::new();
        };
        let mut surplus = BTreeMap::new();
        for (round, sign) in [(right, 1), (faulty, -1)] {
            for piece in &round.pieces {
                *surplus.entry(self.board.essence(piece)).or_insert(0) += sign;
            }
        }
        surplus.retain(|_, count| *count != 0);
        let mut cells: Vec<_> =
            surplus.into_keys().map(|(row, column, ..)| (row, column)).collect();
        cells.dedup();
        cells
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Board {
    pub scenery: Scenery,
    pub rows: i32,
    pub columns: i32,
}

impl Board {
    pub fn holds(self, row: i32, column: i32) -> bool {
        (1..=self.rows).contains(&row) && (1..=self.columns).contains(&column)
    }

    /// All that decides a piece's future. A shark that faces a wall might as well have turned.
    fn essence(self, piece: &Piece) -> (i32, i32, i64, i64, u8) {
        let faces_wall = match piece.heading {
            _ if self.scenery != Scenery::Sharks => false,
            0 => piece.row == 1,
            2 => piece.column == self.columns,
            4 => piece.row == self.rows,
            _ => piece.column == 1,
        };
        let heading = (piece.heading + 4 * u8::from(faces_wall)) % 8;
        (piece.row, piece.column, piece.weight, piece.speed, heading)
    }

    /// The same for the same position and total, in whatever order the pieces are listed.
    fn digest(self, round: &Round) -> u64 {
        round.pieces.iter().fold(round.total as u64, |sum, piece| {
            let mut hasher = DefaultHasher::new();
            self.essence(piece).hash(&mut hasher);
            sum.wrapping_add(hasher.finish())
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scenery {
    Sharks,
    Fireballs,
}

/// One run of a simulation.
pub(crate) struct Course {
    /// The start and then each round, or `None` for one that was not kept. The first, the last and
    /// those around the departure are always kept.
    pub rounds: Vec<Option<Round>>,
    pub ending: Result<i64, Mishap>,
}

impl Course {
    pub fn round(&self, number: usize) -> Option<&Round> {
        self.rounds.get(number)?.as_ref()
    }
}

impl Builtin {
    pub fn trace(&self, input: &str, fault: Option<&Fault>) -> Trace {
        let board = self.board(input);
        let right = Outline::of(self.rules, board, input);
        let faulty = fault.map(|fault| Outline::of(fault.rules, board, input));
        let departure = faulty.as_ref().and_then(|faulty| right.departure(faulty));
        let kept = rounds_to_keep(&right, faulty.as_ref(), departure);
        Trace {
            board,
            right: record(self.rules, input, &kept),
            faulty: fault.map(|fault| record(fault.rules, input, &kept)),
            departure,
        }
    }

    fn board(&self, input: &str) -> Board {
        let [rows, second] = Numbers::of(input).take().map(|number| number as i32);
        let (scenery, columns) = match self.rules {
            Rules::FishingKing(_) => (Scenery::Sharks, second),
            Rules::Fireball(_) => (Scenery::Fireballs, rows),
        };
        Board { scenery, rows, columns }
    }
}

/// A first look at a course: little enough of each round to keep them all.
struct Outline {
    digests: Vec<u64>,
    sizes: Vec<usize>,
    ending: Result<i64, Mishap>,
}

impl Outline {
    fn of(rules: Rules, board: Board, input: &str) -> Self {
        let (mut digests, mut sizes) = (Vec::new(), Vec::new());
        let mut note = |round: Round| {
            digests.push(board.digest(&round));
            sizes.push(round.pieces.len() + 4 * round.events.len());
        };
        let ending = rules.play(input, Some(&mut note));
        Self { digests, sizes, ending }
    }

    fn departure(&self, other: &Self) -> Option<usize> {
        let rounds = self.digests.len().max(other.digests.len());
        let first = (0..rounds).find(|&round| self.digests.get(round) != other.digests.get(round));
        first.or((self.ending != other.ending).then_some(rounds - 1))
    }
}

/// Takes rounds by their distance from the start, the end and the departure, while there is room.
fn rounds_to_keep(
    right: &Outline,
    faulty: Option<&Outline>,
    departure: Option<usize>,
) -> Vec<bool> {
    let outlines = || std::iter::once(right).chain(faulty);
    let mut marks = vec![0];
    marks.extend(outlines().map(|outline| outline.sizes.len().saturating_sub(1)));
    marks.extend(departure.into_iter().flat_map(|round| [round.saturating_sub(1), round]));
    let distance = |round: usize| marks.iter().map(|mark| mark.abs_diff(round)).min();

    let count = outlines().map(|outline| outline.sizes.len()).max().unwrap_or(0);
    let mut nearest_first: Vec<usize> = (0..count).collect();
    nearest_first.sort_by_key(|&round| distance(round));
    let mut kept = vec![false; count];
    let mut pieces = 0;
    for round in nearest_first {
        pieces += outlines().filter_map(|outline| outline.sizes.get(round)).max().unwrap_or(&0);
        kept[round] = pieces <= PIECES_KEPT || marks.contains(&round);
    }
    kept
}

fn record(rules: Rules, input: &str, kept: &[bool]) -> Course {
    let mut rounds = Vec::new();
    let ending =
        rules.play(input, Some(&mut |round| rounds.push(kept[rounds.len()].then_some(round))));
    Course { rounds, ending }
}
