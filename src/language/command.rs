//! Programs that need no building: executables, scripts with a `#!` line, and `cmd:` lines.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::cache::{self, Cache, Key};
use super::neighbours;
use super::options::{BuildError, BuildOptions};
use super::program::{Built, Program};
use super::table::{Language, Syntax};
use super::template::Template;
use super::tool::{self, Tool};
use crate::process::Access;
use crate::text;

const SHELL: &str = "/bin/sh";
const MOST_EXECUTABLE_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 500;

/// Interpreters that a script may call without naming them on its `#!` line.
const RUNTIMES: [&str; 5] = ["python3", "python", "pypy3", "node", "java"];

/// What a command reaches for.
#[derive(Default)]
struct Needs {
    tools: Vec<Tool>,
    /// Absolute.
    files: Vec<PathBuf>,
    listable: Vec<PathBuf>,
    links: Vec<(String, PathBuf)>,
}

pub(super) fn from_executable(
    path: &Path,
    options: &BuildOptions,
    cache: &Arc<Cache>,
    access: Option<Access>,
) -> Result<Program, BuildError> {
    let unreadable = |error| BuildError::unreadable(path, &error);
    let path = &path.canonicalize().map_err(unreadable)?;
    if fs::metadata(path).map_err(unreadable)?.len() > MOST_EXECUTABLE_BYTES {
        let limit = MOST_EXECUTABLE_BYTES >> 20;
        return Err(BuildError::NotAProgram(format!(
            "it is larger than the limit of {limit} MiB"
        )));
    }
    let saved = fs::read(path).map_err(unreadable)?;
    let shebang = tool::shebang(path);
    let contents = if shebang.is_some() {
        text::decode(&saved).into_bytes()
    } else {
        saved.clone()
    };
    let key = Key::new().with([&contents]);
    // A copy can be made executable, and does not change under us when its author rebuilds it.
    // Scripts and programs outside the sandbox may look for files beside themselves.
    let stays =
        contents == saved && tool::is_executable(path) && (shebang.is_some() || access.is_none());
    let executable = match path.to_str().filter(|_| stays) {
        Some(_) => path.clone(),
        None => copy_executable(cache, &key, &contents)?,
    };
    let mut needs = Needs::default();
    let mut argv = shebang.unwrap_or_default();
    if let Some(interpreter) = argv.first_mut() {
        *interpreter = needs.interpreter(interpreter)?;
        needs.runtimes_in(&String::from_utf8_lossy(&contents));
    } else if !is_for_this_machine(&contents) {
        return Err(BuildError::NotAProgram(
            "an executable for another kind of machine, or a damaged one".into(),
        ));
    }
    argv.push(executable.display().to_string());
    needs.files.push(executable);
    needs.files.extend(
        path.parent()
            .filter(|_| options.trusted)
            .map(Path::to_owned),
    );
    let built = needs.into_built("executable", argv, &key, access);
    Ok(Program::new(Built {
        _cache: Some(Arc::clone(cache)),
        ..built
    }))
}

fn copy_executable(cache: &Cache, key: &Key, contents: &[u8]) -> Result<PathBuf, BuildError> {
    let entry = cache.get_or_make(key, |entry| {
        cache::store(entry, "program", contents)?;
        fs::set_permissions(entry.join("program"), Permissions::from_mode(0o755))
            .map_err(|error| BuildError::cache(&error))
    })?;
    Ok(entry.join("program"))
}

/// Compares the type and machine fields of an ELF header with those of the shell.
fn is_for_this_machine(elf: &[u8]) -> bool {
    let shell = fs::read(SHELL).unwrap_or_default();
    matches!(elf.get(16..18), Some([2 | 3, 0])) && elf.get(18..20) == shell.get(18..20)
}

/// The command runs in the scratch folder, where links stand for the caller's files that it names.
pub(super) fn from_line(line: &str, access: Option<Access>) -> Result<Program, BuildError> {
    let refuse = |reason: &str| BuildError::NotAProgram(format!("the command `{line}` {reason}"));
    let mut argv = shlex::split(line).ok_or_else(|| refuse("has a quote that is never closed"))?;
    let first = argv.first().ok_or_else(|| refuse("is empty"))?.clone();
    let mut needs = Needs::default();
    for word in &argv {
        // A word may be a path, or hold some: `--data=x`, `a.jar:b.jar`, the script of `sh -c`.
        needs.path(word);
        for piece in shlex::split(word).unwrap_or_default() {
            needs.path(&piece);
            piece
                .split(|c| " =:,;|&<>()".contains(c))
                .for_each(|part| needs.path(part));
        }
    }
    if first.rsplit('/').next() == Some("java") {
        needs.loose_classes();
    }
    if needs_shell(line, &first) {
        needs.runtimes_in(line);
        let mut script = line.to_owned();
        for word in argv.iter().filter(|word| leaves_folder(word)) {
            script = script.replace(word, &shlex::try_quote(&absolute(word)).unwrap_or_default());
        }
        if !line.contains("{seed}") {
            script.push_str(r#" "$@""#);
        }
        // With no arguments `"$@"` is nothing, but after `;` or `done` it would not parse.
        let ends_a_command = !line.trim_end().ends_with([')', '}'])
            && !matches!(
                argv.last().map(String::as_str),
                Some("done" | "fi" | "esac")
            );
        let script = if ends_a_command {
            script
        } else {
            script.trim_end_matches(r#" "$@""#).into()
        };
        argv = vec![SHELL.into(), "-c".into(), script, "sh".into()];
    } else {
        needs.runtimes_in(&argv[1..].join(" "));
        for word in argv.iter_mut().filter(|word| leaves_folder(word)) {
            *word = absolute(word);
        }
        argv.splice(..1, needs.program(&first)?);
    }
    let contents = needs
        .files
        .iter()
        .filter_map(|path| text::read_file(path).ok());
    let key = Key::new().with([line]).with(contents);
    Ok(Program::new(
        needs.into_built("command", argv, &key, access),
    ))
}

fn needs_shell(line: &str, first: &str) -> bool {
    let mut quote = None;
    let has_syntax = line.chars().any(|c| {
        match quote {
            None if c == '\'' || c == '"' => quote = Some(c),
            Some(open) if c == open => quote = None,
            None => return "|&;<>$`(*\n".contains(c),
            Some(open) => return open == '"' && "$`".contains(c),
        }
        false
    });
    has_syntax || first.contains('=') || matches!(first, "exit" | "exec" | "read" | ":")
}

/// Whether the word is a path that no link inside the scratch folder can stand for.
fn leaves_folder(word: &str) -> bool {
    (word == "."
        || Path::new(word)
            .components()
            .any(|part| part == Component::ParentDir)
        || word.starts_with("~/"))
        && Path::new(&absolute(word)).exists()
}

fn absolute(word: &str) -> String {
    let at_home = word
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home
        .or_else(|| std::path::absolute(word).ok())
        .unwrap_or_default()
        .display()
        .to_string()
}

impl Needs {
    /// The words that start the command's first word.
    fn program(&mut self, name: &str) -> Result<Vec<String>, BuildError> {
        let not_found = || {
            BuildError::MissingToolchain(format!(
                "the command `{name}` was not found, or is not executable"
            ))
        };
        if !name.contains('/') || Tool::is_runtime(name) {
            let name = if name.contains('/') {
                &absolute(name)
            } else {
                name
            };
            let tool = Tool::find(name).ok_or_else(not_found)?;
            self.tools.insert(0, tool);
            return Ok(vec![self.tools[0].path.clone()]);
        }
        let path = absolute(name);
        if !tool::is_executable(path.as_ref()) {
            return Err(not_found());
        }
        let mut words = tool::shebang(path.as_ref()).unwrap_or_default();
        if let Some(interpreter) = words.first_mut() {
            *interpreter = self.interpreter(interpreter)?;
        } else if !fs::read(&path).is_ok_and(|contents| contents.starts_with(b"\x7fELF")) {
            // As a shell would.
            words.push(SHELL.into());
        }
        words.push(path);
        Ok(words)
    }

    /// The real path of what a `#!` line names.
    fn interpreter(&mut self, name: &str) -> Result<String, BuildError> {
        let bare = name.rsplit('/').next().unwrap_or(name);
        let tool = Tool::find(name)
            .or_else(|| Tool::find(bare))
            .ok_or_else(|| {
                BuildError::MissingToolchain(format!(
                    "the script needs `{name}`, which was not found"
                ))
            })?;
        self.tools.insert(0, tool);
        Ok(self.tools[0].path.clone())
    }

    /// Puts the real interpreters that a script mentions on its `PATH`, in place of any shims.
    fn runtimes_in(&mut self, script: &str) {
        let body = script
            .strip_prefix("#!")
            .map_or(script, |rest| rest.split_once('\n').unwrap_or_default().1);
        let mut names: Vec<&str> = body
            .split(|c: char| c.is_whitespace() || "\"'`;|&()".contains(c))
            .filter(|word| {
                RUNTIMES.contains(word) || (word.contains("bin/") && Tool::is_runtime(word))
            })
            .collect();
        names.sort_unstable();
        names.dedup();
        self.tools.extend(names.into_iter().filter_map(Tool::find));
    }

    /// Grants `word` if it is the path of something.
    fn path(&mut self, word: &str) {
        let path = PathBuf::from(absolute(word));
        // A slash alone is more often a division than a wish to share the whole disk.
        let is_new = !self.files.contains(&path) && self.files.len() < MOST_FILES;
        if word.trim_matches('/').is_empty() || !(path.is_file() || path.is_dir()) {
            return;
        }
        let first = Path::new(word)
            .components()
            .find(|part| *part != Component::CurDir);
        if let Some(Component::Normal(name)) = first {
            let name = name.to_string_lossy().into_owned();
            if self.links.iter().all(|(linked, _)| *linked != name) {
                self.links.push((name.clone(), absolute(&name).into()));
            }
        }
        if is_new && !path.starts_with("/dev") && !path.starts_with("/proc") {
            self.file(path);
        }
    }

    /// Grants a file with the modules that it imports from its own folder.
    fn file(&mut self, path: PathBuf) {
        self.files.push(path.clone());
        let syntax = match path.extension().and_then(|extension| extension.to_str()) {
            Some("py") => Syntax::Python,
            Some("js" | "cjs" | "mjs") => Syntax::JavaScript,
            _ if path.is_file() && tool::shebang(&path).is_some() => {
                self.runtimes_in(&text::read_file(&path).unwrap_or_default());
                return;
            }
            _ => return,
        };
        for wanted in neighbours::wanted(&text::read_file(&path).unwrap_or_default(), syntax) {
            let module = path.with_file_name("").join(wanted.name);
            if module.is_file() && !self.files.contains(&module) && self.files.len() < MOST_FILES {
                self.listable.push(path.with_file_name(""));
                self.file(module);
            }
        }
    }

    /// `java Main` names no file, but loads classes from the current folder.
    fn loose_classes(&mut self) {
        for entry in fs::read_dir(".").into_iter().flatten().flatten() {
            if let Some(name) = entry
                .file_name()
                .to_str()
                .filter(|name| name.ends_with(".class"))
            {
                self.path(name);
            }
        }
    }

    fn into_built(
        self,
        title: &str,
        argv: Vec<String>,
        key: &Key,
        mut access: Option<Access>,
    ) -> Built {
        let mut env = tool::environment(&self.tools);
        // A command may call anything that the caller could.
        if let (Some((_, path)), Ok(callers)) = (
            env.iter_mut().find(|(name, _)| name == "PATH"),
            std::env::var("PATH"),
        ) {
            *path = format!("{path}:{callers}");
        }
        if let Some(access) = &mut access {
            access.readable.extend(
                self.tools
                    .into_iter()
                    .flat_map(|tool| tool.readable)
                    .chain(self.files),
            );
            access.listable.extend(self.listable);
        }
        let mut language = Language::default();
        language.title = title.into();
        Built {
            language,
            run: Template::of(argv),
            env,
            access,
            digest: key.hex(),
            links: self.links,
            ..Built::default()
        }
    }
}
