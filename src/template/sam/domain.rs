//! An API's custom domain, with its mappings and DNS records.

use super::api::Protocol;
use super::nodes::{all_but, hash, reference};
use super::{Expansion, Sam};
use crate::document::{Node, object};
use crate::words::text::alphanumeric;

/// What each kind of API calls the same things.
struct DomainTerms {
    id_start: &'static str,
    service: &'static str,
    settings: &'static str,
    mapping: &'static str,
    api: &'static str,
    path: &'static str,
}

const REST: DomainTerms = DomainTerms {
    id_start: "ApiGatewayDomainName",
    service: "ApiGateway",
    settings: "EndpointConfiguration",
    mapping: "BasePathMapping",
    api: "RestApiId",
    path: "BasePath",
};

const HTTP: DomainTerms = DomainTerms {
    id_start: "ApiGatewayDomainNameV2",
    service: "ApiGatewayV2",
    settings: "DomainNameConfigurations",
    mapping: "ApiMapping",
    api: "ApiId",
    path: "ApiMappingKey",
};

impl Expansion<'_> {
    pub(super) fn domain(&mut self, api: &Sam, stage: &str, protocol: Protocol) {
        let Some(domain) = api.get("Domain") else {
            return;
        };
        let Some(name) = domain.get("DomainName") else {
            return;
        };
        let terms = if protocol == Protocol::Rest {
            REST
        } else {
            HTTP
        };

        let id = format!("{}{}", terms.id_start, hash(&self.resolved(name)));
        let settings = all_but(domain, &["DomainName", "BasePath", "Route53"], &object! {});
        let properties = object! { "DomainName" => name, terms.settings => settings };
        self.add(
            api,
            &id,
            &format!("{}::DomainName", terms.service),
            properties,
        );
        self.publish(api, "DomainName", &id);

        for path in self.base_paths(domain) {
            let properties = object! {
                "DomainName" => reference(&id),
                terms.api => reference(&api.id),
                "Stage" => reference(stage),
                terms.path => Some(path.trim_matches('/')).filter(|path| !path.is_empty()),
            };
            let mapping = format!("{}{}{}", api.id, alphanumeric(&path), terms.mapping);
            self.add(
                api,
                &mapping,
                &format!("{}::{}", terms.service, terms.mapping),
                properties,
            );
        }
        if let Some(dns) = domain.get("Route53") {
            self.dns_records(api, dns, name, &id);
        }
    }

    /// They go into logical IDs, so one that holds a secret is replaced by its hash.
    fn base_paths(&self, domain: &Node) -> Vec<String> {
        let Some(paths) = domain.get("BasePath") else {
            return vec![String::new()];
        };
        let known = paths
            .one_or_many()
            .iter()
            .filter(|path| self.resolved(path).text().is_some());
        known.filter_map(|path| self.name(path)).collect()
    }

    fn dns_records(&mut self, api: &Sam, dns: &Node, name: &Node, domain_id: &str) {
        let Some(zone) = dns.get("HostedZoneId").or(dns.get("HostedZoneName")) else {
            return;
        };
        // The APIs of one zone share a group.
        let group = format!("RecordSetGroup{}", hash(&self.resolved(zone)));
        if !self.has(&group) {
            let zone = object! {
                "HostedZoneId" => dns.get("HostedZoneId"),
                "HostedZoneName" => dns.get("HostedZoneName"),
            };
            self.add(api, &group, "Route53::RecordSetGroup", zone);
        }

        let has_ipv6 = dns
            .get("IpV6")
            .is_some_and(|flag| self.resolved(flag).is_true());
        let kinds: &[&str] = if has_ipv6 { &["A", "AAAA"] } else { &["A"] };
        let records = kinds.iter().map(|&kind| {
            object! {
                "Name" => name,
                "Type" => kind,
                "AliasTarget" => reference(domain_id),
                "SetIdentifier" => dns.get("SetIdentifier"),
            }
        });
        self.amend(
            &group,
            object! { "RecordSets" => records.collect::<Vec<_>>() },
        );
    }
}
