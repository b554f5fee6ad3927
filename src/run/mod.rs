//! Building a program, and running it on one input.

mod build;
mod deadlined;
mod executable;
mod in_process;
#[cfg(test)]
pub mod scripted;
mod solution;

use std::time::Duration;

use crate::process::{Limits, Run};
use crate::text;

pub(crate) use crate::language::Request;
pub use build::{BuildFlags, Builder};
pub use deadlined::ending_after;
pub use executable::{Executable, Partner, Runner, sharing_the_machine};
pub use in_process::{built_in_solver, fault};
pub use solution::{Mode, Solution};

/// The limits of a reference, generator, validator or checker, which only catch a runaway.
pub fn part_limits() -> Limits {
    Limits::new(Duration::from_secs(30), 4 << 30)
}

/// How a run ended, followed by its last words.
pub fn describe_ending(run: &Run) -> String {
    match last_words(run) {
        words if words.is_empty() => run.ending.to_string(),
        words => format!("{}: {words}", run.ending),
    }
}

/// The end of standard error, where programs put their reasons.
pub fn last_words(run: &Run) -> String {
    const LINES: usize = 6;
    let stderr = text::decode(&run.stderr);
    let lines: Vec<&str> = stderr.trim().lines().collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}

/// Whether a thread died of an uncaught error, which Python, the JVM and Rust report without
/// changing the exit code. Contest programs often run in a thread, to get a larger stack.
pub fn died_in_a_thread(run: &Run) -> bool {
    let is_report = |line: &str| {
        line.starts_with("Exception in thread ")
            || line.starts_with("Exception ignored in thread started by")
            || line.starts_with("thread '") && line.contains(" panicked at ")
    };
    String::from_utf8_lossy(&run.stderr).lines().any(is_report)
}
