//! From a solution's score to its outcome: shrink, confirm, save, explain.

use super::causes::Finding;
use super::shrinking::Shrinking;
use super::{Hunt, Score};
use crate::corpus::{Kept, Record};
use crate::drafting::UNCONFIRMED;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::oracle::{Answer, Basis, Effort, Oracle, Test};
use crate::outcome::{Counterexample, OracleKind, Outcome, Undefined, Verdict};
use crate::problem::{Legality, Origin};
use crate::process::{Ending, interrupt};
use crate::run::Solution;
use crate::text;
use crate::verdict::Failure;

/// How much of a flood of output is kept.
const KEPT_FLOOD_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// After a search: a failure is shrunk and saved, and a pass must stand on generated inputs.
    Hunted,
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
        let problem = self.parts.problem;
        Outcome {
            problem: problem.name.clone(),
            builtin: problem.builtin.map(|builtin| builtin.name),
            solution: solution.to_owned(),
            seed: self.settings.seed,
            assumed: problem.assumed.clone(),
            ..outcome
        }
    }

    /// Also returns the counterexample as a test, for other solutions to try. `witnesses` are
    /// asked at once whether they side with a solution that failed.
    pub fn conclude(
        &self,
        solution: &Solution,
        mut score: Score,
        finish: Finish,
        witnesses: &[&Solution],
    ) -> Result<(Outcome, Option<Test>)> {
        self.must_have_answers(&score)?;
        let verdict = score.verdict();
        let mut outcome = self.named(solution.name(), std::mem::take(&mut score.outcome));
        outcome.verdict = verdict;
        outcome.passes_own_tests = score.passes_all_of(&self.official);
        outcome.language =
            solution.executable.program().map(|program| program.language().to_owned());
        outcome.usage.time_limit = solution.limits.cpu;
        outcome.oracle = Some(self.oracle_kind(&outcome, score.failure.as_ref()));
        score.evidence.fill_in(&mut outcome.reached);
        let Some(failure) = score.failure else {
            let may_differ =
                self.parts.problem.many_answers.is_some() && outcome.compared() < outcome.cases;
            if may_differ || finish == Finish::Hunted && self.oracle.kind() == OracleKind::None {
                outcome.verdict = Verdict::Unchecked;
            }
            if may_differ && self.oracle.kind() == OracleKind::Reference {
                let note = "many answers are right, so those that differ from the reference's were not judged; give a checker with --checker";
                outcome.notes.push(note.to_owned());
            }
            self.add_notes(solution, &mut outcome);
            self.add_doubts(&score, finish, &mut outcome);
            self.observer.notice(Event::Judged(&outcome));
            return Ok((outcome, None));
        };
        let found = failure.test.case.clone();
        let mut shrinking = Shrinking::new(self, solution);
        let mut failure =
            if finish == Finish::AsFound { failure } else { shrinking.run(failure)? };
        self.settle_answer(solution, &mut failure)?;

        let mut example = counterexample(&failure);
        example.found_on = found.origin.to_string();
        example.shrink_runs = shrinking.runs;
        let legality = match self.parts.legality() {
            // Shrinking may break a promise that only the generator keeps.
            own @ Legality::ByValidatorAlone
                if found.origin.class().is_some() && failure.test.case.text != found.text =>
            {
                own
            }
            own => own.of(&found),
        };
        // In the corpus it would be replayed as if it were known to be legal.
        if finish != Finish::AsFound && self.settings.save && legality != Legality::Guessed {
            self.save(solution, &failure, &mut example);
        } else if let Origin::Corpus(id) = &failure.test.case.origin {
            example.saved =
                Some(self.corpus.folder().join(format!("{id}.in"))).filter(|path| path.is_file());
        }
        example.reproduce = self.reproduce(solution, &failure, &example);
        self.compare_closely(solution, &failure, &mut example);
        outcome.verdict = failure.verdict;
        outcome.reason = failure.reason(solution);
        outcome.counterexample = Some(example);
        mark_the_legality(legality, &mut outcome);
        outcome.notes.extend(self.agreement(solution, &outcome, witnesses).unwrap_or_default());
        self.add_notes(solution, &mut outcome);
        self.observer.notice(Event::Judged(&outcome));

        let finding = Finding { solution, failure: &failure, found: &found, took: outcome.elapsed };
        self.look_into(finding, &mut outcome);
        solution.rest();
        Ok((outcome, Some(failure.test)))
    }

    /// What the verdict rests on, which for a sample with no reference behind it is the sample.
    fn oracle_kind(&self, outcome: &Outcome, failure: Option<&Failure>) -> OracleKind {
        let is_on_sample = failure.is_some_and(|failure| failure.test.official_answer().is_some());
        match self.oracle.kind() {
            OracleKind::Vote if is_on_sample => OracleKind::Samples,
            OracleKind::None
                if is_on_sample || failure.is_none() && outcome.replayed.compared > 0 =>
            {
                OracleKind::Samples
            }
            kind => kind,
        }
    }

    fn add_notes(&self, solution: &Solution, outcome: &mut Outcome) {
        outcome.notes.splice(..0, solution.notes());
        outcome.notes.extend(self.parts.reference.as_ref().and_then(|own| own.hang_warning()));
        let warnings: Vec<String> =
            outcome.undefined.iter().map(|one| warning(outcome, one)).collect();
        outcome.notes.extend(warnings);
    }

    /// What weakens the news that no input failed.
    fn add_doubts(&self, score: &Score, finish: Finish, outcome: &mut Outcome) {
        let (generated, stored) = (outcome.generated(), outcome.replayed);
        let is_all_compared = generated.compared + stored.compared == generated.run + stored.run;
        if !is_all_compared
            || outcome.verdict == Verdict::Unchecked
            || self.oracle.kind() == OracleKind::Vote
        {
            outcome.notes.extend(self.oracle.doubts());
        }
        let validity = &self.parts.validity;
        if validity.draft.is_some() && validity.validators.is_empty() {
            outcome.notes.push(
                "the new inputs were guessed from the samples, and are no larger than they are; \
                 to reach the limits give the statement or --spec"
                    .into(),
            );
        }
        let generators = &self.parts.generators;
        let has_sources = generated.run > 0
            || self.parts.problem.generates_from_spec
            || generators.drafted.is_some()
            || !generators.programs.is_empty();
        if finish == Finish::Hunted
            && has_sources
            && outcome.verdict == Verdict::Passed
            && !outcome.interrupted
        {
            let spec = self.parts.validity.spec.as_ref();
            let doubts = score.evidence.doubts(outcome, spec, self.settings.budget.cases);
            outcome.notes.extend(doubts);
        }
    }

    /// Gives the failure the reference's answer that will be shown and saved.
    fn settle_answer(&self, solution: &Solution, failure: &mut Failure) -> Result<()> {
        let is_unconfirmed =
            !failure.attempt.verdict.rests_on_an_answer() && !interrupt::requested();
        let Test { case, answer } = &mut failure.test;
        let Some(reference) = &self.parts.reference else {
            return Ok(());
        };
        answer.take_if(|answer| !self.parts.matcher.is_an_output(case, &answer.bytes));
        if answer.is_none() {
            *answer = match reference.answer(case, Effort::Stored) {
                Err(Error::Interrupted) => None,
                other => other?,
            };
        }
        if let Some(Answer { bytes, basis: Basis::StandIn(name) }) = answer {
            let activity =
                format!("confirming the answer for {} with the reference", solution.name());
            self.observer.working_on(&activity);
            let confirmed = reference.answer(case, Effort::Full)?;
            if confirmed.as_ref().is_some_and(|confirmed| confirmed.bytes != *bytes) {
                let message = format!("{name} and the naive reference disagree");
                return Err(Error::broken(message, Some(&case.text)));
            }
            *answer = confirmed;
        } else if answer.is_some() && is_unconfirmed {
            // It may be a warm run's. A crash stands without an answer, so a doubtful one just goes.
            failure.test.answer = reference.confirm(&failure.test).unwrap_or_default();
        }
        Ok(())
    }

    fn save(&self, solution: &Solution, failure: &Failure, example: &mut Counterexample) {
        let why = format!("{} of {}", failure.verdict.name(), solution.name());
        let reference = self.parts.reference.as_ref().filter(|_| example.expected.is_some());
        let record = Record::new(Kept::Found, why, reference.map(|reference| reference.name()));
        match self.corpus.save(&example.input, example.expected.as_deref(), &record) {
            Ok(path) => example.saved = Some(path),
            Err(error) => {
                example.save_failed = true;
                self.observer.warn(&error.to_string());
                solution.note(format!("the case is not saved: {error}"));
            }
        }
    }

    /// One solution cannot repeat a vote, so that has no command.
    fn reproduce(
        &self,
        solution: &Solution,
        failure: &Failure,
        example: &Counterexample,
    ) -> Option<String> {
        let is_vote = matches!(failure.attempt.verdict, Verdict::Outvoted | Verdict::Disputed);
        self.rerun.command(solution.name(), example).filter(|_| !is_vote)
    }

    fn compare_closely(
        &self,
        solution: &Solution,
        failure: &Failure,
        example: &mut Counterexample,
    ) {
        let is_wrong =
            failure.attempt.verdict == Verdict::WrongAnswer && example.expected.is_some();
        let Some(answer) = failure.test.expected().filter(|_| is_wrong) else {
            return;
        };
        let (matcher, actual) = (&self.parts.matcher, &failure.attempt.run.stdout);
        if let Some(near_miss) = matcher.comparison.near_miss(&answer.bytes, actual) {
            solution.note(near_miss.to_string());
        }
        if matcher.checker.is_none() {
            example.difference = matcher.comparison.first_difference(&answer.bytes, actual);
        }
    }
}

fn warning(outcome: &Outcome, Undefined { at, input, size }: &Undefined) -> String {
    const LONGEST_SHOWN: usize = 80;
    let input = match input.as_deref().filter(|input| input.len() <= LONGEST_SHOWN) {
        Some(input) => format!("the input `{}`", text::on_one_line(input)),
        None => format!("an input with {size}"),
    };
    format!(
        "{} undefined behaviour on {input}: {}. It changed no answer here, but may on the judge; \
         --sanitize makes it a failure",
        outcome.position(&at.file, at.line),
        at.message
    )
}

fn mark_the_legality(legality: Legality, outcome: &mut Outcome) {
    match legality {
        Legality::Sure => {}
        Legality::ByValidatorAlone => outcome.notes.push(
            "this input is ours, not the generator's; it is legal as far as the validator checks"
                .into(),
        ),
        Legality::Guessed => outcome.assumed = Some(vec![UNCONFIRMED.to_owned()]),
    }
}

fn counterexample(failure: &Failure) -> Counterexample {
    let (test, run) = (&failure.test, &failure.attempt.run);
    let is_flood = matches!(run.ending, Ending::OutputLimit | Ending::TimeLimit);
    let kept = if is_flood { run.stdout.len().min(KEPT_FLOOD_BYTES) } else { run.stdout.len() };
    Counterexample {
        input: test.case.text.clone(),
        expected: test.expected().filter(|_| run.dialogue.is_none()).map(Answer::text),
        transcript: run.dialogue.as_ref().map(|dialogue| dialogue.transcript.clone()),
        answers: match &test.answer {
            Some(Answer { basis: Basis::Vote(votes), .. }) => votes.clone(),
            _ => Vec::new(),
        },
        actual: String::from_utf8_lossy(&run.stdout[..kept]).into_owned(),
        stderr: text::decode(&run.stderr),
        ..Counterexample::default()
    }
}
