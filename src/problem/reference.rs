//! The right answer to an input: from a built-in simulation, or from an outside program.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::reach::{Reach, Weight};
use super::{Case, Origin, Stream};
use crate::builtin::Builtin;
use crate::corpus;
use crate::error::{Error, Result};
use crate::generate::SizeClass;
use crate::judge::{Executable, Request, describe_ending, part_limits, sharing_the_machine};
use crate::parallel::lock;
use crate::process::{Ending, Limits, Run};

/// Beyond this many steps of the naive simulation, the tuned solver stands in for it.
const AFFORDABLE_STEPS: u64 = 300_000;

/// How much an answer is worth waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// One input of thousands.
    Quick,
    /// A stored case.
    Fair,
    /// An answer that will be shown or saved: from the naive simulation, or a fresh process.
    Full,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub bytes: Vec<u8>,
    pub by_stand_in: bool,
}

impl Answer {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), by_stand_in: false }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

pub enum Reference {
    Builtin(Simulation),
    Outside(Box<OutsideReference>),
}

pub struct Simulation {
    builtin: &'static Builtin,
    /// The naive answers that took long, by case id: many submissions are slow on the same input.
    costly: Mutex<HashMap<String, Answer>>,
}

pub struct OutsideReference {
    name: String,
    executable: Executable,
    /// The longest wait for a stored case.
    patience: Duration,
    warm: AtomicBool,
    reach: Mutex<Reach>,
}

impl Reference {
    pub fn builtin(builtin: &'static Builtin) -> Self {
        Self::Builtin(Simulation { builtin, costly: Mutex::default() })
    }

    pub fn outside(name: &str, executable: Executable, time_limit: Duration) -> Self {
        let limits = Limits::new(time_limit, 0);
        let allowed = executable.program().map_or(limits, |program| program.allowance(limits));
        let file_name = name.rsplit('/').next().unwrap_or(name);
        Self::Outside(Box::new(OutsideReference {
            name: match executable.program() {
                Some(program) => format!("{file_name} {:.12}", program.digest()),
                None => name.to_owned(),
            },
            executable,
            patience: allowed.cpu.max(Duration::from_secs(3)),
            warm: AtomicBool::new(true),
            reach: Mutex::new(Reach::new()),
        }))
    }

    /// What the corpus records as the source of an answer.
    pub fn name(&self) -> &str {
        match self {
            Self::Builtin(_) => "built-in",
            Self::Outside(outside) => &outside.name,
        }
    }

    /// None when the input is beyond the reference's reach.
    pub fn answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        match self {
            Self::Builtin(simulation) => Ok(Some(simulation.answer(case, effort))),
            Self::Outside(outside) => outside.answer(case, effort),
        }
    }

    /// Stops running the reference warm, because a fresh process answered otherwise.
    pub fn go_cold(&self) {
        if let Self::Outside(outside) = self {
            outside.warm.store(false, Ordering::Relaxed);
        }
    }

    pub fn is_cold(&self) -> bool {
        !matches!(self, Self::Outside(outside) if outside.warm.load(Ordering::Relaxed))
    }

    /// The longest input answered, if others were too much.
    pub fn reach(&self) -> Option<String> {
        match self {
            Self::Builtin(_) => None,
            Self::Outside(outside) => lock(&outside.reach).limit().map(str::to_owned),
        }
    }
}

impl Simulation {
    fn answer(&self, case: &Case, effort: Effort) -> Answer {
        let naive = || Answer::new((self.builtin.reference)(&case.text));
        let is_tiny = matches!(case.origin, Origin::Generated(Stream::Sized(SizeClass::Tiny), _));
        if is_tiny || (self.builtin.reference_steps)(&case.text) <= AFFORDABLE_STEPS {
            naive()
        } else if effort == Effort::Full {
            let mut costly = lock(&self.costly);
            let known = costly.entry(corpus::id_of(&case.text));
            known.or_insert_with(|| sharing_the_machine(naive)).clone()
        } else {
            Answer { bytes: (self.builtin.tuned)(&case.text).into_bytes(), by_stand_in: true }
        }
    }
}

impl OutsideReference {
    fn answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        let weight = Weight::of(case);
        let Some(limits) = self.limits(weight, effort) else {
            return Ok(None);
        };
        let cold = Request::new(case.text.as_bytes(), limits);
        let warm = effort != Effort::Full && self.warm.load(Ordering::Relaxed);
        let mut run = self.executable.run(&Request { warm, ..cold })?;
        if run.warm && has_crashed(&run) {
            run = self.executable.run(&cold)?;
            self.warm.fetch_and(has_crashed(&run), Ordering::Relaxed);
        }
        if has_crashed(&run) {
            let how = format!("crashed ({})", describe_ending(&run));
            return Err(Error::Reference { how, at_random: false, input: case.text.clone() });
        }
        let mut reach = lock(&self.reach);
        if run.ending == Ending::Exited(0) {
            reach.record_answer(case, weight, run.wall);
            Ok(Some(Answer::new(run.stdout)))
        } else {
            reach.record_too_slow(weight, run.wall);
            Ok(None)
        }
    }

    fn limits(&self, weight: Weight, effort: Effort) -> Option<Limits> {
        let reach = lock(&self.reach);
        let generous = part_limits();
        let cpu = match effort {
            Effort::Quick if reach.is_worth_trying(weight) => reach.patience(weight, self.patience),
            Effort::Fair if !reach.is_known_slow(weight) => self.patience,
            Effort::Full => generous.cpu.max(self.patience),
            _ => return None,
        };
        Some(Limits::new(cpu, generous.memory))
    }
}

/// Running out of time or memory is what a brute force does; anything else is a fault.
fn has_crashed(run: &Run) -> bool {
    !matches!(
        run.ending,
        Ending::Exited(0) | Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit
    )
}
