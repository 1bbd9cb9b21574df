//! The cuts in permissions: a worker's last grant on what it uses, and a trigger's right to invoke.

use foldhash::HashMap;

use super::{Cut, Outage};
use crate::analysis::access::{Grant, IamAction, Verb};
use crate::analysis::{Analysis, Claim, Term, View, claims_of};
use crate::behavior::IAM;
use crate::behavior::overlay::{PolicyKind, Role};
use crate::change::ResourceChange;
use crate::template::Resource;
use crate::value::{Reference, Value};
use crate::words::OrderedSet;

/// A resource that runs with roles of the stack, on one side.
struct Actor<'g> {
    roles: Vec<Term>,
    /// The grants that those roles hold or are given.
    grants: Vec<&'g Grant>,
    /// What it refers to, with the keys that encrypt those.
    uses: OrderedSet<Term>,
}

type ByPrincipal<'g> = HashMap<&'g Term, Vec<&'g Grant>>;

impl Actor<'_> {
    /// A grant on one output of a stack that cannot be seen may have been for any other.
    fn lets_go_of_sibling(&self, used: &Term, after: &Self) -> bool {
        let mut dropped = self.uses.difference(&after.uses);
        used.resource.is_some() && dropped.any(|own| own.resource == used.resource)
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn grants_lost(&self) -> Vec<Cut<'a>> {
        let grants = &self.access().grants;
        if grants.old.is_empty() {
            return Vec::new();
        }
        let [old_view, new_view] = self.views();
        let [olds, news] = [&grants.old, &grants.new].map(|all| by_principal(all));
        let denies = grants
            .gained
            .iter()
            .filter(|grant| grant.verb == Verb::Deny);
        let weakened: foldhash::HashSet<_> = grants
            .lost
            .iter()
            .chain(denies)
            .flat_map(|grant| [Some(&grant.who), grant.policy_of.as_ref()])
            .flatten()
            .collect();

        let mut cuts = Vec::new();
        for new in new_view.stack.all().filter(|new| can_act(new)) {
            let Some(old) = old_view.resource(&new.id) else {
                continue;
            };
            let [old_roles, new_roles] = [old_view.roles_of(old), new_view.roles_of(new)];
            let is_edited = self
                .update
                .changes
                .get(&new.id)
                .is_some_and(is_pointed_elsewhere);
            if new_roles.is_empty()
                || old_roles == new_roles
                    && !is_edited
                    && !old_roles.iter().any(|role| weakened.contains(role))
            {
                continue;
            }
            let before = self.actor(old, old_roles, old_view, &olds);
            let after = self.actor(new, new_roles, new_view, &news);
            cuts.extend(self.trust_lost(new, &after));
            let kept = before
                .uses
                .intersection(&after.uses)
                .filter(|used| !before.lets_go_of_sibling(used, &after))
                .map(|used| [used, used]);
            let uses = kept.chain(self.swapped_uses(&before, &after));
            cuts.extend(uses.filter_map(|uses| self.grant_lost(new, uses, [&before, &after])));
        }
        cuts
    }

    /// Each resource that it no longer refers to, with one of the same type that it now does.
    fn swapped_uses<'u>(&self, before: &'u Actor<'_>, after: &'u Actor<'_>) -> Vec<[&'u Term; 2]> {
        let [old_view, new_view] = self.views();
        let kind_of =
            |used: &Term, view: View<'_, 'a>| Some(&view.resource(used.resource.as_ref()?)?.kind);
        let pairs = after.uses.difference(&before.uses).filter_map(|new| {
            let kind = kind_of(new, new_view)?;
            let old = before
                .uses
                .difference(&after.uses)
                .find(|old| kind_of(old, old_view) == Some(kind))?;
            Some([old, new])
        });
        pairs.collect()
    }

    fn actor<'g>(
        &self,
        resource: &Resource,
        roles: Vec<Term>,
        view: View<'_, 'a>,
        grants: &ByPrincipal<'g>,
    ) -> Actor<'g> {
        let helpers = self
            .update
            .sides
            .users_of(&resource.id)
            .filter_map(|id| view.stack.resource(id));
        let helpers = helpers.filter(|helper| {
            helper
                .behavior
                .overlay
                .acts_through
                .iter()
                .any(|row| helper.get(&row.path).refers_to(&resource.id))
        });
        let mut uses = OrderedSet::default();
        for user in [resource].into_iter().chain(helpers) {
            user.properties.leaves(&mut |path, leaf| {
                if !is_used_by_the_service(path.property()) {
                    uses.extend(named_by(leaf, view));
                }
            });
        }
        let stores = uses
            .iter()
            .filter_map(|used: &Term| view.resource(used.resource.as_ref()?));
        let keys: Vec<_> = stores.flat_map(|store| keys_of(store, view)).collect();
        uses.extend(keys);
        let itself = [Term::of_resource(&view.id(&resource.id))];
        let own = [&itself[..], &chosen_names(resource, view), &roles].concat();
        uses.retain(|used| !own.contains(used));
        Actor {
            grants: roles
                .iter()
                .filter_map(|role| grants.get(role))
                .flatten()
                .copied()
                .collect(),
            roles,
            uses,
        }
    }

    fn grant_lost(
        &self,
        worker: &'a Resource,
        [earlier, used]: [&Term; 2],
        [before, after]: [&Actor<'_>; 2],
    ) -> Option<Cut<'a>> {
        let resource = used
            .resource
            .as_ref()
            .and_then(|id| self.update.new_stack().resource(id));
        let prefix = resource.map(|resource| IAM.prefix_of(&resource.kind));
        let is_needed = |grant: &Grant| {
            let is_general = grant.is_on_everything() && grant.policy_of.is_none();
            let is_callee = resource.is_some_and(|own| {
                [Role::Data, Role::Worker, Role::Entry]
                    .iter()
                    .any(|role| own.behavior.has_role(*role))
            });
            names(grant, earlier)
                || is_general
                    && is_callee
                    && prefix.iter().any(|prefix| grant.reaches_service(prefix))
        };
        let had = before
            .grants
            .iter()
            .find(|grant| grant.verb == Verb::Allow && is_needed(grant))?;
        let prefix = prefix
            .as_deref()
            .filter(|prefix| had.reaches_service(prefix))
            .or(had.actions[0].service())?;

        let gained = &self.access().grants.gained;
        let may_apply = |grant: &Grant| {
            // A name that is written out, or is new, may be another spelling of the same resource.
            let view = self.views()[1];
            let is_other_spelling = match view.resource_at(grant.subject()) {
                Some(subject) => chosen_names(subject, view)
                    .iter()
                    .any(|name| name.key == used.key),
                None => resource.is_some() || gained.contains(grant),
            };
            grant.reaches_service(prefix)
                && (names(grant, used)
                    || grant.is_on_everything() && grant.policy_of.is_none()
                    || is_other_spelling)
        };
        let denial = after.grants.iter().find(|grant| {
            let is_whole = grant.conditions.is_empty()
                && grant.has_action(&IamAction::named(&format!("{prefix}:*")));
            grant.verb == Verb::Deny
                && is_whole
                && (names(grant, used) || grant.on.key == "*")
                && gained.contains(grant)
        });
        if denial.is_none()
            && after
                .grants
                .iter()
                .any(|grant| grant.verb == Verb::Allow && may_apply(grant))
        {
            return None;
        }

        let mut actions = after.grants.iter().flat_map(|grant| &grant.actions);
        let unseen_policy = actions.find_map(|action| match action {
            IamAction::Policy(name) if action.known_meaning().is_none() => Some(name.clone()),
            _ => None,
        });
        let owners = &denial.unwrap_or(had).owners;
        // A variable's value is not shown, and the grant names the same thing.
        let on = if used.resource.is_some() {
            used
        } else {
            had.subject()
        };
        Some(Cut {
            change: self
                .change_behind(owners)
                .or(self.update.changes.get(&worker.id))?,
            outage: Outage::NoGrant {
                worker: &worker.id,
                on: on.clone(),
                unseen_policy,
            },
            path: self.path_to(&[Term::of_resource(&worker.id), on.clone()]),
        })
    }

    /// A role that trusts none of the services that it did cannot be assumed for its user.
    fn trust_lost(&self, user: &'a Resource, actor: &Actor<'_>) -> Option<Cut<'a>> {
        let grants = &self.access().grants;
        let is_trust = |grant: &&Grant| {
            grant.kind == PolicyKind::Trust
                && grant
                    .policy_of
                    .iter()
                    .any(|role| actor.roles.contains(role))
        };
        let lost = grants
            .lost
            .iter()
            .filter(is_trust)
            .find(|grant| is_service_of(&grant.who, user))?;
        let mut remaining = grants.new.iter().filter(is_trust);
        if remaining.any(|grant| is_service_of(&grant.who, user) || grant.who.has_hole()) {
            return None;
        }
        Some(Cut {
            change: self.change_behind(&lost.owners)?,
            outage: Outage::NotTrusted {
                service: lost.who.clone(),
                user: &user.id,
            },
            path: self.path_through(&[Term::of_resource(&user.id)]),
        })
    }

    pub(super) fn invocations_lost(&self) -> Vec<Cut<'a>> {
        let lost = self.access().grants.lost.iter();
        let for_services = lost.filter(|grant| {
            grant.kind == PolicyKind::Resource
                && grant.verb == Verb::Allow
                && (is_service(&grant.who) || grant.source().is_some())
        });
        for_services
            .filter_map(|grant| self.invocation_lost(grant))
            .collect()
    }

    fn invocation_lost(&self, lost: &Grant) -> Option<Cut<'a>> {
        let [old_view, new_view] = self.views();
        let target =
            Some(old_view.end_of(lost.policy_of.clone()?)).filter(|own| self.stays(own))?;
        let trigger = self.trigger_behind(lost, &target)?;
        // An alias stands between the trigger and its function, and has a policy of its own.
        let is_called_instead = |between: &Term| {
            let [_, flows] = self.flows();
            flows.before(&target).any(|feeder| feeder == between)
                && flows.connects(&Term::of_resource(&trigger.id), between)
        };
        let mut grants = self.access().grants.new.iter();
        let is_still_admitted = grants.any(|grant| {
            grant.verb == Verb::Allow
                && grant
                    .policy_of
                    .clone()
                    .map(|own| new_view.end_of(own))
                    .is_some_and(|own| own == target || is_called_instead(&own))
                && self.may_admit(grant, lost, trigger)
        });
        if is_still_admitted || self.gains_role(trigger) {
            return None;
        }
        let trigger = Term::of_resource(&trigger.id);
        Some(Cut {
            change: self.change_behind(&lost.owners)?,
            path: self.path_through(&[trigger.clone(), target.clone()]),
            outage: Outage::MayNotInvoke { trigger, target },
        })
    }

    /// What a grant to a service was for, if that still calls the target.
    fn trigger_behind(&self, grant: &Grant, target: &Term) -> Option<&'a Resource> {
        let stack = self.update.new_stack();
        let [_, flows] = self.flows();
        if let Some(id) = grant.source().and_then(|source| source.resource.as_ref()) {
            let source = stack.resource(id)?;
            let own = Term::of_resource(id);
            // What is put into a queue on the way is not a call of the source's.
            let is_store = |end: &Term| {
                let resource = self.views()[1].resource_at(end);
                resource.is_some_and(|store| store.behavior.main_role() == Some(Role::Data))
            };
            let callers = flows.nearest_before(target, |end| *end == own || is_store(end));
            return (own == *target || callers.contains(&&own)).then_some(source);
        }
        let feeders = flows
            .before(target)
            .filter_map(|feeder| stack.resource(feeder.resource.as_ref()?));
        // A service also uses a key on behalf of each resource that is encrypted with it.
        let key = target
            .resource
            .as_ref()
            .filter(|id| stack.resource(id).is_some_and(is_key));
        let users = key.into_iter().flat_map(|key| {
            let users = self
                .update
                .sides
                .users_of(key)
                .filter_map(|id| stack.resource(id));
            users.filter(move |user| user.properties.refers_to(key) && !is_key(user))
        });
        // What sends to one of those needs the key too.
        let with_senders = users.flat_map(|user| {
            let senders = flows.before(&Term::of_resource(&user.id));
            let senders = senders.filter_map(|sender| stack.resource(sender.resource.as_ref()?));
            senders
                .chain(IAM.uses_key_itself(&user.kind).then_some(user))
                .collect::<Vec<_>>()
        });
        feeders
            .chain(with_senders)
            .find(|own| is_service_of(&grant.who, own))
    }

    fn may_admit(&self, grant: &Grant, lost: &Grant, trigger: &Resource) -> bool {
        let is_new = self.access().grants.gained.contains(grant);
        let is_for_service = grant.who == lost.who
            || grant.who.key == "*"
            || is_service_of(&grant.who, trigger)
            || is_new;
        let had_source = lost
            .source()
            .is_some_and(|source| source.resource.is_some());
        let is_for_trigger = match grant.source().filter(|_| had_source) {
            None => true,
            Some(Term {
                resource: Some(id), ..
            }) => *id == trigger.id,
            // An ARN that is written out can only be that of something with a chosen name.
            Some(written) => {
                written.key.ends_with(":*")
                    || written.has_hole() && written.key.contains("parameter")
                    || claims_of(trigger, self.update.new_stack())
                        .iter()
                        .any(Claim::is_chosen_name)
            }
        };
        is_for_service && is_for_trigger
    }

    /// A trigger that is given a role needs no grant of its own.
    fn gains_role(&self, trigger: &Resource) -> bool {
        let [old_view, new_view] = self.views();
        let old = old_view.resource(&trigger.id);
        old.is_some_and(|old| old_view.roles_of(old).is_empty())
            && !new_view.roles_of(trigger).is_empty()
    }
}

/// Anyone, and a principal that is not known, may be that service too.
pub(super) fn may_be_service_of(principal: &Term, resource: &Resource) -> bool {
    principal.has_hole() || principal.key == "*" || is_service_of(principal, resource)
}

/// It encrypts a resource's own settings, and loads its layers, without the resource's role.
fn is_used_by_the_service(property: &str) -> bool {
    property == "Layers" || property.to_lowercase().contains("kmskey")
}

fn is_key(resource: &Resource) -> bool {
    IAM.prefix_of(&resource.kind) == "kms"
}

fn by_principal(grants: &[Grant]) -> ByPrincipal<'_> {
    let mut by_principal = ByPrincipal::default();
    for grant in grants
        .iter()
        .filter(|grant| grant.kind != PolicyKind::Trust)
    {
        by_principal.entry(&grant.who).or_default().push(grant);
    }
    by_principal
}

fn is_pointed_elsewhere(change: &ResourceChange) -> bool {
    let mut edits = change.property_edits();
    edits.any(|edit| {
        edit.before.has_reference() && edit.before.references() != edit.after.references()
    })
}

fn can_act(resource: &Resource) -> bool {
    resource.behavior.main_role() != Some(Role::Link)
        && !resource.behavior.is_custom
        && !resource.is_nested_stack()
}

/// The resources in a value, or else the value, which may name one outside the stack.
fn named_by(leaf: &Value, view: View<'_, '_>) -> Vec<Term> {
    const SHORTEST_NAME: usize = 6;

    if leaf.has_reference() {
        let references = leaf.references().into_iter();
        return references.map(|own| referred_to(own, view)).collect();
    }
    let term = view.term(leaf);
    Vec::from_iter((term.key.len() >= SHORTEST_NAME).then_some(term))
}

/// Each output of a stack that cannot be seen is a thing of its own.
fn referred_to(reference: &Reference, view: View<'_, '_>) -> Term {
    let whole = Term::of_resource(&view.id(&reference.resource));
    let is_stack = view
        .resource_at(&whole)
        .is_some_and(Resource::is_nested_stack);
    match reference.attribute.as_ref().filter(|_| is_stack) {
        Some(output) => whole.with_key(|id| format!("{id}.{output}")),
        None => whole,
    }
}

fn chosen_names(resource: &Resource, view: View<'_, '_>) -> Vec<Term> {
    let claims = claims_of(resource, view.stack);
    let names = claims.iter().filter(|claim| claim.is_chosen_name());
    let values = names.flat_map(Claim::claimed);
    values.map(|name| view.term(name)).collect()
}

fn keys_of(store: &Resource, view: View<'_, '_>) -> Vec<Term> {
    let referred = store
        .properties
        .references()
        .into_iter()
        .filter_map(|reference| view.stack.resource(&reference.resource));
    let keys = referred.filter(|key| store.behavior.has_role(Role::Data) && is_key(key));
    keys.map(|key| Term::of_resource(&view.id(&key.id)))
        .collect()
}

/// Whether a grant is on just this resource. One outside the stack is known by its ARN or its name.
fn names(grant: &Grant, used: &Term) -> bool {
    let subject = grant.subject();
    if used.resource.is_some() || subject.resource.is_some() {
        return subject.resource == used.resource;
    }
    let arn = subject.key.trim_end_matches(['*', '/']);
    arn.strip_suffix(used.key.as_str())
        .is_some_and(|start| start.is_empty() || start.ends_with(['/', ':']))
}

fn is_service(principal: &Term) -> bool {
    principal.key.ends_with(".amazonaws.com")
}

/// `ecs-tasks.amazonaws.com` acts for an `AWS::ECS::TaskDefinition`.
fn is_service_of(principal: &Term, resource: &Resource) -> bool {
    let service = resource
        .kind
        .split("::")
        .nth(1)
        .unwrap_or_default()
        .to_lowercase();
    let names = [
        service.trim_end_matches("v2").to_owned(),
        IAM.prefix_of(&resource.kind),
    ];
    is_service(principal)
        && names
            .iter()
            .any(|name| principal.key.starts_with(name.as_str()))
}
