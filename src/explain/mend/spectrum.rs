//! Which lines the failing and the passing runs get to.

use std::collections::BTreeSet;
use std::time::Instant;

use super::quick_tests::QuickTests;
use crate::observe::Observed;
use crate::oracle::Test;
use crate::run::{Solution, sharing_the_machine};

/// Runs observed of each kind. More sharpen the shares little.
const MOST_OBSERVED: usize = 16;
/// An observed run is cut short after about so many milliseconds, which ends a hang.
const LONGEST_RUN: u64 = 100;
/// A line that no passing run gets to is so many times as suspect as one that all do.
const ONLY_IN_FAILURES: f32 = 6.0;
/// The share of the failing runs that get to a line counts to this power: one fault explains all.
const FAILING_POWER: i32 = 3;

pub(super) struct Spectrum {
    known: BTreeSet<u32>,
    /// The counterexample's come first.
    failing: Vec<BTreeSet<u32>>,
    passing: Vec<BTreeSet<u32>>,
}

impl Spectrum {
    /// None if the run on the counterexample cannot be observed to its end.
    pub(super) fn observe(
        solution: &Solution,
        tests: &QuickTests,
        deadline: Instant,
    ) -> Option<Self> {
        if !tests.counterexample.case.is_small() || Instant::now() >= deadline {
            return None;
        }
        let program = solution.executable.program()?;
        let observed = sharing_the_machine(|| Observed::build(program)).ok()?;
        let (mut runner, most_steps) = (observed.runner(), observed.steps_in(LONGEST_RUN));
        let mut lines_run = |test: &Test| {
            let stdin = test.case.text.as_bytes();
            let observation =
                sharing_the_machine(|| runner.run(stdin, tests.limits, most_steps)).ok()?.1?;
            Some(observed.lines().run_by(&observation))
        };
        let mut failing = vec![lines_run(tests.counterexample)?];
        let mut observe = |tests: &[Test]| -> Vec<_> {
            let in_time =
                tests.iter().take(MOST_OBSERVED).take_while(|_| Instant::now() < deadline);
            in_time.filter_map(&mut lines_run).collect()
        };
        failing.extend(observe(&tests.failing));
        let passing = observe(&tests.passing);
        Some(Self { known: observed.lines().all(), failing, passing })
    }

    /// About 1 for a line that every run gets to, and None for one that no failing run does.
    pub(super) fn suspicion(&self, line: usize) -> Option<f32> {
        let line = line as u32;
        if !self.known.contains(&line) {
            return Some(1.0);
        }
        let count = |runs: &[BTreeSet<u32>]| runs.iter().filter(|run| run.contains(&line)).count();
        let failing = count(&self.failing) as f32 / self.failing.len() as f32;
        let missed = self.passing.len() - count(&self.passing);
        let missed = missed as f32 / (self.passing.len() + 1) as f32;
        let suspicion = failing.powi(FAILING_POWER) * ONLY_IN_FAILURES.powf(missed);
        (failing > 0.0).then_some(suspicion)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_suspect_as_failing_runs_get_to_it_and_passing_ones_do_not() {
        let runs = |runs: &[&[u32]]| runs.iter().map(|run| run.iter().copied().collect()).collect();
        let spectrum = Spectrum {
            known: (1..=4).collect(),
            failing: runs(&[&[1, 2, 3], &[1, 2]]),
            passing: runs(&[&[1, 3, 4], &[1, 4]]),
        };
        let [always, in_failures, in_some, in_passes, unknown] =
            [1, 2, 3, 4, 5].map(|line| spectrum.suspicion(line));
        assert!(in_failures > always && always > in_some);
        assert_eq!((always, in_passes, unknown), (Some(1.0), None, Some(1.0)));
    }
}
