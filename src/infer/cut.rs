//! Removes positions from a dimension, and mends whatever counted them or pointed at them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::formula::{Form, SAME};
use super::grammar::{Extent, Item, Items};
use super::table::{Cell, Edit};
use super::view::{Dimension, View};

/// What becomes of the numbers that point into the dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mend {
    /// Nothing: they only looked like pointers.
    Leave,
    /// A row that points at a removed position goes too: the sharks on a cropped board.
    DropRows,
    /// A removed vertex merges into a neighbour, so that trees stay trees and paths survive.
    Contract,
    /// A pointer moves to the position before: the ends of a range.
    Slide,
    /// A pointer moves on to where the removed entry pointed: parent arrays and cycles.
    Follow,
    /// The remaining entries are replaced by their ranks: permutations.
    Rank,
}

impl Mend {
    pub const ALL: [Self; 6] =
        [Self::DropRows, Self::Contract, Self::Slide, Self::Leave, Self::Follow, Self::Rank];
}

/// Positions from 0, as sorted ranges that do not overlap.
pub(super) struct Positions(Vec<Range<usize>>);

impl Positions {
    pub fn within(range: Range<usize>) -> Self {
        Self(vec![range])
    }

    pub fn all_but(kept: Range<usize>, len: usize) -> Self {
        Self(vec![0..kept.start, kept.end..len])
    }

    pub fn of(sorted: impl IntoIterator<Item = usize>) -> Self {
        Self(sorted.into_iter().map(|at| at..at + 1).collect())
    }

    fn contains(&self, position: usize) -> bool {
        let index = self.0.partition_point(|range| range.end <= position);
        (self.0.get(index)).is_some_and(|range| range.contains(&position))
    }

    /// How many of them lie below `position`.
    fn below(&self, position: usize) -> usize {
        let part = |range: &Range<usize>| range.end.min(position).saturating_sub(range.start);
        self.0.iter().map(part).sum()
    }
}

/// A cell that points at a position of the dimension.
#[derive(Clone, Copy)]
struct Pointer {
    cell: Cell,
    base: i128,
    position: usize,
    /// The row or entry that could go with it.
    item: Option<Item>,
}

/// The input without those positions. `None` where this mend has nothing of its own to offer.
pub(super) fn cut(view: &View, along: &Dimension, gone: &Positions, mend: Mend) -> Option<String> {
    // Validators often let an empty word or line through by oversight, and programs then disagree.
    let leaves_a_blank = along.counter.is_none()
        && gone.below(along.len) == along.len
        && !matches!(view.extents[along.extents[0]].items, Items::Lines(_));
    if leaves_a_blank || (along.pointers.is_empty() && mend != Mend::Leave) {
        return None;
    }
    let mut cut =
        Cut { view, along, gone, pointers: pointers(view, along), edit: view.table.edit() };
    let (targets, doomed) = match mend {
        Mend::Leave | Mend::Slide | Mend::Rank => Default::default(),
        Mend::DropRows => (BTreeMap::new(), cut.rows_that_point_at_the_gone()),
        Mend::Follow => (cut.followed()?, BTreeSet::new()),
        Mend::Contract => cut.contracted()?,
    };
    cut.remove(along, gone, &doomed);
    cut.remove_dependent(&doomed);
    if mend != Mend::Leave {
        cut.renumber(&targets);
    }
    if mend == Mend::Rank {
        cut.rank()?;
    }
    Some(cut.edit.text())
}

fn pointers(view: &View, dimension: &Dimension) -> Vec<Pointer> {
    let pointer = |&(cell, base): &(Cell, i128)| {
        let position = usize::try_from(view.table.integer(cell)? - base).ok()?;
        let is_inner = |item: &Item| Some(view.extents[item.extent].first_cell) > dimension.counter;
        (position < dimension.len).then_some(Pointer {
            cell,
            base,
            position,
            item: view.owner(cell).filter(is_inner),
        })
    };
    dimension.pointers.iter().filter_map(pointer).collect()
}

/// For removed positions, the kept ones that take their place.
type Targets = BTreeMap<usize, usize>;

struct Cut<'a> {
    view: &'a View<'a>,
    along: &'a Dimension,
    gone: &'a Positions,
    pointers: Vec<Pointer>,
    edit: Edit<'a>,
}

impl Cut<'_> {
    fn rows_that_point_at_the_gone(&self) -> BTreeSet<Item> {
        (self.pointers.iter())
            .filter(|pointer| self.gone.contains(pointer.position))
            .filter_map(|pointer| pointer.item)
            .collect()
    }

    /// The pointers of each row or entry.
    fn items(&self) -> impl Iterator<Item = (Item, &[Pointer])> {
        (self.pointers)
            .chunk_by(|first, second| first.item == second.item)
            .filter_map(|pointers| Some((pointers[0].item?, pointers)))
    }

    fn followed(&self) -> Option<Targets> {
        let mut next = BTreeMap::new();
        for (item, pointers) in self.items() {
            let extent = &self.view.extents[item.extent];
            if let [Some(position), _] = self.positions_of(self.along, extent, item.index) {
                next.entry(position).or_insert(pointers[0].position);
            }
        }
        let mut targets = Targets::new();
        let starts: Vec<usize> = next.keys().copied().collect();
        for start in starts {
            // Taking each step out of `next` ends the walk on a cycle, and keeps it linear.
            let (mut path, mut at) = (Vec::new(), start);
            while self.gone.contains(at)
                && let Some(step) = next.remove(&at)
            {
                path.push(at);
                at = step;
            }
            let end = targets.get(&at).copied().unwrap_or(at);
            targets.extend(path.into_iter().map(|position| (position, end)));
        }
        (!targets.is_empty()).then_some(targets)
    }

    /// Where removed vertices merge to, and the edges that this turns into loops or twins.
    fn contracted(&self) -> Option<(Targets, BTreeSet<Item>)> {
        let edges: Vec<(Item, usize, usize)> = (self.items())
            .filter_map(|(item, ends)| Some((item, ends[0].position, ends.get(1)?.position)))
            .collect();
        // Later lists of pairs are queries, which follow the merging but do not guide it.
        let graph = edges.first()?.0.extent;
        let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &(_, from, to) in edges.iter().filter(|(item, ..)| item.extent == graph) {
            neighbours.entry(from).or_default().push(to);
            neighbours.entry(to).or_default().push(from);
        }
        let mut targets = Targets::new();
        let kept = (neighbours.keys()).filter(|&&vertex| !self.gone.contains(vertex));
        let mut queue: VecDeque<_> = kept.map(|&vertex| (vertex, vertex)).collect();
        while let Some((vertex, target)) = queue.pop_front() {
            for &neighbour in &neighbours[&vertex] {
                if self.gone.contains(neighbour) && !targets.contains_key(&neighbour) {
                    targets.insert(neighbour, target);
                    queue.push_back((neighbour, target));
                }
            }
        }
        let merged = |vertex| targets.get(&vertex).copied().unwrap_or(vertex);
        let pair = |from: usize, to: usize| (from.min(to), from.max(to));
        let (moved, still): (Vec<_>, Vec<_>) = (edges.iter())
            .filter(|(item, ..)| item.extent == graph)
            .partition(|&&(_, from, to)| self.gone.contains(from) || self.gone.contains(to));
        let mut present: BTreeSet<_> = still.iter().map(|&&(_, from, to)| pair(from, to)).collect();
        let doomed = moved.into_iter().filter(|&&(_, from, to)| {
            let (from, to) = (merged(from), merged(to));
            from == to || self.gone.contains(from) || !present.insert(pair(from, to))
        });
        let doomed = doomed.map(|(item, ..)| *item).collect();
        Some((targets, doomed))
    }

    fn renumber(&mut self, targets: &Targets) {
        for pointer in &self.pointers {
            let position = *targets.get(&pointer.position).unwrap_or(&pointer.position);
            let renumbered = position.saturating_sub(self.gone.below(position + 1));
            if renumbered != pointer.position {
                (self.edit).set(pointer.cell, renumbered as i128 + pointer.base);
            }
        }
    }

    fn rank(&mut self) -> Option<()> {
        let mut arrays: BTreeMap<usize, Vec<&Pointer>> = BTreeMap::new();
        for pointer in (self.pointers.iter()).filter(|pointer| self.edit.keeps(pointer.cell)) {
            if let Some(item) = pointer.item
                && self.along.extents.binary_search(&item.extent).is_ok()
            {
                arrays.entry(item.extent).or_default().push(pointer);
            }
        }
        for entries in arrays.values_mut() {
            entries.sort_by_key(|pointer| pointer.position);
            let ties = entries.chunk_by(|first, second| first.position == second.position);
            for (rank, tie) in (0..).zip(ties) {
                (tie.iter()).for_each(|pointer| self.edit.set(pointer.cell, rank + pointer.base));
            }
        }
        (!arrays.is_empty()).then_some(())
    }

    /// Removes doomed rows of other lists, and lowers the counts of those lists.
    fn remove_dependent(&mut self, doomed: &BTreeSet<Item>) {
        let mut by_counter: BTreeMap<Cell, BTreeSet<usize>> = BTreeMap::new();
        for item in doomed {
            let extent = &self.view.extents[item.extent];
            match extent.length {
                None => self.drop_items(extent, |index| index == item.index),
                Some(length) if length.form == SAME && Some(length.first) != self.along.counter => {
                    (by_counter.entry(length.first).or_default()).insert(item.index);
                }
                Some(_) => {}
            }
        }
        for (counter, positions) in by_counter {
            if let Some(dimension) = self.view.dimension_of(counter) {
                self.remove(dimension, &Positions::of(positions), &BTreeSet::new());
            }
        }
    }

    /// Lowers a count and shortens its extents to match, by their doomed items if they have any.
    fn remove(&mut self, dimension: &Dimension, gone: &Positions, doomed: &BTreeSet<Item>) {
        let left = dimension.len - gone.below(dimension.len);
        if let Some(counter) = dimension.counter {
            self.edit.set(counter, left);
        }
        for &id in &dimension.extents {
            let extent = &self.view.extents[id];
            let item = |index| Item { extent: id, index };
            let has_doomed = doomed.range(item(0)..item(usize::MAX)).next().is_some();
            let goes = |index| {
                if has_doomed {
                    return doomed.contains(&item(index));
                }
                let positions = self.positions_of(dimension, extent, index);
                positions.into_iter().flatten().any(|at| gone.contains(at))
            };
            let mut dropped: Vec<bool> = (0..extent.len()).map(goes).collect();
            if let Some(length) = extent.length {
                let wanted = length.value(|cell| self.edit.get(cell).parse().ok());
                let from_front = matches!(length.form, Form::Linear { .. });
                keep_exactly(&mut dropped, wanted.unwrap_or(0), from_front);
            }
            self.drop_items(extent, |index| dropped[index]);
        }
    }

    /// The positions of `dimension` that an item of `extent` belongs to.
    fn positions_of(
        &self,
        dimension: &Dimension,
        extent: &Extent,
        item: usize,
    ) -> [Option<usize>; 2] {
        let (Some(length), Some(counter)) = (extent.length, dimension.counter) else {
            return [dimension.counter.is_none().then_some(item), None];
        };
        let size = |cell| self.view.table.count(cell).unwrap_or(0);
        length.positions(counter, item, (size(length.first), size(length.second)))
    }

    fn drop_items(&mut self, extent: &Extent, goes: impl Fn(usize) -> bool) {
        let going = (0..extent.len()).filter(|&index| goes(index));
        match &extent.items {
            Items::Lines(bounds) => {
                going.for_each(|index| self.edit.drop_lines(bounds[index]..bounds[index + 1]));
            }
            Items::Tokens(_) => {
                going.for_each(|index| self.edit.drop_cell(extent.first_cell + index));
            }
            Items::Characters(_) => {
                let characters = self.view.table.tokens[extent.first_cell].chars().enumerate();
                let kept = characters.filter(|(index, _)| !goes(*index));
                let kept: String = kept.map(|(_, character)| character).collect();
                self.edit.set(extent.first_cell, kept);
            }
        }
    }
}

/// Drops or restores items at one end until `wanted` are left.
fn keep_exactly(dropped: &mut [bool], wanted: usize, from_front: bool) {
    let kept = dropped.iter().filter(|&&gone| !gone).count();
    let restores = kept < wanted;
    let mut changeable: Vec<_> = (dropped.iter_mut()).filter(|gone| **gone == restores).collect();
    if !from_front {
        changeable.reverse();
    }
    for gone in changeable.into_iter().take(kept.abs_diff(wanted)) {
        *gone = !restores;
    }
}
