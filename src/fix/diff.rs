//! A unified diff that shows no secret: it has no context lines, and secrets are blanked.

use std::ops::Range;

use similar::{DiffTag, TextDiff};

use super::edited::{BYTE_ORDER_MARK, line_end_of};
use crate::document::Document;
use crate::template::{Secrets, SubPart, sub_parts};
use crate::value::secrecy::spells_out_credential;
use crate::words::text::printable;

pub struct Diff {
    pub text: String,
    pub has_blanks: bool,
}

/// One version of the file.
struct FileVersion<'a> {
    lines: Vec<&'a str>,
    blanked_lines: Vec<String>,
    line_end: &'static str,
}

impl Diff {
    pub fn new(names: [&str; 2], texts: [&str; 2], secrets: &Secrets) -> Self {
        let [old_name, new_name] = names.map(printable);
        let [old, new] = texts.map(|text| FileVersion::new(text, secrets));
        let mut diff = Self {
            text: format!("--- {old_name}\n+++ {new_name}\n"),
            has_blanks: false,
        };
        for change in TextDiff::from_slices(&old.lines, &new.lines).ops() {
            if change.tag() != DiffTag::Equal {
                let (removed, added) = (change.old_range(), change.new_range());
                diff.text += &format!("@@ -{} +{} @@\n", hunk_range(&removed), hunk_range(&added));
                diff.add_lines('-', &old, removed);
                diff.add_lines('+', &new, added);
            }
        }
        diff
    }

    fn add_lines(&mut self, sign: char, version: &FileVersion<'_>, range: Range<usize>) {
        for index in range {
            let line = without_secret_comment(&version.blanked_lines[index]);
            self.has_blanks |= line != version.lines[index];
            let cells: Vec<_> = line.split('\t').map(printable).collect();
            self.text += &format!("{sign}{}{}", cells.join("\t"), version.line_end);
        }
    }
}

impl<'a> FileVersion<'a> {
    fn new(text: &'a str, secrets: &Secrets) -> Self {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        Self {
            lines: text.lines().collect(),
            blanked_lines: blanked(text, secrets).lines().map(str::to_owned).collect(),
            line_end: line_end_of(text),
        }
    }
}

/// An empty range is named by the line before it.
fn hunk_range(lines: &Range<usize>) -> String {
    let start = if lines.is_empty() {
        lines.start
    } else {
        lines.start + 1
    };
    format!("{start},{}", lines.len())
}

fn without_secret_comment(line: &str) -> &str {
    match line.split_once(" #") {
        Some((code, comment)) if spells_out_credential(comment) => code,
        _ => line,
    }
}

/// The text with each secret's characters replaced, line for line.
fn blanked(text: &str, secrets: &Secrets) -> String {
    let Ok(document) = Document::from_text("", text) else {
        return text.replace(|c| c != '\n', "*");
    };
    let mut bytes = text.as_bytes().to_vec();
    for span in secrets.spans_in(&document.root) {
        // The names in a `Sub` are no secret, and a rename edits them.
        for part in sub_parts(text.get(span.range()).unwrap_or_default()) {
            if let SubPart::Literal(literal) = part {
                let start = literal.as_ptr().addr() - text.as_ptr().addr();
                blank(&mut bytes[start..start + literal.len()]);
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn blank(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| !b" \r\n\"'".contains(byte)) {
        *byte = b'*';
    }
}
