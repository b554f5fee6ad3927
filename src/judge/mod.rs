//! Running a program on an input, and weighing its output.

mod checker;
pub(crate) mod compare;
mod executable;

use std::time::Duration;

use crate::process::Limits;

pub(crate) use crate::language::Request;
pub use checker::{Checker, Convention};
pub use executable::{Executable, Function, describe_ending, last_words, sharing_the_machine};

/// The limits of a reference, generator, validator or checker, which only catch a runaway.
pub fn part_limits() -> Limits {
    Limits::new(Duration::from_secs(30), 4 << 30)
}
