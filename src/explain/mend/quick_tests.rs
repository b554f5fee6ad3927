//! The short inputs that rule out nearly all mutants, most of them in one run.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::Mender;
use crate::oracle::Test;
use crate::outcome::{OracleKind, Verdict};
use crate::parallel::{self, lock};
use crate::process::Limits;
use crate::run::{Mode, Solution};
use crate::verdict::Policy;

/// A mutant that mends the counterexample is graded on so many tests of each kind.
const GRADED: usize = 6;
/// Of the stored tests that are short, so many are used; all are run on a candidate.
const MOST_STORED: usize = 40;

/// What an edit did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    /// The counterexample still fails.
    NoHelp,
    /// It passes, and so do these shares of the other failing tests and of the passing ones.
    Partial {
        mended: f32,
        kept: f32,
    },
    PassesAll,
}

pub(super) struct QuickTests<'a> {
    policy: Policy<'a>,
    pub limits: Limits,
    pub counterexample: &'a Test,
    /// As the solution does on them.
    pub failing: Vec<Test>,
    pub passing: Vec<Test>,
    /// Those that ruled out an edit which had passed the graded ones, the latest last.
    refutations: Mutex<Vec<Arc<Test>>>,
}

impl<'a> QuickTests<'a> {
    pub(super) fn sort_out(mender: &'a Mender<'a>, drawn: Vec<Test>, deadline: Instant) -> Self {
        let Mender { policy, solution, failure, jobs, .. } = *mender;
        let stored = mender.trials.stored().iter().filter(|test| test.case.is_small());
        let mut tests: Vec<Test> = stored.take(MOST_STORED).cloned().chain(drawn).collect();
        tests.retain(|test| test.case.text != failure.test.case.text);
        let mut this = Self {
            policy,
            limits: failure.hurried_limits(solution),
            counterexample: &failure.test,
            failing: Vec::new(),
            passing: Vec::new(),
            refutations: Mutex::default(),
        };
        // Each of these costs the whole of a limit, so a few must do.
        let exhausted = Mutex::new(0);
        let verdicts = parallel::map(jobs, &tests, |test| {
            let may_run = *lock(&exhausted) < GRADED && Instant::now() < deadline;
            let verdict = may_run.then(|| this.verdict(solution, test))??;
            *lock(&exhausted) += usize::from(verdict.is_a_limit());
            Some(verdict)
        });
        for (test, verdict) in tests.into_iter().zip(verdicts) {
            match verdict {
                Some(Verdict::Passed) => this.passing.push(test),
                None | Some(Verdict::Unchecked) => {}
                // It may only be slower than the hurried limit.
                Some(Verdict::TimeLimit) if failure.verdict != Verdict::TimeLimit => {}
                Some(_) => this.failing.push(test),
            }
        }
        log::debug!("quick tests: {} fail and {} pass", this.failing.len(), this.passing.len());
        this
    }

    fn verdict(&self, solution: &Solution, test: &Test) -> Option<Verdict> {
        Some(self.policy.attempt(solution, test, self.limits, Mode::Warm).ok()?.verdict)
    }

    fn passes(&self, solution: &Solution, test: &Test) -> bool {
        match self.verdict(solution, test) {
            // A checker needs no answer, so what it cannot judge has not passed.
            Some(Verdict::Unchecked) => {
                test.answer.is_none() && self.policy.oracle.kind() != OracleKind::Checker
            }
            verdict => verdict == Some(Verdict::Passed),
        }
    }

    pub(super) fn passes_counterexample(&self, solution: &Solution) -> bool {
        self.passes(solution, self.counterexample)
    }

    pub(super) fn effect_of(&self, mutant: &Solution) -> Effect {
        let passes = |test: &Test| self.passes(mutant, test);
        // A long counterexample costs more than several short tests, which rule out most edits.
        let is_worth_a_long_run = || self.passing.iter().take(GRADED).all(passes);
        if self.counterexample.case.is_long() && !is_worth_a_long_run()
            || !self.passes_counterexample(mutant)
        {
            return Effect::NoHelp;
        }
        // With no test of a kind, one imagined test that is half passed stands in.
        let share = |tests: &[Test]| {
            let graded = &tests[..tests.len().min(GRADED)];
            let passed = graded.iter().filter(|&test| passes(test)).count();
            ((passed as f32 + 0.5) / (graded.len() + 1) as f32, passed == graded.len())
        };
        let ((mended, mends_all), (kept, keeps_all)) = (share(&self.failing), share(&self.passing));
        if mends_all && keeps_all && self.passes_the_rest(mutant) {
            Effect::PassesAll
        } else {
            Effect::Partial { mended, kept }
        }
    }

    fn passes_the_rest(&self, mutant: &Solution) -> bool {
        let refutations = lock(&self.refutations).clone();
        let mut short = refutations.iter().rev().filter(|test| test.case.is_small());
        if !short.all(|test| self.passes(mutant, test)) {
            return false;
        }
        let mut rest = self.failing.iter().skip(GRADED).chain(self.passing.iter().skip(GRADED));
        let refutation = rest.find(|test| !self.passes(mutant, test));
        refutation.map(|test| self.add_refutation(test.clone())).is_none()
    }

    pub(super) fn add_refutation(&self, test: Test) {
        lock(&self.refutations).push(test.into());
    }

    /// Those on which a candidate is likeliest to fail, now that it is built alone.
    pub(super) fn telling(&self) -> Vec<Test> {
        let refutations = lock(&self.refutations);
        let refutations = refutations.iter().rev().map(|test| &**test);
        let failing = self.failing.iter().take(GRADED);
        [self.counterexample].into_iter().chain(failing).chain(refutations).cloned().collect()
    }
}
