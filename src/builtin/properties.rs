//! Solvers and faults on generated inputs.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::tests::assert_solvers_answer;
use super::{Builtin, Draft, Fault, all};
use crate::generate::{Generator, SizeClass};
use crate::spec::Spec;

/// About a twentieth of a second.
const AFFORDABLE_STEPS: u64 = 30_000_000;

fn generator(problem: &Builtin) -> Generator {
    Generator::new(&Spec::parse(problem.spec).unwrap()).unwrap()
}

/// Checks the property on `cases` seeded inputs a problem.
fn for_inputs(classes: &'static [SizeClass], cases: u32, property: fn(&Builtin, &str)) {
    for problem in all() {
        let generator = generator(problem);
        let mut runner = TestRunner::new(Config {
            cases,
            failure_persistence: None,
            rng_seed: RngSeed::Fixed(1),
            ..Config::default()
        });
        let held =
            runner.run(&(any::<u64>(), select(classes), 0..1000_u64), |(seed, class, index)| {
                property(problem, &generator.input(seed, class, index).unwrap().text());
                Ok(())
            });
        held.unwrap();
    }
}

fn solvers_agree(problem: &Builtin, input: &str) {
    let affordable = (problem.reference_steps)(input) <= AFFORDABLE_STEPS;
    let answer = if affordable { (problem.reference)(input) } else { (problem.tuned)(input) };
    assert_solvers_answer(problem, input, &answer);
}

#[test]
fn solvers_equal_the_reference_on_small_inputs() {
    for_inputs(&[SizeClass::Tiny, SizeClass::Small], 2000, |problem, input| {
        assert_solvers_answer(problem, input, &(problem.reference)(input));
    });
}

#[test]
fn solvers_agree_on_large_inputs_and_with_the_reference_where_it_is_affordable() {
    for_inputs(&[SizeClass::Medium, SizeClass::Max], 80, solvers_agree);
    for problem in all() {
        for index in 0..4 {
            solvers_agree(problem, &generator(problem).stress(1, index).unwrap().text());
        }
    }
}

#[test]
fn no_fault_panics_on_a_large_input() {
    for_inputs(&[SizeClass::Medium, SizeClass::Max], 8, |problem, input| {
        let answers = problem.faults.iter().filter_map(|fault| fault.run(input).ok());
        answers.for_each(|answer| assert!(answer.trim_end().parse::<i64>().is_ok()));
    });
}

#[test]
fn samples_and_witnesses_are_valid_and_clean() {
    for problem in all() {
        let spec = Spec::parse(problem.spec).unwrap();
        let samples = problem.samples.iter().map(|(input, _)| (*input).to_owned());
        for input in samples.chain(problem.faults.iter().map(Fault::witness)) {
            assert_eq!(spec.read(&input).unwrap().text(), input);
        }
    }
}

#[test]
fn drafts_stay_valid_however_they_are_varied() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for problem in all() {
        let spec = Spec::parse(problem.spec).unwrap();
        let witnesses =
            problem.faults.iter().map(Fault::witness).filter(|input| input.len() < 2000);
        let mut drafts: Vec<_> = witnesses.map(|input| Draft::read(problem, &input)).collect();
        drafts.extend((0..20).map(|spread| Draft::random(problem, spread, &mut random)));
        for mut draft in drafts {
            for _ in 0..30 {
                assert_eq!(spec.read(&draft.text()).unwrap().text(), draft.text());
                draft = draft.varied(&mut random);
            }
        }
    }
}

#[test]
fn no_two_faults_behave_alike() {
    for problem in all() {
        let generator = generator(problem);
        let generated =
            (0..300).map(|index| generator.input(1, SizeClass::Small, index).unwrap().text());
        let inputs: Vec<String> =
            generated.chain(problem.faults.iter().map(Fault::witness)).collect();
        let mut behaviours = HashMap::new();
        for fault in problem.faults {
            let answers: Vec<_> = inputs.iter().map(|input| fault.run(input).ok()).collect();
            assert_eq!(behaviours.insert(answers, fault.name), None, "like {}", fault.name);
        }
    }
}

#[test]
fn the_quick_check_accepts_exactly_the_clean_inputs_that_the_spec_does() {
    let words = "|0|1|2|3|4|5|7|8|50|51|100|101|1000|1001|10000|10001|100000|01|-1|x| 1|1\n";
    for problem in all() {
        let spec = Spec::parse(problem.spec).unwrap();
        for (sample, _) in problem.samples {
            let mut start = 0;
            for word in sample.split_inclusive([' ', '\n']) {
                let (before, after) = (&sample[..start], &sample[start + word.len() - 1..]);
                let changed = words.split('|').map(|word| format!("{before}{word}{after}"));
                for text in changed.chain([before.to_owned(), format!("{sample}{before}")]) {
                    let is_clean = spec.read(&text).is_ok_and(|input| input.text() == text);
                    assert_eq!(problem.accepts_as_is(&text), is_clean, "{text:?}");
                }
                start += word.len();
            }
        }
    }
}
