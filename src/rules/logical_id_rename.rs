use foldhash::HashSet;

use super::dependents_affected::is_disturbed;
use super::prelude::*;
use crate::analysis::Pairing;
use crate::behavior::overlay::Role;
use crate::words::RuleId;
use crate::words::text::alphanumeric;

pub const RULE: Rule = Rule {
    severity: Review,
    summary: "A removed and an added resource are the same thing under a new ID.",
    why: "CloudFormation knows a resource only by its logical ID. Under a new one it creates a \
          new resource and removes the old, and a change set shows the two as unrelated rows. In \
          the CDK, moving or renaming a construct does this. It is a note for glue, a worker or \
          a link that all its users follow, with no fixed name and no outside identity.",
    safe_way: "Keep the deployed ID (`cfnrisk fix`), or rename with a stack refactor \
               (`cfnrisk fix --keep-renames`).",
    outcome: Harm::Will("be recreated under a new logical ID"),
    check: Some(check),
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for rename in &analysis.renames.all {
        let change = &analysis.update.changes[&rename.old.id];
        let tags = followed_tags(rename);
        let draft = findings
            .on(change, Review, message(rename, tags))
            .with_policy()
            .ways(avoid(analysis, change));
        match tags {
            Some(_) => draft.then(Chore::ChooseStableIds),
            None if analysis.edit_beside_rename(&rename.old.id).is_some() => draft,
            None if rename.old.behavior.can_be_refactored() => draft.way(Deployment::StackRefactor),
            None => draft,
        };
    }
}

/// It asks for no decision where no other rule finds anything in it, and nothing runs in the old one.
pub fn quiet_harmless(analysis: &Analysis<'_>, findings: &mut Findings<'_>) {
    let others = findings
        .drafts
        .iter()
        .filter(|draft| draft.severity > Note && draft.rule != RuleId::LogicalIdRename);
    let troubled: HashSet<_> = others.map(|draft| draft.id.clone()).collect();
    for draft in findings
        .drafts
        .iter_mut()
        .filter(|draft| draft.rule == RuleId::LogicalIdRename)
    {
        if let Some(rename) = analysis.renames.of(&draft.id)
            && !troubled.contains(&draft.id)
            && is_harmless(analysis, rename)
        {
            draft.severity = Note;
        }
    }
}

fn is_harmless(analysis: &Analysis<'_>, rename: &Pairing<'_>) -> bool {
    let old = rename.old;
    let is_frameworks_own = !old.behavior.overlay.framework.is_empty();
    let is_stateless = (is_frameworks_own
        || old.behavior.role().is_some() && !old.behavior.is_custom)
        && !old.is_nested_stack()
        && ![Role::Data, Role::Entry, Role::Guard]
            .iter()
            .any(|role| old.behavior.has_role(*role));
    let links = analysis.new_users.users(&rename.new.id).iter();
    let mut users = links.filter_map(|link| analysis.update.changes.get(&link.holder));
    is_stateless
        && rename.to_stack.is_none()
        && analysis.data(old).is_none()
        && !users.any(|user| is_disturbed(user, &rename.new.id))
}

fn message(rename: &Pairing<'_>, tags: Option<[&Value; 2]>) -> String {
    let mut message = format!(
        "{} becomes {}, so CloudFormation creates a new {} and removes the old one. The match is {}: {}.",
        rename.old.id,
        rename.destination(),
        rename.old.noun(),
        rename.evidence.confidence().name(),
        rename.evidence
    );
    if let Some([before, after]) = tags.map(|tags| tags.map(Value::quoted)) {
        message += &format!(" The ID follows the Name tag ({before} -> {after}).");
    }
    message
}

/// The old and the new Name tag, if the ID changes because that does.
fn followed_tags<'a>(rename: &Pairing<'a>) -> Option<[&'a Value; 2]> {
    let before = display_name(rename.old)?;
    let after = display_name(rename.new)?;
    (before != after).then_some([before, after])
}

/// The Name tag, if the logical ID is built from it.
fn display_name(resource: &Resource) -> Option<&Value> {
    let tag = resource.get("Tags/Key=Name/Value");
    // The CDK also works the other way round, and writes the construct's path into the tag.
    let text = tag.known().filter(|text| !text.contains('/'))?;
    let name = alphanumeric(text).to_lowercase();
    (name.len() >= 4 && resource.id.local().to_lowercase().contains(&name)).then_some(tag)
}

fn audit<'a>(survey: &Survey<'a>, findings: &mut Findings<'a>) {
    // In a template that is written by hand, the ID follows nothing.
    for resource in survey
        .valuables()
        .filter(|resource| resource.construct_path().is_some())
    {
        let Some(name) = display_name(resource) else {
            continue;
        };
        let message = format!(
            "The logical ID {} seems to be built from the display name {}, so a new name would \
             recreate it.",
            resource.id,
            name.quoted()
        );
        findings
            .on_resource(resource, Review, message)
            .outcome(Harm::Is("would be recreated by a new display name"))
            .way(Keep::Id(resource));
    }
}
