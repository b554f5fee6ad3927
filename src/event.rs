//! What the engine tells a reporter while it works.

use crate::error::SpecProblem;
use crate::outcome::Outcome;

pub enum Event<'a> {
    /// What is going on, and the finished share of it where that is known.
    Progress(&'a str, Option<f64>),
    Warning(&'a str),
    SpecWarning(&'a SpecProblem),
    /// The verdict and counterexample are final; the explanation is still to come.
    Judged(&'a Outcome),
    Explained(&'a Outcome),
    /// The search for a mend is over.
    Mended(&'a Outcome),
}

pub trait Observer: Sync {
    fn notice(&self, event: Event<'_>);

    fn warn(&self, message: &str) {
        self.notice(Event::Warning(message));
    }

    fn working_on(&self, activity: &str) {
        self.notice(Event::Progress(activity, None));
    }
}

pub struct Silent;

impl Observer for Silent {
    fn notice(&self, _: Event<'_>) {}
}
