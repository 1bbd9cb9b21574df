//! `audit` of files.

use crate::support::{Sandbox, table};

const STACK: &str = "Parameters:
  Range: {Type: String, Default: 10.0.0.0/16}
  Ami: {Type: 'AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>', Default: /latest}
Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: !Ref Range}}
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}
  Host: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Subnet, ImageId: !Ref Ami}}
  Kept: {Type: AWS::S3::Bucket, DeletionPolicy: Retain, UpdateReplacePolicy: Retain, Properties: {BucketName: kept}}
  Database: {Type: AWS::RDS::DBInstance, DeletionPolicy: Snapshot, Properties: {DBName: shop}}
  Api: {Type: AWS::Lambda::Function, Properties: {Role: !Ref Role, Description: !GetAtt Database.Endpoint.Address}}
  Role: {Type: AWS::IAM::Role}
  Fleet: {Type: AWS::AutoScaling::AutoScalingGroup}
  Poolstrialpool08736991:
    Type: AWS::EC2::IPAMPool
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties: {Tags: [{Key: Name, Value: trial-pool}]}
    Metadata: {'aws:cdk:path': app/Pools/trial-pool}
";

#[test]
fn resources_are_ranked_and_traps_are_named() {
    let report = Sandbox::with(&[("app.yaml", STACK)]).report("audit app.yaml");
    let expected = [
        "review data-loss Host",
        "review logical-id-rename Poolstrialpool08736991",
        "review unprotected Database",
        "review update-policy Fleet",
        "stop wrong-reference Api",
    ];
    assert_eq!(report.findings(), expected);
    assert!(
        report
            .finding("name-collision", "message")
            .contains("Kept has the fixed name")
    );
    let exposures = report.all("exposures");
    assert_eq!(
        (&exposures[0]["id"], &exposures[0]["dependents"][0]["id"]),
        (&"Database".into(), &"Api".into())
    );
    assert_eq!(
        (
            &exposures[0]["on_replacement"]["fate"],
            &exposures[0]["on_removal"]["fate"]
        ),
        (&"deleted".into(), &"snapshotted".into())
    );
    let host = exposures
        .iter()
        .find(|exposure| exposure["id"] == "Host")
        .unwrap();
    assert_eq!(
        host["replacing_parameters"],
        serde_json::json!(["Ami", "Range"])
    );
}

#[test]
fn both_policies_make_it_pass() {
    let covered =
        table("Orders", "id") + "    DeletionPolicy: Retain\n    UpdateReplacePolicy: Retain\n";
    assert_eq!(
        Sandbox::with(&[("app.yaml", &covered)])
            .run("audit app.yaml --fail-on review")
            .status,
        0
    );
}

#[test]
fn what_if_needs_no_second_template() {
    let sandbox = Sandbox::with(&[("app.yaml", STACK)]);
    let what_if = |subject: &str| sandbox.report(&format!("audit app.yaml --what-if {subject}"));
    assert_eq!(
        what_if("Vpc.CidrBlock").changes(),
        ["Host replace", "Subnet replace", "Vpc replace"]
    );
    assert_eq!(
        what_if("Database.DBName").findings(),
        ["stop data-loss Database"]
    );
    assert_eq!(
        what_if("Database").findings(),
        ["review data-left-behind Database"]
    );
    sandbox
        .run("audit app.yaml --what-if Databse")
        .fails_with(&["did you mean Database?"]);
    sandbox
        .run("audit app.yaml --what-if Database.DbName")
        .fails_with(&["did you mean DBName?"]);
}
