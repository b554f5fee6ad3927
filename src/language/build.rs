//! Building one program: its compiler's command line, the cache entry, and the warnings.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::as_saved::files::{OUTPUT, OUTPUT_VARIABLE, Suspicion};
use super::as_saved::function_only;
use super::bundle::{self, Bundle, ROOT, Rescue};
use super::cache::{self, Cache};
use super::compile::{Compilation, OUT, Tools};
use super::crash::Sources;
use super::flags::{self, Checks, SANITIZER_OPTIONS};
use super::options::{BuildError, BuildOptions};
use super::packaging::links_into;
use super::program::{Built, LaterBuild, Program};
use super::table::{Language, Syntax};
use super::template::Template;
use super::variant::BuildInputs;
use super::warm_javac::WarmJavac;
use super::{hints, hosts, precompiled, testlib};
use crate::process::{Access, low_stack_limit};

/// Present in a cache entry whose source compiled only with its rescue.
const RESCUED: &str = "rescued";

/// Names the standard that a source compiled with, if that was not the usual one.
const STANDARD: &str = "standard";

const OWN_STACK: (&str, &str) = ("own_stack.c", include_str!("own_stack.c"));
const OWN_STACK_FLAGS: [&str; 2] = ["-Wl,--wrap=main", OWN_STACK.0];

/// macOS gives a program a stack of at most 64 MiB, unless it was linked with one, of at most 512.
const APPLE_STACK_FLAG: &str = "-Wl,-stack_size,0x20000000";

/// Searched last, so a compiler that has GCC's header keeps it.
const STAND_IN: (&str, &str) = ("stand_in/bits/stdc++.h", include_str!("bits_stdc++.h"));
const STAND_IN_FLAGS: [&str; 2] = ["-idirafter", "stand_in"];

pub(super) struct Build<'a> {
    pub language: &'a Language,
    pub tools: &'a Tools,
    pub options: &'a BuildOptions,
    pub cache: &'a Arc<Cache>,
    pub access: Option<Access>,
    pub checks: Checks,
    pub warm_javac: Option<&'a WarmJavac>,
}

impl<'a> Build<'a> {
    pub(super) fn new(
        language: &'a Language,
        tools: &'a Tools,
        options: &'a BuildOptions,
        cache: &'a Arc<Cache>,
        access: Option<Access>,
    ) -> Self {
        Self { language, tools, options, cache, access, checks: Checks::Thorough, warm_javac: None }
    }

    /// Returns the cache entry.
    pub(super) fn compile(
        &self,
        bundle: &Bundle,
        host: Option<&Path>,
    ) -> Result<PathBuf, BuildError> {
        let named =
            self.options.named_paths().into_iter().map(|path| fs::read(path).unwrap_or_default());
        let rescue_files = bundle.rescue.iter().flat_map(|rescue| &rescue.files);
        let key = (bundle.key().with(self.tools.identity()).with(named))
            .with(self.command(bundle, &self.flags(), host, &Rescue::default(), None))
            .with(&self.language.other_standards)
            .with(rescue_files.map(|(_, contents)| contents))
            .with(&bundle.files.inputs)
            .with([hosts::NODE_PRELUDE])
            .with(self.needs_own_stack().then_some(OWN_STACK.1))
            .with(self.needs_stand_in().then_some(STAND_IN.1))
            // Outside the sandbox a compiler may have read anything.
            .with(self.access.as_ref().map(|_| "sandbox"));
        match self.cache.get_or_make_anywhere(&key, |entry| self.fill(entry, bundle, host)) {
            Err(BuildError::Compile(message)) => Err(self.blame(bundle, &message)),
            made => made,
        }
    }

    /// Puts all that the program needs to run into a folder.
    pub(super) fn fill(
        &self,
        entry: &Path,
        bundle: &Bundle,
        host: Option<&Path>,
    ) -> Result<(), BuildError> {
        if !self.language.compile.words().is_empty() && !self.link_with_testlib(entry, bundle, host)
        {
            self.compile_into(entry, bundle, host, None)?;
        }
        self.store_sources(entry, bundle)
    }

    /// Says whose fault it is that the compiler failed with this message.
    fn blame(&self, bundle: &Bundle, message: &str) -> BuildError {
        if message.contains("cannot find") && message.contains("asan") {
            return BuildError::MissingToolchain(format!(
                "{} has no sanitizer libraries; install its libasan and libubsan",
                self.language.title
            ));
        }
        if let Err(error) = self.rule_out_the_toolchain().and_then(|()| self.needs_driver(bundle)) {
            return error;
        }
        let message = Sources::of(bundle, None).rename(message);
        BuildError::Compile(match hints::for_compile_error(&message) {
            // First, since reports show the beginning of a long message.
            Some(hint) => format!("hint: {hint}\n{message}"),
            None => message,
        })
    }

    /// Fails if the source is only a function.
    fn needs_driver(&self, bundle: &Bundle) -> Result<(), BuildError> {
        let explanation = (bundle.units.len() == 1 && self.language.syntax != Syntax::Plain)
            .then(|| function_only::explain(&bundle.main().adapted, self.language.syntax));
        match explanation.flatten() {
            Some(why) if self.options.trusted => Err(BuildError::Compile(why)),
            Some(why) => Err(BuildError::NotAProgram(why)),
            None => Ok(()),
        }
    }

    fn is_c(&self) -> bool {
        self.language.syntax == Syntax::C
    }

    fn needs_own_stack(&self) -> bool {
        let can_wrap_main = self.is_c() && self.language.built_in && !self.tools.links_for_apple();
        can_wrap_main && low_stack_limit().is_some()
    }

    fn needs_stand_in(&self) -> bool {
        self.language.name == "cpp" && self.tools.version.contains("clang")
    }

    pub(super) fn flags(&self) -> Vec<String> {
        let mut flags = flags::choose(self.language, self.options, self.checks);
        if self.is_c() && self.tools.links_for_apple() {
            flags::drop_static(&mut flags);
            flags.push(APPLE_STACK_FLAG.into());
        }
        flags
    }

    fn command(
        &self,
        bundle: &Bundle,
        flags: &[String],
        host: Option<&Path>,
        rescue: &Rescue,
        other_standard: Option<&String>,
    ) -> Vec<String> {
        let includes = (0..self.options.includes.len()).filter(|_| self.is_c());
        let includes = includes.map(|index| format!("-I{}", bundle::include_folder(index)));
        let sources = bundle.units.iter().filter(|unit| unit.is_compiled).map(|unit| &unit.staged);
        // A library must come after the code that needs it.
        let (libraries, flags): (Vec<_>, Vec<_>) =
            flags.iter().cloned().partition(|flag| self.is_c() && flag.starts_with("-l"));
        let standard = other_standard.or(self.language.standard.as_ref());
        (self.tools.fill(&self.language.compile.fill("standard", standard), self.language))
            .fill("flags", flags.into_iter().chain(includes).chain(rescue.flags.iter().cloned()))
            .fill("host", host.map(Path::to_string_lossy))
            .fill("out", [OUT])
            .fill("main", &bundle.main_class)
            .fill("source", [&bundle.main().staged])
            .fill("sources", sources.chain(&rescue.sources).chain(&libraries))
            .into_words()
    }

    pub(super) fn compile_into(
        &self,
        entry: &Path,
        bundle: &Bundle,
        host: Option<&Path>,
        split: Option<&testlib::Split>,
    ) -> Result<(), BuildError> {
        let mut flags = self.flags();
        let mut readable = [self.options.named_paths(), bundle.outside.clone()].concat();
        if let Some(folder) = self.precompiled_header(bundle, split, &flags, &readable) {
            flags.push(format!("-I{}", folder.display()));
            readable.push(folder);
        }
        // Before the sources, so that its variables are set up before theirs.
        let object = split.map(|split| split.object.clone());
        flags.extend(object.iter().map(|object| object.display().to_string()));
        readable.extend(host.map(Path::to_owned).into_iter().chain(object));
        if self.is_c() && bundle.units.iter().any(|unit| flags::uses_threads(&unit.adapted)) {
            flags::drop_static(&mut flags);
        }
        let own_stack = self.needs_own_stack().then_some(OWN_STACK);
        flags.extend(own_stack.iter().flat_map(|_| OWN_STACK_FLAGS.map(String::from)));
        let stand_in = self.needs_stand_in().then_some(STAND_IN);
        flags.extend(stand_in.iter().flat_map(|_| STAND_IN_FLAGS.map(String::from)));
        let has_named_standard = flags.iter().any(|flag| flag.starts_with("-std="));
        let go_library = (self.language.name == "go")
            .then(|| precompiled::go_library(self.cache, self.tools, self.access.clone()))
            .flatten();
        let mut attempt = |rescue: &Rescue, standard| loop {
            let units = bundle.units.iter().map(|unit| (&unit.staged, &unit.adapted));
            let files = units.chain(rescue.files.iter().map(|(name, contents)| (name, contents)));
            let compilation = Compilation {
                head_start: go_library.as_deref().map(|folder| (folder, precompiled::GO_CACHE)),
                argv: self.command(bundle, &flags, host, rescue, standard),
                files: files
                    .map(|(name, contents)| (name.as_str(), contents.as_str()))
                    .chain(own_stack)
                    .chain(stand_in)
                    .collect(),
                tools: self.tools,
                access: self.access_with(&readable),
            };
            let warm = self.warm_javac.and_then(|javac| javac.run(&compilation, entry));
            match warm.unwrap_or_else(|| compilation.run(entry)) {
                // Some systems install no static libraries.
                Err(BuildError::Compile(message))
                    if message.contains("cannot find -l") && flags::drop_static(&mut flags) => {}
                result => return result,
            }
        };
        let others = self.language.other_standards.iter().filter(|_| !has_named_standard);
        let mut messages = Vec::new();
        for standard in [None].into_iter().chain(others.map(Some)) {
            let result = match (attempt(&Rescue::default(), standard), &bundle.rescue) {
                (Err(BuildError::Compile(_)), Some(rescue)) => {
                    attempt(rescue, standard).and_then(|()| cache::store(entry, RESCUED, b""))
                }
                (result, _) => result,
            };
            let Err(BuildError::Compile(message)) = result else {
                let note = |name: &String| cache::store(entry, STANDARD, name.as_bytes());
                return result.and_then(|()| standard.map_or(Ok(()), note));
            };
            let is_final = !depends_on_standard(&message);
            if is_final && standard.is_none() {
                return Err(BuildError::Compile(message));
            }
            // A compiler that does not know a standard says nothing about the source.
            if standard.is_none_or(|name| !message.contains(&format!("={name}"))) && !is_final {
                messages.push(message);
            }
        }
        // The standard with the fewest errors is the one that the source was written for.
        let closest = messages.into_iter().min_by_key(|message| message.matches("error").count());
        Err(BuildError::Compile(closest.unwrap_or_default()))
    }

    fn precompiled_header(
        &self,
        bundle: &Bundle,
        split: Option<&testlib::Split>,
        flags: &[String],
        readable: &[PathBuf],
    ) -> Option<PathBuf> {
        // Only a program's first header can be a precompiled one.
        let at = |name| bundle.main().adapted.find(name);
        let everything = at(precompiled::EVERYTHING.0).filter(|_| self.language.name == "cpp");
        let header = match split {
            Some(split) if everything.is_none() || at(testlib::HEADER) < everything => {
                (testlib::HEADER, split.declarations.as_str())
            }
            _ => everything.map(|_| precompiled::EVERYTHING)?,
        };
        let start = ["{compiler}", "-std={standard}", "-pthread"].map(String::from);
        let flags = flags.iter().filter(|flag| !flags::TERSE_GCC.contains(&flag.as_str())).cloned();
        let words = start.into_iter().chain(flags).collect();
        let compiler = self.tools.fill(&Template::of(words), self.language);
        precompiled::header(
            header,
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
            cache::store(entry, &unit.staged, unit.adapted.as_bytes())?;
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
        let is_script = self.language.compiler.is_none();
        if is_script || (self.language.syntax == Syntax::Java && bundle.main_class.is_none()) {
            self.needs_driver(&bundle)?;
        }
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
            .chain(bundle.beside.clone())
            .collect();
        let mut env = self.tools.env.clone();
        if self.is_c() && flags::has_sanitizer(&self.flags()) {
            env.extend(SANITIZER_OPTIONS.map(|(name, value)| (name.into(), value.into())));
        }
        if bundle.units.iter().any(|unit| unit.adapted.contains(OUTPUT_VARIABLE)) {
            env.push((OUTPUT_VARIABLE.into(), OUTPUT.into()));
        }
        let standard = fs::read_to_string(entry.join(STANDARD)).ok();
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
            with_quick_checks: self.with_quick_checks(&bundle, host.as_deref()),
            build_inputs: Some(BuildInputs::new(self, &bundle, host.as_deref(), standard)),
            files: bundle.files,
            links: bundle.beside.iter().flat_map(|folder| links_into(folder)).collect(),
            _cache: Some(Arc::clone(self.cache)),
        }))
    }

    /// A second sanitized build, made only if some input is too much for the thorough one.
    fn with_quick_checks(&self, bundle: &Bundle, host: Option<&Path>) -> Option<LaterBuild> {
        if self.language.name != "cpp" || !self.options.sanitize || self.checks == Checks::Quick {
            return None;
        }
        let (language, tools) = (self.language.clone(), self.tools.clone());
        let (options, cache) = (self.options.clone(), Arc::clone(self.cache));
        let (access, bundle, host) =
            (self.access.clone(), bundle.clone(), host.map(Path::to_owned));
        Some(LazyLock::new(Box::new(move || {
            let (language, tools, options, cache) = (&language, &tools, &options, &cache);
            let build = Build {
                checks: Checks::Quick,
                ..Build::new(language, tools, options, cache, access)
            };
            let entry = build.compile(&bundle, host.as_deref()).ok()?;
            build.finish(bundle, &entry, host).ok()
        })))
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

/// Whether another standard of the language could end this message.
fn depends_on_standard(message: &str) -> bool {
    let lasting = ["undefined reference to `main'", "the compiler went over", "the compiler was"];
    hints::missing_header(message).is_none() && !lasting.iter().any(|sign| message.contains(sign))
}
