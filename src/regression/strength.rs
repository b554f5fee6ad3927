//! How good a problem's own tests are: the wrong solutions and mutants that they let through, the
//! limits that they never touch, and the fewest cases that make up for it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::gaps::{Chosen, Gaps, Target};
use super::mutants::{self, MutantScore};
use crate::corpus::{self, Kept};
use crate::error::{Error, Result};
use crate::generate::Generator;
use crate::hunt::{Entry, Hunt};
use crate::oracle::{Effort, Test};
use crate::outcome::Verdict;
use crate::parallel;
use crate::problem::{Case, Origin, ProgramRef};
use crate::process::interrupt;
use crate::run::Solution;
use crate::text::counted;
use crate::verdict::{Decision, Haste};

#[derive(Default)]
pub struct Strength {
    pub problem: String,
    pub samples: usize,
    pub tests: usize,
    /// The size of the longest of them.
    pub largest: String,
    pub solutions: Vec<(String, Fate)>,
    pub mutants: Vec<MutantScore>,
    /// Each with its index among the targets; None where there is no spec to tell the limits.
    pub untouched_limits: Option<Vec<(String, usize)>>,
    pub cases: Vec<NewCase>,
    pub interrupted: bool,
}

/// What the tests make of one solution.
pub enum Fate {
    /// With the first test that it fails.
    Caught(Verdict, String),
    /// It passes them and fails another input. With its index among the targets.
    LetThrough(Verdict, usize),
    /// It passes them, and a hunt of so many inputs too.
    NoFailure(u64),
    Skipped(String),
}

pub struct NewCase {
    pub id: String,
    pub input: String,
    pub size: String,
    pub expected: Option<String>,
    /// The reference is too slow for it.
    pub lacks_answer: bool,
    pub saved: Option<PathBuf>,
    /// What it makes up for, in words, and as indices among the targets.
    pub purpose: String,
    pub targets: BTreeSet<usize>,
}

pub struct StrengthOptions {
    /// For the mutants of each right solution; None with a number of cases.
    pub mutant_time: Option<Duration>,
    pub with_mutants: bool,
    pub save: bool,
}

impl Strength {
    pub fn lets_something_through(&self) -> bool {
        self.solutions.iter().any(|(_, fate)| matches!(fate, Fate::LetThrough(..)))
            || self.mutants.iter().any(|score| !score.let_through.is_empty())
    }

    /// The first of the new cases that catches a target.
    pub fn case_for(&self, target: usize) -> Option<&NewCase> {
        self.cases.iter().find(|case| case.targets.contains(&target))
    }

    fn purpose(&self, targets: &BTreeSet<usize>) -> String {
        let is_caught =
            |fate: &Fate| matches!(fate, Fate::LetThrough(_, it) if targets.contains(it));
        let solutions = self.solutions.iter().filter(|(_, fate)| is_caught(fate));
        let mut caught: Vec<String> = solutions.map(|(name, _)| name.clone()).collect();
        let mutants = self.mutants.iter().flat_map(|score| &score.let_through);
        let mutants = mutants.filter(|(_, target)| targets.contains(target)).count();
        caught.extend((mutants > 0).then(|| counted(mutants as u64, "mutant")));
        let limits = self.untouched_limits.iter().flatten().filter(|(_, it)| targets.contains(it));
        let limits: Vec<&str> = limits.map(|(label, _)| label.as_str()).collect();
        let parts = [("catches", caught.join(", ")), ("at the limit", limits.join(", "))];
        let parts = parts.iter().filter(|(_, list)| !list.is_empty());
        parts.map(|(lead, list)| format!("{lead} {list}")).collect::<Vec<_>>().join("; ")
    }
}

/// `programs` are solutions, right or wrong, each with the reason if it is no program.
pub fn strength(
    hunt: &Hunt,
    programs: &[(ProgramRef, Option<String>)],
    options: &StrengthOptions,
) -> Result<Strength> {
    hunt.parts.must_have_judge()?;
    let mut own = hunt.context(&[]).official.to_vec();
    own.sort_by_key(|test| test.case.text.len());
    let problem = hunt.parts.problem.name.clone();
    let Some(longest) = own.last() else {
        return Err(Error::usage(format!(
            "{problem} has no tests to measure; put them in its folder's samples/ or tests/"
        )));
    };
    let samples = own.iter().filter(|test| matches!(test.case.origin, Origin::Sample(_))).count();
    let (tests, largest) = (own.len() - samples, longest.case.size());
    let mut strength = Strength { problem, samples, tests, largest, ..Strength::default() };
    let gaps = Gaps::new(hunt);
    let passing = judge_solutions(hunt, programs, &own, &gaps, &mut strength)?;
    if options.with_mutants {
        let mut right = super::right_solutions(hunt)?;
        if right.is_empty() {
            right.extend(passing.into_iter().find(|one| super::has_mutants(hunt, one)));
        }
        if right.is_empty() {
            hunt.observer.warn(&format!("no mutants are tried: {}", super::NO_RIGHT_SOLUTION));
        }
        for right in right.iter().take_while(|_| !interrupt::requested()) {
            strength.mutants.push(mutants::examine(
                hunt,
                right,
                &own,
                &gaps,
                options.mutant_time,
                0,
            )?);
        }
    }
    // `--limit` narrows what is generated, and not what the tests should reach.
    let generator = hunt.parts.validity.spec.as_ref().and_then(|spec| Generator::new(spec).ok());
    let limits_of = |case: &Case| {
        let means = generator.as_ref().zip(case.parsed.as_ref());
        means.map(|(generator, input)| generator.limits_of(input)).unwrap_or_default()
    };
    if let Some(generator) = generator.as_ref().filter(|_| !interrupt::requested()) {
        let touched: BTreeSet<String> = own.iter().flat_map(|test| limits_of(&test.case)).collect();
        strength.untouched_limits = Some(untouched_limits(hunt, generator, &touched, &gaps)?);
    }
    for chosen in gaps.thinned(&limits_of) {
        let case = new_case(hunt, chosen, &strength, options.save)?;
        strength.cases.push(case);
    }
    strength.interrupted = interrupt::requested();
    Ok(strength)
}

/// Gives each its fate, and returns those on which no failure was found.
fn judge_solutions(
    hunt: &Hunt,
    programs: &[(ProgramRef, Option<String>)],
    own: &[Test],
    gaps: &Gaps,
    strength: &mut Strength,
) -> Result<Vec<Solution>> {
    let tried = parallel::map(hunt.settings.jobs, programs, |(program, refusal)| match refusal {
        Some(why) => Ok(Err(Fate::Skipped(why.clone()))),
        None => match run_own_tests(hunt, program, own) {
            Err(Error::Usage(why) | Error::MissingToolchain(why)) => Ok(Err(Fate::Skipped(why))),
            tried => tried,
        },
    });
    let (mut open, mut places) = (Vec::new(), Vec::new());
    for ((program, _), tried) in programs.iter().zip(tried) {
        let fate = tried?.map_or_else(
            |fate| fate,
            |solution| {
                open.push(solution);
                places.push(strength.solutions.len());
                Fate::NoFailure(0)
            },
        );
        strength.solutions.push((program.name.clone(), fate));
    }
    if open.is_empty() {
        return Ok(open);
    }
    let mut corpus = hunt.stored()?.tests;
    corpus.retain(|test| matches!(test.case.origin, Origin::Corpus(_)));
    let outcomes = hunt.search_among(&open, &corpus)?;
    let mut passing = Vec::new();
    for ((solution, outcome), place) in open.into_iter().zip(outcomes).zip(places) {
        strength.solutions[place].1 = match &outcome.counterexample {
            Some(example) => {
                let case = gaps.add_case(gaps.test_of(&example.input)?);
                Fate::LetThrough(outcome.verdict, gaps.add_target(Target::Solution(solution), case))
            }
            None => {
                passing.push(solution);
                Fate::NoFailure(outcome.cases)
            }
        };
    }
    Ok(passing)
}

/// The solution if it passes them all, and else its fate.
fn run_own_tests(
    hunt: &Hunt,
    program: &ProgramRef,
    own: &[Test],
) -> Result<std::result::Result<Solution, Fate>> {
    let Entry::Ready(solution) = hunt.build(program)? else {
        return Ok(Err(Fate::Skipped("it does not compile".to_owned())));
    };
    hunt.observer.working_on(&format!("running {}", program.name));
    for test in own {
        if let Decision::Failed(failure) = hunt.policy().decide(&solution, test, Haste::None)? {
            return Ok(Err(Fate::Caught(failure.verdict, test.case.origin.to_string())));
        }
    }
    solution.rest();
    Ok(Ok(*solution))
}

fn untouched_limits(
    hunt: &Hunt,
    generator: &Generator,
    touched: &BTreeSet<String>,
    gaps: &Gaps,
) -> Result<Vec<(String, usize)>> {
    hunt.observer.working_on("looking at the limits");
    let mut untouched = Vec::new();
    for (label, input) in generator.edges(hunt.settings.seed) {
        let case = Case::parsed(input, Origin::Given(format!("the case at {label}")));
        if !touched.contains(&label) && hunt.parts.validity.refusal(&case.text)?.is_none() {
            let case = gaps.add_case(hunt.oracle().test(case, Effort::Stored)?);
            untouched.push((label.clone(), gaps.add_target(Target::Limit(label), case)));
        }
    }
    Ok(untouched)
}

fn new_case(
    hunt: &Hunt,
    Chosen { test, targets }: Chosen,
    strength: &Strength,
    save: bool,
) -> Result<NewCase> {
    let (case, purpose) = (&test.case, strength.purpose(&targets));
    // A case that the reference cannot answer is shown, but is no test yet.
    let lacks_answer = test.answer.is_none() && hunt.parts.problem.interactor.is_none();
    let can_save = save && !lacks_answer && !interrupt::requested();
    let add = || super::add(hunt.parts, hunt.corpus, case, Kept::Strength, &purpose);
    Ok(NewCase {
        id: corpus::id_of(&case.text),
        input: case.text.clone(),
        size: case.size(),
        expected: test.expected().map(|answer| answer.text()),
        lacks_answer,
        saved: can_save.then(add).transpose()?,
        purpose,
        targets,
    })
}
