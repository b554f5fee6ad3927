//! `counterex new`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::Exit;
use crate::error::{Error, Result};
use crate::problem::layout::scaffold;
use crate::report::console::Console;
use crate::text::{printable_line, shell_word};

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex new my-problem")]
pub struct New {
    /// The folder to create
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        let written = scaffold(&self.folder).map_err(Error::usage)?;
        let files: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
        let text = || {
            let mut folder = self.folder.to_string_lossy().into_owned();
            if crate::builtin::find(&folder).is_some() {
                folder.insert_str(0, "./");
            }
            let list: String =
                files.iter().map(|file| format!("Wrote {}\n", printable_line(file))).collect();
            format!("{list}\nTry it: counterex hunt {}\n", printable_line(&shell_word(&folder)))
        };
        console.result(text, || json!({ "files": files }));
        Ok(Exit::Clean)
    }
}
