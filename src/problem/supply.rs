//! Where new inputs come from: the spec, generator programs, or mutations of the tests.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::validity::Validity;
use super::{Case, Origin, Stream};
use crate::error::{Error, Result};
use crate::generate::{GenerateError, Generator, SizeClass};
use crate::infer::{self, Shape};
use crate::judge::{Executable, Request, describe_ending, part_limits};
use crate::parallel::lock;
use crate::process::Ending;
use crate::spec::{Input, Spec};
use crate::text;

/// Tries for one input where a validator has the last word.
const ATTEMPTS: u64 = 40;
/// This many refusals without one acceptance mean that nothing valid will come.
const HOPELESS_AFTER: u64 = 1500;
/// How many of a generator program's inputs are compared with each other.
const WATCHED_INPUTS: u64 = 200;

pub struct GeneratorProgram {
    pub name: String,
    pub executable: Executable,
}

#[derive(Default)]
pub struct Supply {
    /// Builds from the spec as `--limit` narrowed it.
    pub generator: Option<Generator>,
    /// The spec under `--limit`, which sifts what generator programs print.
    pub narrowed: Option<Spec>,
    pub programs: Vec<GeneratorProgram>,
    /// Valid inputs to mutate and to infer the format from, where there is no spec.
    pub examples: OnceLock<(Vec<String>, Shape)>,
    offered: AtomicU64,
    accepted: AtomicU64,
    printed: Mutex<(u64, HashSet<u64>)>,
}

impl Supply {
    pub fn learn_from(&self, examples: Vec<String>) {
        let shape = Shape::infer(&examples.iter().map(String::as_str).collect::<Vec<_>>());
        self.examples.get_or_init(|| (examples, shape));
    }

    /// Input `index` of a stream; None where no valid one was found.
    pub fn case(
        &self,
        validity: &Validity,
        seed: u64,
        stream: Stream,
        index: u64,
    ) -> Result<Option<Case>> {
        let origin = Origin::Generated(stream, index);
        if stream == Stream::Program {
            return self.run_program(validity, seed, index);
        }
        for attempt in 0..ATTEMPTS {
            let seed = if attempt == 0 { seed } else { mix(seed, attempt) };
            let Some(case) = self.propose(seed, stream, index, origin.clone())? else {
                continue;
            };
            let is_large = case.text.len() > 100_000;
            if self.is_accepted(validity, &case)? {
                return Ok(Some(case));
            } else if is_large && attempt >= 2 {
                break;
            }
        }
        Ok(None)
    }

    /// A valid neighbour of `input`, for climbing towards slower ones.
    pub fn neighbour(
        &self,
        validity: &Validity,
        input: &Input,
        seed: u64,
        index: u64,
    ) -> Result<Option<Case>> {
        let mutated = self.generator.as_ref().and_then(|g| g.mutate(input, mix(seed, index)));
        let Some(mutated) = mutated else {
            return Ok(None);
        };
        let case = Case::parsed(mutated, Origin::Generated(Stream::Slow, index));
        Ok(self.is_accepted(validity, &case)?.then_some(case))
    }

    /// A warning if the generator programs hardly vary.
    pub fn repetition(&self) -> Option<String> {
        let (count, distinct) = &*lock(&self.printed);
        let distinct = distinct.len() as u64;
        (*count >= 5 && distinct * 5 <= *count).then(|| {
            format!(
                "the generator keeps repeating itself: {} in its first {count} runs; \
                 it should seed its random numbers from its first argument",
                text::counted(distinct, "distinct input"),
            )
        })
    }

    fn propose(
        &self,
        seed: u64,
        stream: Stream,
        index: u64,
        origin: Origin,
    ) -> Result<Option<Case>> {
        let built = match (stream, &self.generator, self.examples.get()) {
            (Stream::Sized(class), Some(generator), _) => generator.input(seed, class, index),
            (Stream::Slow, Some(generator), _) => generator.stress(seed, index),
            (Stream::Mutated, _, Some((examples, shape))) => {
                let examples: Vec<&str> = examples.iter().map(String::as_str).collect();
                let mutated = infer::mutate(shape, &examples, mix(seed, index));
                return Ok(mutated.map(|text| Case::unparsed(text, origin)));
            }
            _ => return Ok(None),
        };
        match built {
            Ok(input) => Ok(Some(Case::parsed(input, origin))),
            // The generator has built something, or it would not exist; this size is just hard.
            Err(_) if stream != Stream::Sized(SizeClass::Tiny) || index > 0 => Ok(None),
            Err(error) => Err(unsatisfiable(&error)),
        }
    }

    fn is_accepted(&self, validity: &Validity, case: &Case) -> Result<bool> {
        if validity.validators.is_empty() {
            return Ok(true);
        }
        let offered = self.offered.fetch_add(1, Ordering::Relaxed) + 1;
        let Some(refusal) = validity.refusal(&case.text)? else {
            self.accepted.fetch_add(1, Ordering::Relaxed);
            return Ok(true);
        };
        let from_spec = case.parsed.is_some();
        if from_spec && offered >= HOPELESS_AFTER && self.accepted.load(Ordering::Relaxed) == 0 {
            return Err(Error::usage(format!(
                "the check held for 0 of {offered} inputs built from the spec; \
                 say more of it in the spec. On the last one, {refusal}"
            )));
        }
        Ok(false)
    }

    fn run_program(&self, validity: &Validity, seed: u64, index: u64) -> Result<Option<Case>> {
        let Some(turn) = index.checked_rem(self.programs.len() as u64) else {
            return Ok(None);
        };
        // Positive and below 2^31, so that every language's plainest integer parser takes it.
        let argument = mix(seed, 0).wrapping_add(index) % i32::MAX as u64 + 1;
        let origin = Origin::Generated(Stream::Program, index);
        let case = self.programs[turn as usize].print(validity, &[argument.to_string()], origin)?;
        let (count, distinct) = &mut *lock(&self.printed);
        if *count < WATCHED_INPUTS {
            *count += 1;
            distinct.insert(text::hash(&case.text));
        }
        let is_within_limit =
            self.narrowed.as_ref().is_none_or(|spec| spec.read(&case.text).is_ok());
        Ok(is_within_limit.then_some(case))
    }
}

impl GeneratorProgram {
    pub fn print(&self, validity: &Validity, args: &[String], origin: Origin) -> Result<Case> {
        let run = self.executable.run(&Request {
            args,
            warm: true,
            ..Request::new(&[], part_limits())
        })?;
        let call = || match args.first() {
            Some(seed) => format!("the generator {} with seed {seed}", self.name),
            None => format!("the generator {}", self.name),
        };
        if run.ending != Ending::Exited(0) {
            return Err(Error::broken(
                format!("{} failed: {}", call(), describe_ending(&run)),
                None,
            ));
        }
        let printed = text::decode(&run.stdout);
        if printed.is_empty() && validity.spec.is_none() && validity.validators.is_empty() {
            return Err(Error::broken(format!("{} printed nothing", call()), None));
        }
        validity.admit(&printed, origin)?.map_err(|refusal| {
            Error::broken(format!("{} printed an invalid input: {refusal}", call()), Some(&printed))
        })
    }
}

pub fn unsatisfiable(error: &GenerateError) -> Error {
    Error::usage(format!("cannot generate an input from the spec: {error}"))
}

fn mix(seed: u64, salt: u64) -> u64 {
    let scrambled = SplitMix64::seed_from_u64(seed).next_u64();
    SplitMix64::seed_from_u64(scrambled ^ salt).next_u64()
}
