use super::prelude::*;
use crate::behavior::overlay::IdentityRow;

pub const RULE: Rule = Rule {
    id: "identity-change",
    severity: Review,
    summary: "An address, DNS name, ID or key that outsiders hold changes, or an ID that an output publishes.",
    why: "CloudFormation repoints only what is in the stack. Allowlists, DNS records elsewhere, client settings and \
          scripts that read an output keep the old value. It is a note where a DNS record in the stack follows the change.",
    safe_way: "Avoid the replacement, or create the new resource beside the old one and move the outsiders first.",
    outcome: "will lose an identity that outsiders hold",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.outgoing().filter(|(change, _)| !change.is_routine()) {
        let successor = analysis.successor(&old.id);
        if successor.is_none() && analysis.is_retained(change) {
            continue;
        }
        let links = analysis.old_users.users(&old.id).iter();
        let outputs: indexmap::IndexSet<_> =
            links.filter(|link| link.is_output && successor.is_some()).map(|link| &link.holder).collect();
        let start = advice::opening(analysis, change);
        let published = format!("the value of the output {} changes", listed(&outputs, 3));
        let (severity, message) =
            match old.behavior.overlay.identity.iter().find(|row| applies(analysis, row, old, successor)) {
                Some(row)
                    if row.dns_can_follow
                        && outputs.is_empty()
                        && successor.is_some_and(|new| has_dns_record(analysis, new)) =>
                {
                    (Note, format!("{start} its {} changes. A DNS record in the stack follows it.", row.what))
                }
                Some(row) => (
                    Review,
                    format!(
                        "{start} its {} {}: {}.",
                        row.what,
                        if successor.is_some() { "changes" } else { "goes" },
                        row.effect
                    ),
                ),
                None if outputs.is_empty() => continue,
                None => (Review, format!("{start} {published}, and whoever has read it holds the old one.")),
            };
        findings
            .on(change, severity, message)
            .fix(advice::avoid(analysis, change))
            .fix(["Or plan the switch with everyone who holds the old value. Where two can exist at once, add the new one first."]);
    }
}

fn applies(analysis: &Analysis<'_>, row: &IdentityRow, old: &Resource, successor: Option<&Resource>) -> bool {
    let gone = Resource { properties: Value::map([]), ..old.clone() };
    let differs = analysis.update.subject(old, successor.unwrap_or(&gone)).meets(&row.when, "") != Some(false);
    differs && (!row.only_if_shared || is_shared(analysis, old))
}

/// Whether it is exported, or trusts another account.
fn is_shared(analysis: &Analysis<'_>, old: &Resource) -> bool {
    let is_exported =
        |link: &crate::analysis::Link| link.is_output && analysis.update.old.outputs[&link.holder].export.is_present();
    let own_account = analysis.update.environment.account.as_deref();
    let is_own = |principal: &Value| {
        principal.any(&|part| {
            part.as_reference().is_some()
                || part.arguments_of("AWS::AccountId").is_some()
                || part.known().zip(own_account).is_some_and(|(text, account)| text.contains(account))
        })
    };
    let mut trusts_another = false;
    old.properties.leaves(&mut |path, value| {
        trusts_another |=
            path.keys().any(|key| key == "Principal") && path.keys().next_back() == Some("AWS") && !is_own(value)
    });
    trusts_another || analysis.old_users.users(&old.id).iter().any(is_exported)
}

fn has_dns_record(analysis: &Analysis<'_>, new: &Resource) -> bool {
    let users =
        analysis.new_users.users(&new.id).iter().filter_map(|link| analysis.update.new.resources.get(&link.holder));
    users.into_iter().any(|user| !user.behavior.overlay.dns_record.is_empty())
}
