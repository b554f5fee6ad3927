//! Testing the tests: `strength`, `corpus grow --mutants`, and what `check` and `export` add.

use serde_json::{Value, json};

use crate::support::{Workspace, installed};

const FLAGS: &str = "--seed 1 --cases 60";

/// A problem whose one test has no value equal to k, and a class with one solution that needs it.
fn problem() -> Option<Workspace> {
    let here = Workspace::new();
    for file in ["input.spec", "reference.c", "samples"] {
        here.copy(&format!("tests/fixtures/mends/{file}"), &format!("sums/{file}"));
    }
    here.write("sums/tests/1.in", "2 9\n1 20\n").write("sums/tests/1.out", "20\n");
    here.copy("tests/fixtures/mends/right.py", "class/right.py");
    let right = here.read("class/right.py");
    here.write("class/strict.py", right.replace(">=", ">"));
    here.write("class/first.py", right.replace("+=", "="));
    here.write("class/notes.txt", "Sorry, I ran out of time.");
    installed(&["gcc", "python3"]).then_some(here)
}

fn texts<'a>(items: &'a Value, key: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().trim()).collect()
}

#[test]
fn strength_names_what_the_tests_miss_and_its_cases_make_up_for_it() {
    let Some(here) = problem() else { return };
    let report = here.run(&format!("strength sums class {FLAGS} --json")).exits(1).json();
    assert_eq!(texts(&report["solutions"], "fate"), ["caught", "skipped", "passed", "let-through"]);
    let mutants = &report["mutants"][0];
    assert!(texts(&mutants["let_through"], "after").iter().any(|line| line.contains("a > k")));
    assert!(mutants["caught"].as_u64() > Some(20));
    let limits = json!(["n = 300", "k = 1000000000", "n = 1", "k = 1", "a = 1000000000"]);
    assert_eq!(report["untouched_limits"], limits);
    let cases = report["cases"].as_array().unwrap().len();
    assert_eq!(here.list("sums/corpus").len(), cases * 3);

    here.run("corpus export sums out --with-tests").exits(0);
    assert_eq!(here.read("out/test/test-1.out"), "20\n");
    assert_eq!(here.list("out/test").len(), (cases + 2) * 2);
    here.shell("rm -r sums/tests sums/corpus && mv out/test sums/tests").exits(0);
    let again = here.run(&format!("strength sums class/strict.py {FLAGS}")).exits(0);
    again.says("let through 0 of 1 wrong solution and 0 of").says("Some test is at each limit");
}

#[test]
fn strength_needs_tests_and_saves_nothing_if_told_so() {
    let Some(here) = problem() else { return };
    let ran = here.run(&format!("strength sums class/strict.py {FLAGS} --no-mutants --no-save"));
    ran.exits(1).says("let through class/strict.py wrong-answer").says("No test has n = 300, nor");
    assert!(here.list("sums/corpus").is_empty());
    here.run("strength sums/input.spec --reference sums/reference.c").exits(2).says("has no tests");
}

#[test]
fn a_corpus_grown_from_mutants_catches_faults_that_it_never_saw() {
    let Some(here) = problem() else { return };
    here.copy("tests/fixtures/mends/narrow.c", "narrow.c");
    here.write("narrow.c", here.read("narrow.c").replace(")sum", ")(int)sum"));
    let replay = "corpus replay sums class/strict.py narrow.c --no-explain --json";
    here.run(replay).exits(0);
    here.write("sums/solutions/right.py", here.read("class/right.py"));
    let grow = format!("corpus grow sums --mutants {FLAGS}");
    here.run(&grow)
        .exits(0)
        .says("sums/solutions/right.py:")
        .says("survived - ")
        .says("tells mutants apart");
    let verdicts = here.run(replay).exits(1).results();
    assert!(verdicts.iter().all(|result| result["verdict"] == "wrong-answer"), "{verdicts:#?}");
    here.run("corpus minimize sums class/first.py").says("No case can go");
}

#[test]
fn mutants_need_a_right_solution_that_can_be_edited() {
    let ran = Workspace::new().run("corpus grow fireball fault:no-wrap --mutants --cases 9");
    ran.exits(2).says("they need a right solution in Python, C, C++ or Java");
}

#[test]
fn check_says_when_the_problems_own_tests_would_have_passed_a_failure() {
    let Some(here) = problem() else { return };
    let check = |paths| here.run(&format!("check sums {paths} --cases 30 --no-save --no-explain"));
    check("class").exits(1).says("own tests would have passed 1 of the 2 that failed");
    assert!(!check("class/first.py").exits(1).stdout.contains("own tests"));
}
