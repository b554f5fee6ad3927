//! Tests that drive the real command.

mod bad_calls;
mod checking;
mod corpus;
mod hunting;
mod manual;
mod support;
mod verdicts;
