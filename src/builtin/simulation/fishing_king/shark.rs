//! One shark: how it is read and how it swims, rightly or with a flaw.

use super::super::{Mishap, Piece, crash_if};
use super::flaw::{Flaw, Inherited, Overshoot, Period};

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub(super) struct Shark {
    pub id: u32,
    pub row: i32,
    pub column: i32,
    pub speed: i32,
    pub vertical: bool,
    /// Heading down or right.
    pub forward: bool,
    pub size: i32,
    pub alive: bool,
}

impl Shark {
    pub fn read(id: u32, line: [i32; 5], rows: i32, columns: i32, flaw: Flaw) -> Self {
        let [row, column, speed, direction, size] = line;
        let vertical = direction <= 2;
        let swapped = flaw == if vertical { Flaw::UpDownSwapped } else { Flaw::LeftRightSwapped };
        Self {
            id,
            row: row - 1,
            column: column - 1,
            speed: match flaw {
                Flaw::SpeedByte => speed % 256,
                Flaw::SpeedSignedByte => i32::from(speed as i8).max(0),
                Flaw::SpeedThreeDigits => speed % 1000,
                Flaw::Inherits(Inherited::ReducedSpeed | Inherited::DirectionReduced, _) => {
                    speed % round_trip(if vertical { rows } else { columns })
                }
                _ => speed,
            },
            vertical,
            forward: matches!(direction, 2 | 3) != swapped,
            size: if flaw == Flaw::SizeByte { size % 256 } else { size },
            alive: match flaw {
                Flaw::SizeIgnored(ignored) => size != ignored,
                Flaw::FirstSharkInvisible => id != 0,
                _ => true,
            },
        }
    }

    pub fn swim(&mut self, rows: i32, columns: i32, flaw: Flaw) -> Result<(), Mishap> {
        let (start, length, other_length) =
            if self.vertical { (self.row, rows, columns) } else { (self.column, columns, rows) };
        let steps = match flaw {
            Flaw::Period(period) => {
                self.speed
                    % match period {
                        Period::TwoL => 2 * length,
                        Period::TwoLMinusOne => 2 * length - 1,
                        Period::L => length,
                        Period::LMinusOne => length - 1,
                        Period::OtherAxis => round_trip(other_length),
                        Period::Rows => round_trip(rows),
                        Period::Columns => round_trip(columns),
                    }
            }
            Flaw::OneBounce(_) => self.speed % round_trip(length),
            Flaw::StillSharkSteps => self.speed.max(1),
            Flaw::TwoRowsStuck if self.vertical && rows == 2 => 0,
            Flaw::TwoColumnsStuck if !self.vertical && columns == 2 => 0,
            Flaw::NeverLeft if !self.vertical && !self.forward => 0,
            _ => self.speed,
        };
        let last = length - 1;
        let to_wall = if self.forward { last - start } else { start };
        let straight_on = start + if self.forward { steps } else { -steps };
        let (end, forward) = match flaw {
            Flaw::WrapsAround => (straight_on.rem_euclid(length), self.forward),
            Flaw::TurnCostsAStep => bounce_slowly(start, self.forward, steps, length),
            Flaw::DirectionNotStored => {
                (bounce(start, self.forward, steps, length).0, self.forward)
            }
            Flaw::OneBounce(_) | Flaw::OneBounceNoModulo if steps > to_wall + last => {
                crash_if(flaw == Flaw::OneBounce(Overshoot::Crashes), "a shark is off the board")?;
                self.alive = flaw != Flaw::OneBounce(Overshoot::Lost);
                (if self.forward { 0 } else { last }, !self.forward)
            }
            Flaw::StuckAtTop
                if self.vertical
                    && steps >= if self.forward { to_wall + last } else { to_wall } =>
            {
                (0, false)
            }
            _ => bounce(start, self.forward, steps, length),
        };
        *(if self.vertical { &mut self.row } else { &mut self.column }) = end;
        self.forward = forward;
        self.alive &= match flaw {
            Flaw::StillSharkLost => steps != 0,
            Flaw::FullTripLost => steps % round_trip(length) != 0,
            Flaw::WallStartLost => steps == 0 || to_wall != 0,
            Flaw::Row100Lost => self.row != 99,
            Flaw::Column100Lost => self.column != 99,
            _ => true,
        };
        if flaw == Flaw::WallStartLost && (end == 0 || end == last) && steps != 0 {
            // Such a program turns a shark as it arrives, so only the input can leave one facing out.
            self.forward = end == 0;
        }
        Ok(())
    }

    pub fn piece(&self) -> Piece {
        Piece {
            id: self.id,
            row: self.row + 1,
            column: self.column + 1,
            weight: self.size.into(),
            speed: self.speed.into(),
            heading: match (self.vertical, self.forward) {
                (true, false) => 0,
                (false, true) => 2,
                (true, true) => 4,
                (false, false) => 6,
            },
        }
    }
}

fn round_trip(length: i32) -> i32 {
    2 * (length - 1)
}

/// As in the statement, a shark that ends on a wall still faces it.
fn bounce(start: i32, forward: bool, steps: i32, length: i32) -> (i32, bool) {
    if steps == 0 {
        return (start, forward);
    }
    let cycle = round_trip(length);
    let phase = (if forward { start } else { cycle - start } + steps) % cycle;
    (phase.min(cycle - phase), (1..length).contains(&phase))
}

/// With a step spent on each turn, the cycle visits both walls twice.
fn bounce_slowly(start: i32, forward: bool, steps: i32, length: i32) -> (i32, bool) {
    let last_phase = 2 * length - 1;
    let phase = (if forward { start } else { last_phase - start } + steps) % (2 * length);
    (phase.min(last_phase - phase), phase < length)
}
