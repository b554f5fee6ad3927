//! One problem, as people paste or save it.

use std::time::Duration;

use super::*;
use crate::draft::{Facts, Remarks};

pub const PAGE: &str = r#"<!DOCTYPE html><html><head><title>Input</title><script>if (a<b) {}</script></head><body>
<div class="time-limit"><div>time limit per test</div>1.5 seconds</div><div>memory limit per test</div>64 megabytes
<p>Find the mean.</p><div class="section-title">Input</div>
<p>The first line contains <span class="tex-span"><i>n</i></span> (<span class="tex-span">1&thinsp;&le;&thinsp;<i>n</i> &le; 10<sup>5</sup></span>).</p>
<p>The second line contains $$$n$$$ integers $$$a_1, \ldots, a_n$$$ ($$$0 \le a_i &lt; 10^9$$$).</p>
<div class="section-title">Output</div><p>The absolute error must not exceed 10<sup>-6</sup>.</p>
<div>Example</div><div class="title">Input<div class="input-output-copier">Copy</div></div>
<pre><div class="test-example-line">2</div><div class="test-example-line">1 2</div></pre><div class="title">Output</div><pre>1.5<br /></pre></body></html>"#;

pub const LATEX: &str = r"\begin{problem}{Mean}{standard input}{standard output}{1.5 seconds}{64 megabytes}
Find the mean. % of the numbers
\InputFile
The first line contains $n$ ($1 \le n \le 10^5$). The second line
contains $n$ integers $a_1, \ldots, a_n$~($0 \le a_i < 10^9$).
\OutputFile
The absolute error must not exceed $10^{-6}$.
\Examples
\begin{example}
\exmp{2
1 2
}{1.5
}%
\end{example}
\end{problem}";

pub const PASTED: &str = "Mean\ntime limit per test1.5 seconds\nmemory limit per test64 megabytes\nFind the mean.\n\nInput\n\
The first line contains n (1≤n≤10⁵).\n\nThe second line contains n integers a₁,…,aₙ (0≤aᵢ<10⁹).\n\nOutput\n\
The absolute error must not exceed 10⁻⁶.\n\nExample\nInputCopy\n2\n1 2\nOutputCopy\n1.5\nNote\nThe sum is 3.\n";

#[test]
fn a_page_a_latex_source_and_pasted_text_give_one_draft() {
    for statement in [PAGE, LATEX, PASTED] {
        reads(statement, "n | 1 <= n <= 10^5 / a[n] | 0 <= a < 10^9");
        let Facts { samples, time_limit, memory_mb, tolerance, .. } = drafted(statement).facts;
        assert_eq!(
            (time_limit, memory_mb, tolerance),
            (Some(Duration::from_millis(1500)), Some(64), Some(1e-6))
        );
        let samples: Vec<_> =
            samples.iter().map(|own| (&*own.input, own.answer.as_deref())).collect();
        assert_eq!(samples, [("2\n1 2\n", Some("1.5\n"))]);
    }
}

#[test]
fn an_exponent_that_pasting_lost_is_put_back_and_said_so() {
    let draft = drafted(&prose(
        "The first line contains n (1≤n≤105). The second line contains n integers a1,a2,…,an (1≤ai≤109).",
        "2; 1 1000",
    ));
    assert_eq!(outline(&draft), "n | 1 <= n <= 10^5 / a[n] | 1 <= a <= 10^9");
    assert_eq!(draft.assumed, ["105 is read as 10^5.", "109 is read as 10^9."]);
}

#[test]
fn a_call_for_a_checker_survives_in_the_spec() {
    let with_output = |output| {
        drafted(&prose("One integer n (1 ≤ n ≤ 9).", "3").replace("Print the answer.", output))
    };
    let draft = with_output(
        "If there is no such array, print -1. If there are several, print any of them.",
    );
    let many = draft.facts.many_answers.unwrap();
    assert_eq!(
        (&*many.sentence, &many.refusals[..]),
        ("If there are several, print any of them.", &["-1".to_owned()][..])
    );
    assert_eq!(Remarks::of(&draft.text).unwrap().many_answers, Some(many));
    let worded = with_output("Print any of them. If there is none, print \"No solution\".");
    assert_eq!(worded.facts.many_answers.unwrap().refusals, ["No solution"]);
    for output in [
        "If there exists an M that divides both, print such an M.",
        "If there is a pair that satisfies the conditions, print it.",
        "Any output that satisfies the conditions will be considered correct.",
    ] {
        assert!(with_output(output).facts.many_answers.is_some(), "{output}");
    }
    let facts = with_output("Print YES or NO. You may print each letter in any case.").facts;
    assert_eq!((facts.ignore_case, facts.many_answers), (true, None));
}
