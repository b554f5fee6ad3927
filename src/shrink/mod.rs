//! Simpler inputs that still fail.

mod probe;

pub(crate) use probe::{Probe, Shrunk};
