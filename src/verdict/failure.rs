//! A failure, what tells it from another, and how it is put in words.

use std::time::Duration;

use super::Attempt;
use crate::oracle::Test;
use crate::outcome::Verdict;
use crate::process::{Ending, Limits, Run};
use crate::run::Solution;

/// Runs in search of a like failure get so many times what the failure took, or this share of the
/// limit. A hang shows under any limit, so its share is smaller.
const LIKE_TIME_FACTOR: u32 = 4;
const LIKE_TIME_SHARE: u32 = 10;
const HANG_TIME_SHARE: u32 = 40;
/// They never get less than a tiny input may take on a busy machine.
const LEAST_WARM_TIME: Duration = Duration::from_millis(40);
const LEAST_COLD_TIME: Duration = Duration::from_millis(200);
const LIKE_FLOOD_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Failure {
    /// The attempt's own verdict, or `Flaky`.
    pub verdict: Verdict,
    pub test: Test,
    pub attempt: Attempt,
}

/// A failure's kind and place. Shrinking keeps both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    verdict: Verdict,
    /// For a crash: the signal or exit code, and the line and the error's name if the run tells them.
    ending: Option<Ending>,
    place: Option<(String, u32, String)>,
    is_deadlock: bool,
}

impl Signature {
    pub fn of(solution: &Solution, attempt: &Attempt) -> Self {
        match attempt.verdict {
            Verdict::RuntimeError => Self::of_crash(solution, &attempt.run),
            verdict => Self {
                verdict,
                ending: None,
                place: None,
                is_deadlock: attempt.run.is_deadlocked(),
            },
        }
    }

    pub fn of_crash(solution: &Solution, run: &Run) -> Self {
        // The stack runs out at whichever line of the recursion comes next.
        let site = solution.crash_site(run).filter(|_| !overflowed_its_stack(run));
        let place = site.map(|site| {
            let name = site.message.split(|c: char| c == ':' || c.is_ascii_digit()).next();
            (site.file, site.line, name.unwrap_or_default().trim_end_matches([' ', '-']).to_owned())
        });
        Self { verdict: Verdict::RuntimeError, ending: Some(run.ending), place, is_deadlock: false }
    }

    pub fn has_place(&self) -> bool {
        self.place.is_some()
    }
}

impl Failure {
    pub fn new(test: Test, attempt: Attempt) -> Self {
        Self { verdict: attempt.verdict, test, attempt }
    }

    pub fn flaky(test: Test, attempt: Attempt) -> Self {
        Self { verdict: Verdict::Flaky, test, attempt }
    }

    pub fn overflowed_its_stack(&self) -> bool {
        overflowed_its_stack(&self.attempt.run)
    }

    /// A standard input on which the solution, run by itself, fails in the same way. After a
    /// dialogue that is what it was told, which ends too early for all but a crash.
    pub fn standard_input(&self) -> Option<&str> {
        match &self.attempt.run.dialogue {
            None => Some(&self.test.case.text),
            Some(_) if self.attempt.verdict != Verdict::RuntimeError => None,
            Some(dialogue) => str::from_utf8(&dialogue.told).ok(),
        }
    }

    /// Limits under which an input like this one costs little, even if it hangs or floods.
    pub fn hurried_limits(&self, solution: &Solution) -> Limits {
        let least = if solution.is_warm() { LEAST_WARM_TIME } else { LEAST_COLD_TIME };
        let (limit, took) = (solution.limits.cpu, self.attempt.run.cpu);
        match self.attempt.verdict {
            Verdict::TimeLimit => solution.hurried((limit / HANG_TIME_SHARE).max(least)),
            Verdict::OutputLimit => Limits { output: LIKE_FLOOD_BYTES, ..solution.limits },
            _ => solution
                .hurried((took * LIKE_TIME_FACTOR).max(limit / LIKE_TIME_SHARE).max(least * 2)),
        }
    }

    /// How the failing run ended, where the verdict alone does not say.
    pub fn reason(&self, solution: &Solution) -> Option<String> {
        let (run, limits) = (&self.attempt.run, solution.limits);
        let how = match self.attempt.verdict {
            _ if run.is_deadlocked() => String::new(),
            Verdict::TimeLimit if !solution.is_outside() => "it never ends".to_owned(),
            Verdict::TimeLimit => time_out(run, limits.cpu),
            Verdict::MemoryLimit => {
                format!("it needs more than the limit of {} MB", limits.memory >> 20)
            }
            Verdict::OutputLimit => {
                format!("it wrote more than the limit of {} MB", limits.output >> 20)
            }
            Verdict::RuntimeError if run.ending != Ending::Exited(0) => run.ending.to_string(),
            _ => String::new(),
        };
        let said = [how.as_str(), &self.attempt.objection];
        let how = said.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ");
        if self.verdict != self.attempt.verdict {
            let kind = self.attempt.verdict.name();
            let how = if how.is_empty() { how } else { format!(" ({how})") };
            return Some(format!(
                "on this input it sometimes passes and sometimes gets {kind}{how}"
            ));
        }
        (!how.is_empty()).then_some(how)
    }
}

fn time_out(run: &Run, limit: Duration) -> String {
    let (cpu, wall, seconds) = (run.cpu.as_secs_f64(), run.wall.as_secs_f64(), limit.as_secs_f64());
    if run.cpu < limit {
        format!("it waited for {wall:.1} s, using only {cpu:.2} s of its {seconds} s")
    } else if run.ending == Ending::TimeLimit {
        format!("it was stopped after {cpu:.2} s; the limit is {seconds} s")
    } else if run.cpu <= limit * 2 {
        format!("it took {cpu:.2} s; the limit is {seconds} s, so a faster judge may accept it")
    } else {
        format!("it took {cpu:.2} s; the limit is {seconds} s")
    }
}

fn overflowed_its_stack(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let signs = ["StackOverflowError", "Maximum call stack", "RecursionError", "stack-overflow"];
    signs.iter().any(|sign| stderr.contains(sign))
}
