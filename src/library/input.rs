//! A valid input, readable as text or by variable name.

use std::any::type_name;
use std::fmt;
use std::str::FromStr;

use crate::spec::{self, VarId};

/// An input that keeps every promise of its spec. It prints as its text.
#[derive(Clone, PartialEq, Eq)]
pub struct Input(pub(super) spec::Input);

impl Input {
    /// The input with single spaces between tokens, and a newline after every line.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// The value of a variable that stands once.
    ///
    /// # Panics
    ///
    /// If the spec has no such variable, if it does not stand exactly once, or if it is no `T`.
    #[track_caller]
    pub fn get<T: FromStr>(&self, name: &str) -> T {
        match <[T; 1]>::try_from(self.all(name)) {
            Ok([value]) => value,
            Err(values) => panic!("`{name}` has {} values, so read it with `all`", values.len()),
        }
    }

    /// Every value of a variable, in reading order.
    ///
    /// # Panics
    ///
    /// If the spec has no such variable, or if a value is no `T`.
    #[track_caller]
    pub fn all<T: FromStr>(&self, name: &str) -> Vec<T> {
        self.groups(name).into_iter().flatten().collect()
    }

    /// The values of a variable, split by what repeats around it: the rows of a grid, or the
    /// array of each case. A variable in a branch of `one of` has a group for every line, empty
    /// where the line took another branch.
    ///
    /// # Panics
    ///
    /// If the spec has no such variable, or if a value is no `T`.
    #[track_caller]
    pub fn groups<T: FromStr>(&self, name: &str) -> Vec<Vec<T>> {
        let (model, table) = (self.0.model(), self.0.table());
        let mut groups: Vec<Vec<T>> = Vec::new();
        // The branches of a `one of` may share a name, each with a variable of its own.
        for var in self.variables(name) {
            let scope = model.vars[var].scope;
            let rows: Vec<_> = match scope {
                spec::ROOT => std::iter::once(0..1).collect(),
                _ => (0..table.opened(scope)).map(|parent| table.rows(scope, parent)).collect(),
            };
            groups.resize_with(groups.len().max(rows.len()), Vec::new);
            for (group, rows) in groups.iter_mut().zip(rows) {
                for token in rows.map(|row| model.token(table, var, row)) {
                    let Ok(value) = token.parse() else {
                        panic!("`{name}` is {token}, which is no {}", type_name::<T>());
                    };
                    group.push(value);
                }
            }
        }
        groups
    }

    #[track_caller]
    fn variables(&self, name: &str) -> Vec<VarId> {
        let vars = self.0.model().vars.iter().enumerate();
        let is_letter = |kind: &spec::Kind| matches!(kind, spec::Kind::Letter(_));
        let found: Vec<VarId> = vars
            .filter(|(_, var)| var.name == name && !is_letter(&var.kind))
            .map(|(id, _)| id)
            .collect();
        assert!(!found.is_empty(), "the spec has no variable `{name}`");
        found
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
