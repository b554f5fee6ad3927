//! The values that a variable may take at one place: some intervals, and a step within them.

use super::Interval;

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    /// Sorted and apart; both ends of each are members.
    pieces: Vec<Interval>,
    step: i128,
}

impl Domain {
    pub(crate) fn new(range: Interval) -> Domain {
        Domain { pieces: vec![range], step: 1 }
    }

    pub(crate) fn reset(&mut self, range: Interval) {
        self.pieces.clear();
        self.pieces.push(range);
        self.step = 1;
    }

    /// Keeps what also lies in one of `allowed`. If nothing does, it stays as it was and says so.
    pub(crate) fn restrict(&mut self, allowed: &mut [Interval]) -> bool {
        allowed.sort_unstable_by_key(|piece| piece.low);
        let before = self.pieces.len();
        for at in 0..before {
            let own = self.pieces[at];
            for other in allowed.iter() {
                let taken = self.pieces[before..].last().map_or(own.low, |last| last.high + 1);
                let piece =
                    self.aligned(Interval::new(taken.max(own.low), own.high).meet(*other), own.low);
                match self.pieces[before..].last_mut() {
                    _ if piece.is_empty() => {}
                    Some(last) if last.high + self.step == piece.low => last.high = piece.high,
                    _ => self.pieces.push(piece),
                }
            }
        }
        let any = self.pieces.len() > before;
        self.pieces.drain(..if any { before } else { 0 });
        any
    }

    fn aligned(&self, piece: Interval, member: i128) -> Interval {
        if self.step == 1 || piece.is_empty() {
            return piece;
        }
        Interval::new(
            piece.low + (member - piece.low).rem_euclid(self.step),
            piece.high - (piece.high - member).rem_euclid(self.step),
        )
    }

    /// Keeps the values that leave `residue` when divided by `step`; false if that cannot be done.
    pub(super) fn keep_congruent(&mut self, residue: i128, step: i128) -> bool {
        if self.step != 1 {
            return false;
        }
        self.step = step;
        let pieces: Vec<_> = self
            .pieces
            .iter()
            .map(|&piece| self.aligned(piece, residue))
            .filter(|p| !p.is_empty())
            .collect();
        let any = !pieces.is_empty();
        if any {
            self.pieces = pieces
        } else {
            self.step = 1
        }
        any
    }

    pub(crate) fn pieces(&self) -> &[Interval] {
        &self.pieces
    }

    #[inline]
    pub(crate) fn low(&self) -> i128 {
        self.pieces[0].low
    }

    #[inline]
    pub(crate) fn high(&self) -> i128 {
        self.pieces[self.pieces.len() - 1].high
    }

    pub(crate) fn hull(&self) -> Interval {
        Interval::new(self.low(), self.high())
    }

    #[inline]
    fn steps(&self, distance: i128) -> i128 {
        if self.step == 1 { distance } else { distance / self.step }
    }

    /// How many values it has; never zero.
    #[inline]
    pub(crate) fn size(&self) -> i128 {
        self.pieces.iter().map(|piece| self.steps(piece.high - piece.low) + 1).sum()
    }

    /// The value with so many below it, or the nearest end.
    #[inline]
    pub(crate) fn nth(&self, rank: i128) -> i128 {
        let mut rank = rank.max(0);
        for piece in &self.pieces {
            let last = self.steps(piece.high - piece.low);
            if rank <= last {
                return piece.low + if self.step == 1 { rank } else { rank * self.step };
            }
            rank -= last + 1;
        }
        self.high()
    }

    /// How many members lie below the one nearest to `value`.
    pub(crate) fn rank(&self, value: i128) -> i128 {
        let value = self.nearest(value);
        let below = self.pieces.iter().take_while(|piece| piece.low <= value);
        below.map(|piece| self.steps(piece.high.min(value) - piece.low) + 1).sum::<i128>() - 1
    }

    #[inline]
    pub(crate) fn nearest(&self, value: i128) -> i128 {
        if let ([only], 1) = (&self.pieces[..], self.step) {
            return only.clamp(value);
        }
        let within =
            |piece: &Interval| piece.low + self.steps(piece.clamp(value) - piece.low) * self.step;
        self.pieces.iter().map(within).min_by_key(|member| member.abs_diff(value)).unwrap_or(value)
    }
}
