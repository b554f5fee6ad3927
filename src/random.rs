//! Random choices from a named generator, so that a seed means the same in every version.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Stirs a value into a hash.
#[inline]
pub(crate) fn mix(hash: u64, value: i128) -> u64 {
    let high = ((value >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mut state =
        (hash.rotate_left(23) ^ value as u64 ^ high).wrapping_add(0x9e37_79b9_7f4a_7c15);
    state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    /// A stream that depends on every one of `parts`.
    pub(crate) fn new(parts: &[u64]) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(
            parts.iter().fold(0, |hash, &part| mix(hash, part.into())),
        ))
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 to just below `count`. The bias is too small to matter here.
    #[inline]
    pub(crate) fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn below(&mut self, count: i128) -> i128 {
        match u32::try_from(count.max(1)) {
            Ok(count) => self.index(count as usize) as i128,
            Err(_) => (i128::from(self.bits() >> 1) << 64 | i128::from(self.bits())) % count,
        }
    }

    /// Both ends included.
    pub(crate) fn between(&mut self, low: i128, high: i128) -> i128 {
        low + self.below(high - low + 1)
    }

    /// Below `count`, with every number of digits about as likely as any other.
    pub(crate) fn magnitude(&mut self, count: i128) -> i128 {
        let digits = self.index(count.max(1).ilog2() as usize + 1);
        self.between((1 << digits) - 1, ((2 << digits) - 2).min(count - 1).max(0))
    }

    #[inline]
    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.index(count) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.index(at + 1)));
    }
}
