//! Proposing the edits of one program. Each submodule knows one family of mistakes.

mod calls;
mod conditions;
mod names;
mod numbers;
mod operators;
mod pairs;
mod statements;
mod text;
mod types;
mod values;
mod weaken;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::kind::{Kind, Place};
use super::precedence::{Code, Precedence};
use super::reachable::{constant_name, reachable};
use super::syntax::{Grammar, Node, Role, Tree};
use super::variables::{Variables, is_among};
use super::{Clues, Mutant, Purpose};

/// Longer lines are tables or generated code, and their edits would crowd out all others.
const LONGEST_LINE: usize = 400;

const WRITERS: &str = "print println printf puts putchar write cout format";
const READERS: &str = "input readline stdin scanf cin nextInt nextLong nextLine readLine";

/// Every edit, the likeliest first. No two give the same line.
pub(super) fn all(tree: &Tree, purpose: Purpose, clues: &Clues) -> Vec<Mutant> {
    let is_reachable = reachable(tree);
    let is_code = |node: &Node<'_>| {
        let is_apart = |outer: Node<'_>| {
            outer.kind().starts_with("import_")
                || matches!(outer.kind(), "preproc_include" | "ERROR" | "decorator" | "annotation")
                || outer.field() == "condition"
                    && outer.parent().is_some_and(|it| it.kind().starts_with("preproc_"))
        };
        is_reachable[node.index] && !node.upwards().any(is_apart)
    };
    let nodes: Vec<_> = tree.root().subtree().filter(is_code).collect();
    let mut lines_of_names = HashMap::<_, Vec<_>>::new();
    for name in nodes.iter().filter(|node| node.is(Role::Name)) {
        lines_of_names.entry(name.text()).or_default().push(name.line());
    }
    // An edit may put such a constant to use, but none is made of the constant.
    let is_unused_constant = |node| {
        let lines = constant_name(node).and_then(|name| lines_of_names.get(name.text()));
        lines.is_some_and(|lines| lines.len() == 1)
    };
    let in_use: Vec<_> =
        nodes.iter().filter(|node| !node.upwards().any(is_unused_constant)).collect();
    let mut editor = Editor {
        tree,
        grammar: tree.grammar,
        variables: &Variables::of(tree),
        nodes: &nodes,
        functions: nodes.iter().copied().filter(|node| node.is(Role::Function)).collect(),
        lines_of_names,
        clues,
        constants: numbers::constants(&nodes),
        divisors: values::divisors(&nodes),
        mutants: Vec::new(),
    };
    for &node in in_use {
        let line = tree.line_range(node.line());
        if line.len() <= LONGEST_LINE {
            editor.edit(node);
            if purpose == Purpose::Breaking {
                editor.weaken(node);
            }
        }
    }
    let mut mutants = editor.mutants;
    mutants.retain(|mutant| purpose == Purpose::Mending || !mutant.kind.is_only_careful());
    mutants.sort_by(Mutant::likelier_first);
    mutants.extend(pairs::of(&mutants, &tree.source));
    mutants.sort_by(Mutant::likelier_first);
    let mut seen = HashSet::new();
    mutants.retain(|mutant| seen.insert((mutant.line, mutant.edited_line(tree))));
    mutants
}

struct Editor<'a, 't> {
    tree: &'t Tree,
    grammar: Grammar,
    variables: &'a Variables<'t>,
    /// Those that may run.
    nodes: &'a [Node<'t>],
    functions: Vec<Node<'t>>,
    /// A line for each time that a name is written.
    lines_of_names: HashMap<&'t str, Vec<usize>>,
    clues: &'a Clues,
    /// The program's own numbers, the most used first.
    constants: Vec<i128>,
    /// What it takes remainders by, the most used first.
    divisors: Vec<&'t str>,
    mutants: Vec<Mutant>,
}

impl<'t> Editor<'_, 't> {
    fn edit(&mut self, node: Node<'t>) {
        match node.role() {
            Role::Binary => self.edit_operation(node),
            Role::Assignment => self.edit_assignment(node),
            Role::Unary | Role::Step => self.edit_unary(node),
            Role::Name => self.edit_name(node),
            Role::Member => self.edit_member(node),
            Role::Number => self.edit_number(node),
            Role::Text => self.edit_text(node),
            Role::Character => self.edit_character(node),
            Role::Truth => self.edit_truth(node),
            Role::Call => self.edit_call(node),
            Role::Index => self.edit_index(node),
            Role::Choice => self.edit_choice(node),
            Role::Arguments | Role::Sequence => self.edit_list(node),
            Role::Simple => self.edit_statement(node),
            Role::If => self.edit_if(node),
            Role::Loop => self.edit_loop(node),
            Role::Declaration | Role::Function => self.edit_types(node),
            _ if node.kind() == "preproc_arg" => self.edit_defined_number(node),
            _ if node.kind() == "slice" => self.edit_slice(node),
            _ => None,
        };
        self.edit_value(node);
        self.edit_condition(node);
    }

    fn is_python(&self) -> bool {
        self.grammar == Grammar::Python
    }

    /// `share` is this edit's part of the chance that its kind is the mend at `node`.
    fn push(&mut self, node: Node<'t>, range: Range<usize>, kind: Kind, share: f32, text: String) {
        let old = &self.tree.source[range.clone()];
        if old.contains('\n') || text.contains('\n') || old == text {
            return;
        }
        let line = self.tree.line_at(range.start);
        let likelihood = kind.rate() * share * place_of(node).weight();
        self.mutants.push(Mutant { line, kind, likelihood, range, text, node: node.index });
    }

    fn replace(&mut self, node: Node<'t>, kind: Kind, text: impl Into<String>) {
        self.push(node, node.range(), kind, 1.0, text.into());
    }

    /// Replaces an expression, with parentheses if its place needs them.
    fn rewrite(&mut self, node: Node<'t>, kind: Kind, share: f32, code: &Code) {
        let mut text = code.within(Precedence::needed_at(node));
        // `a-1` must not become `a--1`, nor `return-1` become `return1`.
        let before = self.tree.source[..node.range().start].chars().next_back();
        let joins = |last: char| match last {
            '-' | '+' => text.starts_with(last),
            _ => last.is_alphanumeric() && text.starts_with(char::is_alphanumeric),
        };
        if before.is_some_and(joins) {
            text.insert(0, ' ');
        }
        self.push(node, node.range(), kind, share, text);
    }

    /// Alternatives that exclude each other, each with a weight.
    fn rewrite_as_one_of(&mut self, node: Node<'t>, kind: Kind, options: Vec<(f32, Code)>) {
        let total: f32 = options.iter().map(|(weight, _)| weight).sum();
        for (weight, code) in options {
            self.rewrite(node, kind, weight / total, &code);
        }
    }

    /// Several changes within one line, given in order, as one edit.
    fn replace_several(&mut self, kind: Kind, share: f32, changes: &[(Node<'t>, &str)]) {
        let [(first, _), .., (last, _)] = changes else { return };
        let range = first.range().start..last.range().end;
        let (mut text, mut at) = (String::new(), range.start);
        for (node, new) in changes {
            text.push_str(&self.tree.source[at..node.range().start]);
            text.push_str(new);
            at = node.range().end;
        }
        self.push(*first, range, kind, share, text);
    }

    fn swap(&mut self, kind: Kind, first: Node<'t>, second: Node<'t>) {
        let moved = |from, to| Code::of(from).within(Precedence::needed_at(to));
        let changes = [(first, &*moved(second, first)), (second, &*moved(first, second))];
        self.replace_several(kind, 1.0, &changes);
    }

    /// `left operator right`, spaced as the line of `node` is.
    fn join(&self, node: Node<'t>, left: &Code, operator: &str, right: &Code) -> Code {
        let precedence = Precedence::of_operator(operator, self.grammar);
        let is_word = operator.starts_with(char::is_alphabetic);
        let gap = if is_word || right.text.starts_with('-') { " " } else { self.gap(node) };
        let (left, right) = (left.within(precedence), right.within(precedence.tighter()));
        Code::new(format!("{left}{gap}{operator}{gap}{right}"), precedence)
    }

    /// A space, unless the line is written without them.
    fn gap(&self, node: Node<'t>) -> &'static str {
        let line = self.tree.source[self.tree.line_range(node.line())].trim();
        let marks: Vec<_> = line.match_indices(['=', '+', '*', '<', ',']).collect();
        let is_spaced = |(at, _): &(usize, &str)| line[at + 1..].starts_with(' ');
        if marks.is_empty() || marks.iter().any(is_spaced) { " " } else { "" }
    }

    /// A call of `abs`, `min` or `max`.
    fn library_call(&self, node: Node<'t>, name: &str, arguments: &[&str]) -> Code {
        let is_macro = self.tree.source.contains(&format!("define {name}("));
        let class = match self.grammar {
            Grammar::Java => "Math.",
            Grammar::Cpp if !is_macro && !self.tree.source.contains("namespace std") => "std::",
            _ => "",
        };
        // Both arguments of `std::max` must have one type, unless it is named.
        let is_mixed = self.grammar == Grammar::Cpp && arguments.len() == 2 && !is_macro;
        let named = if is_mixed { "<long long>" } else { "" };
        let arguments = arguments.join(&format!(",{}", self.gap(node)));
        Code::atom(format!("{class}{name}{named}({arguments})"))
    }
}

/// The node and those around it, up to the statement or header that it is part of.
fn within_statement<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let mut is_past = false;
    node.upwards().take_while(move |outer| {
        let is_statement = matches!(
            outer.role(),
            Role::Simple | Role::Declaration | Role::If | Role::Loop | Role::Block
        );
        !std::mem::replace(&mut is_past, is_statement) && !outer.is(Role::Block)
    })
}

fn mentions(node: Node<'_>, names: &str) -> bool {
    node.subtree()
        .any(|inner| inner.kind().ends_with("identifier") && is_among(inner.text(), names))
}

fn place_of(node: Node<'_>) -> Place {
    let Some(statement) = within_statement(node).last() else { return Place::Elsewhere };
    let is_in_header = statement.parent().is_some_and(|outer| outer.is(Role::Loop))
        && statement.field().starts_with("init");
    let is_literal = |inner: Node<'_>| {
        !inner.is(Role::Name) || matches!(inner.field(), "left" | "name" | "declarator")
    };
    match statement.role() {
        Role::Loop => Place::LoopHeader,
        _ if is_in_header => Place::LoopHeader,
        Role::If => Place::Condition,
        Role::Simple | Role::Declaration if mentions(statement, READERS) => Place::Input,
        Role::Simple if mentions(statement, WRITERS) => Place::Output,
        Role::Simple | Role::Declaration if statement.subtree().all(is_literal) => Place::Constant,
        _ => Place::Elsewhere,
    }
}

/// Whether the expression is assigned to or has its address taken, and so must stay a variable.
fn is_target(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.role() {
        Role::Assignment => node.field() == "left",
        Role::Step => true,
        Role::Sequence => parent.kind().contains("pattern") || parent.kind().contains("binding"),
        Role::Binary => {
            parent.operator_text() == ">>" && within_statement(node).any(|it| mentions(it, "cin"))
        }
        Role::Arguments => {
            parent.parent().is_some_and(|call| is_among(call.callee_text(), "swap tie"))
        }
        _ => {
            parent.kind() == "pointer_expression"
                || node.field() == "left" && parent.kind().starts_with("for_")
        }
    }
}

/// The different items, the most frequent first and otherwise in the order of their coming.
fn most_used<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut counted: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counted.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => counted.push((item, 1)),
        }
    }
    counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counted.into_iter().map(|(item, _)| item).collect()
}
