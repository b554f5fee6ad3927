//! The one set of inputs that every submission gets.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::generate::SizeClass;
use crate::hunt::{Hunt, Plan, Ticket};
use crate::parallel;
use crate::problem::{Case, Effort, Origin, Question, Stream};

/// Inputs drawn, unless `--cases` says otherwise.
pub const DEFAULT_CASES: u64 = 800;
/// Large structured inputs, which slow solutions fail.
const STRUCTURED_INPUTS: u64 = 2;
const LONG: usize = 16 << 10;
/// Inputs that are held at once before they are thinned.
const BATCH: usize = 64;

/// How many inputs longer than so many bytes may still be kept, longest first.
pub struct Thinning(Vec<(usize, usize)>);

impl Thinning {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    /// One long input costs a submission as much as a hundred short ones, and finds less.
    pub fn usual() -> Self {
        Self(vec![(LONG, 6), (1 << 10, 40)])
    }

    fn keeps(&mut self, case: &Case) -> bool {
        // Where even the smallest classes are long, there is nothing cheaper to prefer.
        let Origin::Generated(Stream::Sized(SizeClass::Medium | SizeClass::Max), _) = case.origin
        else {
            return true;
        };
        match self.0.iter_mut().find(|(bytes, _)| case.text.len() > *bytes) {
            Some((_, 0)) => return false,
            Some((_, left)) => *left -= 1,
            None => {}
        }
        true
    }
}

/// The corpus comes last: it grows from run to run, and a submission's verdict is that of its
/// first failure.
pub(super) fn questions(hunt: &Hunt, thinning: Thinning) -> Result<Vec<Question>> {
    let stored = if hunt.settings.replay { hunt.stored()? } else { Default::default() };
    let is_corpus = |question: &Question| matches!(question.case.origin, Origin::Corpus(_));
    let (from_corpus, mut questions): (Vec<_>, Vec<_>) =
        stored.questions.into_iter().partition(is_corpus);
    // A shipped corpus holds such inputs already.
    let has_full_boards = hunt.jury.problem.builtin.is_some()
        && from_corpus.iter().any(|question| question.case.text.len() > LONG);
    questions.extend(generated(
        hunt,
        thinning,
        if has_full_boards { 0 } else { STRUCTURED_INPUTS },
    )?);
    // A wrong answer on a short input says more than a time-out on a long one.
    questions.sort_by_key(|question| !question.case.is_small());
    questions.extend(from_corpus);
    if questions.is_empty() {
        return Err(Error::usage("there are no inputs to judge on; give --spec or --generator"));
    }
    hunt.jury.supply.repetition().iter().for_each(|warning| hunt.observer.warn(warning));
    Ok(questions)
}

fn generated(hunt: &Hunt, mut thinning: Thinning, structured: u64) -> Result<Vec<Question>> {
    let (jury, settings) = (hunt.jury, hunt.settings);
    hunt.observer.working_on("generating the inputs");
    let streams = jury.streams(settings.size);
    let mut plan = Plan::new(&streams, settings);
    let mut tickets: Vec<Ticket> = std::iter::from_fn(|| plan.next(Duration::ZERO)).collect();
    if streams.contains(&Stream::Sized(SizeClass::Max)) {
        tickets.extend((0..structured).map(|nth| Ticket { stream: Stream::Slow, nth }));
    }
    let mut kept = Vec::new();
    for batch in tickets.chunks(BATCH) {
        let generate = |ticket: &Ticket| jury.generate(settings.seed, ticket.stream, ticket.nth);
        for case in parallel::map(settings.jobs, batch, generate) {
            kept.extend(case?.filter(|case| thinning.keeps(case)));
        }
    }
    let ask = |case: &Case| jury.question(case.clone(), Effort::Quick);
    parallel::map(settings.jobs, &kept, ask).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_inputs_of_the_large_classes_are_thinned() {
        let mut thinning = Thinning::usual();
        let mut kept_of_100 = |class, bytes| {
            let origin = Origin::Generated(Stream::Sized(class), 0);
            let case = Case::unparsed("1".repeat(bytes), origin);
            (0..100).filter(|_| thinning.keeps(&case)).count()
        };
        assert_eq!(kept_of_100(SizeClass::Max, 20_000), 6);
        assert_eq!(kept_of_100(SizeClass::Medium, 2_000), 40);
        assert_eq!(kept_of_100(SizeClass::Max, 1_000), 100);
        assert_eq!(kept_of_100(SizeClass::Tiny, 20_000), 100);
    }
}
