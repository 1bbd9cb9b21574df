//! A route that its target's policy leaves out, in a stack that grants the API its other calls.

use foldhash::HashSet;

use super::admission::Policies;
use super::flows::Flows;
use super::principals::may_be_service_of;
use super::route_calls::{ANY_METHOD, RouteCall, calls_in, declares_routes};
use super::{Cut, Outage};
use crate::analysis::access::Grant;
use crate::analysis::{Analysis, Term, View};
use crate::behavior::{IAM, Moment, matches_name};

impl<'a> Analysis<'a> {
    pub(super) fn routes_refused(&self) -> Vec<Cut<'a>> {
        let [old_view, new_view] = self.views();
        if !new_view.stack.all().any(declares_routes) {
            return Vec::new();
        }
        let [old_flows, new_flows] = self.flows();
        let lost = self.access().grants.lost.iter();
        let weakened: HashSet<_> = lost
            .flat_map(|grant| grant.policy_of.clone())
            .map(|target| old_view.end_of(target))
            .collect();
        let mut calls = calls_in(new_view, new_flows);
        calls.retain(|call| {
            weakened.contains(&call.target) || self.change_behind(&call.owners).is_some()
        });
        if calls.is_empty() {
            return Vec::new();
        }
        let policies = self.policies(Moment::After);
        calls.retain(|call| {
            !call.may_be_admitted(&policies, new_flows) && call.is_granted_here(&policies, new_view)
        });
        if calls.is_empty() {
            return Vec::new();
        }
        let earlier_calls = calls_in(old_view, old_flows);
        let earlier_policies = self.policies(Moment::Before);

        let cuts = calls.into_iter().filter_map(|call| {
            let earlier = earlier_calls.iter().find(|own| own.is_same_as(&call));
            let change = match earlier {
                Some(earlier) => {
                    let mut grants = earlier_policies.of(&earlier.target);
                    let lost = grants.find(|grant| earlier.is_admitted_by(grant))?;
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
        let service_of = |end| view.resource_at(end).map(|own| IAM.prefix_of(&own.kind));
        let is_like_target = |end| match service_of(&self.target) {
            Some(service) => service_of(end) == Some(service),
            None => *end == self.target,
        };
        let alike = policies.targets().filter(|end| is_like_target(end));
        let mut sources = alike
            .flat_map(|end| policies.of(end))
            .flat_map(|grant| grant.sources());
        sources.any(|source| self.is_of_its_api(source))
    }

    fn may_be_admitted(&self, policies: &Policies<'_>, flows: &Flows) -> bool {
        let mut grants = policies.that_may_cover(&self.target, flows).into_iter();
        grants.any(|grant| self.is_admitted_by(grant))
    }

    fn is_admitted_by(&self, grant: &Grant) -> bool {
        let is_for_service = may_be_service_of(&grant.who, self.declared_by);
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

/// A source may name a path's variable, or any method, as a route does.
fn with_wildcards(pattern: &str) -> String {
    let is_open = |part: &str| part == ANY_METHOD || part.starts_with('{');
    let parts = pattern.split('/');
    let parts: Vec<_> = parts
        .map(|part| if is_open(part) { "*" } else { part })
        .collect();
    parts.join("/")
}
