//! A share of each hunt under sanitizers. What they find is a warning: only the plain build gives verdicts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Guide;
use super::builds::Builds;
use super::goal::ProgramId;
use super::kept::Group;
use super::round::Round;
use crate::observe;
use crate::outcome::{Outcome, Undefined};
use crate::parallel::lock;
use crate::problem::{Case, Label, Origin};
use crate::process::Limits;
use crate::run::{Executable, Request, Solution, part_limits, sharing_the_machine};
use crate::source::{Profile, Recipe, Scale, Source, Turns};

const LABEL: Label = Label { name: "sanitized", class: "guided" };
const WEIGHT: f64 = 4.0;
const TURNS: Turns = Turns::Late { period: 128, from: 500, after: Duration::from_millis(1500) };
/// The small inputs of a turn: so many from each group of kept ones, and so many fresh.
const GROUPS: [Group; 4] = [Group::Rare, Group::Rare, Group::Combinations, Group::Peaks];
const KEPT_FROM_EACH: usize = 5;
const FRESH: usize = 20;
/// One turn in so many takes a full-size input, which is what overruns a short array.
const LARGE_PERIOD: u64 = 3;
const LONGEST_RUN: Duration = Duration::from_secs(2);
/// The first few lines say enough.
const MOST_WARNINGS: usize = 3;

pub struct Sanitized<'a> {
    guide: Arc<Guide<'a>>,
    /// The solutions in C and C++ that are not under sanitizers anyway.
    solutions: Vec<ProgramId>,
    builds: Builds<Executable>,
    /// By solution and line, with the shortest input.
    found: Mutex<BTreeMap<(ProgramId, u32), Undefined>>,
}

impl<'a> Sanitized<'a> {
    pub fn new(guide: Arc<Guide<'a>>) -> Option<Self> {
        let all = guide.context.solutions;
        let solutions: Vec<_> = (0..all.len())
            .filter(|&id| all[id].can_sanitize() && !all[id].meets_sanitizers())
            .collect();
        let builds = Builds::new(solutions.len());
        (!solutions.is_empty() && guide.can_run_programs()).then(|| Self {
            guide,
            solutions,
            builds,
            found: Mutex::default(),
        })
    }

    /// Whether the sanitizers stopped the run.
    fn check(&self, solution: ProgramId, build: &Executable, case: &Case) -> bool {
        let limits = Limits::new(LONGEST_RUN, part_limits().memory);
        let run = build.run(&Request { warm: true, ..Request::new(case.text.as_bytes(), limits) });
        let site = run.ok().and_then(|run| build.program()?.crash_site(&run));
        let Some(at) = site else { return false };
        let line = at.line;
        if !at.is_for_want_of_room() {
            let input = case.is_small().then(|| case.text.clone());
            let new = Undefined { at, input, size: case.size() };
            let rank = |one: &Undefined| {
                (
                    one.input.as_ref().map_or(usize::MAX, String::len),
                    one.input.clone(),
                    one.size.clone(),
                )
            };
            let mut found = lock(&self.found);
            if found.get(&(solution, line)).is_none_or(|known| rank(&new) < rank(known)) {
                found.insert((solution, line), new);
            }
        }
        true
    }
}

impl Source for Sanitized<'_> {
    fn profile(&self) -> Profile {
        Profile { label: LABEL, weight: WEIGHT, scale: Scale::Mixed, turns: TURNS, listens: false }
    }

    fn set_up(&self) {
        self.builds.make(self.guide.context, |place| {
            let program =
                self.guide.context.solutions[self.solutions[place]].executable.program()?;
            let built = sharing_the_machine(|| observe::sanitized(program));
            built
                .inspect_err(|why| log::debug!("no sanitizers: {why}"))
                .ok()
                .map(Executable::outside)
        });
    }

    fn propose(&self, index: u64) -> Recipe<'_> {
        let (guide, mut random) = (&*self.guide, self.guide.random(LABEL, index));
        let count = self.solutions.len() as u64;
        let (place, turn) = ((index % count) as usize, index / count);
        let (solution, all_kept) = (self.solutions[place], lock(&guide.kept));
        let groups = GROUPS.repeat(KEPT_FROM_EACH).into_iter();
        let kept: Vec<_> = groups
            .filter_map(|group| all_kept.sample(group, &[solution, guide.reference()], &mut random))
            .collect();
        Box::new(move || {
            let (inputs, mut round) = (&guide.inputs, Round::new(guide, solution, random));
            let generator = inputs.generator.filter(|_| turn % LARGE_PERIOD == 1);
            let large = generator.and_then(|own| {
                inputs.admit(own.stress(guide.context.seed, turn / LARGE_PERIOD).ok()?)
            });
            let is_large = large.is_some();
            let mut cases =
                large.into_iter().chain(kept.iter().filter_map(|input| inputs.read(&input.text)));
            let mut latest = None;
            round.allow(1);
            for _ in 0..if is_large { 1 } else { kept.len() + FRESH } {
                let scale = round.random.pick(&[Scale::Small, Scale::Mixed]);
                let Some(case) = cases.next().or_else(|| inputs.fresh(scale, &mut round.random))
                else {
                    continue;
                };
                let is_last =
                    self.builds.get(place).is_none_or(|build| self.check(solution, build, &case));
                latest = Some(case);
                if is_last || round.is_over() {
                    break;
                }
            }
            Ok(latest.map(|case| Case { origin: Origin::Generated(LABEL, index), ..case }))
        })
    }

    fn annotate(&self, solution: &Solution, outcome: &mut Outcome) {
        let Some(id) = self.guide.id_of(solution).filter(|_| outcome.failed_cases.is_empty())
        else {
            return;
        };
        let found = lock(&self.found);
        let own = found.range((id, 0)..=(id, u32::MAX)).map(|(_, undefined)| undefined.clone());
        outcome.undefined = own.take(MOST_WARNINGS).collect();
    }
}
