//! Finds the time and memory limits, and how answers are compared.

use std::time::Duration;

use super::document::Section;
use super::markup::shown;
use super::pattern::pattern;
use super::sentence::Sentence;
use crate::draft::{Facts, ManyAnswers};

/// The limits stand at the top or the bottom, so only so many lines of each are searched.
const SEARCHED_LINES: usize = 120;

pub fn limits(lines: &[(Section, String)], facts: &mut Facts) {
    let ends = lines.iter().enumerate().filter(|(at, (_, line))| {
        line.len() < 200 && (*at < SEARCHED_LINES || at + SEARCHED_LINES >= lines.len())
    });
    let text: String =
        ends.map(|(_, (_, line))| line.replace(['$', '*', '|'], " ") + "\n").collect();
    // In a table, the values stand in the row below their titles.
    let time = pattern!(
        r"(?i)(?:time limit|시간 제한|実行時間制限)\D{0,90}?(\d+(?:\.\d+)?)\s*(ms|milli|s|초)"
    );
    facts.time_limit = time.captures(&text).and_then(|found| {
        let unit = if found[2].starts_with(['m', 'M']) { 0.001 } else { 1.0 };
        let seconds = found[1].parse::<f64>().ok()? * unit;
        (0.001..=3600.0).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
    });
    let memory = pattern!(
        r"(?is)(?:memory limit|메모리 제한|メモリ制限).{0,120}?(\d+)\s*(mi?b|me[gb]|gi?b|gig)"
    );
    facts.memory_mb = memory.captures(&text).and_then(|found| {
        let unit = if found[2].starts_with(['g', 'G']) { 1024 } else { 1 };
        found[1].parse::<u64>().ok()?.checked_mul(unit).filter(|mb| (1..=1 << 20).contains(mb))
    });
}

pub fn comparison(sentences: &[Sentence], facts: &mut Facts) {
    for sentence in sentences {
        let text = shown(&sentence.text).to_lowercase();
        let is_output = sentence.section == Section::Output;
        if text.contains("error") || text.contains("오차") || is_output {
            facts.tolerance = facts.tolerance.or_else(|| tolerance(&text));
        }
        let either_case = pattern!(
            r"any (?:letter )?(?:case|register)|case.insensitive|(?:upper|lower) ?(?:case)? or (?:upper|lower)"
            r"|대소문자.{0,6}(?:구분하지|상관|무관)"
        );
        if is_output && either_case.is_match(&text) {
            facts.ignore_case = true;
        } else if (is_output || text.contains("any") || text.contains("아무"))
            && facts.many_answers.is_none()
            && allows_many(&text, sentence.section)
        {
            facts.many_answers = Some(ManyAnswers {
                sentence: shown(&sentence.text),
                refusals: refusals(sentences),
            });
        }
    }
}

/// What the Output section says to print where there is no answer.
fn refusals(sentences: &[Sentence]) -> Vec<String> {
    let is_conditional = pattern!(r" (?:if|otherwise|when|or) |없|불가능|않");
    let told = sentences
        .iter()
        .filter(|own| own.section == Section::Output && is_conditional.is_match(&own.wording));
    let text: String = told.map(|own| own.shown() + "\n").collect();
    let refusal = pattern!(
        r"(?:(?:[Pp]rint|[Oo]utput)\w*(?: [a-z]+){0,4} |otherwise,? )[`\x22]?(- ?1|(?:NO|No)(?: (?i:solution))?|IMPOSSIBLE|Impossible)\b|(-1|NO|No|IMPOSSIBLE|Impossible)`?[을를] 출력"
    );
    let words = refusal
        .captures_iter(&text)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().replace("- ", "-")));
    let mut words: Vec<String> = words.collect();
    words.dedup();
    words
}

fn tolerance(text: &str) -> Option<f64> {
    let is_about_error = pattern!(
        r"error|오차|precision|accura|differ.*(?:at most|no more|not more|less)|considered correct"
    );
    let amount = pattern!(r"(?:10 ?\^?\{? ?|1e)- ?(\d{1,2})\b|\b(0\.0*1)\b");
    let found = amount.captures(text).filter(|_| is_about_error.is_match(text))?;
    match found.get(1) {
        Some(exponent) => format!("1e-{}", exponent.as_str()).parse().ok(),
        None => found[2].parse().ok(),
    }
}

fn allows_many(text: &str, section: Section) -> bool {
    let anywhere = pattern!(
        r"(?:print|output|printing|report|find|return) any\b(?: one)?(?: of| such| valid| possible| solution| answer|[.,]|$)"
        r"|any (?:one )?(?:of (?:them|these|those|which) )?(?:will|would|is|may) (?:be )?(?:accepted|considered|judged|fine)"
        r"|any (?:output|answer|solution) (?:(?:that|which) satisfies|satisfying) the (?:conditions|requirements)"
        r"|아무 ?(?:거나|것이나|것|거).{0,8}출력"
    );
    let in_output = pattern!(
        r"(?:print|output|printing|choose|find) any\b|any of (?:them|these|those)|(?:any|arbitrary) order"
        r"|(?:multiple|several|many|more than one) .*(?:\bany\b|one of them|whichever)|not (?:have|need|required) to minimi[sz]e"
        r"|if there (?:is|exists) an? .* (?:that|which) satisf.*, (?:print|output) (?:it|one)\b|(?:print|output) one such"
        r"|if there (?:is|exists) an? .*, (?:print|output) such an?\b"
        r"|아무|임의의 순서로 출력|순서는? 상관|여러 ?(?:가지|개).*(?:그 ?중|중에서?) (?:하나|한 ?가지|한 개)|임의로? 하나"
    );
    let is_other_sense = pattern!(r"(?:not|n't) (?:print|output) any|아무 ?것도|아무도");
    !is_other_sense.is_match(text)
        && (anywhere.is_match(text) || (section == Section::Output && in_output.is_match(text)))
}

pub fn is_interactive(sentences: &[Sentence]) -> bool {
    let says_so = pattern!(
        r"(?:is an|this) interactive (?:problem|task)|(?:problem|task) is interactive|\bflush (?:the|your|it)|fflush|인터랙티브 문제"
    );
    sentences.iter().any(|sentence| says_so.is_match(&sentence.wording))
}
