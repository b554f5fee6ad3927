//! The oracle of a constructive problem: a checker that needs no jury's answer.
//!
//! A checker that does need one would accept any output that it is also given as the answer. So
//! only what it accepts beside an empty answer counts as right.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::matcher::rejected;
use super::{Judgement, Matcher, Means, Oracle, Test};
use crate::error::{Error, Result};
use crate::outcome::OracleKind;
use crate::problem::Case;
use crate::process::Run;
use crate::run::Solution;

pub struct CheckerAlone {
    matcher: Arc<Matcher>,
    wants_answers: AtomicBool,
    /// How it first failed on an output that was also its answer.
    breakdown: OnceLock<String>,
}

impl CheckerAlone {
    /// None without a checker, or with one that the samples show to need the jury's answers.
    pub fn new(means: &Means) -> Result<Option<Self>> {
        let oracle = Self {
            matcher: Arc::clone(means.matcher),
            wants_answers: false.into(),
            breakdown: OnceLock::new(),
        };
        let mut is_of_use = means.matcher.checker.is_some();
        for sample in means.samples {
            if is_of_use && let Some(answer) = sample.official_answer() {
                is_of_use = oracle.ask(&sample.case, b"", &answer.bytes)? == Judgement::Right;
            }
        }
        Ok(is_of_use.then_some(oracle))
    }

    /// Unknown where the checker fails, as testlib's does on an answer that it cannot read.
    fn ask(&self, case: &Case, answer: &[u8], output: &[u8]) -> Result<Judgement> {
        let Some(checker) = &self.matcher.checker else {
            return Ok(Judgement::Unknown);
        };
        match checker.objection(&case.text, answer, output) {
            Ok(objection) => Ok(objection.map_or(Judgement::Right, rejected)),
            Err(error @ Error::Broken { .. }) => {
                if !answer.is_empty() {
                    self.breakdown.get_or_init(|| error.to_string());
                }
                Ok(Judgement::Unknown)
            }
            Err(error) => Err(error),
        }
    }
}

impl Oracle for CheckerAlone {
    fn kind(&self) -> OracleKind {
        OracleKind::Checker
    }

    fn judge(&self, _: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        if test.official_answer().is_some() {
            return self.matcher.judge(test, &run.stdout);
        }
        let is_blank = run.stdout.trim_ascii().is_empty();
        match self.ask(&test.case, b"", &run.stdout)? {
            // A checker that only compares accepts nothing for nothing.
            Judgement::Right if is_blank => return Ok(Judgement::Unknown),
            Judgement::Right => return Ok(Judgement::Right),
            _ => {}
        }
        // What is rejected even as its own answer is wrong whatever the jury's would be.
        let judgement = self.ask(&test.case, &run.stdout, &run.stdout)?;
        if matches!(judgement, Judgement::Wrong(..)) {
            return Ok(judgement);
        }
        self.wants_answers.store(true, Ordering::Relaxed);
        Ok(Judgement::Unknown)
    }

    fn doubts(&self) -> Vec<String> {
        const DOUBT: &str = "the checker could not judge some outputs without a jury's answer; \
                             give a program that finds one with --reference";
        let wish = || self.wants_answers.load(Ordering::Relaxed).then(|| DOUBT.to_owned());
        Vec::from_iter(self.breakdown.get().cloned().or_else(wish))
    }
}
