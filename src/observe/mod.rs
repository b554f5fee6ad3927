//! Seeing inside a run: the branches taken, the values compared, the steps and the lines run.
//!
//! An [`Observed`] program is another build of the same source, with probes in it. It runs warm
//! and in the sandbox like any other, and leaves a record in its scratch folder. It is slower, and
//! may behave differently where the program's behaviour is undefined, so no verdict rests on it.

mod java;
mod lines;
mod literals;
mod native;
mod python;
mod record;
mod sanitized;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use lines::{Coverage, Lines};
pub(crate) use literals::Literals;
pub(crate) use record::{Comparison, Observation, Peak, PeakKind, Site};
pub(crate) use sanitized::sanitized;

use crate::language::{BuildError, Program, Request, Runner, Syntax};
use crate::process::{Limits, ProcessError, Run};

/// Holds the number of steps allowed when a run starts, and the record when it has ended.
const RECORD_FILE: &str = ".observation";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unobservable {
    #[error("only C, C++, Java and Python sources can be observed")]
    Language,
    #[error("the observed build failed: {0}")]
    Build(#[from] BuildError),
    #[error("the compiler's output was not understood: {0}")]
    Output(&'static str),
}

/// Whether probes could see its integers overflow.
pub(crate) fn has_arithmetic_probes(program: &Program) -> bool {
    program.build_inputs().is_some_and(|inputs| matches!(inputs.syntax(), Syntax::C | Syntax::Java))
}

/// A program with probes.
#[derive(Clone)]
pub(crate) struct Observed {
    program: Program,
    lines: Arc<Lines>,
    steps_per_millisecond: u64,
}

impl Observed {
    pub(crate) fn build(program: &Program) -> Result<Self, Unobservable> {
        let build_inputs = program.build_inputs().ok_or(Unobservable::Language)?;
        let ((program, blocks), steps_per_millisecond) = match build_inputs.syntax() {
            Syntax::C => (native::build(build_inputs)?, native::STEPS_PER_MILLISECOND),
            Syntax::Java => (java::build(build_inputs)?, java::STEPS_PER_MILLISECOND),
            Syntax::Python => (python::build(build_inputs)?, python::STEPS_PER_MILLISECOND),
            _ => return Err(Unobservable::Language),
        };
        let lines = Arc::new(Lines::new(blocks, &build_inputs.code_and_strings().0));
        Ok(Self { program, lines, steps_per_millisecond })
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.lines
    }

    /// About how many steps an observed run takes in this time. Unlike a time limit, a limit on
    /// steps stops a run at the same place on every machine.
    pub(crate) fn steps_in(&self, milliseconds: u64) -> u64 {
        self.steps_per_millisecond.saturating_mul(milliseconds)
    }

    pub(crate) fn runner(&self) -> ProbedRunner {
        ProbedRunner(self.program.runner())
    }
}

/// Runs an observed program on input after input, for one thread.
pub(crate) struct ProbedRunner(Runner);

impl ProbedRunner {
    /// The run is cut short after `most_steps`. One that was killed leaves no observation.
    pub(crate) fn run(
        &mut self,
        stdin: &[u8],
        limits: Limits,
        most_steps: u64,
    ) -> Result<(Run, Option<Observation>), ProcessError> {
        let most_steps = i64::try_from(most_steps).unwrap_or(i64::MAX).to_le_bytes();
        let files = [(RECORD_FILE, &most_steps[..])];
        let run =
            self.0.run(&Request { files: &files, warm: true, ..Request::new(stdin, limits) })?;
        let record = self.0.collect_after(&run, RECORD_FILE);
        Ok((run, record.and_then(|record| record::read(&record))))
    }
}
