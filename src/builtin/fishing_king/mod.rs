//! Fishing King: an angler walks along a board on which sharks swim, bounce and eat each other.

#[path = "../../../reference/fishing_king.rs"]
mod reference;
mod solvers;
mod tuned;

use std::time::Duration;

use super::numbers::Numbers;
use super::simulation::{FISHING_KING_FAULTS, Rules};
use super::{Builtin, Solver};

pub(super) const PROBLEM: Builtin = Builtin {
    name: "fishing-king",
    title: "Fishing King",
    spec: include_str!("input.spec"),
    aliases: &["17143", "낚시왕"],
    samples: &[
        (
            "4 6 8\n4 1 3 3 8\n1 3 5 2 9\n2 4 8 4 1\n4 5 0 1 4\n3 3 1 2 7\n1 5 8 4 3\n3 6 2 1 2\n2 2 2 3 5\n",
            "22\n",
        ),
        ("100 100 0\n", "0\n"),
        ("4 5 4\n4 1 3 3 8\n1 3 5 2 9\n2 4 8 4 1\n4 5 0 1 4\n", "22\n"),
        ("2 2 4\n1 1 1 1 1\n2 2 2 2 2\n1 2 1 2 3\n2 1 2 1 4\n", "4\n"),
    ],
    time_limit: Duration::from_secs(1),
    memory_mb: 512,
    reference: reference::solve,
    reference_steps,
    workload,
    solvers: &[
        Solver {
            name: "modulo",
            about: "a grid; drops whole round trips from the speed, then steps",
            solve: solvers::modulo,
        },
        Solver {
            name: "unfolded",
            about: "a grid; treats the way there and back as one cycle, so a move is a sum",
            solve: solvers::unfolded,
        },
        Solver {
            name: "list",
            about: "no grid; a list of sharks, and a map of who holds each cell",
            solve: solvers::list,
        },
        Solver {
            name: "tuned",
            about: "flat arrays, largest shark first; stands in on large inputs",
            solve: tuned::solve,
        },
    ],
    tuned: tuned::solve,
    faults: FISHING_KING_FAULTS,
    rules: Rules::FISHING_KING,
};

/// As if no shark were ever caught or eaten.
fn reference_steps(input: &str) -> u64 {
    let mut numbers = Numbers::of(input);
    let [rows, columns, count] = numbers.take();
    let speeds: usize = (0..count).map(|_| numbers.take::<5>()[2]).sum();
    (columns * (speeds + rows * columns)) as u64
}

fn workload(input: &str) -> usize {
    let [rows, columns, count] = Numbers::of(input).take();
    columns * (rows * columns + 10 * count)
}
