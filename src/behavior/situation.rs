//! What a row's conditions are asked about: a resource before and after, and the stack around it.

use std::cell::RefCell;

use foldhash::HashMap;

use super::overlay::OfType;
use crate::value::{Hole, Value};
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
        if path.starts_with("UpdatePolicy") {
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

impl<'a> Situation<'a> {
    pub fn of(resource: Versions<'a>) -> Self {
        Self {
            resource,
            neighbors: None,
            row_paths: &[],
            items: None,
            answers: None,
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
        select(self.resource.old, self.items.map(|[old, _]| old), path)
    }

    pub fn new_values(&self, path: &str) -> Vec<&'a Value> {
        select(self.resource.new, self.items.map(|[_, new]| new), path)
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
