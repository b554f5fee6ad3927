//! The oracle of an interactive problem: a program that reads the input and talks to the solution.
//!
//! A reference, if there is one, is only another solution. It vouches for the interactor and the
//! input before anybody is blamed, and its dialogue gives a testlib checker the jury's answer.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::checker::{ICPC_MESSAGE, Ruling, accepting_code, has_thrown};
use super::{Answer, Basis, Effort, Judgement, Matcher, Oracle, Test, deadlock};
use crate::error::{Error, Result};
use crate::judge::Convention;
use crate::outcome::{OracleKind, Verdict};
use crate::parallel::lock;
use crate::problem::Case;
use crate::problem::layout::AnswerFiles;
use crate::process::{Close, Dialogue, Ending, Limits, Run};
use crate::run::{Executable, Mode, Partner, Request, Solution, describe_ending, part_limits};
use crate::text;

pub struct Interactor {
    executable: Executable,
    args: Vec<String>,
    convention: Convention,
    answer_files: AnswerFiles,
    /// By the hash of the input, which may come back from the corpus or from a file.
    official_answers: OnceLock<HashMap<u64, Option<Vec<u8>>>>,
    matcher: Arc<Matcher>,
    reference: Option<Solution>,
    /// Inputs are made up from a package's tests, and its validators may let unsolvable ones pass.
    doubts_new_inputs: bool,
    /// For each input that the reference was tried on, by its hash: whether it failed too.
    defeats_reference: Mutex<HashMap<u64, bool>>,
    shortest_unsolved: Mutex<Option<String>>,
    has_accepted_unheard: AtomicBool,
    has_lacked_answer: AtomicBool,
}

/// What an interactor is made of.
pub struct InteractorParts {
    pub executable: Executable,
    pub args: Vec<String>,
    pub convention: Convention,
    pub answer_files: AnswerFiles,
    pub reference: Option<Solution>,
    pub doubts_new_inputs: bool,
}

impl Interactor {
    pub fn new(parts: InteractorParts, matcher: &Arc<Matcher>) -> Self {
        Self {
            executable: parts.executable,
            args: parts.args,
            convention: parts.convention,
            answer_files: parts.answer_files,
            reference: parts.reference,
            doubts_new_inputs: parts.doubts_new_inputs,
            matcher: Arc::clone(matcher),
            official_answers: OnceLock::new(),
            defeats_reference: Mutex::default(),
            shortest_unsolved: Mutex::default(),
            has_accepted_unheard: false.into(),
            has_lacked_answer: false.into(),
        }
    }

    pub fn learn_answers(&self, official: &[Test]) {
        let entry = |test: &Test| {
            (text::hash(&test.case.text), test.official_answer().map(|given| given.bytes.clone()))
        };
        self.official_answers.get_or_init(|| official.iter().map(entry).collect());
    }

    /// One dialogue, not yet weighed.
    pub fn converse(
        &self,
        solution: &Solution,
        test: &Test,
        limits: Limits,
        mode: Mode,
    ) -> Result<Run> {
        let input = ("input", test.case.text.as_bytes());
        let answer = self.answer_file(test).map(|answer| ("answer", answer));
        let (files, result) = match self.convention {
            Convention::Testlib => ([Some(input), Some(("output", &[][..])), answer], "output"),
            Convention::Icpc => {
                let answer = answer.or(Some(("answer", &[][..])));
                ([Some(input), answer, Some(("feedback/", &[][..]))], ICPC_MESSAGE)
            }
        };
        let files: Vec<_> = files.into_iter().flatten().collect();
        let names = files.iter().map(|(name, _)| name.to_string());
        let args: Vec<String> = names.chain(self.args.iter().cloned()).collect();
        let request = Request { args: &args, files: &files, ..Request::new(&[], part_limits()) };
        let accepting = accepting_code(self.convention);
        let partner = Partner { executable: &self.executable, request, accepting, result };
        solution.converse(&partner, limits, mode)
    }

    /// None unless the input is that of a sample or test.
    fn official_answer(&self, case: &Case) -> Option<Option<&[u8]>> {
        Some(self.official_answers.get()?.get(&text::hash(&case.text))?.as_deref())
    }

    fn answer_file<'a>(&'a self, test: &'a Test) -> Option<&'a [u8]> {
        let given = test.answer.as_ref().map(|answer| &answer.bytes[..]);
        let known = given.or_else(|| self.official_answer(&test.case)?);
        known.or(match &self.answer_files {
            AnswerFiles::Outputs | AnswerFiles::Unknown => None,
            AnswerFiles::Always(text) => Some(text.as_bytes()),
            AnswerFiles::CopyOfInput => Some(test.case.text.as_bytes()),
        })
    }

    fn lacks_answer_file(&self, case: &Case) -> bool {
        self.answer_files == AnswerFiles::Unknown && self.official_answer(case).is_none()
    }

    fn has_accepted(&self, run: &Run) -> bool {
        let accepting = Ending::Exited(accepting_code(self.convention));
        run.dialogue.as_ref().is_some_and(|dialogue| dialogue.interactor.ending == accepting)
    }

    /// The interactor's objection, if it ended with one; an error if it broke down.
    fn objection(&self, case: &Case, run: &Run) -> Result<Option<String>> {
        let Some(Dialogue { interactor, close: Close::InteractorEnded, .. }) =
            run.dialogue.as_deref()
        else {
            return Ok(None);
        };
        let stderr = text::decode(&interactor.stderr);
        let has_thrown = has_thrown(&stderr);
        let met_the_end = ["EOFError", "NoSuchElementException"].iter().any(|e| stderr.contains(e));
        match Ruling::of(self.convention, interactor.ending) {
            Ruling::Accepted => Ok(None),
            _ if has_thrown && met_the_end && run.ending == Ending::Exited(0) => {
                Ok(Some("it ended while the interactor was waiting for more".to_owned()))
            }
            Ruling::Rejected if !has_thrown => {
                let log = match self.convention {
                    Convention::Icpc => text::decode(&interactor.stdout),
                    Convention::Testlib => String::new(),
                };
                // The lines before the last are as a rule a log of the dialogue.
                Ok(Some(match log.trim().lines().last().or(stderr.trim().lines().last()) {
                    Some(words) => format!("the interactor says: {words}"),
                    None => "the interactor rejects it".to_owned(),
                }))
            }
            Ruling::Points => Err(Error::usage(
                "the interactor gives points, and scoring problems are not supported",
            )),
            _ => {
                let hint = match Ruling::of(Convention::Icpc, interactor.ending) {
                    Ruling::Failed => "",
                    _ => {
                        "; if it is an ICPC interactor, set interactor-convention = \"icpc\" in \
                          problem.toml"
                    }
                };
                let message = format!(
                    "the interactor failed: {}{hint}\nThe solution's last line was `{:.80}`",
                    describe_ending(interactor),
                    text::decode(&run.stdout).trim().lines().last().unwrap_or_default()
                );
                Err(Error::broken(message, Some(&case.text)))
            }
        }
    }

    /// What the interactor wrote to its output file for the reference. None without a reference,
    /// and if that is too slow or fails on an input that may be unsolvable.
    fn try_reference(&self, test: &Test) -> Result<Option<Vec<u8>>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let run = self.converse(reference, test, reference.limits, Mode::Cold)?;
        let remark = self.remark(reference, &run);
        let fault = match self.objection(&test.case, &run) {
            Err(Error::Broken { message, .. }) => Some(message),
            Err(error) => return Err(error),
            Ok(Some(objection)) => Some(format!("the reference is rejected: {objection}")),
            Ok(None) if run.is_deadlocked() => Some(format!("the reference is stuck: {remark}")),
            Ok(None) if matches!(run.ending, Ending::Exited(0) | Ending::TimeLimit) => None,
            Ok(None) => Some(format!("the reference crashed ({})", describe_ending(&run))),
        };
        let case = &test.case;
        match &fault {
            Some(fault) if case.origin.is_official() || !self.doubts_new_inputs => {
                return Err(Error::broken(fault, Some(&case.text)));
            }
            Some(_) => {
                let mut shortest = lock(&self.shortest_unsolved);
                shortest.take_if(|shortest| shortest.len() > case.text.len());
                shortest.get_or_insert_with(|| case.text.clone());
            }
            None => {}
        }
        lock(&self.defeats_reference).insert(text::hash(&case.text), fault.is_some());
        let has_passed = run.ending == Ending::Exited(0) && self.has_accepted(&run);
        Ok(run.dialogue.filter(|_| has_passed).map(|dialogue| dialogue.interactor.stdout))
    }

    fn is_unsolvable(&self, test: &Test) -> Result<bool> {
        if self.lacks_answer_file(&test.case) {
            return Ok(true);
        }
        let hash = text::hash(&test.case.text);
        let known = || lock(&self.defeats_reference).get(&hash).copied();
        if known().is_none() {
            self.try_reference(test)?;
        }
        Ok(known() == Some(true))
    }

    /// Lets the checker, if there is one, read what the interactor wrote.
    fn check(&self, test: &Test, output: &[u8]) -> Result<Judgement> {
        let Some(checker) = &self.matcher.checker else { return Ok(Judgement::Right) };
        let ask = |answer| checker.objection(&test.case.text, answer, output);
        let objection = match self.answer_file(test) {
            Some(answer) => ask(answer)?,
            None if matches!(ask(b""), Ok(None)) => None,
            // What is rejected even as its own answer is wrong whatever the jury's would be.
            None => match ask(output) {
                Ok(Some(objection)) => Some(objection),
                Ok(None) | Err(Error::Broken { .. }) => {
                    self.has_lacked_answer.store(true, Ordering::Relaxed);
                    return Ok(Judgement::Unknown);
                }
                Err(error) => return Err(error),
            },
        };
        Ok(objection.map_or(Judgement::Right, super::matcher::rejected))
    }
}

impl Oracle for Interactor {
    fn kind(&self) -> OracleKind {
        OracleKind::Interactor
    }

    fn answer(&self, case: &Case, _: Effort) -> Result<Option<Answer>> {
        if self.matcher.checker.is_none()
            || self.convention == Convention::Icpc
            || self.official_answer(case).flatten().is_some()
        {
            return Ok(None);
        }
        let output = self.try_reference(&Test { case: case.clone(), answer: None })?;
        Ok(output.map(|output| Answer::new(output, Basis::Reference)))
    }

    /// How a solution ends does not count once the interactor has objected to what it said before.
    fn run(&self, solution: &Solution, test: &Test, limits: Limits, mode: Mode) -> Result<Run> {
        let mut run = self.converse(solution, test, limits, mode)?;
        let is_clear = run.ending == Ending::Exited(0) && self.has_accepted(&run);
        if !is_clear && (self.is_unsolvable(test)? || self.objection(&test.case, &run)?.is_some()) {
            run.ending = Ending::Exited(0);
        }
        Ok(run)
    }

    fn judge(&self, _: &Solution, test: &Test, run: &Run) -> Result<Judgement> {
        match &run.dialogue {
            _ if self.lacks_answer_file(&test.case) => Ok(Judgement::Unknown),
            Some(dialogue) if self.has_accepted(run) && dialogue.was_heard => {
                self.check(test, &dialogue.interactor.stdout)
            }
            _ if self.has_accepted(run) => {
                self.has_accepted_unheard.store(true, Ordering::Relaxed);
                Ok(Judgement::Unknown)
            }
            _ if self.is_unsolvable(test)? => Ok(Judgement::Unknown),
            _ => Ok(match self.objection(&test.case, run)? {
                Some(objection) => Judgement::Wrong(Verdict::WrongAnswer, objection),
                None => Judgement::Unknown,
            }),
        }
    }

    fn remark(&self, solution: &Solution, run: &Run) -> String {
        match run.dialogue.as_deref() {
            Some(Dialogue { close: Close::BothWaited(held_back), .. }) => {
                deadlock::cause(solution, run, held_back)
            }
            _ if self.has_accepted(run) => "the interactor had already accepted it".to_owned(),
            _ => String::new(),
        }
    }

    fn doubts(&self) -> Vec<String> {
        let unsolved = lock(&self.shortest_unsolved).clone().map(|input| {
            format!(
                "some new inputs were not judged, since the reference fails on them too; either \
                 it is wrong or the validators allow too much. The shortest is `{:.200}`",
                text::on_one_line(&input)
            )
        });
        let flagged = [
            (&self.has_accepted_unheard, "the interactor accepted without reading a word from it"),
            (
                &self.has_lacked_answer,
                "the checker could not judge some dialogues without the jury's; give a right \
                 solution with --reference",
            ),
        ];
        let flagged = flagged.into_iter().filter(|(flag, _)| flag.load(Ordering::Relaxed));
        unsolved.into_iter().chain(flagged.map(|(_, doubt)| doubt.to_owned())).collect()
    }
}
