//! The running account of one solution's cases.

use std::time::Instant;

use super::entrant::Entrant;
use super::ruling::{Failure, Ruling};
use crate::error::{Error, Result};
use crate::outcome::{Outcome, Tally, Verdict};
use crate::problem::{Case, Jury, Origin, Question};
use crate::process::Run;

#[derive(Default)]
pub struct Scorecard {
    /// Its counts and times are filled in here, and the rest when the solution is concluded.
    pub outcome: Outcome,
    /// The first one.
    pub failure: Option<Failure>,
}

/// What counting needs to know of a run.
#[derive(Clone, Copy)]
pub struct Mark {
    /// None for a stored case.
    size: Option<&'static str>,
    compared: bool,
    passed: bool,
}

impl Mark {
    pub fn of(case: &Case, ruling: &Ruling) -> Self {
        let size = match case.origin {
            Origin::Generated(stream, _) => Some(stream.size_name()),
            _ => None,
        };
        match ruling {
            &Ruling::Passed { compared, .. } => Self { size, compared, passed: true },
            Ruling::Failed(failure) => {
                Self { size, compared: failure.question.answer.is_some(), passed: false }
            }
        }
    }
}

impl Scorecard {
    pub fn count(&mut self, mark: Mark) {
        let outcome = &mut self.outcome;
        outcome.cases += 1;
        outcome.cases_passed += u64::from(mark.passed);
        let tally: &mut Tally = match mark.size {
            Some(size) => outcome.sizes.entry(size).or_default(),
            None => &mut outcome.replayed,
        };
        tally.run += 1;
        tally.compared += u64::from(mark.compared);
    }

    pub fn measure(&mut self, case: &Case, run: &Run) {
        let usage = &mut self.outcome.usage;
        usage.total += run.cpu;
        if run.cpu > usage.slowest || usage.slowest_case.is_empty() {
            usage.slowest = run.cpu;
            usage.slowest_case = format!("{} ({})", case.origin, case.size());
        }
        if !run.warm && run.peak_memory > 0 {
            usage.peak_memory = usage.peak_memory.max(Some(run.peak_memory));
        }
    }

    pub fn record_failure(&mut self, failure: Failure) {
        self.outcome.failed_cases.push(failure.question.case.origin.to_string());
        self.failure.get_or_insert(failure);
    }

    /// Runs the questions in order. After a failure the rest show how much else is wrong, up to
    /// the first that exhausts a limit, since each of those costs the whole of it.
    pub fn examine(
        &mut self,
        jury: &Jury,
        entrant: &Entrant,
        questions: &[Question],
    ) -> Result<()> {
        let started = Instant::now();
        let result = questions.iter().try_for_each(|question| {
            let ruling = match self.failure {
                None => entrant.rule(jury, question),
                Some(_) => glance(jury, entrant, question),
            };
            let ruling = ruling.map_err(Some)?;
            self.count(Mark::of(&question.case, &ruling));
            self.measure(&question.case, ruling.run());
            let Ruling::Failed(failure) = ruling else {
                return Ok(());
            };
            let verdict = failure.attempt.verdict;
            self.record_failure(*failure);
            let is_cheap = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
            if is_cheap || !entrant.is_outside() { Ok(()) } else { Err(None) }
        });
        self.outcome.elapsed += started.elapsed();
        match result {
            Err(Some(Error::Interrupted)) => {
                self.outcome.interrupted = true;
                Ok(())
            }
            Err(Some(error)) => Err(error),
            Ok(()) | Err(None) => Ok(()),
        }
    }
}

/// One run with no repeat, for a solution whose verdict is already in.
fn glance(jury: &Jury, entrant: &Entrant, question: &Question) -> Result<Ruling> {
    let attempt = entrant.attempt(jury, question, entrant.limits, entrant.manner_for(question))?;
    Ok(match attempt.verdict {
        Verdict::Passed => Ruling::Passed { run: attempt.run, compared: question.answer.is_some() },
        _ => Ruling::Failed(Box::new(Failure::new(question.clone(), attempt))),
    })
}
