//! Why a command could not do its job. A solution's failure is an outcome, never an error.

use std::fmt::Display;
use std::path::Path;

use crate::process::ProcessError;
use crate::spec::SpecError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The call is wrong.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    MissingToolchain(String),
    #[error("{}: {}", .0.name, .0.error)]
    Spec(Box<SpecProblem>),
    /// A reference, generator, validator or checker misbehaved, on `input` if there is one.
    #[error("{message}")]
    Broken { message: String, input: Option<String> },
    /// Kept apart from `Broken` so that the input can be shrunk before it is shown.
    #[error("the reference {how}")]
    Reference { how: String, at_random: bool, input: String },
    #[error("counterex itself failed: {0}")]
    Internal(String),
    #[error("interrupted")]
    Interrupted,
}

/// An error or a warning in a spec, with the text that it points into.
#[derive(Debug)]
pub struct SpecProblem {
    pub name: String,
    pub text: String,
    pub error: SpecError,
}

impl Error {
    /// The input that shows a part to be broken.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Broken { input, .. } => input.as_deref(),
            Self::Reference { input, .. } => Some(input),
            _ => None,
        }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::Usage(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::Usage(format!("cannot write {}: {cause}", path.display()))
    }

    pub fn broken(message: impl Display, input: Option<&str>) -> Self {
        Self::Broken { message: message.to_string(), input: input.map(str::to_owned) }
    }

    pub fn spec(name: &str, text: &str, error: SpecError) -> Self {
        Self::Spec(Box::new(SpecProblem { name: name.to_owned(), text: text.to_owned(), error }))
    }

    /// "unknown KIND `typed`", with the nearest name or else all of them.
    pub fn unknown(kind: &str, typed: &str, names: &[&str]) -> Self {
        let hint = match crate::text::nearest(typed, names.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("choose from {}", names.join(", ")),
        };
        Self::Usage(format!("unknown {kind} `{typed}`; {hint}"))
    }
}

impl From<ProcessError> for Error {
    fn from(error: ProcessError) -> Self {
        Self::Internal(error.to_string())
    }
}
