//! What a watcher of a simulation is shown, in terms that fit both problems.

/// A shark or a ball. Rows and columns count from 1; a fault can put a piece off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Stays the same from round to round.
    pub id: u32,
    pub row: i32,
    pub column: i32,
    /// A shark's size or a ball's mass.
    pub weight: i64,
    pub speed: i64,
    /// Eighths of a turn, clockwise from up.
    pub heading: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Catch(Piece),
    Fight {
        winner: Piece,
        loser: Piece,
    },
    /// `parts` is empty where the new balls have no mass.
    Merge {
        met: Vec<Piece>,
        parts: Vec<Piece>,
    },
}

/// What happened in a round, and the board after it. The start is shown as a round without events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    pub events: Vec<Event>,
    pub pieces: Vec<Piece>,
    /// The answer, if this were the last round.
    pub total: i64,
}

pub(crate) type Watcher<'a> = Option<&'a mut dyn FnMut(Round)>;
