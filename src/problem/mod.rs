//! A problem's parts, from a name or a folder, and what they say of an input.

mod case;
mod definition;
mod jury;
pub(crate) mod layout;
mod reach;
mod reference;
mod stored;
mod supply;
mod validity;
mod workshop;

pub use case::{Case, Origin, Stream};
pub use definition::{Overrides, Problem};
pub use jury::{DEFAULT_TIME_LIMIT, Duty, Jury};
pub use reference::{Answer, Effort};
pub use stored::{Question, Stored};
pub use workshop::{ProgramRef, Workshop, built_in_solver, fault};
