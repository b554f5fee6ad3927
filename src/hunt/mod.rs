//! The main job: find an input on which a solution fails, shrink it, and keep it.
//!
//! `search` is the loop. Around it, `solutions` builds what is hunted and `conclude` turns each
//! score into an outcome.

mod candidates;
mod causes;
mod claims;
mod conclude;
mod draw;
mod evidence;
mod inputs;
mod mending;
mod reference_checks;
mod rerun;
mod score;
mod search;
mod settings;
mod shrinking;
mod solutions;
mod standings;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::oracle::{self, Effort, Means, Oracle, Test};
use crate::outcome::Outcome;
use crate::parallel;
use crate::parts::Parts;
use crate::problem::{Origin, ProgramRef};
use crate::run::{Builder, Solution};
use crate::source::{self, Context, Stored, Turns};
use crate::verdict::Policy;

pub use conclude::Finish;
pub use draw::Draw;
pub use inputs::FixedOrder;
pub use mending::MendSettings;
pub use rerun::Rerun;
pub use score::Score;
use search::Search;
pub use settings::{Settings, Shard};
pub use solutions::Entry;

/// What a hunt is given.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub parts: &'a Parts<'a>,
    pub builder: &'a Arc<Builder>,
    pub corpus: &'a Corpus,
    pub settings: &'a Settings,
    pub observer: &'a dyn Observer,
    pub rerun: &'a Rerun,
}

/// A problem that has been checked against its samples, ready for solutions.
#[derive(Clone)]
pub struct Hunt<'a> {
    setup: Setup<'a>,
    /// The samples and tests.
    official: Arc<[Test]>,
    time_limit: Duration,
    oracle: Arc<dyn Oracle>,
}

impl<'a> std::ops::Deref for Hunt<'a> {
    type Target = Setup<'a>;

    fn deref(&self) -> &Setup<'a> {
        &self.setup
    }
}

impl<'a> Hunt<'a> {
    pub fn new(setup: Setup<'a>) -> Result<Self> {
        setup.observer.working_on("checking the samples");
        let Stored { tests, complaints } = setup.parts.store().official()?;
        complaints.iter().for_each(|complaint| setup.observer.warn(complaint));
        let Parts { problem, validity, .. } = setup.parts;
        if setup.settings.size.is_some() && !problem.generates_from_spec && validity.draft.is_none()
        {
            setup.observer.warn("--size has no effect on inputs that do not come from a spec");
        }
        setup.parts.interactor.iter().for_each(|interactor| interactor.learn_answers(&tests));
        let time_limit = setup.time_limit(&tests)?;
        let oracle = setup.oracle(&tests, &[])?;
        Ok(Self { setup, official: tests.into(), time_limit, oracle })
    }

    /// This hunt with the oracle that suits these solutions. With a reference that is the same.
    pub fn among(&self, solutions: &[&Solution]) -> Result<Self> {
        Ok(Self { oracle: self.setup.oracle(&self.official, solutions)?, ..self.clone() })
    }

    pub fn oracle(&self) -> &dyn Oracle {
        &*self.oracle
    }

    pub fn policy(&self) -> Policy<'_> {
        Policy { oracle: &*self.oracle, clock: &*self.parts.clock }
    }

    /// What sources of inputs draw on.
    pub fn context<'s>(&'s self, solutions: &'s [Solution]) -> Context<'s> {
        let context = self.parts.context(self.settings.seed, self.settings.size);
        let Settings { budget, strategy, .. } = *self.settings;
        let time = budget.time.filter(|_| budget.cases.is_none());
        Context { official: &self.official, solutions, time, strategy, ..context }
    }

    /// Samples, tests and corpus, the shortest first.
    pub fn stored(&self) -> Result<Stored> {
        self.observer.working_on("reading the corpus");
        let mut stored = self.parts.store().corpus(self.corpus)?;
        stored.complaints.iter().for_each(|complaint| self.observer.warn(complaint));
        stored.tests.splice(..0, self.official.iter().cloned());
        stored.tests.sort_by_key(|test| test.case.text.len());
        if self.parts.reference.is_none() {
            let answer = |test: &Test| self.oracle().test(test.case.clone(), Effort::Stored);
            let tests = parallel::map(self.settings.jobs, &stored.tests, answer);
            stored.tests = tests.into_iter().collect::<Result<_>>()?;
        }
        Ok(stored)
    }

    /// Replays and generates until each program has failed or the budget is spent.
    pub fn search(&self, programs: &[ProgramRef]) -> Result<Vec<Outcome>> {
        self.with_solutions(programs, |hunt, solutions| {
            let mut stored = if self.settings.replay { hunt.stored()? } else { Stored::default() };
            hunt.put_first(&self.settings.first_inputs, &mut stored.tests)?;
            let mut outcomes = hunt.search_among(solutions, &stored.tests)?;
            outcomes.iter_mut().for_each(|outcome| outcome.notes.extend(stored.complaints.clone()));
            Ok(outcomes)
        })
    }

    /// An input that is stored already keeps its name and answer. One that is no longer valid goes.
    fn put_first(&self, inputs: &[String], tests: &mut Vec<Test>) -> Result<()> {
        for input in inputs.iter().rev() {
            let origin = Origin::LastCounterexample;
            let Ok(case) = self.parts.validity.admit(input, origin)? else { continue };
            let test = match tests.iter().position(|test| test.case.text == case.text) {
                Some(index) => tests.remove(index),
                None => self.oracle().test(case, Effort::Stored)?,
            };
            tests.insert(0, test);
        }
        Ok(())
    }

    pub fn search_among(&self, solutions: &[Solution], stored: &[Test]) -> Result<Vec<Outcome>> {
        let mut sources = source::all(self.context(solutions));
        if self.settings.budget.cases.is_some() {
            sources.retain(|source| source.profile().turns != Turns::Never);
        }
        if sources.is_empty()
            && !self.parts.problem.no_input
            && self.parts.problem.takes_new_inputs()
        {
            const ADVICE: &str = "give --spec or --generator";
            if stored.is_empty() {
                return Err(Error::usage(format!("there are no inputs to try; {ADVICE}")));
            }
            self.observer
                .warn(&format!("only the stored cases can be tried; for new ones {ADVICE}"));
        }
        let search = Search {
            title: &self.parts.problem.name,
            solutions,
            stored,
            sources: &sources,
            policy: self.policy(),
            observer: self.observer,
            budget: self.settings.budget,
            shard: self.settings.shard,
            legality: self.parts.legality(),
            jobs: self.settings.jobs,
        };
        let everybody: Vec<&Solution> = solutions.iter().collect();
        let mut outcomes = Vec::new();
        search.run(|mut done| {
            let passing = done.iter_mut().filter(|(_, score)| score.failure.is_none());
            self.settle_undecided(
                passing.map(|(index, score)| (everybody[*index], score)).collect(),
            )?;
            for (index, mut score) in done {
                let solution = everybody[index];
                sources.iter().for_each(|source| source.annotate(solution, &mut score.outcome));
                let (outcome, _) = self.conclude(solution, score, Finish::Hunted, &everybody)?;
                outcomes.push((index, outcome));
            }
            Ok(())
        })?;
        outcomes.sort_by_key(|&(index, _)| index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// Runs each program on exactly the tests that `tests` gives, once the oracle is known.
    pub fn replay(
        &self,
        programs: &[ProgramRef],
        tests: impl FnOnce(&Hunt) -> Result<Stored>,
        finish: Finish,
    ) -> Result<Vec<Outcome>> {
        self.with_solutions(programs, |hunt, solutions| {
            let stored = tests(hunt)?;
            if stored.tests.is_empty() {
                return Err(Error::usage("there is no sample and no valid case to run"));
            }
            let scores = parallel::map(self.settings.jobs, solutions, |solution| {
                self.observer.working_on(&format!("running {}", solution.name()));
                let mut score = Score::default();
                score.run_tests(hunt.policy(), solution, &stored.tests).map(|()| score)
            });
            let mut scores = scores.into_iter().collect::<Result<Vec<_>>>()?;
            let passing = solutions.iter().zip(&mut scores);
            hunt.settle_undecided(passing.filter(|(_, score)| score.failure.is_none()).collect())?;
            let everybody: Vec<&Solution> = solutions.iter().collect();
            let conclude = |(solution, score)| {
                let (mut outcome, _) = hunt.conclude(solution, score, finish, &everybody)?;
                outcome.notes.extend(stored.complaints.clone());
                Ok(outcome)
            };
            solutions.iter().zip(scores).map(conclude).collect()
        })
    }

    /// Runs those that pass everything else on the cases that the oracle had to leave open.
    pub fn settle_undecided(&self, passing: Vec<(&Solution, &mut Score)>) -> Result<()> {
        if passing.is_empty() || passing.iter().any(|(_, score)| score.outcome.interrupted) {
            return Ok(());
        }
        let solutions: Vec<&Solution> = passing.iter().map(|&(solution, _)| solution).collect();
        let cases = self.oracle.undecided(&solutions).into_iter();
        let tests = cases.map(|case| self.oracle().test(case, Effort::Stored));
        let tests = tests.collect::<Result<Vec<_>>>()?;
        for (solution, score) in passing {
            let mut again = Score::default();
            for test in &tests {
                if again.failure.is_none() {
                    again.run_tests(self.policy(), solution, std::slice::from_ref(test))?;
                }
            }
            if let Some(failure) = again.failure {
                score.outcome.cases_passed = score.outcome.cases_passed.saturating_sub(1);
                score.name_failed_case(&failure);
                score.failure = Some(failure);
            }
        }
        Ok(())
    }
}

impl Setup<'_> {
    fn oracle(&self, official: &[Test], solutions: &[&Solution]) -> Result<Arc<dyn Oracle>> {
        let Parts { problem, reference, matcher, clock, .. } = self.parts;
        let is_sample = |test: &&Test| matches!(test.case.origin, Origin::Sample(_));
        let samples = &official.iter().filter(is_sample).collect::<Vec<_>>();
        let (reference, jobs) = (reference.as_ref(), self.settings.jobs);
        let interactor = self.parts.interactor.as_ref();
        oracle::choose(&Means {
            problem,
            reference,
            interactor,
            matcher,
            samples,
            solutions,
            clock,
            jobs,
        })
    }
}
