//! Text as people save it, and text that is safe to show.

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE};

/// The largest input or answer file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// Decodes UTF-8, UTF-16 or CP949, drops a byte order mark, and ends lines with LF.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// The encoding to assume; a byte order mark overrides it while decoding.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |parity: usize| {
        let half = head.iter().skip(parity).step_by(2);
        half.filter(|&&byte| byte == 0).count()
    };
    // Mostly-ASCII UTF-16 has a zero in every other byte.
    if zeros(1) * 4 > head.len() && zeros(0) < zeros(1) / 4 + 1 {
        UTF_16LE
    } else if zeros(0) * 4 > head.len() && zeros(1) < zeros(0) / 4 + 1 {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        EUC_KR
    }
}

/// Reads and decodes a file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    read_all(file)
}

/// Reads and decodes a stream of at most [`MAX_FILE_BYTES`].
pub fn read_all(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // Most text is clean already, and need not be copied.
    let is_clean = bytes.iter().fold(true, |clean, &byte| clean & is_plain_ascii(byte));
    Ok(if is_clean { String::from_utf8(bytes).unwrap_or_default() } else { decode(&bytes) })
}

fn is_plain_ascii(byte: u8) -> bool {
    byte.is_ascii() & (byte != 0) & (byte != b'\r')
}

fn too_large() -> io::Error {
    let limit = MAX_FILE_BYTES >> 20;
    io::Error::other(format!("it is larger than the limit of {limit} MiB"))
}

/// Spells out control and direction characters, apart from line breaks and tabs, so that
/// untrusted text cannot steer a terminal or reorder what stands around it.
pub fn printable(text: &str) -> String {
    escape(text, |c| c == '\n' || c == '\t')
}

/// Like [`printable`], for text that must stay on one line.
pub fn printable_line(text: &str) -> String {
    escape(text, |_| false)
}

/// A short input within a sentence: `3 / 1 2 3`.
pub fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.lines()).join(" / ")
}

fn escape(text: &str, allowed: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let steers = c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
            || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        if steers && !allowed(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// One word of a command. Single quotes mean the same in every shell, interactive or not.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+./:=,@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// For telling texts apart within one run. Not for storing, since another Rust may hash differently.
pub fn hash(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(text)
}

/// "1 input", "1,200 inputs".
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// A number with its thousands set apart.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// The candidate that `typed` most likely meant.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_decodes_to_the_same_text() {
        let units = || "4 2 1\r\n상어\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let forms = [
            "\u{feff}4 2 1\r상어\r".as_bytes().to_vec(),
            EUC_KR.encode("4 2 1\r\n상어\r\n").0.into_owned(),
            [&[0xff, 0xfe], &little[..]].concat(),
            [&[0xfe, 0xff], &big[..]].concat(),
            little,
            big,
        ];
        for form in forms {
            assert_eq!(decode(&form), "4 2 1\n상어\n", "{form:?}");
        }
    }

    #[test]
    fn an_endless_stream_is_refused() {
        let error = read_all(io::repeat(b'1')).unwrap_err();
        assert!(error.to_string().contains("64 MiB"));
    }

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(printable("\x1b[2J\u{202e}a\n"), "\\u{1b}[2J\\u{202e}a\n");
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }

    #[test]
    fn counts_read_naturally() {
        assert_eq!(counted(1, "input"), "1 input");
        assert_eq!(counted(1_002_003, "input"), "1,002,003 inputs");
    }
}
