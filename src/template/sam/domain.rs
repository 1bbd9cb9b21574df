//! An API's custom domain, with its mappings and DNS records.

use super::{Expansion, Sam, hash, reference};
use crate::document::{Node, object};
use crate::text::alphanumeric;

impl Expansion<'_> {
    pub(super) fn domain(&mut self, sam: &Sam, stage: &str, is_http: bool) {
        let Some(domain) = sam.get("Domain").map(|domain| self.resolved(domain)) else { return };
        let Some(name) = domain.get("DomainName") else { return };
        let id = format!("ApiGatewayDomainName{}{}", if is_http { "V2" } else { "" }, hash(name));
        let (service, mapping, api_key, path_key, settings_key) = match is_http {
            true => ("ApiGatewayV2", "ApiMapping", "ApiId", "ApiMappingKey", "DomainNameConfigurations"),
            false => ("ApiGateway", "BasePathMapping", "RestApiId", "BasePath", "EndpointConfiguration"),
        };
        let settings = Sam { properties: domain.clone(), ..sam.clone() }
            .all_but(&["DomainName", "BasePath", "Route53"], object! {});
        self.add(
            sam,
            &id,
            &format!("{service}::DomainName"),
            object! { "DomainName" => name, settings_key => settings },
        );
        let paths = domain
            .get("BasePath")
            .map_or(vec![""], |paths| paths.one_or_many().iter().filter_map(Node::text).collect());
        for path in paths {
            let properties = object! {
                "DomainName" => reference(&id), api_key => reference(&sam.id), "Stage" => reference(stage),
                path_key => Some(path.trim_matches('/')).filter(|path| !path.is_empty()),
            };
            self.add(
                sam,
                &format!("{}{}{mapping}", sam.id, alphanumeric(path)),
                &format!("{service}::{mapping}"),
                properties,
            );
        }
        if let Some(dns) = domain.get("Route53")
            && let Some(zone) = dns.get("HostedZoneId").or(dns.get("HostedZoneName"))
        {
            let group = format!("RecordSetGroup{}", hash(zone));
            let kinds = ["A"].into_iter().chain(dns.get("IpV6").is_some_and(Node::is_true).then_some("AAAA"));
            let record = |kind| object! { "Name" => name, "Type" => kind, "AliasTarget" => reference(&id), "SetIdentifier" => dns.get("SetIdentifier") };
            if !self.resources.contains_key(group.as_str()) {
                let zone = object! { "HostedZoneId" => dns.get("HostedZoneId"), "HostedZoneName" => dns.get("HostedZoneName") };
                self.add(sam, &group, "Route53::RecordSetGroup", zone);
            }
            self.amend(&group, object! { "RecordSets" => kinds.map(record).collect::<Vec<_>>() });
        }
        self.generated_ids.insert(format!("{}.DomainName", sam.id), id);
    }
}
