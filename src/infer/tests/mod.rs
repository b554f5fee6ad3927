//! Tests that shrinking reaches known minima, and that nothing here trips over odd text.

mod formats;

use super::*;
use formats::Format;

fn examples(format: &Format, count: usize, seed: u64) -> Vec<String> {
    let mut dice = Dice::new(seed);
    (0..count).map(|_| (format.generate)(&mut dice)).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn probe(format: &Format, text: &str) -> Probe {
    match format.judge(text) {
        Some(true) => Probe::Fails,
        Some(false) => Probe::Passes,
        None => Probe::Invalid,
    }
}

fn largest_failure(format: &Format, seed: u64) -> String {
    let inputs = examples(format, 30, seed).into_iter();
    let failures = inputs.filter(|text| format.judge(text) == Some(true));
    failures.max_by_key(String::len).unwrap()
}

fn assert_minima(examples_given: usize) {
    let mut misses = Vec::new();
    for format in &formats::ALL {
        for seed in 0..4 {
            let shape = Shape::infer(&borrowed(&examples(format, examples_given, seed)));
            let start = largest_failure(format, 100 + seed);
            let shrunk = shrink(&shape, start, seed, &mut |text| probe(format, text));
            assert_eq!(format.judge(&shrunk.input), Some(true), "{}", format.name);
            let characters: usize = shrunk.input.split_whitespace().map(str::len).sum();
            if characters != format.fewest || shrunk.cut_short {
                misses.push((format.name, seed, shrunk.input));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn every_format_shrinks_to_its_minimum() {
    assert_minima(20);
}

#[test]
fn the_failing_input_is_example_enough() {
    assert_minima(0);
}

#[test]
fn a_large_tree_shrinks_in_few_runs() {
    let n = 20_000;
    let colours = (1..=n).map(|vertex| if vertex == 7_777 { "2" } else { "1" });
    let mut start = format!("{n}\n{}\n", colours.collect::<Vec<_>>().join(" "));
    start.extend((2..=n).map(|child| format!("{child} {}\n", child / 2)));
    let shape = Shape::infer(&borrowed(&examples(&formats::TREE, 20, 0)));
    let mut large_candidates = 0;
    let shrunk = shrink(&shape, start, 0, &mut |text| {
        large_candidates += usize::from(text.len() > 10_000);
        probe(&formats::TREE, text)
    });
    assert_eq!(shrunk.input.split_whitespace().count(), 11);
    assert!(large_candidates < 150, "{large_candidates}");
}

#[test]
fn a_stop_returns_the_best_so_far_without_another_call() {
    let format = formats::CASES;
    let start = largest_failure(&format, 1);
    let mut calls = 0;
    let shrunk = shrink(&Shape::infer(&[]), start.clone(), 0, &mut |text| {
        calls += 1;
        if calls < 20 { probe(&format, text) } else { Probe::Stop }
    });
    assert_eq!(calls, 20);
    assert!(shrunk.cut_short && shrunk.input.len() < start.len());
    assert_eq!(format.judge(&shrunk.input), Some(true));
}

#[test]
fn a_fair_share_of_mutants_is_valid_and_new() {
    for format in &formats::ALL {
        let inputs = examples(format, 8, 3);
        let inputs = borrowed(&inputs);
        let shape = Shape::infer(&inputs);
        let mutants = (0..300).filter_map(|seed| mutate(&shape, &inputs, seed));
        let valid: std::collections::HashSet<String> =
            mutants.filter(|text| format.judge(text).is_some()).collect();
        assert!(valid.len() >= 30, "{}: {}", format.name, valid.len());
    }
}

#[test]
fn a_word_is_never_cut_to_nothing() {
    let inputs = ["2\nab\ncde\n", "3\nxy\nz\nuvw\n"];
    let shape = Shape::infer(&inputs);
    let mut mutants = (0..500).filter_map(|seed| mutate(&shape, &inputs, seed));
    assert_eq!(mutants.find(|text| text.contains("\n\n")), None);
}

#[test]
fn arbitrary_text_causes_no_panic() {
    let words = "0 1 1 2 2 3 4 -1 64 0.5 007 a 한글 #. 18446744073709551615 \
                 -99999999999999999999999999999 0.0000000000000000000000000001";
    let words: Vec<&str> = words.split(' ').collect();
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let variety = 3 + dice.below(words.len() - 2);
        let mut text = || -> String {
            let pieces = (0..dice.below(12)).map(|_| {
                let gap = dice.pick(&[" ", " ", "\n", "\n", "\n", "\n\n", "  "]).unwrap();
                format!("{}{gap}", dice.pick(&words[..variety]).unwrap())
            });
            pieces.collect::<String>() + "\n"
        };
        let inputs: Vec<String> = (0..=seed % 2).map(|_| text()).collect();
        let shape = Shape::infer(&borrowed(&inputs));
        for seed in 0..20 {
            let mutant = mutate(&shape, &borrowed(&inputs), seed);
            assert!(mutant.is_none_or(|text| text.is_empty() || text.ends_with('\n')));
        }
        let mut answers = (0..300).map(|_| match dice.below(40) {
            0 => Probe::Fails,
            1..20 => Probe::Passes,
            _ => Probe::Invalid,
        });
        let shrunk =
            shrink(&shape, inputs[0].clone(), seed, &mut |_| answers.next().unwrap_or(Probe::Stop));
        assert!(trial::size(&shrunk.input) <= trial::size(&inputs[0]));
    }
}
