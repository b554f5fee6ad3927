//! Judging with no reference: by a vote, by a checker, or a program alone.

use serde_json::{Value, json};

use crate::support::{Workspace, installed};
use crate::trust::problem;

fn verdicts(results: &[Value]) -> Vec<&str> {
    results.iter().map(|result| result["verdict"].as_str().unwrap()).collect()
}

/// Programs that echo a number, each but for the one that its name says.
fn echoes(names: &[&str]) -> Workspace {
    let here = Workspace::new();
    here.write("input.spec", "n | 1 <= n <= 9");
    for name in names {
        let but = name.chars().find(char::is_ascii_digit).unwrap_or('0');
        here.write(
            &format!("class/{name}.py"),
            format!("n = int(input())\nprint(n * (n != {but}))"),
        );
    }
    here
}

#[test]
fn the_wrong_ones_are_outvoted_and_the_majority_is_not_called_right() {
    if installed(&["g++", "python3"]) {
        let here = problem("knapsack");
        let call =
            "hunt . a.py b.cpp c.cpp mine.cpp --cases 300 --limit 'N<=12' --seed 1 --no-explain";
        let results = here.run(&format!("{call} --json")).exits(1).results();
        assert_eq!(verdicts(&results), ["outvoted", "passed", "passed", "outvoted"]);
        let example = &results[3]["counterexample"];
        assert_eq!((&results[3]["oracle"], &example["expected"]), (&json!("vote"), &Value::Null));
        assert_eq!(example["answers"][0]["solutions"], json!(["a.py", "b.cpp", "c.cpp"]));
        assert_eq!(example["answers"][1]["output"], example["actual"]);
        assert!(!here.list("corpus").iter().any(|name| name.ends_with(".out")));
    }
}

#[test]
fn solutions_that_agree_against_the_reference_say_so() {
    if installed(&["python3"]) {
        let here = echoes(&["a", "b", "but3"]);
        let call = "hunt . class/a.py class/b.py --reference class/but3.py --cases 99";
        here.run(call).exits(1).says("it agrees with class/b.py here, against the reference");
    }
}

#[test]
fn two_that_differ_are_disputed_and_so_are_even_camps() {
    if installed(&["python3"]) {
        let here = echoes(&["a", "b", "but3", "c_but3"]);
        let two =
            here.run("hunt . class/a.py class/but3.py --cases 99 --seed 1 --no-save").exits(1);
        two.says("disputed  class/a.py").says("Input\n3\nAnswer of class/a.py\n3");
        let four = here.run("check . class --cases 99 --json").exits(1).results();
        assert_eq!(verdicts(&four), ["disputed"; 4]);
    }
}

#[test]
fn a_class_with_no_model_answer_votes_and_one_that_fails_a_sample_has_no_vote() {
    if installed(&["python3"]) {
        let here = echoes(&["a", "b", "but3", "but5", "c", "d", "e", "f_but5"]);
        here.write("samples/1.in", "5\n").write("samples/1.out", "5\n");
        let results = here.run("check . class --cases 60 --no-explain --json").exits(1).results();
        let (passed, wrong) = ("passed", "wrong-answer");
        assert_eq!(
            verdicts(&results),
            [passed, passed, "outvoted", wrong, passed, passed, passed, wrong]
        );
        assert!(results[2]["reason"].to_string().contains("5 of the 6"), "{:#}", results[2]);
        assert_eq!(results[3]["oracle"], "samples");
    }
}

#[test]
fn a_checker_judges_alone_unless_it_needs_the_jurys_answer() {
    if installed(&["python3"]) {
        let here = Workspace::new();
        let read = "import sys\nn, output, answer = (open(name).read().split() for name in sys.argv[1:4])\n";
        here.write("input.spec", "n | 2 <= n <= 99")
            .write("sums.py", format!("{read}sys.exit(sum(map(int, output)) != int(n[0]))"))
            .write("compares.py", format!("{read}sys.exit(output != answer)"))
            .write("right.py", "print(1, int(input()) - 1)")
            .write("wrong.py", "n = int(input())\nprint(n // 2, n // 2)");
        let results =
            here.run("hunt . right.py wrong.py --checker sums.py --cases 30 --json").results();
        assert_eq!(verdicts(&results), ["passed", "wrong-answer"]);
        assert_eq!(
            (&results[1]["oracle"], &results[1]["counterexample"]["input"]),
            (&json!("checker"), &json!("3\n"))
        );
        let blind = here.run("hunt . wrong.py --checker compares.py --cases 9 --no-save").exits(0);
        blind.says("unchecked").says("without a jury's answer");
    }
}

#[test]
fn a_checker_that_throws_on_an_empty_answer_or_on_everything_blames_no_solution() {
    if installed(&["python3"]) {
        let here = Workspace::new();
        let icpc =
            "import sys\nint(open(sys.argv[2]).read())\nsys.exit(42 if int(input()) % 2 else 43)";
        here.write("input.spec", "n | 2 <= n <= 99")
            .write("icpc.py", icpc)
            .write("misspelt.py", "exit(acceptd)")
            .write("odd.py", "print(1)")
            .write("even.py", "print(2)");
        let hunt = |rest| here.run(&format!("hunt . {rest} --cases 9 --no-save --no-explain"));
        hunt("odd.py --checker icpc.py").exits(0).says("without a jury's answer");
        hunt("even.py --checker icpc.py").exits(1).says("wrong-answer");
        hunt("odd.py --checker misspelt.py").exits(0).says("unchecked").says("acceptd");
    }
}

#[test]
fn alone_a_death_in_a_thread_is_a_crash_if_nothing_was_printed() {
    if installed(&["python3"]) {
        let here = Workspace::new();
        here.write("input.spec", "n | 1 <= n <= 9");
        let ways = [("print(9 // (n - 7))", "runtime-error"), ("print(n); input()", "unchecked")];
        for (body, verdict) in ways {
            let main = format!("def main():\n  n = int(input())\n  {body}\n");
            here.write(
                "mine.py",
                format!("import threading\n{main}threading.Thread(target=main).start()"),
            );
            let result = here.result("hunt . mine.py --cases 40 --seed 1 --no-save --no-explain");
            assert_eq!(result["verdict"], verdict, "{result:#}");
        }
    }
}

#[test]
fn alone_a_stack_that_only_the_sanitizers_overflow_is_no_fault() {
    if installed(&["gcc"]) {
        let here = Workspace::new();
        let source = "#include <stdio.h>\nint down(int n) {\n  volatile char room[4096];\n  \
            room[0] = 1;\n  return n ? down(n - 1) + room[0] : 0;\n}\nint main(void) {\n\
            #ifdef __SANITIZE_ADDRESS__\n  down(1 << 30);\n#endif\n  printf(\"%d\\n\", down(9));\n}";
        here.write("input.spec", "n | 1 <= n <= 2").write("mine.c", source);
        let result = here.result("hunt . mine.c --cases 2 --seed 1 --memory-limit 32");
        assert_eq!(result["verdict"], "unchecked", "{result:#}");
    }
}

#[test]
fn a_program_alone_is_unchecked_until_it_contradicts_itself() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    here.write("input.spec", "t | 1 <= t <= 9\nt cases:\n  x | 1 <= x <= 9\n");
    let ways = [
        ("print(x)", "unchecked"),
        ("print(f'Case #{k + 1}: {x}')", "unchecked"),
        ("print(*sorted('abc', key=lambda _: os.urandom(1)))", "unchecked"),
        ("print(sum(seen))", "inconsistent"),
        ("print(f'Case #{k + 1}: {max(seen)}')", "inconsistent"),
        ("print(os.urandom(4).hex())", "flaky"),
        ("print(9 // (x - 7))", "runtime-error"),
    ];
    for (answer, verdict) in ways {
        let each = "import os\nseen = []\nfor k in range(int(input())):\n  x = int(input())\n  seen.append(x)";
        here.write("mine.py", format!("{each}\n  {answer}\n"));
        let flags = "--cases 40 --seed 1 --no-save --no-explain --shrink-time 1 --json";
        let ran =
            here.run(&format!("hunt . mine.py {flags}")).exits((verdict != "unchecked").into());
        let result = &ran.results()[0];
        assert_eq!(
            (&result["verdict"], &result["oracle"]),
            (&json!(verdict), &json!("none")),
            "{answer}"
        );
        assert_eq!(result["notes"].to_string().contains("brute force"), verdict == "unchecked");
    }
}

#[test]
fn alone_an_overflow_is_a_runtime_error_with_its_line() {
    if installed(&["gcc"]) {
        let here = Workspace::new();
        let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  printf(\"%d\\n\", n * n);\n}";
        here.write("input.spec", "n | 1 <= n <= 1e5").write("mine.c", source);
        let result = here.result("hunt . mine.c --cases 200 --seed 1");
        assert_eq!(
            (&result["verdict"], &result["crash"]["line"]),
            (&json!("runtime-error"), &json!(5))
        );
    }
}
