//! Splits a line of a spec into tokens, accepting the symbols that statements print.

use super::Parsed;
use crate::spec::error::{Span, SpecError, quoted};
use crate::spec::limits;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lexeme {
    Word(String),
    Number {
        digits: i128,
        scale: u32,
    },
    /// What stands between the quotes, escapes and all, and where it starts.
    Quoted(String, usize),
    Symbol(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub lexeme: Lexeme,
    pub span: Span,
}

/// Each symbol with its other spellings. Longer ones come first.
const SYMBOLS: &[(&str, &[&str])] = &[
    ("<=", &["≤", "≦", "⩽"]),
    (">=", &["≥", "≧", "⩾"]),
    ("==", &[]),
    ("!=", &["≠"]),
    ("..", &[]),
    ("<", &["＜"]),
    (">", &["＞"]),
    ("+", &[]),
    ("-", &["−", "–"]),
    ("*", &["×", "·", "⋅", "∗"]),
    ("/", &["÷"]),
    ("%", &[]),
    ("^", &[]),
    ("(", &[]),
    (")", &[]),
    ("[", &[]),
    ("]", &[]),
    ("{", &[]),
    ("}", &[]),
    (",", &[]),
    (";", &[]),
    (":", &[]),
    ("|", &[]),
    ("~", &[]),
];

/// What people bring from other notations, with the mend.
const FOREIGN: &[(&str, &str)] = &[
    ("**", "write a power with `^`"),
    ("&&", "separate clauses with `;`"),
    ("||", "write `or`"),
    ("=<", "write `<=`"),
    ("=>", "write `>=`"),
    ("<>", "write `!=`"),
    ("//", "a comment starts with `#`, and `/` already rounds down"),
    ("...", "write an array as `a[n]` and a range as `1..n`"),
    ("…", "write an array as `a[n]` and a range as `1..n`"),
    ("\\le", "write `<=`"),
    ("\\ge", "write `>=`"),
    ("\\ne", "write `!=`"),
    ("\\times", "write `*`"),
    ("\\cdot", "write `*`"),
    ("$", "remove the dollar signs"),
    ("∈", "write `in`"),
    ("∑", "write `sum(x)`, or `total(x)` for the sum over all cases"),
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub(super) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

/// The tokens of `text`, which starts at byte `offset` of the spec.
pub(super) fn tokens(text: &str, offset: usize) -> Parsed<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start_matches(is_blank);
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let start = offset + text.len() - rest.len();
        let (lexeme, length) = if first.is_ascii_digit() {
            number(rest, start)?
        } else if let Some(digit) = superscript(first) {
            tokens.push(Token { lexeme: Lexeme::Symbol("^"), span: start..start });
            exponent(rest, digit)
        } else if first.is_alphabetic() || first == '_' {
            let in_word = |c: char| (c.is_alphanumeric() || c == '_') && superscript(c).is_none();
            let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
            (Lexeme::Word(rest[..length].to_owned()), length)
        } else if matches!(first, '"' | '\'' | '“' | '‘') {
            string(rest, first, start)?
        } else {
            symbol(rest, first, start)?
        };
        tokens.push(Token { lexeme, span: start..start + length });
        rest = rest[length..].trim_start_matches(is_blank);
    }
    Ok(tokens)
}

fn superscript(letter: char) -> Option<i128> {
    SUPERSCRIPTS.iter().position(|&digit| digit == letter).map(|digit| digit as i128)
}

fn exponent(rest: &str, first_digit: i128) -> (Lexeme, usize) {
    let length = rest.find(|c| superscript(c).is_none()).unwrap_or(rest.len());
    let later_digits = rest[..length].chars().skip(1).filter_map(superscript);
    let digits = later_digits.fold(first_digit, |sum, digit| (sum * 10 + digit).min(1 << 32));
    (Lexeme::Number { digits, scale: 0 }, length)
}

fn digits_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len())
}

fn number(rest: &str, start: usize) -> Parsed<(Lexeme, usize)> {
    let mut length = digits_length(rest);
    let mut power = 0i64;
    if let Some(fraction) = rest[length..].strip_prefix('.').filter(|f| digits_length(f) > 0) {
        let fraction = &fraction[..digits_length(fraction)];
        power -= fraction.bytes().filter(u8::is_ascii_digit).count() as i64;
        length += 1 + fraction.len();
    }
    let mantissa: String = rest[..length].chars().filter(char::is_ascii_digit).collect();
    if let Some(tail) = rest[length..].strip_prefix(['e', 'E']) {
        let sign = usize::from(tail.starts_with(['-', '+']));
        let end = sign + digits_length(&tail[sign..]);
        if end > sign {
            power += i64::from(tail[..end].parse::<i32>().unwrap_or(i32::MAX));
            length += 1 + end;
        }
    }
    let exact = || {
        let mut digits: i128 = mantissa.parse().ok()?;
        while power < 0 && power > -100 && digits % 10 == 0 {
            (digits, power) = (digits / 10, power + 1);
        }
        let scale = u32::try_from(-power.min(0)).ok().filter(|&scale| scale <= limits::DECIMALS)?;
        let digits = digits.checked_mul(10i128.checked_pow(power.max(0).try_into().ok()?)?)?;
        Some(Lexeme::Number { digits, scale })
    };
    let lexeme = { exact }().ok_or_else(|| {
        SpecError::new(
            &(start..start + length),
            "this number does not fit in 128 bits and 18 decimals",
        )
        .with_help("describe a longer number by its digits, as in `x ~ \"[1-9][0-9]{0,99}\"`")
    })?;
    Ok((lexeme, length))
}

fn string(rest: &str, opener: char, start: usize) -> Parsed<(Lexeme, usize)> {
    let closer = match opener {
        '“' => '”',
        '‘' => '’',
        plain => plain,
    };
    let from = opener.len_utf8();
    let mut letters = rest.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == closer {
            let inside = rest[from..at].to_owned();
            return Ok((Lexeme::Quoted(inside, start + from), at + closer.len_utf8()));
        }
        if letter == '\\' {
            letters.next();
        }
    }
    let error = SpecError::new(&(start..start + rest.len()), "this string is never closed");
    Err(error.with_help(format!("end it with {closer}")))
}

fn symbol(rest: &str, first: char, start: usize) -> Parsed<(Lexeme, usize)> {
    let unknown = |text: &str| {
        let message = format!("{} has no meaning in a spec", quoted(text));
        SpecError::new(&(start..start + text.len()), message)
    };
    if let Some((text, mend)) = FOREIGN.iter().find(|(text, _)| rest.starts_with(text)) {
        return Err(unknown(text).with_help(*mend));
    }
    for (symbol, others) in SYMBOLS {
        if let Some(found) = [symbol].into_iter().chain(*others).find(|s| rest.starts_with(**s)) {
            return Ok((Lexeme::Symbol(symbol), found.len()));
        }
    }
    let error = unknown(&rest[..first.len_utf8()]);
    Err(if first == '=' { error.with_help("write `==`") } else { error })
}

/// A string literal without its backslashes.
pub(super) fn unescaped(raw: &str) -> String {
    let mut letters = raw.chars();
    std::iter::from_fn(|| {
        letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) })
    })
    .collect()
}
