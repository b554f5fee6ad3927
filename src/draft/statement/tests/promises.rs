//! What is read from format blocks, English prose and Korean prose, and what is admitted to be not.

use super::*;

#[test]
fn a_format_block_gives_arrays_grids_and_cases() {
    reads(
        &listed(
            r"$1 \leq K \leq N \leq 2 \times 10^5$; $|A_i| \le 10^9$; $A_i \neq A_j$ if $i \neq j$; All values are integers.",
            r"$N$ $K$; $A_1$ $A_2$ $\ldots$ $A_N$",
            "3 1; 5 -1 4",
        ),
        "N K | 1 <= K <= N <= 2*10^5 / A[N] | abs(A) <= 10^9; distinct A",
    );
    reads(
        &listed(
            "$1 ≤ H, W ≤ 50$; $c_{i,j}$ is `.`, `#` or `S`.; There is exactly one `S`.",
            r"$H$ $W$; $c_{1,1}c_{1,2}\ldots c_{1,W}$; $\vdots$; $c_{H,1}c_{H,2}\ldots c_{H,W}$",
            "2 3; S.#; ...",
        ),
        r##"H W | 1 <= H <= 50; 1 <= W <= 50 / H lines: c | c ~ "[#.S]{W}"; count(c, "S") == 1"##,
    );
    reads(
        &listed(
            r"$1 ≤ T ≤ 99$; $1 ≤ N ≤ 500$; $(P_1, \dots, P_N)$ is a permutation of $(1, \dots, N)$.; The sum of $N$ over all test cases is at most $500$.",
            "$T$; $case_1$; ⋮; $case_T$; Each case is given as:; $N$; $P_1$ … $P_N$",
            "2; 1; 1; 3; 3 1 2",
        ),
        "T | 1 <= T <= 99 / T cases: / N | 1 <= N <= 500; total(N) <= 500 / P[N] | permutation P of 1..N",
    );
}

#[test]
fn graphs_are_found_by_their_rows_and_their_words() {
    let edges = |count: &str| format!("$u_1$ $v_1$; ⋮; $u_{{{count}}}$ $v_{{{count}}}$");
    reads(
        &listed(
            "$2 ≤ N ≤ 9$; The given graph is a tree.",
            &format!("$N$; {}", edges("N-1")),
            "3; 1 2; 3 2",
        ),
        "N | 2 <= N <= 9 / N-1 lines: u v | tree (u, v) on 1..N",
    );
    reads(
        &listed(
            "$2 ≤ N ≤ 9$; $1 ≤ M ≤ 20$; $1 ≤ u_i, v_i ≤ N$; The given graph is simple and connected.",
            &format!("$N$ $M$; {}", edges("M")),
            "3 3; 1 2; 3 2; 1 3",
        ),
        "N M | 2 <= N <= 9; 1 <= M <= 20 / M lines: u v | 1 <= u <= N; 1 <= v <= N; connected simple graph (u, v) on 1..N",
    );
    let loose = prose(
        "The first line contains integers n and m (2 ≤ n, m ≤ 9). Each of the next m lines contains an edge u, v (1 ≤ u, v ≤ n). \
         The graph may contain loops and multiple edges, and is not necessarily connected.",
        "3 2; 1 2; 2 3",
    );
    assert!(!outline(&drafted(&loose)).contains("graph"));
}

#[test]
fn prose_gives_cases_strings_and_queries() {
    reads(
        &prose(
            "The first line contains an integer $t$ ($1 \\le t \\le 10^4$) — the number of test cases.\n\n\
             The first line of each test case contains an even integer $n$ ($2 \\le n \\le 200\\,000$).\n\n\
             The second line contains a string $s$ of length $n$, consisting of lowercase Latin letters.\n\n\
             It is guaranteed that the sum of $n$ over all test cases does not exceed $2 \\cdot 10^5$.",
            "2; 2; ab; 4; abca",
        ),
        r#"t | 1 <= t <= 10^4 / t cases: / n | 2 <= n <= 200000; n%2 == 0; total(n) <= 2*10^5 / s | s ~ "[a-z]{n}""#,
    );
    reads(
        &prose(
            "The first line contains two integers $n$ and $q$ ($1 ≤ n, q ≤ 50$).\n\n\
             The second line contains $n$ integers $a_1, …, a_n$ ($0 ≤ a_1 < a_2 < … < a_n ≤ 99$).\n\n\
             Each of the next $q$ lines contains a query of one of two types:\n\n- $1$ $l$ $r$ ($1 ≤ l ≤ r ≤ n$);\n- $2$ $x$ ($0 ≤ x ≤ 5$).\n\n\
             It is guaranteed that there is at least one query of the second type.",
            "3 2; 1 4 9; 1 2 3; 2 0",
        ),
        "n q | 1 <= n <= 50; 1 <= q <= 50 / a[n] | 0 <= a <= 99; increasing a / q lines: / one of: / 1 l r | 1 <= l <= r <= n / 2 x | 0 <= x <= 5; at least once",
    );
    reads(
        &prose("The only line contains an integer $n$ ($1 ≤ n < 10^{100}$).", "12"),
        r#"n | n ~ "[1-9][0-9]{0,99}""#,
    );
}

#[test]
fn korean_gives_bounds_in_words_and_values_without_names() {
    reads(
        &korean(
            "첫째 줄에 상자의 개수 N(1 ≤ N ≤ 1,000)이 주어진다. 둘째 줄에 N개의 무게가 주어진다. 무게는 10억보다 작거나 같은 자연수이며, 모두 다르다.",
            "3; 5 1 9",
        ),
        "N | 1 <= N <= 1000 / v1[N] | distinct v1; v1 <= 1000000000; 1 <= v1",
    );
    reads(
        &korean(
            "첫째 줄에 2 이상 50 이하의 정수 N이 주어진다. 둘째 줄부터 N+1번째 줄까지 단어 S가 주어진다. S는 알파벳 대문자로만 이루어져 있고, 길이는 20을 넘지 않는다.",
            "2; AB; XYZ",
        ),
        r#"N | 2 <= N <= 50 / N lines: S | S ~ "[A-Z]+"; len(S) <= 20"#,
    );
}

#[test]
fn the_samples_choose_among_readings() {
    let sorted = |sample| {
        outline(&drafted(&prose(
            "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_1, …, a_n (1 ≤ a_i ≤ 9) in ascending order.",
            sample,
        )))
    };
    assert!(sorted("3; 1 2 5").ends_with("; increasing a"));
    assert!(sorted("3; 1 2 2").ends_with("; nondecreasing a"));
    let grid = korean(
        "첫째 줄에 R과 C가 주어진다. (1 ≤ R, C ≤ 9) 다음 R개의 줄에 판이 주어진다. '.'는 빈 칸, 'x'는 벽이다.",
        "2 2; .x; x.",
    );
    let draft = draft(&grid, &["1 3\n..x\n".to_owned()]).unwrap();
    assert!(outline(&draft).ends_with(r#"R lines: v1 | v1 ~ "[.x]{C}""#));
    assert_eq!(draft.facts.samples.len(), 1);
}

#[test]
fn one_of_each_letter_is_a_count() {
    let draft =
        drafted(&listed("$|S| = 3$; $S$ contains one `x`, one `y`, and one `z`.", "$S$", "yzx"));
    for letter in ["x", "y", "z"] {
        assert!(draft.text.contains(&format!("count(S, \"{letter}\") == 1")), "{}", draft.text);
    }
}

#[test]
fn what_no_clause_covers_is_listed() {
    let assumed =
        |constraints, sample| drafted(&listed(constraints, "$N$; $A_1$ … $A_N$", sample)).assumed;
    assert_eq!(
        assumed("$1 ≤ N, A_i ≤ 9$; The sticks can form a polygon.", "3; 2 2 3"),
        ["The sticks can form a polygon."]
    );
    assert_eq!(
        assumed("$1 ≤ N, A_i ≤ 9$; All $A_i$ are distinct.", "3; 2 2 3"),
        ["All A_i are distinct."]
    );
    assert_eq!(
        assumed("$1 ≤ N ≤ 9$; $1 ≤ A_i$", "3; 2 7 3"),
        ["No bound was read that makes A at most 7: that is a guess."]
    );
    let counted = prose(
        "The only line contains a string s (1 ≤ |s| ≤ 99) of lowercase letters. There are at most 5 different letters in s.",
        "abc",
    );
    assert_eq!(drafted(&counted).assumed, ["There are at most 5 different letters in s."]);
}

#[test]
fn a_sample_that_no_layout_reads_is_named_with_its_line() {
    let error = draft(
        &listed("$1 ≤ N ≤ 9$; $0 ≤ A_i ≤ 5$", "$N$; $A_1$ $x$ $A_2$ … $A_N$", "3; 1 + 2 - 3; 7 7"),
        &[],
    )
    .unwrap_err();
    assert!(error.reason.starts_with("no spec fits sample 1, line "), "{error}");
    assert!(error.partial.unwrap().contains("1 <= N <= 9"));
    let reason = |statement| draft(statement, &[]).unwrap_err().reason;
    assert!(reason("Add two numbers.").contains("no section headed Input"));
    assert!(
        reason("This is an interactive problem.\n\nInput\n\nOne integer n.")
            .contains("interactive")
    );
}

#[test]
fn what_some_entry_is_becomes_a_count_or_an_extreme() {
    let with = |promise: &str| {
        listed(
            &format!("$1 ≤ N ≤ 9$; $0 ≤ A_i ≤ 5$; {promise}"),
            "$N$; $A_1$ $A_2$ … $A_N$",
            "3; 0 3 5",
        )
    };
    let expected = |clause| format!("N | 1 <= N <= 9 / A[N] | 0 <= A <= 5; {clause}");
    reads(&with("There is at least one $i$ such that $A_i = 3$."), &expected("1 <= count(A, 3)"));
    reads(&with("There is an $i$ such that $A_i ≥ 4$."), &expected("4 <= max(A)"));
    reads(&with("$A_i < 2$ for some $i$."), &expected("min(A) < 2"));
}

#[test]
fn the_ends_and_lengths_of_strings_are_kept() {
    let with = |promise: &str| {
        let strings =
            "$S$ and $T$ are strings of length between $2$ and $9$ consisting of `L` and `R`.";
        outline(&drafted(&listed(&format!("{strings}; {promise}"), "$S$; $T$", "RRL; LRL")))
    };
    let ends = with("The first and last characters of $S$ are `R` and `L`, respectively.");
    assert!(ends.contains(r#"S[1] == "R"; S[len(S)] == "L""#), "{ends}");
    let denied = with("$T$ does not end with `R`.");
    assert!(denied.contains(r#"T[len(T)] != "R""#), "{denied}");
    let equal = with("The lengths of $S$ and $T$ are equal.");
    assert!(equal.contains(r#"T ~ "[LR]{len(S)}""#), "{equal}");
}

#[test]
fn a_subscript_that_is_a_label_picks_its_own_variable() {
    reads(
        &listed("$1 ≤ H, W ≤ 9$; $1 ≤ P_i ≤ H$; $1 ≤ P_j ≤ W$", "$H$ $W$; $P_i$ $P_j$", "2 3; 1 2"),
        "H W | 1 <= H <= 9; 1 <= W <= 9 / Pi Pj | 1 <= Pi <= H; 1 <= Pj <= W",
    );
}

#[test]
fn a_noun_means_the_values_that_were_last_called_so() {
    reads(
        &korean(
            "첫째 줄에 병의 개수 N(1 ≤ N ≤ 9)과 필요한 물의 양 K(1 ≤ K ≤ 500)가 주어진다.\n\n\
             둘째 줄에 N개의 병에 든 물의 양이 주어진다. 물의 양은 1 이상 20 이하의 정수이다.",
            "3 7; 1 2 3",
        ),
        "N K | 1 <= N <= 9; 1 <= K <= 500 / v1[N] | 1 <= v1 <= 20",
    );
}

#[test]
fn no_promise_is_lost_without_a_word() {
    let array = |promise: &str| {
        listed(&format!("$1 ≤ N ≤ 9$; $1 ≤ A_i ≤ 99$; {promise}"), "$N$; $A_1$ … $A_N$", "2; 2 4")
    };
    let multiples = drafted(&array("$A_{i+1}$ is a multiple of $A_i$."));
    assert_eq!(multiples.assumed, ["A_{i+1} is a multiple of A_i."]);
    let retold = array("$N ≤ 1$").replace("Solve it.", "It is guaranteed that $N ≤ 1$.");
    assert_eq!(drafted(&retold).assumed, ["N ≤ 1"]);
    let solvable = prose(
        "The only line contains an integer n (1 ≤ n ≤ 9). It is chosen so that the answer exists.",
        "3",
    );
    assert_eq!(drafted(&solvable).assumed, ["It is chosen so that the answer exists."]);
}

#[test]
fn what_an_operation_chooses_is_no_promise() {
    let story = "You have to select $i$ and $j$ such that $A_i$ and $A_j$ have different signs.";
    let statement = listed("$1 ≤ N ≤ 9$; $-5 ≤ A_i ≤ 5$", "$N$; $A_1$ … $A_N$", "2; 2 4");
    reads(&statement.replace("Solve it.", story), "N | 1 <= N <= 9 / A[N] | -5 <= A <= 5");
}
