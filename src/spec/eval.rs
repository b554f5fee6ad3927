//! Evaluates expressions, conditions and aggregates at a place in an input.

use std::collections::HashMap;
use std::ops::Range;

use super::expr::{Cond, Expr, Subscript, Text};
use super::limits;
use super::model::{Aggregate, Fold, Model, ROOT, ScopeId, VarId};
use super::table::Table;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefined {
    /// Overflow, division by zero, or a subscript outside its array.
    Fault,
    /// A neighbour that does not exist, about which nothing is promised.
    NoNeighbour,
}

/// A current row in one scope and in all those around it.
#[derive(Clone)]
pub(crate) struct Cursor<'m> {
    model: &'m Model,
    rows: [u32; limits::SCOPES],
}

impl<'m> Cursor<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Cursor { model, rows: [0; limits::SCOPES] }
    }

    #[inline]
    pub(crate) fn row(&self, scope: ScopeId) -> usize {
        self.rows[scope] as usize
    }

    /// Moves to a row within the current row of the scope's parent.
    #[inline]
    pub(super) fn enter(&mut self, scope: ScopeId, row: usize) {
        self.rows[scope] = row as u32;
    }

    /// Moves to any row, and to the rows around it.
    #[inline]
    pub(crate) fn seek(&mut self, table: &Table, mut scope: ScopeId, mut row: usize) {
        while scope != ROOT {
            self.enter(scope, row);
            let parent = self.model.scopes[scope].parent;
            if parent == ROOT {
                break;
            }
            (scope, row) = (parent, table.parent_row(scope, row, self.row(parent)));
        }
    }

    /// The rows of `scope` within the current row of its parent.
    pub(crate) fn siblings(&self, table: &Table, scope: ScopeId) -> Range<usize> {
        if scope == ROOT {
            0..1
        } else {
            table.rows(scope, self.row(self.model.scopes[scope].parent))
        }
    }

    /// The current row's place among its siblings, from 1.
    pub(crate) fn index(&self, table: &Table, scope: ScopeId) -> i128 {
        (self.row(scope) - self.siblings(table, scope).start + 1) as i128
    }

    #[inline]
    pub(crate) fn get(&self, table: &Table, var: VarId) -> i128 {
        table.get(var, self.row(self.model.vars[var].scope))
    }

    #[inline]
    pub(crate) fn value(&self, table: &Table, expr: &Expr) -> Result<i128, Undefined> {
        match expr {
            Expr::Const(value) => Ok(*value),
            Expr::Var(var) => Ok(self.get(table, *var)),
            _ => self.compound(table, expr),
        }
    }

    fn compound(&self, table: &Table, expr: &Expr) -> Result<i128, Undefined> {
        match expr {
            Expr::Index(scope) => Ok(self.index(table, *scope)),
            Expr::Took(choice, branch) => Ok((self.get(table, *choice) == *branch).into()),
            Expr::Binary(op, left, right) => op
                .apply(self.value(table, left)?, self.value(table, right)?)
                .ok_or(Undefined::Fault),
            Expr::At(at) => Ok(table.get(at.var, self.target(table, at)?)),
            _ => Err(Undefined::Fault),
        }
    }

    /// The row that a subscript names.
    pub(crate) fn target(&self, table: &Table, at: &Subscript) -> Result<usize, Undefined> {
        self.locate(table, at, |position| self.value(table, position))
    }

    pub(super) fn locate(
        &self,
        table: &Table,
        at: &Subscript,
        mut value: impl FnMut(&Expr) -> Result<i128, Undefined>,
    ) -> Result<usize, Undefined> {
        let outside = if at.optional { Undefined::NoNeighbour } else { Undefined::Fault };
        at.positions.iter().try_fold(self.row(at.base), |parent, (scope, position)| {
            let offset =
                usize::try_from(value(position)?.saturating_sub(1)).map_err(|_| outside)?;
            table.rows(*scope, parent).nth(offset).ok_or(outside)
        })
    }

    #[inline]
    pub(crate) fn holds(&self, table: &Table, cond: &Cond) -> bool {
        let verdict = match cond {
            Cond::Compare(left, cmp, right) => self
                .value(table, left)
                .and_then(|left| Ok(cmp.holds(left, self.value(table, right)?))),
            Cond::Strings(left, cmp, right) => self
                .string(table, left)
                .and_then(|left| Ok(cmp.holds(left, self.string(table, right)?))),
            Cond::All(parts) => Ok(parts.iter().all(|part| self.holds(table, part))),
            Cond::Any(parts) => Ok(parts.iter().any(|part| self.holds(table, part))),
        };
        verdict.unwrap_or_else(|why| why == Undefined::NoNeighbour)
    }

    fn string(&self, table: &Table, text: &Text) -> Result<String, Undefined> {
        let (var, row) = match text {
            Text::Literal(literal) => return Ok(literal.clone()),
            Text::Of(Expr::Var(var)) => (*var, self.row(self.model.vars[*var].scope)),
            Text::Of(Expr::At(at)) => (at.var, self.target(table, at)?),
            Text::Of(_) => return Err(Undefined::Fault),
        };
        Ok(self.model.token(table, var, row))
    }
}

impl Model {
    /// Works out an aggregate in these rows of its scope. A sum too large for 128 bits saturates.
    pub(crate) fn aggregate(&self, table: &mut Table, var: VarId, rows: Range<usize>) {
        let Some(Aggregate { fold, argument, over, group }) = self.vars[var].aggregate() else {
            return;
        };
        let scope = self.vars[var].scope;
        let mut cursor = Cursor::new(self);
        let mut histogram: (Option<usize>, HashMap<i128, i128>) = Default::default();
        table.grow(var, rows.end);
        for row in rows {
            cursor.seek(table, scope, row);
            let group_row = cursor.row(*group);
            let members = table.rows_within(self, *over, *group, group_row);
            let mut inner = cursor.clone();
            let values = members.clone().filter_map(|member| {
                inner.seek(table, *over, member);
                match inner.value(table, argument) {
                    Err(Undefined::NoNeighbour) => None,
                    value => Some(value.unwrap_or(i128::MAX)),
                }
            });
            let value = match fold {
                Fold::Sum => values.fold(0, i128::saturating_add).max(-i128::MAX),
                Fold::Min => values.min().unwrap_or(0),
                Fold::Max => values.max().unwrap_or(0),
                Fold::Count(sought) if scope == *group => {
                    let sought = cursor.value(table, sought);
                    values.filter(|&value| Ok(value) == sought).count() as i128
                }
                // What is sought changes from row to row, so count everything once.
                Fold::Count(sought) => {
                    if histogram.0.replace(group_row) != Some(group_row) {
                        histogram.1.clear();
                        values.for_each(|value| *histogram.1.entry(value).or_default() += 1);
                    }
                    cursor
                        .value(table, sought)
                        .ok()
                        .and_then(|sought| histogram.1.get(&sought).copied())
                        .unwrap_or(0)
                }
                Fold::CountWord(word) => {
                    let is_word = |member| matches!(argument, Expr::Var(text) if self.token(table, *text, member) == *word);
                    members.filter(|&member| is_word(member)).count() as i128
                }
            };
            table.set(var, row, value);
        }
    }
}
