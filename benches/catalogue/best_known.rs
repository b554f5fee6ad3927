//! The smallest input known for each fault, and the blind search that looks for smaller ones.
//!
//! The search shares nothing with the product's generator and shrinker. It draws a shape below the
//! best so far, fills it at random, and tries it.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use crate::problem::{Limits, Problem, Random, Shape};
use crate::simulation::Fault;

/// Lines of a problem, a fault, and an input with `/` between its lines.
const STORED: &str = include_str!("best-known.txt");
/// A fault that needs more rows than this only has to be found.
pub const MOST_ROWS: usize = 30;

/// The stored input, or else the fault's witness.
pub fn input(problem: Problem, fault: &Fault) -> String {
    let key = format!("{} {} ", problem.name(), fault.name);
    let stored = STORED.lines().find_map(|line| line.strip_prefix(&key));
    let input = stored.map_or_else(|| fault.witness(), |lines| lines.replace('/', "\n") + "\n");
    assert!(problem.exposes(fault, &input), "{key}passes its best known input");
    input
}

pub fn one_line(input: &str) -> String {
    input.trim_end().replace('\n', "/")
}

/// Prints the fault's line of `best-known.txt`, after searching for this long.
pub fn search(problem: Problem, fault: &Fault, time: Duration, seed: u64) {
    let mut random = Random::seed_from_u64(seed);
    let mut best = input(problem, fault);
    let mut shape = problem.shape(&best);
    let start = Instant::now();
    while start.elapsed() < time {
        let tried = draw_shape(problem, shape, &mut random);
        let (height, width) = problem.board(tried.sizes);
        if tried.rank() < shape.rank() && tried.rows <= height * width {
            let candidate = fill(problem, tried, &mut random);
            if problem.exposes(fault, &candidate) {
                (best, shape) = (candidate, tried);
            }
        }
    }
    if shape.rows <= MOST_ROWS {
        println!("{} {} {}", problem.name(), fault.name, one_line(&best));
    }
}

fn draw_shape(problem: Problem, best: Shape, random: &mut Random) -> Shape {
    let rows = match random.random_range(0..8) {
        0..3 => best.rows,
        3..7 => best.rows.saturating_sub(1),
        _ => random.random_range(0..=best.rows),
    };
    let limits = problem.size_limits();
    let sizes = [0, 1].map(|which| {
        let ((low, high), now) = (limits[which], best.sizes[which]);
        let size = match random.random_range(0..400) {
            // Large boards are slow, so they are drawn rarely.
            0 => high,
            1..4 => random.random_range(low..=high),
            4..100 => now,
            100..200 => (now + 1).saturating_sub(random.random_range(0..4)),
            200..330 => low + random.random_range(0..4),
            _ => low + random.random_range(0..14),
        };
        size.clamp(low, high)
    });
    Shape { rows: rows.min(MOST_ROWS), sizes }
}

fn fill(problem: Problem, shape: Shape, random: &mut Random) -> String {
    let (height, width) = problem.board(shape.sizes);
    let [first, second, third] = problem.value_limits();
    let limits = [(1, height), (1, width), first, second, third];
    let mut styles = [(); 5].map(|()| random.random_range(0..STYLES));
    let mut rows: Vec<[usize; 5]> = Vec::new();
    while rows.len() < shape.rows {
        let row: [usize; 5] =
            std::array::from_fn(|column| draw(styles[column], limits[column], random));
        let clashes = |other: &[usize; 5]| {
            other[..2] == row[..2] || (problem == Problem::FishingKing && other[4] == row[4])
        };
        if rows.iter().any(clashes) {
            styles[random.random_range(0..5)] = random.random_range(0..STYLES);
        } else {
            rows.push(row);
        }
    }
    problem.text(shape.sizes, &rows)
}

const STYLES: u8 = 6;

fn draw(style: u8, (low, high): Limits, random: &mut Random) -> usize {
    let offset = random.random_range(0..=(high - low).min([2, 12, 30][usize::from(style % 3)]));
    match style {
        0 if random.random() => high - offset,
        0..3 => low + offset,
        3 => [low, high, random.random_range(low..=high)][random.random_range(0..3)],
        _ => random.random_range(low..=high),
    }
}
