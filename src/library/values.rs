//! Reads an input's values by the names that its spec gives them.

use std::any::type_name;
use std::str::FromStr;

use crate::spec::{Input, Kind, ROOT, VarId};

/// A name is not in the spec, or its values are not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValueError(String);

impl Input {
    /// The value of a variable that stands once, parsed from its token.
    ///
    /// # Errors
    ///
    /// If there is no such variable, it does not stand exactly once, or its token is no `T`.
    pub fn get<T: FromStr>(&self, name: &str) -> Result<T, ValueError> {
        match <[T; 1]>::try_from(self.all(name)?) {
            Ok([only]) => Ok(only),
            Err(values) => Err(ValueError(format!(
                "`{name}` stands {} times in this input, not once",
                values.len()
            ))),
        }
    }

    /// Every value of a variable, in reading order. Branches that share the name all count.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or one of its tokens is no `T`.
    pub fn all<T: FromStr>(&self, name: &str) -> Result<Vec<T>, ValueError> {
        let vars = self.named(name)?;
        self.cells(|var| vars.contains(&var))
            .into_iter()
            .map(|(var, row, _)| self.parsed(var, row))
            .collect()
    }

    /// The values of a variable with a list for each of its arrays or blocks: a grid by rows, or an array by cases.
    ///
    /// # Errors
    ///
    /// As for [`Input::all`], and if branches share the name.
    pub fn groups<T: FromStr>(&self, name: &str) -> Result<Vec<Vec<T>>, ValueError> {
        let [var] = self.named(name)?[..] else {
            return Err(ValueError(format!(
                "several branches have a variable `{name}`, so it has no groups"
            )));
        };
        let (model, table) = (self.model(), self.table());
        let scope = model.vars[var].scope;
        let outer = if scope == ROOT {
            ROOT
        } else {
            model.scopes[scope].parent
        };
        let group = |row| {
            table
                .rows_within(model, scope, outer, row)
                .map(|row| self.parsed(var, row))
                .collect()
        };
        (0..table.len(outer)).map(group).collect()
    }

    fn named(&self, name: &str) -> Result<Vec<VarId>, ValueError> {
        let vars = &self.model().vars;
        let is_written = |var: VarId| {
            !matches!(
                vars[var].kind,
                Kind::Letter(_) | Kind::Branch | Kind::Tally | Kind::Aggregate(_)
            )
        };
        let found: Vec<VarId> = (0..vars.len())
            .filter(|&var| is_written(var) && vars[var].name == name)
            .collect();
        if found.is_empty() {
            Err(ValueError(format!("the spec has no variable `{name}`")))
        } else {
            Ok(found)
        }
    }

    fn parsed<T: FromStr>(&self, var: VarId, row: usize) -> Result<T, ValueError> {
        let (token, name) = (
            self.model().token(self.table(), var, row),
            &self.model().vars[var].name,
        );
        token.parse().map_err(|_| {
            ValueError(format!(
                "{name} = {token} cannot be read as {}",
                type_name::<T>()
            ))
        })
    }
}
