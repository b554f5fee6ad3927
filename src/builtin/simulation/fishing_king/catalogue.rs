//! The faults of Fishing King, each with its explanation and an input on which it shows.

use super::super::Witness::{self, Built, Lines};
use super::super::{Fault, Rules};
use super::flaw::{Flaw, Inherited, Order, Overshoot, Period};

const fn fault(name: &'static str, flaw: Flaw, witness: Witness, sentence: &'static str) -> Fault {
    Fault { name, sentence, rules: Rules::FishingKing(flaw), witness }
}

#[rustfmt::skip]
pub(crate) const FAULTS: &[Fault] = &[
    // Round trips.
    fault("period-2l", Flaw::Period(Period::TwoL), Lines("2 4 1/1 2 8 3 1"),
        "a round trip over L cells takes 2(L-1) steps, not 2L"),
    fault("period-2l-1", Flaw::Period(Period::TwoLMinusOne), Lines("2 2 1/1 2 3 4 1"),
        "a round trip over L cells takes 2(L-1) steps, not 2L-1"),
    fault("period-l", Flaw::Period(Period::L), Lines("2 3 1/2 2 3 3 1"),
        "a round trip over L cells takes 2(L-1) steps, not L"),
    fault("period-l-1", Flaw::Period(Period::LMinusOne), Lines("2 2 1/1 2 1 4 1"),
        "L-1 steps only cross the board; a round trip takes 2(L-1)"),
    fault("period-other-axis", Flaw::Period(Period::OtherAxis), Lines("2 4 1/2 2 2 3 3"),
        "the round trips are swapped: up and down it is 2(R-1), sideways 2(C-1)"),
    fault("period-rows-only", Flaw::Period(Period::Rows), Lines("2 4 1/2 2 2 3 3"),
        "2(R-1) is used for every shark, but sideways a round trip is 2(C-1)"),
    fault("period-columns-only", Flaw::Period(Period::Columns), Lines("3 2 2/3 2 2 3 4/2 2 3 2 2"),
        "2(C-1) is used for every shark, but up and down a round trip is 2(R-1)"),

    // Walls.
    fault("direction-not-stored", Flaw::DirectionNotStored, Lines("2 4 1/2 2 2 3 3"),
        "a shark that has turned round sets off in its old direction in the next round"),
    fault("one-bounce", Flaw::OneBounce(Overshoot::Stops), Lines("2 3 1/2 2 3 3 1"),
        "a shark turns only once in a move and stops at the second wall, but it may have to turn twice"),
    fault("one-bounce-lost", Flaw::OneBounce(Overshoot::Lost), Lines("2 3 1/1 3 3 3 1"),
        "a shark is reflected only once, so one that should turn twice ends off the board and is lost"),
    fault("one-bounce-crash", Flaw::OneBounce(Overshoot::Crashes), Lines("2 3 1/1 3 3 3 1"),
        "a shark is reflected only once, so one that should turn twice indexes outside the board"),
    fault("one-bounce-no-modulo", Flaw::OneBounceNoModulo, Lines("2 2 1/1 2 3 4 1"),
        "a shark turns only once in a move, however fast it is, and stops at the second wall"),
    fault("turn-costs-a-step", Flaw::TurnCostsAStep, Lines("2 2 1/1 2 1 3 1"),
        "turning at a wall uses up a step, but a shark turns and moves in the same step"),
    fault("wraps-around", Flaw::WrapsAround, Lines("2 3 1/2 3 1 3 2"),
        "a shark comes back in at the opposite wall, but it should turn round"),
    fault("wall-start-lost", Flaw::WallStartLost, Lines("2 2 1/1 2 1 1 1"),
        "sharks turn only on reaching a wall, so one that starts on a wall, facing out, swims off the board"),
    fault("stuck-at-top", Flaw::StuckAtTop, Lines("2 2 2/1 2 6 3 1/2 2 4 1 2"),
        "a shark that reaches the top row heading up never turns round"),
    fault("never-left", Flaw::NeverLeft, Lines("2 2 1/1 2 1 4 1"),
        "direction 4 has no case of its own, so a shark heading left stays put"),
    fault("left-right-swapped", Flaw::LeftRightSwapped, Lines("2 4 1/1 2 2 4 2"),
        "direction 3 is right and 4 is left, not the other way round"),
    fault("up-down-swapped", Flaw::UpDownSwapped, Lines("3 2 2/3 2 2 3 4/2 2 3 2 2"),
        "direction 1 is up and 2 is down, not the other way round"),

    // Speed 0.
    fault("still-shark-lost", Flaw::StillSharkLost, Lines("2 2 1/1 2 0 1 1"),
        "a shark of speed 0 is skipped, and so never reaches the new board"),
    fault("full-trip-lost", Flaw::FullTripLost, Lines("2 2 1/1 2 0 1 1"),
        "a shark whose reduced speed is 0 is skipped, and so never reaches the new board"),
    fault("still-shark-steps", Flaw::StillSharkSteps, Lines("2 2 1/1 2 0 4 2"),
        "a shark takes a step before its speed is looked at, so one of speed 0 moves"),

    // One board for before and after.
    fault("moves-in-place", Flaw::InPlace(Order::Board), Lines("2 3 2/1 3 1 1 1/1 2 1 3 2"),
        "sharks move on one board, row by row, so a shark fights one that has not moved yet"),
    fault("moves-in-place-listed", Flaw::InPlace(Order::Listed), Lines("2 2 2/1 2 1 1 7/2 2 5 2 2"),
        "sharks move on one board, in input order, so a shark fights one that has not moved yet"),
    fault("moves-twice", Flaw::MovesTwice, Lines("2 3 1/1 2 1 3 3"),
        "sharks move on the board that is being scanned, so one that lands further on moves again"),

    // What the winner keeps.
    fault("winner-takes-speed", Flaw::Inherits(Inherited::Speed, Order::Board), Lines("2 3 2/2 2 5 3 2/2 3 0 3 11"),
        "a shark that takes over a cell gets the speed of the one it ate"),
    fault("winner-takes-speed-listed", Flaw::Inherits(Inherited::Speed, Order::Listed), Lines("2 3 2/2 3 1 1 3/1 3 8 3 4"),
        "a shark that eats one listed before it gets that one's speed"),
    fault("winner-takes-reduced-speed", Flaw::Inherits(Inherited::ReducedSpeed, Order::Board), Lines("2 3 2/2 2 5 3 2/2 3 0 3 11"),
        "a shark that takes over a cell gets the already reduced speed of the one it ate"),
    fault("winner-takes-direction", Flaw::Inherits(Inherited::Direction, Order::Board), Lines("2 3 2/1 3 4 4 6/2 3 1 2 11"),
        "a shark that takes over a cell gets the direction of the one it ate"),
    fault("winner-takes-direction-listed", Flaw::Inherits(Inherited::Direction, Order::Listed), Lines("2 3 2/2 3 8 3 3/1 3 1 1 7"),
        "a shark that eats one listed before it gets that one's direction"),
    fault("winner-takes-direction-reduced", Flaw::Inherits(Inherited::DirectionReduced, Order::Board), Lines("2 3 2/1 3 4 4 6/2 3 1 2 11"),
        "a shark that takes over a cell keeps its reduced speed but gets the direction of the one it ate"),
    fault("winner-takes-motion", Flaw::Inherits(Inherited::Both, Order::Board), Lines("2 3 2/2 2 5 3 2/2 3 0 3 11"),
        "a larger shark overwrites only the cell's size, so it gets the loser's speed and direction"),
    fault("winner-takes-motion-listed", Flaw::Inherits(Inherited::Both, Order::Listed), Lines("2 3 2/2 2 5 3 2/2 3 0 3 11"),
        "a shark that eats one listed before it gets that one's speed and direction"),
    fault("latecomer-steers", Flaw::LatecomerSteers(Order::Board), Lines("2 3 2/1 2 1 3 5/2 3 3 2 2"),
        "a cell keeps the largest size, but the speed and direction of the last shark to arrive"),
    fault("winner-grows", Flaw::WinnerGrows, Lines("2 2 2/2 2 6 3 3/1 2 1 2 1"),
        "the winner gains the size of the shark it ate, but sizes never change"),

    // Who wins.
    fault("smaller-wins", Flaw::SmallerWins, Lines("2 2 2/2 2 6 3 3/1 2 1 2 1"),
        "the smaller shark survives a fight, but it should be the larger"),
    fault("faster-wins", Flaw::FasterWins, Lines("2 2 2/2 2 2 3 5/1 2 5 2 2"),
        "fights compare speed before size, but only size counts"),
    fault("last-wins", Flaw::LastWins(Order::Board), Lines("2 2 2/1 2 5 1 8/2 2 0 1 1"),
        "a shark overwrites whichever reached the cell before it, without comparing sizes"),
    fault("last-wins-listed", Flaw::LastWins(Order::Listed), Lines("2 2 2/2 2 6 3 3/1 2 1 2 1"),
        "of the sharks in a cell the one listed last survives, whatever its size"),
    fault("first-wins", Flaw::FirstWins(Order::Board), Lines("2 2 2/2 2 6 3 3/1 2 1 2 1"),
        "the first shark to reach a cell keeps it, even against a larger one"),
    fault("sizes-as-text", Flaw::SizesAsText, Lines("2 2 2/1 2 5 1 8/2 2 2 1 10"),
        "sizes are compared as text, so 9 beats 10"),
    fault("near-sizes-tie", Flaw::NearSizesTie, Lines("2 2 2/1 2 4 2 3/2 2 3 2 4"),
        "the comparison of sizes is off by one, so a shark that is larger by just 1 can lose"),

    // Losers that live on.
    fault("loser-lives", Flaw::LoserLives, Lines("3 3 2/1 3 1 1 2/2 3 0 1 1"),
        "the loser of a fight is hidden but not removed, and swims on"),
    fault("nobody-eaten", Flaw::LoserLivesFirstCaught, Lines("2 2 2/1 2 4 2 3/2 2 3 2 4"),
        "sharks that share a cell never fight, and the one listed first is caught"),
    fault("holder-lives", Flaw::HolderLives, Lines("2 3 2/1 3 4 4 6/2 3 1 2 11"),
        "a shark that is pushed out of its cell by a larger one is not removed"),
    fault("latecomer-lives", Flaw::LatecomerLives, Lines("2 3 2/1 2 1 3 5/2 3 3 2 2"),
        "a shark that arrives in the cell of a larger one is not removed"),
    fault("stale-holder", Flaw::StaleHolder, Lines("2 4 3/1 2 7 3 1/1 3 1000 1 256/2 3 7 2 1000"),
        "a cell still names its first shark after that one is eaten, so a third fights the wrong one"),
    fault("third-lives", Flaw::ThirdLives, Lines("2 4 3/1 2 7 3 1/1 3 1000 1 256/2 3 7 2 1000"),
        "only two sharks fight in a cell, so a third lives on"),
    fault("erase-skips-move", Flaw::EraseSkipsMove, Lines("2 2 2/1 1 3 2 2/2 2 3 3 1"),
        "the caught shark is erased from the list inside the loop over it, so the next shark misses its move"),
    fault("erase-skips-loser", Flaw::EraseSkipsLoser, Lines("2 4 3/1 2 7 3 1/1 3 1000 1 256/2 3 7 2 1000"),
        "losers are erased from the list inside the loop over it, so the second of two in a row lives on"),
    fault("index-0-empty", Flaw::FirstSharkInvisible, Lines("2 2 1/1 2 0 1 1"),
        "the board holds sharks' indices and 0 also means empty, so the first shark is never seen"),
    fault("index-0-never-fights", Flaw::FirstSharkNeverFights, Lines("2 3 2/1 2 1 3 5/2 3 3 2 2"),
        "index 0 also means an empty cell, so the first shark never fights"),

    // Cell keys.
    fault("key-times-rows", Flaw::KeyTimesRows, Lines("2 3 2/1 3 2 2 5/2 2 1 4 8"),
        "the cell key is r*R+c where it should be r*C+c, so sharks in different cells fight"),
    fault("key-times-10", Flaw::KeyTimesTen, Lines("3 11 3/1 1 0 1 3/1 11 0 1 1/2 1 0 1 2"),
        "the cell key is r*10+c, so on a wide board sharks in different cells fight"),
    fault("key-joined", Flaw::KeyJoined, Lines("11 11 3/1 1 0 1 3/1 11 0 1 1/11 1 0 1 2"),
        "the cell key joins row and column as text, so (1, 11) and (11, 1) are one cell"),

    // The angler.
    fault("stale-catch", Flaw::StaleCatch, Lines("2 2 1/2 1 0 1 1"),
        "the catch is not reset between columns, so an empty column counts the last one again"),
    fault("stale-depth", Flaw::StaleDepth, Lines("2 2 2/1 1 2 1 2/1 2 1 1 1"),
        "the nearest row so far is not reset between columns, so only ever shallower sharks are caught"),
    fault("catches-deepest", Flaw::CatchesDeepest, Lines("2 2 2/2 1 0 1 2/1 1 1 3 5"),
        "the angler takes the deepest shark of the column, but it should be the one nearest to row 1"),
    fault("catches-largest", Flaw::CatchesLargest, Lines("2 2 2/1 2 6 3 1/2 2 0 4 2"),
        "the angler takes the largest shark of the column, but it should be the one nearest to row 1"),
    fault("catches-whole-column", Flaw::CatchesWholeColumn, Lines("2 2 2/2 1 0 1 2/1 1 1 3 5"),
        "the search goes on after a catch, so the whole column is caught"),
    fault("caught-stays", Flaw::CaughtStays, Lines("2 2 1/2 1 1 3 1"),
        "a caught shark is counted but not removed"),
    fault("moves-before-catch", Flaw::MovesBeforeCatch, Lines("2 2 1/1 2 1 4 1"),
        "the sharks move before the angler fishes, but the catch comes first"),
    fault("walks-r-columns", Flaw::WalksRows, Lines("2 3 1/1 3 0 1 1"),
        "the angler walks R columns, but there are C"),
    fault("first-row-skipped", Flaw::FirstRowSkipped, Lines("2 2 1/1 2 0 1 1"),
        "the angler never looks at row 1"),
    fault("last-row-skipped", Flaw::LastRowSkipped, Lines("2 2 1/2 1 0 1 1"),
        "the angler never looks at row R"),
    fault("first-column-skipped", Flaw::FirstColumnSkipped, Lines("2 2 1/2 1 0 1 1"),
        "the angler catches nothing in column 1"),
    fault("last-column-skipped", Flaw::LastColumnSkipped, Lines("2 2 1/1 2 0 1 1"),
        "the angler stops before column C"),

    // Early exits.
    fault("stops-at-empty-column", Flaw::StopsAtEmptyColumn, Lines("2 2 1/1 2 0 1 1"),
        "the walk ends at the first empty column, but later ones may hold sharks"),
    fault("stops-at-last-shark", Flaw::StopsAtLastShark, Lines("2 2 1/1 2 0 1 1"),
        "the walk ends when one shark is left, but that one can still be caught"),
    fault("extinction-crash", Flaw::ExtinctionCrash, Lines("2 2 1/1 2 0 1 1"),
        "the program crashes once the last shark has been caught"),

    // Limits.
    fault("two-rows-stuck", Flaw::TwoRowsStuck, Lines("2 2 2/2 2 6 3 3/1 2 1 2 1"),
        "with R = 2, sharks heading up or down do not move"),
    fault("two-columns-stuck", Flaw::TwoColumnsStuck, Lines("2 2 1/1 2 1 4 1"),
        "with C = 2, sharks heading sideways do not move"),
    fault("rows-100-crash", Flaw::RowsArrayShort, Lines("100 2 0"),
        "an array of 100 rows is indexed from 1, so R = 100 overruns it"),
    fault("columns-100-crash", Flaw::ColumnsArrayShort, Lines("2 100 0"),
        "an array of 100 columns is indexed from 1, so C = 100 overruns it"),
    fault("row-100-lost", Flaw::Row100Lost, Lines("100 2 1/100 2 0 1 1"),
        "the board is one row short, so a shark that ends a move in row 100 is lost"),
    fault("column-100-lost", Flaw::Column100Lost, Lines("2 100 1/1 100 0 1 1"),
        "the board is one column short, so a shark that ends a move in column 100 is lost"),
    fault("no-sharks-crash", Flaw::NoSharksCrash, Lines("2 2 0"),
        "the program takes for granted that there is a shark, but M may be 0"),
    fault("full-board-drops-last", Flaw::FullBoardDropsLast, Lines("2 2 4/1 2 1 2 2/2 2 3 2 1/2 1 0 1 7/1 1 0 4 3"),
        "there is room for one shark fewer than there are cells, so a full board loses its last"),
    fault("sharks-10000-crash", Flaw::SharksArrayShort, Built(|| still_sharks(100, 100)),
        "an array of 10,000 sharks is indexed from 1, so M = 10000 overruns it"),
    fault("speed-1000", Flaw::SpeedThreeDigits, Lines("2 7 3/1 2 1000 3 1/2 3 1000 4 2/1 6 1000 3 4"),
        "only three digits of the speed are kept, so 1000 becomes 0"),
    fault("size-1-ignored", Flaw::SizeIgnored(1), Lines("2 2 1/1 2 0 1 1"),
        "a cell counts as taken only above size 1, so the shark of size 1 is never seen"),
    fault("size-10000-ignored", Flaw::SizeIgnored(10_000), Lines("2 2 1/1 1 0 1 10000"),
        "a table by size ends at 9999, so the shark of size 10000 is lost"),

    // Narrow integers and capacities.
    fault("speed-u8", Flaw::SpeedByte, Lines("2 4 1/2 2 256 4 6"),
        "the speed is kept in 8 bits, but it can be 1000"),
    fault("speed-i8", Flaw::SpeedSignedByte, Lines("2 4 1/2 2 256 4 6"),
        "the speed is kept in a signed byte, so from 128 on it wraps or turns negative"),
    fault("size-u8", Flaw::SizeByte, Lines("2 2 1/2 1 1 1 256"),
        "the size is kept in 8 bits, but it can be 10000"),
    fault("total-i16", Flaw::TotalShort, Lines("2 4 4/1 1 0 1 9000/1 2 0 1 9001/1 3 0 1 9002/1 4 0 1 9003"),
        "the total is kept in 16 bits, but it can pass 32767"),
    fault("capacity-100", Flaw::Capacity(100), Built(|| still_sharks(2, 51)),
        "there is room for 100 sharks, but there can be R*C"),
];

/// A full board on which nothing moves, listed from the last cell to the first.
fn still_sharks(rows: usize, columns: usize) -> String {
    let cells = (0..rows * columns).rev();
    let lines = cells
        .map(|cell| format!("{} {} 0 1 {}\n", cell / columns + 1, cell % columns + 1, cell + 1));
    format!("{rows} {columns} {}\n{}", rows * columns, lines.collect::<String>())
}
