//! A program with probes as the search runs it: within a limit of steps, from any worker.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use crate::language::Program;
use crate::observe::{Coverage, Observation, Observed, ProbedRunner, Site};
use crate::parallel::lock;
use crate::process::{Ending, Limits, Run, interrupt};
use crate::run::{part_limits, sharing_the_machine};

/// Times below are in milliseconds' worth of steps. A program that needs more for the smallest
/// inputs is not watched, as too few runs would fit into a hunt.
const LONGEST_START: u64 = 250;
/// What a run may take beyond the program's start.
const LONGEST_RUN: u64 = 30;
/// About how many runs of a program that does nothing a warm host makes.
const RUNS_PER_MILLISECOND: u64 = 5;
/// Stops what the steps do not count, such as arithmetic on huge numbers.
const BACKSTOP: Duration = Duration::from_secs(2);

pub struct Watched {
    observed: Observed,
    /// These keep their warm hosts, so they are reused.
    idle: Mutex<Vec<ProbedRunner>>,
    /// The steps for the smallest inputs, as for a sieve.
    start: u64,
    /// How many runs were watched, and the blocks that they entered.
    reached: Mutex<(u64, HashSet<Site>)>,
}

impl Watched {
    /// None if the program cannot be observed, or does not then end well on any of `examples`.
    pub fn new(program: &Program, examples: &[String]) -> Option<Self> {
        let observed = sharing_the_machine(|| Observed::build(program));
        let observed = observed.inspect_err(|why| log::debug!("not watched: {why}")).ok()?;
        let most = observed.steps_in(LONGEST_START);
        let watched =
            Self { observed, idle: Mutex::default(), start: 0, reached: Mutex::default() };
        let steps = |input: &String| {
            let (run, seen) = watched.run_for(input, most)?;
            (run.ending == Ending::Exited(0) && !seen.cut_short).then_some(seen.steps)
        };
        let start = examples.iter().filter_map(steps).min();
        log::debug!("{} with probes starts in {start:?} steps", program.language());
        Some(Self { start: start?, ..watched })
    }

    /// None if the run left no record.
    pub fn run(&self, input: &str) -> Option<(Run, Observation)> {
        self.run_for(input, self.start + self.observed.steps_in(LONGEST_RUN))
    }

    fn run_for(&self, input: &str, most_steps: u64) -> Option<(Run, Observation)> {
        if interrupt::requested() {
            return None;
        }
        let mut runner = lock(&self.idle).pop().unwrap_or_else(|| self.observed.runner());
        let limits = Limits::new(BACKSTOP, part_limits().memory);
        let ran = sharing_the_machine(|| runner.run(input.as_bytes(), limits, most_steps));
        let (run, seen) = ran.ok()?;
        lock(&self.idle).push(runner);
        let seen = seen?;
        let (runs, entered) = &mut *lock(&self.reached);
        *runs += 1;
        entered.extend(
            seen.blocks
                .iter()
                .map(|&(site, _)| site)
                .filter(|&site| self.observed.lines().knows(site)),
        );
        Some((run, seen))
    }

    /// How many of the quickest runs one took longer by. One that left no record counts as the longest.
    pub fn work(&self, seen: Option<&Observation>) -> u64 {
        let steps = seen.map_or(u64::MAX, |seen| seen.steps.saturating_sub(self.start));
        let quickest = self.observed.steps_in(1) / RUNS_PER_MILLISECOND + self.start;
        steps.min(self.observed.steps_in(LONGEST_RUN)) / quickest
    }

    /// How many runs were watched, and what they covered.
    pub fn coverage(&self) -> (u64, Coverage) {
        let (runs, entered) = &*lock(&self.reached);
        (*runs, self.observed.lines().coverage(entered))
    }

    /// Ends the hosts until the next run.
    pub fn rest(&self) {
        lock(&self.idle).clear();
    }
}
