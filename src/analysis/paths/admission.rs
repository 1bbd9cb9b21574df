//! What the targets' own policies allow.

use foldhash::HashMap;

use super::flows::{End, Flows};
use crate::analysis::Analysis;
use crate::analysis::access::{Grant, Verb};
use crate::behavior::Moment;
use crate::behavior::overlay::PolicyKind;

/// Those of one side.
#[derive(Default)]
pub struct Policies<'g> {
    by_target: HashMap<End, Vec<&'g Grant>>,
    /// Those whose target is given by its name, or is an alias that cannot be told.
    unplaced: Vec<&'g Grant>,
}

impl Analysis<'_> {
    pub(super) fn policies(&self, moment: Moment) -> Policies<'_> {
        let view = self.views()[moment as usize];
        let mut policies = Policies::default();
        for grant in self.grants(moment).iter() {
            if let Some(target) = grant.policy_of.clone()
                && grant.kind == PolicyKind::Resource
                && grant.verb == Verb::Allow
            {
                let end = view.end_of(target.clone());
                if end.resource.is_none() || end.resource == target.resource && target.has_hole() {
                    policies.unplaced.push(grant);
                }
                policies.by_target.entry(end).or_default().push(grant);
            }
        }
        policies
    }
}

impl<'g> Policies<'g> {
    pub fn of(&self, target: &End) -> impl Iterator<Item = &'g Grant> + use<'_, 'g> {
        self.by_target.get(target).into_iter().flatten().copied()
    }

    pub fn targets(&self) -> impl Iterator<Item = &End> {
        self.by_target.keys()
    }

    /// A call can pick an alias by a variable, and a policy can give its target by a name.
    pub fn that_may_cover(&self, target: &End, flows: &Flows) -> Vec<&'g Grant> {
        let ends = flows.before(target).chain([target]);
        let own = ends.flat_map(|end| self.of(end));
        own.chain(self.unplaced.iter().copied()).collect()
    }
}
