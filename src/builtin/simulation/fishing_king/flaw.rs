//! The ways in which the Fishing King simulation can be made wrong. The catalogue explains each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Sound,

    // Reading and storing.
    RowsArrayShort,
    ColumnsArrayShort,
    SharksArrayShort,
    NoSharksCrash,
    FullBoardDropsLast,
    Capacity(usize),
    FirstSharkInvisible,
    SpeedByte,
    SpeedSignedByte,
    SpeedThreeDigits,
    SizeByte,
    SizeIgnored(i32),
    LeftRightSwapped,
    UpDownSwapped,

    // Swimming.
    Period(Period),
    DirectionNotStored,
    OneBounce(Overshoot),
    OneBounceNoModulo,
    TurnCostsAStep,
    WrapsAround,
    WallStartLost,
    StillSharkLost,
    FullTripLost,
    StillSharkSteps,
    TwoRowsStuck,
    TwoColumnsStuck,
    StuckAtTop,
    NeverLeft,
    Row100Lost,
    Column100Lost,

    // Fighting.
    InPlace(Order),
    MovesTwice,
    Inherits(Inherited, Order),
    LatecomerSteers(Order),
    LoserLives,
    LoserLivesFirstCaught,
    HolderLives,
    LatecomerLives,
    StaleHolder,
    ThirdLives,
    FirstSharkNeverFights,
    EraseSkipsMove,
    EraseSkipsLoser,
    SmallerWins,
    FasterWins,
    LastWins(Order),
    FirstWins(Order),
    WinnerGrows,
    SizesAsText,
    NearSizesTie,
    KeyTimesRows,
    KeyTimesTen,
    KeyJoined,

    // Catching and counting.
    CatchesDeepest,
    CatchesLargest,
    CatchesWholeColumn,
    CaughtStays,
    StaleCatch,
    StaleDepth,
    FirstRowSkipped,
    LastRowSkipped,
    FirstColumnSkipped,
    LastColumnSkipped,
    MovesBeforeCatch,
    WalksRows,
    StopsAtEmptyColumn,
    StopsAtLastShark,
    ExtinctionCrash,
    TotalShort,
}

/// What the speed is reduced by, on an axis of L cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Period {
    TwoL,
    TwoLMinusOne,
    L,
    LMinusOne,
    OtherAxis,
    Rows,
    Columns,
}

/// What becomes of a shark that is still off the board after its one bounce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overshoot {
    Stops,
    Lost,
    Crashes,
}

/// The order in which sharks move, which only a wrong program can notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Row by row, as in a program that scans a grid.
    Board,
    /// As in the input, as in a program that keeps a list.
    Listed,
}

/// What a shark takes over from the smaller one that held the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inherited {
    Speed,
    /// As `Speed`, in a program that drops whole round trips from speeds as it reads them.
    ReducedSpeed,
    Direction,
    /// As `Direction`, in such a program.
    DirectionReduced,
    Both,
}

impl Flaw {
    pub(super) fn order(self) -> Order {
        match self {
            Self::InPlace(order)
            | Self::Inherits(_, order)
            | Self::LatecomerSteers(order)
            | Self::LastWins(order)
            | Self::FirstWins(order) => order,
            Self::MovesTwice | Self::NearSizesTie => Order::Board,
            _ => Order::Listed,
        }
    }
}
