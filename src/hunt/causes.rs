//! What follows a counterexample: its explanation, and the search for a mend.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use super::Hunt;
use crate::event::Event;
use crate::explain::Explainer;
use crate::explain::mend::can_mend;
use crate::outcome::Outcome;
use crate::problem::Case;
use crate::process::interrupt;
use crate::run::Solution;
use crate::verdict::Failure;

/// A failure, and how it was come by.
#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub solution: &'a Solution,
    pub failure: &'a Failure,
    /// The input before shrinking, and how long the search for it took.
    pub found: &'a Case,
    pub took: Duration,
}

impl Hunt<'_> {
    /// Tells the observer of each part as it is known.
    pub(super) fn look_into(&self, finding: Finding, outcome: &mut Outcome) {
        if outcome.claim.as_ref().is_some_and(|claim| claim.breach.is_none()) {
            // The package says that it fails like this.
            return self.observer.notice(Event::Explained(outcome));
        }
        let Finding { solution, failure, .. } = finding;
        // A batch has a submission on each worker.
        let jobs = if self.settings.is_batch() { 1 } else { self.settings.jobs };
        let is_mendable = can_mend(solution, failure, self.oracle.kind());
        let settings = self.settings.mend.filter(|_| is_mendable && !interrupt::requested());
        let mend = || self.mend(finding, settings?, jobs);
        // Explaining C or C++ is mostly waiting for one build under sanitizers.
        let waits = solution.can_sanitize();
        outcome.mending = thread::scope(|scope| {
            let beside = (waits && jobs > 1 && settings.is_some()).then(|| scope.spawn(mend));
            self.explain(finding, outcome);
            match beside {
                Some(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                None => mend(),
            }
        });
        self.observer.notice(Event::Mended(outcome));
    }

    fn explain(&self, Finding { solution, failure, found, .. }: Finding, outcome: &mut Outcome) {
        if self.settings.explain && !interrupt::requested() {
            self.observer.working_on(&format!("looking for the cause in {}", solution.name()));
            let (parts, policy, seed) = (self.parts, self.policy(), self.settings.seed);
            let patience = self.settings.shrink_time;
            let explainer = Explainer { parts, policy, solution, failure, found, seed, patience };
            outcome.explanation = explainer.explain();
        }
        self.observer.notice(Event::Explained(outcome));
    }
}
