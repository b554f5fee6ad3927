//! Untrusted text, cut to a size that a report file can show and made inert.

use crate::text::{counted, printable};

const MOST_LINES: usize = 60;
const MOST_CHARACTERS: usize = 400;

/// The first lines of `text`, each cut short if need be, with a count of those left out.
pub(super) fn excerpt(text: &str) -> String {
    let mut lines = text.lines();
    let mut shown: Vec<String> = lines.by_ref().take(MOST_LINES).map(shortened).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("… and {}", counted(more as u64, "more line"))),
    }
    shown.join("\n")
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => printable(&line[..end]) + "…",
        None => printable(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters_and_says_so() {
        let shown = excerpt(&format!("{}\n", "상".repeat(500)).repeat(62));
        assert_eq!(shown.lines().next().unwrap(), "상".repeat(400) + "…");
        assert_eq!(shown.lines().last().unwrap(), "… and 2 more lines");
    }
}
