//! `counterex gen`

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::json;

use super::Exit;
use super::flags::{self, BudgetFlags, FindingFlags, InputFlags, JudgeFlags, ProblemFlags};
use super::setup::{self, ProblemOperand};
use crate::error::{Error, Result};
use crate::hunt::{self, Settings, Shard};
use crate::problem::{Case, Duty};
use crate::report::console::Console;
use crate::text::{counted, printable_line};

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex gen fireball --size tiny
  counterex gen input.spec --count 100 --out tests --seed 7")]
pub struct Generate {
    #[command(flatten)]
    problem: ProblemOperand,
    /// How many inputs to write
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// The folder for the files *.in
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Makes the inputs repeatable [default: random]
    #[arg(long, value_name = "N", help_heading = "Inputs")]
    seed: Option<u64>,
    /// Take part I of N disjoint parts of the seed's inputs
    #[arg(long, value_name = "I/N", value_parser = flags::shard, help_heading = "Inputs")]
    shard: Option<Shard>,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    flags: ProblemFlags,
}

impl Generate {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        if self.count > 1 && self.out.is_none() {
            return Err(Error::usage("--count needs --out, the folder for the files"));
        }
        let problem = self.problem.load_alone(&self.flags)?;
        let jury = setup::jury(&problem, Duty::Generate, &self.flags, &self.inputs.limit, console)?;
        let budget = BudgetFlags { cases: Some(u64::MAX), shard: self.shard, time: None };
        let mut settings = Settings::from_flags(
            &JudgeFlags::default(),
            &FindingFlags::default(),
            &self.inputs,
            &budget,
        );
        settings.seed = self.seed.unwrap_or(settings.seed);
        let seed = settings.seed;
        if self.seed.is_none() {
            console.aside(&format!("seed {seed}\n"));
        }
        let mut cases = hunt::generated_cases(&jury, &settings)?;
        let Some(folder) = &self.out else {
            let text = cases()?.text;
            console.data(&text, || json!({ "seed": seed, "input": text }));
            return Ok(Exit::Clean);
        };
        fs::create_dir_all(folder).map_err(|error| Error::unwritable(folder, error))?;
        let digits = self.count.to_string().len().max(4);
        let mut files = Vec::new();
        for number in 1..=self.count {
            let path = write(folder, &format!("{number:0digits$}"), seed, &cases()?)?;
            files.push(path.to_string_lossy().into_owned());
        }
        let place = printable_line(&folder.to_string_lossy());
        let text = || format!("Wrote {} to {place}.\n", counted(self.count, "input"));
        console.result(text, || json!({ "seed": seed, "files": files }));
        Ok(Exit::Clean)
    }
}

/// Writes `<number>.in`, or a longer name if that holds some other input.
fn write(folder: &Path, number: &str, seed: u64, case: &Case) -> Result<PathBuf> {
    let mut path = folder.join(format!("{number}.in"));
    if fs::read(&path).is_ok_and(|old| old != case.text.as_bytes()) {
        path = folder.join(format!("{number}-{seed}-{}.in", crate::corpus::id_of(&case.text)));
    }
    crate::report::files::write(&path, &case.text).map(|()| path)
}
