//! Short cases that each catch another set of mutants.
//!
//! The fewest cases that catch one program's mutants say little about a program that is written
//! differently. Inputs that its mutants tell apart are likely to differ for other programs too.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::generate::SizeClass;
use crate::hunt::{Draw, Hunt};
use crate::oracle::Test;
use crate::outcome::Verdict;
use crate::parallel::{self, lock};
use crate::problem::{Case, Origin};
use crate::run::{Mode, Solution};
use crate::source::Recipe;

/// The candidates are the short ones of these inputs and of those at the limits. Tiny ones come
/// first, since a slow reference may leave time for no others.
const DRAWN: [(Option<SizeClass>, usize); 2] = [(Some(SizeClass::Tiny), 40), (None, 160)];
/// Every mutant runs on every candidate, so none may take the right solution longer.
const LONGEST_RUN: Duration = Duration::from_millis(50);
/// The likeliest so many mutants are enough to tell the candidates apart.
const MOST_MUTANTS: usize = 200;
/// A mutant that fails this many tests before it passes one tells no tests apart.
const FAILURES_OF_A_BROKEN_ONE: usize = 12;

pub(super) struct Variety<'a> {
    hunt: &'a Hunt<'a>,
    /// The given tests, and then the candidates, the shortest first.
    tests: Vec<Test>,
    given: usize,
    most: usize,
    /// For each mutant, the indices of the tests that it fails.
    failures: Mutex<Vec<Vec<usize>>>,
}

impl<'a> Variety<'a> {
    /// Draws the candidates for `most` cases, until the deadline.
    pub(super) fn draw(
        hunt: &'a Hunt<'a>,
        right: &Solution,
        given: &[Test],
        most: usize,
        deadline: Option<Instant>,
    ) -> Self {
        let (seed, jobs) = (hunt.settings.seed, hunt.settings.jobs);
        let edges = hunt.parts.generators.from_spec.iter().flat_map(|one| one.edges(seed));
        let at_limits = edges.map(|(label, input)| -> Recipe {
            let case = Case::parsed(input, Origin::Given(label));
            Box::new(move || Ok(hunt.parts.validity.refusal(&case.text)?.is_none().then_some(case)))
        });
        let orders =
            DRAWN.map(|(size, count)| (hunt.inputs(seed, hunt.settings.size.or(size)), count));
        let recipes = orders.iter().flat_map(|(order, count)| order.recipes().take(*count));
        let drawn =
            Draw::new(hunt, jobs).tests(recipes.chain(at_limits), &Case::is_small, deadline);
        let quickly_passed = |tests: Vec<Test>| -> Vec<Test> {
            let if_passed = |test: Test| {
                let limits = right.hurried(LONGEST_RUN);
                let attempt = hunt.policy().attempt(right, &test, limits, Mode::Warm).ok()?;
                (attempt.verdict == Verdict::Passed).then_some(test)
            };
            parallel::map_owned(jobs, tests, if_passed).into_iter().flatten().collect()
        };
        let mut candidates = quickly_passed(drawn.into_iter().flatten().collect());
        candidates.sort_by_key(|test| test.case.text.len());
        let short = given.iter().filter(|test| test.case.is_small()).take(most);
        let mut tests = quickly_passed(short.cloned().collect());
        let given = tests.len();
        tests.extend(candidates);
        Self { hunt, tests, given, most, failures: Mutex::default() }
    }

    /// Runs a mutant on every test, unless the time ends first.
    pub(super) fn record(&self, mutant: &Solution, has_time: impl Fn() -> bool) {
        if lock(&self.failures).len() >= MOST_MUTANTS {
            return;
        }
        let mut failures = Vec::new();
        for (index, test) in self.tests.iter().enumerate() {
            let run = || self.hunt.policy().attempt(mutant, test, mutant.limits, Mode::Warm).ok();
            let Some(attempt) = has_time().then(run).flatten() else { return };
            failures.extend(attempt.has_failed().then_some(index));
            let is_broken = index + 1 == FAILURES_OF_A_BROKEN_ONE && failures.len() > index;
            // One that hangs would take the time of a hundred others.
            if is_broken || attempt.verdict == Verdict::TimeLimit {
                return;
            }
        }
        lock(&self.failures).push(failures);
    }

    pub(super) fn cases(&self) -> Vec<Case> {
        let mut caught = vec![BTreeSet::new(); self.tests.len()];
        for (mutant, failures) in lock(&self.failures).iter().enumerate() {
            for &test in failures {
                caught[test].insert(mutant);
            }
        }
        let chosen = choose(&caught, self.given, self.most).into_iter();
        chosen.map(|index| self.tests[index].case.clone()).collect()
    }
}

/// Up to `most` tests beyond the first `known`, no two of which catch the same mutants. A mutant
/// counts for more the fewer tests catch it, and for half with each chosen test that does.
fn choose(caught: &[BTreeSet<usize>], known: usize, most: usize) -> Vec<usize> {
    let mutants = caught.iter().flatten().max().map_or(0, |last| last + 1);
    let catchers = |mutant| caught.iter().filter(|set| set.contains(&mutant)).count();
    let mut weights: Vec<f64> = (0..mutants).map(|one| 1.0 / catchers(one).max(1) as f64).collect();
    let (mut chosen, mut seen) = (Vec::new(), BTreeSet::new());
    for turn in 0..known + most {
        let worth = |test: usize| caught[test].iter().map(|&mutant| weights[mutant]).sum::<f64>();
        let is_new = |&test: &usize| !caught[test].is_empty() && !seen.contains(&caught[test]);
        let new = (known..caught.len()).filter(is_new);
        let best = || new.min_by(|&one, &other| worth(other).total_cmp(&worth(one)));
        let Some(test) = (turn < known).then_some(turn).or_else(best) else { break };
        caught[test].iter().for_each(|&mutant| weights[mutant] /= 2.0);
        seen.insert(&caught[test]);
        chosen.extend((turn >= known).then_some(test));
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rarely_caught_mutant_comes_first_and_no_set_is_caught_twice() {
        let sets: [&[usize]; 6] = [&[0], &[0], &[0, 1], &[0, 1], &[], &[2]];
        let caught = sets.map(|set| BTreeSet::from_iter(set.iter().copied()));
        assert_eq!(choose(&caught, 1, 9), [5, 2]);
        assert_eq!(choose(&caught, 1, 1), [5]);
    }
}
