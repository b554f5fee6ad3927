//! Shrinking one failure without losing its kind or its place.

use std::time::Duration;

use super::Hunt;
use crate::error::{Error, Result};
use crate::oracle::{Effort, Test};
use crate::outcome::Verdict;
use crate::problem::Case;
use crate::process::{Ending, Limits, interrupt};
use crate::run::{Mode, Solution};
use crate::shrink::Probe;
use crate::verdict::{Confirmation, Failure, Signature};

/// After this long, shrinking a time-out goes on only if it is a hang: one that outlasts so many
/// times the hurried limit on a small input.
const PATIENCE_WITH_TIME_OUTS: Duration = Duration::from_secs(4);
const HANG_FACTOR: u32 = 8;
/// Memory grows with the input, so so many runs without a gain end the search for a lucky one.
const PATIENCE_WITH_MEMORY: u64 = 80;
/// A memory hog stays one part in so many above the limit, or it might pass the next time.
const MEMORY_MARGIN: u64 = 16;
/// Fresh processes for each candidate, when the failure comes and goes.
const FLAKY_TRIES: usize = 4;
/// How many larger inputs are tried when a crash comes and goes on the smallest.
const STEPS_BACK: usize = 4;
const LONGEST_SHOWN_INPUT: usize = 60;

pub struct Shrinking<'a> {
    hunt: &'a Hunt<'a>,
    solution: &'a Solution,
    started: Duration,
    /// Runs of the solution on candidates.
    pub runs: u64,
    /// Inputs on the way down that crashed, each clearly shorter than the one before.
    earlier_crashes: Vec<Test>,
    /// Where the sanitizers must stop a candidate, once the signal alone has proved too little.
    sanitizer_place: Option<Signature>,
}

impl<'a> Shrinking<'a> {
    pub fn new(hunt: &'a Hunt<'a>, solution: &'a Solution) -> Self {
        let started = hunt.parts.clock.now();
        Self {
            hunt,
            solution,
            started,
            runs: 0,
            earlier_crashes: Vec::new(),
            sanitizer_place: None,
        }
    }

    /// The simplest like failure that was found, or `original`.
    pub fn run(&mut self, original: Failure) -> Result<Failure> {
        match self.shrink_and_confirm(&original) {
            Ok(Some(shrunk)) => Ok(shrunk),
            Ok(None) => Ok(self.reconfirmed(original.clone())?.unwrap_or(original)),
            Err(Error::Interrupted) => Ok(original),
            Err(error) => Err(error),
        }
    }

    fn shrink_and_confirm(&mut self, original: &Failure) -> Result<Option<Failure>> {
        let solution = self.solution;
        let timed_out = original.verdict == Verdict::TimeLimit && solution.is_outside();
        if timed_out && original.attempt.run.ending != Ending::TimeLimit {
            return Ok(self.merely_slow());
        }
        if !self.hunt.can_edit(&original.test.case) {
            solution.note(
                "with neither a spec nor a validator an edited input could be invalid, so this is \
                 only the smallest failing input generated; give --spec or --validator to shrink it"
                    .to_owned(),
            );
        }
        let mut limits = original.hurried_limits(solution);
        if original.verdict == Verdict::MemoryLimit {
            limits.memory += limits.memory / MEMORY_MARGIN;
        }
        let mode = self.mode_for(original, limits)?;
        let Some(mut shrunk) = self.pass(original, limits, mode)? else {
            return Ok(None);
        };
        if !interrupt::requested() && self.has_slipped(original, &shrunk)? {
            log::debug!("the shrunk input crashes at another line, so shrinking starts again");
            let Some(again) = self.pass(original, limits, mode)? else { return Ok(None) };
            shrunk = again;
        }
        if interrupt::requested() {
            return Ok(Some(self.unconfirmed(shrunk, original)));
        } else if timed_out && !shrunk.test.case.is_small() && !shrunk.attempt.run.is_deadlocked() {
            return Ok(self.merely_slow());
        }
        let seen = self.hunt.policy().confirm(solution, &shrunk);
        match seen.and_then(|seen| self.steadied(seen.failure, &shrunk, original)) {
            Ok(Some(confirmed)) => return Ok(Some(confirmed)),
            Ok(None) if timed_out => return Ok(self.merely_slow()),
            Ok(None) if shrunk.attempt.run.warm && original.verdict != Verdict::OutputLimit => {
                solution.go_cold(&shrunk.test.case);
            }
            Ok(None) => {}
            Err(Error::Interrupted) => return Ok(Some(self.unconfirmed(shrunk, original))),
            Err(error) => return Err(error),
        }
        log::debug!("the short cuts misled the shrinker, so it starts again without them");
        let again = self.pass(original, solution.limits, Mode::Cold)?;
        again.map_or(Ok(None), |again| self.reconfirmed(again))
    }

    /// Warm, unless the failure needs fresh processes to show.
    fn mode_for(&self, original: &Failure, limits: Limits) -> Result<Mode> {
        let (solution, test) = (self.solution, &original.test);
        if matches!(original.verdict, Verdict::MemoryLimit | Verdict::Flaky) {
            return Ok(Mode::Cold);
        } else if solution.is_warm() && test.case.is_small() && !original.verdict.is_a_limit() {
            let warm = self.hunt.policy().attempt(solution, test, limits, Mode::Warm)?;
            if !warm.has_failed() {
                solution.go_cold(&test.case);
            }
        }
        Ok(Mode::Warm)
    }

    /// A crash in native code tells only its signal. Whether it has moved, the sanitizers can say.
    fn has_slipped(&mut self, original: &Failure, shrunk: &Failure) -> Result<bool> {
        if original.verdict != Verdict::RuntimeError
            || original.attempt.run.dialogue.is_some()
            || Signature::of(self.solution, &original.attempt).has_place()
        {
            return Ok(false);
        }
        let Some(place) = self.sanitizer_signature(&original.test)?.filter(Signature::has_place)
        else {
            return Ok(false);
        };
        let has_slipped = self.sanitizer_signature(&shrunk.test)?.as_ref() != Some(&place);
        self.sanitizer_place = has_slipped.then_some(place);
        Ok(has_slipped)
    }

    fn sanitizer_signature(&self, test: &Test) -> Result<Option<Signature>> {
        let solution = self.solution;
        let report = solution.sanitizer_report(&test.case.text, solution.limits, Mode::Warm)?;
        Ok(report.map(|run| Signature::of_crash(solution, &run)))
    }

    /// Shrinking a crash from deep recursion ends at the very depth where the stack runs out, and on a
    /// JVM that depth varies. A larger input that always crashes says more than `flaky`.
    fn steadied(
        &self,
        seen: Option<Failure>,
        shrunk: &Failure,
        original: &Failure,
    ) -> Result<Option<Failure>> {
        let is_on_edge = seen
            .as_ref()
            .map_or_else(|| shrunk.overflowed_its_stack(), |seen| seen.verdict == Verdict::Flaky);
        if original.verdict != Verdict::RuntimeError || !is_on_edge {
            return Ok(seen);
        }
        let larger = self.earlier_crashes.iter().rev().filter(|&test| is_step(test, &shrunk.test));
        for test in larger.take(STEPS_BACK).chain([&original.test]) {
            if let Some(steady) = self.hunt.policy().always_shows(self.solution, test, original)? {
                self.solution.note("on smaller inputs the crash comes and goes".to_owned());
                return Ok(Some(steady));
            }
        }
        Ok(seen)
    }

    fn merely_slow(&self) -> Option<Failure> {
        self.solution
            .note("it is slow rather than stuck, so the input stays as it was found".into());
        None
    }

    /// After an interruption nothing more can run. A run cut short by a hurried limit proves
    /// nothing, and one that was only warm is labelled.
    fn unconfirmed(&self, shrunk: Failure, original: &Failure) -> Failure {
        if shrunk.attempt.run.warm
            || matches!(shrunk.verdict, Verdict::TimeLimit | Verdict::OutputLimit)
        {
            self.solution.note(format!(
                "the failure was confirmed on {}, but the interruption left no time to confirm it \
                 on this smaller input in a fresh process under the full limits",
                original.test.case.origin
            ));
        }
        shrunk
    }

    /// A failure that a fresh process has already shown under the true limits: if the input now
    /// passes, it is flaky, but not if it only fails in another way. None if its answer was wrong.
    fn reconfirmed(&self, failure: Failure) -> Result<Option<Failure>> {
        if failure.verdict.is_a_limit() || failure.verdict == Verdict::Flaky {
            return Ok(Some(failure));
        }
        match self.hunt.policy().confirm(self.solution, &failure) {
            Ok(Confirmation { failure: Some(confirmed), .. }) => Ok(Some(confirmed)),
            Ok(Confirmation { is_withdrawn: true, .. }) => Ok(None),
            Ok(Confirmation { has_passed: true, .. }) => {
                Ok(Some(Failure { verdict: Verdict::Flaky, ..failure }))
            }
            Ok(_) | Err(Error::Interrupted) => Ok(Some(failure)),
            Err(error) => Err(error),
        }
    }

    /// One run of the shrinker; None if nothing simpler failed.
    fn pass(&mut self, original: &Failure, limits: Limits, mode: Mode) -> Result<Option<Failure>> {
        let (hunt, solution) = (self.hunt, self.solution);
        let start = &original.test.case;
        let signature = Signature::of(solution, &original.attempt);
        let mut failures: Vec<Failure> = Vec::new();
        let mut patience = Patience { failed_at: self.runs, is_hang: false, has_run_out: false };
        let budget = hunt.settings.shrink_time.saturating_sub(hunt.parts.clock.since(self.started));
        let mut still_fails = |case: Case| {
            let best = failures.last().unwrap_or(original);
            if self.runs_out(&mut patience, best, limits)? {
                return Ok(Probe::Stop);
            }
            // The last failure may be a detour by way of a longer input.
            let cases = failures.iter().rev().map(|failure| &failure.test.case);
            self.show_progress(cases.min_by_key(|case| case.text.len()).unwrap_or(&best.test.case));
            let Some(test) = self.test_for(case, original.attempt.verdict)? else {
                return Ok(Probe::Invalid);
            };
            for _ in 0..if original.verdict == Verdict::Flaky { FLAKY_TRIES } else { 1 } {
                self.runs += 1;
                let attempt = hunt.policy().attempt(solution, &test, limits, mode)?;
                if Signature::of(solution, &attempt) == signature
                    && self.is_at_the_same_line(&test)?
                {
                    patience.failed_at = self.runs;
                    let last = self.earlier_crashes.last().unwrap_or(&original.test);
                    if attempt.verdict == Verdict::RuntimeError && is_step(last, &test) {
                        self.earlier_crashes.push(test.clone());
                    }
                    // The shrinker may go back to a slightly longer failure, but to no other.
                    let room = test.case.text.len() * 2 + 1024;
                    failures.retain(|failure| failure.test.case.text.len() <= room);
                    failures.push(Failure { verdict: original.verdict, test, attempt });
                    return Ok(Probe::Fails);
                }
            }
            Ok(Probe::Passes)
        };
        let shrunk = hunt.shrink(start, &hunt.official, budget, &mut still_fails)?;
        if shrunk.cut_short && !patience.has_run_out {
            let seconds = hunt.settings.shrink_time.as_secs_f64();
            let how = match interrupt::requested() {
                true => "interrupted".to_owned(),
                false => format!("cut short by its budget of {seconds} s (--shrink-time)"),
            };
            solution.note(format!("shrinking was {how}, so a smaller input may exist"));
        }
        log::debug!(
            "shrunk from {} to {} bytes in {} runs",
            start.text.len(),
            shrunk.text.len(),
            self.runs
        );
        Ok(match failures.iter().rposition(|failure| failure.test.case.text == shrunk.text) {
            _ if shrunk.text == start.text => None,
            Some(index) => Some(failures.swap_remove(index)),
            // Only a much shorter failure can have pushed the shrinker's choice out.
            None => failures.pop(),
        })
    }

    /// None if this kind of failure needs an answer, and the case has none.
    fn test_for(&self, case: Case, kind: Verdict) -> Result<Option<Test>> {
        // Without a spec, an input that the reference chokes on may well be invalid.
        if !kind.rests_on_an_answer() && self.hunt.parts.validity.spec.is_some() {
            return Ok(Some(Test { case, answer: None }));
        }
        let test = self.hunt.oracle().test(case, Effort::Patient)?;
        let lacks_answer = test.answer.is_none() && self.hunt.oracle().kind().gives_answers();
        Ok((!lacks_answer || !kind.rests_on_an_answer()).then_some(test))
    }

    fn is_at_the_same_line(&self, test: &Test) -> Result<bool> {
        Ok(self.sanitizer_place.is_none()
            || self.sanitizer_signature(test)? == self.sanitizer_place)
    }

    /// Whether more runs on this kind of failure would only cost time.
    fn runs_out(&self, patience: &mut Patience, best: &Failure, hurried: Limits) -> Result<bool> {
        let solution = self.solution;
        patience.has_run_out = match best.attempt.verdict {
            Verdict::MemoryLimit => self.runs > patience.failed_at + PATIENCE_WITH_MEMORY,
            Verdict::TimeLimit if patience.is_hang || !solution.is_outside() => false,
            Verdict::TimeLimit
                if self.hunt.parts.clock.since(self.started) > PATIENCE_WITH_TIME_OUTS =>
            {
                // A slow solution's input is by now large, or only just over the hurried limit.
                let ample = solution.hurried(hurried.cpu * HANG_FACTOR);
                let run = || self.hunt.policy().attempt(solution, &best.test, ample, Mode::Warm);
                patience.is_hang =
                    best.test.case.is_small() && run()?.verdict == Verdict::TimeLimit;
                !patience.is_hang
            }
            _ => false,
        };
        Ok(patience.has_run_out)
    }

    fn show_progress(&self, best: &Case) {
        let shown = match best.text.len() <= LONGEST_SHOWN_INPUT {
            true => crate::text::on_one_line(&best.text),
            false => best.size(),
        };
        let (name, runs) = (self.solution.name(), self.runs);
        self.hunt.observer.working_on(&format!("shrinking for {name}, run {runs}: {shown}"));
    }
}

struct Patience {
    /// The count of runs at the last failure.
    failed_at: u64,
    is_hang: bool,
    has_run_out: bool,
}

/// Whether `shorter` is shorter by a fifth or, for a few numbers, by a digit.
fn is_step(longer: &Test, shorter: &Test) -> bool {
    const A_FEW_NUMBERS: usize = 64;
    let length = shorter.case.text.len();
    length + if length > A_FEW_NUMBERS { length / 4 } else { 0 } < longer.case.text.len()
}
