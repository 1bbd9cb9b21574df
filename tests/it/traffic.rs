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

const FUNCTION_URI: &str = "!Sub 'arn:aws:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${Work.Arn}/invocations'";

/// An API in each of the three ways to write one, with `METHOD /orders/{id}`.
fn apis(method: &str) -> [String; 3] {
    let lower = match method {
        "ANY" => "x-amazon-apigateway-any-method".into(),
        _ => method.to_lowercase(),
    };
    [
        format!(
            "  Api: {{Type: AWS::ApiGateway::RestApi, Properties: {{Name: shop}}}}
  Orders: {{Type: AWS::ApiGateway::Resource, Properties: {{RestApiId: !Ref Api, ParentId: !GetAtt Api.RootResourceId, PathPart: orders}}}}
  One: {{Type: AWS::ApiGateway::Resource, Properties: {{RestApiId: !Ref Api, ParentId: !Ref Orders, PathPart: '{{id}}'}}}}
  Route: {{Type: AWS::ApiGateway::Method, Properties: {{RestApiId: !Ref Api, ResourceId: !Ref One, HttpMethod: {method}, \
             AuthorizationType: NONE, Integration: {{Type: AWS_PROXY, IntegrationHttpMethod: POST, Uri: {FUNCTION_URI}}}}}}}\n"
        ),
        format!(
            "  Api: {{Type: AWS::ApiGatewayV2::Api, Properties: {{Name: shop, ProtocolType: HTTP}}}}
  Call: {{Type: AWS::ApiGatewayV2::Integration, Properties: {{ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !GetAtt Work.Arn, \
             PayloadFormatVersion: '2.0'}}}}
  Route: {{Type: AWS::ApiGatewayV2::Route, Properties: {{ApiId: !Ref Api, RouteKey: '{method} /orders/{{id}}', Target: !Sub 'integrations/${{Call}}'}}}}\n"
        ),
        format!(
            "  Api: {{Type: AWS::ApiGateway::RestApi, Properties: {{Body: {{paths: {{'/orders/{{id}}': {{{lower}: \
             {{x-amazon-apigateway-integration: {{type: aws_proxy, uri: {FUNCTION_URI}}}}}}}}}}}}}}}\n"
        ),
    ]
}

fn admitting(api: &str, source: &str) -> String {
    format!(
        "Resources:\n{api}  Work: {{Type: AWS::Lambda::Function}}
  Allowed: {{Type: AWS::Lambda::Permission, Properties: {{FunctionName: !Ref Work, Action: 'lambda:InvokeFunction', \
         Principal: apigateway.amazonaws.com, SourceArn: !Sub 'arn:aws:execute-api:${{AWS::Region}}:${{AWS::AccountId}}:${{Api}}/{source}'}}}}\n"
    )
}

#[test]
fn a_permission_that_is_narrowed_must_still_cover_each_route() {
    for (method, source, is_refused) in [
        ("GET", "*/GET/orders/*", false),
        ("GET", "live/*/orders/{id}", false),
        ("GET", "*/orders/*", false),
        ("GET", "*/ANY/{proxy+}", false),
        ("GET", "live/*", false),
        ("GET", "*/GET/${AWS::StackName}", false),
        ("ANY", "*/POST/orders/*", false),
        ("GET", "*/POST/orders/*", true),
        ("GET", "*/GET/orders", true),
        ("ANY", "live/*/items/*", true),
    ] {
        for api in apis(method) {
            let report = Sandbox::pair(&admitting(&api, "*"), &admitting(&api, source)).diff();
            let lost = "review service-lost Allowed".to_owned();
            let found = report.findings().contains(&lost);
            assert_eq!(found, is_refused, "{method} {source}\n{api}");
        }
    }
}

#[test]
fn a_new_route_needs_a_permission_that_covers_it() {
    for api in apis("DELETE") {
        let bare = api.lines().next().unwrap().replace("delete", "x-draft") + "\n";
        let with = |source| Sandbox::pair(&admitting(&bare, source), &admitting(&api, source));
        let is_refused = |source| {
            let report = with(source).diff().0.to_string();
            report.contains("DELETE /orders/{id} is answered with status 500")
        };
        assert!(is_refused("*/GET/*"), "{api}");
        assert!(!is_refused("*/*/orders/*"), "{api}");
    }
}

#[test]
fn a_route_that_was_refused_before_is_no_news() {
    let [api, ..] = apis("GET");
    let report = Sandbox::pair(&admitting(&api, "*/PUT/a"), &admitting(&api, "*/PUT/b")).diff();
    assert_eq!(report.verdict(), "pass");
}
