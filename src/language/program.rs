//! A program that is ready to run.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::as_saved::files::FileUse;
use super::cache::Cache;
use super::crash::{CrashSite, Sources};
use super::runner::Runner;
use super::table::{Language, Syntax};
use super::template::Template;
use super::variant::BuildInputs;
use crate::process::{Access, Launch, Limits, MIB, Run};

/// The stack outgrows the memory limit by this much, so that endless recursion always meets
/// that limit first and its verdict does not depend on when the watchdog looks.
const STACK_MARGIN: u64 = 16 * MIB;
/// Node is told that it has 64 MiB.
const LEAST_STACK: u64 = 80 * MIB;
const MOST_STACK: u64 = 2048 * MIB + STACK_MARGIN;
/// The address sanitizer takes no larger stack for real.
const MOST_SANITIZED_STACK: u64 = 1024 * MIB;

/// A program that is built when first needed. `None` if that failed.
pub(super) type LaterBuild = LazyLock<Option<Program>, Box<dyn FnOnce() -> Option<Program> + Send>>;

#[derive(Default)]
pub(super) struct Built {
    pub language: Language,
    pub run: Template,
    pub warm: Option<Template>,
    pub env: Vec<(String, String)>,
    /// `None` without the sandbox.
    pub access: Option<Access>,
    pub digest: String,
    pub warnings: Vec<String>,
    pub sources: Sources,
    pub files: FileUse,
    /// For a sanitized program: the same with checks that cost constant time.
    pub with_quick_checks: Option<LaterBuild>,
    /// `None` unless it was built from source.
    pub build_inputs: Option<BuildInputs>,
    /// Names in the scratch folder that lead to the caller's files.
    pub links: Vec<(String, PathBuf)>,
    /// A temporary cache must outlive the programs in it.
    pub _cache: Option<Arc<Cache>>,
}

impl Built {
    fn is_sanitized(&self) -> bool {
        self.env.iter().any(|(name, _)| name == "ASAN_OPTIONS")
    }

    pub(super) fn launch(&self, command: &Template, args: &[String], memory: u64) -> Launch {
        let (command, args) = match args {
            [seed, ..] if command.mentions("seed") => (&command.fill("seed", [seed]), &[][..]),
            _ => (command, args),
        };
        // In the user's own command line, braces mean nothing to us.
        let is_from_table = !self.language.name.is_empty();
        let command =
            if is_from_table { command.fill_memory(memory / MIB) } else { command.clone() };
        let mut argv = command.into_words();
        argv.extend_from_slice(args);
        let most = if self.is_sanitized() { MOST_SANITIZED_STACK } else { MOST_STACK };
        let stack = memory.saturating_add(STACK_MARGIN).clamp(LEAST_STACK, most);
        Launch { argv, env: self.env.clone(), stack }
    }
}

#[derive(Clone)]
pub(crate) struct Program(Arc<Built>);

impl Program {
    pub(super) fn new(built: Built) -> Self {
        Self(Arc::new(built))
    }

    pub(crate) fn language(&self) -> &str {
        &self.0.language.title
    }

    /// What a real judge would have refused.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    pub(crate) fn can_sanitize(&self) -> bool {
        self.0.language.syntax == Syntax::C
    }

    pub(crate) fn can_run_warm(&self) -> bool {
        self.0.warm.is_some()
    }

    /// Changes whenever the source does.
    pub(crate) fn digest(&self) -> &str {
        &self.0.digest
    }

    /// Adds the time and memory that judges allow this language.
    pub(crate) fn allowance(&self, limits: Limits) -> Limits {
        self.0.language.allowance(limits)
    }

    /// The user's own line in a stack trace or a sanitizer's report.
    pub(crate) fn crash_site(&self, run: &Run) -> Option<CrashSite> {
        self.0.sources.crash_site(&String::from_utf8_lossy(&run.stderr))
    }

    /// Makes other builds of the same source.
    pub(crate) fn build_inputs(&self) -> Option<&BuildInputs> {
        self.0.build_inputs.as_ref()
    }

    /// The file that a run starts: the program itself, or its interpreter.
    pub(crate) fn executable(&self) -> Option<&str> {
        self.0.run.words().first().map(String::as_str)
    }

    pub(crate) fn runner(&self) -> Runner {
        Runner::new(Arc::clone(&self.0))
    }
}
