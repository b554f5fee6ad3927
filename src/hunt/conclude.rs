//! From a solution's scorecard to its outcome: shrink, confirm, save, explain.

use super::Hunt;
use super::entrant::Entrant;
use super::minimise::Minimiser;
use super::ruling::Failure;
use super::scorecard::Scorecard;
use crate::corpus::{Kept, Record};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::outcome::{Counterexample, Outcome, Verdict};
use crate::problem::{Effort, Origin, Question};
use crate::process::{Ending, interrupt};
use crate::text;

/// How much of a flood of output is kept.
const KEPT_FLOOD_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    ShrinkAndSave,
    /// Shows the failing case as it is.
    AsFound,
}

impl Hunt<'_> {
    /// An outcome with nothing but its names filled in.
    pub fn blank_outcome(&self, solution: &str) -> Outcome {
        self.named(solution, Outcome::default())
    }

    fn named(&self, solution: &str, outcome: Outcome) -> Outcome {
        let problem = self.jury.problem.name.clone();
        let builtin = self.jury.problem.builtin.map(|builtin| builtin.name);
        Outcome {
            problem,
            builtin,
            solution: solution.to_owned(),
            seed: self.settings.seed,
            ..outcome
        }
    }

    /// Also returns the counterexample as a question, for other solutions to try.
    pub fn conclude(
        &self,
        entrant: &Entrant,
        card: Scorecard,
        finish: Finish,
    ) -> Result<(Outcome, Option<Question>)> {
        let mut outcome = self.named(&entrant.source.name, card.outcome);
        outcome.language =
            entrant.executable.program().map(|program| program.language().to_owned());
        outcome.usage.time_limit = entrant.limits.cpu;
        let Some(mut failure) = card.failure else {
            outcome.notes = entrant.notes();
            outcome.notes.extend(self.doubts(&outcome));
            self.observer.notice(Event::Judged(&outcome));
            return Ok((outcome, None));
        };
        let found = failure.question.case.clone();
        let mut minimiser = Minimiser::new(self, entrant);
        if finish == Finish::ShrinkAndSave {
            failure = minimiser.minimise(failure)?;
        }
        self.settle_answer(entrant, &mut failure)?;

        let mut example = counterexample(&failure);
        example.found_on = found.origin.to_string();
        example.shrink_runs = minimiser.runs;
        if finish == Finish::ShrinkAndSave && self.settings.save {
            self.save(entrant, &failure, &mut example);
        } else if let Origin::Corpus(id) = &failure.question.case.origin {
            example.saved =
                Some(self.corpus.folder().join(format!("{id}.in"))).filter(|path| path.is_file());
        }
        example.reproduce = self.rerun.command(&entrant.source.name, &example);
        self.compare_closely(entrant, &failure, &mut example);
        outcome.verdict = failure.verdict;
        outcome.reason = reason(entrant, &failure);
        outcome.counterexample = Some(example);
        outcome.notes = entrant.notes();
        self.observer.notice(Event::Judged(&outcome));

        if self.settings.explain && !interrupt::requested() {
            outcome.explanation = self.explain(entrant, &failure, &found.text);
        }
        self.observer.notice(Event::Explained(&outcome));
        entrant.executable.rest();
        Ok((outcome, Some(failure.question)))
    }

    /// Gives the failure the answer that will be shown and saved.
    fn settle_answer(&self, entrant: &Entrant, failure: &mut Failure) -> Result<()> {
        let Question { case, answer } = &mut failure.question;
        if self.jury.answers_in_process() {
            if !case.is_small() {
                let name = &entrant.source.name;
                self.observer
                    .working_on(&format!("confirming the answer for {name} with the reference"));
            }
            let confirmed = self.jury.answer(case, Effort::Full)?;
            if answer.as_ref().zip(confirmed.as_ref()).is_some_and(|(a, b)| a.bytes != b.bytes) {
                let message = "the tuned solver and the naive reference disagree";
                return Err(Error::broken(message, Some(&case.text)));
            }
            *answer = confirmed;
        } else if answer.is_none() {
            *answer = match self.jury.answer(case, Effort::Fair) {
                Err(Error::Interrupted) => None,
                other => other?,
            };
        }
        Ok(())
    }

    fn save(&self, entrant: &Entrant, failure: &Failure, example: &mut Counterexample) {
        let why = format!("{} of {}", failure.verdict.name(), entrant.source.name);
        let reference = example.expected.as_ref().map(|_| self.jury.reference_name());
        let record = Record::new(Kept::Found, why, reference);
        match self.corpus.save(&example.input, example.expected.as_deref(), &record) {
            Ok(path) => example.saved = Some(path),
            Err(error) => {
                example.save_failed = true;
                self.observer.warn(&error.to_string());
                entrant.note(format!("the case is not saved: {error}"));
            }
        }
    }

    fn compare_closely(&self, entrant: &Entrant, failure: &Failure, example: &mut Counterexample) {
        let is_wrong = failure.attempt.verdict == Verdict::WrongAnswer;
        let Some(answer) = failure.question.answer.as_ref().filter(|_| is_wrong) else {
            return;
        };
        let (comparison, actual) = (self.jury.problem.comparison, &failure.attempt.run.stdout);
        if let Some(near_miss) = comparison.near_miss(&answer.bytes, actual) {
            entrant.note(near_miss.to_string());
        }
        if self.jury.problem.checker.is_none() {
            example.difference = comparison.first_difference(&answer.bytes, actual);
        }
    }

    /// What weakens the news that no input failed.
    fn doubts(&self, outcome: &Outcome) -> Vec<String> {
        let tallies = outcome.sizes.values().chain([&outcome.replayed]);
        let uncompared: u64 = tallies.map(|tally| tally.run - tally.compared).sum();
        let reach = self.jury.reach().filter(|_| uncompared > 0).map(|size| {
            format!(
                "the reference is too slow for larger inputs (the longest that it answered: {size}), \
                 so only crashes and time-outs could show on {}",
                text::counted(uncompared, "input")
            )
        });
        reach.into_iter().chain(self.jury.supply.repetition()).collect()
    }
}

fn counterexample(failure: &Failure) -> Counterexample {
    let run = &failure.attempt.run;
    let is_flood = matches!(run.ending, Ending::OutputLimit | Ending::TimeLimit);
    let kept = if is_flood { run.stdout.len().min(KEPT_FLOOD_BYTES) } else { run.stdout.len() };
    Counterexample {
        input: failure.question.case.text.clone(),
        expected: failure.question.answer.as_ref().map(|answer| answer.text()),
        actual: String::from_utf8_lossy(&run.stdout[..kept]).into_owned(),
        stderr: text::decode(&run.stderr),
        ..Counterexample::default()
    }
}

/// How the failing run ended, where the verdict alone does not say.
fn reason(entrant: &Entrant, failure: &Failure) -> Option<String> {
    let (run, limits) = (&failure.attempt.run, entrant.limits);
    let (cpu, limit) = (run.cpu.as_secs_f64(), limits.cpu.as_secs_f64());
    let how = match failure.attempt.verdict {
        Verdict::TimeLimit if !entrant.is_outside() => "it never ends".to_owned(),
        Verdict::TimeLimit if run.cpu < limits.cpu => {
            format!(
                "it waited for {:.1} s, using only {cpu:.2} s of its {limit} s",
                run.wall.as_secs_f64()
            )
        }
        Verdict::TimeLimit if run.ending == Ending::TimeLimit => {
            format!("it was stopped after {cpu:.2} s; the limit is {limit} s")
        }
        Verdict::TimeLimit => format!("it took {cpu:.2} s; the limit is {limit} s"),
        Verdict::MemoryLimit => {
            format!("it needs more than the limit of {} MB", limits.memory >> 20)
        }
        Verdict::OutputLimit => {
            format!("it wrote more than the limit of {} MB", limits.output >> 20)
        }
        Verdict::RuntimeError => run.ending.to_string(),
        _ if failure.attempt.objection.is_empty() => String::new(),
        _ => format!("the checker says: {}", failure.attempt.objection),
    };
    if failure.verdict == Verdict::Flaky {
        let kind = failure.attempt.verdict.name();
        let how = if how.is_empty() { how } else { format!(" ({how})") };
        return Some(format!("on this input it sometimes passes and sometimes gets {kind}{how}"));
    }
    (!how.is_empty()).then_some(how)
}
