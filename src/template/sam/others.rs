//! `SimpleTable`, `LayerVersion`, `StateMachine` and `Application`.

use super::events::Invoked;
use super::nodes::{CODE_LOCATION, DEFINITION_LOCATION, attribute, hash, reference, s3_location};
use super::{Expansion, Sam};
use crate::document::{IntoNode, object};

impl Expansion<'_> {
    pub(super) fn simple_table(&mut self, sam: &Sam) {
        let default = object! { "Name" => "id", "Type" => "String" };
        let key = sam.get("PrimaryKey").unwrap_or(&default);
        // DynamoDB writes String, Number and Binary by their first letter.
        let letter = key.text_of("Type").and_then(|kind| kind.get(..1));
        let column = object! {
            "AttributeName" => key.get("Name"),
            "AttributeType" => letter.into_node().or(key.get("Type").cloned()),
        };
        let hash_key = object! { "AttributeName" => key.get("Name"), "KeyType" => "HASH" };
        let is_on_demand = sam.get("ProvisionedThroughput").is_none();

        let renamed = object! {
            "AttributeDefinitions" => vec![column],
            "KeySchema" => vec![hash_key],
            "BillingMode" => is_on_demand.then_some("PAY_PER_REQUEST"),
            "Tags" => sam.tags(),
        };
        self.add(
            sam,
            &sam.id,
            "DynamoDB::Table",
            sam.all_but(&["PrimaryKey", "Tags"], renamed),
        );
    }

    pub(super) fn layer(&mut self, sam: &Sam) {
        const CONSUMED: [&str; 3] = ["ContentUri", "RetentionPolicy", "PublishLambdaVersion"];

        let hashed = object! {
            "Type" => sam.body.get("Type"),
            "Condition" => sam.body.get("Condition"),
            "DependsOn" => sam.body.get("DependsOn"),
            "Properties" => self.resolved(&sam.properties),
        };
        let id = format!("{}{}", sam.id, hash(&object! { sam.id.as_str() => hashed }));
        let renamed = object! {
            "Content" => sam.get("ContentUri").map(|uri| s3_location(uri, CODE_LOCATION)),
            "LayerName" => sam.get("LayerName").is_none().then_some(sam.id.as_str()),
        };
        self.resources.insert(sam.id.as_str().into(), None);
        self.add(
            sam,
            &id,
            "Lambda::LayerVersion",
            sam.all_but(&CONSUMED, renamed),
        );

        let retention = sam
            .get("RetentionPolicy")
            .and_then(|policy| self.name(policy));
        let deletes = retention.is_some_and(|policy| policy.eq_ignore_ascii_case("delete"));
        self.default_attribute(
            &id,
            "DeletionPolicy",
            if deletes { "Delete" } else { "Retain" },
        );
        self.generated_ids.insert(sam.id.clone(), id);
    }

    pub(super) fn state_machine(&mut self, sam: &Sam) {
        let definition = sam
            .get("Definition")
            .map(|states| object! { "Fn::ToJsonString" => states });
        let location = sam
            .get("DefinitionUri")
            .map(|uri| s3_location(uri, DEFINITION_LOCATION));
        let properties = object! {
            "StateMachineName" => sam.get("Name"),
            "StateMachineType" => sam.get("Type"),
            "DefinitionString" => definition,
            "DefinitionS3Location" => location,
            "DefinitionSubstitutions" => sam.get("DefinitionSubstitutions"),
            "LoggingConfiguration" => sam.get("Logging"),
            "TracingConfiguration" => sam.get("Tracing"),
            "RoleArn" => self.role(sam, "Role", "states.amazonaws.com", Vec::new()),
            "Tags" => sam.tags(),
        };
        self.add(sam, &sam.id, "StepFunctions::StateMachine", properties);

        let alias = sam.properties.text_of("AutoPublishAlias");
        let alias = alias.map(|name| self.state_machine_alias(sam, name));
        let invoked = alias.filter(|_| sam.is_on("UseAliasAsEventTarget"));
        let invoked = reference(invoked.as_ref().unwrap_or(&sam.id));
        self.events(
            sam,
            &Invoked {
                name: invoked.clone(),
                arn: invoked,
                is_function: false,
            },
        );
    }

    /// Adds the version and its alias, and returns the alias's ID.
    fn state_machine_alias(&mut self, sam: &Sam, name: &str) -> String {
        let version = format!("{}Version", sam.id);
        let properties = object! {
            "StateMachineArn" => reference(&sam.id),
            "StateMachineRevisionId" => attribute(&sam.id, "StateMachineRevisionId"),
        };
        self.add(
            sam,
            &version,
            "StepFunctions::StateMachineVersion",
            properties,
        );
        self.default_attribute(&version, "DeletionPolicy", "Retain");
        self.default_attribute(&version, "UpdateReplacePolicy", "Retain");

        let alias = format!("{}Alias{name}", sam.id);
        let preference = sam
            .get("DeploymentPreference")
            .cloned()
            .unwrap_or_else(|| object! {});
        let preference = preference.with("StateMachineVersionArn", reference(&version));
        let properties = object! { "Name" => name, "DeploymentPreference" => preference };
        self.add(sam, &alias, "StepFunctions::StateMachineAlias", properties);
        alias
    }

    pub(super) fn application(&mut self, sam: &Sam) {
        let renamed = object! { "TemplateURL" => sam.get("Location"), "Tags" => sam.tags() };
        self.add(
            sam,
            &sam.id,
            "CloudFormation::Stack",
            sam.all_but(&["Location", "Tags"], renamed),
        );
    }
}
