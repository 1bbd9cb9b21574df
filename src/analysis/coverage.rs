//! Policy coverage: what becomes of an old resource that goes, under which policy, set where.

use std::fmt;

use super::Analysis;
use crate::behavior::overlay::{MustBeEmptyRow, PolicyValue, ProtectionRow};
use crate::change::ResourceChange;
use crate::template::Resource;
use crate::value::Value;
use crate::words::{Fate, Impact};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Policy {
    Deletion,
    UpdateReplace,
}

/// What becomes of an old resource, and why.
#[derive(Clone, Copy)]
pub struct Coverage<'a> {
    pub fate: Fate,
    pub policy: Policy,
    pub setting: Setting<'a>,
}

/// Where the value that is in force comes from.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    Written(&'a Value),
    Default(PolicyValue),
    /// No template was given, or the value depends on something unknown.
    NotSeen,
    OfChangeSet(&'a str),
    /// The nested stack that holds the resource is retained.
    OfNestedStack(&'a Value),
    /// This property of the resource asks for a snapshot, whatever the policy.
    FinalSnapshot(&'static str),
}

/// Why a policy that is set does not keep the resource.
pub enum PolicyMistake<'a> {
    TypeHasNoSnapshots,
    OtherPolicy(Coverage<'a>),
    SetTooLate(Coverage<'a>),
    UpdatePolicyInstead,
}

/// Why an old resource cannot be deleted.
pub enum Obstacle {
    Protection(&'static ProtectionRow),
    Content(&'static MustBeEmptyRow),
}

impl Policy {
    pub const BOTH: [Self; 2] = [Self::Deletion, Self::UpdateReplace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Deletion => "DeletionPolicy",
            Self::UpdateReplace => "UpdateReplacePolicy",
        }
    }

    /// The policy that a change falls under.
    pub fn for_change(change: &ResourceChange) -> Self {
        if change.impact == Impact::Remove {
            Self::Deletion
        } else {
            Self::UpdateReplace
        }
    }

    /// The value that keeps this type's data at the least cost.
    pub fn keeping_value(resource: &Resource) -> PolicyValue {
        if resource.behavior.supports_snapshots() {
            PolicyValue::Snapshot
        } else {
            PolicyValue::Retain
        }
    }

    pub fn allowed_values(self) -> &'static [PolicyValue] {
        match self {
            Self::Deletion => &PolicyValue::ALL,
            Self::UpdateReplace => &[
                PolicyValue::Delete,
                PolicyValue::Retain,
                PolicyValue::Snapshot,
            ],
        }
    }

    pub fn written_on(self, resource: &Resource) -> &Value {
        resource.attributes.get(self.name())
    }

    /// This policy as a resource's own template sets it.
    pub fn of(self, resource: &Resource) -> Coverage<'_> {
        let written = self.written_on(resource);
        let setting = match written.known() {
            Some(_) => Setting::Written(written),
            None if written.is_present() => Setting::NotSeen,
            None => Setting::Default(self.default_for(resource)),
        };
        Coverage::new(self, setting, resource)
    }

    fn default_for(self, resource: &Resource) -> PolicyValue {
        let mut rows = resource.behavior.overlay.policy.iter();
        match rows.find(|row| resource.situation().meets(&row.when, "").is_yes()) {
            Some(row) if self == Self::Deletion => {
                row.default_deletion.unwrap_or(PolicyValue::Delete)
            }
            _ => PolicyValue::Delete,
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Deletion => Self::UpdateReplace,
            Self::UpdateReplace => Self::Deletion,
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Setting<'_> {
    /// `None` for one that is not seen, or that CloudFormation does not have.
    pub fn value(&self) -> Option<PolicyValue> {
        match self {
            Self::Written(value) | Self::OfNestedStack(value) => PolicyValue::named(value.known()?),
            Self::OfChangeSet(name) => PolicyValue::named(name),
            Self::Default(value) => Some(*value),
            Self::NotSeen | Self::FinalSnapshot(_) => None,
        }
    }
}

/// These words go into stored fingerprints, so they cannot change.
impl fmt::Display for Setting<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Written(value) | Self::OfNestedStack(value) => value.fmt(out),
            Self::Default(value) => value.fmt(out),
            Self::OfChangeSet(name) => out.write_str(name),
            Self::NotSeen => out.write_str("unknown"),
            Self::FinalSnapshot(_) => out.write_str("set"),
        }
    }
}

impl<'a> Coverage<'a> {
    fn new(policy: Policy, setting: Setting<'a>, resource: &Resource) -> Self {
        let fate = match setting.value() {
            Some(PolicyValue::Retain | PolicyValue::RetainExceptOnCreate) => Fate::Retained,
            Some(PolicyValue::Snapshot) if resource.behavior.supports_snapshots() => {
                Fate::Snapshotted
            }
            Some(PolicyValue::Snapshot | PolicyValue::Delete) => Fate::Deleted,
            None => Fate::Unknown,
        };
        Self {
            fate,
            policy,
            setting,
        }
    }

    /// Itself, if it is written out and keeps the data.
    fn if_keeping(self) -> Option<Self> {
        (self.fate.keeps_data() && matches!(self.setting, Setting::Written(_))).then_some(self)
    }
}

impl<'a> Analysis<'a> {
    /// `None` if the old resource stays.
    pub fn coverage(&self, change: &'a ResourceChange) -> Option<Coverage<'a>> {
        let old = change.outgoing()?;
        if let Some(kept) = self.kept_with_nested_stack(old) {
            return Some(kept);
        }
        let written = written_coverage(change, old);
        let reported = change.policy_action.as_deref().map(|action| {
            let value = action.trim_start_matches("ReplaceAnd");
            Coverage::new(written.policy, Setting::OfChangeSet(value), old)
        });
        let in_force = reported
            .filter(|reported| reported.fate != written.fate)
            .unwrap_or(written);

        let mut rows = old.behavior.overlay.final_snapshot.iter();
        Some(match rows.find(|row| old.get(&row.path).is_surely_set()) {
            Some(row) if in_force.fate == Fate::Deleted => Coverage {
                fate: Fate::Snapshotted,
                setting: Setting::FinalSnapshot(&row.path),
                ..in_force
            },
            _ => in_force,
        })
    }

    pub fn fate(&self, change: &'a ResourceChange) -> Option<Fate> {
        Some(self.coverage(change)?.fate)
    }

    pub fn is_retained(&self, change: &'a ResourceChange) -> bool {
        self.fate(change) == Some(Fate::Retained)
    }

    fn kept_with_nested_stack(&self, old: &Resource) -> Option<Coverage<'a>> {
        let changes = &self.update.changes;
        let mut going = old
            .id
            .ancestors()
            .filter_map(|id| changes.get(&id)?.outgoing());
        let stack = going.find(|stack| Policy::Deletion.of(stack).fate == Fate::Retained)?;
        let setting = Setting::OfNestedStack(Policy::Deletion.written_on(stack));
        Some(Coverage::new(Policy::Deletion, setting, stack))
    }

    /// What stops the deletion of an old resource, apart from other stacks.
    pub fn obstacle(&self, old: &Resource) -> Option<Obstacle> {
        if let Some(row) = old.protection() {
            return Some(Obstacle::Protection(row));
        }
        let mut rows = old.behavior.overlay.must_be_empty.iter();
        let row = rows.find(|row| {
            let is_emptied = row
                .emptied_by
                .as_ref()
                .is_some_and(|kind| self.is_used_by(old, kind));
            old.situation().meets(&row.when, "").is_yes() && !is_emptied
        });
        row.map(Obstacle::Content)
    }

    fn is_used_by(&self, old: &Resource, kind: &str) -> bool {
        let stack = self.update.old_stack();
        // Without templates there are no links, only the rows of the change set.
        if !self.update.sides.has_templates() {
            return self.update.sides.of_type(kind).any(|id| stack.has(id));
        }
        let mut users = self
            .old_users
            .users(&old.id)
            .iter()
            .filter_map(|link| stack.resource(&link.holder));
        users.any(|user| user.kind == kind)
    }

    /// What is wrong with the policies of a resource that is deleted.
    pub fn policy_mistakes(
        &self,
        old: &'a Resource,
        in_force: Coverage<'a>,
    ) -> Vec<PolicyMistake<'a>> {
        let own = in_force.policy;
        let successor = self.successor(&old.id);
        let mut mistakes = Vec::new();

        if in_force.setting.value() == Some(PolicyValue::Snapshot) {
            mistakes.push(PolicyMistake::TypeHasNoSnapshots);
        }
        let mut versions = [old].into_iter().chain(successor);
        let other = versions.find_map(|version| own.other().of(version).if_keeping());
        mistakes.extend(other.map(PolicyMistake::OtherPolicy));

        if let Some(new) = successor {
            mistakes.extend(own.of(new).if_keeping().map(PolicyMistake::SetTooLate));
            if own == Policy::UpdateReplace && new.attributes.get("UpdatePolicy").is_surely_set() {
                mistakes.push(PolicyMistake::UpdatePolicyInstead);
            }
        }
        mistakes
    }
}

fn written_coverage<'a>(change: &'a ResourceChange, old: &'a Resource) -> Coverage<'a> {
    match (Policy::for_change(change), change.new.as_deref()) {
        // AWS does not document which side counts when the policy changes in the same update.
        (policy @ Policy::UpdateReplace, Some(new)) => {
            std::cmp::min_by_key(policy.of(new), policy.of(old), |coverage| coverage.fate)
        }
        _ => Policy::Deletion.of(old),
    }
}
