//! From the name of a program to something that runs.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Problem;
use super::layout::Part;
use crate::builtin::{Builtin, Fault, Mishap};
use crate::error::{Error, Result};
use crate::judge::{Executable, Function, sharing_the_machine};
use crate::language::{BuildError, BuildOptions, Source, Toolbox};
use crate::parallel::lock;
use crate::process::Ending;
use crate::submissions::{self, Gathered};

/// A program as the command line or a problem folder names it.
#[derive(Clone)]
pub struct ProgramRef {
    pub name: String,
    /// None for a built-in solver.
    source: Option<Source>,
    language: Option<String>,
    pub args: Vec<String>,
}

impl ProgramRef {
    /// A path, `cmd:COMMAND`, `solver:NAME` or `fault:NAME`.
    pub fn named(name: &str) -> Self {
        let source = match name.split_once(':') {
            Some(("cmd", command)) => Some(Source::Command(command.to_owned())),
            Some(("solver" | "fault", _)) => None,
            _ => return Self::file(name.into()),
        };
        Self { name: name.to_owned(), source, language: None, args: Vec::new() }
    }

    pub fn file(path: PathBuf) -> Self {
        let name = path.to_string_lossy().into_owned();
        let source = if path.is_dir() { Source::Folder(path) } else { Source::File(path) };
        Self { name, source: Some(source), language: None, args: Vec::new() }
    }

    /// The file at `path`, shown under another name.
    pub fn renamed(path: PathBuf, name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::file(path) }
    }

    /// Whether this is the solver that answers large inputs for the reference.
    pub fn is_stand_in(&self) -> bool {
        self.name == "solver:tuned"
    }
}

impl From<Part> for ProgramRef {
    fn from(part: Part) -> Self {
        Self { language: part.language, args: part.args, ..Self::file(part.path) }
    }
}

/// The toolchains, and the flags that say how solutions are built.
pub struct Workshop {
    pub toolbox: Toolbox,
    pub flags: Vec<String>,
    pub sanitize: bool,
    pub strict: bool,
    pub cold: bool,
    /// The solutions are strangers to each other, so none may use the files beside it.
    pub among_others: bool,
    /// The archives that `locate` has unpacked, which last as long as this does.
    pub archives: Mutex<Vec<Gathered>>,
}

/// A solution's executable, or the compiler's message.
pub type Built = std::result::Result<Executable, String>;

impl Workshop {
    /// Like `ProgramRef::named`, but also finds `archive.zip/inside.cpp`, as `check` names it.
    pub fn locate(&self, name: &str) -> ProgramRef {
        let archive = Path::new(name).ancestors().skip(1).find(|path| path.is_file());
        let unpacked = archive.and_then(|archive| {
            let gathered = submissions::gather(&[archive.to_owned()]).ok()?;
            let file =
                gathered.entries.iter().find(|entry| entry.name == name)?.file.clone().ok()?;
            lock(&self.archives).push(gathered);
            Some(ProgramRef::renamed(file, name))
        });
        unpacked.unwrap_or_else(|| ProgramRef::named(name))
    }

    pub fn solution(&self, problem: &Problem, solution: &ProgramRef) -> Result<Built> {
        self.build(problem, solution, self.solution_options())
    }

    /// The solution under sanitizers, for one cold run.
    pub fn sanitized(&self, problem: &Problem, solution: &ProgramRef) -> Result<Built> {
        let options = BuildOptions { sanitize: true, warm: false, ..self.solution_options() };
        self.build(problem, solution, options)
    }

    /// A reference, generator, validator or checker, as `role` says.
    pub fn part(&self, problem: &Problem, role: &str, part: &ProgramRef) -> Result<Executable> {
        let options = BuildOptions { warm: !self.cold, trusted: true, ..BuildOptions::default() };
        let mut built = self.build(problem, part, options.clone())?;
        // `--flags` are meant for the solutions, so a part gets them only if it needs them.
        if built.is_err() && !self.flags.is_empty() {
            let flags = self.flags.clone();
            built = self.build(problem, part, BuildOptions { flags, ..options })?.or(built);
        }
        built.map_err(|message| {
            Error::broken(format!("the {role} {} does not compile:\n{message}", part.name), None)
        })
    }

    fn solution_options(&self) -> BuildOptions {
        BuildOptions {
            flags: self.flags.clone(),
            sanitize: self.sanitize,
            strict: self.strict,
            among_others: self.among_others,
            warm: !self.cold,
            ..BuildOptions::default()
        }
    }

    fn build(
        &self,
        problem: &Problem,
        program: &ProgramRef,
        options: BuildOptions,
    ) -> Result<Built> {
        let Some(source) = &program.source else {
            let message = format!("{} exists only for a built-in problem", program.name);
            let solver =
                built_in_solver(problem.builtin.ok_or(Error::Usage(message))?, &program.name)?;
            return Ok(Ok(Executable::InProcess(solver)));
        };
        let options = BuildOptions {
            includes: problem.includes.clone(),
            language: program.language.clone(),
            ..options
        };
        match sharing_the_machine(|| self.toolbox.build(source, &options)) {
            Ok(program) => Ok(Ok(Executable::outside(program))),
            Err(BuildError::Compile(message)) => Ok(Err(message)),
            Err(BuildError::MissingToolchain(message)) => Err(Error::MissingToolchain(message)),
            Err(BuildError::NotAProgram(why) | BuildError::Unreadable(why)) => {
                let names_it = why.contains(&program.name);
                Err(Error::Usage(if names_it { why } else { format!("{}: {why}", program.name) }))
            }
            Err(BuildError::Interrupted) => Err(Error::Interrupted),
            Err(BuildError::Internal(message)) => Err(Error::Internal(message)),
        }
    }
}

/// `NAME`, `solver:NAME` or `fault:NAME`; the solver `reference` is the naive one.
pub fn built_in_solver(builtin: &'static Builtin, name: &str) -> Result<Box<Function>> {
    if let Some(name) = name.strip_prefix("fault:") {
        let fault = fault(builtin, name)?;
        return Ok(Box::new(move |input| {
            fault.run(input).map_err(|mishap| match mishap {
                Mishap::Crash(message) => (Ending::Exited(1), message),
                Mishap::Hang => (Ending::TimeLimit, String::new()),
            })
        }));
    }
    let name = name.strip_prefix("solver:").unwrap_or(name);
    let fast = builtin.solvers.iter().map(|solver| (solver.name, solver.solve));
    let (names, solvers): (Vec<_>, Vec<_>) = fast.chain([("reference", builtin.reference)]).unzip();
    let found = names.iter().position(|&known| known == name);
    let solve = solvers[found.ok_or_else(|| Error::unknown("solver", name, &names))?];
    Ok(Box::new(move |input| Ok(solve(input))))
}

/// A catalogue fault by name.
pub fn fault(builtin: &'static Builtin, name: &str) -> Result<&'static Fault> {
    builtin.faults.iter().find(|fault| fault.name == name).ok_or_else(|| {
        let names: Vec<&str> = builtin.faults.iter().map(|fault| fault.name).collect();
        Error::unknown("fault", name, &names)
    })
}
