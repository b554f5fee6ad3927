//! The pass that looks for another failure, smaller than the one that no edit improves.
//!
//! It keeps two populations. Failing inputs as large as the best drift at random, until one turns
//! up that can spare a row. Valid inputs below that size are redrawn, in case one of them fails.

use super::trial::{Progress, Size, Trial, size};
use super::vary::{self, Dice};
use super::view::{Model, View};
use crate::shrink::Probe;

/// Chance does not find an input of more tokens than this.
const MAX_TOKENS: usize = 400;
/// There is less to search below a short input.
const RUNS_PER_BYTE: usize = 25;
const MAX_RUNS: usize = 900;
const CALLS_PER_RUN: usize = 3;
/// Bounds the search where few different candidates exist.
const MAX_DRAWS: usize = 6_000;
/// Failing runs may be slow, as where the solution hangs.
const MAX_FAILING_RUNS: usize = 150;
/// If so many cuts give nothing valid, the input is as small as the format allows.
const DRAWS_TO_GET_SMALLER: usize = 200;
const POPULATION: usize = 32;

pub(super) fn search_smaller(
    model: &Model,
    examples: &[String],
    trial: &mut Trial,
    dice: &mut Dice,
) -> Progress {
    let start = trial.best();
    let target = size(&start);
    let is_searched = |(tokens, _): Size| tokens == target.0;
    if target.0 > MAX_TOKENS || trial.searched_below.is_some_and(is_searched) {
        return Ok(false);
    }
    let mut failing = vec![start.to_string()];
    let mut smaller: Vec<String> = (examples.iter())
        .filter(|example| size(example) < target)
        .take(POPULATION / 2)
        .cloned()
        .collect();
    let runs = MAX_RUNS.min(RUNS_PER_BYTE * start.len());
    let (last_run, last_call) = (trial.runs + runs, trial.calls() + CALLS_PER_RUN * runs);
    let mut failing_runs = 0;
    for draws in 0..MAX_DRAWS {
        let is_hopeless = smaller.is_empty() && draws >= DRAWS_TO_GET_SMALLER;
        if is_hopeless || trial.runs >= last_run || trial.calls() >= last_call {
            break;
        }
        let may_drift = !smaller.is_empty() && failing_runs < MAX_FAILING_RUNS;
        let Some(candidate) = draw(model, &failing, &smaller, dice) else {
            continue;
        };
        let tokens = size(&candidate).0;
        if tokens == 0 {
            continue;
        }
        let is_smaller =
            tokens < target.0 || (tokens == target.0 && has_less_text(&candidate, &start));
        let drifts = may_drift && tokens == target.0;
        if !is_smaller && !drifts {
            continue;
        }
        match trial.probe(&candidate)? {
            Probe::Fails if is_smaller && trial.best() != start => return Ok(true),
            Probe::Fails => {
                failing_runs += 1;
                admit(&mut failing, candidate, dice);
            }
            Probe::Passes if is_smaller => admit(&mut smaller, candidate, dice),
            _ => {}
        }
    }
    trial.searched_below = Some(target);
    Ok(trial.best() != start)
}

/// Strings and grids of characters get smaller without losing tokens.
fn has_less_text(candidate: &str, than: &str) -> bool {
    let letters = |text: &str| {
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
        text.bytes().filter(|byte| !is_numeric(byte)).count()
    };
    letters(candidate) < letters(than)
}

fn draw(model: &Model, failing: &[String], smaller: &[String], dice: &mut Dice) -> Option<String> {
    type Step = fn(&View, &mut Dice) -> Option<String>;
    let (change, cut, grow): (Step, Step, Step) =
        (vary::change_values, vary::cut_at_random, vary::grow);
    let (parents, steps): (_, &[Step]) = match dice.below(10) {
        0..=1 => (failing, &[change]),
        2..=3 => (failing, &[cut]),
        4..=5 => (failing, &[cut, change]),
        6 => (smaller, &[grow, change]),
        7 => (smaller, &[change, change]),
        _ => (smaller, &[change]),
    };
    let parent = dice.pick(parents)?.clone();
    (steps.iter()).try_fold(parent, |text, step| step(&View::new(model, &text)?, dice))
}

fn admit(population: &mut Vec<String>, newcomer: String, dice: &mut Dice) {
    if population.contains(&newcomer) {
        return;
    }
    if population.len() == POPULATION {
        population.swap_remove(dice.below(POPULATION));
    }
    population.push(newcomer);
}
