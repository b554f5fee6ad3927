use std::sync::Arc;

use super::*;
use crate::oracle::{Effort, Reference};
use crate::problem::{Case, Origin};
use crate::run::scripted::{self, Act, Call, TestClock, print};

/// The first failure of a solution in 400 turns on an input whose answer is 1, and its notes.
fn decide(
    script: impl Fn(Call) -> Act + Send + Sync + 'static,
) -> (Option<(Verdict, String)>, String) {
    let clock = Arc::new(TestClock::default());
    let program = scripted::executable(&clock, |_| print(1));
    let second = Duration::from_secs(1);
    let reference =
        Reference::outside("reference", program, second, &Arc::default(), &(clock.clone() as _));
    let policy = Policy { oracle: &reference, clock: &*clock };
    let solution = scripted::solution(&clock, "mine", script);
    let case = Case::unparsed("1\n".into(), Origin::Given("one".into()));
    let test = policy.oracle.test(case, Effort::Quick).unwrap();
    let failure =
        (0..400).find_map(|_| match policy.decide(&solution, &test, Haste::None).unwrap() {
            Decision::Failed(failure) => {
                Some((failure.verdict, failure.reason(&solution).unwrap_or_default()))
            }
            _ => None,
        });
    (failure, solution.notes().concat())
}

fn verdict(script: impl Fn(Call) -> Act + Send + Sync + 'static) -> Option<Verdict> {
    decide(script).0.map(|(verdict, _)| verdict)
}

#[test]
fn a_failure_that_repeats_gets_its_own_verdict() {
    assert_eq!(verdict(|_| print(1)), None);
    assert_eq!(verdict(|_| print(2)), Some(Verdict::WrongAnswer));
    assert_eq!(verdict(|_| Act::Signal(11)), Some(Verdict::RuntimeError));
    assert_eq!(verdict(|_| Act::Hang), Some(Verdict::TimeLimit));
}

#[test]
fn a_time_out_that_comes_once_is_no_failure() {
    for when in 0..4 {
        assert_eq!(
            verdict(move |call| if call.count == when { Act::Hang } else { print(1) }),
            None
        );
    }
}

#[test]
fn a_failure_on_one_run_in_fifty_is_flaky() {
    for phase in 0..50 {
        let script = move |call: Call| print(1 + u64::from(call.count % 50 == phase));
        assert_eq!(verdict(script), Some(Verdict::Flaky), "{phase}");
    }
}

#[test]
fn the_verdict_is_always_the_cold_one() {
    let (failure, notes) = decide(|call| print(1 + u64::from(call.warm)));
    assert!(failure.is_none() && notes.contains("warm and cold"), "{notes}");
    let wrong_when_cold = |call: Call| print(1 + u64::from(!call.warm && call.count > 0));
    assert_eq!(verdict(wrong_when_cold), Some(Verdict::WrongAnswer));
}

#[test]
fn only_a_time_out_within_twice_the_limit_may_pass_a_faster_judge() {
    let reason = |millis| decide(move |_| Act::Slowly(millis, "1".into())).0.unwrap().1;
    assert_eq!(reason(1900), "it took 1.90 s; the limit is 1 s, so a faster judge may accept it");
    assert_eq!(reason(2100), "it was stopped after 2.00 s; the limit is 1 s");
}

#[test]
fn crashes_by_different_signals_are_different_failures() {
    let solution =
        scripted::solution(&Arc::default(), "mine", |call| Act::Signal(call.input.len() as i32));
    let signature = |input| {
        Signature::of_crash(&solution, &solution.run(input, solution.limits, Mode::Cold).unwrap())
    };
    assert_eq!(signature("ab"), signature("cd"));
    assert_ne!(signature("ab"), signature("abc"));
}

#[test]
fn a_time_out_on_the_repeat_does_not_replace_a_wrong_answer() {
    let script = |call: Call| match call.count {
        0 => Act::Signal(11),
        2 => Act::Hang,
        _ => print(2),
    };
    assert_eq!(verdict(script), Some(Verdict::WrongAnswer));
}

#[test]
fn a_pass_after_the_answer_was_taken_back_is_told_from_a_flaky_one() {
    let clock = Arc::new(TestClock::default());
    let program = scripted::executable(&clock, |call| print(1 + u64::from(call.warm)));
    let second = Duration::from_secs(1);
    let reference =
        Reference::outside("reference", program, second, &Arc::default(), &(clock.clone() as _));
    let policy = Policy { oracle: &reference, clock: &*clock };
    let solution = scripted::solution(&clock, "mine", |_| print(1));
    let case = Case::unparsed("1\n".into(), Origin::Given("one".into()));
    let test = policy.oracle.test(case, Effort::Quick).unwrap();
    let attempt = policy.attempt(&solution, &test, solution.limits, Mode::Cold).unwrap();
    assert_eq!(attempt.verdict, Verdict::WrongAnswer);
    let seen = policy.confirm(&solution, &Failure::new(test, attempt)).unwrap();
    assert!(seen.failure.is_none() && seen.is_withdrawn);
}
