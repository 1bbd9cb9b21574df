//! Lines of a given width, in which nothing from a template can act on the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::report::{Layout, Verdict};
use crate::words::text::{printable, without_command};

/// Where the text after a label starts.
const TEXT_COLUMN: usize = 11;
const LABEL_WIDTH: usize = TEXT_COLUMN - 2;

pub struct Screen {
    out: String,
    pub layout: Layout,
}

impl Screen {
    pub fn new(layout: Layout) -> Self {
        Self {
            out: String::new(),
            layout,
        }
    }

    pub fn into_text(self) -> String {
        self.out
    }

    /// One empty line, unless there is one or nothing stands above.
    pub fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    pub fn line(&mut self, line: &str) {
        self.out.push_str(&without_command(line));
        self.out.push('\n');
    }

    pub fn paragraph(&mut self, text: &str) {
        self.gap();
        self.flow(0, text);
    }

    pub fn verdict(&mut self, verdict: Verdict, text: &str) {
        self.gap();
        self.heading(verdict, &verdict.name().to_uppercase(), text);
    }

    /// A few words in the verdict's color, and text beside them.
    pub fn heading(&mut self, verdict: Verdict, words: &str, text: &str) {
        let style = self.style(verdict);
        _ = write!(self.out, "{style}{words}{style:#}  ");
        self.flow(words.len() + 2, text);
    }

    pub fn labelled(&mut self, label: &str, text: &str) {
        _ = write!(self.out, "  {label:LABEL_WIDTH$}");
        self.flow(TEXT_COLUMN, text);
    }

    pub fn step(&mut self, label: &str, text: &str) {
        _ = write!(self.out, "  {label:LABEL_WIDTH$}- ");
        self.flow(TEXT_COLUMN + 2, text);
    }

    /// Writes nothing where there are no lines.
    pub fn list(&mut self, title: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for (position, line) in lines.into_iter().enumerate() {
            if position == 0 {
                self.paragraph(title);
            }
            self.out.push_str("  - ");
            self.flow(4, line.as_ref());
        }
    }

    /// Writes text after what is already on the line, which is `indent` wide.
    fn flow(&mut self, indent: usize, text: &str) {
        let width = self.layout.width.saturating_sub(indent);
        for (number, line) in wrapped(text, width, ["", ""]).iter().enumerate() {
            if number > 0 {
                self.out.extend(std::iter::repeat_n(' ', indent));
            }
            self.line(line);
        }
    }

    fn style(&self, verdict: Verdict) -> Style {
        let color = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Review => AnsiColor::Yellow,
            Verdict::Stop => AnsiColor::Red,
        };
        if self.layout.color {
            color.on_default().bold()
        } else {
            Style::new()
        }
    }
}

/// The lines of a text, with one indent for the first and another for the rest.
pub fn wrapped(text: &str, width: usize, [first, rest]: [&str; 2]) -> Vec<String> {
    const NARROWEST: usize = 20;

    let options = textwrap::Options::new(width.max(NARROWEST))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(first)
        .subsequent_indent(rest);
    let text = printable(text);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(String::from)
        .collect()
}
