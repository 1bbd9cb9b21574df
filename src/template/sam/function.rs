//! `AWS::Serverless::Function`, with its version, alias, URL and deployment group.

use super::events::Target;
use super::{CODE_LOCATION, Expansion, Sam, arn, hash, merged, reference, s3_location};
use crate::document::{Node, object};

const CONSUMED: [&str; 24] = [
    "CodeUri",
    "InlineCode",
    "ImageUri",
    "Role",
    "Policies",
    "RolePath",
    "PermissionsBoundary",
    "AssumeRolePolicyDocument",
    "Events",
    "Tracing",
    "DeadLetterQueue",
    "Tags",
    "PropagateTags",
    "AutoPublishAlias",
    "AutoPublishAliasAllProperties",
    "AutoPublishCodeSha256",
    "VersionDescription",
    "VersionDeletionPolicy",
    "DeploymentPreference",
    "ProvisionedConcurrencyConfig",
    "EventInvokeConfig",
    "FunctionUrlConfig",
    "SourceKMSKeyArn",
    "Connectors",
];

impl Expansion<'_> {
    pub(super) fn function(&mut self, sam: &Sam) {
        let location = sam.get("CodeUri").filter(|_| sam.get("InlineCode").or(sam.get("ImageUri")).is_none());
        let code = merged(
            &location.map_or_else(|| object! {}, |uri| s3_location(uri, CODE_LOCATION)),
            &object! { "ZipFile" => sam.get("InlineCode"), "ImageUri" => sam.get("ImageUri"), "SourceKMSKeyArn" => sam.get("SourceKMSKeyArn") },
        );
        let mut needs = super::events::rights_needed(sam);
        needs.extend(
            ["VpcConfig", "Tracing"]
                .into_iter()
                .filter(|key| sam.get(key).is_some())
                .map(|key| object! { "For" => key }),
        );
        needs.extend(sam.get("DeadLetterQueue").cloned());
        let renamed = object! {
            "Code" => &code,
            "Role" => self.role(sam, "Role", "lambda.amazonaws.com", needs),
            "TracingConfig" => sam.get("Tracing").map(|mode| object! { "Mode" => mode }),
            "DeadLetterConfig" => sam.get("DeadLetterQueue").map(|queue| object! { "TargetArn" => queue.get("TargetArn") }),
            "Tags" => sam.tags(),
        };
        let properties = sam.all_but(&CONSUMED, renamed);
        self.add(sam, &sam.id, "Lambda::Function", properties.clone());
        let alias = sam.get("AutoPublishAlias").and_then(|name| self.name(name));
        let target = match &alias {
            Some(name) => {
                let alias = reference(&self.alias(sam, name, &code, &properties));
                Target { name: alias.clone(), arn: alias, is_function: true }
            }
            None => Target { name: reference(&sam.id), arn: arn(&sam.id), is_function: true },
        };
        if let Some(config) = sam.get("EventInvokeConfig") {
            self.invoke_config(sam, config, alias.as_deref());
        }
        if let Some(config) = sam.get("FunctionUrlConfig") {
            self.url(sam, config, &target);
        }
        self.events(sam, &target);
    }

    /// Adds the version and its alias, and returns the alias's ID.
    fn alias(&mut self, sam: &Sam, name: &str, code: &Node, properties: &Node) -> String {
        // Only these edits publish a version, so any other leaves the alias on the old one.
        let published = match sam.get("AutoPublishAliasAllProperties").is_some_and(Node::is_true) {
            true => self.resolved(properties),
            false => {
                let snap_start = sam.get("SnapStart").filter(|config| config.text_of("ApplyOn") != Some("None"));
                let settings = object! { "MemorySize" => sam.get("MemorySize"), "SnapStart" => snap_start };
                merged(&merged(&self.resolved(code), sam.get("Environment").unwrap_or(&settings)), &settings)
            }
        };
        let given = sam.get("AutoPublishCodeSha256").and_then(|digest| self.name(digest));
        let digest = given.map_or_else(|| hash(&published), |digest| digest.chars().take(10).collect());
        let version = format!("{}Version{digest}", sam.id);
        let alias = format!("{}Alias{}", sam.id, name.replace('-', "D").replace('_', "U"));
        self.add(
            sam,
            &version,
            "Lambda::Version",
            object! { "FunctionName" => reference(&sam.id), "Description" => sam.get("VersionDescription") },
        );
        self.default_attribute(&version, "DeletionPolicy", sam.get("VersionDeletionPolicy"));
        self.default_attribute(&version, "DeletionPolicy", "Retain");
        let properties = object! {
            "Name" => name,
            "FunctionName" => reference(&sam.id),
            "FunctionVersion" => object! { "Fn::GetAtt" => vec![version.as_str(), "Version"] },
            "ProvisionedConcurrencyConfig" => sam.get("ProvisionedConcurrencyConfig"),
        };
        self.add(sam, &alias, "Lambda::Alias", properties);
        if let Some(preference) = sam.get("DeploymentPreference") {
            self.deployment_group(sam, preference);
        }
        self.generated_ids.insert(format!("{}.Version", sam.id), version);
        self.generated_ids.insert(format!("{}.Alias", sam.id), alias.clone());
        alias
    }

    fn deployment_group(&mut self, sam: &Sam, preference: &Node) {
        const APPLICATION: &str = "ServerlessDeploymentApplication";
        if preference
            .get("Enabled")
            .and_then(|enabled| self.name(enabled))
            .is_some_and(|text| text.eq_ignore_ascii_case("false"))
        {
            return;
        }
        let passes_condition = preference.get("PassthroughCondition").is_some_and(Node::is_true);
        let shared = Sam {
            id: "CodeDeployService".into(),
            properties: object! { "Role" => preference.get("Role") },
            body: object! {},
            span: sam.span,
        };
        self.add(&shared, APPLICATION, "CodeDeploy::Application", object! { "ComputePlatform" => "Lambda" });
        let properties = object! {
            "ApplicationName" => reference(APPLICATION),
            "ServiceRoleArn" => self.role(&shared, "Role", "codedeploy.amazonaws.com", Vec::new()),
            "DeploymentConfigName" => preference.get("Type"),
            "AlarmConfiguration" => preference.get("Alarms"),
            "TriggerConfigurations" => preference.get("TriggerConfigurations"),
        };
        self.add(
            if passes_condition { sam } else { &shared },
            &format!("{}DeploymentGroup", sam.id),
            "CodeDeploy::DeploymentGroup",
            properties,
        );
    }

    /// A destination that names no queue or topic gets a new one.
    fn invoke_config(&mut self, sam: &Sam, config: &Node, alias: Option<&str>) {
        let id = format!("{}EventInvokeConfig", sam.id);
        for outcome in
            config.entries_of("DestinationConfig").iter().filter(|outcome| outcome.value.get("Destination").is_none())
        {
            let (service, kind) =
                if outcome.value.text_of("Type") == Some("SQS") { ("SQS", "Queue") } else { ("SNS", "Topic") };
            self.add(sam, &format!("{id}{}{kind}", outcome.key), &format!("{service}::{kind}"), object! {});
        }
        let own = object! { "FunctionName" => reference(&sam.id), "Qualifier" => alias.unwrap_or("$LATEST") };
        self.add(sam, &id, "Lambda::EventInvokeConfig", merged(config, &own));
    }

    fn url(&mut self, sam: &Sam, config: &Node, target: &Target) {
        self.add(sam, &format!("{}Url", sam.id), "Lambda::Url", config.with("TargetFunctionArn", target.name.clone()));
        if config.text_of("AuthType") == Some("NONE") {
            for (suffix, action) in [
                ("UrlPublicPermissions", "lambda:InvokeFunctionUrl"),
                ("URLInvokeAllowPublicAccess", "lambda:InvokeFunction"),
            ] {
                let properties = object! { "Action" => action, "FunctionName" => &target.name, "Principal" => "*" };
                self.add(sam, &format!("{}{suffix}", sam.id), "Lambda::Permission", properties);
            }
        }
    }
}
