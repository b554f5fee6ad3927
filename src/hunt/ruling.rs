//! From runs to a verdict on one input. No failure stands until a fresh process has shown it.

use std::time::{Duration, Instant};

use super::entrant::{Attempt, Entrant, Manner};
use crate::error::Result;
use crate::outcome::Verdict;
use crate::problem::{Jury, Origin, Question};
use crate::process::{Limits, Run};

/// Longer inputs run cold at once: starting up is the lesser cost, and their times count.
const LONGEST_WARM_INPUT: usize = 16 << 10;

pub enum Ruling {
    Passed { run: Run, compared: bool },
    Failed(Box<Failure>),
}

pub struct Failure {
    /// The attempt's own verdict, or `Flaky`.
    pub verdict: Verdict,
    pub question: Question,
    pub attempt: Attempt,
}

impl Failure {
    pub fn new(question: Question, attempt: Attempt) -> Self {
        Self { verdict: attempt.verdict, question, attempt }
    }

    pub fn flaky(question: Question, attempt: Attempt) -> Self {
        Self { verdict: Verdict::Flaky, question, attempt }
    }
}

impl Ruling {
    pub fn run(&self) -> &Run {
        match self {
            Self::Passed { run, .. } => run,
            Self::Failed(failure) => &failure.attempt.run,
        }
    }
}

fn is_resource(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

impl Entrant {
    pub fn manner_for(&self, question: &Question) -> Manner {
        let is_short = question.case.text.len() <= LONGEST_WARM_INPUT;
        if self.is_warm() && is_short { Manner::Fast } else { Manner::Cold }
    }

    pub fn rule(&self, jury: &Jury, question: &Question) -> Result<Ruling> {
        if self.manner_for(question) == Manner::Cold {
            let cold = self.attempt(jury, question, self.limits, Manner::Cold)?;
            return self.settle(jury, question, cold, false);
        }
        // A warm run that comes anywhere near a limit is made again cold.
        let quick = self.hurried((self.limits.cpu / 4).max(Duration::from_millis(100)));
        let warm = self.attempt(jury, question, quick, Manner::Fast)?;
        if !warm.run.warm && warm.verdict != Verdict::TimeLimit {
            return self.settle(jury, question, warm, false);
        }
        let is_clear =
            warm.verdict == Verdict::Passed && warm.run.peak_memory <= self.limits.memory / 2;
        let is_sample = matches!(question.case.origin, Origin::Sample(_));
        if is_clear && !is_sample && !self.is_due_an_audit(warm.run.wall) {
            return Ok(self.passed(question, warm));
        }
        let looks_hung = warm.verdict == Verdict::TimeLimit && question.case.is_small();
        let manner = if looks_hung { Manner::Alone } else { Manner::Cold };
        let cold = self.attempt(jury, question, self.limits, manner)?;
        if is_clear {
            self.record_audit(cold.run.wall);
        }
        let differs = match warm.verdict {
            Verdict::TimeLimit => cold.run.wall * 4 < quick.cpu && warm.run.cpu >= quick.cpu,
            Verdict::Passed => {
                cold.verdict != Verdict::Passed || cold.run.stdout != warm.run.stdout
            }
            verdict => cold.verdict != verdict,
        };
        if differs
            && cold.verdict == Verdict::Passed
            && warm.verdict != Verdict::Passed
            && let Some(again) = self.recurrence(jury, question)?
        {
            return self.stand(jury, Failure::flaky(question.clone(), again));
        }
        let is_repeat = cold.verdict == warm.verdict && (looks_hung || !is_resource(cold.verdict));
        let ruling = self.settle(jury, question, cold, is_repeat)?;
        if differs
            && !matches!(&ruling, Ruling::Failed(failure) if failure.verdict == Verdict::Flaky)
        {
            self.go_cold(question);
        }
        Ok(ruling)
    }

    /// Rules on a cold attempt, which is repeated if it is the first sight of a failure.
    fn settle(
        &self,
        jury: &Jury,
        question: &Question,
        cold: Attempt,
        is_repeat: bool,
    ) -> Result<Ruling> {
        let is_hang = cold.verdict == Verdict::TimeLimit && question.case.is_small();
        if cold.verdict == Verdict::Passed {
            return Ok(self.passed(question, cold));
        } else if self.sanitized && is_resource(cold.verdict) && !is_hang {
            return Ok(Ruling::Passed { run: cold.run, compared: false });
        } else if is_repeat || !self.is_outside() {
            return self.stand(jury, Failure::new(question.clone(), cold));
        }
        let timed_out = cold.verdict == Verdict::TimeLimit;
        let again = match (timed_out, is_hang) {
            (true, true) => self.attempt(jury, question, self.limits, Manner::Alone)?,
            (true, false) => {
                self.attempt(jury, question, self.overtime(&cold.run), Manner::Alone)?
            }
            (false, _) => self.attempt(jury, question, self.limits, Manner::Cold)?,
        };
        if again.verdict == Verdict::Passed && timed_out {
            // A busy machine explains a near miss, but not a run that is far quicker.
            let is_far_quicker = again.run.wall * 10 < self.limits.cpu;
            if is_far_quicker && let Some(once_more) = self.recurrence(jury, question)? {
                return self.stand(jury, Failure::flaky(question.clone(), once_more));
            }
            Ok(self.passed(question, again))
        } else if again.verdict == Verdict::Passed {
            self.stand(jury, Failure::flaky(question.clone(), cold))
        } else {
            self.stand(jury, Failure::new(question.clone(), again))
        }
    }

    /// Lets a failure stand, unless the reference takes back the answer that it rests on.
    fn stand(&self, jury: &Jury, mut failure: Failure) -> Result<Ruling> {
        if failure.attempt.verdict == Verdict::WrongAnswer && !jury.answers_in_process() {
            let Question { case, answer } = &mut failure.question;
            *answer = jury.confirmed_answer(case, answer.as_ref())?;
            failure.attempt = self.assess(jury, &failure.question, failure.attempt.run)?;
            if failure.attempt.verdict == Verdict::Passed {
                return Ok(self.passed(&failure.question, failure.attempt));
            }
        }
        Ok(Ruling::Failed(Box::new(failure)))
    }

    /// Looks for a failure in a few more fresh processes.
    pub fn recurrence(&self, jury: &Jury, question: &Question) -> Result<Option<Attempt>> {
        let started = Instant::now();
        for _ in 0..12 {
            let attempt = self.attempt(jury, question, self.limits, Manner::Alone)?;
            if attempt.verdict != Verdict::Passed {
                return Ok(Some(attempt));
            } else if started.elapsed() > Duration::from_secs(1) {
                break;
            }
        }
        Ok(None)
    }

    fn passed(&self, question: &Question, attempt: Attempt) -> Ruling {
        let answer = question.answer.as_ref();
        let compared =
            answer.is_some_and(|answer| !(answer.by_stand_in && self.source.is_stand_in()));
        Ruling::Passed { run: attempt.run, compared }
    }

    /// Time enough to learn how slow a slow solution is; one that merely waited gets no more.
    fn overtime(&self, first: &Run) -> Limits {
        if first.cpu < self.limits.cpu {
            return self.limits;
        }
        let extra = (self.limits.cpu * 2).min(Duration::from_secs(4));
        Limits { cpu: self.limits.cpu + extra, wall: self.limits.wall + extra, ..self.limits }
    }
}
