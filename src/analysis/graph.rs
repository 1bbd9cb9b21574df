//! Who refers to whom, and how far a change reaches.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Analysis, Use};
use crate::behavior::Impact;
use crate::change::Update;
use crate::report::{Dependent, DependentKind};
use crate::template::{Id, PropertyPath, Stack, Value};

/// One reference, seen from its target.
#[derive(Debug, Clone)]
pub struct Link {
    /// The resource or output that holds the reference.
    pub holder: Id,
    pub path: PropertyPath,
    pub is_output: bool,
}

#[derive(Default)]
pub struct Graph(HashMap<Id, Vec<Link>>);

impl Graph {
    /// The links to the resources that `is_watched` picks.
    pub fn of(stack: &Stack, is_watched: impl Fn(&str) -> bool) -> Self {
        let mut graph = Self::default();
        let watched = |part: &Value| part.as_reference().is_some_and(|reference| is_watched(&reference.resource));
        let resources = stack.resources.values().map(|resource| (&resource.id, &resource.properties, false));
        let outputs = stack.outputs.iter().filter(|(id, output)| !id.contains('/') || output.export.is_present());
        for (holder, value, is_output) in resources.chain(outputs.map(|(id, output)| (id, &output.value, true))) {
            if value.any(&watched) {
                value.leaves(&mut |path, leaf| {
                    for reference in leaf.references().into_iter().filter(|reference| is_watched(&reference.resource)) {
                        graph.0.entry(reference.resource.clone()).or_default().push(Link {
                            holder: holder.clone(),
                            path: path.clone(),
                            is_output,
                        });
                    }
                });
            }
        }
        graph
    }

    /// Adds the links that only a change set tells of.
    pub fn with_causes(mut self, update: &Update) -> Self {
        for (id, change) in &update.changes {
            for edit in change.property_edits() {
                for cause in edit.upstream().filter(|cause| !edit.after.refers_to(&cause.resource)) {
                    self.0.entry(cause.resource.clone()).or_default().push(Link {
                        holder: id.clone(),
                        path: edit.path.clone(),
                        is_output: false,
                    });
                }
            }
        }
        self
    }

    pub fn users(&self, id: &str) -> &[Link] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }
}

impl Analysis<'_> {
    /// What the loss of a resource reaches, nearest first, up to `most`. It travels on through all that is replaced in turn.
    pub fn dependents(&self, id: &str, most: usize) -> Vec<Dependent> {
        let (mut found, mut queue) = (Vec::new(), VecDeque::from([id]));
        let mut seen = HashSet::from_iter([(id, false)]);
        while let Some(target) = queue.pop_front() {
            for link in self.new_users.users(self.new_id(target)).iter().chain(self.old_users.users(target)) {
                let holder = if link.is_output { &link.holder } else { self.old_id(&link.holder) };
                if found.len() >= most {
                    return found;
                }
                if seen.insert((holder, link.is_output)) {
                    let dependent = self.dependent(holder, link, (target != id).then_some(target));
                    if dependent.kind == DependentKind::Resource && dependent.impact.loses_old() {
                        queue.push_back(holder);
                    }
                    found.push(dependent);
                    if link.is_output {
                        found.extend(self.importers(holder).map(|user| outside(user, Some(holder))));
                    }
                }
            }
            found.extend(self.outside_users(target).map(|user| outside(user, (target != id).then_some(target))));
        }
        found
    }

    fn dependent(&self, id: &str, link: &Link, through: Option<&str>) -> Dependent {
        let (id_text, through) = (id.to_owned(), through.map(str::to_owned));
        if !link.is_output {
            let impact = self.update.impact_of(id).unwrap_or_default();
            return Dependent {
                id: id_text,
                kind: DependentKind::Resource,
                via: link.path.to_string(),
                impact,
                through,
            };
        }
        let (old, new) = (self.update.old.outputs.get(id), self.update.new.outputs.get(id));
        let impact = match (old, new) {
            (None, _) => Impact::Add,
            (_, None) => Impact::Remove,
            _ => Impact::Update,
        };
        let (kind, via) = match old.or(new).map(|output| &output.export).filter(|name| name.is_present()) {
            Some(name) => (DependentKind::Export, name.to_string()),
            None => (DependentKind::Output, "Value".to_owned()),
        };
        Dependent { id: id_text, kind, via, impact, through }
    }
}

fn outside(user: &Use, through: Option<&str>) -> Dependent {
    let id = if user.resource.is_empty() { user.stack.clone() } else { format!("{}/{}", user.stack, user.resource) };
    Dependent {
        id,
        kind: DependentKind::OtherStack,
        via: user.via.clone(),
        impact: Impact::Unknown,
        through: through.map(str::to_owned),
    }
}
