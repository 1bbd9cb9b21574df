//! `AWS::Serverless::Api` and `HttpApi`, declared or implied by events.

use super::events::Target;
use super::{DEFINITION_LOCATION, Expansion, Sam, built_from, hash, id_suffix, merged, reference, s3_location};
use crate::document::{Entry, Node, object};

/// An `Api` or `HttpApi` event.
pub struct Route {
    api: String,
    event: Sam,
    target: Target,
}

const IMPLICIT_REST: &str = "ServerlessRestApi";
const IMPLICIT_HTTP: &str = "ServerlessHttpApi";
/// Properties that SAM writes into the API's definition.
const IN_DEFINITION: [&str; 8] = [
    "DefinitionBody",
    "Auth",
    "Cors",
    "CorsConfiguration",
    "GatewayResponses",
    "Models",
    "OpenApiVersion",
    "MergeDefinitions",
];
const ON_REST_API: [&str; 10] = [
    "Name",
    "Description",
    "BinaryMediaTypes",
    "MinimumCompressionSize",
    "Mode",
    "ApiKeySourceType",
    "FailOnWarnings",
    "DisableExecuteApiEndpoint",
    "Policy",
    "SecurityPolicy",
];
const ON_STAGE: [&str; 12] = [
    "StageName",
    "Variables",
    "CacheClusterEnabled",
    "CacheClusterSize",
    "MethodSettings",
    "AccessLogSetting",
    "CanarySetting",
    "TracingEnabled",
    "StageVariables",
    "AccessLogSettings",
    "DefaultRouteSettings",
    "RouteSettings",
];

impl Sam {
    fn only(&self, names: &[&str], more: Node) -> Node {
        let kept = names.iter().filter_map(|name| self.properties.entry(name));
        Node::map(kept.chain(more.entries()).cloned(), self.properties.span)
    }
}

impl Expansion<'_> {
    pub(super) fn route(&mut self, event: Sam, is_http: bool, target: &Target) {
        let named = event.get("RestApiId").or(event.get("ApiId")).and_then(|api| api.text_of("Ref").or(api.text()));
        let api = named.unwrap_or(if is_http { IMPLICIT_HTTP } else { IMPLICIT_REST }).to_owned();
        self.routes.push(Route { api, event, target: target.clone() });
    }

    pub(super) fn apis(&mut self, mut apis: Vec<(bool, Sam)>) {
        let routes = std::mem::take(&mut self.routes);
        for (is_http, kind, id) in [(false, "Api", IMPLICIT_REST), (true, "HttpApi", IMPLICIT_HTTP)] {
            let events: Vec<_> = routes.iter().filter(|route| route.api == id).map(|route| &route.event).collect();
            if let (Some(first), false) = (events.first(), self.resources.contains_key(id)) {
                let conditions =
                    events.iter().map(|event| Some(object! { "Condition" => event.body.get("Condition")? }));
                let body = object! {
                    "Condition" => conditions.collect::<Option<Vec<_>>>().map(|any| object! { "Fn::Or" => any }),
                    "Properties" => object! { "StageName" => (!is_http).then_some("Prod") },
                };
                apis.push((
                    is_http,
                    self.with_globals(kind, &Entry { key: id.into(), key_span: first.span, value: body }),
                ));
            }
        }
        for (is_http, sam) in &apis {
            let own: Vec<_> = routes.iter().filter(|route| route.api == sam.id).collect();
            let suffix = if *is_http {
                String::new()
            } else {
                id_suffix(sam.properties.text_of("StageName").unwrap_or("Stage"))
            };
            let paths = own.iter().map(|route| self.path(route, &suffix)).collect::<Vec<_>>();
            let definition = sam.only(&IN_DEFINITION, object! { "Paths" => paths });
            if *is_http {
                self.http_api(sam, &definition)
            } else {
                self.rest_api(sam, &definition)
            }
            self.authorizer_permissions(sam, *is_http);
        }
        for route in routes.iter().filter(|route| !apis.iter().any(|(_, sam)| sam.id == route.api)) {
            self.path(route, if route.event.get("ApiId").is_some() { "" } else { "AllStages" });
        }
    }

    /// Lets the API invoke a route's target, and returns what stands for the route in the definition.
    fn path(&mut self, Route { api, event, target }: &Route, suffix: &str) -> Node {
        let part = |key| event.properties.text_of(key).unwrap_or("*");
        let source =
            built_from(&format!("${{Name}}/*/{}{}", part("Method").to_uppercase(), part("Path")), &reference(api));
        match target.is_function {
            true => self.permission(event, suffix, target, "apigateway", source),
            false => drop(self.role(event, "RoleArn", "apigateway.amazonaws.com", vec![target.arn.clone()])),
        }
        event.conditional(event.all_but(&["RestApiId", "ApiId"], object! { "Target" => &target.arn }))
    }

    fn authorizer_permissions(&mut self, sam: &Sam, is_http: bool) {
        for authorizer in sam.get("Auth").map_or(&[][..], |auth| auth.entries_of("Authorizers")) {
            let wanted = match is_http {
                true => authorizer.value.get("EnableFunctionDefaultPermissions").is_some_and(Node::is_true),
                false => !authorizer.value.get("DisableFunctionDefaultPermissions").is_some_and(Node::is_true),
            };
            if let Some(function) = authorizer.value.get("FunctionArn").filter(|_| wanted) {
                let owner = Sam { id: format!("{}{}Authorizer", sam.id, authorizer.key), ..sam.clone() };
                let target = Target { name: function.clone(), arn: function.clone(), is_function: true };
                self.permission(
                    &owner,
                    "",
                    &target,
                    "apigateway",
                    built_from("${Name}/authorizers/*", &reference(&sam.id)),
                );
            }
        }
    }

    fn stage(&mut self, sam: &Sam, id_if_unnamed: &str, kind: &str, own: Node) -> String {
        let id = match sam.properties.text_of("StageName").filter(|name| *name != "$default") {
            Some(name) if id_suffix(name) == name => format!("{}{name}Stage", sam.id),
            Some(name) => format!("{}Stage{}", sam.id, id_suffix(name)),
            None if sam.get("StageName").is_some_and(Node::is_map) => format!("{}Stage", sam.id),
            None => format!("{}{id_if_unnamed}", sam.id),
        };
        self.add(sam, &id, kind, merged(&own, &sam.only(&ON_STAGE, object! { "Tags" => sam.tags() })));
        self.generated_ids.insert(format!("{}.Stage", sam.id), id.clone());
        id
    }

    fn rest_api(&mut self, sam: &Sam, definition: &Node) {
        let location = sam.get("DefinitionUri").map(|uri| s3_location(uri, DEFINITION_LOCATION));
        let endpoint = sam.get("EndpointConfiguration").map(|config| match config.get("Type") {
            Some(kind) => object! { "Types" => vec![kind], "VpcEndpointIds" => config.get("VPCEndpointIds") },
            None => object! { "Types" => vec![config] },
        });
        let own = object! { "Body" => location.is_none().then_some(definition), "BodyS3Location" => location.as_ref(), "EndpointConfiguration" => endpoint };
        self.add(sam, &sam.id, "ApiGateway::RestApi", sam.only(&ON_REST_API, own));
        let digest = hash(&object! { "Body" => definition, "Location" => location, "Domain" => sam.get("Domain") });
        let deployment = format!("{}Deployment{digest}", sam.id);
        self.add(sam, &deployment, "ApiGateway::Deployment", object! { "RestApiId" => reference(&sam.id) });
        let stage = self.stage(
            sam,
            "Stage",
            "ApiGateway::Stage",
            object! { "RestApiId" => reference(&sam.id), "DeploymentId" => reference(&deployment) },
        );
        self.generated_ids.insert(format!("{}.Deployment", sam.id), deployment);
        self.domain(sam, &stage, false);
        if let Some(plan) = sam.get("Auth").and_then(|auth| auth.get("UsagePlan")) {
            self.usage_plan(sam, plan, &stage);
        }
    }

    fn http_api(&mut self, sam: &Sam, definition: &Node) {
        let location = sam.get("DefinitionUri").map(|uri| s3_location(uri, DEFINITION_LOCATION));
        let body =
            merged(definition, &sam.only(&["Name", "Description", "Tags", "DisableExecuteApiEndpoint"], object! {}));
        let own = object! { "Body" => location.is_none().then_some(body), "BodyS3Location" => location };
        self.add(sam, &sam.id, "ApiGatewayV2::Api", sam.only(&["FailOnWarnings"], own));
        let own = object! { "ApiId" => reference(&sam.id), "StageName" => "$default", "AutoDeploy" => "true" };
        let stage = self.stage(sam, "ApiGatewayDefaultStage", "ApiGatewayV2::Stage", own);
        self.domain(sam, &stage, true);
    }

    fn usage_plan(&mut self, sam: &Sam, plan: &Node, stage: &str) {
        let owner = match plan.text_of("CreateUsagePlan") {
            Some("PER_API") => sam.id.as_str(),
            Some("SHARED") => "Serverless",
            _ => return,
        };
        let [plan_id, key_id, link_id] = ["UsagePlan", "ApiKey", "UsagePlanKey"].map(|suffix| {
            self.generated_ids.insert(format!("{}.{suffix}", sam.id), format!("{owner}{suffix}"));
            format!("{owner}{suffix}")
        });
        let stages =
            object! { "ApiStages" => vec![object! { "ApiId" => reference(&sam.id), "Stage" => reference(stage) }] };
        match self.resources.contains_key(plan_id.as_str()) {
            true => self.amend(&plan_id, stages),
            false => self.add(
                sam,
                &plan_id,
                "ApiGateway::UsagePlan",
                Sam { properties: plan.clone(), ..sam.clone() }.all_but(&["CreateUsagePlan"], stages),
            ),
        }
        self.add(sam, &key_id, "ApiGateway::ApiKey", object! { "Enabled" => "true" });
        let link =
            object! { "KeyId" => reference(&key_id), "KeyType" => "API_KEY", "UsagePlanId" => reference(&plan_id) };
        self.add(sam, &link_id, "ApiGateway::UsagePlanKey", link);
    }
}
