//! Two promises, over generated expressions: no edit goes unseen, and no secret gets out.
//!
//! The seed is fixed.

use cfnrisk::report::{Dialect, Layout};
use cfnrisk::{Options, Report, Template};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

/// Each gives text that holds, or is computed from, the text `VALUE`.
const FUNCTIONS: &[&str] = &[
    r#"{"Fn::Join": ["-", ["a", VALUE, {"Ref": "Open"}]]}"#,
    r#"{"Fn::Join": ["", {"Fn::Split": ["-", VALUE]}]}"#,
    r#"{"Fn::Sub": ["x${V}y", {"V": VALUE}]}"#,
    r#"{"Fn::Sub": ["${AWS::Region}${V}${Topic}", {"V": VALUE}]}"#,
    r#"{"Fn::Select": [1, ["a", VALUE]]}"#,
    r#"{"Fn::Select": [{"Ref": "Open"}, ["a", VALUE]]}"#,
    r#"{"Fn::Select": [0, {"Fn::Split": [",", VALUE]}]}"#,
    r#"{"Fn::Base64": VALUE}"#,
    r#"{"Fn::If": ["Holds", VALUE, "b"]}"#,
    r#"{"Fn::If": ["Undecided", "a", VALUE]}"#,
    r#"{"Fn::ImportValue": VALUE}"#,
    r#"{"Fn::ToJsonString": {"a": [VALUE]}}"#,
    r#"{"Fn::FindInMap": ["Map", "row", "none", {"DefaultValue": VALUE}]}"#,
    r#"{"Fn::FindInMap": ["Map", {"Ref": "Open"}, "none", {"DefaultValue": VALUE}]}"#,
    r#"{"Fn::Select": [0, {"Fn::Cidr": [VALUE, 2, 8]}]}"#,
    r#"{"Fn::Transform": {"Name": "Shout", "Parameters": {"Text": VALUE}}}"#,
];

/// The resources that `VALUE` ends up in, directly or through a transform.
const PLACES: &[&str] = &[
    r#"{"R": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::SNS::Topic", "Properties": {"Tags": [{"Key": "a", "Value": VALUE}]}}}"#,
    r#"{"R": {"Type": "AWS::RDS::DBInstance", "Properties": {"AllocatedStorage": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::EC2::Instance", "Properties": {"UserData": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::SNS::Topic", "Metadata": {"Note": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::SQS::Queue", "DeletionPolicy": VALUE}}"#,
    r#"{"R": {"Type": "Custom::Hook", "Properties": {"Input": VALUE}}}"#,
    r#"{"R": {"Type": "Acme::Shop::Cart::MODULE", "Properties": {"Input": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::CloudFormation::Stack", "Properties": {"Parameters": {"A": VALUE}}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::Function", "Properties": {"FunctionName": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::Function", "Properties": {"Events":
        {"E": {"Type": "Schedule", "Properties": {"Schedule": VALUE}}}}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::Function", "Properties": {"Events":
        {"E": {"Type": "SQS", "Properties": {"Queue": VALUE}}}}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::SimpleTable", "Properties": {"TableName": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::Api", "Properties": {"StageName": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::Api", "Properties":
        {"StageName": "a", "Domain": {"DomainName": "a.example.com", "CertificateArn": VALUE}}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::HttpApi", "Properties": {"Domain": {"DomainName": VALUE}}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::StateMachine", "Properties": {"Name": VALUE}}}"#,
    r#"{"R": {"Type": "AWS::Serverless::LayerVersion", "Properties": {"Description": VALUE}}}"#,
    r#"{"Fn::ForEach::Known": ["N", ["A", "B"],
        {"R${N}": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": VALUE}}}]}"#,
    r#"{"Fn::ForEach::Open": ["N", {"Ref": "OpenList"},
        {"R${N}": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": VALUE}}}]}"#,
];

/// Where the text that is edited is written.
#[derive(Debug, Clone, Copy)]
enum Input {
    Literal,
    Default,
    MappingEntry,
    /// It decides a condition, and so which text is taken.
    Switch,
    NoEcho,
    NamedAsSecret,
    /// A parameter that nothing marks, and that is also a database's password.
    UsedAsPassword,
}

#[derive(Debug)]
struct Recipe {
    input: Input,
    functions: Vec<&'static str>,
    place: &'static str,
}

fn recipes(inputs: &'static [Input]) -> impl Strategy<Value = Recipe> {
    let functions = prop::collection::vec(select(FUNCTIONS), 0..4);
    (select(inputs), functions, select(PLACES)).prop_map(|(input, functions, place)| Recipe {
        input,
        functions,
        place,
    })
}

impl Recipe {
    fn template(&self, text: &str) -> Template {
        let mut template = json!({
            "Transform": ["AWS::LanguageExtensions", "AWS::Serverless-2016-10-31"],
            "Parameters": {
                "Open": { "Type": "String" },
                "OpenList": { "Type": "CommaDelimitedList" },
            },
            "Mappings": { "Map": { "row": { "column": "a" } } },
            "Conditions": {
                "Holds": { "Fn::Equals": ["a", "a"] },
                "Undecided": { "Fn::Equals": [{ "Ref": "Open" }, "a"] },
            },
            "Resources": { "Topic": { "Type": "AWS::SNS::Topic" } },
        });
        let mut value = self.input.plant(text, &mut template).to_string();
        for wrapper in self.functions.iter().chain([&self.place]) {
            value = wrapper.replace("VALUE", &value);
        }
        let resources: serde_json::Map<_, _> = serde_json::from_str(&value).unwrap();
        template["Resources"]
            .as_object_mut()
            .unwrap()
            .extend(resources);
        Template::from_text("app.json", &template.to_string()).unwrap()
    }

    fn report(&self, [old, new]: [&str; 2]) -> Report {
        let mut options = Options::default();
        options.settings.show_values = true;
        cfnrisk::diff(&self.template(old), &self.template(new), &options).unwrap()
    }
}

impl Input {
    /// Writes the text into the template, and gives the expression that reads it.
    fn plant(self, text: &str, template: &mut Json) -> Json {
        let name = if let Self::NamedAsSecret = self {
            "ApiToken"
        } else {
            "Given"
        };
        let is_hidden = matches!(self, Self::NoEcho);
        let mut read = json!({ "Ref": name });
        match self {
            Self::Literal => return text.into(),
            Self::MappingEntry => {
                template["Mappings"]["Map"]["row"]["column"] = text.into();
                return json!({ "Fn::FindInMap": ["Map", "row", "column"] });
            }
            Self::Switch => {
                template["Conditions"]["IsFirst"] = json!({ "Fn::Equals": [read, FIRST] });
                read = json!({ "Fn::If": ["IsFirst", "on", "off"] });
            }
            Self::UsedAsPassword => {
                let properties = json!({ "MasterUserPassword": read });
                template["Resources"]["Db"] =
                    json!({ "Type": "AWS::RDS::DBCluster", "Properties": properties });
            }
            Self::Default | Self::NoEcho | Self::NamedAsSecret => {}
        }
        template["Parameters"][name] =
            json!({ "Type": "String", "Default": text, "NoEcho": is_hidden });
        read
    }
}

const FIRST: &str = "plumlantern1";
const SECOND: &str = "plumlantern2";
/// What any Base64 of either text starts with.
const ENCODED: &str = "cGx1bWxhbnRl";

fn every_format(report: &Report) -> String {
    let mut layout = Layout::default();
    layout.all = true;
    layout.width = 10_000;
    let formats = [
        report.to_text(layout),
        report.to_markdown(&Dialect::default()),
        report.to_json(),
        report.to_sarif(),
        report.to_html(),
    ];
    formats.concat()
}

fn config() -> Config {
    Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

const EDITABLE: &[Input] = &[
    Input::Literal,
    Input::Default,
    Input::MappingEntry,
    Input::Switch,
    Input::NoEcho,
];
const SECRET: &[Input] = &[Input::NoEcho, Input::NamedAsSecret, Input::UsedAsPassword];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_edit_that_changes_a_value_is_listed_as_a_change_or_a_doubt(recipe in recipes(EDITABLE)) {
        let edited = recipe.report([FIRST, SECOND]).stacks.remove(0);
        let is_doubted = edited.findings.iter().any(|finding| finding.rule == "not-analyzed");
        prop_assert!(is_doubted || !edited.changes.is_empty());

        let unedited = recipe.report([FIRST, FIRST]).stacks.remove(0);
        prop_assert_eq!(unedited.changes, []);
        prop_assert_eq!(unedited.verdict, cfnrisk::report::Verdict::Pass);
    }

    #[test]
    fn a_planted_secret_reaches_no_output(recipe in recipes(SECRET)) {
        let audit = cfnrisk::audit(&recipe.template(FIRST), &Options::default()).unwrap();
        let output = every_format(&recipe.report([FIRST, SECOND])) + &every_format(&audit);
        prop_assert!(!output.contains("lantern") && !output.contains(ENCODED));
    }
}

/// Otherwise the test above would hold for a report that shows no value at all.
#[test]
fn a_value_that_is_no_secret_is_shown() {
    let functions = vec![FUNCTIONS[0]];
    let recipe = Recipe {
        input: Input::Default,
        functions,
        place: PLACES[0],
    };
    assert!(every_format(&recipe.report([FIRST, SECOND])).contains(SECOND));
}
