//! Measures, for each spec in `tests/specs`, validity and the time to build a full-size input.
//!
//! Run with `cargo bench --bench specs`. It prints a Markdown table.

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use counterex::{Size, Spec};

const INPUTS: u64 = 1000;
const FULL_SIZE_DRAWS: u64 = 5;

/// Each spec, with clauses that leave its largest inputs about a tenth as long.
const SPECS: [(&str, &str); 16] = [
    ("brackets", "len(S) <= 50000"),
    ("cases-of-moves", "T <= 10"),
    ("cases-with-total", "total(n) <= 2e4; t <= 1e3"),
    ("connected-graph", "M <= 2e4"),
    ("distinct-intervals", "n <= 2e4"),
    ("fireball", "N <= 16"),
    ("fishing-king", "R <= 10"),
    ("grid-with-counts", "N <= 3"),
    ("maze", "H <= 20; N <= 30"),
    ("permutation-queries", "n, q <= 1e4"),
    ("reachable", "n, m <= 200"),
    ("sentinel", "h <= 5"),
    ("simple-graph", "N, M <= 2e4"),
    ("tagged-queries", "N, Q <= 5e4"),
    ("tree", "n <= 2e4"),
    ("triangle", "N <= 32"),
];

struct Build {
    bytes: usize,
    seconds: f64,
}

/// The slowest of a few full-size inputs, built and written as text.
fn full_size(spec: &Spec) -> Build {
    let builds = (0..FULL_SIZE_DRAWS).map(|seed| {
        let started = Instant::now();
        let bytes = spec.generate_largest(seed).expect("a full-size input").text().len();
        Build { bytes, seconds: started.elapsed().as_secs_f64() }
    });
    (builds.max_by(|first, second| first.seconds.total_cmp(&second.seconds))).expect("some draws")
}

/// How many of a hunt's first inputs are valid when their text is read back.
fn valid_inputs(spec: &Spec) -> u64 {
    let mut valid = 0;
    let hunt = spec.hunt().cases(INPUTS).up_to(Size::Max);
    hunt.find(|input| {
        valid += u64::from(spec.read(&input.text()).is_ok());
        false
    })
    .expect("the spec can be satisfied");
    valid
}

fn main() -> ExitCode {
    println!(
        "| Spec | Valid of {INPUTS} | Full size, kB | ms | Narrowed, kB | ms | Growth of time per byte |"
    );
    println!("|---|---|---|---|---|---|---|");
    let mut all_valid = true;
    for (name, tenth) in SPECS {
        let path = format!("{}/tests/specs/{name}.spec", env!("CARGO_MANIFEST_DIR"));
        let spec =
            Spec::parse(&fs::read_to_string(path).expect("the spec exists")).expect("a spec");
        let valid = valid_inputs(&spec);
        all_valid &= valid == INPUTS;
        let builds = [&spec, &spec.narrowed(tenth).expect("a narrower spec")].map(full_size);
        let [full, narrowed] = builds
            .each_ref()
            .map(|build| format!("{:.1} | {:.2}", build.bytes as f64 / 1e3, build.seconds * 1e3));
        let [dear, cheap] = builds.map(|build| build.seconds / build.bytes as f64);
        println!("| {name} | {valid} | {full} | {narrowed} | {:.2} |", dear / cheap);
    }
    println!("\nTimes are the slowest of {FULL_SIZE_DRAWS} seeds. A growth of 1 is linear.");
    ExitCode::from(u8::from(!all_valid))
}
