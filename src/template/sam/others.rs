//! `SimpleTable`, `LayerVersion`, `StateMachine` and `Application`.

use super::events::Target;
use super::{CODE_LOCATION, DEFINITION_LOCATION, Expansion, Sam, hash, reference, s3_location};
use crate::document::{IntoNode, Node, object};

impl Expansion<'_> {
    pub(super) fn simple_table(&mut self, sam: &Sam) {
        let default = object! { "Name" => "id", "Type" => "String" };
        let key = sam.get("PrimaryKey").unwrap_or(&default);
        let kind = key.text_of("Type").and_then(|kind| kind.get(..1)).into_node().or(key.get("Type").cloned());
        let renamed = object! {
            "AttributeDefinitions" => vec![object! { "AttributeName" => key.get("Name"), "AttributeType" => kind }],
            "KeySchema" => vec![object! { "AttributeName" => key.get("Name"), "KeyType" => "HASH" }],
            "BillingMode" => sam.get("ProvisionedThroughput").is_none().then_some("PAY_PER_REQUEST"),
            "Tags" => sam.tags(),
        };
        self.add(sam, &sam.id, "DynamoDB::Table", sam.all_but(&["PrimaryKey", "Tags"], renamed));
    }

    pub(super) fn layer(&mut self, sam: &Sam) {
        let hashed = object! {
            "Type" => sam.body.get("Type"), "Condition" => sam.body.get("Condition"), "DependsOn" => sam.body.get("DependsOn"),
            "Properties" => self.resolved(&sam.properties),
        };
        let id = format!("{}{}", sam.id, hash(&object! { sam.id.as_str() => hashed }));
        let renamed = object! {
            "Content" => sam.get("ContentUri").map(|uri| s3_location(uri, CODE_LOCATION)),
            "LayerName" => sam.get("LayerName").is_none().then_some(sam.id.as_str()),
        };
        self.resources.shift_remove(sam.id.as_str());
        self.add(
            sam,
            &id,
            "Lambda::LayerVersion",
            sam.all_but(&["ContentUri", "RetentionPolicy", "PublishLambdaVersion"], renamed),
        );
        let deletes = sam
            .get("RetentionPolicy")
            .and_then(|policy| self.name(policy))
            .is_some_and(|policy| policy.eq_ignore_ascii_case("delete"));
        self.default_attribute(&id, "DeletionPolicy", if deletes { "Delete" } else { "Retain" });
        self.generated_ids.insert(sam.id.clone(), id);
    }

    pub(super) fn state_machine(&mut self, sam: &Sam) {
        let properties = object! {
            "StateMachineName" => sam.get("Name"),
            "StateMachineType" => sam.get("Type"),
            "DefinitionString" => sam.get("Definition").map(|definition| object! { "Fn::ToJsonString" => definition }),
            "DefinitionS3Location" => sam.get("DefinitionUri").map(|uri| s3_location(uri, DEFINITION_LOCATION)),
            "DefinitionSubstitutions" => sam.get("DefinitionSubstitutions"),
            "LoggingConfiguration" => sam.get("Logging"),
            "TracingConfiguration" => sam.get("Tracing"),
            "RoleArn" => self.role(sam, "Role", "states.amazonaws.com", Vec::new()),
            "Tags" => sam.tags(),
        };
        self.add(sam, &sam.id, "StepFunctions::StateMachine", properties);
        let mut invoked = reference(&sam.id);
        if let Some(name) = sam.get("AutoPublishAlias").and_then(Node::text) {
            let (version, alias) = (format!("{}Version", sam.id), format!("{}Alias{name}", sam.id));
            let revision = object! { "Fn::GetAtt" => vec![sam.id.as_str(), "StateMachineRevisionId"] };
            self.add(
                sam,
                &version,
                "StepFunctions::StateMachineVersion",
                object! { "StateMachineArn" => &invoked, "StateMachineRevisionId" => revision },
            );
            self.default_attribute(&version, "DeletionPolicy", "Retain");
            self.default_attribute(&version, "UpdateReplacePolicy", "Retain");
            let preference = sam
                .get("DeploymentPreference")
                .unwrap_or(&object! {})
                .with("StateMachineVersionArn", reference(&version));
            self.add(
                sam,
                &alias,
                "StepFunctions::StateMachineAlias",
                object! { "Name" => name, "DeploymentPreference" => preference },
            );
            if sam.get("UseAliasAsEventTarget").is_some_and(Node::is_true) {
                invoked = reference(&alias);
            }
        }
        self.events(sam, &Target { name: invoked.clone(), arn: invoked, is_function: false });
    }

    pub(super) fn application(&mut self, sam: &Sam) {
        let renamed = object! { "TemplateURL" => sam.get("Location"), "Tags" => sam.tags() };
        self.add(sam, &sam.id, "CloudFormation::Stack", sam.all_but(&["Location", "Tags"], renamed));
    }
}
