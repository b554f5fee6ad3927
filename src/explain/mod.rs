//! Why and where a solution fails: a named fault, the line that crashes, the values that matter.

mod case_alone;
mod dependence;
pub mod mend;
mod named_fault;

use std::time::Duration;

use crate::error::Result;
use crate::language::CrashSite;
use crate::oracle::Effort;
use crate::outcome::{Explanation, Verdict};
use crate::parts::Parts;
use crate::problem::{Case, Origin};
use crate::run::{Mode, Solution, died_in_a_thread};
use crate::spec::Input;
use crate::verdict::{Failure, Policy};

pub struct Explainer<'a> {
    pub parts: &'a Parts<'a>,
    pub policy: Policy<'a>,
    pub solution: &'a Solution,
    pub failure: &'a Failure,
    /// The input on which the solution first failed.
    pub found: &'a Case,
    pub seed: u64,
    /// How long the search for a named fault may take.
    pub patience: Duration,
}

impl Explainer<'_> {
    /// Whatever goes wrong on the way only leaves a part out.
    pub fn explain(&self) -> Explanation {
        let depends_on = || self.dependence().unwrap_or_default();
        match self.failure.verdict {
            Verdict::WrongAnswer
            | Verdict::RuntimeError
            | Verdict::Outvoted
            | Verdict::Inconsistent => {}
            // A time-out that shrank is a hang, which shows under any limit.
            Verdict::TimeLimit
                if self.failure.test.case.text != self.found.text
                    || !self.solution.is_outside() =>
            {
                return Explanation { depends_on: depends_on(), ..Explanation::default() };
            }
            _ => return Explanation::default(),
        }
        let diagnosis = self.named_faults();
        // A wrong answer that a known fault explains is not worth a second build.
        let wants_line = self.failure.verdict == Verdict::RuntimeError || diagnosis.is_empty();
        Explanation {
            diagnosis,
            crash: wants_line.then(|| self.crash_site()).flatten(),
            hints: Vec::from_iter(self.case_alone().unwrap_or_default()),
            depends_on: depends_on(),
        }
    }

    /// From the run's own trace, or else from a run under sanitizers.
    fn crash_site(&self) -> Option<CrashSite> {
        let (solution, run) = (self.solution, &self.failure.attempt.run);
        let has_crashed = self.failure.verdict == Verdict::RuntimeError || died_in_a_thread(run);
        has_crashed.then(|| solution.crash_site(run)).flatten().or_else(|| {
            let input = self.failure.standard_input()?;
            solution
                .crash_site(&solution.sanitizer_report(input, solution.limits, Mode::Cold).ok()??)
        })
    }

    /// Whether the solution fails on another input; None if that cannot be told.
    fn fails_on(&self, input: Input) -> Result<Option<bool>> {
        let case = Case::parsed(input, Origin::Given(String::new()));
        if self.parts.validity.refusal(&case.text)?.is_some() {
            return Ok(None);
        }
        let test = self.policy.oracle.test(case, Effort::Quick)?;
        let limits = self.failure.hurried_limits(self.solution);
        let verdict = self.policy.attempt(self.solution, &test, limits, Mode::Warm)?.verdict;
        Ok(match verdict {
            Verdict::TimeLimit if self.failure.verdict != verdict => None,
            Verdict::Unchecked if self.failure.verdict.rests_on_an_answer() => None,
            _ => Some(verdict.is_failure()),
        })
    }
}
