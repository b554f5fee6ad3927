//! Draws a board as lines of text, leaving out rows and columns where it is too large.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;

use super::{DIM, EVENT, FAULTY, paint};
use crate::builtin::{Board, Piece, Round};
use crate::report::trace_words::site;

const ARROWS: [char; 8] = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'];
const MOST_ROWS: usize = 10;
const LABEL_WIDTH: usize = 3;

type Cell = (i32, i32);

/// The rows and columns to draw, the same for boards that are to be compared.
pub(super) struct View<'a> {
    board: Board,
    rows: BTreeSet<i32>,
    columns: BTreeSet<i32>,
    cell_width: usize,
    differences: &'a [Cell],
    angler: Option<i32>,
}

impl<'a> View<'a> {
    /// Shows everything if it fits in `width`; otherwise differences first, then events, then pieces.
    pub fn fit(
        board: Board,
        rounds: &[&Round],
        differences: &'a [Cell],
        angler: Option<i32>,
        width: usize,
    ) -> Self {
        let texts = rounds.iter().flat_map(|round| cell_texts(round).into_values());
        let widest = texts.map(|text| text.chars().count()).max().unwrap_or(0);
        // A blank and a star, or a blank and the brackets round the angler's column.
        let cell_width = (widest.max(3) + 2).max(board.columns.to_string().len() + 3);
        let most_columns = (width.saturating_sub(LABEL_WIDTH + 1) / cell_width).max(1);

        let events = rounds.iter().flat_map(|round| &round.events).map(site);
        let mut pieces: Vec<Cell> =
            rounds.iter().flat_map(|round| &round.pieces).map(cell_of).collect();
        pieces.sort_unstable();
        let wanted = differences.iter().copied().chain(events.map(cell_of)).chain(pieces);
        let corners = [(1, angler.unwrap_or(1)), (1, 1), (board.rows, board.columns)];
        let all_if_few = |count: i32, most: usize| {
            (1..=count).filter(|_| count as usize <= most).collect::<BTreeSet<_>>()
        };
        let mut rows = all_if_few(board.rows, MOST_ROWS);
        let mut columns = all_if_few(board.columns, most_columns);
        for (row, column) in wanted.chain(corners) {
            let row_fits = rows.contains(&row) || rows.len() < MOST_ROWS;
            let column_fits = columns.contains(&column) || columns.len() < most_columns;
            if row_fits && column_fits && board.holds(row, column) {
                rows.insert(row);
                columns.insert(column);
            }
        }
        Self { board, rows, columns, cell_width, differences, angler }
    }

    pub fn width(&self) -> usize {
        LABEL_WIDTH + 1 + self.columns.len() * self.cell_width
    }

    pub fn has_all_columns(&self) -> bool {
        self.columns.len() == self.board.columns as usize
    }

    /// Says how much is drawn, unless it is everything.
    pub fn abridgement(&self) -> Option<String> {
        let (rows, columns) = (self.rows.len(), self.columns.len());
        let whole = self.has_all_columns() && rows == self.board.rows as usize;
        (!whole).then(|| {
            format!(
                "showing {rows} of {} rows and {columns} of {} columns",
                self.board.rows, self.board.columns
            )
        })
    }

    /// Lines that are each `self.width()` wide. A star marks a difference even without colour.
    pub fn draw(&self, round: &Round) -> Vec<String> {
        let texts = cell_texts(round);
        let events: BTreeSet<Cell> = round.events.iter().map(site).map(cell_of).collect();
        let width = self.cell_width - 1;
        let mut heading = " ".repeat(LABEL_WIDTH + 1);
        for &column in &self.columns {
            heading += &if self.angler == Some(column) {
                paint(EVENT, format!(" {:^width$}", format!("[{column}]")))
            } else {
                paint(DIM, format!(" {column:^width$}"))
            };
        }
        let mut lines = vec![heading];
        for &row in &self.rows {
            let mut line = paint(DIM, format!("{row:>LABEL_WIDTH$} "));
            for &column in &self.columns {
                let cell = (row, column);
                let (text, style) =
                    texts.get(&cell).map_or(("·", DIM), |text| (text, Style::new()));
                line += &if self.differences.binary_search(&cell).is_ok() {
                    paint(FAULTY, format!(" {:^width$}", format!("{text}*")))
                } else {
                    paint(
                        if events.contains(&cell) { EVENT } else { style },
                        format!(" {text:^width$}"),
                    )
                };
            }
            lines.push(line);
        }
        lines
    }
}

fn cell_of(piece: &Piece) -> Cell {
    (piece.row, piece.column)
}

fn cell_texts(round: &Round) -> BTreeMap<Cell, String> {
    let mut cells: BTreeMap<Cell, Vec<&Piece>> = BTreeMap::new();
    for piece in &round.pieces {
        cells.entry(cell_of(piece)).or_default().push(piece);
    }
    cells.into_iter().map(|(cell, pieces)| (cell, cell_text(&pieces))).collect()
}

fn cell_text(pieces: &[&Piece]) -> String {
    let first = pieces[0];
    let with = |piece: &Piece, arrow: char| format!("{}{arrow}{}", piece.weight, piece.speed);
    let alone = |piece: &Piece| with(piece, ARROWS[usize::from(piece.heading)]);
    let alike =
        pieces.iter().all(|piece| (piece.weight, piece.speed) == (first.weight, first.speed));
    let headings: Vec<u8> = pieces.iter().map(|piece| piece.heading).collect();
    match headings[..] {
        [_] => alone(first),
        [0, 2, 4, 6] if alike => with(first, '+'),
        [1, 3, 5, 7] if alike => with(first, '×'),
        [_, _] => format!("{},{}", alone(first), alone(pieces[1])),
        _ => format!("{},…", alone(first)),
    }
}
