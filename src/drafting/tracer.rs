//! The traceable form of a validator, where it has one.

use crate::draft::checktestdata::Script;
use crate::draft::validator::testlib::{self, Testlib};
use crate::draft::validator::trace::Traceable;
use crate::error::{Error, Result};
use crate::language::{BuildError, Source};
use crate::problem::ProgramRef;
use crate::run::{Executable, Request, part_limits, sharing_the_machine};
use crate::text;
use crate::validity::Validator;

pub(super) fn script_text(part: &ProgramRef) -> Option<String> {
    match &part.source {
        Some(Source::File(path)) if Script::is_named_by(path) => text::read_file(path).ok(),
        _ => None,
    }
}

pub(super) fn of(part: &ProgramRef, built: &Validator) -> Result<Option<Box<dyn Traceable>>> {
    if let Some(source) = script_text(part) {
        return Ok(Script::parse(&source).ok().map(|script| Box::new(script) as _));
    }
    let Some(build_inputs) = built.executable.program().and_then(|program| program.build_inputs())
    else {
        return Ok(None);
    };
    let executable = match sharing_the_machine(|| testlib::build(build_inputs)) {
        Some(Ok(program)) => Executable::outside(program),
        Some(Err(BuildError::Interrupted)) => return Err(Error::Interrupted),
        Some(Err(error)) => {
            log::debug!("{} cannot be traced: {error}", built.name);
            return Ok(None);
        }
        None => return Ok(None),
    };
    let args = built.args.clone();
    // However it ends, the answers that it has printed hold.
    let run = move |jobs: &[u8]| {
        Ok(executable.run(&Request { args: &args, ..Request::new(jobs, part_limits()) })?.stdout)
    };
    Ok(Some(Box::new(Testlib { source: build_inputs.main_text().to_owned(), run: Box::new(run) })))
}
