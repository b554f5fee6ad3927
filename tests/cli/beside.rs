//! Problems as editors and their tools leave them beside a solution.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, installed, project_file};

const SPEC: &str = "n | 1 <= n <= 99\n";
const DOUBLE: &str = "print(2 * int(input()))\n";
const SQUARE: &str = "print(int(input()) ** 2)\n";

#[test]
fn a_reference_that_fails_the_samples_of_oj_is_broken_and_no_solution_is_blamed() {
    if installed(&["python3"]) {
        let here = Workspace::new();
        here.write("input.spec", SPEC).write("reference.py", SQUARE).write("mine.py", DOUBLE);
        here.write("test/sample-1.in", "3\n").write("test/sample-1.out", "6\n");
        here.run("hunt . mine.py --cases 5").exits(3).says("test/sample-1.in");
    }
}

const WRONG_FROM_7: &str = "n = int(input())\nprint(2 * n + (n >= 7))\n";
const SEARCH: &str = "--cases 200 --seed 1 --no-explain";
pub const CPH_FILE: &str = ".cph/.mine.py_0123456789abcdef0123456789abcdef.prob";

fn cph_problem(answer: &str) -> String {
    let tests = [
        json!({ "id": 7, "input": "3\r\n", "output": answer }),
        json!({ "id": 8, "input": "", "output": "" }),
    ];
    json!({ "name": "A", "url": "", "timeLimit": 1000, "memoryLimit": 256, "tests": tests, "own": 1 }).to_string()
}

#[test]
fn a_solution_finds_the_problem_of_its_folder_from_anywhere() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    here.write("p/input.spec", SPEC).write("p/reference.py", DOUBLE);
    here.write("p/mine.py", WRONG_FROM_7).write("p/wrong/other.py", WRONG_FROM_7);
    let result = here.result(&format!("hunt p/mine.py {SEARCH}"));
    assert_eq!(result["counterexample"]["input"], "7\n");
    here.shell(result["counterexample"]["reproduce"].as_str().unwrap()).exits(1);
    for (folder, solution) in [("p", "mine.py"), (".", "p/wrong/other.py"), ("p/wrong", "other.py")]
    {
        here.shell(&format!("cd {folder} && counterex hunt {solution} {SEARCH}"))
            .exits(1)
            .says("wrong-answer");
    }
    assert_eq!(here.list("p/corpus").len(), 3);
}

#[test]
fn in_a_contests_folder_a_spec_belongs_to_the_solution_of_its_name() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    here.write("a.py", WRONG_FROM_7).write("b.py", WRONG_FROM_7).write("brute.py", DOUBLE);
    let hunt = |solution: &str| here.run(&format!("hunt {solution} --reference brute.py {SEARCH}"));
    hunt("a.py").exits(2).says("none lies beside it");
    here.write("a.spec", SPEC);
    hunt("a.py").exits(1);
    hunt("b.py").exits(2).says("none lies beside it");
    here.write("b.spec", "n | 1 <= n <= 6");
    hunt("b.py").exits(0);
}

#[test]
fn the_tests_of_cph_are_samples_and_a_counterexample_joins_them_once() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    here.write("mine.py", WRONG_FROM_7).write("mine.spec", SPEC).write("brute.py", DOUBLE);
    let hunt = format!("hunt mine.py --reference brute.py --cph {SEARCH}");
    here.run(&hunt).exits(2).says("cph has no tests for mine.py");
    here.write(CPH_FILE, "{");
    here.run(&hunt).exits(2).says("not a file that cph wrote");
    here.write(CPH_FILE, cph_problem("9"));
    here.run(&hunt).exits(3).says("the reference is wrong");

    here.write(CPH_FILE, cph_problem("6"));
    here.run(&hunt).exits(1).says("Added to cph's tests");
    let result = here.result(&hunt);
    assert_eq!(result["usage"]["time_limit_seconds"], 5.0);
    here.shell(result["counterexample"]["reproduce"].as_str().unwrap()).exits(1);
    let mut expected: Value = cph_problem("6").parse().unwrap();
    expected["tests"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "id": 9, "input": "7\n", "output": "14\n" }));
    assert_eq!(here.read(CPH_FILE).parse::<Value>().unwrap(), expected);
}

#[test]
fn each_save_is_hunted_with_the_last_counterexample_first() {
    if !installed(&["python3", "timeout"]) {
        return;
    }
    let here = Workspace::new();
    here.write("input.spec", SPEC).write("reference.py", DOUBLE).write("mine.py", WRONG_FROM_7);
    here.write("samples/1.in", "1\n").write("samples/1.out", "2\n");
    // With a time this long, only a save can end the hunt of a right solution.
    let call = "120 counterex hunt mine.py --watch --no-save --no-explain --time 100 --json -j1";
    let mut command = here.program("timeout");
    let mut child =
        command.args(call.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let documents = serde_json::Deserializer::from_reader(child.stdout.take().unwrap());
    let mut results =
        documents.into_iter::<Value>().map(|document| document.unwrap()["results"][0].clone());
    let mut next_failure = || {
        results
            .find(|result| result["verdict"].as_str().is_some_and(|verdict| verdict != "passed"))
            .unwrap()
    };
    let save_by_renaming = |text: &str| {
        here.write("mine.py.new", text);
        std::fs::rename(here.path("mine.py.new"), here.path("mine.py")).unwrap();
    };

    assert_eq!(next_failure()["counterexample"]["input"], "7\n");
    save_by_renaming("print(");
    assert_eq!(next_failure()["verdict"], "compile-error");
    save_by_renaming(DOUBLE);
    std::thread::sleep(std::time::Duration::from_secs(1));
    here.write("mine.py", "n = int(input())\nprint(2 * n + (n == 7))\n");
    let result = next_failure();
    assert_eq!((&result["cases"], &result["counterexample"]["input"]), (&json!(1), &json!("7\n")));

    here.shell(&format!("kill -INT {}", child.id())).exits(0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn the_task_in_the_manual_runs_and_its_pattern_finds_the_line_of_a_crash() {
    if !installed(&["python3"]) {
        return;
    }
    let page = std::fs::read_to_string(project_file("docs/editors.md")).unwrap();
    let tasks = page.split_once("```json\n").unwrap().1.split_once("```").unwrap().0;
    let task = &tasks.parse::<Value>().unwrap()["tasks"][0];
    let here = Workspace::new();
    here.write("my p/input.spec", SPEC).write("my p/reference.py", DOUBLE);
    here.write("my p/mine.py", "n = int(input())\nprint(2 * n // (n < 7))\n");
    let arguments = task["args"].as_array().unwrap().iter();
    let arguments =
        arguments.map(|word| word.as_str().unwrap().replace("${relativeFile}", "my p/mine.py"));
    let ran = Ran::of(here.program(task["command"].as_str().unwrap()).args(arguments)).exits(1);
    let pattern = task["problemMatcher"]["pattern"]["regexp"].as_str().unwrap();
    let pattern = regex_lite::Regex::new(pattern).unwrap();
    let found = ran.stdout.lines().find_map(|line| pattern.captures(line)).expect(&ran.stdout);
    assert_eq!((&found[1], &found[2]), ("my p/mine.py", "2"));
}
