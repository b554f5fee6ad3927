//! Building mutants, many in one program where that can be done.

use std::sync::Arc;
use std::time::Instant;

use super::runner::SharedBuild;
use super::switch::{self, Site, Switch};
use super::{Grammar, Mutants};
use crate::language::{BuildError, Program, TERSE_GCC};
use crate::process::interrupt;

/// What the branches of one switch may add to its source. A larger build would keep the likeliest
/// mutants waiting.
const SWITCH_BYTES: usize = 64 << 10;
/// A warm `javac` takes time in proportion to the source, so its builds are smaller. They also
/// stay well within the 64 KiB of bytecode that a method holds.
const JAVA_SWITCH_BYTES: usize = 24 << 10;
/// The source around each mutant, as bytecode.
const BRANCH_BYTES: usize = 16;
/// Each failed build drops the mutants that it names. A compiler stops after a phase with errors,
/// and its messages are cut off, so that may take a few rounds.
const MOST_BUILDS: usize = 5;

/// Mutants that share a build, by their indices, the likeliest first.
pub(super) enum Group {
    Switched(Vec<usize>),
    Alone(usize),
}

impl Group {
    /// The groups that are likeliest to hold the mend come first.
    pub(super) fn plan(mutants: &Mutants) -> Vec<Self> {
        let most_bytes = match mutants.tree.grammar {
            Grammar::Python => return vec![Self::Switched((0..mutants.all.len()).collect())],
            Grammar::Java => JAVA_SWITCH_BYTES,
            Grammar::C | Grammar::Cpp => SWITCH_BYTES,
        };
        let (mut groups, mut members, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut switched = Vec::new();
        for (index, mutant) in mutants.all.iter().enumerate() {
            match Site::of(&mutants.tree, mutant) {
                Some(site) => switched.push((index, site.bytes(&mutants.tree) + BRANCH_BYTES)),
                None => groups.push(Self::Alone(index)),
            }
        }
        // An edit that copies a whole function must be worth the hundred others that it displaces.
        let density =
            |&(index, bytes): &(usize, usize)| mutants.all[index].likelihood / bytes as f32;
        switched.sort_by(|a, b| density(b).total_cmp(&density(a)));
        for (index, added) in switched {
            if bytes + added > most_bytes && !members.is_empty() {
                groups.push(Self::Switched(std::mem::take(&mut members)));
                bytes = 0;
            }
            members.push(index);
            bytes += added;
        }
        groups.extend((!members.is_empty()).then_some(Self::Switched(members)));
        for group in &mut groups {
            if let Self::Switched(members) = group {
                members.sort_unstable();
            }
        }
        let worth = |group: &Self| {
            group.members().iter().map(|&it| mutants.all[it].likelihood).sum::<f32>()
        };
        groups.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        groups
    }

    pub(super) fn members(&self) -> &[usize] {
        match self {
            Self::Switched(members) => members,
            Self::Alone(member) => std::slice::from_ref(member),
        }
    }
}

/// A group, built.
pub(super) struct Batch {
    /// The members that compiled. The number of each in the switch is its position plus one.
    members: Vec<usize>,
    pub build: Arc<SharedBuild>,
}

impl Batch {
    /// `None` if nothing of the group compiles, or not by the deadline.
    pub(super) fn build(
        mutants: &Mutants,
        group: &Group,
        deadline: Option<Instant>,
    ) -> Option<Self> {
        let tree = &mutants.tree;
        let (program, members) = match group {
            _ if is_past(deadline) => return None,
            &Group::Alone(index) => (mutants.build(&mutants.all[index]).ok()?, vec![index]),
            Group::Switched(members) if tree.grammar == Grammar::Python => {
                (mutants.build_from(switch::for_python(&tree.source), &[]).ok()?, members.clone())
            }
            Group::Switched(members) => build_switch(mutants, members, deadline)?,
        };
        let original = matches!(group, Group::Alone(_)).then(|| mutants.program.clone());
        Some(Self { members, build: SharedBuild::new(program, original, tree.grammar).into() })
    }

    /// `None` for a member that did not compile.
    pub(super) fn number_of(&self, index: usize) -> Option<usize> {
        Some(self.members.iter().position(|&member| member == index)? + 1)
    }
}

pub(super) fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline) || interrupt::requested()
}

fn build_switch(
    mutants: &Mutants,
    members: &[usize],
    deadline: Option<Instant>,
) -> Option<(Program, Vec<usize>)> {
    let tree = &mutants.tree;
    let sited = |&index: &usize| Some((Site::of(tree, &mutants.all[index])?, index));
    let mut members: Vec<_> = members.iter().filter_map(sited).collect();
    members.sort();
    // All errors and nothing else, since only so much of a compiler's output is kept.
    let flags: &[&str] = match tree.grammar {
        Grammar::Java => &["-Xmaxerrs", "1000", "-XDshould-stop.ifError=FLOW"],
        _ => &TERSE_GCC,
    };
    for _ in 0..MOST_BUILDS {
        let branches: Vec<_> = members.iter().map(|&(site, it)| (site, &mutants.all[it])).collect();
        let switch = Switch::write(tree, &branches);
        match mutants.build_from(switch.source.clone(), flags) {
            Ok(program) => {
                return Some((program, members.iter().map(|&(_, index)| index).collect()));
            }
            Err(BuildError::Compile(messages)) => {
                drop_blamed(&mut members, &switch, &messages, mutants);
                log::debug!(
                    "{} of {} mutants are left after: {}",
                    members.len(),
                    branches.len(),
                    messages.lines().find(|line| line.contains("error")).unwrap_or_default()
                );
            }
            Err(_) => break,
        }
        if members.is_empty() || is_past(deadline) {
            break;
        }
    }
    None
}

fn drop_blamed(
    members: &mut Vec<(Site, usize)>,
    switch: &Switch,
    messages: &str,
    mutants: &Mutants,
) {
    let blamed = switch.blamed(messages);
    let count = members.len();
    let mut positions = 0..;
    members.retain(|_| positions.next().is_some_and(|position| !blamed.contains(&position)));
    if members.len() == count {
        // The error is elsewhere: Java found a path with no `return` or an unassigned variable.
        members.retain(|&(_, index)| mutants.all[index].kind.keeps_control_flow());
    }
    if members.len() == count {
        members.sort_by_key(|&(_, index)| index);
        members.truncate(count / 2);
        members.sort();
    }
}
