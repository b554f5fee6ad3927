//! Which input comes next: a fixed order for a number of cases, shares of the time otherwise.

use std::time::Duration;

use super::Settings;
use crate::error::{Error, Result};
use crate::generate::{SizeClass, schedule};
use crate::problem::{Case, Jury, Stream};
use crate::process::interrupt;
use crate::text;

/// A timed hunt opens in the fixed order, which visits the limits early.
const OPENING_INPUTS: u64 = 400;
/// How far a stream may run ahead of its share during the opening.
const OPENING_GRACE: f64 = 0.1;

/// An input seen before counts as so many times its time, so that a class which has run out of new
/// inputs leaves its share to the others.
const REPEAT_COST: f64 = 10.0;
const REMEMBERED_INPUTS: usize = 4096;
const LONGEST_REMEMBERED: usize = 64;

/// The `nth` input that this hunt takes from a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    pub stream: Stream,
    pub nth: u64,
}

struct Lane {
    stream: Stream,
    share: f64,
    issued: u64,
    running: usize,
    /// Seconds.
    spent: f64,
}

pub struct Plan {
    lanes: Vec<Lane>,
    issued: u64,
    cases: Option<u64>,
    time: Option<Duration>,
    /// Large inputs may hold only so many workers, so that small ones keep flowing.
    most_heavy: usize,
    /// Hashes of short inputs, each in the place that it names.
    seen: Vec<u64>,
}

impl Plan {
    pub fn new(streams: &[Stream], settings: &Settings) -> Self {
        let total: f64 = streams.iter().map(|&stream| weight(stream)).sum();
        let lane = |&stream| Lane {
            stream,
            share: weight(stream) / total,
            issued: 0,
            running: 0,
            spent: 0.0,
        };
        Self {
            lanes: streams.iter().map(lane).collect(),
            issued: 0,
            cases: settings.cases,
            time: settings.time,
            most_heavy: settings.jobs.div_ceil(2),
            seen: vec![0; REMEMBERED_INPUTS],
        }
    }

    /// The used share of the budget after `elapsed`.
    pub fn progress(&self, elapsed: Duration) -> f64 {
        let of_cases = self.cases.map_or(0.0, |cases| (self.issued as f64 / cases as f64).min(1.0));
        let of_time = self.time.map_or(0.0, |time| elapsed.div_duration_f64(time).min(1.0));
        of_cases.max(of_time)
    }

    pub fn next(&mut self, elapsed: Duration) -> Option<Ticket> {
        if self.lanes.is_empty() || self.progress(elapsed) >= 1.0 {
            return None;
        }
        let index = match self.cases {
            Some(_) => self.in_fixed_order(),
            None => self.by_time(),
        };
        self.issued += 1;
        let lane = &mut self.lanes[index];
        lane.issued += 1;
        lane.running += 1;
        Some(Ticket { stream: lane.stream, nth: lane.issued - 1 })
    }

    /// `input` is what the ticket gave, if it was valid.
    pub fn finish(&mut self, ticket: Ticket, input: Option<&str>, took: Duration) {
        let cost = if input.is_some_and(|input| self.is_repeat(input)) { REPEAT_COST } else { 1.0 };
        if let Some(index) = self.lane_of(ticket.stream) {
            self.lanes[index].running -= 1;
            self.lanes[index].spent += cost * took.as_secs_f64();
        }
    }

    fn is_repeat(&mut self, input: &str) -> bool {
        input.len() <= LONGEST_REMEMBERED && {
            let hash = text::hash(input);
            std::mem::replace(&mut self.seen[hash as usize % REMEMBERED_INPUTS], hash) == hash
        }
    }

    fn lane_of(&self, stream: Stream) -> Option<usize> {
        self.lanes.iter().position(|lane| lane.stream == stream)
    }

    /// The spec's schedule, in turns with the generator programs if there are any.
    fn in_fixed_order(&self) -> usize {
        let position = match self.lane_of(Stream::Program) {
            Some(lane) if self.issued % 2 == 1 => return lane,
            Some(_) => self.issued / 2,
            None => self.issued,
        };
        self.lane_of(Stream::Sized(schedule(position).0)).unwrap_or(0)
    }

    fn by_time(&self) -> usize {
        let heavy = self.lanes.iter().filter(|lane| is_heavy(lane.stream));
        let is_crowded = heavy.map(|lane| lane.running).sum::<usize>() >= self.most_heavy;
        let must_wait = |lane: &Lane| is_crowded && is_heavy(lane.stream);
        if self.issued < OPENING_INPUTS {
            let total: f64 = self.lanes.iter().map(|lane| lane.spent).sum();
            let index = self.in_fixed_order();
            let lane = &self.lanes[index];
            if !must_wait(lane) && lane.spent <= lane.share * total + OPENING_GRACE {
                return index;
            }
        }
        let claim = |lane: &Lane| (must_wait(lane), lane.spent / lane.share);
        let by_claim = |&a: &usize, &b: &usize| {
            let (a, b) = (claim(&self.lanes[a]), claim(&self.lanes[b]));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        };
        (0..self.lanes.len()).min_by(by_claim).unwrap_or(0)
    }
}

/// The valid inputs of a hunt with `--cases`, one a call.
pub fn generated_cases<'a>(
    jury: &'a Jury,
    settings: &'a Settings,
) -> Result<impl FnMut() -> Result<Case> + 'a> {
    const MOST_MISSES: usize = 200;
    let mut streams = jury.streams(settings.size);
    streams.retain(|&stream| stream != Stream::Mutated);
    if streams.is_empty() {
        return Err(Error::usage("there is nothing to generate from; give --spec or --generator"));
    }
    let mut plan = Plan::new(&streams, settings);
    Ok(move || {
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
        let tickets = std::iter::from_fn(|| plan.next(Duration::ZERO)).take(MOST_MISSES);
        let mut cases = tickets.map(|ticket| {
            jury.generate(settings.seed, ticket.stream, settings.shard.index(ticket.nth))
        });
        let missed =
            || Err(Error::usage(format!("none of {MOST_MISSES} tries gave a valid input")));
        cases.find_map(Result::transpose).unwrap_or_else(missed)
    })
}

fn weight(stream: Stream) -> f64 {
    match stream {
        Stream::Sized(SizeClass::Tiny | SizeClass::Small) => 5.0,
        Stream::Sized(SizeClass::Max) => 4.0,
        Stream::Sized(SizeClass::Medium) | Stream::Slow => 3.0,
        Stream::Program | Stream::Mutated => 10.0,
    }
}

fn is_heavy(stream: Stream) -> bool {
    matches!(stream, Stream::Sized(SizeClass::Medium | SizeClass::Max) | Stream::Slow)
}

#[cfg(test)]
mod tests {
    use super::super::Shard;
    use super::*;

    fn settings(time: Option<Duration>, cases: Option<u64>) -> Settings {
        Settings {
            seed: 0,
            time,
            cases,
            shrink_time: Duration::ZERO,
            size: None,
            jobs: 1,
            shard: Shard::WHOLE,
            save: false,
            replay: false,
            explain: false,
            time_limit: None,
            memory_mb: None,
            submissions: Vec::new(),
        }
    }

    #[test]
    fn a_number_of_cases_follows_the_schedule() {
        let mut plan = Plan::new(&SizeClass::ALL.map(Stream::Sized), &settings(None, Some(2000)));
        let tickets: Vec<Ticket> = std::iter::from_fn(|| plan.next(Duration::MAX)).collect();
        let scheduled = (0..2000)
            .map(schedule)
            .map(|(class, nth)| Ticket { stream: Stream::Sized(class), nth });
        assert_eq!(tickets, scheduled.collect::<Vec<_>>());
    }

    #[test]
    fn a_class_that_repeats_itself_leaves_its_time_to_the_others() {
        let streams = [SizeClass::Tiny, SizeClass::Small].map(Stream::Sized);
        let mut plan = Plan::new(&streams, &settings(Some(Duration::from_secs(11)), None));
        let mut elapsed = Duration::ZERO;
        while let Some(ticket) = plan.next(elapsed) {
            let input = if ticket.stream == streams[0] { ticket.nth % 6 } else { 6 + ticket.nth };
            plan.finish(ticket, Some(&input.to_string()), Duration::from_millis(1));
            elapsed += Duration::from_millis(1);
        }
        assert!((900..1100).contains(&plan.lanes[0].issued), "{}", plan.lanes[0].issued);
    }

    #[test]
    fn large_inputs_neither_starve_small_ones_nor_go_untried() {
        let budget = Duration::from_secs(10);
        let mut plan = Plan::new(&SizeClass::ALL.map(Stream::Sized), &settings(Some(budget), None));
        let mut elapsed = Duration::ZERO;
        while let Some(ticket) = plan.next(elapsed) {
            let took = Duration::from_millis(if is_heavy(ticket.stream) { 500 } else { 1 });
            plan.finish(ticket, None, took);
            elapsed += took;
        }
        for lane in &plan.lanes {
            assert!((1.4..3.5).contains(&lane.spent), "{:?}: {}", lane.stream, lane.spent);
        }
    }
}
