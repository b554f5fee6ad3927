//! The balls in one cell: what they add up to and what they split into, rightly or with a flaw.

use super::ball::Ball;
use super::flaw::{Flaw, Stale};

/// Sums that a flaw never resets can grow without end. They stop here, as a 32-bit sum would not.
const LARGEST_SUM: i64 = i32::MAX as i64;

#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    mass: i64,
    speed: i64,
    any_even: bool,
    any_odd: bool,
}

impl Sums {
    /// Adds up the balls, on top of whatever the flaw keeps of `earlier`.
    pub fn of(met: &[Ball], earlier: Self, flaw: Flaw) -> Self {
        let fresh = Self::default();
        let mut sums = match flaw {
            Flaw::NotReset(Stale::Sums | Stale::SumsEver | Stale::Cell) => {
                Self { mass: earlier.mass, speed: earlier.speed, ..fresh }
            }
            Flaw::NotReset(Stale::Mass) => Self { mass: earlier.mass, ..fresh },
            Flaw::NotReset(Stale::Speed) => Self { speed: earlier.speed, ..fresh },
            Flaw::NotReset(Stale::Parity) => Self { mass: 0, speed: 0, ..earlier },
            _ => fresh,
        };
        for (index, ball) in met.iter().enumerate() {
            let mass = match flaw {
                Flaw::MassFlooredEach => ball.mass / 5 * 5,
                Flaw::EqualMassesOnce
                    if met[..index].iter().any(|other| other.mass == ball.mass) =>
                {
                    0
                }
                _ => ball.mass,
            };
            sums.mass = LARGEST_SUM.min(sums.mass + mass);
            sums.speed = LARGEST_SUM.min(sums.speed + ball.speed);
            sums.any_even |= ball.direction % 2 == 0;
            sums.any_odd |= ball.direction % 2 == 1;
        }
        sums
    }

    /// The four new balls, still without ids of their own, unless they vanish.
    pub fn split(self, met: &[Ball], side: i32, flaw: Flaw) -> Option<[Ball; 4]> {
        let count = met.len() as i64;
        let mass = match flaw {
            Flaw::MassOverFour => self.mass / 4,
            Flaw::MassOverCount => self.mass / count,
            Flaw::MassRounded => (self.mass + 2) / 5,
            _ => self.mass / 5,
        };
        let lightest = match flaw {
            Flaw::MasslessKept => 0,
            Flaw::LightPartsDropped => 2,
            _ => 1,
        };
        if mass < lightest {
            return None;
        }
        let speed = match flaw {
            Flaw::SpeedOver(divisor) => self.speed / divisor,
            Flaw::SpeedRounded => (2 * self.speed + count) / (2 * count),
            _ => self.speed / count,
        };
        let mixed = self.any_even && self.any_odd;
        let diagonal = match flaw {
            Flaw::ParityOfSum => met.iter().filter(|ball| ball.direction % 2 == 1).count() % 2 == 1,
            Flaw::ParityOfFirstTwo(_) => met[0].direction % 2 != met[1].direction % 2,
            Flaw::ParityEvenOnly => self.any_odd,
            Flaw::ParityOddOnly => self.any_even,
            Flaw::ParitySwapped => !mixed,
            Flaw::ParitySameDirection => met.iter().any(|ball| ball.direction != met[0].direction),
            _ => mixed,
        };
        Some([0, 2, 4, 6].map(|straight| {
            let part = Ball { mass, speed, direction: straight + u8::from(diagonal), ..met[0] };
            match flaw {
                Flaw::PartsSwapped => {
                    Ball { speed: part.direction.into(), direction: (speed % 8) as u8, ..part }
                }
                Flaw::PartsFlyAtOnce => part.shifted(speed, side),
                Flaw::PartsStepAside => part.shifted(1, side),
                Flaw::LastColumnKey | Flaw::LastColumnKeyAll => misread_key(part, side),
                _ => part,
            }
        }))
    }
}

/// Counting from 1, the key `r * N + c` of the last column reads back as column 0 of the next row.
pub(super) fn misread_key(ball: Ball, side: i32) -> Ball {
    let row = (ball.row + i32::from(ball.column == side - 1)) % side;
    Ball { row, ..ball }
}
