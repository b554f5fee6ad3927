//! Verdicts.

pub(crate) mod compare;
