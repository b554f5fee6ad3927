//! `counterex completions` and `counterex man`

use std::fs;
use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, Exit};
use crate::error::{Error, Result};
use crate::report::console::Console;

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex completions bash > ~/.local/share/bash-completion/completions/counterex
  counterex completions fish > ~/.config/fish/completions/counterex.fish")]
pub struct Completions {
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  counterex man | man -l -
  counterex man --out ~/.local/share/man/man1")]
pub struct Man {
    /// The folder for the pages
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Completions {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "counterex", &mut script);
        let script = String::from_utf8_lossy(&script);
        console.data(&script, || json!({ "script": script }));
        Ok(Exit::Clean)
    }
}

impl Man {
    pub(super) fn run(&self, console: &Console) -> Result<Exit> {
        if let Some(folder) = &self.out {
            let written = fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
            written.map_err(|error| Error::unwritable(folder, error))?;
            console.result(String::new, || json!({ "folder": folder.to_string_lossy() }));
        } else {
            let mut page = Vec::new();
            let rendered = clap_mangen::Man::new(Cli::command()).render(&mut page);
            rendered.map_err(|error| Error::Internal(error.to_string()))?;
            let page = String::from_utf8_lossy(&page);
            console.data(&page, || json!({ "page": page }));
        }
        Ok(Exit::Clean)
    }
}
