//! The oracle that trusts one program: a built-in simulation, or the user's reference.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::reach::Reach;
use super::simulation::Simulation;
use super::{Answer, Basis, Effort, Judgement, Matcher, Oracle, Test};
use crate::builtin::Builtin;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::outcome::OracleKind;
use crate::problem::Case;
use crate::process::{Ending, Limits, Run};
use crate::run::{
    Executable, Solution, describe_ending, died_in_a_thread, last_words, part_limits,
};

/// A brute force gets at least this long for a stored case, whatever the problem's limit.
const LEAST_PATIENCE: Duration = Duration::from_secs(3);
/// An answer is repeated in fresh processes at most so often, and for so long: briefly if it is
/// the one that a warm run gave, else long enough to catch a reference that answers at random.
const MOST_REPEATS: usize = 12;
const REPEATS_IF_STEADY: Duration = Duration::from_millis(150);
const REPEATS_IF_CHANGED: Duration = Duration::from_millis(1500);
/// The warm answers that a fresh process repeats, counted from 0. One that is wrong in the way
/// that a solution is would otherwise pass it. State is left behind from the second case on.
const AUDITED: [u64; 6] = [1, 8, 64, 512, 4096, 32768];
/// A small input that takes this long, among larger ones that take no time, is a hang.
const HANG: Duration = Duration::from_secs(1);

pub struct Reference {
    name: String,
    program: Program,
    matcher: Arc<Matcher>,
    clock: Arc<dyn Clock>,
    warm: AtomicBool,
    warm_answers: AtomicU64,
    has_answered: AtomicBool,
    has_printed: AtomicBool,
    hang: OnceLock<Case>,
}

enum Program {
    Simulation(Simulation),
    Outside(Box<Reach>),
}

impl Reference {
    pub fn builtin(
        builtin: &'static Builtin,
        matcher: &Arc<Matcher>,
        clock: &Arc<dyn Clock>,
    ) -> Self {
        Self::new("built-in".into(), Program::Simulation(Simulation::new(builtin)), matcher, clock)
    }

    pub fn outside(
        name: &str,
        executable: Executable,
        time_limit: Duration,
        matcher: &Arc<Matcher>,
        clock: &Arc<dyn Clock>,
    ) -> Self {
        let mut limits = Limits::new(time_limit, 0);
        let mut name = name.to_owned();
        if let Some(program) = executable.program() {
            limits = program.allowance(limits);
            name = format!("{} {:.12}", name.rsplit('/').next().unwrap_or(&name), program.digest());
        }
        let limits = Limits::new(limits.cpu.max(LEAST_PATIENCE), part_limits().memory);
        Self::new(
            name,
            Program::Outside(Box::new(Reach::new(executable, limits, clock))),
            matcher,
            clock,
        )
    }

    fn new(name: String, program: Program, matcher: &Arc<Matcher>, clock: &Arc<dyn Clock>) -> Self {
        Self {
            name,
            program,
            matcher: Arc::clone(matcher),
            clock: Arc::clone(clock),
            warm: AtomicBool::new(true),
            warm_answers: AtomicU64::new(0),
            has_answered: AtomicBool::new(false),
            has_printed: AtomicBool::new(false),
            hang: OnceLock::new(),
        }
    }

    /// What the corpus records as the source of an answer.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The user's program, unless the reference is built in.
    pub fn executable(&self) -> Option<&Executable> {
        match &self.program {
            Program::Simulation(_) => None,
            Program::Outside(reach) => Some(&reach.executable),
        }
    }

    /// Whether it has ended well on some inputs, and printed nothing on any.
    pub fn is_silent(&self) -> bool {
        self.has_answered.load(Ordering::Relaxed) && !self.has_printed.load(Ordering::Relaxed)
    }

    /// A warning with the smallest input that hung the reference, if one did.
    pub fn hang_warning(&self) -> Option<String> {
        let Program::Outside(reach) = &self.program else {
            return None;
        };
        if self.hang.get().is_none() {
            let case = reach.hang(HANG).ok()??;
            self.hang.get_or_init(|| case);
        }
        let input = crate::text::on_one_line(&self.hang.get()?.text);
        Some(format!(
            "the reference hangs on some small inputs, which were not compared; the smallest is \
             `{input}` (a slash is a line break)"
        ))
    }

    /// An answer to store: one that a warm run and a fresh process agree on.
    pub fn full_answer(&self, case: &Case) -> Result<Option<Answer>> {
        let earlier = self.answer(case, Effort::Stored)?;
        self.confirmed(case, earlier.as_ref(), Duration::ZERO)
    }

    /// Fails if the reference now gives an answer that disagrees with `answer`.
    pub fn must_repeat(&self, case: &Case, answer: &Answer, effort: Effort) -> Result<()> {
        match self.answer(case, effort)? {
            Some(again) if !self.matcher.accepts(case, &answer.bytes, &again.bytes)? => {
                self.warm.store(false, Ordering::Relaxed);
                Err(answers_at_random(case, answer, &again))
            }
            _ => Ok(()),
        }
    }

    fn confirmed(
        &self,
        case: &Case,
        earlier: Option<&Answer>,
        patience: Duration,
    ) -> Result<Option<Answer>> {
        let started = self.clock.now();
        let Some(answer) = self.answer(case, Effort::Full)? else {
            return Ok(None);
        };
        if self.executable().is_some() {
            let has_changed = earlier.is_some_and(|earlier| earlier.bytes != answer.bytes);
            let patience = if has_changed { REPEATS_IF_CHANGED } else { patience };
            for repeat in 0..MOST_REPEATS {
                if self.clock.since(started) >= patience && (repeat > 0 || !has_changed) {
                    break;
                }
                self.must_repeat(case, &answer, Effort::Full)?;
            }
            if let Some(earlier) = earlier
                && !self.matcher.accepts(case, &answer.bytes, &earlier.bytes)?
                && !self.warm.swap(false, Ordering::Relaxed)
                && !self.executable().is_some_and(|executable| executable.can_run_warm())
            {
                return Err(answers_at_random(case, earlier, &answer));
            }
        }
        self.matcher.must_accept(case, &answer.bytes)?;
        Ok(Some(answer))
    }

    fn run_outside(&self, reach: &Reach, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        let warm = effort != Effort::Full && self.warm.load(Ordering::Relaxed);
        let mut run = reach.run(case, effort, warm)?;
        if run.as_ref().is_some_and(|run| run.warm && crash(run).is_some()) {
            run = reach.run(case, Effort::Full, false)?;
            self.warm.fetch_and(run.as_ref().and_then(crash).is_some(), Ordering::Relaxed);
        } else if let Some(warm) = run.as_ref().filter(|run| run.warm)
            && AUDITED.contains(&self.warm_answers.fetch_add(1, Ordering::Relaxed))
            && let Some(cold) = reach.run(case, effort, false)?
            && cold.stdout != warm.stdout
            && !self.matcher.accepts(case, &cold.stdout, &warm.stdout)?
        {
            log::debug!("the reference differs warm and cold on {}", case.origin);
            self.warm.store(false, Ordering::Relaxed);
            run = Some(cold);
        }
        match run.as_ref().and_then(crash) {
            Some(how) => Err(Error::Reference { how, at_random: false, input: case.text.clone() }),
            None => Ok(run.map(|run| Answer::new(run.stdout, Basis::Reference))),
        }
    }
}

impl Oracle for Reference {
    fn kind(&self) -> OracleKind {
        OracleKind::Reference
    }

    /// None when the input is beyond the reference's reach.
    fn answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        let answer = match &self.program {
            Program::Simulation(simulation) => return Ok(Some(simulation.answer(case, effort))),
            Program::Outside(reach) => self.run_outside(reach, case, effort)?,
        };
        if let Some(answer) = &answer {
            self.has_printed.fetch_or(!answer.bytes.trim_ascii().is_empty(), Ordering::Relaxed);
            self.has_answered.store(true, Ordering::Relaxed);
        }
        Ok(answer)
    }

    fn confirm(&self, test: &Test) -> Result<Option<Answer>> {
        match (test.official_answer(), self.executable()) {
            (Some(official), _) => self.matcher.must_accept(&test.case, &official.bytes)?,
            // A simulation is a function, and may take minutes on an input that will yet shrink.
            (None, None) => {}
            (None, Some(_)) => {
                return self.confirmed(&test.case, test.answer.as_ref(), REPEATS_IF_STEADY);
            }
        }
        Ok(test.answer.clone())
    }

    fn judge(&self, solution: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        match &test.answer {
            Some(Answer { basis: Basis::StandIn(name), .. }) if *name == solution.name() => {
                Ok(Judgement::Unknown)
            }
            _ => self.matcher.judge(test, &run.stdout),
        }
    }

    fn doubts(&self) -> Vec<String> {
        let Program::Outside(reach) = &self.program else {
            return Vec::new();
        };
        let doubt = reach.limit().filter(|_| self.hang.get().is_none()).map(|size| {
            format!(
                "the reference is too slow for larger inputs (the longest that it answered: \
                 {size}), so only crashes and time-outs could show on those"
            )
        });
        Vec::from_iter(doubt)
    }
}

/// How a run that ended by itself went wrong, if it did.
fn crash(run: &Run) -> Option<String> {
    match run.ending {
        Ending::Exited(0) if died_in_a_thread(run) => {
            Some(format!("crashed in a thread ({})", last_words(run)))
        }
        Ending::Exited(0) => None,
        _ => Some(format!("crashed ({})", describe_ending(run))),
    }
}

fn answers_at_random(case: &Case, one: &Answer, other: &Answer) -> Error {
    let (one, other) = (one.text(), other.text());
    let how = format!("answers at random: `{:.60}`, then `{:.60}`", one.trim(), other.trim());
    Error::Reference { how, at_random: true, input: case.text.clone() }
}
