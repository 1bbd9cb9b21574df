//! The tree. Children are shared, so aliases and transforms copy nothing.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::words::limits::Size;

/// Byte offsets into the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the node was built in code, and so stands nowhere in the file.
    pub fn is_nowhere(self) -> bool {
        self.end == 0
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
        Self {
            key: key.into(),
            key_span: value.span,
            value,
        }
    }

    pub fn with(&self, value: Node) -> Self {
        Self {
            key: self.key.clone(),
            key_span: self.key_span,
            value,
        }
    }

    fn size(&self) -> Size {
        self.value.size.plus(Size::of_bytes(self.key.len()))
    }

    fn placed(&self, place: &impl Fn(Span) -> Span) -> Self {
        Self {
            key_span: place(self.key_span),
            ..self.with(self.value.placed(place))
        }
    }

    fn to_json(&self) -> String {
        format!("{}:{}", json_string(&self.key), self.value.to_json())
    }
}

impl Node {
    pub fn new(kind: Kind, span: Span) -> Self {
        let size = match &kind {
            Kind::Null => Size::of_text(""),
            Kind::Quoted(text) | Kind::Bare(text) => Size::of_text(text),
            Kind::List(items) => Size::around(items.iter().map(|item| item.size)),
            Kind::Map(entries) => Size::around(entries.iter().map(Entry::size)),
        };
        Self { kind, span, size }
    }

    /// A map in which the last entry of each key counts. The others go to `shadowed`.
    pub fn map_noting(mut entries: Arc<[Entry]>, span: Span, shadowed: &mut Vec<Entry>) -> Self {
        if repeats_a_key(&entries) {
            let mut counting = entries.to_vec();
            shadowed.append(&mut take_shadowed(&mut counting));
            entries = counting.into();
        }
        Self::new(Kind::Map(entries), span)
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

    /// Whether the two say the same in the same order, wherever they stand.
    pub fn is_written_like(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::List(own), Kind::List(others)) => {
                own.len() == others.len()
                    && own
                        .iter()
                        .zip(others.iter())
                        .all(|(a, b)| a.is_written_like(b))
            }
            (Kind::Map(own), Kind::Map(others)) => {
                let mut pairs = own.iter().zip(others.iter());
                own.len() == others.len()
                    && pairs.all(|(a, b)| a.key == b.key && a.value.is_written_like(&b.value))
            }
            (Kind::Quoted(own), Kind::Quoted(other)) | (Kind::Bare(own), Kind::Bare(other)) => {
                own == other
            }
            (Kind::Null, Kind::Null) => true,
            _ => false,
        }
    }

    /// Whether the two give the same JSON, whatever the order of their keys.
    pub fn means_the_same(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::List(own), Kind::List(others)) => {
                let mut pairs = own.iter().zip(others.iter());
                own.len() == others.len() && pairs.all(|(a, b)| a.means_the_same(b))
            }
            (Kind::Map(own), Kind::Map(others)) => {
                let is_matched = |entry: &Entry| {
                    let counterpart = other.entry(&entry.key);
                    counterpart.is_some_and(|own| own.value.means_the_same(&entry.value))
                };
                own.len() == others.len() && own.iter().all(is_matched)
            }
            _ => self.to_json() == other.to_json(),
        }
    }

    pub fn is_true(&self) -> bool {
        self.scalar()
            .is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind {
            items
        } else {
            &[]
        }
    }

    /// The items of a list, or the node alone.
    pub fn one_or_many(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind {
            items
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Kind::Map(entries) = &self.kind {
            entries
        } else {
            &[]
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key)
            .map(|entry| &entry.value)
            .filter(|value| !matches!(value.kind, Kind::Null))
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
            [Entry { key, value, .. }] if key == "Ref" || key.starts_with("Fn::") => {
                Some((key, value))
            }
            _ => None,
        }
    }

    /// This map with a key set.
    pub fn with(&self, key: &str, value: Node) -> Self {
        Self::map(
            self.entries()
                .iter()
                .cloned()
                .chain([Entry::new(key, value)]),
            self.span,
        )
    }

    /// This node with `rewrite` applied to each child.
    pub fn map_children<E>(
        &self,
        mut rewrite: impl FnMut(&Node) -> Result<Node, E>,
    ) -> Result<Self, E> {
        let kind = match &self.kind {
            Kind::List(items) => Kind::List(items.iter().map(rewrite).collect::<Result<_, E>>()?),
            Kind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|entry| Ok(entry.with(rewrite(&entry.value)?)));
                Kind::Map(entries.collect::<Result<_, E>>()?)
            }
            _ => return Ok(self.clone()),
        };
        Ok(Self::new(kind, self.span))
    }

    /// Visits this node and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.items().iter().for_each(|item| item.walk(visit));
        self.entries()
            .iter()
            .for_each(|entry| entry.value.walk(visit));
    }

    /// A copy whose spans `place` gives: for text from another file, and for generated nodes.
    pub fn placed(&self, place: &impl Fn(Span) -> Span) -> Self {
        let kind = match &self.kind {
            Kind::List(items) => Kind::List(items.iter().map(|item| item.placed(place)).collect()),
            Kind::Map(entries) => {
                Kind::Map(entries.iter().map(|entry| entry.placed(place)).collect())
            }
            scalar => scalar.clone(),
        };
        Self {
            kind,
            span: place(self.span),
            size: self.size,
        }
    }

    /// Compact JSON with sorted keys. Numbers and booleans keep their type.
    pub fn to_json(&self) -> String {
        let text = self.scalar().unwrap_or_default();
        match &self.kind {
            Kind::Null => "null".into(),
            Kind::Bare(_) if is_number_or_boolean(&text) => text.into(),
            Kind::Bare(_) | Kind::Quoted(_) => json_string(&text),
            Kind::List(items) => {
                let items: Vec<_> = items.iter().map(Node::to_json).collect();
                format!("[{}]", items.join(","))
            }
            Kind::Map(entries) => {
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_by_key(|entry| &entry.key);
                let members: Vec<_> = sorted.into_iter().map(Entry::to_json).collect();
                format!("{{{}}}", members.join(","))
            }
        }
    }
}

fn is_number_or_boolean(text: &str) -> bool {
    matches!(text, "true" | "false") || text.parse::<serde_json::Number>().is_ok()
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn repeats_a_key(entries: &[Entry]) -> bool {
    // Among so few, comparing each key with those before it is quicker than hashing.
    const FEW: usize = 16;

    if entries.len() > FEW {
        let keys: HashSet<_> = entries.iter().map(|entry| &entry.key).collect();
        return keys.len() < entries.len();
    }
    (1..entries.len()).any(|at| {
        entries[..at]
            .iter()
            .any(|earlier| earlier.key == entries[at].key)
    })
}

fn take_shadowed(entries: &mut Vec<Entry>) -> Vec<Entry> {
    let positions = entries
        .iter()
        .enumerate()
        .map(|(at, entry)| (entry.key.clone(), at));
    let last: HashMap<_, _> = positions.collect();
    let mut positions = 0..;
    entries
        .extract_if(.., |entry| positions.next() != Some(last[&entry.key]))
        .collect()
}
