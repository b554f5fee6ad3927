//! The oracle of several solutions and no reference: each is held against the others.
//!
//! An input with no majority is set aside, since those who disagree on it may yet be outvoted on
//! other inputs. It counts at the end, against those who still pass and still disagree.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::reach::Reach;
use super::{Answer, Basis, Effort, Judgement, Matcher, Means, Oracle, Test};
use crate::error::Result;
use crate::outcome::{OracleKind, Verdict, Vote};
use crate::parallel::{self, lock};
use crate::problem::Case;
use crate::process::{Ending, Limits, Run};
use crate::run::{Mode, Solution};
use crate::text;

/// In a large class the first so many voters find the likely answer, and all only confirm it.
const PANEL: usize = 5;
/// Inputs set aside, one for each way in which the voters split.
const MOST_DISPUTES: usize = 64;
/// Runs made for a vote are kept for a moment, to be judged without running again.
const KEPT_RUNS: usize = 4 * PANEL;

struct Voter {
    name: String,
    reach: Reach,
}

pub struct Majority {
    voters: Vec<Voter>,
    matcher: Arc<Matcher>,
    /// The shortest input for each split with no majority.
    disputes: Mutex<BTreeMap<Vec<Vec<String>>, Case>>,
    /// Whose disagreement counts; nobody's while a majority can still form.
    disputants: Mutex<Vec<String>>,
    /// By voter and hash of the input.
    kept_runs: Mutex<VecDeque<(usize, u64, Run)>>,
}

impl Majority {
    /// None unless two solutions pass the samples, and different outputs cannot both be right.
    pub fn new(means: &Means) -> Result<Option<Self>> {
        if means.solutions.len() < 2
            || means.problem.lacks_checker && means.matcher.checker.is_none()
        {
            return Ok(None);
        }
        let passes = parallel::map(means.jobs, means.solutions, |one| passes_samples(means, one));
        let mut voters = Vec::new();
        for (solution, passes) in means.solutions.iter().zip(passes) {
            if passes? {
                let reach = Reach::new(solution.executable.clone(), solution.limits, means.clock);
                voters.push(Voter { name: solution.name().to_owned(), reach });
            } else {
                solution.note("it fails a sample, so it has no vote".to_owned());
            }
        }
        let disputants = match &voters[..] {
            [] | [_] => return Ok(None),
            [one, other] => vec![one.name.clone(), other.name.clone()],
            _ => Vec::new(),
        };
        Ok(Some(Self {
            voters,
            matcher: Arc::clone(means.matcher),
            disputes: Mutex::default(),
            disputants: Mutex::new(disputants),
            kept_runs: Mutex::default(),
        }))
    }

    /// Each distinct output with those who gave it, the commonest first.
    fn poll(&self, case: &Case, effort: Effort, is_final: bool) -> Result<Vec<Vote>> {
        let mut votes: Vec<Vote> = Vec::new();
        for (index, voter) in self.voters.iter().enumerate() {
            if !is_final && index == PANEL && votes.len() == 1 && votes[0].solutions.len() > 1 {
                break;
            }
            let warm = !is_final && index < PANEL && !case.is_long();
            let run = voter.reach.run(case, effort, warm)?;
            if index >= PANEL {
                voter.reach.executable.rest();
            }
            let Some(run) = run.filter(|run| run.ending == Ending::Exited(0)) else {
                continue;
            };
            match self.position(case, &votes, &run.stdout)? {
                Some(known) => votes[known].solutions.push(voter.name.clone()),
                None => votes.push(Vote {
                    output: String::from_utf8_lossy(&run.stdout).into_owned(),
                    solutions: vec![voter.name.clone()],
                }),
            }
            if !is_final {
                let mut kept = lock(&self.kept_runs);
                kept.truncate(KEPT_RUNS - 1);
                kept.push_front((index, text::hash(&case.text), run));
            }
        }
        votes.sort_by_key(|vote| std::cmp::Reverse(vote.solutions.len()));
        Ok(votes)
    }

    /// The vote that `output` agrees with. A checker that fails on a pair sees no agreement.
    fn position(&self, case: &Case, votes: &[Vote], output: &[u8]) -> Result<Option<usize>> {
        let output = String::from_utf8_lossy(output);
        for (index, vote) in votes.iter().enumerate() {
            match self.matcher.accepts(case, vote.output.as_bytes(), output.as_bytes()) {
                Ok(true) => return Ok(Some(index)),
                Ok(false) | Err(crate::error::Error::Broken { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    fn is_majority(&self, vote: &Vote) -> bool {
        vote.solutions.len() * 2 > self.voters.len()
    }

    fn set_aside(&self, case: &Case, votes: &[Vote]) {
        let split = votes.iter().map(|vote| vote.solutions.clone()).collect();
        let mut disputes = lock(&self.disputes);
        if disputes.len() < MOST_DISPUTES || disputes.contains_key(&split) {
            let known = disputes.entry(split).or_insert_with(|| case.clone());
            if (case.text.len(), &case.text) < (known.text.len(), &known.text) {
                *known = case.clone();
            }
        }
    }
}

impl Oracle for Majority {
    fn kind(&self) -> OracleKind {
        OracleKind::Vote
    }

    fn answer(&self, case: &Case, effort: Effort) -> Result<Option<Answer>> {
        let votes = self.poll(case, effort, false)?;
        if votes.len() > 1 && !self.is_majority(&votes[0]) {
            self.set_aside(case, &votes);
        }
        Ok(answer_of(votes))
    }

    fn confirm(&self, test: &Test) -> Result<Option<Answer>> {
        match test.official_answer() {
            Some(official) => Ok(Some(official.clone())),
            None => Ok(answer_of(self.poll(&test.case, Effort::Stored, true)?)),
        }
    }

    fn run(&self, solution: &Solution, test: &Test, limits: Limits, mode: Mode) -> Result<Run> {
        let hash = text::hash(&test.case.text);
        let is_it = |(voter, input, run): &(usize, u64, Run)| {
            let fits =
                mode != Mode::Exclusive && run.warm == (mode == Mode::Warm) && run.cpu < limits.cpu;
            *input == hash && fits && self.voters[*voter].reach.executable.is(&solution.executable)
        };
        let kept = {
            let mut kept = lock(&self.kept_runs);
            kept.iter().position(is_it).and_then(|at| kept.remove(at))
        };
        kept.map_or_else(|| solution.run(&test.case.text, limits, mode), |(.., run)| Ok(run))
    }

    fn judge(&self, solution: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        let Some(Answer { basis: Basis::Vote(votes), .. }) = &test.answer else {
            return self.matcher.judge(test, &run.stdout);
        };
        let own = self.position(&test.case, votes, &run.stdout)?;
        let is_other = |name: &String| name != solution.name();
        let rivals = || (votes.iter().enumerate()).filter(|&(index, _)| Some(index) != own);
        let disputants = lock(&self.disputants);
        let is_disputed = !self.is_majority(&votes[0])
            && disputants.iter().any(|name| name == solution.name())
            && rivals()
                .flat_map(|(_, vote)| &vote.solutions)
                .any(|name| is_other(name) && disputants.contains(name));
        // A panel that is of one mind speaks for the class until the vote is confirmed.
        let is_panel = self.voters.len() > PANEL && votes.len() == 1;
        let leads = self.is_majority(&votes[0]) || is_panel && votes[0].solutions.len() > 1;
        let of_all = self.voters.len();
        Ok(match own {
            Some(0) if votes[0].solutions.iter().any(is_other) && (leads || votes.len() == 1) => {
                Judgement::Right
            }
            _ if own != Some(0) && leads => {
                let count = votes[0].solutions.len();
                let reason = format!(
                    "{count} of the {of_all} solutions agree on another answer; a majority can \
                     be wrong too"
                );
                Judgement::Wrong(Verdict::Outvoted, reason)
            }
            _ if is_disputed => {
                let reason = "the answers differ, and none has a majority; work this input out \
                              by hand, or give a brute force with --reference";
                Judgement::Wrong(Verdict::Disputed, reason.to_owned())
            }
            _ => Judgement::Unknown,
        })
    }

    fn undecided(&self, passing: &[&Solution]) -> Vec<Case> {
        let names: Vec<String> = passing.iter().map(|one| one.name().to_owned()).collect();
        let has_one = |side: &&Vec<String>| side.iter().any(|name| names.contains(name));
        let disputes = std::mem::take(&mut *lock(&self.disputes)).into_iter();
        let open = disputes.filter(|(split, _)| split.iter().filter(has_one).count() > 1);
        let mut cases: Vec<Case> = open.map(|(_, case)| case).collect();
        cases.sort_by_key(|case| case.text.len());
        *lock(&self.disputants) = names;
        cases
    }

    fn doubts(&self) -> Vec<String> {
        vec![
            "there is no reference, so a fault that most of the solutions share goes unseen".into(),
        ]
    }
}

fn answer_of(votes: Vec<Vote>) -> Option<Answer> {
    Some(Answer::new(votes.first()?.output.clone(), Basis::Vote(votes)))
}

fn passes_samples(means: &Means, solution: &Solution) -> Result<bool> {
    for sample in means.samples.iter().filter(|sample| sample.official_answer().is_some()) {
        let run = solution.run(&sample.case.text, solution.limits, Mode::Cold)?;
        if run.ending != Ending::Exited(0)
            || means.matcher.judge(sample, &run.stdout)? != Judgement::Right
        {
            return Ok(false);
        }
    }
    solution.rest();
    Ok(true)
}
