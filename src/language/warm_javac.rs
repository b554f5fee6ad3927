//! A Java compiler that stays up between builds. Starting one takes ten times as long as
//! compiling a solution, and a search for a mend makes many builds.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::compile::{self, Compilation};
use super::options::BuildError;
use crate::parallel::lock;
use crate::process::{Host, Served};

/// For builds with the same tools and access. Dropping it ends its JVMs.
pub(crate) struct WarmJavac {
    /// The folder of the JVM host's classes.
    classes: PathBuf,
    idle: Mutex<Vec<Host>>,
    cannot_start: AtomicBool,
}

impl WarmJavac {
    pub(super) fn new(classes: PathBuf) -> Self {
        Self { classes, idle: Mutex::default(), cannot_start: false.into() }
    }

    /// As [`Compilation::run`]. `None` if the build must be made by a compiler of its own.
    pub(super) fn run(&self, build: &Compilation, entry: &Path) -> Option<Result<(), BuildError>> {
        let (compiler, words) = build.argv.split_first()?;
        let java = build.tools.java_of(compiler)?;
        let (jvm_flags, args): (Vec<_>, Vec<_>) =
            words.iter().cloned().partition(|word| word.starts_with("-J"));
        let idle = lock(&self.idle).pop();
        let mut host = idle.or_else(|| self.start(build, java, &jvm_flags))?;
        build.furnish(host.scratch()).ok()?;
        let Served::Ran(run) = host.run(b"", &args, compile::limits())? else { return None };
        let result = compile::keep_output(run, host.scratch(), entry);
        if host.reset() {
            lock(&self.idle).push(host);
        }
        Some(result)
    }

    fn start(&self, build: &Compilation, java: &str, jvm_flags: &[String]) -> Option<Host> {
        if self.cannot_start.load(Ordering::Relaxed) {
            return None;
        }
        let mut argv = vec![java];
        argv.extend(jvm_flags.iter().filter_map(|flag| flag.strip_prefix("-J")));
        argv.extend(["-cp", self.classes.to_str()?, "counterex.Host", ".", "counterex.Javac"]);
        let launch = build.launch(argv.into_iter().map(String::from).collect());
        let cell = build.open_cell(Some(&self.classes)).ok()?;
        let host = Host::start(cell, &launch, compile::limits().memory);
        self.cannot_start.store(host.is_none(), Ordering::Relaxed);
        host
    }
}

#[cfg(test)]
mod tests {
    use crate::language::hosts::tests::{build, result, run, toolbox};
    use crate::language::{BuildError, Variant};
    use crate::parallel::lock;
    use crate::process::is_portable;

    #[test]
    fn one_jvm_makes_build_after_build_and_reports_errors_as_javac_does() {
        let source = |value: &str| {
            let main =
                format!("public static void main(String[] a) {{ System.out.print({value}); }}");
            format!("public class Main {{\n{main}\n}}")
        };
        let toolbox = toolbox();
        let Some(program) = build(&toolbox, "Main.java", &source("0")) else { return };
        let build_inputs = program.build_inputs().unwrap();
        let Some(javac) = build_inputs.warm_javac() else { return assert!(is_portable()) };
        let output = |value, javac| {
            let variant = Variant { main: Some(source(value)), ..Variant::default() };
            match build_inputs.build_briefly(&variant, javac) {
                Ok(program) => result(&run(&mut program.runner(), "", false)).1,
                Err(BuildError::Compile(messages)) => messages,
                Err(other) => panic!("{other:?}"),
            }
        };
        assert_eq!(output("1", Some(&javac)), "1");
        assert_eq!(output("unknown", Some(&javac)), output("unknown", None));
        assert_eq!(output("2", Some(&javac)), "2");
        assert_eq!(lock(&javac.idle).len(), 1);
    }
}
