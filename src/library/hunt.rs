//! Hunting and shrinking in this process, with solutions as closures.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::generate::{GenerateError, Generator, SizeClass, schedule};
use crate::shrink::{Probe, shrink};
use crate::spec::{Input, Spec};

/// A search for a small input on which something fails. The same settings repeat it exactly.
///
/// The closures run on the caller's thread, with no limit on time or memory.
#[derive(Clone, Debug)]
pub struct Hunt {
    generator: Generator,
    seed: u64,
    cases: u64,
    largest: SizeClass,
}

/// An input on which a solution differs from the reference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample<T> {
    /// The simplest such input that was found.
    pub input: Input,
    /// The reference's answer.
    pub expected: T,
    /// The solution's answer, or the message that it panicked with.
    pub actual: Result<T, String>,
}

impl Hunt {
    /// A hunt with seed 0 through 1,000 inputs of all sizes, small ones first.
    ///
    /// # Errors
    ///
    /// As for [`Generator::new`].
    pub fn new(spec: &Spec) -> Result<Hunt, GenerateError> {
        Ok(Hunt {
            generator: Generator::new(spec)?,
            seed: 0,
            cases: 1000,
            largest: SizeClass::Max,
        })
    }

    /// Chooses other inputs.
    #[must_use]
    pub fn seed(self, seed: u64) -> Hunt {
        Hunt { seed, ..self }
    }

    /// How many inputs to try before giving up.
    #[must_use]
    pub fn cases(self, cases: u64) -> Hunt {
        Hunt { cases, ..self }
    }

    /// Leaves out the larger classes, for a slow reference. See also [`Spec::narrowed`].
    #[must_use]
    pub fn up_to(self, largest: SizeClass) -> Hunt {
        Hunt { largest, ..self }
    }

    fn inputs(&self) -> impl Iterator<Item = Result<Input, GenerateError>> {
        let turns = (0..)
            .map(schedule)
            .filter(|(class, _)| *class <= self.largest);
        (0..self.cases)
            .zip(turns)
            .map(|(_, (class, index))| self.generator.input(self.seed, class, index))
    }

    /// The simplest input found for which `fails` is true, or `None` if it was true for none.
    ///
    /// # Errors
    ///
    /// As for [`Generator::input`].
    pub fn find(
        &self,
        mut fails: impl FnMut(&Input) -> bool,
    ) -> Result<Option<Input>, GenerateError> {
        let first = self
            .inputs()
            .find(|input| input.as_ref().map_or(true, &mut fails))
            .transpose()?;
        Ok(first.map(|input| self.shrink(input, fails)))
    }

    /// Shrinks an input for which `fails` is true. One that the spec does not allow is returned as it is.
    pub fn shrink(&self, input: Input, mut fails: impl FnMut(&Input) -> bool) -> Input {
        let mut test = |candidate: &Input| {
            if fails(candidate) {
                Probe::Fails
            } else {
                Probe::Passes
            }
        };
        shrink(&self.generator, input, self.seed, &mut test).input
    }

    /// The simplest input found on which `solution` panics or differs from `reference`.
    ///
    /// A wrong answer shrinks to a wrong answer and a panic to a panic. A panic of `reference` is not caught.
    ///
    /// # Errors
    ///
    /// As for [`Generator::input`].
    pub fn compare<T: PartialEq>(
        &self,
        mut reference: impl FnMut(&Input) -> T,
        mut solution: impl FnMut(&Input) -> T,
    ) -> Result<Option<Counterexample<T>>, GenerateError> {
        let mut best: Option<Counterexample<T>> = None;
        self.find(|input| {
            let expected = reference(input);
            let actual = catch_unwind(AssertUnwindSafe(|| solution(input)))
                .map_err(|panic| message(&*panic));
            let same_kind = best
                .as_ref()
                .is_none_or(|best| best.actual.is_ok() == actual.is_ok());
            let fails = same_kind && actual.as_ref() != Ok(&expected);
            if fails
                && best
                    .as_ref()
                    .is_none_or(|best| input.compare(&best.input).is_lt())
            {
                best = Some(Counterexample {
                    input: input.clone(),
                    expected,
                    actual,
                });
            }
            fails
        })?;
        Ok(best)
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("a panic with no message").to_owned()
}

impl<T: fmt::Debug> fmt::Display for Counterexample<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "input:\n{}expected: {:?}\n", self.input, self.expected)?;
        match &self.actual {
            Ok(actual) => write!(f, "actual: {actual:?}"),
            Err(message) => write!(f, "panicked: {message}"),
        }
    }
}
