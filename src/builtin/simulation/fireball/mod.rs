//! The Fireball simulation that all its faults and traces share.

mod ball;
mod catalogue;
mod flaw;
mod meeting;

use std::collections::HashMap;

pub(crate) use catalogue::FAULTS;
pub(crate) use flaw::Flaw;

use super::{Event, Mishap, Round, Watcher, crash_if, digits_joined, read};
use ball::Ball;
use flaw::{Order, Stale};
use meeting::{Sums, misread_key};

pub(super) fn play(input: &str, flaw: Flaw, mut watcher: Watcher) -> Result<i64, Mishap> {
    let ([side, count, rounds], lines) = read(input);
    if flaw == Flaw::NoBallsHang && count == 0 {
        return Err(Mishap::Hang);
    }
    let out_of_bounds = (flaw == Flaw::BoardArrayShort && side == 50)
        || (flaw == Flaw::RoundsArrayShort && rounds == 1000);
    crash_if(out_of_bounds, "an index is out of bounds")?;
    let stored = if flaw == Flaw::FullBoardDropsLast { count.min(side * side - 1) } else { count };
    let mut sky = Sky::new(side, count, flaw, watcher.is_some());
    for (id, line) in (0..stored as u32).zip(lines) {
        sky.balls.extend(Ball::read(id, line, side, flaw)?);
    }
    if flaw.order() == Order::Board {
        sky.balls.sort_by_key(|ball| (ball.row, ball.column));
    }
    sky.show(&mut watcher);

    let rounds = match flaw {
        Flaw::RoundShort => rounds - 1,
        Flaw::RoundExtra => rounds + 1,
        Flaw::AtLeastTwoRounds => rounds.max(2),
        Flaw::RoundsByte => rounds % 256,
        _ => rounds,
    };
    for _ in 0..rounds {
        let before = if flaw == Flaw::ExtinctionStale { sky.total() } else { 0 };
        let had_balls = !sky.balls.is_empty();
        sky.fly()?;
        let merges = sky.merge()?;
        match flaw {
            Flaw::SizedByCount => {
                crash_if(sky.balls.len() > count as usize, "an index is out of bounds")?
            }
            Flaw::SizedByCountDrops => sky.balls.truncate(count as usize),
            Flaw::Capacity(capacity) => {
                crash_if(sky.balls.len() > capacity, "an index is out of bounds")?
            }
            Flaw::ExtinctionCrash => {
                crash_if(had_balls && sky.balls.is_empty(), "the list of balls is empty")?
            }
            Flaw::ExtinctionStale if sky.balls.is_empty() => return Ok(before),
            _ => {}
        }
        sky.show(&mut watcher);
        if (flaw == Flaw::StopsWhenQuiet && merges == 0)
            || (sky.balls.is_empty() && watcher.is_none())
        {
            break;
        }
    }
    Ok(sky.total())
}

/// A cell that balls reached in this round. They are chained through `Sky::next`.
#[derive(Clone, Copy)]
struct Cell {
    key: usize,
    first: usize,
    last: usize,
    count: usize,
}

struct Sky {
    flaw: Flaw,
    side: i32,
    balls: Vec<Ball>,
    /// The balls between their flight and the merges.
    landed: Vec<Ball>,
    /// For each landed ball, the next to land in its cell.
    next: Vec<usize>,
    cells: Vec<Cell>,
    /// By key: one more than the cell's index in `cells`, or 0.
    slots: Vec<u32>,
    /// Keys for the cells off the board that this round reached.
    outside: HashMap<(i32, i32), usize>,
    /// By key: whether a ball landed on one that had yet to fly. Empty unless the flaw looks.
    crossed: Vec<bool>,
    /// What earlier merges leave behind: one entry, or one a cell.
    stale: Vec<Sums>,
    met: Vec<Ball>,
    next_id: u32,
    /// Kept only while somebody watches.
    events: Option<Vec<Event>>,
}

impl Sky {
    fn new(side: i32, count: i32, flaw: Flaw, watched: bool) -> Self {
        let room = 2 * count as usize;
        let keys = key_on_board(side - 1, side - 1, side, flaw) + 1;
        Self {
            flaw,
            side,
            balls: Vec::with_capacity(room),
            landed: Vec::with_capacity(room),
            next: Vec::with_capacity(room),
            cells: Vec::with_capacity(room),
            slots: vec![0; keys],
            outside: HashMap::new(),
            crossed: Vec::new(),
            stale: vec![
                Sums::default();
                if flaw == Flaw::NotReset(Stale::Cell) { keys } else { 1 }
            ],
            met: Vec::new(),
            next_id: count as u32,
            events: watched.then(Vec::new),
        }
    }

    fn key(&mut self, ball: &Ball) -> usize {
        let board = 0..self.side;
        if board.contains(&ball.row) && board.contains(&ball.column) {
            return key_on_board(ball.row, ball.column, self.side, self.flaw);
        }
        let unused = (self.side * self.side) as usize + self.outside.len();
        let key = *self.outside.entry((ball.row, ball.column)).or_insert(unused);
        self.slots.resize(self.slots.len().max(key + 1), 0);
        key
    }

    fn fly(&mut self) -> Result<(), Mishap> {
        self.landed.clear();
        self.next.clear();
        self.outside.clear();
        for index in 0..self.balls.len() {
            if let Some(ball) = self.balls[index].fly(self.side, self.flaw)? {
                self.land(ball);
            }
        }
        if self.flaw == Flaw::MeetingsWhileMoving {
            self.note_crossings();
        }
        self.balls.clear();
        Ok(())
    }

    fn land(&mut self, ball: Ball) {
        let (key, index) = (self.key(&ball), self.landed.len());
        self.landed.push(ball);
        self.next.push(index);
        if let Some(slot) = self.slots[key].checked_sub(1) {
            let cell = &mut self.cells[slot as usize];
            self.next[cell.last] = index;
            cell.last = index;
            cell.count += 1;
        } else {
            self.cells.push(Cell { key, first: index, last: index, count: 1 });
            self.slots[key] = self.cells.len() as u32;
        }
    }

    fn note_crossings(&mut self) {
        let key = |ball: &Ball| key_on_board(ball.row, ball.column, self.side, self.flaw);
        let mut waiting = vec![0_u8; self.slots.len()];
        self.crossed = vec![false; self.slots.len()];
        self.balls.iter().for_each(|ball| waiting[key(ball)] += 1);
        for (before, after) in self.balls.iter().zip(&self.landed) {
            waiting[key(before)] -= 1;
            self.crossed[key(after)] |= waiting[key(after)] > 0;
        }
    }

    /// Returns the number of merges.
    fn merge(&mut self) -> Result<usize, Mishap> {
        if self.flaw.order() != Order::Arrival {
            self.cells.sort_unstable_by_key(|cell| cell.key);
        }
        if !matches!(self.flaw, Flaw::NotReset(Stale::SumsEver | Stale::Cell)) {
            self.stale[0] = Sums::default();
        }
        let mut merges = 0;
        for index in 0..self.cells.len() {
            let cell = self.cells[index];
            self.slots[cell.key] = 0;
            let first = self.landed[cell.first];
            let splits = match self.flaw {
                Flaw::CellCapacity(capacity) if cell.count as i64 > capacity => {
                    return Err(Mishap::Crash("an index is out of bounds".to_owned()));
                }
                Flaw::LoneDropped if cell.count == 1 => continue,
                Flaw::LoneSplit => true,
                Flaw::MeetingsWhileMoving if self.crossed[cell.key] => true,
                Flaw::PairsOnly => cell.count == 2,
                Flaw::FirstRowUnmerged if first.row == 0 => false,
                Flaw::LastRowUnmerged if first.row == self.side - 1 => false,
                _ => cell.count > 1,
            };
            let chain = std::iter::successors(Some(cell.first), |&ball| Some(self.next[ball]));
            let met = chain.take(cell.count).map(|ball| self.landed[ball]);
            if splits {
                self.met.clear();
                self.met.extend(met);
                self.split(cell.key);
                merges += 1;
            } else if self.flaw == Flaw::LastColumnKeyAll {
                self.balls.push(misread_key(first, self.side));
            } else {
                self.balls.extend(met);
                if self.flaw == Flaw::NotReset(Stale::Cell) {
                    self.stale[cell.key] = Sums::of(&[first], self.stale[cell.key], self.flaw);
                }
            }
        }
        self.cells.clear();
        Ok(merges)
    }

    fn split(&mut self, key: usize) {
        let stale = &mut self.stale[if self.flaw == Flaw::NotReset(Stale::Cell) { key } else { 0 }];
        *stale = Sums::of(&self.met, *stale, self.flaw);
        let start = self.balls.len();
        for part in stale.split(&self.met, self.side, self.flaw).into_iter().flatten() {
            self.balls.push(Ball { id: self.next_id, ..part });
            self.next_id += 1;
        }
        if let Some(events) = &mut self.events {
            events.push(Event::Merge {
                met: self.met.iter().map(Ball::piece).collect(),
                parts: self.balls[start..].iter().map(Ball::piece).collect(),
            });
        }
    }

    fn total(&self) -> i64 {
        let counted = self.balls.iter().filter(|ball| match self.flaw {
            Flaw::FirstColumnUncounted => ball.column > 0,
            Flaw::LastColumnUncounted => ball.column < self.side - 1,
            _ => true,
        });
        let total = counted.map(|ball| ball.mass).sum();
        if self.flaw == Flaw::TotalShort { (total as i16).into() } else { total }
    }

    fn show(&mut self, watcher: &mut Watcher) {
        if let Some(watcher) = watcher {
            watcher(Round {
                events: self.events.replace(Vec::new()).unwrap_or_default(),
                pieces: self.balls.iter().map(Ball::piece).collect(),
                total: self.total(),
            });
        }
    }
}

fn key_on_board(row: i32, column: i32, side: i32, flaw: Flaw) -> usize {
    (match flaw {
        Flaw::KeyTimesTen => row * 10 + column,
        Flaw::KeyJoined => digits_joined(row + 1, column + 1),
        _ => row * side + column,
    }) as usize
}
