//! Diagnoses of the catalogue's own faults, alone and in pairs.

use super::*;
use crate::builtin::all;

/// One needs inputs too heavy to run by the dozen, and the other never answers.
const NEVER_NAMED: [&str; 2] = ["sharks-10000-crash", "no-balls-hang"];

fn answer(fault: &Fault, input: &str) -> Answer {
    match fault.run(input) {
        Ok(text) => Answer::Printed(text),
        Err(Mishap::Crash(_)) => Answer::Crashed,
        Err(Mishap::Hang) => Answer::Stop,
    }
}

fn names(found: &[Diagnosis]) -> Vec<&'static str> {
    found.iter().map(|diagnosis| diagnosis.fault.name).collect()
}

#[test]
fn every_fault_is_named_as_itself_and_as_no_other() {
    let mut mistakes = Vec::new();
    for problem in all() {
        for (seed, fault) in (0..).zip(problem.faults) {
            let found =
                diagnose(problem, &[&fault.witness()], seed, &mut |input| answer(fault, input));
            let expected =
                Vec::from_iter((!NEVER_NAMED.contains(&fault.name)).then_some(fault.name));
            if names(&found) != expected {
                mistakes.push((fault.name, names(&found)));
            }
        }
    }
    assert_eq!(mistakes, []);
}

#[test]
fn a_solution_with_a_second_fault_gets_no_name() {
    let problem = &all()[0];
    let first = &problem.faults[0];
    for second in &problem.faults[1..] {
        let mut both = |input: &str| {
            // Where both are wrong in the same way, the second cannot be seen.
            let second_shows = second.run(input) != Ok((problem.tuned)(input));
            answer(if second_shows { second } else { first }, input)
        };
        let found = diagnose(problem, &[&first.witness()], 1, &mut both);
        assert!(found.is_empty() || NEVER_NAMED.contains(&second.name), "{}", second.name);
    }
}

#[test]
fn the_evidence_counts_the_inputs_that_were_really_run() {
    let problem = &all()[1];
    let fault = problem.faults.iter().find(|fault| fault.name == "parity-of-sum").unwrap();
    let (mut inputs, mut wrong) = (0, 0);
    let found = diagnose(problem, &[&fault.witness()], 7, &mut |input| {
        inputs += 1;
        wrong += usize::from(fault.run(input) != Ok((problem.reference)(input)));
        answer(fault, input)
    });
    assert_eq!((found[0].inputs, found[0].wrong), (inputs, wrong));
    assert_eq!(inputs, INPUTS);
}

#[test]
fn an_answer_that_no_fault_gives_ends_the_inquiry_at_once() {
    let problem = &all()[0];
    let mut runs = 0;
    let found = diagnose(problem, &[problem.samples[0].0], 1, &mut |_| {
        runs += 1;
        Answer::Printed("hello\n".to_owned())
    });
    assert_eq!((names(&found), runs), (vec![], 1));
}

#[test]
fn nothing_is_named_for_a_right_solution_or_when_time_runs_out() {
    let problem = &all()[0];
    let mut right = |input: &str| Answer::Printed((problem.tuned)(input));
    assert!(diagnose(problem, &[], 1, &mut right).is_empty());

    let fault = &problem.faults[0];
    let mut runs = 0;
    let found = diagnose(problem, &[&fault.witness()], 1, &mut |input| {
        runs += 1;
        if runs == INPUTS { Answer::Stop } else { answer(fault, input) }
    });
    assert!(found.is_empty());
}
