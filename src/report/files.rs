//! The report files that `--html`, `--csv` and `--junit` ask for.

use std::fs;
use std::path::{Path, PathBuf};

use super::outcome_text::simulation_of;
use super::trace_html::{self, TracePage};
use super::{check_html, csv, junit};
use crate::error::{Error, Result};
use crate::outcome::Outcome;

pub struct ReportFiles {
    pub html: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub junit: Option<PathBuf>,
}

/// What the page is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    /// The boards of the counterexamples, where the problem has boards.
    Boards,
    Table,
}

impl ReportFiles {
    /// Finds a mistyped folder before the work is done rather than after.
    pub fn check_places(&self) -> Result<()> {
        for path in [&self.html, &self.csv, &self.junit].into_iter().flatten() {
            let folder = path.parent().unwrap_or(Path::new("")).join(".");
            if path.is_dir() {
                return Err(Error::unwritable(path, "it is a folder"));
            } else if !folder.is_dir() {
                return Err(Error::unwritable(path, "its folder does not exist"));
            }
        }
        Ok(())
    }

    /// Tries every file, even if one fails.
    pub fn write(&self, outcomes: &[Outcome], page: Page) -> Result<()> {
        let written = [
            self.html.as_ref().map(|path| write(path, &html(outcomes, page))),
            self.csv.as_ref().map(|path| write(path, &csv::render(outcomes))),
            self.junit.as_ref().map(|path| write(path, &junit::render(outcomes))),
        ];
        written.into_iter().flatten().collect()
    }
}

pub fn write(path: &Path, contents: &str) -> Result<()> {
    fs::write(path, contents).map_err(|error| Error::unwritable(path, error))
}

fn html(outcomes: &[Outcome], page: Page) -> String {
    let board = |outcome: &Outcome| {
        let (builtin, fault) = simulation_of(outcome)?;
        let example = outcome.counterexample.as_ref()?;
        Some(TracePage {
            builtin,
            title: format!("{}: {}", outcome.solution, outcome.verdict.name()),
            input: example.input.clone(),
            fault,
            expected: example.expected.clone(),
            actual: Some(example.actual.clone()),
        })
    };
    let boards: Vec<TracePage> = outcomes.iter().filter_map(board).collect();
    if page == Page::Boards && !boards.is_empty() {
        trace_html::render(&boards)
    } else {
        check_html::render(outcomes)
    }
}
