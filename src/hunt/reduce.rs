//! Offering simpler inputs to a test, by whatever means the problem allows.

use std::time::{Duration, Instant};

use super::Hunt;
use crate::error::{Error, Result};
use crate::generate::Generator;
use crate::infer;
use crate::problem::{Case, Origin, Stream};
use crate::shrink::{self, Probe};
use crate::spec::Spec;

/// Generator runs in search of a smaller failure: before editing, and where nothing else is possible.
const RESAMPLES_BEFORE_EDITING: u64 = 40;
const RESAMPLES_ALONE: u64 = 1000;

pub struct Reduced {
    pub text: String,
    pub cut_short: bool,
}

/// Says whether a valid input still shows the fault.
pub type Test<'t> = dyn FnMut(Case) -> Result<Probe> + 't;

/// Puts the deadline, the validators and the handling of errors around a test.
struct Gate<'g> {
    hunt: &'g Hunt<'g>,
    deadline: Instant,
    test: &'g mut Test<'g>,
    error: Option<Error>,
    stopped: bool,
}

impl Gate<'_> {
    fn offer(&mut self, case: Case) -> Probe {
        let validity = &self.hunt.jury.validity;
        let result = if self.stopped || Instant::now() >= self.deadline {
            Ok(Probe::Stop)
        } else {
            validity.refusal(&case.text).and_then(|refusal| match refusal {
                Some(_) => Ok(Probe::Invalid),
                None => (self.test)(case),
            })
        };
        let probe = match result {
            Ok(probe) => probe,
            // The fault in hand is real; an input that upsets the jury is just no help with it.
            Err(Error::Reference { .. } | Error::Broken { .. }) => Probe::Invalid,
            Err(Error::Interrupted) => Probe::Stop,
            Err(error) => {
                self.error = Some(error);
                Probe::Stop
            }
        };
        self.stopped |= matches!(probe, Probe::Stop);
        probe
    }
}

fn step() -> Origin {
    Origin::Given("a shrunk input".to_owned())
}

impl Hunt<'_> {
    /// Whether inputs can be edited and still known to be valid.
    pub(super) fn can_edit(&self) -> bool {
        self.jury.validity.spec.is_some() || !self.jury.validity.validators.is_empty()
    }

    /// The simplest input found that `test` fails on, starting from one that it does.
    pub(super) fn reduce(&self, start: &str, budget: Duration, test: &mut Test) -> Result<Reduced> {
        let deadline = Instant::now() + budget;
        let mut gate = Gate { hunt: self, deadline, test, error: None, stopped: false };
        let text = match &self.jury.validity.spec {
            Some(spec) => self.reduce_by_spec(spec, start, &mut gate)?,
            None => self.reduce_without_spec(start, &mut gate),
        };
        gate.error.map_or(Ok(Reduced { text, cut_short: gate.stopped }), Err)
    }

    fn reduce_by_spec(&self, spec: &Spec, start: &str, gate: &mut Gate) -> Result<String> {
        // `--limit` holds while shrinking, unless the start lies outside it.
        let narrowed = self.jury.supply.narrowed.iter();
        let read = |spec: &Spec| Some((Generator::new(spec).ok()?, spec.read(start).ok()?));
        let Some((generator, input)) = narrowed.chain([spec]).find_map(read) else {
            return Err(Error::Internal("a failing input does not fit its spec".to_owned()));
        };
        let mut test = |input: &crate::spec::Input| gate.offer(Case::parsed(input.clone(), step()));
        let shrunk = shrink::shrink(&generator, input, self.settings.seed, &mut test);
        gate.stopped |= shrunk.cut_short;
        Ok(shrunk.input.text())
    }

    fn reduce_without_spec(&self, start: &str, gate: &mut Gate) -> String {
        let (count, patience) = match self.can_edit() {
            true => (RESAMPLES_BEFORE_EDITING, Duration::from_secs(2)),
            false => (RESAMPLES_ALONE, Duration::from_secs(5)),
        };
        let started = Instant::now();
        let mut best = start.to_owned();
        let mut examples: Vec<String> = self.official.iter().map(|q| q.case.text.clone()).collect();
        for index in 0..count {
            let is_late = self.settings.cases.is_none() && started.elapsed() > patience;
            let generated = self.jury.generate(self.settings.seed, Stream::Program, index);
            let (Ok(Some(case)), false) = (generated, is_late || Instant::now() >= gate.deadline)
            else {
                break;
            };
            let text = case.text.clone();
            if text.len() < best.len() && matches!(gate.offer(case), Probe::Fails) {
                best.clone_from(&text);
            }
            examples.extend(self.can_edit().then_some(text));
        }
        if !self.can_edit() {
            return best;
        }
        let examples: Vec<&str> = examples.iter().map(String::as_str).chain([start]).collect();
        let shape = infer::Shape::infer(&examples);
        let mut test = |text: &str| gate.offer(Case::unparsed(text.to_owned(), step()));
        infer::shrink(&shape, best, self.settings.seed, &mut test).input
    }

    /// Turns a failure of the reference into an error that shows a small input for it.
    pub fn blame(&self, error: Error) -> Error {
        let Error::Reference { mut how, at_random, input } = error else {
            return error;
        };
        self.observer.working_on("shrinking a failure of the reference");
        let mut test = |case: Case| {
            let effort = crate::problem::Effort::Quick;
            let result = self.jury.reference_answer(&case, effort).and_then(|answer| {
                let repeats = answer.iter().cycle().take(if at_random { 6 } else { 0 });
                repeats
                    .into_iter()
                    .try_for_each(|answer| self.jury.must_repeat(&case, answer, effort))
            });
            match result {
                Err(Error::Reference { how: now, at_random: kind, .. }) if kind == at_random => {
                    how = now;
                    Ok(Probe::Fails)
                }
                other => other.map(|()| Probe::Passes),
            }
        };
        let budget = self.settings.shrink_time;
        let input = self.reduce(&input, budget, &mut test).map_or(input, |reduced| reduced.text);
        Error::Reference { how, at_random, input }
    }
}
