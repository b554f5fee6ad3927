//! `counterex hunt`

use clap::{Args, ValueHint};

use super::Exit;
use super::flags::{BudgetFlags, FindingFlags, InputFlags, JudgeFlags, ReportFlags};
use super::setup::{self, ProblemOperand};
use crate::builtin;
use crate::error::{Error, Result};
use crate::hunt::Settings;
use crate::problem::Problem;
use crate::process::interrupt;
use crate::report::console::Console;
use crate::report::files::Page;

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex hunt 17143 Main.java
  counterex hunt fireball a.cpp b.py --time 60
  counterex hunt input.spec mine.cpp --reference brute.py
  counterex hunt mine.cpp --generator gen.py --reference brute.cpp")]
pub struct Hunt {
    #[command(flatten)]
    problem: ProblemOperand,
    /// Source files, executables, cmd:COMMAND, solver:NAME or fault:NAME [default: the problem's own]
    #[arg(value_name = "SOLUTION", value_hint = ValueHint::FilePath)]
    solutions: Vec<String>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    finding: FindingFlags,
    /// Skip the samples and the corpus
    #[arg(long, help_heading = "Corpus")]
    no_replay: bool,
    #[command(flatten)]
    report: ReportFlags,
}

impl Hunt {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        self.report.files().check_places()?;
        let flags = &self.judge.problem;
        let problems = if self.problem.is_absent(flags) {
            let load = |builtin: &builtin::Builtin| {
                Ok((Problem::load(Some(builtin.name), &flags.overrides())?, Vec::new()))
            };
            builtin::all().iter().map(load).collect::<Result<_>>()?
        } else {
            vec![self.problem.load(&self.solutions, flags)?]
        };
        let settings = Settings {
            replay: !self.no_replay,
            explain: !self.report.no_explain,
            ..Settings::from_flags(&self.judge, &self.finding, &self.inputs, &self.budget)
        };
        let mut outcomes = Vec::new();
        for (problem, named) in problems.iter().take_while(|_| !interrupt::requested()) {
            let found = setup::with_hunt(
                problem,
                &self.judge,
                &settings,
                &self.inputs.limit,
                console,
                |hunt| hunt.search(&setup::solutions_or(hunt, named, &problem.solutions)?),
            );
            match found {
                Err(Error::Interrupted) if !outcomes.is_empty() => break,
                found => outcomes.extend(found?),
            }
        }
        setup::report(&outcomes, &self.report, Page::Boards, console)
    }
}
