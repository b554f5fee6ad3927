//! Neighbours of an input: some cells blanked or changed, for the builder to complete.

use super::limit::is_sized;
use crate::random::Random;
use crate::spec::{BLANK, Kind, Model, Table, VarId};

/// Makes one random change to a table, which may leave it invalid or partly blank.
pub(super) fn disturb(model: &Model, table: &mut Table, random: &mut Random) {
    let is_free = |&var: &VarId| {
        model.vars[var].aggregate().is_none()
            && table.cells(var) > 0
            && model.bounds[var].width() > 1
    };
    let vars: Vec<VarId> = (0..model.vars.len()).filter(is_free).collect();
    if vars.is_empty() {
        return;
    }
    let var = random.pick(&vars);
    let (cells, bounds) = (table.cells(var), model.bounds[var]);
    let row = random.index(cells);
    let value = table.get(var, row);
    if is_sized(model, var) && value != BLANK {
        let step = 1 + random.magnitude(value.abs() / 2 + 1);
        return table.set(
            var,
            row,
            bounds.clamp(random.pick(&[
                value - 1,
                value + 1,
                value - step,
                value + step,
                value + step,
            ])),
        );
    }
    let is_number = !matches!(model.vars[var].kind, Kind::Letter(_)) && value != BLANK;
    match random.index(8) {
        0 | 1 => (0..cells).for_each(|row| table.set(var, row, BLANK)),
        2 => (row..row + 1 + random.index(cells - row)).for_each(|row| table.set(var, row, BLANK)),
        3 => (0..cells).for_each(|row| table.set(var, row, value)),
        4 if is_number => {
            let shift = random.pick(&[-1, 1]) * (1 + random.magnitude(bounds.width().min(1 << 20)));
            for row in 0..cells {
                let old = table.get(var, row);
                table.set(var, row, if old == BLANK { old } else { bounds.clamp(old + shift) });
            }
        }
        5 => {
            table.sort(var, 0..cells);
            if random.one_in(2) {
                table.reverse(var, 0..cells);
            }
        }
        6 => table.swap(var, row, random.index(cells)),
        _ => table.set(var, row, BLANK),
    }
}
