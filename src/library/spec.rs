//! A spec with its generator and shrinker.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Error, Input};
use crate::generate::{self, Generator, SizeClass};
use crate::shrink::{self, Probe};
use crate::spec;

/// Draws for one input, before the spec is taken to have none of that size.
const ATTEMPTS: u64 = 200;

/// How large a generated input may be. The exact sizes may change between versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Size {
    /// Every size variable is within about 6 of its lowest value.
    Tiny,
    /// Small enough to read.
    Small,
    /// Up to some thousands of values.
    Medium,
    /// Inputs on the spec's limits, full-size ones among them.
    Max,
}

impl Size {
    fn class(self) -> SizeClass {
        match self {
            Self::Tiny => SizeClass::Tiny,
            Self::Small => SizeClass::Small,
            Self::Medium => SizeClass::Medium,
            Self::Max => SizeClass::Max,
        }
    }

    /// The classes and indices of a hunt's inputs, in order, up to this size.
    pub(super) fn schedule(self) -> impl Iterator<Item = (SizeClass, u64)> {
        ((0..).map(generate::schedule)).filter(move |(class, _)| *class <= self.class())
    }
}

type Check = Arc<dyn Fn(&Input) -> bool + Send + Sync>;

/// A description of a problem's input, from which inputs are validated, generated and shrunk.
///
/// Cloning one is cheap.
#[derive(Clone)]
pub struct Spec {
    parsed: spec::Spec,
    generator: Arc<Generator>,
    check: Check,
}

impl Spec {
    /// Parses a spec.
    ///
    /// # Errors
    ///
    /// If the spec is malformed or cannot be satisfied, or if it has a `check` clause: the library
    /// runs no programs, so such a spec needs [`Spec::parse_with_check`].
    pub fn parse(text: &str) -> Result<Self, Error> {
        let spec = Self::parse_with_check(text, |_| true)?;
        match spec.parsed.checks().first() {
            None => Ok(spec),
            Some(path) => Err(Error(format!(
                "the library cannot run `check \"{path}\"`; \
                 give that condition as a closure to `Spec::parse_with_check`"
            ))),
        }
    }

    /// Parses a spec whose inputs must also satisfy `check`, which stands in for any `check` clauses.
    ///
    /// Inputs are filtered by it, so it should hold for a fair share of them.
    ///
    /// # Errors
    ///
    /// If the spec is malformed or cannot be satisfied.
    pub fn parse_with_check(
        text: &str,
        check: impl Fn(&Input) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::new(spec::Spec::parse(text).map_err(Error::new)?, Arc::new(check))
    }

    fn new(parsed: spec::Spec, check: Check) -> Result<Self, Error> {
        let generator = Arc::new(Generator::new(&parsed).map_err(Error::new)?);
        Ok(Self { parsed, generator, check })
    }

    /// This spec with further clauses, such as `n <= 8` for a slow reference.
    ///
    /// # Errors
    ///
    /// If the clauses are malformed, or leave no valid input.
    pub fn narrowed(&self, clauses: &str) -> Result<Self, Error> {
        let parsed = self.parsed.narrowed(clauses).map_err(Error::new)?;
        Self::new(parsed, Arc::clone(&self.check))
    }

    /// What is allowed but likely a slip, such as a bound of 105 where 10^5 was pasted.
    pub fn warnings(&self) -> Vec<String> {
        self.parsed.warnings().iter().map(ToString::to_string).collect()
    }

    /// Reads and validates an input. Blank lines, tabs and carriage returns are forgiven.
    ///
    /// # Errors
    ///
    /// If the input is invalid. The message names the line, the value and the broken promise.
    pub fn read(&self, text: &str) -> Result<Input, Error> {
        let input = Input(self.parsed.read(text).map_err(Error::new)?);
        self.checked(input).ok_or_else(|| Error::new("the check rejects this input"))
    }

    /// One valid input. The same arguments give the same input, within one version of this crate.
    ///
    /// # Errors
    ///
    /// If no valid input of that size turns up, as where the check hardly ever holds.
    pub fn generate(&self, size: Size, seed: u64) -> Result<Input, Error> {
        // The first inputs of a class are its fixed corners, so the index varies with the seed too.
        self.draw(seed, size.class(), seed % 1024)
    }

    /// An input that is as large as the spec allows, for measuring time and memory.
    ///
    /// # Errors
    ///
    /// As for [`Spec::generate`].
    pub fn generate_largest(&self, seed: u64) -> Result<Input, Error> {
        self.draw(seed, SizeClass::Max, 0)
    }

    /// The simplest input found that `fails`, starting from one that does.
    ///
    /// `fails` sees only valid inputs, and none of them twice.
    ///
    /// # Errors
    ///
    /// If `input` is not valid under this spec, or does not fail.
    pub fn shrink(
        &self,
        input: &Input,
        mut fails: impl FnMut(&Input) -> bool,
    ) -> Result<Input, Error> {
        // The input may come from another spec, such as the one that this narrows.
        let start = self.read(&input.text())?;
        if !fails(&start) {
            return Err(Error::new("the input to shrink does not fail"));
        }
        Ok(self.shrink_by(start, 0, |input| Some(fails(input))))
    }

    /// As [`Spec::shrink`], but `fails` may end the search by giving no answer.
    pub(super) fn shrink_by(
        &self,
        start: Input,
        seed: u64,
        mut fails: impl FnMut(&Input) -> Option<bool>,
    ) -> Input {
        let mut test = |candidate: &spec::Input| match self
            .checked(Input(candidate.clone()))
            .map(|input| fails(&input))
        {
            None => Probe::Invalid,
            Some(None) => Probe::Stop,
            Some(Some(true)) => Probe::Fails,
            Some(Some(false)) => Probe::Passes,
        };
        Input(shrink::shrink(&self.generator, start.0, seed, &mut test).input)
    }

    pub(super) fn draw(&self, seed: u64, class: SizeClass, index: u64) -> Result<Input, Error> {
        for attempt in 0..ATTEMPTS {
            let seed = if attempt == 0 { seed } else { crate::random::mix(seed, attempt.into()) };
            let built = self.generator.input(seed, class, index);
            if let Some(input) = self.checked(Input(built.map_err(Error::new)?)) {
                return Ok(input);
            }
        }
        Err(Error(format!("the check held for none of {ATTEMPTS} inputs")))
    }

    fn checked(&self, input: Input) -> Option<Input> {
        (self.check)(&input).then_some(input)
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.parsed.fmt(formatter)
    }
}
