//! Compares warm runs with cold ones on programs from outside the project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::*;

/// Names a folder of folders, each with a `program.*` and its inputs as `*.in`.
const FOLDER: &str = "COUNTEREX_PROGRAMS";
/// A program is left once it has taken this long cold on one input.
const PATIENCE: Duration = Duration::from_millis(400);
const AMPLE_TIME: Duration = Duration::from_secs(3);
/// A program that depends on its addresses can give one result many times in a row by chance.
const COLD_REPEATS: usize = 200;

#[derive(Debug, Default)]
struct Tally {
    programs: u64,
    inputs: u64,
    warm: u64,
    without_a_fork: u64,
    varying_when_cold: u64,
    different: u64,
}

fn sorted_files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|one| one.unwrap().path()).collect();
    files.sort();
    files
}

fn compare(program: &Program, inputs: &[PathBuf], tally: &mut Tally) {
    let mut runner = program.runner();
    tally.programs += 1;
    for path in inputs {
        let input = fs::read(path).unwrap();
        let request = Request::new(&input, Limits::new(AMPLE_TIME, 1024 * MIB));
        let mut run = |warm| runner.run(&Request { warm, ..request }).unwrap();
        let cold = run(false);
        let is_exhausted = !matches!(cold.ending, Ending::Exited(_) | Ending::Signaled(_));
        if is_exhausted || cold.cpu > PATIENCE {
            return;
        }
        let warm = run(true);
        if result(&warm) != result(&cold) {
            let varies = (0..COLD_REPEATS).any(|_| result(&run(false)) != result(&cold));
            *(if varies { &mut tally.varying_when_cold } else { &mut tally.different }) += 1;
            let (path, warm, cold) = (path.display(), result(&warm), result(&cold));
            let remark = if varies { ", which varies" } else { "" };
            println!("{path}: warm {warm:.80?}, cold {cold:.80?}{remark}");
        }
        tally.inputs += 1;
        tally.warm += u64::from(warm.warm);
        tally.without_a_fork += u64::from(runner.was_reset_in_place());
    }
    if !runner.was_reset_in_place() {
        println!("{}: not reused", inputs[0].with_file_name("").display());
    }
}

#[test]
#[ignore = "needs a folder of programs, named by COUNTEREX_PROGRAMS"]
fn real_programs_give_the_same_output_warm_and_cold() {
    let (toolbox, mut tallies) = (toolbox(), BTreeMap::<_, Tally>::new());
    for folder in sorted_files(Path::new(&std::env::var_os(FOLDER).expect(FOLDER))) {
        let (inputs, sources): (Vec<_>, Vec<_>) = (sorted_files(&folder).into_iter())
            .partition(|path| path.extension().is_some_and(|extension| extension == "in"));
        let options = BuildOptions { warm: true, ..BuildOptions::default() };
        match toolbox.build(&Source::File(sources[0].clone()), &options) {
            Ok(program) => compare(
                &program,
                &inputs,
                tallies.entry(program.language().to_owned()).or_default(),
            ),
            Err(_) => println!("{}: does not build", folder.display()),
        }
    }
    tallies.iter().for_each(|(language, tally)| println!("{language}: {tally:?}"));
    assert!(!tallies.is_empty() && tallies.values().all(|tally| tally.different == 0));
}
