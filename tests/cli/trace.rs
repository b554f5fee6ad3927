//! What `trace` prints at 80 columns, without colour.

use insta::assert_snapshot;

use crate::support::Workspace;

fn trace(arguments: &str, input: &str) -> String {
    let workspace = Workspace::new();
    workspace.write("case.in", input.replace('/', "\n"));
    let shown = workspace.run(&format!("trace {arguments} case.in")).exits(0).stdout;
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    shown
}

#[test]
fn sharks_are_caught_and_fight() {
    assert_snapshot!(trace("17143", "2 2 4/1 1 1 1 1/2 2 2 2 2/1 2 1 2 3/2 1 2 1 4"));
}

#[test]
fn balls_merge_and_vanish() {
    assert_snapshot!(trace("fireball", "4 2 3/1 1 5 2 2/1 4 7 1 6"));
}

#[test]
fn a_fault_is_shown_beside_the_rules_from_its_departure_on() {
    assert_snapshot!(trace("17143 --fault moves-in-place", "2 3 2/1 3 1 1 1/1 2 1 3 2"));
}

#[test]
fn a_fault_that_crashes_says_where() {
    assert_snapshot!(trace("fireball --fault single-wrap-crash", "4 1 2/1 1 1 5 0"));
}

#[test]
fn a_large_board_and_a_long_run_are_abridged() {
    assert_snapshot!(trace("17143 --fault row-100-lost", "100 100 2/60 70 1 2 5/3 20 0 1 9"));
}
