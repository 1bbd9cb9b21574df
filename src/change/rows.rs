//! Builds an [`Update`] from a change set, on top of a prediction where templates are at hand.

use indexmap::IndexMap;
use smol_str::{SmolStr, format_smolstr};

use super::order::dependency_order;
use super::{Change, ChangeSet, Changes, Detail, Gap, Row, Update};
use crate::behavior::Impact;
use crate::document::Document;
use crate::report::Source;
use crate::template::secrets::MASK;
use crate::template::{
    Environment, Given, Id, NESTED_STACK, Parameters, Place, Resource, Secrecy, Stack, Unknown, Value,
};

/// A row of the root set or of a nested one.
pub(super) struct PlacedRow<'a> {
    pub row: std::borrow::Cow<'a, Row>,
    pub set: &'a ChangeSet,
    /// Empty, or the nested stack's ID and a slash.
    pub prefix: SmolStr,
}

impl ChangeSet {
    pub(crate) fn environment(&self) -> Environment {
        let named = Environment { stack_name: self.stack_name.clone(), ..Environment::default() };
        named.or(&Environment::of_stack_arn(self.stack_id.as_deref().unwrap_or_default()))
    }

    pub(crate) fn parameters(&self) -> Parameters {
        Parameters::from_entries(self.parameters.as_deref().unwrap_or_default())
    }

    /// A set gives the new values, and names the parameters whose values change. The others are as deployed.
    pub(crate) fn deployed_parameters(&self) -> Parameters {
        let mut deployed = self.parameters();
        let changed = self.rows().flat_map(Row::details).filter_map(Detail::changed_parameter);
        deployed.values.extend(changed.map(|name| (name.to_owned(), Given::Hidden)));
        deployed
    }

    fn place_rows<'a>(&'a self, prefix: &SmolStr, rows: &mut IndexMap<Id, PlacedRow<'a>>, gaps: &mut Vec<Gap>) {
        let mut gap = |id: &str, message| {
            gaps.push(Gap {
                id: id.trim_end_matches('/').into(),
                message,
                content: Value::default(),
                place: Place::default(),
            })
        };
        if self.is_incomplete() {
            gap(
                prefix,
                "AWS warns that this reply may leave resources out; name the reply without property values too".into(),
            );
        }
        if !prefix.is_empty() && self.check_usable().is_err() {
            gap(prefix, format!("its change set is {}: {}", self.status(), self.failure()));
        }
        for row in self.rows() {
            let id = format_smolstr!("{prefix}{}", row.id());
            let placed = PlacedRow { row: std::borrow::Cow::Borrowed(row), set: self, prefix: prefix.clone() };
            rows.entry(id.clone()).and_modify(|known| known.row.to_mut().absorb(row)).or_insert(placed);
            if let Some(child) = self.child_of(row) {
                child.place_rows(&format_smolstr!("{id}/"), rows, gaps);
            }
        }
    }
}

impl Update {
    /// Lets AWS's reply decide. `self` is the prediction, or empty where there are no templates.
    pub fn with_change_set(mut self, set: &ChangeSet) -> Self {
        self.source = Source::ChangeSet;
        self.change_set = set.change_set_id.clone().filter(|_| set.execution_status.as_deref() == Some("AVAILABLE"));
        self.environment = self.environment.or(&set.environment());
        // AWS has expanded and checked the template.
        (self.gaps, self.faults, self.with_other_parameters) = (Vec::new(), Vec::new(), None);
        let mut rows = IndexMap::new();
        set.place_rows(&SmolStr::default(), &mut rows, &mut self.gaps);
        let mut predicted = std::mem::take(&mut self.changes);
        let causes = |placed: &PlacedRow<'_>| -> Vec<usize> {
            let entities =
                placed.row.details().filter_map(|detail| detail.causing_entity.as_deref()?.split('.').next());
            entities.filter_map(|name| rows.get_index_of(&format_smolstr!("{}{name}", placed.prefix))).collect()
        };
        for index in dependency_order(&rows.values().map(causes).collect::<Vec<_>>()).0 {
            let Some((id, placed)) = rows.get_index(index) else { continue };
            let change = self.change_of_row(id, placed, predicted.swap_remove(id));
            self.changes.insert(id.clone(), change);
        }
        self.account_for(predicted, &rows, set);
        self.note_state_of(set);
        self
    }

    fn change_of_row(&mut self, id: &Id, placed: &PlacedRow<'_>, predicted: Option<Change>) -> Change {
        let row = &*placed.row;
        let action = row.action.as_deref().unwrap_or("none");
        for (stack, context) in [(&mut self.old, &row.before_context), (&mut self.new, &row.after_context)] {
            // The context has what a macro made of the resource.
            if let Some(resource) =
                stack.resources.get_mut(id).filter(|resource| context.is_some() && resource.properties.calls_macro())
            {
                resource.properties = resource_of(id, row, context.as_deref()).properties;
            }
        }
        let from_templates =
            self.has_templates && self.old.resources.contains_key(id) && self.new.resources.contains_key(id);
        let is_inspected = placed.set.child_of(row).is_some();
        let side = |stack: &mut Stack, context: &Option<String>| {
            let resource =
                stack.resources.entry(id.clone()).or_insert_with(|| resource_of(id, row, context.as_deref()));
            resource.behavior = self.described.get(&resource.kind).copied().unwrap_or(resource.behavior);
            resource.opened |= is_inspected;
            // AWS has decided the condition.
            Resource { condition: None, ..resource.clone() }
        };
        let old = (!matches!(action, "Add" | "Import")).then(|| side(&mut self.old, &row.before_context));
        let new = (action != "Remove").then(|| side(&mut self.new, &row.after_context));
        let mut change = Change::new(Impact::Unknown, old.as_ref(), new.as_ref());
        (change.physical_id, change.policy_action) = (row.physical_resource_id.clone(), row.policy_action.clone());
        let (predicted_impact, edits, causes) =
            predicted.map_or((None, Vec::new(), Vec::new()), |known| (Some(known.impact), known.edits, known.causes));
        change.causes = causes;
        match action {
            "Add" => change.impact = Impact::Add,
            "Import" => change.impact = Impact::Import,
            "Remove" => change.impact = Impact::Remove,
            // Only CloudFormation's own record changes.
            "SyncWithActual" => change.impact = Impact::Update,
            "Modify" => self.reconcile(&mut change, placed, from_templates.then_some(edits)),
            other => change.remarks.push(format!("AWS gives the action {other}, which does not say what will happen")),
        }
        if row.resource_drift_status.as_deref() == Some("DELETED") {
            change.remarks.push("it was deleted by hand, and the update creates it again".into());
        }
        let goes = |impact: Option<Impact>| impact.is_some_and(|impact| impact >= Impact::Replace);
        if from_templates
            && change.impact != Impact::MayReplace
            && predicted_impact != Some(Impact::MayReplace)
            && goes(predicted_impact) != goes(Some(change.impact))
        {
            let ours = predicted_impact.map_or("no change", Impact::name);
            change
                .remarks
                .push(format!("AWS's reply gives {}, but the templates alone give {ours}", change.impact.name()));
        }
        change
    }

    /// Decides what becomes of predicted changes that AWS does not list.
    fn account_for(&mut self, mut predicted: Changes, rows: &IndexMap<Id, PlacedRow<'_>>, set: &ChangeSet) {
        predicted.sort_unstable_keys();
        for (id, mut change) in predicted {
            let holder = id.match_indices('/').rev().find_map(|(end, _)| rows.get(&id[..end]));
            let is_uninspected = holder.is_some_and(|parent| parent.set.child_of(&parent.row).is_none());
            let may_be_dropped = set.has_plain_reply.is_none()
                && change
                    .edits
                    .iter()
                    .flat_map(|edit| edit.upstream())
                    .any(|cause| self.changes.contains_key(&cause.resource));
            if is_uninspected || may_be_dropped || set.is_incomplete() {
                change.remarks.push("predicted from the templates, since AWS's reply does not cover it".into());
                self.changes.insert(id, change);
            } else if change.is_routine() && change.both().is_none() {
                // Our hash of a version or a deployment is not the one that AWS has.
                self.old.resources.swap_remove(&id);
                self.new.resources.swap_remove(&id);
            } else if change.impact != Impact::MayReplace
                && change.proviso.is_none()
                && !change.is_routine()
                && change.impact != Impact::Update
            {
                self.remarks.push(format!(
                    "the templates give {} for {id}, but AWS's reply does not list it",
                    change.impact.name()
                ));
            }
        }
    }

    fn note_state_of(&mut self, set: &ChangeSet) {
        match set.execution_status.as_deref() {
            Some("OBSOLETE") => {
                self.remarks.push("this change set is obsolete: the stack has been updated since it was made".into())
            }
            Some(status) if status.starts_with("EXECUTE_") => {
                self.remarks.push(format!("this change set has already been executed ({status})"))
            }
            _ => {}
        }
        if !self.has_templates && !set.has_no_changes() {
            self.unknowns.push(
                "no templates were given, so outputs, exports and resources that AWS does not list were not checked"
                    .into(),
            );
            if self
                .changes
                .values()
                .any(|change| !change.resource().is_seen() && change.resource().kind != NESTED_STACK)
            {
                self.unknowns.push(
                    "the reply has no property values, so renames, name collisions and refusals were checked only in part; \
                     save it with --include-property-values, or add --old and --new".into(),
                );
            } else if set.has_plain_reply.is_none() {
                self.unknowns.push("a reply with property values can leave out resources that change only through a reference; name the reply without values too".into());
            }
        }
    }
}

/// A resource as a row's context shows it.
fn resource_of(id: &Id, row: &Row, context: Option<&str>) -> Resource {
    let unseen = Resource::unseen(id.clone(), row.resource_type.as_deref().unwrap_or_default());
    match context.map(reply_value) {
        Some(body) if !body.entries().is_empty() && !body.get("Properties").is_hole() => {
            let properties = Value::map(body.get("Properties").entries().iter().cloned());
            Resource { properties, attributes: body.with("Properties", Value::default()), ..unseen }
        }
        _ => unseen,
    }
}

/// A value or a context of a reply. Lists and maps come as JSON inside the string.
pub fn reply_value(text: &str) -> Value {
    match text.starts_with(['{', '[']).then(|| Document::from_text("", text).ok()).flatten() {
        Some(document) => Value::of_data(&document.root, &reply_scalar),
        None => reply_scalar(text.into()),
    }
}

/// A scalar of a reply, in which AWS's markers stand for values that it does not show.
fn reply_scalar(text: SmolStr) -> Value {
    if text.contains("{{changeSet:KNOWN_AFTER_APPLY}}") {
        Value::unknown(Unknown::AFTER_UPDATE, [])
    } else if let Some((_, signature)) = text.split_once("(Truncated-Signature):") {
        Value::unknown("too long to show", [Value::text(signature).concealed(Secrecy::Secret)])
    } else if text.starts_with(MASK) {
        Value::text(text).concealed(Secrecy::Secret)
    } else {
        Value::text(text)
    }
}
