//! Whether an output is as good as an answer: by the problem's checker, or by comparing the two.

use super::{Checker, Judgement, Test};
use crate::draft::ManyAnswers;
use crate::error::Result;
use crate::judge::compare::Comparison;
use crate::outcome::Verdict;
use crate::problem::Case;

#[derive(Default)]
pub struct Matcher {
    pub comparison: Comparison,
    pub checker: Option<Checker>,
    /// A test's answer file is only a note for the checker, and need not be a right output.
    pub answer_files_are_notes: bool,
    /// With no checker, only the claim that there is no answer can then be wrong.
    pub many_answers: Option<ManyAnswers>,
}

impl Matcher {
    fn is_a_note(&self, case: &Case, answer: &[u8]) -> bool {
        let official = case.official_answer.as_ref().filter(|_| self.answer_files_are_notes);
        official.is_some_and(|official| official.as_bytes() == answer)
    }

    /// Whether `answer` may be shown as the expected output.
    pub fn is_an_output(&self, case: &Case, answer: &[u8]) -> bool {
        !self.is_a_note(case, answer) || self.accepts(case, answer, answer).unwrap_or(false)
    }

    /// Some reason, which may be empty, if `output` is a wrong answer.
    pub fn objection(&self, case: &Case, answer: &[u8], output: &[u8]) -> Result<Option<String>> {
        if answer == output && !self.is_a_note(case, answer) {
            return Ok(None);
        }
        match &self.checker {
            Some(checker) => checker.objection(&case.text, answer, output),
            None if let Some(many) = &self.many_answers => {
                Ok((refusals(many, case, answer) != refusals(many, case, output)).then(String::new))
            }
            None => Ok((!self.comparison.accepts(answer, output)).then(String::new)),
        }
    }

    pub fn accepts(&self, case: &Case, answer: &[u8], output: &[u8]) -> Result<bool> {
        Ok(self.objection(case, answer, output)?.is_none())
    }

    /// Weighs `output` against the test's answer, if it has one.
    pub fn judge(&self, test: &Test, output: &[u8]) -> Result<Judgement> {
        let Some(answer) = &test.answer else {
            return Ok(Judgement::Unknown);
        };
        let is_open =
            self.many_answers.is_some() && !self.comparison.accepts(&answer.bytes, output);
        let unopposed = if is_open { Judgement::Unknown } else { Judgement::Right };
        Ok(self.objection(&test.case, &answer.bytes, output)?.map_or(unopposed, rejected))
    }

    /// A checker that rejects the expected answer itself proves nothing about a solution.
    pub fn must_accept(&self, case: &Case, answer: &[u8]) -> Result<()> {
        let mut checker = self.checker.iter().filter(|_| !self.is_a_note(case, answer));
        checker.try_for_each(|checker| checker.must_accept(&case.text, answer))
    }
}

/// How often an output says that there is no answer. Of a single case only the whole output can,
/// since one line among others may be part of a construction.
fn refusals(many: &ManyAnswers, case: &Case, output: &[u8]) -> usize {
    let is_refusal = |line: &&[u8]| {
        many.refusals.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(line.trim_ascii()))
    };
    match case.parsed.as_ref().is_some_and(|input| input.case_count() > 1) {
        true => output.split(|&byte| byte == b'\n').filter(is_refusal).count(),
        false => is_refusal(&output).into(),
    }
}

/// A wrong answer, with the checker's objection if there is one.
pub(super) fn rejected(objection: String) -> Judgement {
    let lead = if objection.is_empty() { "" } else { "the checker says: " };
    Judgement::Wrong(Verdict::WrongAnswer, format!("{lead}{objection}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Origin;
    use crate::spec::Spec;

    #[test]
    fn a_line_of_a_construction_is_no_refusal() {
        let many = ManyAnswers { sentence: String::new(), refusals: vec!["No".into()] };
        let count = |spec: &str, input, output: &str| {
            let input = Spec::parse(spec).unwrap().read(input).unwrap();
            refusals(&many, &Case::parsed(input, Origin::Given(String::new())), output.as_bytes())
        };
        assert_eq!(count("n | 1 <= n <= 9", "1\n", "NO\n"), 1);
        assert_eq!(count("n | 1 <= n <= 9", "1\n", "no\na\n"), 0);
        let cases = "t | 1 <= t <= 9\nt cases:\n  n | 1 <= n <= 9";
        assert_eq!(count(cases, "3\n1\n2\n3\n", "No\nYes\nNo\n"), 2);
    }
}
