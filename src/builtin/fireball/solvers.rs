//! Two common ways to solve Fireball within its time limit.

use std::collections::{HashMap, VecDeque};

use crate::builtin::numbers::Numbers;

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
struct Ball {
    row: usize,
    column: usize,
    mass: usize,
    speed: usize,
    direction: usize,
}

impl Ball {
    /// Moves the ball and returns the number of its new cell.
    fn fly(&mut self, side: usize) -> usize {
        // On a board that wraps, one step back is `side - 1` steps ahead.
        let back = side - 1;
        let down = [back, back, 0, 1, 1, 1, 0, back][self.direction];
        let right = [0, 1, 1, 1, 0, back, back, back][self.direction];
        self.row = (self.row + down * self.speed) % side;
        self.column = (self.column + right * self.speed) % side;
        self.row * side + self.column
    }
}

/// What the balls in one cell add up to.
struct Totals {
    sum: Ball,
    count: usize,
    mixed: bool,
}

impl Totals {
    fn of(ball: Ball) -> Self {
        Self { sum: ball, count: 1, mixed: false }
    }

    fn add(&mut self, ball: Ball) {
        self.sum.mass += ball.mass;
        self.sum.speed += ball.speed;
        self.count += 1;
        self.mixed |= ball.direction % 2 != self.sum.direction % 2;
    }

    fn release(self, balls: &mut impl Extend<Ball>) {
        let (mass, speed) = (self.sum.mass / 5, self.sum.speed / self.count);
        if self.count == 1 {
            balls.extend([self.sum]);
        } else if mass > 0 {
            let directions = [0, 2, 4, 6].map(|straight| straight + usize::from(self.mixed));
            balls.extend(directions.map(|direction| Ball { mass, speed, direction, ..self.sum }));
        }
    }
}

fn read(input: &str) -> (usize, usize, Vec<Ball>) {
    let mut numbers = Numbers::of(input);
    let [side, count, rounds] = numbers.take();
    let balls = (0..count).map(|_| {
        let [row, column, mass, speed, direction] = numbers.take();
        Ball { row: row - 1, column: column - 1, mass, speed, direction }
    });
    (side, rounds, balls.collect())
}

pub(super) fn queue(input: &str) -> String {
    let (side, rounds, balls) = read(input);
    let mut queue = VecDeque::from(balls);
    let mut board = vec![Vec::new(); side * side];
    for _ in 0..rounds {
        while let Some(mut ball) = queue.pop_front() {
            board[ball.fly(side)].push(ball);
        }
        for cell in &mut board {
            if let Some(last) = cell.pop() {
                let mut totals = Totals::of(last);
                cell.drain(..).for_each(|ball| totals.add(ball));
                totals.release(&mut queue);
            }
        }
    }
    format!("{}\n", queue.iter().map(|ball| ball.mass).sum::<usize>())
}

pub(super) fn map(input: &str) -> String {
    let (side, rounds, mut balls) = read(input);
    let mut cells: HashMap<usize, Totals> = HashMap::with_capacity(balls.len());
    for _ in 0..rounds {
        for mut ball in balls.drain(..) {
            let cell = cells.entry(ball.fly(side));
            cell.and_modify(|totals| totals.add(ball)).or_insert(Totals::of(ball));
        }
        for (_, totals) in cells.drain() {
            totals.release(&mut balls);
        }
    }
    format!("{}\n", balls.iter().map(|ball| ball.mass).sum::<usize>())
}
