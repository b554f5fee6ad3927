use super::*;
use crate::problem::Origin;
use crate::random::Random;
use crate::run::scripted::{self, Act, TestClock, print};
use crate::spec::Spec;

/// Puts 3,000 arrays of up to 40 values to a program, and tells what it answered and how long
/// that took.
fn ask(script: fn(&[u64]) -> Act) -> (Vec<Vec<u64>>, Duration, Reach) {
    let spec = Spec::parse("n | 1 <= n <= 40\na[n] | 1 <= a <= 1e9").unwrap();
    let clock = Arc::new(TestClock::default());
    let program = scripted::executable(&clock, move |call| {
        let numbers = call.input.split_whitespace().map(|token| token.parse().unwrap());
        script(&numbers.skip(1).collect::<Vec<_>>())
    });
    let limits = Limits::new(Duration::from_secs(3), 1 << 30);
    let reach = Reach::new(program, limits, &(Arc::clone(&clock) as _));
    let (mut random, mut answered) = (Random::new(&[1]), Vec::new());
    for round in 0..3000 {
        let n = if round == 0 { 1 } else { random.between(1, 40) };
        let top = random.pick(&[9, 1000, 1_000_000_000]);
        let values: Vec<u64> = (0..n).map(|_| random.between(1, top) as u64).collect();
        let line: Vec<String> = values.iter().map(u64::to_string).collect();
        let input = spec.read(&format!("{n}\n{}\n", line.join(" "))).unwrap();
        let case = Case::parsed(input, Origin::Given(String::new()));
        answered.extend(reach.run(&case, Effort::Quick, true).unwrap().map(|_| values));
    }
    (answered, clock.now(), reach)
}

fn is_huge(values: &[u64]) -> bool {
    values.iter().any(|&value| value > 1_000_000)
}

#[test]
fn an_exponential_program_is_still_asked_about_few_huge_values() {
    let (answered, took, reach) =
        ask(|values| if values.len() > 12 { Act::Hang } else { print(0) });
    assert!(answered.iter().filter(|values| is_huge(values)).count() > 250);
    assert!(took < Duration::from_secs(5), "{took:?}");
    assert_eq!(reach.limit().unwrap(), "n=12");
    assert!(reach.hang(Duration::from_secs(1)).unwrap().is_none());
}

#[test]
fn a_program_that_counts_up_to_each_value_is_still_asked_about_many_small_ones() {
    let (answered, took, _) = ask(|values| if is_huge(values) { Act::Hang } else { print(0) });
    assert!(answered.iter().filter(|values| values.len() > 30).count() > 400);
    assert!(took < Duration::from_secs(8), "{took:?}");
}

#[test]
fn a_hang_on_the_smallest_input_holds_back_no_larger_one() {
    let (answered, took, reach) =
        ask(|values| if values.len() == 1 { Act::Hang } else { print(0) });
    assert!(answered.len() > 2850, "{}", answered.len());
    assert!(took < Duration::from_secs(4), "{took:?}");
    assert!(reach.hang(Duration::from_secs(1)).unwrap().unwrap().text.starts_with("1\n"));
}

#[test]
fn a_program_that_starts_slowly_is_waited_for() {
    let (answered, ..) = ask(|_| Act::Slowly(1500, "0".into()));
    assert!(answered.len() > 2990, "{}", answered.len());
}

#[test]
fn a_program_that_always_hangs_is_soon_asked_no_more() {
    let (answered, took, _) = ask(|_| Act::Hang);
    assert!(answered.is_empty() && took < Duration::from_secs(25), "{took:?}");
}

#[test]
fn an_accepted_solution_judges_most_of_the_inputs_that_take_it_a_while() {
    let takes_long = |values: &[u64]| values.len() > 35;
    let (answered, ..) =
        ask(|values| Act::Slowly(if values.len() > 35 { 200 } else { 10 }, "0".into()));
    // Of about 375.
    let long = answered.iter().filter(|values| takes_long(values)).count();
    assert!(long > 150, "{long}");
}

#[test]
fn among_inputs_of_one_length_the_limit_names_the_largest() {
    let (spec, clock) = (Spec::parse("n | 1 <= n <= 999").unwrap(), Arc::new(TestClock::default()));
    let program =
        scripted::executable(
            &clock,
            |call| if call.input == "999\n" { Act::Hang } else { print(0) },
        );
    let reach = Reach::new(program, Limits::new(Duration::from_secs(3), 1 << 30), &(clock as _));
    for text in ["2\n", "700\n", "30\n", "999\n"] {
        let case = Case::parsed(spec.read(text).unwrap(), Origin::Given(String::new()));
        reach.run(&case, Effort::Quick, true).unwrap();
    }
    assert_eq!(reach.limit().unwrap(), "n=700");
}
