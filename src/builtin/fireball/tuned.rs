//! The fastest Fireball solver: flat arrays, and work only for the balls that are alive.
//!
//! A move is a few additions with no branch; only a merge divides. After `side` rounds every ball
//! is back where it was, so once that many pass without a meeting there will never be another.

use crate::builtin::numbers::Numbers;

/// Mass, speed, count and count of odd directions in one word, so that one addition sums them all.
///
/// No field overflows: the total mass never exceeds 2,500,000, and at most 400 balls reach a cell,
/// since each of the 50 cells on each of 8 lines holds one at most that flies along that line.
#[derive(Clone, Copy, Default)]
struct Load(u64);

impl Load {
    fn of_ball(mass: u32, speed: u32, odd: bool) -> Self {
        Self(u64::from(mass) << 40 | u64::from(speed) << 20 | 1 << 10 | u64::from(odd))
    }

    fn mass(self) -> u32 {
        (self.0 >> 40) as u32
    }

    fn speed(self) -> u32 {
        (self.0 >> 20) as u32 & 0xf_ffff
    }

    fn count(self) -> u32 {
        (self.0 >> 10) as u32 & 0x3ff
    }

    fn odd_count(self) -> u32 {
        self.0 as u32 & 0x3ff
    }
}

/// Rows and columns count from 0.
#[derive(Clone, Copy, Default)]
struct Ball {
    load: Load,
    row: u8,
    column: u8,
    /// A round's change of row and of column, both between 0 and the side.
    down: u8,
    right: u8,
}

impl Ball {
    /// `shift` is the speed modulo the side.
    fn heading(self, direction: usize, shift: u8, side: u8) -> Self {
        let back = side - shift;
        Self {
            down: [back, back, 0, shift, shift, shift, 0, back][direction],
            right: [0, shift, shift, shift, 0, back, back, back][direction],
            ..self
        }
    }

    fn cell(self, side: u8) -> usize {
        usize::from(self.row) * usize::from(side) + usize::from(self.column)
    }
}

pub(super) fn solve(input: &str) -> String {
    let mut numbers = Numbers::of(input);
    let [length, count, rounds] = numbers.take();
    let side = length as u8;
    let mut balls = Vec::with_capacity(4 * length * length);
    balls.extend((0..count).map(|_| read_ball(&mut numbers, side)));

    // Below the side, the subtraction wraps to a large number and loses.
    let wrap = |position: u8| position.min(position.wrapping_sub(side));
    let mut board = vec![Load::default(); length * length];
    let mut meetings = vec![Ball::default(); length * length + 1];
    let mut quiet_rounds = 0;
    for _ in 0..rounds {
        if balls.len() < 2 || quiet_rounds == side {
            break;
        }
        for ball in &mut balls {
            ball.row = wrap(ball.row + ball.down);
            ball.column = wrap(ball.column + ball.right);
            board[ball.cell(side)].0 += ball.load.0;
        }

        // Each ball is written to both lists and counted in one at most, which saves a branch.
        let (mut alone, mut met) = (0, 0);
        for index in 0..balls.len() {
            let ball = balls[index];
            let load = std::mem::take(&mut board[ball.cell(side)]);
            balls[alone] = ball;
            alone += usize::from(load.count() == 1);
            meetings[met] = Ball { load, ..ball };
            met += usize::from((load.count() > 1) & (load.mass() >= 5));
        }
        quiet_rounds = if alone == balls.len() { quiet_rounds + 1 } else { 0 };
        balls.truncate(alone);
        for &meeting in &meetings[..met] {
            balls.extend(split(meeting, side));
        }
    }
    format!("{}\n", balls.iter().map(|ball| ball.load.mass()).sum::<u32>())
}

fn read_ball(numbers: &mut Numbers, side: u8) -> Ball {
    let [row, column, mass, speed, direction] = numbers.take().map(|number| number as u32);
    let ball = Ball {
        load: Load::of_ball(mass, speed, direction % 2 == 1),
        row: row as u8 - 1,
        column: column as u8 - 1,
        ..Ball::default()
    };
    ball.heading(direction as usize, (speed % u32::from(side)) as u8, side)
}

fn split(meeting: Ball, side: u8) -> [Ball; 4] {
    let sum = meeting.load;
    let speed = sum.speed() / sum.count();
    let mixed = (sum.odd_count() != 0) & (sum.odd_count() != sum.count());
    let part = Ball { load: Load::of_ball(sum.mass() / 5, speed, mixed), ..meeting };
    let shift = (speed % u32::from(side)) as u8;
    // From north, or north-east, each part is the one before it turned by a right angle.
    let (back, slant) = (side - shift, if mixed { shift } else { 0 });
    let unslant = if mixed { back } else { 0 };
    [
        Ball { down: back, right: slant, ..part },
        Ball { down: slant, right: shift, ..part },
        Ball { down: shift, right: unslant, ..part },
        Ball { down: unslant, right: back, ..part },
    ]
}
