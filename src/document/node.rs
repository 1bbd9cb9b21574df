//! The tree. Children are shared, so aliases and transforms copy nothing.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::limits::Size;

/// Byte offsets into the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    pub size: Size,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Null,
    /// A scalar in quotes or in a block.
    Quoted(SmolStr),
    /// A scalar without quotes, as written: `012`, `1.10` and `yes` are not converted.
    Bare(SmolStr),
    List(Arc<[Node]>),
    Map(Arc<[Entry]>),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: SmolStr,
    pub key_span: Span,
    pub value: Node,
}

impl Entry {
    pub fn new(key: impl Into<SmolStr>, value: Node) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }

    pub fn with(&self, value: Node) -> Self {
        Self { key: self.key.clone(), key_span: self.key_span, value }
    }
}

impl Node {
    pub fn new(kind: Kind, span: Span) -> Self {
        let size = match &kind {
            Kind::Null => Size::of_text(""),
            Kind::Quoted(text) | Kind::Bare(text) => Size::of_text(text),
            Kind::List(items) => Size::around(items.iter().map(|item| item.size)),
            Kind::Map(entries) => Size::around(
                entries.iter().map(|entry| entry.value.size.plus(Size { nodes: 0, ..Size::of_text(&entry.key) })),
            ),
        };
        Self { kind, span, size }
    }

    /// A map in which the last entry of each key counts. The others go to `shadowed`.
    pub fn map_noting(mut entries: Vec<Entry>, span: Span, shadowed: &mut Vec<Entry>) -> Self {
        let repeats = |(at, entry): (usize, &Entry)| entries[..at].iter().any(|other| other.key == entry.key);
        if entries.len() > 16 || entries.iter().enumerate().any(repeats) {
            let last: HashMap<_, _> = entries.iter().enumerate().map(|(at, entry)| (entry.key.clone(), at)).collect();
            let mut positions = 0..;
            shadowed.extend(entries.extract_if(.., |entry| positions.next() != Some(last[&entry.key])));
        }
        Self::new(Kind::Map(entries.into()), span)
    }

    pub fn map(entries: impl IntoIterator<Item = Entry>, span: Span) -> Self {
        Self::map_noting(entries.into_iter().collect(), span, &mut Vec::new())
    }

    pub fn list(items: impl IntoIterator<Item = Node>, span: Span) -> Self {
        Self::new(Kind::List(items.into_iter().collect()), span)
    }

    pub fn quoted(text: impl Into<SmolStr>, span: Span) -> Self {
        Self::new(Kind::Quoted(text.into()), span)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Quoted(text) | Kind::Bare(text) => Some(text),
            _ => None,
        }
    }

    /// The scalar as CloudFormation reads it: in YAML 1.1, an unquoted `yes` or `Off` is a boolean.
    pub fn scalar(&self) -> Option<SmolStr> {
        match &self.kind {
            Kind::Bare(text) => Some(match text.as_str() {
                "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "True" | "TRUE" => "true".into(),
                "no" | "No" | "NO" | "off" | "Off" | "OFF" | "False" | "FALSE" => "false".into(),
                _ => text.clone(),
            }),
            Kind::Quoted(text) => Some(text.clone()),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.scalar().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// The items of a list, or the node alone.
    pub fn one_or_many(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !matches!(value.kind, Kind::Null))
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn entries_of(&self, key: &str) -> &[Entry] {
        self.get(key).map_or(&[], Node::entries)
    }

    /// The name and argument of an intrinsic function.
    pub fn call(&self) -> Option<(&str, &Node)> {
        match self.entries() {
            [Entry { key, value, .. }] if key == "Ref" || key.starts_with("Fn::") => Some((key, value)),
            _ => None,
        }
    }

    /// This map with a key set.
    pub fn with(&self, key: &str, value: Node) -> Self {
        Self::map(self.entries().iter().cloned().chain([Entry::new(key, value)]), self.span)
    }

    /// This node with `rewrite` applied to each child.
    pub fn map_children<E>(&self, mut rewrite: impl FnMut(&Node) -> Result<Node, E>) -> Result<Self, E> {
        let kind = match &self.kind {
            Kind::List(items) => Kind::List(items.iter().map(rewrite).collect::<Result<_, E>>()?),
            Kind::Map(entries) => {
                Kind::Map(entries.iter().map(|entry| Ok(entry.with(rewrite(&entry.value)?))).collect::<Result<_, E>>()?)
            }
            _ => return Ok(self.clone()),
        };
        Ok(Self::new(kind, self.span))
    }

    /// Visits this node and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.value)).for_each(|child| child.walk(visit));
    }

    /// A copy that points at `span` wherever `moves` says so: for text from another file, and for generated nodes.
    pub fn placed(&self, span: Span, moves: fn(Span) -> bool) -> Self {
        let place = |old: Span| if moves(old) { span } else { old };
        let entry =
            |entry: &Entry| Entry { key_span: place(entry.key_span), ..entry.with(entry.value.placed(span, moves)) };
        let kind = match &self.kind {
            Kind::List(items) => Kind::List(items.iter().map(|item| item.placed(span, moves)).collect()),
            Kind::Map(entries) => Kind::Map(entries.iter().map(entry).collect()),
            scalar => scalar.clone(),
        };
        Self { kind, span: place(self.span), size: self.size }
    }

    /// A scalar as JSON. Numbers and booleans keep their type.
    pub fn scalar_json(&self) -> String {
        let text = self.scalar().unwrap_or_default();
        let is_typed = || matches!(&*text, "true" | "false") || text.parse::<serde_json::Number>().is_ok();
        match self.kind {
            Kind::Null => "null".into(),
            Kind::Bare(_) if is_typed() => text.into(),
            _ => serde_json::Value::from(&*text).to_string(),
        }
    }

    /// Compact JSON with sorted keys.
    pub fn to_json(&self) -> String {
        match &self.kind {
            Kind::List(items) => format!("[{}]", items.iter().map(Node::to_json).collect::<Vec<_>>().join(",")),
            Kind::Map(entries) => {
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_by_key(|entry| &entry.key);
                let member =
                    |entry: &&Entry| format!("{}:{}", serde_json::Value::from(&*entry.key), entry.value.to_json());
                format!("{{{}}}", sorted.iter().map(member).collect::<Vec<_>>().join(","))
            }
            _ => self.scalar_json(),
        }
    }
}

/// What [`object!`] takes as a value. `None` leaves the key out.
pub trait IntoNode {
    fn into_node(self) -> Option<Node>;
}

impl IntoNode for Node {
    fn into_node(self) -> Option<Node> {
        Some(self)
    }
}

impl IntoNode for &Node {
    fn into_node(self) -> Option<Node> {
        Some(self.clone())
    }
}

impl IntoNode for &str {
    fn into_node(self) -> Option<Node> {
        Some(Node::quoted(self, Span::default()))
    }
}

impl IntoNode for String {
    fn into_node(self) -> Option<Node> {
        self.as_str().into_node()
    }
}

impl<T: IntoNode> IntoNode for Option<T> {
    fn into_node(self) -> Option<Node> {
        self?.into_node()
    }
}

impl<T: IntoNode> IntoNode for Vec<T> {
    fn into_node(self) -> Option<Node> {
        let items: Vec<_> = self.into_iter().filter_map(T::into_node).collect();
        (!items.is_empty()).then(|| Node::list(items, Span::default()))
    }
}

/// Builds a map node: `object! { "Ref" => id }`.
macro_rules! object_macro {
    ($($key:expr => $value:expr),* $(,)?) => {{
        use $crate::document::{Entry, Node, Span};
        let entries: Vec<Option<Entry>> = vec![$($crate::document::IntoNode::into_node($value).map(|value| Entry::new($key, value))),*];
        Node::map(entries.into_iter().flatten(), Span::default())
    }};
}
pub(crate) use object_macro as object;
