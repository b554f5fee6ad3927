//! How long and where a hunt searches.

use std::path::PathBuf;
use std::time::Duration;

use crate::generate::SizeClass;

#[derive(Clone)]
pub struct Settings {
    pub seed: u64,
    pub time: Option<Duration>,
    /// With a number of cases, the order of inputs is fixed and time decides nothing.
    pub cases: Option<u64>,
    pub shrink_time: Duration,
    pub size: Option<SizeClass>,
    pub jobs: usize,
    pub shard: Shard,
    pub save: bool,
    pub replay: bool,
    pub explain: bool,
    /// Limits given by flag get no language allowance.
    pub time_limit: Option<Duration>,
    pub memory_mb: Option<u64>,
    /// Where the submissions of a batch lie, which none of them may read.
    pub submissions: Vec<PathBuf>,
}

/// One of `count` disjoint parts of every stream of inputs.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 0.
    pub part: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 0, count: 1 };

    /// The index in the whole stream of this part's `nth` input.
    pub fn index(self, nth: u64) -> u64 {
        nth.wrapping_mul(self.count).wrapping_add(self.part)
    }
}
