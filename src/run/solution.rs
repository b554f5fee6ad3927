//! A solution under test: its builds, its limits, and what its runs have shown so far.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::{Builder, Executable, Partner, Request};
use crate::error::Result;
use crate::language::{BuildOptions, CrashSite};
use crate::parallel::lock;
use crate::problem::{Case, ProgramRef};
use crate::process::{Ending, Limits, Run};

/// Cold audits may take one part in so many of the time of the warm runs.
const AUDIT_SHARE: u32 = 12;
/// What starting a process costs beyond the wall time that its run shows.
const PROCESS_START: Duration = Duration::from_millis(1);
/// A program that always takes this long gains little from a warm host, and loses by the audits.
const TOO_SLOW_FOR_WARM: Duration = Duration::from_secs(1);
/// Sanitizers cost a few times the time and the memory, and reserve much before `main`.
const SANITIZER_TIME_FACTOR: u32 = 5;
const SANITIZER_MEMORY_FACTOR: u64 = 4;
const SANITIZER_LEAST_MEMORY: u64 = 2 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// In a warm host, if the solution still runs warm.
    Warm,
    /// In a fresh process.
    Cold,
    /// In a fresh process, with nothing else running.
    Exclusive,
}

pub struct Solution {
    pub source: ProgramRef,
    pub executable: Executable,
    /// With the language's allowance.
    pub limits: Limits,
    /// Whether `executable` was built under sanitizers, as `--sanitize` asks.
    pub is_sanitized: bool,
    builder: Option<Arc<Builder>>,
    /// The plain build if `executable` is sanitized, else the sanitized one.
    other_build: OnceLock<Option<Executable>>,
    warm: AtomicBool,
    history: Mutex<History>,
    notes: Mutex<Vec<String>>,
}

#[derive(Default)]
struct History {
    /// The least CPU time of a run that ended well.
    fastest: Option<Duration>,
    /// The time that warm runs have earned for cold audits, and what the last audit cost.
    audit_credit: Duration,
    audit_price: Duration,
}

impl Solution {
    pub fn new(source: ProgramRef, executable: Executable, limits: Limits) -> Self {
        let warnings = executable.program().map(|program| program.warnings().to_vec());
        Self {
            warm: AtomicBool::new(executable.can_run_warm()),
            notes: Mutex::new(warnings.unwrap_or_default()),
            is_sanitized: false,
            builder: None,
            other_build: OnceLock::new(),
            history: Mutex::default(),
            source,
            executable,
            limits,
        }
    }

    /// Lets the solution be built again, with or without sanitizers.
    pub fn built_by(self, builder: &Arc<Builder>) -> Self {
        let is_sanitized = builder.solution_options().sanitize && self.can_sanitize();
        Self { is_sanitized, builder: Some(Arc::clone(builder)), ..self }
    }

    /// Another program under this one's name and limits, which is built in the same way.
    pub fn with_executable(&self, executable: Executable) -> Self {
        let other = Self::new(self.source.clone(), executable, self.limits);
        Self { is_sanitized: self.is_sanitized, ..other }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn is_outside(&self) -> bool {
        !self.executable.is_in_process()
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    pub fn go_cold(&self, case: &Case) {
        if self.warm.swap(false, Ordering::Relaxed) {
            self.note(format!(
                "it behaved differently warm and cold on {}, so it ran cold from there on",
                case.origin
            ));
        }
    }

    /// How to make the first run on an input. The very first is cold, to learn what a run costs.
    pub fn mode_for(&self, case: &Case) -> Mode {
        let is_quick = |fastest: Duration| fastest < TOO_SLOW_FOR_WARM.min(self.limits.cpu / 2);
        let pays = self.is_warm() && !case.is_long() && self.fastest().is_some_and(is_quick);
        if pays { Mode::Warm } else { Mode::Cold }
    }

    pub fn fastest(&self) -> Option<Duration> {
        lock(&self.history).fastest
    }

    pub fn note(&self, note: String) {
        let mut notes = lock(&self.notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn notes(&self) -> Vec<String> {
        lock(&self.notes).clone()
    }

    /// Whether the warm run that just took `took` should also be made cold. The first always is.
    pub fn is_due_an_audit(&self, took: Duration) -> bool {
        let mut history = lock(&self.history);
        history.audit_credit += took / AUDIT_SHARE;
        let left = history.audit_credit.checked_sub(history.audit_price);
        history.audit_credit = left.unwrap_or(history.audit_credit);
        left.is_some()
    }

    pub fn record_audit(&self, took: Duration) {
        lock(&self.history).audit_price = took + PROCESS_START;
    }

    /// The solution's limits with less time, for runs that give no verdict.
    pub fn hurried(&self, cpu: Duration) -> Limits {
        // Under load a run waits for a core about twice as long as it computes.
        const WALL_FACTOR: u32 = 3;
        const WALL_MARGIN: Duration = Duration::from_millis(200);
        let cpu = cpu.min(self.limits.cpu);
        Limits { cpu, wall: (cpu * WALL_FACTOR + WALL_MARGIN).min(self.limits.wall), ..self.limits }
    }

    pub fn run(&self, input: &str, limits: Limits, mode: Mode) -> Result<Run> {
        let warm = mode == Mode::Warm && self.is_warm();
        let start = |executable: &Executable, limits| {
            let request = Request { warm, ..Request::new(input.as_bytes(), limits) };
            match mode {
                Mode::Exclusive => executable.run_alone(&request),
                _ => executable.run(&request),
            }
        };
        self.run_by(start, limits)
    }

    /// One dialogue with an interactor, always in a fresh process.
    pub fn converse(&self, partner: &Partner, limits: Limits, mode: Mode) -> Result<Run> {
        self.run_by(|own, limits| own.converse(partner, limits, mode == Mode::Exclusive), limits)
    }

    /// Under sanitizers time and memory say nothing about the solution, so there the plain build
    /// runs instead when either runs out.
    fn run_by(
        &self,
        start: impl Fn(&Executable, Limits) -> Result<Run>,
        limits: Limits,
    ) -> Result<Run> {
        let own_limits = if self.is_sanitized { under_sanitizers(limits) } else { limits };
        let mut run = start(&self.executable, own_limits)?;
        if self.is_sanitized
            && matches!(run.ending, Ending::TimeLimit | Ending::MemoryLimit)
            && !run.is_deadlocked()
            && let Some(plain) = self.other_build()
        {
            self.note("some inputs were too much for the sanitizers, and ran without them".into());
            run = start(plain, Limits { cpu: limits.cpu.min(self.limits.cpu), ..limits })?;
        }
        if run.ending == Ending::Exited(0) {
            let fastest = &mut lock(&self.history).fastest;
            *fastest = Some(fastest.map_or(run.cpu, |fastest| fastest.min(run.cpu)));
        }
        Ok(run)
    }

    /// Whether a run that was given more than the limit used more than the limit.
    pub fn overran(&self, run: &Run) -> bool {
        self.is_outside() && !self.is_sanitized && run.cpu > self.limits.cpu
    }

    /// Whether its runs in a search are under sanitizers already, by flag or for want of answers.
    pub fn meets_sanitizers(&self) -> bool {
        self.is_sanitized || self.other_build.get().is_some()
    }

    /// Makes the second build now, so that it does not come out of a search's time.
    pub fn prepare_sanitizers(&self) {
        self.other_build();
    }

    /// A run under sanitizers, if they stopped it. The first call builds them in.
    pub fn sanitizer_report(&self, input: &str, limits: Limits, mode: Mode) -> Result<Option<Run>> {
        let Some(sanitized) = (!self.is_sanitized).then(|| self.other_build()).flatten() else {
            return Ok(None);
        };
        let request = Request::new(input.as_bytes(), under_sanitizers(limits));
        let run = sanitized.run(&Request { warm: mode == Mode::Warm, ..request })?;
        Ok(matches!(run.ending, Ending::Exited(1..) | Ending::Signaled(_)).then_some(run))
    }

    /// The user's own line in the run's stack trace or sanitizer report.
    pub fn crash_site(&self, run: &Run) -> Option<CrashSite> {
        self.executable.program()?.crash_site(run)
    }

    /// Ends the helpers and hosts until the next run.
    pub fn rest(&self) {
        self.executable.rest();
        self.other_build.get().into_iter().flatten().for_each(|other| other.rest());
    }

    pub fn can_sanitize(&self) -> bool {
        self.executable.program().is_some_and(|program| program.can_sanitize())
    }

    fn other_build(&self) -> Option<&Executable> {
        let builder = self.builder.as_ref().filter(|_| self.can_sanitize())?;
        let options =
            || BuildOptions { sanitize: !self.is_sanitized, ..builder.solution_options() };
        self.other_build.get_or_init(|| builder.build(&self.source, options()).ok()?.ok()).as_ref()
    }
}

fn under_sanitizers(limits: Limits) -> Limits {
    Limits {
        cpu: limits.cpu * SANITIZER_TIME_FACTOR,
        wall: limits.wall * SANITIZER_TIME_FACTOR,
        memory: (limits.memory * SANITIZER_MEMORY_FACTOR).max(SANITIZER_LEAST_MEMORY),
        ..limits
    }
}
