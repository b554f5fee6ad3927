//! Weighing the edits by what the failure looks like, and by the lines that runs get to.

use std::time::Instant;

use super::Mender;
use super::quick_tests::QuickTests;
use super::spectrum::Spectrum;
use crate::judge::compare::NearMiss;
use crate::mutant::{Concern, Mutants};

/// How much likelier an edit is if the failure plainly has its concern, or only suggests it.
const PLAIN_SIGN: f32 = 20.0;
const WEAK_SIGN: f32 = 5.0;
/// Numbers with fewer digits than this overflow nothing, and reach no limit but a tiny one.
const LARGE_DIGITS: usize = 5;
const WITHOUT_LARGE_NUMBERS: f32 = 0.3;
/// A crash is often mended where it happens.
const CRASHING_LINE: f32 = 3.0;
/// A size, a type or a misplaced line matters even where the failing runs never get to it.
const FROM_AFAR: f32 = 0.3;

pub(super) fn weigh(mutants: &mut Mutants, mender: &Mender, tests: &QuickTests, deadline: Instant) {
    let (test, run) = (tests.counterexample, &mender.failure.attempt.run);
    let answer = test.answer.as_ref().map(|answer| &answer.bytes[..]);
    let comparison = mender.parts.matcher.comparison;
    let near_miss = answer.and_then(|answer| comparison.near_miss(answer, &run.stdout));
    let is_overflow = matches!(near_miss, Some(NearMiss::Wrapped(_) | NearMiss::Unreduced(_)));
    let texts = [test.case.text.as_bytes(), answer.unwrap_or_default(), &run.stdout];
    let is_large = !test.case.is_small() || texts.into_iter().any(has_large_number);
    let has_several_cases = test.case.parsed.as_ref().is_some_and(|input| input.case_count() > 1);
    let by_concern = |concern| match concern {
        Concern::Overflow if is_overflow => PLAIN_SIGN,
        Concern::Presentation if near_miss.is_some() && !is_overflow => PLAIN_SIGN,
        Concern::StaleState if has_several_cases => PLAIN_SIGN,
        Concern::Overflow | Concern::Limit if is_large => WEAK_SIGN,
        Concern::Overflow | Concern::Limit => WITHOUT_LARGE_NUMBERS,
        _ => 1.0,
    };
    let crash = mender.solution.crash_site(run).filter(|site| site.file == mutants.file());
    let crashing_line = crash.map(|site| site.line as usize);
    // Where all edits run in one slow build, a second build would cost more than any order saves.
    let is_worth_observing =
        !Mutants::are_slow_to_watch(mender.solution, false) || !mutants.fit_one_build();
    let spectrum =
        is_worth_observing.then(|| Spectrum::observe(mender.solution, tests, deadline)).flatten();
    mutants.weigh(|mutant| {
        let by_runs = spectrum.as_ref().map_or(Some(1.0), |runs| runs.suspicion(mutant.line));
        let by_runs = by_runs.or(mutant.acts_from_afar().then_some(FROM_AFAR)).unwrap_or(0.0);
        let by_crash = if Some(mutant.line) == crashing_line { CRASHING_LINE } else { 1.0 };
        by_concern(mutant.concern()) * by_crash * by_runs
    });
}

fn has_large_number(text: &[u8]) -> bool {
    text.split(|byte| !byte.is_ascii_digit()).any(|digits| digits.len() >= LARGE_DIGITS)
}
