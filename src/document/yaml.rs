//! Builds the tree from YAML events: short tags become their long form, and aliases and merge keys are expanded.

use foldhash::{HashMap, HashSet};
use granit_parser::{Event, ScalarStyle, ScanError, Tag};
use smol_str::{SmolStr, format_smolstr};

use super::{Entry, Kind, Node, Source, Span};
use crate::error::Result;
use crate::limits::Size;

type Scanned<'a> = Result<(Event<'a>, granit_parser::Span), ScanError>;

pub fn parse(source: &Source, shadowed: &mut Vec<Entry>) -> Result<Node> {
    let events = granit_parser::Parser::new_from_str(&source.text);
    let mut reader = Reader { events, source, shadowed, anchors: HashMap::default(), total: Size::default() };
    let mut root = None;
    while let Some((event, span)) = reader.next()? {
        let node = reader.node(event, span, 0)?;
        if !matches!(node.kind, Kind::Null) && root.replace(node).is_some() {
            return Err(source.error(span.start, "a second YAML document starts here; keep one a file"));
        }
    }
    Ok(root.unwrap_or(Node::new(Kind::Null, Span::default())))
}

struct Reader<'a, Events> {
    events: Events,
    source: &'a Source,
    shadowed: &'a mut Vec<Entry>,
    anchors: HashMap<usize, Node>,
    total: Size,
}

impl<'a, Events: Iterator<Item = Scanned<'a>>> Reader<'a, Events> {
    /// The next event that starts a node, or `None` at the end of a list, a map or the file.
    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>> {
        for scanned in self.events.by_ref() {
            let (event, span) = scanned.map_err(|error| {
                let at = error.marker().byte_offset().unwrap_or_default() as u32;
                match error.info() {
                    info if info.contains("recursion limit") => self.source.error(at, Size::TOO_DEEP),
                    info => self.source.error(at, format!("not valid YAML: {info}; check the indentation and quotes")),
                }
            })?;
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ if event.is_node() => return Ok(Some((event, Span::of(span.byte_range().unwrap_or_default())))),
                _ => {}
            }
        }
        Ok(None)
    }

    fn count(&mut self, size: Size, depth: u32, span: Span) -> Result<()> {
        self.total = self.total.plus(Size { depth: size.depth + depth, ..size });
        self.total.check().map_err(|limit| self.source.error(span.start, limit))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: u32) -> Result<Node> {
        if let Some(anchor) = event.alias_id() {
            let node = self.anchors.get(&anchor).cloned();
            let node =
                node.ok_or_else(|| self.source.error(span.start, "this alias refers to a value that contains it"))?;
            self.count(node.size, depth, span)?;
            return Ok(node);
        }
        self.count(Size::of_text(event.scalar().map_or("", |(text, _)| text)), depth, span)?;
        let mut node = match event.scalar() {
            Some((text, ScalarStyle::Plain { .. })) if event.tag().is_none() => {
                let is_null = matches!(text, "" | "~" | "null" | "Null" | "NULL");
                Node::new(if is_null { Kind::Null } else { Kind::Bare(text.into()) }, span)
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
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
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
            match key == "<<" {
                true => merged.extend(value.one_or_many().iter().flat_map(Node::entries).cloned()),
                false => entries.push(Entry { key, key_span, value }),
            }
        }
        if !merged.is_empty() {
            let mut taken: HashSet<SmolStr> = entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(merged.into_iter().filter(|entry| taken.insert(entry.key.clone())));
        }
        Ok(Node::map_noting(entries, span, self.shadowed))
    }
}

fn function_name(tag: &Tag) -> Option<SmolStr> {
    match tag.parts() {
        ("!", name @ ("Ref" | "Condition")) => Some(name.into()),
        ("!", name) if !name.is_empty() => Some(format_smolstr!("Fn::{name}")),
        _ => None,
    }
}
