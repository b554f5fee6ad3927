//! `counterex hunt`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};

use super::flags::{BudgetFlags, FindingFlags, InputFlags, JudgeFlags, ReportFlags};
use super::setup::{self, ProblemOperand};
use super::{Exit, watch};
use crate::builtin;
use crate::drafting::{Drafting, UNCONFIRMED};
use crate::editor::cph;
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::hunt::Settings;
use crate::outcome::Outcome;
use crate::problem::{Problem, problem_beside};
use crate::process::interrupt;
use crate::report::claims;
use crate::report::console::Console;
use crate::report::files::Page;
use crate::source::Strategy;
use crate::text::printable_line;

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex hunt boj:1753 mine.cpp
  counterex hunt mine.cpp --watch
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
    /// How to look for a failing input [default: guided]
    #[arg(long, value_name = "HOW", help_heading = "Inputs")]
    search: Option<Search>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    finding: FindingFlags,
    /// Skip the samples and the corpus
    #[arg(long, help_heading = "Corpus")]
    no_replay: bool,
    /// Hunt again on each save, the last counterexample first
    #[arg(long, help_heading = "Editors")]
    watch: bool,
    /// Add each counterexample to the tests that the cph extension keeps for its solution
    #[arg(long, help_heading = "Editors")]
    cph: bool,
    #[command(flatten)]
    report: ReportFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Search {
    /// Learn from the branches, comparisons and steps of the programs
    Guided,
    /// Build no probes and no sanitizers
    Blind,
    /// Only small uniform inputs, as a hand-written stress test has
    Uniform,
}

/// A problem, and the solutions that were named for it.
type Target = (Problem, Vec<String>);

impl Hunt {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        self.report.files().check_places()?;
        if !self.watch {
            let outcomes = self.hunt(&self.targets()?, &[], console)?;
            return setup::report(&outcomes, &self.report, Page::Boards, console);
        }
        let files: Vec<PathBuf> = self.targets()?.iter().flat_map(watch::files_of).collect();
        if files.is_empty() {
            return Err(Error::usage("--watch has no file to watch; name a solution's source"));
        }
        let mut last = Vec::new();
        Err(watch::rounds(&files, console, |console| {
            let outcomes = self.hunt(&self.targets()?, &last, console)?;
            let found = outcomes.iter().filter_map(|outcome| outcome.counterexample.as_ref());
            let found: Vec<String> = found.map(|example| example.input.clone()).collect();
            if !found.is_empty() {
                last = found;
            }
            setup::report(&outcomes, &self.report, Page::Boards, console).map(drop)
        }))
    }

    fn targets(&self) -> Result<Vec<Target>> {
        let flags = &self.judge.problem;
        let load = |name: &str| Problem::load(Some(name), &flags.overrides());
        if self.problem.is_absent(flags) {
            builtin::all().iter().map(|builtin| Ok((load(builtin.name)?, Vec::new()))).collect()
        } else if let Some(first) = self.problem.lone_solution(flags) {
            let solutions = [&[first.to_owned()], &self.solutions[..]].concat();
            Ok(vec![(load(&problem_beside(Path::new(first))?)?, solutions)])
        } else {
            Ok(vec![self.problem.load(&self.solutions, flags)?])
        }
    }

    fn hunt(
        &self,
        targets: &[Target],
        first: &[String],
        console: &Console,
    ) -> Result<Vec<Outcome>> {
        let has_cph_file = |name: &String| cph::file_of(Path::new(name)).is_some();
        let named: Vec<String> = targets.iter().flat_map(|(_, named)| named.clone()).collect();
        if self.cph && !named.iter().any(has_cph_file) {
            return Err(Error::usage(format!(
                "--cph: cph has no tests for {}; create the problem in the editor first",
                named.first().map_or("the problem's own solutions", String::as_str)
            )));
        }
        let settings = Settings {
            strategy: match self.search {
                None | Some(Search::Guided) => Strategy::Guided,
                Some(Search::Blind) => Strategy::Blind,
                Some(Search::Uniform) => Strategy::Uniform,
            },
            replay: !self.no_replay,
            explain: !self.report.no_explain,
            mend: self.report.mend(true)?,
            first_inputs: first.to_vec(),
            first_solution: named.first().cloned(),
            ..Settings::from_flags(&self.judge, &self.finding, &self.inputs, &self.budget)
        };
        let mut outcomes = Vec::new();
        for (problem, named) in targets.iter().take_while(|_| !interrupt::requested()) {
            // That another program answers a guessed input is the only sign that it is legal.
            let has_a_witness = problem.reference.is_some() || named.len() > 1;
            let drafting = if has_a_witness { Drafting::FromSamplesToo } else { settings.drafting };
            let settings = Settings { drafting, ..settings.clone() };
            let found = setup::with_hunt(
                problem,
                &self.judge,
                &settings,
                &self.inputs.limit,
                console,
                |hunt| match named.is_empty() && !problem.claims.is_empty() {
                    true => verify_package(hunt, console),
                    false => hunt.search(&setup::solutions_or(hunt, named, &problem.solutions)?),
                },
            );
            match found {
                Err(Error::Interrupted) if !outcomes.is_empty() => break,
                found => outcomes.extend(found?),
            }
        }
        outcomes.iter().filter(|_| self.cph).for_each(|outcome| add_to_cph(outcome, console));
        Ok(outcomes)
    }
}

/// cph's answers are read back as a sample's, so a majority's answer is not written there.
fn add_to_cph(outcome: &Outcome, console: &Console) {
    let file = cph::file_of(Path::new(&outcome.solution));
    let Some((file, example)) = file.zip(outcome.counterexample.as_ref()) else { return };
    if example.input.len() > cph::LONGEST_INPUT {
        return console.warn("the counterexample is too long for cph's panel, and was not added");
    } else if outcome.assumed.iter().flatten().any(|doubt| doubt == UNCONFIRMED) {
        return console.warn("the counterexample may be illegal, and was not added to cph's tests");
    }
    let answer = example.expected.as_deref().filter(|_| example.answers.is_empty());
    match cph::add_test(&file, &example.input, answer.unwrap_or_default()) {
        Ok(true) => console
            .step(&format!("Added to cph's tests for {}\n", printable_line(&outcome.solution))),
        Ok(false) => {}
        Err(error) => console.warn(&error.to_string()),
    }
}

fn verify_package(hunt: &crate::hunt::Hunt, console: &Console) -> Result<Vec<Outcome>> {
    let outcomes = hunt.verify_package()?;
    console.prose(&claims::summary(&outcomes, hunt.parts.problem.claims.len(), console.width()));
    Ok(outcomes)
}
