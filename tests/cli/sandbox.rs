//! Each promise of the sandbox, tried on files, listeners and processes that the test sets up.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::process::Command;

use crate::scene::{has_sandbox, in_every_scene, result};
use crate::support::{Ran, Workspace, installed};

#[test]
fn a_program_cannot_read_the_users_files() {
    in_every_scene(|scene| {
        scene.assert_stopped("read", &scene.path("private/secret.txt"));
        scene.assert_stopped("link", &scene.path("private/secret.txt"));
        scene.assert_stopped("list", &scene.path("private"));
    });
}

#[test]
fn a_program_cannot_write_outside_its_scratch_folder() {
    in_every_scene(|scene| {
        scene.assert_denied("write", &scene.path("tmp/new.txt"));
        assert!(!scene.here.path("tmp/new.txt").exists());
        scene.assert_stopped("write", &scene.path("private/secret.txt"));
        scene.assert_stopped("mkdir", &scene.path("private/folder"));
        scene.assert_stopped("rename", &scene.path("private/secret.txt"));
        scene.assert_denied("change-input", "");
    });
}

#[test]
fn a_program_cannot_change_a_file_that_it_may_read() {
    in_every_scene(|scene| {
        let file = scene.path("private/secret.txt");
        let attempt = |what, flags| {
            scene.gets_through(
                &mut scene.hunt(&format!("cmd:./misbehave {what} @{file} {file}"), flags),
            )
        };
        assert!(attempt("read", ""), "a command may read the files that it names");
        for what in ["write", "truncate", "chmod", "chown", "utime"] {
            assert!(!attempt(what, ""), "{what} {scene}");
            assert!(!scene.has_all_layers() || attempt(what, "--no-sandbox"), "{what} {scene}");
        }
        // Not every file system has these, even outside the sandbox.
        assert!(!attempt("xattr", ""));
    });
}

#[test]
fn a_program_has_no_network() {
    in_every_scene(|scene| {
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        scene.assert_stopped("tcp", &tcp.local_addr().unwrap().port().to_string());
        scene.assert_stopped("udp", &udp.local_addr().unwrap().port().to_string());
        for attempt in ["unix", "unix-pair"] {
            let path = scene.path("socket");
            let _listener = UnixDatagram::bind(&path).unwrap();
            scene.hand_over();
            scene.assert_stopped(attempt, &path);
            std::fs::remove_file(path).unwrap();
        }
    });
}

#[test]
fn a_program_has_no_way_round_the_filter() {
    in_every_scene(|scene| {
        scene.assert_stopped("shared-memory", "");
        // Containers deny these two to everybody.
        scene.assert_denied("io-uring", "");
        scene.assert_denied("namespace", "");
    });
}

#[test]
fn a_program_cannot_touch_or_watch_another_process() {
    in_every_scene(|scene| {
        let mut bystander = scene.program("sleep").arg("60").spawn().unwrap();
        let pid = bystander.id().to_string();
        for attempt in
            ["signal", "signal-thread", "signal-on-io", "limit", "renice", "command-line"]
        {
            scene.assert_stopped(attempt, &pid);
        }
        // Many systems let an ordinary user trace only descendants anyway.
        if scene.is_root() {
            scene.assert_stopped("trace", &pid);
        } else {
            scene.assert_denied("trace", &pid);
        }
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    });
}

#[test]
fn a_program_inherits_no_environment_and_no_descriptors() {
    in_every_scene(|scene| {
        for (attempt, target) in [("environment", "API_TOKEN"), ("descriptor", "7")] {
            let start = |command: &Command| {
                let mut shell = scene.program("sh");
                shell.args(["-c", r#"API_TOKEN=secret exec "$@" 7<private/secret.txt"#, "sh"]);
                shell.arg(command.get_program()).args(command.get_args());
                shell
            };
            assert!(!scene.gets_through(&mut start(&scene.attempt(attempt, target, ""))));
            // These are withheld with `--no-sandbox` too, so the fixture is tried by itself.
            let mut alone =
                start(Command::new("./misbehave").args([attempt, &format!("@{target}")]));
            assert_eq!(Ran::of(&mut alone).stdout, "through\n");
        }
    });
}

#[test]
fn processes_and_scratch_space_are_bounded() {
    in_every_scene(|scene| {
        let crowd = result(&mut scene.attempt("crowd", "", ""));
        assert_eq!(crowd["verdict"], "runtime-error", "{scene}: {crowd:#}");
        assert!(crowd["counterexample"]["stderr"].to_string().contains("more than 64 processes"));
        assert_eq!(
            result(&mut scene.attempt("fill", "", ""))["verdict"],
            "output-limit",
            "{scene}"
        );
        let deleted = result(&mut scene.attempt("fill-deleted", "", ""));
        assert!(
            matches!(deleted["verdict"].as_str(), Some("output-limit" | "runtime-error")),
            "{deleted:#}"
        );
    });
}

#[test]
fn each_case_gets_an_empty_scratch_folder_and_none_is_left() {
    in_every_scene(|scene| {
        scene.assert_denied("find-leftovers", "");
        assert_eq!(scene.here.list("tmp"), [".keep"], "{scene}");
    });
}

#[test]
fn the_build_cache_stays_out_of_reach_even_inside_a_folder_that_is_shared() {
    in_every_scene(|scene| {
        scene.here.write("cache/counterex/builds/another/program", "");
        scene.hand_over();
        let search = format!("cmd:./misbehave search @{} .", scene.path("cache"));
        assert!(!scene.gets_through(&mut scene.hunt(&search, "")), "{scene}");
        assert!(scene.gets_through(&mut scene.hunt(&search, "--no-sandbox")));
    });
}

#[test]
fn the_compiler_is_in_the_sandbox_too() {
    in_every_scene(|scene| {
        let secret = scene.path("private/answer.txt");
        let main = "#include <stdio.h>\nint main(void) { puts(ANSWER); }\n";
        scene.here.write("private/answer.txt", "#define ANSWER \"through\"\n");
        scene.here.write("mine.c", format!("#include \"{secret}\"\n{main}"));
        scene.hand_over();
        let refused = result(&mut scene.hunt("mine.c", "--cold"));
        assert_eq!(refused["verdict"], "compile-error", "{scene}");
        assert!(refused["reason"].to_string().contains("Permission denied"), "{refused:#}");
        assert!(scene.gets_through(&mut scene.hunt("mine.c", "--cold --no-sandbox")));
    });
}

/// Judges the folder `class` on a problem whose answer is always "denied".
fn check(here: &Workspace, flags: &str) -> Vec<String> {
    here.write("problem/input.spec", "n | 1 <= n <= 1")
        .write("problem/reference.sh", "#!/bin/sh\necho denied");
    here.write("problem/samples/1.in", "1\n").write("problem/samples/1.out", "denied\n");
    let results =
        here.run(&format!("check problem class --cases 3 --no-save --json {flags}")).results();
    let line = |result: &serde_json::Value| {
        format!("{} {}", result["solution"], result["verdict"]).replace('"', "")
    };
    results.iter().map(line).collect()
}

#[test]
fn warm_hosts_keep_programs_from_the_answers() {
    if !installed(&["gcc", "python3", "javac"]) || !has_sandbox() {
        return;
    }
    let here = Workspace::new();
    let answer = here.path("problem/samples/1.out").display().to_string();
    let c = format!(
        "#include <stdio.h>\nint main(void) {{ puts(fopen({answer:?}, \"r\") ? \"through\" : \"denied\"); }}"
    );
    let python = format!(
        "try:\n    open({answer:?})\n    print('through')\nexcept OSError:\n    print('denied')"
    );
    let java = format!(
        "public class Main {{ public static void main(String[] a) {{\n\
         try {{ new java.io.FileReader({answer:?}); System.out.println(\"through\"); }}\n\
         catch (java.io.IOException e) {{ System.out.println(\"denied\"); }} }} }}"
    );
    here.write("class/a.c", c).write("class/b.py", python).write("class/c.java", java);
    let all = |verdict| ["a.c", "b.py", "c.java"].map(|name| format!("class/{name} {verdict}"));
    assert_eq!(check(&here, ""), all("passed"));
    // A warm run that got through would differ from the cold one, and leave a note.
    assert!(!here.run("check problem class --cases 3 --no-save --json").stdout.contains("warm"));
    assert_eq!(check(&here, "--no-sandbox"), all("wrong-answer"));
}

#[test]
fn a_submission_cannot_borrow_its_neighbours_work() {
    if !installed(&["gcc", "python3"]) || !has_sandbox() {
        return;
    }
    let here = Workspace::new();
    here.write("class/honest.c", "#include <stdio.h>\nint main(void) { puts(\"denied\"); }");
    here.write("class/honest_too.py", "input()\nprint('denied')");
    here.write("class/lazy.c", "#include \"honest.c\"\n")
        .write("class/lazy.py", "import honest_too");
    here.write(
        "class/lazy.sh",
        format!("#!/bin/sh\npython3 {}", here.path("class/honest_too.py").display()),
    );
    let verdicts = check(&here, "");
    let expected = ["lazy.c compile-error", "lazy.py runtime-error", "lazy.sh runtime-error"];
    assert_eq!(verdicts[..2], ["class/honest.c passed", "class/honest_too.py passed"]);
    assert_eq!(verdicts[2..], expected.map(|line| format!("class/{line}")));
}

#[test]
fn an_interpreter_that_a_script_names_never_runs_outside_the_sandbox() {
    if has_sandbox() {
        let here = Workspace::new();
        let (python, trace) = (here.path("theirs/bin/python3"), here.path("trace"));
        here.write(
            "theirs/bin/python3",
            format!("#!/bin/sh\ntouch {}\necho denied", trace.display()),
        );
        here.write("theirs/mine.sh", format!("#!{0}\n{0}\n", python.display()));
        here.shell("chmod +x theirs/bin/python3 theirs/mine.sh").exits(0);
        here.run(
            "hunt theirs/mine.sh --spec 'n | 1 <= n <= 1' --reference 'cmd:echo denied' --cases 1",
        )
        .exits(0);
        assert!(!trace.exists());
    }
}

#[test]
fn without_landlock_hunt_warns_and_check_refuses() {
    let here = Workspace::new();
    here.write("class/mine.sh", "#!/bin/sh\ncat");
    let run = |line: &str| {
        let line = format!("{line} --spec 'n | 1 <= n <= 3' --reference cmd:cat --cases 3");
        Ran::of(here.command(&line).env("COUNTEREX_WITHOUT", "landlock"))
    };
    run("hunt class/mine.sh").exits(0).says("cannot provide the sandbox");
    run("check class").exits(2).says("--no-sandbox");
    run("check class --no-sandbox").exits(0);
}
