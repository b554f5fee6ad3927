//! Learning which inputs a slow reference can answer in time.
//!
//! A brute force is slow because an input is long, or because its sizes or its values are large.
//! Each is tracked, and only an input that outweighs a slow one in all three is not tried.

use std::time::{Duration, Instant};

use super::Case;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    /// Numbers and letters.
    length: u128,
    /// The sum of the size variables.
    sizes: u128,
    /// Digits of the longest number.
    digits: usize,
}

impl Weight {
    pub fn of(case: &Case) -> Self {
        const LONGEST_NUMBER: usize = 19;
        let sizes = case.parsed.as_ref().map_or(0, |input| input.measure().sizes);
        let mut weight = Self { length: 0, sizes, digits: 0 };
        for token in case.text.split_ascii_whitespace() {
            let is_number = token.len() <= LONGEST_NUMBER && token.parse::<f64>().is_ok();
            weight.length += if is_number { 1 } else { token.len() as u128 };
            if is_number {
                weight.digits = weight.digits.max(token.len());
            }
        }
        weight
    }

    fn covers(self, other: Self) -> bool {
        self.length >= other.length && self.sizes >= other.sizes && self.digits >= other.digits
    }

    fn parts(self) -> [u128; 3] {
        [self.length, self.sizes, self.digits as u128]
    }

    fn a_little_more(self) -> Self {
        let more = |amount: u128| amount.saturating_add(amount / 4 + 2);
        Self { length: more(self.length), sizes: more(self.sizes), ..self }
    }
}

pub struct Reach {
    started: Instant,
    /// The heaviest inputs answered and the lightest given up on; none covers another.
    answered: Vec<Weight>,
    too_slow: Vec<Weight>,
    fastest: Option<Duration>,
    wasted: Duration,
    longest_answered: Option<((u128, u128), String)>,
}

impl Reach {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            answered: Vec::new(),
            too_slow: Vec::new(),
            fastest: None,
            wasted: Duration::ZERO,
            longest_answered: None,
        }
    }

    pub fn is_known_slow(&self, weight: Weight) -> bool {
        self.too_slow.iter().any(|&slow| weight.covers(slow))
    }

    /// Inputs far from anything answered are tried only while little time has gone to waste.
    pub fn is_worth_trying(&self, weight: Weight) -> bool {
        let is_near = |known: &Weight| known.a_little_more().covers(weight);
        !self.is_known_slow(weight)
            && (self.answered.iter().any(is_near)
                || self.too_slow.iter().all(|&slow| self.lacks_the_cause(weight, slow))
                || self.wasted * 4 <= self.started.elapsed())
    }

    /// Whether `weight` is within what was answered in some respect in which `slow` went beyond it.
    fn lacks_the_cause(&self, weight: Weight, slow: Weight) -> bool {
        (0..3).any(|part| {
            let most = self.answered.iter().map(|known| known.parts()[part]).max();
            most.is_some_and(|most| weight.parts()[part] <= most && most < slow.parts()[part])
        })
    }

    /// How long to wait for a generated input, given the most that any may take.
    pub fn patience(&self, weight: Weight, most: Duration) -> Duration {
        let usual = Duration::from_millis(if weight.length < 300 { 500 } else { 2000 });
        self.fastest.map_or(most, |fastest| usual.max(fastest * 5).min(most))
    }

    pub fn record_answer(&mut self, case: &Case, weight: Weight, took: Duration) {
        self.fastest = Some(self.fastest.map_or(took, |fastest| fastest.min(took)));
        if !self.answered.iter().any(|known| known.covers(weight)) {
            self.answered.retain(|&known| !weight.covers(known));
            self.answered.push(weight);
        }
        let rank = (weight.length, weight.sizes);
        if self.longest_answered.as_ref().is_none_or(|&(longest, _)| longest < rank) {
            self.longest_answered = Some((rank, case.size()));
        }
    }

    pub fn record_too_slow(&mut self, weight: Weight, took: Duration) {
        self.wasted += took;
        if !self.is_known_slow(weight) {
            self.too_slow.retain(|slow| !slow.covers(weight));
            self.too_slow.push(weight);
        }
    }

    /// The size of the longest input answered, once some input has proved too much.
    pub fn limit(&self) -> Option<&str> {
        let (_, size) = self.longest_answered.as_ref()?;
        (!self.too_slow.is_empty()).then_some(size)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Origin;
    use super::*;

    fn case(text: &str) -> Case {
        Case::unparsed(text.to_owned(), Origin::Given(String::new()))
    }

    #[test]
    fn a_time_out_on_large_values_does_not_rule_out_long_inputs_of_small_ones() {
        let mut reach = Reach::new();
        let long = case("1 2 3 4 5 6 7 8 9");
        reach.record_answer(&long, Weight::of(&long), Duration::from_millis(1));
        reach.record_too_slow(Weight::of(&case("1 1000000000")), Duration::from_secs(3600));
        assert!(reach.is_worth_trying(Weight::of(&case("1 2 3 4 5 6 7 8 9 1"))));
        assert!(!reach.is_worth_trying(Weight::of(&case("1 2 2000000000"))));
        assert!(reach.is_worth_trying(Weight::of(&case(&"1 ".repeat(500)))));
        assert!(!reach.is_worth_trying(Weight::of(&case("100000000"))));
        assert_eq!(reach.limit(), Some("17 bytes"));
    }

    #[test]
    fn a_time_out_on_many_rows_does_not_rule_out_few_rows_under_a_large_size() {
        let mut reach = Reach::new();
        let weight = |length, sizes| Weight { length, sizes, digits: 6 };
        let hour = Duration::from_secs(3600);
        reach.record_answer(&case("1"), weight(30, 50), Duration::from_millis(1));
        reach.record_too_slow(weight(60, 40), hour);
        assert!(reach.is_worth_trying(weight(6, 100_002)));
        assert!(!reach.is_worth_trying(weight(50, 100_030)));

        reach.record_too_slow(weight(6, 100_002), hour);
        assert!(!reach.is_worth_trying(weight(4, 50_000)));
    }
}
