//! Chooses the inputs of a diagnosis. Nearly all are light, since a slow language must run hundreds.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::builtin::{Builtin, Draft, Fault};

/// Bounds on `Builtin::workload`.
const LIGHT: usize = 2_500;
const HEAVY: usize = 120_000;
/// What the heavy inputs on which the suspects are wrong may add up to.
const HEAVY_TOTAL: usize = 1_500_000;
/// How far above their lowest the sizes of a few larger boards may lie.
const LARGER_SPREADS: [usize; 6] = [10, 10, 14, 14, 18, 18];
/// How many inputs are tried in memory for each that is run.
const TRIES: usize = 60;

pub(super) struct Probes {
    builtin: &'static Builtin,
    random: Xoshiro256PlusPlus,
    /// Inputs on which the solution or a suspect is wrong. Their neighbours often are too.
    revealing: Vec<Draft>,
    /// The work that heavy inputs may still take. None, unless the fault seems to need them.
    heavy_allowance: usize,
}

impl Probes {
    pub fn new(builtin: &'static Builtin, failing: &[&str], seed: u64) -> Self {
        let affordable = failing.iter().filter(|input| (builtin.workload)(input) <= HEAVY);
        let needs_heavy =
            failing.first().is_some_and(|smallest| (builtin.workload)(smallest) > LIGHT / 2);
        Self {
            builtin,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            revealing: affordable.map(|input| Draft::read(builtin, input)).collect(),
            heavy_allowance: if needs_heavy { HEAVY_TOTAL } else { 0 },
        }
    }

    /// The known failures, the samples and a few larger boards.
    pub fn opening(&mut self) -> Vec<String> {
        let samples = self.builtin.samples.iter().map(|(input, _)| (*input).to_owned());
        let larger = LARGER_SPREADS
            .map(|spread| Draft::random(self.builtin, spread, &mut self.random).text());
        let inputs = self.revealing.iter().map(Draft::text).chain(samples).chain(larger);
        inputs.filter(|input| (self.builtin.workload)(input) <= HEAVY).collect()
    }

    /// An input on which `rival` would show in a solution that has a suspect's fault as well.
    ///
    /// That is its witness, unless a suspect is wrong there too and so might hide it. Then it
    /// is a neighbour on which the suspects are right, or at least wrong in another way.
    pub fn exposing(&mut self, rival: &Fault, suspects: &[&Fault]) -> Option<String> {
        let witness = rival.witness();
        if (self.builtin.workload)(&witness) > HEAVY {
            return None;
        }
        let draft = Draft::read(self.builtin, &witness);
        let neighbours = (0..TRIES).map(|_| draft.varied(&mut self.random).text());
        let mut second_best = None;
        for input in [witness.clone()].into_iter().chain(neighbours) {
            let (right, rivals) = (Ok((self.builtin.tuned)(&input)), rival.run(&input));
            if rivals == right {
                continue;
            }
            let answers: Vec<_> = suspects.iter().map(|suspect| suspect.run(&input)).collect();
            if answers.iter().all(|answer| *answer == right) {
                return Some(input);
            }
            if !answers.contains(&rivals) {
                second_best.get_or_insert(input);
            }
        }
        second_best.or(Some(witness))
    }

    /// A new input on which a suspect is wrong; if there are several, one on which they disagree.
    pub fn revealing(&mut self, suspects: &[&Fault], asked: &HashSet<String>) -> Option<String> {
        let mut best = None;
        for attempt in 0..TRIES {
            let draft = match self.revealing.choose(&mut self.random) {
                Some(parent) if attempt >= TRIES / 6 => parent.varied(&mut self.random),
                _ => self.small_board(),
            };
            let text = draft.text();
            let work = (self.builtin.workload)(&text);
            if work > self.heavy_allowance.clamp(LIGHT, HEAVY) || asked.contains(&text) {
                continue;
            }
            let right = Ok((self.builtin.tuned)(&text));
            let answers: Vec<_> = suspects.iter().map(|fault| fault.run(&text)).collect();
            if answers.iter().any(|answer| *answer != right) {
                best = Some((draft, text, work));
                if answers.len() == 1 || answers.iter().any(|answer| *answer != answers[0]) {
                    break;
                }
            }
        }
        let (draft, text, work) = best?;
        self.heavy_allowance = self.heavy_allowance.saturating_sub(work);
        self.revealing.push(draft);
        Some(text)
    }

    pub fn small_board(&mut self) -> Draft {
        let spread = self.random.random_range(2..=5);
        Draft::random(self.builtin, spread, &mut self.random)
    }
}
