//! Adding minimal cases for the wrong solutions that a corpus lets through.

use std::path::PathBuf;

use crate::corpus::{self, Kept};
use crate::error::{Error, Result};
use crate::generate::SizeClass;
use crate::hunt::{Admission, Entrant, Hunt, Ruling};
use crate::outcome::Outcome;
use crate::problem::{Case, Effort, Origin, ProgramRef, Question, Stream};
use crate::process::interrupt;

#[derive(Default)]
pub struct Growth {
    /// Each new case, with what it is for.
    pub added: Vec<(PathBuf, String)>,
    pub already_caught: Vec<String>,
    /// Wrong solutions on which no failing input was found.
    pub survivors: Vec<Outcome>,
}

/// With `limits`, also adds a case at each limit of the spec and two of full size.
pub fn grow(hunt: &Hunt, wrong: &[ProgramRef], limits: bool) -> Result<Growth> {
    let mut growth = Growth::default();
    let mut questions = hunt.stored()?.questions;
    for solution in wrong {
        let entrant = enter(hunt, solution)?;
        if is_caught(hunt, &entrant, &questions)? {
            growth.already_caught.push(solution.name.clone());
            continue;
        }
        for outcome in hunt.search_among(&[entrant], &[])? {
            let Some(example) = &outcome.counterexample else {
                growth.survivors.extend((!outcome.interrupted).then_some(outcome));
                continue;
            };
            let unsaved = || {
                Error::unwritable(
                    hunt.corpus.folder(),
                    format!("the case for {} was\n{}", solution.name, example.input),
                )
            };
            growth.added.push((example.saved.clone().ok_or_else(unsaved)?, solution.name.clone()));
            if let Ok(case) =
                hunt.jury.validity.admit(&example.input, Origin::Given(String::new()))?
            {
                questions.insert(0, hunt.jury.question(case, Effort::Fair)?);
            }
        }
        if interrupt::requested() {
            return Ok(growth);
        }
    }
    if limits {
        let known: Vec<String> = questions.iter().map(|q| corpus::id_of(&q.case.text)).collect();
        for (why, case) in limit_cases(hunt)? {
            let path = super::add(hunt.jury, hunt.corpus, &case, Kept::Limit, &why)?;
            let is_new = !known.contains(&corpus::id_of(&case.text))
                && growth.added.iter().all(|(added, _)| *added != path);
            growth.added.extend(is_new.then_some((path, why)));
        }
    }
    Ok(growth)
}

/// A wrong solution that does not compile can neither be caught nor survive.
pub(super) fn enter(hunt: &Hunt, solution: &ProgramRef) -> Result<Entrant> {
    match hunt.admit(solution)? {
        Admission::Entered(entrant) => Ok(*entrant),
        Admission::Refused(outcome) => {
            let message = outcome.reason.unwrap_or_default();
            Err(Error::usage(format!("{} does not compile:\n{message}", solution.name)))
        }
    }
}

pub(super) fn is_caught(hunt: &Hunt, entrant: &Entrant, questions: &[Question]) -> Result<bool> {
    for question in questions {
        if matches!(entrant.rule(hunt.jury, question)?, Ruling::Failed(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn limit_cases(hunt: &Hunt) -> Result<Vec<(String, Case)>> {
    let (jury, seed) = (hunt.jury, hunt.settings.seed);
    let generator = jury.supply.generator.as_ref().ok_or(Error::usage("--limits needs a spec"))?;
    let mut cases = Vec::new();
    for (label, input) in generator.edges(seed) {
        let case = Case::parsed(input, Origin::Given(label.clone()));
        if jury.validity.refusal(&case.text)?.is_none() {
            cases.push((format!("at the limit {label}"), case));
        }
    }
    for (shape, stream) in [("random", Stream::Sized(SizeClass::Max)), ("structured", Stream::Slow)]
    {
        cases.extend(
            jury.generate(seed, stream, 0)?.map(|case| (format!("full size, {shape}"), case)),
        );
    }
    let mut answerable = Vec::new();
    for (why, case) in cases {
        match jury.answer(&case, Effort::Fair)? {
            Some(_) => answerable.push((why, case)),
            None => hunt.observer.warn(&format!("the reference is too slow for a case {why}")),
        }
    }
    Ok(answerable)
}
