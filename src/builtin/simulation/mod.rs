//! One simulation a problem, which can be watched round by round and given a single fault.
//!
//! Nothing in this folder refers to the rest of the crate, so that benchmarks can include it by path.

mod fireball;
mod fishing_king;
mod round;

pub(crate) use fireball::FAULTS as FIREBALL_FAULTS;
pub(crate) use fishing_king::FAULTS as FISHING_KING_FAULTS;
pub(crate) use round::{Event, Piece, Round, Watcher};

/// A mistake that a solution might make, and a solver that makes it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub name: &'static str,
    /// What is wrong, in words that can follow a colon.
    pub sentence: &'static str,
    pub rules: Rules,
    witness: Witness,
}

impl Fault {
    pub fn run(&self, input: &str) -> Result<String, Mishap> {
        let answer = self.rules.play(input, None)?;
        Ok(format!("{answer}\n"))
    }

    /// A valid input on which this fault shows.
    pub fn witness(&self) -> String {
        match self.witness {
            Witness::Lines(lines) => lines.replace('/', "\n") + "\n",
            Witness::Built(build) => build(),
        }
    }
}

#[derive(Debug)]
enum Witness {
    /// With `/` between the lines.
    Lines(&'static str),
    Built(fn() -> String),
}

/// What a real program would do in place of answering. A fault reports it at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    Crash(String),
    Hang,
}

/// A problem's rules, as written or with one flaw.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rules {
    FishingKing(fishing_king::Flaw),
    Fireball(fireball::Flaw),
}

impl Rules {
    pub const FISHING_KING: Self = Self::FishingKing(fishing_king::Flaw::Sound);
    pub const FIREBALL: Self = Self::Fireball(fireball::Flaw::Sound);

    /// The answer for a valid input. The watcher sees the start and then each round.
    pub fn play(self, input: &str, watcher: Watcher) -> Result<i64, Mishap> {
        match self {
            Self::FishingKing(flaw) => fishing_king::play(input, flaw, watcher),
            Self::Fireball(flaw) => fireball::play(input, flaw, watcher),
        }
    }
}

fn crash_if(condition: bool, message: &str) -> Result<(), Mishap> {
    if condition { Err(Mishap::Crash(message.to_owned())) } else { Ok(()) }
}

/// Both inputs are a line of three numbers and then lines of five.
fn read(input: &str) -> ([i32; 3], impl Iterator<Item = [i32; 5]>) {
    let mut numbers = input
        .split_ascii_whitespace()
        .map(|word| word.bytes().fold(0, |value, digit| value * 10 + i32::from(digit & 0xf)));
    let mut next = move || numbers.next().unwrap_or(0);
    let head = std::array::from_fn(|_| next());
    (head, std::iter::repeat_with(move || std::array::from_fn(|_| next())))
}

/// The number whose digits are those of `left` and then those of `right`.
fn digits_joined(left: i32, right: i32) -> i32 {
    left * 10_i32.pow(right.max(1).ilog10() + 1) + right
}
