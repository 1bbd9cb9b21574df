//! A trigger that starts to call a target whose policy does not admit it.

use super::admission::Policies;
use super::flows::{End, Ends};
use super::principals::may_be_service_of;
use super::{Cut, Outage};
use crate::analysis::{Analysis, Term};
use crate::behavior::{IAM, Moment};
use crate::change::ResourceChange;
use crate::template::Resource;

struct NewCall<'a> {
    trigger: &'a ResourceChange,
    target: End,
    /// What the trigger stops calling.
    dropped: Vec<End>,
}

impl<'a> Analysis<'a> {
    pub(super) fn invocations_never_granted(&self) -> Vec<Cut<'a>> {
        let mut calls: Vec<_> = self
            .changes()
            .flat_map(|change| self.new_calls(change))
            .collect();
        if calls.is_empty() {
            return Vec::new();
        }
        let policies = [Moment::Before, Moment::After].map(|moment| self.policies(moment));
        calls.retain(|call| {
            self.admits_only_others(call, &policies[1]) || self.leaves_grant_behind(call, &policies)
        });
        let cuts = calls.into_iter().map(|call| Cut {
            change: call.trigger,
            outage: Outage::NeverAdmitted(call.target),
            path: Vec::new(),
        });
        cuts.collect()
    }

    /// A trigger with a role needs no grant of its targets'.
    fn new_calls(&self, trigger: &'a ResourceChange) -> Vec<NewCall<'a>> {
        let [old_view, new_view] = self.views();
        let Some(new) = trigger.new.as_deref() else {
            return Vec::new();
        };
        let after = Ends::of(new, new_view).to;
        if after.is_empty() || !new_view.roles_of(new).is_empty() {
            return Vec::new();
        }
        let old = old_view.resource(&new.id);
        let before = old
            .map(|old| Ends::of(old, old_view).to)
            .unwrap_or_default();
        let calls = after.difference(&before).map(|target| NewCall {
            trigger,
            target: target.clone(),
            dropped: before.difference(&after).cloned().collect(),
        });
        calls.collect()
    }

    /// A policy with no grant to the service at all may get one from another stack.
    fn admits_only_others(&self, call: &NewCall<'_>, policies: &Policies<'_>) -> bool {
        let trigger = call.trigger.resource();
        let mut for_service = policies
            .of(&call.target)
            .filter(|grant| may_be_service_of(&grant.who, trigger))
            .peekable();
        for_service.peek().is_some()
            && for_service.all(|grant| {
                let sources = grant.sources();
                !sources.is_empty() && sources.iter().all(|own| self.is_rival(own, trigger))
            })
    }

    /// This stack granted the call that it replaces, so no other is likely to grant this one.
    fn leaves_grant_behind(&self, call: &NewCall<'_>, [old, new]: &[Policies<'_>; 2]) -> bool {
        let [old_view, new_view] = self.views();
        let service_of = |target: &Resource| IAM.prefix_of(&target.kind);
        let Some(service) = new_view.resource_at(&call.target).map(service_of) else {
            return false;
        };
        let is_for_trigger = |who| may_be_service_of(who, call.trigger.resource());
        let was_granted = call.dropped.iter().any(|end| {
            old_view.resource_at(end).map(service_of).as_ref() == Some(&service)
                && old.of(end).any(|grant| is_for_trigger(&grant.who))
        });
        let mut grants = new
            .that_may_cover(&call.target, &self.flows()[1])
            .into_iter();
        was_granted && !grants.any(|grant| is_for_trigger(&grant.who))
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
