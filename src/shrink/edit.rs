//! Edits that several passes share.

use crate::spec::{Cursor, Model, ScopeId, Table, VarId};

/// Deletes the rows of `scope` that `doomed` picks, and lowers the size that counts them.
pub(super) fn delete_rows(
    model: &Model,
    table: &mut Table,
    scope: ScopeId,
    doomed: impl Fn(usize) -> bool,
) {
    table.retain(model, scope, |row| !doomed(row));
    recount(model, table, scope);
}

/// Solves a count such as `n-1` or `2*N` for its size, wherever it differs from the rows that are there.
pub(super) fn recount(model: &Model, table: &mut Table, scope: ScopeId) {
    let (count, parent) = (&model.scopes[scope].count, model.scopes[scope].parent);
    let Some(size) =
        count.vars().into_iter().filter(|&var| model.vars[var].aggregate().is_none()).max()
    else {
        return;
    };
    let mut cursor = Cursor::new(model);
    let mut solved = None;
    for parent_row in 0..table.len(parent) {
        cursor.seek(table, parent, parent_row);
        let (cell, rows) =
            (cursor.row(model.vars[size].scope), table.rows(scope, parent_row).len() as i128);
        if solved == Some(cell) || cursor.value(table, count) == Ok(rows) {
            continue;
        }
        let bounds = model.bounds[size];
        let (mut low, mut high) = (bounds.low, bounds.high);
        while low < high {
            let middle = high - (high - low) / 2;
            table.set(size, cell, middle);
            if cursor.value(table, count).is_ok_and(|count| count <= rows) {
                low = middle
            } else {
                high = middle - 1
            }
        }
        table.set(size, cell, low);
        solved = Some(cell);
    }
}

/// Replaces the values in some rows of some columns by their common ranks, from `first`. Equal values stay equal.
pub(super) fn rank(
    table: &mut Table,
    vars: &[VarId],
    rows: impl Iterator<Item = usize> + Clone,
    first: i128,
) {
    let own_rows = |cells: usize| rows.clone().take_while(move |&row| row < cells);
    let mut values = Vec::new();
    for &var in vars {
        values.extend(own_rows(table.cells(var)).map(|row| table.get(var, row)));
    }
    values.sort_unstable();
    values.dedup();
    for &var in vars {
        for row in own_rows(table.cells(var)) {
            table.set(
                var,
                row,
                first + values.partition_point(|&value| value < table.get(var, row)) as i128,
            );
        }
    }
}
