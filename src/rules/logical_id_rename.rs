use super::prelude::*;
use crate::text::alphanumeric;

pub const RULE: Rule = Rule {
    id: "logical-id-rename",
    severity: Review,
    summary: "A removed and an added resource are the same thing under a new ID.",
    why: "CloudFormation knows a resource only by its logical ID. Under a new one it creates a new resource and removes \
          the old, and a change set shows the two as unrelated rows. In the CDK, moving or renaming a construct does this.",
    safe_way: "Keep the deployed ID (`cfnrisk fix`), or rename with a stack refactor (`cfnrisk fix --keep-renames`).",
    outcome: "will be recreated under a new logical ID",
    check,
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for rename in &analysis.renames {
        let change = &analysis.update.changes[rename.from.as_str()];
        let (from, to, old) = (&rename.from, &rename.to, change.resource());
        let mut message = format!(
            "{from} becomes {to} ({}: {}), so CloudFormation creates a new resource and removes the old one.",
            rename.confidence.name(),
            rename.evidence
        );
        let follows = display_name(old)
            .zip(analysis.successor(from).and_then(display_name))
            .filter(|(before, after)| before != after);
        let other_way = match follows {
            Some((before, after)) => {
                message += &format!(" The ID follows the Name tag ({} -> {}).", before.quoted(), after.quoted());
                "Pin it before anything else, since moving to a better ID is a rename too. For new resources, build the ID on something stable, such as the CIDR, and keep the name in a tag."
            }
            None => {
                "Or rename it with a stack refactor, in a step of its own; `cfnrisk fix --keep-renames` writes the mapping."
            }
        };
        findings.on(change, Review, message).with_policy().fix(advice::avoid(analysis, change)).fix([other_way]);
    }
}

/// The Name tag, if the logical ID is built from it.
fn display_name(resource: &Resource) -> Option<&Value> {
    let tag = resource.get("Tags/Key=Name/Value");
    let name = alphanumeric(tag.known()?).to_lowercase();
    // The CDK also works the other way round, and writes the construct's path into the tag.
    (name.len() >= 4 && !tag.known()?.contains('/') && resource.local_id().to_lowercase().contains(&name))
        .then_some(tag)
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    // In a template that is written by hand, the ID follows nothing.
    for resource in analysis.valuables().filter(|resource| resource.construct_path().is_some()) {
        if let Some(name) = display_name(resource) {
            let message = format!(
                "The logical ID {} seems to be built from the display name {}, so a new name would recreate it.",
                resource.id,
                name.quoted()
            );
            findings
                .on_resource(resource, Review, message)
                .headline(resource.noun(), "would be recreated by a new display name")
                .fix([format!(
                    "Pin the deployed ID on the construct: `overrideLogicalId(\"{}\")`.",
                    resource.local_id()
                )]);
        }
    }
}
