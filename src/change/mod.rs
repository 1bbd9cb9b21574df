//! The one model of an update, built from two templates, from a change set, or from both.

mod change_set;
mod compare;
mod comparison;
mod hypothetical;
mod order;
mod predict;
mod reconcile;
mod relation;
mod rows;

use std::collections::BTreeMap;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smol_str::SmolStr;

pub use change_set::{ChangeSet, Detail, Entry as ChangeSetEntry, Row, Target};
pub use compare::Comparer;
pub use comparison::{Comparison, Side};
pub use relation::Relation;
pub use rows::reply_value;

use crate::behavior::{Behavior, Effect, Impact, Subject};
use crate::report::Source;
use crate::template::{Environment, Fault, Id, Place, PropertyPath, Reference, Resource, Stack, Value};

pub type Changes = IndexMap<Id, Change, RandomState>;

/// An update of one root stack. Rules see only this, so they never know where it came from.
#[derive(Debug, Clone, Default)]
pub struct Update {
    pub name: String,
    pub source: Source,
    /// The ARN of the change set, while it can be executed.
    pub change_set: Option<String>,
    pub environment: Environment,
    pub old: Stack,
    pub new: Stack,
    /// Each resource comes after those that it refers to.
    pub changes: Changes,
    /// Whether `old` and `new` are whole. Without templates they hold only what a change set mentions.
    pub has_templates: bool,
    /// Whether AWS has turned each non-ASCII character of the old side into `?`.
    pub old_is_lossy: bool,
    /// Whether the old side is a revision in git, which may never have been deployed.
    pub old_is_from_git: bool,
    pub deletes_stack: bool,
    /// The same update with the guessed parameters left open, where that loses more resources.
    pub with_other_parameters: Option<Box<Update>>,
    /// Types that the bundled database lacks and the registry described.
    pub described: BTreeMap<SmolStr, &'static Behavior>,
    /// What CloudFormation will refuse in the new template.
    pub faults: Vec<Fault>,
    /// What changed out of sight.
    pub gaps: Vec<Gap>,
    pub unknowns: Vec<String>,
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Gap {
    pub id: Id,
    pub message: String,
    /// What it changes to, where that can be seen.
    pub content: Value,
    pub place: Place,
}

/// What happens to one resource. At least one of `old` and `new` is there.
#[derive(Debug, Clone)]
pub struct Change {
    pub impact: Impact,
    pub old: Option<Resource>,
    pub new: Option<Resource>,
    pub edits: Vec<Edit>,
    /// Why it comes or goes, where a condition decides that.
    pub causes: Vec<Cause>,
    /// "if condition X holds", where that cannot be decided.
    pub proviso: Option<String>,
    pub physical_id: Option<String>,
    /// What AWS says it will do with the old resource.
    pub policy_action: Option<String>,
    pub remarks: Vec<String>,
}

/// One value that changes.
#[derive(Debug, Clone)]
pub struct Edit {
    pub path: PropertyPath,
    /// Whether it is beside `Properties`, as a policy is.
    pub is_attribute: bool,
    pub before: Value,
    pub after: Value,
    /// False where the value may turn out to be the same.
    pub certain: bool,
    /// Empty for a plain edit of the template.
    pub causes: Vec<Cause>,
    pub effect: Effect,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// A parameter, a condition or a mapping entry has another value.
    Input {
        name: SmolStr,
        before: Value,
        after: Value,
    },
    /// What the reference gives is new.
    Resource(Reference),
    /// The live resource was edited by hand, and the update puts the template's value back.
    Drift,
    StackTags,
}

impl Change {
    pub fn new(impact: Impact, old: Option<&Resource>, new: Option<&Resource>) -> Self {
        Self {
            impact,
            old: old.cloned(),
            new: new.cloned(),
            edits: Vec::new(),
            causes: Vec::new(),
            proviso: None,
            physical_id: None,
            policy_action: None,
            remarks: Vec::new(),
        }
    }

    /// The resource as it will be, or as it was if it goes.
    pub fn resource(&self) -> &Resource {
        self.new.as_ref().or(self.old.as_ref()).expect("a change has a resource on at least one side")
    }

    pub fn id(&self) -> &Id {
        &self.resource().id
    }

    pub fn both(&self) -> Option<(&Resource, &Resource)> {
        self.old.as_ref().zip(self.new.as_ref())
    }

    pub fn changes_type(&self) -> bool {
        self.both().is_some_and(|(old, new)| old.kind != new.kind)
    }

    /// The old resource, if it goes or may go. A new type is refused before anything does.
    pub fn outgoing(&self) -> Option<&Resource> {
        self.old.as_ref().filter(|_| self.impact.loses_old() && !self.changes_type())
    }

    pub fn property_edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| !edit.is_attribute)
    }

    /// The edits that give the change its impact.
    pub fn deciding_edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| edit.effect.impact == self.impact)
    }

    /// The edit that changes the value at a database path.
    pub fn edit_at(&self, path: &str) -> Option<&Edit> {
        let differs =
            || self.both().is_some_and(|(old, new)| !old.is_seen() || Subject::between(old, new).differs_at(path));
        self.property_edits().find(|edit| edit.path.is_within(path) || edit.path.is_above(path) && differs())
    }

    /// Whether the replacement is how the type changes, or the rollout that was asked for.
    pub fn is_routine(&self) -> bool {
        let intended = || self.deciding_edits().all(|edit| edit.effect.has(|row| row.intended));
        self.resource().behavior.is_routine() || self.deciding_edits().next().is_some() && intended()
    }

    /// Whether a reference to this resource gives a new value: `Some(false)` if it only may.
    pub fn moves(&self, attribute: Option<&str>) -> Option<bool> {
        let resource = self.resource();
        match (self.impact, attribute) {
            (Impact::Replace, _) => Some(true),
            (Impact::MayReplace, _) => Some(false),
            (Impact::Add | Impact::Import | Impact::Remove, _) | (_, None) => None,
            (_, Some(_)) if resource.behavior.is_custom || !resource.behavior.is_known() => {
                self.property_edits().find(|edit| edit.effect.row.is_none()).map(|_| false)
            }
            (_, Some(name)) if name.starts_with("Outputs.") => self.property_edits().next().map(|_| false),
            (_, Some(name)) => {
                let rows = resource
                    .behavior
                    .overlay
                    .moves
                    .iter()
                    .filter(|row| row.attributes.iter().any(|listed| listed == name));
                let paths = rows.flat_map(|row| &row.paths).map(String::as_str).chain([name]);
                paths.filter_map(|path| self.edit_at(path)).map(|edit| edit.certain).max()
            }
        }
    }
}

impl Edit {
    /// The resources whose change reaches this value.
    pub fn upstream(&self) -> impl Iterator<Item = &Reference> {
        self.causes
            .iter()
            .filter_map(|cause| if let Cause::Resource(reference) = cause { Some(reference) } else { None })
    }
}

impl Update {
    pub fn comparer(&self) -> Comparer<'_> {
        Comparer { old: &self.old, new: &self.new, changes: &self.changes, old_is_lossy: self.old_is_lossy }
    }

    /// What the database's conditions are asked about.
    pub fn subject<'a>(&'a self, old: &'a Resource, new: &'a Resource) -> Subject<'a> {
        Subject { region: self.environment.region.as_deref(), stack: Some(&self.new), ..Subject::between(old, new) }
    }

    pub fn impact_of(&self, id: &str) -> Option<Impact> {
        self.changes.get(id).map(|change| change.impact)
    }
}
