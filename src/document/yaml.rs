//! Builds the tree from YAML events. Short tags, aliases and merge keys are written out.

use foldhash::{HashMap, HashSet};
use granit_parser::{Event, ScalarStyle, ScanError, Tag};
use smol_str::{SmolStr, format_smolstr};

use super::{Entry, Kind, Node, SourceText, Span};
use crate::words::limits::{Limit, Size};
use crate::words::{Error, Result};

type Scanned<'a> = Result<(Event<'a>, granit_parser::Span), ScanError>;

pub fn parse(source: &SourceText, shadowed: &mut Vec<Entry>) -> Result<Node> {
    let events = granit_parser::Parser::new_from_str(&source.text);
    let mut parser = YamlParser {
        events,
        source,
        shadowed,
        anchors: HashMap::default(),
        total: Size::default(),
    };
    let mut root = None;
    while let Some((event, span)) = parser.next()? {
        let node = parser.node(event, span, 0)?;
        if !matches!(node.kind, Kind::Null) && root.replace(node).is_some() {
            return Err(source.error(
                span.start,
                "a second YAML document starts here; keep one a file",
            ));
        }
    }
    Ok(root.unwrap_or(Node::new(Kind::Null, Span::default())))
}

struct YamlParser<'a, Events> {
    events: Events,
    source: &'a SourceText,
    shadowed: &'a mut Vec<Entry>,
    anchors: HashMap<usize, Node>,
    total: Size,
}

impl<'a, Events: Iterator<Item = Scanned<'a>>> YamlParser<'a, Events> {
    /// The next event that starts a node, or `None` at the end of a list, a map or the file.
    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>> {
        for scanned in self.events.by_ref() {
            let (event, span) = scanned.map_err(|error| syntax_error(self.source, &error))?;
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ if event.is_node() => {
                    let span = Span::of(span.byte_range().unwrap_or_default());
                    return Ok(Some((event, span)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn count(&mut self, size: Size, depth: u32, span: Span) -> Result<()> {
        self.total = self.total.plus(Size {
            depth: size.depth + depth,
            ..size
        });
        self.total
            .check()
            .map_err(|limit| self.source.past_limit(span.start, limit))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: u32) -> Result<Node> {
        if let Some(anchor) = event.alias_id() {
            let Some(node) = self.anchors.get(&anchor).cloned() else {
                let message = "this alias refers to a value that contains it";
                return Err(self.source.error(span.start, message));
            };
            self.count(node.size, depth, span)?;
            return Ok(node);
        }
        let text = event.scalar().map_or("", |(text, _)| text);
        self.count(Size::of_text(text), depth, span)?;
        let mut node = match event.scalar() {
            Some((text, ScalarStyle::Plain { .. })) if event.tag().is_none() => {
                let is_null = matches!(text, "" | "~" | "null" | "Null" | "NULL");
                Node::new(
                    if is_null {
                        Kind::Null
                    } else {
                        Kind::Bare(text.into())
                    },
                    span,
                )
            }
            Some((text, _)) => Node::quoted(text, span),
            None if matches!(event, Event::SequenceStart { .. }) => self.list(span, depth + 1)?,
            None => self.map(span, depth + 1)?,
        };
        if let Some(function) = event.tag().and_then(function_name) {
            let span = node.span;
            node = Node::map([Entry::new(function, node)], span);
        }
        if let Some(anchor) = event.anchor_id() {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self, span: Span, depth: u32) -> Result<Node> {
        let mut items = Vec::new();
        while let Some((event, span)) = self.next()? {
            items.push(self.node(event, span, depth)?);
        }
        Ok(Node::list(items, span))
    }

    fn map(&mut self, span: Span, depth: u32) -> Result<Node> {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        while let Some((event, key_span)) = self.next()? {
            let key = match event.scalar() {
                Some((text, _)) if event.anchor_id().is_none() => Some(SmolStr::from(text)),
                _ => self.node(event, key_span, depth)?.text().map(SmolStr::from),
            };
            let (Some(key), Some((event, span))) = (key, self.next()?) else {
                let message = "a key must be text; put quotes around a value that starts with {{";
                return Err(self.source.error(key_span.start, message));
            };
            let value = self.node(event, span, depth)?;
            if key == "<<" {
                merged.extend(value.one_or_many().iter().flat_map(Node::entries).cloned());
            } else {
                entries.push(Entry {
                    key,
                    key_span,
                    value,
                });
            }
        }
        if !merged.is_empty() {
            let mut taken: HashSet<SmolStr> =
                entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(
                merged
                    .into_iter()
                    .filter(|entry| taken.insert(entry.key.clone())),
            );
        }
        Ok(Node::map_noting(entries.into(), span, self.shadowed))
    }
}

fn syntax_error(source: &SourceText, error: &ScanError) -> Error {
    let at = error.marker().byte_offset().unwrap_or_default() as u32;
    let info = error.info();
    if info.contains("recursion limit") {
        return source.past_limit(at, Limit::Depth);
    }
    source.error(
        at,
        format!("not valid YAML: {info}; check the indentation and quotes"),
    )
}

fn function_name(tag: &Tag) -> Option<SmolStr> {
    match tag.parts() {
        ("!", name @ ("Ref" | "Condition")) => Some(name.into()),
        ("!", name) if !name.is_empty() => Some(format_smolstr!("Fn::{name}")),
        _ => None,
    }
}
