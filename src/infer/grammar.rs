//! A guess at a format, and the reading of an input by it.

use std::ops::Range;

use super::formula::{Form, Formula};
use super::table::{Cell, Table};

/// Only so many tokens at the start of a row can count or bound others.
pub(super) const SLOTS_PER_ROW: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grammar(pub Vec<Node>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Row(Row),
    Repeat(Count, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Count {
    Of(Formula),
    Times(usize),
    /// Up to and including a line such as `0 0`.
    Until(String),
    UntilEnd,
}

/// A line: some single tokens, then perhaps an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub id: usize,
    pub singles: usize,
    pub tail: Tail,
    /// The first token says what the others mean, as in a list of queries.
    pub tagged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tail {
    None,
    Counted(Formula),
    Free,
}

/// Names the tokens that play one role, across rows, cases and inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Column {
    row: usize,
    tag: u64,
    place: usize,
}

/// What a grammar finds in one input.
#[derive(Default)]
pub(super) struct Reading {
    /// One for each cell; a terminator has none.
    pub roles: Vec<Option<Role>>,
    pub extents: Vec<Extent>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy)]
pub(super) struct Role {
    pub column: Column,
    pub owner: Option<Item>,
}

/// The innermost repeated thing that a cell is part of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Item {
    pub extent: usize,
    pub index: usize,
}

/// A run of like things, whose number the formula gives if there is one.
pub(super) struct Extent {
    pub length: Option<Formula>,
    pub first_cell: Cell,
    pub items: Items,
}

pub(super) enum Items {
    /// The first line of each item, and then the line after the last.
    Lines(Vec<usize>),
    Tokens(usize),
    Characters(usize),
}

/// A single token that may count or bound what follows it.
pub(super) struct Variable {
    pub cell: Cell,
    /// The rest of its case, or of the input.
    pub scope: Range<Cell>,
}

impl Extent {
    pub fn len(&self) -> usize {
        match &self.items {
            Items::Lines(bounds) => bounds.len() - 1,
            Items::Tokens(count) | Items::Characters(count) => *count,
        }
    }
}

impl Row {
    pub fn slot(&self, place: usize) -> usize {
        self.id * SLOTS_PER_ROW + place
    }

    fn column(&self, tokens: &[&str], place: usize) -> Column {
        let stride = match self.tail {
            Tail::Counted(Formula { form: Form::Linear { times, .. }, .. }) => times,
            _ => 1,
        };
        let hash = |hash: u64, byte| hash.wrapping_mul(257).wrapping_add(u64::from(byte));
        Column {
            row: self.id,
            tag: if self.tagged && place > 0 { tokens[0].bytes().fold(1, hash) } else { 0 },
            place: match place.checked_sub(self.singles) {
                Some(index) if !self.tagged => self.singles + index % stride,
                _ => place,
            },
        }
    }
}

impl Grammar {
    /// If the grammar fits the input: how many of its lines have a width that nothing explains.
    pub fn loose_lines(&self, table: &Table) -> Option<usize> {
        let mut cursor = Cursor::new(table);
        cursor.read(&self.0, None, &mut None)?;
        (cursor.remaining() == 0).then_some(cursor.loose_lines)
    }

    pub fn read(&self, table: &Table) -> Option<Reading> {
        let mut cursor = Cursor::new(table);
        let mut reading = Some(Reading::default());
        cursor.read(&self.0, None, &mut reading)?;
        let mut reading = reading.filter(|_| cursor.remaining() == 0)?;
        reading.variables.sort_by_key(|variable| variable.cell);
        Some(reading)
    }
}

/// A place in an input, with the numbers read so far.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub table: &'a Table<'a>,
    pub line: usize,
    /// Where each row was last read, by its id.
    rows: Vec<Cell>,
    loose_lines: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        Self { table, line: 0, rows: Vec::new(), loose_lines: 0 }
    }

    pub fn remaining(&self) -> usize {
        self.table.lines() - self.line
    }

    pub fn slot_value(&self, slot: usize) -> Option<usize> {
        self.table.count(self.cell_of(slot))
    }

    pub fn evaluate(&self, formula: Formula) -> Option<usize> {
        formula.value(|slot| self.slot_value(slot))
    }

    pub fn is_at(&self, terminator: &str) -> bool {
        self.remaining() > 0
            && (self.table.line(self.line).iter().copied()).eq(terminator.split(' '))
    }

    /// Moves past `node`, if the input has it here.
    pub fn skip(&mut self, node: &Node) -> Option<()> {
        self.read(std::slice::from_ref(node), None, &mut None)
    }

    fn cell_of(&self, slot: usize) -> Cell {
        self.rows[slot / SLOTS_PER_ROW] + slot % SLOTS_PER_ROW
    }

    fn read(
        &mut self,
        nodes: &[Node],
        owner: Option<Item>,
        out: &mut Option<Reading>,
    ) -> Option<()> {
        let mut singles = Vec::new();
        for node in nodes {
            match node {
                Node::Row(row) => {
                    let start = self.table.start_of(self.line);
                    self.read_row(row, owner, out)?;
                    if out.is_some() {
                        singles.extend(start..start + row.singles.min(SLOTS_PER_ROW));
                    }
                }
                Node::Repeat(count, body) => self.read_repeat(count, body, out)?,
            }
        }
        if let Some(reading) = out {
            let end = self.table.start_of(self.line);
            let variables = singles.into_iter().map(|cell| Variable { cell, scope: cell + 1..end });
            reading.variables.extend(variables);
        }
        Some(())
    }

    fn read_row(
        &mut self,
        row: &Row,
        owner: Option<Item>,
        out: &mut Option<Reading>,
    ) -> Option<()> {
        let start = self.table.start_of(self.line);
        let tokens = match self.remaining() {
            0 => &[],
            _ => self.table.line(self.line),
        };
        let in_tail = tokens.len().checked_sub(row.singles)?;
        self.rows.resize(self.rows.len().max(row.id + 1), 0);
        self.rows[row.id] = start;
        let (wanted, length) = match row.tail {
            Tail::None => (0, None),
            Tail::Counted(formula) => (self.evaluate(formula)?, Some(formula)),
            Tail::Free if self.remaining() == 0 => return None,
            Tail::Free => (in_tail, None),
        };
        // Formats differ on whether an empty array, or the gap after the last case, has its line.
        if row.singles + wanted == 0 && (in_tail > 0 || self.remaining() == 0) {
            return Some(());
        }
        if wanted != in_tail {
            return None;
        }
        self.line += 1;
        self.loose_lines += usize::from(row.tail == Tail::Free && !row.tagged);
        let Some(reading) = out else {
            return Some(());
        };
        let has_array = row.tail != Tail::None && !row.tagged;
        let extent = reading.extents.len();
        reading.roles.extend((0..tokens.len()).map(|place| {
            let index = place.checked_sub(row.singles).filter(|_| has_array);
            Some(Role {
                column: row.column(tokens, place),
                owner: index.map(|index| Item { extent, index }).or(owner),
            })
        }));
        if has_array {
            reading.extents.push(Extent {
                length: length.map(|formula| formula.map(|slot| self.cell_of(slot))),
                first_cell: start + row.singles,
                items: Items::Tokens(in_tail),
            });
        }
        Some(())
    }

    fn read_repeat(
        &mut self,
        count: &Count,
        body: &[Node],
        out: &mut Option<Reading>,
    ) -> Option<()> {
        let (wanted, length) = match count {
            Count::Of(formula) => (self.evaluate(*formula)?, Some(*formula)),
            Count::Times(times) => (*times, None),
            Count::Until(_) | Count::UntilEnd => (0, None),
        };
        let extent = out.as_mut().map_or(0, |reading| {
            reading.extents.push(Extent {
                length: length.map(|formula| formula.map(|slot| self.cell_of(slot))),
                first_cell: self.table.start_of(self.line),
                items: Items::Lines(Vec::new()),
            });
            reading.extents.len() - 1
        });
        let mut bounds = vec![self.line];
        for index in 0.. {
            let is_over = match count {
                Count::Of(_) | Count::Times(_) => index == wanted,
                Count::Until(terminator) => self.is_at(terminator),
                Count::UntilEnd => self.remaining() == 0,
            };
            if is_over {
                break;
            }
            self.read(body, Some(Item { extent, index }), out)?;
            if self.line == bounds[index] {
                return None;
            }
            bounds.push(self.line);
        }
        self.line += usize::from(matches!(count, Count::Until(_)));
        if let Some(reading) = out {
            reading.extents[extent].items = Items::Lines(bounds);
            (reading.roles).resize(self.table.start_of(self.line), None);
        }
        Some(())
    }
}
