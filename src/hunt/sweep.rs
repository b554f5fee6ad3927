//! Running inputs past several solutions on all workers, until one of them fails.
//!
//! Workers finish out of order, but their results are counted in order, so that the number of
//! workers changes neither the counts nor which failure comes first.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Hunt;
use super::entrant::Entrant;
use super::plan::{Plan, Ticket};
use super::ruling::{Failure, Ruling};
use super::scorecard::{Mark, Scorecard};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::parallel::{self, lock};
use crate::problem::{Case, Effort, Question, Stream};
use crate::process::interrupt;
use crate::spec::Input;
use crate::text;

/// The slow search opens with this many structured inputs, and then climbs on two turns in three.
const STRUCTURED_OPENING: u64 = 6;

pub struct Sweep<'a> {
    hunt: &'a Hunt<'a>,
    entrants: &'a [Entrant],
    stored: &'a [Question],
    state: Mutex<State>,
}

struct State {
    plan: Plan,
    issued: u64,
    counted: u64,
    waiting: BTreeMap<u64, Vec<Entry>>,
    seats: Vec<Seat>,
    /// Set once a solution has failed or something broke; no further input is begun.
    paused: bool,
    /// Time spent on generated inputs in earlier rounds, and when they resumed in this one.
    searched: Duration,
    resumed: Option<Instant>,
    last_report: Instant,
}

#[derive(Default)]
struct Seat {
    card: Scorecard,
    /// The earliest position at which it is known to fail.
    fails_at: Option<u64>,
    has_left: bool,
    /// The large input on which it was slowest.
    summit: Option<(Duration, Arc<Input>)>,
}

/// One solution's result on one input.
struct Entry {
    seat: usize,
    mark: Mark,
    failure: Option<Box<Failure>>,
}

struct Job {
    position: u64,
    /// None for the stored case at `position`.
    ticket: Option<Ticket>,
    seats: Vec<usize>,
}

impl<'a> Sweep<'a> {
    pub fn new(
        hunt: &'a Hunt<'a>,
        entrants: &'a [Entrant],
        stored: &'a [Question],
        plan: Plan,
    ) -> Self {
        let state = State {
            plan,
            issued: 0,
            counted: 0,
            waiting: BTreeMap::new(),
            seats: entrants.iter().map(|_| Seat::default()).collect(),
            paused: false,
            searched: Duration::ZERO,
            resumed: None,
            last_report: Instant::now(),
        };
        Self { hunt, entrants, stored, state: Mutex::new(state) }
    }

    /// Goes on until some solutions are done with, and returns their cards with their positions
    /// among the entrants. Returns none when all are.
    pub fn advance(&self) -> Result<Vec<(usize, Scorecard)>> {
        let started = Instant::now();
        let results = parallel::on_each_worker(self.hunt.settings.jobs, || {
            self.work().inspect_err(|_| lock(&self.state).paused = true)
        });
        let mut state = lock(&self.state);
        state.searched = state.search_time();
        state.resumed = None;
        let is_over = !std::mem::take(&mut state.paused) || interrupt::requested();
        for result in results {
            match result {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
        }
        // An interruption can leave a gap in the order.
        for entries in std::mem::take(&mut state.waiting).into_values() {
            state.count(entries);
        }
        let mut done = Vec::new();
        for (index, seat) in state.seats.iter_mut().enumerate().filter(|(_, seat)| !seat.has_left) {
            seat.card.outcome.elapsed += started.elapsed();
            if is_over || seat.card.failure.is_some() {
                seat.has_left = true;
                done.push((index, std::mem::take(&mut seat.card)));
            }
        }
        Ok(done)
    }

    fn work(&self) -> Result<()> {
        while let Some(job) = self.claim() {
            let started = Instant::now();
            let mut entries = Vec::with_capacity(job.seats.len());
            let (question, in_vain, result) = match self.question(&job) {
                Ok(Some((question, in_vain))) => {
                    let result = self.run(&job, &question, &mut entries);
                    (Some(question), in_vain, result)
                }
                other => (None, Duration::ZERO, other.map(drop)),
            };
            let mut state = lock(&self.state);
            if let Some(ticket) = job.ticket {
                let input = question.as_ref().map(|question| question.case.text.as_str());
                // One vain wait for a slow reference would use up the share of the input's class.
                state.plan.finish(ticket, input, started.elapsed().saturating_sub(in_vain));
            }
            state.hand_in(job.position, entries);
            result?;
        }
        Ok(())
    }

    fn claim(&self) -> Option<Job> {
        let mut state = lock(&self.state);
        let seats: Vec<usize> =
            (0..state.seats.len()).filter(|&seat| !state.seats[seat].has_left).collect();
        if state.paused || seats.is_empty() || interrupt::requested() {
            return None;
        }
        let position = state.issued;
        let mut ticket = None;
        if position >= self.stored.len() as u64 {
            state.resumed.get_or_insert_with(Instant::now);
            let elapsed = state.search_time();
            ticket = Some(state.plan.next(elapsed)?);
        }
        state.issued += 1;
        if position == 0 || state.last_report.elapsed() > Duration::from_millis(80) {
            state.last_report = Instant::now();
            let activity =
                format!("{}: {}", self.hunt.jury.problem.name, text::counted(position, "input"));
            let share = state.plan.progress(state.search_time());
            self.hunt.observer.notice(Event::Progress(&activity, Some(share)));
        }
        Some(Job { position, ticket, seats })
    }

    /// The job's input, and how long it waited for an answer that did not come.
    fn question(&self, job: &Job) -> Result<Option<(Cow<'_, Question>, Duration)>> {
        let Some(ticket) = job.ticket else {
            return Ok(Some((Cow::Borrowed(&self.stored[job.position as usize]), Duration::ZERO)));
        };
        let Some(case) = self.generate(ticket, &job.seats)? else {
            return Ok(None);
        };
        let asked = Instant::now();
        let question = self.hunt.jury.question(case, Effort::Quick)?;
        let in_vain = if question.answer.is_none() { asked.elapsed() } else { Duration::ZERO };
        Ok(Some((Cow::Owned(question), in_vain)))
    }

    fn run(&self, job: &Job, question: &Question, entries: &mut Vec<Entry>) -> Result<()> {
        let jury = self.hunt.jury;
        for &seat in &job.seats {
            if lock(&self.state).seats[seat].fails_at.is_some_and(|at| at < job.position) {
                continue;
            }
            let ruling = self.entrants[seat].rule(jury, question)?;
            let mark = Mark::of(&question.case, &ruling);
            let mut state = lock(&self.state);
            state.seats[seat].measure(&question.case, &ruling);
            let mut failure = None;
            if let Ruling::Failed(found) = ruling {
                let fails_at = &mut state.seats[seat].fails_at;
                *fails_at = Some(fails_at.map_or(job.position, |at| at.min(job.position)));
                state.paused = true;
                failure = Some(found);
            }
            entries.push(Entry { seat, mark, failure });
        }
        Ok(())
    }

    fn generate(&self, Ticket { stream, nth }: Ticket, seats: &[usize]) -> Result<Option<Case>> {
        let (jury, settings) = (self.hunt.jury, self.hunt.settings);
        let Some(turn) = nth.checked_sub(STRUCTURED_OPENING).filter(|_| stream == Stream::Slow)
        else {
            return jury.generate(settings.seed, stream, settings.shard.index(nth));
        };
        let round = turn / 3;
        let climber = seats[round as usize % seats.len()];
        let summit = lock(&self.state).seats[climber].summit.clone();
        match summit {
            Some((_, input)) if turn % 3 != 0 => jury.supply.neighbour(
                &jury.validity,
                &input,
                settings.seed,
                settings.shard.index(nth),
            ),
            _ => jury.generate(
                settings.seed,
                stream,
                settings.shard.index(STRUCTURED_OPENING + round),
            ),
        }
    }
}

impl State {
    fn search_time(&self) -> Duration {
        self.searched + self.resumed.map_or(Duration::ZERO, |resumed| resumed.elapsed())
    }

    fn hand_in(&mut self, position: u64, entries: Vec<Entry>) {
        self.waiting.insert(position, entries);
        while let Some(entries) = self.waiting.remove(&self.counted) {
            self.counted += 1;
            self.count(entries);
        }
    }

    fn count(&mut self, entries: Vec<Entry>) {
        for Entry { seat, mark, failure } in entries {
            let card = &mut self.seats[seat].card;
            if card.failure.is_none() {
                card.count(mark);
                failure.into_iter().for_each(|failure| card.record_failure(*failure));
            }
        }
    }
}

impl Seat {
    fn measure(&mut self, case: &Case, ruling: &Ruling) {
        let cpu = ruling.run().cpu;
        self.card.measure(case, ruling.run());
        if case.origin.is_full_size()
            && let Some(input) = &case.parsed
            && self.summit.as_ref().is_none_or(|&(slowest, _)| cpu > slowest)
        {
            self.summit = Some((cpu, Arc::new(input.clone())));
        }
    }
}
