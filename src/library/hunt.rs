//! A hunt within the caller's process, on solutions that are closures.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Error, Input, Size, Spec};

/// A hunt gives up once so many inputs in a row could not be made.
const MISSES: u64 = 20;

/// The settings of a search for a failing input. [`Spec::hunt`] makes one.
#[derive(Clone, Debug)]
#[must_use = "a hunt does nothing until `compare` or `find` is called"]
pub struct Hunt {
    spec: Spec,
    seed: u64,
    cases: u64,
    largest: Size,
}

/// A minimal input on which a solution departs from its reference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample<T> {
    /// The simplest input found.
    pub input: Input,
    /// The reference's answer.
    pub expected: T,
    /// The solution's answer, or the message that it panicked with.
    pub actual: Result<T, String>,
}

impl Spec {
    /// A hunt of 1,000 inputs up to [`Size::Medium`], with seed 0.
    pub fn hunt(&self) -> Hunt {
        Hunt { spec: self.clone(), seed: 0, cases: 1000, largest: Size::Medium }
    }
}

impl Hunt {
    /// Another seed gives other inputs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many inputs to try. Small ones come first.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// The largest size to generate.
    pub fn up_to(self, largest: Size) -> Self {
        Self { largest, ..self }
    }

    /// Looks for an input on which `solution` panics or answers differently, and shrinks it.
    ///
    /// A wrong answer shrinks only to a wrong answer, and a panic to a panic. A panic of the
    /// reference is not caught. Nothing limits time or memory.
    ///
    /// # Errors
    ///
    /// If valid inputs cannot be generated.
    pub fn compare<T: PartialEq>(
        &self,
        mut reference: impl FnMut(&Input) -> T,
        mut solution: impl FnMut(&Input) -> T,
    ) -> Result<Option<Counterexample<T>>, Error> {
        let mut judge = |input: &Input| {
            let expected = reference(input);
            let actual = catch_unwind(AssertUnwindSafe(|| solution(input))).map_err(message_of);
            (actual.as_ref() != Ok(&expected)).then(|| Counterexample {
                input: input.clone(),
                expected,
                actual,
            })
        };
        let Some(first) = self.first(&mut judge)? else {
            return Ok(None);
        };
        let (start, panicked) = (first.input.clone(), first.actual.is_err());
        // The answers are kept as they were seen, since a second run might not repeat them.
        let mut best = first;
        self.spec.shrink_by(start, self.seed, |input| {
            let failure = judge(input).filter(|failure| failure.actual.is_err() == panicked);
            let fails = failure.is_some();
            if let Some(simpler) = failure.filter(|_| input.0.compare(&best.input.0).is_lt()) {
                best = simpler;
            }
            Some(fails)
        });
        Ok(Some(best))
    }

    /// Looks for an input that `fails`, and shrinks it.
    ///
    /// # Errors
    ///
    /// If valid inputs cannot be generated.
    pub fn find(&self, mut fails: impl FnMut(&Input) -> bool) -> Result<Option<Input>, Error> {
        let first = self.first(|input| fails(input).then(|| input.clone()))?;
        Ok(first.map(|start| self.spec.shrink_by(start, self.seed, |input| Some(fails(input)))))
    }

    fn first<F>(&self, mut judge: impl FnMut(&Input) -> Option<F>) -> Result<Option<F>, Error> {
        let (mut tried, mut misses) = (0, 0);
        for (class, index) in self.largest.schedule() {
            if tried == self.cases {
                break;
            }
            match self.spec.draw(self.seed, class, index) {
                Ok(input) => match judge(&input) {
                    None => (tried, misses) = (tried + 1, 0),
                    failure => return Ok(failure),
                },
                Err(_) if misses < MISSES => misses += 1,
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

fn message_of(payload: Box<dyn Any + Send>) -> String {
    let fixed = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    fixed.or(formatted).unwrap_or("no message").to_owned()
}

impl<T: fmt::Debug> fmt::Display for Counterexample<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "input:\n{}expected: {:?}\n", self.input, self.expected)?;
        match &self.actual {
            Ok(answer) => write!(formatter, "actual: {answer:?}"),
            Err(message) => write!(formatter, "panicked: {message}"),
        }
    }
}
