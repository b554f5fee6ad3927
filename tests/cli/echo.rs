//! Judging many small programs at once on the simplest problem: print the number that was read.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Ran, Workspace};

pub const PROBLEM: &str = "--spec 'n | 1 <= n <= 9' --reference cmd:cat --seed 1 --no-save";

/// The results of a hunt, by the solutions' names.
pub struct Results(BTreeMap<String, Value>);

/// Hunts the named files. The locale is the one in which tools fail most.
pub fn hunt<S: AsRef<str>>(
    here: &Workspace,
    names: impl IntoIterator<Item = S>,
    flags: &str,
) -> Results {
    let mut command = here.command(&format!("hunt {PROBLEM} --cases 30 --json {flags}"));
    names.into_iter().for_each(|name| _ = command.arg(name.as_ref()));
    let results = Ran::of(command.env("LC_ALL", "C")).results();
    Results(
        results
            .into_iter()
            .map(|result| (result["solution"].as_str().unwrap().into(), result))
            .collect(),
    )
}

/// Writes the files and hunts them.
pub fn hunt_files(files: &[(&str, &str)], flags: &str) -> Results {
    let here = Workspace::new();
    for (name, source) in files {
        here.write(name, source);
    }
    hunt(&here, files.iter().map(|(name, _)| name), flags)
}

impl Results {
    pub fn of(&self, name: &str) -> &Value {
        &self.0[name]
    }

    #[track_caller]
    pub fn assert_verdict(&self, name: &str, verdict: &str) {
        assert_eq!(self.of(name)["verdict"], verdict, "{:#}", self.of(name));
    }

    pub fn notes(&self, name: &str) -> String {
        self.of(name)["notes"].to_string()
    }
}
