//! The passes that lower values.

use super::Shrinker;
use crate::spec::VarId;

impl Shrinker<'_> {
    pub(super) fn lower_together(&mut self, cells: &[(VarId, usize)]) -> bool {
        let (var, row) = cells[0];
        let (mut good, mut bad) = (self.table().get(var, row), self.model.bounds[var].clamp(0));
        let start = good;
        let set = |this: &mut Self, value| {
            this.try_edit(|table| {
                cells
                    .iter()
                    .for_each(|&(var, row)| table.set(var, row, value))
            })
        };
        if good == bad || set(self, bad) {
            return good != bad;
        }
        while good.abs_diff(bad) > 1 {
            let middle = good.midpoint(bad);
            if set(self, middle) {
                good = middle
            } else {
                bad = middle
            }
        }
        good != start
    }

    pub(super) fn lower_values(&mut self) -> bool {
        let model = self.model;
        let cells = self
            .best
            .cells(|var| !model.vars[var].counts && model.vars[var].is_number());
        self.limited(200, |this| {
            cells.iter().fold(false, |any, &(var, row, _)| {
                row < this.table().cells(var) && this.lower_together(&[(var, row)]) || any
            })
        })
    }
}
