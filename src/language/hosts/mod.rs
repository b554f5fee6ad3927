//! The warm hosts' sources, and building them. `process::Host` describes how they are spoken to.

#[cfg(test)]
pub(super) mod tests;

use std::path::PathBuf;

use super::cache::{self, Cache, Key};
use super::compile::{Compilation, OUT, Tools};
use super::options::BuildError;
use super::table::{HostKind, Language};
use super::template::Template;
use crate::process::Access;

pub(super) const NODE_PRELUDE: &str = include_str!("prelude.cjs");

struct Recipe {
    files: &'static [(&'static str, &'static str)],
    command: &'static str,
    /// What `{host}` stands for, inside the cache entry.
    product: &'static str,
}

const FORK: Recipe = Recipe {
    files: &[
        ("fork_server.c", include_str!("fork_server.c")),
        ("rewind.h", include_str!("rewind.h")),
    ],
    command: "{compiler} -x c -O2 -fPIE -w -c fork_server.c -o out/fork_server.o",
    product: "fork_server.o",
};

const PYTHON: Recipe =
    Recipe { files: &[("host.py", include_str!("host.py"))], command: "", product: "host.py" };

const NODE: Recipe =
    Recipe { files: &[("host.cjs", include_str!("host.cjs"))], command: "", product: "host.cjs" };

const JVM: Recipe = Recipe {
    files: &[
        ("Host.java", include_str!("Host.java")),
        ("Case.java", include_str!("Case.java")),
        ("Classes.java", include_str!("Classes.java")),
        ("ClassFile.java", include_str!("ClassFile.java")),
        ("Javac.java", include_str!("Javac.java")),
    ],
    command: "{compiler} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -proc:none \
              -XDstringConcat=inline -d out Host.java Case.java Classes.java ClassFile.java \
              Javac.java",
    product: "",
};

/// The language whose tools build this host for programs in `language`.
pub(super) fn builder(kind: HostKind, language: &Language) -> &str {
    match kind {
        HostKind::Fork if language.name != "cpp" => "c",
        HostKind::Jvm => "java",
        _ => &language.name,
    }
}

/// Returns what `{host}` stands for.
pub(super) fn build(
    kind: HostKind,
    (language, tools): (&Language, &Tools),
    cache: &Cache,
    access: Option<Access>,
) -> Result<PathBuf, BuildError> {
    let recipe = match kind {
        HostKind::Fork => FORK,
        HostKind::Python => PYTHON,
        HostKind::Node => NODE,
        HostKind::Jvm => JVM,
    };
    let command = Template::of(recipe.command.split_whitespace().map(String::from).collect());
    let argv = tools.fill(&command, language).into_words();
    let sources = recipe.files.iter().map(|(_, source)| source);
    let key = Key::new().with(sources).with(&argv).with(tools.identity());
    let entry = cache.get_or_make_anywhere(&key, |entry| {
        if argv.is_empty() {
            let store = |(name, source): &(&str, &str)| {
                cache::store(&entry.join(OUT), name, source.as_bytes())
            };
            return recipe.files.iter().try_for_each(store);
        }
        let (argv, access) = (argv.clone(), access.clone());
        Compilation { head_start: None, argv, files: recipe.files.to_vec(), tools, access }
            .run(entry)
    })?;
    Ok(entry.join(OUT).join(recipe.product))
}
