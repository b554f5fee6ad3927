//! A simulation's rounds, kept within a bounded amount of memory, beside those of a fault.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Builtin;
use super::numbers::Numbers;
use super::simulation::{Fault, Mishap, Round, Rules};

/// A course keeps about this many pieces, besides the rounds that it always keeps.
const PIECES_KEPT: usize = 30_000;

pub(crate) struct Trace {
    pub scenery: Scenery,
    pub rows: usize,
    pub columns: usize,
    pub right: Course,
    pub faulty: Option<Course>,
    /// The first round in which the two courses differ; 0 is the start.
    pub departure: Option<usize>,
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
        let [first, second] = Numbers::of(input).take();
        let (scenery, columns) = match self.rules {
            Rules::FishingKing(_) => (Scenery::Sharks, second),
            Rules::Fireball(_) => (Scenery::Fireballs, first),
        };
        let right = Outline::of(self.rules, input);
        let faulty = fault.map(|fault| Outline::of(fault.rules, input));
        let departure = faulty.as_ref().and_then(|faulty| right.departure(faulty));
        let kept = rounds_to_keep(&right, faulty.as_ref(), departure);
        Trace {
            scenery,
            rows: first,
            columns,
            right: record(self.rules, input, &kept),
            faulty: fault.map(|fault| record(fault.rules, input, &kept)),
            departure,
        }
    }
}

/// A first look at a course: little enough of each round to keep them all.
struct Outline {
    digests: Vec<u64>,
    sizes: Vec<usize>,
    ending: Result<i64, Mishap>,
}

impl Outline {
    fn of(rules: Rules, input: &str) -> Self {
        let (mut digests, mut sizes) = (Vec::new(), Vec::new());
        let mut note = |round: Round| {
            digests.push(digest(&round));
            sizes.push(round.pieces.len() + 4 * round.events.len());
        };
        let ending = rules.play(input, Some(&mut note));
        Self {
            digests,
            sizes,
            ending,
        }
    }

    fn departure(&self, other: &Self) -> Option<usize> {
        let rounds = self.digests.len().max(other.digests.len());
        let first = (0..rounds).find(|&round| self.digests.get(round) != other.digests.get(round));
        first.or((self.ending != other.ending).then_some(rounds - 1))
    }
}

/// The same for the same board and total, in whatever order the pieces are listed.
fn digest(round: &Round) -> u64 {
    round.pieces.iter().fold(round.total as u64, |sum, piece| {
        let mut hasher = DefaultHasher::new();
        (
            piece.row,
            piece.column,
            piece.weight,
            piece.speed,
            piece.heading,
        )
            .hash(&mut hasher);
        sum.wrapping_add(hasher.finish())
    })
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
    marks.extend(
        departure
            .into_iter()
            .flat_map(|round| [round.saturating_sub(1), round]),
    );
    let distance = |round: usize| marks.iter().map(|mark| mark.abs_diff(round)).min();

    let count = outlines()
        .map(|outline| outline.sizes.len())
        .max()
        .unwrap_or(0);
    let mut nearest_first: Vec<usize> = (0..count).collect();
    nearest_first.sort_by_key(|&round| distance(round));
    let mut kept = vec![false; count];
    let mut pieces = 0;
    for round in nearest_first {
        pieces += outlines()
            .filter_map(|outline| outline.sizes.get(round))
            .max()
            .unwrap_or(&0);
        kept[round] = pieces <= PIECES_KEPT || marks.contains(&round);
    }
    kept
}

fn record(rules: Rules, input: &str, kept: &[bool]) -> Course {
    let mut rounds = Vec::new();
    let ending = rules.play(
        input,
        Some(&mut |round| rounds.push(kept[rounds.len()].then_some(round))),
    );
    Course { rounds, ending }
}
