//! Small helpers for wording.

use std::borrow::Cow;
use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Replaces what a terminal or a CI log would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_acted_on) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let text = text.replace(is_acted_on, " ");
    Cow::Owned(text.replace("##[", "## [").replace("##vso[", "## vso["))
}

/// Control characters, line separators and direction marks.
fn is_acted_on(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A CI runner takes a line that starts with two colons for a command.
pub fn without_command(line: &str) -> Cow<'_, str> {
    if line.trim_start().starts_with("::") {
        Cow::Owned(line.replacen("::", ": ", 1))
    } else {
        Cow::Borrowed(line)
    }
}

/// Pretty JSON in which a CI runner finds no command.
pub fn json(value: &impl serde::Serialize) -> String {
    let mut text = serde_json::to_string_pretty(value).expect("every key is a string");
    text.push('\n');
    if text.contains("##") {
        text.replace("##", "#\\u0023")
    } else {
        text
    }
}

/// One word for a POSIX shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(Cow::Borrowed("''"))
}

pub fn url_segment(segment: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(segment, ESCAPED).to_string()
}

pub fn url_path(path: &str) -> String {
    let segments: Vec<_> = path.split('/').map(url_segment).collect();
    segments.join("/")
}

/// "1 stack", "2 stacks".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("1 {noun}")
    } else {
        format!("{number} {}", plural(noun))
    }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// "a, b and c", cut to "a, b and 7 more" past `most`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most);
    let mut words: Vec<String> = shown.map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// What is said of one thing, for several.
pub fn of_several(predicate: &str) -> String {
    predicate
        .replace(" its ", " their ")
        .replace(" one exists", " ones exist")
}

/// "A, B or C".
pub fn either<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut words: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    }
}

pub fn capitalized(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}

pub fn uncapitalized(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_lowercase);
    first.chain(rest).collect()
}

pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return Cow::Borrowed(text);
    }
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// A "did you mean" clause for the candidate that is closest to a typo, or nothing.
pub fn suggestion<'a>(typo: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let scored = candidates
        .into_iter()
        .map(|name| (likeness(typo, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score >= 0.6 => format!("; did you mean {name}?"),
        _ => String::new(),
    }
}

/// The name that differs only in case, by a slip of the hand, or by a plural's ending.
pub fn misspelled<'a>(typo: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const SHORTEST: usize = 5;

    let is_near = |name: &&str| {
        let [typo, name] = [typo, name].map(str::to_lowercase);
        let is_new_version = typo.ends_with(|c: char| c.is_ascii_digit());
        let slips = usize::from(name.len() >= SHORTEST && !is_new_version);
        typo.len().abs_diff(name.len()) <= slips
            && strsim::damerau_levenshtein(&typo, &name) <= slips
    };
    names.into_iter().find(is_near)
}

/// From 0 to 1. The last part of a type, such as `Queue`, is nearly as good as the whole.
fn likeness(typo: &str, candidate: &str) -> f64 {
    let typo = typo.to_lowercase();
    let candidate = candidate.to_lowercase();
    let whole = strsim::normalized_damerau_levenshtein(&typo, &candidate);
    if candidate.ends_with(&format!("::{typo}")) {
        0.9 + whole / 10.0
    } else {
        whole
    }
}

/// The letters and digits of a name, as logical IDs keep them.
pub fn alphanumeric(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}

pub fn sha1(text: &str) -> String {
    sha1_smol::Sha1::from(text).digest().to_string()
}

/// Where a text has something that may be a logical ID, with the stacks around it.
pub fn id_spans(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '/');
    let words = words.map(|word| word.trim_end_matches('/'));
    words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// What comes before the eight hexadecimal digits that end a word of the CDK's making.
pub fn before_hash(word: &str) -> Option<&str> {
    const HASH: usize = 8;

    let (stem, hash) = word.split_at_checked(word.len().checked_sub(HASH)?)?;
    hash.bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then_some(stem)
}

/// `split_once` for an ASCII separator. On paths, which are short and many, it is far quicker.
pub fn cut(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// The same for `rsplit_once`.
pub fn cut_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// `contains` for a whole file.
pub fn holds(file: &str, word: &str) -> bool {
    memchr::memmem::find(file.as_bytes(), word.as_bytes()).is_some()
}
