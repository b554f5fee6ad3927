//! The Fishing King simulation that all its faults and traces share.

mod catalogue;
mod flaw;
mod shark;

pub(crate) use catalogue::FAULTS;
pub(crate) use flaw::Flaw;

use super::{Event, Mishap, Round, Watcher, crash_if, digits_joined, read};
use flaw::{Inherited, Order};
use shark::Shark;

pub(super) fn play(input: &str, flaw: Flaw, mut watcher: Watcher) -> Result<i64, Mishap> {
    let mut pond = Pond::read(input, flaw, watcher.is_some())?;
    pond.show(&mut watcher);
    let last_column = match flaw {
        Flaw::LastColumnSkipped => pond.columns - 1,
        Flaw::WalksRows => pond.columns.min(pond.rows),
        _ => pond.columns,
    };
    for angler in 0..last_column {
        if flaw == Flaw::StopsAtLastShark && angler > 0 && pond.sharks.len() == 1 {
            break;
        }
        if flaw == Flaw::MovesBeforeCatch {
            pond.swim()?;
        }
        let caught_any = pond.fish(angler);
        if flaw == Flaw::StopsAtEmptyColumn && !caught_any {
            break;
        }
        let had_sharks = !pond.sharks.is_empty();
        if flaw != Flaw::MovesBeforeCatch {
            pond.swim()?;
        }
        pond.show(&mut watcher);
        let extinct = had_sharks && pond.sharks.iter().all(|shark| !shark.alive);
        crash_if(flaw == Flaw::ExtinctionCrash && extinct, "the list of sharks is empty")?;
    }
    Ok(pond.total)
}

struct Pond {
    flaw: Flaw,
    rows: i32,
    columns: i32,
    sharks: Vec<Shark>,
    /// By a cell's key: the move in which it was last claimed, and the index of its holder.
    holders: Vec<(u16, u16)>,
    moves: u16,
    total: i64,
    last_catch: Option<Shark>,
    /// Kept only while somebody watches.
    events: Option<Vec<Event>>,
}

impl Pond {
    fn read(input: &str, flaw: Flaw, watched: bool) -> Result<Self, Mishap> {
        let ([rows, columns, count], lines) = read(input);
        let out_of_bounds = match flaw {
            Flaw::RowsArrayShort => rows == 100,
            Flaw::ColumnsArrayShort => columns == 100,
            Flaw::SharksArrayShort => count == 10_000,
            Flaw::NoSharksCrash => count == 0,
            _ => false,
        };
        crash_if(out_of_bounds, "an index is out of bounds")?;
        let stored = match flaw {
            Flaw::FullBoardDropsLast => count.min(rows * columns - 1) as usize,
            Flaw::Capacity(capacity) => capacity.min(count as usize),
            _ => count as usize,
        };
        let mut sharks = Vec::with_capacity(stored);
        let listed = (0..).zip(lines.take(stored));
        sharks.extend(
            listed
                .map(|(id, line)| Shark::read(id, line, rows, columns, flaw))
                .filter(|shark| shark.alive),
        );
        let mut pond = Self {
            flaw,
            rows,
            columns,
            sharks,
            holders: Vec::new(),
            moves: 0,
            total: 0,
            last_catch: None,
            events: watched.then(Vec::new),
        };
        pond.holders = vec![(0, 0); pond.key(rows - 1, columns - 1) + 1];
        Ok(pond)
    }

    fn key(&self, row: i32, column: i32) -> usize {
        (match self.flaw {
            Flaw::KeyTimesRows => row * self.rows + column,
            Flaw::KeyTimesTen => row * 10 + column,
            Flaw::KeyJoined => digits_joined(row + 1, column + 1),
            _ => row * self.columns + column,
        }) as usize
    }

    fn cell_of(&self, index: usize) -> usize {
        self.key(self.sharks[index].row, self.sharks[index].column)
    }

    /// Returns whether the column held anything to catch.
    fn fish(&mut self, angler: i32) -> bool {
        let Some(index) = self.nearest(angler) else {
            if let (Flaw::StaleCatch, Some(shark)) = (self.flaw, self.last_catch) {
                self.count(shark);
            }
            return false;
        };
        self.sharks[index].alive = self.flaw == Flaw::CaughtStays;
        self.count(self.sharks[index]);
        if self.flaw == Flaw::CatchesWholeColumn {
            self.fish(angler);
        }
        true
    }

    fn nearest(&self, angler: i32) -> Option<usize> {
        let in_reach = |shark: &Shark| match self.flaw {
            Flaw::FirstRowSkipped => shark.row > 0,
            Flaw::LastRowSkipped => shark.row < self.rows - 1,
            Flaw::FirstColumnSkipped => angler > 0,
            Flaw::StaleDepth => self.last_catch.is_none_or(|last| shark.row < last.row),
            _ => true,
        };
        let in_column = self
            .sharks
            .iter()
            .enumerate()
            .filter(|(_, shark)| shark.column == angler && shark.alive && in_reach(shark));
        let nearest = in_column.min_by_key(|(_, shark)| match self.flaw {
            Flaw::CatchesDeepest => (-shark.row, 0),
            Flaw::CatchesLargest => (-shark.size, 0),
            Flaw::LoserLivesFirstCaught => (shark.row, 0),
            _ => (shark.row, -shark.size),
        });
        nearest.map(|(index, _)| index)
    }

    fn count(&mut self, shark: Shark) {
        self.total += i64::from(shark.size);
        if self.flaw == Flaw::TotalShort {
            self.total = (self.total as i16).into();
        }
        self.last_catch = Some(shark);
        if let Some(events) = &mut self.events {
            events.push(Event::Catch(shark.piece()));
        }
    }

    fn swim(&mut self) -> Result<(), Mishap> {
        self.moves += 1;
        let skipped = match self.flaw {
            Flaw::EraseSkipsMove => self.sharks.iter().position(|shark| !shark.alive),
            _ => None,
        };
        self.sharks.retain(|shark| shark.alive);
        if self.flaw.order() == Order::Board {
            self.sharks.sort_unstable_by_key(|shark| (shark.row, shark.column));
        }
        if matches!(self.flaw, Flaw::InPlace(_) | Flaw::MovesTwice) {
            self.swim_in_place()?;
        } else {
            for index in (0..self.sharks.len()).filter(|&index| Some(index) != skipped) {
                self.sharks[index].swim(self.rows, self.columns, self.flaw)?;
                self.arrive(index);
            }
        }
        if self.flaw == Flaw::EraseSkipsLoser {
            for index in 1..self.sharks.len() {
                self.sharks[index].alive |= !self.sharks[index - 1].alive;
            }
        }
        self.sharks.retain(|shark| shark.alive);
        Ok(())
    }

    /// With one board for before and after, sharks hold their cells until it is their turn.
    fn swim_in_place(&mut self) -> Result<(), Mishap> {
        for index in 0..self.sharks.len() {
            self.arrive(index);
        }
        let rescans = self.flaw == Flaw::MovesTwice;
        for turn in 0..if rescans { self.holders.len() } else { self.sharks.len() } {
            let index = if rescans { self.holder(turn) } else { Some(turn) };
            if let Some(index) = index.filter(|&index| self.sharks[index].alive) {
                let left = self.cell_of(index);
                self.holders[left].0 = 0;
                self.sharks[index].swim(self.rows, self.columns, self.flaw)?;
                self.arrive(index);
            }
        }
        Ok(())
    }

    fn holder(&self, cell: usize) -> Option<usize> {
        let (claimed, holder) = self.holders[cell];
        (claimed == self.moves).then_some(holder.into())
    }

    fn arrive(&mut self, index: usize) {
        let shark = &self.sharks[index];
        if !shark.alive || (self.flaw == Flaw::FirstSharkNeverFights && shark.id == 0) {
            return;
        }
        let cell = self.cell_of(index);
        let holder = match self.holder(cell) {
            Some(holder) => self.fight(holder, index),
            None => index,
        };
        self.holders[cell] = (self.moves, holder as u16);
    }

    /// Returns whom the cell is noted to hold afterwards.
    fn fight(&mut self, holder: usize, latecomer: usize) -> usize {
        let (first, second) = (self.sharks[holder], self.sharks[latecomer]);
        if self.flaw == Flaw::ThirdLives && !first.alive {
            return holder;
        }
        let takes_over = match self.flaw {
            Flaw::SmallerWins => second.size < first.size,
            Flaw::FasterWins => (second.speed, second.size) > (first.speed, first.size),
            Flaw::LastWins(_) => true,
            Flaw::FirstWins(_) => false,
            Flaw::SizesAsText => second.size.to_string() > first.size.to_string(),
            Flaw::NearSizesTie => second.size > first.size + 1,
            _ => second.size > first.size,
        };
        let (winner, loser) = if takes_over { (latecomer, holder) } else { (holder, latecomer) };
        let beaten = self.sharks[loser];
        let (takes_speed, takes_direction) = match self.flaw {
            Flaw::Inherits(Inherited::Speed | Inherited::ReducedSpeed, _) => (takes_over, false),
            Flaw::Inherits(Inherited::Direction | Inherited::DirectionReduced, _) => {
                (false, takes_over)
            }
            Flaw::Inherits(Inherited::Both, _) => (takes_over, takes_over),
            Flaw::LatecomerSteers(_) => (!takes_over, !takes_over),
            _ => (false, false),
        };
        let victor = &mut self.sharks[winner];
        if takes_speed {
            victor.speed = beaten.speed;
        }
        if takes_direction {
            (victor.vertical, victor.forward) = (beaten.vertical, beaten.forward);
        }
        if self.flaw == Flaw::WinnerGrows {
            victor.size += beaten.size;
        }
        let spared = match self.flaw {
            Flaw::LoserLives | Flaw::LoserLivesFirstCaught => true,
            Flaw::HolderLives => takes_over,
            Flaw::LatecomerLives => !takes_over,
            _ => false,
        };
        if beaten.alive && !spared {
            if let Some(events) = &mut self.events {
                events.push(Event::Fight { winner: victor.piece(), loser: beaten.piece() });
            }
            self.sharks[loser].alive = false;
        }
        match self.flaw {
            Flaw::StaleHolder => holder,
            // A dead holder marks a cell whose one fight is over.
            Flaw::ThirdLives => loser,
            _ => winner,
        }
    }

    fn show(&mut self, watcher: &mut Watcher) {
        if let Some(watcher) = watcher {
            let alive = self.sharks.iter().filter(|shark| shark.alive);
            watcher(Round {
                events: self.events.replace(Vec::new()).unwrap_or_default(),
                pieces: alive.map(Shark::piece).collect(),
                total: self.total,
            });
        }
    }
}
