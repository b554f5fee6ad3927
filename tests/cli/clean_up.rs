//! However a run or counterex itself ends, the program's descendants are really gone.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::scene::{Scene, in_every_scene, result};
use crate::support::Ran;

/// The ids of all processes that run this scene's copy of the fixture.
fn survivors(scene: &Scene) -> Vec<String> {
    let fixture = scene.path("misbehave");
    let runs_fixture = |pid: &String| {
        let command = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        String::from_utf8_lossy(&command).replace("/./", "/").starts_with(&fixture)
    };
    let names = fs::read_dir("/proc").unwrap().flatten();
    names.filter_map(|entry| entry.file_name().into_string().ok()).filter(runs_fixture).collect()
}

#[track_caller]
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    // Shorter than the fixture's own life, which would otherwise do the cleaning for us.
    let deadline = Instant::now() + Duration::from_secs(20);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_daemon_that_holds_the_output_open_neither_stalls_nor_outlives_the_run() {
    in_every_scene(|scene| {
        for flags in ["", "--no-sandbox"] {
            assert_eq!(result(&mut scene.attempt("daemon", "", flags))["verdict"], "passed");
            assert_eq!(survivors(scene), [""; 0], "{scene} {flags}");
        }
    });
}

#[test]
fn nothing_outlives_a_limit() {
    in_every_scene(|scene| {
        for flags in ["", "--no-sandbox"] {
            assert_eq!(result(&mut scene.attempt("crowd", "", flags))["verdict"], "runtime-error");
            assert_eq!(survivors(scene), [""; 0], "{scene} {flags}");
        }
    });
}

#[test]
fn nothing_outlives_counterex_whichever_signal_ends_it() {
    in_every_scene(|scene| {
        for (signal, flags) in
            [("INT", ""), ("TERM", "--no-sandbox"), ("KILL", ""), ("KILL", "--no-sandbox")]
        {
            let mut hunt =
                scene.attempt("daemon-and-hang", "", &format!("--time-limit 60 {flags}"));
            let hunt = hunt.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            wait_until("the daemon runs", || survivors(scene).len() >= 2);
            scene.here.shell(&format!("kill -{signal} {}", hunt.id())).exits(0);
            let ran = Ran::from(hunt.wait_with_output().unwrap());
            let is_clean = || survivors(scene).is_empty() && scene.here.list("tmp") == [".keep"];
            if signal == "KILL" {
                wait_until("the helpers have cleaned up", is_clean);
            } else {
                ran.exits(130);
                assert!(is_clean(), "{signal} {scene}");
            }
        }
    });
}
