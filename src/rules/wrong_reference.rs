use std::sync::LazyLock;

use super::prelude::*;
use crate::behavior::Behavior;
use crate::behavior::overlay::{AcceptsRow, IdForm};
use crate::template::{PropertyPath, Stack, Step};

pub const RULE: Rule = Rule {
    id: "wrong-reference",
    severity: Stop,
    summary: "A property is given the wrong kind of resource or identifier.",
    why: "Ref gives a name for some types, and an ARN, an ID or a URL for others. CloudFormation passes on whatever it \
          gets, and the service refuses it or waits for something that never comes.",
    safe_way: "Use the property or the attribute that the finding names. `cfnrisk fix` makes the edit.",
    outcome: "will get the wrong kind of reference",
    check,
    audit: Some(audit),
};

/// A value that its property does not take.
pub struct Mistake<'a> {
    pub path: PropertyPath,
    pub value: &'a Value,
    pub repair: Option<Repair>,
    problem: String,
    row: Option<&'static AcceptsRow>,
}

pub enum Repair {
    MoveTo(&'static str),
    /// `None` is `Ref`.
    UseAttribute(Option<&'static str>),
}

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, new) in analysis.changes().filter_map(|change| Some((change, change.new.as_ref()?))) {
        // What is deployed and unchanged evidently works.
        let deployed = analysis.update.old.resources.get(analysis.old_id(&new.id));
        let is_fresh = |mistake: &Mistake<'_>| {
            deployed
                .is_none_or(|old| !mistakes(old, &analysis.update.old).iter().any(|known| known.path == mistake.path))
        };
        for mistake in mistakes(new, &analysis.update.new).into_iter().filter(is_fresh) {
            let edit = change.property_edits().find(|edit| mistake.path.0.starts_with(&edit.path.0));
            report(new, &mistake, findings).because(Some(change), edit);
        }
    }
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for resource in analysis.update.new.resources.values() {
        for mistake in mistakes(resource, &analysis.update.new) {
            report(resource, &mistake, findings);
        }
    }
}

fn report<'a, 'f>(
    resource: &'a Resource,
    mistake: &Mistake<'_>,
    findings: &'f mut Findings<'a>,
) -> &'f mut super::Draft<'a> {
    let Mistake { path, value, problem, row, .. } = mistake;
    let target = value.as_reference().map_or("", |reference| reference.resource.rsplit('/').next().unwrap_or_default());
    let step = match mistake.repair {
        Some(Repair::MoveTo(property)) => format!("Put it in {property} in place of {path}."),
        Some(Repair::UseAttribute(Some(attribute))) => format!("Use `!GetAtt {target}.{attribute}`."),
        Some(Repair::UseAttribute(None)) => format!("Use `!Ref {target}`."),
        None => format!("Give {path} what it takes."),
    };
    let effect = row
        .and_then(|row| row.effect.as_ref())
        .map(|effect| format!(": {}", effect.replace("{path}", &path.to_string()).replace("{id}", &resource.id)));
    findings
        .on_resource(
            resource,
            if row.is_some_and(|row| row.unverified) { Review } else { Stop },
            format!("{}.{path} {problem}{}.", resource.id, effect.unwrap_or_default()),
        )
        .at(resource.place.of(value))
        .with_evidence([*value])
        .error(row.and_then(|row| row.error.as_ref()))
        .fix([step])
}

pub fn mistakes<'a>(resource: &'a Resource, stack: &Stack) -> Vec<Mistake<'a>> {
    let mut found = Vec::new();
    resource.properties.leaves(&mut |path, value| {
        let Some(given) = given(value, stack) else { return };
        let rows: Vec<_> = resource
            .behavior
            .overlay
            .accepts
            .iter()
            .filter(|row| row.paths.iter().any(|listed| path.is_at(listed)))
            .collect();
        let mistake = match rows.iter().find(|row| row.targets.iter().any(|kind| kind == given.kind)) {
            Some(row) => wrong_form(&given, &row.forms).map(|(problem, repair)| (problem, repair, Some(*row))),
            None => wrong_type(resource, path, &given, rows.iter().copied().find(|row| row.only)).or_else(|| {
                let needs_arn = resource.behavior.schema.arn_only.iter().any(|listed| path.is_at(listed));
                wrong_form(&given, &[IdForm::Arn])
                    .filter(|_| needs_arn && given.is_documented())
                    .map(|(problem, repair)| (problem, repair, None))
            }),
        };
        found.extend(mistake.map(|(problem, repair, row)| Mistake { path: path.clone(), value, repair, problem, row }));
    });
    found
}

/// What a value points at.
struct Given<'s> {
    kind: &'s str,
    form: IdForm,
    /// Absent for a literal ID.
    target: Option<&'s Resource>,
}

impl Given<'_> {
    /// Whether the overlay says what `Ref` gives. A schema's identifier can be an ARN under any name.
    fn is_documented(&self) -> bool {
        self.target.is_some_and(|target| !target.behavior.overlay.r#ref.is_empty())
    }
}

fn given<'s>(value: &Value, stack: &'s Stack) -> Option<Given<'s>> {
    static PREFIXES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let of_type = |kind| Behavior::of(kind).overlay.id_prefix.iter().map(move |row| (row.prefix.as_str(), kind));
        Behavior::types_with("id_prefix").flat_map(of_type).collect()
    });
    if let Some(text) = value.known() {
        let (_, digits) = text.rsplit_once('-').filter(|(_, digits)| {
            matches!(digits.len(), 8 | 17) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        })?;
        let (_, kind) = PREFIXES.iter().find(|(prefix, _)| text.strip_prefix(prefix) == Some(digits))?;
        return Some(Given { kind, form: IdForm::Id, target: None });
    }
    let reference = value.as_reference()?;
    let target = stack
        .resources
        .get(&reference.resource)
        .filter(|target| !target.behavior.is_custom && target.behavior.overlay.publishes.is_empty())?;
    let form =
        reference.attribute.as_ref().map_or_else(|| target.ref_form(), |attribute| target.own_form(attribute))?;
    Some(Given { kind: &target.kind, form, target: Some(target) })
}

fn wrong_form(given: &Given<'_>, forms: &[IdForm]) -> Option<(String, Option<Repair>)> {
    let target = given.target.filter(|_| !forms.contains(&given.form))?;
    let schema = &target.behavior.schema;
    let gives = |attribute: &&str| IdForm::of_attribute(attribute).is_some_and(|form| forms.contains(&form));
    let attribute = schema
        .read_only
        .iter()
        .copied()
        .filter(gives)
        .min_by_key(|attribute| (target.own_form(attribute).is_none(), attribute.len()));
    let repair = match target.ref_form().is_some_and(|form| forms.contains(&form)) {
        true => Some(Repair::UseAttribute(None)),
        false => attribute.map(|attribute| Repair::UseAttribute(Some(attribute))),
    };
    let wanted: Vec<_> = forms.iter().map(|form| form.noun()).collect();
    Some((format!("gets the {} of {}, but takes its {}", given.form.noun(), target.id, wanted.join(" or ")), repair))
}

/// The schemas' lists of targets are incomplete, so a type that is merely missing from one is no mistake.
fn wrong_type(
    resource: &Resource,
    path: &PropertyPath,
    given: &Given<'_>,
    only: Option<&'static AcceptsRow>,
) -> Option<(String, Option<Repair>, Option<&'static AcceptsRow>)> {
    let (schema, overlay) = (&resource.behavior.schema, &resource.behavior.overlay);
    let listed_here = schema.refers.iter().find(|(listed, _)| path.is_at(listed)).map_or(&[][..], |(_, kinds)| kinds);
    let has_ec2_id = |kind: &str| !Behavior::of(kind).overlay.id_prefix.is_empty();
    if only.is_none() && (listed_here.is_empty() || listed_here.contains(&given.kind) || !has_ec2_id(given.kind)) {
        return None;
    }
    let from_schema = schema.refers.iter().filter(|(_, kinds)| kinds.contains(&given.kind)).map(|(listed, _)| *listed);
    let from_overlay = overlay
        .accepts
        .iter()
        .filter(|row| row.targets.iter().any(|kind| kind == given.kind))
        .flat_map(|row| &row.paths);
    let is_free_sibling = |listed: &&str| {
        matches!(path.0[..], [Step::Key(_)]) && !listed.contains('/') && !resource.get(listed).is_present()
    };
    let sibling = from_overlay.map(String::as_str).chain(from_schema).find(is_free_sibling);
    let property = path.keys().next_back()?.to_ascii_lowercase();
    let names_it = |kind: &&str| {
        has_ec2_id(kind) && kind.rsplit("::").next().is_some_and(|name| property.contains(&name.to_ascii_lowercase()))
    };
    (only.is_some() || sibling.is_some() || listed_here.iter().any(names_it)).then(|| {
        let takes = only.map_or_else(|| listed_here.join(" or "), |row| row.targets.join(" or "));
        (format!("gets an {}, but takes an {takes}", given.kind), sibling.map(Repair::MoveTo), only)
    })
}
