//! A stack's verdict in a few words.

use foldhash::HashSet;

use super::findings::Judged;
use crate::analysis::Analysis;
use crate::report::Exposure;
use crate::rules::{Draft, Harm};
use crate::words::Severity;
use crate::words::text::{count, of_several};

/// `None` where nothing was found, or only notes.
pub fn of_findings(judged: &Judged<'_, '_>) -> Option<String> {
    let worst = judged.worst();
    let entries = judged.entries.iter();
    if worst == Severity::Note {
        let acknowledged = entries
            .filter(|(_, finding)| finding.acknowledged.is_some())
            .count();
        return (acknowledged > 0)
            .then(|| format!("{} acknowledged", count(acknowledged, "finding")));
    }

    let leading = entries.filter(|(_, finding)| finding.weight() == worst);
    let leading: Vec<_> = leading.map(|(subject, _)| subject.draft).collect();
    // Nothing else comes about while the update fails.
    let failure = leading.iter().find(|draft| draft.is_failure());
    let first = *failure.or(leading.first())?;
    let (alike, others): (Vec<&Draft<'_>>, Vec<_>) = leading
        .into_iter()
        .partition(|draft| ends_alike(draft, first));

    let mut summary = headline(&alike);
    if let Some(name) = first.environments.first()
        && alike.iter().all(|draft| draft.environments.contains(name))
    {
        summary += &format!(" where {name}");
    }
    if !others.is_empty() {
        let noun = if worst == Severity::Stop {
            "other stop"
        } else {
            "other finding"
        };
        summary += &format!(" (and {})", count(others.len(), noun));
    }
    Some(summary)
}

fn ends_alike(a: &Draft<'_>, b: &Draft<'_>) -> bool {
    a.outcome == b.outcome && (a.is_certain == b.is_certain || matches!(a.outcome, Harm::Is(_)))
}

/// "2 databases will be deleted with their data".
fn headline(alike: &[&Draft<'_>]) -> String {
    let first = alike[0];
    let has_one_noun = alike.iter().all(|draft| draft.noun == first.noun);
    let noun = if has_one_noun { first.noun } else { "resource" };
    let resources: HashSet<_> = alike.iter().map(|draft| &draft.id).collect();

    let harm = harm(first);
    match resources.len() {
        1 => format!("1 {noun} {harm}"),
        several => format!("{} {}", count(several, noun), of_several(&harm)),
    }
}

pub fn harm(draft: &Draft<'_>) -> String {
    match (draft.outcome, draft.is_certain) {
        (Harm::Will(what), true) => format!("will {what}"),
        (Harm::Will(what), false) => format!("may {what}"),
        (Harm::Cannot(what), true) => format!("cannot {what}"),
        (Harm::Cannot(what), false) => format!("may fail to {what}"),
        (Harm::Loses(what), true) => format!("will lose its {what}"),
        (Harm::Loses(what), false) => format!("may lose its {what}"),
        (Harm::Is(what), _) => what.to_owned(),
    }
}

/// For an audit with no finding.
pub fn of_exposures(exposures: &[Exposure]) -> String {
    let is_open = |own: &Exposure| {
        let fates = [own.on_replacement.fate, own.on_removal.fate];
        own.holds.is_some() && !fates.iter().all(|fate| fate.keeps_data())
    };
    if exposures.iter().any(is_open) {
        "one edit can delete only data that can be rebuilt or is meant to go".into()
    } else {
        "no data is one edit away from deletion".into()
    }
}

pub fn of_changes(analysis: &Analysis<'_>) -> String {
    let update = analysis.update;
    let is_new_stack = update.sides.has_templates() && update.old_stack().resources.is_empty();
    match update.changes.len() {
        0 if !update.variants.all.is_empty() => {
            "changes only under other parameter values, none found harmful".into()
        }
        0 if analysis.changed_exports.is_empty() => "no changes".into(),
        0 => "no resource changes, but an export does".into(),
        changes if is_new_stack => format!("a new stack with {}", count(changes, "resource")),
        changes => format!("{}, none found harmful", count(changes, "change")),
    }
}
