//! Traces a testlib validator, by building it against our own header in place of `testlib.h`.
//!
//! The program so built takes jobs on standard input, each a line `VERB BYTES` and then so many
//! bytes: `word` and `letters` with hints, `draw` with a count and a seed, `trace` and `check` with
//! an input. It answers in the same form: `yes` with a log of reads, `no` with a line of the source,
//! or `unsure`. The log of a drawn input ends with a line `=` and that input.

use std::fmt::Write as _;
use std::path::Path;

use regex_lite::{NoExpand, Regex};

use super::source::Source;
use super::trace::{Read, Trace, Traceable, Wanted};
use crate::draft::sketch::Verdict;
use crate::draft::sketch::pattern::Dialect;
use crate::error::Result;
use crate::language::{BuildError, BuildInputs, Program, Variant};

const FILES: [(&str, &str); 7] = [
    ("out/tracer.hpp", include_str!("header/tracer.hpp")),
    ("out/containers.hpp", include_str!("header/containers.hpp")),
    ("out/tracer.cpp", include_str!("header/tracer.cpp")),
    ("out/draw.hpp", include_str!("header/draw.hpp")),
    ("out/job.hpp", include_str!("header/job.hpp")),
    ("out/pattern.hpp", include_str!("header/pattern.hpp")),
    ("out/serve.hpp", include_str!("header/serve.hpp")),
];

/// Sites are told apart by walking the stack's frames, so no call may be inlined.
const FLAGS: &str = "-O0 -fno-omit-frame-pointer -w";
/// What builds soonest, and then what builds all that the true header does.
const ATTEMPTS: [&str; 2] = ["-std=gnu++17", "-DTRACER_ALL_HEADERS"];

/// Runs the program on its standard input, and returns what it printed.
pub type Run = dyn Fn(&[u8]) -> Result<Vec<u8>> + Send + Sync;

pub struct Testlib {
    pub source: String,
    pub run: Box<Run>,
}

/// The validator with our header. None if it does not use testlib.
pub fn build(validator: &BuildInputs) -> Option<std::result::Result<Program, BuildError>> {
    let include = Regex::new(r#"#[ \t]*include[ \t]*["<][^">\n]*\btestlib\.h[">]"#).ok()?;
    let source = Some(validator.main_text()).filter(|source| include.is_match(source))?;
    let build = |folder: &Path, flag: &str| {
        let within = |name: &str| folder.join(name).display().to_string();
        let own = format!("#include \"{}\"", within("tracer.hpp"));
        // `-L` is there to let the compiler read the folder.
        let parts = [within("tracer.o"), format!("-L{}", folder.display())];
        let main = include.replace_all(source, NoExpand(&own));
        validator.build(&Variant {
            main: Some(
                main.replace("<bits/stdc++.h>", &format!("\"{}\"", within("containers.hpp"))),
            ),
            flags: FLAGS.split(' ').chain([flag]).map(String::from).chain(parts).collect(),
            ..Variant::default()
        })
    };
    let command = format!("{{compiler}} -std=gnu++17 {FLAGS} -c out/tracer.cpp -o out/tracer.o");
    Some(validator.make(&command, &FILES).and_then(|folder| match build(&folder, ATTEMPTS[0]) {
        Err(BuildError::Compile(_)) => build(&folder, ATTEMPTS[1]),
        built => built,
    }))
}

impl Testlib {
    /// The verb and the bytes of each answer.
    fn ask<'j>(
        &self,
        jobs: impl Iterator<Item = (&'j str, &'j str)>,
    ) -> Result<Vec<(String, String)>> {
        let mut request = String::new();
        for (verb, text) in jobs {
            let _ = write!(request, "{verb} {}\n{text}", text.len());
        }
        let printed = (self.run)(request.as_bytes())?;
        let mut rest = &printed[..];
        let next = || {
            let head = str::from_utf8(rest.split(|&byte| byte == b'\n').next()?).ok()?;
            let (verb, size) = head.split_once(' ')?;
            let (body, after) = rest.get(head.len() + 1..)?.split_at_checked(size.parse().ok()?)?;
            rest = after;
            Some((verb.to_owned(), String::from_utf8_lossy(body).into_owned()))
        };
        Ok(std::iter::from_fn(next).collect())
    }
}

impl Traceable for Testlib {
    fn source(&self) -> &str {
        &self.source
    }

    fn dialect(&self) -> Dialect {
        Dialect::Testlib
    }

    fn draw(&self, count: usize, seed: u64) -> Result<Vec<Trace>> {
        let (source, order) = (Source::new(&self.source), format!("{count} {seed}"));
        let (words, letters) = (source.words(), source.letters());
        let words = words.iter().map(|word| ("word", word.as_str()));
        let answers = self.ask(words.chain([("letters", &*letters), ("draw", &*order)]))?;
        let drawn = answers.iter().filter_map(|(_, log)| log.split_once("\n=\n"));
        Ok(drawn.filter_map(|(log, text)| trace(text, log)).collect())
    }

    fn trace(&self, inputs: &[&str]) -> Result<Vec<Trace>> {
        let answers = self.ask(inputs.iter().map(|&input| ("trace", input)))?;
        let accepted = inputs.iter().zip(&answers).filter(|(_, (verb, _))| verb == "yes");
        Ok(accepted.filter_map(|(text, (_, log))| trace(text, log)).collect())
    }

    fn check(&self, inputs: &[String]) -> Result<Vec<Verdict>> {
        let answers = self.ask(inputs.iter().map(|input| ("check", input.as_str())))?;
        let verdict = |at: usize| match answers.get(at) {
            Some((verb, _)) if verb == "yes" => Verdict::Valid,
            Some((verb, line)) if verb == "no" => Verdict::Invalid(line.clone()),
            _ => Verdict::Unsure,
        };
        Ok((0..inputs.len()).map(verdict).collect())
    }
}

fn trace(text: &str, log: &str) -> Option<Trace> {
    Some(Trace { text: text.to_owned(), reads: log.lines().map(read).collect::<Option<_>>()? })
}

fn read(logged: &str) -> Option<Read> {
    let fields: Vec<&str> = logged.split('\t').collect();
    let [kind, site, line, start, end, low, high, name] = fields[..] else { return None };
    let wanted = match kind {
        "i" => Wanted::Integer { low: low.parse().ok()?, high: high.parse().ok()? },
        "d" => {
            let (high, most_decimals) = high.split_once(' ')?;
            let (low, high) = (low.parse().ok()?, high.parse().ok()?);
            Wanted::Decimal { low, high, most_decimals: most_decimals.parse().ok()? }
        }
        "t" | "l" => Wanted::Text { pattern: low.to_owned(), may_hold_spaces: kind == "l" },
        "n" => Wanted::LineEnd,
        _ => Wanted::Unstated,
    };
    Some(Read {
        site: site.split_whitespace().map(|call| call.parse().ok()).collect::<Option<_>>()?,
        line: line.parse().ok()?,
        span: start.parse().ok()?..end.parse().ok()?,
        name: name.to_owned(),
        wanted,
    })
}
