//! Keeping a corpus, and what may happen to one.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Workspace, project_file};

fn cases(here: &Workspace, problem: &str) -> Vec<Value> {
    let listed = here.run(&format!("corpus list {problem} --no-shipped --json")).exits(0).json();
    listed["cases"].as_array().unwrap().clone()
}

fn add(here: &Workspace, input: &str) -> String {
    here.write("case.in", input);
    let added = here.run("corpus add 17143 case.in --json").exits(0).json();
    added["added"][0].as_str().unwrap().to_owned()
}

#[test]
fn the_shipped_corpus_catches_the_whole_catalogue_and_its_answers_hold() {
    let here = Workspace::new();
    let mut bytes = 0;
    for problem in ["fishing-king", "fireball"] {
        let growth = here.run(&format!("corpus grow {problem} --cases 1 --json")).exits(0).json();
        let catalogue =
            here.run(&format!("list {problem} --json")).json()["problems"][0]["faults"].clone();
        assert_eq!(growth["added"].as_array().unwrap().len(), 0, "{growth:#}");
        assert_eq!(
            growth["already_caught"].as_array().unwrap().len(),
            catalogue.as_array().unwrap().len()
        );
        let folder = project_file("corpus");
        assert_eq!(
            here.run(&format!("corpus replay {problem} --corpus '{folder}'")).exits(0).stderr,
            ""
        );
        let files = fs::read_dir(format!("{folder}/{problem}")).unwrap();
        bytes += files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
    }
    assert!(bytes < 1_000_000, "{bytes}");
}

#[test]
fn the_shipped_corpus_reaches_every_limit_and_has_a_full_board_of_each_shape() {
    type Limits<'a> = &'a [(u32, u32)];
    let problems: [(&str, Limits, Limits, usize); 2] = [
        (
            "fishing-king",
            &[(2, 100), (2, 100), (0, 10_000)],
            &[(1, 100), (1, 100), (0, 1000), (1, 4), (1, 10_000)],
            10_000,
        ),
        (
            "fireball",
            &[(4, 50), (0, 2500), (1, 1000)],
            &[(1, 50), (1, 50), (1, 1000), (1, 1000), (0, 7)],
            2500,
        ),
    ];
    for (problem, first_line, rows, full) in problems {
        let paths = fs::read_dir(project_file(&format!("corpus/{problem}")))
            .unwrap()
            .map(|file| file.unwrap().path());
        let inputs = paths.filter(|path| path.extension().unwrap() == "in");
        let inputs: Vec<String> = inputs.map(|path| fs::read_to_string(path).unwrap()).collect();
        for (limits, skipped, taken) in [(first_line, 0, 1), (rows, 1, usize::MAX)] {
            for (column, &limits) in limits.iter().enumerate() {
                let lines = inputs.iter().flat_map(|input| input.lines().skip(skipped).take(taken));
                let values: Vec<u32> = lines
                    .map(|line| line.split(' ').nth(column).unwrap().parse().unwrap())
                    .collect();
                assert_eq!((*values.iter().min().unwrap(), *values.iter().max().unwrap()), limits);
            }
        }
        // At such a speed everything is back in its own cell after each round.
        let (speed_column, period) = if problem == "fireball" { (3, 50) } else { (2, 198) };
        let never_collides = |input: &String| {
            let speeds = input.lines().skip(1).map(|row| row.split(' ').nth(speed_column).unwrap());
            speeds.map(|speed| speed.parse::<u32>().unwrap()).all(|s| s > 900 && s % period == 0)
        };
        let boards = inputs.iter().filter(|input| input.lines().count() == full + 1);
        let shapes: Vec<bool> = boards.map(never_collides).collect();
        assert!(shapes.contains(&true) && shapes.contains(&false), "{problem}");
    }
}

#[test]
fn saving_keeps_earlier_cases_and_replay_runs_them_all() {
    let here = Workspace::new();
    for fault in ["moves-in-place", "period-2l"] {
        here.run(&format!("hunt 17143 fault:{fault} --seed 1")).exits(1);
    }
    add(&here, "9 9 0\n");
    assert_eq!(cases(&here, "17143").len(), 3);
    assert_eq!(here.result("corpus replay 17143 solver:list --no-shipped")["cases"], 4 + 3);
}

#[test]
fn a_contradicted_answer_and_damaged_cases_are_reported_without_stopping_or_blaming() {
    let here = Workspace::new();
    let stale = add(&here, "9 9 0\n").replace(".in", ".out");
    here.write(&stale, "5\n");
    here.write(&add(&here, "8 8 1\n1 1 1 1 1\n"), "8 8 1\n1 1");
    here.write(&add(&here, "7 7 0\n").replace(".in", ".json"), "{");
    fs::remove_file(here.path(&add(&here, "6 6 0\n").replace(".in", ".out"))).unwrap();
    here.write("corpus/fishing-king/mine.in", "5 5 0\r\n")
        .write("corpus/fishing-king/mine.out", "0\r\n");

    let ran = here.run("corpus replay 17143 solver:list --no-shipped --json").exits(0);
    assert_eq!(ran.results()[0]["cases"], 4 + 4);
    assert_eq!(ran.stderr.lines().count(), 4, "{}", ran.stderr);
    ran.says("contradicts the stored answer")
        .says("left out")
        .says(".json cannot be read")
        .says("answer is missing");
    assert_eq!(here.read(&stale), "5\n");
    here.run("corpus refresh 17143").exits(0).says("left as it is");
    assert_eq!(here.read(&stale), "0\n");
}

#[test]
fn a_case_is_printed_when_the_corpus_cannot_be_written() {
    let here = Workspace::new();
    here.write("corpus", "a file in the way");
    here.run("hunt 17143 fault:period-2l")
        .exits(1)
        .says("cannot write")
        .says("Input")
        .says("Expected");
    assert!(here.result("hunt 17143 fault:period-2l")["counterexample"]["saved"].is_null());
}

#[test]
fn hunts_side_by_side_and_hunts_that_are_killed_leave_the_corpus_whole() {
    let here = Workspace::new();
    let grow = |seed: u32| {
        let call =
            format!("corpus grow 17143 --no-shipped --cases 50 --shrink-time 0 --seed {seed}");
        here.command(&call).stdout(Stdio::null()).spawn().unwrap()
    };
    let mut survivors = [grow(1), grow(1)];
    for seed in 2..6 {
        let before = here.list("corpus/fishing-king").len();
        let mut victim = grow(seed);
        while here.list("corpus/fishing-king").len() == before
            && victim.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        victim.kill().unwrap();
        victim.wait().unwrap();
    }
    survivors.iter_mut().for_each(|hunt| assert!(hunt.wait().unwrap().code().is_some()));
    assert!(cases(&here, "17143").len() > 2);
    assert_eq!(here.run("corpus replay 17143 solver:list").exits(0).stderr, "");
}

#[test]
fn grow_adds_a_case_once_and_fails_when_a_wrong_solution_survives() {
    let here = Workspace::new();
    let grow = "corpus grow 17143 fault:moves-in-place --no-shipped --seed 1";
    here.run(grow).exits(0).says("Added 1 case;");
    here.run(grow).exits(0).says("Added 0 cases;");
    here.run("corpus grow 17143 solver:list --cases 20").exits(1).says("survived solver:list");
}

#[test]
fn minimize_removes_only_with_apply_and_never_a_case_added_by_hand() {
    let here = Workspace::new();
    let by_hand = add(&here, "9 9 0\n");
    here.write("corpus/fishing-king/mine.in", "5 5 0\n")
        .write("corpus/fishing-king/mine.out", "0\n");
    for seed in 1..=6 {
        let unshrunk =
            format!("--no-replay --size small --shrink-time 0 --no-explain --seed {seed}");
        here.run(&format!("hunt 17143 fault:moves-in-place fault:period-2l {unshrunk}")).exits(1);
    }
    let caught = || {
        let faults = here.run("list 17143 --json").json()["problems"][0]["faults"].clone();
        let names = faults
            .as_array()
            .unwrap()
            .iter()
            .map(|fault| format!("fault:{}", fault["name"].as_str().unwrap()));
        let call = format!(
            "corpus replay 17143 {} --no-shipped --no-explain --json",
            names.collect::<Vec<_>>().join(" ")
        );
        here.run(&call)
            .results()
            .iter()
            .map(|result| result["verdict"] != "passed")
            .collect::<Vec<_>>()
    };
    let (before, caught_before) = (cases(&here, "17143").len(), caught());
    here.run("corpus minimize 17143").exits(0).says("--apply removes them");
    assert_eq!(cases(&here, "17143").len(), before);
    here.run("corpus minimize 17143 --apply").exits(0);
    assert!(cases(&here, "17143").len() < before);
    assert_eq!(caught(), caught_before);
    assert!(here.path(&by_hand).exists() && here.path("corpus/fishing-king/mine.in").exists());
}

#[test]
fn remove_takes_only_the_named_case() {
    let here = Workspace::new();
    let (doomed, other) = (add(&here, "9 9 0\n"), add(&here, "8 8 0\n"));
    here.run(&format!("corpus remove 17143 {doomed} ffffffff")).exits(2).says("no case `ffffffff`");
    assert!(here.path(&doomed).exists());
    here.run(&format!("corpus remove 17143 {}", &doomed["corpus/fishing-king/".len()..][..6]))
        .exits(0);
    assert_eq!(here.list("corpus/fishing-king").len(), 3);
    assert!(here.path(&other).exists());
}

#[test]
fn export_writes_both_layouts() {
    let here = Workspace::new();
    let case = add(&here, "9 9 1\n1 1 0 1 77\n").replace("corpus/fishing-king/", "");
    here.run("corpus export 17143 --no-shipped").exits(0);
    assert_eq!(here.list("test").len(), 2 * 5);
    assert_eq!(here.read(&format!("test/{}", case.replace(".in", ".out"))), "77\n");
    here.run("corpus export 17143 package --format icpc --no-shipped").exits(0);
    assert_eq!(here.read("package/data/sample/sample-1.ans"), "22\n");
    assert_eq!(here.list("package/data/secret"), [case.replace(".in", ".ans"), case]);
    here.run("corpus export fireball").exits(2).says("holds another input");
}
