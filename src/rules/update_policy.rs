use super::prelude::*;
use crate::text::count;

pub const RULE: Rule = Rule {
    id: "update-policy",
    severity: Review,
    summary: "A fleet changes, and its UpdatePolicy is missing or leaves nothing in service.",
    why: "Without an UpdatePolicy the stack reports success while running instances keep the old settings. A rolling \
          update keeps no instance in service by default. A sound rollout is spelled out in a note.",
    safe_way: "Set AutoScalingRollingUpdate with MinInstancesInService of at least 1, or AutoScalingReplacingUpdate.",
    outcome: "will not be rolled out safely",
    check,
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for change in analysis.changes().filter(|change| change.impact < Impact::Replace || change.is_routine()) {
        let Some((_, fleet)) = change.both() else { continue };
        let mut paths = fleet.behavior.overlay.fleet.iter().flat_map(|row| &row.paths);
        let Some(edit) = paths.find_map(|path| change.edit_at(path)) else { continue };
        let (severity, rollout) = rollout(fleet);
        findings
            .on(change, severity, format!("{}.{} changes, and {rollout}.", fleet.id, edit.path.property()))
            .edit(edit)
            .fix([step(fleet, severity)]);
    }
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for fleet in analysis.update.new.resources.values().filter(|resource| !resource.behavior.overlay.fleet.is_empty()) {
        if let (Review, rollout) = rollout(fleet) {
            findings
                .on_resource(fleet, Review, format!("When the launch settings of {} change, {rollout}.", fleet.id))
                .fix([step(fleet, Review)]);
        }
    }
}

fn step(fleet: &Resource, severity: Severity) -> String {
    match severity {
        Note => "Nothing to do, if that is the rollout you want.".to_owned(),
        _ => format!(
            "Give {} an UpdatePolicy with AutoScalingRollingUpdate, MinInstancesInService of at least 1, and a MaxSize above that.",
            fleet.id
        ),
    }
}

fn rollout(fleet: &Resource) -> (Severity, String) {
    let policy = fleet.attributes.get("UpdatePolicy");
    let rolling = policy.get("AutoScalingRollingUpdate");
    let is_set = |key| policy.get(key).is_surely_set();
    if policy.get("AutoScalingReplacingUpdate").get("WillReplace").as_truth() == Some(true) {
        (Note, "a whole new group starts before the old one is deleted".into())
    } else if is_set("AutoScalingInstanceRefresh") {
        (Note, "an instance refresh replaces the instances".into())
    } else if rolling.is_hole() {
        (Review, "its UpdatePolicy cannot be seen, so the rollout is not known".into())
    } else if rolling.is_present() {
        rolling_update(fleet, rolling)
    } else {
        let mistaken = fleet.attributes.get("UpdateReplacePolicy").is_present();
        let remark = if mistaken {
            ". UpdateReplacePolicy is set, but that only says what becomes of a replaced group"
        } else {
            ""
        };
        (
            Review,
            format!(
                "no UpdatePolicy rolls that out: the update succeeds, and running instances keep the old settings{remark}"
            ),
        )
    }
}

fn rolling_update(fleet: &Resource, policy: &Value) -> (Severity, String) {
    let number =
        |key, default| Some(policy.get(key)).filter(|value| value.is_present()).map_or(Some(default), Value::number);
    let (Some(batch), Some(in_service)) = (number("MaxBatchSize", 1.0), number("MinInstancesInService", 0.0)) else {
        let setting = |key| policy.get(key).to_string();
        return (
            Note,
            format!(
                "instances are replaced {} at a time, with at least {} in service",
                setting("MaxBatchSize"),
                setting("MinInstancesInService")
            ),
        );
    };
    let waits = policy.get("WaitOnResourceSignals").as_truth() == Some(true);
    let pause = policy.get("PauseTime").known().and_then(seconds).unwrap_or(if waits { 300.0 } else { 0.0 });
    let size = ["DesiredCapacity", "MinSize"].iter().find_map(|key| fleet.get(key).number());
    let pace = match (pause > 0.0, waits) {
        (false, _) => "with no pause".to_owned(),
        (true, false) => format!("{} apart", duration(pause)),
        (true, true) => format!("each batch given {} to signal", duration(pause)),
    };
    let total = size.filter(|size| *size > 0.0 && pause > 0.0).map(|size| {
        format!(": {} {}", if waits { "at most" } else { "about" }, duration((size / batch.max(1.0)).ceil() * pause))
    });
    let words = format!(
        "instances are replaced {batch} at a time, at least {in_service} in service, {pace}{}",
        total.unwrap_or_default()
    );
    // With no floor, only small batches that are given time leave something running.
    match in_service > 0.0 || pause > 0.0 && size.is_some_and(|size| batch < size) {
        true => (Note, words),
        false => (Review, format!("{words}. That can leave nothing in service")),
    }
}

/// Reads a duration such as `PT1H5M30S`.
fn seconds(text: &str) -> Option<f64> {
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        Some(
            number.parse::<f64>().ok()?
                * [("H", 3600.0), ("M", 60.0), ("S", 1.0)].iter().find(|(name, _)| *name == unit)?.1,
        )
    };
    text.strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']).map(part).sum()
}

fn duration(seconds: f64) -> String {
    if seconds < 60.0 { count(seconds as usize, "second") } else { count((seconds / 60.0).round() as usize, "minute") }
}
