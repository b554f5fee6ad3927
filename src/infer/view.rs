//! An input seen through a model: its columns, and the dimensions along which it can be cut.

use std::collections::BTreeMap;

use super::grammar::{Column, Extent, Grammar, Item, Items, Reading};
use super::profile::{Profile, Values};
use super::table::{Cell, Table};

/// A grammar, with what the examples show when they are read by it.
pub(super) struct Model {
    pub grammar: Grammar,
    profile: Profile,
}

impl Model {
    pub fn learn(grammar: Grammar, examples: &[Table]) -> Self {
        let readings: Vec<_> =
            (examples.iter()).filter_map(|table| Some((table, grammar.read(table)?))).collect();
        let profile = Profile::learn(&readings);
        Self { grammar, profile }
    }
}

/// A size with all that depends on it: `n`, the arrays of length `n`, and the numbers up to `n`.
#[derive(Default)]
pub(super) struct Dimension {
    /// None for a list or string that simply ends.
    pub counter: Option<Cell>,
    pub len: usize,
    pub extents: Vec<usize>,
    /// Each with the number that it gives the first position.
    pub pointers: Vec<(Cell, i128)>,
}

pub(super) struct View<'a> {
    pub table: Table<'a>,
    pub extents: Vec<Extent>,
    /// Outermost first.
    pub dimensions: Vec<Dimension>,
    /// Every cell but terminators and those that count something, by column, in reading order.
    pub columns: Vec<(&'a Values, Vec<Cell>)>,
    owners: Vec<Option<Item>>,
    by_counter: BTreeMap<Cell, usize>,
}

impl<'a> View<'a> {
    pub fn new(model: &'a Model, text: &'a str) -> Option<Self> {
        let table = Table::new(text);
        let mut reading = model.grammar.read(&table)?;
        add_strings(&table, &model.profile, &mut reading);
        let mut counted = counted_dimensions(&table, &reading);
        let is_counter = |cell: &Cell| counted.contains_key(cell);

        let mut columns: BTreeMap<Column, Vec<Cell>> = BTreeMap::new();
        for cell in (0..table.tokens.len()).filter(|cell| !is_counter(cell)) {
            if let Some(role) = reading.roles[cell] {
                columns.entry(role.column).or_default().push(cell);
            }
        }
        add_pointers(&table, &model.profile, &reading, &mut counted);
        let mut columns: Vec<_> = (columns.into_iter())
            .filter_map(|(column, cells)| Some((model.profile.columns.get(&column)?, cells)))
            .collect();
        columns.sort_by_key(|(_, cells)| cells[0]);

        let open = (reading.extents.iter().enumerate())
            .filter(|(_, extent)| extent.length.is_none())
            .map(|(index, extent)| Dimension {
                len: extent.len(),
                extents: vec![index],
                ..Dimension::default()
            });
        let mut dimensions: Vec<_> = open.chain(counted.into_values()).collect();
        dimensions.sort_by_key(|dimension| {
            (dimension.counter).unwrap_or_else(|| reading.extents[dimension.extents[0]].first_cell)
        });
        let by_counter = (dimensions.iter().enumerate())
            .filter_map(|(index, dimension)| Some((dimension.counter?, index)))
            .collect();
        Some(Self {
            table,
            owners: (reading.roles.iter().map(|role| role.as_ref()?.owner)).collect(),
            extents: reading.extents,
            dimensions,
            columns,
            by_counter,
        })
    }

    pub fn dimension_of(&self, counter: Cell) -> Option<&Dimension> {
        Some(&self.dimensions[*self.by_counter.get(&counter)?])
    }

    pub fn owner(&self, cell: Cell) -> Option<Item> {
        self.owners[cell]
    }
}

/// Makes an extent of each string, tied to the size that gives its length if one does.
fn add_strings(table: &Table, profile: &Profile, reading: &mut Reading) {
    let mut latest: BTreeMap<Column, Cell> = BTreeMap::new();
    for (cell, role) in reading.roles.iter().enumerate() {
        let Some(role) = role else { continue };
        latest.insert(role.column, cell);
        if !(profile.columns.get(&role.column)).is_some_and(|values| values.is_text) {
            continue;
        }
        let characters = table.tokens[cell].chars().count();
        let length = (profile.lengths.get(&role.column))
            .and_then(|(size, form)| Some(form.of(*latest.get(size)?)))
            .filter(|formula| formula.value(|cell| table.count(cell)) == Some(characters));
        if length.is_some() || characters > 1 {
            reading.extents.push(Extent {
                length,
                first_cell: cell,
                items: Items::Characters(characters),
            });
        }
    }
}

fn dimension_at(table: &Table, counter: Cell) -> Dimension {
    Dimension {
        counter: Some(counter),
        len: table.count(counter).unwrap_or(0),
        ..Dimension::default()
    }
}

fn counted_dimensions(table: &Table, reading: &Reading) -> BTreeMap<Cell, Dimension> {
    let mut dimensions = BTreeMap::new();
    for (index, extent) in reading.extents.iter().enumerate() {
        for counter in (extent.length.iter()).flat_map(|length| [length.first, length.second]) {
            let dimension =
                (dimensions.entry(counter)).or_insert_with(|| dimension_at(table, counter));
            if dimension.extents.last() != Some(&index) {
                dimension.extents.push(index);
            }
        }
    }
    dimensions
}

/// A size that counts nothing is still a dimension if numbers point into it, like a board's width.
fn add_pointers(
    table: &Table,
    profile: &Profile,
    reading: &Reading,
    dimensions: &mut BTreeMap<Cell, Dimension>,
) {
    // Later counts are met later, so here `dimensions` holds only those that have extents.
    for variable in &reading.variables {
        let Some(size) = reading.roles[variable.cell] else {
            continue;
        };
        let pointers: Vec<(Cell, i128)> = (variable.scope.clone())
            .filter_map(|cell| {
                let column = reading.roles[cell]?.column;
                let base = *profile.pointers.get(&(size.column, column))?;
                (!dimensions.contains_key(&cell)).then_some((cell, base))
            })
            .collect();
        let Some(&(last, _)) = pointers.last() else {
            continue;
        };
        let is_mere_neighbour = size.owner.is_some()
            && table.line_of(last) == table.line_of(variable.cell)
            && !dimensions.contains_key(&variable.cell);
        if !is_mere_neighbour {
            let dimension = dimensions.entry(variable.cell);
            dimension.or_insert_with(|| dimension_at(table, variable.cell)).pointers = pointers;
        }
    }
}
