//! One `Modify` row. AWS's `True` and `False` stand, and its `Conditional` yields only to proof.

use super::rows::PlacedRow;
use crate::behavior::Effect;
use crate::change::{Cause, Comparer, Detail, Edit, ResourceChange, reply_value};
use crate::template::{Resource, marked_properties};
use crate::value::{Form, Hole, Origin, PropertyPath, Reference, Secrecy, Value, secrecy};
use crate::words::{Impact, LogicalId, OrderedMap, Truth};

/// All that a row says about one top-level property or attribute.
#[derive(Default)]
struct Statement<'a> {
    name: &'a str,
    details: Vec<&'a Detail>,
    causes: Vec<Cause>,
    secrecy: Secrecy,
}

/// The resource that a row modifies.
struct Modified<'a> {
    placed: &'a PlacedRow<'a>,
    old: &'a Resource,
    new: &'a Resource,
    /// Otherwise what is known of its values comes from the reply.
    is_in_both_templates: bool,
    comparer: Comparer<'a>,
}

/// Fills in a change's edits and impact. `of_templates` is there when both have the resource.
pub fn fill_in(
    change: &mut ResourceChange,
    placed: &PlacedRow<'_>,
    of_templates: Option<Vec<Edit>>,
    comparer: Comparer<'_>,
) {
    let (Some(old), Some(new)) = (change.old.clone(), change.new.clone()) else {
        return;
    };
    let is_in_both_templates = of_templates.is_some();
    let modified = Modified {
        placed,
        old: &old,
        new: &new,
        is_in_both_templates,
        comparer,
    };
    let mut known = of_templates.unwrap_or_else(|| modified.edits_of_contexts());

    let statements = statements(placed);
    for statement in statements.values() {
        let edits: Vec<_> = known
            .extract_if(.., |edit| edit.path.property() == statement.name)
            .collect();
        if statement
            .details
            .iter()
            .all(|detail| detail.is_already_live())
        {
            continue;
        }
        if modified.is_phantom(statement, &edits) {
            let name = statement.name;
            let remark =
                format!("a phantom change: AWS lists {name}, but its value stays the same");
            change.remarks.push(remark);
        } else {
            change.edits.extend(modified.edits_of(statement, edits));
        }
    }
    if is_in_both_templates {
        change.edits.append(&mut known);
    }

    change.impact = match placed.row.replacement.as_deref() {
        Some("True") => replaced(change, &statements),
        Some("False") => not_replaced(change),
        Some("Conditional") => conditionally_replaced(change, &statements),
        None => worst_of_edits(change),
        Some(other) => {
            let remark = format!("AWS gives the replacement {other}, which cfnrisk does not know");
            change.remarks.push(remark);
            worst_of_edits(change).max(Impact::Unknown)
        }
    };
}

type Statements<'a> = OrderedMap<&'a str, Statement<'a>>;

fn statements<'a>(placed: &'a PlacedRow<'_>) -> Statements<'a> {
    let mut statements = Statements::default();
    for detail in placed.row.details() {
        let name = detail.subject();
        let statement = statements.entry(name).or_insert_with(|| Statement {
            name,
            ..Statement::default()
        });
        if let Some(cause) = cause_of(detail, placed)
            && !statement.causes.contains(&cause)
        {
            statement.causes.push(cause);
        }
        statement.secrecy = statement.secrecy.max(placed.set.secrecy_of(detail));
        statement.details.push(detail);
    }
    statements
}

fn cause_of(detail: &Detail, placed: &PlacedRow<'_>) -> Option<Cause> {
    if detail.target().drift.is_some() && !detail.is_already_live() {
        return Some(Cause::Drift);
    }
    match (
        detail.change_source.as_deref(),
        detail.causing_entity.as_deref(),
    ) {
        (Some("ParameterReference"), Some(parameter)) => Some(Cause::Input {
            origin: Origin::Parameter(LogicalId::inside(placed.stack.as_ref(), parameter)),
            before: Value::default(),
            after: Value::default(),
        }),
        (Some("ResourceReference" | "ResourceAttribute"), Some(entity)) => {
            Some(Cause::Resource(placed.reference_to(entity)))
        }
        (None, _) if detail.subject() == "Tags" => Some(Cause::StackTags),
        _ => None,
    }
}

impl Statement<'_> {
    /// Whether AWS knows that the value changes, and does not only suspect it.
    fn is_static(&self) -> bool {
        self.details
            .iter()
            .any(|detail| detail.evaluation.as_deref() != Some("Dynamic"))
    }

    fn requires_recreation(&self, when: &str) -> bool {
        let mut targets = self.details.iter().map(|detail| detail.target());
        targets.any(|target| target.requires_recreation.as_deref() == Some(when))
    }

    fn is_attribute(&self) -> bool {
        let mut attributes = self
            .details
            .iter()
            .map(|detail| detail.target().attribute.as_deref());
        self.name == "Properties"
            || attributes.all(|attribute| !matches!(attribute, None | Some("Properties" | "Tags")))
    }
}

impl Modified<'_> {
    fn edits_of_contexts(&self) -> Vec<Edit> {
        if self.old.is_seen() && self.new.is_seen() {
            self.comparer.edits_between(self.old, self.new)
        } else {
            Vec::new()
        }
    }

    /// Whether there is proof that the value which AWS lists stays the same.
    fn is_phantom(&self, statement: &Statement<'_>, edits: &[Edit]) -> bool {
        if !self.is_in_both_templates {
            return self.has_only_steady_causes(statement);
        }
        edits.is_empty()
            && (self.has_only_steady_causes(statement) || self.templates_show_no_change(statement))
    }

    /// Whether AWS lists it only because of references that provably keep their value.
    fn has_only_steady_causes(&self, statement: &Statement<'_>) -> bool {
        let are_all_named = statement
            .details
            .iter()
            .all(|detail| detail.causing_entity.is_some());
        let are_all_steady = statement.causes.iter().all(|cause| {
            cause.as_reference().is_some_and(|reference| {
                self.comparer.changes.contains_key(&reference.resource) && self.is_steady(reference)
            })
        });
        !statement.is_static() && !statement.causes.is_empty() && are_all_named && are_all_steady
    }

    fn templates_show_no_change(&self, statement: &Statement<'_>) -> bool {
        // AWS takes every parameter that a nested stack is passed for changed.
        let has_parameter = statement
            .causes
            .iter()
            .any(|cause| cause.origin().is_some());
        let is_passed_down = self.placed.stack.is_some() && has_parameter;
        if statement.is_static() && !is_passed_down {
            return false;
        }
        let value = self.new.properties.get(statement.name);
        let mut causes = statement.causes.iter().filter_map(Cause::as_reference);
        value.is_present()
            && !value.any(&is_out_of_sight)
            && !value.any_reference(&|reference| !self.is_steady(reference))
            && !causes.any(|cause| self.comparer.moves(cause).is_possible())
    }

    fn is_steady(&self, reference: &Reference) -> bool {
        let change = self.comparer.changes.get(&reference.resource);
        change.is_none_or(|change| change.provably_keeps(reference.attribute.as_deref()))
    }

    /// The known edits of a property as AWS's statement corrects them, or one made of it alone.
    fn edits_of(&self, statement: &Statement<'_>, known: Vec<Edit>) -> Vec<Edit> {
        if known.is_empty() {
            let edit = with_reported_causes(self.reported_edit(statement), statement);
            let old = showing(self.old, &edit.path, &edit.before, "before");
            let new = showing(self.new, &edit.path, &edit.after, "after");
            return vec![self.weighed(edit, statement, [&old, &new])];
        }
        let edits = known.into_iter().map(|edit| {
            if self.is_in_both_templates {
                edit
            } else {
                with_reported_causes(edit, statement)
            }
        });
        edits
            .map(|edit| self.weighed(edit, statement, [self.old, self.new]))
            .collect()
    }

    /// It has values only where one detail covers the whole property.
    fn reported_edit(&self, statement: &Statement<'_>) -> Edit {
        let whole = statement.details.iter().find(|detail| detail.is_whole());
        let [before, after] = match whole.map(|detail| detail.target()) {
            Some(target) => [&target.before_value, &target.after_value]
                .map(|text| self.reported_value(text.as_deref(), statement)),
            None => ["before", "after"].map(Value::not_shown),
        };
        Edit {
            path: PropertyPath::parse(statement.name),
            is_attribute: statement.is_attribute(),
            before,
            after,
            differs: Truth::Maybe,
            causes: Vec::new(),
            effect: Effect::default(),
        }
    }

    /// A reply has values resolved, so all of one is hidden if the template puts a secret in it.
    fn reported_value(&self, text: Option<&str>, statement: &Statement<'_>) -> Value {
        let name = statement.name;
        let alone = secrecy::marked_map(vec![(
            name.into(),
            text.map(reply_value).unwrap_or_default(),
        )]);
        let value = marked_properties(alone, self.new.behavior)
            .get(name)
            .clone();
        value.concealed(self.new.properties.get(name).secrecy_inside())
    }

    /// The edit with the database's effect, bounded by what AWS says the property requires.
    fn weighed(
        &self,
        mut edit: Edit,
        statement: &Statement<'_>,
        [old, new]: [&Resource; 2],
    ) -> Edit {
        if statement.causes.contains(&Cause::Drift) && !edit.causes.contains(&Cause::Drift) {
            edit.causes.push(Cause::Drift);
        }
        if statement.is_static() {
            edit.differs = Truth::Yes;
        }
        if edit.is_attribute {
            return edit;
        }

        edit.effect = self.comparer.effect_of(&edit, old, new);
        let mut listed = new.behavior.listed_paths();
        let is_described = listed.any(|listed| PropertyPath::property_of(listed) == statement.name);
        if statement.requires_recreation("Always") {
            edit.effect.impact = if edit.is_certain() {
                Impact::Replace
            } else {
                Impact::MayReplace
            };
        } else if statement.requires_recreation("Conditionally") && !is_described {
            edit.effect.impact = Impact::MayReplace;
        } else if edit.after.is(&Hole::NotShown) && edit.effect.impact == Impact::Replace {
            // A path further down replaces, and the reply does not show whether that one changes.
            edit.effect.impact = Impact::MayReplace;
        }
        edit
    }
}

fn is_out_of_sight(part: &Value) -> bool {
    part.is_hole() && !matches!(part.form, Form::Reference(_) | Form::Concat(_))
}

fn with_reported_causes(edit: Edit, statement: &Statement<'_>) -> Edit {
    Edit {
        causes: statement.causes.clone(),
        before: edit.before.concealed(statement.secrecy),
        after: edit.after.concealed(statement.secrecy),
        ..edit
    }
}

/// One side with a reported value in place, so that the database's conditions read that.
fn showing(resource: &Resource, path: &PropertyPath, value: &Value, side: &str) -> Resource {
    let properties = if resource.is_seen() {
        resource.properties.with(path.property(), value.clone())
    } else {
        Value::not_shown(side)
    };
    Resource {
        properties,
        ..resource.clone()
    }
}

fn worst_of_edits(change: &ResourceChange) -> Impact {
    let impacts = change.edits.iter().map(|edit| edit.effect.impact);
    impacts.max().unwrap_or_default()
}

fn replaced(change: &mut ResourceChange, statements: &Statements<'_>) -> Impact {
    for edit in &mut change.edits {
        let statement = statements.get(edit.path.property());
        if statement.is_some_and(|statement| statement.requires_recreation("Always")) {
            edit.effect.impact = Impact::Replace;
        }
    }
    Impact::Replace
}

fn not_replaced(change: &mut ResourceChange) -> Impact {
    let behavior = change.resource().behavior;
    for edit in change
        .edits
        .iter_mut()
        .filter(|edit| edit.effect.impact > Impact::Interruption)
    {
        if edit
            .effect
            .row()
            .is_some_and(|row| row.missed_by_change_sets)
        {
            change.remarks.push(format!(
                "AWS's reply shows no replacement, but change sets miss the one that {} causes",
                edit.path
            ));
        } else {
            edit.effect = behavior.in_place_effect(&edit.path);
        }
    }
    worst_of_edits(change)
}

/// The edits can settle it only if AWS says which property may replace the resource.
fn conditionally_replaced(change: &ResourceChange, statements: &Statements<'_>) -> Impact {
    let is_explained = statements.values().any(|statement| {
        statement.requires_recreation("Always") || statement.requires_recreation("Conditionally")
    });
    match worst_of_edits(change) {
        Impact::Unknown => Impact::MayReplace,
        impact if is_explained => impact,
        _ => Impact::MayReplace,
    }
}
