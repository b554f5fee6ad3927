//! Reads a spec back in plain words.

use super::error::{Span, listed};
use super::operator::Cmp;
use super::syntax::{
    Clause, Document, GraphClause, Item, Line, Name, Promise, Repeats, Row, Term, Test,
};

struct Describer<'a> {
    source: &'a str,
}

/// The layout first, indented by block, and then a line for each promise.
pub(super) fn describe(source: &str, document: &Document) -> Vec<String> {
    let describer = Describer { source };
    let mut sentences = Vec::new();
    describer.lines(&document.lines, "", &mut sentences);
    sentences.extend(document.clauses.iter().map(|clause| describer.clause(clause) + "."));
    sentences
}

fn names(names: &[Name]) -> String {
    listed(&names.iter().map(|name| name.text.clone()).collect::<Vec<_>>(), "and")
}

fn is(count: usize) -> &'static str {
    if count > 1 { "are" } else { "is" }
}

impl Describer<'_> {
    fn text(&self, span: &Span) -> String {
        self.source[span.clone()].replace(char::is_control, " ")
    }

    fn lines(&self, lines: &[Line], indent: &str, sentences: &mut Vec<String>) {
        for line in lines {
            match line {
                Line::Row(row) => sentences.push(format!("{indent}A line with {}.", self.row(row))),
                Line::OneOf { branches, .. } => {
                    sentences.push(format!("{indent}A line with one of:"));
                    sentences
                        .extend(branches.iter().map(|row| format!("{indent}  {}.", self.row(row))));
                }
                Line::Repeat { head, body } => {
                    let (unit, opening) =
                        if head.is_cases { ("cases", "Cases") } else { ("lines", "Lines") };
                    let many = match &head.repeats {
                        Repeats::Times(count) => format!("{} {unit}", self.text(&count.span)),
                        Repeats::Until(words) if words.is_empty() => {
                            format!("{opening} up to the end of the file")
                        }
                        Repeats::Until(words) => {
                            format!("{opening} up to the line \"{}\"", words.join(" "))
                        }
                    };
                    let numbered = head
                        .index
                        .as_ref()
                        .map(|index| format!(", numbered {} from 1", index.text))
                        .unwrap_or_default();
                    if let [Line::Row(row)] = &body[..] {
                        sentences.push(format!(
                            "{indent}{many}{numbered}, each with {}.",
                            self.row(row)
                        ));
                    } else {
                        sentences.push(format!("{indent}{many}{numbered}, each of them:"));
                        self.lines(body, &format!("{indent}  "), sentences);
                    }
                }
            }
        }
    }

    fn row(&self, row: &Row) -> String {
        let item = |item: &Item| match item {
            Item::Scalar(name) => name.text.clone(),
            Item::Literal(word) => format!("{word:?}"),
            Item::Array { name, count, index } => {
                let numbered = index
                    .as_ref()
                    .map(|index| format!(" (numbered {} from 1)", index.text))
                    .unwrap_or_default();
                format!("{} values {}{numbered}", self.text(&count.span), name.text)
            }
        };
        listed(&row.items.iter().map(item).collect::<Vec<_>>(), "and")
    }

    fn clause(&self, clause: &Clause) -> String {
        let written = self.text(&clause.span);
        match &clause.promise {
            Promise::Test(test) => self.test(test).unwrap_or(format!("Always {written}")),
            Promise::Pattern(subjects, _) => {
                let pattern = written.split_once('~').map_or("", |(_, pattern)| pattern.trim());
                format!("{} {} text of the form {pattern}", names(subjects), is(subjects.len()))
            }
            Promise::Decimals(subjects, decimals) => {
                format!("{} may have up to {decimals} decimals", names(subjects))
            }
            Promise::Distinct(keys) => {
                let key = |key: &Vec<Name>| match &key[..] {
                    [only] => only.text.clone(),
                    _ => format!(
                        "({})",
                        key.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ")
                    ),
                };
                format!(
                    "All values of {} differ",
                    listed(&keys.iter().map(key).collect::<Vec<_>>(), "and")
                )
            }
            Promise::Order(name, cmp) => {
                format!("Each {} is {} the next", name.text, comparison(*cmp))
            }
            Promise::Permutation(name, low, high) => {
                format!(
                    "{} takes each value from {} to {} once",
                    name.text,
                    self.text(&low.span),
                    self.text(&high.span)
                )
            }
            Promise::Graph(graph) => self.graph(graph),
            Promise::Balanced(name) => format!("The brackets of {} are balanced", name.text),
            Promise::Symmetric(name) => format!("The grid {} equals its transpose", name.text),
            Promise::Check(path) => format!("The validator {path:?} accepts the input"),
        }
    }

    /// Words for the usual forms: a range, one comparison, a set.
    fn test(&self, test: &Test) -> Option<String> {
        let text = |term: &Term| self.text(&term.span);
        let tests = test.conjuncts();
        match tests[..] {
            [Test::Compare(left, cmp, right)] => {
                Some(format!("{} is {} {}", text(left), comparison(*cmp), text(right)))
            }
            [Test::In(subject, set)] => Some(format!(
                "{} is {}",
                text(subject),
                listed(&set.iter().map(text).collect::<Vec<_>>(), "or")
            )),
            [Test::Compare(low, ..), .., Test::Compare(_, _, high)] => {
                let (lower, upper) = tests.split_at(tests.len() / 2);
                let subject = |pair| match pair {
                    (
                        &&Test::Compare(ref a, Cmp::Le, ref b),
                        &&Test::Compare(ref c, Cmp::Le, ref d),
                    ) if (&a.span, &b.span, &d.span) == (&low.span, &c.span, &high.span) => {
                        Some(text(b))
                    }
                    _ => None,
                };
                let subjects: Vec<String> =
                    lower.iter().zip(upper).map(subject).collect::<Option<_>>()?;
                let sentence = format!(
                    "{} {} from {} to {}",
                    listed(&subjects, "and"),
                    is(subjects.len()),
                    text(low),
                    text(high)
                );
                (lower.len() == upper.len()).then_some(sentence)
            }
            _ => None,
        }
    }

    fn graph(&self, graph: &GraphClause) -> String {
        let traits = graph.traits;
        let kind = match (traits.directed, traits.acyclic, traits.connected) {
            (false, true, true) => "a tree",
            (false, true, false) => "a forest",
            (false, false, true) => "a connected graph",
            (false, false, false) => "a graph",
            (true, true, true) => "a directed graph, in one piece and without cycles,",
            (true, true, false) => "a directed graph without cycles",
            (true, false, true) => "a directed graph in one piece",
            (true, false, false) => "a directed graph",
        };
        let [from, to] = &graph.ends;
        let (low, high) = (self.text(&graph.low.span), self.text(&graph.high.span));
        let mut sentence = format!(
            "The edges ({}, {}) form {kind} on the vertices {low} to {high}",
            from.text, to.text
        );
        if traits.simple && (traits.directed || !traits.acyclic) {
            sentence += ", with no loop and no edge twice";
        }
        if let Some([start, goal]) = &graph.path {
            sentence += &format!(
                ", with a path from {} to {}",
                self.text(&start.span),
                self.text(&goal.span)
            );
        }
        sentence
    }
}

fn comparison(cmp: Cmp) -> &'static str {
    match cmp {
        Cmp::Lt => "less than",
        Cmp::Le => "at most",
        Cmp::Gt => "greater than",
        Cmp::Ge => "at least",
        Cmp::Eq => "equal to",
        Cmp::Ne => "different from",
    }
}
