//! Which inputs are valid, and what is said about the others.

use proptest::prelude::*;

use super::{examples, parsed, seeded};

const SHARKS: &str = include_str!("../../../tests/specs/fishing-king.spec");

#[test]
fn an_input_as_people_save_it_reads_as_the_clean_one() {
    let (spec, clean) = (parsed(SHARKS), "2 4 1\n1 2 8 3 1\n");
    for saved in [
        "\u{feff}2 4 1\r\n1 2 8 3 1\r\n",
        "\n 2\t4\u{a0}1 \n\n\n1 2  8 3 1",
        "2 4 1\r1 2 8 3 01\r\r",
    ] {
        assert_eq!(spec.read(saved).unwrap().text(), clean);
    }
}

#[test]
fn an_invalid_input_gets_its_line_its_value_and_the_broken_promise() {
    let spec = parsed(SHARKS);
    for (input, message) in [
        ("4 4 1\n\n5 1 0 1 1", "line 3: r = 5 and R = 4 break `1 <= r <= R`"),
        ("4 4 99999999999", "line 1: M = 99999999999, C = 4 and R = 4 break `0 <= M <= R*C`"),
        (
            "4 4 2\n1 1 0 1 7\n\n2 1 0 1 7\n",
            "line 4: z = 7 breaks `distinct z`: line 2 has the same",
        ),
        ("4 4 2\n1 1 0 1 1\n", "line 3: the input ends where r should be"),
        ("4 4 1\n1 1 0 1\n1", "line 2: the line ends where z should be"),
        ("4 4 1 1", "line 1: the line should have ended, but goes on with `1`"),
        ("4 4 0\n1", "line 2: the input should have ended, but goes on with `1`"),
        ("4 4.0\x1b 0", "line 1: C must be an integer, not `4.0\\u{1b}`"),
        ("", "line 1: the input ends where R should be"),
    ] {
        assert_eq!(spec.read(input).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_huge_count_that_the_spec_allows_allocates_nothing() {
    let spec = parsed("n | 0 <= n <= 1e18\na[n] | 0 <= a <= 9");
    assert!(
        spec.read("99999999999\n1").unwrap_err().to_string().contains("must be from 0 to 50000000")
    );
    assert!(spec.read("49999999\n1").unwrap_err().to_string().contains("the line ends"));
}

#[test]
fn each_clause_accepts_what_it_should_and_nothing_else() {
    let array = |clause: &str| format!("n | 0 <= n <= 9\na[n] as i | -9 <= a <= 9; {clause}");
    let graph = |kind: &str| format!("n m | 0 <= n, m <= 9\nm lines: u v | {kind}");
    let cases = |clause: &str| format!("2 cases:\n n | 1 <= n <= 3\n a[n] | 1 <= a <= 9; {clause}");
    let text = |clauses: &str| format!("s | s ~ {clauses}");
    for (spec, valid, invalid) in [
        (array("increasing a"), "2/1 2;0", "2/1 1;2/2 1"),
        (array("nonincreasing a"), "3/2 2 1", "2/1 2"),
        (array("permutation a of 1..n"), "3/2 3 1", "2/1 1;2/1 3"),
        (array("permutation a of 1..3"), "3/2 3 1", "2/1 2"),
        (array("a % 2 == 1; a / 2 != 0"), "2/-1 3", "1/2;1/1"),
        (array("a in {1,5} or a > 7"), "3/1 5 8", "1/7"),
        (array("a > a[i-1]; a[1] == 0"), "2/0 4", "2/0 0;1/1;0"),
        (
            array("count(a, 2) == 1; sum(a) <= 3; max(a) - min(a) < 4"),
            "2/2 1",
            "2/2 2;2/2 3;2/2 -2",
        ),
        (cases("distinct a; sum(a) <= 5"), "2/1 4/2/4 1", "2/1 1/1/1;1/1/2/2 4"),
        (cases("total(n) <= 3"), "2/1 1/1/1", "2/1 1/2/1 1"),
        ("2 lines: a b | 1 <= a, b <= 9; distinct a, b".into(), "1 2/3 4", "1 2/3 1;1 1/2 3"),
        ("2 lines: a b | 1 <= a, b <= 9; distinct (a, b)".into(), "1 2/2 1", "1 2/1 2"),
        ("a[2]\nb[2] | 1 <= a < b <= 9".into(), "1 5/2 6", "1 5/6 2"),
        ("2 lines: g[2] | 0 <= g <= 9; symmetric g".into(), "1 2/2 3", "1 2/3 1"),
        (
            graph("tree (u, v) on 1..n"),
            "3 2/1 2/3 2;1 0",
            "3 2/1 2/2 1;3 1/1 2;2 1/1 3;3 3/1 2/2 3/3 1",
        ),
        (graph("simple graph (u, v) on 1..n"), "3 1/1 2", "2 1/1 1;3 2/1 2/2 1"),
        (graph("simple directed graph (u, v) on 1..n"), "2 2/1 2/2 1", "2 2/1 2/1 2"),
        (graph("connected graph (u, v) on 1..n"), "2 2/1 1/2 1", "3 2/1 2/1 2"),
        (
            graph("directed acyclic graph (u, v) on 1..n"),
            "3 3/1 2/2 3/1 3",
            "3 3/1 2/2 3/3 1;1 1/1 1",
        ),
        (
            graph("directed graph (u, v) on 1..n with path 1 to n"),
            "9 2/1 5/5 9;1 0",
            "9 2/1 5/9 5;2 0",
        ),
        (text("\"[a()\\[\\]]{1,9}\"; balanced s"), "([a])a", "([)];)(;((a)"),
        (text("\"a{1,2}[ab]?b+\"; len(s) <= 5"), "ab;aaab;abbbb", "a;b;aaaab;abbbbb"),
        (text("\"0|[1-9][0-9]{0,2}\""), "0;907", "01;1000"),
        (text("\"[a-z #]{1,9}\"; s != \"no\""), "a # b", "no;A"),
        ("x | decimals x 2; -0.5 < x <= 1".into(), "-0.49;1;0.5", "-0.5;0.001;1.01;.5;1."),
        ("w | w in {\"yes\", \"no\"}".into(), "yes;no", "maybe"),
        ("cases until 0 0: a b | 0 <= a, b <= 9".into(), "0 1/0 0;0 0", "1 1;0 0/1 1/0 0"),
        ("lines until eof: a | 1 <= a <= 9".into(), "1/2/3", "1/0"),
        (
            "2 lines:\n one of:\n  1 x | x <= 3\n  \"q\" x\n| 1 <= x <= 9".into(),
            "1 3/q 9",
            "1 4/q 9;q 0/q 1;2 1/1 1",
        ),
    ] {
        let read = |input: &str| parsed(&spec).read(&input.replace('/', "\n"));
        valid
            .split(';')
            .for_each(|input| assert!(read(input).is_ok(), "{spec}: {input}: {:?}", read(input)));
        invalid.split(';').for_each(|input| assert!(read(input).is_err(), "{spec}: {input}"));
    }
}

#[test]
fn empty_arrays_empty_strings_and_decimals_have_one_clean_form() {
    let spec = parsed(
        "n | 0 <= n <= 2\na[n] | 0 <= a <= 9\ns | s ~ \"a{0,2}\"\nx | decimals x 2; -1 <= x <= 1",
    );
    assert_eq!(spec.read("0\n\n\n-0.5").unwrap().text(), "0\n\n\n-0.50\n");
    assert_eq!(spec.read("0\na\n1").unwrap().text(), "0\n\na\n1.00\n");
}

#[test]
fn values_at_the_edges_of_each_integer_width_are_kept() {
    let text = "-2147483648 2147483648 -9223372036854775808 18446744073709551615 5\n";
    assert_eq!(parsed("a[5] | -2^64 < a < 2^64").read(text).unwrap().text(), text);
}

#[test]
fn simpler_means_fewer_tokens_then_smaller_sizes_then_smaller_values_from_the_left() {
    let spec = parsed(SHARKS);
    let rising =
        ["9 9 0", "2 2 1\n2 2 9 4 9", "2 3 1\n1 1 0 1 2", "2 3 1\n1 2 0 1 1", "3 2 1\n1 1 0 1 1"]
            .map(|text| spec.read(text).unwrap());
    assert!(rising.windows(2).all(|pair| pair[0].compare(&pair[1]).is_lt()));
}

#[cfg(feature = "cli")]
#[test]
fn each_integer_knows_its_bounds_and_can_be_changed_alone() {
    let input = parsed(SHARKS).read("3 4 1\n2 2 8 3 1").unwrap();
    assert_eq!(input.sizes(), [("R".into(), 3), ("C".into(), 4), ("M".into(), 1)]);
    let slots: Vec<_> =
        input.slots().into_iter().map(|slot| (slot.name, slot.line, slot.low, slot.high)).collect();
    assert_eq!(slots[2..5], [("M".into(), 1, 0, 12), ("r".into(), 2, 1, 3), ("c".into(), 2, 1, 4)]);
    assert_eq!(input.with_value(0, 2).unwrap().text(), "2 4 1\n2 2 8 3 1\n");
    assert_eq!((input.with_value(2, 0), input.with_value(3, 4)), (None, None));
}

#[test]
fn no_text_makes_the_reader_panic() {
    let specs = examples();
    proptest!(seeded(150), |(text in "\\PC{0,20}|([0-3] |[0-3]\n|[0-3]\n|-1|99999999999|[a.#()S]|\r| |é){0,30}")| {
        for spec in &specs {
            if let Ok(input) = spec.read(&text) {
                prop_assert_eq!(spec.read(&input.text()), Ok(input));
            }
        }
    });
}
