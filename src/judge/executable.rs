//! Anything that turns an input into an output: a function of ours, or an outside program.

use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Instant;

use crate::error::{Error, Result};
use crate::language::{Program, Request, Runner};
use crate::parallel::lock;
use crate::process::{Ending, Run, interrupt};
use crate::text;

/// Every run and build shares this lock, and the repeat of a time-out takes it whole.
static MACHINE: RwLock<()> = RwLock::new(());

/// Does `work` at a time when no time-out is being repeated.
pub fn sharing_the_machine<T>(work: impl FnOnce() -> T) -> T {
    let _share = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// The output, or how the function would have ended as a process and what it would have said.
pub type Function = dyn Fn(&str) -> std::result::Result<String, (Ending, String)> + Send + Sync;

pub enum Executable {
    InProcess(Box<Function>),
    Outside {
        program: Program,
        /// Runners keep their warm hosts, so they are reused.
        idle: Mutex<Vec<Runner>>,
    },
}

impl Executable {
    pub fn outside(program: Program) -> Self {
        let idle = Mutex::default();
        Self::Outside { program, idle }
    }

    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::InProcess(_) => None,
            Self::Outside { program, .. } => Some(program),
        }
    }

    pub fn run(&self, request: &Request) -> Result<Run> {
        match self {
            Self::InProcess(_) => self.run_now(request, None),
            Self::Outside { .. } => sharing_the_machine(|| self.run_now(request, None)),
        }
    }

    /// Runs with nothing else of ours running.
    pub fn run_alone(&self, request: &Request) -> Result<Run> {
        let _whole = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        self.run_now(request, None)
    }

    /// Runs, and puts the file that the program left at `log` before its standard error.
    pub fn run_with_log(&self, request: &Request, log: &str) -> Result<Run> {
        sharing_the_machine(|| self.run_now(request, Some(log)))
    }

    /// Ends the helpers and hosts until the next run.
    pub fn rest(&self) {
        if let Self::Outside { idle, .. } = self {
            lock(idle).clear();
        }
    }

    fn run_now(&self, request: &Request, log: Option<&str>) -> Result<Run> {
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
        let (program, idle) = match self {
            Self::InProcess(function) => return call(function, request.stdin),
            Self::Outside { program, idle } => (program, idle),
        };
        let mut runner = lock(idle).pop().unwrap_or_else(|| program.runner());
        let run = runner.run(request);
        // A signal sent to our whole process group must not pass for the program's own failure.
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
        let mut run = run?;
        if let Some(log) = log.and_then(|name| runner.collect(name)) {
            run.stderr.splice(..0, log);
        }
        lock(idle).push(runner);
        Ok(run)
    }
}

fn call(function: &Function, stdin: &[u8]) -> Result<Run> {
    let input = str::from_utf8(stdin).map_err(|error| Error::Internal(error.to_string()))?;
    let started = Instant::now();
    let (ending, stdout, stderr) = match function(input) {
        Ok(output) => (Ending::Exited(0), output, String::new()),
        Err((ending, message)) => (ending, String::new(), message),
    };
    let elapsed = started.elapsed();
    Ok(Run {
        ending,
        stdout: stdout.into_bytes(),
        stderr: stderr.into_bytes(),
        cpu: elapsed,
        wall: elapsed,
        peak_memory: 0,
        warm: false,
    })
}

/// How a run ended, followed by its last words.
pub fn describe_ending(run: &Run) -> String {
    match last_words(run) {
        words if words.is_empty() => run.ending.to_string(),
        words => format!("{}: {words}", run.ending),
    }
}

/// The end of standard error, where programs put their reasons.
pub fn last_words(run: &Run) -> String {
    const LINES: usize = 6;
    let stderr = text::decode(&run.stderr);
    let lines: Vec<&str> = stderr.trim().lines().collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}
