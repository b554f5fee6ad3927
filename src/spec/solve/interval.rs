//! Interval arithmetic. It saturates, which is sound because an overflow makes an input invalid.

use crate::spec::operator::Op;

/// Both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

pub(super) const FAR: i128 = i128::MAX;

fn product(a: i128, b: i128) -> i128 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
        _ => a.saturating_mul(b),
    }
}

impl Interval {
    pub(super) const ALL: Interval = Interval { low: -FAR, high: FAR };

    #[inline]
    pub(crate) fn new(low: i128, high: i128) -> Interval {
        Interval { low: low.max(-FAR), high: high.max(-FAR) }
    }

    #[inline]
    pub(crate) fn point(value: i128) -> Interval {
        Interval::new(value, value)
    }

    pub(super) fn at_most(high: i128) -> Interval {
        Interval::new(-FAR, high)
    }

    pub(super) fn at_least(low: i128) -> Interval {
        Interval::new(low, FAR)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn as_point(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// How many values it holds.
    pub(crate) fn width(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    pub(crate) fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub(crate) fn meet(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(crate) fn hull(self, other: Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Interval { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    fn negated(self) -> Interval {
        Interval { low: -self.high, high: -self.low }
    }

    fn corners(self, other: Interval, f: impl Fn(i128, i128) -> i128) -> Interval {
        let all = [
            f(self.low, other.low),
            f(self.low, other.high),
            f(self.high, other.low),
            f(self.high, other.high),
        ];
        Interval::new(all.into_iter().fold(FAR, i128::min), all.into_iter().fold(-FAR, i128::max))
    }

    /// The hull of `f` over the negative and the positive part.
    fn without_zero(self, f: impl Fn(Interval) -> Interval) -> Interval {
        let parts = [self.meet(Interval::at_most(-1)), self.meet(Interval::at_least(1))];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(f)
            .fold(Interval::new(1, 0), Interval::hull)
    }

    fn magnitude(self) -> Interval {
        Interval::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }

    /// What `a op b` can be.
    #[inline]
    pub(super) fn apply(op: Op, a: Interval, b: Interval) -> Interval {
        match op {
            Op::Add => Interval::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high)),
            Op::Sub => Interval::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low)),
            Op::Mul if a.low >= 0 && b.low >= 0 => {
                Interval::new(product(a.low, b.low), product(a.high, b.high))
            }
            Op::Mul => a.corners(b, product),
            Op::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            _ => Interval::apply_rare(op, a, b),
        }
    }

    fn apply_rare(op: Op, a: Interval, b: Interval) -> Interval {
        if let Some(value) = a.as_point().zip(b.as_point()).and_then(|(a, b)| op.apply(a, b)) {
            return Interval::point(value);
        }
        let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 200) as u32);
        match op {
            Op::Div => {
                b.without_zero(|part| a.corners(part, |a, b| Op::Div.apply(a, b).unwrap_or(FAR)))
            }
            Op::Rem if a.low >= 0 && a.high < b.low => a,
            Op::Rem if a.low >= 0 && b.low > 0 => Interval::new(0, a.high.min(b.high - 1)),
            Op::Rem => Interval::new(b.low.saturating_add(1).min(0), (b.high - 1).max(0)),
            Op::Pow if a.low >= 0 => {
                a.corners(b, power).hull(Interval::point(power(a.high.min(1).max(a.low), b.high)))
            }
            Op::Pow if b.as_point().is_some_and(|exponent| exponent % 2 == 0) => {
                a.magnitude().corners(b, power)
            }
            Op::Pow => {
                let furthest = power(a.magnitude().high, b.high).max(1);
                Interval::new(-furthest, furthest)
            }
            Op::Distance => Interval::apply(Op::Sub, a, b).magnitude(),
            _ => Interval::new(0, a.magnitude().high.max(b.magnitude().high)),
        }
    }

    /// What the two operands can be, if `a op b` is to lie in `self`.
    pub(super) fn operands(self, op: Op, a: Interval, b: Interval) -> (Interval, Interval) {
        let (add, sub) =
            (|x, y| Interval::apply(Op::Add, x, y), |x, y| Interval::apply(Op::Sub, x, y));
        match op {
            Op::Add => (sub(self, b), sub(self, a)),
            Op::Sub => (add(self, b), sub(a, self)),
            Op::Mul => (self.factor(b), self.factor(a)),
            Op::Div if b.low > 0 => {
                let whole = Interval::apply(Op::Mul, self, b);
                (add(whole, Interval::new(0, b.high - 1)), Interval::ALL)
            }
            Op::Min | Op::Max => {
                let open = if op == Op::Min {
                    Interval::at_least(self.low)
                } else {
                    Interval::at_most(self.high)
                };
                let unless = |other: Interval| {
                    if other.meet(self).is_empty() { self } else { open }
                };
                (unless(b), unless(a))
            }
            Op::Pow => self.base_and_exponent(a, b),
            Op::Distance => {
                let apart = |own: Interval, other| {
                    own.meet(add(other, self)).hull(own.meet(add(other, self.negated())))
                };
                (apart(a, b), apart(b, a))
            }
            _ => (Interval::ALL, Interval::ALL),
        }
    }

    /// What times `other` lies in `self`.
    fn factor(self, other: Interval) -> Interval {
        if self.contains(0) && other.contains(0) {
            return Interval::ALL;
        }
        let down = |a, b| Op::Div.apply(a, b).unwrap_or(FAR);
        if self.low >= 0 && other.low > 0 {
            return Interval::new(-down(-self.low, other.high), down(self.high, other.low));
        }
        other.without_zero(|part| {
            Interval::new(
                self.corners(part, |a, b| -down(-a, b)).low,
                self.corners(part, down).high,
            )
        })
    }

    fn base_and_exponent(self, base: Interval, exponent: Interval) -> (Interval, Interval) {
        // The first value from 0 whose power exceeds `limit`.
        let first_above = |limit: i128, power: &dyn Fn(i128) -> Option<i128>| {
            let (mut low, mut high) = (0, limit.clamp(0, FAR - 1) + 1);
            while low < high {
                let middle = low + (high - low) / 2;
                if power(middle).is_none_or(|power| power > limit) {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            low
        };
        let solved = |power: &dyn Fn(i128) -> Option<i128>| {
            Interval::new(first_above(self.low - 1, power), first_above(self.high, power) - 1)
        };
        match (base.as_point(), exponent.as_point()) {
            (_, Some(exponent @ 1..)) if base.low >= 0 || exponent % 2 == 0 => {
                let root = solved(&|base| Op::Pow.apply(base, exponent));
                (base.meet(root).hull(base.meet(root.negated())), Interval::ALL)
            }
            (Some(base @ 2..), _) => {
                (Interval::ALL, solved(&|exponent| Op::Pow.apply(base, exponent)))
            }
            _ => (Interval::ALL, Interval::ALL),
        }
    }
}
