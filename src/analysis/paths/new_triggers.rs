//! A new trigger of a target whose policy names its other triggers, and not this one.

use foldhash::HashMap;

use super::flows::{Ends, end_of};
use super::permission::{may_be_service_of, roles_of};
use super::{Cut, Outage};
use crate::analysis::access::{Grant, Verb};
use crate::analysis::{Analysis, Term};
use crate::behavior::Moment;
use crate::behavior::overlay::PolicyKind;
use crate::change::ResourceChange;
use crate::template::Resource;

/// What each resource's own policy allows.
pub(super) type Policies<'g> = HashMap<Term, Vec<&'g Grant>>;

impl<'a> Analysis<'a> {
    pub(super) fn invocations_never_granted(&self) -> Vec<Cut<'a>> {
        let calls: Vec<_> = self
            .changes()
            .flat_map(|change| self.new_calls(change))
            .collect();
        if calls.is_empty() {
            return Vec::new();
        }
        let by_target = self.resource_policies(Moment::After);
        let refused = calls.into_iter().filter(|(change, target)| {
            let grants = by_target.get(target);
            grants.is_some_and(|grants| self.admit_only_others(grants, change.resource()))
        });
        let cuts = refused.map(|(change, target)| Cut {
            change,
            outage: Outage::NeverAdmitted(target),
            path: Vec::new(),
        });
        cuts.collect()
    }

    /// The targets that a trigger gains. One with a role needs no grant of theirs.
    fn new_calls(&self, change: &'a ResourceChange) -> Vec<(&'a ResourceChange, Term)> {
        let [old_view, new_view] = self.views();
        let Some(new) = change.new.as_deref() else {
            return Vec::new();
        };
        let mut targets = Ends::of(new, new_view).to;
        if let Some(old) = change.old.as_deref().filter(|_| !targets.is_empty()) {
            let known = Ends::of(old, old_view).to;
            targets.retain(|target| !known.contains(target));
        }
        if targets.is_empty() || !roles_of(new, new_view).is_empty() {
            return Vec::new();
        }
        targets.into_iter().map(|target| (change, target)).collect()
    }

    pub(super) fn resource_policies(&self, moment: Moment) -> Policies<'_> {
        let mut by_target = Policies::default();
        for grant in self.grants(moment).iter() {
            if let Some(target) = grant.policy_of.clone()
                && grant.kind == PolicyKind::Resource
                && grant.verb == Verb::Allow
            {
                by_target.entry(end_of(target)).or_default().push(grant);
            }
        }
        by_target
    }

    /// A policy with no grant to the service at all may get one from another stack.
    fn admit_only_others(&self, grants: &[&Grant], trigger: &Resource) -> bool {
        let for_service = grants
            .iter()
            .filter(|grant| may_be_service_of(&grant.who, trigger));
        let mut for_service = for_service.peekable();
        for_service.peek().is_some()
            && for_service.all(|grant| {
                let sources = grant.sources();
                !sources.is_empty() && sources.iter().all(|own| self.is_rival(own, trigger))
            })
    }

    /// Whether a source is another of the type of the trigger, or of what the trigger belongs to.
    fn is_rival(&self, source: &Term, trigger: &Resource) -> bool {
        let stack = self.update.new_stack();
        let Some(source) = source.resource.as_ref().and_then(|id| stack.resource(id)) else {
            return false;
        };
        let [_, flows] = self.flows();
        let own = Term::of_resource(&trigger.id);
        let feeders = flows.before(&own).chain([&own]);
        let mut peers = feeders
            .filter_map(|end| stack.resource(end.resource.as_ref()?))
            .filter(|peer| peer.kind == source.kind)
            .peekable();
        peers.peek().is_some() && peers.all(|peer| peer.id != source.id)
    }
}
