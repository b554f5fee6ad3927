//! Command lines with `{placeholders}`.

use serde::Deserialize;

const PLACEHOLDERS: [&str; 14] = [
    "compiler",
    "interpreter",
    "standard",
    "flags",
    "run_flags",
    "source",
    "sources",
    "out",
    "main",
    "host",
    "memory",
    "stack",
    "heap_start",
    "heap_max",
];

/// Split into words before anything is filled in, so that a path with spaces stays one word.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Template(Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command line as a string or as a list of words")]
enum Written {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Written> for Template {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let words = match written {
            Written::Line(line) => shlex::split(&line).ok_or("a quote is never closed")?,
            Written::Words(words) => words,
        };
        let is_unknown = |name: &&str| !PLACEHOLDERS.contains(name);
        let unknown = words.iter().flat_map(|word| placeholders(word)).find(is_unknown);
        match unknown {
            Some(name) => {
                Err(format!("{{{name}}} is not one of {{{}}}", PLACEHOLDERS.join("}, {")))
            }
            None => Ok(Self(words)),
        }
    }
}

fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    word.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(is_name)
}

impl Template {
    pub(super) fn of(words: Vec<String>) -> Self {
        Self(words)
    }

    pub(super) fn words(&self) -> &[String] {
        &self.0
    }

    pub(super) fn into_words(self) -> Vec<String> {
        self.0
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.0.iter().any(|word| placeholders(word).any(|found| found == name))
    }

    /// Repeats each word that holds the placeholder once for each value; with none, drops it.
    pub(super) fn fill<S: AsRef<str>>(
        &self,
        name: &str,
        values: impl IntoIterator<Item = S>,
    ) -> Self {
        let placeholder = format!("{{{name}}}");
        let values: Vec<S> = values.into_iter().collect();
        let mut words = Vec::new();
        for word in &self.0 {
            if word.contains(&placeholder) {
                words.extend(values.iter().map(|value| word.replace(&placeholder, value.as_ref())));
            } else {
                words.push(word.clone());
            }
        }
        Self(words)
    }

    /// Fills in the sizes that follow from a memory limit, all in MB.
    pub(super) fn fill_memory(&self, limit: u64) -> Self {
        let limit = limit.clamp(16, 16 << 10);
        // Memory is judged as measured, so a heap may be larger than the limit. It starts
        // small, lest garbage that was never collected count against a tight limit.
        let sizes = [
            ("memory", limit),
            ("stack", (limit / 2).min(512)),
            ("heap_start", (limit / 4).min(256)),
            ("heap_max", limit * 2),
        ];
        sizes
            .iter()
            .fold(self.clone(), |filled, (name, size)| filled.fill(name, [size.to_string()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_repeated_for_each_value_and_dropped_for_none() {
        let template = Template::try_from(Written::Line("cc -l{host} {sources}".into())).unwrap();
        let filled = template.fill("host", None::<&str>).fill("sources", ["a b.c", "d.c"]);
        assert_eq!(filled.words(), ["cc", "a b.c", "d.c"]);
    }
}
