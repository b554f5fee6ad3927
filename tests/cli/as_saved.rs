//! Files as people save them get the verdict of the clean file, and a warning where it is due.

use crate::echo::{PROBLEM, hunt, hunt_files};
use crate::scene::has_sandbox;
use crate::support::{Ran, Workspace, installed};

#[derive(Clone, Copy)]
enum Saved {
    Utf8,
    BomAndCrlf,
    Cp949,
    Utf16,
    /// With non-breaking spaces.
    FromABlog,
}

impl Saved {
    fn encode(self, text: &str) -> Vec<u8> {
        let windows = text.replace('\n', "\r\n");
        match self {
            Self::Utf8 => text.into(),
            Self::BomAndCrlf => format!("\u{feff}{windows}").into(),
            Self::Cp949 => encoding_rs::EUC_KR.encode(&windows).0.into(),
            Self::Utf16 => {
                format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::FromABlog => text.replace(' ', "\u{a0}").into(),
        }
    }
}

/// A file's name, its encoding, a source that prints `n + FAULT`, and words of its warnings.
type Form<'a> = (&'a str, Saved, &'a str, &'a [&'a str]);

/// Checks a right and a wrong program of each form in one folder, under `LC_ALL=C`.
fn assert_judged_fairly(forms: &[Form], beside: &[(&str, &str)]) {
    let here = Workspace::new();
    let kinds = [("right", "0", "passed"), ("wrong", "(n > 4 ? 1 : 0)", "wrong-answer")];
    let mut saved = Vec::new();
    for (kind, fault, _) in kinds {
        for (name, encoding, source, _) in forms {
            let fault =
                if source.contains("print(") { &fault.replace(" ? 1 : 0", "") } else { fault };
            saved.push((
                format!("제출 1/{kind}/{name}"),
                encoding.encode(&source.replace("FAULT", fault)),
            ));
        }
        saved.extend(
            beside.iter().map(|(name, text)| (format!("제출 1/{kind}/{name}"), Vec::from(*text))),
        );
    }
    saved.iter().for_each(|(name, bytes)| _ = here.write(name, bytes));
    let mut check = here.command(&format!("check '제출 1' {PROBLEM} --cases 12 --json"));
    let results = Ran::of(check.env("LC_ALL", "C")).results();
    for (kind, _, verdict) in kinds {
        for (name, _, _, warnings) in forms {
            let result =
                results.iter().find(|result| result["solution"] == format!("제출 1/{kind}/{name}"));
            let (result, notes) =
                result.map(|result| (result, result["notes"].to_string())).unwrap();
            assert_eq!(result["verdict"], verdict, "{result:#}");
            assert!(kind == "right" || result["counterexample"]["input"] == "5\n", "{result:#}");
            assert!(warnings.iter().all(|warning| notes.contains(warning)), "{result:#}");
            assert!(!warnings.is_empty() || !notes.contains("judge"), "{result:#}");
        }
    }
    for (name, bytes) in saved {
        assert_eq!(std::fs::read(here.path(&name)).unwrap(), bytes, "the user's file has changed");
    }
}

#[test]
fn c_and_cpp_as_saved() {
    if !installed(&["gcc", "g++"]) || !has_sandbox() {
        return;
    }
    let program = |top: &str, start: &str| {
        format!(
            "// 낚시왕\n#include <stdio.h>\n#include <stdlib.h>\n{top}\nint main() {{\n  int n;\n{start}\n  printf(\"%d\\n\", n + FAULT);\n}}\n"
        )
    };
    let read = r#"scanf("%d", &n);"#;
    let plain = program("", read);
    let redirect = r#"freopen("input.txt", "r", stdin);"#;
    let files = program("", &format!(r#"{redirect} freopen("C:\\out.txt", "w", stdout); {read}"#));
    let guarded = program(
        "",
        &format!("#ifndef ONLINE_JUDGE\n{redirect} system(\"pause\");\n#endif\n{read}"),
    );
    let studio = program(
        "#include <Windows.h>\n#include \"stdafx.h\"",
        r#"char word[4]; scanf_s("%3s%*c", word, 4); sscanf_s(word, "%d", &n); system("pause");"#,
    );
    let void_main = program("", r#"long long wide; scanf_s("%I64d", &wide); n = wide;"#)
        .replace("int main", "void main");
    let header = program("#include \"lib\\read.h\"", "n = next();");
    let forms: [Form; 9] = [
        ("낚시 왕.CPP", Saved::Cp949, &plain, &[]),
        ("utf16.cc", Saved::Utf16, &plain, &[]),
        ("17143", Saved::BomAndCrlf, &plain, &[]),
        ("blog.c", Saved::FromABlog, &plain, &["non-breaking"]),
        ("files.c", Saved::Utf8, &files, &["reads the file input.txt", "writes the file"]),
        ("guarded.c", Saved::Utf8, &guarded, &[]),
        ("studio.cpp", Saved::BomAndCrlf, &studio, &["Windows.h", "scanf_s", "pause"]),
        ("void.c", Saved::Utf8, &void_main, &["void main", "scanf_s", "%I64d"]),
        ("header.c", Saved::Utf8, &header, &["needs lib/read.h", "backslash"]),
    ];
    assert_judged_fairly(&forms, &[("lib/read.h", "int next(void) { return getchar() - '0'; }")]);
}

#[test]
fn java_as_saved() {
    if !installed(&["javac"]) || !has_sandbox() {
        return;
    }
    let program = |heading: &str, start: &str| {
        format!(
            "{heading} {{ // 상어\n  public static void main(String[] args) throws Exception {{\n    {start}\n    System.out.println(n + FAULT);\n  }}\n}}\n"
        )
    };
    let read = "int n = System.in.read() - '0';";
    let korean = program("package 문제.삼성;\npublic class 낚시왕", read);
    let from_file =
        format!("System.setIn(new java.io.FileInputStream(\"res/input.txt\"));\n{read}");
    let from_file = program("class Solution", &from_file);
    let with_helper = program("public class Main", "int n = Digits.next();");
    let forms: [Form; 3] = [
        ("17143 풀이.JAVA", Saved::Cp949, &korean, &["package 문제.삼성", "main class is 낚시왕"]),
        (
            "Solution.java",
            Saved::BomAndCrlf,
            &from_file,
            &["main class is Solution", "res/input.txt"],
        ),
        ("Mine.java", Saved::Utf16, &with_helper, &["needs Digits.java"]),
    ];
    let helper =
        "class Digits { static int next() throws Exception { return System.in.read() - '0'; } }";
    assert_judged_fairly(&forms, &[("Digits.java", helper)]);
}

#[test]
fn python_and_javascript_as_saved() {
    if !installed(&["python3", "node"]) || !has_sandbox() {
        return;
    }
    let plain =
        "# -*- coding: cp949 -*-\n상어 = n = int(input())\nif 상어:\n    print(n + FAULT)\n";
    let from_file = format!("import sys\nsys.stdin = open('../input.txt')\n{plain}");
    let beside = "import os\nn = int(open(os.path.dirname(__file__) + '/input.txt').read())\nprint(n + FAULT)";
    let with_module = format!("import heapq, board\nheapq.heapify(board.CELLS)\n{plain}");
    let node =
        |path| format!("const n = +require('fs').readFileSync({path});\nconsole.log(n + FAULT);\n");
    let forms: [Form; 9] = [
        ("파이어 볼.PY", Saved::Cp949, plain, &[]),
        ("utf16.py", Saved::Utf16, plain, &[]),
        ("20056", Saved::BomAndCrlf, plain, &[]),
        ("blog.py", Saved::FromABlog, plain, &["non-breaking"]),
        ("file.py", Saved::Utf8, &from_file, &["reads the file ../input.txt"]),
        ("beside.py", Saved::Utf8, beside, &[]),
        ("module.py", Saved::Utf8, &with_module, &["needs board.py"]),
        ("device.js", Saved::BomAndCrlf, &node("'/dev/stdin'"), &[]),
        ("file.js", Saved::Utf8, &node("__dirname + '/input.txt'"), &["reads the file"]),
    ];
    assert_judged_fairly(&forms, &[("board.py", "CELLS = []"), ("heapq.py", "# my own heap")]);
}

#[test]
fn strict_fails_what_a_judge_would_refuse_and_nothing_else() {
    if installed(&["python3"]) {
        let files = [
            ("file.py", "print(open('input.txt').read())"),
            ("fine.py", "print(input()) # input.txt"),
        ];
        let results = hunt_files(&files, "--strict");
        results.assert_verdict("file.py", "compile-error");
        assert!(results.of("file.py")["reason"].to_string().contains("reads the file input.txt"));
        results.assert_verdict("fine.py", "passed");
    }
}

#[test]
fn any_program_is_offered_the_case_as_a_file() {
    let here = Workspace::new();
    here.write("mine.sh", "cat input.txt\r\n");
    hunt(&here, ["mine.sh"], "").assert_verdict("mine.sh", "passed");
}
