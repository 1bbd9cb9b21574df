//! Who is left without a worker that is removed.

use super::flows::{End, Ends};
use super::traffic::is_watcher;
use super::{Duty, Outage};
use crate::analysis::{Analysis, Claim, Term, claims_of};
use crate::behavior::overlay::Role;
use crate::template::Resource;
use crate::value::Value;

impl<'a> Analysis<'a> {
    pub(super) fn outage_of_worker(&self, old: &'a Resource) -> Option<Outage<'a>> {
        if self.goes_with_its_owner(old)
            || self.goes_with_worker(old)
            || self.goes_with_its_triggers(old)
        {
            return None;
        }
        let view = self.views()[0];
        let own = Term::of_resource(&old.id);
        let mut followers = self.flows()[0].after(&own);
        let has_listeners = followers.any(|follower| {
            self.stays(follower)
                && !self.is_version_of(follower, old)
                && !view.resource_at(follower).is_some_and(is_watcher)
        });
        if has_listeners && !self.is_taken_over(old) {
            return Some(Outage::Removed);
        }
        let mut callers = self.flows()[0].before(&own);
        if let Some(caller) = callers
            .find(|caller| self.is_left_without_callee(caller) && !self.reroutes(caller, &own))
        {
            return Some(Outage::CalledWorker {
                caller: caller.clone(),
            });
        }
        if let Some(name) = self.name_that_goes(old) {
            return Some(Outage::NamedWorker(view.term(&name)));
        }
        let (id, _) = self
            .update
            .dropped_outputs()
            .find(|(_, output)| output.value.refers_to(&old.id))?;
        (!id.is_nested()).then_some(Outage::PublishedWorker(id))
    }

    /// The end of a schedule is the finding, also where an alias stood between it and the worker.
    fn goes_with_its_triggers(&self, old: &Resource) -> bool {
        let view = self.views()[0];
        let is_start = |end: &End| {
            view.resource_at(end)
                .is_none_or(|own| self.stays(end) || own.behavior.has_role(Role::Entry))
        };
        let triggers = self.flows()[0].nearest_before(&Term::of_resource(&old.id), is_start);
        let is_reported = |end: &&End| {
            let trigger = view.resource_at(end).filter(|own| self.is_deleted(own));
            trigger.is_some_and(|own| {
                self.goes_with_its_owner(own) || self.outage_of_removal(own).is_some()
            })
        };
        !triggers.is_empty() && triggers.iter().all(is_reported)
    }

    /// An alias leads to its function, and a topic to others who wait for its messages.
    pub(super) fn is_version_of(&self, follower: &End, old: &Resource) -> bool {
        follower
            .resource
            .as_ref()
            .is_some_and(|id| old.is_bound_to(self.renames.old_id(id)))
    }

    /// As an alias goes with its function.
    fn goes_with_worker(&self, old: &Resource) -> bool {
        Ends::of(old, self.views()[0])
            .to
            .iter()
            .any(|target| !self.stays(target))
    }

    fn is_left_without_callee(&self, caller: &End) -> bool {
        let [old, new] = self.flows();
        self.stays(caller)
            && new
                .after(caller)
                .all(|target| old.after(caller).any(|earlier| earlier == target))
    }

    /// Whether others answer all that a caller passed to this callee, as a route for every path does.
    fn reroutes(&self, caller: &End, callee: &End) -> bool {
        let view = self.views()[0];
        let resource = view.resource_at(caller);
        let mut duties = resource.map_or(Vec::new(), |own| Duty::all_of(own, view));
        duties.retain(|duty| duty.targets.contains(callee));
        !self.flows()[1].connects(caller, callee)
            && !duties.is_empty()
            && self.dropped(duties).is_empty()
    }

    /// An alias's name is no use to outsiders while that of its function is generated.
    fn name_that_goes(&self, old: &Resource) -> Option<Value> {
        let stack = self.update.old_stack();
        let chosen_name = |own| {
            claims_of(own, stack)
                .into_iter()
                .find(Claim::is_chosen_name)
        };
        let name = chosen_name(old)?;
        let mut scope = name
            .key
            .iter()
            .filter_map(|part| stack.resource(part.target()?));
        let is_known = scope.all(|owner| chosen_name(owner).is_some());
        name.claimed().first().filter(|_| is_known).cloned()
    }
}
