//! A file's text, and errors that point into it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Files;
use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    /// Absent for text that came from AWS or from standard input.
    pub path: Option<PathBuf>,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), ..Self::default() }
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let name = files.name(path);
        let bytes = files.read(path).map_err(|error| Error::about(format!("cannot read {name}"), error))?;
        Ok(Self::decode(name, &bytes)?.at(path))
    }

    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        match source.text.find('\0').or_else(|| malformed.then(|| source.text.find('\u{fffd}')).flatten()) {
            Some(at) => Err(source.error(at as u32, "this is not UTF-8 text; save the file as UTF-8")),
            None => Ok(source),
        }
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    pub fn toml<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // serde quotes a value of the wrong type, which may be a secret.
            let expectation =
                error.message().strip_prefix("invalid type").and_then(|rest| rest.rsplit_once(", expected"));
            let message =
                expectation.map_or_else(|| error.message().to_owned(), |(_, wanted)| format!("expected{wanted}"));
            self.error(error.span().unwrap_or_default().start as u32, message)
        })
    }

    /// The line, counted from 1, that holds a byte offset. A saved review has no text, and its offsets are lines.
    pub fn line(&self, at: u32) -> usize {
        if self.text.is_empty() {
            return at.max(1) as usize;
        }
        let starts = || self.text.match_indices('\n').map(|(end, _)| end as u32 + 1).collect();
        self.line_starts.get_or_init(starts).partition_point(|start| *start <= at) + 1
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// An error that shows the line, with a marker under the place.
    pub fn error(&self, at: u32, message: impl Display) -> Error {
        const SHOWN_BEFORE: usize = 50;
        let offset = self.text.floor_char_boundary(at as usize);
        let start = self.line_start(offset);
        let column = self.text[start..offset].chars().count();
        let skipped = column.saturating_sub(SHOWN_BEFORE);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let excerpt: String = without_values(line).skip(skipped).take(SHOWN_BEFORE + 20).collect();
        let (number, indent) = (self.line(at), " ".repeat(column - skipped));
        Error::new(format!("{}:{number}:{}: {message}\n| {excerpt}\n| {indent}^", self.name, column + 1))
    }
}

/// Keeps a line's key and punctuation. In a file that does not parse, nobody can tell which value is a secret.
fn without_values(line: &str) -> impl Iterator<Item = char> {
    let is_key =
        |text: &str| text.trim_start_matches([' ', '\t', '-', '{']).trim_matches('"').chars().all(char::is_alphabetic);
    let kept =
        line.split_once(": ").or(line.split_once(" = ")).filter(|(key, _)| is_key(key)).map_or(0, |(key, _)| key.len());
    line.char_indices().map(move |(at, c)| if at < kept || " \t:=,-\"'{}[]".contains(c) { c } else { '*' })
}
