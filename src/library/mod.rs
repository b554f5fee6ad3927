//! The public interface. It wraps the engine's types, so that those stay free to change.

mod hunt;
mod input;
mod spec;
mod strategy;

pub use hunt::{Counterexample, Hunt};
pub use input::Input;
pub use spec::{Size, Spec};
pub use strategy::{InputStrategy, InputTree};

/// Why a spec or an input was refused. It prints as a message for people, whose wording may change.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
