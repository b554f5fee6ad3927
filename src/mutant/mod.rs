//! Small edits of a program, the likeliest mend first, and running many of them cheaply.
//!
//! [`Mutants`] reads a source with its real grammar and proposes edits of one line each. A
//! [`Queue`] builds them, many in one program, and hands them out to be run in the sandbox.

mod batch;
mod clues;
mod edits;
mod kind;
mod precedence;
mod queue;
mod reachable;
mod runner;
mod switch;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;

use std::cmp::Ordering;
use std::ops::Range;

use batch::Group;
pub(crate) use clues::Clues;
pub(crate) use kind::Concern;
use kind::Kind;
pub(crate) use queue::{Queue, Ready};
use switch::Site;
use syntax::{Grammar, Tree};

use crate::language::{BuildError, BuildInputs, Program, Syntax, Variant, WarmJavac};
use crate::outcome::LineEdit;
use crate::run::{Executable, Solution, sharing_the_machine};

/// Judges take 64 KiB to 512 KiB, and what is longer than this is mostly library.
const LONGEST_SOURCE: usize = 256 << 10;

/// One edit within one line.
#[derive(Clone, Debug)]
pub(crate) struct Mutant {
    /// From 1.
    pub line: usize,
    /// In proportion to the chance that this is the mend, judging by the source alone.
    pub likelihood: f32,
    kind: Kind,
    range: Range<usize>,
    text: String,
    /// The index of a node that the edit lies in, or begins at.
    node: usize,
}

impl Mutant {
    pub(crate) fn concern(&self) -> Concern {
        self.kind.concern()
    }

    /// Whether it can change a run that never gets to its line.
    pub(crate) fn acts_from_afar(&self) -> bool {
        matches!(self.kind, Kind::Else | Kind::Indent | Kind::Type | Kind::Size)
    }

    /// Empty if nothing is left of it.
    fn edited_line(&self, tree: &Tree) -> String {
        self.edited(tree, tree.line_range(self.line)).trim_end().into()
    }

    fn edited_source(&self, tree: &Tree) -> String {
        self.edited(tree, 0..tree.source.len())
    }

    fn edited(&self, tree: &Tree, within: Range<usize>) -> String {
        let (before, after) = (within.start..self.range.start, self.range.end..within.end);
        [&tree.source[before], &self.text, &tree.source[after]].concat()
    }

    pub(crate) fn likelier_first(&self, other: &Self) -> Ordering {
        other.likelihood.total_cmp(&self.likelihood)
    }
}

/// What the mutants are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A narrow type is widened, and a small array enlarged.
    Mending,
    /// The other way round, since tests cannot tell a right program from a more careful one.
    Breaking,
}

/// A program and its mutants.
pub(crate) struct Mutants {
    /// Its name, limits and kind of build are those of each mutant.
    solution: Solution,
    program: Program,
    tree: Tree,
    warm_javac: Option<WarmJavac>,
    /// The likeliest first. No two give the same line.
    pub all: Vec<Mutant>,
}

fn grammar_of(program: &Program) -> Option<Grammar> {
    let build_inputs = program.build_inputs()?;
    match build_inputs.syntax() {
        Syntax::Python => Some(Grammar::Python),
        Syntax::Java => Some(Grammar::Java),
        Syntax::C if build_inputs.main_path().ends_with(".c") => Some(Grammar::C),
        Syntax::C => Some(Grammar::Cpp),
        _ => None,
    }
}

impl Mutants {
    pub(crate) fn can_be_made_of(program: &Program) -> bool {
        grammar_of(program).is_some()
    }

    /// Those of a solution's main file. The error says why it has none.
    pub(crate) fn of(
        solution: &Solution,
        purpose: Purpose,
        clues: &Clues,
    ) -> Result<Self, &'static str> {
        const UNKNOWN: &str = "only Python, C, C++ and Java sources can be edited";
        let program = solution.executable.program().ok_or(UNKNOWN)?;
        let (build_inputs, grammar) =
            program.build_inputs().zip(grammar_of(program)).ok_or(UNKNOWN)?;
        let source = Some(build_inputs.main_text()).filter(|source| source.len() <= LONGEST_SOURCE);
        let tree = Tree::parse(source.ok_or("it is longer than 256 KiB")?, grammar);
        let tree = tree.ok_or("its code is nested too deeply")?;
        let mut all = edits::all(&tree, purpose, clues);
        // Our copy differs where it opens `input.txt`, say. An edit there is none of the user's line.
        let saved: Vec<_> = build_inputs.main_as_saved().lines().collect();
        all.retain(|mutant| saved.get(mutant.line - 1) == Some(&tree.line(mutant.line)));
        let solution = solution.with_executable(solution.executable.clone());
        Ok(Self {
            solution,
            program: program.clone(),
            tree,
            warm_javac: build_inputs.warm_javac(),
            all,
        })
    }

    /// Multiplies each likelihood by what is known beyond the source. Zero drops the mutant.
    pub(crate) fn weigh(&mut self, factor: impl Fn(&Mutant) -> f32) {
        for mutant in &mut self.all {
            mutant.likelihood *= factor(mutant);
        }
        self.all.retain(|mutant| mutant.likelihood > 0.0);
        self.all.sort_by(Mutant::likelier_first);
    }

    /// Whether compiling for probes takes so long that it is worth hundreds of runs. Java's go into
    /// the classes of a cached build, which an edited program does not have.
    pub(crate) fn are_slow_to_watch(solution: &Solution, is_edited: bool) -> bool {
        match solution.executable.program().and_then(grammar_of) {
            Some(Grammar::Java) => is_edited,
            grammar => grammar == Some(Grammar::Cpp),
        }
    }

    /// Whether all those that can share a build share the same one.
    pub(crate) fn fit_one_build(&self) -> bool {
        Group::plan(self).iter().filter(|group| matches!(group, Group::Switched(_))).count() <= 1
    }

    /// Keeps only the likeliest of those that need a build of their own.
    pub(crate) fn limit_builds(&mut self, most: usize) {
        let (tree, mut builds) = (&self.tree, 0);
        self.all.retain(|mutant| {
            let is_alone = tree.grammar != Grammar::Python && Site::of(tree, mutant).is_none();
            builds += usize::from(is_alone);
            !is_alone || builds <= most
        });
    }

    /// The main file, as the user names it.
    pub(crate) fn file(&self) -> &str {
        self.build_inputs().main_name()
    }

    fn build_inputs(&self) -> &BuildInputs {
        self.program.build_inputs().expect("only a program with a source has mutants")
    }

    /// A line as it was saved, counted from 1.
    pub(crate) fn line(&self, line: usize) -> &str {
        self.tree.line(line)
    }

    pub(crate) fn diff(&self, mutant: &Mutant) -> LineEdit {
        let (before, after) = (self.line(mutant.line).into(), mutant.edited_line(&self.tree));
        LineEdit { line: mutant.line as u32, before, after }
    }

    /// The program that the user would have after making the edit.
    pub(crate) fn build_alone(&self, mutant: &Mutant) -> Result<Solution, BuildError> {
        Ok(self.solution.with_executable(Executable::outside(self.build(mutant)?)))
    }

    /// The same under sanitizers.
    pub(crate) fn build_sanitized(&self, mutant: &Mutant) -> Result<Solution, BuildError> {
        let main = Some(mutant.edited_source(&self.tree));
        let variant = Variant { main, sanitize: true, ..Variant::default() };
        let program = sharing_the_machine(|| self.build_inputs().build_briefly(&variant, None))?;
        let mut solution = self.solution.with_executable(Executable::outside(program));
        solution.is_sanitized = true;
        Ok(solution)
    }

    fn build(&self, mutant: &Mutant) -> Result<Program, BuildError> {
        self.build_from(mutant.edited_source(&self.tree), &[])
    }

    fn build_from(&self, source: String, flags: &[&str]) -> Result<Program, BuildError> {
        let flags = flags.iter().map(|&flag| flag.into()).collect();
        let variant = Variant {
            main: Some(source),
            flags,
            sanitize: self.solution.is_sanitized,
            ..Variant::default()
        };
        sharing_the_machine(|| {
            self.build_inputs().build_briefly(&variant, self.warm_javac.as_ref())
        })
    }
}
