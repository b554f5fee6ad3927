//! Three common ways to solve Fishing King within its time limit.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::builtin::numbers::Numbers;

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
struct Shark {
    row: usize,
    column: usize,
    speed: usize,
    vertical: bool,
    /// Heading down or right.
    forward: bool,
    size: usize,
}

/// Takes a position, a heading, a speed and the last position on the axis to a new position and heading.
type Swim = fn(usize, bool, usize, usize) -> (usize, bool);

impl Shark {
    fn swim(&mut self, rows: usize, columns: usize, swim: Swim) {
        let (position, length) =
            if self.vertical { (&mut self.row, rows) } else { (&mut self.column, columns) };
        (*position, self.forward) = swim(*position, self.forward, self.speed, length - 1);
    }
}

fn read(input: &str) -> (usize, usize, Vec<Shark>) {
    let mut numbers = Numbers::of(input);
    let [rows, columns, count] = numbers.take();
    let sharks = (0..count).map(|_| {
        let [row, column, speed, direction, size] = numbers.take();
        Shark {
            row: row - 1,
            column: column - 1,
            speed,
            vertical: direction <= 2,
            forward: matches!(direction, 2 | 3),
            size,
        }
    });
    (rows, columns, sharks.collect())
}

fn step_through_remainder(
    mut position: usize,
    mut forward: bool,
    speed: usize,
    last: usize,
) -> (usize, bool) {
    for _ in 0..speed % (2 * last) {
        forward = position == 0 || (forward && position != last);
        position = if forward { position + 1 } else { position - 1 };
    }
    (position, forward)
}

fn add_on_cycle(position: usize, forward: bool, speed: usize, last: usize) -> (usize, bool) {
    let cycle = 2 * last;
    let phase = (if forward { position } else { cycle - position } + speed) % cycle;
    if phase < last { (phase, true) } else { (cycle - phase, false) }
}

pub(super) fn modulo(input: &str) -> String {
    on_a_grid(input, step_through_remainder)
}

pub(super) fn unfolded(input: &str) -> String {
    on_a_grid(input, add_on_cycle)
}

fn on_a_grid(input: &str, swim: Swim) -> String {
    let (rows, columns, sharks) = read(input);
    let mut board = vec![None; rows * columns];
    let mut after = board.clone();
    for shark in sharks {
        board[shark.row * columns + shark.column] = Some(shark);
    }
    let mut caught = 0;
    for angler in 0..columns {
        let nearest = (0..rows).find_map(|row| board[row * columns + angler].take());
        caught += nearest.map_or(0, |shark| shark.size);
        for mut shark in board.iter_mut().filter_map(Option::take) {
            shark.swim(rows, columns, swim);
            let place = &mut after[shark.row * columns + shark.column];
            if place.is_none_or(|other| other.size < shark.size) {
                *place = Some(shark);
            }
        }
        std::mem::swap(&mut board, &mut after);
    }
    format!("{caught}\n")
}

pub(super) fn list(input: &str) -> String {
    let (rows, columns, mut sharks) = read(input);
    let mut survivors: Vec<Shark> = Vec::with_capacity(sharks.len());
    let mut holders = HashMap::with_capacity(sharks.len());
    let in_first_column = (0..sharks.len()).filter(|&index| sharks[index].column == 0);
    let mut next_catch = in_first_column.min_by_key(|&index| sharks[index].row);
    let mut caught = 0;
    for angler in 0..columns {
        if let Some(index) = next_catch.take() {
            caught += sharks.swap_remove(index).size;
        }
        holders.clear();
        for mut shark in sharks.drain(..) {
            shark.swim(rows, columns, add_on_cycle);
            match holders.entry(shark.row * columns + shark.column) {
                Entry::Occupied(holder) => {
                    let holder: &mut Shark = &mut survivors[*holder.get()];
                    if holder.size < shark.size {
                        *holder = shark;
                    }
                }
                Entry::Vacant(cell) => {
                    if shark.column == angler + 1
                        && next_catch.is_none_or(|index| shark.row < survivors[index].row)
                    {
                        next_catch = Some(survivors.len());
                    }
                    cell.insert(survivors.len());
                    survivors.push(shark);
                }
            }
        }
        std::mem::swap(&mut sharks, &mut survivors);
    }
    format!("{caught}\n")
}
