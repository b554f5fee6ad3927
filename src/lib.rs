//! Finds the smallest input on which a solution is wrong.

mod generate;
mod library;
mod shrink;
mod spec;

pub use generate::{GenerateError, Generator, SizeClass};
pub use library::{Counterexample, Hunt, InputTree, ValueError};
pub use spec::{Input, InputError, Spec, SpecError};

#[cfg(feature = "cli")]
mod builtin;
#[cfg(feature = "cli")]
mod diagnose;
#[cfg(feature = "cli")]
mod infer;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod language;
#[cfg(feature = "cli")]
mod outcome;
#[cfg(feature = "cli")]
mod problem;
#[cfg(feature = "cli")]
mod process;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod submissions;
#[cfg(feature = "cli")]
mod text;
