//! One program, written in each language with its statements on the same lines.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::*;
use crate::language::{BuildOptions, Source, Toolbox};
use crate::process::{Ending, MIB, sandbox_available};

const LOOP_BODY: u32 = 14;
const RARE_NUMBER: u32 = 18;
const RARE_WORD: u32 = 20;

fn observed(file: &str, warm: bool) -> Option<Observed> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/observed").join(file);
    let toolbox = Toolbox::temporary(sandbox_available());
    match toolbox.build(&Source::File(path), &BuildOptions { warm, ..BuildOptions::default() }) {
        Err(BuildError::MissingToolchain(missing)) if std::env::var_os("CI").is_none() => {
            let _ = writeln!(std::io::stderr(), "skipped {file}: {missing}");
            None
        }
        program => Some(Observed::build(&program.unwrap()).unwrap()),
    }
}

fn check(file: &str, warm: bool) {
    let Some(observed) = observed(file, warm) else { return };
    let mut runner = observed.runner();
    let mut watch = |input: &str| {
        let limits = Limits::new(Duration::from_secs(20), 512 * MIB);
        let (run, seen) = runner.run(input.as_bytes(), limits, 1_000_000).unwrap();
        assert_eq!(run.warm, warm);
        let seen = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&run.stderr)));
        (run, seen)
    };
    let (run, seen) = watch("10 salami\n");
    assert_eq!((run.ending, &run.stdout[..]), (Ending::Exited(0), &b"15000\n"[..]));
    assert!(seen.blocks.iter().any(|&(_, count)| count == 10));
    let compared = |sides| seen.comparisons.iter().any(|each| each.nearest == Some(sides));
    assert!(compared([10, 4242]) || compared([4242, 10]), "{seen:?}");
    let words = Some(["salami".to_owned(), "sesame".to_owned()]);
    assert!(seen.texts.iter().any(|texts| texts.mismatch == words), "{seen:?}");
    assert!(!seen.cut_short && !seen.overflowed);

    let lines = observed.lines();
    assert!(lines.run_by(&seen).contains(&LOOP_BODY) && lines.all().contains(&RARE_WORD));
    let entered = seen.blocks.iter().map(|&(site, _)| site).collect();
    assert_eq!(lines.coverage(&entered).never_run, [RARE_NUMBER, RARE_WORD]);
    let other = lines.run_by(&watch("0 sesame\n").1);
    assert!(other.contains(&RARE_WORD) && !other.contains(&LOOP_BODY));
    assert_eq!(watch("10 salami\n").1, seen, "nothing is left over from other runs");

    let longer = watch("3000 a\n").1;
    assert!(longer.steps > 10 * seen.steps);
    assert_eq!(longer.overflowed, !file.ends_with(".py"));
    let index = |seen: &Observation| {
        let indices = seen.peaks.iter().filter(|peak| peak.kind == PeakKind::Index);
        indices.map(|peak| peak.highest).sum::<i64>()
    };
    assert!(index(&longer) > index(&seen));
    assert!(watch("2000000000 a\n").1.cut_short);
    let (crash, seen) = watch("7 a\n");
    assert!(crash.ending != Ending::Exited(0) && lines.run_by(&seen).contains(&LOOP_BODY));
}

#[test]
fn c_is_observed_warm_and_cold() {
    check("watched.c", true);
    check("watched.c", false);
}

#[test]
fn cpp_is_observed() {
    check("watched.cpp", true);
}

#[test]
fn python_is_observed_warm_and_cold() {
    check("watched.py", true);
    check("watched.py", false);
}

#[test]
fn java_is_observed_warm_and_cold() {
    check("Watched.java", true);
    check("Watched.java", false);
}
