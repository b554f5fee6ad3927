//! Chooses the inputs of a diagnosis. Nearly all are light, since a slow language must run hundreds.

use std::collections::HashSet;

use crate::builtin::{Builtin, Fault};
use crate::generate::{Generator, SizeClass};
use crate::spec::{Input, Spec};

/// In units of `Builtin::workload`, of which Python does about ten a microsecond.
const LIGHT: usize = 2_500;
const HEAVY: usize = 120_000;
/// What the heavy inputs on which the suspects are wrong may add up to.
const HEAVY_TOTAL: usize = 1_000_000;
/// Generated inputs of the opening that are heavy, for faults that only show on larger boards.
const HEAVY_OPENERS: usize = 6;
/// How many inputs are tried in memory for each that is run.
const TRIES: usize = 40;

pub(super) struct Probes {
    builtin: &'static Builtin,
    generator: Generator,
    seed: u64,
    /// Makes every draw differ from the one before.
    draws: u64,
    /// Inputs on which the solution or a suspect is wrong. Their neighbours often are too.
    revealing: Vec<Input>,
    heavy_work: usize,
}

impl Probes {
    pub fn new(builtin: &'static Builtin, failing: &[&str], seed: u64) -> Option<Self> {
        let spec = Spec::parse(builtin.spec).ok()?;
        let generator = Generator::new(&spec).ok()?;
        // The smallest is kept whatever it weighs: no fault may be named that does not explain it.
        let affordable = failing
            .iter()
            .enumerate()
            .filter(|&(index, input)| index == 0 || (builtin.workload)(input) <= HEAVY);
        let revealing = affordable
            .filter_map(|(_, input)| spec.read(input).ok())
            .collect();
        Some(Self {
            builtin,
            generator,
            seed,
            draws: 0,
            revealing,
            heavy_work: 0,
        })
    }

    /// The known failures, then each fault's witness, each limit, and a few larger boards.
    pub fn opening(&mut self) -> Vec<String> {
        let mut inputs: Vec<String> = self.revealing.iter().map(Input::text).collect();
        let samples = self
            .builtin
            .samples
            .iter()
            .map(|(input, _)| (*input).to_owned());
        let witnesses = self.builtin.faults.iter().map(Fault::witness);
        let edges = self
            .generator
            .edges(self.seed)
            .into_iter()
            .map(|(_, input)| input.text());
        inputs.extend(
            samples
                .chain(witnesses)
                .chain(edges)
                .filter(|input| (self.builtin.workload)(input) <= HEAVY),
        );
        let larger = (0..TRIES as u64).filter_map(|index| {
            self.generator
                .input(self.seed, SizeClass::Medium, index)
                .ok()
        });
        let heavy = larger
            .map(|input| input.text())
            .filter(|input| (LIGHT..HEAVY).contains(&(self.builtin.workload)(input)));
        inputs.extend(heavy.take(HEAVY_OPENERS));
        inputs
    }

    /// A new input on which a suspect is wrong; if there are several, one on which they disagree.
    pub fn revealing(&mut self, suspects: &[&Fault], asked: &HashSet<String>) -> Option<String> {
        let mut best = None;
        for attempt in 0..TRIES {
            let candidate = if attempt < TRIES / 8 {
                self.fresh()
            } else {
                self.neighbour()
            };
            let Some(input) = candidate else { continue };
            let text = input.text();
            let work = (self.builtin.workload)(&text);
            let too_heavy = work > LIGHT
                && (work > HEAVY
                    || self.heavy_work + work > HEAVY_TOTAL
                    || !self.only_heavy_ones_reveal());
            if too_heavy || asked.contains(&text) {
                continue;
            }
            let right = Ok((self.builtin.tuned)(&text));
            let answers: Vec<_> = suspects.iter().map(|fault| fault.run(&text)).collect();
            if answers.iter().any(|answer| *answer != right) {
                best = Some((input, text, work));
                if answers.len() == 1 || answers.iter().any(|answer| *answer != answers[0]) {
                    break;
                }
            }
        }
        let (input, text, work) = best?;
        self.heavy_work += if work > LIGHT { work } else { 0 };
        self.revealing.push(input);
        Some(text)
    }

    /// The most crowded of a few light inputs, since most faults need pieces to meet.
    pub fn busy(&mut self) -> Option<String> {
        let workload = self.builtin.workload;
        let drawn = (0..TRIES)
            .filter_map(|_| self.fresh())
            .map(|input| input.text());
        drawn
            .filter(|input| workload(input) <= LIGHT)
            .take(3)
            .max_by_key(|input| input.lines().count())
    }

    fn only_heavy_ones_reveal(&self) -> bool {
        self.revealing
            .first()
            .is_some_and(|smallest| (self.builtin.workload)(&smallest.text()) > LIGHT)
    }

    fn fresh(&mut self) -> Option<Input> {
        self.draws += 1;
        let class = if self.draws.is_multiple_of(2) {
            SizeClass::Tiny
        } else {
            SizeClass::Small
        };
        self.generator.input(self.seed, class, self.draws).ok()
    }

    fn neighbour(&mut self) -> Option<Input> {
        self.draws += 1;
        let parent = self
            .revealing
            .get(self.draws as usize % self.revealing.len().max(1))?;
        self.generator
            .mutate(parent, self.seed.wrapping_add(self.draws))
    }
}
