//! How long and where a hunt searches.

use std::path::PathBuf;
use std::time::Duration;

use super::MendSettings;
use crate::drafting::Drafting;
use crate::generate::SizeClass;
use crate::schedule::Budget;
use crate::source::Strategy;

#[derive(Clone)]
pub struct Settings {
    pub seed: u64,
    pub budget: Budget,
    pub shrink_time: Duration,
    pub size: Option<SizeClass>,
    pub strategy: Strategy,
    pub jobs: usize,
    pub shard: Shard,
    pub save: bool,
    pub replay: bool,
    pub drafting: Drafting,
    pub explain: bool,
    /// None if no mend is sought.
    pub mend: Option<MendSettings>,
    /// Limits given by flag get no language allowance.
    pub time_limit: Option<Duration>,
    pub memory_mb: Option<u64>,
    /// Where the submissions of a batch lie, which none of them may read.
    pub submissions: Vec<PathBuf>,
    /// Tried before all else: the counterexamples of the hunt before this one.
    pub first_inputs: Vec<String>,
    /// Compiled side by side with the problem's own programs.
    pub first_solution: Option<String>,
}

/// One of `count` disjoint parts of every source's inputs.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 0.
    pub part: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 0, count: 1 };

    /// The index in the whole series of this part's `nth` input.
    pub fn index(self, nth: u64) -> u64 {
        nth.wrapping_mul(self.count).wrapping_add(self.part)
    }
}

impl Settings {
    pub fn is_batch(&self) -> bool {
        !self.submissions.is_empty()
    }
}
