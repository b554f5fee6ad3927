//! The sources that learn from what the programs do, and the knowledge that they share.
//!
//! Each proposes an input after a round of its own runs, mostly of builds with probes. What those
//! show only steers the search: the loop judges the input like any other.

mod builds;
mod close_in;
mod goal;
mod inputs;
mod kept;
mod mutation;
mod overflow;
mod pattern;
mod plan;
mod round;
mod sanitized;
mod shares;
mod slow;
mod watched;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{Context, Scale, Source, Strategy};
use crate::generate::SizeClass;
use crate::parallel::lock;
use crate::problem::{Case, Label, Origin};
use crate::random::Random;
use crate::run::Solution;
use crate::text;
use builds::Builds;
use goal::ProgramId;
use inputs::Inputs;
use kept::Kept;
use watched::Watched;

/// A program with probes is first tried on so many of the smallest inputs.
const EXAMPLES: usize = 3;

pub(super) fn sources(context: Context<'_>) -> Vec<Box<dyn Source + '_>> {
    let guide = Arc::new(Guide::new(context));
    let mut sources: Vec<Box<dyn Source>> = Vec::new();
    // A function of ours has no time limit to meet.
    let is_timed =
        context.solutions.is_empty() || context.solutions.iter().any(Solution::is_outside);
    if let Some(generator) = guide.inputs.generator
        && is_timed
        && context.size.is_none_or(|size| size == SizeClass::Max)
    {
        sources.push(Box::new(slow::SlowSearch::new(Arc::clone(&guide), generator)));
    }
    if guide.is_active() {
        sources.push(Box::new(mutation::Mutation::new(Arc::clone(&guide))));
        let overflow = overflow::OverflowSearch::new(Arc::clone(&guide));
        sources.extend(overflow.map(|source| Box::new(source) as _));
        sources.extend(sanitized::Sanitized::new(guide).map(|source| Box::new(source) as _));
    }
    sources
}

struct Guide<'a> {
    context: Context<'a>,
    inputs: Inputs<'a>,
    builds: Builds<Watched>,
    kept: Mutex<Kept>,
    /// The solutions that rounds are spent on.
    hunted: Mutex<Vec<ProgramId>>,
}

impl<'a> Guide<'a> {
    fn new(context: Context<'a>) -> Self {
        let solutions = context.solutions;
        let hunted = (0..solutions.len()).filter(|&id| solutions[id].is_outside()).collect();
        Self {
            context,
            inputs: Inputs::new(context),
            builds: Builds::new(solutions.len() + 1),
            kept: Mutex::default(),
            hunted: Mutex::new(hunted),
        }
    }

    /// A mutation would leave the size class that `--size` asks for.
    fn is_active(&self) -> bool {
        let Context { strategy, size, solutions, .. } = self.context;
        strategy == Strategy::Guided && size.is_none() && solutions.iter().any(Solution::is_outside)
    }

    /// Whether an input is what the programs read.
    fn can_run_programs(&self) -> bool {
        self.is_active() && self.context.problem.interactor.is_none()
    }

    fn set_up(&self) {
        self.builds.make(self.context, |id| {
            let executable = match self.context.solutions.get(id) {
                Some(solution) => &solution.executable,
                None => self.context.reference?.executable()?,
            };
            let program = executable.program().filter(|_| self.can_run_programs())?;
            let random = &mut Random::new(&[self.context.seed]);
            let examples = (0..EXAMPLES).filter_map(|_| self.inputs.fresh(Scale::Tiny, random));
            Watched::new(program, &Vec::from_iter(examples.map(|case| case.text)))
        });
    }

    fn watched(&self, program: ProgramId) -> Option<&Watched> {
        self.builds.get(program)
    }

    fn reference(&self) -> ProgramId {
        self.context.solutions.len()
    }

    fn id_of(&self, solution: &Solution) -> Option<ProgramId> {
        self.context.solutions.iter().position(|own| std::ptr::eq(own, solution))
    }

    fn random(&self, label: Label, index: u64) -> Random {
        Random::new(&[self.context.seed, text::hash(label.name), index])
    }

    fn any_solution(&self, random: &mut Random) -> ProgramId {
        let hunted = lock(&self.hunted);
        hunted.get(random.index(hunted.len())).copied().unwrap_or_default()
    }

    /// Spends no more rounds on a solution that is done, and gives its build with probes.
    fn retire(&self, solution: &Solution) -> Option<&Watched> {
        let id = self.id_of(solution)?;
        // In the fixed order, how many rounds have begun by now depends on the workers.
        if self.context.time.is_some() {
            lock(&self.hunted).retain(|&other| other != id);
        }
        self.watched(id).inspect(|watched| watched.rest())
    }
}

/// What rounds have found. It is used only once the loop tells of their inputs, which in the fixed
/// order does not depend on when they ended.
struct Pending<T>(Mutex<BTreeMap<u64, T>>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pending<T> {
    /// More could gather only if the loop never told of any, as when no input is valid.
    const MOST: usize = 256;

    fn put(&self, index: u64, found: T) {
        let mut pending = lock(&self.0);
        pending.insert(index, found);
        if pending.len() > Self::MOST {
            pending.pop_first();
        }
    }

    /// If the case is of the source with this label, what its round and the earlier ones found.
    fn take_heard(&self, label: Label, case: &Case) -> impl Iterator<Item = T> + use<T> {
        let mut heard = BTreeMap::new();
        if let Origin::Generated(own, index) = case.origin
            && own == label
        {
            let mut pending = lock(&self.0);
            let later = pending.split_off(&index.saturating_add(1));
            heard = std::mem::replace(&mut *pending, later);
        }
        heard.into_values()
    }
}
