//! Traces as one page that needs no network, with a player for each.

use askama::Template;
use serde_json::{Value, json};

use super::excerpt::excerpt;
use super::trace_words::{describe, ending, site, total_noun};
use crate::builtin::{Builtin, Course, Event, Fault, Piece, Round, Scenery};
use crate::text::printable_line;

/// Events beyond these in a round are counted, but neither told nor drawn.
const MOST_EVENTS: usize = 40;

pub(crate) struct TracePage {
    pub builtin: &'static Builtin,
    pub title: String,
    pub input: String,
    pub fault: Option<&'static Fault>,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

#[derive(Template)]
#[template(path = "trace.html")]
struct Document {
    sections: Vec<Section>,
}

impl Document {
    /// Not included by the template, which would read its braces as its own.
    const SCRIPT: &str = include_str!("../../templates/trace.js");
}

struct Section {
    title: String,
    problem: &'static str,
    sharks: bool,
    fault: Option<&'static Fault>,
    input: String,
    expected: Option<String>,
    actual: Option<String>,
    /// JSON for the player: `Trace` in `templates/trace.js`.
    data: String,
}

pub(crate) fn render(pages: &[TracePage]) -> String {
    Document { sections: pages.iter().map(section).collect() }.to_string()
}

fn section(page: &TracePage) -> Section {
    let trace = page.builtin.trace(&page.input, page.fault);
    let courses: Vec<&Course> = std::iter::once(&trace.right).chain(&trace.faulty).collect();
    let kept = (0..=trace.last_round())
        .filter(|&number| courses.iter().any(|course| course.round(number).is_some()));
    let steps = kept.map(|number| {
        let rounds: Vec<_> =
            courses.iter().map(|course| course.round(number).map(round_data)).collect();
        json!({ "number": number, "differences": trace.differences(number), "rounds": rounds })
    });
    let sharks = trace.board.scenery == Scenery::Sharks;
    let data = json!({
        "rows": trace.board.rows,
        "columns": trace.board.columns,
        "sharks": sharks,
        "totalNoun": total_noun(trace.board.scenery),
        "departure": trace.departure,
        "endings": courses.iter().map(|course| ending(course)).collect::<Vec<_>>(),
        "steps": steps.collect::<Vec<_>>(),
    });
    Section {
        title: printable_line(&page.title),
        problem: page.builtin.title,
        sharks,
        fault: page.fault,
        input: excerpt(&page.input),
        expected: page.expected.as_deref().map(excerpt),
        actual: page.actual.as_deref().map(excerpt),
        // Inside a script element, only `<` can end the text early.
        data: data.to_string().replace('<', "\\u003c"),
    }
}

fn round_data(round: &Round) -> Value {
    let events = round.events.iter().take(MOST_EVENTS).map(|event| {
        let gone = match event {
            Event::Catch(shark) | Event::Fight { loser: shark, .. } => std::slice::from_ref(shark),
            Event::Merge { met, .. } => &met[..],
        };
        json!({
            "cell": [site(event).row, site(event).column],
            "text": describe(event),
            "gone": gone.iter().map(|piece| piece.id).collect::<Vec<_>>(),
        })
    });
    json!({
        "total": round.total,
        "pieces": round.pieces.iter().map(piece_data).collect::<Vec<_>>(),
        "events": events.collect::<Vec<_>>(),
        "moreEvents": round.events.len().saturating_sub(MOST_EVENTS),
    })
}

fn piece_data(piece: &Piece) -> Value {
    json!([piece.id, piece.row, piece.column, piece.weight, piece.speed, piece.heading])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::all;

    fn page(input: String, text: &str) -> TracePage {
        let builtin = &all()[1];
        TracePage {
            builtin,
            title: text.to_owned(),
            input,
            fault: builtin.faults.first(),
            expected: Some("8\n".to_owned()),
            actual: Some(text.to_owned()),
        }
    }

    #[test]
    fn titles_and_output_stay_text() {
        let html = render(&[page("4 0 1\n".to_owned(), "</script><img src=x>\x1b[2J")]);
        assert!(!html.contains("<img") && !html.contains('\x1b'));
        assert!(html.contains("&#60;img src=x&#62;"));
    }

    #[test]
    fn a_full_board_over_many_rounds_makes_a_page_of_modest_size() {
        let balls: String = (0..2500)
            .map(|cell| format!("{} {} 1000 1000 2\n", cell / 50 + 1, cell % 50 + 1))
            .collect();
        let html = render(&[page(format!("50 2500 200\n{balls}"), "full")]);
        assert!(html.len() < 2 << 20, "{} bytes", html.len());
        assert!(html.contains(r#""number":200"#));
    }
}
