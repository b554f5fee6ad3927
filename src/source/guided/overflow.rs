//! The search for overflow that needs a large input of some special shape.
//!
//! A hunt has time for only a few full-size inputs. So patterns are run at a few small sizes, which
//! tells how fast each operation's results grow, and one is built only as large as it must be for
//! some result to leave its type.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::Guide;
use super::pattern::{FULL_VOLUME, Pattern, Patterns};
use super::round::Round;
use crate::observe::{Observation, Peak, Site};
use crate::problem::{Case, Label, Origin};
use crate::source::{Profile, Recipe, Scale, Source, Turns};

const LABEL: Label = Label { name: "overflow search", class: "guided" };
const WEIGHT: f64 = 5.0;
const TURNS: Turns = Turns::Late { period: 256, from: 450, after: Duration::from_secs(1) };
const RUNS: i64 = 96;
/// The sizes that a pattern is tried at, in values. The last is only for one that promises an
/// overflow, since the first two often show too steep a growth.
const VOLUMES: [usize; 3] = [64, 64 * STEP, 64 * STEP * STEP];
const STEP: usize = 4;
/// A result that grows by a lower or a higher power of the size is most likely held by a modulus.
const POWERS: std::ops::RangeInclusive<f64> = 1.0..=4.0;
const ROUNDING: f64 = 0.3;
/// The input is built for a result of so many times the type's limit, since the power is a guess.
const MARGIN: f64 = 8.0;

pub struct OverflowSearch<'a> {
    guide: Arc<Guide<'a>>,
    /// The most values that a pattern can be stretched to.
    largest: usize,
}

impl<'a> OverflowSearch<'a> {
    /// None unless inputs can be long, and some solution's arithmetic can be watched.
    pub fn new(guide: Arc<Guide<'a>>) -> Option<Self> {
        let largest = guide.inputs.generator?.largest_volume().min(FULL_VOLUME);
        let mut programs =
            guide.context.solutions.iter().filter_map(|one| one.executable.program());
        let can_overflow = programs.any(crate::observe::has_arithmetic_probes);
        (largest > VOLUMES[2] && can_overflow && guide.can_run_programs())
            .then_some(Self { guide, largest })
    }

    /// An input on which some operation should overflow, or else the last one tried.
    fn search(&self, round: &mut Round, mut patterns: Patterns) -> Option<Case> {
        let mut highest: BTreeMap<Site, (Growth, Pattern)> = BTreeMap::new();
        let (reach, mut latest) = (|growth: &Growth| growth.at(self.largest), None);
        round.allow(RUNS);
        while !round.is_over() {
            // An operation that will overflow needs no more help.
            let short = highest.values().filter(|(growth, _)| reach(growth) < MARGIN);
            let best = short.max_by(|one, other| reach(&one.0).total_cmp(&reach(&other.0)));
            let best = best.map(|(_, pattern)| pattern);
            let Some((trial, pattern)) = patterns.next_trial(round, best, VOLUMES[1]) else {
                continue;
            };
            let trial = latest.insert(trial);
            if self.guide.watched(round.solution).is_none() {
                break;
            }
            let Some(middle) = round.watch(round.solution, trial) else { continue };
            let mut watch = |volume| {
                let case = pattern.stretched(&self.guide, volume)?;
                round.watch(round.solution, &case)
            };
            let is_record = |(site, growth): &(Site, Growth)| {
                highest.get(site).is_none_or(|(known, _)| reach(growth) >= reach(known))
            };
            let mut found = growths(watch(VOLUMES[0]).as_ref(), Some(&middle), VOLUMES[1]);
            if found.iter().any(|one| is_record(one) && reach(&one.1) > 1.0) {
                found = growths(Some(&middle), watch(VOLUMES[2]).as_ref(), VOLUMES[2]);
            }
            found.retain(is_record);
            highest
                .extend(found.into_iter().map(|(site, growth)| (site, (growth, pattern.clone()))));
        }
        // Any of them, since a modulus may yet stop the one that grows fastest.
        let over: Vec<_> = highest.values().filter(|(growth, _)| reach(growth) > 1.0).collect();
        let large = over.get(round.random.index(over.len())).filter(|_| round.suspect.is_none());
        let large = large.and_then(|(growth, pattern)| {
            pattern.stretched(&self.guide, growth.volume_for(MARGIN).min(FULL_VOLUME))
        });
        round.suspect.take().or(large).or(latest)
    }
}

impl Source for OverflowSearch<'_> {
    fn profile(&self) -> Profile {
        Profile { label: LABEL, weight: WEIGHT, scale: Scale::Mixed, turns: TURNS, listens: false }
    }

    fn set_up(&self) {
        self.guide.set_up();
    }

    fn propose(&self, index: u64) -> Recipe<'_> {
        let mut random = self.guide.random(LABEL, index);
        let solution = self.guide.any_solution(&mut random);
        let patterns = Patterns::new(&self.guide, solution, &mut random);
        Box::new(move || {
            let case = self.search(&mut Round::new(&self.guide, solution, random), patterns);
            Ok(case.map(|case| Case { origin: Origin::Generated(LABEL, index), ..case }))
        })
    }
}

/// An operation's highest result as a share of its type's limit: `factor` times a power of the volume.
#[derive(Clone, Copy, Debug)]
struct Growth {
    factor: f64,
    power: f64,
}

impl Growth {
    /// `late` was seen at this volume, and `early` at the one before.
    fn between(early: &Peak, late: &Peak, volume: usize) -> Option<Self> {
        let measured = (late.highest as f64 / early.highest as f64).log(STEP as f64);
        // Sums and products grow by whole powers, but seem steeper while they are small.
        let power = (measured + ROUNDING).floor();
        let factor = late.highest as f64 / late.limit? as f64 / (volume as f64).powf(power);
        (POWERS.contains(&power) && !late.has_overflowed()).then_some(Self { factor, power })
    }

    fn at(self, volume: usize) -> f64 {
        self.factor * (volume as f64).powf(self.power)
    }

    fn volume_for(self, share: f64) -> usize {
        (share / self.factor).powf(self.power.recip()) as usize
    }
}

fn growths(
    early: Option<&Observation>,
    late: Option<&Observation>,
    volume: usize,
) -> Vec<(Site, Growth)> {
    let Some((early, late)) = early.zip(late) else { return Vec::new() };
    let arithmetic = early.peaks.iter().filter(|peak| peak.limit.is_some());
    let early: BTreeMap<_, _> = arithmetic.map(|peak| (peak.site, peak)).collect();
    let growth =
        |late: &Peak| Some((late.site, Growth::between(early.get(&late.site)?, late, volume)?));
    late.peaks.iter().filter_map(growth).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observe::PeakKind;

    fn growth(early: i64, late: i64) -> Option<Growth> {
        let limit = Some(i32::MAX.into());
        let peak = |highest| Peak { site: 0, kind: PeakKind::Arithmetic, highest, limit };
        Growth::between(&peak(early), &peak(late), 256)
    }

    #[test]
    fn a_square_leaves_32_bits_at_the_root_of_their_limit() {
        let square = growth(64 * 64, 256 * 256).unwrap();
        assert_eq!(square.volume_for(1.0), 46_340);
        assert!(square.at(46_340) < 1.0 && square.at(46_341) > 1.0);
    }

    #[test]
    fn a_result_under_a_modulus_or_from_nothing_has_no_forecast() {
        for (early, late) in [(1_900_000_000, 2_000_000_000), (3, 1_000_000_000), (0, 5), (0, 0)] {
            assert!(growth(early, late).is_none(), "{early} to {late}");
        }
    }
}
