//! The numbers and strings written in a program's source, which often mark its special cases.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::Program;

/// A longer string is a message or a table.
const LONGEST_STRING: usize = 64;

/// A number, or a power or a shift of one.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\b(0[xX][0-9a-fA-F_]+|\d[\d_]*(?:\.\d*)?(?:[eE]\+?\d+)?)[uUlL]*";
    Regex::new(&format!(r"{number}(?:\s*(\*\*|<<)\s*(\d+))?")).expect("the pattern is valid")
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Literals {
    pub numbers: BTreeSet<i128>,
    pub strings: BTreeSet<String>,
}

impl Literals {
    /// Adds those of a program in any language, if it was built from source.
    pub(crate) fn add(&mut self, program: &Program) {
        if let Some((code, strings)) =
            program.build_inputs().map(|build_inputs| build_inputs.code_and_strings())
        {
            self.add_source(&code, &strings);
        }
    }

    fn add_source(&mut self, code: &str, strings: &[&str]) {
        for found in NUMBER.captures_iter(code) {
            let Some(number) = number(&found[1]) else { continue };
            let exponent = found.get(3).and_then(|exponent| exponent.as_str().parse().ok());
            self.numbers.extend(match (found.get(2).map(|operator| operator.as_str()), exponent) {
                (Some("**"), Some(exponent)) => number.checked_pow(exponent),
                (_, Some(shift)) => {
                    2i128.checked_pow(shift).and_then(|power| power.checked_mul(number))
                }
                _ => Some(number),
            });
        }
        let is_word = |string: &&&str| {
            (1..=LONGEST_STRING).contains(&string.len()) && !string.contains(['\\', '\n'])
        };
        self.strings.extend(strings.iter().filter(is_word).map(|&string| string.into()));
    }
}

fn number(written: &str) -> Option<i128> {
    let digits = written.replace('_', "").to_lowercase();
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok().or_else(|| Some(digits.parse::<f64>().ok()? as i128)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_usual_spelling_but_not_out_of_names() {
        let mut literals = Literals::default();
        let code = "x1 = 1_000 + 0xFF * 2e5 - 10**9 + (1LL << 40) + 77ULL + 9**999";
        literals.add_source(code, &["word", "%d\\n", ""]);
        assert_eq!(
            Vec::from_iter(literals.numbers),
            [77, 255, 1000, 200_000, 1_000_000_000, 1 << 40]
        );
        assert_eq!(Vec::from_iter(literals.strings), ["word"]);
    }
}
