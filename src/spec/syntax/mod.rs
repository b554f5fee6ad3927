//! A spec as it is written: the tree that the parser builds, before names have meanings.

mod clause;
mod expression;
mod lex;
mod line;
mod pattern;
mod stream;

pub(super) use line::parse;

use super::error::{Span, SpecError};
use super::operator::{Cmp, Op};

pub(super) type Parsed<T> = Result<T, SpecError>;

#[derive(Default)]
pub(super) struct Document {
    pub lines: Vec<Line>,
    pub clauses: Vec<Clause>,
    pub warnings: Vec<SpecError>,
}

#[derive(Clone)]
pub(super) struct Name {
    pub text: String,
    pub span: Span,
}

pub(super) enum Line {
    Row(Row),
    Repeat { head: Head, body: Vec<Line> },
    OneOf { span: Span, branches: Vec<Row> },
}

pub(super) struct Row {
    pub items: Vec<Item>,
    pub span: Span,
    /// Which line of the spec it stands on.
    pub line: usize,
}

pub(super) struct Head {
    pub repeats: Repeats,
    pub is_cases: bool,
    pub index: Option<Name>,
    pub span: Span,
}

pub(super) enum Repeats {
    Times(Term),
    /// Up to a line of these literals; up to the end of the file if there are none.
    Until(Vec<String>),
}

pub(super) enum Item {
    Scalar(Name),
    Array { name: Name, count: Term, index: Option<Name> },
    Literal(String),
}

#[derive(Clone)]
pub(super) struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Form {
    /// `digits / 10^scale`.
    Number {
        digits: i128,
        scale: u32,
    },
    Quoted(String),
    Name(Name, Vec<Term>),
    Call(Name, Vec<Term>),
    Binary(Op, Box<Term>, Box<Term>),
}

impl Term {
    pub fn integer(digits: i128, span: &Span) -> Term {
        Term { form: Form::Number { digits, scale: 0 }, span: span.clone() }
    }

    pub fn names<'a>(&'a self, found: &mut Vec<&'a Name>) {
        match &self.form {
            Form::Number { .. } | Form::Quoted(_) => {}
            Form::Name(name, subscripts) => {
                found.push(name);
                subscripts.iter().for_each(|term| term.names(found));
            }
            Form::Call(_, arguments) => arguments.iter().for_each(|term| term.names(found)),
            Form::Binary(_, left, right) => [left, right].iter().for_each(|term| term.names(found)),
        }
    }

    pub fn as_name(&self) -> Option<&Name> {
        match &self.form {
            Form::Name(name, subscripts) if subscripts.is_empty() => Some(name),
            _ => None,
        }
    }
}

pub(super) struct Clause {
    pub promise: Promise,
    pub span: Span,
    pub line: usize,
}

pub(super) enum Promise {
    Test(Test),
    Pattern(Vec<Name>, Vec<Vec<Piece>>),
    Decimals(Vec<Name>, u32),
    Distinct(Vec<Vec<Name>>),
    /// Each value compares so with the next.
    Order(Name, Cmp),
    Permutation(Name, Term, Term),
    Graph(Box<GraphClause>),
    Balanced(Name),
    Symmetric(Name),
    Check(String),
}

pub(super) enum Test {
    Compare(Term, Cmp, Term),
    In(Term, Vec<Term>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub fn names<'a>(&'a self, found: &mut Vec<&'a Name>) {
        match self {
            Test::Compare(left, _, right) => {
                [left, right].iter().for_each(|term| term.names(found))
            }
            Test::In(term, set) => [term].into_iter().chain(set).for_each(|term| term.names(found)),
            Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|test| test.names(found)),
        }
    }

    /// The tests that must each hold.
    pub fn conjuncts(&self) -> Vec<&Test> {
        match self {
            Test::All(tests) => tests.iter().flat_map(Test::conjuncts).collect(),
            other => vec![other],
        }
    }
}

pub(super) struct GraphClause {
    pub traits: GraphTraits,
    pub ends: [Name; 2],
    pub low: Term,
    pub high: Term,
    pub path: Option<[Term; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GraphTraits {
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// A character class or a literal letter of a pattern, with its repeat count.
pub(super) struct Piece {
    pub letters: Vec<char>,
    pub least: Term,
    pub most: Option<Term>,
}
