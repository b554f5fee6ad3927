//! testlib compiled once for all programs.
//!
//! The header defines all of its functions, and compiling them takes nearly all of a validator's
//! build. So it becomes one object, and programs see a copy that only declares what that object
//! defines. A header that cannot be split in this way fails to build, and is then used whole.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::as_saved::outline::Outline;
use super::as_saved::pattern;
use super::build::Build;
use super::bundle::{Bundle, Unit};
use super::cache::{self, Key};
use super::compile::{Compilation, OUT};
use super::options::BuildError;
use super::table::Syntax;
use super::template::Template;

pub(super) const HEADER: &str = "testlib.h";
const OBJECT: &str = "testlib.o";

/// The oldest standard that has all of testlib builds it soonest, and links with the later ones.
/// `-Og` takes a third of the time of `-O2`.
const OBJECT_FLAGS: [&str; 2] = ["-std=gnu++11", "-Og"];

/// Later standards take half as long again over the same headers, so they are only a second try.
const QUICK_STANDARD: &str = "gnu++17";

pub(super) struct Split {
    /// What stands in for the header's text.
    pub declarations: String,
    pub object: PathBuf,
}

/// Which unit is testlib, if nothing in the program can change what that header means.
fn included_plainly(bundle: &Bundle) -> Option<usize> {
    let is_testlib = |unit: &Unit| unit.shown == HEADER && unit.adapted.contains("class random_t");
    let header = bundle.units.iter().position(is_testlib)?;
    let main = &bundle.main().adapted;
    let code = Outline::new(main, Syntax::C).code;
    let mut directives =
        pattern!(r"(?m)^[ \t]*#.*").find_iter(&code).map(|line| &main[line.range()]);
    let first = directives
        .find(|line| line.contains(HEADER) || !line.contains('<') || !line.contains("include"))?;
    let is_alone = bundle.units.iter().filter(|unit| unit.is_compiled).count() == 1;
    (is_alone && first.contains(HEADER)).then_some(header)
}

impl Build<'_> {
    /// Builds a program that uses testlib. If this fails, the program needs the whole header.
    pub(super) fn link_with_testlib(
        &self,
        entry: &Path,
        bundle: &Bundle,
        host: Option<&Path>,
    ) -> bool {
        let has_usual_flags = self.options.flags.is_empty() && !self.options.sanitize;
        let is_usual = self.language.name == "cpp" && has_usual_flags;
        let Some(index) = is_usual.then(|| included_plainly(bundle)).flatten() else {
            return false;
        };
        let link = || {
            let split = self.split_testlib(&bundle.units[index].adapted)?;
            let (mut bundle, mut language) = (bundle.clone(), self.language.clone());
            bundle.units[index].adapted.clone_from(&split.declarations);
            language.other_standards.clear();
            if let Some(later) = language.standard.as_mut().filter(|name| name.contains("++2")) {
                language.other_standards.push(std::mem::replace(later, QUICK_STANDARD.into()));
            }
            let build = Build { language: &language, access: self.access.clone(), ..*self };
            build.compile_into(entry, &bundle, host, Some(&split))
        };
        let name = &bundle.main().shown;
        link().inspect_err(|error| log::debug!("{name} gets the whole of testlib: {error}")).is_ok()
    }

    fn split_testlib(&self, header: &str) -> Result<Split, BuildError> {
        let (tools, access, output) = (self.tools, self.access.clone(), format!("{OUT}/{OBJECT}"));
        let rest = ["-pipe", "-w", "-c", "-x", "c++", HEADER, "-o", &output];
        let flags = self.language.flags.words().iter().map(String::as_str);
        let words = ["{compiler}"].into_iter().chain(flags).chain(OBJECT_FLAGS).chain(rest);
        let argv = tools
            .fill(&Template::of(words.map(String::from).collect()), self.language)
            .into_words();
        let key = (Key::new().with([header]).with(&argv).with(tools.identity()))
            .with(access.as_ref().map(|_| "sandbox"));
        let entry = self.cache.get_or_make(&key, |entry| {
            let files = vec![(HEADER, header)];
            Compilation { head_start: None, argv, files, tools, access }.run(entry)?;
            cache::store(entry, HEADER, declarations(header).as_bytes())
        })?;
        let declarations = std::fs::read_to_string(entry.join(HEADER));
        let declarations = declarations.map_err(|error| BuildError::cache(&error))?;
        Ok(Split { declarations, object: entry.join(output) })
    }
}

/// The header without what a second copy would define twice. Every line keeps its number.
fn declarations(header: &str) -> String {
    let mut code = Outline::new(header, Syntax::C).code;
    let directives = pattern!(r"(?m)^[ \t]*#(?:.*\\\n)*.*");
    let directives: Vec<Range<usize>> = directives.find_iter(&code).map(|at| at.range()).collect();
    let mut is_directive = vec![false; header.len()];
    for directive in directives {
        code.replace_range(directive.clone(), &" ".repeat(directive.len()));
        is_directive[directive].fill(true);
    }
    // Directives stay even inside what is dropped, so that each `#if` keeps its `#endif`.
    let dropped = |range: Range<usize>| {
        let kept = header[range.clone()].char_indices();
        kept.filter(|&(at, c)| c == '\n' || is_directive[range.start + at])
            .map(|(_, c)| c)
            .collect::<String>()
    };
    let (mut declared, mut done) = (String::new(), 0);
    while let Some(item) = Item::first_in(&code, done) {
        let Item { start, head_end, end } = item;
        declared += &header[done..start];
        declared += &match item.treatment(&code) {
            Treatment::Keep => header[start..end].to_owned(),
            Treatment::Drop => dropped(start..end),
            Treatment::Prototype => {
                format!("{};{}", &header[start..head_end], dropped(head_end..end))
            }
            Treatment::Extern => {
                format!("extern {};{}", &header[start..head_end], dropped(head_end..end))
            }
            Treatment::ExternWithClass => format!("extern {}", &header[start..end]),
        };
        done = end;
    }
    declared + &header[done..]
}

/// A declaration or definition at the top level. Its head ends at its first `{`, `=` or `;`.
#[derive(Clone, Copy)]
struct Item {
    start: usize,
    head_end: usize,
    end: usize,
}

enum Treatment {
    Keep,
    /// A member, which its class has declared.
    Drop,
    Prototype,
    Extern,
    /// `class A { ... } a;`
    ExternWithClass,
}

impl Item {
    fn first_in(code: &str, from: usize) -> Option<Self> {
        let start = from + code[from..].find(|c: char| !c.is_whitespace())?;
        let (mut depth, mut head_end) = (0, None);
        for (at, byte) in code.bytes().enumerate().skip(start) {
            let is_default = || code[start..at].starts_with("template");
            if depth == 0 && (matches!(byte, b'{' | b';') || (byte == b'=' && !is_default())) {
                head_end.get_or_insert(at);
            }
            depth +=
                i32::from(matches!(byte, b'{' | b'(')) - i32::from(matches!(byte, b'}' | b')'));
            let Some(head_end) = head_end.filter(|_| depth == 0) else { continue };
            let is_function =
                || code[start..head_end].contains('(') && code[head_end..].starts_with('{');
            if byte == b';' || (byte == b'}' && is_function()) {
                return Some(Self { start, head_end, end: at + 1 });
            }
        }
        None
    }

    fn treatment(self, code: &str) -> Treatment {
        let (head, rest) = (&code[self.start..self.head_end], &code[self.head_end..self.end]);
        let head =
            pattern!(r"(?s)(__attribute__|__declspec)\s*\(.*?\)\s*\)+").replace_all(head, "");
        let name = head.split('(').next().unwrap_or_default();
        let is_local =
            pattern!(r"\b(static|inline|typedef|using|extern|namespace)\b|\btemplate\s*<[^>]");
        let is_member = pattern!(r"::~?\w+\s*$").is_match(name);
        let is_function = rest.ends_with('}');
        if is_local.is_match(name) {
            Treatment::Keep
        } else if pattern!(r"^(class|struct|enum)\b").is_match(name) {
            let names_a_variable = pattern!(r"\}\s*\w+\s*;$").is_match(rest);
            if names_a_variable { Treatment::ExternWithClass } else { Treatment::Keep }
        } else if is_member {
            Treatment::Drop
        } else if is_function {
            Treatment::Prototype
        } else if name.starts_with("const") && !name.contains('*')
            || head.trim().is_empty()
            || head.trim_end().ends_with(')')
        {
            Treatment::Keep
        } else {
            Treatment::Extern
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_become_declarations_and_lines_keep_their_numbers() {
        let pairs = [
            ("int calls = 0;", "extern int calls ;"),
            ("const char *news[] = {};", "extern const char *news[] ;"),
            ("std::function<int(int)> score;", "extern std::function<int(int)> score;"),
            (
                "struct A { int f() { return 1; } } a;",
                "extern struct A { int f() { return 1; } } a;",
            ),
            ("const int B::most = 3;", ""),
            ("std::string B::f(int a) {\n#if X\n  g(\"}\");\n#endif\n}", "\n#if X\n\n#endif\n"),
            ("void f(int a = 1) {\n}", "void f(int a = 1) ;\n"),
            ("template<> int f<int>(int a) { return a; }", "template<> int f<int>(int a) ;"),
        ];
        for (defined, declared) in pairs {
            assert_eq!(declarations(defined), declared);
        }
        let kept = "#define F(x) \\\n { x; }\nconst int most = 3;\nstatic int g() { return 1; }\n\
                    template<class T = int> T h() { return {}; }\nenum E { a };\nvoid f(int a = 1);\n";
        assert_eq!(declarations(kept), kept);
    }
}
