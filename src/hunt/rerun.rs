//! The shell command that shows a failure again.

use crate::outcome::Counterexample;
use crate::text::{printable, shell_word};

/// The words of a call around the solution's name.
#[derive(Clone, Default)]
pub struct Rerun {
    pub program: String,
    pub problem: Option<String>,
    /// The flags that change how a solution is built and judged.
    pub flags: Vec<String>,
}

impl Rerun {
    /// None for an unsaved input that is too long to paste, and for names that a terminal would
    /// not show as they are.
    pub fn command(&self, solution: &str, example: &Counterexample) -> Option<String> {
        const LONGEST_PASTED_INPUT: usize = 400;
        let saved = example.saved.as_ref().map(|path| path.to_string_lossy());
        let operands =
            self.problem.as_deref().into_iter().chain([solution]).chain(saved.as_deref());
        let mut words = vec![self.program.clone(), "run".to_owned()];
        words.extend(
            operands.map(
                |word| {
                    if word.starts_with('-') { format!("./{word}") } else { word.to_owned() }
                },
            ),
        );
        words.extend(saved.is_none().then(|| "-".to_owned()));
        words.extend(self.flags.iter().cloned());
        let mut command = words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        if saved.is_none() {
            let format = example.input.replace('\\', r"\\").replace('%', "%%").replace('\n', r"\n");
            let dashes = if format.starts_with('-') { "-- " } else { "" };
            command = format!("printf {dashes}{} | {command}", shell_word(&format));
        }
        let is_pastable = saved.is_some() || example.input.len() <= LONGEST_PASTED_INPUT;
        (is_pastable && printable(&command) == command).then_some(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_inputs_stay_text() {
        let rerun = Rerun {
            program: "counterex".into(),
            problem: Some("p.spec".into()),
            flags: Vec::new(),
        };
        let example = Counterexample { input: "-1 5%\n$(x)\n".into(), ..Counterexample::default() };
        assert_eq!(
            rerun.command("-it's; a.py", &example).unwrap(),
            r"printf -- '-1 5%%\n$(x)\n' | counterex run p.spec './-it'\''s; a.py' -"
        );
        assert_eq!(rerun.command("\x1b[2J.py", &example), None);
    }
}
