//! The pass that makes values smaller and strings plainer, leaving the structure alone.

use std::collections::{BTreeMap, BTreeSet};

use super::number::Number;
use super::profile::Values;
use super::table::{Cell, Table};
use super::trial::{Progress, Trial, weight};
use super::view::{Model, View};

/// With more values than this, they are lowered only in bulk.
const MAX_SINGLES: usize = 150;
/// A column or string is split into at most so many parts.
const MAX_PARTS: usize = 64;
/// So many of the smallest values are tried in all, since failing need not be monotonic.
const SCANNED: usize = 120;

pub(super) fn lower(model: &Model, trial: &mut Trial) -> Progress {
    let start = trial.best();
    let Some(view) = View::new(model, &start) else {
        return Ok(false);
    };
    let (strings, numbers): (Vec<_>, Vec<_>) =
        (view.columns.iter()).partition(|(values, _)| values.is_text);
    let mut every_number: Vec<Cell> =
        numbers.iter().flat_map(|(_, cells)| cells).copied().collect();
    every_number.sort_unstable();

    for (values, cells) in &numbers {
        lower_together(cells, values.range, trial)?;
    }
    // Neighbouring columns often share a scale, as the two ends of intervals do.
    for pair in numbers.windows(2) {
        rescale(&[&pair[0].1[..], &pair[1].1].concat(), trial)?;
    }
    rescale(&every_number, trial)?;
    let every_string: Vec<Cell> = strings.iter().flat_map(|(_, cells)| cells).copied().collect();
    shorten_names(&every_string, trial)?;
    for (values, cells) in &strings {
        simplify_strings(cells, values, trial)?;
    }
    if every_number.len() <= MAX_SINGLES {
        lower_equal_values(&every_number, trial)?;
        let scanned = (SCANNED / every_number.len().max(1)).max(3);
        for (values, cells) in &numbers {
            for &cell in cells {
                lower_as_one(&[cell], values.range, scanned, trial)?;
            }
        }
    }
    Ok(trial.best() != start)
}

/// Offers the best input with these tokens replaced.
fn accepts<T: ToString>(
    changes: impl IntoIterator<Item = (Cell, T)>,
    trial: &mut Trial,
) -> Progress {
    trial.accepts(&Table::new(&trial.best()).with(changes))
}

fn numbers_at(cells: &[Cell], trial: &Trial) -> Vec<(Cell, Number)> {
    let text = trial.best();
    let table = Table::new(&text);
    let number = |&cell: &Cell| Some((cell, table.number(cell)?));
    cells.iter().filter_map(number).collect()
}

fn accepts_mapped(cells: &[Cell], trial: &mut Trial, units: impl Fn(Number) -> i128) -> Progress {
    let numbers = numbers_at(cells, trial).into_iter();
    let changes = numbers.map(|(cell, number)| (cell, number.with_units(units(number))));
    accepts(changes, trial)
}

/// The whole, then halves, quarters and so on.
fn parts(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let widths = std::iter::successors(Some(len), |&width| (width > 1).then(|| width.div_ceil(2)));
    (widths.take_while(move |&width| width > 0 && len / width <= MAX_PARTS))
        .flat_map(move |width| (0..len).step_by(width).map(move |at| at..len.min(at + width)))
}

/// Sets a column, then ever smaller parts of it, to the lowest value that it seems to allow.
fn lower_together(cells: &[Cell], range: Option<(i128, i128)>, trial: &mut Trial) -> Progress {
    let floor = range.map_or(0, |(low, high)| 0.clamp(low, high));
    for whole in [0, 1, floor] {
        if accepts_mapped(cells, trial, |number| whole * number.one())? {
            return Ok(true);
        }
    }
    let mut gained = rescale(cells, trial)?;
    for part in parts(cells.len()).filter(|part| part.len() > 1) {
        gained |= accepts_mapped(&cells[part], trial, |number| floor * number.one())?;
    }
    Ok(gained)
}

/// Lowers values in ways that keep their order, their differences or their ratios.
fn rescale(cells: &[Cell], trial: &mut Trial) -> Progress {
    let units = |trial: &Trial| -> BTreeSet<i128> {
        let numbers = numbers_at(cells, trial).into_iter();
        numbers.map(|(_, number)| number.units).collect()
    };
    let mut gained = false;
    for first in [0, 1] {
        let ranks: BTreeMap<i128, i128> = units(trial).into_iter().zip(first..).collect();
        gained |= accepts_mapped(cells, trial, |number| ranks[&number.units] * number.one())?;
        let lowest = units(trial).first().copied().unwrap_or(0);
        gained |= accepts_mapped(cells, trial, |number| number.units - lowest + first)?;
    }
    gained |= accepts_mapped(cells, trial, |number| number.units.abs())?;
    for divisor in [1000, 10, 2] {
        let divided = |number: Number| match number.units / divisor {
            0 => number.units.signum(),
            quotient => quotient,
        };
        while accepts_mapped(cells, trial, divided)? {
            gained = true;
        }
    }
    Ok(gained)
}

fn lower_equal_values(cells: &[Cell], trial: &mut Trial) -> Progress {
    let mut groups: BTreeMap<(i128, u32), Vec<Cell>> = BTreeMap::new();
    for (cell, number) in numbers_at(cells, trial) {
        let group = groups.entry((number.units, number.decimals));
        group.or_default().push(cell);
    }
    let mut gained = false;
    for group in groups.values().filter(|group| group.len() > 1) {
        gained |= lower_as_one(group, None, 4, trial)?;
    }
    Ok(gained)
}

/// Lowers cells that hold one number, and keeps them equal.
fn lower_as_one(
    cells: &[Cell],
    range: Option<(i128, i128)>,
    scanned: usize,
    trial: &mut Trial,
) -> Progress {
    let Some(&(_, number)) = numbers_at(cells, trial).first() else {
        return Ok(false);
    };
    let mut set = |number: Number| accepts(cells.iter().map(|&cell| (cell, number)), trial);
    let (one, sign) = (number.one(), number.units.signum());
    let mut size = number.units.abs();
    let whole = |units| Number { units, decimals: 0 };
    let lowest_seen = range.map_or(0, |(low, high)| 0.clamp(low, high));
    let small = (0..scanned as i128).map(|value| value * one);
    let others = [lowest_seen * one, -one, size, number.units / one * one];
    let plain = [0, 1, number.units / one].map(whole).into_iter();
    let guesses = (plain.filter(|_| number.decimals > 0))
        .chain(small.chain(others).map(|units| number.with_units(units)));
    for guess in guesses {
        if set(guess)? {
            return Ok(true);
        }
    }
    let mut set_size = |size: i128| set(number.with_units(sign * size));
    // Where one less no longer fails, the value is most likely at its threshold already.
    let steps = [size / 10, size / 2, size - 1, size - 2, size - 3, size - 4];
    let mut gained = false;
    for smaller in steps.into_iter().chain(without_a_digit(size)) {
        if smaller > 0 && set_size(smaller)? {
            (size, gained) = (smaller, true);
            break;
        }
    }
    let mut passing = 0;
    while gained && size - passing > 1 {
        // Halving the number of digits first finds a low threshold in few runs.
        let middle = if size / 4 > passing + 1 {
            (passing + 1).isqrt() * size.isqrt() + 1
        } else {
            passing.midpoint(size)
        };
        let middle = middle.clamp(passing + 1, size - 1);
        if set_size(middle)? {
            size = middle;
        } else {
            passing = middle;
        }
    }
    Ok(gained)
}

fn without_a_digit(size: i128) -> impl Iterator<Item = i128> {
    let places = std::iter::successors(Some(10_i128), |place| place.checked_mul(10));
    (places.take_while(move |&place| place <= size))
        .map(move |place| size / (place * 10) * place + size % place)
}

/// Replaces a word wherever it stands, since later lines may refer to it.
fn shorten_names(cells: &[Cell], trial: &mut Trial) -> Progress {
    let start = trial.best();
    let table = Table::new(&start);
    let mut places: BTreeMap<&str, Vec<Cell>> = BTreeMap::new();
    for &cell in cells {
        places.entry(table.tokens[cell]).or_default().push(cell);
    }
    let repeated = places.iter().filter(|(_, cells)| cells.len() > 1);
    for (word, cells) in repeated.take(MAX_PARTS) {
        let letters = if word.starts_with(char::is_uppercase) { 'A'..='F' } else { 'a'..='f' };
        for letter in letters {
            if accepts(cells.iter().map(|&cell| (cell, letter)), trial)? {
                break;
            }
        }
    }
    Ok(trial.best() != start)
}

fn simplify_strings(cells: &[Cell], values: &Values, trial: &mut Trial) -> Progress {
    let start = trial.best();
    let mut letters: Vec<char> = values.alphabet.iter().copied().collect();
    letters.sort_by_key(|&letter| weight(letter));
    let table = Table::new(&start);
    let present = (cells.iter()).flat_map(|&cell| table.tokens[cell].chars());
    let present: Vec<char> = present.collect();

    for part in parts(present.len()) {
        for &letter in letters.iter().take(if part.len() == 1 { 3 } else { 1 }) {
            let plainer = |index, old| if part.contains(&index) { letter } else { old };
            if accepts_respelled(cells, trial, plainer)? {
                break;
            }
        }
    }
    for &from in BTreeSet::from_iter(&present).into_iter().take(MAX_PARTS) {
        for &to in letters.iter().take(4) {
            if accepts_respelled(cells, trial, |_, old| if old == from { to } else { old })? {
                break;
            }
        }
    }
    // Keywords can only be swapped whole.
    let mut words: Vec<&String> = values.words.iter().collect();
    words.sort_by_key(|word| (word.len(), *word));
    for &cell in cells.iter().take(MAX_PARTS) {
        for word in words.iter().take(4) {
            accepts([(cell, word)], trial)?;
        }
    }
    Ok(trial.best() != start)
}

/// Maps the characters of these cells, which are numbered straight through.
fn accepts_respelled(
    cells: &[Cell],
    trial: &mut Trial,
    respell: impl Fn(usize, char) -> char,
) -> Progress {
    let text = trial.best();
    let table = Table::new(&text);
    let mut indices = 0..;
    let changes = cells.iter().map(|&cell| {
        let characters = table.tokens[cell].chars().zip(&mut indices);
        let respelled = characters.map(|(old, index)| respell(index, old));
        (cell, respelled.collect::<String>())
    });
    trial.accepts(&table.with(changes))
}
