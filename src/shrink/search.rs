//! Searches again, below the best size so far.

use super::Shrinker;

impl Shrinker<'_> {
    pub(super) fn search_smaller(&mut self) {
        for index in 0..100 {
            let seed = self.random.bits();
            if self
                .generator
                .input(seed, crate::generate::SizeClass::Tiny, index)
                .is_ok_and(|input| self.try_input(input))
            {
                self.descend();
            }
        }
    }
}
