//! Keeping a corpus: adding, refreshing, growing and thinning it; and measuring a problem's own tests.

mod cover;
mod gaps;
mod grow;
mod minimize;
mod mutants;
mod strength;
mod variety;

use std::path::PathBuf;

use crate::corpus::{Corpus, Entry, Exported, Kept, Record};
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::hunt::Hunt;
use crate::mutant::Mutants;
use crate::oracle::{Answer, Basis, Test};
use crate::parts::Parts;
use crate::problem::{Case, Origin};
use crate::run::Solution;

pub use grow::{Growth, GrowthOptions, grow};
pub use minimize::redundant_cases;
pub use mutants::MutantScore;
pub use strength::{Fate, NewCase, Strength, StrengthOptions, strength};

const NO_RIGHT_SOLUTION: &str = "they need a right solution in Python, C, C++ or Java, of a problem that is not interactive; \
     name one, or put it in solutions/";

/// The problem's own solutions that have mutants, or else its reference. A reference is often a
/// brute force, whose mistakes are not those of a submission.
fn right_solutions(hunt: &Hunt) -> Result<Vec<Solution>> {
    /// Each takes the whole of the time for mutants.
    const MOST_MUTATED: usize = 3;
    let problem = hunt.parts.problem;
    for programs in [&problem.solutions[..], problem.reference.as_slice()] {
        let built = hunt.runnable(programs)?.into_iter().map(|program| grow::build(hunt, &program));
        let right =
            built.filter(|built| built.as_ref().map_or(true, |built| has_mutants(hunt, built)));
        let right = right.take(MOST_MUTATED).collect::<Result<Vec<_>>>()?;
        if !right.is_empty() {
            return Ok(right);
        }
    }
    Ok(Vec::new())
}

fn has_mutants(hunt: &Hunt, solution: &Solution) -> bool {
    hunt.parts.problem.interactor.is_none()
        && solution.executable.program().is_some_and(Mutants::can_be_made_of)
}

/// Stores a valid case with the reference's answer.
pub fn add(parts: &Parts, corpus: &Corpus, case: &Case, kept: Kept, why: &str) -> Result<PathBuf> {
    if parts.problem.interactor.is_some() {
        return corpus.save(&case.text, None, &Record::new(kept, why.to_owned(), None));
    }
    let answer = full_answer(parts, case)?.text();
    corpus.save(
        &case.text,
        Some(&answer),
        &Record::new(kept, why.to_owned(), Some(parts.required_reference()?.name())),
    )
}

/// The reference's confirmed answer; an input beyond its reach is an error.
pub fn full_answer(parts: &Parts, case: &Case) -> Result<Answer> {
    parts.required_reference()?.full_answer(case)?.ok_or_else(|| {
        Error::broken(format!("the reference ran out of time or memory on {}", case.origin), None)
    })
}

pub enum Refreshed {
    Unchanged,
    Rewritten,
    /// Why the case was left as it is.
    Left(String),
}

/// Rewrites a stored answer as today's reference gives it.
pub fn refresh(parts: &Parts, entry: &Entry) -> Result<Refreshed> {
    let Some(input) = &entry.input else {
        return Ok(Refreshed::Left(entry.damage.clone().unwrap_or_default()));
    };
    let case = match parts.validity.admit(input, Origin::Corpus(entry.id.clone()))? {
        Ok(case) => case,
        Err(refusal) => return Ok(Refreshed::Left(format!("its input is invalid: {refusal}"))),
    };
    if parts.problem.interactor.is_some() {
        return Ok(Refreshed::Unchanged);
    }
    let Some(answer) = parts.required_reference()?.full_answer(&case)?.map(|answer| answer.text())
    else {
        return Ok(Refreshed::Left("the reference ran out of time or memory on it".to_owned()));
    };
    entry.rewrite_answer(&answer, parts.required_reference()?.name())?;
    Ok(if entry.answer.as_ref() == Some(&answer) {
        Refreshed::Unchanged
    } else {
        Refreshed::Rewritten
    })
}

/// The case with this id, this start of an id, or this file.
pub fn find<'a>(entries: &'a [Entry], name: &str) -> Result<&'a Entry> {
    let file = name.rsplit('/').next().unwrap_or(name);
    let id = [".in", ".out", ".json"]
        .iter()
        .find_map(|ending| file.strip_suffix(ending))
        .unwrap_or(file);
    if let Some(exact) = entries.iter().rfind(|entry| entry.id == id) {
        return Ok(exact);
    }
    let matching: Vec<&Entry> =
        entries.iter().filter(|entry| id.len() >= 4 && entry.id.starts_with(id)).collect();
    match matching[..] {
        [only] => Ok(only),
        [] => Err(Error::usage(format!(
            "there is no case `{name}`; `counterex corpus list` shows the ids"
        ))),
        _ => Err(Error::usage(format!(
            "`{name}` is the start of {} ids; give more of it",
            matching.len()
        ))),
    }
}

/// The samples, the problem's own tests if they are wanted, and the corpus, with today's answers.
/// A case with no answer is named and left out.
pub fn exportable(
    parts: &Parts,
    corpus: &Corpus,
    with_tests: bool,
    observer: &dyn Observer,
) -> Result<Vec<Exported>> {
    let mut stored = parts.store().official()?;
    stored.tests.retain(|test| with_tests || matches!(test.case.origin, Origin::Sample(_)));
    stored.tests.sort_by_key(|test| matches!(test.case.origin, Origin::Test(_)));
    let mut own = parts.store().corpus(corpus)?;
    let tests = || stored.tests.iter().filter(|test| matches!(test.case.origin, Origin::Test(_)));
    own.tests.retain(|case| tests().all(|test| test.case.text != case.case.text));
    let samples = stored.tests.len() - tests().count();
    stored.extend(own);
    stored.complaints.iter().for_each(|complaint| observer.warn(complaint));
    let mut cases = Vec::new();
    for (number, Test { case, answer }) in (1..).zip(stored.tests) {
        let blank = parts.problem.interactor.as_ref().map(|_| Answer::new("", Basis::Official));
        let Some(answer) = answer.or(blank) else {
            observer
                .warn(&format!("{} is left out: the reference is too slow for it", case.origin));
            continue;
        };
        let (name, is_sample) = match case.origin {
            Origin::Corpus(id) => (id, false),
            Origin::Test(_) => (format!("test-{}", number - samples), false),
            _ => (format!("sample-{number}"), true),
        };
        cases.push(Exported { name, is_sample, input: case.text, answer: answer.text() });
    }
    Ok(cases)
}
