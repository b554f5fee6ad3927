//! Compiles `corpus/` into the binary, as the table that `src/corpus/mod.rs` includes.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=corpus");
    let mut table = String::from("&[\n");
    for folder in listing(Path::new("corpus"))?.iter().filter(|path| path.is_dir()) {
        for input in listing(folder)? {
            let (answer, record) = (input.with_extension("out"), input.with_extension("json"));
            if input.extension().is_none_or(|extension| extension != "in") || !answer.exists() {
                continue;
            }
            let problem = folder.file_name().unwrap_or_default();
            let id = input.file_stem().unwrap_or_default();
            let (input, answer) = (fs::read_to_string(&input)?, fs::read_to_string(answer)?);
            let record = fs::read_to_string(record).unwrap_or_default();
            writeln!(table, "({problem:?}, {id:?}, {input:?}, {answer:?}, {record:?}),")?;
        }
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("corpus.rs"), table)?;
    Ok(())
}

fn listing(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|item| Ok(item?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
