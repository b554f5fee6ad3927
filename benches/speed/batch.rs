//! `check` on a class's worth of submissions.

use std::fs;

use crate::bench::{Bench, in_project, results, watched};
use crate::table::{self, at_most, figure};

const EXAMPLES: [&str; 6] =
    ["right.cpp", "wrong/Main.java", "right.py", "wrong.cpp", "right/Main.java", "wrong.py"];

pub fn check(bench: &Bench) {
    table::open(
        "Checking many submissions",
        "Fireball, a third each in C++, Java and Python, half of them wrong. No two files are the same, and the build cache starts empty.",
        &["Submissions", "Seconds", "Seconds each", "Peak MB of counterex", "Target"],
    );
    for count in [12, 60] {
        let folder = bench.new_folder();
        for (student, example) in EXAMPLES.iter().cycle().take(count).enumerate() {
            let source = fs::read_to_string(in_project(&format!("examples/fireball/{example}")))
                .expect("the example exists");
            let comment = if example.ends_with(".py") { "#" } else { "//" };
            let path = folder.join(format!("{student}/{example}"));
            fs::create_dir_all(path.parent().expect("a folder")).expect("the folder is writable");
            fs::write(path, format!("{source}{comment} submission {student}\n"))
                .expect("the folder is writable");
        }
        let mut check = bench.counterex("check fireball --no-save --json");
        let run = watched(check.arg(&folder).env("XDG_CACHE_HOME", bench.new_folder()));
        let results = results(&run.output);
        for verdict in ["passed", "wrong-answer"] {
            let given = results.iter().filter(|result| result["verdict"] == verdict);
            assert_eq!(given.count(), count / 2, "{results:?}");
        }
        table::row(&[
            &count.to_string(),
            &figure(run.seconds),
            &figure(run.seconds / count as f64),
            &figure(run.own_memory),
            &at_most(run.seconds, 3.0 * count as f64),
        ]);
    }
}
