//! Each language on its real toolchain, commands, the config file and the build cache.

use std::process::Stdio;

use crate::echo::{PROBLEM, hunt, hunt_files};
use crate::support::{Ran, Workspace, installed};

/// Hunts a program that is right up to 4 and then crashes on the line marked `here`.
#[track_caller]
fn assert_crash_is_located(tool: &str, name: &str, source: &str, flags: &str, message: &str) {
    if !installed(&[tool]) {
        return;
    }
    let results = hunt_files(&[(name, source)], flags);
    results.assert_verdict(name, "runtime-error");
    let (result, line) =
        (results.of(name), source.lines().position(|line| line.ends_with("here")).unwrap());
    assert_eq!(result["counterexample"]["input"], "5\n", "{result:#}");
    assert_eq!(
        (&result["crash"]["file"], &result["crash"]["line"]),
        (&name.into(), &(line + 1).into()),
        "{result:#}"
    );
    assert!(result["crash"]["message"].as_str().unwrap().contains(message), "{result:#}");
    assert!(!result["counterexample"]["stderr"].to_string().contains("main_source"), "{result:#}");
}

#[test]
fn c_runs_and_its_crash_is_located() {
    let source = "#include <stdio.h>\nint a[5], n;\nint main(void) {\n  scanf(\"%d\", &n);\n  \
                  a[n] = n; // here\n  printf(\"%d\\n\", a[n]);\n}";
    assert_crash_is_located("gcc", "내 풀이.c", source, "--sanitize", "index 5 out of bounds");
}

#[test]
fn cpp_runs_and_its_checked_containers_name_the_users_line() {
    let source = "#include <cstdio>\n#include <vector>\nint main() {\n  std::vector<int> a(5);\n  \
                  int n = std::getchar() - '0';\n  std::printf(\"%d\\n\", n + a[n]); // here\n}";
    assert_crash_is_located("g++", "a.cpp", source, "--sanitize", "out-of-bounds index 5");
}

#[test]
fn java_runs_and_its_crash_is_located() {
    let source = "public class Main {\n  public static void main(String[] a) throws Exception {\n    \
                  int n = System.in.read() - '0';\n    \
                  System.out.println(n + java.util.List.of(0, 0, 0, 0, 0).get(n)); // here\n  }\n}";
    assert_crash_is_located("javac", "mine.java", source, "", "IndexOutOfBoundsException");
}

const PYTHON: &str = "def at(n):\n    return [0, 1, 2, 3, 4][n]  # here\nprint(at(int(input())))";

#[test]
fn python_runs_and_its_crash_is_located() {
    assert_crash_is_located("python3", "my file.py", PYTHON, "", "IndexError");
}

#[test]
fn pypy_runs_and_its_crash_is_located() {
    assert_crash_is_located(
        "pypy3",
        "a.py",
        &format!("#!/usr/bin/env pypy3\n{PYTHON}"),
        "",
        "IndexError",
    );
}

#[test]
fn javascript_runs_and_its_crash_is_located() {
    let source = "const n = +require('fs').readFileSync(0);\nconsole.log([0, 1, 2, 3, 4][n].toString()); // here";
    assert_crash_is_located("node", "a.js", source, "", "TypeError");
}

#[test]
fn rust_runs_and_its_crash_is_located() {
    let source = "fn main() {\n    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n    \
                  println!(\"{}\", [0, 1, 2, 3, 4][n]); // here\n}";
    assert_crash_is_located("rustc", "a.rs", source, "", "index out of bounds");
}

#[test]
fn go_runs_and_its_crash_is_located() {
    let source = "package main\nimport \"fmt\"\nfunc main() {\n\tvar n int\n\tfmt.Scan(&n)\n\t\
                  fmt.Println([]int{0, 1, 2, 3, 4}[n]) // here\n}";
    assert_crash_is_located("go", "a_test.go", source, "", "index out of range");
}

#[test]
fn kotlin_runs_and_its_crash_is_located() {
    let source = "fun main() {\n    val n = readLine()!!.toInt()\n    println(intArrayOf(0, 1, 2, 3, 4)[n]) // here\n}";
    assert_crash_is_located("kotlinc", "a.kt", source, "", "ArrayIndexOutOfBoundsException");
}

#[test]
fn a_compile_error_names_the_users_file_and_line() {
    if installed(&["gcc", "python3", "javac"]) {
        let files = [
            ("내 풀이.c", "int main(void) {\r\n\r\n  oops;\r\n}", "내 풀이.c:3"),
            ("mine.py", "x = 1\n\nprint(x x)", "mine.py\\\", line 3"),
            ("mine.java", "package a;\npublic class Main {\n  int x = \"\";\n}", "mine.java:3"),
        ];
        let results = hunt_files(&files.map(|(name, source, _)| (name, source)), "");
        for (name, _, place) in files {
            results.assert_verdict(name, "compile-error");
            assert!(
                results.of(name)["reason"].to_string().contains(place),
                "{:#}",
                results.of(name)
            );
        }
    }
}

#[test]
fn deep_recursion_and_long_output_pass_and_abort_is_no_memory_limit() {
    if !installed(&["gcc", "javac", "node"]) {
        return;
    }
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n\
             int dive(int depth) {{ volatile char frame[100] = {{0}}; return depth ? dive(depth - 1) + frame[9] : 0; }}\n\
             int main(void) {{ int n = getchar() - '0'; {body}; printf(\"%d\\n\", n); }}"
        )
    };
    let (deep, endless, aborts) = (c("n += dive(200000)"), c("n += dive(-1)"), c("abort()"));
    let chatty =
        c(r#"printf("%d%*s", n, 300000, ""); fprintf(stderr, "%*s", 3000000, ""); return 0"#);
    let java = "public class Main { static int dive(int d) { return d == 0 ? 0 : dive(d - 1) / 2; }\n\
                public static void main(String[] a) throws Exception { System.out.println(System.in.read() - '0' + dive(200000)); } }";
    // Node would drop whatever does not fit into the pipe at once.
    let node = "const dive = (d) => d && dive(d - 1) / 2;\n\
                console.log(' '.repeat(300000) + (+require('fs').readFileSync(0) + dive(100000))); process.exit();";
    let expected = [
        ("deep.c", deep.as_str(), "passed"),
        ("chatty.c", &chatty, "passed"),
        ("deep.java", java, "passed"),
        ("deep.js", node, "passed"),
        ("endless.c", &endless, "memory-limit"),
        ("aborts.c", &aborts, "runtime-error"),
    ];
    let files = expected.map(|(name, source, _)| (name, source));
    let results = hunt_files(&files, "--cases 2 --no-explain --memory-limit 128 --compare tokens");
    for (name, _, verdict) in expected {
        results.assert_verdict(name, verdict);
    }
}

#[test]
fn a_command_takes_its_paths_from_the_callers_folder() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    here.write("work/my code/a.py", "import helper\nhelper.echo()");
    here.write("work/my code/helper.py", "def echo(): print(input())");
    here.write("up.py", "print(input())").write("work/run.sh", "#!/bin/sh\nread n\necho $n");
    here.shell("chmod +x work/run.sh && python3 -m venv --without-pip work/env").exits(0);
    let commands = [
        "python3 'my code/a.py'",
        "env/bin/python ../up.py",
        "cat | python3 ../up.py",
        "sh -c './run.sh | cat'",
        "./run.sh",
    ];
    let mut hunt = here.command(&format!("hunt {PROBLEM} --cases 2"));
    hunt.current_dir(here.path("work")).args(commands.map(|command| format!("cmd:{command}")));
    Ran::of(&mut hunt).exits(0);
    here.run(&format!("hunt cmd:no-such-tool {PROBLEM}"))
        .exits(2)
        .says("`no-such-tool` was not found");
}

#[test]
fn a_config_file_adds_a_language_however_it_was_saved() {
    let here = Workspace::new();
    let config = "\u{feff}[languages.sed]\r\nextensions = ['sed']\r\nrun = 'sed -f {source}'\r\n";
    here.write(
        "config/counterex/config.toml",
        config.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    here.write("right.sed", "").write("wrong.sed", "s/[5-9]/4/");
    let results = hunt(&here, ["right.sed", "wrong.sed"], "");
    results.assert_verdict("right.sed", "passed");
    assert_eq!(results.of("wrong.sed")["counterexample"]["input"], "5\n");
    here.run("doctor").exits(0).says("untested");

    here.write("config/counterex/config.toml", "[languages.cpp]\nstandart = 'c++20'");
    here.run(&format!("hunt right.sed {PROBLEM}"))
        .exits(2)
        .says("config.toml")
        .says("unknown field `standart`");
}

#[test]
fn a_missing_compiler_is_named_with_how_to_install_it() {
    let here = Workspace::new();
    here.write("config/counterex/config.toml", "[languages.cpp]\ncompiler = 'g++-99'")
        .write("a.cpp", "");
    here.run("hunt fireball a.cpp").exits(2).says("`g++-99`").says("apt install g++");
}

#[test]
fn a_build_follows_its_headers_its_flags_and_its_compiler() {
    if !installed(&["gcc"]) {
        return;
    }
    let here = Workspace::new();
    let source = "#include <stdio.h>\n#include \"../lib/a.h\"\n#include <b.h>\n#ifndef C\n#define C 0\n#endif\n\
                  int main(void) { printf(\"%d\\n\", getchar() - '0' + A + B + C); }";
    here.write("src/a.c", source).write("lib/a.h", "#define A 0").write("far/b.h", "#define B 0");
    let expect = |flags: &str, verdict| {
        hunt(&here, ["src/a.c"], &format!("--include far --no-explain {flags}"))
            .assert_verdict("src/a.c", verdict);
    };
    expect("", "passed");
    expect("--flags=-DC=1", "wrong-answer");
    here.write("lib/a.h", "#define A 1");
    expect("", "wrong-answer");
    here.write("far/b.h", "#define B -1");
    expect("", "passed");
    here.write(
        "config/counterex/config.toml",
        format!("[languages.c]\ncompiler = {:?}", here.path("cc")),
    );
    for (flag, verdict) in [("-DC=0", "passed"), ("-DC=10", "wrong-answer")] {
        here.shell(&format!("printf '#!/bin/sh\\nexec gcc {flag} \"$@\"' >cc && chmod +x cc"))
            .exits(0);
        expect("", verdict);
    }
}

#[test]
fn hunts_share_a_new_cache_and_do_without_one_that_cannot_be_written() {
    if installed(&["gcc"]) {
        let here = Workspace::new();
        here.write("a.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
        let start = |cache| {
            let mut hunt = here.command(&format!("hunt a.c {PROBLEM} --cases 9"));
            hunt.env("XDG_CACHE_HOME", here.path(cache))
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            hunt.spawn().unwrap()
        };
        for hunt in ["새 cache", "새 cache", "새 cache", "a.c/below a file"].map(start) {
            Ran::from(hunt.wait_with_output().unwrap()).exits(0);
        }
    }
}

#[test]
fn the_precompiled_header_is_made_in_time_and_serves_only_those_who_include_it() {
    if !installed(&["g++"]) {
        return;
    }
    // A small stand-in for the real header, which takes seconds, found first through the config.
    let here = Workspace::new();
    here.write("system/bits/stdc++.h", "#include <stdio.h>\n");
    let system = here.path("system");
    let config =
        format!("[languages.cpp]\nflags = ['-isystem', {system:?}]\nreadable = [{system:?}]");
    here.write("config/counterex/config.toml", config);
    let run = |source: &str| {
        here.write("a.cpp", source);
        let mut hunt = here.command(&format!("hunt a.cpp {PROBLEM} --cases 1 --cold"));
        Ran::of(hunt.env("XDG_CACHE_HOME", here.path("cache")))
    };
    let is_made = || here.shell("find cache -name '*.gch'").stdout.contains(".gch");
    let main = "int main() { putchar(getchar()); }";
    for build in 1..=8 {
        run(&format!("#include <bits/stdc++.h>\n{main} // {build}")).exits(0);
        assert!(build > 1 || !is_made(), "a first build must not pay for it");
        if is_made() {
            break;
        }
    }
    // From here on, only the precompiled copy can make a program compile.
    here.write("system/bits/stdc++.h", "#error");
    run(&format!("#include <bits/stdc++.h>\n{main}")).exits(0);
    run(&format!("// no bits/stdc++.h\n{main}")).exits(1).says("not declared");
}

#[test]
fn python_is_found_behind_a_version_managers_shim() {
    if installed(&["python3"]) {
        let here = Workspace::new();
        // No solution inherits the variable, so the shim itself cannot start one.
        here.write("manager/shims/python3", "#!/bin/sh\nexec \"${CHOSEN:?}\" \"$@\"\n")
            .write("mine.py", "print(input())");
        here.shell("chmod +x manager/shims/python3").exits(0);
        let shimmed = "CHOSEN=$(command -v python3) PATH=$PWD/manager/shims:$PATH";
        here.shell(&format!("{shimmed} counterex hunt {PROBLEM} mine.py --cases 5")).exits(0);
    }
}
