//! Reads which letters strings have, and how often.

use std::collections::BTreeSet;
use std::ops::Range;

use regex_lite::Captures;

use super::{Promise, Reading, part};
use crate::draft::statement::document::Section;
use crate::draft::statement::expr::{Expr, VarId};
use crate::draft::statement::kind::Kind;
use crate::draft::statement::layout::Item;
use crate::draft::statement::pattern::pattern;

impl Reading<'_> {
    /// The strings that the phrase is about; any near it, where it names none.
    pub(super) fn strings(&self, place: &Range<usize>) -> Vec<VarId> {
        let is_string = |var: &VarId| self.kinds[*var] == Kind::Text;
        let subject = self.subject(place);
        let strings: Vec<VarId> = subject
            .iter()
            .filter(|subject| subject.is_named)
            .flat_map(|subject| subject.vars())
            .filter(is_string)
            .collect();
        if !strings.is_empty() {
            return strings;
        }
        let named = self
            .sentence
            .names(&self.sentence.wording)
            .into_iter()
            .flat_map(|name| self.meanings(name));
        let named: Vec<VarId> = named.filter(is_string).collect();
        if !named.is_empty() || (self.is_story() && subject.is_some()) {
            return named;
        }
        let is_earlier = |var: &VarId| {
            self.sentence.section != Section::Input
                || self.layout.vars[*var].mention.sentence <= self.index
        };
        (0..self.kinds.len()).filter(is_string).filter(is_earlier).collect()
    }

    pub(super) fn letter_counts(&mut self) {
        if self.is_story() {
            return;
        }
        self.each(pattern!(r" at least one (?:[a-z]+ ){0,3}?(?:quer|operation|event|request)[^.,]*|쿼리는 (?:적어도 |최소 )?(?:한 ?번|하나|한 개|<K> 개) 이상"), Self::some_query);
        self.each(
            pattern!(
                r" (?P<how>exactly|at least|at most|only) (?P<count><C>) (?:[a-z]+ ){0,4}?(?P<letters><Q>(?: (?:and|,|, and) (?:exactly )?(?:one )?(?:[a-z]+ ){0,4}?<Q>)*) (?:s )?"
            ),
            Self::letter_count,
        );
        self.each(
            pattern!(r" (?:contains?|has|consists? of) (?P<count>one) (?P<letters><Q>(?: (?:and|,|, and) one <Q>)+) "),
            Self::letter_count,
        );
        self.each(
            pattern!(r" (?P<letters><Q>(?: (?:and|,|, and|과|와) <Q>)*) (?:[a-z]+ ){1,4}?(?P<how>exactly|at least|at most) (?P<count>once|twice) "),
            Self::letter_count,
        );
        self.each(
            pattern!(r" (?P<letters><Q>(?: (?:,|과|와) <Q>)*) [은는이가] (?:항상 |반드시 |정확히 |각각 |단 )*(?P<count>하나|한 ?개|한 ?번|<K> 개)(?P<how> 이상)?\S*"),
            Self::letter_count,
        );
        self.each(pattern!(r" (?:valid|regular|correct|balanced) (?:parenthes[ie]s|brackets?) (?:sequence|string) |올바른 괄호 ?(?:문자)?열\S*| (?P<palindrome>is a palindrome) "), Self::shape);
        self.each(pattern!(r" (?:no|without|not (?:have|contain)|t (?:have|contain)) (?:any |extra )?leading (?:zeroe?s?|<K>|<Q>) (?:s )?| first (?:\( \w+ \) )?digit (?:\S+ ){0,5}is not (?:a )?(?:zero|<K>) |<K> 으로 시작하(?:지 않|는 경우는 없)\S*"), Self::no_leading_zero);
    }

    fn some_query(&self, _: &Captures, _: Range<usize>) -> Option<Vec<Promise>> {
        let is_tagged = |row: &crate::draft::statement::layout::Row| {
            row.is_branch
                && matches!(row.items.first(), Some(Item::Literal(tag)) if Some(tag) == self.tag.as_ref())
        };
        let row = self.layout.rows.iter().position(is_tagged)?;
        Some(vec![Promise::Structure {
            wordings: vec!["at least once".to_owned()],
            row,
            bounded: Vec::new(),
        }])
    }

    fn letter_count(&self, found: &Captures, place: Range<usize>) -> Option<Vec<Promise>> {
        let count = match part(found, "count") {
            "twice" => Expr::integer(2),
            count => self.sentence.count(count).unwrap_or(Expr::integer(1)),
        };
        let sign = match part(found, "how") {
            "at least" | " 이상" => '≥',
            "at most" => '≤',
            _ => '=',
        };
        let is_of_each = pattern!(r"(?:each|every) (?:row|column|line)|각 (?:줄|행|열)")
            .is_match(&self.rest)
            || self.rest[place.end..].starts_with("or ");
        let [string] = self.strings(&place)[..] else { return None };
        if pattern!(r"consist|contain|compos").is_match(&found[0]) && found[0].starts_with(" at ") {
            return None;
        }
        let mut promises = Vec::new();
        for letter in self.sentence.terms(part(found, "letters")) {
            let spelling = letter
                .spelling()
                .filter(|spelling| spelling.chars().count() == 1 && !is_of_each)?;
            let occurrences = Expr::Call("count", vec![Expr::var(string), letter.clone()]);
            promises.push(Promise::Letters(string, spelling.chars().collect()));
            promises.push(Promise::that(occurrences, sign, self.bind_alone(&count, Some(string))?));
        }
        Some(promises)
    }

    fn shape(&self, found: &Captures, place: Range<usize>) -> Option<Vec<Promise>> {
        let shape = if found.name("palindrome").is_some() { "palindrome" } else { "balanced" };
        let promise = |var| self.structure(vec![format!("{shape} {}", self.name(var))], &[var]);
        let strings = self.strings(&place);
        let brackets = strings
            .iter()
            .filter(|_| shape == "balanced")
            .map(|&var| Promise::Letters(var, ['(', ')'].into()));
        let promises: Vec<Promise> = strings.iter().copied().map(promise).chain(brackets).collect();
        (!promises.is_empty() && !self.is_unsure(&place)).then_some(promises)
    }

    fn no_leading_zero(&self, _: &Captures, place: Range<usize>) -> Option<Vec<Promise>> {
        let promise = |var| Promise::Initial(var, ('1'..='9').collect());
        Some(self.strings(&place).into_iter().map(promise).collect())
    }

    pub(super) fn alphabets(&mut self) {
        let class = pattern!(
            r" (?:(?P<from><Q>|<N>) (?:to|through|-|~|…|, … ,|부터|에서) (?P<to><Q>|<N>) |between (?P<first><Q>) and (?P<last><Q>) |(?P<least><K>) (?:to|through|~|부터) (?P<most><K>) |(?P<quote><Q>) "
            r"|(?P<lower>lower ?-? ?case|small|소문자|영소문자)|(?P<upper>upper ?-? ?case|capital|big|large|대문자|영대문자)|(?P<both>\S*대소문자)"
            r"|(?P<letters>(?:latin|english) (?:letters?|alphabet)|알파벳|영문자)|(?P<digits>digits?|숫자)|(?P<binary>binary|이진|zeroe?s and ones)"
            r"|(?P<brackets>brackets?|parenthes[ie]s|괄호)|(?P<digit><K>) )"
        );
        let (mut listed, mut classes) = (BTreeSet::new(), BTreeSet::new());
        let (mut places, mut from) = (Vec::new(), 0);
        let takes_digits = pattern!(r"(?:consist|compos|only|characters|either)\w* (?:\S+ ){0,4}<K> (?:' )?(?:s )?(?:and|or|,) ").is_match(&self.rest);
        while let Some(found) = class.captures_at(&self.rest, from) {
            let Some(whole) = found.get(0) else { break };
            from = whole.end() - usize::from(whole.as_str().ends_with(' '));
            let letter = |name| {
                let term = *self.sentence.terms(part(&found, name)).first()?;
                let mut letters = term.spelling().or(term.as_letter())?.chars();
                letters.next().filter(|_| letters.next().is_none())
            };
            let range = letter("from")
                .zip(letter("to"))
                .or(letter("first").zip(letter("last")))
                .or(letter("least").zip(letter("most")));
            let single = letter("quote").or(letter("digit").filter(|_| takes_digits));
            let name = ["lower", "upper", "both", "letters", "digits", "binary", "brackets"]
                .into_iter()
                .find(|name| found.name(name).is_some());
            listed.extend(
                range
                    .into_iter()
                    .flat_map(|(first, last)| (first..=last).filter(char::is_ascii_graphic))
                    .chain(single),
            );
            classes.extend(name);
            if range.is_some() || single.is_some() || name.is_some() {
                places.push(whole.range());
            }
        }
        let letters = alphabet(listed, &classes);
        let Some(first) = places.first().filter(|_| !letters.is_empty()) else { return };
        let is_about_a_part = pattern!(r" (?:first|last|second) (?:\w+ |<E> )?(?:characters?|letters?|digits?|lowercase|uppercase)|th letter|(?:starts?|begins?|ends?) with|첫 (?:글자|문자)| (?:no|not) (?:\w+ )?(?:<Q>|spaces?|letters?|digits?)|<Q> [은는이가] (?:\S+ )?(?:않|없)").is_match(&self.rest);
        let is_whole = pattern!(r"consist|compos|only|made|(?:each|every) (?:\S+ )?(?:character|letter)|(?:is|are) (?:an? |either )?(?:lower|upper|digit|<Q>)|belongs? to|string of|binary|이루어|구성|로만|만 (?:주어|포함|있)").is_match(&self.rest)
            || classes.contains("lower")
            || classes.contains("upper");
        let strings = self.strings(first);
        let is_named = self.subject(first).is_some_and(|subject| subject.is_named);
        let is_whole = is_whole && !is_about_a_part && (is_named || !self.is_story());
        if strings.is_empty() || (self.is_story() && !is_whole && !classes.is_empty()) {
            return;
        }
        if pattern!(r"^ the first (?:character|letter) of <N> is ").is_match(&self.rest) {
            self.promises
                .extend(strings.into_iter().map(|var| Promise::Initial(var, letters.clone())));
            return places.into_iter().for_each(|place| self.strike(place));
        }
        let promise = if is_whole { Promise::Alphabet } else { Promise::Letters };
        self.promises.extend(strings.into_iter().map(|var| promise(var, letters.clone())));
        if !is_about_a_part {
            places.into_iter().for_each(|place| self.strike(place));
        }
    }
}

/// A class such as "digits" adds nothing where some of its letters are listed: they spell it out.
fn alphabet(mut listed: BTreeSet<char>, classes: &BTreeSet<&str>) -> BTreeSet<char> {
    const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
    let upper = LOWER.to_uppercase();
    let has = |class| classes.contains(class);
    let has_both = has("both")
        || (has("letters")
            && !has("lower")
            && !has("upper")
            && !listed.iter().any(char::is_ascii_alphabetic));
    let wanted = [
        (has("lower") || has_both, LOWER),
        (has("upper") || has_both, &upper),
        (has("binary"), "01"),
        (has("digits"), "0123456789"),
        (has("brackets"), "()"),
    ];
    for (_, letters) in wanted.into_iter().filter(|(is_wanted, _)| *is_wanted) {
        if letters.chars().filter(|letter| listed.contains(letter)).count() < 2 {
            listed.extend(letters.chars());
        }
    }
    listed
}
