//! Writing cases in the folder layouts that other tools read.

use std::fs;
use std::path::{Path, PathBuf};

use super::write_atomically;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportLayout {
    /// online-judge-tools: `test/NAME.in` and `.out`.
    Oj,
    /// ICPC packages: `data/sample` and `data/secret`, with `.in` and `.ans`.
    Icpc,
}

impl ExportLayout {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Oj => "test",
            Self::Icpc => "data",
        }
    }
}

pub struct Exported {
    pub name: String,
    pub is_sample: bool,
    pub input: String,
    pub answer: String,
}

/// Writes the cases below `root` and returns the inputs' paths. No other file's text is replaced.
pub fn export(cases: &[Exported], layout: ExportLayout, root: &Path) -> Result<Vec<PathBuf>> {
    let files = |case: &'_ Exported| {
        let (folder, answer_extension) = match (layout, case.is_sample) {
            (ExportLayout::Oj, _) => ("", "out"),
            (ExportLayout::Icpc, true) => ("sample", "ans"),
            (ExportLayout::Icpc, false) => ("secret", "ans"),
        };
        let path = |extension| {
            root.join(layout.folder()).join(folder).join(format!("{}.{extension}", case.name))
        };
        (path("in"), path(answer_extension))
    };
    for case in cases {
        let (input, _) = files(case);
        if fs::read(&input).is_ok_and(|old| old != case.input.as_bytes()) {
            let path = input.display();
            return Err(Error::usage(format!(
                "{path} holds another input; export to another folder"
            )));
        }
    }
    let write = |case: &Exported| {
        let (input, answer) = files(case);
        fs::create_dir_all(input.parent().unwrap_or(root))
            .and_then(|()| write_atomically(&answer, &case.answer))
            .and_then(|()| write_atomically(&input, &case.input))
            .map_err(|error| Error::unwritable(&input, error))?;
        Ok(input)
    };
    cases.iter().map(write).collect()
}
