//! Putting the user's own file names back into messages, and finding the line of a crash.

use std::path::Path;

use super::as_saved::pattern;
use super::bundle::Bundle;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CrashSite {
    pub file: String,
    pub line: u32,
    /// That line, as the user wrote it.
    pub code: String,
    pub message: String,
}

impl CrashSite {
    /// The sanitizers need more stack and memory than the plain build, so under them such a crash
    /// is no fault of the program.
    pub fn is_for_want_of_room(&self) -> bool {
        ["stack-overflow", "out-of-memory", "allocation-size", "bad_alloc"]
            .iter()
            .any(|word| self.message.contains(word))
    }
}

struct SourceFile {
    staged: String,
    shown: String,
    text: String,
}

/// A program's source files under both their names.
#[derive(Default)]
pub(super) struct Sources {
    files: Vec<SourceFile>,
    /// The cache entry that scripts run from, with a final slash.
    entry: Option<String>,
}

impl Sources {
    pub(super) fn of(bundle: &Bundle, entry: Option<&Path>) -> Self {
        let files = bundle.units.iter().map(|unit| SourceFile {
            staged: unit.staged.clone(),
            shown: unit.shown.clone(),
            text: unit.original.clone(),
        });
        Self { files: files.collect(), entry: entry.map(|entry| format!("{}/", entry.display())) }
    }

    pub(super) fn rename(&self, message: &str) -> String {
        let message =
            self.entry.as_ref().map_or(message.into(), |entry| message.replace(entry, ""));
        let folder = pattern!(r#"(file://)?(/[^\s"'()]*/|\./)?\b(src/1/|include/\d+/1/)"#);
        let mut message = folder.replace_all(&message, "$3").into_owned();
        for file in &self.files {
            // A JVM stack trace has the bare name.
            let bare = file.staged.rsplit('/').next().unwrap_or_default();
            message = (message.replace(&format!("({bare}"), &format!("({}", file.staged)))
                .replace(&file.staged, &file.shown);
        }
        message
    }

    /// `stderr` has been through `rename`.
    pub(super) fn crash_site(&self, stderr: &str) -> Option<CrashSite> {
        let sites = || stderr.lines().filter_map(|line| self.site_in(line));
        // Python prints the innermost call last, and everybody else prints it first.
        let (file, line, message) = if stderr.contains("Traceback (most recent call last)") {
            let (file, line) = sites().next_back()?;
            (
                file,
                line,
                stderr.lines().rfind(|line| line.starts_with(|c: char| !c.is_whitespace()))?.into(),
            )
        } else {
            let (file, line) = sites().next()?;
            (file, line, complaint(stderr)?)
        };
        let code = file.text.lines().nth((line as usize).checked_sub(1)?)?.trim().into();
        Some(CrashSite { file: file.shown.clone(), line, code, message })
    }

    fn site_in(&self, text: &str) -> Option<(&SourceFile, u32)> {
        self.files.iter().find_map(|file| {
            text.match_indices(&file.shown).find_map(|(at, name)| {
                let starts_name = at == 0 || text[..at].ends_with([' ', '\t', '(', '"']);
                let place = pattern!(r#"^(?::|", line )(\d+)"#).captures(&text[at + name.len()..]);
                Some((file, place.filter(|_| starts_name)?[1].parse().ok()?))
            })
        })
    }
}

/// What went wrong, in the words of the runtime. The more telling forms come first.
fn complaint(stderr: &str) -> Option<String> {
    let forms = [
        pattern!(r"(?m): runtime error: (.+)$"),
        pattern!(r"(?m)(Assertion .+ failed)"),
        // libstdc++'s checked containers wrap their message.
        pattern!(r"(?m)^Error: ((?:.+\n)+)\nObjects involved"),
        pattern!(r"(?m)^terminate called after (throwing an instance of .+\n(?:  what\(\).+)?)"),
        pattern!(r"(?m)ERROR: AddressSanitizer: (attempting \S+|\S+)"),
        pattern!(r"(?m)^Caused by: (.+)$"),
        pattern!(r#"(?m)^Exception in thread "[^"]*" (.+)$"#),
        pattern!(r"(?m)panicked at .+:\n(.+)$"),
        pattern!(r"(?m)^(?:panic|fatal error): (.+)$"),
        pattern!(r"(?m)^(\w*Error\b.*)$"),
    ];
    let found = forms.iter().find_map(|form| form.captures(stderr))?;
    Some(found[1].split_whitespace().collect::<Vec<_>>().join(" "))
}
