//! Known answers, and the promises that the catalogue makes.

use std::collections::HashSet;

use super::*;

/// Answers beyond the samples, each with the fault that it is known to expose, if any.
const KNOWN: &[(&str, &str, &str, Option<&str>)] = &[
    ("17143", "4 2 2/2 2 3 1 1/4 2 3 1 2", "2", None),
    ("17143", "2 5 1/1 5 1 3 1", "1", Some("wall-start-lost")),
    ("17143", "2 3 2/1 3 1 1 1/1 2 1 3 2", "1", Some("moves-in-place")),
    ("17143", "2 4 1/1 2 8 3 1", "0", Some("period-2l")),
    ("17143", "3 3 2/1 3 1 1 2/2 3 0 1 1", "2", Some("nobody-eaten")),
    ("20056", "4 4 2/1 2 13 4 3/1 4 12 3 7/4 1 2 5 7/4 2 6 3 0", "25", None),
    ("20056", "5 3 3/4 5 1 2 0/1 1 1 1 2/3 3 4 1 3", "3", Some("key-column-n")),
    ("20056", "50 0 1", "0", Some("side-50-crash")),
    ("20056", "4 2 1/4 1 1 2 0/2 1 1 1 0", "2", Some("meetings-while-moving")),
    ("20056", "4 2 2/1 1 1 2 2/1 4 4 1 6", "4", Some("parts-fly-at-once")),
];

fn lines(text: &str) -> String {
    text.replace('/', "\n") + "\n"
}

fn fault(problem: &Builtin, name: &str) -> &'static Fault {
    problem.faults.iter().find(|fault| fault.name == name).unwrap()
}

fn assert_all_answer(problem: &Builtin, input: &str, answer: &str) {
    assert_eq!((problem.reference)(input), answer, "reference on {input}");
    assert_solvers_answer(problem, input, answer);
}

pub(super) fn assert_solvers_answer(problem: &Builtin, input: &str, answer: &str) {
    for solver in problem.solvers {
        assert_eq!((solver.solve)(input), answer, "{} on {input}", solver.name);
    }
    let simulated = problem.rules.play(input, None).unwrap();
    assert_eq!(format!("{simulated}\n"), answer, "simulation on {input}");
}

#[test]
fn every_solver_gives_the_samples_answers() {
    for problem in all() {
        for (input, answer) in problem.samples {
            assert_all_answer(problem, input, answer);
        }
    }
}

#[test]
fn every_solver_gives_the_known_answers_and_the_known_faults_do_not() {
    for &(number, input, answer, exposed) in KNOWN {
        let (problem, input, answer) = (find(number).unwrap(), lines(input), lines(answer));
        assert_all_answer(problem, &input, &answer);
        if let Some(name) = exposed {
            assert_ne!(fault(problem, name).run(&input), Ok(answer), "{name}");
        }
    }
}

#[test]
fn every_fault_fails_on_its_witness() {
    for problem in all() {
        for fault in problem.faults {
            let witness = fault.witness();
            let answer = (problem.reference)(&witness);
            assert_all_answer(problem, &witness, &answer);
            assert_ne!(fault.run(&witness), Ok(answer), "{}", fault.name);
        }
    }
}

#[test]
fn faults_have_names_and_sentences_of_their_own() {
    for problem in all() {
        let names: HashSet<_> = problem.faults.iter().map(|fault| fault.name).collect();
        let sentences: HashSet<_> = problem.faults.iter().map(|fault| fault.sentence).collect();
        assert_eq!(names.len(), problem.faults.len());
        assert_eq!(sentences.len(), problem.faults.len());
    }
}

#[test]
fn problems_are_found_by_name_number_and_korean_title() {
    for name in ["fishing-king", "17143", "낚시왕"] {
        assert_eq!(find(name).unwrap().title, "Fishing King");
    }
    assert_eq!(find("마법사 상어와 파이어볼").unwrap().name, "fireball");
    assert!(find("fishing").is_none());
}

#[test]
fn solvers_agree_when_every_ball_that_can_lands_in_one_cell() {
    let mut balls = Vec::new();
    for (row, column) in (0..50).flat_map(|row| (0..50).map(move |column| (row, column))) {
        let aim = match (row, column) {
            (_, 0) => Some((row, 0)),
            (0, _) => Some((column, 6)),
            _ if row == column => Some((row, 7)),
            _ if row + column == 50 => Some((row, 1)),
            _ => None,
        };
        if let Some((distance, direction)) = aim {
            let (row, column, speed) = (row + 1, column + 1, 950 + distance);
            balls.push(format!("{row} {column} 1000 {speed} {direction}\n"));
        }
    }
    let input = |rounds| format!("50 {} {rounds}\n{}", balls.len(), balls.concat());
    let problem = find("fireball").unwrap();
    assert_all_answer(problem, &input(1), &format!("{}\n", balls.len() * 800));
    assert_all_answer(problem, &input(60), &(problem.reference)(&input(60)));
}

#[test]
fn a_trace_departs_in_the_round_in_which_the_fault_first_acts() {
    let problem = find("fishing-king").unwrap();
    let departure =
        |name, input| problem.trace(&lines(input), Some(fault(problem, name))).departure;
    assert_eq!(departure("speed-u8", "2 2 1/1 2 256 1 1"), Some(0));
    assert_eq!(departure("period-2l", "2 4 1/1 2 8 3 1"), Some(1));
    assert_eq!(departure("direction-not-stored", "2 5 1/1 3 1 3 1"), Some(3));
    assert_eq!(departure("last-column-skipped", "2 4 1/1 4 0 1 1"), Some(4));
    // A whole round trip leaves the shark facing the wall, which is no difference.
    assert_eq!(departure("period-rows-only", "3 3 1/1 3 4 2 1"), None);
}
