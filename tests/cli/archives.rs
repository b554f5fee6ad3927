//! `check` on zip archives.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Workspace, installed};

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_zip_of_zips_is_judged_and_its_bad_members_are_listed() {
    if !installed(&["python3"]) {
        return;
    }
    let here = Workspace::new();
    let right = b"print(2 * int(input()))";
    let class = zip_of(&[
        ("김 하나.zip", &zip_of(&[("main.py", right)])),
        ("lee.zip", &zip_of(&[("main.py", b"print(int(input()) ** 2)")])),
        ("park.zip", &zip_of(&[("main.py", &vec![b'#'; 33 << 20])])),
        ("../escaped.py", right),
        ("__MACOSX/._lee.zip", b""),
    ]);
    here.write("class.zip", class)
        .write("double/input.spec", "n | 0 <= n <= 9\n")
        .write("double/reference.py", right);

    let ran = here.run("check double class.zip --cases 20 --json").exits(1);
    let results = ran.results();
    let verdicts: Vec<_> = (results.iter())
        .map(|result| (result["solution"].as_str().unwrap(), result["verdict"].as_str().unwrap()))
        .collect();
    let expected = [
        ("class.zip/../escaped.py", "skipped"),
        ("class.zip/lee.zip/main.py", "wrong-answer"),
        ("class.zip/park.zip", "skipped"),
        ("class.zip/김 하나.zip/main.py", "passed"),
    ];
    assert_eq!(verdicts, expected);
    assert_eq!(results[1]["counterexample"]["input"], "1\n");
    ran.says("leaves the archive's folder").says("limit of 32 MiB");
    assert_eq!(here.list("."), ["class.zip", "double"]);
}

#[test]
fn an_archive_with_nothing_to_judge_is_a_wrong_call() {
    let here = Workspace::new();
    here.write("class.zip", "this is no archive");
    here.run("check fireball class.zip").exits(2).says("is no zip");
}
