//! Gives a problem that has no spec a drafted one, by running its validator and its generators.
//!
//! Such a spec only proposes inputs. It never refuses one, and the validators keep the last word.

mod asker;
mod examples;

mod tracer;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::draft::sketch::{Probing, Refined};
use crate::draft::validator::trace::Traceable;
use crate::draft::{Clause, Draft, DraftError, Facts, SpecLine, SpecText, samples, validator};
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::language::Source;
use crate::problem::{Problem, ProgramRef};
use crate::run::Builder;
use crate::source::{Drafted, Generators};
use crate::spec::Spec;
use crate::text::printable_line;
use crate::validity::Validity;
pub use asker::Asker;

/// After this long the validator is asked no more, and the draft stays as it is.
const PATIENCE: Duration = Duration::from_secs(20);
/// So many small valid inputs are kept with a draft, to be mutated.
const EXAMPLES_KEPT: usize = 32;
const LONGEST_EXAMPLE: usize = 4 << 10;

/// What stands under `assumed` where no validator confirms the inputs.
pub const UNCONFIRMED: &str = "the format and the bounds are guessed from the samples alone, so any \
    promise of the statement that they do not show may be broken";

/// When a command drafts a spec.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drafting {
    Never,
    UnderAValidator,
    /// Also with nothing to confirm the inputs, if nothing else makes any.
    FromSamplesToo,
}

/// A draft as it is cached.
#[derive(Default, Serialize, Deserialize)]
struct Guess {
    /// The spec, if any fits, without what is assumed.
    text: Option<String>,
    assumed: Vec<String>,
    /// The share of its small inputs that the validators accepted.
    accepted: f64,
    examples: Vec<String>,
}

pub struct Drafter<'a> {
    pub problem: &'a Problem,
    pub validity: &'a Validity,
    pub generators: &'a Generators,
    pub builder: &'a Builder,
    pub observer: &'a dyn Observer,
}

impl Drafting {
    pub fn applies_to(self, problem: &Problem) -> bool {
        let has_tests = !problem.tests.is_empty() || !problem.samples.is_empty();
        let has_a_basis = match self {
            Self::Never => false,
            _ if !problem.validators.is_empty() => true,
            Self::UnderAValidator => false,
            // An interactive problem's samples may be dialogues.
            Self::FromSamplesToo => {
                has_tests && problem.interactor.is_none() && problem.generators.is_empty()
            }
        };
        has_a_basis
            && problem.spec.is_none()
            && problem.takes_new_inputs()
            && !problem.no_input
            && !problem.has_chosen_generator
    }
}

impl Drafter<'_> {
    /// What the sources need of the draft. Only an interruption is an error: whatever else goes
    /// wrong leaves the problem with the sources that it had.
    pub fn for_sources(&self) -> Result<(Option<Spec>, Drafted)> {
        let guess = match catch_unwind(AssertUnwindSafe(|| self.guess())) {
            Ok(Err(Error::Interrupted)) => return Err(Error::Interrupted),
            Ok(guess) => guess.inspect_err(|error| log::debug!("no draft: {error}")).ok(),
            Err(_) => None,
        };
        let Guess { text, assumed, accepted, examples } = guess.unwrap_or_default();
        log::debug!("the drafted spec:\n{}", text.as_deref().unwrap_or("none"));
        let spec = text.and_then(|text| Spec::parse(&text).ok());
        let is_exact = spec.is_some() && assumed.is_empty();
        let backwards = if is_exact { None } else { self.tracer()?.map(|(_, tracer)| tracer) };
        Ok((spec, Drafted { accepted, is_exact, examples, backwards }))
    }

    /// The draft for the user to read and keep.
    pub fn draft(&self) -> Result<std::result::Result<Draft, DraftError>> {
        let Guess { text, assumed, examples, .. } = self.guess()?;
        let Some(text) = text else {
            return Ok(Err(DraftError::new(match examples.is_empty() {
                true => {
                    "no valid input was found to draft from; add a sample, a generator or the statement"
                }
                false => "no spec fits the layout of its inputs",
            })));
        };
        let (problem, samples) = (self.problem, examples::samples(self.problem));
        let memory_mb = Some(problem.memory_mb).filter(|&limit| limit > 0);
        let (tolerance, ignore_case) =
            (problem.comparison.absolute_tolerance, problem.comparison.ignore_case);
        let time_limit = problem.time_limit;
        let facts =
            Facts { samples, time_limit, memory_mb, tolerance, ignore_case, ..Facts::default() };
        let ending = self.ending(assumed);
        Ok(Draft::of_text(format!("{text}{ending}"), ending.assumed, facts))
    }

    /// What no clause covers is left to the validators, if a spec can name them.
    fn ending(&self, assumed: Vec<String>) -> SpecText {
        let check = |part: &ProgramRef| {
            let (Some(Source::File(path) | Source::Folder(path)), []) = (&part.source, &*part.args)
            else {
                return None;
            };
            let path = path.canonicalize().ok()?;
            let path = path
                .to_str()
                .filter(|it| !it.contains(['"', '\\']) && printable_line(it) == *it)?;
            Some(Clause::new(format!("check \"{path}\""), assumed.join("; ")))
        };
        match self.problem.validators.iter().map(check).collect::<Option<Vec<_>>>() {
            Some(clauses) if !clauses.is_empty() && !assumed.is_empty() => SpecText {
                lines: vec![SpecLine { clauses, ..SpecLine::default() }],
                ..SpecText::default()
            },
            _ => SpecText { assumed, ..SpecText::default() },
        }
    }

    /// From the cache, if the validators, generators and tests are the same as before.
    fn guess(&self) -> Result<Guess> {
        let tests = examples::tests(self.problem);
        let key = self.key(&tests);
        let known = key.as_ref().and_then(|key| self.builder.toolbox.recall(key));
        if let Some(guess) = known.and_then(|json| serde_json::from_str(&json).ok()) {
            return Ok(guess);
        }
        self.observer.working_on("drafting a spec");
        let guess = self.guess_anew(&examples::valid(self.validity, &tests)?)?;
        if let (Some(key), Ok(json)) = (key, serde_json::to_string(&guess)) {
            self.builder.toolbox.remember(&key, &json);
        }
        Ok(guess)
    }

    /// None where a part is a command, whose files may have changed unseen.
    fn key(&self, tests: &[String]) -> Option<Vec<String>> {
        let own = std::env::current_exe().and_then(|path| path.metadata()).ok()?;
        let mut key = vec![format!("draft by {} {:?}", own.len(), own.modified().ok()?)];
        for (part, built) in self.problem.validators.iter().zip(&self.validity.validators) {
            let digest =
                built.executable.program().and_then(|it| it.build_inputs().map(|_| it.digest()));
            key.push(digest.map(str::to_owned).or_else(|| tracer::script_text(part))?);
            key.extend([&built.name].into_iter().chain(&built.args).cloned());
        }
        let generators = self.generators.programs.iter().filter_map(|it| it.executable.program());
        key.extend(generators.map(|program| program.digest().to_owned()));
        Some([&key, tests].concat())
    }

    fn guess_anew(&self, tests: &[String]) -> Result<Guess> {
        let tests: Vec<&str> = tests.iter().map(String::as_str).collect();
        let generate = || examples::generated(self.generators, self.validity);
        if let Some((traced, tracer)) = self.tracer()? {
            let asker = Asker::new(self.validity, PATIENCE).without(traced);
            let mut review = |inputs: &[String], verdicts| asker.review(inputs, verdicts);
            let found = validator::draft(&*tracer, &tests, &generate, &mut review)?;
            if found.refined.is_some() || !found.examples.is_empty() {
                let name = short_name(&self.validity.validators[traced].name);
                let heading = format!("Drafted by tracing the reads of {name}.");
                return Ok(Guess::new(heading, found.refined, found.examples));
            }
        }
        let mut all = generate()?;
        all.extend(tests.iter().map(|&test| test.to_owned()));
        let examples: Vec<&str> = all.iter().map(String::as_str).collect();
        let heading = "Drafted from inputs alone: each bound is only what they showed.";
        let refined = if self.validity.validators.is_empty() {
            let unexplained = vec![UNCONFIRMED.to_owned()];
            samples::presumed(&examples).map(|lines| Refined { lines, unexplained, accepted: 1.0 })
        } else {
            let asker = Asker::new(self.validity, PATIENCE);
            samples::refined(&examples, &mut |inputs| asker.judge(inputs), Probing::UpToTheLimits)?
        };
        Ok(Guess::new(heading.to_owned(), refined, all))
    }

    /// The first validator that can be traced, with its place among them.
    fn tracer(&self) -> Result<Option<(usize, Box<dyn Traceable>)>> {
        let validators = self.problem.validators.iter().zip(&self.validity.validators);
        let tracers = validators.enumerate().map(|(place, (part, built))| {
            Ok(tracer::of(part, built)?.map(|tracer| (place, tracer)))
        });
        tracers.filter_map(Result::transpose).next().transpose()
    }
}

impl Guess {
    fn new(heading: String, refined: Option<Refined>, mut examples: Vec<String>) -> Self {
        examples.retain(|text| text.len() <= LONGEST_EXAMPLE);
        examples.truncate(EXAMPLES_KEPT);
        let Some(Refined { lines, unexplained: assumed, accepted }) = refined else {
            return Self { examples, ..Self::default() };
        };
        let text = SpecText { heading: vec![heading], lines, assumed: Vec::new() };
        Self { text: Some(text.to_string()), assumed, accepted, examples }
    }
}

fn short_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
