//! The search for large faults: regular full-size inputs, and small patterns stretched to full size.
//!
//! A pattern is tried at a few hundred values, where a run is cheap and its steps are counted
//! exactly. Only the one that took the most steps is built at full size.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::pattern::{FULL_VOLUME, Pattern, Patterns};
use super::round::Round;
use super::{Guide, Pending};
use crate::generate::Generator;
use crate::parallel::lock;
use crate::problem::{Case, Label, Origin};
use crate::source::generators::mix;
use crate::source::{Feedback, Profile, Recipe, Scale, Source, Turns};
use crate::spec::Input;

const LABEL: Label = Label { name: "slow search", class: "max" };
const WEIGHT: f64 = 6.0;
/// Full-size inputs cost hundreds of small ones.
const TURNS: Turns = Turns::Late { period: 256, from: 400, after: Duration::ZERO };
/// The search opens with this many regular inputs, one for each of the likeliest shapes.
const REGULAR_OPENING: u64 = 3;
/// At this many values quadratic work stands out, and still takes less than a run's steps.
const TRIAL_VOLUME: usize = 400;
/// The runs that a round starts with, and that it gets anew for a gain of one part in so many.
const RUNS: i64 = 32;
const GAIN: u64 = 8;

#[derive(Clone, Default)]
struct Slowest {
    /// The pattern that took the most steps.
    pattern: Option<(u64, Pattern)>,
    /// The input on the limits that took longest, for a program whose steps are not counted.
    timed: Option<(Duration, Arc<Input>)>,
}

pub struct SlowSearch<'a> {
    guide: Arc<Guide<'a>>,
    generator: &'a Generator,
    /// For each solution.
    slowest: Mutex<Vec<Slowest>>,
    pending: Pending<(usize, u64, Pattern)>,
}

impl<'a> SlowSearch<'a> {
    pub fn new(guide: Arc<Guide<'a>>, generator: &'a Generator) -> Self {
        let slowest = Mutex::new(vec![Slowest::default(); guide.context.solutions.len()]);
        Self { guide, generator, slowest, pending: Pending::default() }
    }

    fn valid(
        &self,
        index: u64,
        build: impl Fn(u64) -> Option<Input>,
    ) -> crate::error::Result<Option<Case>> {
        let context = self.guide.context;
        let case = |seed| {
            Ok(build(seed).map(|input| Case::parsed(input, Origin::Generated(LABEL, index))))
        };
        context.generators.first_valid(context.validity, context.seed, case)
    }

    fn stretching(&self, index: u64) -> Recipe<'_> {
        let mut random = self.guide.random(LABEL, index);
        let solution = self.guide.any_solution(&mut random);
        let Slowest { pattern: record, timed } = lock(&self.slowest)[solution].clone();
        let patterns = Patterns::new(&self.guide, solution, &mut random);
        Box::new(move || {
            let mut round = Round::new(&self.guide, solution, random);
            let from = record.clone().filter(|_| round.random.one_in(2));
            let mut climb = Climb { best: from, latest: None };
            climb.run(&mut round, patterns);
            // A pattern that is no slower than one that passed is still a new large input.
            let is_news =
                |(steps, _): &(u64, _)| record.as_ref().is_none_or(|(known, _)| steps > known);
            let best = climb.best.filter(is_news);
            if let Some((steps, pattern)) = best.clone() {
                self.pending.put(index, (solution, steps, pattern));
            }
            let timed = timed.filter(|_| best.is_none() && round.random.one_in(2));
            let pattern =
                best.map(|(_, pattern)| pattern).or(climb.latest).filter(|_| timed.is_none());
            match round.suspect.or_else(|| pattern?.stretched(&self.guide, FULL_VOLUME)) {
                Some(case) => Ok(Some(Case { origin: Origin::Generated(LABEL, index), ..case })),
                None => self.valid(index, |seed| match &timed {
                    Some((_, input)) => self.generator.mutate(input, mix(seed, index)),
                    None => self.generator.stress(mix(seed, index), index).ok(),
                }),
            }
        })
    }
}

impl Source for SlowSearch<'_> {
    fn profile(&self) -> Profile {
        // Where the inputs are the same for everybody, they are asked for by name.
        let turns = if self.guide.is_active() { TURNS } else { Turns::Never };
        Profile { label: LABEL, weight: WEIGHT, scale: Scale::FullSize, turns, listens: true }
    }

    fn set_up(&self) {
        if self.guide.context.time.is_none() {
            self.guide.set_up();
        }
    }

    fn propose(&self, index: u64) -> Recipe<'_> {
        let turn = index.saturating_sub(REGULAR_OPENING);
        if self.guide.context.solutions.is_empty() {
            Box::new(move || self.valid(index, |seed| self.generator.stress(seed, index).ok()))
        } else if turn.is_multiple_of(2) {
            let regular = index.min(REGULAR_OPENING + turn / 2);
            Box::new(move || self.valid(index, |seed| self.generator.stress(seed, regular).ok()))
        } else {
            self.stretching(index)
        }
    }

    fn hear(&self, feedback: &Feedback) {
        let (case, mut slowest) = (&feedback.test.case, lock(&self.slowest));
        for (solution, steps, pattern) in self.pending.take_heard(LABEL, case) {
            let record = &mut slowest[solution].pattern;
            if record.as_ref().is_none_or(|&(known, _)| steps > known) {
                *record = Some((steps, pattern));
            }
        }
        // Times would not repeat in the fixed order.
        let counts = case.origin.class() == Some(LABEL.class) && self.guide.context.time.is_some();
        let Some(input) = case.parsed.as_ref().filter(|_| counts) else { return };
        for &(solution, cpu) in feedback.times {
            let record = &mut slowest[solution].timed;
            if record.as_ref().is_none_or(|&(known, _)| cpu > known) {
                *record = Some((cpu, Arc::new(input.clone())));
            }
        }
    }
}

struct Climb {
    /// With its steps.
    best: Option<(u64, Pattern)>,
    /// The last pattern that could be stretched.
    latest: Option<Pattern>,
}

impl Climb {
    fn run(&mut self, round: &mut Round<'_, '_>, mut patterns: Patterns) {
        round.allow(RUNS);
        while !round.is_over() {
            let best = self.best.as_ref().map(|(_, best)| best);
            let Some((trial, pattern)) = patterns.next_trial(round, best, TRIAL_VOLUME) else {
                continue;
            };
            self.latest = Some(pattern.clone());
            if round.guide.watched(round.solution).is_none() {
                return;
            }
            let Some(seen) = round.watch(round.solution, &trial) else { continue };
            let record = self.best.as_ref().map_or(0, |best| best.0);
            if seen.steps > record + record / GAIN {
                round.allow(RUNS / 2);
            }
            if seen.steps >= record {
                self.best = Some((seen.steps, pattern));
            }
        }
    }
}
