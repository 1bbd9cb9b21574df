//! Makes findings of drafts, applies the configuration, and folds them under their causes.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::cdk::{App, NO_TRACES};
use super::fingerprint::{Fingerprinted, RecordedFingerprints};
use super::{advice, causes, changes, excerpt, policy, summary};
use crate::analysis::{Analysis, Survey, Trail};
use crate::change::Cause;
use crate::config::{Accepted, Allow, StackSettings};
use crate::document::Place;
use crate::report::{Acknowledgement, Finding};
use crate::rules::{Draft, Elsewhere};
use crate::template::Stack;
use crate::words::Severity;

/// Each draft with its finding, worst first and with those of one root cause together.
pub struct Judged<'d, 'a> {
    pub entries: Vec<(Fingerprinted<'d, 'a>, Finding)>,
    /// On what the configuration asks for in vain.
    pub remarks: Vec<String>,
}

impl<'d, 'a> Judged<'d, 'a> {
    pub fn of_update(
        main: &'d Analysis<'a>,
        drafts: &'d [Draft<'a>],
        elsewhere: &'d [Elsewhere<'a>],
        recorded: &RecordedFingerprints,
    ) -> Self {
        let others = elsewhere
            .iter()
            .map(|other| (&other.analysis, &other.drafts[..]));
        let mut all = Vec::new();
        for (analysis, drafts) in [(main, drafts)].into_iter().chain(others) {
            all.extend(drafts.iter().map(|draft| (analysis, draft)));
        }
        let subjects = all.iter().map(|&(analysis, draft)| Fingerprinted {
            draft,
            analysis: Some(analysis),
            open_values: main.update.variants.open_values.get(&draft.id),
        });
        let load = main.update.load();
        let mut findings = load.map(all.clone(), |(analysis, draft)| in_update(analysis, draft));
        recorded.restore(&mut findings);
        let entries = subjects.zip(findings).collect();
        let stacks = [main.update.old_stack(), main.update.new_stack()];
        Self::new(entries, main.settings, stacks, App::of_update(main))
    }

    pub fn of_audit(survey: &Survey<'a>, drafts: &'d [Draft<'a>]) -> Self {
        let entries = drafts.iter().map(|draft| {
            let finding = placed(by_itself(draft, None), draft.place.as_ref());
            (Fingerprinted::of(draft, None), finding)
        });
        Self::new(
            entries.collect(),
            survey.setup.settings,
            [survey.stack; 2],
            App::of_audit(survey.stack),
        )
    }

    fn new(
        entries: Vec<(Fingerprinted<'d, 'a>, Finding)>,
        settings: &StackSettings,
        stacks: [&Stack; 2],
        app: Option<App<'_, 'a>>,
    ) -> Self {
        let mut judged = Self {
            entries,
            remarks: Vec::new(),
        };
        match app {
            Some(app) => judged.adapt_to(app),
            None => judged.file_under_generators(),
        }
        judged.apply_severities(settings);
        for accepted in &settings.accepted {
            judged.acknowledge(accepted);
        }
        for allow in &settings.allowed {
            judged.allow(allow, stacks);
        }
        judged.sort_by_root_cause();
        judged
    }

    pub fn worst(&self) -> Severity {
        let weights = self.entries.iter().map(|(_, finding)| finding.weight());
        weights.max().unwrap_or(Severity::Note)
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.entries
            .into_iter()
            .map(|(_, finding)| finding)
            .collect()
    }

    fn adapt_to(&mut self, app: App<'_, 'a>) {
        for (Fingerprinted { draft, .. }, finding) in &mut self.entries {
            app.adapt(draft, finding);
        }
        app.file_under_owners(self.entries.iter_mut().map(|(_, finding)| finding));
        if self.worst() > Severity::Note && app.lacks_traces() {
            self.remarks.push(NO_TRACES.into());
        }
    }

    /// One edit of a SAM resource can give several of its parts the same finding.
    fn file_under_generators(&mut self) {
        let mut entries: Vec<_> = self.entries.iter_mut().collect();
        // A part that is edited says more than those that come with the edit.
        entries.sort_by_key(|(own, _)| own.draft.edit.is_none());
        let mut roots = HashMap::default();
        for (Fingerprinted { draft, .. }, finding) in entries {
            let part = draft.resource.filter(|own| own.is_sketch);
            let generator = part.and_then(|own| own.generated_from.as_ref());
            if let Some(generator) = generator.filter(|_| finding.root == finding.resource) {
                let key = (draft.id.parent(), generator, draft.rule);
                let root = roots.entry(key).or_insert_with(|| finding.root.clone());
                finding.root.clone_from(root);
            }
        }
    }

    fn apply_severities(&mut self, settings: &StackSettings) {
        for (Fingerprinted { draft, .. }, finding) in &mut self.entries {
            finding.severity = settings.severity(draft.rule, draft.severity);
            if settings.is_lowering_overruled(draft.rule, draft.severity) {
                self.remarks.push(format!(
                    "this change lowers the severity of {}; the base revision's applies until it \
                     is merged",
                    draft.rule
                ));
            }
        }
    }

    fn acknowledge(&mut self, Accepted { entry, is_new }: &Accepted) {
        let mut is_used = false;
        for (subject, finding) in &mut self.entries {
            let is_named =
                subject.draft.rule == entry.rule && subject.draft.id.as_str() == entry.resource;
            if is_named && subject.had(&entry.change) {
                finding.fingerprint.clone_from(&entry.change);
            }
            if is_named && entry.change == finding.fingerprint
                || entry.also.contains(&finding.fingerprint)
            {
                finding.acknowledged = Some(Acknowledgement {
                    reason: entry.reason.get_ref().clone(),
                    added_by_this_change: *is_new,
                });
                is_used = true;
            }
        }
        if !is_used {
            let age = if *is_new { "new" } else { "stale" };
            self.remarks.push(format!(
                "the {age} acknowledgement of {} on {} matches no finding",
                entry.rule, entry.resource
            ));
        }
    }

    fn allow(&mut self, allow: &Allow, stacks: [&Stack; 2]) {
        for (Fingerprinted { draft, .. }, finding) in &mut self.entries {
            let resource = draft.resource.into_iter();
            let paths =
                resource.flat_map(|own| stacks.into_iter().flat_map(|stack| stack.names_of(own)));
            let mut names = paths.chain([draft.id.as_str()]);
            if finding.is_of(allow.rule) && names.any(|name| allow.is_for_resource(name)) {
                finding.acknowledged.get_or_insert(Acknowledgement {
                    reason: allow.reason.get_ref().clone(),
                    added_by_this_change: false,
                });
            }
        }
    }

    /// Within one cause, the findings on the root itself lead.
    fn sort_by_root_cause(&mut self) {
        self.entries
            .sort_by_key(|(_, finding)| Reverse(finding.weight()));
        let mut ranks = HashMap::default();
        for (position, (_, finding)) in self.entries.iter().enumerate() {
            ranks.entry(finding.root.clone()).or_insert(position);
        }
        self.entries.sort_by_cached_key(|(_, finding)| {
            (
                ranks[&finding.root],
                Reverse(finding.weight()),
                finding.resource != finding.root,
            )
        });
    }
}

/// The finding without what follows from a change.
fn by_itself<'a>(draft: &Draft<'a>, analysis: Option<&Analysis<'a>>) -> Finding {
    let resource = draft.resource.map(|resource| {
        let successor = analysis.and_then(|analysis| analysis.successor(&resource.id));
        successor.unwrap_or(resource)
    });
    Finding {
        rule: draft.rule.to_string(),
        severity: draft.severity,
        resource: draft.id.to_string(),
        resource_type: draft.resource.map(|resource| resource.kind.to_string()),
        construct: resource
            .and_then(|resource| resource.construct_path())
            .map(str::to_owned),
        generated_by: None,
        harm: summary::harm(draft),
        message: draft.message.clone(),
        aws_error: draft.aws_error.clone(),
        why: Vec::new(),
        policy: None,
        usage: analysis.and_then(|own| Some(own.surroundings.usage.get(&draft.id)?.words.clone())),
        hits: None,
        fix: advice::in_words(&draft.advice),
        location: None,
        excerpt: None,
        root: draft.id.to_string(),
        fingerprint: Fingerprinted::of(draft, analysis).fingerprint(),
        environments: draft.environments.clone(),
        acknowledged: None,
    }
}

fn in_update<'a>(analysis: &Analysis<'a>, draft: &Draft<'a>) -> Finding {
    let mut finding = by_itself(draft, Some(analysis));
    let Some(change) = draft.change else {
        return placed(finding, draft.place.as_ref());
    };
    let trail = analysis.trail(change, draft.edit);
    finding.why = causes::chain(analysis, &trail, &draft.id);
    finding.root = causes::root(trail.root());
    finding.hits = changes::hits(analysis, change);
    if let Some(proviso) = &change.proviso {
        finding.message += &format!(" This applies {proviso}.");
    }
    if draft.shows_policy {
        finding.policy = policy::in_words(analysis, change, draft.rule);
    }
    let place = draft
        .place
        .clone()
        .or_else(|| place_of_input(analysis, &trail))
        .unwrap_or_else(|| place_of_edit(analysis, &trail));
    placed(finding, Some(&place))
}

fn placed(mut finding: Finding, place: Option<&Place>) -> Finding {
    finding.location = place.and_then(Place::location);
    if finding.severity > Severity::Note {
        finding.excerpt = place.and_then(|place| excerpt::of_template(place, &finding));
    }
    finding
}

/// Of the default, the mapping's entry or the condition at which a chain starts.
fn place_of_input<'a>(analysis: &Analysis<'a>, trail: &Trail<'_, 'a>) -> Option<Place> {
    let Cause::Input { origin, after, .. } = trail.last().causes().first()? else {
        return None;
    };
    let nesting = origin.id().parent();
    let is_passed_down = origin.as_parameter().is_some() && nesting.is_some();
    if after.at == 0 || is_passed_down {
        return None;
    }
    let mut resources = analysis.update.new_stack().all();
    let neighbor = resources.find(|own| own.id.parent() == nesting)?;
    Some(neighbor.place.moved_to(after.at))
}

/// In the new template wherever the resource has a successor there.
fn place_of_edit<'a>(analysis: &Analysis<'a>, trail: &Trail<'_, 'a>) -> Place {
    let change = trail.first.change;
    let successor = analysis.successor(analysis.renames.old_id(change.id()));
    let place = &successor.unwrap_or(change.resource()).place;
    place.moved_to(trail.first.edit.map_or(0, |edit| edit.after.at))
}
