//! Traces stay within their width and length, and mark every fault's departure.

use anstream::adapter::strip_str;

use super::render;
use crate::builtin::all;

#[test]
fn every_witness_has_a_short_trace_that_fits_and_marks_one_departure() {
    for problem in all() {
        for (index, fault) in problem.faults.iter().enumerate() {
            let width = [80, 80, 40, 120][index % 4];
            let trace = render(problem, &fault.witness(), Some(fault), width);
            let trace = strip_str(&trace).to_string();
            assert_eq!(trace.matches('◀').count(), 1, "{trace}");
            assert!(trace.lines().count() < 250, "{trace}");
            for line in trace.lines() {
                assert!(line.chars().count() <= width, "{trace}");
                assert_eq!(line, line.trim_end());
            }
        }
    }
}

#[test]
fn a_terminal_with_no_room_at_all_still_gets_the_answer() {
    let problem = &all()[0];
    let trace = render(problem, problem.samples[0].0, problem.faults.last(), 0);
    assert!(trace.contains("22"));
}
