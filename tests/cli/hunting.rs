//! Finding, shrinking and saving on the built-in problems.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Workspace, installed, project_file};

fn rows(result: &Value) -> usize {
    result["counterexample"]["input"].as_str().unwrap().lines().count() - 1
}

#[test]
fn a_fault_is_found_shrunk_and_saved_under_the_hash_of_its_input() {
    let here = Workspace::new();
    let ran = here.run("hunt 17143 fault:moves-in-place --no-replay --seed 7 --json").exits(1);
    assert_eq!(ran.json()["schema"], 1);
    let result = &ran.results()[0];
    assert_eq!(result["problem"], "fishing-king");
    assert_eq!(result["verdict"], "wrong-answer");
    assert_eq!(result["diagnosis"][0], "moves-in-place");
    assert_eq!(rows(result), 2);

    let example = &result["counterexample"];
    let saved = example["saved"].as_str().unwrap();
    let hash = here.shell(&format!("sha256sum {saved}")).stdout;
    assert_eq!(saved, format!("corpus/fishing-king/{}.in", &hash[..12]));
    assert_eq!(example["input"], here.read(saved));
    assert_eq!(example["expected"], here.read(&saved.replace(".in", ".out")));
    assert_eq!(
        example["expected"],
        here.run(&format!("solve 17143 {saved} --solver reference")).stdout
    );
    assert_ne!(example["expected"], example["actual"]);
}

#[test]
fn with_no_problem_every_fast_solver_passes_and_is_not_called_correct() {
    let here = Workspace::new();
    let ran = here.run("hunt --cases 300 --seed 1").exits(0);
    for solver in ["modulo", "unfolded", "list", "queue", "map", "tuned"] {
        assert!(ran.stdout.contains(&format!("passed  solver:{solver}")), "{solver}");
    }
    assert!(!ran.stdout.contains("correct"));
    ran.says("tiny").says("max").says("Slowest:");
    assert_eq!(here.list("."), [""; 0]);
}

fn wrong_example_is_shrunk_and_its_case_tells_right_from_wrong(right: &str, wrong: &str) {
    for problem in ["fishing-king", "fireball"] {
        let here = Workspace::new();
        here.copy(&format!("examples/{problem}"), ".");
        let found = here.result(&format!(
            "hunt {problem} {wrong} --no-replay --cases 5000 --seed 3 --no-explain"
        ));
        assert_eq!(found["verdict"], "wrong-answer");
        assert!(rows(&found) <= 3, "{found:#}");
        let replay = format!("corpus replay {problem} --no-shipped --no-explain");
        let replayed = here.result(&format!("{replay} {wrong}"));
        assert_eq!(replayed["counterexample"]["saved"], found["counterexample"]["saved"]);
        assert_eq!(replayed["failed_cases"].as_array().unwrap().len(), 1, "it passes the samples");
        here.run(&format!("{replay} {right}")).exits(0);
    }
}

#[test]
fn the_wrong_cpp_examples_are_caught() {
    if installed(&["g++"]) {
        wrong_example_is_shrunk_and_its_case_tells_right_from_wrong("right.cpp", "wrong.cpp");
    }
}

#[test]
fn the_wrong_java_examples_are_caught() {
    if installed(&["javac", "java"]) {
        wrong_example_is_shrunk_and_its_case_tells_right_from_wrong(
            "right/Main.java",
            "wrong/Main.java",
        );
    }
}

#[test]
fn the_wrong_python_examples_are_caught() {
    if installed(&["python3"]) {
        wrong_example_is_shrunk_and_its_case_tells_right_from_wrong("right.py", "wrong.py");
    }
}

#[test]
fn two_files_called_main_java_get_their_own_verdicts() {
    if installed(&["javac", "java"]) {
        let here = Workspace::new();
        here.copy("examples/fishing-king", ".");
        let call = "hunt 17143 right/Main.java wrong/Main.java --size tiny --cases 1000 --no-replay --seed 3 --json";
        let results = here.run(call).exits(1).results();
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["passed", "wrong-answer"]);
        assert_eq!(results[0]["cases"], 1000);
    }
}

#[test]
fn a_number_of_cases_repeats_exactly_whatever_the_number_of_workers() {
    let here = Workspace::new();
    let run = |jobs: u32| {
        let solutions = "fault:moves-in-place solver:list fault:period-2l";
        let call = format!(
            "hunt 17143 {solutions} --cases 400 --seed 5 --no-replay --no-save --jobs {jobs} --json"
        );
        let mut results = here.run(&call).exits(1).results();
        for result in &mut results {
            result["seconds"].take();
            result["usage"].take();
        }
        results
    };
    let alone = run(1);
    assert_eq!(alone[1]["cases"], 400);
    assert_eq!(alone, run(2));
    assert_eq!(alone, run(7));
}

#[test]
fn shards_split_the_inputs_of_a_seed_between_them() {
    let here = Workspace::new();
    let inputs = |folder: &str, flags: &str| -> BTreeSet<String> {
        here.run(&format!("gen fireball --size medium --seed 9 --out {folder} {flags}")).exits(0);
        here.list(folder).iter().map(|name| here.read(&format!("{folder}/{name}"))).collect()
    };
    let (first, second) =
        (inputs("a", "--count 10 --shard 1/2"), inputs("b", "--count 10 --shard 2/2"));
    assert!(first.is_disjoint(&second));
    assert_eq!(&first | &second, inputs("whole", "--count 20"));
}

#[test]
fn a_given_input_is_shrunk_and_one_that_passes_is_not() {
    let here = Workspace::new();
    here.shell("counterex gen 17143 --size max --seed 2 > big.in").exits(0);
    assert!(here.read("big.in").lines().count() > 1000);
    assert_eq!(rows(&here.result("shrink 17143 fault:period-2l big.in --seed 1")), 1);
    here.run("shrink 17143 solver:list big.in").exits(0).says("nothing to shrink");
    let hurried =
        here.run("shrink 17143 fault:period-2l big.in --shrink-time 0 --no-save").exits(1);
    assert!(hurried.stdout.lines().count() < 60, "a long input is abridged");
    hurried.says("cut short").says("more lines");
}

#[test]
fn the_command_under_a_failure_reproduces_it() {
    let here = Workspace::new();
    for saving in ["", "--no-save"] {
        let found = here.result(&format!("hunt fireball fault:no-wrap --seed 1 {saving}"));
        let command = found["counterexample"]["reproduce"].as_str().unwrap();
        let again = &here.shell(&format!("{command} --json")).exits(1).results()[0];
        assert_eq!(again["verdict"], found["verdict"]);
        assert_eq!(again["counterexample"]["input"], found["counterexample"]["input"]);
    }
}

#[test]
fn a_slow_solution_is_reported_with_its_large_input() {
    if installed(&["g++"]) {
        let here = Workspace::new();
        let slow = project_file("examples/fishing-king/slow.cpp");
        let found = here.result(&format!(
            "hunt 17143 '{slow}' --time-limit 0.05 --no-replay --size max --time 120 --seed 1"
        ));
        assert_eq!(found["verdict"], "time-limit");
        assert!(rows(&found) > 100, "{}", rows(&found));
        assert!(found["notes"].to_string().contains("slow rather than stuck"));
    }
}

#[test]
fn the_terminal_report_reads_well_at_80_columns() {
    let here = Workspace::new();
    here.write("case.in", "2 4 1\n1 2 8 3 1\n");
    let shrunk = here.run("shrink 17143 fault:period-2l case.in --seed 1").exits(1).stdout;
    insta::assert_snapshot!("shrunk", shrunk);
    here.write("bad.in", "2 4 1\n1 5 8 3 1\n");
    insta::assert_snapshot!("validated", here.run("validate 17143 case.in bad.in").exits(1).stdout);
    insta::assert_snapshot!("listed", here.run("list").exits(0).stdout);
    here.write("bad.spec", "N | 1 <= N <= 1,000\n");
    insta::assert_snapshot!("spec_error", here.run("gen bad.spec").exits(2).stderr);
}
