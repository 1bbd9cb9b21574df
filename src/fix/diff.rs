//! A unified diff that shows no secret: it has no context lines, and secrets on a changed line are blanked.

use std::fmt::Write;

use foldhash::HashSet;
use similar::{DiffTag, TextDiff};

use crate::change::Update;
use crate::document::{Document, Kind, Node};
use crate::template::{Secrecy, SubPart, secrecy_of_parameter, secrets, sub_parts};
use crate::text::printable;

/// The diff, and whether anything in it was blanked.
pub fn unified(names: [&str; 2], texts: [&str; 2], update: &Update) -> (String, bool) {
    let shown = texts.map(|text| blanked(text.trim_start_matches('\u{feff}'), update));
    let (lines, real) = (
        shown.each_ref().map(|text| text.lines().collect::<Vec<_>>()),
        texts.map(|text| text.trim_start_matches('\u{feff}').lines().collect::<Vec<_>>()),
    );
    let (mut out, mut is_blanked) = (format!("--- {}\n+++ {}\n", printable(names[0]), printable(names[1])), false);
    for change in TextDiff::from_slices(&real[0], &real[1])
        .grouped_ops(0)
        .iter()
        .flatten()
        .filter(|change| change.tag() != DiffTag::Equal)
    {
        let ranges = [change.old_range(), change.new_range()];
        let [old, new] =
            ranges.clone().map(|range| format!("{},{}", range.start + usize::from(!range.is_empty()), range.len()));
        _ = writeln!(out, "@@ -{old} +{new} @@");
        for (side, sign) in ['-', '+'].into_iter().enumerate() {
            for index in ranges[side].clone() {
                let line = without_secret_comment(lines[side][index]);
                is_blanked |= line != real[side][index];
                let line_end = if texts[side].contains("\r\n") { "\r\n" } else { "\n" };
                out.extend(
                    [sign]
                        .into_iter()
                        .chain(line.split('\t').map(printable).collect::<Vec<_>>().join("\t").chars())
                        .chain(line_end.chars()),
                );
            }
        }
    }
    (out, is_blanked)
}

fn without_secret_comment(line: &str) -> &str {
    line.split_once(" #").filter(|(_, comment)| secrets::is_spelled_out(comment)).map_or(line, |(code, _)| code)
}

/// The text with each secret's characters replaced, line for line.
fn blanked(text: &str, update: &Update) -> String {
    let Ok(document) = Document::from_text("", text) else { return text.replace(|c| c != '\n', "*") };
    let mut flowing = HashSet::default();
    for stack in [&update.old, &update.new] {
        let secrecy = stack.secrecy_of_inputs();
        let is_secret = |(name, value): &(_, &crate::template::Value)| {
            value.secrecy > Secrecy::Open || secrecy.get(name).is_some_and(|least| *least > Secrecy::Open)
        };
        stack
            .inputs
            .iter()
            .filter(is_secret)
            .filter(|(name, _)| !name.starts_with("condition "))
            .for_each(|(_, value)| flowing.extend(value.written()));
    }
    let mut blanker = Blanker { text, flowing, bytes: text.as_bytes().to_vec() };
    blanker.visit(&document.root, false);
    let declared =
        document.root.entries_of("Parameters").iter().filter(|entry| secrecy_of_parameter(entry) == Secrecy::Secret);
    declared
        .flat_map(|entry| ["Default", "AllowedValues"].map(|key| entry.value.get(key)))
        .flatten()
        .for_each(|node| blanker.visit(node, true));
    String::from_utf8_lossy(&blanker.bytes).into_owned()
}

struct Blanker<'a> {
    text: &'a str,
    /// Defaults and mapping entries that end up in a secret.
    flowing: HashSet<&'a str>,
    bytes: Vec<u8>,
}

impl Blanker<'_> {
    fn visit(&mut self, node: &Node, is_secret: bool) {
        match &node.kind {
            Kind::Map(_) if matches!(node.call(), Some(("Ref" | "Fn::GetAtt", _))) => {}
            Kind::Map(entries) => {
                // A logical ID such as DbSecret says nothing about what is below it.
                let is_declaration = |node: &Node| node.text_of("Type").is_some_and(|kind| kind.contains("::"));
                for entry in entries.iter() {
                    let is_named_so = !is_declaration(&entry.value)
                        && secrets::of_entry(&entry.key, |label| node.text_of(label)) > Secrecy::Open;
                    self.visit(&entry.value, is_secret || is_named_so);
                }
            }
            Kind::List(items) => {
                let before = std::iter::once(None).chain(items.iter().map(Node::text));
                items
                    .iter()
                    .zip(before)
                    .for_each(|(item, before)| self.visit(item, is_secret || secrets::is_secret_flag(before)));
            }
            Kind::Quoted(text) | Kind::Bare(text)
                if is_secret || secrets::is_spelled_out(text) || self.flowing.contains(text.as_str()) =>
            {
                for part in sub_parts(self.text.get(node.span.range()).unwrap_or_default()) {
                    if let SubPart::Literal(literal) = part {
                        let start = literal.as_ptr().addr() - self.text.as_ptr().addr();
                        self.bytes[start..start + literal.len()]
                            .iter_mut()
                            .filter(|byte| !b" \r\n\"'".contains(byte))
                            .for_each(|byte| *byte = b'*');
                    }
                }
            }
            _ => {}
        }
    }
}
