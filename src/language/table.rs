//! The table of languages: the built-in one with the user's config file laid over it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::template::Template;
use crate::process::{Limits, MIB};
use crate::text;

const BUILT_IN: &str = include_str!("languages.toml");

#[derive(Clone, Debug, thiserror::Error)]
#[error("the config file {} is not usable: {problem}", path.display())]
pub(crate) struct ConfigError {
    path: PathBuf,
    problem: String,
}

/// Which rules for reading and adapting source apply.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    C,
    Java,
    Python,
    JavaScript,
    Rust,
    /// Any other language with the comments and strings of C.
    Braces,
    /// The source is decoded and otherwise left alone.
    #[default]
    Plain,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum HostKind {
    Fork,
    Python,
    Node,
    Jvm,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Language {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub built_in: bool,
    pub title: String,
    aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub syntax: Syntax,
    pub compiler: Option<String>,
    pub interpreter: Option<String>,
    pub standard: Option<String>,
    /// Tried in turn on a source that does not compile with `standard`.
    pub other_standards: Vec<String>,
    pub flags: Template,
    pub run_flags: Template,
    pub compile: Template,
    pub run: Template,
    pub host: Option<HostKind>,
    pub warm: Template,
    pub version: Template,
    pub env: BTreeMap<String, String>,
    pub readable: Vec<PathBuf>,
    time_factor: Option<f64>,
    time_extra: f64,
    memory_factor: Option<f64>,
    memory_extra: f64,
    pub install: String,
    /// A program that prints the number which it reads.
    pub probe: String,
}

impl Language {
    pub(super) fn allowance(&self, limits: Limits) -> Limits {
        let time = |limit: Duration| {
            let seconds = limit.as_secs_f64() * self.time_factor.unwrap_or(1.0) + self.time_extra;
            Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
        };
        let memory = limits.memory as f64 * self.memory_factor.unwrap_or(1.0);
        let memory = (memory + self.memory_extra * MIB as f64) as u64;
        let allowed = Limits::new(time(limits.cpu), memory);
        Limits { wall: allowed.wall.max(limits.wall), output: limits.output, ..allowed }
    }

    pub(super) fn take_allowance_of(&mut self, other: &Self) {
        (self.time_factor, self.time_extra) = (other.time_factor, other.time_extra);
        (self.memory_factor, self.memory_extra) = (other.memory_factor, other.memory_extra);
    }

    /// Completes a row, or says what is wrong with it.
    fn finish(&mut self) -> Result<(), String> {
        if self.title.is_empty() {
            self.title.clone_from(&self.name);
        }
        for extension in &mut self.extensions {
            *extension = extension.trim_start_matches('.').to_lowercase();
        }
        self.host.take_if(|_| self.warm.words().is_empty());
        if self.run.words().is_empty() {
            return Err("needs a `run` command".into());
        }
        if self.extensions.is_empty() && !self.built_in {
            return Err("needs `extensions`".into());
        }
        // A command that starts with a plain name says by itself which tool it needs.
        for (command, key, tool) in [
            (&mut self.compile, "compiler", &mut self.compiler),
            (&mut self.run, "interpreter", &mut self.interpreter),
        ] {
            if let [first, rest @ ..] = command.words()
                && !first.contains('{')
            {
                *tool = Some(first.clone());
                *command = Template::of([&[format!("{{{key}}}")], rest].concat());
            }
        }
        let keys = [
            ("compiler", &self.compiler),
            ("interpreter", &self.interpreter),
            ("standard", &self.standard),
        ];
        for (key, value) in keys {
            if value.is_none()
                && [&self.compile, &self.run].iter().any(|command| command.mentions(key))
            {
                return Err(format!("uses {{{key}}} but has no `{key}`"));
            }
        }
        let factors = [self.time_factor, self.memory_factor].into_iter().flatten();
        if !factors.into_iter().all(|factor| factor > 0.0 && factor <= 1000.0) {
            return Err("needs factors above 0 and at most 1000".into());
        }
        if ![self.time_extra, self.memory_extra].iter().all(|extra| (0.0..=1e6).contains(extra)) {
            return Err("needs extras from 0 to 1000000".into());
        }
        Ok(())
    }
}

/// Read once in this shape for its errors, which then point into the user's own text.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config<Row> {
    #[serde(default = "BTreeMap::new")]
    languages: BTreeMap<String, Row>,
}

pub(super) struct Table {
    /// Those that the user gave extensions come first, and so win a shared one.
    pub languages: Vec<Language>,
}

impl Table {
    pub(super) fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        let config = match path.map(text::read_file) {
            Some(Ok(config)) => Ok(config),
            Some(Err(error)) if !is_absent(&error, path) => Err(error.to_string()),
            _ => Ok(String::new()),
        };
        (config.and_then(|config| Self::parse(&config)))
            .map_err(|problem| ConfigError { path: path.unwrap_or(Path::new("")).into(), problem })
    }

    pub(super) fn parse(config: &str) -> Result<Self, String> {
        let config = config.replace('\u{a0}', " ");
        let explain = |error: toml::de::Error| error.to_string().trim_end().to_owned();
        toml::from_str::<Config<Language>>(&config).map_err(explain)?;
        let rows = |text| toml::from_str::<Config<toml::Table>>(text).map_err(explain);
        let mut merged = rows(BUILT_IN)?.languages;
        let built_in: Vec<String> = merged.keys().cloned().collect();
        let mut preferred = Vec::new();
        for (name, changes) in rows(&config)?.languages {
            if changes.contains_key("extensions") {
                preferred.push(name.clone());
            }
            let row = merged.entry(name).or_default();
            // The built-in warm command would no longer do what the cold one does.
            if changes.contains_key("run") {
                row.remove("warm");
            }
            // Whoever names a standard wants to be held to it.
            if changes.contains_key("standard") {
                row.remove("other_standards");
            }
            row.extend(changes);
        }
        let mut languages = Vec::new();
        for (name, row) in merged {
            let row: Language = row.try_into().map_err(explain)?;
            let mut language = Language { built_in: built_in.contains(&name), name, ..row };
            language.finish().map_err(|why| format!("[languages.{}] {why}", language.name))?;
            languages.push(language);
        }
        languages.sort_by_key(|language| !preferred.contains(&language.name));
        Ok(Self { languages })
    }

    pub(super) fn by_extension(&self, extension: &str) -> Option<&Language> {
        let extension = extension.to_lowercase();
        self.languages.iter().find(|language| language.extensions.contains(&extension))
    }

    pub(super) fn by_name(&self, name: &str) -> Option<&Language> {
        let is_called = |language: &&Language| {
            language.name.eq_ignore_ascii_case(name)
                || language.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name))
        };
        self.languages.iter().find(is_called)
    }

    /// Understands a name with a version after it, such as `cpp20`, `c99` or `pypy3`.
    pub(super) fn by_tag(&self, tag: &str) -> Option<Language> {
        if let Some(language) = self.by_name(tag) {
            return Some(language.clone());
        }
        let name = tag.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut language = self.by_name(name)?.clone();
        // Compilers know a standard by its draft name for years before its final one.
        let standard = match (language.name.as_str(), &tag[name.len()..]) {
            ("cpp", "23") => "gnu++2b".into(),
            ("cpp", "26") => "gnu++2c".into(),
            ("cpp", year) => format!("gnu++{year}"),
            ("c", "23") => "gnu2x".into(),
            ("c", year) => format!("gnu{year}"),
            ("rust", edition) => edition.into(),
            _ => return Some(language),
        };
        let usual = language.standard.replace(standard);
        language.other_standards.splice(..0, usual);
        language.other_standards.retain(|other| Some(other) != language.standard.as_ref());
        Some(language)
    }
}

/// A home folder that we may not enter holds no config file of ours.
fn is_absent(error: &io::Error, path: Option<&Path>) -> bool {
    error.kind() == io::ErrorKind::NotFound || path.is_some_and(|path| !path.exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(config: &str) -> String {
        Table::parse(config).err().expect("the config is bad")
    }

    #[test]
    fn allowances_are_the_judges() {
        let table = Table::parse("").unwrap();
        let expected = [
            ("cpp", 1, 512),
            ("rust", 1, 528),
            ("java", 3, 1040),
            ("kotlin", 3, 1040),
            ("python", 5, 1056),
            ("pypy", 5, 1152),
            ("node", 5, 1024),
            ("go", 3, 1024),
        ];
        for (name, seconds, megabytes) in expected {
            let limits = Limits::new(Duration::from_secs(1), 512 * MIB);
            let allowed = table.by_name(name).unwrap().allowance(limits);
            assert_eq!(
                allowed,
                Limits::new(Duration::from_secs(seconds), megabytes * MIB),
                "{name}"
            );
        }
    }

    #[test]
    fn a_config_overrides_single_keys_and_wins_a_shared_extension() {
        let config = "[languages.cpp]\nstandard = 'c++20'\n[languages.pypy]\nextensions = ['.PY']";
        let table = Table::parse(config).unwrap();
        let cpp = table.by_extension("CC").unwrap();
        assert_eq!(
            (cpp.standard.as_deref(), cpp.compiler.as_deref()),
            (Some("c++20"), Some("g++"))
        );
        assert_eq!(table.by_extension("py").unwrap().name, "pypy");
    }

    #[test]
    fn a_tag_names_a_language_and_its_standard() {
        let table = Table::parse("").unwrap();
        assert_eq!(table.by_tag("cpp14").unwrap().standard.unwrap(), "gnu++14");
        assert_eq!(table.by_tag("c99").unwrap().standard.unwrap(), "gnu99");
        assert_eq!(table.by_tag("pypy3").unwrap().name, "pypy");
        assert!(table.by_tag("cobol85").is_none());
    }

    #[test]
    fn a_bad_config_is_explained() {
        assert!(problem("[languages.cpp]\n\nflag = '-O3'").contains("line 3"));
        assert!(problem("[language.cpp]").contains("unknown field `language`"));
        assert!(problem("[languages.c]\nrun = '{output}'").contains("{output} is not one of"));
        assert!(problem("[languages.c]\nflags = '\"-O2'").contains("never closed"));
        assert!(problem("[languages.c]\ntime_factor = nan").contains("factors above 0"));
        assert_eq!(
            problem("[languages.d]\nextensions = ['d']"),
            "[languages.d] needs a `run` command"
        );
    }
}
