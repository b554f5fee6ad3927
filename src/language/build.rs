//! Building one program: its compiler's command line, the cache entry, and the warnings.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::as_saved::files::Suspicion;
use super::bundle::{self, Bundle, ROOT, Rescue};
use super::cache::{self, Cache};
use super::compile::{Compilation, OUT, Tools};
use super::crash::Sources;
use super::hosts;
use super::options::{BuildError, BuildOptions};
use super::precompiled;
use super::program::{Built, Program};
use super::table::{Language, Syntax};
use super::template::Template;
use crate::process::Access;

const SANITIZERS: [&str; 6] = [
    "-g",
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_DEBUG",
];

/// A judge does not mind leaks. Handling `abort` gives checked containers a stack trace.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:color=never"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
];

/// Present in a cache entry whose source compiled only with its rescue.
const RESCUED: &str = "rescued";

pub(super) struct Build<'a> {
    pub language: &'a Language,
    pub tools: &'a Tools,
    pub options: &'a BuildOptions,
    pub cache: &'a Arc<Cache>,
    pub access: Option<Access>,
}

impl Build<'_> {
    /// Returns the cache entry.
    pub(super) fn compile(
        &self,
        bundle: &Bundle,
        host: Option<&Path>,
    ) -> Result<PathBuf, BuildError> {
        let flags = self.flags();
        let named =
            self.options.named_paths().into_iter().map(|path| fs::read(path).unwrap_or_default());
        let rescue_files = bundle.rescue.iter().flat_map(|rescue| &rescue.files);
        let key = (bundle.key().with(self.tools.identity()).with(named))
            .with(self.command(bundle, &flags, host, &Rescue::default()))
            .with(rescue_files.map(|(_, contents)| contents))
            .with(&bundle.files.inputs)
            .with([hosts::NODE_PRELUDE])
            // Outside the sandbox a compiler may have read anything.
            .with(self.access.as_ref().map(|_| "sandbox"));
        let made = self.cache.get_or_make(&key, |entry| {
            if !self.language.compile.words().is_empty() {
                self.compile_into(entry, bundle, flags, host)?;
            }
            self.store_sources(entry, bundle)
        });
        made.map_err(|error| match error {
            BuildError::Compile(message)
                if message.contains("cannot find") && message.contains("asan") =>
            {
                BuildError::MissingToolchain(format!(
                    "{} has no sanitizer libraries; install its libasan and libubsan",
                    self.language.title
                ))
            }
            BuildError::Compile(message) => {
                BuildError::Compile(Sources::of(bundle, None).rename(&message))
            }
            other => other,
        })
    }

    fn is_c(&self) -> bool {
        self.language.syntax == Syntax::C
    }

    fn sanitizes(&self) -> bool {
        self.is_c() && self.options.sanitize
    }

    /// The table's flags, then ours, then the user's, since the last one wins.
    fn flags(&self) -> Vec<String> {
        let mut flags = self.language.flags.words().to_vec();
        if self.sanitizes() {
            flags.extend(SANITIZERS.map(String::from));
        }
        flags.extend(self.options.flags.iter().filter(|flag| self.understands(flag)).cloned());
        if self.is_c() && !flags.iter().any(|flag| flag.starts_with("-fsanitize")) {
            // As on the judge, and it halves the time to start.
            flags.push("-static".into());
        }
        flags
    }

    /// One `--flags` serves a whole batch, in which only some programs are C++.
    fn understands(&self, flag: &str) -> bool {
        if self.is_c() {
            return !flag.starts_with("-std=")
                || flag.contains("++") == (self.language.name == "cpp");
        }
        let is_gcc = |flag: &String| {
            let starts = ["-std=", "-O", "-D", "-W", "-f", "-m", "-l", "-static", "-include"];
            starts.iter().any(|start| flag.starts_with(start))
        };
        !self.language.built_in || !self.options.flags.iter().any(is_gcc)
    }

    fn command(
        &self,
        bundle: &Bundle,
        flags: &[String],
        host: Option<&Path>,
        rescue: &Rescue,
    ) -> Vec<String> {
        let includes = (0..self.options.includes.len()).filter(|_| self.is_c());
        let includes = includes.map(|index| format!("-I{}", bundle::include_folder(index)));
        let sources = bundle.units.iter().filter(|unit| unit.is_compiled).map(|unit| &unit.staged);
        // A library must come after the code that needs it.
        let (libraries, flags): (Vec<_>, Vec<_>) =
            flags.iter().cloned().partition(|flag| self.is_c() && flag.starts_with("-l"));
        (self.tools.fill(&self.language.compile, self.language))
            .fill("flags", flags.into_iter().chain(includes).chain(rescue.flags.iter().cloned()))
            .fill("host", host.map(Path::to_string_lossy))
            .fill("out", [OUT])
            .fill("main", &bundle.main_class)
            .fill("source", [&bundle.main().staged])
            .fill("sources", sources.chain(&rescue.sources).chain(&libraries))
            .into_words()
    }

    fn compile_into(
        &self,
        entry: &Path,
        bundle: &Bundle,
        mut flags: Vec<String>,
        host: Option<&Path>,
    ) -> Result<(), BuildError> {
        let mut readable = [self.options.named_paths(), bundle.outside.clone()].concat();
        if let Some(folder) = self.precompiled_header(bundle, &flags, &readable) {
            flags.push(format!("-I{}", folder.display()));
            readable.push(folder);
        }
        readable.extend(host.map(Path::to_owned));
        let go_library = (self.language.name == "go")
            .then(|| precompiled::go_library(self.cache, self.tools, self.access.clone()))
            .flatten();
        let mut attempt = |rescue: &Rescue| loop {
            let units = bundle.units.iter().map(|unit| (&unit.staged, &unit.mended));
            let files = units.chain(rescue.files.iter().map(|(name, contents)| (name, contents)));
            let compilation = Compilation {
                head_start: go_library.as_deref().map(|folder| (folder, precompiled::GO_CACHE)),
                argv: self.command(bundle, &flags, host, rescue),
                files: files.map(|(name, contents)| (name.as_str(), contents.as_str())).collect(),
                tools: self.tools,
                access: self.access_with(&readable),
            };
            match compilation.run(entry) {
                // Some systems install no static libraries.
                Err(BuildError::Compile(message))
                    if message.contains("cannot find -l")
                        && flags.iter().any(|flag| flag == "-static") =>
                {
                    flags.retain(|flag| flag != "-static");
                }
                result => return result,
            }
        };
        match (attempt(&Rescue::default()), &bundle.rescue) {
            (Err(BuildError::Compile(_)), Some(rescue)) => {
                attempt(rescue).and_then(|()| cache::store(entry, RESCUED, b""))
            }
            (result, _) => result,
        }
    }

    fn precompiled_header(
        &self,
        bundle: &Bundle,
        flags: &[String],
        readable: &[PathBuf],
    ) -> Option<PathBuf> {
        if self.language.name != "cpp" || !bundle.main().mended.contains(precompiled::HEADER) {
            return None;
        }
        let start = ["{compiler}", "-std={standard}", "-pthread"].map(String::from);
        let compiler = self.tools.fill(&Template::of([&start, flags].concat()), self.language);
        precompiled::header(
            self.cache,
            self.tools,
            compiler.into_words(),
            self.access_with(readable),
        )
    }

    fn store_sources(&self, entry: &Path, bundle: &Bundle) -> Result<(), BuildError> {
        if !self.language.run.mentions("source") {
            return Ok(());
        }
        for unit in &bundle.units {
            cache::store(entry, &unit.staged, unit.mended.as_bytes())?;
        }
        if self.language.syntax == Syntax::JavaScript {
            cache::store(&entry.join(OUT), "prelude.cjs", hosts::NODE_PRELUDE.as_bytes())?;
        }
        // For scripts that look for their input beside themselves.
        for name in bundle.files.inputs.iter().filter(|name| !name.contains('/')) {
            let _name_taken = std::os::unix::fs::symlink("/dev/stdin", entry.join(ROOT).join(name));
        }
        Ok(())
    }

    fn access_with(&self, readable: &[PathBuf]) -> Option<Access> {
        let mut access = self.access.clone()?;
        access.readable.extend_from_slice(readable);
        Some(access)
    }

    pub(super) fn finish(
        &self,
        bundle: Bundle,
        entry: &Path,
        host: Option<PathBuf>,
    ) -> Result<Program, BuildError> {
        if self.language.syntax == Syntax::Java && bundle.main_class.is_none() {
            return Err(BuildError::NotAProgram("it has no main method".into()));
        }
        let warnings = self.warnings(&bundle, entry);
        if self.options.strict && !warnings.is_empty() {
            let lines =
                warnings.iter().map(|warning| format!("{}: {warning}", bundle.main().shown));
            return Err(BuildError::Compile(lines.collect::<Vec<_>>().join("\n")));
        }
        let inside = |name: &str| [entry.join(name).display().to_string()];
        let fill = |command: &Template| {
            (self.tools.fill(command, self.language))
                .fill("flags", self.language.flags.words())
                .fill("out", inside(OUT))
                .fill("source", inside(&bundle.main().staged))
                .fill("main", &bundle.main_class)
                .fill("host", host.as_deref().map(Path::to_string_lossy))
        };
        // A host that was linked in is part of the program.
        let separate_host = host.clone().filter(|_| self.language.warm.mentions("host"));
        let readable: Vec<_> = (self.tools.readable.iter().cloned())
            .chain(self.options.named_paths())
            .chain([entry.to_owned()])
            .chain(separate_host)
            .collect();
        let mut env = self.tools.env.clone();
        if self.sanitizes() {
            env.extend(SANITIZER_OPTIONS.map(|(name, value)| (name.into(), value.into())));
        }
        let is_hosted =
            self.language.warm.mentions("host") || self.language.compile.mentions("host");
        Ok(Program::new(Built {
            language: self.language.clone(),
            run: fill(&self.language.run),
            warm: (host.is_some() && is_hosted).then(|| fill(&self.language.warm)),
            env,
            access: self.access_with(&readable),
            digest: bundle.key().hex(),
            warnings,
            sources: Sources::of(&bundle, Some(entry)),
            files: bundle.files,
            links: Vec::new(),
            _cache: Some(Arc::clone(self.cache)),
        }))
    }

    fn warnings(&self, bundle: &Bundle, entry: &Path) -> Vec<String> {
        if self.options.trusted {
            return Vec::new();
        }
        // Whether `#ifndef ONLINE_JUDGE` and its like removed a call shows in the executable.
        let needs_executable = self.is_c() && !bundle.suspicions.is_empty();
        let executable =
            needs_executable.then(|| fs::read(entry.join(OUT).join("program")).ok()).flatten();
        let holds = |suspicion: &&Suspicion| {
            let string = [suspicion.string.as_bytes(), b"\0"].concat();
            executable
                .as_ref()
                .is_none_or(|bytes| bytes.windows(string.len()).any(|at| at == string))
        };
        let suspicions = bundle.suspicions.iter().filter(holds).map(|suspicion| &suspicion.warning);
        let rescue = bundle.rescue.iter().filter(|_| entry.join(RESCUED).exists());
        let mut warnings = Vec::new();
        for warning in
            bundle.warnings.iter().chain(suspicions).chain(rescue.map(|rescue| &rescue.warning))
        {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }
}
