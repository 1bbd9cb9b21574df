//! Logical-ID renames. AWS shows one as an unrelated Remove and Add, so evidence pairs them.

mod evidence;
mod matcher;
mod moves;
mod pool;

use foldhash::{HashMap, HashSet};

pub use evidence::Evidence;
pub use moves::moves_between;

use super::graph::Graph;
use crate::change::{Doubt, Update};
use crate::template::Resource;
use crate::words::{Impact, LogicalId};
use matcher::Matcher;
use pool::Pool;

/// A removed and an added resource that are the same thing.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub old: &'a Resource,
    pub new: &'a Resource,
    /// The other stack that `new` is in, if any.
    pub to_stack: Option<&'a str>,
    pub evidence: Evidence,
}

pub struct Renames<'a> {
    pub all: Vec<Pairing<'a>>,
    /// Positions in `all`, by each ID that is one of this stack's.
    positions: HashMap<&'a LogicalId, usize>,
}

impl Pairing<'_> {
    /// The new ID, which is `stack/LogicalId` in another stack.
    pub fn destination(&self) -> String {
        match self.to_stack {
            Some(stack) => format!("{stack}/{}", self.new.id),
            None => self.new.id.to_string(),
        }
    }
}

impl<'a> Renames<'a> {
    pub fn new(all: Vec<Pairing<'a>>) -> Self {
        let mut positions = HashMap::default();
        for (position, rename) in all.iter().enumerate() {
            positions.insert(&rename.old.id, position);
            if rename.to_stack.is_none() {
                positions.insert(&rename.new.id, position);
            }
        }
        Self { all, positions }
    }

    /// The rename that has this old or new ID.
    pub fn of(&self, id: &LogicalId) -> Option<&Pairing<'a>> {
        self.positions.get(id).map(|&position| &self.all[position])
    }

    pub fn old_id<'s>(&self, id: &'s LogicalId) -> &'s LogicalId
    where
        'a: 's,
    {
        self.of(id).map_or(id, |rename| &rename.old.id)
    }

    /// The ID in this stack afterwards.
    pub fn new_id<'s>(&self, id: &'s LogicalId) -> &'s LogicalId
    where
        'a: 's,
    {
        let within_stack = self.of(id).filter(|rename| rename.to_stack.is_none());
        within_stack.map_or(id, |rename| &rename.new.id)
    }

    /// Whether it is renamed, and not just along with its nested stack.
    pub fn has_own_new_id(&self, id: &LogicalId) -> bool {
        self.of(id).is_some() && id.parent().is_none_or(|parent| self.of(&parent).is_none())
    }
}

/// The renames inside one stack, and the types that had too many candidates to try.
pub(super) fn within<'a>(
    update: &'a Update,
    [old_users, new_users]: [&Graph; 2],
) -> (Vec<Pairing<'a>>, Vec<Doubt>) {
    let leaving = unpaired(update, Impact::Remove, &[]);
    let joining = unpaired(update, Impact::Add, &[]);
    let old = Pool::new(leaving, update.old_stack(), old_users);
    Matcher::pair(old, Pool::new(joining, update.new_stack(), new_users))
}

/// The resources that come or go, and are no part of these renames.
fn unpaired<'a>(update: &'a Update, impact: Impact, renames: &[Pairing<'_>]) -> Vec<&'a Resource> {
    let paired: HashSet<_> = renames
        .iter()
        .flat_map(|rename| [&rename.old.id, &rename.new.id])
        .collect();
    let changes = update.changes.values();
    changes
        .filter(|change| change.impact == impact && change.both().is_none())
        .map(|change| change.resource())
        // Tools put a hash in the IDs of versions and deployments, so those come and go on purpose.
        .filter(|resource| !resource.behavior.is_routine() && !paired.contains(&resource.id))
        .collect()
}
