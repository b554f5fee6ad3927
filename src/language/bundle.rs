//! Our adapted copy of a program's source files, laid out for its compiler.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::as_saved::files::{self, FileUse, Suspicion};
use super::as_saved::java::JavaFile;
use super::as_saved::outline::Outline;
use super::as_saved::{plain_spaces, windows};
use super::cache::Key;
use super::options::{BuildError, BuildOptions};
use super::packaging::{Packaging, files_below};
use super::table::{Language, Syntax};
use super::{detect, neighbours};
use crate::text;

/// Where the main file goes: deep enough for includes that start with `../`.
pub(super) const ROOT: &str = "src/1/2/3";
const MOST_FILES: usize = 500;
const MOST_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub(super) struct Unit {
    /// Its path in the copy.
    pub staged: String,
    /// Its name in messages.
    pub shown: String,
    pub original: String,
    pub adapted: String,
    /// Named on the compiler's command line.
    pub is_compiled: bool,
    path: PathBuf,
}

/// A second try, for a source that does not compile the way a judge would take it.
#[derive(Clone, Default)]
pub(super) struct Rescue {
    pub files: Vec<(String, String)>,
    pub sources: Vec<String>,
    pub flags: Vec<String>,
    pub warning: String,
}

#[derive(Clone, Default)]
pub(super) struct Bundle {
    /// The main file comes first.
    pub units: Vec<Unit>,
    pub main_class: Option<String>,
    pub files: FileUse,
    pub warnings: Vec<String>,
    pub suspicions: Vec<Suspicion>,
    pub rescue: Option<Rescue>,
    /// Files included by absolute path, which stay where they are.
    pub outside: Vec<PathBuf>,
    /// Folders whose files the program finds in its working directory.
    pub beside: Vec<PathBuf>,
    packaging: Packaging,
}

impl Bundle {
    pub(super) fn from_file(
        path: &Path,
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Self, BuildError> {
        let path =
            &std::path::absolute(path).map_err(|error| BuildError::unreadable(path, &error))?;
        if options.packaging.added_to(language).is_some() {
            let folder = path.parent().unwrap_or(path);
            return Self::from_sources(folder, std::slice::from_ref(path), language, options);
        }
        let own = detect::extension(path).map(str::to_lowercase);
        let own = own.filter(|extension| language.extensions.contains(extension));
        let extension = own.as_ref().or(language.extensions.first()).map_or("txt", String::as_str);
        // A fixed name spares compilers the user's, and lets equal sources share a build.
        let mut bundle = Self::under(&options.packaging);
        bundle.add(path, format!("{ROOT}/main_source.{extension}"), language.syntax)?.is_compiled =
            true;
        bundle.follow(language.syntax, options)?;
        if language.syntax == Syntax::Java {
            bundle.offer_java_classes(options)?;
        }
        Ok(bundle)
    }

    /// A source of our own.
    pub(super) fn from_text(text: &str, language: &Language) -> Self {
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let shown = format!("Main.{extension}");
        let unit = Unit {
            staged: format!("{ROOT}/{shown}"),
            shown,
            original: text.into(),
            adapted: text.into(),
            is_compiled: true,
            path: PathBuf::new(),
        };
        Self { units: vec![unit], main_class: Some("Main".into()), ..Self::default() }
    }

    /// `sources` are the files of `folder` in the program's language.
    pub(super) fn from_folder(
        folder: &Path,
        sources: &[PathBuf],
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Self, BuildError> {
        let mut bundle = Self::from_sources(folder, sources, language, options)?;
        bundle.beside.extend(options.trusted.then(|| folder.to_owned()));
        Ok(bundle)
    }

    /// The sources under their own names, with the files that a package adds to them.
    fn from_sources(
        folder: &Path,
        sources: &[PathBuf],
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Self, BuildError> {
        let mut bundle = Self::under(&options.packaging);
        let added_folder = options.packaging.added_to(language);
        let added_folder = added_folder.and_then(|folder| folder.canonicalize().ok());
        let added = added_folder.as_deref().map(files_below).unwrap_or_default();
        for path in sources {
            let name = path.strip_prefix(folder).unwrap_or(path);
            if !added.iter().any(|other| other == name) {
                let staged = format!("{ROOT}/{}", name.display());
                bundle.add(path, staged, language.syntax)?.is_compiled = true;
            }
        }
        for (folder, name) in added_folder.iter().cycle().zip(&added) {
            let extension = detect::extension(name).unwrap_or_default().to_lowercase();
            let is_compiled = language.extensions.contains(&extension);
            if is_compiled || neighbours::HEADERS.contains(&extension.as_str()) {
                let staged = format!("{ROOT}/{}", name.display());
                bundle.add(&folder.join(name), staged, language.syntax)?.is_compiled = is_compiled;
            }
        }
        bundle.units.sort_by_cached_key(|unit| {
            let stem = unit.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_main = unit.is_compiled && matches!(stem.as_str(), "main" | "__main__");
            (!is_main, !sources.contains(&unit.path), !unit.adapted.contains("main"))
        });
        if bundle.units.is_empty() {
            return Err(BuildError::NotAProgram("the package replaces all of its files".into()));
        }
        if added_folder.is_some() {
            // They are about a judge that takes one file, and this one does not.
            bundle.warnings.clear();
        }
        bundle.beside.extend(added_folder);
        bundle.follow(language.syntax, options)?;
        Ok(bundle)
    }

    fn under(packaging: &Packaging) -> Self {
        let files = FileUse {
            inputs: packaging.input_file.iter().cloned().collect(),
            output: packaging.output_file.clone(),
            ..FileUse::default()
        };
        Self { files, packaging: packaging.clone(), ..Self::default() }
    }

    pub(super) fn main(&self) -> &Unit {
        &self.units[0]
    }

    pub(super) fn key(&self) -> Key {
        let outside = self.outside.iter().map(|path| fs::read(path).unwrap_or_default());
        Key::new()
            .with(self.units.iter().flat_map(|unit| [&unit.staged, &unit.adapted]))
            .with(outside)
    }

    fn add(
        &mut self,
        path: &Path,
        staged: String,
        syntax: Syntax,
    ) -> Result<&mut Unit, BuildError> {
        let unreadable = |error| BuildError::unreadable(path, &error);
        let bytes: usize = self.units.iter().map(|unit| unit.original.len()).sum();
        if self.units.len() >= MOST_FILES
            || bytes as u64 + fs::metadata(path).map_err(unreadable)?.len() > MOST_BYTES
        {
            let limit = format!("{MOST_FILES} files or {} MiB", MOST_BYTES >> 20);
            return Err(BuildError::Compile(format!(
                "the source is larger than the limit of {limit}"
            )));
        }
        let original = text::read_file(path).map_err(unreadable)?;
        let adapted = self.adapt(&self.packaging.with_constants(original.clone()), syntax);
        let mut staged = staged;
        if syntax == Syntax::Java {
            let java = JavaFile::read(&adapted);
            if let Some(class) = &java.public_class {
                staged = Path::new(&staged)
                    .with_file_name(format!("{class}.java"))
                    .display()
                    .to_string();
            }
            if self.main_class.is_none() || java.with_main.iter().any(|class| class == "Main") {
                self.main_class = java.qualified_main_class();
            }
            if self.units.is_empty() && !self.packaging.allows_any_main_class {
                self.warnings.extend(java.warnings());
            }
        }
        let shown = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let path = path.into();
        Ok(self.units.push_mut(Unit { staged, shown, original, adapted, is_compiled: false, path }))
    }

    fn adapt(&mut self, original: &str, syntax: Syntax) -> String {
        // DOS editors end a file with Ctrl-Z.
        let mut text = original.trim_end_matches('\u{1a}').to_owned();
        if syntax == Syntax::Plain {
            return text;
        }
        if let Some(plain) = plain_spaces(&text, syntax) {
            text = plain;
            if syntax != Syntax::JavaScript {
                self.warnings
                    .push("has non-breaking or invisible spaces, which compilers reject".into());
            }
        }
        if syntax == Syntax::Python {
            text = without_coding_line(&text);
        }
        // A library's own file handling is not how the program gets its input.
        if self.units.is_empty() {
            text = files::redirect(
                &Outline::new(&text, syntax),
                &mut self.files,
                &mut self.suspicions,
            );
            let Packaging { input_file, output_file, .. } = &self.packaging;
            let is_named = |name| [input_file, output_file].contains(&&Some(name));
            self.suspicions.retain(|suspicion| !is_named(suspicion.string.clone()));
        }
        if syntax == Syntax::C {
            text = windows::portable(&Outline::new(&text, syntax), &mut self.warnings);
            let outline = Outline::new(&text, syntax);
            self.suspicions.extend(windows::console_commands(&outline));
            if let Some(adapted) = windows::int_main(&outline) {
                self.warnings.push("declares `void main()`; a judge wants `int main()`".into());
                return adapted;
            }
        }
        text
    }

    /// Adds the files that those so far ask for, and so on.
    fn follow(&mut self, syntax: Syntax, options: &BuildOptions) -> Result<(), BuildError> {
        let home = self.main().path.parent().unwrap_or(Path::new("/")).to_owned();
        let mut next = 0;
        while let Some(unit) = self.units.get(next) {
            let (path, staged) = (unit.path.clone(), PathBuf::from(&unit.staged));
            for wanted in neighbours::wanted(&unit.adapted, syntax) {
                if Path::new(&wanted.name).is_absolute() {
                    let may_read = options.trusted && !options.confined;
                    self.outside.extend(may_read.then(|| wanted.name.into()));
                    continue;
                }
                // Where to look, where the copy goes, and the folder that it must stay in.
                let mut places = Vec::new();
                if !wanted.from_includes_only {
                    let within = options.includes.iter().find(|folder| path.starts_with(folder));
                    let (path, staged) = (path.with_file_name(""), staged.with_file_name(""));
                    places.push((path, staged, within.unwrap_or(&home)));
                }
                match syntax {
                    Syntax::C => {
                        places.extend(options.includes.iter().enumerate().map(|(index, folder)| {
                            (folder.clone(), include_folder(index).into(), folder)
                        }))
                    }
                    Syntax::Python => {
                        let folders = [&home].into_iter().chain(&options.includes);
                        places.extend(folders.map(|folder| (folder.clone(), ROOT.into(), folder)));
                    }
                    _ => {}
                }
                let found = places.into_iter().find_map(|(folder, staged, within)| {
                    let path = folder.join(&wanted.name);
                    let staged = normalise(&staged.join(&wanted.name))?;
                    let is_library = options.includes.contains(within);
                    (neighbours::may_take(&path, within, syntax, options)
                        || (is_library && neighbours::is_bare_header(&path, within)))
                    .then_some((path, staged, is_library))
                });
                let is_new = |staged: &str| self.units.iter().all(|unit| unit.staged != staged);
                let Some((found, staged, is_library)) = found.filter(|found| is_new(&found.1))
                else {
                    continue;
                };
                if next == 0 && !wanted.conditional && !is_library {
                    self.warnings.push(format!("needs {}; a judge takes one file", wanted.name));
                }
                self.add(&found, staged, syntax)?;
            }
            next += 1;
        }
        if syntax == Syntax::C {
            let outlines: Vec<_> =
                self.units.iter().map(|unit| Outline::new(&unit.adapted, syntax)).collect();
            self.rescue =
                windows::stand_ins(&outlines).map(|windows::StandIns { files, flags, warning }| {
                    Rescue { files, flags, warning, sources: Vec::new() }
                });
        }
        Ok(())
    }

    /// Only a rescue, because `Point` may just as well mean the library's class.
    fn offer_java_classes(&mut self, options: &BuildOptions) -> Result<(), BuildError> {
        let paths = neighbours::java_classes(&self.main().path, &self.main().adapted, options);
        let main_class = self.main_class.clone();
        let (mut names, mut sources) = (Vec::new(), Vec::new());
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // Not under `ROOT`, where the main file may have taken this very name.
            sources.push(
                self.add(&path, format!("{ROOT}/beside/{name}"), Syntax::Java)?.staged.clone(),
            );
            names.push(name.into_owned());
        }
        self.main_class = main_class;
        if !sources.is_empty() {
            let warning = format!("needs {}; a judge takes one file", names.join(", "));
            self.rescue = Some(Rescue { sources, warning, ..Rescue::default() });
        }
        Ok(())
    }
}

/// Where the headers taken from the include folder with this index go.
pub(super) fn include_folder(index: usize) -> String {
    format!("include/{index}/1/2")
}

/// Resolves `.` and `..`, unless the path would leave its first folder.
fn normalise(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_str()?),
            Component::ParentDir if parts.len() > 1 => drop(parts.pop()),
            Component::CurDir => {}
            _ => return None,
        }
    }
    Some(parts.join("/"))
}

/// Our copy is UTF-8, whatever the first two lines say of the original.
fn without_coding_line(text: &str) -> String {
    let is_declaration = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .map(|(index, line)| if index < 2 && is_declaration(line) { "#\n" } else { line })
        .collect()
}
