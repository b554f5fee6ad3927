//! What a shrinker asks of its caller, and what it hands back.

/// The caller's verdict on one candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// It fails in the same way as the input that shrinking started from.
    Fails,
    /// It passes, or fails in another way.
    Passes,
    /// An outside validator refused it, so the solution was not run.
    Invalid,
    /// The budget is over: the best input so far is wanted at once.
    Stop,
}

/// The simplest failing input that was found.
#[derive(Clone, Debug)]
pub struct Shrunk<T> {
    pub input: T,
    /// Whether a budget ended the search while it still had moves to try.
    #[cfg(any(feature = "cli", test))]
    pub cut_short: bool,
}
