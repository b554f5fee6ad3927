//! The two specs' limits as plain code, for where the general engine is too slow.
//!
//! The specs remain the authority: tests hold this file to them.

use super::Builtin;
use super::simulation::Rules;

/// Both ends included.
pub(super) type Limits = (usize, usize);

/// R and C, or N and K.
pub(super) fn of_sizes(sharks: bool) -> [Limits; 2] {
    if sharks { [(2, 100), (2, 100)] } else { [(4, 50), (1, 1000)] }
}

pub(super) fn of_row(sharks: bool, [first, second]: [usize; 2]) -> [Limits; 5] {
    if sharks {
        [(1, first), (1, second), (0, 1000), (1, 4), (1, 10_000)]
    } else {
        [(1, first), (1, first), (1, 1000), (1, 1000), (0, 7)]
    }
}

/// The first line as sizes and a number of rows.
pub(super) fn split_head(sharks: bool, [first, second, third]: [usize; 3]) -> ([usize; 2], usize) {
    if sharks { ([first, second], third) } else { ([first, third], second) }
}

impl Builtin {
    pub(super) fn has_sharks(&self) -> bool {
        matches!(self.rules, Rules::FishingKing(_))
    }

    /// Whether the text is valid and already clean. If not, the spec can clean it or say what is wrong.
    pub fn accepts_as_is(&self, text: &str) -> bool {
        let mut rest = text.as_bytes();
        screen(self.has_sharks(), &mut rest).is_some() && rest.is_empty()
    }
}

fn screen(sharks: bool, rest: &mut &[u8]) -> Option<()> {
    let (sizes, count) = split_head(sharks, line(rest)?);
    within(sizes, of_sizes(sharks))?;
    let limits = of_row(sharks, sizes);
    let [(_, height), (_, width), .., (_, largest)] = limits;
    let (mut cell_taken, mut size_taken) = (vec![false; height * width], vec![false; largest + 1]);
    for _ in 0..count {
        let [row, column, .., size] = within(line(rest)?, limits)?;
        let same_cell = std::mem::replace(&mut cell_taken[(row - 1) * width + column - 1], true);
        if same_cell || (sharks && std::mem::replace(&mut size_taken[size], true)) {
            return None;
        }
    }
    Some(())
}

fn within<const COUNT: usize>(
    values: [usize; COUNT],
    limits: [Limits; COUNT],
) -> Option<[usize; COUNT]> {
    let holds = |(value, (low, high)): (&usize, Limits)| (low..=high).contains(value);
    values.iter().zip(limits).all(holds).then_some(values)
}

/// Numbers of up to five digits without leading zeros, a space between them and a newline after.
fn line<const COUNT: usize>(rest: &mut &[u8]) -> Option<[usize; COUNT]> {
    let mut values = [0; COUNT];
    for (index, value) in values.iter_mut().enumerate() {
        let mut digits = 0;
        while digits < 5 && rest.get(digits)?.is_ascii_digit() {
            *value = *value * 10 + usize::from(rest[digits] - b'0');
            digits += 1;
        }
        if digits == 0 || (digits > 1 && rest[0] == b'0') {
            return None;
        }
        *rest = rest[digits..].strip_prefix(if index + 1 == COUNT { b"\n" } else { b" " })?;
    }
    Some(values)
}
