//! An outcome in short, inert sentences, for the report files.

use super::excerpt::excerpt;
use crate::outcome::{Outcome, Verdict};

/// One line on what went wrong, or why nothing was judged.
pub(super) fn headline(outcome: &Outcome) -> String {
    let reason = outcome.reason.as_deref().and_then(|reason| reason.lines().next());
    match (reason, &outcome.counterexample) {
        (Some(reason), _) => excerpt(reason).replace('\t', " "),
        (None, Some(case)) => {
            excerpt(&format!("{}, first on {}", outcome.verdict.name(), case.found_on))
        }
        (None, None) if outcome.interrupted && outcome.verdict == Verdict::Passed => {
            "interrupted before it had seen every input".to_owned()
        }
        (None, None) => outcome.verdict.name().to_owned(),
    }
}

/// The diagnosis, the crashing line and what the failure depends on, a sentence each.
pub(super) fn explanation(outcome: &Outcome) -> Vec<String> {
    let found = &outcome.explanation;
    let faults = found.diagnosis.iter().map(|fault| {
        let (name, inputs, wrong) = (fault.name, fault.inputs, fault.wrong);
        format!(
            "answers like {name} on {inputs} of {inputs} inputs, {wrong} of them wrong: {}",
            fault.sentence
        )
    });
    let crash = found.crash.iter().map(|crash| {
        format!("{}:{}: {}\n    {}", crash.file, crash.line, crash.message, crash.code.trim())
    });
    let sentences = faults.chain(crash).chain(found.depends_on.iter().cloned());
    sentences.map(|sentence| excerpt(&sentence)).collect()
}
