//! Observing Java: calls of `Probes.java` are written into the classes of the plain build.

mod class;
mod code;
mod probes;

use std::fs;
use std::path::Path;

use super::Unobservable;
use super::lines::Blocks;
use crate::language::{BuildInputs, Program, Variant};
use probes::Sites;

pub(super) const STEPS_PER_MILLISECOND: u64 = 50_000;

const BUILD_PROBES: &str = "{compiler} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData \
                            -proc:none -XDstringConcat=inline -d out Probes.java";

/// The edited methods have no stack map frames, which only the verifier needs.
const UNVERIFIED: [&str; 4] = [
    "{run_flags}",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];

pub(super) fn build(build_inputs: &BuildInputs) -> Result<(Program, Blocks), Unobservable> {
    let main_class = build_inputs.main_class().ok_or(Unobservable::Language)?;
    let main_file = build_inputs.main_path().rsplit('/').next().unwrap_or_default();
    let mut classes = Vec::new();
    read_classes(&build_inputs.compile(&Variant::default())?, "", &mut classes)
        .map_err(|_| Unobservable::Output("no classes"))?;
    classes.sort();
    let mut sites = Sites::default();
    for (_, bytes) in &mut classes {
        *bytes = class::with_probes(bytes, main_file, &mut sites)
            .ok_or(Unobservable::Output("an unusual class file"))?;
    }
    let readable = vec![
        build_inputs.keep(&classes)?,
        build_inputs.make(BUILD_PROBES, &[("Probes.java", include_str!("Probes.java"))])?,
    ];
    let [classes, probes] = [0, 1].map(|folder| readable[folder].display().to_string());
    let main = ("main", vec!["counterex.Probes".into()]);
    let program = build_inputs.build(&Variant {
        cold: vec![
            ("run_flags", UNVERIFIED.map(String::from).into()),
            ("out", vec![format!("{classes}:{probes}")]),
            main.clone(),
        ],
        // Beside the host, the probes are loaded and compiled once for all cases.
        warm: vec![("host", vec![format!("{{host}}:{probes}")]), ("out", vec![classes]), main],
        env: vec![("COUNTEREX_MAIN".into(), main_class.into())],
        readable,
        ..Variant::default()
    })?;
    Ok((program, (0..).zip(sites.blocks).collect()))
}

fn read_classes(
    folder: &Path,
    package: &str,
    classes: &mut Vec<(String, Vec<u8>)>,
) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{package}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_classes(&entry.path(), &format!("{name}/"), classes)?;
        } else if name.ends_with(".class") {
            classes.push((name, fs::read(entry.path())?));
        }
    }
    Ok(())
}
