//! Real programs get the name of the fault that they have, and no name where none fits.
//!
//! Each program is a wrong example, or a right one with a mistake edited in. None shares code with
//! the simulations behind the catalogue.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Workspace, installed, project_file};

/// Text to find in an example, and what to put in its place.
type Edit = (&'static str, &'static str);

fn diagnosis(example: &str, edits: &[Edit]) -> Value {
    let mut source = fs::read_to_string(project_file(&format!("examples/{example}"))).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{example} lacks `{old}`");
        source = source.replacen(old, new, 1);
    }
    let (problem, name) = example.split_once('/').unwrap();
    let workspace = Workspace::new();
    workspace.write(name, source);
    let result =
        workspace.result(&format!("hunt {problem} {name} --seed 1 --cases 5000 --no-save"));
    assert_eq!(result["verdict"], "wrong-answer", "{example} {edits:?}");
    result["diagnosis"].clone()
}

fn assert_named(toolchain: &str, programs: &[(&str, &str, &[Edit])]) {
    if installed(&[toolchain]) {
        for (fault, example, edits) in programs {
            assert_eq!(diagnosis(example, edits), json!([fault]), "{example}");
        }
    }
}

fn assert_unnamed(toolchain: &str, programs: &[(&str, &[Edit])]) {
    if installed(&[toolchain]) {
        for (example, edits) in programs {
            assert_eq!(diagnosis(example, edits), json!([]), "{example} {edits:?}");
        }
    }
}

#[test]
fn faults_in_cpp_are_named() {
    assert_named(
        "g++",
        &[
            ("moves-in-place", "fishing-king/wrong.cpp", &[]),
            ("parity-of-sum", "fireball/wrong.cpp", &[]),
            (
                "parity-of-first-two",
                "fireball/right.cpp",
                &[(
                    "odd == 0 || odd == count ? 0 : 1",
                    "(met[0].direction + met[1].direction) % 2",
                )],
            ),
        ],
    );
}

#[test]
fn faults_in_java_are_named() {
    assert_named(
        "javac",
        &[
            ("winner-takes-motion", "fishing-king/wrong/Main.java", &[]),
            ("speed-reduced-early", "fireball/wrong/Main.java", &[]),
        ],
    );
}

#[test]
fn faults_in_python_are_named() {
    assert_named(
        "python3",
        &[
            ("period-2l", "fishing-king/wrong.py", &[]),
            (
                "direction-not-stored",
                "fishing-king/right.py",
                &[("(size, speed, heading)", "(size, speed, direction)")],
            ),
            (
                "catches-deepest",
                "fishing-king/right.py",
                &[("in range(rows)", "in reversed(range(rows))")],
            ),
            ("parity-even-only", "fireball/wrong.py", &[]),
            ("speed-over-5", "fireball/right.py", &[("// len(met)", "// 5")]),
            ("massless-kept", "fireball/right.py", &[(" if mass else []", "")]),
            ("lone-dropped", "fireball/right.py", &[("else met", "else []")]),
        ],
    );
}

#[test]
fn faults_outside_the_catalogue_get_no_name() {
    assert_unnamed(
        "python3",
        &[
            // A winner slows down; the angler prefers small sharks; sizes are compared by their last digit.
            (
                "fishing-king/right.py",
                &[(
                    "after[cell] = (size, speed, heading)",
                    "after[cell] = (size, speed // 2 if cell in after else speed, heading)",
                )],
            ),
            (
                "fishing-king/right.py",
                &[(
                    "in range(rows)",
                    "in sorted(range(rows), key=lambda r: sharks.get((r, angler), (0,)))",
                )],
            ),
            (
                "fishing-king/right.py",
                &[("after[cell][0] < size", "after[cell][0] % 10 < size % 10")],
            ),
            // Only the first and last direction are compared; the speed is rounded up; one direction is mistyped.
            (
                "fireball/right.py",
                &[("len({ball[2] % 2 for ball in met}) == 1", "met[0][2] % 2 == met[-1][2] % 2")],
            ),
            (
                "fireball/right.py",
                &[(
                    "sum(ball[1] for ball in met) // len(met)",
                    "-(-sum(ball[1] for ball in met) // len(met))",
                )],
            ),
            ("fireball/right.py", &[("(1, -1)", "(1, 1)")]),
        ],
    );
}

#[test]
fn two_faults_at_once_get_no_name() {
    assert_unnamed(
        "python3",
        &[
            ("fishing-king/wrong.py", &[("max(moved", "min(moved")]),
            (
                "fishing-king/wrong.py",
                &[("= (size, speed, direction)", "= (size % 10000, speed, direction)")],
            ),
            ("fireball/wrong.py", &[(" if mass else []", "")]),
            (
                "fireball/wrong.py",
                &[("[(mass, speed, direction)]", "[(mass, speed % 1000, direction)]")],
            ),
        ],
    );
    assert_unnamed("g++", &[("fireball/wrong.cpp", &[("speed / count", "speed / 2")])]);
}
