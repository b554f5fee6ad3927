//! Observing C and C++: the compiler's own probes, redirected in its assembly to `probes.c`.

mod assembly;

use std::fs;

use elf::ElfBytes;
use elf::endian::AnyEndian;

use super::Unobservable;
use super::lines::{Block, Blocks};
use super::record::Site;
use crate::language::{BuildInputs, Program, Variant};

pub(super) const STEPS_PER_MILLISECOND: u64 = 100_000;

/// Unoptimised code keeps its lines and comparisons as they were written.
const FLAGS: [&str; 7] =
    ["-S", "-O0", "-g1", "-w", "-fplt", "-fno-lto", "-fsanitize-coverage=trace-pc,trace-cmp"];

/// GCC turns these into a call for each signed operation and each use of an array.
const GCC_FLAGS: [&str; 2] = ["-ftrapv", "-fsanitize=kernel-address"];

/// Without it an `inline` function of C that is not inlined has no definition.
const C_FLAG: &str = "-fgnu89-inline";

const BUILD_PROBES: &str = "{compiler} -x c -O2 -fPIE -w -c probes.c -o out/probes.o";
/// What both compiler runs call their output.
const PRODUCT: &str = "program";

pub(super) fn build(build_inputs: &BuildInputs) -> Result<(Program, Blocks), Unobservable> {
    let flags = (FLAGS.iter())
        .chain(GCC_FLAGS.iter().filter(|_| build_inputs.is_gcc()))
        .chain(build_inputs.main_path().ends_with(".c").then_some(&C_FLAG))
        .map(|&flag| flag.into());
    let main = Some(without_optimisation(build_inputs.main_text()));
    let compiled =
        build_inputs.compile(&Variant { main, flags: flags.collect(), ..Variant::default() })?;
    let text = fs::read(compiled.join(PRODUCT)).map_err(|_| Unobservable::Output("no assembly"))?;
    let (text, blocks) =
        assembly::redirect(&String::from_utf8_lossy(&text), build_inputs.main_path());

    let probes = build_inputs.make(BUILD_PROBES, &[("probes.c", include_str!("probes.c"))])?;
    let flags = vec![probes.join("probes.o").display().to_string()];
    let linked = Variant { main: Some(text), extension: Some("s"), flags, ..Variant::default() };
    let program = build_inputs.build(&linked)?;
    let executable = program.executable().and_then(|path| fs::read(path).ok());
    let blocks = executable.and_then(|executable| locate(&executable, blocks));
    Ok((program, blocks.ok_or(Unobservable::Output("no symbols"))?))
}

/// `#pragma GCC optimize` would merge lines and move comparisons.
fn without_optimisation(source: &str) -> String {
    let optimises =
        |line: &str| line.trim_start().starts_with('#') && line.contains("GCC optimize");
    source.split_inclusive('\n').map(|line| if optimises(line) { "\n" } else { line }).collect()
}

/// The probes name a block by where its call returns to, counted from the function that it calls.
fn locate(executable: &[u8], mut blocks: Vec<Block>) -> Option<Blocks> {
    let (symbols, names) =
        ElfBytes::<AnyEndian>::minimal_parse(executable).ok()?.symbol_table().ok()??;
    let named = || {
        symbols
            .iter()
            .filter_map(|symbol| Some((names.get(symbol.st_name as usize).ok()?, symbol.st_value)))
    };
    let (_, base) = named().find(|(name, _)| *name == assembly::BLOCK_PROBE)?;
    let located = named().filter_map(|(name, address)| {
        let number: usize = name.strip_prefix(assembly::BLOCK_LABEL)?.parse().ok()?;
        Some((address.wrapping_sub(base) as Site, std::mem::take(blocks.get_mut(number)?)))
    });
    Some(located.collect())
}
