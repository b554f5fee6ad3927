//! Observing Python: `rewrite.py` puts calls into the syntax tree, and `probes.py` answers them.

use std::fs;

use super::Unobservable;
use super::lines::{Block, Blocks};
use crate::language::{BuildInputs, Program, Variant};

pub(super) const STEPS_PER_MILLISECOND: u64 = 10_000;

const REWRITE: &str = "{interpreter} -W ignore -S rewrite.py solution.py out";

pub(super) fn build(build_inputs: &BuildInputs) -> Result<(Program, Blocks), Unobservable> {
    let files =
        [("rewrite.py", include_str!("rewrite.py")), ("solution.py", build_inputs.main_text())];
    let rewritten = build_inputs.make(REWRITE, &files)?;
    let read = |name| {
        fs::read_to_string(rewritten.join(name))
            .map_err(|_| Unobservable::Output("no rewritten source"))
    };
    let blocks: Vec<(String, Vec<u32>)> = serde_json::from_str(&read("blocks.json")?)
        .map_err(|_| Unobservable::Output("no list of blocks"))?;
    let folder = build_inputs.keep(&[("probes.py".into(), include_bytes!("probes.py").into())])?;
    let through_probes = |name| {
        vec![(name, vec![folder.join("probes.py").display().to_string(), format!("{{{name}}}")])]
    };
    let program = build_inputs.build(&Variant {
        main: Some(read("observed.py")?),
        cold: through_probes("source"),
        warm: through_probes("host"),
        readable: vec![folder.clone()],
        ..Variant::default()
    })?;
    let blocks = blocks.into_iter().map(|(function, lines)| Block { function, lines });
    Ok((program, (0..).zip(blocks).collect()))
}
