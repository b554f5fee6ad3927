//! C and C++ as written for Visual Studio.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::files::Suspicion;
use super::outline::Outline;
use super::pattern;

/// Our stand-ins for Microsoft's functions, and the folder that they are put in.
const STAND_INS: &str = include_str!("visual_studio.h");
const FOLDER: &str = "windows";

/// What makes a source compile that uses Microsoft's headers and functions.
pub(in crate::language) struct StandIns {
    pub files: Vec<(String, String)>,
    pub flags: Vec<String>,
    pub warning: String,
}

pub(in crate::language) fn stand_ins<'a>(outlines: &[Outline<'a>]) -> Option<StandIns> {
    let header = pattern!(
        r#"(?mi)^\s*#\s*include\s*[<"]((windows|conio|stdafx|pch|tchar|crtdbg|intrin|io|process)\.h)[>"]"#
    );
    let function = pattern!(
        r"(?x)\b( ([fs]?scanf|s?printf|gets|f(re)?open|str(cpy|cat)|memcpy)_s
                | __int64 | _?getch | Sleep | _countof )\b"
    );
    let (mut headers, mut functions) = (BTreeSet::new(), BTreeSet::new());
    for outline in outlines {
        let included = header.captures_iter(outline.text).filter_map(|found| found.get(1));
        headers.extend(included.map(|name| name.as_str()));
        functions.extend(function.find_iter(&outline.code).map(|name| name.as_str()));
    }
    let names: Vec<&str> = headers.iter().chain(&functions).copied().collect();
    if names.is_empty() {
        return None;
    }
    let mut files = vec![(format!("{FOLDER}/stand_ins.h"), STAND_INS.into())];
    files.extend(headers.iter().map(|name| (format!("{FOLDER}/{name}"), String::new())));
    let mut flags = ["-include", &files[0].0, "-idirafter", FOLDER].map(String::from).to_vec();
    // Names that a program might well define itself are supplied only on request.
    if headers.iter().any(|name| name.eq_ignore_ascii_case("windows.h")) {
        flags.push("-DCOUNTEREX_WINDOWS_H".into());
    }
    if headers.iter().any(|name| name.eq_ignore_ascii_case("conio.h")) {
        flags.push("-DCOUNTEREX_CONIO_H".into());
    }
    let warning = format!("uses {}, which only Windows compilers have", names.join(", "));
    Some(StandIns { files, flags, warning })
}

/// `void main()` does not compile as C++, and as C it exits with whatever is in a register.
pub(in crate::language) fn int_main(outline: &Outline<'_>) -> Option<String> {
    let found = pattern!(r"\bvoid[ \t]+main[ \t]*\([ \t]*(void)?[ \t]*\)").find(&outline.code)?;
    let wrapper =
        "void void_main(void); int main(void) { void_main(); return 0; } void void_main(void)";
    let at_top_level = outline.code[..found.start()].matches('{').count()
        == outline.code[..found.start()].matches('}').count();
    at_top_level
        .then(|| [&outline.text[..found.start()], wrapper, &outline.text[found.end()..]].concat())
}

/// Corrects backslashes in header names, and `%I64d`, which glibc takes for a width of 64.
pub(in crate::language) fn portable(outline: &Outline<'_>, warnings: &mut Vec<String>) -> String {
    let mut text = outline.text.to_owned();
    for string in outline.strings.iter().rev() {
        if let Cow::Owned(format) = pattern!(r"(%[-+\d]*)I64([diux])")
            .replace_all(&outline.text[string.clone()], "${1}ll$2")
        {
            text.replace_range(string.clone(), &format);
            warnings.push("uses the format %I64d, which is %lld outside Windows".into());
        }
    }
    let include = pattern!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*[<"][^>"\n]*\\[^>"\n]*"#);
    let forward = |found: &regex_lite::Captures<'_>| {
        warnings.push("has a backslash in an #include, which only Windows compilers accept".into());
        found[0].replace('\\', "/")
    };
    include.replace_all(&text, forward).into_owned()
}

/// Here such a command fails with a line on standard error and does no harm.
pub(in crate::language) fn console_commands(outline: &Outline<'_>) -> Vec<Suspicion> {
    let calls = pattern!(r#"\bsystem\s*\(\s*"( *)""#).captures_iter(&outline.code);
    calls
        .filter_map(|call| Some(&outline.text[call.get(1)?.range()]))
        .filter(|command| pattern!(r"(?i)^\s*(pause|cls)\b").is_match(command))
        .map(|command| Suspicion {
            string: command.into(),
            warning: format!("calls system(\"{command}\"), which a judge may not allow"),
        })
        .collect()
}
