//! Sets of answered inputs, for work that runs many edited programs on the same ones.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

use super::{FixedOrder, Hunt, Shard};
use crate::error::Result;
use crate::generate::SizeClass;
use crate::oracle::{Effort, Test};
use crate::parallel::{self, lock};
use crate::problem::{Case, Label, Origin};
use crate::process::interrupt;
use crate::source::{Context, Recipe};
use crate::text;

const NEIGHBOUR: Label = Label::new("neighbour");

/// Makes and answers inputs, and passes over those that it has made before.
pub struct Draw<'a> {
    hunt: &'a Hunt<'a>,
    jobs: usize,
    seen: Mutex<HashSet<u64>>,
}

impl<'a> Draw<'a> {
    pub fn new(hunt: &'a Hunt<'a>, jobs: usize) -> Self {
        Self { hunt, jobs, seen: Mutex::default() }
    }

    /// The tests of those recipes that could be begun by the deadline, in their order.
    pub fn tests<'r>(
        &self,
        recipes: impl IntoIterator<Item = Recipe<'r>>,
        is_wanted: &(dyn Fn(&Case) -> bool + Sync),
        deadline: Option<Instant>,
    ) -> Vec<Result<Test>> {
        let is_new = |case: &Case| lock(&self.seen).insert(text::hash(&case.text));
        let test = |recipe: Recipe| {
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let make = Some(recipe).filter(|_| !is_late && !interrupt::requested())?;
            let case = make().map(|case| case.filter(|case| is_new(case) && is_wanted(case)));
            Some(case.transpose()?.and_then(|case| self.hunt.oracle().test(case, Effort::Patient)))
        };
        parallel::map_owned(self.jobs, recipes, test).into_iter().flatten().collect()
    }
}

impl Hunt<'_> {
    /// The inputs of one size class, or of all.
    pub fn inputs(&self, seed: u64, size: Option<SizeClass>) -> FixedOrder<'_> {
        FixedOrder::new(Context { seed, size, ..self.context(&[]) }, Shard::WHOLE)
    }

    /// A valid input that is an edit or a few away from `case`, if the problem has a spec.
    pub fn neighbour<'r>(&'r self, case: &'r Case, seed: u64, index: u64) -> Recipe<'r> {
        let generators = &self.parts.generators;
        let build = move |seed: u64| {
            let near = generators.from_spec.as_ref().zip(case.parsed.as_ref()).and_then(
                |(generator, input)| {
                    generator.mutate(input, crate::random::mix(seed, index.into()))
                },
            );
            Ok(near.map(|input| Case::parsed(input, Origin::Generated(NEIGHBOUR, index))))
        };
        Box::new(move || generators.first_valid(&self.parts.validity, seed, build))
    }
}
