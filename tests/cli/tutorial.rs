//! Follows docs/tutorial.md from top to bottom.

use crate::support::{Workspace, installed};

#[test]
fn the_tutorial_prints_what_it_shows() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    let parts: Vec<&str> = include_str!("../../docs/tutorial.md").split("```").collect();
    let mut exit_codes = Vec::new();
    for [prose, block] in parts.as_chunks().0 {
        let (kind, text) = block.split_once('\n').unwrap();
        if kind != "console" {
            // The sentence before a file ends with its name.
            here.write(prose.rsplit('`').nth(1).unwrap(), text);
            continue;
        }
        let (command, shown) = text.split_once('\n').unwrap();
        let ran = here.shell(command.strip_prefix("$ ").unwrap());
        exit_codes.push(ran.code.unwrap());
        shown.split("...").fold(ran, |ran, piece| ran.says(piece));
    }
    assert_eq!(exit_codes, [0, 1, 0]);
}
