//! One `Modify` row: AWS's `True` and `False` stand, and the database adds what AWS does not say.

use indexmap::IndexMap;
use smol_str::format_smolstr;

use super::rows::{PlacedRow, reply_value};
use super::{Cause, Change, Detail, Edit, Update};
use crate::behavior::{Effect, Impact};
use crate::template::{Form, PropertyPath, Reference, Resource, Secrecy, Unknown, Value, secrets};

/// All that a row says about one top-level property or attribute.
struct Claim<'a> {
    name: &'a str,
    details: Vec<&'a Detail>,
    causes: Vec<Cause>,
    secrecy: Secrecy,
}

impl Claim<'_> {
    fn is_static(&self) -> bool {
        self.details.iter().any(|detail| detail.evaluation.as_deref() != Some("Dynamic"))
    }

    fn requires(&self, recreation: &str) -> bool {
        self.details.iter().any(|detail| detail.target().requires_recreation.as_deref() == Some(recreation))
    }

    fn is_attribute(&self) -> bool {
        self.details
            .iter()
            .all(|detail| !matches!(detail.target().attribute.as_deref(), None | Some("Properties" | "Tags")))
    }
}

impl Update {
    /// Fills in a change's edits and impact. `predicted` is there when both templates have the resource.
    pub(super) fn reconcile(&self, change: &mut Change, placed: &PlacedRow<'_>, predicted: Option<Vec<Edit>>) {
        let (Some(old), Some(new)) = (change.old.clone(), change.new.clone()) else { return };
        let from_templates = predicted.is_some();
        let mut known = predicted.unwrap_or_else(|| {
            if old.is_seen() && new.is_seen() { self.edits_between(&old, &new) } else { Vec::new() }
        });
        let claims = claims(placed);
        for claim in &claims {
            let mut edits: Vec<_> = known.extract_if(.., |edit| edit.path.property() == claim.name).collect();
            if claim.details.iter().all(|detail| detail.is_already_live()) {
                continue;
            }
            let stays = self.references_stay(claim)
                || from_templates && edits.is_empty() && self.is_phantom(claim, placed, &new);
            if stays && (edits.is_empty() || !from_templates) {
                change
                    .remarks
                    .push(format!("a phantom change: AWS lists {}, but its value stays the same", claim.name));
                continue;
            }
            let has_values = !edits.is_empty();
            if !has_values {
                edits.push(reported_edit(claim, &new));
            }
            for edit in &mut edits {
                if !from_templates || !has_values {
                    edit.causes.clone_from(&claim.causes);
                    edit.before = std::mem::take(&mut edit.before).concealed(claim.secrecy);
                    edit.after = std::mem::take(&mut edit.after).concealed(claim.secrecy);
                }
                edit.causes.extend(
                    claim.causes.iter().find(|cause| **cause == Cause::Drift && !edit.causes.contains(cause)).cloned(),
                );
                edit.certain |= claim.is_static();
                if !edit.is_attribute {
                    let (before, after) =
                        if has_values { (old.clone(), new.clone()) } else { sides_showing(edit, &old, &new) };
                    edit.effect = weighed(self.effect_of(edit, &before, &after), edit, claim, &new);
                }
            }
            change.edits.append(&mut edits);
        }
        if from_templates {
            change.edits.append(&mut known);
        }
        settle_impact(change, placed.row.replacement.as_deref(), &claims);
    }

    /// Whether AWS lists the property only because of references that are known to keep their value.
    fn references_stay(&self, claim: &Claim<'_>) -> bool {
        let stays = |cause: &Cause| match cause {
            Cause::Resource(reference) => {
                self.changes.contains_key(&reference.resource) && self.comparer().movement(reference).is_none()
            }
            _ => false,
        };
        let only_references = claim.details.iter().all(|detail| detail.causing_entity.is_some());
        !claim.is_static() && only_references && !claim.causes.is_empty() && claim.causes.iter().all(stays)
    }

    /// Whether the templates, which show no edit, prove that there is none.
    fn is_phantom(&self, claim: &Claim<'_>, placed: &PlacedRow<'_>, new: &Resource) -> bool {
        let is_out_of_sight =
            |part: &Value| part.is_hole() && !matches!(part.form, Form::Reference(_) | Form::Concat(_));
        let moves = |cause: &Cause| matches!(cause, Cause::Resource(reference) if self.comparer().movement(reference).is_some());
        let is_passed_down =
            !placed.prefix.is_empty() && claim.causes.iter().any(|cause| matches!(cause, Cause::Input { .. }));
        let value = new.properties.get(claim.name);
        (is_passed_down || !claim.is_static())
            && value.is_present()
            && !value.any(&is_out_of_sight)
            && !self.comparer().refers_to_moved(value)
            && !claim.causes.iter().any(moves)
    }
}

fn claims<'a>(placed: &'a PlacedRow<'_>) -> Vec<Claim<'a>> {
    let mut claims: IndexMap<&str, Claim<'_>> = IndexMap::new();
    for detail in placed.row.details() {
        let name = detail.subject();
        let claim = claims.entry(name).or_insert(Claim {
            name,
            details: Vec::new(),
            causes: Vec::new(),
            secrecy: Secrecy::Open,
        });
        let cause = match (detail.change_source.as_deref(), detail.causing_entity.as_deref()) {
            _ if detail.target().drift.is_some() && !detail.is_already_live() => Some(Cause::Drift),
            (Some("ParameterReference"), Some(parameter)) => Some(Cause::Input {
                name: format_smolstr!("parameter {}{parameter}", placed.prefix),
                before: Value::default(),
                after: Value::default(),
            }),
            (Some("ResourceReference" | "ResourceAttribute"), Some(entity)) => {
                let (id, attribute) =
                    entity.split_once('.').map_or((entity, None), |(id, attribute)| (id, Some(attribute.into())));
                Some(Cause::Resource(Reference { resource: format_smolstr!("{}{id}", placed.prefix), attribute }))
            }
            (None, _) if name == "Tags" => Some(Cause::StackTags),
            _ => None,
        };
        claim.causes.extend(cause.filter(|cause| !claim.causes.contains(cause)));
        claim.secrecy = claim.secrecy.max(placed.set.secrecy_of(detail));
        claim.details.push(detail);
    }
    claims.into_values().collect()
}

/// An edit from the details alone. It has values only where one detail covers the whole property.
fn reported_edit(claim: &Claim<'_>, new: &Resource) -> Edit {
    let whole = format!("/{}", claim.name);
    let target = claim
        .details
        .iter()
        .map(|detail| detail.target())
        .find(|target| target.path.as_ref().is_some_and(|path| path.trim_start_matches("/Properties") == whole));
    let mut secrecy = claim.secrecy.max(secrets::of_name(claim.name));
    new.properties.get(claim.name).walk(&mut |part| secrecy = secrecy.max(part.secrecy));
    let value = |text: Option<&Option<String>>, side: &str| match text {
        None => Value::unknown(Unknown::NOT_SHOWN, [Value::text(side)]),
        Some(None) => Value::default(),
        Some(Some(text)) => reply_value(text).concealed(secrecy),
    };
    Edit {
        path: PropertyPath::parse(claim.name),
        is_attribute: claim.is_attribute() || claim.name == "Properties",
        before: value(target.map(|target| &target.before_value), "before"),
        after: value(target.map(|target| &target.after_value), "after"),
        certain: false,
        causes: claim.causes.clone(),
        effect: Effect::default(),
    }
}

/// The two sides with the reported values in place, so that the database's conditions read those.
fn sides_showing(edit: &Edit, old: &Resource, new: &Resource) -> (Resource, Resource) {
    let showing = |resource: &Resource, value: &Value, side: &str| match resource.is_seen() {
        true => {
            Resource { properties: resource.properties.with(edit.path.property(), value.clone()), ..resource.clone() }
        }
        false => Resource { properties: Value::unknown(Unknown::NOT_SHOWN, [Value::text(side)]), ..resource.clone() },
    };
    (showing(old, &edit.before, "before"), showing(new, &edit.after, "after"))
}

/// The database's effect, bounded by what AWS says the property requires.
fn weighed(mut effect: Effect, edit: &Edit, claim: &Claim<'_>, new: &Resource) -> Effect {
    let is_described = new.behavior.listed_paths().any(|listed| listed.split('/').next() == Some(claim.name));
    if claim.requires("Always") {
        effect.impact = if edit.certain { Impact::Replace } else { Impact::MayReplace };
    } else if claim.requires("Conditionally") && !is_described {
        effect.impact = Impact::MayReplace;
    } else if edit.after.arguments_of(Unknown::NOT_SHOWN).is_some() && effect.impact == Impact::Replace {
        // A path further down replaces, and the reply does not show whether that one changes.
        effect.impact = Impact::MayReplace;
    }
    effect
}

fn settle_impact(change: &mut Change, replacement: Option<&str>, claims: &[Claim<'_>]) {
    let worst = |change: &Change| change.edits.iter().map(|edit| edit.effect.impact).max();
    match replacement {
        Some("True") => {
            let forces =
                |edit: &Edit| claims.iter().any(|claim| claim.name == edit.path.property() && claim.requires("Always"));
            change.edits.iter_mut().filter(|edit| forces(edit)).for_each(|edit| edit.effect.impact = Impact::Replace);
            change.impact = Impact::Replace;
        }
        Some("False") => {
            for edit in change.edits.iter_mut().filter(|edit| edit.effect.impact > Impact::Interruption) {
                match edit.effect.has(|row| row.missed_by_change_sets) {
                    true => change.remarks.push(format!(
                        "AWS's reply shows no replacement, but change sets miss the one that {} causes",
                        edit.path
                    )),
                    false => {
                        edit.effect =
                            change.new.as_ref().map(|new| new.behavior.in_place_effect(&edit.path)).unwrap_or_default()
                    }
                }
            }
            change.impact = worst(change).unwrap_or_default();
        }
        Some("Conditional") => {
            let is_explained = claims.iter().any(|claim| claim.requires("Always") || claim.requires("Conditionally"));
            let impact = worst(change).unwrap_or_default();
            change.impact = if is_explained && impact != Impact::Unknown { impact } else { Impact::MayReplace };
        }
        None => change.impact = worst(change).unwrap_or_default(),
        Some(other) => {
            change.remarks.push(format!("AWS gives the replacement {other}, which cfnrisk does not know"));
            change.impact = worst(change).unwrap_or_default().max(Impact::Unknown);
        }
    }
}
