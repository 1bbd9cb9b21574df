//! Small helpers for wording.

use std::borrow::Cow;
use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Replaces what a terminal or a CI log would act on: control characters, direction marks and runner commands.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace(acts, " ").replace("##[", "## [").replace("##vso[", "## vso["))
}

/// A CI runner takes a line that starts with two colons for a command.
pub fn without_command(line: &str) -> Cow<'_, str> {
    if line.trim_start().starts_with("::") { Cow::Owned(line.replacen("::", ": ", 1)) } else { Cow::Borrowed(line) }
}

/// One word for a POSIX shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(Cow::Borrowed("''"))
}

pub fn url_segment(segment: &str) -> String {
    const KEPT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(segment, KEPT).to_string()
}

pub fn url_path(path: &str) -> String {
    path.split('/').map(url_segment).collect::<Vec<_>>().join("/")
}

/// "1 stack", "2 stacks".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) if noun.ends_with(['s', 'x']) => format!("{number} {noun}es"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// "a, b and c", cut to "a, b and 7 more" past `most`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

pub fn capitalized(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// "Or add one." as "Add one."
pub fn without_or(step: &str) -> Option<String> {
    step.strip_prefix("Or ").or(step.strip_prefix("Or, ")).map(capitalized)
}

pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// A "did you mean" clause for the candidate that is closest to a typo, or nothing.
pub fn suggestion<'a>(typo: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let typo = typo.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let whole = strsim::normalized_damerau_levenshtein(&typo, &candidate);
        if candidate.ends_with(&format!("::{typo}")) { 0.9 + whole / 10.0 } else { whole }
    };
    let best = candidates.into_iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(score, _)| *score >= 0.6).map(|(_, name)| format!("; did you mean {name}?")).unwrap_or_default()
}

/// The letters and digits of a name, as logical IDs keep them.
pub fn alphanumeric(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}

pub fn sha1(text: &str) -> String {
    sha1_smol::Sha1::from(text).digest().to_string()
}
