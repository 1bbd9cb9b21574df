//! The cuts in traffic that `tests/cases` does not show.

use crate::support::Sandbox;

#[test]
fn a_record_that_spells_out_the_name_of_its_custom_domain_serves_the_same_name() {
    let record = |name: &str| {
        format!(
            "Resources:\n  Domain: {{Type: AWS::ApiGatewayV2::DomainName, Properties: {{DomainName: api.example.com}}}}\n  \
         Record: {{Type: AWS::Route53::RecordSet, Properties: {{HostedZoneId: Z1, Type: CNAME, TTL: 60, Name: {name}, ResourceRecords: [a.example.net]}}}}\n"
        )
    };
    for (name, is_lost) in [("api.example.com", false), ("www.example.com", true)] {
        let report = Sandbox::pair(&record("!Ref Domain"), &record(name)).diff();
        let lost = "review service-lost Record".to_owned();
        assert_eq!(report.findings().contains(&lost), is_lost, "{name}");
    }
}

#[test]
fn a_rule_that_tests_a_header_in_place_of_the_host_still_serves_some_requests() {
    let rule = |condition: &str| {
        format!(
            "Resources:\n  Rule:\n    Type: AWS::ElasticLoadBalancingV2::ListenerRule\n    Properties: {{ListenerArn: !ImportValue Https, \
         Priority: 1, Actions: [{{Type: forward, TargetGroupArn: !ImportValue Web}}], Conditions: [{condition}]}}\n"
        )
    };
    let old = rule("{Field: host-header, Values: [shop.example.com]}");
    let new = rule("{Field: http-header, HttpHeaderConfig: {HttpHeaderName: x-edge, Values: [a]}}");
    let report = Sandbox::pair(&old, &new).diff();
    let message = report.finding("service-lost", "message");
    assert!(
        message.contains("shop.example.com is served only if it meets the new conditions"),
        "{message}"
    );
}
