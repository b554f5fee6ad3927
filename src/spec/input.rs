//! A valid input, and the one definition of "simpler".

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::model::{Kind, Model, VarId};
#[cfg(feature = "cli")]
use super::solve::Chooser;
use super::table::Table;
use super::validate::Violation;
use super::write::Step;

/// An input that keeps every promise of its spec. It prints as its text.
#[derive(Clone)]
pub(crate) struct Input {
    model: Arc<Model>,
    table: Table,
}

/// How large an input is. The lesser is the simpler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Measure {
    pub tokens: u64,
    /// The length of all strings together.
    pub letters: u64,
    /// The sum of the size variables, without their signs.
    pub sizes: u128,
}

/// One integer of an input, with its bounds there.
#[cfg(feature = "cli")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub name: String,
    /// Counted from 1.
    pub line: usize,
    pub value: i128,
    pub low: i128,
    pub high: i128,
    pub is_size: bool,
}

impl Input {
    /// The only way to make one, so that every `Input` is valid.
    pub(crate) fn new(model: &Arc<Model>, mut table: Table) -> Result<Input, Violation> {
        model.validate(&mut table)?;
        Ok(Input { model: Arc::clone(model), table })
    }

    pub(super) fn validated(model: &Arc<Model>, table: Table) -> Input {
        Input { model: Arc::clone(model), table }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// The clean form: single spaces between tokens, and a newline after every line.
    pub(crate) fn text(&self) -> String {
        self.model.text(&self.table)
    }

    pub(crate) fn measure(&self) -> Measure {
        let rows = |scope| self.table.len(scope) as u64;
        let vars = || self.model.vars.iter().enumerate();
        let sizes =
            vars().filter(|(_, about)| about.is_size).flat_map(|(var, _)| self.table.column(var));
        Measure {
            tokens: self
                .model
                .scopes
                .iter()
                .enumerate()
                .map(|(id, scope)| rows(id) * scope.tokens)
                .sum(),
            letters: vars()
                .filter(|(_, about)| matches!(about.kind, Kind::Letter(_)))
                .map(|(_, about)| rows(about.scope))
                .sum(),
            sizes: sizes.map(i128::unsigned_abs).fold(0, u128::saturating_add),
        }
    }

    /// By measure, then by simpler values from the left.
    pub(crate) fn compare(&self, other: &Input) -> Ordering {
        self.measure().cmp(&other.measure()).then_with(|| self.compare_values(other))
    }

    /// Up to the first value that differs the two have one shape, so one walk serves both.
    fn compare_values(&self, other: &Input) -> Ordering {
        let model = self.model();
        let compare = |var, row| {
            model
                .simplicity(var, self.table.get(var, row))
                .cmp(&model.simplicity(var, other.table.get(var, row)))
        };
        let mut order = Ordering::Equal;
        model.walk(&self.table, |step| {
            let (Step::Cell(var, row) | Step::Choice(var, row)) = step else {
                return;
            };
            order = order.then_with(|| compare(var, row));
            if let Some((letters, _)) = model.vars[var].text() {
                let rows = self.table.rows(model.vars[letters].scope, row);
                order = rows.fold(order, |order, row| order.then_with(|| compare(letters, row)));
            }
        });
        order
    }

    /// The cells of the variables that `wanted` picks, in reading order, with their lines.
    pub(crate) fn cells(&self, wanted: impl Fn(VarId) -> bool) -> Vec<(VarId, usize, usize)> {
        let (mut cells, mut line) = (Vec::new(), 1);
        self.model.walk(&self.table, |step| match step {
            Step::Cell(var, row) if wanted(var) => cells.push((var, row, line)),
            Step::LineEnd => line += 1,
            _ => {}
        });
        cells
    }
}

#[cfg(feature = "cli")]
impl Input {
    /// Each size variable with its largest value.
    pub(crate) fn sizes(&self) -> Vec<(String, i128)> {
        let sizes = self.model.vars.iter().enumerate().filter(|(_, about)| about.is_size);
        sizes
            .filter_map(|(var, about)| Some((about.name.clone(), self.table.column(var).max()?)))
            .collect()
    }

    fn integer_cells(&self) -> Vec<(VarId, usize, usize)> {
        self.cells(|var| matches!(self.model.vars[var].kind, Kind::Integer))
    }

    /// Each integer, in reading order.
    pub(crate) fn slots(&self) -> Vec<Slot> {
        let mut chooser = Chooser::new(&self.model);
        let slot = |(var, row, line): (VarId, usize, usize)| {
            let (about, bounds) =
                (&self.model.vars[var], chooser.visit(&self.table, var, row).hull());
            let (name, value) = (about.name.clone(), self.table.get(var, row));
            Slot { name, line, value, low: bounds.low, high: bounds.high, is_size: about.is_size }
        };
        self.integer_cells().into_iter().map(slot).collect()
    }

    /// This input with only one integer changed, if that is valid.
    pub(crate) fn with_value(&self, slot: usize, value: i128) -> Option<Input> {
        let &(var, row, _) = self.integer_cells().get(slot)?;
        let mut table = self.table.clone();
        table.set(var, row, value);
        self.model.bounds[var].contains(value).then(|| Input::new(&self.model, table).ok())?
    }
}

impl Model {
    /// Lower is simpler: 0, 1, -1, 2 and so on, or the order of the pattern's letters.
    pub(crate) fn simplicity(&self, var: VarId, value: i128) -> u128 {
        match self.alphabet(var).iter().position(|&letter| letter as i128 == value) {
            Some(position) => position as u128,
            None => value.unsigned_abs().saturating_mul(2) - u128::from(value > 0),
        }
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Input) -> bool {
        if Arc::ptr_eq(&self.model, &other.model) {
            self.table == other.table
        } else {
            self.text() == other.text()
        }
    }
}

impl Eq for Input {}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.text()).finish()
    }
}
