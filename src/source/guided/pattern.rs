//! A small input with a way to stretch it, and the next one that a round should try.

use std::sync::Arc;

use super::Guide;
use super::goal::ProgramId;
use super::kept::{Group, KeptInput};
use super::round::Round;
use crate::parallel::lock;
use crate::problem::Case;
use crate::random::Random;
use crate::source::Scale;

/// As many values as the largest usual inputs have.
pub const FULL_VOLUME: usize = 1_000_000;
/// The kept inputs that a round may take as patterns.
const KEPT_PATTERNS: usize = 8;
/// A longer input is no pattern.
const LONGEST_PATTERN: usize = 200;

#[derive(Clone)]
pub struct Pattern {
    case: Case,
    plan: u64,
}

impl Pattern {
    /// A valid input of about so many values.
    pub fn stretched(&self, guide: &Guide, volume: usize) -> Option<Case> {
        let input = self.case.parsed.as_ref()?;
        guide.inputs.admit(guide.inputs.generator?.stretch(input, self.plan, volume)?)
    }
}

/// Those of one round.
pub struct Patterns {
    kept: Vec<Arc<KeptInput>>,
}

impl Patterns {
    pub fn new(guide: &Guide, solution: ProgramId, random: &mut Random) -> Self {
        let (kept, programs) = (lock(&guide.kept), [solution, guide.reference()]);
        let sample = |_| kept.sample(Group::Rare, &programs, random);
        Self { kept: (0..KEPT_PATTERNS).filter_map(sample).collect() }
    }

    /// The next pattern at this volume, unless the round has had that input.
    pub fn next_trial(
        &mut self,
        round: &mut Round,
        best: Option<&Pattern>,
        volume: usize,
    ) -> Option<(Case, Pattern)> {
        let pattern = self.next(round, best);
        let trial = pattern.as_ref().and_then(|next| next.stretched(round.guide, volume));
        round.if_new(trial).zip(pattern)
    }

    /// A neighbour of the best so far, a kept input or a fresh one.
    fn next(&mut self, round: &mut Round, best: Option<&Pattern>) -> Option<Pattern> {
        let (plan, inputs) = (round.random.bits(), &round.guide.inputs);
        let pattern = match (round.random.index(8), best) {
            (0, Some(best)) => Pattern { case: best.case.clone(), plan },
            (1..5, Some(best)) => Pattern { case: round.mutate(&best.case)?, plan: best.plan },
            (choice, _) => {
                let kept =
                    self.kept.pop_if(|_| choice > 5).and_then(|kept| inputs.read(&kept.text));
                Pattern {
                    case: kept.or_else(|| inputs.fresh(Scale::Tiny, &mut round.random))?,
                    plan,
                }
            }
        };
        (pattern.case.text.len() <= LONGEST_PATTERN).then_some(pattern)
    }
}
