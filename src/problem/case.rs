//! One valid input, and where it came from.

use std::fmt;

use crate::spec::Input;

/// Up to this many bytes, a person can follow an input and only a hang explains a time-out on it.
const LONGEST_SMALL: usize = 1 << 10;
/// Above this many bytes, reading an input costs more than starting a process.
const LONGEST_SHORT: usize = 16 << 10;

#[derive(Clone, Debug)]
pub struct Case {
    /// The clean form, which every program receives.
    pub text: String,
    /// Present when the problem has a spec, or a draft that fits.
    pub parsed: Option<Input>,
    pub origin: Origin,
    /// The answer that the problem's author gave, which outranks the reference's.
    pub official_answer: Option<String>,
}

/// How sure it is that the statement allows an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legality {
    Sure,
    /// The validator accepts it, but the problem's own generators may keep promises that the
    /// validator does not check.
    ByValidatorAlone,
    /// It only looks like the samples.
    Guessed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Sample(String),
    Test(String),
    Corpus(String),
    /// The input with this index of a source.
    Generated(Label, u64),
    /// A file that the user named, or a step of shrinking.
    Given(String),
    /// What the hunt before this one found, and did not save.
    LastCounterexample,
}

/// How reports speak of a source of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// Names one input, as in `slow search 3`.
    pub name: &'static str,
    /// The key under which its inputs are counted.
    pub class: &'static str,
}

impl Legality {
    /// That of this case, where `self` is that of the inputs which we make ourselves.
    pub fn of(self, case: &Case) -> Self {
        match case.origin {
            Origin::Generated(label, _) if label != Label::OF_A_GENERATOR => self,
            Origin::LastCounterexample => self,
            _ => Self::Sure,
        }
    }
}

impl Label {
    /// What the problem's own generator programs print.
    pub const OF_A_GENERATOR: Self = Self::new("generated");

    pub const fn new(name: &'static str) -> Self {
        Self { name, class: name }
    }
}

impl Case {
    pub fn parsed(input: Input, origin: Origin) -> Self {
        Self { text: input.text(), parsed: Some(input), origin, official_answer: None }
    }

    pub fn unparsed(text: String, origin: Origin) -> Self {
        Self { text, parsed: None, origin, official_answer: None }
    }

    pub fn is_small(&self) -> bool {
        self.text.len() <= LONGEST_SMALL
    }

    pub fn is_long(&self) -> bool {
        self.text.len() > LONGEST_SHORT
    }

    /// "R=100 C=2 M=1", or the length where there is no spec.
    pub fn size(&self) -> String {
        let sizes = self.parsed.iter().flat_map(Input::sizes);
        let named: Vec<String> = sizes.map(|(name, value)| format!("{name}={value}")).collect();
        if named.is_empty() {
            crate::text::counted(self.text.len() as u64, "byte")
        } else {
            named.join(" ")
        }
    }
}

impl Origin {
    /// Whether the input is one of the problem's own samples and tests.
    pub fn is_official(&self) -> bool {
        matches!(self, Self::Sample(_) | Self::Test(_))
    }

    /// The key under which a generated input is counted.
    pub fn class(&self) -> Option<&'static str> {
        match self {
            Self::Generated(label, _) => Some(label.class),
            _ => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sample(name) => write!(f, "sample {name}"),
            Self::Test(name) => write!(f, "test {name}"),
            Self::Corpus(id) => write!(f, "corpus {id}"),
            Self::Generated(label, index) => write!(f, "{} {index}", label.name),
            Self::Given(name) => f.write_str(name),
            Self::LastCounterexample => f.write_str("the last counterexample"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guessed_input_stays_a_guess_in_the_next_hunt() {
        let of = |origin| Legality::Guessed.of(&Case::unparsed("1\n".into(), origin));
        assert_eq!(of(Origin::LastCounterexample), Legality::Guessed);
        assert_eq!(of(Origin::Sample("1".into())), Legality::Sure);
    }
}
