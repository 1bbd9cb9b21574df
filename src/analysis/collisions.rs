//! Where a new resource claims what an old one still holds. CloudFormation creates first and deletes last.

use foldhash::{HashMap, HashSet};

use super::{Analysis, Claim, claims_of};
use crate::behavior::Impact;
use crate::change::{Change, Relation};
use crate::template::Resource;

pub struct Collision<'a> {
    pub claimant: &'a Change,
    pub holder: &'a Resource,
    pub claim: Claim<'a>,
}

impl Collision<'_> {
    /// Whether the new resource takes the slot over, and is not refused.
    pub fn is_takeover(&self) -> bool {
        self.claim.row.is_some_and(|row| row.cleanup)
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn find_collisions(&mut self) {
        let update = self.update;
        let wanted: Vec<_> = self
            .changes()
            .map(|change| (change, self.new_claims(change)))
            .filter(|(_, claims)| !claims.is_empty())
            .collect();
        let spaces: HashSet<&str> = wanted.iter().flat_map(|(_, claims)| claims).map(|claim| claim.space).collect();
        let competes = |resource: &&Resource| {
            spaces.contains(resource.kind.as_str())
                || resource
                    .behavior
                    .overlay
                    .key
                    .iter()
                    .any(|row| row.space.as_deref().is_some_and(|space| spaces.contains(space)))
        };
        let mut held: HashMap<_, Vec<_>> = HashMap::default();
        for holder in update.old.resources.values().filter(competes) {
            for claim in claims_of(holder, &update.old) {
                held.entry((claim.space, claim.key.clone())).or_default().push((holder, claim));
            }
        }
        for (claimant, claims) in wanted {
            let collision = claims.into_iter().find_map(|claim| {
                let rivals = held
                    .get(&(claim.space, claim.key.clone()))?
                    .iter()
                    .filter(|(holder, held)| claim.overlaps(held) && self.clash(claimant, &claim, holder, held));
                let (holder, _) = rivals.max_by_key(|(holder, _)| holder.id == self.old_id(claimant.id()))?;
                Some(Collision { claimant, holder, claim })
            });
            match collision {
                Some(collision) => {
                    if !collision.is_takeover()
                        && !collision.claim.is_guess
                        && collision.holder.id == self.old_id(claimant.id())
                    {
                        self.collided.insert(collision.holder.id.clone());
                    }
                    self.collisions.push(collision);
                }
                None => self.note_undecided_key(claimant),
            }
        }
    }

    /// The claims that a change makes anew. One that refers to a new resource can meet no old one.
    fn new_claims(&self, change: &'a Change) -> Vec<Claim<'a>> {
        let Some(new) = change.new.as_ref().filter(|_| !change.changes_type()) else { return Vec::new() };
        let mut claims = match (change.impact, &change.old) {
            (Impact::Add, None) | (Impact::Replace | Impact::MayReplace, _) => claims_of(new, &self.update.new),
            (Impact::Update | Impact::Interruption, Some(old))
                if new.behavior.overlay.key.iter().any(|row| row.in_place || row.cleanup) =>
            {
                let had = claims_of(old, &self.update.old);
                let is_fresh =
                    |claim: &Claim<'_>| had.iter().all(|old| (old.space, &old.key) != (claim.space, &claim.key));
                claims_of(new, &self.update.new)
                    .into_iter()
                    .filter(|claim| claim.row.is_some_and(|row| row.in_place || row.cleanup) && is_fresh(claim))
                    .collect()
            }
            _ => Vec::new(),
        };
        claims.retain(|claim| {
            !claim.key.iter().chain(&claim.ranges).any(|value| self.update.comparer().refers_to_moved(value))
        });
        claims
    }

    fn clash(&self, claimant: &Change, claim: &Claim<'_>, holder: &Resource, held: &Claim<'_>) -> bool {
        let new = claimant.resource();
        let holder_goes = self.update.changes.get(&holder.id).is_some_and(|change| change.outgoing().is_some());
        let is_elsewhere = || claim.differs != held.differs || self.update.comparer().refers_to_moved(&claim.differs);
        let is_self = holder.id == new.id;
        // Two resources with undecided conditions may be alternatives.
        let may_be_alternatives = !holder_goes && (new.condition.is_some() || holder.condition.is_some());
        // An update that gives the key up runs first when the claimant depends on it.
        let waits_for_holder =
            !holder_goes && new.depends_on.contains(&holder.id) && self.update.changes.contains_key(&holder.id);
        // AWS can see a new name where the templates show none: behind a NoEcho parameter, for one.
        let is_renamed_unseen = |path: &&str| claimant.edit_at(path).is_some() && holder.get(path) == new.get(path);
        !(is_self && claim.paths.iter().any(is_renamed_unseen))
            && (!claim.differs.is_present() || is_elsewhere())
            && (holder_goes || !claim.row.is_some_and(|row| row.cleanup))
            && !(is_self && new.behavior.schema.deletes_first)
            && !(may_be_alternatives || waits_for_holder)
    }

    fn note_undecided_key(&mut self, change: &Change) {
        let Some((old, new)) = self.update.old.resources.get(self.old_id(change.id())).zip(change.new.as_ref()) else {
            return;
        };
        let (comparer, held) = (self.update.comparer(), claims_of(old, &self.update.old));
        let may_be_held = |claim: &Claim<'_>| {
            let worst =
                |old: &Claim<'_>| old.key.iter().zip(&claim.key).map(|(old, new)| comparer.relation(old, new)).max();
            held.iter().any(|old| old.space == claim.space && worst(old) == Some(Relation::MayDiffer))
        };
        if let Some(claim) = claims_of(new, &self.update.new).into_iter().find(may_be_held) {
            self.unknowns.push(format!(
                "whether the {} of {} collides with the deployed one depends on a value that is not known",
                claim.what(),
                new.id
            ));
        }
    }
}
