//! The last pass: runs the rules, folds findings under their causes, and applies the configuration.

use foldhash::{HashMap, HashSet};

use super::fingerprint::fingerprint;
use super::*;
use crate::analysis::Analysis;
use crate::change::{self, Cause, Edit};
use crate::error::{Result, bail};
use crate::rules::{self, Draft};
use crate::template::{Place, Secrecy};
use crate::text::{count, without_or};

const VERSION: u32 = 1;

impl Report {
    pub(crate) fn new(mut stacks: Vec<StackReport>, errors: Vec<String>) -> Self {
        stacks.sort_by_key(|stack| std::cmp::Reverse(stack.verdict));
        let floor = if errors.is_empty() { Verdict::Pass } else { Verdict::Review };
        Self {
            version: VERSION,
            verdict: stacks.iter().map(|stack| stack.verdict).fold(floor, Verdict::max),
            stacks,
            errors,
        }
    }

    /// Reads a report that `--format json` wrote. Messages call it `name`.
    pub fn from_json(name: &str, text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Head {
            version: u32,
        }
        let wrong =
            |error| crate::Error::new(format!("{name} is not a report; write one with --format json ({error})"));
        match serde_json::from_str::<Head>(text).map_err(wrong)?.version {
            VERSION => serde_json::from_str(text).map_err(wrong),
            version => bail!(
                "{name} is a report of version {version}, and this release reads version {VERSION}; upgrade cfnrisk"
            ),
        }
    }

    /// The report as `--format json` prints it.
    pub fn to_json(&self) -> String {
        super::wording::json(self)
    }
}

impl Place {
    pub(crate) fn location(&self) -> Option<Location> {
        self.source.as_ref().map(|source| Location { file: source.name.clone(), line: source.line(self.at) })
    }
}

impl Analysis<'_> {
    pub fn report(&self) -> StackReport {
        let (drafts, rule_unknowns) = rules::run(self);
        let mut findings: Vec<_> = drafts.iter().map(|draft| self.finding(draft)).collect();
        let mut remarks = [self.update.remarks.clone(), self.settings.apply(&mut findings)].concat();
        let (drafts, findings): (Vec<_>, Vec<_>) =
            by_root_cause(drafts.into_iter().zip(findings).collect()).into_iter().unzip();
        let worst = findings.iter().map(Finding::weight).max().unwrap_or(Severity::Note);
        let flagged: HashSet<_> = drafts
            .iter()
            .filter(|draft| draft.severity > Severity::Note)
            .map(|draft| draft.resource.as_str())
            .collect();
        let cited: HashSet<_> = drafts.iter().filter_map(|draft| draft.edit).map(std::ptr::from_ref).collect();
        let mut changes: Vec<_> = self
            .changes()
            .map(|change| self.change(change, flagged.contains(self.old_id(change.id())), &cited))
            .collect();
        changes.sort_by(|a, b| (a.routine, b.impact, &a.id).cmp(&(b.routine, a.impact, &b.id)));
        let mut unknowns = [
            &self.update.unknowns[..],
            &self.unknowns,
            &self.surroundings.unknowns,
            &rule_unknowns,
            &self.out_of_sight(),
        ]
        .concat();
        for lines in [&mut unknowns, &mut remarks] {
            let mut seen = HashSet::default();
            lines.retain(|line| seen.insert(line.clone()));
        }
        let is_audit = self.update.source == Source::Audit;
        StackReport {
            name: self.update.name.clone(),
            source: self.update.source,
            verdict: worst.verdict(),
            change_set: self.update.change_set.clone(),
            summary: self.summary(&drafts, &findings, worst),
            changes,
            renames: self.renames.clone(),
            findings,
            unknowns,
            remarks,
            exposures: if is_audit { self.exposures() } else { Vec::new() },
        }
    }

    fn finding(&self, draft: &Draft<'_>) -> Finding {
        let trail = draft.change.map(|change| self.trail(change, draft.edit)).unwrap_or_default();
        let place = draft.place.clone().or_else(|| {
            let (change, edit) = trail.first()?;
            let place = &self.successor(self.old_id(change.id())).unwrap_or(change.resource()).place;
            Some(edit.map_or(place.clone(), |edit| place.of(&edit.after)))
        });
        let proviso = draft.change.and_then(|change| change.proviso.as_ref());
        let steps = draft.fix.join("\n");
        let mut finding = Finding {
            rule: draft.rule.id.into(),
            severity: draft.severity,
            resource: draft.resource.clone(),
            resource_type: draft.subject.map(|resource| resource.kind.to_string()),
            message: proviso
                .map_or_else(|| draft.message.clone(), |proviso| format!("{} This applies {proviso}.", draft.message)),
            construct: draft
                .subject
                .and_then(|old| self.successor(&old.id).unwrap_or(old).construct_path())
                .map(str::to_owned),
            aws_error: draft.error.clone(),
            why: self.why(&trail),
            policy: draft.change.filter(|_| draft.shows_policy).and_then(|change| self.policy_in_words(change)),
            hits: draft.change.filter(|change| change.outgoing().is_some()).and_then(|change| self.hits(change)),
            // Where nothing avoids the change, the first alternative is the way.
            fix: without_or(&steps).unwrap_or(steps),
            location: place.and_then(|place| place.location()),
            root: if trail.is_empty() { draft.resource.clone() } else { self.root_of(&trail) },
            fingerprint: fingerprint(self, draft, &trail),
            acknowledged: None,
        };
        if let Some(saved) = self.surroundings.fingerprints.get(&finding.key()) {
            finding.fingerprint.clone_from(saved);
        }
        finding
    }

    fn hits(&self, change: &change::Change) -> Option<String> {
        const SHOWN: usize = 8;
        let dependents = self.dependents(change.id(), SHOWN + 1);
        let more = (dependents.len() > SHOWN).then(|| "and more".to_owned());
        let words: Vec<_> = dependents.iter().take(SHOWN).map(Dependent::in_words).chain(more).collect();
        (!words.is_empty()).then(|| words.join("; "))
    }

    fn change(&self, change: &change::Change, is_flagged: bool, cited: &HashSet<*const Edit>) -> Change {
        let trail = self.trail(change, None);
        let through = trail.get(1).map(|(upstream, _)| upstream.id().to_string());
        let property = |edit: &Edit| {
            let is_shown = self.settings.show_values
                || edit.effect.impact > Impact::Update
                || cited.contains(&std::ptr::from_ref(edit));
            let (allowed, most) =
                if self.settings.show_values { (Secrecy::Private, 20_000) } else { (Secrecy::Open, 200) };
            let show = |value: &crate::template::Value| is_shown.then(|| value.show(allowed, most));
            Property {
                path: edit.path.to_string(),
                impact: edit.effect.impact,
                before: show(&edit.before),
                after: show(&edit.after),
                caused_by: edit.causes.iter().map(Cause::name).collect(),
            }
        };
        let is_quiet = change.impact <= Impact::Update
            || change.is_routine()
            || change.deciding_edits().all(|edit| edit.effect.has(|row| row.mild))
                && change.impact == Impact::Interruption;
        Change {
            id: change.id().to_string(),
            resource_type: change.resource().kind.to_string(),
            impact: change.impact,
            routine: is_quiet && !is_flagged,
            properties: change.edits.iter().map(property).collect(),
            old_resource: self.fate(change),
            dependents: change
                .outgoing()
                .map(|old| self.dependents(&old.id, if through.is_some() { 25 } else { usize::MAX }))
                .unwrap_or_default(),
            root: self.root_of(&trail),
            through,
            condition: change.proviso.clone(),
            remarks: change.remarks.clone(),
        }
    }

    fn summary(&self, drafts: &[Draft<'_>], findings: &[Finding], worst: Severity) -> String {
        let mut leading = drafts
            .iter()
            .zip(findings)
            .filter(|(_, finding)| finding.weight() == worst && worst > Severity::Note)
            .map(|(draft, _)| draft);
        let Some(first) = leading.next() else {
            let acknowledged = findings.iter().filter(|finding| finding.acknowledged.is_some()).count();
            return match (self.update.changes.len(), self.update.source) {
                _ if acknowledged > 0 => format!("{} acknowledged", count(acknowledged, "finding")),
                (_, Source::Audit) => "no data is one edit away from deletion".into(),
                (0, _) if !self.changed_exports().is_empty() => "no resource changes, but an export does".into(),
                (0, _) => "no changes".into(),
                (changes, _) if self.update.has_templates && self.update.old.resources.is_empty() => {
                    format!("a new stack with {}", count(changes, "resource"))
                }
                (changes, _) => format!("{}, none found harmful", count(changes, "change")),
            };
        };
        let (alike, others): (Vec<_>, Vec<_>) = leading.partition(|draft| draft.outcome == first.outcome);
        let noun = if alike.iter().all(|draft| draft.noun == first.noun) { first.noun } else { "resource" };
        let resources: HashSet<_> = alike.iter().chain([&first]).map(|draft| &draft.resource).collect();
        let outcome =
            if resources.len() == 1 { first.outcome.to_owned() } else { first.outcome.replace(" its ", " their ") };
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(" (and {})", count(others.len(), &format!("other {}", worst.noun())))
        };
        format!("{} {outcome}{more}", count(resources.len(), noun))
    }
}

/// Worst first, with the findings of one root cause together and those on the root itself leading.
fn by_root_cause(mut findings: Vec<(Draft<'_>, Finding)>) -> Vec<(Draft<'_>, Finding)> {
    findings.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.weight()));
    let mut rank = HashMap::default();
    for (position, (_, finding)) in findings.iter().enumerate() {
        rank.entry(finding.root.clone()).or_insert(position);
    }
    findings.sort_by_cached_key(|(_, finding)| {
        (rank[&finding.root], std::cmp::Reverse(finding.weight()), finding.resource != finding.root)
    });
    findings
}
