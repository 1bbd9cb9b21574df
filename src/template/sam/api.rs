//! `AWS::Serverless::Api` and `HttpApi`, declared or implied by events.

use super::nodes::{DEFINITION_LOCATION, all_but, hash, id_suffix, merged, reference, s3_location};
use super::{Expansion, Sam};
use crate::document::{Entry, Node, object};

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Rest,
    Http,
}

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
const IN_HTTP_DEFINITION: [&str; 4] = ["Name", "Description", "Tags", "DisableExecuteApiEndpoint"];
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

impl Protocol {
    /// The API of the events that name none.
    pub fn implicit_id(self) -> &'static str {
        match self {
            Self::Rest => "ServerlessRestApi",
            Self::Http => "ServerlessHttpApi",
        }
    }
}

impl Expansion<'_> {
    pub(super) fn apis(&mut self, mut apis: Vec<(Protocol, Sam)>) {
        for protocol in [Protocol::Rest, Protocol::Http] {
            apis.extend(self.implicit_api(protocol).map(|api| (protocol, api)));
        }
        for (protocol, api) in &apis {
            let definition = self.definition(api, *protocol);
            match protocol {
                Protocol::Rest => self.rest_api(api, &definition),
                Protocol::Http => self.http_api(api, &definition),
            }
            self.authorizer_permissions(api, *protocol);
        }

        // The routes that are left name an API that SAM does not make.
        for (api, routes) in std::mem::take(&mut self.routes) {
            for route in &routes {
                let suffix = if route.event.get("ApiId").is_some() {
                    ""
                } else {
                    "AllStages"
                };
                self.connect(&api, route, suffix);
            }
        }
    }

    fn implicit_api(&self, protocol: Protocol) -> Option<Sam> {
        let id = protocol.implicit_id();
        let routes = self.routes.get(id).filter(|_| !self.has(id))?;
        // It exists while any of its events does.
        let conditions = routes.iter().map(|route| route.event.body.get("Condition"));
        let conditions: Option<Vec<_>> = conditions
            .map(|name| Some(object! { "Condition" => name? }))
            .collect();
        let body = object! {
            "Condition" => conditions.map(|any| object! { "Fn::Or" => any }),
            "Properties" => object! {
                "StageName" => (protocol == Protocol::Rest).then_some("Prod"),
            },
        };
        let entry = Entry {
            key: id.into(),
            key_span: routes.first()?.event.span,
            value: body,
        };
        let kind = if protocol == Protocol::Rest {
            "Api"
        } else {
            "HttpApi"
        };
        Some(self.with_globals(kind, &entry))
    }

    /// Takes the API's routes, and connects each to its target.
    fn definition(&mut self, api: &Sam, protocol: Protocol) -> Node {
        let suffix = match protocol {
            Protocol::Rest => id_suffix(api.properties.text_of("StageName").unwrap_or("Stage")),
            Protocol::Http => String::new(),
        };
        let routes = self
            .routes
            .get_mut(&api.id)
            .map(std::mem::take)
            .unwrap_or_default();
        let paths: Vec<_> = routes
            .iter()
            .map(|route| self.connect(&api.id, route, &suffix))
            .collect();
        api.only(&IN_DEFINITION, object! { "Paths" => paths })
    }

    /// Adds the API's stage, and returns its ID.
    fn stage(&mut self, api: &Sam, id_if_unnamed: &str, kind: &str, own: Node) -> String {
        let id = match api
            .properties
            .text_of("StageName")
            .filter(|name| *name != "$default")
        {
            Some(name) if id_suffix(name) == name => format!("{}{name}Stage", api.id),
            Some(name) => format!("{}Stage{}", api.id, id_suffix(name)),
            None if api.get("StageName").is_some_and(Node::is_map) => format!("{}Stage", api.id),
            None => format!("{}{id_if_unnamed}", api.id),
        };
        let settings = api.only(&ON_STAGE, object! { "Tags" => api.tags() });
        self.add(api, &id, kind, merged(&own, &settings));
        self.publish(api, "Stage", &id);
        id
    }

    fn rest_api(&mut self, api: &Sam, definition: &Node) {
        let location = definition_location(api);
        let own = object! {
            "Body" => location.is_none().then_some(definition),
            "BodyS3Location" => location.as_ref(),
            "EndpointConfiguration" => api.get("EndpointConfiguration").map(endpoint),
        };
        self.add(
            api,
            &api.id,
            "ApiGateway::RestApi",
            api.only(&ON_REST_API, own),
        );

        let deployed = object! {
            "Body" => definition,
            "Location" => location,
            "Domain" => api.get("Domain"),
        };
        let deployment = format!("{}Deployment{}", api.id, hash(&deployed));
        let of_api = object! { "RestApiId" => reference(&api.id) };
        self.add(api, &deployment, "ApiGateway::Deployment", of_api.clone());
        self.publish(api, "Deployment", &deployment);

        let own = of_api.with("DeploymentId", reference(&deployment));
        let stage = self.stage(api, "Stage", "ApiGateway::Stage", own);
        self.domain(api, &stage, Protocol::Rest);
        if let Some(plan) = api.get("Auth").and_then(|auth| auth.get("UsagePlan")) {
            self.usage_plan(api, plan, &stage);
        }
    }

    fn http_api(&mut self, api: &Sam, definition: &Node) {
        let location = definition_location(api);
        let body = merged(definition, &api.only(&IN_HTTP_DEFINITION, object! {}));
        let own = object! {
            "Body" => location.is_none().then_some(body),
            "BodyS3Location" => location,
        };
        self.add(
            api,
            &api.id,
            "ApiGatewayV2::Api",
            api.only(&["FailOnWarnings"], own),
        );

        let own = object! {
            "ApiId" => reference(&api.id),
            "StageName" => "$default",
            "AutoDeploy" => "true",
        };
        let stage = self.stage(api, "ApiGatewayDefaultStage", "ApiGatewayV2::Stage", own);
        self.domain(api, &stage, Protocol::Http);
    }

    fn usage_plan(&mut self, api: &Sam, plan: &Node, stage: &str) {
        let owner = match plan.text_of("CreateUsagePlan") {
            Some("PER_API") => api.id.as_str(),
            Some("SHARED") => "Serverless",
            _ => return,
        };
        let [plan_id, key_id, link_id] = ["UsagePlan", "ApiKey", "UsagePlanKey"].map(|name| {
            let id = format!("{owner}{name}");
            self.publish(api, name, &id);
            id
        });

        let stage = object! { "ApiId" => reference(&api.id), "Stage" => reference(stage) };
        let stages = object! { "ApiStages" => vec![stage] };
        if self.has(&plan_id) {
            self.amend(&plan_id, stages);
        } else {
            let properties = all_but(plan, &["CreateUsagePlan"], &stages);
            self.add(api, &plan_id, "ApiGateway::UsagePlan", properties);
        }

        self.add(
            api,
            &key_id,
            "ApiGateway::ApiKey",
            object! { "Enabled" => "true" },
        );
        let link = object! {
            "KeyId" => reference(&key_id),
            "KeyType" => "API_KEY",
            "UsagePlanId" => reference(&plan_id),
        };
        self.add(api, &link_id, "ApiGateway::UsagePlanKey", link);
    }
}

fn definition_location(api: &Sam) -> Option<Node> {
    Some(s3_location(api.get("DefinitionUri")?, DEFINITION_LOCATION))
}

/// SAM takes the type alone, or a map with it.
fn endpoint(config: &Node) -> Node {
    object! {
        "Types" => vec![config.get("Type").unwrap_or(config)],
        "VpcEndpointIds" => config.get("VPCEndpointIds"),
    }
}
