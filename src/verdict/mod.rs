//! The one policy that turns runs into a verdict.
//!
//! No failure stands until fresh processes have shown it under the true limits and the oracle has
//! confirmed its answer. Warm runs and hurried limits only speed up the search.

mod confirm;
mod decide;
mod failure;
#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::clock::Clock;
use crate::error::Result;
use crate::oracle::{Judgement, Oracle, Test};
use crate::outcome::Verdict;
use crate::process::{Ending, Limits, Run};
use crate::run::{Mode, Solution, died_in_a_thread};

pub use confirm::Confirmation;
pub use decide::{Decision, Haste};
pub use failure::{Failure, Signature};

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub oracle: &'a dyn Oracle,
    pub clock: &'a dyn Clock,
}

/// One run, and what it would mean if it were repeated.
#[derive(Clone)]
pub struct Attempt {
    pub run: Run,
    /// `Passed` or `Unchecked` if nothing went wrong.
    pub verdict: Verdict,
    /// What the oracle said against the output, or of the way that the run ended.
    pub objection: String,
}

impl Attempt {
    pub fn has_failed(&self) -> bool {
        self.verdict.is_failure()
    }
}

/// At most so many runs, and no more begun after so long.
#[derive(Clone, Copy)]
struct Repeats(usize, Duration);

impl Policy<'_> {
    pub fn attempt(
        &self,
        solution: &Solution,
        test: &Test,
        limits: Limits,
        mode: Mode,
    ) -> Result<Attempt> {
        // No output is a flood while it is about as long as the right one.
        let answer_length = test.answer.as_ref().map_or(0, |answer| answer.bytes.len() as u64);
        let limits = Limits { output: limits.output.max(answer_length * 2), ..limits };
        self.assess(solution, test, self.oracle.run(solution, test, limits, mode)?)
    }

    fn assess(&self, solution: &Solution, test: &Test, run: Run) -> Result<Attempt> {
        let bare = |verdict| (verdict, String::new());
        let ended = |verdict| (verdict, self.oracle.remark(solution, &run));
        // A judge accepts a right output, even if a thread dies after it.
        let is_silent = run.stdout.trim_ascii().is_empty();
        let (verdict, objection) = match run.ending {
            Ending::MemoryLimit => ended(Verdict::MemoryLimit),
            Ending::OutputLimit => ended(Verdict::OutputLimit),
            Ending::TimeLimit => ended(Verdict::TimeLimit),
            _ if solution.overran(&run) => ended(Verdict::TimeLimit),
            Ending::Exited(0) => match self.oracle.judge(solution, test, &run)? {
                Judgement::Right => bare(Verdict::Passed),
                Judgement::Unknown if is_silent && died_in_a_thread(&run) => {
                    (Verdict::RuntimeError, "a thread died before anything was printed".to_owned())
                }
                Judgement::Unknown => bare(Verdict::Unchecked),
                Judgement::Wrong(verdict, objection) => (verdict, objection),
            },
            _ => ended(Verdict::RuntimeError),
        };
        Ok(Attempt { run, verdict, objection })
    }

    /// Runs under the true limits until an attempt is `wanted`, and gives that one.
    fn repeat_until(
        &self,
        solution: &Solution,
        test: &Test,
        mode: Mode,
        Repeats(most, patience): Repeats,
        mut wanted: impl FnMut(&Attempt) -> bool,
    ) -> Result<Option<Attempt>> {
        let started = self.clock.now();
        for _ in 0..if solution.is_outside() { most } else { 1 } {
            let attempt = self.attempt(solution, test, solution.limits, mode)?;
            if wanted(&attempt) {
                return Ok(Some(attempt));
            } else if self.clock.since(started) > patience {
                break;
            }
        }
        Ok(None)
    }
}
