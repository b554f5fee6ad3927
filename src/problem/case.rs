//! One valid input, and where it came from.

use std::fmt;

use crate::generate::SizeClass;
use crate::spec::Input;

#[derive(Clone, Debug)]
pub struct Case {
    /// The clean form, which every program receives.
    pub text: String,
    /// Present when the problem has a spec.
    pub parsed: Option<Input>,
    pub origin: Origin,
    /// The answer that the problem's author gave, which outranks the reference's.
    pub official_answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Sample(String),
    Test(String),
    Corpus(String),
    Generated(Stream, u64),
    /// A file that the user named, or a step of shrinking.
    Given(String),
}

/// A numbered series of generated inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Sized(SizeClass),
    /// Large structured inputs, and mutations of the slowest so far.
    Slow,
    /// The output of the problem's generator programs.
    Program,
    /// Mutations of the problem's tests.
    Mutated,
}

impl Stream {
    /// The name under which its inputs are counted.
    pub fn size_name(self) -> &'static str {
        match self {
            Self::Sized(class) => class.name(),
            Self::Slow => SizeClass::Max.name(),
            Self::Program => "generated",
            Self::Mutated => "mutated",
        }
    }
}

impl Case {
    pub fn parsed(input: Input, origin: Origin) -> Self {
        Self { text: input.text(), parsed: Some(input), origin, official_answer: None }
    }

    pub fn unparsed(text: String, origin: Origin) -> Self {
        Self { text, parsed: None, origin, official_answer: None }
    }

    /// Small enough that only a hang explains a time-out on it.
    pub fn is_small(&self) -> bool {
        self.text.len() <= 1024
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

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sample(name) => write!(f, "sample {name}"),
            Self::Test(name) => write!(f, "test {name}"),
            Self::Corpus(id) => write!(f, "corpus {id}"),
            Self::Generated(Stream::Slow, index) => write!(f, "slow search {index}"),
            Self::Generated(stream, index) => write!(f, "{} {index}", stream.size_name()),
            Self::Given(name) => f.write_str(name),
        }
    }
}

impl Origin {
    /// Whether it is one of the generated inputs that may reach the limits.
    pub fn is_full_size(&self) -> bool {
        matches!(self, Self::Generated(Stream::Slow | Stream::Sized(SizeClass::Max), _))
    }
}
