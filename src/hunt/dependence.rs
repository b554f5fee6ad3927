//! What a failure depends on, found by changing one value of its input at a time.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::spec::{Input, Slot};

/// An input with more integers than this is not minimal enough to reason about.
const MOST_SLOTS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// No other value that was tried fails.
    Fixed,
    /// Every higher value fails, and no lower one.
    AtLeast,
    Free,
}

/// Sentences on which values must stay and which are free. `fails` answers None for an input that
/// cannot be judged.
pub fn describe(
    input: &Input,
    fails: &mut dyn FnMut(Input) -> Result<Option<bool>>,
) -> Result<Vec<String>> {
    let slots = input.slots();
    if slots.len() > MOST_SLOTS {
        return Ok(Vec::new());
    }
    let mut by_role: BTreeMap<(bool, Role), Vec<&Slot>> = BTreeMap::new();
    for (index, slot) in slots.iter().enumerate() {
        let mut tried = Vec::new();
        for value in alternatives(slot) {
            if let Some(changed) = input.with_value(index, value) {
                tried.extend(fails(changed)?.map(|failed| (value, failed)));
            }
        }
        if let Some(role) = role(slot.value, &tried) {
            by_role.entry((role == Role::Free, role)).or_default().push(slot);
        }
    }
    let sentence = |((_, role), members): ((bool, Role), Vec<&Slot>)| match role {
        Role::Fixed => format!("fails only while {}", list(&members, &slots, " = ")),
        Role::AtLeast => format!("fails only while {}", list(&members, &slots, " >= ")),
        Role::Free => {
            format!("fails with any other value tried for {}", list(&members, &slots, ""))
        }
    };
    Ok(by_role.into_iter().map(sentence).collect())
}

/// The neighbours, both limits and a few values between.
fn alternatives(slot: &Slot) -> Vec<i128> {
    let Slot { value, low, high, .. } = *slot;
    let mut values: Vec<i128> = if high.saturating_sub(low) <= 8 {
        (low..=high).collect()
    } else {
        let near = [-1, 1, 2, 3].map(|step| value.saturating_add(step));
        [low, high, low.midpoint(value), value.midpoint(high)].into_iter().chain(near).collect()
    };
    values.retain(|&other| other != value && (low..=high).contains(&other));
    values.sort_unstable();
    values.dedup();
    values
}

fn role(value: i128, tried: &[(i128, bool)]) -> Option<Role> {
    if tried.is_empty() {
        None
    } else if tried.iter().all(|&(_, failed)| failed) {
        Some(Role::Free)
    } else if tried.iter().all(|&(_, failed)| !failed) {
        Some(Role::Fixed)
    } else {
        tried.iter().all(|&(other, failed)| failed == (other > value)).then_some(Role::AtLeast)
    }
}

/// "R = 100; s = 3, d = 1 (line 2)". A name that stands only once needs no line.
fn list(members: &[&Slot], all: &[Slot], relation: &str) -> String {
    let namesakes = |slot: &Slot| all.iter().filter(|other| other.name == slot.name).count();
    let line_of = |slot: &Slot| (namesakes(slot) > 1).then_some(slot.line);
    let item = |slot: &&Slot| {
        let beside =
            || all.iter().filter(|other| other.name == slot.name && other.line == slot.line);
        let place =
            beside().position(|other| std::ptr::eq(other, *slot)).filter(|_| beside().count() > 1);
        let subscript = place.map(|place| format!("[{}]", place + 1)).unwrap_or_default();
        let value =
            if relation.is_empty() { String::new() } else { format!("{relation}{}", slot.value) };
        format!("{}{subscript}{value}", slot.name)
    };
    let group = |group: &[&Slot]| {
        let items = group.iter().map(item).collect::<Vec<_>>().join(", ");
        line_of(group[0]).map_or(items.clone(), |line| format!("{items} (line {line})"))
    };
    members.chunk_by(|a, b| line_of(a) == line_of(b)).map(group).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;

    #[test]
    fn fixed_bounded_and_free_values_are_told_apart() {
        let spec = Spec::parse("R K | 1 <= R, K <= 100\na[2] | 1 <= a <= 1000").unwrap();
        let mut fails = |input: Input| {
            let values: Vec<i128> = input.slots().iter().map(|slot| slot.value).collect();
            Ok(Some(values[0] == 100 && values[3] >= 128))
        };
        let sentences = describe(&spec.read("100 1\n1 128\n").unwrap(), &mut fails).unwrap();
        let expected = [
            "fails only while R = 100",
            "fails only while a[2] >= 128 (line 2)",
            "fails with any other value tried for K; a[1] (line 2)",
        ];
        assert_eq!(sentences, expected);
    }
}
