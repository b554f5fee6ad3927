//! Tiny cases a second: counterex beside a loop that starts three processes for each.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::bench::{Bench, Subject, in_project, results, timed};
use crate::table::{self, at_least, figure};

const SECONDS: &str = "4";

/// The C++ sources of a problem's generator and reference, as a loop or a peer tool needs them.
pub fn helper_sources(bench: &Bench, problem: &str) -> [PathBuf; 2] {
    let define = if problem == "fireball" { "#define FIREBALL\n" } else { "" };
    let generator = bench.new_folder().join("generate.cpp");
    fs::write(&generator, format!("{define}{}", include_str!("generate.cpp")))
        .expect("the folder is writable");
    [generator, in_project(&format!("examples/{problem}/right.cpp"))]
}

fn loop_rate(bench: &Bench, subject: &Subject) -> f64 {
    let mut shell = Command::new("bash");
    shell.arg(in_project("benches/speed/loop.sh")).arg(SECONDS).current_dir(bench.new_folder());
    for source in helper_sources(bench, subject.problem).iter().chain([&subject.source]) {
        shell.args(bench.build(source));
    }
    let (seconds, output) = timed(&mut shell);
    let cases: f64 = String::from_utf8_lossy(&output.stdout)
        .trim()
        .parse()
        .unwrap_or_else(|_| panic!("the loop failed: {output:?}"));
    cases / seconds
}

/// Only cases whose answers were compared count.
pub fn hunt_rate(bench: &Bench, problem: &str, solution: &OsStr, jobs: usize) -> f64 {
    let words = format!(
        "hunt {problem} --size tiny --jobs {jobs} --time {SECONDS} --seed 1 --no-replay --no-save --json"
    );
    let (_, output) = timed(bench.counterex(&words).arg(solution));
    let result = &results(&output)[0];
    assert_eq!(result["verdict"], "passed", "{result}");
    result["sizes"]["tiny"]["compared"].as_f64().expect("a count")
        / result["seconds"].as_f64().expect("a time")
}

pub fn against_a_shell_loop(bench: &Bench) {
    table::open(
        "Tiny cases a second",
        &format!(
            "`hunt --size tiny --time {SECONDS}`, sandbox on, beside a shell loop with a compiled generator and reference. Built-in solvers are set against the C++ loop."
        ),
        &[
            "Solution",
            "Shell loop",
            "One job",
            "Times the loop",
            "Target",
            "Two jobs",
            "Times one job",
            "Target",
        ],
    );
    let report = |name: &str, problem: &str, solution: &OsStr, shell: f64, target: f64| {
        let [one, two] = [1, 2].map(|jobs| hunt_rate(bench, problem, solution, jobs));
        table::row(&[
            name,
            &figure(shell),
            &figure(one),
            &figure(one / shell),
            &at_least(one / shell, target),
            &figure(two),
            &figure(two / one),
            &at_least(two / one, 1.7),
        ]);
    };
    let loops = bench.subjects.each_ref().map(|subject| loop_rate(bench, subject));
    for ((subject, shell), target) in bench.subjects.iter().zip(loops).zip([20.0, 100.0, 12.0]) {
        report(subject.language, subject.problem, subject.source.as_os_str(), shell, target);
    }
    for (problem, solver) in [("fishing-king", "solver:unfolded"), ("fireball", "solver:map")] {
        report(&format!("`{solver}`"), problem, solver.as_ref(), loops[0], 300.0);
    }
}
