//! The rows of a change set and of its nested ones, by logical ID.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use super::DescribedTypes;
use crate::change::order::DependencyOrder;
use crate::change::{ChangeSet, Doubt, Reason, ReplyRow, reply_value};
use crate::document::Place;
use crate::template::{Resource, Secrets, Stack, marked_properties};
use crate::value::{Reference, Value, secrecy};
use crate::words::{LogicalId, OrderedMap};

#[derive(Default)]
pub struct Rows<'a> {
    by_id: OrderedMap<LogicalId, PlacedRow<'a>>,
    /// Each set, with the nested stack that it is for.
    sets: Vec<(&'a ChangeSet, Option<LogicalId>)>,
}

pub struct PlacedRow<'a> {
    pub row: Cow<'a, ReplyRow>,
    pub set: &'a ChangeSet,
    /// The nested stack that the row's set is for.
    pub stack: Option<LogicalId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action<'a> {
    Add,
    Import,
    Remove,
    Modify,
    SyncWithActual,
    Other(&'a str),
}

impl Action<'_> {
    pub fn has_old(self) -> bool {
        !matches!(self, Self::Add | Self::Import)
    }

    pub fn has_new(self) -> bool {
        self != Self::Remove
    }
}

impl<'a> Rows<'a> {
    pub fn of(set: &'a ChangeSet) -> Self {
        let mut rows = Self::default();
        rows.add_set(set, None);
        rows
    }

    fn add_set(&mut self, set: &'a ChangeSet, stack: Option<LogicalId>) {
        self.sets.push((set, stack.clone()));
        for row in set.rows() {
            let id = LogicalId::inside(stack.as_ref(), row.id());
            if let Some(known) = self.by_id.get_mut(&id) {
                known.row.to_mut().absorb(row);
                continue;
            }
            let placed = PlacedRow {
                row: Cow::Borrowed(row),
                set,
                stack: stack.clone(),
            };
            self.by_id.insert(id.clone(), placed);
            if let Some(child) = set.child_of(row) {
                self.add_set(child, Some(id));
            }
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &LogicalId> {
        self.by_id.keys()
    }

    /// Each row after those of the resources that AWS names as its causes.
    pub fn in_order_of_causes(&self) -> impl Iterator<Item = (&LogicalId, &PlacedRow<'a>)> {
        let causes: Vec<_> = self
            .by_id
            .values()
            .map(|placed| self.causes_of(placed))
            .collect();
        let order = DependencyOrder::of(&causes).items.into_iter();
        order.filter_map(|index| self.by_id.get_index(index))
    }

    fn causes_of(&self, placed: &PlacedRow<'_>) -> Vec<usize> {
        let entities = placed
            .row
            .details()
            .filter_map(|detail| detail.causing_entity.as_deref());
        let references = entities.map(|entity| placed.reference_to(entity));
        references
            .filter_map(|reference| self.by_id.get_index_of(&reference.resource))
            .collect()
    }

    /// Whether the nearest nested stack around it that AWS lists has no set of its own.
    pub fn is_in_uninspected_stack(&self, id: &LogicalId) -> bool {
        let nearest = id
            .ancestors()
            .rev()
            .find_map(|stack| self.by_id.get(&stack));
        nearest.is_some_and(|stack| !stack.is_inspected())
    }

    /// Gives each side the listed resources that its template lacks.
    pub fn add_resources(&self, old: &mut Stack, new: &mut Stack, described: &DescribedTypes) {
        for (id, placed) in &self.by_id {
            let ReplyRow {
                before_context,
                after_context,
                ..
            } = &*placed.row;
            if placed.action().has_old() {
                placed.add_to(old, id, before_context.as_deref(), described);
            }
            if placed.action().has_new() {
                placed.add_to(new, id, after_context.as_deref(), described);
            }
        }
    }

    /// The sets that do not tell all. AWS's reasons may quote the stack's secrets.
    pub fn doubts(&self, secrets: impl FnOnce() -> Secrets) -> Vec<Doubt> {
        let secrets = LazyCell::new(secrets);
        let mut doubts = Vec::new();
        for (set, stack) in &self.sets {
            let mut reasons = Vec::new();
            if set.is_incomplete() {
                reasons.push(Reason::IncompleteReply);
            }
            if stack.is_some() && set.check_usable().is_err() {
                let cause = secrets.mask(&set.failure());
                reasons.push(Reason::UnusableNestedSet {
                    status: set.status().to_owned(),
                    cause,
                });
            }
            doubts.extend(reasons.into_iter().map(|reason| match stack {
                Some(id) => Doubt::of_part(id, &Place::default(), reason),
                None => Doubt::of_stack(reason),
            }));
        }
        doubts
    }
}

impl PlacedRow<'_> {
    pub fn action(&self) -> Action<'_> {
        match self.row.action.as_deref().unwrap_or("none") {
            "Add" => Action::Add,
            "Import" => Action::Import,
            "Remove" => Action::Remove,
            "Modify" => Action::Modify,
            "SyncWithActual" => Action::SyncWithActual,
            other => Action::Other(other),
        }
    }

    /// Reads a causing entity, which is `Resource` or `Resource.Attribute`.
    pub fn reference_to(&self, entity: &str) -> Reference {
        let (name, attribute) = match entity.split_once('.') {
            Some((name, attribute)) => (name, Some(attribute.into())),
            None => (entity, None),
        };
        Reference {
            resource: LogicalId::inside(self.stack.as_ref(), name),
            attribute,
        }
    }

    fn is_inspected(&self) -> bool {
        self.set.child_of(&self.row).is_some()
    }

    fn add_to(
        &self,
        stack: &mut Stack,
        id: &LogicalId,
        context: Option<&str>,
        described: &DescribedTypes,
    ) {
        let entry = stack.resources.entry(id.clone());
        let resource = Arc::make_mut(entry.or_insert_with(|| Arc::new(self.resource(id, context))));
        // The context has what a macro made of the resource.
        if context.is_some() && resource.properties.calls_macro() {
            let expanded = self.resource(id, context).properties;
            resource.properties = secrecy::marked_like(&expanded, &resource.properties);
        }
        if let Some(behavior) = described.get(&resource.kind) {
            resource.behavior = behavior;
        }
        resource.opened |= self.is_inspected();
    }

    /// The resource as a context shows it.
    fn resource(&self, id: &LogicalId, context: Option<&str>) -> Resource {
        let unseen = Resource::unseen(id.clone(), self.row.kind());
        let body = context.map(reply_value).unwrap_or_default();
        let properties = body.get("Properties");
        if body.entries().is_empty() || properties.is_hole() {
            return unseen;
        }
        let properties = Value::map(properties.entries().iter().cloned());
        Resource {
            properties: marked_properties(properties, unseen.behavior),
            attributes: body.with("Properties", Value::default()),
            ..unseen
        }
    }
}
