//! A spec as a proptest strategy that shrinks with our shrinker.
//!
//! proptest asks for one candidate at a time, while our shrinker calls a test. So the shrinker
//! runs on a thread of its own, and each of its calls waits for proptest's next verdict.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::{Input, Size, Spec};

/// Inputs are drawn from so many at the start of a hunt's order.
const POSITIONS: u64 = 4096;
const ATTEMPTS: usize = 20;

/// A proptest [`Strategy`] for valid inputs. [`Spec::strategy`] makes one.
#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct InputStrategy {
    spec: Spec,
    largest: Size,
}

impl Spec {
    /// A proptest strategy for inputs up to [`Size::Medium`].
    pub fn strategy(&self) -> InputStrategy {
        InputStrategy { spec: self.clone(), largest: Size::Medium }
    }
}

impl InputStrategy {
    /// The largest size to generate.
    pub fn up_to(self, largest: Size) -> Self {
        Self { largest, ..self }
    }

    fn draw(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let (seed, position) = (any::<u64>(), 0..POSITIONS as usize).new_tree(runner)?.current();
        let (class, index) = self.largest.schedule().nth(position).expect("a schedule has no end");
        let input = self.spec.draw(seed, class, index).map_err(|error| error.to_string())?;
        Ok(InputTree { current: input, state: State::Fresh(self.spec.clone(), seed) })
    }
}

impl Strategy for InputStrategy {
    type Tree = InputTree;
    type Value = Input;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let early = (1..ATTEMPTS).find_map(|_| self.draw(runner).ok());
        early.map_or_else(|| self.draw(runner), Ok)
    }
}

/// The [`ValueTree`] of an [`InputStrategy`].
#[derive(Debug)]
pub struct InputTree {
    current: Input,
    state: State,
}

#[derive(Debug)]
enum State {
    Fresh(Spec, u64),
    Shrinking(Shrinker),
    Done,
}

/// Dropping this closes the channels, which ends the thread.
#[derive(Debug)]
struct Shrinker {
    verdicts: Sender<bool>,
    candidates: Receiver<Input>,
    thread: JoinHandle<Input>,
}

impl Shrinker {
    fn start(spec: Spec, input: Input, seed: u64) -> Self {
        let (verdicts, verdict) = channel();
        let (offer, candidates) = channel();
        let thread = thread::spawn(move || {
            spec.shrink_by(input, seed, |candidate| {
                offer.send(candidate.clone()).ok()?;
                verdict.recv().ok()
            })
        });
        Self { verdicts, candidates, thread }
    }
}

impl InputTree {
    /// Takes the verdict on the current input and moves on. Returns whether the input changed.
    fn advance(&mut self, failed: bool) -> bool {
        let shrinker = match std::mem::replace(&mut self.state, State::Done) {
            State::Fresh(spec, seed) if failed => Shrinker::start(spec, self.current.clone(), seed),
            State::Shrinking(shrinker) => {
                // If the thread has gone, joining it below tells why.
                let _ = shrinker.verdicts.send(failed);
                shrinker
            }
            idle => {
                self.state = idle;
                return false;
            }
        };
        if let Ok(candidate) = shrinker.candidates.recv() {
            (self.current, self.state) = (candidate, State::Shrinking(shrinker));
            return true;
        }
        let best =
            (shrinker.thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        std::mem::replace(&mut self.current, best) != self.current
    }
}

impl ValueTree for InputTree {
    type Value = Input;

    fn current(&self) -> Input {
        self.current.clone()
    }

    fn simplify(&mut self) -> bool {
        self.advance(true)
    }

    fn complicate(&mut self) -> bool {
        self.advance(false)
    }
}
