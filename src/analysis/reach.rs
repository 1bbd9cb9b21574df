//! How far the loss of a resource reaches. It travels on through all that is replaced in turn.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::graph::{Graph, Link};
use super::{Renames, Use, Uses};
use crate::change::Changes;
use crate::template::Stack;
use crate::value::{PropertyPath, Value};
use crate::words::{Impact, LogicalId};

/// Each pair is the old side and the new.
pub struct Reach<'a> {
    pub stacks: [&'a Stack; 2],
    pub users: [&'a Graph; 2],
    pub changes: &'a Changes,
    pub renames: &'a Renames<'a>,
    pub uses: &'a Uses,
}

/// Something that refers to a resource that goes.
pub struct Reached<'a> {
    pub kind: ReachedKind<'a>,
    /// What happens to it in turn.
    pub impact: Impact,
    /// The dependent that it refers to, where the reference is not direct.
    pub through: Option<&'a LogicalId>,
}

pub enum ReachedKind<'a> {
    Resource {
        id: &'a LogicalId,
        path: &'a PropertyPath,
    },
    Output {
        id: &'a LogicalId,
    },
    Export {
        id: &'a LogicalId,
        name: &'a Value,
    },
    OtherStack(&'a Use),
}

impl<'a> Reach<'a> {
    /// Nearest first, up to `most`.
    pub fn from(&self, start: &'a LogicalId, most: usize) -> Vec<Reached<'a>> {
        let mut found = Vec::new();
        let mut queue = VecDeque::from([start]);
        let mut seen = HashSet::from_iter([(start, false)]);
        while let Some(target) = queue.pop_front() {
            let through = (target != start).then_some(target);
            for link in self.links_to(target) {
                if found.len() >= most {
                    return found;
                }
                let id = if link.is_output {
                    &link.holder
                } else {
                    self.renames.old_id(&link.holder)
                };
                if !seen.insert((id, link.is_output)) {
                    continue;
                }
                if link.is_output {
                    found.push(self.output(id, through));
                    found.extend(
                        self.uses
                            .importers(id)
                            .iter()
                            .map(|user| outsider(user, Some(id))),
                    );
                    continue;
                }
                let impact = self
                    .changes
                    .get(id)
                    .map(|change| change.impact)
                    .unwrap_or_default();
                if impact.loses_old() {
                    queue.push_back(id);
                }
                found.push(Reached {
                    kind: ReachedKind::Resource {
                        id,
                        path: &link.path,
                    },
                    impact,
                    through,
                });
            }
            found.extend(
                self.uses
                    .of_resource(target)
                    .iter()
                    .map(|user| outsider(user, through)),
            );
        }
        found
    }

    fn links_to(&self, id: &'a LogicalId) -> impl Iterator<Item = &'a Link> + use<'a> {
        let [old, new] = self.users;
        new.users(self.renames.new_id(id))
            .iter()
            .chain(old.users(id))
    }

    fn output(&self, id: &'a LogicalId, through: Option<&'a LogicalId>) -> Reached<'a> {
        let [old, new] = self.stacks.map(|stack| stack.outputs.get(id));
        let impact = match (old, new) {
            (None, _) => Impact::Add,
            (_, None) => Impact::Remove,
            _ => Impact::Update,
        };
        let kind = match old.or(new) {
            Some(output) if output.export.is_present() => ReachedKind::Export {
                id,
                name: &output.export,
            },
            _ => ReachedKind::Output { id },
        };
        Reached {
            kind,
            impact,
            through,
        }
    }
}

fn outsider<'a>(user: &'a Use, through: Option<&'a LogicalId>) -> Reached<'a> {
    Reached {
        kind: ReachedKind::OtherStack(user),
        impact: Impact::Unknown,
        through,
    }
}
