//! What a hunt does for the search for a mend: it draws inputs, and hunts each candidate afresh.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::causes::Finding;
use super::search::Search;
use super::{Draw, Hunt, Score, Shard};
use crate::error::Result;
use crate::event::{Observer, Silent};
use crate::explain::mend::{Mender, Trial, Trials};
use crate::generate::SizeClass;
use crate::mutant::Mutants;
use crate::oracle::{Effort, Test};
use crate::outcome::{Mending, Verdict};
use crate::problem::Case;
use crate::run::{Mode, Solution, ending_after};
use crate::schedule::Budget;
use crate::source::{self, Context, Strategy};
use crate::{parallel, random};

/// Rounds of quick tests, each of a tiny input, a small one and two near the failure.
const QUICK_ROUNDS: u64 = 40;
/// A candidate's fresh hunt takes this long. Where the failure was rare it takes so many times as
/// long as finding that did, and where time is short at least this share of the budget.
const FRESH_TIME: Duration = Duration::from_secs(3);
const RARITY_FACTOR: u32 = 4;
const LEAST_FRESH_SHARE: f64 = 0.15;
/// No run of a candidate goes on for more than this share of the budget beyond its time.
const OVERTIME_SHARE: f64 = 0.3;
/// While there is time, hunts follow each other until so many fresh answers are compared. Fewer
/// than the lesser number are no ground for showing a mend.
const ENOUGH_COMPARED: u64 = 300;
const LEAST_COMPARED: u64 = 50;

/// How a hunt looks for a mend.
#[derive(Clone, Copy)]
pub struct MendSettings {
    pub time: Duration,
    /// The edit itself is left for the user to find.
    pub is_line_only: bool,
}

struct FreshHunts<'a> {
    hunt: &'a Hunt<'a>,
    observer: &'a dyn Observer,
    finding: Finding<'a>,
    budget: Duration,
    jobs: usize,
    stored: Vec<Test>,
    full_size: OnceLock<Vec<Test>>,
    seeds_used: AtomicU64,
}

impl Hunt<'_> {
    pub(super) fn mend(
        &self,
        finding: Finding,
        settings: MendSettings,
        jobs: usize,
    ) -> Option<Mending> {
        // A batch shows how many of its files are done.
        let observer = if self.settings.is_batch() { &Silent } else { self.observer };
        let quiet =
            Hunt { setup: super::Setup { observer: &Silent, ..self.setup }, ..self.clone() };
        let trials = &FreshHunts {
            hunt: self,
            observer,
            finding,
            budget: settings.time,
            jobs,
            stored: quiet.stored().ok()?.tests,
            full_size: OnceLock::new(),
            seeds_used: 0.into(),
        };
        let Finding { solution, failure, .. } = finding;
        let (parts, policy, budget) = (self.parts, self.policy(), settings.time);
        let mender = Mender { parts, policy, trials, observer, solution, failure, budget, jobs };
        let mut mending = mender.search()?;
        if let Some(mend) = mending.mend.as_mut().filter(|_| settings.is_line_only) {
            mend.after = None;
        }
        Some(mending)
    }
}

impl FreshHunts<'_> {
    fn fresh_seed(&self) -> u64 {
        random::mix(self.hunt.settings.seed, self.seeds_used.fetch_add(1, Ordering::Relaxed).into())
    }

    /// A random input and a structured one, with every size at its limit.
    fn full_size(&self) -> &[Test] {
        self.full_size.get_or_init(|| {
            let largest = self.hunt.inputs(self.fresh_seed(), Some(SizeClass::Max));
            let recipes = largest.recipes().take(1).chain(largest.full_size(1));
            let tests = Draw::new(self.hunt, self.jobs).tests(recipes, &|_| true, None);
            tests.into_iter().flatten().collect()
        })
    }

    /// One run each: a candidate is not accused of anything, so no failure needs a repeat. The
    /// first test gets a fresh process, as the counterexample had.
    fn first_failure(&self, candidate: &Solution, tests: &[Test]) -> Result<Option<Trial>> {
        let policy = self.hunt.policy();
        for chunk in tests.chunks(self.jobs) {
            let attempts = parallel::map(self.jobs, chunk, |test| {
                let mode = if std::ptr::eq(test, &tests[0]) { Mode::Cold } else { Mode::Warm };
                policy.attempt(candidate, test, candidate.limits, mode)
            });
            for (test, attempt) in chunk.iter().zip(attempts) {
                let verdict = attempt?.verdict;
                if verdict.is_failure() {
                    return Ok(Some(Trial::Failed(verdict, test.clone().into())));
                }
            }
        }
        Ok(None)
    }

    fn search(&self, candidate: &Solution, stored: &[Test], time: Duration) -> Result<Score> {
        let solutions = std::slice::from_ref(candidate);
        // Guiding needs more builds, which may take longer than this hunt. They are worth the wait
        // only if the failure itself took guiding to find.
        let was_guided = self.finding.found.origin.class() == Some("guided");
        let is_blind = Mutants::are_slow_to_watch(candidate, true) && !was_guided;
        let strategy = if is_blind { Strategy::Blind } else { self.hunt.settings.strategy };
        let (seed, context) = (self.fresh_seed(), self.hunt.context(solutions));
        let context = Context { seed, size: None, time: Some(time), strategy, ..context };
        let search = Search {
            title: "checking an edit",
            legality: self.hunt.parts.legality(),
            solutions,
            stored,
            sources: &source::all(context),
            policy: self.hunt.policy(),
            observer: self.observer,
            budget: Budget { time: Some(time), cases: None },
            shard: Shard::WHOLE,
            jobs: self.jobs,
        };
        let mut score = Score::default();
        search.run(|done| {
            done.into_iter().for_each(|(_, own)| score = own);
            Ok(())
        })?;
        Ok(score)
    }

    fn hunt_until(&self, candidate: &Solution, known: &[Test], deadline: Instant) -> Result<Trial> {
        let left = || deadline.saturating_duration_since(Instant::now());
        let overtime = self.budget.mul_f64(OVERTIME_SHARE);
        let bounded = |time: Duration| ending_after(candidate, time.max(left()) + overtime);
        if let Some(failed) = self.first_failure(&bounded(Duration::ZERO), known)? {
            return Ok(failed);
        }
        let full_size = self.full_size();
        if let Some(failed) = self.first_failure(&bounded(Duration::ZERO), full_size)? {
            return Ok(failed);
        }
        let mut inputs = full_size.len() as u64;
        let mut compared = full_size.iter().filter(|test| test.answer.is_some()).count() as u64;
        let least = self.budget.mul_f64(LEAST_FRESH_SHARE).min(FRESH_TIME);
        let mut time = FRESH_TIME.max(self.finding.took * RARITY_FACTOR).min(left()).max(least);
        let mut stored = &self.stored[..];
        let mut fresh = 0;
        loop {
            let Score { outcome, failure, .. } = self.search(&bounded(time), stored, time)?;
            if let Some(failure) = failure {
                return Ok(Trial::Failed(failure.verdict, failure.test.into()));
            } else if outcome.interrupted {
                return Ok(Trial::Undecided);
            }
            inputs += outcome.cases;
            compared += outcome.compared();
            fresh += outcome.generated().compared;
            if fresh >= ENOUGH_COMPARED || left() < least || outcome.generated().run == 0 {
                break;
            }
            (stored, time) = (&[], (time * 2).min(left()));
        }
        Ok(if fresh < LEAST_COMPARED {
            Trial::Undecided
        } else {
            Trial::Passed { inputs, compared }
        })
    }
}

impl Trials for FreshHunts<'_> {
    fn stored(&self) -> &[Test] {
        &self.stored
    }

    fn draw(&self, deadline: Instant) -> Vec<Test> {
        let (hunt, seed) = (self.hunt, self.fresh_seed());
        let (shrunk, found) = (&self.finding.failure.test.case, self.finding.found);
        let found = if found.is_small() { found } else { shrunk };
        let orders = [SizeClass::Small, SizeClass::Tiny].map(|size| hunt.inputs(seed, Some(size)));
        let rounds = (0..QUICK_ROUNDS).flat_map(|index| {
            let near = [found, shrunk].into_iter().filter(|case| case.is_small());
            let near = near.map(move |case| hunt.neighbour(case, seed, index));
            orders.iter().flat_map(|order| order.recipes().next()).chain(near)
        });
        let drawn = Draw::new(hunt, self.jobs).tests(rounds, &Case::is_small, Some(deadline));
        let found = found.is_small().then(|| hunt.oracle().test(found.clone(), Effort::Patient));
        found.into_iter().chain(drawn).flatten().collect()
    }

    fn hunt(&self, candidate: &Solution, known: &[Test], deadline: Instant) -> Result<Trial> {
        Ok(match self.hunt_until(candidate, known, deadline)? {
            // It was our own limit that ended the run.
            Trial::Failed(Verdict::TimeLimit | Verdict::Flaky, _) if Instant::now() > deadline => {
                Trial::Undecided
            }
            trial => trial,
        })
    }
}
