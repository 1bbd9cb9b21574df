//! The line that a finding points at. Any value in it may be a secret, so one is shown only where
//! the finding gives it anyway, or where it is a name of the template's own.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::document::{Disk, Place, SourceText, has_ending};
use crate::report::{Finding, Location};

const LEFT_OUT: &str = "...";
/// A longer line is a whole template, or at least no help.
const LONGEST: usize = 120;

/// A comment, or a scalar with the colon that makes it a key. A quote may run past the line.
static TEMPLATE_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let scalar =
        r#""(?:\\.|[^"\\])*"?|'[^']*'?|[^\s\[\]{},"'](?:\$\{[^}]*\}|[^\[\]{},:]|:+[^\s:])*"#;
    Regex::new(&format!(r"#.*|- +|({scalar})(:\s|:$|:)?")).expect("the pattern is fixed")
});

/// A comment, a string or a number.
static CODE_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:#|/[/*]).*|""".*|'''.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|`.*|\b\d\w*"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

pub fn of_template(place: &Place, finding: &Finding) -> Option<String> {
    let source = place.source.as_ref()?;
    let line = line_at(
        source,
        source.line_start(source.text.floor_char_boundary(place.at as usize)),
    )?;
    let line = line.split(" #").next()?;
    let shown = TEMPLATE_TOKEN.replace_all(line, |token: &Captures<'_>| {
        let Some(scalar) = token.get(1).map(|own| own.as_str()) else {
            return if token[0].starts_with('#') { "" } else { "- " }.to_owned();
        };
        let colon = token.get(2).map_or("", |own| own.as_str());
        let text = unquoted(scalar);
        let is_key = !colon.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == ':');
        let is_open =
            is_key || is_function(scalar) || is_reference(text) || is_given(text, finding);
        format!("{}{colon}", if is_open { scalar } else { LEFT_OUT })
    });
    Some(shown.trim_end().to_owned())
}

/// For the line of a CDK app that makes a construct.
pub fn of_code(
    Location { file, line }: &Location,
    construct: &str,
    finding: &Finding,
) -> Option<String> {
    let path = Path::new(file);
    if !has_ending(path, &["ts", "mts", "cts", "js", "mjs", "cjs", "py"]) {
        return None;
    }
    let source = SourceText::read(&Disk, path).ok()?;
    let start = source
        .text
        .split_inclusive('\n')
        .take(line.checked_sub(1)?)
        .map(str::len)
        .sum();
    let call = line_at(&source, start).filter(|line| line.contains('('))?;
    let shown = CODE_TOKEN.replace_all(call, |token: &Captures<'_>| {
        let text = unquoted(&token[0]);
        let mut ids = construct.split('/');
        match &token[0] {
            comment if comment.starts_with(['#', '/']) => String::new(),
            literal if ids.any(|id| id == text) || is_given(text, finding) => literal.to_owned(),
            _ => LEFT_OUT.to_owned(),
        }
    });
    Some(shown.trim_end().to_owned())
}

fn line_at(source: &SourceText, start: usize) -> Option<&str> {
    let rest = source.text.get(start..)?;
    let near = &rest[..rest.floor_char_boundary(4 * LONGEST)];
    let line = near.lines().next()?.trim();
    (1..=LONGEST).contains(&line.len()).then_some(line)
}

fn unquoted(scalar: &str) -> &str {
    scalar.trim().trim_matches(['"', '\''])
}

/// Those that take a list, and so stand alone before it.
fn is_function(scalar: &str) -> bool {
    let tags = [
        "!And",
        "!Cidr",
        "!Equals",
        "!FindInMap",
        "!If",
        "!Join",
        "!Not",
        "!Or",
        "!Select",
        "!Split",
        "!Sub",
    ];
    tags.contains(&scalar.trim_end())
}

fn is_reference(text: &str) -> bool {
    let name = text.strip_prefix("!Ref ").or(text.strip_prefix("!GetAtt "));
    name.is_some_and(|name| {
        name.chars()
            .all(|c| c.is_alphanumeric() || ".:".contains(c))
    })
}

fn is_given(text: &str, finding: &Finding) -> bool {
    let quoted = format!("\"{text}\"");
    let mut said = finding.why.iter().chain([&finding.message]);
    finding.resource_type.as_deref() == Some(text) || said.any(|words| words.contains(&quoted))
}
