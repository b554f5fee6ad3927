//! Learning which inputs a slow program can answer in time, without waiting on the others.
//!
//! A brute force is slow because an input is long, or because one of its sizes or its values is
//! large. Each is measured apart. A time-out is blamed on the measures in which the input went
//! beyond everything answered, and only inputs as large in those are held back. A time-out on an
//! input that is smaller in every way than an answered one is a hang, which says nothing of size.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Effort;
use crate::clock::Clock;
use crate::error::Result;
use crate::parallel::lock;
use crate::problem::Case;
use crate::process::{Ending, Limits, Run};
use crate::run::{Executable, Request, part_limits};

/// The first wait for a short input. Most references answer those a hundred times sooner.
const QUICK: Duration = Duration::from_millis(60);
/// The second wait, for an input that is worth a try although ones like it took too long.
const THOROUGH: Duration = Duration::from_millis(500);
const THOROUGH_IF_LONG: Duration = Duration::from_secs(2);
/// Both waits are at least so many times the fastest answer, for programs that start slowly.
const START_UP_FACTOR: u32 = 5;
/// Python takes about this long to read and use one value.
const TIME_PER_VALUE: Duration = Duration::from_micros(5);
/// Before any answer the wait starts here and doubles, since the first input may be one that hangs.
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// A program that has answered nothing after so many waits is asked no more.
const MOST_FIRST_WAITS: u32 = 10;
/// Second waits may waste one part in so many of the time. One that ends in an answer counts as
/// waste for only a part of its time, so that an accepted solution gets to judge full-size inputs.
const THOROUGH_SHARE: u32 = 5;
const ANSWER_DISCOUNT: u32 = 3;
/// Quick tries of inputs that are held back find out when a time-out was blamed wrongly. They may
/// waste this much, and one part in so many of the time.
const FREE_PROBES: Duration = Duration::from_millis(500);
const PROBE_SHARE: u32 = 20;
/// Inputs with the sizes of one that hung are held back after this many hangs more than answers.
const HANGS_OF_A_SHAPE: i64 = 2;
/// Only so many time-outs are kept, which bounds the cost of each decision.
const MOST_TIME_OUTS: usize = 64;

/// The bits of the largest value, the count of numbers and letters, and each size variable.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Measures(Vec<u128>);

impl Measures {
    fn of(case: &Case) -> Self {
        let (mut largest, mut length) = (0, 0);
        for token in case.text.split_ascii_whitespace() {
            let number = token.parse::<f64>().ok().filter(|number| number.abs() < 1e19);
            length += number.map_or(token.len() as u128, |_| 1);
            largest = largest.max(number.map_or(0, |number| number.abs() as u128));
        }
        let bits = u128::from(u128::BITS - largest.leading_zeros());
        let sizes = case.parsed.iter().flat_map(|input| input.sizes());
        Self([bits, length].into_iter().chain(sizes.map(|(_, size)| size.unsigned_abs())).collect())
    }

    fn get(&self, measure: usize) -> u128 {
        self.0.get(measure).copied().unwrap_or(0)
    }

    fn length(&self) -> u128 {
        self.0[1]
    }

    /// All but the values.
    fn shape(&self) -> &[u128] {
        &self.0[1..]
    }

    /// Between inputs of one length, the sizes decide.
    fn is_longer_than(&self, other: &Self) -> bool {
        self.shape() > other.shape()
    }

    fn covers(&self, other: &Self) -> bool {
        other.0.iter().enumerate().all(|(measure, &amount)| self.get(measure) >= amount)
    }
}

/// What is known of the inputs that can be answered within one length of wait.
#[derive(Default)]
struct Frontier {
    /// The largest answered, none of which covers another, and the most of each measure in them.
    answered: Vec<Measures>,
    most: Vec<u128>,
    timed_out: Vec<Measures>,
}

impl Frontier {
    fn has_answered(&self, input: &Measures) -> bool {
        self.answered.iter().any(|known| known.covers(input))
    }

    fn is_beyond(&self, input: &Measures) -> bool {
        self.timed_out.iter().any(|slow| {
            let is_new = |&measure: &usize| slow.0[measure] > *self.most.get(measure).unwrap_or(&0);
            let mut blamed = (0..slow.0.len()).filter(is_new).peekable();
            match blamed.peek() {
                Some(_) => blamed.all(|measure| input.get(measure) >= slow.0[measure]),
                None => input.covers(slow),
            }
        })
    }

    fn record_answer(&mut self, input: &Measures) {
        if !self.has_answered(input) {
            self.answered.retain(|known| !input.covers(known));
            self.answered.push(input.clone());
            self.timed_out.retain(|slow| !input.covers(slow));
            self.most.resize(self.most.len().max(input.0.len()), 0);
            self.most.iter_mut().zip(&input.0).for_each(|(most, &own)| *most = own.max(*most));
        }
    }

    fn record_time_out(&mut self, input: &Measures) {
        if !self.has_answered(input) && !self.timed_out.iter().any(|slow| input.covers(slow)) {
            self.timed_out.retain(|slow| !slow.covers(input));
            self.timed_out.truncate(MOST_TIME_OUTS - 1);
            self.timed_out.insert(0, input.clone());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wait {
    First,
    Quick,
    Thorough,
    Probe,
    Longest,
}

#[derive(Default)]
struct Knowledge {
    started: Option<Duration>,
    fastest: Option<Duration>,
    first_waits: u32,
    quick: Frontier,
    thorough: Frontier,
    /// Hangs less answers, for each shape that has hung.
    hangs: HashMap<Vec<u128>, i64>,
    thorough_time: Duration,
    probe_time: Duration,
    has_given_up: bool,
    longest_answered: Option<(Measures, String)>,
    shortest_given_up: Option<(Measures, Case)>,
}

impl Knowledge {
    fn choose(&self, input: &Measures, effort: Effort, elapsed: Duration) -> Option<Wait> {
        let hangs = self.hangs.get(input.shape()).is_some_and(|&hangs| hangs >= HANGS_OF_A_SHAPE);
        let is_hopeless = hangs || self.thorough.is_beyond(input);
        let has_spare_time = self.thorough_time * THOROUGH_SHARE <= elapsed;
        let may_probe = self.probe_time <= FREE_PROBES + elapsed / PROBE_SHARE;
        match effort {
            Effort::Full => Some(Wait::Longest),
            _ if self.fastest.is_none() && self.first_waits >= MOST_FIRST_WAITS => None,
            Effort::Stored if self.fastest.is_none() || !is_hopeless => Some(Wait::Longest),
            _ if self.fastest.is_none() => Some(Wait::First),
            Effort::Patient if !is_hopeless => Some(Wait::Thorough),
            Effort::Quick if !is_hopeless && !self.quick.is_beyond(input) => Some(Wait::Quick),
            Effort::Quick if !is_hopeless && has_spare_time => Some(Wait::Thorough),
            _ => (may_probe && !hangs).then_some(Wait::Probe),
        }
    }

    fn duration(&self, wait: Wait, input: &Measures) -> Duration {
        let start_up = self.fastest.unwrap_or_default() * START_UP_FACTOR;
        let reading = TIME_PER_VALUE * u32::try_from(input.length()).unwrap_or(u32::MAX);
        match wait {
            Wait::First => FIRST_WAIT * (1 << self.first_waits),
            Wait::Probe => QUICK.max(start_up),
            Wait::Quick => QUICK.max(start_up) + reading,
            Wait::Thorough if reading < QUICK / 10 => THOROUGH.max(start_up * 2),
            Wait::Thorough => THOROUGH_IF_LONG.max(start_up * 2) + reading,
            Wait::Longest => Duration::MAX,
        }
    }

    fn record_answer(&mut self, case: &Case, input: &Measures, took: Duration) {
        self.fastest = Some(self.fastest.map_or(took, |fastest| fastest.min(took)));
        if took <= self.duration(Wait::Quick, input) {
            self.quick.record_answer(input);
        } else {
            self.quick.record_time_out(input);
        }
        self.thorough.record_answer(input);
        if let Some(hangs) = self.hangs.get_mut(input.shape()) {
            *hangs -= 1;
        }
        if self.longest_answered.as_ref().is_none_or(|(longest, _)| input.is_longer_than(longest)) {
            self.longest_answered = Some((input.clone(), case.size()));
        }
    }

    fn record_time_out(&mut self, case: &Case, input: &Measures, wait: Wait) {
        self.first_waits += u32::from(self.fastest.is_none());
        if self.quick.has_answered(input) {
            *self.hangs.entry(input.shape().to_vec()).or_default() += 1;
        }
        self.quick.record_time_out(input);
        if matches!(wait, Wait::Thorough | Wait::Longest) {
            self.thorough.record_time_out(input);
        }
        let is_shorter = |(_, known): &(_, Case)| case.text.len() < known.text.len();
        if case.is_small() && self.shortest_given_up.as_ref().is_none_or(is_shorter) {
            self.shortest_given_up = Some((input.clone(), case.clone()));
        }
    }
}

/// A program that is asked only what it is likely to answer in time.
pub struct Reach {
    pub executable: Executable,
    /// The longest wait for a stored case, and the memory for any.
    limits: Limits,
    clock: Arc<dyn Clock>,
    knowledge: Mutex<Knowledge>,
}

impl Reach {
    pub fn new(executable: Executable, limits: Limits, clock: &Arc<dyn Clock>) -> Self {
        Self { executable, limits, clock: Arc::clone(clock), knowledge: Mutex::default() }
    }

    /// A run that ended by itself, well or not; None if the input is beyond the program's reach.
    pub fn run(&self, case: &Case, effort: Effort, warm: bool) -> Result<Option<Run>> {
        let input = Measures::of(case);
        let (wait, cpu) = {
            let (mut known, now) = (lock(&self.knowledge), self.clock.now());
            let elapsed = now.saturating_sub(*known.started.get_or_insert(now));
            let Some(wait) = known.choose(&input, effort, elapsed) else {
                known.has_given_up = true;
                return Ok(None);
            };
            (wait, known.duration(wait, &input))
        };
        let most = if effort == Effort::Full { part_limits().cpu } else { Duration::ZERO };
        let run = self.run_for(case, cpu.min(self.limits.cpu.max(most)), warm)?;
        let mut known = lock(&self.knowledge);
        let has_ended = !is_exhausted(&run);
        match wait {
            Wait::Thorough if effort == Effort::Quick => {
                known.thorough_time +=
                    if has_ended { run.wall / ANSWER_DISCOUNT } else { run.wall };
            }
            Wait::Probe if !has_ended => known.probe_time += run.wall,
            _ => {}
        }
        if run.ending == Ending::Exited(0) {
            known.record_answer(case, &input, run.cpu);
        } else if !has_ended {
            log::debug!("gave up on {} after {:.2?} ({wait:?} wait)", case.origin, run.wall);
            known.has_given_up = true;
            known.record_time_out(case, &input, wait);
        }
        Ok(has_ended.then_some(run))
    }

    fn run_for(&self, case: &Case, cpu: Duration, warm: bool) -> Result<Run> {
        let limits = Limits::new(cpu, self.limits.memory);
        self.executable.run(&Request { warm, ..Request::new(case.text.as_bytes(), limits) })
    }

    /// The size of the longest input answered, once some input has proved too much.
    pub fn limit(&self) -> Option<String> {
        let known = lock(&self.knowledge);
        known.longest_answered.clone().filter(|_| known.has_given_up).map(|(_, size)| size)
    }

    /// The shortest input given up on, if larger ones were answered at once and it outlasts `wait`
    /// in a fresh process too.
    pub fn hang(&self, wait: Duration) -> Result<Option<Case>> {
        let suspect = {
            let known = lock(&self.knowledge);
            known.shortest_given_up.clone().filter(|(input, _)| known.quick.has_answered(input))
        };
        match suspect {
            Some((_, case)) if is_exhausted(&self.run_for(&case, wait, false)?) => Ok(Some(case)),
            _ => Ok(None),
        }
    }
}

/// Running out of time or memory is what a brute force does.
fn is_exhausted(run: &Run) -> bool {
    matches!(run.ending, Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit)
}

#[cfg(test)]
#[path = "reach_tests.rs"]
mod tests;
