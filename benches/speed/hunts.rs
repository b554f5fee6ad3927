//! Whole hunts: how soon they end in a counterexample, and how much memory they hold.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use crate::bench::{Bench, in_project, median, results, succeed, timed, watched};
use crate::boards::{Shape, full_board};
use crate::pairs;
use crate::table::{self, at_most, figure};

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

pub fn latency(bench: &Bench) {
    table::open(
        "From `hunt` to a shrunk counterexample",
        "Seconds for `hunt --no-explain`. The first hunt compiles; five more, with other seeds, find the build cached. The last column adds diagnosis, trace and the search for a mend, which follow the counterexample.",
        &[
            "Wrong example",
            "First hunt",
            "Median of the others",
            "Slowest of them",
            "Target",
            "Explained",
        ],
    );
    for problem in ["fishing-king", "fireball"] {
        for example in ["wrong.cpp", "wrong/Main.java", "wrong.py"] {
            let hunt = |seed: u64, flag: &str, proof: &str| {
                let words = format!("hunt {problem} --seed {seed} --no-save{flag}");
                let source = in_project(&format!("examples/{problem}/{example}"));
                let (seconds, output) = timed(bench.counterex(&words).arg(source));
                assert!(String::from_utf8_lossy(&output.stdout).contains(proof), "{output:?}");
                seconds
            };
            let shrunk = |seed| hunt(seed, " --no-explain", "wrong-answer");
            let first = shrunk(0);
            let others = SEEDS.map(shrunk);
            let slowest = others.into_iter().fold(0.0, f64::max);
            let explained = SEEDS.map(|seed| hunt(seed, "", "answers like"));
            table::row(&[
                &format!("{problem}/{example}"),
                &figure(first),
                &figure(median(others.into())),
                &figure(slowest),
                &at_most(slowest, 1.0),
                &figure(median(explained.into())),
            ]);
        }
    }
}

pub fn memory(bench: &Bench) {
    table::open(
        "Memory",
        "Peak resident MB of counterex and of the largest process below it, a warm host where there is one, with one job and the build cached.",
        &[
            "Solution",
            "Inputs",
            "Cases",
            "counterex",
            "Largest below",
            "Ten times the cases: counterex",
            "Largest below",
            "Largest growth",
            "Target",
        ],
    );
    let measure = |name: &str, problem: &str, solution: &OsStr, inputs: &str, cases: usize| {
        let size = if inputs == "tiny" { " --size tiny" } else { "" };
        let [_compiling, usual, tenfold] = [1, cases, 10 * cases].map(|cases| {
            let words = format!("hunt {problem}{size} --cases {cases} --jobs 1 --seed 1 --no-replay --no-save --json");
            let run = watched(bench.counterex(&words).arg(solution));
            assert_eq!(results(&run.output)[0]["verdict"], "passed");
            run
        });
        let [a, b, c, d] = [
            usual.own_memory,
            usual.largest_descendant,
            tenfold.own_memory,
            tenfold.largest_descendant,
        ]
        .map(figure);
        let growth = (tenfold.own_memory / usual.own_memory)
            .max(tenfold.largest_descendant / usual.largest_descendant);
        table::row(&[
            name,
            inputs,
            &cases.to_string(),
            &a,
            &b,
            &c,
            &d,
            &figure(growth),
            &at_most(growth, 1.25),
        ]);
    };
    for (pair, cases) in pairs::all(bench).iter().zip([5000, 3000, 2000, 3000]) {
        let (folder, solution) = (pair.folder.to_string_lossy(), pair.subject.source.as_os_str());
        measure(pair.subject.language, &folder, solution, "tiny", cases);
    }
    measure("`solver:unfolded`", "fishing-king", "solver:unfolded".as_ref(), "all sizes", 5000);
}

pub fn slow_solution(bench: &Bench) {
    let source = in_project("examples/fishing-king/slow.cpp");
    let board = bench.new_folder().join("full.in");
    fs::write(&board, full_board("fishing-king", Shape::CollisionFree))
        .expect("the folder is writable");
    // The limit is on CPU time, which on a busy machine is far below the wall time.
    let mut timer = Command::new("bash");
    timer.args(["-c", r#"TIMEFORMAT=%3U; { time "$0" <"$1" >/dev/null; } 2>&1"#]);
    timer.args(bench.build(&source)).arg(&board).env("LC_ALL", "C");
    let runs = [(); 3].map(|()| succeed(&mut timer).trim().parse().expect("seconds"));
    let worst = 1000.0 * median(runs.into());
    let limit = worst / 2000.0;
    table::open(
        "Finding a slow solution",
        &format!(
            "`slow.cpp` takes {worst:.0} ms of CPU time on a full board without collisions, and gets half of that as its limit. No stored case is replayed."
        ),
        &["Seed", "Verdict", "Seconds of search", "Whole command", "Target"],
    );
    for seed in &SEEDS[..3] {
        let words = format!(
            "hunt fishing-king --time 20 --time-limit {limit:.3} --seed {seed} --no-replay --no-save --json"
        );
        let (seconds, output) = timed(bench.counterex(&words).arg(&source));
        let result = &results(&output)[0];
        let (verdict, search) = (
            result["verdict"].as_str().expect("a verdict"),
            result["seconds"].as_f64().expect("a time"),
        );
        let until_found = if verdict == "time-limit" { search } else { f64::INFINITY };
        table::row(&[
            &seed.to_string(),
            verdict,
            &figure(search),
            &figure(seconds),
            &at_most(until_found, 20.0),
        ]);
    }
}
