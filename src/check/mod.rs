//! Judging many submissions on one fixed set of inputs.

mod inputs;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::corpus;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::hunt::{Admission, Entrant, Finish, Hunt, Scorecard};
use crate::outcome::{Outcome, Verdict};
use crate::parallel::{self, lock};
use crate::problem::{Origin, ProgramRef, Question};
use crate::process::interrupt;
use crate::submissions::Entry;

pub use inputs::{DEFAULT_CASES, Thinning};

pub const DEFAULT_SEED: u64 = 1;

pub struct Checked {
    pub outcomes: Vec<Outcome>,
    /// The first reason, other than its own fault, why a submission could not be judged.
    pub trouble: Option<Error>,
}

enum Standing {
    Settled(Box<Outcome>),
    /// It has passed everything so far, and waits for the others' counterexamples.
    Passing(Box<(Entrant, Scorecard)>),
}

struct Check<'a> {
    hunt: &'a Hunt<'a>,
    /// The counterexamples that the passing submissions have not seen yet, by id.
    news: Mutex<BTreeMap<String, Question>>,
    trouble: Mutex<Option<Error>>,
}

pub fn check(hunt: &Hunt, entries: &[Entry], thinning: Thinning) -> Result<Checked> {
    let questions = inputs::questions(hunt, thinning)?;
    let check = Check { hunt, news: Mutex::default(), trouble: Mutex::default() };
    let jobs = hunt.settings.jobs;
    let done = AtomicUsize::new(0);
    let mut standings = parallel::map(jobs, entries, |entry| {
        let standing = check.or_skipped(&entry.name, check.first_round(entry, &questions));
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        let activity = format!("{done} of {} files", entries.len());
        hunt.observer.notice(Event::Progress(&activity, Some(done as f64 / entries.len() as f64)));
        Mutex::new(Some(standing))
    });

    let mut seen: Vec<String> = questions.iter().map(|q| corpus::id_of(&q.case.text)).collect();
    loop {
        let mut news = std::mem::take(&mut *lock(&check.news));
        news.retain(|id, _| !seen.contains(id));
        seen.extend(news.keys().cloned());
        let mut news: Vec<Question> = news.into_values().collect();
        news.sort_by_key(|question| question.case.text.len());
        let is_last = news.is_empty();
        hunt.observer.working_on("trying the new counterexamples on the submissions that passed");
        standings = parallel::map(jobs, &standings, |standing| {
            Mutex::new(lock(standing).take().map(|standing| check.next_round(standing, &news)))
        });
        if is_last {
            break;
        }
    }
    let settled = standings.iter().filter_map(|standing| match lock(standing).take()? {
        Standing::Settled(outcome) => Some(*outcome),
        Standing::Passing(_) => None,
    });
    let outcomes = settled.collect();
    let trouble = lock(&check.trouble).take();
    Ok(Checked { outcomes, trouble })
}

impl Check<'_> {
    fn first_round(&self, entry: &Entry, questions: &[Question]) -> Result<Standing> {
        let path = entry.file.as_ref().map_err(Error::usage)?;
        self.hunt.workshop.toolbox.recognise(path).map_err(Error::usage)?;
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
        match self.hunt.admit(&ProgramRef::renamed(path.clone(), &entry.name))? {
            Admission::Refused(outcome) => Ok(Standing::Settled(outcome)),
            Admission::Entered(entrant) => self.examine(*entrant, Scorecard::default(), questions),
        }
    }

    /// With no news, a passing submission has passed for good.
    fn next_round(&self, standing: Standing, news: &[Question]) -> Standing {
        let Standing::Passing(passing) = standing else {
            return standing;
        };
        let (entrant, card) = *passing;
        let name = entrant.source.name.clone();
        let result = if news.is_empty() {
            self.hunt.refuse_empty_pass(&card).and_then(|()| self.settle(&entrant, card))
        } else if interrupt::requested() {
            Ok(Standing::Passing(Box::new((entrant, card))))
        } else {
            self.examine(entrant, card, news)
        };
        self.or_skipped(&name, result)
    }

    fn examine(
        &self,
        entrant: Entrant,
        mut card: Scorecard,
        questions: &[Question],
    ) -> Result<Standing> {
        card.examine(self.hunt.jury, &entrant, questions)?;
        if card.failure.is_some() {
            return self.settle(&entrant, card);
        } else if card.outcome.interrupted {
            return Err(Error::Interrupted);
        }
        entrant.executable.rest();
        Ok(Standing::Passing(Box::new((entrant, card))))
    }

    fn settle(&self, entrant: &Entrant, card: Scorecard) -> Result<Standing> {
        let (outcome, counterexample) = self.hunt.conclude(entrant, card, Finish::ShrinkAndSave)?;
        if let Some(mut question) = counterexample {
            let id = corpus::id_of(&question.case.text);
            question.case.origin = Origin::Corpus(id.clone());
            lock(&self.news).insert(id, question);
        }
        Ok(Standing::Settled(Box::new(outcome)))
    }

    /// One bad file never stops the batch.
    fn or_skipped(&self, name: &str, result: Result<Standing>) -> Standing {
        result.unwrap_or_else(|error| {
            let interrupted = matches!(error, Error::Interrupted);
            let reason = if interrupted {
                "interrupted before it was judged".to_owned()
            } else {
                error.to_string()
            };
            if !matches!(error, Error::Usage(_) | Error::Interrupted) {
                lock(&self.trouble).get_or_insert(error);
            }
            Standing::Settled(Box::new(Outcome {
                verdict: Verdict::Skipped,
                reason: Some(reason),
                interrupted,
                ..self.hunt.blank_outcome(name)
            }))
        })
    }
}
