//! From runs to a decision on one input.

use std::time::Duration;

use super::{Attempt, Failure, Policy, Repeats};
use crate::error::Result;
use crate::oracle::Test;
use crate::outcome::Verdict;
use crate::problem::{Case, Origin};
use crate::process::{Limits, Run};
use crate::run::{Mode, Solution};

/// A warm run gets one part in so many of the time limit, but at least this long; one that comes
/// anywhere near a limit is made again cold.
const WARM_TIME_SHARE: u32 = 4;
const WARM_MEMORY_SHARE: u64 = 2;
const LEAST_WARM_TIME: Duration = Duration::from_millis(100);
/// In a hurry a run gets this long, or so many times the solution's fastest.
const BRIEF_TIME: Duration = Duration::from_millis(100);
const BRIEF_FACTOR: u32 = 5;
/// A busy machine explains a time-out that does not repeat, unless the repeat is so much quicker.
const FAR_QUICKER: u32 = 10;
/// A slow run is repeated with up to this much more time than twice the limit, to tell how slow.
const EXTRA_OVERTIME: Duration = Duration::from_secs(2);
/// The search for a failure in fresh processes after one that did not repeat.
const SECOND_LOOK: Repeats = Repeats(12, Duration::from_secs(1));
/// The same once the solution is known to vary. It finds 998 of 1,000 that fail one run in 50.
const LONG_LOOK: Repeats = Repeats(300, Duration::from_secs(15));

pub enum Decision {
    /// `Passed` or `Unchecked`.
    Clear(Attempt),
    Failed(Box<Failure>),
    /// It took longer than the haste allowed, so nothing is known.
    Postponed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Haste {
    None,
    /// A slow run is given up, to be made later.
    Brief,
}

impl Decision {
    pub fn attempt(&self) -> Option<&Attempt> {
        match self {
            Self::Clear(attempt) => Some(attempt),
            Self::Failed(failure) => Some(&failure.attempt),
            Self::Postponed => None,
        }
    }
}

impl Policy<'_> {
    pub fn decide(&self, solution: &Solution, test: &Test, haste: Haste) -> Result<Decision> {
        let mode = solution.mode_for(&test.case);
        let usual = match mode {
            Mode::Warm => {
                solution.hurried((solution.limits.cpu / WARM_TIME_SHARE).max(LEAST_WARM_TIME))
            }
            _ => solution.limits,
        };
        let brief = (solution.fastest().filter(|_| haste == Haste::Brief && solution.is_outside()))
            .map(|fastest| solution.hurried(BRIEF_TIME.max(fastest * BRIEF_FACTOR)))
            .filter(|brief| brief.cpu < usual.cpu);
        let limits = brief.unwrap_or(usual);
        let first = self.attempt(solution, test, limits, mode)?;
        let timed_out = first.verdict == Verdict::TimeLimit;
        if timed_out && brief.is_some() {
            Ok(Decision::Postponed)
        } else if first.run.warm || timed_out && limits != solution.limits {
            self.after_warm(solution, test, first, limits)
        } else {
            self.after_cold(solution, test, first)
        }
    }

    /// One run with no repeat, for a solution whose verdict is already in.
    pub fn glance(&self, solution: &Solution, test: &Test) -> Result<Decision> {
        let attempt =
            self.attempt(solution, test, solution.limits, solution.mode_for(&test.case))?;
        Ok(match attempt.has_failed() {
            true => Decision::Failed(Box::new(Failure::new(test.clone(), attempt))),
            false => Decision::Clear(attempt),
        })
    }

    /// A clear warm run stands, unless it is audited. Any other is made again cold.
    fn after_warm(
        &self,
        solution: &Solution,
        test: &Test,
        warm: Attempt,
        hurried: Limits,
    ) -> Result<Decision> {
        let is_clear = !warm.has_failed()
            && warm.run.peak_memory <= solution.limits.memory / WARM_MEMORY_SHARE;
        let is_sample = matches!(test.case.origin, Origin::Sample(_));
        if is_clear && !is_sample && !solution.is_due_an_audit(warm.run.wall) {
            return Ok(Decision::Clear(warm));
        }
        let looks_hung = warm.verdict == Verdict::TimeLimit && test.case.is_small();
        let cold = match looks_hung {
            true => self.attempt(
                solution,
                test,
                overtime(solution, &test.case, &warm.run, hurried),
                Mode::Exclusive,
            )?,
            false => self.attempt(solution, test, solution.limits, Mode::Cold)?,
        };
        if is_clear {
            solution.record_audit(cold.run.wall);
        }
        let differs = match warm.verdict {
            Verdict::TimeLimit => {
                cold.run.wall * WARM_TIME_SHARE < hurried.cpu && warm.run.cpu >= hurried.cpu
            }
            _ if warm.has_failed() => cold.verdict != warm.verdict,
            _ => cold.has_failed() || cold.run.stdout != warm.run.stdout,
        };
        if differs
            && warm.has_failed()
            && !cold.has_failed()
            && let Some(again) = self.cold_recurrence(solution, test, &warm)?
        {
            return self.stand(solution, Failure::flaky(test.clone(), again));
        }
        let is_resource = matches!(cold.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let is_second =
            cold.has_failed() && cold.verdict == warm.verdict && (looks_hung || !is_resource);
        let decision = match is_second {
            true => self.stand(solution, Failure::new(test.clone(), cold))?,
            false => self.after_cold(solution, test, cold)?,
        };
        let is_flaky =
            matches!(&decision, Decision::Failed(found) if found.verdict == Verdict::Flaky);
        if differs && !is_flaky {
            solution.go_cold(&test.case);
        }
        Ok(decision)
    }

    /// A failure in a fresh process, after one in a warm host that a fresh process did not show.
    /// If the host does not show it again either, the solution varies, and gets a longer look.
    fn cold_recurrence(
        &self,
        solution: &Solution,
        test: &Test,
        warm: &Attempt,
    ) -> Result<Option<Attempt>> {
        let varies = warm.verdict != Verdict::TimeLimit
            && !self.attempt(solution, test, solution.limits, Mode::Warm)?.has_failed();
        let look = if varies { LONG_LOOK } else { SECOND_LOOK };
        let found =
            self.repeat_until(solution, test, Mode::Exclusive, look, Attempt::has_failed)?;
        if varies && found.is_none() {
            solution.note(format!(
                "it got {} once on {}, in a warm run, but never in a fresh process",
                warm.verdict.name(),
                test.case.origin
            ));
        }
        Ok(found)
    }

    /// The first cold sight of a failure is repeated.
    fn after_cold(&self, solution: &Solution, test: &Test, cold: Attempt) -> Result<Decision> {
        if !cold.has_failed() {
            return Ok(Decision::Clear(cold));
        } else if !solution.is_outside() {
            return self.stand(solution, Failure::new(test.clone(), cold));
        }
        let timed_out = cold.verdict == Verdict::TimeLimit;
        let again = match timed_out {
            true => {
                let limits = overtime(solution, &test.case, &cold.run, solution.limits);
                self.attempt(solution, test, limits, Mode::Exclusive)?
            }
            false => self.attempt(solution, test, solution.limits, Mode::Cold)?,
        };
        if again.has_failed() {
            // One time-out beside other runs proves nothing.
            let is_stray = !timed_out && again.verdict == Verdict::TimeLimit;
            let shown = if is_stray { cold } else { again };
            return self.stand(solution, Failure::new(test.clone(), shown));
        } else if !timed_out {
            return self.stand(solution, Failure::flaky(test.clone(), cold));
        }
        log::debug!("{}: a time-out on {} did not repeat", solution.name(), test.case.origin);
        if again.run.wall * FAR_QUICKER < solution.limits.cpu
            && let Some(once_more) = self.repeat_until(
                solution,
                test,
                Mode::Exclusive,
                SECOND_LOOK,
                Attempt::has_failed,
            )?
        {
            return self.stand(solution, Failure::flaky(test.clone(), once_more));
        }
        Ok(Decision::Clear(again))
    }

    /// Lets a failure stand, unless the oracle takes back the answer that it rests on.
    fn stand(&self, solution: &Solution, mut failure: Failure) -> Result<Decision> {
        if failure.attempt.verdict.rests_on_an_answer() {
            failure.test.answer = self.oracle.confirm(&failure.test)?;
            failure.attempt = self.assess(solution, &failure.test, failure.attempt.run)?;
            if !failure.attempt.has_failed() {
                log::debug!("the oracle took back its answer to {}", failure.test.case.origin);
                return Ok(Decision::Clear(failure.attempt));
            } else if failure.verdict != Verdict::Flaky {
                failure.verdict = failure.attempt.verdict;
            }
        }
        log::debug!(
            "{}: {} on {}",
            solution.name(),
            failure.verdict.name(),
            failure.test.case.origin
        );
        Ok(Decision::Failed(Box::new(failure)))
    }
}

/// Time enough to tell whether a slow solution is within twice the limit. One that only waited
/// out the limits that it was `given` gets no more than the true ones.
fn overtime(solution: &Solution, case: &Case, first: &Run, given: Limits) -> Limits {
    let limits = solution.limits;
    if first.cpu < given.cpu {
        return limits;
    }
    let beyond = if case.is_small() { Duration::ZERO } else { limits.cpu.min(EXTRA_OVERTIME) };
    let extra = limits.cpu + beyond;
    Limits { cpu: limits.cpu + extra, wall: limits.wall + extra, ..limits }
}
