//! Tiny cases a second beside quicktest and online-judge-tools, where those are on the `PATH`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use serde_json::json;

use crate::bench::{Bench, Subject, succeed, timed};
use crate::table::{self, figure};
use crate::throughput::{helper_sources, hunt_rate};

/// Measures cases a second over about this many cases.
type Peer = fn(&Bench, &Subject, usize) -> f64;

pub fn compare(bench: &Bench) {
    let peers: [(&str, Peer); 2] = [("quicktest", quicktest), ("oj", online_judge_tools)];
    let path = env::var_os("PATH").unwrap_or_default();
    let installed = |name: &str| env::split_paths(&path).any(|folder| folder.join(name).is_file());
    if !peers.iter().any(|(name, _)| installed(name)) {
        println!("\nNeither `quicktest` nor `oj` is on the PATH, so no peer was measured.");
        return;
    }
    table::open(
        "Peer tools",
        "Tiny cases a second on one core. A peer's start-up and compiling are taken out by subtracting a run of one case.",
        &["Solution", "counterex", "quicktest", "online-judge-tools"],
    );
    for (subject, cases) in bench.subjects.iter().zip([300, 40, 60]) {
        let ours = hunt_rate(bench, subject.problem, subject.source.as_os_str(), 1);
        let [quicktest, oj] = peers.map(|(name, rate)| {
            if installed(name) {
                figure(rate(bench, subject, cases))
            } else {
                "not installed".to_owned()
            }
        });
        table::row(&[subject.language, &figure(ours), &quicktest, &oj]);
    }
}

/// A peer's command, with a home of its own and the real interpreter first on the `PATH`.
fn command(bench: &Bench, program: &str, folder: &Path) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders =
        bench.python.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let mut command = Command::new(program);
    command.current_dir(folder).env("HOME", folder).env("XDG_CACHE_HOME", folder);
    command.env("PATH", env::join_paths(folders).expect("a valid PATH"));
    command.env("LC_ALL", "C.UTF-8");
    command
}

fn marginal_rate(cases: usize, seconds: impl Fn(usize) -> f64) -> f64 {
    let start_up = seconds(1);
    cases as f64 / (seconds(cases + 1) - start_up)
}

fn quicktest(bench: &Bench, subject: &Subject, cases: usize) -> f64 {
    let [generator, reference] = helper_sources(bench, subject.problem);
    let target = subject.source.file_name().expect("a file");
    marginal_rate(cases, |cases| {
        let folder = bench.new_folder();
        let copies = [
            (&generator, "generate.cpp".as_ref()),
            (&reference, "reference.cpp".as_ref()),
            (&subject.source, target),
        ];
        for (source, name) in copies {
            fs::copy(source, folder.join(name)).expect("the source can be copied");
        }
        let mut run = command(bench, "quicktest", &folder);
        run.args(["cmp", "-g", "generate.cpp", "-c", "reference.cpp", "-t"]).arg(target);
        let (seconds, output) = timed(run.arg(format!("--test-cases={cases}")));
        let accepted = String::from_utf8_lossy(&output.stdout).matches("Finished in").count();
        assert_eq!(accepted, cases, "{output:?}");
        seconds
    })
}

fn online_judge_tools(bench: &Bench, subject: &Subject, cases: usize) -> f64 {
    let shell_line = |source: &PathBuf| {
        let words = bench.build(source);
        shlex::try_join(words.iter().filter_map(|word| word.to_str())).expect("paths without NUL")
    };
    let [generator, reference] = helper_sources(bench, subject.problem).each_ref().map(shell_line);
    let solution = shell_line(&subject.source);
    marginal_rate(cases, |cases| {
        let folder = bench.new_folder();
        skip_update_check(&folder);
        let start = std::time::Instant::now();
        succeed(command(bench, "oj", &folder).args([
            "generate-input",
            "-c",
            &reference,
            &generator,
            &cases.to_string(),
        ]));
        succeed(command(bench, "oj", &folder).args(["test", "-c", &solution]));
        start.elapsed().as_secs_f64()
    })
}

/// `oj` asks the network for a newer version of itself unless its cache has a fresh answer.
fn skip_update_check(cache: &Path) {
    let now = UNIX_EPOCH.elapsed().expect("the clock is set").as_secs();
    let fresh = json!({ "time": now, "version": "0.0.0" });
    let answers = json!({ "online-judge-tools": fresh, "online-judge-api-client": fresh });
    let folder = cache.join("online-judge-tools");
    fs::create_dir(&folder).expect("the folder is writable");
    fs::write(folder.join("pypi.json"), answers.to_string()).expect("the folder is writable");
}
