//! The way in: the languages that this machine has, and building a program in any of them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::build::Build;
use super::bundle::Bundle;
use super::cache::{self, Cache, Key};
use super::command;
use super::compile::Tools;
use super::detect::{self, Kind};
use super::hosts;
use super::options::{BuildError, BuildOptions, Source};
use super::packaging::links_into;
use super::program::{Built, Program};
use super::scripted;
use super::table::{ConfigError, HostKind, Language, Table};
use super::tool;
use crate::process::{Access, interrupt, is_portable};

/// The file of a cache entry that holds a remembered text.
const MEMO: &str = "memo";

#[derive(Clone, Debug)]
pub(crate) struct Toolchain {
    pub language: String,
    /// `None` if it is missing.
    pub version: Option<String>,
    pub install_hint: String,
    /// Whether this project's tests run the language on its real toolchain.
    pub tested: bool,
    /// Whether a program was compiled and run in it, or why that failed. `None` if none was tried.
    pub trial: Option<Result<(), String>>,
}

pub(crate) struct Toolbox {
    table: Table,
    /// By language, found on first use.
    tools: HashMap<String, OnceLock<Result<Tools, String>>>,
    cache_folder: Option<PathBuf>,
    cache: OnceLock<Result<Arc<Cache>, BuildError>>,
    sandbox: bool,
    hidden: Mutex<Vec<PathBuf>>,
}

impl Toolbox {
    pub(crate) fn new(sandbox: bool) -> Result<Self, ConfigError> {
        let config = user_folder("XDG_CONFIG_HOME", ".config").map(|at| at.join("config.toml"));
        let cache_folder = user_folder("XDG_CACHE_HOME", ".cache").map(|at| at.join("builds"));
        Ok(Self::with(Table::load(config.as_deref())?, cache_folder, sandbox))
    }

    /// With the built-in languages only, and a cache that ends with it.
    #[cfg(test)]
    pub(crate) fn temporary(sandbox: bool) -> Self {
        Self::with(Table::load(None).expect("the built-in table is valid"), None, sandbox)
    }

    pub(super) fn with(table: Table, cache_folder: Option<PathBuf>, sandbox: bool) -> Self {
        let names = table.languages.iter().map(|language| language.name.clone());
        let tools = names.map(|name| (name, OnceLock::new())).collect();
        Self {
            table,
            tools,
            cache_folder,
            cache: OnceLock::new(),
            sandbox,
            hidden: Mutex::default(),
        }
    }

    /// Keeps programs built from now on out of a folder of answers or submissions, even if it
    /// lies inside a system folder or one that a command names.
    pub(crate) fn hide(&self, path: &Path) {
        self.hidden.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
    }

    /// What `remember` was given for this key, by any process.
    pub(crate) fn recall(&self, key: &[String]) -> Option<String> {
        fs::read_to_string(self.cache().ok()?.get(&Key::new().with(key))?.join(MEMO)).ok()
    }

    /// Keeps a text with the builds, if there is room.
    pub(crate) fn remember(&self, key: &[String], text: &str) {
        let store = |entry: &Path| cache::store(entry, MEMO, text.as_bytes());
        let _ = self.cache().map(|cache| cache.get_or_make(&Key::new().with(key), store));
    }

    /// Compiles and runs a program in each language that is installed.
    pub(crate) fn toolchains(&self) -> Vec<Toolchain> {
        let describe = |language: &Language| Toolchain {
            language: language.title.clone(),
            version: self.tools(language).ok().map(|tools| short_version(&tools.version)),
            install_hint: language.install.clone(),
            tested: language.built_in,
            trial: self.try_out(language),
        };
        std::thread::scope(|scope| {
            let asking: Vec<_> = self
                .table
                .languages
                .iter()
                .map(|language| scope.spawn(|| describe(language)))
                .collect();
            asking.into_iter().filter_map(|thread| thread.join().ok()).collect()
        })
    }

    fn try_out(&self, language: &Language) -> Option<Result<(), String>> {
        let (tools, options) = (self.tools(language).ok()?, &BuildOptions::default());
        let trial = || {
            let (cache, access) = (self.cache()?, self.access()?);
            let build = Build::new(language, tools, options, cache, access);
            if language.probe.is_empty() {
                return build.find_fault().map(|()| None);
            }
            match build.try_out() {
                Err(error @ BuildError::Compile(_)) => build.find_fault().and(Err(error)),
                result => result.map(Some),
            }
        };
        trial().map_err(|error| error.to_string()).transpose()
    }

    /// Says why a file is no program, if it is none.
    pub(crate) fn recognise(&self, path: &Path) -> Result<(), String> {
        detect::detect(path, &self.table).map(drop).map_err(|error| error.to_string())
    }

    pub(crate) fn build(
        &self,
        source: &Source,
        options: &BuildOptions,
    ) -> Result<Program, BuildError> {
        let options = &options.with_absolute_paths();
        let built = match source {
            Source::File(path) => self.build_file(path, options),
            Source::Folder(folder) => self.build_folder(folder, options),
            Source::Command(line) => {
                command::from_line(line, self.access()?).map(|built| self.with_allowance(built))
            }
        };
        // Ctrl-C also ends the tools that we were asking, which then seem to be missing.
        built.map_err(|error| if interrupt::requested() { BuildError::Interrupted } else { error })
    }

    fn build_file(&self, path: &Path, options: &BuildOptions) -> Result<Program, BuildError> {
        let language = match self.tagged(options)? {
            Some(language) => language,
            None => match detect::detect(path, &self.table)? {
                Kind::Source(language) => language.clone(),
                Kind::Binary | Kind::Script => {
                    let built =
                        command::from_executable(path, options, self.cache()?, self.access()?);
                    return built.map(|built| self.with_allowance(built));
                }
            },
        };
        self.build_bundle(Bundle::from_file(path, &language, options)?, path, &language, options)
    }

    fn build_folder(&self, folder: &Path, options: &BuildOptions) -> Result<Program, BuildError> {
        let unreadable = |error| BuildError::unreadable(folder, &error);
        let folder = &folder.canonicalize().map_err(unreadable)?;
        if let Some(folder) = self.with_run_script(folder, options)? {
            let run = folder.join("run");
            if matches!(detect::detect(&run, &self.table), Ok(Kind::Source(_))) && !options.trusted
            {
                return self.build_file(&run, options);
            }
            let mut built = command::from_executable(&run, options, self.cache()?, self.access()?)?;
            built.links.extend(links_into(&folder).into_iter().filter(|_| options.trusted));
            return Ok(self.with_allowance(built));
        }
        let mut files: Vec<PathBuf> =
            fs::read_dir(folder).map_err(unreadable)?.flatten().map(|entry| entry.path()).collect();
        files.sort();
        let language_of = |path: &PathBuf| {
            detect::extension(path)?;
            match detect::detect(path, &self.table) {
                Ok(Kind::Source(language)) => Some(language),
                _ => None,
            }
        };
        let detected = files.iter().find_map(language_of).ok_or_else(|| {
            BuildError::NotAProgram(format!(
                "{} holds no source in a known language",
                folder.display()
            ))
        })?;
        files.retain(|path| language_of(path).is_some_and(|other| other.syntax == detected.syntax));
        let language = files.iter().filter_map(language_of).find(|language| language.name == "cpp");
        let language =
            self.tagged(options)?.unwrap_or_else(|| language.unwrap_or(detected).clone());
        let bundle = Bundle::from_folder(folder, &files, &language, options)?;
        self.build_bundle(bundle, &files[0], &language, options)
    }

    /// The folder if it has a `run` script, or the copy of it in which `build` has made one.
    fn with_run_script(
        &self,
        folder: &Path,
        options: &BuildOptions,
    ) -> Result<Option<PathBuf>, BuildError> {
        if !folder.join("build").is_file() {
            return Ok(folder.join("run").is_file().then(|| folder.to_owned()));
        }
        let Some(cpp) = self.table.by_name("cpp").filter(|_| options.trusted) else {
            return Ok(None);
        };
        scripted::build(folder, self.tools(cpp)?, self.cache()?, self.access()?).map(Some)
    }

    /// `cmd:python3 a.py` gets the time and memory that `a.py` would.
    fn with_allowance(&self, mut built: Built) -> Program {
        let first = built.run.words().first().map_or("", |first| tool::family(first));
        if let Some(language) =
            self.table.by_name(first).filter(|language| language.interpreter.is_some())
        {
            built.language.take_allowance_of(language);
        }
        Program::new(built)
    }

    fn tagged(&self, options: &BuildOptions) -> Result<Option<Language>, BuildError> {
        let find = |tag: &String| {
            self.table.by_tag(tag).ok_or_else(|| {
                BuildError::MissingToolchain(format!(
                    "the language {tag} is not known; add it to the config file"
                ))
            })
        };
        options.language.as_ref().map(find).transpose()
    }

    fn build_bundle(
        &self,
        bundle: Bundle,
        path: &Path,
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Program, BuildError> {
        let tools = self.tools(language)?;
        let mut access = self.access()?;
        if let (Some(access), Ok(path)) = (&mut access, path.canonicalize()) {
            access.hidden.extend(path.parent().map(Path::to_owned));
        }
        let build = Build::new(language, tools, options, self.cache()?, access);
        let host =
            || self.host(language.host.filter(|_| options.warm && !is_portable())?, language);
        // Only a host that is linked in has to be ready before the program's own build.
        if language.compile.mentions("host") {
            let host = host();
            let compiled = build.compile(&bundle, host.as_deref())?;
            return build.finish(bundle, &compiled, host);
        }
        let (compiled, host) = std::thread::scope(|scope| {
            let host = scope.spawn(host);
            (build.compile(&bundle, None), host.join().unwrap_or_default())
        });
        build.finish(bundle, &compiled?, host)
    }

    /// Without its host a program still runs cold, so no failure here is an error.
    fn host(&self, kind: HostKind, language: &Language) -> Option<PathBuf> {
        let builder = self.table.by_name(hosts::builder(kind, language))?;
        let tools = self.tools(builder).ok()?;
        hosts::build(kind, (builder, tools), self.cache().ok()?, self.access().ok()?).ok()
    }

    fn tools(&self, language: &Language) -> Result<&Tools, BuildError> {
        let found = self.tools[&language.name].get_or_init(|| Tools::find(language));
        found.as_ref().map_err(|missing| BuildError::MissingToolchain(missing.clone()))
    }

    fn cache(&self) -> Result<&Arc<Cache>, BuildError> {
        let opened =
            self.cache.get_or_init(|| Cache::open(self.cache_folder.as_deref()).map(Arc::new));
        opened.as_ref().map_err(BuildError::clone)
    }

    /// What every sandbox starts from; `None` if there is to be none.
    fn access(&self) -> Result<Option<Access>, BuildError> {
        if !self.sandbox {
            return Ok(None);
        }
        let mut hidden = self.hidden.lock().unwrap_or_else(PoisonError::into_inner).clone();
        hidden.push(self.cache()?.root.clone());
        Ok(Some(Access { hidden, ..Access::default() }))
    }
}

/// Our folder under an XDG base directory, which counts only if it is absolute.
pub(crate) fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let base = std::env::var_os(variable).map(PathBuf::from).filter(|base| base.is_absolute());
    Some(base.or_else(|| Some(std::env::home_dir()?.join(in_home)))?.join("counterex"))
}

fn short_version(printed: &str) -> String {
    let line = printed
        .lines()
        .find(|line| line.contains(|c: char| c.is_ascii_digit()) && !line.contains("warning"));
    line.map_or("present", |line| line.trim().trim_start_matches("info: ")).into()
}
