//! Fireball (problem 20056), with the rules followed literally, a cell at a time.

/// The change of row and column for each direction, clockwise from up.
const STEPS: [(i32, i32); 8] =
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

#[derive(Clone, Copy)]
struct Ball {
    row: i32,
    column: i32,
    mass: i32,
    speed: i32,
    direction: i32,
}

/// The mass that is left after the last round. The input must be valid.
pub fn solve(input: &str) -> String {
    let mut words = input.split_ascii_whitespace();
    let mut next = || -> i32 {
        let word = words.next().expect("the input is complete");
        word.parse().expect("the input holds numbers")
    };
    let (side, count, rounds) = (next(), next(), next());
    let mut balls = Vec::new();
    for _ in 0..count {
        let (row, column) = (next(), next());
        let (mass, speed, direction) = (next(), next(), next());
        balls.push(Ball { row, column, mass, speed, direction });
    }

    let mut board: Vec<Vec<Ball>> = vec![Vec::new(); (side * side) as usize];
    for _ in 0..rounds {
        // Every ball flies.
        for mut ball in balls.drain(..) {
            let (down, right) = STEPS[ball.direction as usize];
            for _ in 0..ball.speed {
                ball.row = wrap(ball.row + down, side);
                ball.column = wrap(ball.column + right, side);
            }
            board[((ball.row - 1) * side + (ball.column - 1)) as usize].push(ball);
        }

        // A ball that is alone stays as it is. Two or more become four.
        for cell in &mut board {
            match cell.len() {
                0 => {}
                1 => balls.push(cell[0]),
                _ => balls.extend(split(cell).into_iter().filter(|ball| ball.mass > 0)),
            }
            cell.clear();
        }
    }
    format!("{}\n", balls.iter().map(|ball| ball.mass).sum::<i32>())
}

/// The first row adjoins the last, and so do the columns.
fn wrap(position: i32, side: i32) -> i32 {
    if position == 0 {
        side
    } else if position == side + 1 {
        1
    } else {
        position
    }
}

/// The four balls that come of those in one cell.
fn split(met: &[Ball]) -> [Ball; 4] {
    let mass = met.iter().map(|ball| ball.mass).sum::<i32>() / 5;
    let speed = met.iter().map(|ball| ball.speed).sum::<i32>() / met.len() as i32;
    let all_even = met.iter().all(|ball| ball.direction % 2 == 0);
    let all_odd = met.iter().all(|ball| ball.direction % 2 == 1);
    let directions = if all_even || all_odd { [0, 2, 4, 6] } else { [1, 3, 5, 7] };
    directions.map(|direction| Ball { mass, speed, direction, ..met[0] })
}
