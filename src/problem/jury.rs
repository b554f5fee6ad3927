//! A problem's parts, built and ready: they admit inputs, answer them and weigh outputs.

use std::time::{Duration, Instant};

use super::reference::{Answer, Effort, Reference};
use super::supply::{GeneratorProgram, Supply, unsatisfiable};
use super::validity::{Validator, Validity};
use super::{Case, Problem, ProgramRef, Stream, Workshop};
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::generate::{Generator, SizeClass};
use crate::judge::{Checker, Executable};
use crate::parallel;
use crate::spec::Spec;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

/// What a command needs of a problem; the rest is not built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Validate,
    Generate,
    Answer,
    Everything,
}

pub struct Jury<'a> {
    pub problem: &'a Problem,
    pub validity: Validity,
    pub supply: Supply,
    pub(super) fixed_generators: Vec<GeneratorProgram>,
    reference: Option<Reference>,
    checker: Option<Checker>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Reference,
    Checker,
    Validator,
    Generator,
    FixedGenerator,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Generator | Self::FixedGenerator => "generator",
        }
    }

    fn serves(self, duty: Duty) -> bool {
        matches!(
            (self, duty),
            (Self::Validator, _)
                | (_, Duty::Everything)
                | (Self::Generator, Duty::Generate)
                | (Self::Reference | Self::Checker, Duty::Answer)
        )
    }
}

impl<'a> Jury<'a> {
    /// `limits` are the clauses of `--limit`.
    pub fn assemble(
        problem: &'a Problem,
        duty: Duty,
        limits: &[String],
        workshop: &Workshop,
        jobs: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        problem.announce_doubts(observer);
        let spec = problem.spec.as_ref().map(|named| named.spec().clone());
        let mut jury = Self {
            problem,
            validity: Validity { spec, validators: Vec::new() },
            supply: Supply::default(),
            fixed_generators: Vec::new(),
            reference: problem.builtin.map(Reference::builtin),
            checker: None,
        };
        if duty == Duty::Generate || duty == Duty::Everything {
            jury.supply.narrowed = narrow(jury.validity.spec.as_ref(), limits)?;
            let spec = jury.supply.narrowed.as_ref().or(jury.validity.spec.as_ref());
            let generator = spec.map(Generator::new).transpose();
            jury.supply.generator = generator.map_err(|error| unsatisfiable(&error))?;
        }
        let needs_answers = duty == Duty::Answer || duty == Duty::Everything;
        if needs_answers && problem.builtin.is_none() && problem.reference.is_none() {
            return Err(Error::usage(format!(
                "{} has no reference; give one that is surely right, such as a brute force, \
                 with --reference",
                problem.name
            )));
        }
        if duty == Duty::Everything && problem.lacks_checker && problem.checker.is_none() {
            return Err(Error::usage(format!(
                "{} has many right answers but no checker, so a right solution could fail; \
                 give one with --checker",
                problem.name
            )));
        }

        let mut parts = parts_of(problem);
        parts.retain(|(role, _)| role.serves(duty));
        let built = parallel::map(jobs, &parts, |(role, part)| {
            observer.working_on(&format!("building {}", part.name));
            workshop.part(problem, role.name(), part)
        });
        for ((role, part), executable) in parts.into_iter().zip(built) {
            jury.seat(role, part, executable?);
        }
        Ok(jury)
    }

    fn seat(&mut self, role: Role, part: &ProgramRef, executable: Executable) {
        let (name, args) = (part.name.clone(), part.args.clone());
        match role {
            Role::Reference => {
                let time_limit = self.problem.time_limit.unwrap_or(DEFAULT_TIME_LIMIT);
                self.reference = Some(Reference::outside(&name, executable, time_limit));
            }
            Role::Checker => {
                let convention = self.problem.checker.as_ref().and_then(|checker| checker.1);
                self.checker = Some(Checker::new(executable, args, convention));
            }
            Role::Validator => self.validity.validators.push(Validator { name, executable, args }),
            Role::Generator => self.supply.programs.push(GeneratorProgram { name, executable }),
            Role::FixedGenerator => {
                self.fixed_generators.push(GeneratorProgram { name, executable })
            }
        }
    }

    pub fn generate(&self, seed: u64, stream: Stream, index: u64) -> Result<Option<Case>> {
        self.supply.case(&self.validity, seed, stream, index)
    }

    pub fn answers_in_process(&self) -> bool {
        matches!(self.reference, Some(Reference::Builtin(_)))
    }

    /// The series of inputs that can be generated, with the spec's limited to `size`.
    pub fn streams(&self, size: Option<SizeClass>) -> Vec<Stream> {
        let mut streams = Vec::new();
        if self.problem.generates_from_spec {
            let classes =
                SizeClass::ALL.into_iter().filter(|&class| size.is_none_or(|only| only == class));
            streams.extend(classes.map(Stream::Sized));
        }
        if !self.supply.programs.is_empty() && (size.is_none() || streams.is_empty()) {
            streams.push(Stream::Program);
        }
        let can_mutate = !self.validity.validators.is_empty() && !self.problem.tests.is_empty();
        if streams.is_empty() && can_mutate && !self.problem.no_input {
            streams.push(Stream::Mutated);
        }
        streams
    }

    pub fn reference_name(&self) -> &str {
        self.reference.as_ref().map_or("", Reference::name)
    }

    /// The size of the largest input that the reference answered, if others were too much for it.
    pub fn reach(&self) -> Option<String> {
        self.reference.as_ref()?.reach()
    }

    /// The official answer, else the reference's; None where the reference cannot manage.
    pub fn answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        match &case.official_answer {
            Some(official) => Ok(Some(Answer::new(official.as_str()))),
            None => self.reference_answer(case, effort),
        }
    }

    pub fn reference_answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        self.reference.as_ref().map_or(Ok(None), |reference| reference.answer(case, effort))
    }

    /// An answer to rest a verdict on: the naive simulation's, or one that fresh processes repeat
    /// and the checker accepts.
    pub fn confirmed_answer(
        &self,
        case: &Case,
        earlier: Option<&Answer>,
    ) -> Result<Option<Answer>> {
        let started = Instant::now();
        let Some(answer) = self.answer(case, Effort::Full)? else {
            return Ok(None);
        };
        if let Some(reference @ Reference::Outside(_)) = &self.reference
            && case.official_answer.is_none()
        {
            let agrees = earlier.is_some_and(|earlier| earlier.bytes == answer.bytes);
            let (least, patience) = if agrees { (0, 150) } else { (1, 1500) };
            for repeat in 0..12 {
                if repeat >= least && started.elapsed() > Duration::from_millis(patience) {
                    break;
                }
                self.must_repeat(case, &answer, Effort::Full)?;
            }
            if let Some(earlier) = earlier
                && self.objection(case, &answer, &earlier.bytes)?.is_some()
            {
                if reference.is_cold() {
                    return Err(answers_at_random(case, earlier, &answer));
                }
                reference.go_cold();
            }
        }
        if let Some(checker) = &self.checker {
            checker.must_accept(&case.text, &answer.bytes)?;
        }
        Ok(Some(answer))
    }

    /// Fails if the reference now gives an answer that disagrees with `answer`.
    pub fn must_repeat(&self, case: &Case, answer: &Answer, effort: Effort) -> Result<()> {
        match self.reference_answer(case, effort)? {
            Some(again) if self.objection(case, answer, &again.bytes)?.is_some() => {
                self.reference.iter().for_each(Reference::go_cold);
                Err(answers_at_random(case, answer, &again))
            }
            _ => Ok(()),
        }
    }

    /// Some reason, which may be empty, if `output` is a wrong answer.
    pub fn objection(&self, case: &Case, answer: &Answer, output: &[u8]) -> Result<Option<String>> {
        if answer.bytes == output {
            return Ok(None);
        }
        match &self.checker {
            Some(checker) => checker.objection(&case.text, &answer.bytes, output),
            None => Ok((!self.problem.comparison.accepts(&answer.bytes, output)).then(String::new)),
        }
    }

    pub(super) fn test_checker(&self, case: &Case, answer: &Answer) -> Result<()> {
        self.checker.iter().try_for_each(|checker| checker.must_accept(&case.text, &answer.bytes))
    }
}

fn answers_at_random(case: &Case, one: &Answer, other: &Answer) -> Error {
    let (one, other) = (one.text(), other.text());
    let how = format!("answers at random: `{:.60}`, then `{:.60}`", one.trim(), other.trim());
    Error::Reference { how, at_random: true, input: case.text.clone() }
}

fn parts_of(problem: &Problem) -> Vec<(Role, &ProgramRef)> {
    let mut parts: Vec<_> = problem.reference.iter().map(|part| (Role::Reference, part)).collect();
    parts.extend(problem.checker.iter().map(|(part, _)| (Role::Checker, part)));
    parts.extend(problem.validators.iter().map(|part| (Role::Validator, part)));
    parts.extend(problem.generators.iter().map(|part| (Role::Generator, part)));
    parts.extend(problem.fixed_generators.iter().map(|(part, _)| (Role::FixedGenerator, part)));
    parts
}

fn narrow(spec: Option<&Spec>, limits: &[String]) -> Result<Option<Spec>> {
    if limits.is_empty() {
        return Ok(None);
    }
    let spec = spec.ok_or(Error::usage("--limit needs a spec, whose variables it names"))?;
    let narrowed = limits.iter().try_fold(spec.clone(), |spec, limit| {
        spec.narrowed(limit).map_err(|error| {
            let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
            Error::usage(format!("--limit '{limit}': {}{help}", error.message()))
        })
    });
    narrowed.map(Some)
}
