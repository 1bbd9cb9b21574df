//! Logical-ID renames. AWS shows one as an unrelated Remove and Add, so they are paired by evidence.

mod matcher;
mod traits;

use foldhash::HashSet;

use super::Analysis;
use crate::behavior::Impact;
use crate::report::{Confidence, Rename};
use crate::template::Resource;
use matcher::Matcher;
use traits::Pool;

impl<'a> Analysis<'a> {
    /// The resources that come or go, and are not yet part of a rename.
    fn unpaired(&self, impact: Impact) -> Vec<&'a Resource> {
        let alone = self.changes().filter(|change| change.impact == impact && change.both().is_none());
        // Tools put a hash in the IDs of versions and deployments, so those come and go on purpose.
        alone
            .map(|change| change.resource())
            .filter(|resource| !resource.behavior.is_routine() && self.rename_of(&resource.id).is_none())
            .collect()
    }

    fn pool(&self, impact: Impact) -> Pool<'_> {
        match impact {
            Impact::Remove => Pool::new(self.unpaired(impact), &self.update.old, &self.old_users),
            _ => Pool::new(self.unpaired(impact), &self.update.new, &self.new_users),
        }
    }

    pub(super) fn find_renames(&mut self) {
        let (renames, unknowns) = Matcher::new(self.pool(Impact::Remove), self.pool(Impact::Add)).run();
        self.unknowns.extend(unknowns);
        for rename in renames {
            self.rename_index.insert(rename.to.as_str().into(), self.renames.len());
            self.record(rename);
        }
    }

    fn record(&mut self, rename: Rename) {
        self.rename_index.insert(rename.from.as_str().into(), self.renames.len());
        self.renames.push(rename);
    }
}

/// Pairs what leaves one stack with what joins another.
pub fn pair_across_stacks(analyses: &mut [Analysis<'_>]) {
    let kinds = |impact| -> Vec<HashSet<_>> {
        analyses
            .iter()
            .map(|analysis| analysis.unpaired(impact).iter().map(|resource| resource.kind.clone()).collect())
            .collect()
    };
    let (leaving, joining, mut taken) = (kinds(Impact::Remove), kinds(Impact::Add), HashSet::default());
    for (from, to) in (0..analyses.len()).flat_map(|from| (0..joining.len()).map(move |to| (from, to))) {
        let (source, target) = (analyses[from].update, analyses[to].update);
        if from == to
            || leaving[from].is_disjoint(&joining[to])
            || !source.environment.may_be_beside(&target.environment)
        {
            continue;
        }
        let (renames, _) = Matcher::new(analyses[from].pool(Impact::Remove), analyses[to].pool(Impact::Add)).run();
        // Between stacks there are no shared dependents to back a resemblance up.
        for rename in renames.into_iter().filter(|rename| rename.confidence != Confidence::Possible) {
            if taken.insert((to, rename.to.clone())) {
                analyses[from]
                    .moved
                    .insert(rename.from.as_str().into(), target.new.resources[rename.to.as_str()].clone());
                analyses[from].record(Rename {
                    to: format!("{}/{}", target.name, rename.to),
                    to_stack: Some(target.name.clone()),
                    ..rename
                });
            }
        }
    }
}
