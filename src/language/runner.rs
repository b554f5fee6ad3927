//! Running one program on case after case, warm where that works and cold otherwise.

use std::sync::Arc;

use super::program::Built;
use crate::process::{Cell, Ending, Host, Limits, MIB, ProcessError, Run, Scratch};

/// What a program may write to its scratch folder, besides the files that we put there.
const SCRATCH_ROOM: u64 = 64 * MIB;

/// A host may have to be replaced this often, and once more for every so many cases.
const FREE_RESTARTS: u64 = 3;
const CASES_PER_RESTART: u64 = 20;

pub(crate) struct Request<'a> {
    pub stdin: &'a [u8],
    pub args: &'a [String],
    /// Put into the working directory. A name that ends in a slash is an empty folder.
    pub files: &'a [(&'a str, &'a [u8])],
    pub limits: Limits,
    /// A wish; `Run::warm` says what happened.
    pub warm: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn new(stdin: &'a [u8], limits: Limits) -> Self {
        Self { stdin, args: &[], files: &[], limits, warm: false }
    }
}

/// What a host is started with and cannot change.
#[derive(Clone, Copy, PartialEq, Eq)]
struct HostSettings {
    memory: u64,
    argument_count: usize,
}

/// For one thread. Starts its processes when first needed, and ends them when dropped.
pub(crate) struct Runner {
    program: Arc<Built>,
    cell: Option<Cell>,
    host: Option<(Host, HostSettings)>,
    warm_cases: u64,
    /// Restarts that the program caused other than by going over a limit.
    restarts: u64,
}

impl Runner {
    pub(super) fn new(program: Arc<Built>) -> Self {
        Self { program, cell: None, host: None, warm_cases: 0, restarts: 0 }
    }

    pub(crate) fn run(&mut self, request: &Request<'_>) -> Result<Run, ProcessError> {
        let mut run = match request.warm.then(|| self.run_warm(request)).flatten() {
            Some(run) => run,
            None => self.run_cold(request)?,
        };
        if run.ending != Ending::Exited(0) {
            run.stderr = self.program.sources.rename(&String::from_utf8_lossy(&run.stderr)).into();
        }
        Ok(run)
    }

    /// A file that the last cold run left in its working directory.
    pub(crate) fn collect(&self, name: &str) -> Option<Vec<u8>> {
        self.cell.as_ref()?.scratch().read(name)
    }

    fn run_cold(&mut self, request: &Request<'_>) -> Result<Run, ProcessError> {
        let needed = scratch_needed(&self.program, request, false);
        self.cell.take_if(|cell| cell.scratch().capacity() < needed || !cell.reset());
        let cell = match &mut self.cell {
            Some(cell) => cell,
            none => none.insert(open_cell(&self.program, needed)?),
        };
        furnish(&self.program, cell.scratch(), request, false)?;
        let launch = self.program.launch(&self.program.run, request.args, request.limits.memory);
        let run = cell.run(&launch, request.stdin, request.limits)?;
        Ok(with_output_file(&self.program, cell.scratch(), run))
    }

    fn run_warm(&mut self, request: &Request<'_>) -> Option<Run> {
        let command = self.program.warm.as_ref()?;
        let settings =
            HostSettings { memory: request.limits.memory, argument_count: request.args.len() };
        let needed = scratch_needed(&self.program, request, true);
        self.host.take_if(|(host, had)| {
            *had != settings || host.scratch().capacity() < needed || !host.reset()
        });
        if self.host.is_none() {
            if self.restarts > FREE_RESTARTS + self.warm_cases / CASES_PER_RESTART {
                return None;
            }
            let launch = self.program.launch(command, request.args, settings.memory);
            let cell = open_cell(&self.program, needed).ok();
            self.host = cell
                .and_then(|cell| Some((Host::start(cell, &launch, settings.memory)?, settings)));
        }
        let Some((host, _)) = &mut self.host else {
            self.restarts = u64::MAX;
            return None;
        };
        let run = (furnish(&self.program, host.scratch(), request, true).ok())
            .and_then(|()| host.run(request.stdin, request.args, request.limits))
            .map(|run| with_output_file(&self.program, host.scratch(), run));
        self.warm_cases += 1;
        if run.is_none() || host.is_spent() {
            self.host = None;
            let ended_by_itself =
                run.as_ref().is_none_or(|run| matches!(run.ending, Ending::Exited(_)));
            self.restarts += u64::from(ended_by_itself);
        }
        run
    }
}

fn scratch_needed(program: &Built, request: &Request<'_>, warm: bool) -> u64 {
    let copies = program.files.offered(warm).count() * request.stdin.len();
    let files: usize = request.files.iter().map(|(_, contents)| contents.len()).sum();
    SCRATCH_ROOM + (copies + files) as u64
}

/// Rounds the size up, so that a cell is not replaced for each input that is a little longer.
fn open_cell(program: &Built, needed: u64) -> Result<Cell, ProcessError> {
    Cell::open(program.access.as_ref(), needed.next_multiple_of(16 * MIB))
}

fn furnish(
    program: &Built,
    scratch: &Scratch,
    request: &Request<'_>,
    warm: bool,
) -> Result<(), ProcessError> {
    for (name, contents) in request.files {
        scratch.put(name, contents)?;
    }
    // These are favours. Where a name is taken or impossible, the program does without.
    for name in program.files.offered(warm) {
        let _ = scratch.put(name, request.stdin);
    }
    for (name, target) in &program.links {
        let _ = scratch.link(name, target);
    }
    Ok(())
}

fn with_output_file(program: &Built, scratch: &Scratch, mut run: Run) -> Run {
    if let Some(name) = &program.files.output
        && run.stdout.trim_ascii().is_empty()
        && let Some(answer) = scratch.read(name)
    {
        run.stdout = answer;
    }
    run
}
