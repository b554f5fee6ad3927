//! Fishing King (problem 17143), with the rules followed literally, a cell at a time.

const UP: usize = 1;
const DOWN: usize = 2;
const RIGHT: usize = 3;
const LEFT: usize = 4;

#[derive(Clone, Copy)]
struct Shark {
    speed: usize,
    direction: usize,
    size: usize,
}

/// The total size of the sharks caught. The input must be valid.
pub fn solve(input: &str) -> String {
    let mut words = input.split_ascii_whitespace();
    let mut next = || -> usize {
        let word = words.next().expect("the input is complete");
        word.parse().expect("the input holds numbers")
    };
    let (rows, columns, count) = (next(), next(), next());

    // Rows and columns count from 1, as in the statement.
    let cell = |row: usize, column: usize| (row - 1) * columns + (column - 1);
    let mut board: Vec<Option<Shark>> = vec![None; rows * columns];
    for _ in 0..count {
        let (row, column) = (next(), next());
        let (speed, direction, size) = (next(), next(), next());
        board[cell(row, column)] = Some(Shark { speed, direction, size });
    }

    let mut caught = 0;
    for angler in 1..=columns {
        // The shark nearest to the top of the angler's column is caught.
        for row in 1..=rows {
            if let Some(shark) = board[cell(row, angler)].take() {
                caught += shark.size;
                break;
            }
        }

        // All sharks swim at once. Of those that end in one cell, the largest stays.
        let mut after: Vec<Option<Shark>> = vec![None; rows * columns];
        for row in 1..=rows {
            for column in 1..=columns {
                let Some(mut shark) = board[cell(row, column)] else {
                    continue;
                };
                let (row, column) = swim(&mut shark, row, column, rows, columns);
                let place = &mut after[cell(row, column)];
                if place.is_none_or(|other| other.size < shark.size) {
                    *place = Some(shark);
                }
            }
        }
        board = after;
    }
    format!("{caught}\n")
}

/// Where the shark ends. It turns round whenever its next step would leave the board.
fn swim(
    shark: &mut Shark,
    mut row: usize,
    mut column: usize,
    rows: usize,
    columns: usize,
) -> (usize, usize) {
    for _ in 0..shark.speed {
        shark.direction = match shark.direction {
            UP if row == 1 => DOWN,
            DOWN if row == rows => UP,
            RIGHT if column == columns => LEFT,
            LEFT if column == 1 => RIGHT,
            unchanged => unchanged,
        };
        match shark.direction {
            UP => row -= 1,
            DOWN => row += 1,
            RIGHT => column += 1,
            _ => column -= 1,
        }
    }
    (row, column)
}
