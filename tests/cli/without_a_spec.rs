//! Problems that have no spec, and get one drafted from a validator or from their samples.

use crate::support::{Workspace, installed};

const HUNT: &str = "--seed 1 --cases 150 --no-explain";
/// Accepts `n` and then `n` digits, of which the first is the sum of the others, modulo 10.
const CHECKSUM: &str = "import sys
lines = sys.stdin.read().split('\\n')
first, *rest = map(int, lines[1].split(' '))
assert len(rest) + 1 == int(lines[0]) and lines[2:] == ['']
assert all(0 <= digit <= 9 for digit in rest) and first == sum(rest) % 10
";
const LARGEST: &str = "input()\nprint(max(map(int, input().split())))";
const LARGEST_BUT_THE_LAST: &str = "input()\nprint(max(map(int, input().split()[:3])))";

fn with_python() -> Option<Workspace> {
    installed(&["python3"]).then(Workspace::new)
}

fn tree_problem() -> Option<Workspace> {
    let here = installed(&["python3", "g++"]).then(Workspace::new)?;
    here.copy("tests/fixtures/without-a-spec", "p");
    Some(here)
}

#[test]
fn a_testlib_validator_finds_what_the_generator_never_prints() {
    let Some(here) = tree_problem() else { return };
    here.run(&format!("hunt p p/overflows.py --generator p/generator.py {HUNT}")).exits(0);
    let result = here.result(&format!("hunt p p/overflows.py {HUNT}"));
    assert_eq!(result["verdict"], "wrong-answer", "{result:#}");
    assert!(result["notes"].to_string().contains("as far as the validator checks"));
    let input = result["counterexample"]["input"].as_str().unwrap();
    assert!(input.starts_with("4\n"), "{input}");
    here.write("found.in", input).run("validate p found.in").exits(0);

    let draft = here.run("draft p").exits(0).says("tree (u, v) on 1..n").says("w != 13");
    assert!(
        draft.stdout.contains("1 <= w <= 1e9") && !draft.stdout.contains("Assumed"),
        "{}",
        draft.stdout
    );

    let narrowed = here.run("gen p --limit n==7 --size small --seed 1").exits(0);
    assert!(narrowed.stdout.starts_with("7\n"), "{}", narrowed.stdout);
}

#[test]
fn a_reference_that_needs_more_than_the_validator_checks_does_not_end_the_hunt() {
    let Some(here) = tree_problem() else { return };
    here.write(
        "p/reference.py",
        "assert input() == '3'\nprint(sum(int(input().split()[2]) for _ in 'ab'))",
    );
    here.run("hunt p p/reference.py --seed 1 --cases 20")
        .exits(0)
        .says("may be illegal, and are left out");
}

#[test]
fn a_checktestdata_script_validates_and_is_all_that_a_hunt_needs() {
    let Some(here) = with_python() else { return };
    here.write("p/validator.ctd", "INT(1, 99, n) NEWLINE\nREP(n, SPACE) INT(1, 9) END NEWLINE\n")
        .write("p/reference.py", LARGEST)
        .write("wrong.py", LARGEST_BUT_THE_LAST)
        .write("bad.in", "2\n1 10\n");
    here.run("validate p bad.in")
        .exits(1)
        .says("line 2 of the input, expected an integer from 1 to 9");
    here.run("draft p/validator.ctd").exits(0).says("1 <= n <= 99");
    let result = here.result(&format!("hunt p wrong.py {HUNT}"));
    assert_eq!(result["counterexample"]["input"], "4\n1 1 1 2\n");
    here.write("p/validator.ctd", "INT(1 99)")
        .run("validate p bad.in")
        .exits(3)
        .says("line 1: expected `,`");
}

#[test]
fn a_validator_that_no_spec_follows_runs_backwards() {
    let Some(here) = with_python() else { return };
    let script = "INT(1, 99, n) NEWLINE SET(p = 1)
        REP(n, SPACE) INT(1, 9, a) SET(p = (3 * p + a) % 5) END NEWLINE ASSERT(p == 0)";
    here.write("p/validator.ctd", script).write("p/reference.py", LARGEST);
    let result = here.result("hunt p p/reference.py --seed 1 --cases 40");
    assert_eq!(result["verdict"], "passed");
    assert!(result.to_string().contains("\"backwards\""), "{result:#}");

    here.write("elsewhere/saved.spec", here.run("draft p").exits(0).says("ASSERT(p == 0)").stdout);
    here.run("gen elsewhere/saved.spec --seed 1 --count 20 --out made").exits(0);
    here.shell("counterex validate p made/*.in").exits(0);
}

#[test]
fn under_a_check_that_rejects_most_inputs_the_accepted_ones_are_built_on() {
    let Some(here) = with_python() else { return };
    here.write("p/input.spec", "n | 1 <= n <= 9\na[n] | 0 <= a <= 9\n| check \"sum.py\"\n")
        .write("p/sum.py", CHECKSUM)
        .write("p/reference.py", LARGEST);
    let result = here.result("hunt p p/reference.py --seed 1 --cases 12");
    assert_eq!(result["verdict"], "passed");
    assert!(result.to_string().contains("\"mutated\""), "{result:#}");
}

#[test]
fn a_failure_on_an_input_guessed_from_samples_is_marked_and_not_saved() {
    let Some(here) = with_python() else { return };
    here.write("p/samples/1.in", "3\n5 9 2\n")
        .write("p/samples/2.in", "5\n7 3 8 3 1\n")
        .write("p/reference.py", LARGEST)
        .write("wrong.py", LARGEST_BUT_THE_LAST)
        .write("first.py", "input()\nprint(input().split()[0])");
    let result = here.result(&format!("hunt p wrong.py {HUNT}"));
    assert_eq!(result["counterexample"]["input"], "4\n1 1 1 2\n");
    assert!(result["assumed"].to_string().contains("guessed from the samples alone"), "{result:#}");
    assert!(!here.path("p/corpus").exists());

    // cph's tests would be read back as samples.
    let cph = crate::beside::CPH_FILE;
    let empty = r#"{"name":"A","url":"","timeLimit":1000,"memoryLimit":256,"tests":[]}"#;
    here.write("mine.py", LARGEST_BUT_THE_LAST).write(cph, empty);
    here.run(&format!("hunt p mine.py --cph {HUNT}")).exits(1).says("may be illegal");
    assert_eq!(here.read(cph), empty);

    // A failure on a sample is certain, and is not traded for a smaller guess.
    let result = here.result(&format!("hunt p first.py {HUNT}"));
    assert_eq!(result["counterexample"]["input"], "3\n5 9 2\n");
    assert!(result["assumed"].is_null(), "{result:#}");

    // A draft that is saved keeps its mark.
    here.write("saved.spec", here.run("draft p").exits(0).says("only as seen").stdout);
    let result =
        here.result(&format!("hunt saved.spec wrong.py --reference p/reference.py {HUNT}"));
    assert!(result["assumed"].to_string().contains("samples alone"), "{result:#}");
}
