//! The built-in problems: for each a spec, samples, a reference, fast solvers and a catalogue of faults.

mod draft;
mod fireball;
mod fishing_king;
mod limits;
mod numbers;
#[cfg(test)]
mod properties;
mod simulation;
#[cfg(test)]
mod tests;
mod trace;

use std::time::Duration;

pub(crate) use draft::Draft;
pub(crate) use simulation::{Event, Fault, Mishap, Piece, Round};
pub(crate) use trace::{Board, Course, Scenery, Trace};

use simulation::Rules;

/// A problem that needs no files. Its functions take valid, clean input and answer with a line.
pub(crate) struct Builtin {
    pub name: &'static str,
    pub title: &'static str,
    pub spec: &'static str,
    pub aliases: &'static [&'static str],
    /// Inputs with their answers.
    pub samples: &'static [(&'static str, &'static str)],
    pub time_limit: Duration,
    pub memory_mb: u64,
    pub reference: fn(&str) -> String,
    /// A cheap upper bound on the reference's work, in steps of a nanosecond or two.
    pub reference_steps: fn(&str) -> u64,
    /// Roughly the work of a typical solution, which visits every cell and piece in each round.
    pub workload: fn(&str) -> usize,
    /// Every fast solver, `tuned` among them.
    pub solvers: &'static [Solver],
    /// The fastest solver, which stands in for the reference on large inputs.
    pub tuned: fn(&str) -> String,
    pub faults: &'static [Fault],
    /// The rules of the simulation that faults and traces share, with nothing wrong in them.
    rules: Rules,
}

/// A correct solution that is faster than the reference.
pub(crate) struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    pub solve: fn(&str) -> String,
}

static ALL: [Builtin; 2] = [fishing_king::PROBLEM, fireball::PROBLEM];

pub(crate) fn all() -> &'static [Builtin] {
    &ALL
}

pub(crate) fn find(name_or_alias: &str) -> Option<&'static Builtin> {
    ALL.iter()
        .find(|problem| problem.name == name_or_alias || problem.aliases.contains(&name_or_alias))
}
