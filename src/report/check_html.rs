//! Outcomes as one page that needs no network: a table, then the failures grouped by the cases they fail.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use askama::Template;

use super::excerpt::excerpt;
use super::findings::{explanation, grounds, headline, mark, own_tests};
use super::mend_text;
use crate::outcome::{Counterexample, Outcome, Verdict, Vote};
use crate::text::{counted, grouped, printable_line};

/// A group names this many of its cases and counts the rest.
const MOST_CASES: usize = 12;

#[derive(Template)]
#[template(path = "check.html")]
struct Document {
    title: String,
    size: String,
    interrupted: bool,
    own_tests: Option<String>,
    verdicts: Vec<(Verdict, usize)>,
    rows: Vec<Row>,
    groups: Vec<Group>,
}

struct Row {
    name: String,
    language: String,
    verdict: Verdict,
    /// Empty, like the three below, where nothing was run.
    passed: String,
    slowest: String,
    total: String,
    memory: String,
    /// The fault's name, or else what little there is to say.
    remark: String,
    reason: Option<String>,
    explanation: Vec<String>,
    mend: Option<String>,
    notes: Vec<String>,
    case: Option<Case>,
}

struct Case {
    /// Titled blocks of text: the input, the answers and so on.
    blocks: Vec<(String, String)>,
    stderr: String,
    saved: Option<String>,
    reproduce: Option<String>,
}

struct Group {
    title: String,
    cases: Vec<String>,
    /// Indices into the rows.
    members: Vec<usize>,
}

pub(crate) fn render(outcomes: &[Outcome]) -> String {
    let problems: BTreeSet<_> =
        outcomes.iter().map(|outcome| printable_line(&outcome.problem)).collect();
    let mut verdicts = BTreeMap::new();
    for outcome in outcomes {
        *verdicts.entry(outcome.verdict).or_insert(0) += 1;
    }
    let document = Document {
        title: Vec::from_iter(problems).join(", "),
        size: counted(outcomes.len() as u64, "submission"),
        interrupted: outcomes.iter().any(|outcome| outcome.interrupted),
        own_tests: own_tests(outcomes),
        verdicts: verdicts.into_iter().collect(),
        rows: outcomes.iter().map(row).collect(),
        groups: groups(outcomes),
    };
    document.to_string()
}

/// Submissions that fail the very same cases often share a fault. The largest group comes first.
fn groups(outcomes: &[Outcome]) -> Vec<Group> {
    let mut by_cases: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, outcome) in
        outcomes.iter().enumerate().filter(|(_, outcome)| outcome.verdict.is_failure())
    {
        let cases: BTreeSet<&String> = outcome.failed_cases.iter().collect();
        let verdict_alone = cases.is_empty().then_some(outcome.verdict);
        by_cases.entry((&outcome.problem, cases, verdict_alone)).or_default().push(index);
    }
    let mut groups: Vec<Vec<usize>> = by_cases.into_values().collect();
    groups.sort_by_key(|members| {
        (outcomes[members[0]].failed_cases.is_empty(), Reverse(members.len()), members[0])
    });
    groups.into_iter().map(|members| group(&outcomes[members[0]], members)).collect()
}

fn group(first: &Outcome, members: Vec<usize>) -> Group {
    let failed = &first.failed_cases;
    let who = counted(members.len() as u64, "submission");
    let title = match (members.len(), failed.len()) {
        (_, 0) => format!("{who} with the verdict {}", first.verdict.name()),
        (1, cases) => format!("{who} fails {}", counted(cases as u64, "case")),
        (_, 1) => format!("{who} fail the same case"),
        (_, cases) => format!("{who} fail the same {}", counted(cases as u64, "case")),
    };
    let mut cases: Vec<String> =
        failed.iter().take(MOST_CASES).map(|name| printable_line(name)).collect();
    if failed.len() > MOST_CASES {
        cases.push(format!("and {} more", grouped((failed.len() - MOST_CASES) as u64)));
    }
    Group { title, cases, members }
}

fn row(outcome: &Outcome) -> Row {
    let if_run = |text: String| {
        if outcome.cases > 0 { text } else { String::new() }
    };
    let time = |time: Duration| if_run(format!("{} ms", grouped(time.as_millis() as u64)));
    let faults: Vec<_> = outcome.explanation.diagnosis.iter().map(|fault| fault.name).collect();
    let remark = match (&outcome.counterexample, outcome.verdict) {
        _ if !faults.is_empty() => faults.join(", "),
        (Some(case), _) => {
            format!("{}-line counterexample", grouped(case.input.lines().count() as u64))
        }
        (None, Verdict::Passed | Verdict::Unchecked) if !outcome.interrupted => {
            grounds(outcome).unwrap_or_default()
        }
        (None, _) => headline(outcome),
    };
    let line = outcome.faulty_line().map(|line| format!("line {line}: ")).unwrap_or_default();
    Row {
        name: printable_line(&outcome.solution),
        language: printable_line(outcome.language.as_deref().unwrap_or_default()),
        verdict: outcome.verdict,
        passed: if_run(mark(outcome, " / ")),
        slowest: time(outcome.usage.slowest),
        total: time(outcome.usage.total),
        memory: outcome
            .usage
            .peak_memory
            .map(|bytes| format!("{} MB", grouped(bytes.div_ceil(1 << 20))))
            .unwrap_or_default(),
        remark: line + &remark,
        reason: outcome.reason.as_deref().map(excerpt),
        explanation: explanation(outcome),
        mend: mend_text::plain(outcome),
        notes: outcome.notes.iter().map(|note| excerpt(note)).collect(),
        case: outcome.counterexample.as_ref().map(case).map(|mut case| {
            let block = |(caution, sentences): (&str, Vec<String>)| {
                ("Assumed".to_owned(), excerpt(&format!("{caution}\n- {}", sentences.join("\n- "))))
            };
            case.blocks.extend(super::findings::assumptions(outcome).map(block));
            case
        }),
    }
}

fn case(case: &Counterexample) -> Case {
    let mut blocks = vec![("Input".to_owned(), excerpt(&case.input))];
    blocks.extend(
        case.expected.as_deref().map(|expected| ("Expected".to_owned(), excerpt(expected))),
    );
    let who = |vote: &Vote| excerpt(&printable_line(&vote.solutions.join(", ")));
    blocks.extend(case.answers.iter().map(|vote| (who(vote), excerpt(&vote.output))));
    blocks.extend(match &case.transcript {
        Some(said) => Some(("Dialogue".to_owned(), excerpt(&super::dialogue::text(said)))),
        None => case.answers.is_empty().then(|| ("Actual".to_owned(), excerpt(&case.actual))),
    });
    Case {
        blocks,
        stderr: excerpt(&case.stderr),
        saved: case.saved.as_ref().map(|path| printable_line(&path.to_string_lossy())),
        reproduce: case.reproduce.as_deref().map(excerpt),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::CrashSite;
    use crate::outcome::Explanation;

    fn failing(verdict: Verdict, cases: &[&str]) -> Outcome {
        Outcome {
            verdict,
            failed_cases: cases.iter().map(|&name| name.to_owned()).collect(),
            ..Outcome::default()
        }
    }

    #[test]
    fn submissions_that_fail_the_same_cases_form_a_group() {
        let groups = groups(&[
            failing(Verdict::CompileError, &[]),
            failing(Verdict::WrongAnswer, &["tiny 1"]),
            failing(Verdict::WrongAnswer, &["tiny 1", "tiny 2"]),
            failing(Verdict::Passed, &[]),
            failing(Verdict::RuntimeError, &["tiny 2", "tiny 1"]),
            failing(Verdict::Skipped, &[]),
        ]);
        let members: Vec<_> = groups.iter().map(|group| &group.members[..]).collect();
        assert_eq!(members, [&[2, 4][..], &[1], &[0]]);
        assert_eq!(groups[0].title, "2 submissions fail the same 2 cases");
    }

    #[test]
    fn every_untrusted_field_stays_text() {
        let text = || "\"><img src=x>\x1b\u{202e}".to_owned();
        let html = render(&[Outcome {
            problem: text(),
            solution: text(),
            language: Some(text()),
            reason: Some(text()),
            notes: vec![text()],
            counterexample: Some(Counterexample {
                input: text(),
                expected: Some(text()),
                actual: text(),
                stderr: text(),
                found_on: text(),
                shrink_runs: 0,
                saved: Some(text().into()),
                reproduce: Some(text()),
                ..Counterexample::default()
            }),
            explanation: Explanation {
                crash: Some(CrashSite { file: text(), line: 1, code: text(), message: text() }),
                depends_on: vec![text()],
                ..Explanation::default()
            },
            ..failing(Verdict::RuntimeError, &[&text()])
        }]);
        assert!(!html.contains("<img") && !html.contains(['\x1b', '\u{202e}']));
        assert!(html.matches("&#60;img").count() >= 14);
    }
}
