//! Tests that drive the real command.

mod as_saved;
mod bad_calls;
mod checking;
mod clean_up;
mod corpus;
mod echo;
mod hunting;
mod languages;
mod manual;
mod sandbox;
mod scene;
mod support;
mod verdicts;
mod warm;
