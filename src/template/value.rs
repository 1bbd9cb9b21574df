//! The normal form of a value. What can be known is folded away, and what cannot stays as a typed hole.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use super::{Id, PropertyPath, Secrecy, Step};
use crate::limits::Size;

/// Two values are equal when their forms are. The rest says where a value came from.
#[derive(Debug, Clone)]
pub struct Value {
    pub form: Form,
    /// The parameters, conditions and mapping entries that it was made from: keys of `Stack::inputs`.
    origins: Option<Arc<Vec<SmolStr>>>,
    pub secrecy: Secrecy,
    /// Its offset in the template, or 0.
    pub at: u32,
    pub size: Size,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Not set, or `AWS::NoValue`.
    Absent,
    /// Any scalar, since CloudFormation hands them all over as strings.
    Text(SmolStr),
    List(Arc<[Value]>),
    /// Sorted by key.
    Map(Arc<[(SmolStr, Value)]>),
    /// Text with holes in it.
    Concat(Arc<[Value]>),
    Reference(Arc<Reference>),
    Choice(Arc<Choice>),
    Unknown(Arc<Unknown>),
}

/// `Ref` or `Fn::GetAtt` of a resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub resource: Id,
    pub attribute: Option<SmolStr>,
}

/// An `Fn::If` or `Fn::FindInMap` whose selector is not known.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Choice {
    pub selector: Value,
    /// A map from each value of the selector to the result.
    pub cases: Value,
}

/// A function that cannot be applied here, such as an import or a parameter with no value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub function: SmolStr,
    pub arguments: Vec<Value>,
}

impl Unknown {
    pub const PARAMETER: &str = "parameter";
    pub const SSM_VALUE: &str = "SSM parameter";
    /// What a change set without values does not show.
    pub const NOT_SHOWN: &str = "not shown";
    /// What a change set shows only once the update has run.
    pub const AFTER_UPDATE: &str = "known after the update";
    /// The value in a what-if, which differs from every other.
    pub const ANOTHER_VALUE: &str = "another value";
}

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

static ABSENT: Value = Value {
    form: Form::Absent,
    origins: None,
    secrecy: Secrecy::Open,
    at: 0,
    size: Size { nodes: 1, bytes: 0, depth: 0 },
};

impl Value {
    pub fn absent() -> &'static Self {
        &ABSENT
    }

    fn new(form: Form) -> Self {
        let mut value = Self { form, origins: None, secrecy: Secrecy::Open, at: 0, size: ABSENT.size };
        value.size = match &value.form {
            Form::Text(text) => Size::of_text(text),
            _ => Size::around(value.children().map(|child| child.size)),
        };
        value
    }

    pub fn text(text: impl Into<SmolStr>) -> Self {
        Self::new(Form::Text(text.into()))
    }

    pub fn truth(holds: bool) -> Self {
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

    pub fn reference(resource: Id, attribute: Option<SmolStr>) -> Self {
        Self::new(Form::Reference(Arc::new(Reference { resource, attribute })))
    }

    pub fn choice(selector: Self, cases: Self) -> Self {
        Self::new(Form::Choice(Arc::new(Choice { selector, cases })))
    }

    pub fn unknown(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::new(Form::Unknown(Arc::new(Unknown { function: function.into(), arguments: arguments.into() })))
    }

    /// Joins pieces of text, so that `Sub`, `Join` and a literal that say the same are equal.
    pub fn concat(pieces: &[Self]) -> Self {
        let (mut parts, mut run) = (Vec::new(), String::new());
        for part in pieces.iter().flat_map(Self::parts) {
            match &part.form {
                Form::Text(text) => run.push_str(text),
                Form::Absent => {}
                _ => {
                    parts.extend((!run.is_empty()).then(|| Self::text(std::mem::take(&mut run))));
                    parts.push(part.clone());
                }
            }
        }
        if !run.is_empty() || parts.is_empty() {
            parts.push(Self::text(run));
        }
        let joined = if parts.len() == 1 { parts.remove(0) } else { Self::new(Form::Concat(parts.into())) };
        pieces.iter().fold(joined, Self::derived_from)
    }

    /// The pieces of text with holes, or the value alone.
    pub fn parts(&self) -> &[Self] {
        if let Form::Concat(parts) = &self.form { parts } else { std::slice::from_ref(self) }
    }

    pub fn origins(&self) -> &[SmolStr] {
        self.origins.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn with_origins(mut self, origins: &[SmolStr]) -> Self {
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
        self.with_origins(source.origins()).concealed(source.secrecy)
    }

    /// Marks the value and everything in it.
    pub fn concealed(self, secrecy: Secrecy) -> Self {
        match secrecy > self.secrecy {
            true => Self { secrecy, ..self.map_children(|child| child.clone().concealed(secrecy)) },
            false => self,
        }
    }

    pub fn at(self, at: u32) -> Self {
        Self { at, ..self }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self.form, Form::Absent)
    }

    /// The text, if it is the real one: a dynamic reference only stands for its value. Never for display.
    pub fn known(&self) -> Option<&str> {
        self.written().filter(|text| !text.contains("{{resolve:"))
    }

    /// The text as written. Never for display.
    pub fn written(&self) -> Option<&str> {
        if let Form::Text(text) = &self.form { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        self.known()?.trim().parse().ok()
    }

    pub fn as_truth(&self) -> Option<bool> {
        self.known()?.to_ascii_lowercase().parse().ok()
    }

    pub fn as_reference(&self) -> Option<&Reference> {
        if let Form::Reference(reference) = &self.form { Some(reference) } else { None }
    }

    /// The arguments, if the value is this unapplied function.
    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.form {
            Form::Unknown(unknown) if unknown.function == function => Some(&unknown.arguments),
            _ => None,
        }
    }

    /// Whether only the deployment can tell what this is. The items of a list or a map may still be holes.
    pub fn is_hole(&self) -> bool {
        !matches!(self.form, Form::Absent | Form::List(_) | Form::Map(_)) && self.known().is_none()
    }

    /// Whether the value is there, whatever its holes turn out to be.
    pub fn is_surely_set(&self) -> bool {
        match &self.form {
            Form::Absent => false,
            Form::Choice(choice) => {
                choice.cases.entries().len() > 1 && choice.cases.children().all(Self::is_surely_set)
            }
            _ => self.arguments_of(Unknown::NOT_SHOWN).is_none(),
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Form::List(items) = &self.form { items } else { &[] }
    }

    pub fn entries(&self) -> &[(SmolStr, Self)] {
        if let Form::Map(entries) = &self.form { entries } else { &[] }
    }

    /// A map's value for a key. Below a hole there is only the hole.
    pub fn get(&self, key: &str) -> &Self {
        match self.entries().binary_search_by(|(other, _)| other.as_str().cmp(key)) {
            Ok(found) => &self.entries()[found].1,
            Err(_) if self.is_hole() => self,
            Err(_) => &ABSENT,
        }
    }

    pub fn with(&self, key: &str, value: Self) -> Self {
        Self::map(self.entries().iter().filter(|(other, _)| other != key).cloned().chain([(key.into(), value)]))
    }

    /// Everything that is set at a database path such as `Replicas/*/Region`.
    pub fn select(&self, pattern: &str) -> Vec<&Self> {
        let mut found = vec![self];
        for segment in pattern.split('/').filter(|segment| !segment.is_empty()) {
            for value in std::mem::take(&mut found) {
                match segment.split_once('=') {
                    _ if value.is_hole() => found.push(value),
                    Some((field, wanted)) => {
                        found.extend(value.items().iter().filter(|item| item.get(field).known() == Some(wanted)));
                    }
                    None if segment == "*" => found.extend(value.items()),
                    None => found.push(value.get(segment)),
                }
            }
        }
        found.retain(|value| value.is_present());
        found
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (items, choice): (&[Self], _) = match &self.form {
            Form::List(items) | Form::Concat(items) => (items, None),
            Form::Unknown(unknown) => (&unknown.arguments, None),
            Form::Choice(choice) => (&[], Some([&choice.selector, &choice.cases])),
            _ => (&[], None),
        };
        items.iter().chain(self.entries().iter().map(|(_, value)| value)).chain(choice.into_iter().flatten())
    }

    pub fn map_children(&self, mut rewrite: impl FnMut(&Self) -> Self) -> Self {
        let rebuilt = match &self.form {
            Form::List(items) => Self::list(items.iter().map(rewrite)),
            Form::Map(entries) => Self::map(entries.iter().map(|(key, value)| (key.clone(), rewrite(value)))),
            Form::Concat(parts) => Self::new(Form::Concat(parts.iter().map(rewrite).collect())),
            Form::Choice(choice) => Self::choice(rewrite(&choice.selector), rewrite(&choice.cases)),
            Form::Unknown(call) => {
                Self::unknown(&call.function, call.arguments.iter().map(rewrite).collect::<Vec<_>>())
            }
            _ => return self.clone(),
        };
        Self { origins: self.origins.clone(), secrecy: self.secrecy, at: self.at, ..rebuilt }
    }

    /// A copy in which each part that `replacement` answers for is swapped.
    pub fn rewritten(&self, replacement: &impl Fn(&Self) -> Option<Self>) -> Self {
        let result = replacement(self).unwrap_or_else(|| self.map_children(|child| child.rewritten(replacement)));
        if let Form::Concat(parts) = &result.form { Self::concat(parts) } else { result }
    }

    /// Visits this value and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    pub fn calls_macro(&self) -> bool {
        self.any(&|part| part.entries().iter().any(|(key, _)| key == "Fn::Transform"))
    }

    pub fn references(&self) -> Vec<&Reference> {
        let mut found = Vec::new();
        self.walk(&mut |value| found.extend(value.as_reference()));
        found
    }

    pub fn refers_to(&self, id: &str) -> bool {
        self.any(&|value| value.as_reference().is_some_and(|reference| reference.resource == id))
    }

    /// Visits each value that is neither a list nor a map, with its path.
    pub fn leaves<'a>(&'a self, visit: &mut impl FnMut(&PropertyPath, &'a Self)) {
        self.leaves_below(&mut PropertyPath::default(), visit);
    }

    fn leaves_below<'a>(&'a self, path: &mut PropertyPath, visit: &mut impl FnMut(&PropertyPath, &'a Self)) {
        let mut descend = |step, child: &'a Self| {
            path.0.push(step);
            child.leaves_below(path, visit);
            path.0.pop();
        };
        match &self.form {
            Form::List(items) => items.iter().enumerate().for_each(|(index, item)| descend(Step::Index(index), item)),
            Form::Map(entries) => entries.iter().for_each(|(key, value)| descend(Step::Key(key.clone()), value)),
            _ => visit(path, self),
        }
    }
}
