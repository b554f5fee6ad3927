//! A spec as a proptest strategy that shrinks with our shrinker.
//!
//! proptest asks for one candidate at a time, while the shrinker calls a predicate. So the shrinker
//! runs on a thread of its own and waits there for each verdict.

use std::fmt;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::generate::{Generator, schedule};
use crate::shrink::{Probe, shrink};
use crate::spec::{Input, Spec};

/// Inputs are drawn from this many positions of a hunt's schedule, so all sizes come in the same shares.
const POSITIONS: u64 = 1024;

/// The state of shrinking one input under proptest. It is of no use by itself.
pub struct InputTree {
    generator: Generator,
    seed: u64,
    current: Input,
    /// The simplest input known to fail.
    best: Input,
    stage: Stage,
}

enum Stage {
    Generated,
    /// Dropping the channels ends the thread.
    Shrinking {
        candidates: Receiver<Input>,
        verdicts: Sender<Probe>,
        best_ran_last: bool,
    },
    Finished,
}

impl Strategy for Spec {
    type Tree = InputTree;
    type Value = Input;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let generator = Generator::new(self).map_err(|error| error.to_string())?;
        let seed = runner.rng().next_u64();
        let (class, index) = schedule(runner.rng().next_u64() % POSITIONS);
        let input = generator
            .input(seed, class, index)
            .map_err(|error| error.to_string())?;
        Ok(InputTree {
            generator,
            seed,
            current: input.clone(),
            best: input,
            stage: Stage::Generated,
        })
    }
}

impl InputTree {
    fn start(&mut self) {
        let ((offer, candidates), (verdicts, verdict)) = (channel(), channel());
        let (generator, start, seed) = (self.generator.clone(), self.best.clone(), self.seed);
        thread::spawn(move || {
            let mut ask = |candidate: &Input| {
                offer
                    .send(candidate.clone())
                    .ok()
                    .and_then(|()| verdict.recv().ok())
                    .unwrap_or(Probe::Stop)
            };
            shrink(&generator, start, seed, &mut ask);
        });
        self.stage = Stage::Shrinking {
            candidates,
            verdicts,
            best_ran_last: true,
        };
    }

    /// Hands on the verdict on the current input, if it is a candidate, and moves to the next.
    fn advance(&mut self, verdict: Option<Probe>) -> bool {
        let Stage::Shrinking {
            candidates,
            verdicts,
            best_ran_last,
        } = &mut self.stage
        else {
            return false;
        };
        if verdict == Some(Probe::Fails) {
            *best_ran_last = self.current.compare(&self.best).is_lt();
            if *best_ran_last {
                self.best = self.current.clone();
            }
        }
        if verdict.is_none_or(|verdict| verdicts.send(verdict).is_ok())
            && let Ok(candidate) = candidates.recv()
        {
            self.current = candidate;
            return true;
        }
        // proptest shows the message of the last failure, which should be that of the input it shows.
        let run_again = !*best_ran_last;
        (self.current, self.stage) = (self.best.clone(), Stage::Finished);
        run_again
    }
}

impl ValueTree for InputTree {
    type Value = Input;

    fn current(&self) -> Input {
        self.current.clone()
    }

    fn simplify(&mut self) -> bool {
        if matches!(self.stage, Stage::Generated) {
            self.start();
            return self.advance(None);
        }
        self.advance(Some(Probe::Fails))
    }

    fn complicate(&mut self) -> bool {
        // Within a tuple, returning false would leave a passing value standing until the next step.
        let was_shrinking = matches!(self.stage, Stage::Shrinking { .. });
        self.advance(Some(Probe::Passes)) || was_shrinking
    }
}

impl fmt::Debug for InputTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InputTree")
            .field("current", &self.current)
            .finish_non_exhaustive()
    }
}
