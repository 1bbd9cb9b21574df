//! Whether something else takes over the job of what goes, in the same update.

use super::Duty;
use super::flows::{End, Ends};
use super::traffic::tests_of;
use crate::analysis::{Analysis, Term};
use crate::behavior::overlay::Role;
use crate::template::Resource;
use crate::words::{Impact, OrderedSet};

impl Analysis<'_> {
    pub(super) fn is_taken_over(&self, old: &Resource) -> bool {
        let view = self.views()[0];
        let duties = Duty::all_of(old, view);
        if !duties.is_empty() {
            return self.dropped(duties).is_empty()
                || self.gives_way_to_wider_rule(old)
                || self.falls_to_default(old);
        }
        let own = Term::of_resource(&old.id);
        if self.are_neighbors_repointed(&own) || self.is_bypassed(&own) {
            return true;
        }
        let [_, new_flows] = self.flows();
        let Ends { from, to } = Ends::of(old, view);
        if to.is_empty() {
            return !from.is_empty()
                && from
                    .iter()
                    .all(|source| self.has_follower_like(source, old));
        }
        to.iter().all(|target| match from.first() {
            Some(_) => {
                from.iter().all(|source| new_flows.connects(source, target))
                    || self.gains_feeder_by_any_name(target)
            }
            None => self.gains_feeder_by_any_name(target),
        })
    }

    /// What fed an alias may now feed its function.
    fn gains_feeder_by_any_name(&self, target: &End) -> bool {
        let resource = self.views()[1].resource_at(target);
        let is_original = |own: &&End| {
            resource.is_some_and(|alias| {
                alias.behavior.has_role(Role::Worker) && self.is_version_of(own, alias)
            })
        };
        let originals = self.flows()[1].after(target).filter(is_original);
        originals.chain([target]).any(|own| self.gains_feeder(own))
    }

    /// A rule that is added between the same ends, and asks less of a request.
    pub(super) fn gives_way_to_wider_rule(&self, old: &Resource) -> bool {
        let [old_view, new_view] = self.views();
        let ends = Ends::of(old, old_view);
        let old_tests = tests_of(old);
        let mut others = self
            .changes()
            .filter_map(|change| change.new.as_deref())
            .filter(|new| new.kind == old.kind);
        others.any(|new| {
            let own = Ends::of(new, new_view);
            let own_tests = tests_of(new);
            !own_tests.is_empty()
                && own.from == ends.from
                && own.to == ends.to
                && own_tests.iter().all(|test| old_tests.contains(test))
        })
    }

    /// Whether all that led to it still reaches all that it led to, by another way.
    fn is_bypassed(&self, end: &End) -> bool {
        let [old, new] = self.flows();
        let sources = old.nearest_before(end, |own| self.stays(own) && own != end);
        let targets = old.nearest_after(end, |own| self.stays(own) && own != end);
        let connects = |source: &&End| targets.iter().all(|target| new.connects(source, target));
        !self.stays(end)
            && !sources.is_empty()
            && !targets.is_empty()
            && sources.iter().all(connects)
    }

    /// Whether all that fed it, or all that it fed, stay and are tied to something new.
    fn are_neighbors_repointed(&self, end: &End) -> bool {
        let [old, new] = self.flows();
        let feeders: Vec<_> = old.before(end).collect();
        let followers: Vec<_> = old.after(end).collect();
        let leads_elsewhere =
            |feeder: &&End| !new.connects(feeder, end) && self.is_tied_anew(feeder, |ends| ends.to);
        let is_fed_otherwise = |follower: &&End| self.is_tied_anew(follower, |ends| ends.from);
        !feeders.is_empty() && feeders.iter().all(leads_elsewhere)
            || !followers.is_empty() && followers.iter().all(is_fed_otherwise)
    }

    fn is_tied_anew(&self, end: &End, side: fn(Ends) -> OrderedSet<End>) -> bool {
        let [before, after] = self.views().map(|view| {
            let resource = view.resource_at(end)?;
            Some(side(Ends::of(resource, view)))
        });
        before
            .zip(after)
            .is_some_and(|(before, after)| !after.is_subset(&before))
    }

    pub(super) fn dropped(&self, mut duties: Vec<Duty>) -> Vec<Duty> {
        let [old, new] = self.duties();
        duties.retain(|duty| !new.cover(duty, old));
        duties
    }

    /// Whether something starts to pass work to it in this update.
    pub(super) fn gains_feeder(&self, target: &End) -> bool {
        let [old, new] = self.flows();
        let users = target
            .resource
            .iter()
            .flat_map(|id| self.update.sides.users_of(id));
        let mut users = users.filter_map(|id| self.update.changes.get(id));
        let gains_caller = users.any(|user| {
            let behavior = user.resource().behavior;
            user.impact == Impact::Add
                && behavior.has_role(Role::Worker)
                && behavior.overlay.flow.is_empty()
        });
        gains_caller
            || new.before(target).any(|feeder| {
                let resource = feeder
                    .resource
                    .as_ref()
                    .and_then(|id| self.update.new_stack().resource(id));
                // A new version or alias starts no work by itself.
                let starts_work = resource.is_none_or(|own| {
                    own.behavior.has_role(Role::Entry) || own.behavior.has_role(Role::Data)
                });
                starts_work && old.before(target).all(|earlier| earlier != feeder)
            })
    }

    /// As another instance of a cluster, or another service behind a target group.
    pub(super) fn has_follower_like(&self, source: &End, old: &Resource) -> bool {
        let followers = self.flows()[1].after(source);
        let mut followers =
            followers.filter_map(|end| self.update.new_stack().resource(end.resource.as_ref()?));
        followers.any(|own| {
            let is_added = self.update.impact_of(&own.id) == Some(Impact::Add);
            let has_its_job = own.behavior.main_role() == old.behavior.main_role()
                && Duty::all_of(own, self.views()[1]).is_empty();
            own.id != old.id && (own.kind == old.kind || is_added && has_its_job)
        })
    }
}
