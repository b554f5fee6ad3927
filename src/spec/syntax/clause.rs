//! Parses what stands right of the bar.

use super::lex::{self, Lexeme};
use super::stream::Stream;
use super::{Clause, GraphClause, GraphTraits, Name, Parsed, Promise, Term, Test, pattern};
use crate::spec::error::SpecError;
use crate::spec::limits;
use crate::spec::operator::Cmp;

const COMPARISONS: [(&str, Cmp); 6] = [
    ("<", Cmp::Lt),
    ("<=", Cmp::Le),
    (">", Cmp::Gt),
    (">=", Cmp::Ge),
    ("==", Cmp::Eq),
    ("!=", Cmp::Ne),
];

const KEYWORDS: [&str; 16] = [
    "distinct",
    "increasing",
    "nondecreasing",
    "decreasing",
    "nonincreasing",
    "permutation",
    "tree",
    "simple",
    "connected",
    "directed",
    "acyclic",
    "graph",
    "balanced",
    "symmetric",
    "decimals",
    "check",
];

const USE_SEMICOLON: &str = "separate clauses with `;`";

impl Stream<'_> {
    /// The clauses from here to the end of the line.
    pub fn clauses(&mut self, line: usize) -> Parsed<Vec<Clause>> {
        let mut clauses = Vec::new();
        while !self.is_over() {
            let start = self.here().start;
            let promise = self.promise()?;
            clauses.push(Clause { promise, span: self.since(start), line });
            if self.sees(",") {
                return Err(self.stray_comma());
            }
            if !self.is_over() && !self.eat(";") {
                return Err(self.expected("`;` or the end of the line").with_help(USE_SEMICOLON));
            }
        }
        Ok(clauses)
    }

    fn stray_comma(&self) -> SpecError {
        SpecError::new(&self.here(), "a comma cannot end a clause").with_help(USE_SEMICOLON)
    }

    /// Keywords are not reserved: a word is one only where a variable could not stand.
    fn keyword_at(&self, distance: usize) -> Option<&'static str> {
        let keyword = KEYWORDS.into_iter().find(|keyword| self.sees_at(distance, keyword))?;
        let opens = match &self.ahead(distance + 1)?.lexeme {
            Lexeme::Word(word) => word != "in",
            Lexeme::Symbol(symbol) => *symbol == "(",
            Lexeme::Quoted(..) => true,
            Lexeme::Number { .. } => false,
        };
        opens.then_some(keyword)
    }

    fn promise(&mut self) -> Parsed<Promise> {
        let Some(keyword) = self.keyword_at(0) else {
            return self.pattern_or_test();
        };
        if matches!(keyword, "tree" | "simple" | "connected" | "directed" | "acyclic" | "graph") {
            return self.graph();
        }
        self.advance();
        Ok(match keyword {
            "distinct" => Promise::Distinct(self.keys()?),
            "increasing" => Promise::Order(self.subject()?, Cmp::Lt),
            "nondecreasing" => Promise::Order(self.subject()?, Cmp::Le),
            "decreasing" => Promise::Order(self.subject()?, Cmp::Gt),
            "nonincreasing" => Promise::Order(self.subject()?, Cmp::Ge),
            "balanced" => Promise::Balanced(self.subject()?),
            "symmetric" => Promise::Symmetric(self.subject()?),
            "permutation" => {
                let name = self.name()?;
                self.expect("of")?;
                let (low, high) = self.range()?;
                Promise::Permutation(name, low, high)
            }
            "decimals" => self.decimals()?,
            _ => Promise::Check(lex::unescaped(&self.string("a file name in quotes")?.0)),
        })
    }

    /// A name, with or without parentheses.
    fn subject(&mut self) -> Parsed<Name> {
        let wrapped = self.eat("(");
        let name = self.name()?;
        if wrapped {
            self.expect(")")?;
        }
        Ok(name)
    }

    fn string(&mut self, what: &str) -> Parsed<(String, usize)> {
        let Some(Lexeme::Quoted(raw, start)) = self.peek().cloned() else {
            return Err(self.expected(what));
        };
        self.advance();
        Ok((raw, start))
    }

    fn decimals(&mut self) -> Parsed<Promise> {
        let names = self.separated(",", Self::name)?;
        match self.peek() {
            Some(&Lexeme::Number { digits, scale: 0 }) if digits <= limits::DECIMALS.into() => {
                self.advance();
                Ok(Promise::Decimals(names, digits as u32))
            }
            _ => {
                Err(self.expected(&format!("a number of decimals from 0 to {}", limits::DECIMALS)))
            }
        }
    }

    /// Whether a comma comes next and goes on with the list, not with a new clause.
    fn list_goes_on(&self) -> bool {
        self.sees(",") && self.keyword_at(1).is_none()
    }

    fn keys(&mut self) -> Parsed<Vec<Vec<Name>>> {
        let mut keys = Vec::new();
        loop {
            if self.eat("(") {
                keys.push(self.separated(",", Self::name)?);
                self.expect(")")?;
            } else {
                keys.push(vec![self.name()?]);
            }
            let compared = COMPARISONS.iter().any(|(symbol, _)| self.sees_at(2, symbol));
            if !self.list_goes_on() || compared || !(self.sees_word_at(1) || self.sees_at(1, "(")) {
                return Ok(keys);
            }
            self.advance();
        }
    }

    fn range(&mut self) -> Parsed<(Term, Term)> {
        let low = self.expression()?;
        self.expect("..").map_err(|error| error.with_help("a range is written `1..n`"))?;
        Ok((low, self.expression()?))
    }

    fn graph(&mut self) -> Parsed<Promise> {
        let example = |error: SpecError| {
            error.with_help(
                "write it as `tree (u, v) on 1..n` or `simple connected graph (u, v) on 1..n`",
            )
        };
        let mut traits = GraphTraits::default();
        if self.eat("tree") {
            traits = GraphTraits { simple: true, connected: true, directed: false, acyclic: true };
        } else {
            while !self.eat("graph") {
                match self.peek() {
                    Some(Lexeme::Word(word)) if word == "simple" => traits.simple = true,
                    Some(Lexeme::Word(word)) if word == "connected" => traits.connected = true,
                    Some(Lexeme::Word(word)) if word == "directed" => traits.directed = true,
                    Some(Lexeme::Word(word)) if word == "acyclic" => traits.acyclic = true,
                    _ => return Err(example(self.expected("`graph`"))),
                }
                self.advance();
            }
        }
        let ends = self.pair().map_err(example)?;
        self.expect("on").map_err(example)?;
        let (low, high) = self.range()?;
        let mut path = None;
        if self.eat("with") {
            self.expect("path")?;
            let from = self.expression()?;
            self.expect("to")?;
            path = Some([from, self.expression()?]);
        }
        Ok(Promise::Graph(Box::new(GraphClause { traits, ends, low, high, path })))
    }

    fn pair(&mut self) -> Parsed<[Name; 2]> {
        self.expect("(")?;
        let first = self.name()?;
        self.expect(",")?;
        let second = self.name()?;
        self.expect(")")?;
        Ok([first, second])
    }

    fn pattern_or_test(&mut self) -> Parsed<Promise> {
        let mut distance = 0;
        while self.sees_word_at(distance) && self.sees_at(distance + 1, ",") {
            distance += 2;
        }
        if !self.sees_at(distance + 1, "~") {
            let alternatives = self
                .separated("or", |stream| Ok(Test::All(stream.separated("and", Self::chain)?)))?;
            return Ok(Promise::Test(match <[Test; 1]>::try_from(alternatives) {
                Ok([only]) => only,
                Err(several) => Test::Any(several),
            }));
        }
        let names = self.separated(",", Self::name)?;
        self.expect("~")?;
        let (raw, start) = self.string("a pattern in quotes")?;
        let pattern = pattern::parse(self.source, start..start + raw.len(), &mut self.warnings)?;
        Ok(Promise::Pattern(names, pattern))
    }

    fn side(&mut self) -> Parsed<Vec<Term>> {
        let listable = self.sees_word_at(0);
        let mut terms = vec![self.expression()?];
        while listable && self.list_goes_on() && self.sees_word_at(1) {
            self.advance();
            terms.push(self.expression()?);
        }
        Ok(terms)
    }

    fn comparison(&mut self) -> Option<Cmp> {
        COMPARISONS.into_iter().find(|(symbol, _)| self.eat(symbol)).map(|(_, cmp)| cmp)
    }

    fn chain(&mut self) -> Parsed<Test> {
        let mut left = self.side()?;
        if self.eat("in") {
            return self.membership(left);
        }
        let mut tests = Vec::new();
        while let Some(cmp) = self.comparison() {
            let right = self.side()?;
            if tests.len() + left.len() * right.len() > limits::COMPARISONS {
                let message =
                    format!("a spec may make at most {} comparisons", limits::COMPARISONS);
                return Err(SpecError::new(&right[0].span, message));
            }
            for a in &left {
                tests.extend(right.iter().map(|b| Test::Compare(a.clone(), cmp, b.clone())));
            }
            left = right;
        }
        if tests.is_empty() { Err(self.no_comparison(&left[0])) } else { Ok(Test::All(tests)) }
    }

    fn membership(&mut self, subjects: Vec<Term>) -> Parsed<Test> {
        if !self.eat("{") {
            let help = "write a set as `x in {1, 2}` and a range as `1 <= x <= n`";
            return Err(self.expected("`{`").with_help(help));
        }
        let warnings = self.warnings.len();
        let set = self.list("}", Self::expression)?;
        self.warnings.truncate(warnings);
        if subjects.len() * set.len() > limits::COMPARISONS {
            let message = format!("a spec may make at most {} comparisons", limits::COMPARISONS);
            return Err(SpecError::new(&subjects[0].span, message));
        }
        Ok(Test::All(subjects.into_iter().map(|subject| Test::In(subject, set.clone())).collect()))
    }

    fn no_comparison(&self, first: &Term) -> SpecError {
        let error = self.expected("a comparison such as `<=`");
        let near = |word: &str| {
            KEYWORDS
                .into_iter()
                .find(|keyword| strsim::damerau_levenshtein(keyword, &word.to_lowercase()) <= 2)
        };
        match (first.as_name(), self.peek()) {
            (_, Some(Lexeme::Word(word))) if KEYWORDS.contains(&word.as_str()) => {
                error.with_help(format!("`{word}` comes before the name"))
            }
            (Some(name), Some(Lexeme::Word(_))) => {
                let error =
                    SpecError::new(&name.span, format!("no clause starts with `{}`", name.text));
                match (name.text.as_str(), near(&name.text)) {
                    ("sorted", _) => error.with_help("write `nondecreasing` or `increasing`"),
                    ("unique", _) => error.with_help("write `distinct`"),
                    ("even" | "odd", _) => error.with_help("write parity as `x % 2 == 0`"),
                    ("undirected", _) => {
                        error.with_help("a graph is undirected unless it is called `directed`")
                    }
                    (_, Some(keyword)) => error.with_help(format!("did you mean `{keyword}`?")),
                    _ => {
                        error.with_help("what no clause can say goes into `check \"validator.py\"`")
                    }
                }
            }
            _ => error,
        }
    }
}
