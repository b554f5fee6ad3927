//! Adding minimal cases for the wrong solutions and the mutants that a corpus lets through.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::gaps::{Chosen, Gaps};
use super::mutants::{self, MutantScore};
use crate::corpus::{self, Kept};
use crate::error::{Error, Result};
use crate::generate::SizeClass;
use crate::hunt::{Entry, FixedOrder, Hunt, Shard};
use crate::oracle::{Effort, Test};
use crate::outcome::Outcome;
use crate::problem::{Case, Origin, ProgramRef};
use crate::process::interrupt;
use crate::run::Solution;
use crate::source::Context;
use crate::text::counted;
use crate::verdict::{Decision, Haste};

/// Varied cases fill a corpus up to this many, so that growing it again adds only what it lacks.
const ENOUGH_CASES: usize = 30;

#[derive(Default)]
pub struct Growth {
    /// Each new case, with what it is for.
    pub added: Vec<(PathBuf, String)>,
    pub already_caught: Vec<String>,
    /// Wrong solutions on which no failing input was found.
    pub survivors: Vec<Outcome>,
    pub mutants: Vec<MutantScore>,
}

pub struct GrowthOptions {
    /// Also add a case at each limit of the spec, and two of full size.
    pub limits: bool,
    /// Also add cases for the mutants of the right solutions.
    pub mutants: bool,
    /// For the mutants of each; None with a number of cases.
    pub mutant_time: Option<Duration>,
    /// The programs were named by the user, so one that passes is a right solution to mutate.
    pub may_be_right: bool,
}

pub fn grow(hunt: &Hunt, wrong: &[ProgramRef], options: &GrowthOptions) -> Result<Growth> {
    hunt.parts.must_have_judge()?;
    let mut growth = Growth::default();
    let mut tests = hunt.stored()?.tests;
    let mut right = Vec::new();
    for solution in wrong {
        let built = build(hunt, solution)?;
        if is_caught(hunt, &built, &tests)? {
            growth.already_caught.push(solution.name.clone());
            continue;
        }
        let outcome = hunt.search_among(std::slice::from_ref(&built), &[])?.remove(0);
        if let Some(example) = &outcome.counterexample {
            let unsaved = || {
                Error::unwritable(
                    hunt.corpus.folder(),
                    format!("the case for {} was\n{}", solution.name, example.input),
                )
            };
            growth.added.push((example.saved.clone().ok_or_else(unsaved)?, solution.name.clone()));
            if let Ok(case) =
                hunt.parts.validity.admit(&example.input, Origin::Given(String::new()))?
            {
                tests.insert(0, hunt.oracle().test(case, Effort::Stored)?);
            }
        } else if options.mutants && options.may_be_right && super::has_mutants(hunt, &built) {
            right.push(built);
        } else if !outcome.interrupted {
            growth.survivors.push(outcome);
        }
        if interrupt::requested() {
            return Ok(growth);
        }
    }
    if options.limits {
        let known: Vec<String> = tests.iter().map(|q| corpus::id_of(&q.case.text)).collect();
        for (why, case) in limit_cases(hunt)? {
            let path = super::add(hunt.parts, hunt.corpus, &case, Kept::Limit, &why)?;
            let is_new = !known.contains(&corpus::id_of(&case.text))
                && growth.added.iter().all(|(added, _)| *added != path);
            growth.added.extend(is_new.then_some((path, why)));
        }
    }
    if options.mutants {
        let right = if right.is_empty() { super::right_solutions(hunt)? } else { right };
        add_for_mutants(hunt, &right, options.mutant_time, &mut growth)?;
    }
    Ok(growth)
}

fn add_for_mutants(
    hunt: &Hunt,
    right: &[Solution],
    time: Option<Duration>,
    growth: &mut Growth,
) -> Result<()> {
    if right.is_empty() {
        return Err(Error::usage(format!("there are no mutants: {}", super::NO_RIGHT_SOLUTION)));
    }
    let (gaps, stored) = (Gaps::new(hunt), hunt.stored()?.tests);
    let in_corpus = stored.iter().filter(|test| !test.case.origin.is_official()).count();
    let varied = ENOUGH_CASES.saturating_sub(in_corpus).div_ceil(right.len());
    for right in right.iter().take_while(|_| !interrupt::requested()) {
        growth.mutants.push(mutants::examine(hunt, right, &stored, &gaps, time, varied)?);
    }
    for Chosen { test, targets } in gaps.thinned(&|_| Vec::new()) {
        let why = format!("catches {}", counted(targets.len() as u64, "mutant"));
        let path = super::add(hunt.parts, hunt.corpus, &test.case, Kept::Strength, &why)?;
        growth.added.push((path, why));
    }
    let mut known: BTreeSet<String> =
        hunt.corpus.entries()?.into_iter().map(|one| one.id).collect();
    for case in growth.mutants.iter().flat_map(|score| &score.varied) {
        if known.insert(corpus::id_of(&case.text)) {
            let why = "tells mutants apart";
            let path = super::add(hunt.parts, hunt.corpus, case, Kept::Strength, why)?;
            growth.added.push((path, why.to_owned()));
        }
    }
    Ok(())
}

/// A wrong solution that does not compile can neither be caught nor survive.
pub(super) fn build(hunt: &Hunt, solution: &ProgramRef) -> Result<Solution> {
    match hunt.build(solution)? {
        Entry::Ready(built) => Ok(*built),
        Entry::Refused(outcome) => {
            let message = outcome.reason.unwrap_or_default();
            Err(Error::usage(format!("{} does not compile:\n{message}", solution.name)))
        }
    }
}

pub(super) fn is_caught(hunt: &Hunt, built: &Solution, tests: &[Test]) -> Result<bool> {
    for test in tests {
        if matches!(hunt.policy().decide(built, test, Haste::None)?, Decision::Failed(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn limit_cases(hunt: &Hunt) -> Result<Vec<(String, Case)>> {
    let (parts, seed) = (hunt.parts, hunt.settings.seed);
    let generator =
        parts.generators.from_spec.as_ref().ok_or(Error::usage("--limits needs a spec"))?;
    let mut cases = Vec::new();
    for (label, input) in generator.edges(seed) {
        let case = Case::parsed(input, Origin::Given(label.clone()));
        if parts.validity.refusal(&case.text)?.is_none() {
            cases.push((format!("at the limit {label}"), case));
        }
    }
    let context = Context { size: Some(SizeClass::Max), ..hunt.context(&[]) };
    let largest = FixedOrder::new(context, Shard::WHOLE);
    let random = largest.recipes().take(1).map(|recipe| ("random", recipe));
    for (shape, recipe) in random.chain(largest.full_size(1).map(|recipe| ("structured", recipe))) {
        cases.extend(recipe()?.map(|case| (format!("full size, {shape}"), case)));
    }
    let mut answerable = Vec::new();
    for (why, case) in cases {
        match hunt.oracle().answer(&case, Effort::Stored)? {
            None if parts.interactor.is_none() => {
                hunt.observer.warn(&format!("the reference is too slow for a case {why}"));
            }
            _ => answerable.push((why, case)),
        }
    }
    Ok(answerable)
}
