//! The fastest Fishing King solver: no allocation, division or comparison of sizes inside a round.
//!
//! Sharks move largest first, so the first to reach a cell keeps it. A move is an addition on the
//! unfolded cycle and a look-up in a table that folds it back.

use crate::builtin::numbers::Numbers;

/// Phases of sharks that swim sideways start here; those below belong to the vertical cycle.
const SIDEWAYS: u16 = 256;
const LARGEST_SIZE: usize = 10_000;

#[derive(Clone, Copy)]
struct Shark {
    phase: u16,
    /// The speed without its whole round trips.
    step: u16,
    /// One past the last phase of this shark's cycle.
    end: u16,
    cycle: u16,
    /// The part of the cell's number that the shark's moves never change.
    lane: u16,
    size: u16,
}

/// Who reached a cell last. Comparing rounds saves clearing the board.
#[derive(Clone, Copy, Default)]
struct Claim {
    round: u16,
    shark: u16,
}

pub(super) fn solve(input: &str) -> String {
    let mut numbers = Numbers::of(input);
    let [rows, columns, count] = numbers.take();
    let mut sharks =
        largest_first((0..count).map(|_| read_shark(&mut numbers, rows, columns)).collect());

    // Cells are numbered column by column, so that the angler looks at adjacent ones.
    let mut fold = [0; 2 * SIDEWAYS as usize];
    for (first, length, stride) in [(0, rows, 1), (usize::from(SIDEWAYS), columns, rows)] {
        let cycle = 2 * (length - 1);
        for phase in 0..cycle {
            fold[first + phase] = (phase.min(cycle - phase) * stride) as u16;
        }
    }
    let cell =
        |shark: &Shark| usize::from(shark.lane + fold[usize::from(shark.phase) & (fold.len() - 1)]);

    let mut claims = vec![Claim::default(); rows * columns];
    for (index, shark) in sharks.iter().enumerate() {
        claims[cell(shark)] = Claim { round: 1, shark: index as u16 };
    }
    let mut caught = 0;
    for angler in 0..columns {
        let round = angler as u16 + 1;
        let column = &claims[angler * rows..][..rows];
        if let Some(claim) = column.iter().find(|claim| claim.round == round) {
            caught += usize::from(sharks.remove(usize::from(claim.shark)).size);
        }
        if sharks.is_empty() || angler + 1 == columns {
            break;
        }
        let mut alive = 0;
        for index in 0..sharks.len() {
            let mut shark = sharks[index];
            shark.phase += shark.step;
            shark.phase -= shark.cycle * u16::from(shark.phase >= shark.end);
            let claim = &mut claims[cell(&shark)];
            if claim.round <= round {
                *claim = Claim { round: round + 1, shark: alive as u16 };
                sharks[alive] = shark;
                alive += 1;
            }
        }
        sharks.truncate(alive);
    }
    format!("{caught}\n")
}

fn read_shark(numbers: &mut Numbers, rows: usize, columns: usize) -> Shark {
    let [row, column, speed, direction, size] = numbers.take().map(|number| number as u16);
    let (first, position, length, lane) = if direction <= 2 {
        (0, row - 1, rows, (column - 1) * rows as u16)
    } else {
        (SIDEWAYS, column - 1, columns, row - 1)
    };
    let cycle = 2 * (length as u16 - 1);
    let forward = matches!(direction, 2 | 3) || position == 0;
    let phase = first + if forward { position } else { cycle - position };
    Shark { phase, step: speed % cycle, end: first + cycle, cycle, lane, size }
}

fn largest_first(mut sharks: Vec<Shark>) -> Vec<Shark> {
    if sharks.len() < LARGEST_SIZE / 16 {
        sharks.sort_unstable_by_key(|shark| std::cmp::Reverse(shark.size));
        return sharks;
    }
    // Sizes are distinct and small, so many sharks sort faster through a table.
    let mut by_size = vec![u16::MAX; LARGEST_SIZE + 1];
    for (index, shark) in sharks.iter().enumerate() {
        by_size[usize::from(shark.size)] = index as u16;
    }
    let mut sorted = Vec::with_capacity(sharks.len());
    sorted.extend(by_size.iter().rev().filter_map(|&index| sharks.get(usize::from(index))));
    sorted
}
