//! Finds a problem's parts in a folder: one of ours, an ICPC package or a testcase.ac folder.

mod files;
mod icpc;
mod icpc_tests;
mod native;
mod scaffold;
mod testcase_ac;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::judge::Convention;
use crate::judge::compare::Comparison;

pub(crate) use scaffold::scaffold;

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub name: String,
    pub spec: Option<PathBuf>,
    pub reference: Option<Part>,
    pub generators: Vec<Part>,
    /// Programs that print one input whatever the seed, each with its answer file if it has one.
    pub fixed_generators: Vec<(Part, Option<PathBuf>)>,
    pub validators: Vec<Part>,
    /// With its convention, where the folder says which it follows.
    pub checker: Option<(Part, Option<Convention>)>,
    /// The problem has many right answers but no checker, so comparing would fail right programs.
    pub lacks_checker: bool,
    /// Samples come first.
    pub tests: Vec<TestFile>,
    /// Programs that must pass.
    pub solutions: Vec<Part>,
    pub wrong: Vec<Part>,
    pub time_limit: TimeLimit,
    pub memory_mb: Option<u64>,
    pub comparison: Comparison,
    pub includes: Vec<PathBuf>,
    /// Everything in the folder that is left unused, and why.
    pub notes: Vec<String>,
    pub no_input: bool,
}

/// One of a problem's programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    /// A file, or a folder of sources.
    pub path: PathBuf,
    pub language: Option<String>,
    pub args: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TestFile {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub is_sample: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum TimeLimit {
    #[default]
    Unstated,
    Stated(Duration),
    /// A multiple of the slowest accepted solution's time.
    TimesSlowest(f64),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LayoutError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
    #[error("{}: {reason}", path.display())]
    Invalid { path: PathBuf, reason: String },
    #[error("{}: {feature} are not supported", path.display())]
    Unsupported { path: PathBuf, feature: String },
    #[error(
        "{} is no problem folder: it has no input.spec, generator, reference, samples, \
         problem.toml, problem.yaml or correct* file (`counterex new` starts one)",
        .0.display()
    )]
    NoProblem(PathBuf),
    #[error("{} exists already, so nothing was written", .0.display())]
    Exists(PathBuf),
}

impl Layout {
    /// Looks at names and settings only; no program is run.
    pub(crate) fn read(folder: &Path) -> Result<Self, LayoutError> {
        let entries = files::list(folder)?;
        let has = |name: &str| folder.join(name).exists();
        let is_native = has(native::SETTINGS)
            || (entries.iter()).any(|path| files::stem(path).eq_ignore_ascii_case("reference"));
        let mut layout = if is_native {
            native::read(folder, &entries)?
        } else if has(icpc::SETTINGS) || (has("data") && has("submissions")) {
            icpc::read(folder)?
        } else if testcase_ac::recognises(&entries) {
            testcase_ac::read(folder, &entries)?
        } else if has("problem.xml") {
            return Err(LayoutError::unsupported(folder, "Polygon packages"));
        } else {
            native::read(folder, &entries)?
        };
        if layout.spec.is_none() {
            layout.spec = native::find_spec(folder, &entries)?;
        }
        if layout.spec.is_none()
            && layout.reference.is_none()
            && layout.generators.is_empty()
            && layout.tests.is_empty()
            && layout.name.is_empty()
        {
            return Err(LayoutError::NoProblem(folder.to_owned()));
        }
        if layout.name.is_empty() {
            layout.name = files::folder_name(folder);
        }
        layout.tests.sort_by_key(|test| !test.is_sample);
        Ok(layout)
    }
}

impl Part {
    pub(crate) fn at(path: PathBuf) -> Self {
        Self { path, language: None, args: Vec::new() }
    }
}

impl TimeLimit {
    fn of_seconds(seconds: f64, file: &Path) -> Result<Self, LayoutError> {
        if (0.001..=3600.0).contains(&seconds) {
            return Ok(Self::Stated(Duration::from_secs_f64(seconds)));
        }
        let reason = format!("a time limit of {seconds} s is not between 0.001 and 3600 s");
        Err(LayoutError::invalid(file, reason))
    }
}

fn memory_limit(megabytes: f64, file: &Path) -> Result<u64, LayoutError> {
    if (1.0..=1_048_576.0).contains(&megabytes) {
        return Ok(megabytes as u64);
    }
    let reason = format!("a memory limit of {megabytes} MB is not between 1 and 1048576 MB");
    Err(LayoutError::invalid(file, reason))
}

fn tolerance(error: f64, file: &Path) -> Result<f64, LayoutError> {
    if error.is_finite() && error >= 0.0 {
        return Ok(error);
    }
    let reason = format!("a tolerance must be a number from 0 up, not {error}");
    Err(LayoutError::invalid(file, reason))
}

impl LayoutError {
    fn invalid(path: &Path, reason: impl Into<String>) -> Self {
        Self::Invalid { path: path.to_owned(), reason: reason.into() }
    }

    fn unsupported(path: &Path, feature: impl Into<String>) -> Self {
        Self::Unsupported { path: path.to_owned(), feature: feature.into() }
    }
}
