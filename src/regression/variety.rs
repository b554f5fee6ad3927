//! Short cases that each catch another set of mutants.
//!
//! The fewest cases that catch one program's mutants say little about a program that is written
//! differently. Inputs that its mutants tell apart are likely to differ for other programs too.

use std::collections::BTreeSet;

use crate::hunt::Hunt;
use crate::mutant::Queue;
use crate::oracle::Test;
use crate::outcome::Verdict;
use crate::run::{Mode, Solution};

/// The likeliest so many mutants are run on every test.
const MOST_MUTANTS: usize = 200;
/// A mutant that fails this many tests before it passes one tells no tests apart.
const FAILURES_OF_A_BROKEN_ONE: usize = 12;

/// For each test, the mutants that fail on it.
pub(super) fn caught_by_each(
    hunt: &Hunt,
    queue: &Queue,
    tests: &[&Test],
    has_time: &(dyn Fn() -> bool + Sync),
) -> Vec<BTreeSet<usize>> {
    let failures_of = |mutant: &Solution| {
        let mut failures = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            let attempt = hunt.policy().attempt(mutant, test, mutant.limits, Mode::Warm).ok()?;
            failures.extend(attempt.has_failed().then_some(index));
            let is_broken = index + 1 == FAILURES_OF_A_BROKEN_ONE && failures.len() > index;
            // One that hangs would take the time of a hundred others.
            if is_broken || attempt.verdict == Verdict::TimeLimit || !has_time() {
                return None;
            }
        }
        Some(failures)
    };
    let goes_on = || queue.taken() < MOST_MUTANTS && has_time();
    let visited = queue.visit(hunt.settings.jobs, &goes_on, |ready| failures_of(&ready.solution));
    let mut caught = vec![BTreeSet::new(); tests.len()];
    for (mutant, (_, failures)) in visited.into_iter().enumerate() {
        for test in failures {
            caught[test].insert(mutant);
        }
    }
    caught
}

/// Up to `most` tests beyond the first `known`, no two of which catch the same mutants. A mutant
/// counts for more the fewer tests catch it, and for half with each chosen test that does.
pub(super) fn choose(caught: &[BTreeSet<usize>], known: usize, most: usize) -> Vec<usize> {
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
