//! The search for one edited line that makes a failing solution pass.
//!
//! Mutants are tried in the order of their likelihood, on the counterexample first. One that
//! passes all quick tests is built as the user would build it, and hunted afresh. Only the
//! solution's own source is read; the reference just answers inputs.

mod order;
mod quick_tests;
mod spectrum;
mod suspects;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::event::{Event, Observer};
use crate::mutant::{Clues, Mutant, Mutants, Purpose, Queue, Ready};
use crate::oracle::Test;
use crate::outcome::{Mend, Mending, OracleKind, Verdict};
use crate::parts::Parts;
use crate::process::{Ending, interrupt};
use crate::run::{Mode, Solution};
use crate::text::grouped;
use crate::verdict::{Failure, Policy};
use quick_tests::{Effect, QuickTests};
use suspects::Suspicion;

/// By these shares of the budget the quick tests are drawn, the solution is run on them, its lines
/// are observed, and the last mutant is begun. The rest is for hunting the last candidate.
const DRAWING_SHARE: f64 = 0.12;
const SORTING_SHARE: f64 = 0.3;
const OBSERVING_SHARE: f64 = 0.45;
const TRYING_SHARE: f64 = 0.75;
/// So many passing tests may show that a program's undefined behaviour is beside the point.
const SANITIZED_PASSES: usize = 24;
/// Progress is shown after so many mutants.
const REPORT_INTERVAL: usize = 16;

/// What the search needs of the hunt that it follows.
pub trait Trials: Sync {
    /// The samples, the problem's tests and the corpus.
    fn stored(&self) -> &[Test];

    /// Short inputs, half of them near the counterexample.
    fn draw(&self, deadline: Instant) -> Vec<Test>;

    /// Runs a candidate on the stored tests, on `known`, on full-size inputs and on fresh ones.
    fn hunt(&self, candidate: &Solution, known: &[Test], deadline: Instant) -> Result<Trial>;
}

/// What a fresh hunt made of an edited program.
pub enum Trial {
    Passed {
        inputs: u64,
        compared: u64,
    },
    Failed(Verdict, Box<Test>),
    /// Too few inputs could be compared in the time.
    Undecided,
}

pub struct Mender<'a> {
    pub parts: &'a Parts<'a>,
    pub policy: Policy<'a>,
    pub trials: &'a dyn Trials,
    pub observer: &'a dyn Observer,
    pub solution: &'a Solution,
    pub failure: &'a Failure,
    pub budget: Duration,
    pub jobs: usize,
}

/// One search under way.
struct Search<'a> {
    mender: &'a Mender<'a>,
    started: Instant,
    mutants: &'a Mutants,
    tests: &'a QuickTests<'a>,
    suspicion: &'a Suspicion,
}

/// Whether edits can be tried against this failure, and judged. A run that exhausts a limit on a
/// long input costs too much to be made hundreds of times.
pub fn can_mend(solution: &Solution, failure: &Failure, oracle: OracleKind) -> bool {
    let is_repeatable = match failure.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::Outvoted => true,
        verdict => verdict.is_a_limit() && failure.test.case.is_small(),
    };
    is_repeatable
        && matches!(oracle, OracleKind::Reference | OracleKind::Checker | OracleKind::Vote)
        && solution.executable.program().is_some_and(Mutants::can_be_made_of)
}

impl Mender<'_> {
    /// None if it was interrupted, or the source cannot be edited.
    pub fn search(&self) -> Option<Mending> {
        let started = Instant::now();
        self.observer.working_on(&format!("looking for a mend of {}", self.solution.name()));
        let mutants = Mutants::of(self.solution, Purpose::Mending, &self.clues());
        let mut mutants =
            mutants.inspect_err(|why| log::debug!("no mend is sought: {why}")).ok()?;
        let by = |share| started + self.budget.mul_f64(share);
        let drawn = self.trials.draw(by(DRAWING_SHARE));
        let tests = &QuickTests::sort_out(self, drawn, by(SORTING_SHARE));
        order::weigh(&mut mutants, self, tests, by(OBSERVING_SHARE));
        let suspicion = &Suspicion::default();
        let mut mending =
            Search { mender: self, started, mutants: &mutants, tests, suspicion }.run();
        if mending.mend.is_none() {
            mending.suspects = suspicion.suspects(&mutants);
        }
        (mending.mend.is_some() || !interrupt::requested()).then_some(mending)
    }

    fn clues(&self) -> Clues {
        let stored = self.trials.stored().iter().filter(|test| test.case.is_small());
        let tests = || [&self.failure.test].into_iter().chain(stored.clone());
        let answers: Vec<_> =
            tests().filter_map(|test| Some(test.answer.as_ref()?.text())).collect();
        let inputs = tests().map(|test| test.case.text.as_str());
        Clues::from_texts(answers.iter().map(String::as_str).chain(inputs))
    }
}

impl Search<'_> {
    fn run(&self) -> Mending {
        let Mender { budget, jobs, .. } = *self.mender;
        let last_start = self.started + budget.mul_f64(TRYING_SHARE);
        let has_time = || Instant::now() < last_start && !interrupt::requested();
        let queue = Queue::new(self.mutants, Some(last_start));
        let mut mending = Mending {
            file: self.mutants.file().to_owned(),
            edits: queue.len() as u64,
            ..Mending::default()
        };
        while mending.mend.is_none() && queue.taken() < queue.len() && has_time() {
            let has_candidate = AtomicBool::new(false);
            let may_go_on = || !has_candidate.load(Ordering::Relaxed) && has_time();
            let candidates = queue.visit(jobs, &may_go_on, |ready| {
                self.show_progress(&queue);
                self.is_candidate(ready).then(|| has_candidate.store(true, Ordering::Relaxed))
            });
            for (rank, (mutant, ())) in candidates.into_iter().enumerate() {
                if mending.mend.is_none() && (rank == 0 || has_time()) {
                    self.examine(mutant, &mut mending);
                }
            }
        }
        mending.tried = queue.taken() as u64;
        log::debug!(
            "{} of {} edits tried in {:.2?}",
            mending.tried,
            mending.edits,
            self.started.elapsed()
        );
        mending
    }

    fn is_candidate(&self, ready: &Ready) -> bool {
        let effect = self.tests.effect_of(&ready.solution);
        let is_hidden = || ready.hides(|unedited| self.tests.passes_counterexample(unedited));
        if effect != Effect::NoHelp && is_hidden() {
            return false;
        }
        self.suspicion.record(ready.mutant, effect);
        effect == Effect::PassesAll
    }

    /// Builds a candidate alone and hunts it.
    fn examine(&self, mutant: &Mutant, mending: &mut Mending) {
        let Mender { trials, observer, budget, .. } = *self.mender;
        let edit = self.mutants.diff(mutant);
        observer.working_on(&format!("checking an edit of line {}", edit.line));
        log::debug!("line {} has a candidate after {:.2?}", edit.line, self.started.elapsed());
        // A wrong answer is seldom undefined, and asking means waiting for the sanitizers' build.
        let has_crashed = self.mender.failure.verdict == Verdict::RuntimeError;
        if has_crashed && self.only_hides_the_fault(mutant) {
            return;
        }
        let Ok(candidate) = self.mutants.build_alone(mutant) else { return };
        let mut near_mend = |flaw: &str| {
            self.suspicion.record_near_mend(mutant);
            let line = edit.line;
            let remark = format!("An edit of line {line} mends the counterexample, but {flaw}.");
            mending.remark.get_or_insert(remark);
        };
        match trials.hunt(&candidate, &self.tests.telling(), self.started + budget) {
            Ok(Trial::Passed { .. }) if !has_crashed && self.only_hides_the_fault(mutant) => {}
            Ok(Trial::Passed { inputs, compared }) => {
                let (line, before, after) = (edit.line, edit.before, Some(edit.after));
                mending.mend = Some(Mend { line, before, after, inputs, compared });
                mending.remark = None;
            }
            Ok(Trial::Failed(verdict, test)) => {
                let (origin, size) = (&test.case.origin, test.case.size());
                log::debug!("the candidate gets {} on {origin} ({size})", verdict.name());
                if !test.case.is_small() {
                    near_mend(&format!(
                        "gets {} on a larger input ({size}), so there may be a second fault",
                        verdict.name()
                    ));
                }
                self.tests.add_refutation(*test);
            }
            Ok(Trial::Undecided) => {
                near_mend("the time was too short to check it; --mend-time gives more")
            }
            Err(error) => {
                let error = error.to_string();
                near_mend(&format!(
                    "could not be checked: {}",
                    error.lines().next().unwrap_or_default()
                ));
            }
        }
    }

    /// An edit may turn a crash or a wrong answer of C or C++ into undefined behaviour that happens
    /// to do no harm. Where the failure may be of that kind, the sanitizers are asked.
    fn only_hides_the_fault(&self, mutant: &Mutant) -> bool {
        let Mender { solution, failure, .. } = *self.mender;
        let is_stopped = || {
            let input = &failure.test.case.text;
            matches!(solution.sanitizer_report(input, solution.limits, Mode::Cold), Ok(Some(_)))
        };
        if !solution.can_sanitize()
            || solution.is_sanitized
            || failure.verdict != Verdict::RuntimeError && !is_stopped()
        {
            return false;
        }
        let Ok(sanitized) = self.mutants.build_sanitized(mutant) else { return true };
        let is_stopped_on = |test: &Test| {
            let run = sanitized.run(&test.case.text, sanitized.limits, Mode::Cold);
            run.map_or(true, |run| matches!(run.ending, Ending::Exited(1..) | Ending::Signaled(_)))
        };
        // What is undefined on a passing input too is another matter, which judges let pass.
        let hides = self.tests.telling().iter().any(is_stopped_on)
            && !self.tests.passing.iter().take(SANITIZED_PASSES).any(is_stopped_on);
        if hides {
            log::debug!("the sanitizers stop the candidate of line {}", mutant.line);
        }
        hides || interrupt::requested()
    }

    fn show_progress(&self, queue: &Queue) {
        let Mender { observer, solution, budget, .. } = *self.mender;
        if queue.taken() % REPORT_INTERVAL == 1 {
            let (taken, all) = (grouped(queue.taken() as u64), grouped(queue.len() as u64));
            let activity =
                format!("looking for a mend of {}: {taken} of {all} edits", solution.name());
            let share = self.started.elapsed().div_duration_f64(budget).min(1.0);
            observer.notice(Event::Progress(&activity, Some(share)));
        }
    }
}
