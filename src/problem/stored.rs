//! The inputs that a problem already has: samples, tests and the corpus, each checked first.

use std::path::Path;

use super::layout::TestFile;
use super::reference::{Answer, Effort};
use super::validity::Refusal;
use super::{Case, Jury, Origin};
use crate::corpus::{Corpus, Entry};
use crate::error::{Error, Result};
use crate::{parallel, text};

/// A case with its answer, unless that is beyond the reference's reach.
#[derive(Clone)]
pub struct Question {
    pub case: Case,
    pub answer: Option<Answer>,
}

/// Questions, and what was amiss with the files that they came from.
#[derive(Default)]
pub struct Stored {
    pub questions: Vec<Question>,
    pub complaints: Vec<String>,
}

impl Stored {
    fn complaint(complaint: String) -> Self {
        Self { questions: Vec::new(), complaints: vec![complaint] }
    }

    pub fn extend(&mut self, other: Self) {
        self.questions.extend(other.questions);
        self.complaints.extend(other.complaints);
    }

    fn gather(parts: Vec<Result<Self>>) -> Result<Self> {
        let mut all = Self::default();
        for part in parts {
            all.extend(part?);
        }
        Ok(all)
    }
}

impl Jury<'_> {
    pub fn question(&self, case: Case, effort: Effort) -> Result<Question> {
        let answer = self.answer(&case, effort)?;
        Ok(Question { case, answer })
    }

    /// The samples and tests. One of the samples that the spec, a validator, the reference or the
    /// checker contradicts is an error, since every verdict would be in doubt.
    pub fn official(&self, jobs: usize) -> Result<Stored> {
        let mut all = Stored::default();
        let builtin_samples = self.problem.builtin.map_or(&[][..], |builtin| builtin.samples);
        for (number, (input, answer)) in (1..).zip(builtin_samples) {
            let origin = Origin::Sample(format!("{number}"));
            all.extend(self.official_case(input, Some(answer.to_string()), origin)?);
        }
        if self.problem.no_input && self.problem.tests.is_empty() {
            all.extend(self.official_case("", None, Origin::Test("with no input".into()))?);
        }
        let tests = parallel::map(jobs, &self.problem.tests, |test| self.test_file(test));
        all.extend(Stored::gather(tests)?);
        for (generator, (_, answer)) in
            self.fixed_generators.iter().zip(&self.problem.fixed_generators)
        {
            let mut case =
                generator.print(&self.validity, &[], Origin::Test(generator.name.clone()))?;
            case.official_answer = answer.as_deref().map(read).transpose()?;
            all.questions.push(self.question(case, Effort::Fair)?);
        }
        Ok(all)
    }

    /// Fails if the samples show a part to be broken.
    pub fn check_samples(&self) -> Result<()> {
        let mut samples = self.problem.tests.iter().filter(|test| test.is_sample);
        samples.try_for_each(|sample| self.test_file(sample).map(drop))
    }

    /// The corpus, with today's answers. Nothing in it can stop a run.
    pub fn corpus_questions(&self, corpus: &Corpus, jobs: usize) -> Result<Stored> {
        let entries = match corpus.entries() {
            Ok(entries) => entries,
            Err(error) => return Ok(Stored::complaint(error.to_string())),
        };
        Stored::gather(parallel::map(jobs, &entries, |entry| self.corpus_case(entry)))
    }

    fn test_file(&self, test: &TestFile) -> Result<Stored> {
        let origin = if test.is_sample { Origin::Sample } else { Origin::Test };
        let answer = test.answer.as_deref().map(read).transpose()?;
        self.official_case(&read(&test.input)?, answer, origin(test.name.clone()))
    }

    fn official_case(&self, input: &str, answer: Option<String>, origin: Origin) -> Result<Stored> {
        let is_sample = matches!(origin, Origin::Sample(_));
        let mut case = match self.validity.admit(input, origin.clone())? {
            Ok(case) => case,
            Err(refusal) if !is_sample => {
                return Ok(Stored::complaint(format!("{origin} is left out: {refusal}")));
            }
            Err(Refusal::BySpec(why)) => {
                return Err(Error::usage(format!("{origin} does not fit the spec: {why}")));
            }
            Err(refusal) => {
                let message = format!("the validator is broken, or {origin} is: {refusal}");
                return Err(Error::broken(message, Some(input)));
            }
        };
        case.official_answer = answer;
        let question = self.question(case, Effort::Fair)?;
        let mut stored = Stored::default();
        if let Question { case, answer: Some(official) } = &question
            && is_sample
        {
            self.test_checker(case, official)?;
            match self.reference_answer(case, Effort::Fair)? {
                Some(answer) if self.objection(case, official, &answer.bytes)?.is_some() => {
                    let (given, due) = (answer.text(), official.text());
                    let (given, due) = (given.trim(), due.trim());
                    let message = format!(
                        "the reference is wrong on {origin}: it answers `{given:.200}`, not `{due:.200}`"
                    );
                    return Err(Error::broken(message, Some(&case.text)));
                }
                Some(_) => {}
                None => stored
                    .complaints
                    .push(format!("the reference is too slow to be checked on {origin}")),
            }
        }
        stored.questions.push(question);
        Ok(stored)
    }

    fn corpus_case(&self, entry: &Entry) -> Result<Stored> {
        let place = entry.place();
        let mut stored = Stored::default();
        if let Some(damage) = &entry.damage {
            stored.complaints.push(format!("{place} is damaged: {damage}"));
        }
        let Some(input) = &entry.input else {
            return Ok(stored);
        };
        let case = match self.validity.admit(input, Origin::Corpus(entry.id.clone()))? {
            Ok(case) => case,
            Err(refusal) => {
                return Ok(Stored::complaint(format!(
                    "{place} is damaged or invalid, and left out: {refusal}"
                )));
            }
        };
        let mut question = self.question(case, Effort::Fair)?;
        let kept = entry.answer.as_deref().map(Answer::new);
        match (&question.answer, kept) {
            (Some(today), Some(kept))
                if self.objection(&question.case, today, &kept.bytes)?.is_some() =>
            {
                let (kept, today) = (kept.text(), today.text());
                stored.complaints.push(format!(
                    "{place}: the reference contradicts the stored answer (`{:.40}`, not `{:.40}`) \
                     and counts instead; `counterex corpus refresh` rewrites it",
                    today.trim(),
                    kept.trim()
                ));
            }
            // This very reference gave that answer once, with more time.
            (None, kept) if entry.was_answered_by(self.reference_name()) => question.answer = kept,
            _ => {}
        }
        stored.questions.push(question);
        Ok(stored)
    }
}

fn read(path: &Path) -> Result<String> {
    text::read_file(path).map_err(|error| Error::unreadable(path, error))
}
