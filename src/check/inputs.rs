//! The one set of inputs that every submission gets, in batches that fit in memory.

use crate::error::{Error, Result};
use crate::generate::SizeClass;
use crate::hunt::{FixedOrder, Hunt};
use crate::oracle::{Effort, Test};
use crate::parallel;
use crate::problem::{Case, Origin};
use crate::source::Recipe;

/// Inputs drawn, unless `--cases` says otherwise.
pub const DEFAULT_CASES: u64 = 800;
/// Large structured inputs, which slow solutions fail.
const STRUCTURED_INPUTS: u64 = 2;
/// Of the larger classes, so many long inputs are kept, and so many that are just not small.
const LONG_INPUTS: usize = 6;
const MIDDLING_INPUTS: usize = 40;
/// Inputs that are generated side by side, before they are thinned.
const CHUNK: usize = 16;
/// A batch ends at this much text, each input counting for its bookkeeping too. Parsed, it takes a
/// few times as much.
const BATCH_BYTES: usize = 32 << 20;
const BYTES_PER_INPUT: usize = 2 << 10;

/// How many long and how many middling inputs may still be kept.
pub struct Thinning(Option<[usize; 2]>);

impl Thinning {
    pub fn none() -> Self {
        Self(None)
    }

    /// One long input costs a submission as much as a hundred short ones, and finds less.
    pub fn usual() -> Self {
        Self(Some([LONG_INPUTS, MIDDLING_INPUTS]))
    }

    fn keeps(&mut self, case: &Case) -> bool {
        // Where even the smallest classes are long, there is nothing cheaper to prefer.
        let is_large_class = matches!(case.origin, Origin::Generated(label, _)
            if [SizeClass::Medium.name(), SizeClass::Max.name()].contains(&label.name));
        let Some(left) = self.0.as_mut().filter(|_| is_large_class && !case.is_small()) else {
            return true;
        };
        let left = &mut left[usize::from(!case.is_long())];
        left.checked_sub(1).map(|fewer| *left = fewer).is_some()
    }
}

/// Gives each batch to `judge`, with whether it is the last. The corpus comes at the end: it grows
/// from run to run, and a submission's verdict is that of its first failure.
pub(super) fn for_each_batch(
    hunt: &Hunt,
    order: &FixedOrder,
    mut thinning: Thinning,
    mut judge: impl FnMut(&[Test], bool) -> Result<()>,
) -> Result<()> {
    let stored = if hunt.settings.replay { hunt.stored()? } else { Default::default() };
    let is_corpus = |test: &Test| matches!(test.case.origin, Origin::Corpus(_));
    let (from_corpus, mut tests): (Vec<_>, Vec<_>) = stored.tests.into_iter().partition(is_corpus);
    // A corpus that is shipped with the problem holds structured inputs already.
    let ships_cases =
        hunt.corpus.entries().is_ok_and(|all| all.iter().any(|case| case.path.is_none()));
    let has_structured = ships_cases && from_corpus.iter().any(|test| test.case.is_long());
    let drawn = order.recipes().take(hunt.settings.budget.cases.unwrap_or(DEFAULT_CASES) as usize);
    let structured = order.full_size(if has_structured { 0 } else { STRUCTURED_INPUTS });
    let mut recipes = drawn.chain(structured).peekable();
    let mut is_first = true;
    loop {
        hunt.observer.working_on("generating the inputs");
        tests.extend(generated(hunt, &mut recipes, &mut thinning)?);
        // A wrong answer on a short input says more than a time-out on a long one.
        tests.sort_by_key(|test| !test.case.is_small());
        if recipes.peek().is_none() {
            break;
        }
        judge(&std::mem::take(&mut tests), false)?;
        is_first = false;
    }
    tests.extend(from_corpus);
    if is_first && tests.is_empty() {
        return Err(Error::usage("there are no inputs to judge on; give --spec or --generator"));
    }
    judge(&tests, true)
}

fn generated<'a>(
    hunt: &Hunt,
    recipes: &mut impl Iterator<Item = Recipe<'a>>,
    thinning: &mut Thinning,
) -> Result<Vec<Test>> {
    let (jobs, mut tests, mut bytes) = (hunt.settings.jobs, Vec::new(), 0);
    while bytes < BATCH_BYTES {
        let chunk: Vec<_> = recipes.take(CHUNK.max(jobs)).collect();
        if chunk.is_empty() {
            break;
        }
        let mut cases = Vec::new();
        for case in parallel::map_owned(jobs, chunk, |make| make()) {
            cases.extend(case?.filter(|case| thinning.keeps(case)));
        }
        let answers =
            parallel::map(jobs, &cases, |case| hunt.oracle().answer(case, Effort::Patient));
        for (case, answer) in cases.into_iter().zip(answers) {
            let answer = answer?;
            bytes += BYTES_PER_INPUT
                + case.text.len()
                + answer.as_ref().map_or(0, |one| one.bytes.len());
            tests.push(Test { case, answer });
        }
    }
    Ok(tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_inputs_of_the_large_classes_are_thinned() {
        let mut thinning = Thinning::usual();
        let mut kept_of_100 = |class: SizeClass, bytes| {
            let origin = Origin::Generated(crate::problem::Label::new(class.name()), 0);
            let case = Case::unparsed("1".repeat(bytes), origin);
            (0..100).filter(|_| thinning.keeps(&case)).count()
        };
        assert_eq!(kept_of_100(SizeClass::Max, 20_000), 6);
        assert_eq!(kept_of_100(SizeClass::Medium, 2_000), 40);
        assert_eq!(kept_of_100(SizeClass::Max, 1_000), 100);
        assert_eq!(kept_of_100(SizeClass::Tiny, 20_000), 100);
    }
}
