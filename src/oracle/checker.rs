//! Outside checkers, for problems with many right answers.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::judge::Convention;
use crate::process::{Ending, Run};
use crate::run::{Executable, Request, describe_ending, last_words, part_limits};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
pub(super) const ICPC_MESSAGE: &str = "feedback/judgemessage.txt";
const TESTLIB_POINTS: i32 = 7;

/// What the exit code of a checker or an interactor means.
pub(super) enum Ruling {
    Accepted,
    Rejected,
    Points,
    Failed,
}

impl Ruling {
    pub(super) fn of(convention: Convention, ending: Ending) -> Self {
        match (convention, ending) {
            _ if ending == Ending::Exited(accepting_code(convention)) => Self::Accepted,
            // Wrong answer, bad format, extra output, output that ends early.
            (Convention::Testlib, Ending::Exited(1 | 2 | 4 | 8))
            | (Convention::Icpc, Ending::Exited(ICPC_REJECTED)) => Self::Rejected,
            (Convention::Testlib, Ending::Exited(TESTLIB_POINTS)) => Self::Points,
            _ => Self::Failed,
        }
    }
}

pub(super) fn accepting_code(convention: Convention) -> i32 {
    match convention {
        Convention::Testlib => 0,
        Convention::Icpc => ICPC_ACCEPTED,
    }
}

/// An uncaught exception gives the exit code 1, which to testlib means a wrong answer.
pub(super) fn has_thrown(stderr: &str) -> bool {
    ["Traceback (most recent call last)", "Exception in thread \"main\""]
        .iter()
        .any(|sign| stderr.contains(sign))
}

pub struct Checker {
    executable: Executable,
    args: Vec<String>,
    convention: OnceLock<Convention>,
    trims_outputs: bool,
    has_accepted: AtomicBool,
}

impl Checker {
    /// Without a `convention`, the checker's answer to a right output tells which it follows.
    pub fn new(executable: Executable, args: Vec<String>, convention: Option<Convention>) -> Self {
        let convention = convention.map(OnceLock::from).unwrap_or_default();
        Self { executable, args, convention, trims_outputs: false, has_accepted: false.into() }
    }

    /// testcase.ac takes the blanks off the ends of lines, and its checkers count on that.
    pub fn trimming_outputs(self, trims_outputs: bool) -> Self {
        Self { trims_outputs, ..self }
    }

    fn as_handed_over<'o>(&self, output: &'o [u8]) -> Cow<'o, [u8]> {
        if !self.trims_outputs {
            return output.into();
        }
        let lines = output.trim_ascii_end().split(|&byte| byte == b'\n');
        lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n').into()
    }

    /// The checker's objection to `output`, if it has one.
    pub fn objection(&self, input: &str, answer: &[u8], output: &[u8]) -> Result<Option<String>> {
        // A checker that judges alone gets no answer, and may crash on that in either convention.
        let convention = self.convention(input, if answer.is_empty() { output } else { answer })?;
        let run = self.call(convention, input, answer, output)?;
        // Many checkers throw on a malformed output. With a jury's answer `must_accept` tells
        // them from one that throws on everything; with none, only an earlier acceptance does.
        let may_be_broken = || {
            (answer.is_empty() || answer == output)
                && !self.has_accepted.load(Ordering::Relaxed)
                && has_thrown(&String::from_utf8_lossy(&run.stderr))
        };
        match Ruling::of(convention, run.ending) {
            Ruling::Accepted => {
                self.has_accepted.store(true, Ordering::Relaxed);
                Ok(None)
            }
            Ruling::Rejected if !may_be_broken() => Ok(Some(last_words(&run))),
            Ruling::Points => Err(Error::usage(
                "the checker gives points, and scoring problems are not supported",
            )),
            Ruling::Rejected | Ruling::Failed => {
                let message = format!("the checker failed: {}", describe_ending(&run));
                Err(Error::broken(message, Some(input)))
            }
        }
    }

    /// A checker that rejects the expected answer itself proves nothing about a solution.
    pub fn must_accept(&self, input: &str, answer: &[u8]) -> Result<()> {
        match self.objection(input, answer, answer)? {
            None => Ok(()),
            Some(objection) => {
                let message = format!("the checker rejects the expected answer: {objection}");
                Err(Error::broken(message, Some(input)))
            }
        }
    }

    fn convention(&self, input: &str, answer: &[u8]) -> Result<Convention> {
        if let Some(&known) = self.convention.get() {
            return Ok(known);
        }
        let found = match self.call(Convention::Icpc, input, answer, answer)?.ending {
            Ending::Exited(ICPC_ACCEPTED | ICPC_REJECTED) => Convention::Icpc,
            _ => Convention::Testlib,
        };
        Ok(*self.convention.get_or_init(|| found))
    }

    fn call(&self, style: Convention, input: &str, answer: &[u8], output: &[u8]) -> Result<Run> {
        let (answer, output) = (&*self.as_handed_over(answer), &*self.as_handed_over(output));
        let (input, answer) = (("input", input.as_bytes()), ("answer", answer));
        let (files, stdin) = match style {
            Convention::Testlib => ([input, ("output", output), answer], &[][..]),
            Convention::Icpc => ([input, answer, ("feedback/", &[][..])], output),
        };
        let names = files.iter().map(|(name, _)| name.to_string());
        let args: Vec<String> = names.chain(self.args.iter().cloned()).collect();
        // Only a cold run leaves its files, and with them an ICPC checker's message.
        let warm = style == Convention::Testlib;
        let request =
            Request { args: &args, files: &files, warm, ..Request::new(stdin, part_limits()) };
        self.executable.run_with_log(&request, ICPC_MESSAGE)
    }
}
