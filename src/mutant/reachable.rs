//! Which functions and classes the program can get to. Many solutions carry a library of
//! several hundred lines and use ten of them.

use std::collections::HashSet;

use super::syntax::{Grammar, Node, Role, Tree};
use super::variables::is_among;

/// The runtime or a library calls these.
const CALLED_UNSEEN: &str =
    "main run compare compareTo equals hashCode toString iterator next hasNext";

/// For each node, by its index, whether it lies in code that may run.
pub(super) fn reachable(tree: &Tree) -> Vec<bool> {
    let mut is_reachable = vec![false; tree.root().subtree().count()];
    let mut mentioned = HashSet::new();
    let (mut open, mut closed) = (vec![tree.root()], Vec::new());
    while !open.is_empty() {
        while let Some(node) = open.pop() {
            is_reachable[node.index] = true;
            if node.kind().ends_with("identifier") {
                mentioned.insert(node.text());
            } else if node.kind() == "preproc_arg" {
                mentioned.extend(node.text().split(|c: char| !c.is_alphanumeric() && c != '_'));
            }
            for child in node.tokens() {
                match needed_name(child) {
                    Some(name) => closed.push((name, child)),
                    None => open.push(child),
                }
            }
        }
        let opened = closed.extract_if(.., |(name, _)| mentioned.contains(name));
        open.extend(opened.map(|(_, node)| node));
    }
    is_reachable
}

/// The name without which nothing can use this definition.
fn needed_name<'t>(node: Node<'t>) -> Option<&'t str> {
    let is_main = |inner: Node<'_>| inner.field() == "name" && inner.text() == "main";
    let is_definition = match node.role() {
        Role::Function => true,
        // `struct P {...} points[9];` declares variables as well.
        Role::Class => !node.tree.grammar.is_c() && !node.subtree().any(is_main),
        _ => false,
    };
    let name = node.declared_name().filter(|_| is_definition)?.text();
    let is_special = node.tree.grammar == Grammar::Python && name.starts_with("__");
    (!is_special && !is_among(name, CALLED_UNSEEN)).then_some(name)
}

/// The name that a Python module or a Java class gives to literals alone.
pub(super) fn constant_name(node: Node<'_>) -> Option<Node<'_>> {
    let (name, value) = match (node.tree.grammar, node.kind()) {
        (Grammar::Python, "expression_statement") if node.parent() == Some(node.tree.root()) => {
            let assignment = node.first().filter(|it| it.kind() == "assignment")?;
            (assignment.get("left")?, assignment.get("right")?)
        }
        (Grammar::Java, "variable_declarator") if node.parent()?.kind() == "field_declaration" => {
            (node.get("name")?, node.get("value")?)
        }
        _ => return None,
    };
    (name.is(Role::Name) && !value.subtree().any(|part| part.is(Role::Name))).then_some(name)
}
