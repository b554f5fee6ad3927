//! The fastest Fireball solver: flat arrays, and work only for the balls that are alive.
//!
//! A move is two additions; only a merge divides. After `side` rounds every ball is back where it
//! was, so once that many pass without a meeting there will never be another.

use crate::builtin::numbers::Numbers;

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
struct Ball {
    row: u8,
    column: u8,
    /// A round's change of row and of column, both between 0 and the side.
    down: u8,
    right: u8,
    /// Bit 0: it holds a ball of even direction. Bit 1: one of odd direction.
    parities: u8,
    /// How many balls have been added up in this one during the round.
    count: u16,
    mass: u32,
    speed: u32,
}

impl Ball {
    /// `shift` is the speed modulo the side.
    fn heading(self, direction: usize, shift: u8, side: u8) -> Self {
        let back = side - shift;
        Self {
            down: [back, back, 0, shift, shift, shift, 0, back][direction],
            right: [0, shift, shift, shift, 0, back, back, back][direction],
            parities: 1 << (direction & 1),
            ..self
        }
    }
}

/// The first ball to reach a cell. Comparing rounds saves clearing the board.
#[derive(Clone, Copy, Default)]
struct Claim {
    round: u16,
    ball: u16,
}

pub(super) fn solve(input: &str) -> String {
    let mut numbers = Numbers::of(input);
    let [length, count, rounds] = numbers.take();
    let side = length as u8;
    let mut balls = Vec::with_capacity(4 * length * length);
    for _ in 0..count {
        let [row, column, mass, speed, direction] = numbers.take().map(|number| number as u32);
        let ball = Ball {
            row: row as u8 - 1,
            column: column as u8 - 1,
            down: 0,
            right: 0,
            parities: 0,
            count: 1,
            mass,
            speed,
        };
        balls.push(ball.heading(direction as usize, (speed % u32::from(side)) as u8, side));
    }

    // Below the side, the subtraction wraps to a large number and loses.
    let wrap = |position: u8| position.min(position.wrapping_sub(side));
    let mut claims = vec![Claim::default(); length * length];
    let mut quiet_rounds = 0;
    for round in 1..=rounds as u16 {
        if balls.len() < 2 || quiet_rounds == side {
            break;
        }
        let mut cells = 0;
        for index in 0..balls.len() {
            let mut ball = balls[index];
            ball.row = wrap(ball.row + ball.down);
            ball.column = wrap(ball.column + ball.right);
            let claim = &mut claims[usize::from(ball.row) * length + usize::from(ball.column)];
            if claim.round == round {
                let first = &mut balls[usize::from(claim.ball)];
                first.mass += ball.mass;
                first.speed += ball.speed;
                first.parities |= ball.parities;
                first.count += 1;
            } else {
                *claim = Claim {
                    round,
                    ball: cells as u16,
                };
                balls[cells] = ball;
                cells += 1;
            }
        }
        if cells == balls.len() {
            quiet_rounds += 1;
        } else {
            quiet_rounds = 0;
            balls.truncate(cells);
            split_meetings(&mut balls, side);
        }
    }
    format!("{}\n", balls.iter().map(|ball| ball.mass).sum::<u32>())
}

/// Goes backwards, so that what `swap_remove` brings forward has been dealt with.
fn split_meetings(balls: &mut Vec<Ball>, side: u8) {
    for index in (0..balls.len()).rev() {
        if balls[index].count == 1 {
            continue;
        }
        let met = balls.swap_remove(index);
        if met.mass >= 5 {
            let speed = met.speed / u32::from(met.count);
            let part = Ball {
                mass: met.mass / 5,
                speed,
                count: 1,
                ..met
            };
            let shift = (speed % u32::from(side)) as u8;
            let mixed = usize::from(met.parities == 0b11);
            balls.extend([0, 2, 4, 6].map(|straight| part.heading(straight + mixed, shift, side)));
        }
    }
}
