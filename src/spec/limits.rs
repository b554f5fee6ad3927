//! The stated limits on a spec and on its inputs.

pub(super) const SPEC_BYTES: usize = 64 * 1024;
/// Blocks within blocks.
pub(super) const NESTING: usize = 8;
/// Numbers, names and parentheses in one expression.
pub(super) const EXPRESSION_TERMS: usize = 64;
/// Names, with one more for each string, `one of`, `until` and aggregate.
pub(super) const VARIABLES: usize = 200;
/// Blocks, arrays, strings and branches.
pub(super) const SCOPES: usize = 64;
pub(super) const COMPARISONS: usize = 1000;
/// Letters that one pattern allows.
pub(super) const ALPHABET: usize = 20_000;
/// Classes and literals in one pattern.
pub(super) const PATTERN_PIECES: usize = 200;
pub(super) const DECIMALS: u32 = 18;
/// No value may be further from zero, which leaves room to add values in 128 bits.
pub(super) const MAGNITUDE: i128 = 10i128.pow(36);
/// Occurrences of one variable in an input that is read.
pub(super) const ROWS: usize = 50_000_000;
