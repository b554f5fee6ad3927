//! Recognises outputs that are wrong only in their presentation.

use std::fmt;

use super::{Comparison, Mode, number, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NearMiss {
    /// The output is right once its extra lines are dropped.
    DebugLines,
    Spacing,
    Case,
    NegativeZero,
    Rounding,
}

impl fmt::Display for NearMiss {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::DebugLines => {
                "the right answer is there, among extra lines; \
                 remove the debug output or print it to standard error"
            }
            Self::Spacing => {
                "only the spacing differs; if the judge ignores it, pass --compare tokens"
            }
            Self::Case => {
                "only upper and lower case differ; if the judge ignores that, pass --ignore-case"
            }
            Self::NegativeZero => {
                "only the sign of a zero differs; a judge that compares text tells -0 from 0"
            }
            Self::Rounding => {
                "the numbers differ only in their last digits; \
                 if the problem allows an error, pass it as --tolerance"
            }
        })
    }
}

impl Comparison {
    /// Why a rejected output is nearly right. `None` if it is accepted, or plainly wrong.
    pub(crate) fn near_miss(&self, expected: &[u8], actual: &[u8]) -> Option<NearMiss> {
        let by_tokens = Self { mode: Mode::Tokens, ..*self };
        let in_any_case = Self { ignore_case: true, ..by_tokens };
        let all_tokens = |alike: fn(&[u8], &[u8]) -> bool| {
            tokens(expected).count() == tokens(actual).count()
                && (tokens(expected).zip(tokens(actual)))
                    .all(|(wanted, found)| self.same_token(wanted, found) || alike(wanted, found))
        };
        if self.accepts(expected, actual) {
            None
        } else if by_tokens.accepts(expected, actual) {
            Some(NearMiss::Spacing)
        } else if in_any_case.accepts(expected, actual) {
            Some(NearMiss::Case)
        } else if all_tokens(is_signed_twin) {
            Some(NearMiss::NegativeZero)
        } else if !self.has_tolerance() && all_tokens(is_rounded_twin) {
            Some(NearMiss::Rounding)
        } else {
            (by_tokens.has_every_line(expected, actual)).then_some(NearMiss::DebugLines)
        }
    }

    /// Whether the expected lines all occur in `actual`, in order.
    fn has_every_line(&self, expected: &[u8], actual: &[u8]) -> bool {
        let mut printed = filled_lines(actual);
        filled_lines(expected).next().is_some()
            && filled_lines(expected).all(|wanted| printed.any(|line| self.accepts(wanted, line)))
    }
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').filter(|line| tokens(line).next().is_some())
}

fn is_signed_twin(expected: &[u8], actual: &[u8]) -> bool {
    (expected.strip_prefix(b"-") == Some(actual) || actual.strip_prefix(b"-") == Some(expected))
        && number::is_close(b"0", actual, 0.0, 0.0)
}

/// Real numbers that agree to a millionth, or to the last place of the shorter one.
fn is_rounded_twin(expected: &[u8], actual: &[u8]) -> bool {
    let places = [expected, actual].map(number::last_place);
    (places.into_iter().flatten().reduce(f64::max))
        .is_some_and(|unit| number::is_close(expected, actual, unit.clamp(1e-6, 0.01), 1e-6))
}
