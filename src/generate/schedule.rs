//! The size classes, and the fixed order in which a run visits them.

/// How large an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SizeClass {
    /// Every size variable is within about 6 of its lowest value.
    Tiny,
    /// Sizes within about 16 of the lowest, and often crowded.
    Small,
    /// Up to some thousands of values.
    Medium,
    /// On the limits: mostly a few at a time with all else small, and sometimes full-size.
    Max,
}

impl SizeClass {
    #[cfg(feature = "cli")]
    pub(crate) const ALL: [SizeClass; 4] =
        [SizeClass::Tiny, SizeClass::Small, SizeClass::Medium, SizeClass::Max];

    #[cfg(feature = "cli")]
    pub(crate) fn name(self) -> &'static str {
        match self {
            SizeClass::Tiny => "tiny",
            SizeClass::Small => "small",
            SizeClass::Medium => "medium",
            SizeClass::Max => "max",
        }
    }
}

use SizeClass::{Max, Medium, Small, Tiny};

/// Most faults show on these, which spares them the first full-size input.
const OPENING: [SizeClass; 16] = [
    Tiny, Tiny, Small, Tiny, Small, Tiny, Small, Small, Tiny, Small, Tiny, Small, Small, Medium,
    Small, Medium,
];
const ROUND: [SizeClass; 16] = [
    Max, Small, Max, Tiny, Max, Small, Medium, Max, Tiny, Small, Max, Tiny, Small, Max, Medium,
    Small,
];

/// The class of a run's input at this position, and its index within the class.
pub(crate) fn schedule(position: u64) -> (SizeClass, u64) {
    let count = |classes: &[SizeClass], class| {
        classes.iter().filter(|&&other| other == class).count() as u64
    };
    let Some(later) = position.checked_sub(OPENING.len() as u64) else {
        let class = OPENING[position as usize];
        return (class, count(&OPENING[..position as usize], class));
    };
    let (rounds, place) = (later / ROUND.len() as u64, later as usize % ROUND.len());
    let class = ROUND[place];
    (class, count(&OPENING, class) + rounds * count(&ROUND, class) + count(&ROUND[..place], class))
}
