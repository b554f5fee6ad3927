//! What became of one solution: the facts that every report shows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::judge::compare::Difference;
use crate::language::CrashSite;
use crate::process::Transcript;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    #[default]
    Passed,
    /// Nothing failed, but nothing could judge the answers.
    Unchecked,
    WrongAnswer,
    Outvoted,
    Disputed,
    Inconsistent,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    Flaky,
    Skipped,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Unchecked => "unchecked",
            Self::WrongAnswer => "wrong-answer",
            Self::Outvoted => "outvoted",
            Self::Disputed => "disputed",
            Self::Inconsistent => "inconsistent",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::CompileError => "compile-error",
            Self::Flaky => "flaky",
            Self::Skipped => "skipped",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Unchecked | Self::Skipped)
    }

    /// Whether it comes from holding the output against another.
    pub fn rests_on_an_answer(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::Outvoted | Self::Disputed)
    }

    pub fn is_a_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

/// What judged the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OracleKind {
    Reference,
    Checker,
    Interactor,
    Vote,
    Samples,
    None,
}

impl OracleKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Vote => "vote",
            Self::Samples => "samples",
            Self::None => "none",
        }
    }

    /// Whether it judges an output by an answer of its own.
    pub fn gives_answers(self) -> bool {
        matches!(self, Self::Reference | Self::Vote)
    }
}

/// All text in here may come from an untrusted file name or program.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub problem: String,
    /// The built-in problem's name, if it is one; a folder may be called the same.
    pub builtin: Option<&'static str>,
    pub solution: String,
    pub language: Option<String>,
    pub seed: u64,
    pub verdict: Verdict,
    /// None where nothing was run.
    pub oracle: Option<OracleKind>,
    /// The compiler's message, why the file was skipped, or how the failing run ended.
    pub reason: Option<String>,
    /// Inputs run before shrinking.
    pub cases: u64,
    pub cases_passed: u64,
    /// Inputs of a fixed set that were left out after a run had exhausted a limit.
    pub cases_not_run: u64,
    /// Names such as `sample 2`, `corpus 3fa9c1d20b7e` or `tiny 17`, in the order run.
    pub failed_cases: Vec<String>,
    /// Wall time of `cases`.
    pub elapsed: Duration,
    /// How many of `cases` were samples, tests and corpus cases.
    pub replayed: Tally,
    /// The rest of `cases`, by size class.
    pub sizes: BTreeMap<&'static str, Tally>,
    pub reached: Reached,
    pub usage: Usage,
    pub counterexample: Option<Counterexample>,
    pub explanation: Explanation,
    /// None where no mend was sought.
    pub mending: Option<Mending>,
    /// Whether it passed every sample and test, if the problem has tests and that is known.
    pub passes_own_tests: Option<bool>,
    /// With a drafted spec: what its source promises and no clause covers.
    pub assumed: Option<Vec<String>>,
    pub undefined: Vec<Undefined>,
    pub notes: Vec<String>,
    /// Where a whole package is verified.
    pub claim: Option<ClaimCheck>,
    /// The run was interrupted before this solution had seen all its inputs.
    pub interrupted: bool,
}

impl Outcome {
    /// All size classes together.
    pub fn generated(&self) -> Tally {
        self.sizes.values().fold(Tally::default(), |sum, tally| Tally {
            run: sum.run + tally.run,
            compared: sum.compared + tally.compared,
        })
    }

    pub fn compared(&self) -> u64 {
        self.generated().compared + self.replayed.compared
    }

    /// The path from the working folder to a source that messages call `name`, for editors to follow.
    pub fn path_of(&self, name: &str) -> String {
        let solution = Path::new(&self.solution);
        let mut places = [solution.with_file_name(name), solution.join(name)].into_iter();
        places.find(|path| path.is_file()).map_or(name.into(), |path| path.to_string_lossy().into())
    }

    /// `file:line:`
    pub fn position(&self, file: &str, line: u32) -> String {
        format!("{}:{line}:", self.path_of(file))
    }

    /// Whether it fails, or in a package that is verified, whether it is not as the package says.
    pub fn is_bad_news(&self) -> bool {
        match &self.claim {
            Some(claim) => claim.breach.is_some() && !self.is_unfinished(),
            None => self.verdict.is_failure(),
        }
    }

    pub fn mend(&self) -> Option<&Mend> {
        self.mending.as_ref()?.mend.as_ref()
    }

    /// The line that a mend edits, or else the one that crashes.
    pub fn faulty_line(&self) -> Option<u32> {
        let crash = self.explanation.crash.as_ref();
        self.mend().map(|mend| mend.line).or(crash.map(|crash| crash.line))
    }

    /// Whether an interruption came before any verdict.
    pub fn is_unfinished(&self) -> bool {
        self.interrupted && matches!(self.verdict, Verdict::Passed | Verdict::Unchecked)
    }
}

/// What became of a package's claim about a submission.
#[derive(Clone, Debug)]
pub struct ClaimCheck {
    /// The submission's folder or tag.
    pub label: String,
    pub must_pass: bool,
    /// What it does instead, if the claim is false.
    pub breach: Option<String>,
}

/// How much of the problem the compared inputs covered.
#[derive(Clone, Debug, Default)]
pub struct Reached {
    pub distinct_answers: u64,
    /// Counting stopped at `distinct_answers`.
    pub has_more_answers: bool,
    /// The size of the longest, such as `N=100 M=9900`.
    pub largest_compared: Option<String>,
    /// Only for a pass, and only where the solution could be watched.
    pub lines: Option<LinesRun>,
}

/// Which lines of a solution's main file ran. Unused template code is not counted.
#[derive(Clone, Debug)]
pub struct LinesRun {
    /// How many runs were watched.
    pub runs: u64,
    pub lines: usize,
    pub never_run: Vec<u32>,
}

/// Undefined behaviour that a sanitizer saw, and that changed no answer.
#[derive(Clone, Debug)]
pub struct Undefined {
    pub at: CrashSite,
    /// None if it is too long to show.
    pub input: Option<String>,
    /// Such as `n=200000`.
    pub size: String,
}

/// One output, and the solutions that gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vote {
    pub output: String,
    pub solutions: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub run: u64,
    /// Runs whose answer was checked, as opposed to only watched for crashes and time-outs.
    pub compared: u64,
}

/// CPU time and memory over the inputs run.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub slowest: Duration,
    /// Which input that was, such as `max 3 (R=100 C=100 M=10000)`.
    pub slowest_case: String,
    pub total: Duration,
    /// In bytes, from runs in a fresh process; none for a built-in solver.
    pub peak_memory: Option<u64>,
    /// With the language's allowance.
    pub time_limit: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Counterexample {
    pub input: String,
    /// None where no reference answered the input.
    pub expected: Option<String>,
    /// In a vote, each distinct output, the commonest first.
    pub answers: Vec<Vote>,
    pub actual: String,
    /// In an interactive problem.
    pub transcript: Option<Transcript>,
    pub stderr: String,
    pub difference: Option<Difference>,
    /// The name of the input on which the solution first failed.
    pub found_on: String,
    pub shrink_runs: u64,
    pub saved: Option<PathBuf>,
    /// The corpus could not be written, so the report is the only copy.
    pub save_failed: bool,
    /// A shell command that shows the failure again.
    pub reproduce: Option<String>,
}

/// Why a solution fails, as far as could be told.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub diagnosis: Vec<NamedFault>,
    pub crash: Option<CrashSite>,
    /// Sentences such as "Case 2 is answered rightly alone".
    pub hints: Vec<String>,
    /// Sentences such as "fails only while R = 100".
    pub depends_on: Vec<String>,
}

/// A catalogue fault that the solution answers like on all of `inputs`, `wrong` of them wrongly.
#[derive(Clone, Debug)]
pub struct NamedFault {
    pub name: &'static str,
    pub sentence: &'static str,
    pub inputs: usize,
    pub wrong: usize,
}

/// One line of a source, from 1, before and after an edit. Nothing is left of a deleted line.
#[derive(Clone, Debug)]
pub struct LineEdit {
    pub line: u32,
    pub before: String,
    pub after: String,
}

/// What the search for a mend came to.
#[derive(Clone, Debug, Default)]
pub struct Mending {
    /// The main file, which the lines are in.
    pub file: String,
    pub mend: Option<Mend>,
    /// With no mend, the lines whose edits came nearest, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// What became of an edit that nearly was the mend.
    pub remark: Option<String>,
    pub edits: u64,
    pub tried: u64,
}

impl Mending {
    /// The mend's line alone, or else the suspects.
    pub fn lines(&self) -> Vec<u32> {
        let suspects = self.suspects.iter().map(|suspect| suspect.line);
        self.mend.iter().map(|mend| mend.line).chain(suspects).collect()
    }
}

/// An edit with which the solution passed `inputs` inputs, `compared` of them with an answer.
#[derive(Clone, Debug)]
pub struct Mend {
    pub line: u32,
    pub before: String,
    /// None if the user asked for the line alone.
    pub after: Option<String>,
    pub inputs: u64,
    pub compared: u64,
}

impl Mend {
    pub fn edit(&self) -> Option<LineEdit> {
        Some(LineEdit { line: self.line, before: self.before.clone(), after: self.after.clone()? })
    }
}

#[derive(Clone, Debug)]
pub struct Suspect {
    pub line: u32,
    pub code: String,
}
