//! One ball: how it is read and how it flies, rightly or with a flaw.

use super::super::{Mishap, Piece, crash_if};
use super::flaw::{Flaw, Outside, Wrap};

const DOWN: [i64; 8] = [-1, -1, 0, 1, 1, 1, 0, -1];
const RIGHT: [i64; 8] = [0, 1, 1, 1, 0, -1, -1, -1];

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub id: u32,
    pub row: i32,
    pub column: i32,
    pub mass: i64,
    pub speed: i64,
    pub direction: u8,
}

impl Ball {
    /// `None` where the flaw loses the ball.
    pub fn read(id: u32, line: [i32; 5], side: i32, flaw: Flaw) -> Result<Option<Self>, Mishap> {
        let [mut row, mut column, mut mass, mut speed, mut direction] = line;
        match flaw {
            Flaw::SpeedDirectionSwapped | Flaw::SpeedDirectionSwappedCrash => {
                crash_if(
                    flaw == Flaw::SpeedDirectionSwappedCrash && speed > 7,
                    "a direction is out of bounds",
                )?;
                (speed, direction) = (direction, speed % 8);
            }
            Flaw::MassSpeedSwapped => (mass, speed) = (speed, mass),
            Flaw::RowColumnSwapped => (row, column) = (column, row),
            Flaw::Anticlockwise => direction = (8 - direction) % 8,
            Flaw::SpeedByte => speed %= 256,
            Flaw::MassByte => mass %= 256,
            Flaw::SpeedThreeDigits => speed %= 1000,
            Flaw::MassThreeDigits => mass %= 1000,
            Flaw::DirectionModuloSeven => direction %= 7,
            Flaw::SpeedReducedEarly => speed %= side,
            Flaw::MassOneIgnored if mass == 1 => return Ok(None),
            Flaw::UpIgnored if direction == 0 => return Ok(None),
            _ => {}
        }
        Ok(Some(Self {
            id,
            row: row - 1,
            column: column - 1,
            mass: mass.into(),
            speed: speed.into(),
            direction: direction as u8,
        }))
    }

    /// `None` where the flaw loses the ball.
    pub fn fly(self, side: i32, flaw: Flaw) -> Result<Option<Self>, Mishap> {
        let mut after = self.shifted(self.speed, side);
        match flaw {
            Flaw::Wrap(wrap, outside) => {
                let direction = usize::from(self.direction);
                let row = wrap_badly(
                    i64::from(self.row) + DOWN[direction] * self.speed,
                    side.into(),
                    wrap,
                    outside,
                )?;
                let column = wrap_badly(
                    i64::from(self.column) + RIGHT[direction] * self.speed,
                    side.into(),
                    wrap,
                    outside,
                )?;
                return Ok(row.zip(column).map(|(row, column)| Self { row, column, ..self }));
            }
            Flaw::SpeedOneStill if self.speed == 1 => after = self,
            Flaw::Row50Lost if after.row == 49 => return Ok(None),
            Flaw::MovesTwice => {
                let mut before = self;
                while (after.row, after.column) > (before.row, before.column) {
                    (before, after) = (after, after.shifted(self.speed, side));
                }
            }
            _ => {}
        }
        Ok(Some(after))
    }

    pub fn shifted(self, cells: i64, side: i32) -> Self {
        let shift = i64::from(cells as i32 % side);
        let along = |start: i32, steps: [i64; 8]| match start
            + (steps[usize::from(self.direction)] * shift) as i32
        {
            end if end < 0 => end + side,
            end if end >= side => end - side,
            end => end,
        };
        Self { row: along(self.row, DOWN), column: along(self.column, RIGHT), ..self }
    }

    pub fn piece(&self) -> Piece {
        Piece {
            id: self.id,
            row: self.row + 1,
            column: self.column + 1,
            weight: self.mass,
            speed: self.speed,
            heading: self.direction,
        }
    }
}

fn wrap_badly(
    position: i64,
    side: i64,
    wrap: Wrap,
    outside: Outside,
) -> Result<Option<i32>, Mishap> {
    let wrapped = match wrap {
        Wrap::Once if position < 0 => position + side,
        Wrap::Once if position >= side => position - side,
        Wrap::Once | Wrap::Never => position,
        Wrap::Remainder(sides) => (position + sides * side) % side,
    };
    let end = match outside {
        _ if (0..side).contains(&wrapped) => wrapped,
        Outside::Lost => return Ok(None),
        Outside::Crashes => return Err(Mishap::Crash("a ball is off the board".to_owned())),
        Outside::Kept => wrapped,
        Outside::Mirrored => wrapped.abs(),
        Outside::NearEdge => wrapped.clamp(0, side - 1),
        Outside::FarEdge => side - 1 - wrapped.clamp(0, side - 1),
    };
    Ok(Some(end as i32))
}
