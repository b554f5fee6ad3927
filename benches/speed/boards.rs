//! Whole processes on full boards: every built-in solver beside an ordinary solution.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bench::{Bench, Subject, median, timed};
use crate::table::{self, at_least, figure};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Random,
    /// Everything has one speed and one direction, such that nothing ever meets.
    CollisionFree,
}

pub fn full_board(problem: &str, shape: Shape) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut sizes: Vec<usize> = (1..=10_000).collect();
    sizes.shuffle(&mut random);
    let mut pick = |low: usize, high: usize, fixed: usize| match shape {
        Shape::Random => random.random_range(low..=high),
        Shape::CollisionFree => fixed,
    };
    if problem == "fireball" {
        let balls = (0..2500).map(|cell| {
            format!(
                "{} {} {} {} {}\n",
                cell / 50 + 1,
                cell % 50 + 1,
                pick(1, 1000, 1000),
                pick(1, 1000, 999),
                pick(0, 7, 3)
            )
        });
        format!("50 2500 1000\n{}", balls.collect::<String>())
    } else {
        // 990 steps are five round trips.
        let sharks = sizes.iter().enumerate().map(|(cell, size)| {
            format!(
                "{} {} {} {} {size}\n",
                cell / 100 + 1,
                cell % 100 + 1,
                pick(0, 1000, 990),
                pick(1, 4, 2)
            )
        });
        format!("100 100 10000\n{}", sharks.collect::<String>())
    }
}

/// The median milliseconds of runs that fill about a second, at least three, and the answer.
fn milliseconds(command: &mut Command, input: &Path) -> (f64, String) {
    let mut times = Vec::new();
    loop {
        let (seconds, output) =
            timed(command.stdin(File::open(input).expect("the input was written")));
        assert!(output.status.success(), "{command:?}: {output:?}");
        times.push(seconds * 1000.0);
        if times.len() >= 3 && times.iter().sum::<f64>() > 1000.0 {
            return (median(times), String::from_utf8_lossy(&output.stdout).trim().to_owned());
        }
    }
}

pub fn compare(bench: &Bench) {
    table::open(
        "Full boards",
        "Median wall time of a whole process, in ms. Solvers run as `counterex solve`, which also validates the input. The ratios are to the ordinary solution.",
        &["Problem", "Program", "Random", "Collision-free", "Times as fast", "Target"],
    );
    let [cpp, _, python] = &bench.subjects;
    compare_on(bench, cpp, &["modulo", "unfolded", "list", "tuned"], 10.0);
    compare_on(bench, python, &["queue", "map", "tuned"], 100.0);
}

fn compare_on(bench: &Bench, subject: &Subject, solvers: &[&str], target: f64) {
    let problem = subject.problem;
    let inputs = [Shape::Random, Shape::CollisionFree].map(|shape| {
        let path = bench.new_folder().join("full.in");
        fs::write(&path, full_board(problem, shape)).expect("the folder is writable");
        path
    });
    let words = bench.build(&subject.source);
    let ordinary = inputs
        .each_ref()
        .map(|input| milliseconds(Command::new(&words[0]).args(&words[1..]), input));
    table::row(&[
        problem,
        subject.language,
        &figure(ordinary[0].0),
        &figure(ordinary[1].0),
        "",
        "",
    ]);
    for &solver in solvers {
        let times = [0, 1].map(|shape| {
            let mut solve = bench.counterex(&format!("solve {problem} --solver {solver}"));
            let (time, answer) = milliseconds(&mut solve, &inputs[shape]);
            assert_eq!(answer, ordinary[shape].1, "{solver}");
            time
        });
        let [random, free] = [0, 1].map(|shape| ordinary[shape].0 / times[shape]);
        let verdict =
            if solver == "tuned" { at_least(random.min(free), target) } else { String::new() };
        table::row(&[
            problem,
            &format!("`{solver}`"),
            &figure(times[0]),
            &figure(times[1]),
            &format!("{}, {}", figure(random), figure(free)),
            &verdict,
        ]);
    }
}
