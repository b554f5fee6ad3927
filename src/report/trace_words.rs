//! The words in which the terminal and the page both tell a trace.

use crate::builtin::{Course, Event, Mishap, Piece, Scenery};

pub(super) fn piece_noun(scenery: Scenery) -> &'static str {
    match scenery {
        Scenery::Sharks => "shark",
        Scenery::Fireballs => "ball",
    }
}

/// What a round's running total is.
pub(super) fn total_noun(scenery: Scenery) -> &'static str {
    match scenery {
        Scenery::Sharks => "caught",
        Scenery::Fireballs => "mass",
    }
}

/// The piece in whose cell an event took place.
pub(super) fn site(event: &Event) -> &Piece {
    match event {
        Event::Catch(piece) | Event::Fight { loser: piece, .. } => piece,
        Event::Merge { met, .. } => &met[0],
    }
}

pub(super) fn describe(event: &Event) -> String {
    let at = format!("({}, {})", site(event).row, site(event).column);
    match event {
        Event::Catch(shark) => format!("the angler catches {} at {at}", shark.weight),
        Event::Fight { winner, loser } => {
            format!("{} eats {} at {at}", winner.weight, loser.weight)
        }
        Event::Merge { met, parts } => {
            let masses: Vec<_> = met.iter().map(|ball| ball.weight.to_string()).collect();
            let who = match masses.len() {
                1 => format!("{} splits", masses[0]),
                2..=4 => format!("{} merge", masses.join(" + ")),
                count => format!("{count} balls merge"),
            };
            match parts.first() {
                Some(part) => {
                    format!("{who} at {at}: four of mass {}, speed {}", part.weight, part.speed)
                }
                None => format!("{who} at {at}: nothing is left"),
            }
        }
    }
}

/// How a course ends, as in "the faulty simulation answers 3".
pub(super) fn ending(course: &Course) -> String {
    match &course.ending {
        Ok(answer) => format!("answers {answer}"),
        Err(Mishap::Crash(cause)) => format!("crashes: {cause}"),
        Err(Mishap::Hang) => "never ends".to_owned(),
    }
}
