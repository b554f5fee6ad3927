//! Showing a failure again in fresh processes, once shrinking has moved it to another input.

use std::time::Duration;

use super::{Attempt, Failure, Policy, Repeats};
use crate::error::Result;
use crate::oracle::Test;
use crate::outcome::Verdict;
use crate::run::{Mode, Solution};

/// Enough to notice a failure that comes and goes, without holding up the counterexample.
const BRIEFLY: Repeats = Repeats(30, Duration::from_millis(40));
/// For a failure that is suspected to come and go.
const AT_LENGTH: Repeats = Repeats(30, Duration::from_secs(2));

/// What fresh processes made of a failure's input, under the true limits.
pub struct Confirmation {
    /// None if no failure was of the same kind; flaky if the input also passed.
    pub failure: Option<Failure>,
    pub has_passed: bool,
    /// The oracle took back the answer that the failure rested on, so a pass means no more than that.
    pub is_withdrawn: bool,
}

impl Policy<'_> {
    pub fn confirm(&self, solution: &Solution, failure: &Failure) -> Result<Confirmation> {
        let (kind, mut test) = (failure.attempt.verdict, failure.test.clone());
        if kind.rests_on_an_answer() {
            test.answer = self.oracle.confirm(&test)?;
        }
        // Warm runs are cheap enough to ask many whether the failure comes and goes.
        let is_other = |attempt: &Attempt| attempt.verdict != kind;
        let wavers = failure.verdict == Verdict::Flaky
            || failure.overflowed_its_stack()
            || solution.is_warm()
                && !kind.is_a_limit()
                && self.repeat_until(solution, &test, Mode::Warm, BRIEFLY, is_other)?.is_some();
        let [earlier, now] = [&failure.test, &test].map(|one| Some(&one.answer.as_ref()?.bytes));
        let is_withdrawn = earlier != now;
        let seen = self.look_for(solution, test, failure, if wavers { AT_LENGTH } else { BRIEFLY });
        Ok(Confirmation { is_withdrawn, ..seen? })
    }

    /// Whether a failure like this one comes on every run of another test.
    pub fn always_shows(
        &self,
        solution: &Solution,
        test: &Test,
        like: &Failure,
    ) -> Result<Option<Failure>> {
        let seen = self.look_for(solution, test.clone(), like, AT_LENGTH)?;
        Ok(seen.failure.filter(|_| !seen.has_passed))
    }

    fn look_for(
        &self,
        solution: &Solution,
        test: Test,
        like: &Failure,
        repeats: Repeats,
    ) -> Result<Confirmation> {
        let kind = like.attempt.verdict;
        let mode = if kind == Verdict::TimeLimit { Mode::Exclusive } else { Mode::Cold };
        let (mut shown, mut has_passed) = (None, false);
        self.repeat_until(solution, &test, mode, repeats, |attempt| {
            has_passed |= !attempt.has_failed();
            if shown.is_none() && attempt.verdict == kind {
                shown = Some(attempt.clone());
            }
            has_passed && shown.is_some()
        })?;
        let verdict = if has_passed { Verdict::Flaky } else { like.verdict };
        Ok(Confirmation {
            failure: shown.map(|attempt| Failure { verdict, test, attempt }),
            has_passed,
            is_withdrawn: false,
        })
    }
}
