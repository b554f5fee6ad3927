//! Runs that end by a deadline, whatever their limits.

use std::time::{Duration, Instant};

use super::{Executable, Request, Runner, Solution};
use crate::error::Result;
use crate::language;
use crate::process::{Limits, Run};

/// The same solution, none of whose runs goes on for much longer than `time` from now.
pub fn ending_after(solution: &Solution, time: Duration) -> Solution {
    let runner = Deadlined { inner: solution.executable.clone(), end: Instant::now() + time };
    solution.with_executable(Executable::new(runner))
}

struct Deadlined {
    inner: Executable,
    end: Instant,
}

impl Deadlined {
    fn shortened<'r>(&self, request: &Request<'r>) -> Request<'r> {
        /// Enough for any short input, so that only a slow run is cut off.
        const LEAST_TIME: Duration = Duration::from_millis(500);
        let left = self.end.saturating_duration_since(Instant::now()).max(LEAST_TIME);
        let limits = Limits {
            cpu: request.limits.cpu.min(left),
            wall: request.limits.wall.min(left),
            ..request.limits
        };
        Request { limits, ..*request }
    }
}

impl Runner for Deadlined {
    fn run(&self, request: &Request) -> Result<Run> {
        self.inner.run(&self.shortened(request))
    }

    fn run_alone(&self, request: &Request) -> Result<Run> {
        self.inner.run_alone(&self.shortened(request))
    }

    fn can_run_warm(&self) -> bool {
        self.inner.can_run_warm()
    }

    fn program(&self) -> Option<&language::Program> {
        self.inner.program()
    }

    fn rest(&self) {
        self.inner.rest();
    }
}
