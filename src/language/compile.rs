//! Running a compiler in a cell, and keeping what it made.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::BuildError;
use super::table::Language;
use super::template::Template;
use super::tool::{self, Tool};
use crate::process::{Access, Cell, Ending, Launch, Limits, MIB, ProcessError, Run, Scratch};

/// Compilers write here, and the folder is copied to the cache under the same name.
pub(super) const OUT: &str = "out";

const CPU: Duration = Duration::from_secs(90);
const MEMORY: u64 = 3 << 30;
const SCRATCH: u64 = 1 << 30;

/// A language's tools as found on this machine.
#[derive(Clone, Debug)]
pub(super) struct Tools {
    compiler: Option<Tool>,
    interpreter: Option<Tool>,
    pub version: String,
    pub env: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
}

impl Tools {
    /// The error is a sentence that says what is missing and how to get it.
    pub(super) fn find(language: &Language) -> Result<Self, String> {
        let missing = |name: &str, state: &str| {
            let advice = match language.install.as_str() {
                "" => String::new(),
                install if install.contains(" apt ") && !cfg!(target_os = "linux") => String::new(),
                install => format!("; to install it: {install}"),
            };
            format!("{} needs `{name}`, which {state}{advice}", language.title)
        };
        let find = |name: &String, beside: Option<&Tool>| {
            // Classes from one JDK need that JDK's `java`.
            (beside.and_then(|tool| tool.sibling(name)).or_else(|| Tool::find(name)))
                .ok_or_else(|| missing(name, "was not found"))
        };
        let compiler = language.compiler.as_ref().map(|name| find(name, None)).transpose()?;
        let interpreter = language.interpreter.as_ref();
        let interpreter = interpreter.map(|name| find(name, compiler.as_ref())).transpose()?;
        let all = || compiler.iter().chain(&interpreter);
        let mut env = tool::environment(all());
        env.retain(|(name, _)| !language.env.contains_key(name));
        env.extend(language.env.clone());
        let readable =
            all().flat_map(|tool| &tool.readable).chain(&language.readable).cloned().collect();
        let main = all().next().map(|tool| tool.path.clone());
        let mut tools = Self { compiler, interpreter, version: String::new(), env, readable };
        let question = match language.version.words() {
            [] => main.map_or(Vec::new(), |main| vec![main, "--version".into()]),
            _ => tools.fill(&language.version, language).into_words(),
        };
        if let [tool, args @ ..] = &question[..] {
            match tool::ask(Path::new(tool), args) {
                Some(version) => tools.version = version,
                None if language.built_in => return Err(missing(tool, "does not work")),
                // Not every tool knows `--version`.
                None => {}
            }
        }
        Ok(tools)
    }

    /// Fills in what the table and the machine decide.
    pub(super) fn fill(&self, command: &Template, language: &Language) -> Template {
        command
            .fill("run_flags", language.run_flags.words())
            .fill("compiler", self.compiler.iter().map(|tool| &tool.path))
            .fill("interpreter", self.interpreter.iter().map(|tool| &tool.path))
            .fill("standard", &language.standard)
    }

    /// The `java` that runs the compiler, if that is `javac`.
    pub(super) fn java_of(&self, compiler: &str) -> Option<&str> {
        let is_javac = compiler == self.compiler.as_ref()?.path && compiler.ends_with("/javac");
        is_javac.then_some(&self.interpreter.as_ref()?.path)
    }

    /// Whether the linker is Apple's, which has neither `-static` nor `--wrap`.
    pub(super) fn links_for_apple(&self) -> bool {
        cfg!(target_vendor = "apple") || self.version.contains("-apple-darwin")
    }

    /// What tells these tools from any others.
    pub(super) fn identity(&self) -> Vec<String> {
        let tools = self.compiler.iter().chain(&self.interpreter).map(Tool::identity);
        let env = self.env.iter().map(|(name, value)| format!("{name}={value}"));
        tools.chain(env).chain([self.version.clone()]).collect()
    }
}

/// One run of a compiler.
#[derive(Clone)]
pub(super) struct Compilation<'a> {
    pub argv: Vec<String>,
    pub files: Vec<(&'a str, &'a str)>,
    /// A folder to copy in first, and its name there.
    pub head_start: Option<(&'a Path, &'a str)>,
    pub tools: &'a Tools,
    /// `None` without the sandbox. The tools' own files are added to it.
    pub access: Option<Access>,
}

impl Compilation<'_> {
    /// Leaves the compiler's output in `entry`.
    pub(super) fn run(self, entry: &Path) -> Result<(), BuildError> {
        let mut cell = self.open_cell(None)?;
        self.furnish(cell.scratch())?;
        let run = cell.run(&self.launch(self.argv.clone()), b"", limits())?;
        keep_output(run, cell.scratch(), entry)
    }

    pub(super) fn open_cell(&self, also_readable: Option<&PathBuf>) -> Result<Cell, ProcessError> {
        let mut access = self.access.clone();
        if let Some(access) = &mut access {
            access.readable.extend(self.tools.readable.iter().chain(also_readable).cloned());
        }
        Cell::open(access.as_ref(), SCRATCH)
    }

    pub(super) fn furnish(&self, scratch: &Scratch) -> Result<(), ProcessError> {
        scratch.put(&format!("{OUT}/"), b"")?;
        for (name, contents) in &self.files {
            scratch.put(name, contents.as_bytes())?;
        }
        self.head_start.map_or(Ok(()), |(folder, name)| scratch.copy_in(folder, name))
    }

    pub(super) fn launch(&self, argv: Vec<String>) -> Launch {
        Launch { argv, env: self.tools.env.clone(), stack: 64 * MIB }
    }
}

pub(super) fn limits() -> Limits {
    Limits { output: MIB, ..Limits::new(CPU, MEMORY) }
}

/// Copies what a compiler's run made into `entry`, or gives its messages.
pub(super) fn keep_output(run: Run, scratch: &Scratch, entry: &Path) -> Result<(), BuildError> {
    let mut printed = run.stdout;
    printed.truncate(64 << 10);
    printed.extend(run.stderr);
    let printed = String::from_utf8_lossy(&printed);
    let message = match run.ending {
        Ending::Exited(0) => {
            return scratch.copy_out(OUT, &entry.join(OUT)).map_err(|e| BuildError::cache(&e));
        }
        Ending::Interrupted => return Err(BuildError::Interrupted),
        Ending::Exited(_) if !printed.trim().is_empty() => printed.into_owned(),
        ending => format!("{printed}the compiler {}", past_tense(ending)),
    };
    Err(BuildError::Compile(message.trim_end().into()))
}

fn past_tense(ending: Ending) -> String {
    match ending {
        Ending::Signaled(_) => format!("was {ending}"),
        _ => ending.to_string(),
    }
}
