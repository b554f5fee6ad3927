//! Shrinking one failure, and confirming what is left.

use std::time::{Duration, Instant};

use super::Hunt;
use super::entrant::{Entrant, Manner};
use super::ruling::Failure;
use crate::error::{Error, Result};
use crate::outcome::Verdict;
use crate::problem::{Case, Effort, Question};
use crate::process::{Ending, Limits, interrupt};
use crate::shrink::Probe;

/// After this long, shrinking a time-out goes on only if it is a hang.
const PATIENCE_WITH_TIME_OUTS: Duration = Duration::from_secs(4);
/// Fresh processes for each candidate, when the failure comes and goes.
const FLAKY_TRIES: usize = 4;
/// Memory grows with the input, so a long search for a lucky smaller one only costs time.
const PATIENCE_WITH_MEMORY: u64 = 80;
/// How many larger inputs are tried when a crash comes and goes on the smallest.
const STEPS_BACK: usize = 4;

pub struct Minimiser<'a> {
    hunt: &'a Hunt<'a>,
    entrant: &'a Entrant,
    started: Instant,
    /// Runs of the solution on candidates.
    pub runs: u64,
    /// Inputs on the way down that crashed, each clearly shorter than the one before.
    waymarks: Vec<Question>,
}

/// What fresh processes made of a failure's input.
struct Repeats {
    /// None if no failure was of the same kind.
    failure: Option<Failure>,
    has_passed: bool,
}

impl<'a> Minimiser<'a> {
    pub fn new(hunt: &'a Hunt<'a>, entrant: &'a Entrant) -> Self {
        Self { hunt, entrant, started: Instant::now(), runs: 0, waymarks: Vec::new() }
    }

    /// The simplest failure found that is of the same kind, or `original`.
    pub fn minimise(&mut self, original: Failure) -> Result<Failure> {
        let timed_out = original.verdict == Verdict::TimeLimit && self.entrant.is_outside();
        if timed_out && original.attempt.run.ending != Ending::TimeLimit {
            return Ok(self.merely_slow(original));
        }
        if !self.hunt.can_edit() {
            self.entrant.note(
                "with neither a spec nor a validator an edited input could be invalid, so this is \
                 only the smallest failing input generated; give --spec or --validator to shrink it"
                    .to_owned(),
            );
        }
        let needs_fresh_processes =
            matches!(original.verdict, Verdict::MemoryLimit | Verdict::Flaky);
        let manner = if needs_fresh_processes { Manner::Cold } else { Manner::Fast };
        let mut limits = hurried_limits(self.entrant, &original);
        if original.verdict == Verdict::MemoryLimit {
            // An input that is only just over the limit might pass the next time.
            limits.memory += limits.memory / 16;
        }
        let Some(shrunk) = self.pass(&original, limits, manner)? else {
            return self.reconfirmed(original);
        };
        if interrupt::requested() {
            return Ok(self.unconfirmed(shrunk, original));
        }
        if timed_out && !shrunk.question.case.is_small() {
            return Ok(self.merely_slow(original));
        }
        let was_warm = shrunk.attempt.run.warm;
        match self.confirm(&shrunk).and_then(|seen| self.steadied(seen.failure, &shrunk, &original))
        {
            Ok(Some(confirmed)) => return Ok(confirmed),
            Ok(None) if timed_out => return Ok(self.merely_slow(original)),
            Ok(None) if was_warm && original.verdict != Verdict::OutputLimit => {
                self.entrant.go_cold(&shrunk.question);
            }
            Ok(None) => {}
            Err(Error::Interrupted) => return Ok(self.unconfirmed(shrunk, original)),
            Err(error) => return Err(error),
        }
        // The short cuts misled the shrinker, so it starts again without them.
        let again = self.pass(&original, self.entrant.limits, Manner::Cold)?;
        self.reconfirmed(again.unwrap_or(original))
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
            .map_or_else(|| overflowed_its_stack(shrunk), |seen| seen.verdict == Verdict::Flaky);
        if original.verdict != Verdict::RuntimeError || !is_on_edge {
            return Ok(seen);
        }
        let larger = self.waymarks.iter().rev().filter(|&mark| is_step(mark, &shrunk.question));
        for question in larger.take(STEPS_BACK).chain([&original.question]) {
            let steady = self.repeat(question.clone(), original, true)?.failure;
            if steady.as_ref().is_some_and(|steady| steady.verdict == Verdict::RuntimeError) {
                self.entrant.note("on smaller inputs the crash comes and goes".to_owned());
                return Ok(steady);
            }
        }
        Ok(seen)
    }

    fn merely_slow(&self, original: Failure) -> Failure {
        self.entrant
            .note("it is slow rather than stuck, so the input stays as it was found".to_owned());
        original
    }

    /// After an interruption nothing more can run. A run cut short by a hurried limit proves
    /// nothing, and one that was only warm is labelled.
    fn unconfirmed(&self, shrunk: Failure, original: Failure) -> Failure {
        if shrunk.attempt.run.warm
            || matches!(shrunk.verdict, Verdict::TimeLimit | Verdict::OutputLimit)
        {
            self.entrant.note(format!(
                "the failure was confirmed on {}, but the interruption left no time to confirm it \
                 on this smaller input in a fresh process under the full limits",
                original.question.case.origin
            ));
        }
        shrunk
    }

    /// One run of the shrinker; None if nothing simpler failed.
    fn pass(
        &mut self,
        original: &Failure,
        limits: Limits,
        manner: Manner,
    ) -> Result<Option<Failure>> {
        let (hunt, entrant, jury) = (self.hunt, self.entrant, self.hunt.jury);
        let (kind, is_flaky) = (original.attempt.verdict, original.verdict == Verdict::Flaky);
        let start = &original.question.case.text;
        let mut failures: Vec<Failure> = Vec::new();
        let (mut gave_up, mut is_hang, mut failed_at) = (false, false, self.runs);
        let budget = hunt.settings.shrink_time.saturating_sub(self.started.elapsed());
        let mut test = |case: Case| {
            let best = failures.last().unwrap_or(original);
            let is_late_time_out = kind == Verdict::TimeLimit
                && entrant.is_outside()
                && self.started.elapsed() > PATIENCE_WITH_TIME_OUTS;
            if is_late_time_out && !is_hang {
                is_hang = self.hangs_on(&best.question, limits)?;
            }
            if is_late_time_out && !is_hang
                || kind == Verdict::MemoryLimit && self.runs > failed_at + PATIENCE_WITH_MEMORY
            {
                gave_up = true;
                return Ok(Probe::Stop);
            }
            // Without a spec, an input that the reference chokes on may well be invalid.
            let question = match kind == Verdict::WrongAnswer || case.parsed.is_none() {
                true => jury.question(case, Effort::Quick)?,
                false => Question { case, answer: None },
            };
            if kind == Verdict::WrongAnswer && question.answer.is_none() {
                return Ok(Probe::Invalid);
            }
            if self.runs.is_multiple_of(16) {
                let size = best.question.case.size();
                hunt.observer.working_on(&format!("shrinking for {}: {size}", entrant.source.name));
            }
            for _ in 0..if is_flaky { FLAKY_TRIES } else { 1 } {
                self.runs += 1;
                let attempt = entrant.attempt(jury, &question, limits, manner)?;
                if attempt.verdict == kind {
                    failed_at = self.runs;
                    let last = self.waymarks.last().unwrap_or(&original.question);
                    if kind == Verdict::RuntimeError && is_step(last, &question) {
                        self.waymarks.push(question.clone());
                    }
                    let room = question.case.text.len() * 2 + 1024;
                    failures.retain(|failure| failure.question.case.text.len() <= room);
                    failures.push(Failure { verdict: original.verdict, question, attempt });
                    return Ok(Probe::Fails);
                }
            }
            Ok(Probe::Passes)
        };
        let reduced = hunt.reduce(start, budget, &mut test)?;
        if reduced.cut_short && !gave_up {
            entrant.note(if interrupt::requested() {
                "shrinking was interrupted, so a smaller input may exist".to_owned()
            } else {
                let seconds = hunt.settings.shrink_time.as_secs_f64();
                format!("shrinking was cut short by its budget of {seconds} s (--shrink-time), so a smaller input may exist")
            });
        }
        let is_result = |failure: &Failure| failure.question.case.text == reduced.text;
        Ok(match failures.iter().rposition(is_result) {
            _ if reduced.text == *start => None,
            Some(index) => Some(failures.swap_remove(index)),
            // Only a much shorter failure can have pushed the shrinker's choice out.
            None => failures.pop(),
        })
    }

    /// A slow solution's input is by now large, or only just over the `hurried` limit.
    fn hangs_on(&self, question: &Question, hurried: Limits) -> Result<bool> {
        let (entrant, jury) = (self.entrant, self.hunt.jury);
        let ample = entrant.hurried(hurried.cpu * 8);
        Ok(question.case.is_small()
            && entrant.attempt(jury, question, ample, Manner::Fast)?.verdict == Verdict::TimeLimit)
    }

    /// A failure that a fresh process has already shown under the true limits: if the input now
    /// passes, it is flaky, but not if it only fails in another way.
    fn reconfirmed(&self, failure: Failure) -> Result<Failure> {
        if !matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            return Ok(failure);
        }
        match self.confirm(&failure) {
            Ok(Repeats { failure: Some(confirmed), .. }) => Ok(confirmed),
            Ok(Repeats { has_passed: true, .. }) => {
                Ok(Failure { verdict: Verdict::Flaky, ..failure })
            }
            Ok(_) | Err(Error::Interrupted) => Ok(failure),
            Err(error) => Err(error),
        }
    }

    /// The failure as fresh processes show it under the true limits.
    fn confirm(&self, failure: &Failure) -> Result<Repeats> {
        let jury = self.hunt.jury;
        let (kind, mut question) = (failure.attempt.verdict, failure.question.clone());
        if kind == Verdict::WrongAnswer && !jury.answers_in_process() {
            question.answer = jury.confirmed_answer(&question.case, question.answer.as_ref())?;
        }
        let wavers = failure.verdict == Verdict::Flaky
            || overflowed_its_stack(failure)
            || self.wavers_warm(&question, kind)?;
        self.repeat(question, failure, wavers)
    }

    /// Looks in fresh processes for a failure like this one, and for longer if it `wavers`.
    fn repeat(&self, question: Question, like: &Failure, wavers: bool) -> Result<Repeats> {
        let (entrant, jury, kind) = (self.entrant, self.hunt.jury, like.attempt.verdict);
        let manner = if kind == Verdict::TimeLimit { Manner::Alone } else { Manner::Cold };
        let patience = Duration::from_millis(if wavers { 2000 } else { 40 });
        let started = Instant::now();
        let (mut shown, mut has_passed) = (None, false);
        for _ in 0..if entrant.is_outside() { 30 } else { 1 } {
            let attempt = entrant.attempt(jury, &question, entrant.limits, manner)?;
            has_passed |= attempt.verdict == Verdict::Passed;
            shown = shown.or((attempt.verdict == kind).then_some(attempt));
            if started.elapsed() > patience || (has_passed && shown.is_some()) {
                break;
            }
        }
        let verdict = if has_passed { Verdict::Flaky } else { like.verdict };
        Ok(Repeats {
            failure: shown.map(|attempt| Failure { verdict, question, attempt }),
            has_passed,
        })
    }

    /// Warm runs are cheap enough to ask many whether the failure comes and goes.
    fn wavers_warm(&self, question: &Question, kind: Verdict) -> Result<bool> {
        let entrant = self.entrant;
        let started = Instant::now();
        let is_cheap =
            entrant.is_warm() && matches!(kind, Verdict::WrongAnswer | Verdict::RuntimeError);
        for _ in 0..if is_cheap { 30 } else { 0 } {
            if entrant.attempt(self.hunt.jury, question, entrant.limits, Manner::Fast)?.verdict
                != kind
            {
                return Ok(true);
            } else if started.elapsed() > Duration::from_millis(40) {
                break;
            }
        }
        Ok(false)
    }
}

/// Whether `shorter` is shorter by a fifth or, for a few numbers, by a digit.
fn is_step(longer: &Question, shorter: &Question) -> bool {
    let length = shorter.case.text.len();
    length + if length > 64 { length / 4 } else { 0 } < longer.case.text.len()
}

/// Only for runtimes whose deepest call varies from run to run.
fn overflowed_its_stack(failure: &Failure) -> bool {
    let stderr = String::from_utf8_lossy(&failure.attempt.run.stderr);
    ["StackOverflowError", "Maximum call stack"].iter().any(|sign| stderr.contains(sign))
}

/// Limits under which an input like the failure's costs little, even if it hangs or floods.
pub fn hurried_limits(entrant: &Entrant, failure: &Failure) -> Limits {
    let floor = Duration::from_millis(if entrant.is_warm() { 40 } else { 200 });
    let (limit, took) = (entrant.limits.cpu, failure.attempt.run.cpu);
    match failure.attempt.verdict {
        Verdict::TimeLimit => entrant.hurried((limit / 40).max(floor)),
        Verdict::OutputLimit => Limits { output: 1 << 20, ..entrant.limits },
        _ => entrant.hurried((took * 4).max(limit / 10).max(floor * 2)),
    }
}
