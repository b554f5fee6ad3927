//! The library's own face: hunts between closures, values by name, and specs in proptest.

mod hunt;
mod strategy;
mod values;

pub use hunt::{Counterexample, Hunt};
pub use strategy::InputTree;
pub use values::ValueError;
