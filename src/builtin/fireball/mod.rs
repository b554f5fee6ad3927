//! Fireball: balls fly over a board that wraps, and split into four wherever they meet.

#[path = "../../../reference/fireball.rs"]
mod reference;
mod solvers;
mod tuned;

use std::time::Duration;

use super::numbers::Numbers;
use super::simulation::{FIREBALL_FAULTS, Rules};
use super::{Builtin, Solver};

pub(super) const PROBLEM: Builtin = Builtin {
    name: "fireball",
    title: "Fireball",
    spec: include_str!("input.spec"),
    aliases: &["20056", "마법사 상어와 파이어볼", "파이어볼"],
    samples: &[
        ("4 2 1\n1 1 5 2 2\n1 4 7 1 6\n", "8\n"),
        ("4 2 2\n1 1 5 2 2\n1 4 7 1 6\n", "8\n"),
        ("4 2 3\n1 1 5 2 2\n1 4 7 1 6\n", "0\n"),
        ("7 5 3\n1 3 5 2 4\n2 3 5 2 6\n5 2 9 1 7\n6 2 1 3 5\n4 4 2 4 2\n", "9\n"),
    ],
    time_limit: Duration::from_secs(1),
    memory_mb: 512,
    reference: reference::solve,
    reference_steps,
    workload,
    solvers: &[
        Solver {
            name: "queue",
            about: "a queue of balls and a board of lists",
            solve: solvers::queue,
        },
        Solver {
            name: "map",
            about: "no board; a hash map from cell to totals",
            solve: solvers::map,
        },
        Solver {
            name: "tuned",
            about: "flat arrays; stops once no balls can meet again; stands in on large inputs",
            solve: tuned::solve,
        },
    ],
    tuned: tuned::solve,
    faults: FIREBALL_FAULTS,
    rules: Rules::FIREBALL,
};

/// As if every ball had the highest speed. Balls at most double in a round, no cell keeps more
/// than four, and each weighs at least 1.
fn reference_steps(input: &str) -> u64 {
    let mut numbers = Numbers::of(input);
    let [side, count, rounds] = numbers.take();
    let (mut total_mass, mut fastest) = (0, 0);
    for _ in 0..count {
        let [_, _, mass, speed, _] = numbers.take();
        total_mass += mass;
        fastest = fastest.max(speed);
    }
    let most = if count < 2 { count } else { total_mass.min(4 * side * side) };
    let balls = std::iter::successors(Some(count), |balls| Some(most.min(2 * balls)));
    balls.take(rounds).map(|balls| (balls * fastest + side * side) as u64).sum()
}

fn workload(input: &str) -> usize {
    let [side, count, rounds] = Numbers::of(input).take();
    rounds * (side * side + 10 * count)
}
