//! The findings of a report by the edit that started them, across stacks.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Finding, Report, Source, StackReport};

/// A finding, with the stack in which it is made.
#[derive(Clone, Copy)]
pub struct Sighting<'r> {
    pub stack: &'r StackReport,
    pub finding: &'r Finding,
}

/// One edit, with all that it leads to in every environment.
pub struct RootCause<'r> {
    /// Never empty. The worst comes first, and of equals production's.
    pub sightings: Vec<Sighting<'r>>,
}

impl Report {
    /// The worst first: by severity, by an audit's ranking, by tier, and a failure before the rest.
    pub(crate) fn root_causes(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<RootCause<'_>> {
        let mut causes: Vec<RootCause<'_>> = Vec::new();
        let mut by_root: HashMap<String, Vec<usize>> = HashMap::default();
        for stack in &self.stacks {
            for story in stack.stories() {
                let wanted = story.iter().filter(|finding| is_wanted(finding));
                let sightings: Vec<_> = wanted.map(|finding| Sighting { stack, finding }).collect();
                let Some(&first) = sightings.first() else {
                    continue;
                };
                let namesakes = by_root.entry(first.root_below_stack()).or_default();
                match namesakes
                    .iter()
                    .find(|own| causes[**own].lead().has_the_edit_of(first))
                {
                    Some(&known) => causes[known].sightings.extend(sightings),
                    None => {
                        namesakes.push(causes.len());
                        causes.push(RootCause { sightings });
                    }
                }
            }
        }
        for cause in &mut causes {
            cause
                .sightings
                .sort_by_key(|own| (Reverse(own.finding.severity), own.stack.tier));
        }
        causes.sort_by_cached_key(|cause| {
            let Sighting { stack, finding } = cause.lead();
            let exposure = stack
                .exposures
                .iter()
                .find(|own| own.id == finding.resource);
            let gravity = (finding.severity, exposure.map(|own| own.score));
            (Reverse(gravity), stack.tier, !finding.is_failure())
        });
        causes
    }
}

impl<'r> RootCause<'r> {
    pub fn lead(&self) -> Sighting<'r> {
        self.sightings[0]
    }
}

impl<'r> Sighting<'r> {
    /// Its rule and its resource, as they are in every environment.
    pub fn subject(self) -> (&'r str, String) {
        (
            &self.finding.rule,
            self.stack.name_in_any_stage(&self.finding.resource),
        )
    }

    /// What a construct generates can have the stack's name in its ID, so the construct counts.
    fn root_below_stack(self) -> String {
        let Finding {
            root,
            resource,
            generated_by,
            ..
        } = self.finding;
        let generator = generated_by.as_deref().filter(|_| root == resource);
        self.stack.name_in_any_stage(generator.unwrap_or(root))
    }

    /// For two with one root: that is written in one file, or has the very same effect.
    fn has_the_edit_of(self, other: Self) -> bool {
        let places = self
            .finding
            .location
            .as_ref()
            .zip(other.finding.location.as_ref());
        let is_one_place = places.is_some_and(|(own, other)| {
            own.file == other.file
                && (own.line == other.line || !self.root_below_stack().is_empty())
        });
        let is_update = self.stack.source != Source::Audit;
        is_one_place || is_update && self.finding.message == other.finding.message
    }
}
