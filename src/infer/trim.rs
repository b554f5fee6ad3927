//! The pass that cuts each dimension as short as it will go.

use super::cut::{self, Mend, Positions};
use super::trial::{Progress, Stopped, Trial};
use super::view::{Dimension, Model, View};
use crate::shrink::Probe;

/// A long dimension is cut at no more than so many places for each width of cut.
const MAX_PLACES: usize = 24;
/// Up to this length every cut is tried with every mend, and so is every pair of positions.
const SHORT: usize = 12;
/// On longer ones a mend is given up once the validator has refused it so often, and always.
const REFUSALS: usize = 6;
/// An input with very many dimensions is left once so many in a row have given nothing.
const IDLE_DIMENSIONS: usize = 60;

pub(super) fn trim(model: &Model, trial: &mut Trial) -> Progress {
    let start = trial.best();
    let (mut index, mut idle) = (0, 0);
    let mut trimmer = Trimmer::new();
    'reread: loop {
        let text = trial.best();
        let Some(view) = View::new(model, &text) else {
            break;
        };
        while let Some(dimension) = view.dimensions.get(index).filter(|_| idle < IDLE_DIMENSIONS) {
            if trimmer.shorten(&view, dimension, trial)? {
                idle = 0;
                continue 'reread;
            }
            (index, idle, trimmer) = (index + 1, idle + 1, Trimmer::new());
        }
        break;
    }
    Ok(trial.best() != start)
}

/// Works on one dimension, and carries what it learns from one cut to the next.
struct Trimmer {
    /// The width of the cut that worked last, since wider ones have just been tried.
    width: Option<usize>,
    /// Each mend with its count of refusals, until it first makes a valid input.
    mends: [(Mend, Option<usize>); 6],
}

impl Trimmer {
    fn new() -> Self {
        Self { width: None, mends: Mend::ALL.map(|mend| (mend, Some(0))) }
    }

    fn shorten(&mut self, view: &View, dimension: &Dimension, trial: &mut Trial) -> Progress {
        let len = dimension.len;
        if self.width.is_none() {
            // Short inputs first: they run fast, and one that fails saves every step in between.
            let doubling = std::iter::successors(Some(1_usize), |kept| kept.checked_mul(2));
            for kept in [0].into_iter().chain(doubling).take_while(|&kept| kept < len) {
                for part in [0..kept, len - kept..len] {
                    if self.cuts(view, dimension, &Positions::all_but(part, len), trial)? {
                        return Ok(true);
                    }
                }
            }
        }
        let mut width = self.width.unwrap_or(len).min(len.div_ceil(2));
        while width > 0 {
            self.width = Some(width);
            // Pairs are cut at every offset, for brackets and for lengths that must stay even.
            let stride = if width == 2 || len <= SHORT { 1 } else { width };
            let places = (len - width) / stride + 1;
            let max_places = if dimension.extents.is_empty() && len > 8 * MAX_PLACES {
                2
            } else if len > 8 * MAX_PLACES {
                MAX_PLACES
            } else {
                places
            };
            for place in (0..places).step_by(places.div_ceil(max_places)) {
                let end = len - place * stride;
                if self.cuts(view, dimension, &Positions::within(end - width..end), trial)? {
                    return Ok(true);
                }
            }
            width = if width <= 3 { width - 1 } else { width.div_ceil(2) };
        }
        for second in (2..len).filter(|_| len <= SHORT) {
            for first in 0..second - 1 {
                if self.cuts(view, dimension, &Positions::of([first, second]), trial)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn cuts(
        &mut self,
        view: &View,
        dimension: &Dimension,
        gone: &Positions,
        trial: &mut Trial,
    ) -> Progress {
        // Until some mend has worked, the refusals may all be for a size below the lowest.
        let one_works = self.mends.iter().any(|(_, refusals)| refusals.is_none());
        for index in 0..self.mends.len() {
            let (mend, refusals) = &mut self.mends[index];
            if one_works && dimension.len > SHORT && *refusals >= Some(REFUSALS) {
                continue;
            }
            let Some(candidate) = cut::cut(view, dimension, gone, *mend) else {
                continue;
            };
            match offer_with_and_without_gaps(&candidate, trial)? {
                Probe::Fails => {
                    *refusals = None;
                    self.mends[..=index].rotate_right(1);
                    return Ok(true);
                }
                Probe::Passes => *refusals = None,
                _ if one_works => *refusals = refusals.map(|count| count + 1),
                _ => {}
            }
        }
        Ok(false)
    }
}

/// A cut may leave an empty line where an array or the last case was, and not every format has one.
fn offer_with_and_without_gaps(candidate: &str, trial: &mut Trial) -> Result<Probe, Stopped> {
    let mut answer = trial.offer(candidate)?;
    if answer == Probe::Invalid && candidate.ends_with("\n\n") {
        answer = trial.offer(&candidate[..candidate.len() - 1])?;
    }
    if answer == Probe::Invalid && candidate.contains("\n\n") {
        answer = trial.offer(&candidate.replace("\n\n", "\n"))?;
    }
    Ok(answer)
}
