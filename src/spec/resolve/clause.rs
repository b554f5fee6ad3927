//! Turns each clause into rules and structures.

use super::{Meaning, Resolver};
use crate::spec::error::SpecError;
use crate::spec::expr::{Cond, Expr};
use crate::spec::model::{Graph, Kind, ROOT, ScopeId, Shape, Structure, VarId};
use crate::spec::operator::Cmp;
use crate::spec::pattern::brackets;
use crate::spec::syntax::{Clause, GraphClause, Name, Parsed, Promise, Term, Test};

impl Resolver<'_> {
    pub(super) fn promise(&mut self, clause: &Clause) -> Parsed<()> {
        self.start_clause(&clause.span);
        let line = clause.line;
        match &clause.promise {
            Promise::Test(test) => test.conjuncts().into_iter().try_for_each(|test| {
                let mut names = Vec::new();
                test.names(&mut names);
                self.in_branches(&names, line, |this| {
                    this.test(test).and_then(|cond| this.require(cond))
                })
            }),
            // These took effect where the names were declared.
            Promise::Pattern(names, _) | Promise::Decimals(names, _) => {
                names.iter().try_for_each(|name| self.var(name).map(drop))
            }
            Promise::Distinct(keys) => {
                self.in_branches(&keys.iter().flatten().collect::<Vec<_>>(), line, |this| {
                    this.distinct(keys)
                })
            }
            Promise::Order(name, cmp) => self.in_branches(&[name], line, |this| {
                let (var, group) = this.repeated(name)?;
                this.add_structure(Shape::Order(var, *cmp), group)?;
                // Strings are made to differ first, and sorted afterwards.
                if cmp.is_strict() && this.model.vars[var].text().is_some() {
                    this.add_structure(Shape::Distinct(vec![vec![var]]), group)?;
                }
                Ok(())
            }),
            Promise::Permutation(name, low, high) => {
                self.in_branches(&[name], line, |this| this.permutation(name, low, high))
            }
            Promise::Graph(graph) => {
                self.in_branches(&graph.ends.each_ref(), line, |this| this.graph(graph))
            }
            Promise::Balanced(name) => self.in_branches(&[name], line, |this| this.balanced(name)),
            Promise::Symmetric(name) => {
                self.in_branches(&[name], line, |this| this.symmetric(name))
            }
            Promise::Check(_) => Ok(()),
        }
    }

    fn test(&mut self, test: &Test) -> Parsed<Cond> {
        let (mut parts, join): (_, fn(_) -> _) = match test {
            Test::Compare(left, cmp, right) => return self.compare(left, *cmp, right),
            Test::In(subject, set) => (
                set.iter()
                    .map(|member| self.compare(subject, Cmp::Eq, member))
                    .collect::<Parsed<Vec<_>>>()?,
                Cond::Any,
            ),
            Test::All(tests) => {
                (tests.iter().map(|test| self.test(test)).collect::<Parsed<_>>()?, Cond::All)
            }
            Test::Any(tests) => {
                (tests.iter().map(|test| self.test(test)).collect::<Parsed<_>>()?, Cond::Any)
            }
        };
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn add_structure(&mut self, shape: Shape, group: ScopeId) -> Parsed<()> {
        if self.model.structures.len() >= crate::spec::limits::VARIABLES {
            return Err(self.clause_error("the spec has too many clauses about whole columns"));
        }
        self.model.structures.push(Structure { shape, group, clause: self.clause });
        Ok(())
    }

    fn var(&self, name: &Name) -> Parsed<VarId> {
        match self.lookup(name)? {
            Meaning::Var(var) => Ok(var),
            Meaning::Index(_) => Err(SpecError::new(
                &name.span,
                format!("`{}` is a position, not a value of the input", name.text),
            )),
        }
    }

    /// A variable that occurs many times, and the case that its occurrences range over.
    fn repeated(&self, name: &Name) -> Parsed<(VarId, ScopeId)> {
        let var = self.var(name)?;
        match self.model.vars[var].scope {
            ROOT => Err(SpecError::new(&name.span, format!("`{}` stands only once", name.text))
                .with_help("this clause is about an array or about the rows of a block")),
            scope => Ok((var, self.model.case_around(scope))),
        }
    }

    fn distinct(&mut self, written: &[Vec<Name>]) -> Parsed<()> {
        let key =
            |names: &Vec<Name>| names.iter().map(|name| self.var(name)).collect::<Parsed<Vec<_>>>();
        let keys = written.iter().map(key).collect::<Parsed<Vec<_>>>()?;
        let scope = |var: &VarId| self.model.vars[*var].scope;
        if keys.iter().any(|key| {
            key.len() != keys[0].len() || key.iter().any(|var| scope(var) != scope(&key[0]))
        }) {
            return Err(self
                .clause_error("each key must have as many names as the others, all from the same rows")
                .with_help("`distinct (a, b)` says that pairs differ; `distinct a; distinct b` speaks of each alone"));
        }
        let kind = |var: &VarId| match &self.model.vars[*var].kind {
            Kind::Decimal(decimals) => (std::mem::discriminant(&Kind::Integer), *decimals, &[][..]),
            Kind::Word(words) => (std::mem::discriminant(&Kind::Branch), 0, &words[..]),
            other => (std::mem::discriminant(other), 0, &[][..]),
        };
        if keys.iter().any(|key| !key.iter().map(kind).eq(keys[0].iter().map(kind))) {
            return Err(self.clause_error("only variables of one type can be pooled"));
        }
        if keys.len() == 1 {
            self.repeated(&written[0][0])?;
        }
        // Values that stand once per case, as in `distinct s, t`, differ within that case.
        let home = |key: &Vec<VarId>| match scope(&key[0]) {
            own if keys.len() > 1 && self.model.scopes[own].is_cases => own,
            own => self.model.case_around(own),
        };
        let group = keys.iter().map(home).min().unwrap_or(ROOT);
        let group = if keys.iter().all(|key| self.model.is_within(scope(&key[0]), group)) {
            group
        } else {
            ROOT
        };
        self.add_structure(Shape::Distinct(keys), group)
    }

    /// An integer that has one value in each row of `group`.
    fn per_group(&mut self, term: &Term, group: ScopeId) -> Parsed<Expr> {
        let expr = self.integer(term)?;
        if self.model.is_within(group, self.scope_of([&expr])?) {
            return Ok(expr);
        }
        Err(SpecError::new(&term.span, "this has more than one value within a case").with_help(
            "write `cases` in place of `lines` to promise something of each block alone",
        ))
    }

    fn within(&mut self, name: &Name, var: VarId, low: &Expr, high: &Expr) -> Parsed<()> {
        if !matches!(self.model.vars[var].kind, Kind::Integer) {
            return Err(SpecError::new(&name.span, format!("`{}` must be an integer", name.text)));
        }
        self.require(Cond::Compare(low.clone(), Cmp::Le, Expr::Var(var)))?;
        self.require(Cond::Compare(Expr::Var(var), Cmp::Le, high.clone()))
    }

    fn permutation(&mut self, name: &Name, low: &Term, high: &Term) -> Parsed<()> {
        let (var, mut group) = self.repeated(name)?;
        let length = Expr::range_length(&self.integer(low)?, &self.integer(high)?);
        // In `k lines: p[n]`, each line is a permutation of 1..n.
        let scope = &self.model.scopes[self.model.vars[var].scope];
        if scope.count == length {
            group = scope.parent;
        }
        let (low, high) = (self.per_group(low, group)?, self.per_group(high, group)?);
        self.within(name, var, &low, &high)?;
        self.add_structure(Shape::Occurs(var, length), group)?;
        self.add_structure(Shape::Distinct(vec![vec![var]]), group)
    }

    fn graph(&mut self, clause: &GraphClause) -> Parsed<()> {
        let ((from, group), (to, _)) =
            (self.repeated(&clause.ends[0])?, self.repeated(&clause.ends[1])?);
        if from == to || self.model.vars[from].scope != self.model.vars[to].scope {
            return Err(
                self.clause_error("the ends of an edge must be two variables of the same rows")
            );
        }
        let (low, high) =
            (self.per_group(&clause.low, group)?, self.per_group(&clause.high, group)?);
        self.within(&clause.ends[0], from, &low, &high)?;
        self.within(&clause.ends[1], to, &low, &high)?;
        let path = match &clause.path {
            Some([start, goal]) => {
                Some([self.per_group(start, group)?, self.per_group(goal, group)?])
            }
            None => None,
        };
        self.add_structure(
            Shape::Graph(Graph { traits: clause.traits, ends: [from, to], low, high, path }),
            group,
        )
    }

    fn balanced(&mut self, name: &Name) -> Parsed<()> {
        let var = self.var(name)?;
        let about = &self.model.vars[var];
        let (letters, group) = match about.text() {
            Some((letters, _)) => (letters, about.scope),
            None => (var, self.model.case_around(about.scope)),
        };
        if brackets(self.model.alphabet(letters)).is_empty() {
            return Err(SpecError::new(
                &name.span,
                format!("`{}` allows no pair of brackets", name.text),
            )
            .with_help(format!("give it a pattern, as in `{} ~ \"[()]{{2,100}}\"`", name.text)));
        }
        self.add_structure(Shape::Balanced(letters), group)
    }

    fn symmetric(&mut self, name: &Name) -> Parsed<()> {
        let var = self.var(name)?;
        let cell = self.model.vars[var].text().map_or(var, |(letters, _)| letters);
        let lines = self.model.chain(self.model.vars[cell].scope, ROOT).nth(1);
        match lines {
            Some(lines) => {
                self.add_structure(Shape::Symmetric(cell), self.model.scopes[lines].parent)
            }
            None => Err(SpecError::new(&name.span, format!("`{}` is not a grid", name.text))
                .with_help("`symmetric` is about `n lines: a[n]`, or n strings of n letters")),
        }
    }
}
