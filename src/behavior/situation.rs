//! What a row's conditions are asked about: a resource before and after, and the stack around it.

use std::cell::RefCell;

use foldhash::HashMap;

use super::Behavior;
use super::overlay::OfType;
use crate::value::{Hole, Reference, Value};
use crate::words::text::{cut, cut_last};
use crate::words::{LogicalId, Truth};

/// One side of a resource, as far as rows can see it.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub properties: &'a Value,
    /// The policies, the metadata, and whatever else stands beside `Properties`.
    pub attributes: &'a Value,
}

/// A resource before and after. A side on which it does not exist is `None`.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub id: &'a LogicalId,
    pub kind: &'a str,
    pub old: Option<Body<'a>>,
    pub new: Option<Body<'a>>,
    pub is_replaced: Truth,
}

/// The other resources of the stack.
pub trait Neighbors {
    fn region(&self) -> Option<&str>;

    /// Whether every resource is known, so that finding none proves that there is none.
    fn are_all_known(&self) -> bool;

    fn resource(&self, id: &LogicalId) -> Option<Versions<'_>>;

    /// Those that refer to a resource, before or after.
    fn users_of(&self, id: &LogicalId) -> Vec<Versions<'_>>;

    fn of_type(&self, kind: &str) -> Vec<Versions<'_>>;

    /// Whether a reference in the value gives something new.
    fn renews(&self, value: &Value) -> Truth;

    /// Whether CloudFormation finishes `earlier` before it starts on `later`.
    fn orders(&self, earlier: &LogicalId, later: &LogicalId) -> bool;
}

/// What the stack's policies allow.
pub trait Rights {
    fn allows(&self, moment: Moment, role: &LogicalId, action: &str, on: &Value) -> Truth;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Before,
    After,
}

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub resource: Versions<'a>,
    pub neighbors: Option<&'a dyn Neighbors>,
    /// The paths of the row that is being asked.
    pub row_paths: &'a [String],
    /// An old and a new list item, inside which paths are read.
    pub items: Option<[&'a Value; 2]>,
    pub answers: Option<&'a Answers>,
    pub rights: Option<&'a dyn Rights>,
    /// `Before` takes every old side for the new one too.
    pub moment: Moment,
}

/// What has been asked of other resources. Many rules of one group would each ask it the same.
#[derive(Default)]
pub struct Answers(RefCell<HashMap<(*const OfType, LogicalId), Truth>>);

impl Answers {
    pub(super) fn recall(
        &self,
        question: &OfType,
        about: &LogicalId,
        ask: impl FnOnce() -> Truth,
    ) -> Truth {
        let key = (std::ptr::from_ref(question), about.clone());
        *self.0.borrow_mut().entry(key).or_insert_with(ask)
    }
}

impl<'a> Body<'a> {
    /// Everything that is set at a database path.
    pub fn select(self, path: &str) -> Vec<&'a Value> {
        if is_attribute(path) {
            self.attributes.select(path)
        } else {
            self.properties.select(path)
        }
    }

    /// False for a resource that a change set lists without its values.
    pub fn is_seen(self) -> bool {
        !self.properties.is(&Hole::NotShown)
    }
}

impl<'a> Versions<'a> {
    pub fn at(self, moment: Moment) -> Option<Body<'a>> {
        match moment {
            Moment::Before => self.old,
            Moment::After => self.new,
        }
    }
}

impl<'a> Situation<'a> {
    pub fn of(resource: Versions<'a>) -> Self {
        Self {
            resource,
            neighbors: None,
            row_paths: &[],
            items: None,
            answers: None,
            rights: None,
            moment: Moment::After,
        }
    }

    pub fn knowing(self, rights: &'a dyn Rights) -> Self {
        Self {
            rights: Some(rights),
            ..self
        }
    }

    /// As if the update changed nothing.
    pub fn before(self) -> Self {
        let moment = Moment::Before;
        Self { moment, ..self }.about(self.resource)
    }

    /// The same stack at the same moment, around another resource.
    pub fn about(self, other: Versions<'a>) -> Self {
        let resource = match self.moment {
            Moment::After => other,
            Moment::Before => Versions {
                new: other.old,
                is_replaced: Truth::No,
                ..other
            },
        };
        Self {
            resource,
            row_paths: &[],
            items: None,
            answers: None,
            ..self
        }
    }

    pub fn among(self, neighbors: &'a dyn Neighbors) -> Self {
        Self {
            neighbors: Some(neighbors),
            ..self
        }
    }

    /// Only for a finished update, whose answers no longer change.
    pub fn remembering(self, answers: &'a Answers) -> Self {
        Self {
            answers: Some(answers),
            ..self
        }
    }

    pub fn for_row(self, row_paths: &'a [String]) -> Self {
        Self { row_paths, ..self }
    }

    pub fn inside(self, items: [&'a Value; 2]) -> Self {
        Self {
            items: Some(items),
            ..self
        }
    }

    pub fn old_values(&self, path: &str) -> Vec<&'a Value> {
        self.values(Moment::Before, path)
    }

    pub fn new_values(&self, path: &str) -> Vec<&'a Value> {
        self.values(Moment::After, path)
    }

    /// `A>B` is the path `B` of what `A` refers to.
    fn values(&self, side: Moment, path: &str) -> Vec<&'a Value> {
        if let Some((link, rest)) = cut(path, b'>') {
            return self
                .targets_with(side, link, rest)
                .flat_map(|target| self.about(target).values(side, rest))
                .collect();
        }
        let item = self.items.map(|[old, new]| match side {
            Moment::Before => old,
            Moment::After => new,
        });
        select(self.resource.at(side), item, path)
    }

    /// The resources of the stack that the values at a path refer to. `Ref` is this one.
    pub fn targets(&self, side: Moment, path: &str) -> Vec<Versions<'a>> {
        if path == "Ref" {
            return vec![self.resource];
        }
        let references = self.values(side, path).into_iter();
        references
            .flat_map(Value::references)
            .filter_map(|reference| self.target_of(reference, side))
            .collect()
    }

    /// Those of a type that has the path. A `FunctionName` may also refer to an alias, for one.
    fn targets_with(
        &self,
        side: Moment,
        link: &str,
        path: &str,
    ) -> impl Iterator<Item = Versions<'a>> {
        let property = path.split(['/', '>']).next().unwrap_or_default();
        self.targets(side, link).into_iter().filter(move |target| {
            let behavior = Behavior::of(target.kind);
            behavior.is_custom || behavior.schema.has_property(property) || is_attribute(property)
        })
    }

    /// An attribute such as a subnet's `VpcId` only passes on what its property names.
    fn target_of(&self, reference: &Reference, side: Moment) -> Option<Versions<'a>> {
        let target = self.neighbors?.resource(&reference.resource)?;
        let property = reference.attribute.as_ref().zip(target.at(side));
        match property.and_then(|(name, body)| body.properties.get(name).target()) {
            Some(passed_on) => self.neighbors?.resource(passed_on),
            None => Some(target),
        }
    }

    /// Whether a path goes through something that is no resource of the stack, before and after.
    pub fn leads_outside(&self, path: &str) -> bool {
        cut_last(path, b'>').is_some_and(|(link, rest)| {
            let sides = [Moment::Before, Moment::After];
            sides
                .iter()
                .all(|&side| self.targets_with(side, link, rest).next().is_none())
        })
    }

    pub fn old_value(&self, path: &str) -> &'a Value {
        self.old_values(path)
            .first()
            .copied()
            .unwrap_or(Value::absent())
    }

    pub fn new_value(&self, path: &str) -> &'a Value {
        self.new_values(path)
            .first()
            .copied()
            .unwrap_or(Value::absent())
    }

    pub fn differs_at(&self, path: &str) -> bool {
        self.old_values(path) != self.new_values(path)
    }

    pub fn is_seen(&self) -> bool {
        self.resource.new.is_none_or(Body::is_seen)
    }
}

fn is_attribute(path: &str) -> bool {
    path.starts_with("UpdatePolicy") || path.starts_with("CreationPolicy")
}

/// A path is read inside the item, unless it starts with a slash.
fn select<'a>(body: Option<Body<'a>>, item: Option<&'a Value>, path: &str) -> Vec<&'a Value> {
    match (item, path.strip_prefix('/')) {
        (Some(item), None) => item.select(path),
        (_, from_resource) => {
            let path = from_resource.unwrap_or(path);
            body.map(|body| body.select(path)).unwrap_or_default()
        }
    }
}
