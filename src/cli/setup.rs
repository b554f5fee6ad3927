//! From operands and flags to a problem, its parts and a hunt.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::flags::{
    BudgetFlags, CorpusFlags, FindingFlags, InputFlags, JudgeFlags, ProblemFlags, ReportFlags,
    RunFlags,
};
use super::{Exit, catalogue};
use crate::corpus::Corpus;
use crate::drafting::Drafting;
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::hunt::{Hunt, Rerun, Settings, Setup, Shard};
use crate::language::Toolbox;
use crate::outcome::Outcome;
use crate::parts::{Need, Parts};
use crate::problem::layout::Layout;
use crate::problem::{Case, Origin, Problem, ProgramRef};
use crate::process::{interrupt, sandbox_available};
use crate::report::console::Console;
use crate::report::files::Page;
use crate::report::{json, table};
use crate::run::{BuildFlags, Builder};
use crate::schedule::Budget;
use crate::source::Strategy;
use crate::text;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);

pub const NO_SANDBOX_HERE: &str =
    "this system cannot provide the sandbox (`counterex doctor` says why)";

#[derive(Args)]
pub struct ProblemOperand {
    /// A number such as boj:1753, a built-in problem, a statement, a .spec file or a folder; left out with --spec or --generator
    #[arg(value_hint = ValueHint::AnyPath)]
    problem: Option<String>,
}

impl ProblemOperand {
    pub fn is_absent(&self, flags: &ProblemFlags) -> bool {
        self.problem.is_none() && flags.spec.is_none() && flags.generator.is_none()
    }

    /// The problem, and the operands that are not its name.
    pub fn load(&self, others: &[String], flags: &ProblemFlags) -> Result<(Problem, Vec<String>)> {
        let may_be_left_out = flags.spec.is_some() || flags.generator.is_some();
        let name =
            self.problem.as_deref().filter(|word| !may_be_left_out || Problem::is_named_by(word));
        let first = self.problem.iter().filter(|_| name.is_none());
        Ok((catalogue::load(name, &flags.overrides())?, first.chain(others).cloned().collect()))
    }

    /// The problem of a command that takes no other operand.
    pub fn load_alone(&self, flags: &ProblemFlags) -> Result<Problem> {
        catalogue::load(self.problem.as_deref(), &flags.overrides())
    }

    /// The operand, if it is a solution whose problem has to be looked for beside it.
    pub fn lone_solution(&self, flags: &ProblemFlags) -> Option<&str> {
        let is_source = |path: &Path| path.is_file() && !Layout::is_archive(path);
        let is_solution = |word: &&str| is_source(Path::new(word)) && !Problem::is_named_by(word);
        let is_defined = flags.spec.is_some() || flags.generator.is_some();
        self.problem.as_deref().filter(is_solution).filter(|_| !is_defined)
    }
}

pub fn random_seed() -> u64 {
    // Nine digits are easy to retype, and exact in every JSON reader.
    RandomState::new().hash_one(std::process::id()) % 1_000_000_000
}

impl Settings {
    pub(super) fn from_flags(
        judge: &JudgeFlags,
        finding: &FindingFlags,
        inputs: &InputFlags,
        budget: &BudgetFlags,
    ) -> Self {
        Self {
            seed: judge.run.seed.unwrap_or_else(random_seed),
            budget: Budget {
                time: budget.time.or(budget.cases.is_none().then_some(DEFAULT_TIME)),
                cases: budget.cases,
            },
            shrink_time: finding.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME),
            size: inputs.class(),
            strategy: Strategy::default(),
            jobs: judge.problem.jobs(),
            shard: budget.shard.unwrap_or(Shard::WHOLE),
            save: !finding.no_save,
            replay: true,
            drafting: Drafting::UnderAValidator,
            explain: false,
            mend: None,
            time_limit: judge.run.time_limit,
            memory_mb: judge.run.memory_limit,
            submissions: Vec::new(),
            first_inputs: Vec::new(),
            first_solution: None,
        }
    }

    /// For a command that generates nothing.
    pub(super) fn without_search(judge: &JudgeFlags, finding: &FindingFlags) -> Self {
        let (inputs, budget) = Default::default();
        Self { drafting: Drafting::Never, ..Self::from_flags(judge, finding, &inputs, &budget) }
    }
}

pub fn corpus(problem: &Problem, flags: &CorpusFlags) -> Corpus {
    let corpus = problem.corpus(flags.corpus.as_deref());
    if flags.no_shipped { corpus.without_shipped() } else { corpus }
}

/// Other people's programs never run without it unasked.
pub fn insist_on_the_sandbox(flags: &ProblemFlags) -> Result<()> {
    if flags.no_sandbox || sandbox_available() {
        return Ok(());
    }
    Err(Error::usage(format!("{NO_SANDBOX_HERE}; give --no-sandbox if you trust every submission")))
}

fn toolbox(
    problem: &Problem,
    flags: &ProblemFlags,
    runs_programs: bool,
    console: &Console,
) -> Result<Toolbox> {
    let mut sandbox = !flags.no_sandbox;
    if runs_programs {
        interrupt::install();
        if sandbox && !sandbox_available() {
            if problem.fetched.is_some() {
                return Err(Error::usage(format!(
                    "{NO_SANDBOX_HERE}; give --no-sandbox if you trust the catalogue's programs"
                )));
            }
            console.warn(&format!("{NO_SANDBOX_HERE}, so programs run without it"));
            sandbox = false;
        }
    }
    Toolbox::new(sandbox).map_err(Error::usage)
}

fn build_flags(run: &RunFlags, settings: &Settings) -> Result<BuildFlags> {
    let words = |flags: &String| {
        shlex::split(flags)
            .ok_or_else(|| Error::usage(format!("--flags: a quote is not closed in {flags}")))
    };
    Ok(BuildFlags {
        compiler_flags: run.flags.iter().map(words).collect::<Result<Vec<_>>>()?.concat(),
        sanitize: run.sanitize,
        strict: run.strict,
        cold: run.cold,
        among_others: settings.is_batch(),
    })
}

/// For a command that runs no solution.
pub fn builder(problem: &Problem, flags: &ProblemFlags, console: &Console) -> Result<Builder> {
    let toolbox = toolbox(problem, flags, problem.has_programs(), console)?;
    Ok(Builder::new(toolbox, BuildFlags::default(), problem))
}

/// The parts for a command that runs no solution.
pub fn parts<'a>(
    problem: &'a Problem,
    need: Need,
    flags: &ProblemFlags,
    limits: &[String],
    console: &Console,
) -> Result<Parts<'a>> {
    let builder = builder(problem, flags, console)?;
    let drafting = if need == Need::Generate { Drafting::UnderAValidator } else { Drafting::Never };
    Parts::build(problem, (need, drafting), limits, &builder, flags.jobs(), console)
}

/// Builds the problem's parts, checks them against the samples, and hands the hunt to `work`.
pub fn with_hunt<T>(
    problem: &Problem,
    flags: &JudgeFlags,
    settings: &Settings,
    limits: &[String],
    console: &Console,
    work: impl FnOnce(&Hunt) -> Result<T>,
) -> Result<T> {
    let toolbox = toolbox(problem, &flags.problem, true, console)?;
    let corpus = &corpus(problem, &flags.corpus);
    let own_folder = problem.argument.iter().map(Path::new).filter(|_| problem.builtin.is_none());
    let secrets =
        own_folder.chain([corpus.folder()]).chain(settings.submissions.iter().map(Path::new));
    let secrets = secrets.chain(problem.fetched.iter().map(|fetched| fetched.folder.as_path()));
    let secrets = secrets.chain(problem.unpacked.iter().map(|unpacked| &*unpacked.root));
    secrets.for_each(|path| toolbox.hide(path));
    let builder = &Arc::new(Builder::new(toolbox, build_flags(&flags.run, settings)?, problem));
    let need = (Need::Everything, settings.drafting);
    let parts = &std::thread::scope(|scope| {
        // The hunt then finds it in the cache, or meets its error again and reports it.
        let is_worth_it = settings.jobs > 1 && problem.has_programs();
        let ahead = settings.first_solution.iter().filter(|name| Path::new(name).is_file());
        for program in ahead.filter(|_| is_worth_it).map(|name| ProgramRef::named(name)) {
            scope.spawn(move || drop(builder.build(&program, builder.solution_options())));
        }
        Parts::build(problem, need, limits, builder, settings.jobs, console)
    })?;
    let rerun =
        &Rerun { program: own_name(), problem: problem.argument.clone(), flags: flags.for_rerun() };
    let setup = Setup { parts, builder, corpus, settings, observer: console, rerun };
    Hunt::new(setup).and_then(|hunt| work(&hunt)).map_err(|error| setup.blame(error))
}

/// This program as the caller would type it.
fn own_name() -> String {
    let called = std::env::args_os().next().unwrap_or_default();
    let here = std::env::current_dir().unwrap_or_default();
    match Path::new(&called).strip_prefix(here) {
        Ok(inside) => Path::new(".").join(inside).to_string_lossy().into_owned(),
        Err(_) => called.to_string_lossy().into_owned(),
    }
}

/// The named solutions, or else the problem's own that can run here.
pub fn solutions_or(hunt: &Hunt, named: &[String], own: &[ProgramRef]) -> Result<Vec<ProgramRef>> {
    let solutions = match named {
        [] => hunt.runnable(own)?,
        _ => named.iter().map(|name| hunt.builder.locate(name)).collect(),
    };
    if solutions.is_empty() {
        return Err(Error::usage(format!(
            "there is nothing to judge; name a solution of {}",
            hunt.parts.problem.name
        )));
    }
    Ok(solutions)
}

/// The decoded text of a file, or of standard input for `-`.
pub fn read_input(name: &str, console: &Console) -> Result<String> {
    if name != "-" {
        return text::read_file(Path::new(name))
            .map_err(|error| Error::unreadable(Path::new(name), error));
    }
    if io::stdin().is_terminal() {
        console.aside("Paste the input, then press Ctrl-D.\n");
    }
    text::read_all(io::stdin())
        .map_err(|error| Error::unreadable(Path::new(input_name(name)), error))
}

pub fn input_name(name: &str) -> &str {
    if name == "-" { "standard input" } else { name }
}

/// Reads every input before any program starts, while Ctrl-C still ends a wait for the keyboard.
pub fn read_inputs(names: &[String], console: &Console) -> Result<Vec<(String, String)>> {
    if names.is_empty() {
        return Err(Error::usage("name an input file, or - for standard input"));
    }
    names.iter().map(|name| Ok((input_name(name).to_owned(), read_input(name, console)?))).collect()
}

/// An input that must be valid for the command to go on.
pub fn valid_case(parts: &Parts, (name, text): &(String, String)) -> Result<Case> {
    let admitted = parts.validity.admit(text, Origin::Given(name.clone()))?;
    admitted.map_err(|refusal| Error::usage(format!("{name} is not a valid input: {refusal}")))
}

/// Prints and writes the reports, and gives the exit code that the outcomes call for.
pub fn report(
    outcomes: &[Outcome],
    flags: &ReportFlags,
    page: Page,
    console: &Console,
) -> Result<Exit> {
    let text = || {
        if page == Page::Table { table::render(outcomes, console.width()) } else { String::new() }
    };
    console.result(text, || json::results(outcomes));
    flags.files().write(outcomes, page)?;
    Ok(Exit::failed_if(outcomes.iter().any(Outcome::is_bad_news)))
}
