//! The loop: take the next input, run the solutions on it, and tell the sources what it did.

use std::borrow::Cow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Shard;
use super::score::Score;
use super::standings::{Finished, Place, Standings};
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::oracle::{Effort, Test};
use crate::parallel::{self, lock};
use crate::problem::{Case, Legality};
use crate::process::{in_series, interrupt};
use crate::run::Solution;
use crate::schedule::{Budget, Scheduler, Turn, Yield};
use crate::source::{Feedback, Recipe, Source};
use crate::text;
use crate::verdict::{Decision, Haste, Policy};

/// In the fixed order a source hears of an input exactly so many inputs later, however many
/// workers there are. They wait only if one input takes as long as all those.
const FEEDBACK_LAG: u64 = 128;
/// Inputs that the opening puts off for being long, and for being slow on a solution.
const MOST_LONG_POSTPONED: usize = 4;
const MOST_SLOW_POSTPONED: usize = 3;
/// Inputs beyond the time, while some solution has had none that could be compared.
const MOST_EXTRA_TURNS: u32 = 3;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

/// What a search works with.
pub struct Search<'a> {
    pub title: &'a str,
    pub solutions: &'a [Solution],
    /// Run first, and outside the budget.
    pub stored: &'a [Test],
    pub sources: &'a [Box<dyn Source + 'a>],
    pub policy: Policy<'a>,
    pub observer: &'a dyn Observer,
    pub budget: Budget,
    pub shard: Shard,
    pub jobs: usize,
    /// That of the inputs which we make ourselves.
    pub legality: Legality,
}

struct Loop<'a> {
    search: &'a Search<'a>,
    listeners: Vec<&'a dyn Source>,
    /// Whether feedback waits for its place in the fixed order.
    is_lagged: bool,
    state: Mutex<State>,
    counted: Condvar,
}

struct State {
    scheduler: Scheduler,
    standings: Standings,
    issued: u64,
    extra_turns: u32,
    has_excused: bool,
    /// Each with the one solution that was slow on it, or none if it is just long.
    postponed: Vec<(Case, Option<usize>)>,
    /// Time spent on generated inputs before the last pause, and when they resumed after it.
    searched: Duration,
    resumed: Option<Duration>,
    last_report: Duration,
}

enum Input<'a> {
    Stored(&'a Test),
    Proposed(Turn, Recipe<'a>),
    Postponed(Box<Case>),
}

impl Search<'_> {
    /// Hands each solution's score to `conclude`: at once when it fails, else at the end.
    pub fn run(&self, mut conclude: impl FnMut(Vec<(usize, Score)>) -> Result<()>) -> Result<()> {
        let profiles: Vec<_> = self.sources.iter().map(|source| source.profile()).collect();
        let listeners: Vec<&dyn Source> = self
            .sources
            .iter()
            .map(|source| &**source)
            .filter(|one| one.profile().listens)
            .collect();
        let state = State {
            scheduler: Scheduler::new(&profiles, self.budget, self.jobs),
            standings: Standings::new(self.solutions.len()),
            issued: 0,
            extra_turns: 0,
            has_excused: false,
            postponed: Vec::new(),
            searched: Duration::ZERO,
            resumed: None,
            last_report: self.policy.clock.now(),
        };
        let is_lagged = state.scheduler.is_in_fixed_order() && !listeners.is_empty();
        let this = Loop {
            search: self,
            listeners,
            is_lagged,
            state: state.into(),
            counted: Condvar::new(),
        };
        while !lock(&this.state).standings.is_everybody_done() {
            let started = self.policy.clock.now();
            parallel::on_each_worker(self.jobs, || in_series(|| this.work()));
            let mut state = lock(&this.state);
            state.searched = this.elapsed(&state);
            state.resumed = None;
            log::debug!("after {:.2?} of search: {}", state.searched, state.scheduler.summary());
            let done = state.standings.take_done(self.policy.clock.since(started))?;
            drop(state);
            conclude(done)?;
        }
        Ok(())
    }
}

impl<'a> Loop<'a> {
    fn work(&self) {
        while let Some((place, input)) = self.next_input() {
            let turn = if let Input::Proposed(turn, _) = &input { Some(*turn) } else { None };
            turn.inspect(|turn| self.search.sources[turn.source].set_up());
            let started = self.search.policy.clock.now();
            let mut finished = Finished::new(place);
            let mut legality = Legality::Sure;
            let worth =
                self.try_input(input, &mut finished, &mut legality).unwrap_or_else(|error| {
                    finished.error = Some((None, error));
                    Yield::Uncompared
                });
            let mut state = lock(&self.state);
            self.excuse_a_part(&mut finished, legality, &mut state);
            if let Some(turn) = turn {
                state.scheduler.record(turn, self.search.policy.clock.since(started), worth);
            }
            state.standings.hand_in(finished);
            if self.is_lagged {
                self.counted.notify_all();
            }
        }
    }

    /// None when the budget is spent, or the search must pause for a failure.
    fn next_input(&self) -> Option<(Place, Input<'a>)> {
        let mut state = self.catch_up(lock(&self.state));
        if state.standings.must_pause() || interrupt::requested() {
            return None;
        }
        let position = state.issued;
        let stored = self.search.stored.get(position as usize);
        if stored.is_none() {
            state.resumed.get_or_insert_with(|| self.search.policy.clock.now());
        }
        let elapsed = self.elapsed(&state);
        state.scheduler.update(elapsed);
        let is_opening = state.scheduler.is_opening();
        let mut place = Place { position, is_opening, only: None };
        let is_late = state.scheduler.is_out_of_time(elapsed);
        // A run that was seen to be slow is always followed up, even after the time.
        let is_due =
            |(_, slow): &(Case, Option<usize>)| if is_late { slow.is_some() } else { !is_opening };
        let input = if let Some(test) = stored {
            Input::Stored(test)
        } else if let Some(due) = state.postponed.iter().position(is_due) {
            let (case, only) = state.postponed.remove(due);
            place = Place { only, is_opening: false, ..place };
            Input::Postponed(Box::new(case))
        } else {
            let turn = state.scheduler.next(elapsed).or_else(|| state.extra_turn())?;
            let index = self.search.shard.index(turn.nth);
            Input::Proposed(turn, self.search.sources[turn.source].propose(index))
        };
        state.issued += 1;
        self.report_progress(&mut state, elapsed);
        Some((place, input))
    }

    /// In the fixed order, waits until the sources can hear what they must before the next input.
    fn catch_up<'s>(&self, state: MutexGuard<'s, State>) -> MutexGuard<'s, State> {
        if !self.is_lagged {
            return state;
        }
        let is_behind = |state: &mut State| {
            state.standings.counted() + FEEDBACK_LAG <= state.issued
                && !state.standings.must_pause()
        };
        let mut state =
            self.counted.wait_while(state, is_behind).unwrap_or_else(PoisonError::into_inner);
        let before = (state.issued + 1).saturating_sub(FEEDBACK_LAG);
        while let Some((test, times)) = state.standings.take_unheard(before) {
            self.tell(&test, &times);
        }
        state
    }

    /// A reference or a checker that fails on a doubtful input is a sign that the input is illegal.
    fn excuse_a_part(&self, finished: &mut Finished, legality: Legality, state: &mut State) {
        let is_of_a_part = |(_, error): &mut (_, Error)| {
            legality != Legality::Sure
                && matches!(error, Error::Reference { .. } | Error::Broken { .. })
        };
        let Some((_, error)) = finished.error.take_if(is_of_a_part) else { return };
        if !std::mem::replace(&mut state.has_excused, true) {
            let input = text::on_one_line(error.input().unwrap_or_default());
            self.search.observer.warn(&format!(
                "some inputs of the drafted spec may be illegal, and are left out: on `{input:.200}`, {error}"
            ));
        }
    }

    fn try_input(
        &self,
        input: Input<'a>,
        finished: &mut Finished,
        legality: &mut Legality,
    ) -> Result<Yield> {
        let place = finished.place;
        let is_timed = self.search.budget.cases.is_none();
        let is_brief = is_timed && place.is_opening && !matches!(input, Input::Stored(_));
        let effort = if is_timed { Effort::Quick } else { Effort::Patient };
        let oracle = self.search.policy.oracle;
        let mut is_repeat = false;
        let test = match input {
            Input::Stored(test) => Cow::Borrowed(test),
            Input::Postponed(case) => {
                *legality = self.search.legality.of(&case);
                Cow::Owned(oracle.test(*case, effort)?)
            }
            Input::Proposed(_, recipe) => {
                let Some(case) = recipe()? else { return Ok(Yield::Uncompared) };
                let mut state = lock(&self.state);
                *legality = self.search.legality.of(&case);
                is_repeat = state.scheduler.is_repeat(&case.text);
                if is_brief && case.is_long() {
                    state.postpone(case, None);
                    return Ok(Yield::Postponed);
                } else if is_brief && is_repeat || !state.standings.is_wanted(place, &case) {
                    return Ok(Yield::Repeat);
                }
                drop(state);
                Cow::Owned(oracle.test(case, effort)?)
            }
        };
        let worth = self.run_solutions(&test, is_brief, finished);
        if self.is_lagged {
            finished.unheard = Some(Box::new(test.into_owned()));
        } else if !self.listeners.is_empty() {
            let _one_at_a_time = lock(&self.state);
            self.tell(&test, &finished.times);
        }
        Ok(if is_repeat { Yield::Repeat } else { worth })
    }

    fn run_solutions(&self, test: &Test, is_brief: bool, finished: &mut Finished) -> Yield {
        let (place, mut worth) = (finished.place, Yield::Uncompared);
        let mut tried = Vec::with_capacity(self.search.solutions.len());
        let mut state = lock(&self.state);
        loop {
            let may_skip = test.case.origin.class().is_some() && place.only.is_none();
            let is_late = may_skip && state.scheduler.is_out_of_time(self.elapsed(&state));
            let Some(index) = state.standings.next_solution(place, test, &tried, is_late) else {
                return worth;
            };
            let is_brief = is_brief || state.standings.has_timed_out(index, place);
            drop(state);
            tried.push(index);
            let haste = if is_brief { Haste::Brief } else { Haste::None };
            let decision = self.search.policy.decide(&self.search.solutions[index], test, haste);
            state = lock(&self.state);
            match decision {
                Ok(Decision::Postponed) => {
                    state.postpone(test.case.clone(), Some(index));
                    worth = Yield::Postponed;
                }
                Ok(decision) => {
                    let is_compared = state.standings.enter(index, test, decision, finished);
                    worth = if is_compared && worth != Yield::Postponed {
                        Yield::Compared
                    } else {
                        worth
                    };
                }
                Err(error) => _ = finished.error.get_or_insert((Some(index), error)),
            }
        }
    }

    fn tell(&self, test: &Test, times: &[(usize, Duration)]) {
        self.listeners.iter().for_each(|source| source.hear(&Feedback { test, times }));
    }

    fn elapsed(&self, state: &State) -> Duration {
        let clock = self.search.policy.clock;
        state.searched + state.resumed.map_or(Duration::ZERO, |resumed| clock.since(resumed))
    }

    fn report_progress(&self, state: &mut State, elapsed: Duration) {
        let now = self.search.policy.clock.now();
        if state.issued == 1 || now > state.last_report + PROGRESS_INTERVAL {
            state.last_report = now;
            let inputs = text::counted(state.issued - 1, "input");
            let activity = format!("{}: {inputs}", self.search.title);
            let share = state.scheduler.progress(elapsed);
            self.search.observer.notice(Event::Progress(&activity, Some(share)));
        }
    }
}

impl State {
    fn postpone(&mut self, case: Case, slow: Option<usize>) {
        let most = if slow.is_some() { MOST_SLOW_POSTPONED } else { MOST_LONG_POSTPONED };
        if self.postponed.iter().filter(|(_, known)| *known == slow).count() < most {
            let why = if slow.is_some() { "slow" } else { "long" };
            log::debug!("{} is {why}, so it waits for the end of the opening", case.origin);
            self.postponed.push((case, slow));
        }
    }

    fn extra_turn(&mut self) -> Option<Turn> {
        let is_idle = self.standings.counted() == self.issued;
        if self.extra_turns >= MOST_EXTRA_TURNS || !self.standings.lacks_a_comparison(is_idle) {
            return None;
        }
        self.extra_turns += 1;
        self.scheduler.extra_turn()
    }
}
