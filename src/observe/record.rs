//! What one run showed, and the record in which the probes of every language write it down.
//!
//! A record is a row of cells, each seven little-endian 64-bit numbers. The first of them says
//! what the cell holds:
//!
//! | | | | | | | |
//! |---|---|---|---|---|---|---|
//! | 1, the first cell | steps | cut short | overflowed | | | |
//! | 2, a block | site | count | | | | |
//! | 3, a comparison | site | less | equal | greater | left | right |
//! | 4, two texts | site | unequal | equal | | left length | right length |
//! | 5, arithmetic | site | highest | its type's limit | | | |
//! | 6, an index | site | highest | | | | |
//!
//! Two cells of bytes follow a cell of texts. The program could write anything there, so a record
//! is only ever a hint.

const WORDS: usize = 7;
const CELL: usize = WORDS * size_of::<i64>();
/// More than the probes write. It bounds what a record can make us keep.
const MOST_CELLS: usize = 1 << 16;

/// Names a place in one build of a program.
pub(crate) type Site = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Observation {
    /// Blocks entered, and the elements that library calls went over.
    pub steps: u64,
    /// The run was stopped at its limit of steps.
    pub cut_short: bool,
    /// Signed arithmetic left its type's range.
    pub overflowed: bool,
    /// The straight runs of code that were entered, and how often.
    pub blocks: Vec<(Site, u64)>,
    pub comparisons: Vec<Comparison>,
    pub texts: Vec<TextComparison>,
    pub peaks: Vec<Peak>,
}

impl Observation {
    pub(crate) fn comparison(&self, site: Site) -> Option<&Comparison> {
        self.comparisons.iter().find(|each| each.site == site)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub site: Site,
    /// How often the left side was less, equal and greater.
    pub outcomes: [u64; 3],
    /// The sides when they were closest without being equal.
    pub nearest: Option<[i64; 2]>,
}

impl Comparison {
    pub(crate) fn times_equal(&self) -> u64 {
        self.outcomes[1]
    }
}

/// A test whether two strings are equal, or whether one occurs in the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextComparison {
    pub site: Site,
    pub matches: u64,
    /// The beginnings of the last two that did not match.
    pub mismatch: Option<[String; 2]>,
}

/// The highest value seen at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Peak {
    pub site: Site,
    pub kind: PeakKind,
    pub highest: i64,
    /// Of arithmetic: the highest value of its type.
    pub limit: Option<i64>,
}

impl Peak {
    pub(crate) fn has_overflowed(&self) -> bool {
        self.kind == PeakKind::Arithmetic && self.highest == i64::MAX
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PeakKind {
    /// The result of fixed-width arithmetic, without its sign.
    Arithmetic,
    /// An index less its array's length; in C, an address within a global array.
    Index,
}

/// `None` unless the probes finished a record.
pub(super) fn read(record: &[u8]) -> Option<Observation> {
    let mut cells = record.as_chunks::<CELL>().0.iter().take(MOST_CELLS);
    let [1, steps, cut_short, overflowed, ..] = words(cells.next()?) else {
        return None;
    };
    let mut seen = Observation {
        steps: steps.unsigned_abs(),
        cut_short: cut_short != 0,
        overflowed: overflowed != 0,
        ..Observation::default()
    };
    while let Some(cell) = cells.next() {
        let [kind, site, first, second, third, left, right] = words(cell);
        let (site, counts) = (site as Site, [first, second, third].map(i64::unsigned_abs));
        match kind {
            2 => seen.blocks.push((site, counts[0])),
            3 => {
                let nearest = (left != right).then_some([left, right]);
                seen.comparisons.push(Comparison { site, outcomes: counts, nearest });
            }
            4 => {
                let sides = [text(cells.next()?, left), text(cells.next()?, right)];
                let mismatch = (counts[0] > 0).then_some(sides);
                seen.texts.push(TextComparison { site, matches: counts[1], mismatch });
            }
            5 => {
                let (kind, limit) = (PeakKind::Arithmetic, Some(second));
                seen.peaks.push(Peak { site, kind, highest: first, limit });
            }
            6 => seen.peaks.push(Peak { site, kind: PeakKind::Index, highest: first, limit: None }),
            _ => return None,
        }
    }
    Some(seen)
}

fn words(cell: &[u8; CELL]) -> [i64; WORDS] {
    std::array::from_fn(|word| i64::from_le_bytes(cell.as_chunks().0[word]))
}

fn text(cell: &[u8; CELL], length: i64) -> String {
    String::from_utf8_lossy(&cell[..length.clamp(0, CELL as i64) as usize]).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(cells: &[[i64; WORDS]]) -> Vec<u8> {
        cells.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    #[test]
    fn a_record_that_is_missing_cut_off_or_garbled_is_no_observation() {
        let header = [1, 9, 0, 0, 0, 0, 0];
        assert_eq!(read(&record(&[header])).unwrap().steps, 9);
        assert_eq!(read(&1000i64.to_le_bytes()), None);
        assert_eq!(read(&record(&[header, [4, 0, 1, 0, 0, 99, -5]])), None);
        assert_eq!(read(&record(&[header, [77, 0, 0, 0, 0, 0, 0]])), None);
    }
}
