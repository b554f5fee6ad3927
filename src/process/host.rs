//! A warm host seen from counterex: a program that stays up and runs case after case.
//!
//! A host finds `COUNTEREX_HOST` in its environment. It reads requests from descriptor 3: a
//! 32-bit length, 32 bits of room, and that length of arguments, each ending in NUL. The room is
//! the KiB that the case's process may hold and still stay for the next case; none asks for a plain
//! fork. It writes reports to descriptor 4, one when it is ready and one after each case: four
//! 64-bit numbers, which are the wait status, the process's microseconds of CPU time and peak KiB
//! of memory so far, and flags. All numbers are little-endian. Its standard streams are those of
//! the current case.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::fs::OFlags;

use super::cell::Cell;
use super::placement::{self, Placement};
use super::reuse::Reuse;
use super::run::{Limits, MIB, Run};
use super::scratch::Scratch;
use super::streams::{Outputs, ReusedInput};
use super::watch::{Subject, Watch};
use super::wire::{Ended, Launch};

/// The case left something behind, and the host must not run another.
const SPENT: u64 = 1;
/// Cases run inside the host, which therefore reports neither time nor memory.
const HOSTED: u64 = 2;
/// The program has been reset in place: the next case needs no new process or class loader.
const STAYS: u64 = 4;
/// The case was stopped before it did something that could not be undone.
const UNFINISHED: u64 = 8;

/// A process that stays is charged for what earlier cases held, so it may hold only one part in so
/// many of the memory limit, and no more than this.
const ROOM_SHARE: u64 = 4;
const MOST_ROOM: u64 = 128 * MIB;

const STARTUP: Duration = Duration::from_secs(10);
/// A JVM loads its libraries during the first case, which therefore has at least this long. Were
/// it cut short, the next host's first case would be too.
const FIRST_HOSTED_CASE: Duration = Duration::from_millis(300);
const CASES_PER_MEMORY_CHECK: u64 = 256;

pub(crate) enum Served {
    Ran(Run),
    /// The case needs a process of its own, which it gets when it is sent again.
    Unfinished,
}

/// A host shares its process with untrusted code, so nothing that it says can block us.
pub(crate) struct Host {
    cell: Cell,
    input: ReusedInput,
    outputs: Outputs,
    requests: PipeWriter,
    reports: PipeReader,
    subject: Subject,
    cases: u64,
    own_memory: u64,
    /// Those of the last report.
    flags: u64,
    placement: Option<Placement>,
    last_case: Duration,
    reuse: Reuse,
}

impl Host {
    /// `None` if the host does not come up, or declines the program.
    pub(crate) fn start(mut cell: Cell, launch: &Launch, memory: u64) -> Option<Self> {
        let (input, outputs) = (ReusedInput::new().ok()?, Outputs::new().ok()?);
        let (their_requests, requests) = io::pipe().ok()?;
        let (reports, their_reports) = io::pipe().ok()?;
        rustix::fs::fcntl_setfl(&requests, OFlags::NONBLOCK).ok()?;
        rustix::fs::fcntl_setfl(&reports, OFlags::NONBLOCK).ok()?;
        let mut launch = launch.clone();
        launch.env.push(("COUNTEREX_HOST".into(), "1".into()));
        let [stdout, stderr] = outputs.writers();
        let fds =
            [input.reader.as_fd(), stdout, stderr, their_requests.as_fd(), their_reports.as_fd()];
        cell.start(&launch, None, memory, &fds).ok()?;
        drop((their_requests, their_reports));
        let mut host = Self {
            cell,
            input,
            outputs,
            requests,
            reports,
            subject: Subject::ForkedCase,
            cases: 0,
            own_memory: 0,
            flags: 0,
            placement: None,
            last_case: Duration::ZERO,
            reuse: Reuse::default(),
        };
        let mut watch = Watch::start(Limits::new(STARTUP, memory), Subject::Program);
        let Cell { family, scratch, .. } = &mut host.cell;
        if watch.until(host.reports.as_fd(), &mut host.outputs, family, scratch).is_some() {
            return None;
        }
        if host.read_report()?.1 & HOSTED != 0 {
            host.subject = Subject::HostedCase;
        }
        host.outputs.take();
        host.placement =
            Placement::find(host.cell.helper_id(), host.subject == Subject::HostedCase);
        Some(host)
    }

    pub(crate) fn scratch(&self) -> &Scratch {
        self.cell.scratch()
    }

    /// Whether the last case was the last that this host can run.
    pub(crate) fn is_spent(&self) -> bool {
        self.flags & SPENT != 0
    }

    #[cfg(test)]
    pub(crate) fn was_reset_in_place(&self) -> bool {
        self.flags & STAYS != 0
    }

    /// Gets ready for a case. If this fails, the host must be replaced.
    pub(crate) fn reset(&mut self) -> bool {
        !self.is_spent() && self.cell.reset()
    }

    /// `None` if the host broke down, which says nothing certain about the case.
    pub(crate) fn run(&mut self, stdin: &[u8], args: &[String], limits: Limits) -> Option<Served> {
        self.flags = SPENT;
        self.input.replace(stdin).ok()?;
        let room = (limits.memory / ROOM_SHARE).min(MOST_ROOM);
        let request = encode_request(args, if self.reuse.is_wanted() { room } else { 0 })?;
        if let Some(placement) = &mut self.placement {
            placement.share_core(self.last_case);
        }
        let served = self.serve(&request, limits);
        placement::end_case();
        served
    }

    fn serve(&mut self, request: &[u8], mut limits: Limits) -> Option<Served> {
        if self.cases == 0 && self.subject == Subject::HostedCase {
            let least = Limits::new(FIRST_HOSTED_CASE, limits.memory);
            (limits.cpu, limits.wall) = (limits.cpu.max(least.cpu), limits.wall.max(least.wall));
        }
        let mut watch = Watch::start(limits, self.subject);
        self.requests.write_all(request).ok()?;
        let Cell { family, scratch, .. } = &mut self.cell;
        let stop = watch.until(self.reports.as_fd(), &mut self.outputs, family, scratch);
        let (mut ended, flags) = match stop {
            None => self.read_report()?,
            Some(_) => (Ended::default(), SPENT),
        };
        if self.subject == Subject::HostedCase {
            ended.cpu = watch.hosted_cpu(&mut self.cell.family);
        } else if flags & UNFINISHED != 0 && !self.reuse.is_wanted() {
            return None;
        } else {
            ended.cpu = self.reuse.record(ended.cpu, flags & STAYS != 0);
        }
        if self.cases.is_multiple_of(CASES_PER_MEMORY_CHECK) {
            self.own_memory = self.cell.family.usage().eldest_memory;
        }
        self.cases += 1;
        self.flags = flags;
        if self.is_spent() {
            self.cell.kill();
            self.cell.wait().ok()?;
        }
        let mut run = watch.finish(stop, ended, &mut self.outputs);
        self.last_case = run.cpu;
        run.peak_memory = match self.subject {
            Subject::HostedCase => run.peak_memory.max(self.own_memory),
            // A forked case is not charged for the host's pages that it never touched.
            _ => run.peak_memory.saturating_add(self.own_memory),
        };
        let is_unfinished = flags & UNFINISHED != 0 && !self.reuse.is_wanted();
        Some(if is_unfinished { Served::Unfinished } else { Served::Ran(run) })
    }

    fn read_report(&mut self) -> Option<(Ended, u64)> {
        let mut report = [[0; 8]; 4];
        self.reports.read_exact(report.as_flattened_mut()).ok()?;
        let [status, micros, kibibytes, flags] = report.map(u64::from_le_bytes);
        let ended = Ended {
            wait_status: i32::try_from(status).ok()?,
            cpu: Duration::from_micros(micros),
            peak_memory: kibibytes.checked_mul(1024)?,
        };
        Some((ended, flags))
    }
}

/// `None` if the request would not reach the host in one piece.
fn encode_request(args: &[String], room: u64) -> Option<Vec<u8>> {
    let length = u32::try_from(args.iter().map(|arg| arg.len() + 1).sum::<usize>()).ok()?;
    let mut request = [length, u32::try_from(room / 1024).ok()?].map(u32::to_le_bytes).concat();
    request.extend(args.iter().flat_map(|arg| arg.bytes().chain([0])));
    (request.len() <= libc::PIPE_BUF).then_some(request)
}
