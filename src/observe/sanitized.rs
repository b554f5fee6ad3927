//! A build under sanitizers for the search, which is quick to make and bears large inputs.

use super::Unobservable;
use crate::language::{Program, Variant};

/// Unoptimised code builds in half the time. Containers check only what takes constant time.
const FLAGS: [&str; 6] = [
    "-O0",
    "-g1",
    "-w",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];

pub(crate) fn sanitized(program: &Program) -> Result<Program, Unobservable> {
    let build_inputs = program.build_inputs().filter(|_| program.can_sanitize());
    let flags = FLAGS.map(String::from).into();
    Ok(build_inputs
        .ok_or(Unobservable::Language)?
        .build(&Variant { flags, ..Variant::default() })?)
}
