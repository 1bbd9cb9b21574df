//! A route that its target's policy leaves out, in a stack that grants the API its other calls.

use super::flows::{End, Ends, Flows, rows_of};
use super::new_triggers::Policies;
use super::permission::{is_service_of, roles_of};
use super::{Cut, Outage, routes};
use crate::analysis::access::Grant;
use crate::analysis::{Analysis, Term, View};
use crate::behavior::overlay::Role;
use crate::behavior::{Moment, matches_name};
use crate::template::Resource;
use crate::words::LogicalId;

const ANY_METHOD: &str = "ANY";
const METHODS: [&str; 7] = ["GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH"];

/// What an API does on one route.
struct RouteCall<'a> {
    /// The method or the route, or the API whose definition has it.
    declared_by: &'a Resource,
    /// That, and the integration between it and the target.
    owners: Vec<LogicalId>,
    api: LogicalId,
    route: MethodAndPath,
    target: End,
    /// Of the API. Empty where they are not known.
    stages: Vec<String>,
}

#[derive(PartialEq)]
struct MethodAndPath {
    method: String,
    path: String,
}

impl<'a> Analysis<'a> {
    pub(super) fn routes_refused(&self) -> Vec<Cut<'a>> {
        let [old_view, new_view] = self.views();
        let [old_flows, new_flows] = self.flows();
        let mut calls = calls_in(new_view, new_flows);
        if calls.is_empty() {
            return Vec::new();
        }
        let policies = self.resource_policies(Moment::After);
        calls.retain(|call| {
            !call.may_be_admitted(&policies, new_flows) && call.is_granted_here(&policies, new_view)
        });
        if calls.is_empty() {
            return Vec::new();
        }
        let earlier_calls = calls_in(old_view, old_flows);
        let earlier_policies = self.resource_policies(Moment::Before);

        let cuts = calls.into_iter().filter_map(|call| {
            let earlier = earlier_calls.iter().find(|own| own.is_same_as(&call));
            let change = match earlier {
                Some(earlier) => {
                    let grants = earlier_policies.get(&earlier.target)?;
                    let lost = grants.iter().find(|grant| earlier.is_admitted_by(grant))?;
                    self.change_behind(&lost.owners)?
                }
                None => self.change_behind(&call.owners)?,
            };
            let outage = Outage::RouteRefused {
                route: format!("{} {}", call.route.method, call.route.path),
                target: call.target,
            };
            Some(Cut {
                change,
                outage,
                path: Vec::new(),
            })
        });
        cuts.collect()
    }
}

impl RouteCall<'_> {
    fn is_same_as(&self, other: &Self) -> bool {
        (&self.api, &self.route, &self.target) == (&other.api, &other.route, &other.target)
    }

    /// Where the stack does not grant this API its calls, another stack may.
    fn is_granted_here(&self, policies: &Policies<'_>, view: View<'_, '_>) -> bool {
        let kind_of = |end| view.resource_at(end).map(|own| &own.kind);
        let is_like_target = |end| match kind_of(&self.target) {
            Some(kind) => kind_of(end) == Some(kind),
            None => *end == self.target,
        };
        let alike = policies.iter().filter(|(end, _)| is_like_target(end));
        let mut sources = alike
            .flat_map(|(_, grants)| grants)
            .flat_map(|grant| grant.sources());
        sources.any(|source| self.is_of_its_api(source))
    }

    /// A call can name an alias by the function's ARN, and a policy its function by a name.
    fn may_be_admitted(&self, policies: &Policies<'_>, flows: &Flows) -> bool {
        let own = flows.before(&self.target).chain([&self.target]);
        let own = own.filter_map(|end| policies.get(end));
        let by_name = policies.iter().filter(|(end, _)| end.resource.is_none());
        own.chain(by_name.map(|(_, grants)| grants))
            .flatten()
            .any(|grant| self.is_admitted_by(grant))
    }

    fn is_admitted_by(&self, grant: &Grant) -> bool {
        let is_for_service = grant.who.has_hole()
            || grant.who.key == "*"
            || is_service_of(&grant.who, self.declared_by);
        let sources = grant.sources();
        is_for_service && (sources.is_empty() || sources.iter().any(|own| self.may_be_in(own)))
    }

    fn is_of_its_api(&self, source: &Term) -> bool {
        source.resource.as_ref() == Some(&self.api)
    }

    /// A source is `API/STAGE/METHOD/PATH`, in which `*` also stands for slashes.
    fn may_be_in(&self, source: &Term) -> bool {
        if !self.is_of_its_api(source) {
            // An ARN that is written out or imported could be this API's.
            return source.resource.is_none();
        }
        let below_api = source.key.strip_prefix(self.api.as_str());
        let Some(pattern) = below_api.and_then(|rest| rest.strip_prefix('/')) else {
            return true;
        };
        let (stage, below_stage) = pattern.split_once('/').unwrap_or((pattern, ""));
        let pattern = with_wildcards(pattern);
        let is_covered = |request| matches_name(&pattern, &format!("{stage}/{request}"));
        let may_have_route =
            Term::text(below_stage).has_hole() || self.route.requests().into_iter().any(is_covered);
        may_have_route && self.may_have_stage(stage)
    }

    fn may_have_stage(&self, pattern: &str) -> bool {
        self.stages.is_empty()
            || Term::text(pattern).has_hole()
            || self.stages.iter().any(|own| matches_name(pattern, own))
    }
}

impl MethodAndPath {
    /// From `GET /orders/{id}`. `None` for `$default`, and for the routes of a WebSocket.
    fn parse(words: &str) -> Option<Self> {
        let (method, path) = words.split_once(' ')?;
        Some(Self {
            method: method.into(),
            path: path.into(),
        })
    }

    /// As a source spells them, such as `GET/orders/{id}`.
    fn requests(&self) -> Vec<String> {
        let mut requests = Vec::new();
        for method in self.methods() {
            let paths = [self.path.as_str(), self.path.trim_end_matches('/')];
            requests.extend(paths.map(|path| format!("{method}{path}")));
        }
        requests
    }

    fn methods(&self) -> Vec<&str> {
        match self.method.as_str() {
            ANY_METHOD => METHODS.to_vec(),
            own => vec![own],
        }
    }
}

/// A source may name a path's variable, or any method, as a route does.
fn with_wildcards(pattern: &str) -> String {
    let is_open = |part: &str| part == ANY_METHOD || part.starts_with('{');
    let parts = pattern.split('/');
    let parts: Vec<_> = parts
        .map(|part| if is_open(part) { "*" } else { part })
        .collect();
    parts.join("/")
}

/// One that is made with a role needs no grant of its target's.
fn calls_in<'a>(view: View<'_, 'a>, flows: &Flows) -> Vec<RouteCall<'a>> {
    let mut calls = Vec::new();
    for resource in view.stack.all() {
        let mut all_rows = resource.behavior.overlay.flow.iter();
        let has_routes = all_rows.any(|row| row.spells_route || row.openapi.is_some());
        if has_routes && roles_of(resource, view).is_empty() {
            calls.extend(calls_of_definition(resource, view));
            calls.extend(call_of_route(resource, view));
        }
    }
    for call in &mut calls {
        call.stages = stages_of(&call.api, view, flows).unwrap_or_default();
    }
    calls
}

/// Each by its name, and by its ID, which is how a source that refers to it spells it.
fn stages_of(api: &LogicalId, view: View<'_, '_>, flows: &Flows) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for end in flows.after(&Term::of_resource(api)) {
        let Some(stage) = view.resource_at(end) else {
            continue;
        };
        for path in rows_of(stage).filter_map(|row| row.stage.as_ref()) {
            names.push(stage.get(path).known()?.to_owned());
            names.push(end.key.to_string());
        }
    }
    Some(names)
}

fn calls_of_definition<'a>(api: &'a Resource, view: View<'_, 'a>) -> Vec<RouteCall<'a>> {
    let operations = rows_of(api).flat_map(|row| routes::of(api, row, view));
    let calls = operations.filter_map(|operation| {
        Some(RouteCall {
            declared_by: api,
            owners: vec![api.id.clone()],
            api: view.id(&api.id),
            route: MethodAndPath::parse(&known_words(&operation.name)?)?,
            target: operation.targets.first()?.clone(),
            stages: Vec::new(),
        })
    });
    calls.collect()
}

fn call_of_route<'a>(route: &'a Resource, view: View<'_, 'a>) -> Option<RouteCall<'a>> {
    let mut target = Ends::of(route, view).to.first()?.clone();
    let mut owners = vec![route.id.clone()];
    let between = view.resource_at(&target);
    if let Some(integration) = between.filter(|own| !own.behavior.has_role(Role::Worker)) {
        owners.push(integration.id.clone());
        let has_role = !roles_of(integration, view).is_empty();
        let behind = Ends::of(integration, view).to.first().cloned();
        target = behind.filter(|_| !has_role)?;
    }
    let (api, words) = spelled(route, view)?;
    Some(RouteCall {
        declared_by: route,
        owners,
        api,
        route: MethodAndPath::parse(&words)?,
        target,
        stages: Vec::new(),
    })
}

/// Goes up from a method through the parts of its path, as far as the API.
fn spelled(route: &Resource, view: View<'_, '_>) -> Option<(LogicalId, String)> {
    /// Also ends a cycle.
    const MOST_PARTS: usize = 64;

    let mut parts = Vec::new();
    let mut current = route;
    while let Some(row) = rows_of(current).find(|row| row.spells_route) {
        let [part, above] = [&row.jobs, &row.scope].map(|paths| view.terms(current, paths));
        let ([part], [above]) = (&part[..], &above[..]) else {
            return None;
        };
        parts.push(known_words(part).filter(|_| parts.len() < MOST_PARTS)?);
        current = view.resource_at(above)?;
    }
    let (first, path) = parts.split_first_mut()?;
    path.reverse();
    let is_method = first == ANY_METHOD || METHODS.contains(&first.as_str());
    let words = if is_method {
        format!("{first} /{}", path.join("/"))
    } else {
        first.clone()
    };
    Some((view.id(&current.id), words))
}

/// A secret shows otherwise than it is written, and is of no use here.
fn known_words(term: &Term) -> Option<String> {
    let shown = term.to_string();
    (!term.has_hole() && term.resource.is_none() && shown == term.key).then_some(shown)
}
