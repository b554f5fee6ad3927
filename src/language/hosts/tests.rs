//! Programs that leave state behind on purpose give the same results warm as cold.

mod real_programs;

use std::io::Write;
use std::time::Duration;

use crate::language::{BuildError, BuildOptions, Program, Request, Runner, Source, Toolbox};
use crate::process::{Ending, Limits, MIB, Run, sandbox_available};

/// The first run in a process proves nothing, and the second only that one reset worked.
const REPEATS: usize = 3;

pub(in crate::language) fn build(toolbox: &Toolbox, name: &str, source: &str) -> Option<Program> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), source).unwrap();
    let options = BuildOptions { warm: true, ..BuildOptions::default() };
    match toolbox.build(&Source::File(folder.path().join(name)), &options) {
        Err(BuildError::MissingToolchain(missing)) if std::env::var_os("CI").is_none() => {
            let _ = writeln!(std::io::stderr(), "skipped {name}: {missing}");
            None
        }
        program => Some(program.unwrap()),
    }
}

pub(in crate::language) fn toolbox() -> Toolbox {
    Toolbox::temporary(sandbox_available())
}

pub(in crate::language) fn run(runner: &mut Runner, input: &str, warm: bool) -> Run {
    let limits = Limits::new(Duration::from_secs(20), 512 * MIB);
    runner.run(&Request { warm, ..Request::new(input.as_bytes(), limits) }).unwrap()
}

pub(in crate::language) fn result(run: &Run) -> (Ending, String) {
    (run.ending, String::from_utf8_lossy(&run.stdout).into_owned())
}

/// Runs each input a few times in one host. Those that `stay` need no new process or class loader.
fn assert_same_warm_and_cold(program: &Program, stay: &[String], leave: &[String]) {
    let mut runner = program.runner();
    let stays = stay.iter().map(|input| (input, true));
    for (input, must_stay) in stays.chain(leave.iter().map(|input| (input, false))) {
        let cold = run(&mut runner, input, false);
        assert!(!cold.stdout.is_empty() || cold.ending != Ending::Exited(0), "{input}: {cold:?}");
        if !must_stay {
            runner = program.runner();
        }
        for _ in 0..REPEATS {
            let warm = run(&mut runner, input, true);
            let stderr = String::from_utf8_lossy(&warm.stderr);
            assert_eq!(result(&warm), result(&cold), "{input}: {stderr}");
            assert_eq!(runner.was_reset_in_place(), must_stay, "{input}: {stderr}");
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_compiled_program_is_rewound_or_else_forked() {
    let source = include_str!("../../../tests/fixtures/leaks/leaks.cpp");
    let Some(program) = build(&toolbox(), "leaks.cpp", source) else { return };
    let stay = "globals sparse heap mapped freed stack rand format rounding environment status \
                unflushed files reopened timer clock globals";
    assert_same_warm_and_cold(
        &program,
        &words(stay),
        &words("handler folder limit greedy crash abort"),
    );
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn an_uninitialised_variable_of_c_finds_what_it_does_cold() {
    let source = include_str!("../../../tests/fixtures/leaks/unset.c");
    let Some(program) = build(&toolbox(), "unset.c", source) else { return };
    assert_same_warm_and_cold(&program, &[String::new()], &[]);
}

/// Each prints some state, and then changes it.
const PYTHON_THAT_STAYS: &[&str] = &[
    "print('seen' in globals()); seen = 1",
    "print(sys.getrecursionlimit()); sys.setrecursionlimit(12345)",
    "from decimal import *; print(Decimal(1) / 3); getcontext().prec = 5",
    "import random; print(random.random() == random.Random(1).random()); random.seed(1)",
    "print(sys.argv[1:]); sys.argv.append('more')",
    "print(repr(sys.stdin.read(2))); sys.stdin = None",
    "import io; print(1); sys.stdout = io.StringIO()",
    "print(1); sys.stdout.close()",
    "print(hasattr(sys.stdout, 'mark')); sys.stdout.mark = 1",
    "print(len(open(0).read())); out = open(1, 'w'); out.write('late')",
    "import os; os.write(1, b'%d' % os.fstat(0).st_size)",
    "from collections import *; from typing import *; print(Counter('aab').most_common(1))",
    "print(1); exit(3)",
    "print(1); [][0]",
    "f = lambda n: f(n + 1); f(0)",
];

const PYTHON_THAT_LEAVES: &[&str] = &[
    "import math; print(math.tau); math.tau = 1",
    "import builtins; print(hasattr(builtins, 'mark')); builtins.mark = 1",
    "from collections import Counter; print(hasattr(Counter, 'mark')); Counter.mark = 1",
    "from heapq import nlargest; print(hasattr(nlargest, 'mark')); nlargest.mark = 1",
    "print('more' in sys.path); sys.path.append('more')",
    "import os; print(os.environ.get('RAN')); os.environ['RAN'] = '1'",
    "import os; print(os.umask(0))",
    "import os; print(1, flush=True); os.close(1); os._exit(0)",
    "import gc; print(gc.isenabled()); gc.disable()",
    "import atexit; atexit.register (print, 1)",
    "import threading; threading.Timer(0.01, print, [1]).start()",
    "import signal; print(signal.signal(signal.SIGUSR1, signal.SIG_IGN))",
    "print(sys.gettrace() is None); sys.settrace(lambda *_: None)",
    "import time; print(time.process_time() < 5)",
];

fn check_python(name: &str) {
    // The host prepares for what the source names.
    let source = "import sys\nexec(sys.stdin.readline())  # open, import collections, typing\n";
    let Some(program) = build(&toolbox(), name, source) else { return };
    let inputs =
        |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| format!("{line}\nrest\n")));
    assert_same_warm_and_cold(&program, &inputs(PYTHON_THAT_STAYS), &inputs(PYTHON_THAT_LEAVES));
}

#[test]
fn python_is_reset_or_else_forked() {
    check_python("leaks.py");
}

#[test]
fn pypy_is_reset_or_else_forked() {
    check_python("leaks.pypy");
}

#[test]
fn java_starts_over_or_else_is_loaded_anew() {
    let source = include_str!("../../../tests/fixtures/leaks/Main.java");
    let Some(program) = build(&toolbox(), "Main.java", source) else { return };
    let mut leave = words("dependent enum interface broken");
    leave.push("late 1 2".into());
    let stay =
        words("statics bare table lambda exit thrown handled threaded thrown broken statics");
    assert_same_warm_and_cold(&program, &stay, &leave);
}

#[test]
fn the_first_case_of_a_jvm_is_not_cut_short_for_loading_classes() {
    let source =
        "public class Main { public static void main(String[] a) { System.out.print(1); } }";
    let Some(program) = build(&toolbox(), "Main.java", source) else { return };
    let limits = Limits::new(Duration::from_micros(1), 512 * MIB);
    let run = program.runner().run(&Request { warm: true, ..Request::new(b"", limits) }).unwrap();
    assert_eq!(result(&run), (Ending::Exited(0), "1".into()));
}

const JAVASCRIPT_THAT_STAYS: &[&str] = &[
    "console.log(typeof seen); seen = 1",
    "console.log([].last, Math.PI, Math.max(1, 2)); Array.prototype.last = 1; Math.max = Math.min",
    "console.log('a'.trim, RegExp.$1); delete String.prototype.trim; /(a)/.test('a')",
    "console.log(process.env.RAN, process.argv.length); process.env.RAN = process.argv.push('')",
    "console.log('%d and', 1, [2n], { a: -0 }); console.log = null",
    "console.log(fs.readFileSync(0, 'utf8')); fs.readFileSync = null",
    "const os = require('os'); console.log(os.mark); os.mark = 1",
    "try { console.log(1); process.exit(3) } finally { console.log(2) }",
    "setInterval(() => { console.log(1); process.exit() }, 1); setTimeout(console.log, 9000, 2)",
    "process.on('exit', (code) => console.log(code)); process.exitCode = 4",
    "console.log(1); (async () => { await 0; null.field })(); setTimeout(console.log, 50, 2)",
    "process.stdout.write(5)",
    "process.stdin.on('data', (data) => console.log(data)).on('end', () => console.log('end'))",
    "require('readline').createInterface({ input: process.stdin, output: process.stdout })\
     .on('line', console.log).on('close', () => { console.log('end'); process.exit() })",
    "(async () => { for await (const line of require('readline').createInterface(process.stdin)) \
     console.log(line) })()",
];

const JAVASCRIPT_THAT_LEAVES: &[&str] = &[
    "console.log(Object.isFrozen(Math)); Object.freeze(Math)",
    "console.log(process.umask(0))",
    "console.count()",
    "console.log(require('child_process').execSync('echo 1'))",
];

#[test]
fn javascript_is_reset_or_else_runs_cold() {
    // The host restores the globals that the source names.
    let source = "const fs = require('fs'), code = Buffer.alloc(200), named = [Math, Object];\n\
                  fs.readSync(0, code); eval(`${code}`);";
    let Some(program) = build(&toolbox(), "leaks.js", source) else { return };
    let inputs =
        |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| format!("{line:200}a\nb\n")));
    let (stay, leave) = (inputs(JAVASCRIPT_THAT_STAYS), inputs(JAVASCRIPT_THAT_LEAVES));
    assert_same_warm_and_cold(&program, &stay, &leave);
}

#[test]
fn python_that_reaches_into_the_interpreter_is_always_forked() {
    let source = "import sys\nprint('mark' in sys.modules)\nsys.modules['mark'] = sys\n";
    let Some(program) = build(&toolbox(), "modules.py", source) else { return };
    assert_same_warm_and_cold(&program, &[], &[String::new()]);
}
