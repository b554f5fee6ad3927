//! Why a solution fails: a named fault, the line that crashes, the values that matter.

use std::time::{Duration, Instant};

use super::entrant::{Entrant, Manner};
use super::minimise::hurried_limits;
use super::ruling::Failure;
use super::{Hunt, dependence};
use crate::diagnose::{self, Answer};
use crate::error::{Error, Result};
use crate::judge::{Executable, Request};
use crate::language::CrashSite;
use crate::outcome::{CrashLine, Explanation, NamedFault, Verdict};
use crate::problem::{Case, Effort, Origin};
use crate::process::{Ending, Limits};

/// Varying values is a nicety, so it is dropped where runs are slow.
const DEPENDENCE_BUDGET: Duration = Duration::from_secs(3);

impl Hunt<'_> {
    /// `found` is the input on which the solution first failed.
    pub(super) fn explain(&self, entrant: &Entrant, failure: &Failure, found: &str) -> Explanation {
        self.observer.working_on(&format!("looking for the cause in {}", entrant.source.name));
        let limits = hurried_limits(entrant, failure);
        let depends_on = || self.dependence(entrant, failure, limits).unwrap_or_default();
        match failure.verdict {
            Verdict::WrongAnswer | Verdict::RuntimeError => {}
            // A time-out that shrank is a hang, which shows under any limit.
            Verdict::TimeLimit if failure.question.case.text != found || !entrant.is_outside() => {
                return Explanation { depends_on: depends_on(), ..Explanation::default() };
            }
            _ => return Explanation::default(),
        }
        let diagnosis = self.diagnosis(entrant, &[&failure.question.case.text, found]);
        // A wrong answer that a known fault explains is not worth a second build.
        let wants_line = failure.verdict == Verdict::RuntimeError || diagnosis.is_empty();
        let site = wants_line.then(|| self.crash_site(entrant, failure)).flatten();
        Explanation {
            diagnosis,
            crash: site.map(|CrashSite { file, line, code, message }| CrashLine {
                file,
                line,
                code,
                message,
            }),
            depends_on: depends_on(),
        }
    }

    fn diagnosis(&self, entrant: &Entrant, failing: &[&str]) -> Vec<NamedFault> {
        let Some(builtin) = self.jury.problem.builtin.filter(|_| self.jury.answers_in_process())
        else {
            return Vec::new();
        };
        let started = Instant::now();
        let mut run = |input: &str| {
            let request = Request {
                warm: entrant.is_warm(),
                ..Request::new(input.as_bytes(), entrant.limits)
            };
            let in_time = started.elapsed() < self.settings.shrink_time;
            match entrant.executable.run(&request).ok().filter(|_| in_time) {
                Some(run) if run.ending == Ending::Exited(0) => {
                    Answer::Printed(String::from_utf8_lossy(&run.stdout).into_owned())
                }
                Some(run) if matches!(run.ending, Ending::Exited(_) | Ending::Signaled(_)) => {
                    Answer::Crashed
                }
                _ => Answer::Stop,
            }
        };
        let named = |found: diagnose::Diagnosis| NamedFault {
            name: found.fault.name,
            sentence: found.fault.sentence,
            inputs: found.inputs,
            wrong: found.wrong,
        };
        diagnose::diagnose(builtin, failing, self.settings.seed, &mut run)
            .into_iter()
            .map(named)
            .collect()
    }

    /// From the run's own trace, or else from a run under sanitizers.
    fn crash_site(&self, entrant: &Entrant, failure: &Failure) -> Option<CrashSite> {
        let program = entrant.executable.program()?;
        let crashed = failure.verdict == Verdict::RuntimeError;
        let own = crashed.then(|| program.crash_site(&failure.attempt.run)).flatten();
        if own.is_some() || entrant.sanitized || !program.can_sanitize() {
            return own;
        }
        let sanitized: Executable =
            self.workshop.sanitized(self.jury.problem, &entrant.source).ok()?.ok()?;
        let input = failure.question.case.text.as_bytes();
        let run =
            sanitized.run(&Request::new(input, super::under_sanitizers(entrant.limits))).ok()?;
        sanitized.program().filter(|_| run.ending != Ending::Exited(0))?.crash_site(&run)
    }

    fn dependence(
        &self,
        entrant: &Entrant,
        failure: &Failure,
        limits: Limits,
    ) -> Result<Vec<String>> {
        let Some(input) =
            failure.question.case.parsed.as_ref().filter(|_| failure.question.case.is_small())
        else {
            return Ok(Vec::new());
        };
        let started = Instant::now();
        dependence::describe(input, &mut |changed| {
            if started.elapsed() > DEPENDENCE_BUDGET {
                return Err(Error::Interrupted);
            }
            let case = Case::parsed(changed, Origin::Given(String::new()));
            if self.jury.validity.refusal(&case.text)?.is_some() {
                return Ok(None);
            }
            let question = self.jury.question(case, Effort::Quick)?;
            let verdict = entrant.attempt(self.jury, &question, limits, Manner::Fast)?.verdict;
            let was_hurried = verdict == Verdict::TimeLimit && failure.verdict != verdict;
            let is_judged = question.answer.is_some() && !was_hurried;
            Ok(is_judged.then_some(verdict != Verdict::Passed))
        })
    }
}
