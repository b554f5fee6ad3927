//! Other builds of a program that is already built: with more flags, other source or a launcher.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::as_saved::outline::Outline;
use super::build::Build;
use super::bundle::Bundle;
use super::cache::{self, Cache, Key};
use super::compile::{Compilation, OUT, Tools};
use super::options::{BuildError, BuildOptions};
use super::program::Program;
use super::table::{Language, Syntax};
use super::template::Template;
use super::warm_javac::WarmJavac;
use crate::process::Access;

/// All that went into a program's build. It does not look at the user's files again.
pub(crate) struct BuildInputs {
    language: Language,
    tools: Tools,
    options: BuildOptions,
    cache: Arc<Cache>,
    access: Option<Access>,
    bundle: Bundle,
    host: Option<PathBuf>,
}

/// How a build differs from the program's own.
#[derive(Default)]
pub(crate) struct Variant {
    /// In place of the main file's text.
    pub main: Option<String>,
    /// In place of the main file's extension.
    pub extension: Option<&'static str>,
    /// They follow the user's, and so win. A variant has no sanitizer that it does not ask for.
    pub flags: Vec<String>,
    pub sanitize: bool,
    /// Words for a placeholder of the command that runs it cold. They may repeat the placeholder.
    pub cold: Vec<(&'static str, Vec<String>)>,
    /// The same for the command that starts its host.
    pub warm: Vec<(&'static str, Vec<String>)>,
    pub env: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
}

impl BuildInputs {
    pub(super) fn new(
        build: &Build<'_>,
        bundle: &Bundle,
        host: Option<&Path>,
        standard: Option<String>,
    ) -> Self {
        let mut language = build.language.clone();
        // A variant that does not compile is not tried with one standard after another.
        language.standard = standard.or(language.standard);
        language.other_standards.clear();
        Self {
            language,
            tools: build.tools.clone(),
            options: build.options.clone(),
            cache: Arc::clone(build.cache),
            access: build.access.clone(),
            bundle: bundle.clone(),
            host: host.map(Path::to_owned),
        }
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.language.syntax
    }

    pub(crate) fn is_gcc(&self) -> bool {
        self.tools.version.contains("Free Software Foundation")
    }

    /// The main file as it is compiled. Its lines are those of the user's file.
    pub(crate) fn main_text(&self) -> &str {
        &self.bundle.main().adapted
    }

    /// The main file as the user saved it, decoded.
    pub(crate) fn main_as_saved(&self) -> &str {
        &self.bundle.main().original
    }

    /// The main file's path as messages show it.
    pub(crate) fn main_name(&self) -> &str {
        &self.bundle.main().shown
    }

    /// The main file's path as the compiler sees it.
    pub(crate) fn main_path(&self) -> &str {
        &self.bundle.main().staged
    }

    pub(crate) fn main_class(&self) -> Option<&str> {
        self.bundle.main_class.as_deref()
    }

    /// The main file with its comments and strings blanked, and those strings as written.
    pub(crate) fn code_and_strings(&self) -> (String, Vec<&str>) {
        let Outline { text, code, strings } = Outline::new(self.main_text(), self.syntax());
        (code, strings.into_iter().map(|string| &text[string]).collect())
    }

    pub(crate) fn build(&self, variant: &Variant) -> Result<Program, BuildError> {
        let linked_host = self.host.as_deref().filter(|_| self.language.compile.mentions("host"));
        let (bundle, options) = (self.bundle_of(variant), self.options_of(variant));
        let build = self.build_with(&options);
        let entry = build.compile(&bundle, linked_host)?;
        let fill = |command: &Template, words: &[(&str, Vec<String>)]| {
            words.iter().fold(command.clone(), |command, (name, words)| command.fill(name, words))
        };
        let (mut language, mut tools) = (self.language.clone(), self.tools.clone());
        language.run = fill(&language.run, &variant.cold);
        language.warm = fill(&language.warm, &variant.warm);
        tools.env.extend_from_slice(&variant.env);
        tools.readable.extend_from_slice(&variant.readable);
        let build = Build { language: &language, tools: &tools, ..build };
        build.finish(bundle, &entry, self.host.clone())
    }

    /// For a Java program with a warm host: a compiler for its brief builds.
    pub(crate) fn warm_javac(&self) -> Option<WarmJavac> {
        self.host.clone().filter(|_| self.language.name == "java").map(WarmJavac::new)
    }

    /// For one of many builds that will not be wanted again: it stays out of the cache, and is
    /// gone with its program. Only the variant's source, flags and sanitizers count, and an error
    /// has the compiler's bare messages.
    pub(crate) fn build_briefly(
        &self,
        variant: &Variant,
        warm_javac: Option<&WarmJavac>,
    ) -> Result<Program, BuildError> {
        let linked_host = self.host.as_deref().filter(|_| self.language.compile.mentions("host"));
        let (bundle, options) = (self.bundle_of(variant), self.options_of(variant));
        let build = Build { warm_javac, ..self.build_with(&options) };
        let cache = &Arc::new(Cache::open(None)?);
        let entry =
            cache.get_or_make(&Key::new(), |entry| build.fill(entry, &bundle, linked_host))?;
        Build { cache, ..build }.finish(bundle, &entry, self.host.clone())
    }

    /// The folder of what the compiler makes of a variant, with no host linked in.
    pub(crate) fn compile(&self, variant: &Variant) -> Result<PathBuf, BuildError> {
        let options = self.options_of(variant);
        Ok(self.build_with(&options).compile(&self.bundle_of(variant), None)?.join(OUT))
    }

    /// Runs a command line with the language's tools among `files`, once for all time. Returns
    /// where the folder `out` that it fills is kept.
    pub(crate) fn make(
        &self,
        command: &str,
        files: &[(&str, &str)],
    ) -> Result<PathBuf, BuildError> {
        let command = Template::of(command.split_whitespace().map(String::from).collect());
        let argv = self.tools.fill(&command, &self.language).into_words();
        let contents = files.iter().flat_map(|(name, contents)| [name, contents]);
        let key = Key::new().with(contents).with(&argv).with(self.tools.identity());
        let (files, tools, access) = (files.to_vec(), &self.tools, self.access.clone());
        let compilation = Compilation { argv, files, head_start: None, tools, access };
        Ok(self.cache.get_or_make(&key, |entry| compilation.run(entry))?.join(OUT))
    }

    /// A folder in the cache with these files.
    pub(crate) fn keep(&self, files: &[(String, Vec<u8>)]) -> Result<PathBuf, BuildError> {
        let key = Key::new().with(files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        let store = |entry: &Path| {
            files.iter().try_for_each(|(name, bytes)| cache::store(&entry.join(OUT), name, bytes))
        };
        Ok(self.cache.get_or_make(&key, store)?.join(OUT))
    }

    fn build_with<'a>(&'a self, options: &'a BuildOptions) -> Build<'a> {
        let Self { language, tools, cache, access, .. } = self;
        Build::new(language, tools, options, cache, access.clone())
    }

    fn bundle_of(&self, variant: &Variant) -> Bundle {
        let mut bundle = self.bundle.clone();
        let main = &mut bundle.units[0];
        if let Some(text) = &variant.main {
            main.adapted.clone_from(text);
        }
        if let Some(extension) = variant.extension {
            main.staged = Path::new(&main.staged).with_extension(extension).display().to_string();
        }
        bundle
    }

    fn options_of(&self, variant: &Variant) -> BuildOptions {
        let own = self.options.flags.iter().filter(|flag| !flag.starts_with("-fsanitize"));
        BuildOptions {
            flags: own.chain(&variant.flags).cloned().collect(),
            sanitize: variant.sanitize,
            strict: false,
            ..self.options.clone()
        }
    }
}
