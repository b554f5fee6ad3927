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
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod corpus;
#[cfg(feature = "cli")]
mod diagnose;
#[cfg(feature = "cli")]
mod error;
#[cfg(feature = "cli")]
mod event;
#[cfg(feature = "cli")]
mod hunt;
#[cfg(feature = "cli")]
mod infer;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod language;
#[cfg(feature = "cli")]
mod outcome;
#[cfg(feature = "cli")]
mod parallel;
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
#[cfg(feature = "cli")]
mod upkeep;

/// The entry point of the `counterex` binary; no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
