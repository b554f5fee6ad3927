//! Search that watches the programs: deep faults, lines that never ran, and undefined behaviour.

use serde_json::{Value, json};

use crate::support::{Workspace, installed, project_file};

const QUIETLY: &str = "--no-save --no-explain --shrink-time 0 --seed 1";

fn deep(name: &str, wrong: &str, flags: &str) -> Value {
    let folder = project_file(&format!("tests/fixtures/deep/{name}"));
    Workspace::new().result(&format!("hunt '{folder}' '{folder}/{wrong}' {QUIETLY} {flags}"))
}

#[track_caller]
fn is_found_by(source: &str, result: &Value) {
    let found_on = result["counterexample"]["found_on"].as_str().unwrap_or_default();
    assert!(found_on.starts_with(source), "{result:#}");
}

#[test]
fn magic_values_words_and_equalities_are_found_in_c_and_only_by_watching() {
    if !installed(&["gcc", "g++"]) {
        return;
    }
    for (name, wrong) in [
        ("private-address", "wrong.c"),
        ("word-at-the-end", "wrong.c"),
        ("sum-is-modulus", "wrong.cpp"),
    ] {
        is_found_by("guided", &deep(name, wrong, "--cases 2000"));
    }
    assert_eq!(
        deep("private-address", "wrong.c", "--cases 2000 --search blind")["verdict"],
        "passed"
    );
}

#[test]
fn a_calendar_rule_is_found_in_python() {
    if installed(&["python3"]) {
        is_found_by("guided", &deep("calendar-reform", "wrong.py", "--cases 2000"));
    }
}

#[test]
fn an_exact_product_and_sum_is_found_in_java() {
    if installed(&["javac"]) {
        is_found_by("guided", &deep("exact-budget", "wrong.java", "--cases 2000"));
    }
}

#[test]
fn a_guided_hunt_repeats_whatever_the_number_of_workers() {
    if !installed(&["gcc"]) {
        return;
    }
    let [one, three] = [1, 3].map(|jobs| {
        let result = deep("iso-week", "wrong.c", &format!("--cases 4000 -j{jobs}"));
        is_found_by("guided", &result);
        [&result["sizes"], &result["failed_cases"], &result["counterexample"]["input"]]
            .map(Value::clone)
    });
    assert_eq!(one, three);
}

#[test]
fn a_pattern_is_stretched_until_it_is_too_slow() {
    if installed(&["python3"]) {
        let result = deep("slow-brackets", "wrong.py", "--cases 3000 --time-limit 0.5");
        assert_eq!(result["verdict"], "time-limit");
        assert!(result["counterexample"]["input"].as_str().unwrap().contains("(((("));
    }
}

/// Counts the pairs of guests who both sit in their own seats.
const PAIRS_IN_C: &str = r#"#include <stdio.h>
int main() {
    int n, seat;
    COUNT own = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n && scanf("%d", &seat) == 1; i++) own += seat == i;
    printf("%lld\n", (long long)(own * (own - 1) / 2));
}
"#;
const PAIRS_IN_JAVA: &str = r#"import java.io.*;
class Main {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        in.nextToken();
        COUNT own = 0;
        for (int i = 1, n = (int) in.nval; i <= n; i++) {
            in.nextToken();
            if ((int) in.nval == i) own++;
        }
        System.out.println(own * (own - 1) / 2);
    }
}
"#;

#[test]
fn an_overflow_on_a_large_input_of_one_shape_is_foreseen_from_small_ones() {
    for (tool, source, end) in [("gcc", PAIRS_IN_C, "c"), ("javac", PAIRS_IN_JAVA, "java")] {
        if !installed(&[tool]) {
            continue;
        }
        let workspace = Workspace::new();
        workspace.write("input.spec", "n | 1 <= n <= 200000\na[n] | 1 <= a <= n\n");
        workspace.write(&format!("reference.{end}"), source.replace("COUNT", "long"));
        workspace.write(&format!("mine.{end}"), source.replace("COUNT", "int"));
        let result = workspace.result(&format!("hunt . mine.{end} {QUIETLY} --cases 1500"));
        assert_eq!(result["verdict"], "wrong-answer");
        is_found_by("overflow search", &result);
    }
}

const ECHO: &str = r#"#include <stdio.h>
int main() { int n; scanf("%d", &n); printf("%d\n", n); }
"#;

/// Right, with a write past an array for one input, a line that cannot run and an unused function.
const SLOPPY: &str = r#"#include <stdio.h>
int unused(int n) { return n * 2; }
int seen[1000];
int main() {
    int n;
    scanf("%d", &n);
    seen[n] = 1;
    if (n > 5000)
        puts("too large");
    printf("%d\n", n);
}
"#;

#[test]
fn a_pass_names_the_lines_that_never_ran_and_warns_of_undefined_behaviour() {
    if !installed(&["gcc"]) {
        return;
    }
    let here = Workspace::new();
    here.write("input.spec", "n | 1 <= n <= 1000")
        .write("reference.c", ECHO)
        .write("mine.c", SLOPPY);
    let hunt = format!("hunt . mine.c --cases 800 {QUIETLY}");
    here.run(&hunt)
        .exits(0)
        .says("Line 9 of your program never ran")
        .says("mine.c:7: undefined behaviour on the input `1000`: index 1000 out of bounds");
    let result = here.result(&hunt);
    let reached = &result["reached"];
    assert_eq!(reached["never_run"], json!([9]));
    assert_eq!(reached["lines_run"].as_u64(), reached["lines"].as_u64().map(|lines| lines - 1));
    assert_eq!(result["undefined_behaviour"][0]["line"], 7);

    let blind = here.result(&format!("{hunt} --search blind"));
    assert!(blind["reached"]["never_run"].is_null() && blind["sizes"]["guided"].is_null());
    let uniform = here.result(&format!("{hunt} --search uniform"));
    assert_eq!(uniform["sizes"]["uniform"]["run"], 800);
}

#[test]
fn guided_inputs_keep_to_the_validator_and_the_limits() {
    if !installed(&["gcc"]) {
        return;
    }
    let here = Workspace::new();
    let wrong = ECHO.replace("n); }", "n == 777777 ? 1 : n == 888888 ? 2 : n); }");
    here.write("input.spec", "n | 1 <= n <= 1e9").write("reference.c", ECHO).write("mine.c", wrong);
    here.write("even.c", ECHO.replace(r#"printf("%d\n", n)"#, "return n % 2"));
    let hunt = format!("hunt . mine.c --validator even.c --cases 480 {QUIETLY}");
    assert_eq!(here.result(&hunt)["counterexample"]["input"], "888888\n");
    assert_eq!(here.result(&format!("{hunt} --limit 'n<=800000'"))["verdict"], "passed");
}
