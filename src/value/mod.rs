//! The normal form of a value. What can be known is folded away, and the rest is a typed hole.

mod form;
mod origin;
mod path;
pub mod secrecy;
mod show;
mod traverse;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

pub use form::{Choice, Form, Hole, Reference, Unknown};
pub use origin::Origin;
pub use path::{PathStep, PropertyPath};
pub use secrecy::Secrecy;
pub use show::MASK;

use crate::document::Node;
use crate::words::limits::Size;
use crate::words::text::cut;
use crate::words::{LogicalId, Truth};

/// Two values are equal when their forms are. The rest says where a value came from.
#[derive(Debug, Clone)]
pub struct Value {
    pub form: Form,
    origins: Option<Arc<Vec<Origin>>>,
    secrecy: Secrecy,
    /// The most secrecy of any part, and whether any part is a reference. Both cut walks short.
    secrecy_inside: Secrecy,
    has_reference: bool,
    /// Its offset in the template, or 0.
    pub at: u32,
    pub size: Size,
}

static ABSENT: Value = Value {
    form: Form::Absent,
    origins: None,
    secrecy: Secrecy::Open,
    secrecy_inside: Secrecy::Open,
    has_reference: false,
    at: 0,
    size: Size {
        nodes: 1,
        bytes: 0,
        depth: 0,
    },
};

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.form.hash(state);
    }
}

impl Default for Value {
    fn default() -> Self {
        ABSENT.clone()
    }
}

/// Making values.
impl Value {
    pub fn absent() -> &'static Self {
        &ABSENT
    }

    fn new(form: Form) -> Self {
        let mut secrecy_inside = Secrecy::Open;
        let mut has_reference = matches!(form, Form::Reference(_));
        let size = match &form {
            Form::Text(text) => Size::of_text(text),
            _ => Size::around(form.children().map(|child| {
                secrecy_inside = secrecy_inside.max(child.secrecy_inside);
                has_reference |= child.has_reference;
                child.size
            })),
        };
        Self {
            form,
            origins: None,
            secrecy: Secrecy::Open,
            secrecy_inside,
            has_reference,
            at: 0,
            size,
        }
    }

    pub fn text(text: impl Into<SmolStr>) -> Self {
        Self::new(Form::Text(text.into()))
    }

    pub fn boolean(holds: bool) -> Self {
        Self::text(if holds { "true" } else { "false" })
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.retain(Self::is_present);
        Self::new(Form::List(items.into()))
    }

    pub fn map(entries: impl IntoIterator<Item = (SmolStr, Self)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.retain(|(_, value)| value.is_present());
        entries.sort_unstable_by(|a, b| a.0.as_str().cmp(b.0.as_str()));
        Self::new(Form::Map(entries.into()))
    }

    pub fn reference(resource: LogicalId, attribute: Option<SmolStr>) -> Self {
        Self::new(Form::Reference(Arc::new(Reference {
            resource,
            attribute,
        })))
    }

    pub fn choice(selector: Self, cases: Self) -> Self {
        Self::new(Form::Choice(Arc::new(Choice { selector, cases })))
    }

    pub fn unknown(hole: Hole, arguments: impl Into<Vec<Self>>) -> Self {
        Self::new(Form::Unknown(Arc::new(Unknown {
            hole,
            arguments: arguments.into(),
        })))
    }

    /// A function or a pseudo parameter that cannot be applied here.
    pub fn unapplied(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::unknown(Hole::Intrinsic(function.into()), arguments)
    }

    /// What a change set does not show. Two are equal only if their labels are.
    pub fn not_shown(label: &str) -> Self {
        Self::unknown(Hole::NotShown, [Self::text(label)])
    }

    /// Joins pieces of text, so that `Sub`, `Join` and a literal that say the same are equal.
    pub fn concat(pieces: &[Self]) -> Self {
        let mut parts = Vec::new();
        let mut run = String::new();
        for part in pieces.iter().flat_map(Self::parts) {
            match &part.form {
                Form::Text(text) => run.push_str(text),
                Form::Absent => {}
                _ if run.is_empty() => parts.push(part.clone()),
                _ => parts.extend([Self::text(std::mem::take(&mut run)), part.clone()]),
            }
        }
        if !run.is_empty() || parts.is_empty() {
            parts.push(Self::text(run));
        }
        let joined = match parts.len() {
            1 => parts.remove(0),
            _ => Self::new(Form::Concat(parts.into())),
        };
        pieces.iter().fold(joined, Self::derived_from)
    }

    /// Data with no functions in it, such as the values in a change set.
    pub fn of_data(node: &Node, scalar: fn(SmolStr) -> Self) -> Self {
        use crate::document::Kind;

        match &node.kind {
            Kind::List(items) => {
                let items = items.iter().map(|item| Self::of_data(item, scalar));
                secrecy::marked_list(items.collect())
            }
            Kind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|entry| (entry.key.clone(), Self::of_data(&entry.value, scalar)));
                secrecy::marked_map(entries.collect())
            }
            _ => secrecy::marked_text(node.scalar().map(scalar).unwrap_or_default()),
        }
    }

    /// This map with a key set, or without it if `value` is absent.
    pub fn with(&self, key: &str, value: Self) -> Self {
        let others = self.entries().iter().filter(|(other, _)| other != key);
        Self::map(others.cloned().chain([(key.into(), value)]))
    }
}

/// Where a value came from.
impl Value {
    pub fn origins(&self) -> &[Origin] {
        self.origins.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn with_origins(mut self, origins: &[Origin]) -> Self {
        // A longer list explains no more, and would make joining quadratic.
        const MOST: usize = 32;

        for origin in origins {
            if self.origins().len() < MOST && !self.origins().contains(origin) {
                Arc::make_mut(self.origins.get_or_insert_default()).push(origin.clone());
            }
        }
        self
    }

    /// Takes on the origins and the secrecy of a value that this one was computed from.
    pub fn derived_from(mut self, source: &Self) -> Self {
        if self.origins.is_none() {
            self.origins.clone_from(&source.origins);
        }
        self.with_origins(source.origins())
            .concealed(source.secrecy)
    }

    pub fn secrecy(&self) -> Secrecy {
        self.secrecy
    }

    /// The most secrecy that the value or any part of it has.
    pub fn secrecy_inside(&self) -> Secrecy {
        self.secrecy_inside
    }

    /// Marks the value and everything in it.
    pub fn concealed(self, secrecy: Secrecy) -> Self {
        if secrecy <= self.secrecy {
            return self;
        }
        let marked = self.map_children(|child| child.clone().concealed(secrecy));
        Self {
            secrecy,
            secrecy_inside: marked.secrecy_inside.max(secrecy),
            ..marked
        }
    }

    pub fn at(self, at: u32) -> Self {
        Self { at, ..self }
    }
}

/// Reading a value.
impl Value {
    pub fn is_present(&self) -> bool {
        !matches!(self.form, Form::Absent)
    }

    /// The text, if it is the real one: a dynamic reference only stands for its value.
    /// Never for display.
    pub fn known(&self) -> Option<&str> {
        self.written().filter(|text| !text.contains("{{resolve:"))
    }

    /// The text as written. Never for display.
    pub fn written(&self) -> Option<&str> {
        match &self.form {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.known()?.trim().parse().ok()
    }

    /// The value as a condition: anything but `true` and `false` decides nothing.
    pub fn truth(&self) -> Truth {
        match self.known() {
            Some(text) if text.eq_ignore_ascii_case("true") => Truth::Yes,
            Some(text) if text.eq_ignore_ascii_case("false") => Truth::No,
            _ => Truth::Maybe,
        }
    }

    pub fn as_reference(&self) -> Option<&Reference> {
        match &self.form {
            Form::Reference(reference) => Some(reference),
            _ => None,
        }
    }

    /// The resource, if the value is a reference and nothing else.
    pub fn target(&self) -> Option<&LogicalId> {
        Some(&self.as_reference()?.resource)
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        match &self.form {
            Form::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    pub fn is(&self, hole: &Hole) -> bool {
        self.as_unknown()
            .is_some_and(|unknown| unknown.hole == *hole)
    }

    /// The arguments, if the value is this unapplied function.
    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        let Unknown { hole, arguments } = self.as_unknown()?;
        matches!(hole, Hole::Intrinsic(name) if name == function).then_some(arguments)
    }

    /// Whether only the deployment can tell what this is. A list or a map may still hold holes.
    pub fn is_hole(&self) -> bool {
        match self.form {
            Form::Absent | Form::List(_) | Form::Map(_) => false,
            _ => self.known().is_none(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.form, Form::List(_))
    }

    /// Whether the value is there, whatever its holes turn out to be.
    pub fn is_surely_set(&self) -> bool {
        match &self.form {
            Form::Absent => false,
            // A case that gives no value has no entry.
            Form::Choice(choice) => {
                let cases = choice.cases.entries();
                cases.len() > 1 && cases.iter().all(|(_, case)| case.is_surely_set())
            }
            _ => !self.is(&Hole::NotShown),
        }
    }

    /// The pieces of text with holes, or the value alone.
    pub fn parts(&self) -> &[Self] {
        match &self.form {
            Form::Concat(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.form {
            Form::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(SmolStr, Self)] {
        match &self.form {
            Form::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The keys of this map, then those that only `other` has.
    pub fn keys_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a SmolStr> {
        let added = other
            .entries()
            .iter()
            .filter(|(key, _)| !self.get(key).is_present());
        self.entries().iter().chain(added).map(|(key, _)| key)
    }

    /// A map's value for a key. Below a hole there is only the hole.
    pub fn get(&self, key: &str) -> &Self {
        // Most keys differ in length, so among a few, testing each is quicker than ordering.
        const FEW: usize = 16;

        let entries = self.entries();
        let position = match entries.len() {
            ..=FEW => entries.iter().position(|(other, _)| other == key),
            _ => entries
                .binary_search_by(|(other, _)| other.as_str().cmp(key))
                .ok(),
        };
        match position {
            Some(found) => &entries[found].1,
            None if self.is_hole() => self,
            None => &ABSENT,
        }
    }

    /// Everything that is set at a database path such as `Replicas/*/Region`.
    pub fn select(&self, pattern: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        self.select_into(pattern, &mut found);
        found
    }

    fn select_into<'a>(&'a self, pattern: &str, found: &mut Vec<&'a Self>) {
        if !self.is_present() {
            return;
        }
        if pattern.is_empty() || self.is_hole() {
            return found.push(self);
        }
        let (segment, rest) = cut(pattern, b'/').unwrap_or((pattern, ""));
        // A policy takes one text in place of a list.
        if segment.is_empty() || segment == "*" && self.written().is_some() {
            self.select_into(rest, found);
        } else if segment == "*" {
            self.items()
                .iter()
                .for_each(|item| item.select_into(rest, found));
        } else if let Some((field, wanted)) = cut(segment, b'=') {
            let items = self.items().iter();
            let picked = items.filter(|item| item.get(field).known() == Some(wanted));
            picked.for_each(|item| item.select_into(rest, found));
        } else {
            self.get(segment).select_into(rest, found);
        }
    }
}
