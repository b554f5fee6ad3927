//! Parses the inside of a pattern: classes and literals with repeat counts.

use std::collections::HashSet;

use super::lex::is_blank;
use super::stream::Stream;
use super::{Parsed, Piece, Term};
use crate::spec::error::{Span, SpecError};
use crate::spec::limits;

struct Scanner<'a> {
    source: &'a str,
    rest: Span,
    warnings: &'a mut Vec<SpecError>,
}

/// The alternatives of the pattern at `source[span]`.
pub(super) fn parse(
    source: &str,
    mut span: Span,
    warnings: &mut Vec<SpecError>,
) -> Parsed<Vec<Vec<Piece>>> {
    let whole = span.clone();
    let text = &source[span.clone()];
    let wraps = |open, close| text.len() > 2 && text.starts_with(open) && text.ends_with(close);
    if wraps('^', '$') || wraps('(', ')') && text.contains('|') && text.matches('(').count() == 1 {
        span = span.start + 1..span.end - 1;
    }
    let mut scanner = Scanner { source, rest: span, warnings };
    let mut alternatives = vec![scanner.sequence()?];
    while scanner.eat('|') {
        alternatives.push(scanner.sequence()?);
    }
    if alternatives.iter().any(Vec::is_empty) {
        let error = SpecError::new(&whole, "a pattern or one of its alternatives is empty");
        return Err(error.with_help("write `[|]` for the bar itself"));
    }
    if alternatives.iter().map(Vec::len).sum::<usize>() > limits::PATTERN_PIECES {
        let message =
            format!("a pattern may have at most {} classes and literals", limits::PATTERN_PIECES);
        return Err(SpecError::new(&whole, message));
    }
    Ok(alternatives)
}

impl Scanner<'_> {
    fn text(&self) -> &str {
        &self.source[self.rest.clone()]
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.text().chars().next()?;
        self.rest.start += letter.len_utf8();
        Some(letter)
    }

    fn eat(&mut self, letter: char) -> bool {
        self.text().starts_with(letter) && self.next().is_some()
    }

    fn error(&self, start: usize, message: &str) -> SpecError {
        SpecError::new(&(start..self.rest.start), message)
    }

    fn sequence(&mut self) -> Parsed<Vec<Piece>> {
        let mut pieces = Vec::new();
        let mut open_group = false;
        while pieces.len() <= limits::PATTERN_PIECES {
            let start = self.rest.start;
            let repeated =
                self.text().get(1..).is_some_and(|after| after.starts_with(['*', '+', '?', '{']));
            let letters = match self.text().chars().next() {
                Some(letter) if open_group && (letter == '|' || letter == ')' && repeated) => {
                    self.next();
                    return Err(self.error(start, "a pattern has no groups").with_help(
                        "use classes, alternatives of the whole pattern, or `\\(` for the bracket itself",
                    ));
                }
                None | Some('|') => break,
                Some('[') => self.class()?,
                Some(letter) => {
                    open_group = letter == '(' || open_group && letter != ')';
                    self.letters()?
                }
            };
            let (least, most) = self.repeat()?;
            pieces.push(Piece { letters, least, most });
        }
        Ok(pieces)
    }

    /// One letter, or all those that an escape such as `\d` stands for.
    fn letters(&mut self) -> Parsed<Vec<char>> {
        let start = self.rest.start;
        let escaped = self.eat('\\');
        match self.next() {
            Some('d') if escaped => Ok(('0'..='9').collect()),
            Some('w') if escaped => {
                Ok(('a'..='z').chain('A'..='Z').chain('0'..='9').chain(['_']).collect())
            }
            Some('s') if escaped => Ok(vec![' ']),
            Some('S') if escaped => Ok(('!'..='~').collect()),
            Some(letter) if escaped && letter.is_alphanumeric() => Err(self
                .error(start, "this escape is unknown")
                .with_help("there are `\\d`, `\\w`, `\\s` and `\\S`")),
            Some(letter) if is_visible(letter) => Ok(vec![letter]),
            _ => Err(self.error(start, "expected a visible character or a space")),
        }
    }

    fn class(&mut self) -> Parsed<Vec<char>> {
        let start = self.rest.start;
        self.next();
        let negated = !self.text().starts_with("^]") && self.eat('^');
        let mut letters = Vec::new();
        while letters.is_empty() || !self.eat(']') {
            if self.rest.is_empty() {
                let error = self.error(start, "this class is never closed");
                return Err(
                    error.with_help("end it with `]`, and write `\\[` for the bracket itself")
                );
            }
            let from = self.rest.start;
            let first = self.letters()?;
            if self.text().starts_with("-]")
                || self.text() == "-"
                || first.len() > 1
                || !self.eat('-')
            {
                letters.extend(first);
                continue;
            }
            let range = first[0]..=self.letters()?[0];
            if range.is_empty() {
                let error = self.error(from, "this range runs backwards");
                return Err(error.with_help("put `-` last in the class to mean the sign itself"));
            }
            letters.extend(range.filter(|&letter| is_visible(letter)).take(limits::ALPHABET + 1));
            if letters.len() > limits::ALPHABET {
                return Err(self.error(
                    start,
                    &format!("a class may have at most {} letters", limits::ALPHABET),
                ));
            }
        }
        if negated {
            letters = (' '..='~').filter(|letter| !letters.contains(letter)).collect();
        }
        let mut seen = HashSet::new();
        letters.retain(|&letter| seen.insert(letter));
        if letters.is_empty() {
            Err(self.error(start, "this class allows no letter"))
        } else {
            Ok(letters)
        }
    }

    fn repeat(&mut self) -> Parsed<(Term, Option<Term>)> {
        let start = self.rest.start;
        let (least, most) = if self.eat('*') {
            (0, None)
        } else if self.eat('+') {
            (1, None)
        } else if self.eat('?') {
            (0, Some(1))
        } else if self.eat('{') {
            return self.counted(start);
        } else {
            (1, Some(1))
        };
        let span = start..self.rest.start;
        Ok((Term::integer(least, &span), most.map(|most| Term::integer(most, &span))))
    }

    /// `{n}`, `{1,n}` or `{1,}`, after its opening brace.
    fn counted(&mut self, start: usize) -> Parsed<(Term, Option<Term>)> {
        let Some(length) = self.text().find('}') else {
            return Err(self
                .error(start, "this repeat count is never closed")
                .with_help("end it with `}`"));
        };
        let mut stream = Stream::new(self.source, self.rest.start..self.rest.start + length)?;
        self.rest.start += length + 1;
        stream.in_list = true;
        let least = stream.expression()?;
        let most = match stream.eat(",") {
            false => Some(least.clone()),
            true if stream.is_over() => None,
            true => Some(stream.expression()?),
        };
        if !stream.is_over() {
            return Err(stream
                .expected("`}`")
                .with_help("a repeat count is written `{n}` or `{1,n}`"));
        }
        self.warnings.append(&mut stream.warnings);
        Ok((least, most))
    }
}

fn is_visible(letter: char) -> bool {
    letter == ' ' || !(is_blank(letter) || letter.is_control())
}
