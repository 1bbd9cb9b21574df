//! What follows from an update's changes: renames, dependents, collisions, and the fate of each old resource.

mod causes;
mod claims;
mod collisions;
mod consumers;
mod exposure;
mod fate;
mod graph;
mod out_of_sight;
mod renames;
mod stack_policy;
mod surroundings;

use foldhash::HashMap;

pub use causes::Step;
pub use claims::{Claim, claims_of};
pub use collisions::Collision;
pub use consumers::Consumers;

pub use fate::{DELETION_POLICY, Obstacle, REPLACE_POLICY, policy_of};
pub use graph::{Graph, Link};
pub use renames::pair_across_stacks;
pub use stack_policy::StackPolicy;
pub use surroundings::{Needs, Surroundings, Use, Used, Validation};

use crate::change::{Change, Edit, Update};
use crate::config::StackSettings;
use crate::report::{Rename, Source};
use crate::template::{Id, Resource};

/// One update with all that the rules ask about it.
pub struct Analysis<'a> {
    pub update: &'a Update,
    pub settings: &'a StackSettings,
    pub surroundings: Surroundings,
    /// Who refers to the resources that come, go or are replaced, before and after.
    pub old_users: Graph,
    pub new_users: Graph,
    pub renames: Vec<Rename>,
    pub collisions: Vec<Collision<'a>>,
    /// Positions in `renames`, by the old ID and by the new.
    rename_index: HashMap<Id, usize>,
    /// The resources that a certain collision keeps in place.
    collided: foldhash::HashSet<Id>,
    /// For each change: the edit that decides it, and the position of the change that causes that.
    steps: Vec<(Option<&'a Edit>, Option<usize>)>,
    /// Where a resource went that moved to another stack.
    pub moved: HashMap<Id, Resource>,
    pub unknowns: Vec<String>,
}

/// Data that a resource holds.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub noun: &'a str,
    pub holds: &'a str,
    pub is_soft: bool,
}

impl<'a> Analysis<'a> {
    pub fn new(update: &'a Update, settings: &'a StackSettings, surroundings: &Surroundings) -> Self {
        let is_watched = |id: &str| update.source == Source::Audit || update.changes.contains_key(id);
        let mut analysis = Self {
            update,
            settings,
            surroundings: surroundings.clone(),
            old_users: Graph::of(&update.old, is_watched),
            new_users: Graph::of(&update.new, is_watched).with_causes(update),
            renames: Vec::new(),
            collisions: Vec::new(),
            rename_index: HashMap::default(),
            collided: Default::default(),
            steps: Vec::new(),
            moved: HashMap::default(),
            unknowns: Vec::new(),
        };
        analysis.find_renames();
        analysis.find_steps();
        analysis.find_collisions();
        analysis
    }

    pub fn changes(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.update.changes.values()
    }

    /// Each change whose old resource goes, with that resource.
    pub fn outgoing(&self) -> impl Iterator<Item = (&'a Change, &'a Resource)> + use<'a> {
        self.changes().filter_map(|change| Some((change, change.outgoing()?)))
    }

    /// The rename that has this old or new ID.
    pub fn rename_of(&self, id: &str) -> Option<&Rename> {
        self.rename_index.get(id).map(|&index| &self.renames[index])
    }

    /// The ID under which findings about a resource are filed: the old one, if it is renamed.
    pub fn old_id<'s>(&'s self, id: &'s str) -> &'s str {
        self.rename_of(id).map_or(id, |rename| &rename.from)
    }

    fn new_id<'s>(&'s self, id: &'s str) -> &'s str {
        self.rename_of(id).map_or(id, |rename| &rename.to)
    }

    /// What takes an old resource's place.
    pub fn successor(&self, id: &str) -> Option<&Resource> {
        self.moved.get(id).or(self.update.new.resources.get(self.new_id(id))).filter(|_| {
            self.rename_of(id).is_some() || self.update.impact_of(id) != Some(crate::behavior::Impact::Remove)
        })
    }

    /// Whether the update fails on this resource's name before its old self is touched.
    pub fn is_kept_by_collision(&self, id: &str) -> bool {
        self.collided.contains(id)
    }

    pub fn data(&self, resource: &Resource) -> Option<Data<'a>> {
        let configured =
            self.settings.holds(&resource.kind).map(|holds| Data { noun: "resource", holds, is_soft: false });
        configured.or_else(|| {
            resource.data().map(|row| Data {
                noun: &row.noun,
                holds: row.holds.as_deref().unwrap_or_default(),
                is_soft: row.soft,
            })
        })
    }
}
