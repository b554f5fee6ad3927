//! Source as people save it: adapting our copy, and saying what a real judge would have refused.
//!
//! No adapting adds or removes a line, so line numbers in messages stay the user's own.

pub(super) mod files;
pub(super) mod function_only;
pub(super) mod java;
pub(super) mod named_files;
pub(super) mod outline;
pub(super) mod windows;

use super::table::Syntax;
use outline::Outline;

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is a valid constant")
        });
        &*PATTERN
    }};
}
pub(super) use pattern;

/// Replaces the odd spaces that web pages put into code. If only strings and comments have
/// them, they are meant, and the result is `None`.
pub(super) fn plain_spaces(text: &str, syntax: Syntax) -> Option<String> {
    let is_wide = |c| matches!(c, '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}');
    let is_invisible = |c| matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}');
    let is_odd = |c| is_wide(c) || is_invisible(c);
    let in_code = text.contains(is_odd) && Outline::new(text, syntax).code.contains(is_odd);
    in_code.then(|| text.replace(is_wide, " ").replace(is_invisible, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_spaces_are_replaced_only_where_code_has_them() {
        let pasted = "if x:\n\u{a0}\u{a0}print('a\u{a0}b')\u{200b}\n";
        assert_eq!(plain_spaces(pasted, Syntax::Python).unwrap(), "if x:\n  print('a b')\n");
        assert_eq!(plain_spaces("print('\u{a0}') #\u{a0}\n", Syntax::Python), None);
    }
}
