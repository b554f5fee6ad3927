//! The main job: find an input on which a solution fails, shrink it, and keep it.

mod conclude;
mod dependence;
mod entrant;
mod explain;
mod minimise;
mod plan;
mod reduce;
mod rerun;
mod ruling;
mod scorecard;
mod settings;
mod sweep;

use std::time::Duration;

use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::generate::SizeClass;
use crate::judge::{Executable, Request, part_limits};
use crate::outcome::{Outcome, Verdict};
use crate::parallel;
use crate::problem::{DEFAULT_TIME_LIMIT, Jury, ProgramRef, Question, Stored, Stream, Workshop};
use crate::process::{Ending, Limits, interrupt};

pub use conclude::Finish;
pub use entrant::Entrant;
pub use plan::{Plan, Ticket, generated_cases};
pub use rerun::Rerun;
pub use ruling::Ruling;
pub use scorecard::Scorecard;
pub use settings::{Settings, Shard};
use sweep::Sweep;

pub struct Hunt<'a> {
    pub jury: &'a Jury<'a>,
    pub workshop: &'a Workshop,
    pub corpus: &'a Corpus,
    pub settings: &'a Settings,
    pub observer: &'a dyn Observer,
    pub rerun: &'a Rerun,
    /// The samples and tests, once `prepare` has checked them.
    pub official: Vec<Question>,
    /// The problem's limit, once `prepare` has settled it.
    pub time_limit: Duration,
}

/// A solution that is ready to run, or the outcome of one that is not.
pub enum Admission {
    Entered(Box<Entrant>),
    Refused(Box<Outcome>),
}

impl Hunt<'_> {
    /// Checks the problem against its samples, and settles its time limit.
    pub fn prepare(&mut self) -> Result<()> {
        let (jury, problem) = (self.jury, self.jury.problem);
        self.observer.working_on("checking the samples");
        let Stored { questions, complaints } = jury.official(self.settings.jobs)?;
        complaints.iter().for_each(|complaint| self.observer.warn(complaint));
        self.official = questions;
        if jury.streams(None) == [Stream::Mutated] {
            jury.supply.learn_from(self.official.iter().map(|q| q.case.text.clone()).collect());
        }
        if self.settings.size.is_some() && !problem.generates_from_spec {
            self.observer.warn("--size has no effect on inputs that do not come from a spec");
        }
        self.time_limit =
            match (self.settings.time_limit.or(problem.time_limit), problem.time_factor) {
                (Some(stated), _) => stated,
                (None, Some(factor)) => self.derived_time_limit(factor)?,
                (None, None) => DEFAULT_TIME_LIMIT,
            };
        Ok(())
    }

    /// `factor` times the slowest run of an accepted solution, in whole seconds.
    fn derived_time_limit(&self, factor: f64) -> Result<Duration> {
        let problem = self.jury.problem;
        let slowest = parallel::map(self.settings.jobs, &problem.solutions, |solution| {
            self.observer.working_on(&format!("timing {}", solution.name));
            let mut slowest = Duration::ZERO;
            if let Ok(Ok(executable)) = self.workshop.solution(problem, solution) {
                for question in &self.official {
                    let run = executable
                        .run(&Request::new(question.case.text.as_bytes(), part_limits()))?;
                    if run.ending != Ending::Exited(0) {
                        break;
                    }
                    slowest = slowest.max(run.cpu);
                }
            }
            Ok(slowest)
        });
        let slowest = slowest.into_iter().collect::<Result<Vec<Duration>>>()?.into_iter().max();
        let seconds =
            |slowest: Duration| (slowest.as_secs_f64() * factor).ceil().clamp(1.0, 3600.0);
        Ok(slowest.map_or(DEFAULT_TIME_LIMIT, |slowest| Duration::from_secs_f64(seconds(slowest))))
    }

    pub fn admit(&self, solution: &ProgramRef) -> Result<Admission> {
        self.observer.working_on(&format!("building {}", solution.name));
        match self.workshop.solution(self.jury.problem, solution)? {
            Ok(executable) => {
                let sanitized = self.workshop.sanitize
                    && executable.program().is_some_and(|p| p.can_sanitize());
                let limits = self.limits_for(&executable);
                let limits = if sanitized { under_sanitizers(limits) } else { limits };
                let entrant = Entrant::new(solution.clone(), executable, limits, sanitized);
                Ok(Admission::Entered(Box::new(entrant)))
            }
            Err(message) => Ok(Admission::Refused(Box::new(Outcome {
                verdict: Verdict::CompileError,
                reason: Some(message),
                ..self.blank_outcome(&solution.name)
            }))),
        }
    }

    fn limits_for(&self, executable: &Executable) -> Limits {
        let stated = Limits::new(self.time_limit, self.jury.problem.memory_mb << 20);
        let allowed = executable.program().map_or(stated, |program| program.allowance(stated));
        let memory = self.settings.memory_mb.map_or(allowed.memory, |megabytes| megabytes << 20);
        Limits::new(self.settings.time_limit.unwrap_or(allowed.cpu), memory)
    }

    /// Builds the solutions side by side, lets `judge` decide on those that compile, and returns
    /// all outcomes in the solutions' order.
    fn with_entrants(
        &self,
        solutions: &[ProgramRef],
        judge: impl FnOnce(&[Entrant]) -> Result<Vec<Outcome>>,
    ) -> Result<Vec<Outcome>> {
        let admissions =
            parallel::map(self.settings.jobs, solutions, |solution| self.admit(solution));
        let (mut entrants, mut refused) = (Vec::new(), Vec::new());
        for admission in admissions.into_iter().collect::<Result<Vec<_>>>()? {
            refused.push(match admission {
                Admission::Entered(entrant) => {
                    let warnings = entrant.notes().into_iter();
                    warnings.for_each(|warning| {
                        self.observer.warn(&format!("{}: {warning}", entrant.source.name))
                    });
                    entrants.push(*entrant);
                    None
                }
                Admission::Refused(outcome) => {
                    self.observer.notice(Event::Judged(&outcome));
                    Some(*outcome)
                }
            });
        }
        let mut judged =
            if entrants.is_empty() { Vec::new() } else { judge(&entrants)? }.into_iter();
        Ok(refused.into_iter().filter_map(|outcome| outcome.or_else(|| judged.next())).collect())
    }

    /// Samples, tests and corpus, the shortest first.
    pub fn stored(&self) -> Result<Stored> {
        self.observer.working_on("reading the corpus");
        let mut stored = self.jury.corpus_questions(self.corpus, self.settings.jobs)?;
        stored.complaints.iter().for_each(|complaint| self.observer.warn(complaint));
        stored.questions.splice(..0, self.official.iter().cloned());
        stored.questions.sort_by_key(|question| question.case.text.len());
        Ok(stored)
    }

    /// Replays and generates until each solution has failed or the budget is spent.
    pub fn search(&self, solutions: &[ProgramRef]) -> Result<Vec<Outcome>> {
        self.with_entrants(solutions, |entrants| {
            let stored = if self.settings.replay { self.stored()? } else { Stored::default() };
            let mut outcomes = self.search_among(entrants, &stored.questions)?;
            outcomes
                .iter_mut()
                .for_each(|outcome| outcome.notes.extend(stored.complaints.iter().cloned()));
            Ok(outcomes)
        })
    }

    pub fn search_among(&self, entrants: &[Entrant], stored: &[Question]) -> Result<Vec<Outcome>> {
        let mut streams = self.jury.streams(self.settings.size);
        if streams.is_empty() && !self.jury.problem.no_input {
            const ADVICE: &str = "give --spec or --generator";
            if stored.is_empty() {
                return Err(Error::usage(format!("there are no inputs to try; {ADVICE}")));
            }
            self.observer
                .warn(&format!("only the stored cases can be tried; for new ones {ADVICE}"));
        }
        let is_timed = self.settings.cases.is_none()
            && entrants.iter().any(|e| e.is_outside() && !e.sanitized);
        if is_timed && streams.contains(&Stream::Sized(SizeClass::Max)) {
            streams.push(Stream::Slow);
        }
        let sweep = Sweep::new(self, entrants, stored, Plan::new(&streams, self.settings));
        let mut outcomes = Vec::new();
        while outcomes.len() < entrants.len() {
            for (index, mut card) in sweep.advance()? {
                card.outcome.interrupted = card.failure.is_none() && interrupt::requested();
                self.refuse_empty_pass(&card)?;
                outcomes
                    .push((index, self.conclude(&entrants[index], card, Finish::ShrinkAndSave)?.0));
            }
        }
        self.jury.supply.repetition().iter().for_each(|warning| self.observer.warn(warning));
        outcomes.sort_by_key(|&(index, _)| index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// A pass that rests on no comparison at all would be a false verdict.
    pub fn refuse_empty_pass(&self, card: &Scorecard) -> Result<()> {
        let outcome = &card.outcome;
        let compared =
            outcome.sizes.values().chain([&outcome.replayed]).any(|tally| tally.compared > 0);
        let only_large = matches!(self.settings.size, Some(SizeClass::Medium | SizeClass::Max));
        if card.failure.is_some() || outcome.interrupted || compared {
            Ok(())
        } else if outcome.cases == 0 {
            Err(Error::usage("no valid input could be generated, so nothing was judged"))
        } else if only_large || self.jury.answers_in_process() {
            Ok(())
        } else {
            let message = "the reference answered no input in time, so nothing could be compared; \
                           it hangs, or needs smaller inputs (--limit)";
            Err(Error::broken(message, None))
        }
    }

    /// Runs each solution on exactly these questions.
    pub fn replay(
        &self,
        solutions: &[ProgramRef],
        stored: &Stored,
        finish: Finish,
    ) -> Result<Vec<Outcome>> {
        if stored.questions.is_empty() {
            return Err(Error::usage("there is no sample and no valid case to run"));
        }
        self.with_entrants(solutions, |entrants| {
            let cards = parallel::map(self.settings.jobs, entrants, |entrant| {
                self.observer.working_on(&format!("running {}", entrant.source.name));
                let mut card = Scorecard::default();
                card.examine(self.jury, entrant, &stored.questions).map(|()| card)
            });
            let conclude = |(entrant, card): (&Entrant, Result<Scorecard>)| {
                let card = card?;
                self.refuse_empty_pass(&card)?;
                let (mut outcome, _) = self.conclude(entrant, card, finish)?;
                outcome.notes.extend(stored.complaints.iter().cloned());
                Ok(outcome)
            };
            entrants.iter().zip(cards).map(conclude).collect()
        })
    }

    /// Those of a folder's own programs that can run here; the others are named in a warning.
    pub fn runnable(&self, programs: &[ProgramRef]) -> Result<Vec<ProgramRef>> {
        let builds =
            parallel::map(self.settings.jobs, programs, |program| self.admit(program).map(drop));
        let mut runnable = Vec::new();
        for (program, build) in programs.iter().zip(builds) {
            match build {
                Ok(()) => runnable.push(program.clone()),
                Err(Error::Usage(why) | Error::MissingToolchain(why)) => {
                    let why = why.strip_prefix(&format!("{}: ", program.name)).unwrap_or(&why);
                    self.observer.warn(&format!("{} is skipped: {why}", program.name));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(runnable)
    }
}

/// Sanitizers cost several times the time and memory.
fn under_sanitizers(limits: Limits) -> Limits {
    let cpu = (limits.cpu * 5).max(Duration::from_secs(3));
    Limits::new(cpu, (limits.memory * 4).max(2 << 30))
}
