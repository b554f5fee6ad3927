//! The loop and the verdict policy together, on scripted programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::search::Search;
use super::{Score, Shard};
use crate::event::Silent;
use crate::oracle::{Reference, Test};
use crate::outcome::Verdict;
use crate::problem::{Case, Label, Origin};
use crate::random::mix;
use crate::run::scripted::{self, Act, Call, TestClock, print};
use crate::schedule::Budget;
use crate::source::{Feedback, Profile, Recipe, Scale, Source, Turns};
use crate::verdict::Policy;

/// Numbers below 1,000 that depend on all that it has heard, and in which order.
struct Numbers {
    scale: Scale,
    heard: AtomicU64,
    clock: Arc<TestClock>,
}

impl Source for Numbers {
    fn profile(&self) -> Profile {
        let turns =
            Turns::Every { period: if self.scale == Scale::Tiny { 1 } else { 20 }, from: 0 };
        Profile {
            label: Label::new("numbers"),
            weight: 1.0,
            scale: self.scale,
            turns,
            listens: true,
        }
    }

    fn propose(&self, index: u64) -> Recipe<'_> {
        self.clock.advance(Duration::from_micros(500));
        let number = mix(self.heard.load(Ordering::Relaxed), index.into()) % 1000;
        let padding = " ".repeat(if self.scale == Scale::Tiny { 0 } else { 20_000 });
        let origin = Origin::Generated(self.profile().label, index);
        Box::new(move || Ok(Some(Case::unparsed(format!("{number}{padding}"), origin))))
    }

    fn hear(&self, feedback: &Feedback) {
        let heard =
            mix(self.heard.load(Ordering::Relaxed), number(&feedback.test.case.text).into());
        self.heard.store(heard, Ordering::Relaxed);
    }
}

fn number(input: &str) -> u64 {
    input.trim().parse().unwrap()
}

/// A program that echoes its number, but for the multiples of `every`.
#[derive(Clone, Copy, Debug)]
struct Script {
    flaw: Flaw,
    every: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    Wrong,
    Crash,
    Hang,
    Slow,
    Silent,
    Flaky,
    /// Hangs on every long input, and is wrong on the multiples.
    Cubic,
}

impl Script {
    fn act(self, call: Call, shuffle: u64) -> Act {
        // Real waits, so that workers finish in another order for each shuffle.
        let noise = mix(shuffle, call.count.into());
        if shuffle > 0 && noise.is_multiple_of(16) {
            std::thread::sleep(Duration::from_micros(noise % 900));
        }
        let number = number(call.input);
        match self.flaw {
            Flaw::Cubic if call.input.len() > 1000 => Act::Hang,
            _ if !number.is_multiple_of(self.every) => print(number),
            Flaw::None => print(number),
            Flaw::Wrong | Flaw::Cubic => print(number + 1),
            Flaw::Crash => Act::Signal(11),
            Flaw::Hang => Act::Hang,
            Flaw::Slow => Act::Slowly(300, number.to_string()),
            Flaw::Silent => print(""),
            Flaw::Flaky => print(mix(1, call.count.into())),
        }
    }
}

struct Hunted {
    scores: Vec<(usize, Score)>,
    error: Option<String>,
    took: Duration,
}

fn hunt(
    reference: Script,
    solutions: &[Script],
    budget: Budget,
    jobs: usize,
    shuffle: u64,
) -> Hunted {
    let clock = Arc::new(TestClock::default());
    let program = scripted::executable(&clock, move |call| reference.act(call, shuffle));
    let second = Duration::from_secs(1);
    let oracle =
        Reference::outside("reference", program, second, &Arc::default(), &(clock.clone() as _));
    let solution = |&script: &Script| {
        scripted::solution(&clock, "mine", move |call| script.act(call, shuffle))
    };
    let source = |scale| {
        Box::new(Numbers { scale, heard: 0.into(), clock: clock.clone() }) as Box<dyn Source>
    };
    let search = Search {
        legality: crate::problem::Legality::Sure,
        title: "echo",
        solutions: &solutions.iter().map(solution).collect::<Vec<_>>(),
        stored: &[] as &[Test],
        sources: &[source(Scale::Mixed), source(Scale::Tiny)],
        policy: Policy { oracle: &oracle, clock: &*clock },
        observer: &Silent,
        budget,
        shard: Shard::WHOLE,
        jobs,
    };
    let mut scores = Vec::new();
    let error = search.run(|done| {
        scores.extend(done);
        Ok(())
    });
    let error = error.err().map(|error| format!("{:?}", error.input()));
    Hunted { scores, error, took: crate::clock::Clock::now(&*clock) }
}

impl Hunted {
    /// All that a report would show, times apart.
    fn results(&self) -> String {
        let result = |(index, score): &(usize, Score)| {
            let input = score.failure.as_ref().map(|failure| failure.test.case.text.trim());
            let outcome = &score.outcome;
            format!(
                "{index} {:?} {input:?} {:?} {:?}\n",
                score.verdict(),
                outcome.sizes,
                outcome.failed_cases
            )
        };
        self.scores.iter().map(result).chain(self.error.clone()).collect()
    }
}

const RIGHT: Script = Script { flaw: Flaw::None, every: 1 };
const CASES: Budget = Budget { time: None, cases: Some(300) };

fn seconds(seconds: u64) -> Budget {
    Budget { time: Some(Duration::from_secs(seconds)), cases: None }
}

fn script(flaws: &'static [Flaw]) -> impl Strategy<Value = Script> {
    let every = prop::sample::select(&[1, 3, 41, 211, 997][..]);
    (prop::sample::select(flaws), every).prop_map(|(flaw, every)| Script { flaw, every })
}

const STEADY: &[Flaw] =
    &[Flaw::None, Flaw::Wrong, Flaw::Crash, Flaw::Hang, Flaw::Slow, Flaw::Silent, Flaw::Cubic];
const HONEST: &[Flaw] = &[Flaw::None, Flaw::Crash, Flaw::Hang, Flaw::Slow, Flaw::Flaky];

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Which inputs a slow reference is spared depends on the clock, so it is left out here.
    #[test]
    fn neither_the_workers_nor_the_order_of_completion_change_a_result(
        reference in script(&[Flaw::None, Flaw::Crash, Flaw::Silent]),
        solutions in prop::collection::vec(script(STEADY), 1..4),
        jobs in 2..6usize,
        shuffle in 1..u64::MAX,
    ) {
        let alone = hunt(reference, &solutions, CASES, 1, 0).results();
        prop_assert_eq!(hunt(reference, &solutions, CASES, jobs, shuffle).results(), alone);
    }

    #[test]
    fn no_pass_rests_on_nothing_and_no_right_solution_is_blamed(
        reference in script(HONEST),
        budget in prop::sample::select(vec![CASES, seconds(1), seconds(4)]),
        jobs in 1..4usize,
    ) {
        let always_wrong = Script { flaw: Flaw::Wrong, every: 1 };
        for (index, score) in hunt(reference, &[RIGHT, always_wrong], budget, jobs, 0).scores {
            let verdict = score.verdict();
            prop_assert!(verdict != Verdict::Passed || index == 0 && score.outcome.compared() > 0);
            prop_assert!(index == 1 || !verdict.is_failure());
        }
    }
}

#[test]
fn a_small_wrong_answer_is_preferred_to_a_large_time_out() {
    for budget in [Budget { cases: Some(2000), time: None }, seconds(10)] {
        let cubic = Script { flaw: Flaw::Cubic, every: 97 };
        assert_eq!(hunt(RIGHT, &[cubic], budget, 1, 0).scores[0].1.verdict(), Verdict::WrongAnswer);
    }
}

#[test]
fn a_run_that_is_put_off_for_being_slow_is_made_later() {
    let hunted = hunt(RIGHT, &[Script { flaw: Flaw::Hang, every: 211 }], seconds(10), 1, 0);
    assert_eq!(hunted.scores[0].1.verdict(), Verdict::TimeLimit);
}

#[test]
fn the_time_holds_with_several_slow_solutions_and_each_is_still_compared() {
    let slow = Script { flaw: Flaw::Slow, every: 1 };
    let hunted = hunt(RIGHT, &[slow; 6], seconds(1), 1, 0);
    assert!(hunted.took < Duration::from_millis(1900), "{:?}", hunted.took);
    assert!(hunted.scores.iter().all(|(_, score)| score.verdict() == Verdict::Passed));
}
