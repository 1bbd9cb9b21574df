//! What the removal of each type means, and the paths that findings show.

use serde_json::{Value as Json, json};

use crate::support::{Sandbox, in_repository};

fn roles() -> Vec<(String, Json)> {
    let catalog = Sandbox::with(&[]).report("explain --all");
    let types = catalog.0["types"].as_object().unwrap().iter();
    types
        .map(|(kind, entry)| (kind.clone(), entry["roles"].clone()))
        .collect()
}

#[test]
fn every_type_has_a_role() {
    let mut without = roles();
    without.retain(|(_, roles)| roles[0].is_null());
    assert_eq!(without, []);
}

#[test]
fn removing_what_holds_data_or_takes_traffic_is_never_a_pass() {
    let mut kinds = roles();
    kinds.retain(|(_, roles)| {
        roles
            .as_array()
            .unwrap()
            .iter()
            .any(|role| role == "data" || role == "entry")
    });
    assert!(kinds.len() > 600);

    // One stack each, so that none can stand in for another.
    let sandbox = Sandbox::with(&[]);
    let stays = json!({ "Type": "AWS::CloudFormation::WaitConditionHandle" });
    for (kind, _) in &kinds {
        let name = kind.replace("::", "-");
        let old = json!({ "Resources": { "Stays": stays, "Goes": { "Type": kind } } });
        sandbox.write(&format!("old/{name}.json"), old.to_string());
        sandbox.write(
            &format!("new/{name}.json"),
            json!({ "Resources": { "Stays": stays } }).to_string(),
        );
    }
    let report = sandbox.report("diff old new");
    let stacks = report.0["stacks"].as_array().unwrap();
    assert_eq!(stacks.len(), kinds.len());
    let passing: Vec<_> = stacks
        .iter()
        .filter(|stack| stack["verdict"] == "pass")
        .map(|stack| &stack["name"])
        .collect();
    assert_eq!(passing, Vec::<&Json>::new());
}

const SHOP: &str = "Resources:
  Name:
    Type: AWS::Route53::RecordSet
    Properties: {Name: shop.example.com., Type: A, AliasTarget: {DNSName: !GetAtt Alb.DNSName}}
  Alb: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer}
  Https:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties: {LoadBalancerArn: !Ref Alb, Port: 443, DefaultActions: [{TargetGroupArn: !Ref Targets}]}
  Targets: {Type: AWS::ElasticLoadBalancingV2::TargetGroup}
  Api:
    Type: AWS::ECS::Service
    Properties: {TaskDefinition: !Ref Task, LoadBalancers: [{TargetGroupArn: !Ref Targets}]}
  Task:
    Type: AWS::ECS::TaskDefinition
    Properties: {ContainerDefinitions: [{Environment: [{Name: DB, Value: !GetAtt Database.Endpoint.Address}]}]}
  Database: {Type: AWS::RDS::DBInstance, Properties: {DBInstanceClass: db.t4g.small}}
";

#[test]
fn a_what_if_shows_the_path_that_would_be_cut() {
    let report = Sandbox::with(&[("shop.yaml", SHOP)]).report("audit shop.yaml --what-if Https");
    let message = report.finding("service-lost", "message");
    assert!(
        message.contains("shop.example.com -> Alb -> Https (removed) -> Targets -> Api"),
        "{message}"
    );
}

#[test]
fn an_interruption_says_where_it_is_felt() {
    let report = Sandbox::pair(SHOP, &SHOP.replace("t4g.small", "t4g.large")).diff();
    assert!(
        report
            .finding("interruption", "message")
            .ends_with("It is felt at shop.example.com.")
    );
}

#[test]
fn a_path_is_followed_across_nested_stacks() {
    let old = in_repository("tests/cases/lost-subscription-removed/old.yaml");
    let new = in_repository("tests/cases/lost-subscription-removed/new.yaml");
    let parent = "Resources: {Orders: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml}}}";
    let sandbox = Sandbox::with(&[("old/app.yaml", parent), ("new/app.yaml", parent)]);
    sandbox.write("old/child.yaml", crate::support::read(old));
    sandbox.write("new/child.yaml", crate::support::read(new));
    assert_eq!(
        sandbox.report("diff old new").findings(),
        ["review service-lost Orders/Subscription"]
    );
}

#[test]
fn a_link_that_outsiders_use_is_missed_unless_it_goes_with_its_owner() {
    let stays = "Resources:\n  Stays: {Type: AWS::CloudFormation::WaitConditionHandle}\n";
    let server = format!("{stays}  Server: {{Type: AWS::Transfer::Server}}\n");
    let old = format!(
        "{server}  Role: {{Type: AWS::IAM::Role}}
  Partner: {{Type: AWS::Transfer::User, Properties: \
         {{ServerId: !GetAtt Server.ServerId, UserName: partner, Role: !GetAtt Role.Arn}}}}"
    );
    let lost = "review service-lost Partner".to_owned();
    for (new, is_reported) in [(&*server, true), (stays, false)] {
        let findings = Sandbox::pair(&old, new).diff().findings();
        assert_eq!(findings.contains(&lost), is_reported, "{findings:?}");
    }
}
