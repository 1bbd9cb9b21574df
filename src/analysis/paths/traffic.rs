//! The cuts in traffic and events: an entry, a worker or a link that goes, stops or is detached.

use super::flows::{End, Ends, rows_of};
use super::{Cut, Duty, Outage, routes};
use crate::analysis::term::possible_at;
use crate::analysis::{Analysis, Claim, Term, claims_of};
use crate::behavior::overlay::Role;
use crate::change::ResourceChange;
use crate::template::Resource;
use crate::value::Value;
use crate::words::{Impact, OrderedSet, distinct};

impl<'a> Analysis<'a> {
    pub(super) fn traffic_cut(&self, change: &'a ResourceChange) -> Option<Cut<'a>> {
        let old = change
            .old
            .as_deref()
            .filter(|old| !change.changes_type() && !old.is_idle())?;
        let behavior = old.behavior;
        if behavior.is_custom || behavior.has_role(Role::Guard) {
            return None;
        }
        let own = Term::of_resource(self.renames.new_id(&old.id));
        let outage = match self.successor(&old.id) {
            // Another stack has other neighbors, and the move is a finding of its own.
            Some(_)
                if self
                    .renames
                    .of(&old.id)
                    .is_some_and(|rename| rename.to_stack.is_some()) =>
            {
                None
            }
            Some(new) => self.outage_of_edit(change, old, new),
            None if self.is_retained(change) || behavior.is_routine() => None,
            None => self.outage_of_removal(old),
        }?;
        let path = match &outage {
            Outage::NoLongerFeeds(target) => self.path_through(&[own, target.clone()]),
            Outage::NoLongerFedBy(source) | Outage::CalledWorker { caller: source } => {
                self.path_through(&[source.clone(), own])
            }
            Outage::DutiesDropped(duties) | Outage::TestsOtherwise(duties) => {
                match &duties[0].targets[..] {
                    [target] => self.path_through(&[own, target.clone()]),
                    _ => self.path_to(&[own]),
                }
            }
            _ => self.path_through(&[own]),
        };
        Some(Cut {
            change,
            outage,
            path,
        })
    }

    fn outage_of_removal(&self, old: &'a Resource) -> Option<Outage<'a>> {
        let behavior = old.behavior;
        // Its data is the graver loss, and has its own finding.
        if self.data(old).is_some() || self.watches_what_goes(old) {
            return None;
        }
        if behavior.serves_unseen() {
            return (!self.goes_with_its_owner(old) && !self.is_taken_over(old))
                .then_some(Outage::Removed);
        }
        if behavior.has_role(Role::Worker) {
            return self.outage_of_worker(old);
        }
        self.outage_of_link(old)
    }

    /// As a filter does on the logs of a function that is removed.
    fn watches_what_goes(&self, old: &Resource) -> bool {
        let Ends { from, .. } = Ends::of(old, self.views()[0]);
        is_watcher(old) && !from.is_empty() && from.iter().all(|source| !self.stays(source))
    }

    /// As a listener goes with its load balancer, or a topic with its trail, which is reported for
    /// both.
    fn goes_with_its_owner(&self, old: &Resource) -> bool {
        let stack = self.update.old_stack();
        let is_reported = |owner: &Resource, roles: &[Role]| {
            roles.iter().any(|role| owner.behavior.has_role(*role))
                && !is_watcher(owner)
                && owner.id != old.id
                && self.is_deleted(owner)
                && !owner.is_idle()
        };
        let references = old.properties.references();
        let mut owners = references
            .iter()
            .filter_map(|reference| stack.resource(&reference.resource));
        if owners.any(|owner| {
            is_reported(owner, &[Role::Entry, Role::Data]) && self.is_owner(owner, old)
        }) {
            return true;
        }

        let links = self.old_users.users(&old.id).iter();
        let users: Vec<_> = links
            .filter_map(|link| stack.resource(&link.holder))
            .collect();
        let roles: &[Role] = if old.behavior.has_role(Role::Worker) {
            &[Role::Entry, Role::Guard]
        } else {
            &[Role::Guard]
        };
        // An address goes with what has it, whose lost identity is the finding.
        let takes_it_along = |user: &Resource| {
            user.is_bound_to(&old.id)
                && user.behavior.has_role(Role::Link)
                && !user.behavior.overlay.identity.is_empty()
        };
        users.iter().all(|user| self.is_deleted(user))
            && users.iter().any(|user| {
                is_reported(user, roles) || takes_it_along(user) || is_served_by(user, old)
            })
    }

    /// A log group or a dead-letter queue that goes with a service is not what the service is of.
    fn is_owner(&self, owner: &Resource, old: &Resource) -> bool {
        if old.behavior.overlay.flow.is_empty() {
            return old.is_bound_to(&owner.id) || old.behavior.main_role() == Some(Role::Link);
        }
        let view = self.views()[0];
        let Ends { from, to } = Ends::of(old, view);
        let scope = rows_of(old).flat_map(|row| view.ends(old, &row.scope));
        let mut ends = scope.chain(from).chain(to);
        ends.any(|end| end == Term::of_resource(&owner.id))
    }

    pub fn is_deleted(&self, old: &Resource) -> bool {
        let change = self.update.changes.get(&old.id);
        self.successor(&old.id).is_none() && change.is_some_and(|change| !self.is_retained(change))
    }

    fn is_taken_over(&self, old: &Resource) -> bool {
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
    fn gives_way_to_wider_rule(&self, old: &Resource) -> bool {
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

    fn dropped(&self, mut duties: Vec<Duty>) -> Vec<Duty> {
        let [old, new] = self.duties();
        duties.retain(|duty| !new.cover(duty, old));
        duties
    }

    /// Whether something starts to pass work to it in this update.
    fn gains_feeder(&self, target: &End) -> bool {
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
    fn has_follower_like(&self, source: &End, old: &Resource) -> bool {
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

    fn outage_of_worker(&self, old: &'a Resource) -> Option<Outage<'a>> {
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
    fn is_version_of(&self, follower: &End, old: &Resource) -> bool {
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

    /// One whose whole job is to join others, and of which no other part of the graph knows.
    fn outage_of_link(&self, old: &Resource) -> Option<Outage<'a>> {
        if !old.behavior.only_joins() {
            return None;
        }
        let view = self.views()[0];
        let ends = joined_by(old, |reference| Term::of_resource(&view.id(reference)));
        let added = self
            .changes()
            .filter(|change| change.impact == Impact::Add)
            .map(ResourceChange::resource);
        let is_taken_over = added.filter(|new| new.kind == old.kind).any(|new| {
            let own = joined_by(new, Term::of_resource);
            ends.is_empty() || own.iter().any(|end| ends.contains(end))
        });
        let outlasts_it = |end| self.stays(end) && !self.has_new_condition_of(end, old);
        (!is_taken_over && ends.iter().all(outlasts_it)).then_some(Outage::Unjoined(ends))
    }

    /// Two resources under one undecided condition go together, or not at all.
    fn has_new_condition_of(&self, end: &End, link: &Resource) -> bool {
        let view = self.views()[1];
        let [own, of_link] = [view.resource_at(end), view.resource(&link.id)]
            .map(|resource| Some(&resource?.condition.as_ref()?.form));
        own.is_some() && own == of_link
    }

    fn outage_of_edit(
        &self,
        change: &ResourceChange,
        old: &Resource,
        new: &Resource,
    ) -> Option<Outage<'a>> {
        if let Some(row) = new.switch_that_stops(old) {
            return (!self.is_taken_over(old)).then_some(Outage::SwitchedOff {
                property: &row.path,
            });
        }
        let is_rewritten = change.new.is_none()
            || change
                .property_edits()
                .any(|edit| edit.before != edit.after);
        if !is_rewritten || old.behavior.overlay.flow.is_empty() || !old.is_seen() || !new.is_seen()
        {
            return None;
        }
        if !rows_of(new).all(|row| routes::are_all_seen(new, row)) {
            return None;
        }
        let [old_view, new_view] = self.views();
        let kept = Duty::all_of(new, new_view);
        let mut duties = Duty::all_of(old, old_view);
        duties.retain(|duty| !kept.iter().any(|own| own.has_name_of(duty)));
        if !duties.is_empty() {
            let dropped = self.dropped(duties);
            if dropped.is_empty() || self.gives_way_to_wider_rule(old) {
                return None;
            }
            return Some(if kept.is_empty() && !tests_of(new).is_empty() {
                Outage::TestsOtherwise(dropped)
            } else {
                Outage::DutiesDropped(dropped)
            });
        }
        if rows_of(new).any(|row| row.openapi.is_some()) {
            return None;
        }

        let [before, after] = [Ends::of(old, old_view), Ends::of(new, new_view)];
        let own = Term::of_resource(&new.id);
        let connects = |from: &End, to: &End| self.flows()[1].connects(from, to);
        let unfed = self
            .detached(&before.to, &after.to)
            .find(|target| !connects(&own, target) && !self.gains_feeder(target));
        let unheard = || {
            self.detached(&before.from, &after.from)
                .find(|source| !connects(source, &own) && !self.has_follower_like(source, old))
        };
        unfed
            .cloned()
            .map(Outage::NoLongerFeeds)
            .or_else(|| unheard().cloned().map(Outage::NoLongerFedBy))
    }

    /// The ends that stay and are dropped, unless the resource is pointed at others in their place.
    fn detached<'e>(
        &self,
        before: &'e OrderedSet<End>,
        after: &'e OrderedSet<End>,
    ) -> impl Iterator<Item = &'e End> {
        let is_repointed = after.difference(before).next().is_some();
        before
            .difference(after)
            .filter(move |end| !is_repointed && self.stays(end))
    }
}

/// The end of a custom resource is the finding, and not that of its handler.
fn is_served_by(user: &Resource, handler: &Resource) -> bool {
    user.behavior.is_custom && user.get("ServiceToken").refers_to(&handler.id)
}

fn is_watcher(resource: &Resource) -> bool {
    rows_of(resource).any(|row| row.watches)
}

/// What a request must all meet.
pub(super) fn tests_of(rule: &Resource) -> Vec<&Value> {
    let paths = rows_of(rule).filter_map(|row| row.tests.as_ref());
    paths
        .flat_map(|path| possible_at(&rule.properties, path))
        .collect()
}

fn joined_by(link: &Resource, term_of: impl Fn(&crate::words::LogicalId) -> Term) -> Vec<Term> {
    let references = link.properties.references().into_iter();
    distinct(references.map(|reference| term_of(&reference.resource)))
}
