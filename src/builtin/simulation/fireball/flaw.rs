//! The ways in which the Fireball simulation can be made wrong. The catalogue explains each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Sound,

    // Reading and storing.
    BoardArrayShort,
    RoundsArrayShort,
    NoBallsHang,
    FullBoardDropsLast,
    SizedByCount,
    SizedByCountDrops,
    Capacity(usize),
    CellCapacity(i64),
    SpeedDirectionSwapped,
    SpeedDirectionSwappedCrash,
    MassSpeedSwapped,
    RowColumnSwapped,
    Anticlockwise,
    SpeedByte,
    MassByte,
    SpeedThreeDigits,
    MassThreeDigits,
    MassOneIgnored,
    UpIgnored,
    DirectionModuloSeven,
    SpeedReducedEarly,

    // Flying.
    Wrap(Wrap, Outside),
    SpeedOneStill,
    Row50Lost,
    MovesTwice,

    // Meeting.
    MeetingsWhileMoving,
    KeyTimesTen,
    KeyJoined,
    LastColumnKey,
    LastColumnKeyAll,
    FirstRowUnmerged,
    LastRowUnmerged,
    LoneDropped,
    LoneSplit,
    PairsOnly,
    NotReset(Stale),
    EqualMassesOnce,

    // Splitting.
    ParityOfSum,
    ParityOfFirstTwo(Order),
    ParityEvenOnly,
    ParityOddOnly,
    ParitySwapped,
    ParitySameDirection,
    SpeedOver(i64),
    SpeedRounded,
    MassOverFour,
    MassOverCount,
    MassRounded,
    MassFlooredEach,
    MasslessKept,
    LightPartsDropped,
    PartsSwapped,
    PartsFlyAtOnce,
    PartsStepAside,

    // Rounds and the answer.
    RoundShort,
    RoundExtra,
    AtLeastTwoRounds,
    RoundsByte,
    StopsWhenQuiet,
    ExtinctionCrash,
    ExtinctionStale,
    FirstColumnUncounted,
    LastColumnUncounted,
    TotalShort,
}

/// How a position is brought back to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrap {
    Never,
    /// Adds or subtracts the side once.
    Once,
    /// Adds this many sides, then takes C's remainder, which may be negative.
    Remainder(i64),
}

/// What becomes of a position that is still off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outside {
    Lost,
    Crashes,
    /// It stays there, as in a program that keeps cells in a map.
    Kept,
    Mirrored,
    NearEdge,
    FarEdge,
}

/// The order in which balls fly, which only a wrong program can notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Row by row, as in a program that keeps its balls in a grid.
    Board,
    /// As in the input, and later row by row, as in one that refills a list from a grid.
    Listed,
    /// Cells in the order in which they were reached, as in one that keeps an ordered map.
    Arrival,
}

/// What is left over from an earlier merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stale {
    /// Mass and speed, from the round's earlier cells.
    Sums,
    /// Mass and speed, from all earlier merges.
    SumsEver,
    Mass,
    Speed,
    Parity,
    /// Mass and speed, from this cell's earlier rounds.
    Cell,
}

impl Flaw {
    pub(super) fn order(self) -> Order {
        match self {
            Self::ParityOfFirstTwo(order) => order,
            Self::NotReset(_) | Self::MeetingsWhileMoving | Self::SizedByCountDrops => {
                Order::Listed
            }
            _ => Order::Arrival,
        }
    }
}
