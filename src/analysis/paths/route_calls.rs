//! What an API calls on each of its routes, however they are declared.

use std::rc::Rc;

use foldhash::HashMap;

use super::flows::{End, Ends, Flows, rows_of};
use super::routes;
use crate::analysis::{Term, View};
use crate::behavior::overlay::Role;
use crate::template::Resource;
use crate::words::LogicalId;

pub const ANY_METHOD: &str = "ANY";
const METHODS: [&str; 7] = ["GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH"];

/// What an API does on one route.
pub struct RouteCall<'a> {
    /// The method or the route, or the API whose definition has it.
    pub declared_by: &'a Resource,
    /// That, and the integration between it and the target.
    pub owners: Vec<LogicalId>,
    pub api: LogicalId,
    pub route: MethodAndPath,
    pub target: End,
    /// Of the API. Empty where they are not known.
    pub stages: Rc<[String]>,
}

#[derive(PartialEq)]
pub struct MethodAndPath {
    pub method: String,
    pub path: String,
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
    pub fn requests(&self) -> Vec<String> {
        let mut requests = Vec::new();
        for method in self.methods() {
            // API Gateway drops a path's last slash, and so does SAM in a source.
            let path = self.path.trim_end_matches('/');
            requests.extend([format!("{method}{path}"), format!("{method}{path}/")]);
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

pub fn declares_routes(resource: &Resource) -> bool {
    let mut rows = resource.behavior.overlay.flow.iter();
    rows.any(|row| row.spells_route || row.openapi.is_some())
}

/// One that is made with a role needs no grant of its target's.
pub fn calls_in<'a>(view: View<'_, 'a>, flows: &Flows) -> Vec<RouteCall<'a>> {
    let mut calls = Vec::new();
    for resource in view.stack.all() {
        if declares_routes(resource) && view.roles_of(resource).is_empty() {
            calls.extend(calls_of_definition(resource, view));
            calls.extend(call_of_route(resource, view));
        }
    }
    let mut by_api: HashMap<_, Rc<[String]>> = HashMap::default();
    for call in &mut calls {
        let read = |api: &LogicalId| stages_of(api, view, flows).unwrap_or_default().into();
        call.stages = by_api
            .entry(call.api.clone())
            .or_insert_with_key(read)
            .clone();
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
            stages: Rc::default(),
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
        let has_role = !view.roles_of(integration).is_empty();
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
        stages: Rc::default(),
    })
}

impl View<'_, '_> {
    /// Such as `GET /orders/{id}`, where all the parts of a method's path are known.
    pub fn route_of(&self, method: &Resource) -> Option<String> {
        let (_, words) = spelled(method, *self)?;
        MethodAndPath::parse(&words).map(|_| words)
    }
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
