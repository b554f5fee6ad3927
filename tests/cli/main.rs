//! Tests that drive the real command.

mod archives;
mod as_saved;
mod bad_calls;
mod checking;
mod clean_up;
mod corpus;
mod echo;
mod example_problems;
mod hunting;
mod languages;
mod manual;
mod packages;
mod sandbox;
mod scene;
mod support;
mod tutorial;
mod verdicts;
mod warm;
