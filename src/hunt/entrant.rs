//! A solution under test, and single runs of it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::Result;
use crate::judge::{Executable, Request};
use crate::outcome::Verdict;
use crate::parallel::lock;
use crate::problem::{Jury, ProgramRef, Question};
use crate::process::{Ending, Limits, Run};

pub struct Entrant {
    pub source: ProgramRef,
    pub executable: Executable,
    pub limits: Limits,
    /// Under sanitizers, time and memory say nothing about the solution.
    pub sanitized: bool,
    warm: AtomicBool,
    audits: Mutex<Audits>,
    notes: Mutex<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Warm if the solution still runs warm.
    Fast,
    Cold,
    /// Cold, with nothing else running.
    Alone,
}

/// One run, and what it would mean if it were repeated.
pub struct Attempt {
    pub run: Run,
    pub verdict: Verdict,
    /// What the checker said of a wrong answer.
    pub objection: String,
}

/// The time that warm runs have earned for cold ones.
#[derive(Default)]
struct Audits {
    credit: Duration,
    price: Option<Duration>,
}

impl Entrant {
    pub fn new(
        source: ProgramRef,
        executable: Executable,
        limits: Limits,
        sanitized: bool,
    ) -> Self {
        let program = executable.program();
        Self {
            warm: AtomicBool::new(program.is_some_and(|program| program.can_run_warm())),
            notes: Mutex::new(
                program.map(|program| program.warnings().to_vec()).unwrap_or_default(),
            ),
            audits: Mutex::default(),
            source,
            executable,
            limits,
            sanitized,
        }
    }

    pub fn is_outside(&self) -> bool {
        self.executable.program().is_some()
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    pub fn go_cold(&self, question: &Question) {
        if self.warm.swap(false, Ordering::Relaxed) {
            self.note(format!(
                "it behaved differently warm and cold on {}, so it ran cold from there on",
                question.case.origin
            ));
        }
    }

    pub fn note(&self, note: String) {
        let mut notes = lock(&self.notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn notes(&self) -> Vec<String> {
        lock(&self.notes).clone()
    }

    /// Whether the warm run that just took `took` should also be made cold. The first always is.
    pub fn is_due_an_audit(&self, took: Duration) -> bool {
        let mut audits = lock(&self.audits);
        audits.credit += took / 12;
        let price = audits.price.unwrap_or_default();
        let is_due = audits.credit >= price;
        if is_due {
            audits.credit -= price;
        }
        is_due
    }

    pub fn record_audit(&self, took: Duration) {
        // Starting the process costs about as much again as its own wall time shows.
        lock(&self.audits).price = Some(took + Duration::from_millis(1));
    }

    /// The solution's limits with less time, for runs that give no verdict.
    pub fn hurried(&self, cpu: Duration) -> Limits {
        let cpu = cpu.min(self.limits.cpu);
        let wall = (cpu * 3 + Duration::from_millis(200)).min(self.limits.wall);
        Limits { cpu, wall, ..self.limits }
    }

    pub fn attempt(
        &self,
        jury: &Jury,
        question: &Question,
        limits: Limits,
        manner: Manner,
    ) -> Result<Attempt> {
        let answer_length = question.answer.as_ref().map_or(0, |answer| answer.bytes.len() as u64);
        let limits = Limits { output: limits.output.max(answer_length * 2), ..limits };
        let warm = manner == Manner::Fast && self.is_warm();
        let request = Request { warm, ..Request::new(question.case.text.as_bytes(), limits) };
        let run = match manner {
            Manner::Alone => self.executable.run_alone(&request)?,
            _ => self.executable.run(&request)?,
        };
        self.assess(jury, question, run)
    }

    pub fn assess(&self, jury: &Jury, question: &Question, run: Run) -> Result<Attempt> {
        // A run may have been given more than its limit, to learn how long it takes.
        let overran = self.is_outside() && run.cpu > self.limits.cpu;
        let mut objection = None;
        let verdict = match run.ending {
            Ending::MemoryLimit => Verdict::MemoryLimit,
            Ending::OutputLimit => Verdict::OutputLimit,
            Ending::TimeLimit => Verdict::TimeLimit,
            _ if overran => Verdict::TimeLimit,
            Ending::Exited(0) => {
                if let Some(answer) = &question.answer {
                    objection = jury.objection(&question.case, answer, &run.stdout)?;
                }
                if objection.is_some() { Verdict::WrongAnswer } else { Verdict::Passed }
            }
            _ => Verdict::RuntimeError,
        };
        Ok(Attempt { run, verdict, objection: objection.unwrap_or_default() })
    }
}
