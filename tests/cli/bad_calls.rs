//! Inputs as people save them, and calls that cannot be served.

use std::fs::File;

use crate::support::{Workspace, installed};

const CLEAN: &str = "4 2 1\n1 1 5 2 2\n1 4 7 1 6\n";

#[test]
fn every_saved_form_gives_the_clean_files_result_and_case() {
    let here = Workspace::new();
    let utf16 = |text: &str| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let forms: [Vec<u8>; 7] = [
        CLEAN.replace('\n', "\r\n").into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16(&CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(' ', "\t").into(),
        CLEAN.replace(' ', "\u{a0}").into(),
        format!("\n{}", CLEAN.replace('\n', " \n\n")).into(),
        CLEAN.trim_end().into(),
    ];
    for form in forms {
        here.write("case.in", form);
        assert_eq!(here.run("solve fireball case.in").exits(0).stdout, "8\n");
        assert_eq!(here.shell("counterex solve 20056 < case.in").exits(0).stdout, "8\n");
        here.run("corpus add fireball case.in").exits(0);
    }
    let files = here.list("corpus/fireball");
    assert_eq!(files.len(), 3);
    assert_eq!(here.read(&format!("corpus/fireball/{}", files[0])), CLEAN);
}

#[test]
fn a_solution_receives_the_clean_form() {
    let here = Workspace::new();
    here.write("case.in", "\u{feff}4\t2 1\r\n\r\n1 1 5 2 2\r\n1 4 7 1 6");
    assert_eq!(here.result("run fireball cmd:cat case.in")["counterexample"]["actual"], CLEAN);
}

#[test]
fn an_invalid_input_gets_its_line_its_value_and_the_promise() {
    let here = Workspace::new();
    here.write("fast.in", "4 2 1\n1 1 5 2 2\n1 4 7 1001 6\n").write("many.in", "4 99999999999 1\n");
    here.run("validate fireball fast.in").exits(1).says("line 3").says("1001").says("<= 1000");
    here.run("validate fireball many.in").exits(1).says("line 1").says("99999999999");
    for call in
        ["solve fireball", "trace fireball", "corpus add fireball", "shrink fireball solver:map"]
    {
        here.run(&format!("{call} fast.in")).exits(2).says("line 3");
    }
    assert_eq!(here.list("corpus"), [""; 0]);
}

#[test]
fn a_file_beyond_the_size_limit_is_refused() {
    let here = Workspace::new();
    File::create(here.path("huge.in")).unwrap().set_len(1 << 33).unwrap();
    here.run("solve fireball huge.in").exits(2).says("64 MiB");
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let here = Workspace::new();
    here.run("hunt fishing-kong").exits(2).says("did you mean `fishing-king`?");
    here.run("hunt 17143 solver:modulus").exits(2).says("did you mean `modulo`?");
    here.run("hunt 17143 fault:move-in-place").exits(2).says("did you mean `moves-in-place`?");
    here.run("hunt 17143 missing.cpp").exits(2).says("missing.cpp");
    here.run("hunt 17143 --shard 3/2").exits(2).says("I from 1 to N");
    here.run("hunt 17143 --limit 'X<=3'").exits(2).says("X");
    here.run("hunt 17143 --html nowhere/page.html").exits(2).says("its folder does not exist");
}

#[test]
fn an_error_under_json_is_still_one_document() {
    let document = Workspace::new().run("hunt nothing-like-it --json").exits(2).json();
    assert!(document["error"]["message"].as_str().unwrap().contains("unknown problem"));
}

#[test]
fn a_compile_error_shows_the_compilers_message() {
    if installed(&["g++"]) {
        let here = Workspace::new();
        here.write("a.cpp", "int main() { return missing_name; }\n");
        here.run("hunt 17143 a.cpp").exits(1).says("compile-error").says("missing_name");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly_and_a_full_disk_does_not() {
    let here = Workspace::new();
    let piped = here.shell("{ counterex gen 17143 --size max --seed 1; echo $? >&2; } | head -c 1");
    assert_eq!(piped.stderr, "0\n");
    here.shell("counterex gen 17143 --seed 1 > /dev/full").exits(2).says("cannot write the output");
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let here = Workspace::new();
    for shell in ["bash", "zsh", "fish"] {
        here.run(&format!("completions {shell}")).exits(0).says("minimize");
    }
    here.run("man").exits(0).says(".TH counterex 1");
    here.run("man --out pages").exits(0);
    assert!(here.read("pages/counterex-corpus-grow.1").contains("limits"));
}
