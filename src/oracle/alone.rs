//! The oracle of last resort: a program is held against the samples, the sanitizers and itself.

use std::sync::Arc;

use super::{Judgement, Matcher, Means, Oracle, Test};
use crate::error::Result;
use crate::outcome::{OracleKind, Verdict};
use crate::parallel;
use crate::process::{Ending, Limits, Run};
use crate::run::{Mode, Solution};

/// Inputs of more cases than this are not taken apart; a fault of this kind shows on two.
const MOST_CASES: usize = 8;

pub struct Alone {
    matcher: Arc<Matcher>,
    /// Different outputs for one input may all be right.
    has_many_answers: bool,
    /// What a draft from a validator or from inputs calls cases may be steps of one story.
    knows_the_cases: bool,
}

impl Alone {
    pub fn new(means: &Means) -> Self {
        parallel::map(means.jobs, means.solutions, |solution| solution.prepare_sanitizers());
        let has_many_answers = means.problem.lacks_checker || means.matcher.checker.is_some();
        let knows_the_cases = means.problem.spec.is_some();
        Self { matcher: Arc::clone(means.matcher), has_many_answers, knows_the_cases }
    }

    /// Holds an output against that of a second run, and against those of its cases run alone.
    fn contradiction(&self, solution: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        let mode = if run.warm { Mode::Warm } else { Mode::Cold };
        let output_on = |input: &str| -> Result<Option<String>> {
            let run = solution.run(input, solution.limits, mode)?;
            Ok((run.ending == Ending::Exited(0))
                .then(|| String::from_utf8_lossy(&run.stdout).into()))
        };
        let differ = |one: &str, other: &str| {
            !self.matcher.comparison.accepts(one.as_bytes(), other.as_bytes())
                && sorted_tokens(one) != sorted_tokens(other)
        };
        let output = String::from_utf8_lossy(&run.stdout);
        if let Some(again) = output_on(&test.case.text)?.filter(|again| differ(&output, again)) {
            let reason = format!("another run on this input printed `{:.60}`", again.trim());
            return Ok(Judgement::Wrong(Verdict::Flaky, reason));
        }
        let is_several = |count| self.knows_the_cases && (2..=MOST_CASES).contains(&count);
        let Some(input) = test.case.parsed.as_ref().filter(|input| is_several(input.case_count()))
        else {
            return Ok(Judgement::Unknown);
        };
        let mut alone = Vec::new();
        for index in 0..input.case_count() {
            let output = input.only_case(index).map(|case| output_on(&case.text())).transpose()?;
            let Some(output) = output.flatten() else { return Ok(Judgement::Unknown) };
            alone.push(output);
        }
        for (number, (together, alone)) in (1..).zip(share_out(&output, &alone).iter().zip(&alone))
        {
            if !is_renumbered(alone, together, number)
                && differ(&squeezed(alone), &squeezed(together))
            {
                let (alone, together) = (alone.trim(), together.trim());
                let reason = format!(
                    "case {number} is answered `{together:.60}` here, but `{alone:.60}` alone; \
                     unless both are right, something is left over from an earlier case"
                );
                return Ok(Judgement::Wrong(Verdict::Inconsistent, reason));
            }
        }
        Ok(Judgement::Unknown)
    }
}

impl Oracle for Alone {
    fn kind(&self) -> OracleKind {
        OracleKind::None
    }

    /// With no answers to go by, undefined behaviour is the best sign of a wrong one.
    fn run(&self, solution: &Solution, test: &Test, limits: Limits, mode: Mode) -> Result<Run> {
        let run = solution.run(&test.case.text, limits, mode)?;
        if run.ending != Ending::Exited(0) || solution.overran(&run) {
            return Ok(run);
        }
        let report =
            solution.sanitizer_report(&test.case.text, solution.hurried(limits.cpu / 4), mode)?;
        let report = report.filter(|report| {
            solution.crash_site(report).is_some_and(|site| !site.is_for_want_of_room())
        });
        Ok(match report {
            Some(report) => Run { ending: report.ending, stderr: report.stderr, ..run },
            None => run,
        })
    }

    fn judge(&self, solution: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        if test.official_answer().is_some() {
            let judgement = self.matcher.judge(test, &run.stdout)?;
            let may_be_right = self.has_many_answers && self.matcher.checker.is_none();
            return Ok(match judgement {
                Judgement::Wrong(..) if may_be_right => Judgement::Unknown,
                judgement => judgement,
            });
        } else if self.has_many_answers || test.case.is_long() {
            return Ok(Judgement::Unknown);
        }
        self.contradiction(solution, test, run)
    }

    fn doubts(&self) -> Vec<String> {
        let advice = match self.has_many_answers && self.matcher.checker.is_none() {
            true => "many answers are right, so give a checker with --checker",
            false => {
                "write a brute force and give it with --reference (`counterex new` writes the \
                 part that reads the input), or name a second solution"
            }
        };
        vec![format!("nothing could tell whether its answers are right; {advice}")]
    }
}

/// The same items in another order are usually another right answer.
fn sorted_tokens(output: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = output.split_whitespace().collect();
    tokens.sort_unstable();
    tokens
}

fn squeezed(output: &str) -> String {
    output.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts `output` into one part for each of `alone`, by lines or else by tokens. Gives none where
/// the counts do not add up, as under a heading or above a total.
fn share_out(output: &str, alone: &[String]) -> Vec<String> {
    let lines = |text| str::lines(text).filter(|line| !line.trim().is_empty()).collect::<Vec<_>>();
    let tokens = |text| str::split_whitespace(text).collect::<Vec<_>>();
    let ways: [(Vec<&str>, Vec<usize>); 2] = [
        (lines(output), alone.iter().map(|one| lines(one).len()).collect()),
        (tokens(output), alone.iter().map(|one| tokens(one).len()).collect()),
    ];
    let Some((pieces, counts)) =
        ways.into_iter().find(|(pieces, counts)| pieces.len() == counts.iter().sum::<usize>())
    else {
        return Vec::new();
    };
    let mut pieces = pieces.into_iter();
    counts.iter().map(|&count| pieces.by_ref().take(count).collect::<Vec<_>>().join("\n")).collect()
}

/// Whether `together` is `alone` but for the case's number, as in `Case #2:`, counted from 1 or 0.
fn is_renumbered(alone: &str, together: &str, number: usize) -> bool {
    let pieces = |text: &str| -> Vec<Vec<u8>> {
        let text = squeezed(text);
        let same_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
        text.as_bytes().chunk_by(same_kind).map(<[u8]>::to_vec).collect()
    };
    let value = |piece: &[u8]| str::from_utf8(piece).ok()?.parse::<usize>().ok();
    let (alone, together) = (pieces(alone), pieces(together));
    let is_number = |first: &[u8], own: &[u8]| {
        value(first).is_some_and(|first| first <= 1 && value(own) == Some(first + number - 1))
    };
    // A lone number is an answer, however much it looks like the case's.
    alone.len() == together.len()
        && alone.len() > 1
        && alone.iter().zip(&together).all(|(first, own)| first == own || is_number(first, own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_of_a_case_is_no_part_of_its_answer() {
        assert!(is_renumbered("Case #1: 5\n", "Case #3: 5", 3));
        assert!(is_renumbered("#1 1", "#2 1", 2));
        assert!(is_renumbered("Test 0\nYES", "Test 1\nYES", 2));
        assert!(!is_renumbered("Case #1: 5", "Case #3: 6", 3));
        assert!(!is_renumbered("1", "2", 2));
    }

    #[test]
    fn an_output_is_shared_out_only_where_the_counts_add_up() {
        let alone = ["1\n".to_owned(), "2 3\n4\n".to_owned()];
        assert_eq!(share_out("1\n\n2 3 9\n4\n", &alone), ["1", "2 3 9\n4"]);
        assert_eq!(share_out("1 2 3 4\n", &alone), ["1", "2\n3\n4"]);
        assert!(share_out("1\n2 3\n4\ntotal 10\n", &alone).is_empty());
    }
}
