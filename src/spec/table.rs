//! The values of an input, a column for each variable.

use std::ops::Range;

use super::model::{Model, ROOT, ScopeId, VarId};
use crate::random::mix;

/// Marks a cell whose value is yet to be chosen.
pub(crate) const BLANK: i128 = i128::MIN;

/// As few bytes a value as the widest needs, which keeps full-size inputs small. Each type's lowest
/// value stands for [`BLANK`].
#[derive(Clone, Debug)]
enum Column {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Widest(Vec<i128>),
}

/// Runs the same code on a column's vector, whatever its type.
macro_rules! with_values {
    ($column:expr, $values:ident => $body:expr) => {
        match $column {
            Column::Narrow($values) => $body,
            Column::Wide($values) => $body,
            Column::Widest($values) => $body,
        }
    };
}

trait Stored: Copy + Eq + Into<i128> + TryFrom<i128> {
    const BLANK: Self;

    #[inline]
    fn value(self) -> i128 {
        if self == Self::BLANK { BLANK } else { self.into() }
    }

    /// `None` if the value needs a wider type.
    #[inline]
    fn of(value: i128) -> Option<Self> {
        if value == BLANK {
            Some(Self::BLANK)
        } else {
            Self::try_from(value).ok().filter(|&stored| stored != Self::BLANK)
        }
    }
}

impl Stored for i32 {
    const BLANK: i32 = i32::MIN;
}

impl Stored for i64 {
    const BLANK: i64 = i64::MIN;
}

impl Stored for i128 {
    const BLANK: i128 = BLANK;
}

/// A variable's column has a cell for each row of its scope, in reading order.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    columns: Vec<Column>,
    /// For each scope and each row of its parent, where the rows within that one end.
    ends: Vec<Vec<u32>>,
}

impl Table {
    /// A table in which nothing is chosen and no inner scope has rows.
    pub(crate) fn blank(model: &Model) -> Table {
        let mut table = Table {
            columns: vec![Column::Narrow(Vec::new()); model.vars.len()],
            ends: vec![Vec::new(); model.scopes.len()],
        };
        model.scopes[ROOT].vars.iter().for_each(|&var| table.grow(var, 1));
        table
    }

    #[inline]
    pub(crate) fn get(&self, var: VarId, row: usize) -> i128 {
        with_values!(&self.columns[var], values => values[row].value())
    }

    #[inline]
    pub(crate) fn set(&mut self, var: VarId, row: usize, value: i128) {
        if with_values!(&mut self.columns[var], values => Stored::of(value).map(|stored| values[row] = stored)).is_none() {
            self.widen_and_set(var, row, value);
        }
    }

    #[cold]
    fn widen_and_set(&mut self, var: VarId, row: usize, value: i128) {
        self.columns[var] = match self.columns[var] {
            Column::Narrow(_) => Column::Wide(
                self.column(var).map(|value| i64::of(value).unwrap_or(i64::BLANK)).collect(),
            ),
            _ => Column::Widest(self.column(var).collect()),
        };
        self.set(var, row, value);
    }

    pub(crate) fn swap(&mut self, var: VarId, a: usize, b: usize) {
        with_values!(&mut self.columns[var], values => values.swap(a, b));
    }

    /// Sorts part of a column, lowest first.
    pub(crate) fn sort(&mut self, var: VarId, rows: Range<usize>) {
        with_values!(&mut self.columns[var], values => values[rows].sort_unstable());
    }

    pub(crate) fn reverse(&mut self, var: VarId, rows: Range<usize>) {
        (0..rows.len() / 2).for_each(|k| self.swap(var, rows.start + k, rows.end - 1 - k));
    }

    /// Adds blank cells until the column has at least `length`.
    pub(super) fn grow(&mut self, var: VarId, length: usize) {
        with_values!(&mut self.columns[var], values => values.resize(length.max(values.len()), Stored::BLANK));
    }

    pub(crate) fn cells(&self, var: VarId) -> usize {
        with_values!(&self.columns[var], values => values.len())
    }

    pub(crate) fn column(&self, var: VarId) -> impl Iterator<Item = i128> + Clone {
        self.values(var, 0..self.cells(var))
    }

    pub(crate) fn values(
        &self,
        var: VarId,
        rows: Range<usize>,
    ) -> impl Iterator<Item = i128> + Clone {
        rows.map(move |row| self.get(var, row))
    }

    /// How many rows a scope has in the whole file.
    pub(crate) fn len(&self, scope: ScopeId) -> usize {
        self.ends[scope].last().map_or(usize::from(scope == ROOT), |&end| end as usize)
    }

    /// Where the rows of `scope` start for a row of its parent, which may be one past the last.
    #[inline]
    fn start(&self, scope: ScopeId, parent_row: usize) -> usize {
        parent_row.checked_sub(1).map_or(0, |before| self.ends[scope][before] as usize)
    }

    /// The rows of `scope` within one row of its parent.
    #[inline]
    pub(crate) fn rows(&self, scope: ScopeId, parent_row: usize) -> Range<usize> {
        self.start(scope, parent_row)..self.ends[scope][parent_row] as usize
    }

    /// The rows of `scope` within one row of any scope around it.
    pub(crate) fn rows_within(
        &self,
        model: &Model,
        scope: ScopeId,
        outer: ScopeId,
        row: usize,
    ) -> Range<usize> {
        if scope == outer {
            return row..row + 1;
        }
        let parents = self.rows_within(model, model.scopes[scope].parent, outer, row);
        self.start(scope, parents.start)..self.start(scope, parents.end)
    }

    /// The row of its parent that a row lies in, trying `guess` and the next one first.
    #[inline]
    pub(crate) fn parent_row(&self, scope: ScopeId, row: usize, guess: usize) -> usize {
        let ends = &self.ends[scope];
        let holds =
            |parent: &usize| *parent < ends.len() && self.rows(scope, *parent).contains(&row);
        [guess, guess + 1]
            .into_iter()
            .find(holds)
            .unwrap_or_else(|| ends.partition_point(|&end| end as usize <= row))
    }

    /// For how many rows of its parent a scope's rows are known.
    pub(crate) fn opened(&self, scope: ScopeId) -> usize {
        self.ends[scope].len()
    }

    /// Gives a scope `count` rows within the last row of its parent, which may be new. No cells are added.
    pub(super) fn open(&mut self, scope: ScopeId, parent_row: usize, count: usize) {
        let end = self.start(scope, parent_row) + count;
        self.ends[scope].truncate(parent_row);
        self.ends[scope].push(end as u32);
    }

    /// Gives a scope these numbers of rows, by cutting from the end or adding blank rows.
    pub(crate) fn resize(&mut self, model: &Model, scope: ScopeId, mut counts: Vec<u32>) {
        if self.len(scope) == 0 {
            let mut end = 0;
            for count in &mut counts {
                end += *count;
                *count = end;
            }
            self.ends[scope] = counts;
            model.scopes[scope].vars.iter().for_each(|&var| self.grow(var, end as usize));
        } else if counts
            .iter()
            .enumerate()
            .any(|(parent, &count)| self.rows(scope, parent).len() != count as usize)
        {
            self.rearrange(model, scope, |parent, rows| {
                rows.map(Some).chain(std::iter::repeat(None)).take(counts[parent] as usize)
            });
        }
    }

    /// Keeps only some rows of a scope, with all that lies within them.
    pub(crate) fn retain(&mut self, model: &Model, scope: ScopeId, keep: impl Fn(usize) -> bool) {
        self.rearrange(model, scope, |_, rows| rows.filter(|&row| keep(row)).map(Some));
    }

    /// Replaces the rows within each parent row by copies of the old rows that `pick` names; `None` is a blank row.
    pub(crate) fn rearrange<I: Iterator<Item = Option<usize>>>(
        &mut self,
        model: &Model,
        scope: ScopeId,
        mut pick: impl FnMut(usize, Range<usize>) -> I,
    ) {
        let mut picks = Vec::with_capacity(self.len(scope));
        self.ends[scope] = (0..self.opened(scope))
            .map(|parent| {
                picks.extend(
                    pick(parent, self.rows(scope, parent))
                        .map(|row| row.map_or(u32::MAX, |row| row as u32)),
                );
                picks.len() as u32
            })
            .collect();
        self.gather(model, scope, &picks);
    }

    fn gather(&mut self, model: &Model, scope: ScopeId, picks: &[u32]) {
        for &var in &model.scopes[scope].vars {
            with_values!(&mut self.columns[var], values => {
                *values = picks.iter().map(|&row| values.get(row as usize).copied().unwrap_or(Stored::BLANK)).collect();
            });
        }
        for &child in &model.scopes[scope].children {
            let mut inner = Vec::new();
            self.ends[child] = (picks.iter())
                .map(|&row| {
                    if (row as usize) < self.opened(child) {
                        inner.extend(self.rows(child, row as usize).map(|row| row as u32));
                    }
                    inner.len() as u32
                })
                .collect();
            self.gather(model, child, &inner);
        }
    }

    /// A hash of every value, the same on every platform.
    pub(crate) fn fingerprint(&self) -> u64 {
        (0..self.columns.len())
            .fold(0, |hash, var| self.column(var).fold(mix(hash, self.cells(var) as i128), mix))
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.columns.len() == other.columns.len()
            && (0..self.columns.len()).all(|var| self.column(var).eq(other.column(var)))
    }
}
