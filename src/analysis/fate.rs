//! Policy coverage: what becomes of an old resource that goes, under which policy, set where.

use super::Analysis;
use crate::behavior::overlay::MustBeEmptyRow;
use crate::behavior::{Impact, Subject};
use crate::change::Change;
use crate::report::{Fate, OldResource, PolicySource};
use crate::template::Resource;

pub const DELETION_POLICY: &str = "DeletionPolicy";
pub const REPLACE_POLICY: &str = "UpdateReplacePolicy";

/// Why an old resource cannot be deleted.
pub enum Obstacle {
    Protection(&'static str),
    Content(&'static MustBeEmptyRow),
}

/// One policy as a resource's own template sets it.
pub fn policy_of(resource: &Resource, policy: &'static str) -> OldResource {
    let written = resource.attributes.get(policy);
    let default = || {
        let applies =
            |row: &&crate::behavior::overlay::PolicyRow| Subject::of(resource).meets(&row.when, "") == Some(true);
        let row = resource.behavior.overlay.policy.iter().find(applies).filter(|_| policy == DELETION_POLICY);
        row.and_then(|row| row.default_deletion.as_deref()).unwrap_or("Delete")
    };
    let (value, from) = match written.known() {
        Some(_) => (written.to_string(), PolicySource::Template),
        None if written.is_present() => ("unknown".to_owned(), PolicySource::NotSeen),
        None => (default().to_owned(), PolicySource::Default),
    };
    OldResource { fate: fate_under(written.known().unwrap_or(&value), resource), policy: policy.into(), value, from }
}

fn fate_under(value: &str, resource: &Resource) -> Fate {
    match value {
        "Retain" | "RetainExceptOnCreate" => Fate::Retained,
        "Snapshot" if resource.supports_snapshots() => Fate::Snapshotted,
        "Snapshot" | "Delete" => Fate::Deleted,
        _ => Fate::Unknown,
    }
}

impl Analysis<'_> {
    /// `None` if the old resource stays.
    pub fn fate(&self, change: &Change) -> Option<OldResource> {
        let old = change.outgoing()?;
        let mut ancestors = old.id.match_indices('/').filter_map(|(end, _)| self.update.changes.get(&old.id[..end]));
        let kept_with = |parent: &Change| {
            Some(policy_of(parent.outgoing()?, DELETION_POLICY)).filter(|policy| policy.fate == Fate::Retained)
        };
        if let Some(policy) = ancestors.find_map(kept_with) {
            return Some(OldResource { from: PolicySource::NestedStack, ..policy });
        }
        let written = match (change.impact, &change.new) {
            (Impact::Remove, _) | (_, None) => policy_of(old, DELETION_POLICY),
            // AWS does not document which side counts when the policy changes in the same update.
            (_, Some(new)) => {
                std::cmp::min_by_key(policy_of(new, REPLACE_POLICY), policy_of(old, REPLACE_POLICY), |policy| {
                    policy.fate
                })
            }
        };
        let in_force = match change.policy_action.as_deref().map(|action| action.trim_start_matches("ReplaceAnd")) {
            Some(value) if fate_under(value, old) != written.fate => OldResource {
                fate: fate_under(value, old),
                value: value.to_owned(),
                from: PolicySource::ChangeSet,
                ..written
            },
            _ => written,
        };
        Some(match old.behavior.overlay.final_snapshot.iter().find(|row| old.get(&row.path).is_surely_set()) {
            Some(row) if in_force.fate == Fate::Deleted => OldResource {
                fate: Fate::Snapshotted,
                policy: row.path.clone(),
                value: "set".into(),
                from: PolicySource::Template,
            },
            _ => in_force,
        })
    }

    pub fn is_retained(&self, change: &Change) -> bool {
        self.fate(change).is_some_and(|old| old.fate == Fate::Retained)
    }

    /// What stops the deletion of an old resource, apart from other stacks.
    pub fn obstacle(&self, old: &Resource) -> Option<Obstacle> {
        let is_emptied_by = |kind: &str| {
            let is_emptier = |id: &str| self.update.old.resources.get(id).is_some_and(|user| user.kind == kind);
            // Without templates there are no links, only the rows of the change set.
            self.old_users.users(&old.id).iter().any(|link| is_emptier(&link.holder))
                || !self.update.has_templates && self.update.changes.keys().any(|id| is_emptier(id))
        };
        let applies = |row: &&MustBeEmptyRow| {
            Subject::of(old).meets(&row.when, "") == Some(true) && !row.emptied_by.as_deref().is_some_and(is_emptied_by)
        };
        old.protection()
            .map(Obstacle::Protection)
            .or_else(|| old.behavior.overlay.must_be_empty.iter().find(applies).map(Obstacle::Content))
    }

    /// Which policy is in force, and what is wrong with the ones that are set.
    pub fn policy_in_words(&self, change: &Change) -> Option<String> {
        let (old, fate) = (change.outgoing()?, self.fate(change)?);
        let (policy, value, noun) = (&fate.policy, &fate.value, old.noun());
        let outcome = match fate.fate {
            Fate::Deleted if self.obstacle(old).is_some() => "is due to be deleted",
            Fate::Deleted => "is deleted",
            Fate::Retained => "stays, outside the stack",
            Fate::Snapshotted => "is deleted after a final snapshot",
            Fate::Unknown => "may be deleted",
        };
        let setting = match fate.from {
            PolicySource::Default if value == "Delete" => format!("{policy} is not set"),
            PolicySource::Default => format!("{policy} is not set and defaults to {value} for this type"),
            PolicySource::Template if change.impact == Impact::Remove => format!("The deployed {policy} is {value}"),
            PolicySource::Template => format!("{policy} is {value}"),
            PolicySource::ChangeSet => format!("AWS's reply gives {value} as the {policy}"),
            PolicySource::NestedStack => format!("Its nested stack's {policy} is {value}"),
            PolicySource::NotSeen => format!("{policy} cannot be seen"),
        };
        let mut sentences = vec![format!("{setting}, so the old {noun} {outcome}.")];
        if fate.fate > Fate::Unknown && self.update.old_is_from_git {
            sentences.push("That holds only if the old revision was really deployed.".into());
        }
        if fate.fate == Fate::Deleted {
            sentences.extend(self.policy_mistakes(old, &fate));
        }
        Some(sentences.join(" "))
    }

    fn policy_mistakes(&self, old: &Resource, fate: &OldResource) -> Vec<String> {
        let (own, other, event) = match fate.policy == DELETION_POLICY {
            true => (DELETION_POLICY, REPLACE_POLICY, "removals or renames"),
            false => (REPLACE_POLICY, DELETION_POLICY, "replacements"),
        };
        let keeping = |resource: Option<&Resource>, policy| {
            Some(policy_of(resource?, policy))
                .filter(|set| set.fate > Fate::Unknown && set.from == PolicySource::Template)
        };
        let successor = self.successor(&old.id);
        let mistakes = [
            (fate.value == "Snapshot").then(|| format!("{} has no snapshots, so Snapshot means Delete.", old.kind)),
            keeping(Some(old), other)
                .or(keeping(successor, other))
                .map(|set| format!("{other}: {} does not apply to {event}.", set.value)),
            keeping(successor, own)
                .map(|set| format!("{own}: {} comes with this same update, too late to rely on.", set.value)),
            (own == REPLACE_POLICY && successor.is_some_and(|new| new.attributes.get("UpdatePolicy").is_surely_set()))
                .then(|| "UpdatePolicy only steers rollouts and upgrades; it is not UpdateReplacePolicy.".to_owned()),
        ];
        mistakes.into_iter().flatten().collect()
    }
}
