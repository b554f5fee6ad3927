//! Names the catalogue faults that a wrong solution cannot be told apart from.

mod probes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::builtin::{Builtin, Fault, Mishap};
use probes::Probes;

/// How many inputs a fault must match on.
const INPUTS: usize = 260;
/// How many of them it must get wrong. Fewer could be chance.
const LEAST_WRONG: usize = 8;
/// Beyond this an answer has run away, and what a program prints depends on its integers' width.
const RUNAWAY_ANSWER: i64 = 10_000_000;

/// A fault that the solution answers like on all of `inputs`, `wrong` of them wrongly.
pub(crate) struct Diagnosis {
    pub fault: &'static Fault,
    pub inputs: usize,
    pub wrong: usize,
}

pub(crate) enum Answer {
    Printed(String),
    Crashed,
    /// There is no time left, so nothing is named.
    Stop,
}

/// `failing` holds valid inputs on which the solution is known to fail, the smallest first.
pub(crate) fn diagnose(
    builtin: &'static Builtin,
    failing: &[&str],
    seed: u64,
    run: &mut dyn FnMut(&str) -> Answer,
) -> Vec<Diagnosis> {
    let mut inquiry = Inquiry {
        builtin,
        run,
        suspects: builtin.faults.iter().collect(),
        asked: HashSet::new(),
        wrong: 0,
    };
    if inquiry.conduct(failing, seed).is_none() || inquiry.wrong < LEAST_WRONG {
        return Vec::new();
    }
    let (inputs, wrong) = (inquiry.asked.len(), inquiry.wrong);
    let suspects = inquiry.suspects.into_iter();
    suspects.map(|fault| Diagnosis { fault, inputs, wrong }).collect()
}

struct Inquiry<'a> {
    builtin: &'static Builtin,
    run: &'a mut dyn FnMut(&str) -> Answer,
    /// The faults that have matched so far.
    suspects: Vec<&'static Fault>,
    asked: HashSet<String>,
    wrong: usize,
}

impl Inquiry<'_> {
    /// `None` as soon as there is nothing left to name.
    fn conduct(&mut self, failing: &[&str], seed: u64) -> Option<()> {
        // Whatever it costs: no fault may be named that does not explain the counterexample.
        if let Some(&smallest) = failing.first() {
            self.ask(smallest.to_owned())?;
        }
        let mut probes = Probes::new(self.builtin, failing, seed);
        for input in probes.opening() {
            self.ask(input)?;
        }
        for rival in self.builtin.faults {
            if let Some(input) = probes.exposing(rival, &self.suspects) {
                self.ask(input)?;
            }
        }
        // Half of the rest pin down how the suspects go wrong. The others look for an unknown fault.
        for turn in 0..4 * INPUTS {
            if self.asked.len() >= INPUTS {
                return Some(());
            }
            let revealing =
                if turn % 2 == 0 { probes.revealing(&self.suspects, &self.asked) } else { None };
            self.ask(revealing.unwrap_or_else(|| probes.small_board().text()))?;
        }
        None
    }

    fn ask(&mut self, input: String) -> Option<()> {
        if self.asked.contains(&input) {
            return Some(());
        }
        let predictions: Vec<_> =
            self.suspects.iter().map(|fault| fault.rules.play(&input, None)).collect();
        let runs_away = |prediction: &Result<i64, Mishap>| {
            prediction.as_ref().is_ok_and(|&answer| answer > RUNAWAY_ANSWER)
        };
        if predictions.iter().all(runs_away) {
            return Some(());
        }
        let printed = match (self.run)(&input) {
            Answer::Printed(text) => Some(text),
            Answer::Crashed => None,
            Answer::Stop => return None,
        };
        let printed = printed.as_deref().map(str::trim_end);
        let mut matches = predictions.iter().map(|prediction| match prediction {
            Ok(answer) => printed == Some(&answer.to_string()),
            Err(Mishap::Crash(_)) => printed.is_none(),
            Err(Mishap::Hang) => false,
        });
        self.suspects.retain(|_| matches.next() == Some(true));
        self.wrong += usize::from(printed != Some((self.builtin.tuned)(&input).trim_end()));
        self.asked.insert(input);
        (!self.suspects.is_empty()).then_some(())
    }
}
