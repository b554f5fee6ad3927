//! The passes that make an input smaller: deleting rows and positions, and lowering sizes.

use std::ops::Range;

use super::Shrinker;
use super::edit::{self, Axis, Orphans};
use crate::spec::{Expr, Kind, ScopeId, VarId};

/// A pass gives up on smaller chunks after this many runs in a row have kept nothing.
const PATIENCE: usize = 48;

impl Shrinker<'_> {
    /// Tries to take chunks out of a sequence, halves first. `length` is measured anew after each cut.
    fn cut_chunks(
        &mut self,
        length: impl Fn(&Self) -> i128,
        mut cut: impl FnMut(&mut Self, Range<i128>) -> bool,
    ) {
        let mut chunk = (length(self) + 1) / 2;
        let mut last_kept = (self.runs, 0);
        while chunk > 0 {
            let mut end = length(self);
            while end > 0 {
                last_kept.1 += 1;
                if self.is_over()
                    || self.runs > last_kept.0 + PATIENCE
                    || last_kept.1 > PATIENCE * 8
                {
                    return;
                }
                let start = (end - chunk).max(0);
                if cut(self, start..end) {
                    last_kept = (self.runs, 0);
                }
                end = start.min(length(self));
            }
            chunk = if chunk == 1 {
                0
            } else {
                (chunk.min(length(self)) + 1) / 2
            };
        }
    }

    /// Whether a scope's count is free of other things: the sharks of `M lines`, but not the rows of a grid.
    fn is_list(&self, scope: ScopeId) -> bool {
        let count = &self.model.scopes[scope].count;
        let parent = self.model.scopes[scope].parent;
        !count.has(|part| matches!(part, Expr::Took(..)))
            && count.vars().iter().any(|&var| {
                let axis = Axis::of(self.model, var);
                self.model.vars[var].scope == parent
                    && (axis.scopes.len() <= 1 && axis.pointers.is_empty())
            })
    }

    /// Deletes rows of lists, outer ones first: `3 / 5 7 9` becomes `1 / 7`.
    pub(super) fn delete_rows(&mut self) {
        let model = self.model;
        for scope in (1..model.scopes.len())
            .filter(|&scope| self.is_list(scope))
            .collect::<Vec<_>>()
        {
            self.cut_chunks(
                |this| this.table().len(scope) as i128,
                |this, chunk| {
                    this.try_edit(|table| {
                        edit::delete_rows(model, table, scope, |row| chunk.contains(&(row as i128)))
                    })
                },
            );
        }
    }

    fn size_cells(&self) -> Vec<(VarId, usize)> {
        let sizes = (0..self.model.vars.len()).filter(|&var| {
            self.model.vars[var].is_size
                || self.model.vars[var]
                    .text()
                    .is_some_and(|(_, p)| !p.is_fixed)
        });
        sizes
            .flat_map(|var| (0..self.table().cells(var).min(PATIENCE)).map(move |cell| (var, cell)))
            .collect()
    }

    /// Deletes positions of a size and renumbers what points into it. This crops boards, contracts
    /// the edges of trees, and repairs ranges.
    pub(super) fn delete_positions(&mut self) {
        let model = self.model;
        for (size, cell) in self.size_cells() {
            let axis = Axis::of(model, size);
            if axis.pointers.is_empty() && axis.scopes.iter().all(|&(scope, _)| self.is_list(scope))
            {
                continue;
            }
            let length = |this: &Self| {
                if cell < this.table().cells(size) {
                    this.table().get(size, cell)
                } else {
                    0
                }
            };
            let delete = |this: &mut Self, gaps: &[Range<i128>], orphans| {
                let left = length(this) - gaps.iter().map(|gap| gap.end - gap.start).sum::<i128>();
                left >= model.bounds[size].low
                    && left < length(this)
                    && this.try_edit(|table| axis.delete(model, table, cell, gaps, orphans))
            };
            if !axis.pointers.is_empty() && length(self) > 0 {
                let used = axis.used(model, self.table(), cell);
                let starts = [0]
                    .into_iter()
                    .chain(used.iter().map(|position| position + 1));
                let unused: Vec<_> = starts
                    .zip(used.iter().copied().chain([length(self)]))
                    .map(|(start, end)| start.max(0)..end)
                    .filter(|gap| !gap.is_empty())
                    .collect();
                delete(self, &unused, Orphans::Move);
            }
            self.cut_chunks(length, |this, chunk| {
                let gaps = [chunk];
                delete(this, &gaps, Orphans::Move)
                    || !axis.pointers.is_empty() && delete(this, &gaps, Orphans::Delete)
            });
        }
    }

    /// Lowers the sizes that count nothing, such as a number of rounds.
    pub(super) fn lower_sizes(&mut self) {
        for (size, cell) in self.size_cells() {
            if !self.model.vars[size].counts
                && self.model.vars[size].is_size
                && cell < self.table().cells(size)
            {
                self.lower_together(&[(size, cell)]);
            }
        }
    }

    /// Deletes a row and adds its amount to another, or deletes two rows that only go together, as
    /// brackets do. True if the input became smaller.
    pub(super) fn merge_rows(&mut self) -> bool {
        let model = self.model;
        let lists: Vec<ScopeId> = (1..model.scopes.len())
            .filter(|&scope| self.is_list(scope))
            .collect();
        lists.into_iter().any(|scope| {
            let rows = self.table().len(scope);
            let is_amount = |&var: &VarId| model.vars[var].is_number() && !model.vars[var].counts;
            let amounts: Vec<VarId> = model.scopes[scope]
                .vars
                .iter()
                .copied()
                .filter(is_amount)
                .collect();
            let has_letters = model.scopes[scope]
                .vars
                .iter()
                .any(|&var| matches!(model.vars[var].kind, Kind::Letter(_)));
            let pairs = (1..rows)
                .flat_map(|distance| (distance..rows).rev().map(move |row| (row, row - distance)));
            self.limited(if has_letters { 24 } else { 10 }, |this| {
                pairs.take(400).any(|(gone, other)| {
                    let merged = |table: &mut crate::spec::Table| {
                        amounts.iter().for_each(|&var| {
                            table.set(var, other, table.get(var, other) + table.get(var, gone))
                        });
                        edit::delete_rows(model, table, scope, |row| row == gone);
                    };
                    amounts.len() == 1 && this.try_edit(merged)
                        || rows > 2
                            && this.try_edit(|table| {
                                edit::delete_rows(model, table, scope, |row| {
                                    row == gone || row == other
                                })
                            })
                })
            })
        })
    }
}
