//! Which mutants of a right solution a set of tests lets through, and a minimal case for each.
//!
//! Most mutants fail a given test at once. The others meet generated inputs in rounds of growing
//! size, so that those which behave like the right solution cannot take all the time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::gaps::{Gaps, Target};
use super::variety::Variety;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::hunt::{Draw, Hunt};
use crate::mutant::{Clues, Concern, Mutant, Mutants, Purpose, Queue};
use crate::oracle::Test;
use crate::outcome::{LineEdit, Verdict};
use crate::parallel::{self, lock};
use crate::problem::Case;
use crate::process::interrupt;
use crate::run::{Mode, Solution};
use crate::text::{counted, grouped};
use crate::verdict::{Decision, Haste};

/// The likeliest mistakes of a long program say enough about its tests.
const MOST_MUTANTS: usize = 1000;
/// Each of these has a compilation and warm hosts to itself.
const MOST_LONE_BUILDS: usize = 6;
/// The given tests may take this share of the time.
const GIVEN_SHARE: f64 = 0.4;
/// Where varied cases are wanted, their runs take most of that share, so the given tests get more.
const VARIETY_SHARE: f64 = 0.25;
/// The inputs of the first round, which end before the first full-size one. Each later round has
/// twice as many, but draws them for no more than this share of the time.
const FIRST_ROUND: usize = 16;
const DRAWING_SHARE: f64 = 0.08;
/// Without a number of cases, the search ends after so many even if there is time.
const MOST_INPUTS: u64 = 20_000;
/// One long input costs as much as hundreds of short ones.
const LONG_INPUTS_PER_ROUND: usize = 2;

/// How a set of tests did against the mutants of one solution.
#[derive(Default)]
pub struct MutantScore {
    pub solution: String,
    /// The main file, which the lines are in.
    pub file: String,
    pub caught: usize,
    /// Those that pass the tests and fail another input, each as an index among the targets.
    pub let_through: Vec<(LineEdit, usize)>,
    /// Those that no input told from the solution, the likeliest mistakes first.
    pub survivors: Vec<LineEdit>,
    /// Generated inputs that every survivor has passed.
    pub inputs: usize,
    /// Those for which the time was too short.
    pub untried: usize,
    /// Short cases that each catch a set of mutants which no other test does.
    pub varied: Vec<Case>,
}

/// A mutant that has passed everything so far.
struct Alive<'m> {
    mutant: &'m Mutant,
    solution: Solution,
    /// How many of the new cases it has been run on, and of the generated inputs.
    cases_seen: AtomicUsize,
    inputs_seen: AtomicUsize,
}

struct Examination<'a> {
    hunt: &'a Hunt<'a>,
    right: &'a Solution,
    gaps: &'a Gaps<'a>,
    started: Instant,
    time: Option<Duration>,
    has_warned: AtomicBool,
}

/// Adds the mutants that `given` lets through to `gaps`, and finds up to `varied` varied cases.
pub(super) fn examine(
    hunt: &Hunt,
    right: &Solution,
    given: &[Test],
    gaps: &Gaps,
    time: Option<Duration>,
    varied: usize,
) -> Result<MutantScore> {
    hunt.observer.working_on(&format!("making mutants of {}", right.name()));
    let this =
        Examination { hunt, right, gaps, started: Instant::now(), time, has_warned: false.into() };
    let (short, long): (Vec<_>, Vec<_>) =
        this.passed(given.to_vec())?.into_iter().partition(|test| !test.case.is_long());
    let answers: Vec<_> =
        short.iter().filter_map(|test| Some(test.answer.as_ref()?.text())).collect();
    let clues = Clues::from_texts(answers.iter().map(String::as_str));
    let mut mutants = Mutants::of(right, Purpose::Breaking, &clues)
        .map_err(|why| Error::usage(format!("{} has no mutants: {why}", right.name())))?;
    mutants.limit_builds(MOST_LONE_BUILDS);
    mutants.all.truncate(MOST_MUTANTS);
    let solution = right.name().to_owned();
    let file = hunt.blank_outcome(&solution).path_of(mutants.file());
    let mut score = MutantScore { solution, file, ..MutantScore::default() };
    let drawn_by = time.map(|time| Instant::now() + time.mul_f64(DRAWING_SHARE));
    let variety = (varied > 0).then(|| Variety::draw(hunt, right, &short, varied, drawn_by));
    let mut alive = this.run_given(&mutants, &short, variety.as_ref(), &mut score);
    score.varied = variety.iter().flat_map(Variety::cases).collect();
    let told_apart = this.run_generated(&mut alive)?;

    // Only now are the long tests worth their time: few mutants are left that they could catch.
    hunt.observer.working_on("running the long tests");
    let is_caught =
        |(one, _): &(Alive, usize)| long.iter().any(|test| gaps.catches(test, &one.solution));
    let are_caught = parallel::map(hunt.settings.jobs, &told_apart, is_caught);
    for ((Alive { mutant, solution, .. }, case), is_caught) in
        told_apart.into_iter().zip(are_caught)
    {
        if is_caught {
            score.caught += 1;
        } else if !interrupt::requested() {
            let target = gaps.add_target(Target::Mutant(solution), case);
            score.let_through.push((mutants.diff(mutant), target));
        }
    }
    let inputs_of = |one: &Alive| one.inputs_seen.load(Ordering::Relaxed);
    let (tried, untried): (Vec<_>, Vec<_>) = alive.iter().partition(|&one| inputs_of(one) > 0);
    score.untried += untried.len();
    score.inputs = tried.iter().map(|&one| inputs_of(one)).min().unwrap_or(0);
    score.survivors = tried.iter().map(|one| mutants.diff(one.mutant)).collect();
    Ok(score)
}

impl Examination<'_> {
    fn deadline(&self, share: f64) -> Option<Instant> {
        self.time.map(|time| self.started + time.mul_f64(share))
    }

    fn has_time(&self, share: f64) -> bool {
        self.deadline(share).is_none_or(|end| Instant::now() < end) && !interrupt::requested()
    }

    fn show(&self, activity: &str) {
        let share = self.time.map(|time| self.started.elapsed().div_duration_f64(time).min(1.0));
        let activity = format!("mutants of {}: {activity}", self.right.name());
        self.hunt.observer.notice(Event::Progress(&activity, share));
    }

    /// Those that the right solution passes; on any other a mutant's failure would say nothing.
    fn passed(&self, tests: Vec<Test>) -> Result<Vec<Test>> {
        let (policy, right) = (self.hunt.policy(), self.right);
        let verdicts = parallel::map(self.hunt.settings.jobs, &tests, |test| {
            let is_late = !self.has_time(1.0) && test.case.origin.class().is_some();
            let attempt = || policy.attempt(right, test, right.limits, Mode::Warm).ok();
            (test.answer.is_some() && !is_late).then(attempt).flatten().map(|one| one.verdict)
        });
        let mut passed = Vec::new();
        for (test, verdict) in tests.into_iter().zip(verdicts) {
            match verdict {
                Some(Verdict::Passed) => passed.push(test),
                // A brute force is right too, however slow.
                Some(verdict) if verdict.is_failure() && !verdict.is_a_limit() => {
                    self.doubt(&test)?
                }
                _ => {}
            }
        }
        Ok(passed)
    }

    fn doubt(&self, test: &Test) -> Result<()> {
        if !self.has_warned.load(Ordering::Relaxed)
            && let Decision::Failed(failure) =
                self.hunt.policy().decide(self.right, test, Haste::None)?
        {
            self.has_warned.store(true, Ordering::Relaxed);
            self.hunt.observer.warn(&format!(
                "{} is taken to be right, but gets {} on {}; hunt it",
                self.right.name(),
                failure.verdict.name(),
                test.case.origin
            ));
        }
        Ok(())
    }

    fn run_given<'m>(
        &self,
        mutants: &'m Mutants,
        tests: &[Test],
        variety: Option<&Variety>,
        score: &mut MutantScore,
    ) -> Vec<Alive<'m>> {
        let share = GIVEN_SHARE + variety.map_or(0.0, |_| VARIETY_SHARE);
        let queue = Queue::new(mutants, self.deadline(share));
        // The test that caught the last mutant is the likeliest to catch the next.
        let order = Mutex::new(Vec::from_iter(0..tests.len()));
        let visited = queue.visit(self.hunt.settings.jobs, &|| self.has_time(share), |ready| {
            self.show(&format!(
                "{} of {}",
                grouped(queue.taken() as u64),
                grouped(queue.len() as u64)
            ));
            let mut indices = lock(&order).clone().into_iter();
            let catcher = indices.find(|&index| self.gaps.catches(&tests[index], &ready.solution));
            lock(&order).sort_by_key(|&index| Some(index) != catcher);
            if let Some(variety) = variety {
                variety.record(&ready.solution, || self.has_time(GIVEN_SHARE));
            }
            let solution = || ready.solution.with_executable(ready.solution.executable.clone());
            (!interrupt::requested()).then(|| catcher.is_none().then(solution))
        });
        score.untried = queue.len() - queue.taken();
        score.caught = visited.iter().filter(|(_, solution)| solution.is_none()).count();
        let alive = |(mutant, solution): (_, Option<_>)| {
            Some(Alive { mutant, solution: solution?, cases_seen: 0.into(), inputs_seen: 0.into() })
        };
        let mut alive: Vec<_> = visited.into_iter().filter_map(alive).collect();
        alive.sort_by(|a, b| a.mutant.likelier_first(b.mutant));
        alive
    }

    /// Takes out those that some input tells from the right solution, each with its case.
    fn run_generated<'m>(&self, alive: &mut Vec<Alive<'m>>) -> Result<Vec<(Alive<'m>, usize)>> {
        let (hunt, settings) = (self.hunt, self.hunt.settings);
        let (order, draw) =
            (hunt.inputs(settings.seed, settings.size), Draw::new(hunt, settings.jobs));
        let most = settings.budget.cases.unwrap_or(MOST_INPUTS) as usize;
        let mut recipes = order.recipes().take(most).peekable();
        let (mut told_apart, mut count) = (Vec::new(), FIRST_ROUND);
        while !alive.is_empty() && recipes.peek().is_some() && self.has_time(1.0) {
            let long_inputs = AtomicUsize::new(0);
            let wants_long = alive.iter().any(|one| needs_size(one.mutant));
            let is_wanted = |case: &Case| {
                !case.is_long()
                    || wants_long
                        && long_inputs.fetch_add(1, Ordering::Relaxed) < LONG_INPUTS_PER_ROUND
            };
            let deadline = self.time.map(|time| Instant::now() + time.mul_f64(DRAWING_SHARE));
            let drawn = draw.tests(recipes.by_ref().take(count), &is_wanted, deadline);
            let drawn = drawn.into_iter().filter(|test| !matches!(test, Err(Error::Interrupted)));
            let mut tests = self.passed(drawn.collect::<Result<_>>()?)?;
            tests.sort_by_key(|test| (test.case.is_long(), !test.case.is_small()));
            let cases = parallel::map(settings.jobs, alive, |one| {
                self.show(&format!(
                    "{} left, on {}",
                    alive.len(),
                    counted(tests.len() as u64, "input")
                ));
                self.case_for(one, &tests)
            });
            for (one, case) in std::mem::take(alive).into_iter().zip(cases) {
                match case? {
                    Some(case) => told_apart.push((one, case)),
                    None => alive.push(one),
                }
            }
            count *= 2;
        }
        // A case that was found late may catch a mutant that had its turn before.
        let cases = parallel::map(settings.jobs, alive, |one| self.known_case(one));
        for (one, case) in std::mem::take(alive).into_iter().zip(cases) {
            match case {
                Some(case) => told_apart.push((one, case)),
                None => alive.push(one),
            }
        }
        Ok(told_apart)
    }

    fn known_case(&self, one: &Alive) -> Option<usize> {
        let cases = self.gaps.cases();
        let seen = one.cases_seen.swap(cases.len(), Ordering::Relaxed);
        let catches = |test| suits(one.mutant, test) && self.gaps.catches(test, &one.solution);
        (seen..cases.len()).find(|&index| catches(&cases[index]))
    }

    fn case_for(&self, one: &Alive, tests: &[Test]) -> Result<Option<usize>> {
        if let Some(case) = self.has_time(1.0).then(|| self.known_case(one)).flatten() {
            return Ok(Some(case));
        }
        for test in tests.iter().filter(|test| suits(one.mutant, test)) {
            if !self.has_time(1.0) {
                break;
            } else if self.gaps.catches(test, &one.solution) {
                return self.gaps.add_shrunk(test, &one.solution, self.right);
            }
            one.inputs_seen.fetch_add(1, Ordering::Relaxed);
        }
        Ok(None)
    }
}

/// A long input is kept for the mistakes that only large inputs show.
fn suits(mutant: &Mutant, test: &Test) -> bool {
    !test.case.is_long() || needs_size(mutant)
}

fn needs_size(mutant: &Mutant) -> bool {
    matches!(mutant.concern(), Concern::Overflow | Concern::Limit)
}
