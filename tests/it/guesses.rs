//! Over generated edits: what is no pass in production is no pass where nobody gave a value.
//!
//! The seed is fixed.

use cfnrisk::report::Verdict;
use cfnrisk::{Options, Template};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const VALUES: &[&str] = &[
    "a",
    "b",
    "dev",
    "!Ref Env",
    "!Sub 'a-${Env}'",
    "!Sub ['a-${Env}', {Env: dev}]",
    "!Ref AWS::NoValue",
    "!Ref Topic",
    "!If [Prod, a, b]",
    "!If [Prod, c, b]",
    "!If [Prod, !Ref Topic, b]",
    "!If [Prod, !Ref AWS::NoValue, b]",
    "!FindInMap [Names, !Ref Env, Own]",
    "!Join ['-', [a, !If [Prod, a, b]]]",
    "!Join ['-', [!Ref Topic, !If [Prod, a, b]]]",
];

const RESOURCES: &[&str] = &[
    "{Type: AWS::SQS::Queue, Properties: {QueueName: VALUE}}",
    "{Type: AWS::SQS::Queue, Condition: Prod, Properties: {QueueName: VALUE}}",
    "{Type: AWS::SQS::Queue, UpdateReplacePolicy: !If [Prod, Delete, Retain], Properties: {QueueName: VALUE}}",
    "{Type: AWS::IAM::Role, Properties: {RoleName: VALUE, Description: !If [Prod, a, b]}}",
    "{Type: AWS::IAM::Role, Properties: {ManagedPolicyArns: [VALUE, !If [Prod, a, b]]}}",
];

fn template(resource: &str, value: &str, topic: &str) -> Template {
    let text = format!(
        "Parameters: {{Env: {{Type: String, Default: dev}}}}\n\
         Mappings: {{Names: {{dev: {{Own: b}}, prod: {{Own: c}}}}}}\n\
         Conditions: {{Prod: !Equals [!Ref Env, prod]}}\n\
         Resources:\n  Topic: {{Type: AWS::SNS::Topic, Properties: {{TopicName: {topic}}}}}\n  It: {}\n",
        resource.replace("VALUE", value)
    );
    Template::from_text("app.yaml", &text).unwrap()
}

proptest! {
    #![proptest_config(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_default_hides_no_harm_in_production(
        resource in select(RESOURCES),
        values in [select(VALUES), select(VALUES)],
        new_topic in select(&["alerts", "alerts", "alarms"][..]),
    ) {
        let old = template(resource, values[0], "alerts");
        let new = template(resource, values[1], new_topic);
        let mut options = Options::default();
        let unguided = cfnrisk::diff(&old, &new, &options).unwrap().verdict;
        options.old_parameters.set("Env", "prod");
        options.new_parameters.set("Env", "prod");
        let in_production = cfnrisk::diff(&old, &new, &options).unwrap().verdict;
        prop_assert!(unguided > Verdict::Pass || in_production == Verdict::Pass);
    }
}
