//! The events of a function or a state machine.

use super::{Expansion, Sam, arn, built_from, reference};
use crate::document::{IntoNode, Node, object};

/// What an event invokes.
#[derive(Clone)]
pub struct Target {
    pub name: Node,
    pub arn: Node,
    pub is_function: bool,
}

/// The event types that Lambda polls.
const POLLED: [&str; 7] = ["SQS", "Kinesis", "DynamoDB", "MSK", "MQ", "SelfManagedKafka", "DocumentDB"];

/// Stand-ins for the policies that polled events add to a function's role.
pub fn rights_needed(sam: &Sam) -> Vec<Node> {
    let polled =
        |kind: &&str| sam.properties.entries_of("Events").iter().any(|event| event.value.text_of("Type") == Some(kind));
    POLLED.into_iter().filter(polled).map(|kind| object! { "For" => kind }).collect()
}

impl Expansion<'_> {
    pub(super) fn events(&mut self, owner: &Sam, target: &Target) {
        for entry in owner.properties.entries_of("Events") {
            let properties = entry.value.get("Properties").cloned().unwrap_or_else(|| object! {});
            let passed =
                ["Condition", "DeletionPolicy", "UpdateReplacePolicy"].map(|key| owner.body.entry(key).cloned());
            let body = Node::map(passed.into_iter().flatten(), entry.key_span);
            let event = Sam { id: format!("{}{}", owner.id, entry.key), properties, body, span: entry.key_span };
            match entry.value.text_of("Type").unwrap_or_default() {
                kind if POLLED.contains(&kind) => self.mapping(&event, &event.id, target),
                "Schedule" | "CloudWatchEvent" | "EventBridgeRule" => self.rule(&event, target),
                "ScheduleV2" => self.schedule(&event, target),
                "SNS" => self.subscription(&event, target),
                kind @ ("Api" | "HttpApi") => self.route(event, kind == "HttpApi", target),
                // SAM names this permission after what it invokes, whatever the event is called.
                "Cognito" => {
                    let id = format!("{}Cognito", target.name.text_of("Ref").unwrap_or_default());
                    self.pushed("Cognito", &Sam { id, ..event }, target);
                }
                kind => self.pushed(kind, &event, target),
            }
        }
    }

    pub(super) fn permission(
        &mut self,
        event: &Sam,
        suffix: &str,
        target: &Target,
        service: &str,
        source: impl IntoNode,
    ) {
        let properties = object! {
            "Action" => "lambda:InvokeFunction",
            "FunctionName" => &target.name,
            "Principal" => format!("{service}.amazonaws.com"),
            "SourceArn" => source,
        };
        self.add(event, &format!("{}Permission{suffix}", event.id), "Lambda::Permission", properties);
    }

    fn mapping(&mut self, event: &Sam, id: &str, target: &Target) {
        const SOURCES: [&str; 4] = ["Queue", "Stream", "Broker", "Cluster"];
        let group = event.get("ConsumerGroupId").map(|id| object! { "ConsumerGroupId" => id });
        let renamed = object! {
            "FunctionName" => &target.name,
            "EventSourceArn" => SOURCES.iter().find_map(|key| event.get(key)),
            "SelfManagedEventSource" => event.get("KafkaBootstrapServers"),
            "AmazonManagedKafkaEventSourceConfig" => group,
        };
        let consumed = [
            &SOURCES[..],
            &["KafkaBootstrapServers", "ConsumerGroupId", "SecretsManagerKmsKeyId", "DynamicPolicyName"],
        ]
        .concat();
        self.add(event, id, "Lambda::EventSourceMapping", event.all_but(&consumed, renamed));
    }

    /// The event's dead-letter queue, which SAM makes where none is named.
    fn dead_letters(&mut self, event: &Sam, with_policy: bool) -> Option<Node> {
        let config = event.get("DeadLetterConfig")?;
        if config.get("Arn").is_some() {
            return Some(config.clone());
        }
        let queue = config.text_of("QueueLogicalId").map_or_else(|| format!("{}Queue", event.id), str::to_owned);
        self.add(event, &queue, "SQS::Queue", object! {});
        if with_policy {
            self.add(
                event,
                &format!("{}QueuePolicy", event.id),
                "SQS::QueuePolicy",
                object! { "Queues" => vec![reference(&queue)] },
            );
        }
        Some(object! { "Arn" => arn(&queue) })
    }

    fn rule(&mut self, event: &Sam, target: &Target) {
        let role = (!target.is_function)
            .then(|| self.role(event, "RoleArn", "events.amazonaws.com", vec![target.arn.clone()]));
        let invoked = object! {
            "Arn" => &target.arn, "RoleArn" => role, "DeadLetterConfig" => self.dead_letters(event, true),
            "Id" => event.get("Target"), "Input" => event.get("Input"), "InputPath" => event.get("InputPath"),
            "InputTransformer" => event.get("InputTransformer"), "RetryPolicy" => event.get("RetryPolicy"),
        };
        let properties = object! {
            "Name" => event.get("Name").or(event.get("RuleName")), "Description" => event.get("Description"),
            "EventBusName" => event.get("EventBusName"), "EventPattern" => event.get("Pattern"),
            "ScheduleExpression" => event.get("Schedule"), "State" => event.get("State").or(event.get("Enabled")),
            "Targets" => vec![invoked],
        };
        self.add(event, &event.id, "Events::Rule", properties);
        if target.is_function {
            self.permission(event, "", target, "events", arn(&event.id));
        }
    }

    fn schedule(&mut self, event: &Sam, target: &Target) {
        let invoked = object! {
            "Arn" => &target.arn,
            "RoleArn" => self.role(event, "RoleArn", "scheduler.amazonaws.com", vec![target.arn.clone()]),
            "DeadLetterConfig" => self.dead_letters(event, false),
            "Input" => event.get("Input"), "RetryPolicy" => event.get("RetryPolicy"),
        };
        let default_name =
            (event.get("Name").is_none() && event.get("OmitName").is_none()).then_some(event.id.as_str());
        let consumed = ["RoleArn", "DeadLetterConfig", "Input", "RetryPolicy", "PermissionsBoundary", "OmitName"];
        self.add(
            event,
            &event.id,
            "Scheduler::Schedule",
            event.all_but(&consumed, object! { "Target" => invoked, "Name" => default_name }),
        );
    }

    fn subscription(&mut self, event: &Sam, target: &Target) {
        let (protocol, endpoint) = match event
            .get("SqsSubscription")
            .filter(|config| config.is_map() || config.is_true())
        {
            Some(config) => {
                let queue = format!("{}Queue", event.id);
                if !config.is_map() {
                    self.add(event, &queue, "SQS::Queue", object! {});
                }
                let queue_arn = config.get("QueueArn").cloned().unwrap_or_else(|| arn(&queue));
                let url = config.get("QueueUrl").cloned().unwrap_or_else(|| reference(&queue));
                let policy =
                    config.text_of("QueuePolicyLogicalId").map_or_else(|| format!("{queue}Policy"), str::to_owned);
                self.add(event, &policy, "SQS::QueuePolicy", object! { "Queues" => vec![url], "PolicyDocument" => object! { "SourceArn" => event.get("Topic") } });
                let properties = object! { "Queue" => &queue_arn, "BatchSize" => config.get("BatchSize"), "Enabled" => config.get("Enabled") };
                self.mapping(&Sam { properties, ..event.clone() }, &format!("{}EventSourceMapping", event.id), target);
                ("sqs", queue_arn)
            }
            None => {
                self.permission(event, "", target, "sns", event.get("Topic"));
                ("lambda", target.arn.clone())
            }
        };
        let renamed = object! { "Protocol" => protocol, "Endpoint" => endpoint, "TopicArn" => event.get("Topic") };
        self.add(event, &event.id, "SNS::Subscription", event.all_but(&["Topic", "SqsSubscription"], renamed));
    }

    /// The events that need only a permission and a pointer at the function.
    fn pushed(&mut self, kind: &str, event: &Sam, target: &Target) {
        let named = |property: &str| event.get(property).and_then(|node| node.text_of("Ref")).unwrap_or_default();
        match kind {
            "S3" => {
                let entry = object! { "Function" => &target.arn, "Event" => event.get("Events"), "Filter" => event.get("Filter") };
                let entry = event.conditional(entry);
                self.amend(
                    named("Bucket"),
                    object! { "NotificationConfiguration" => object! { "LambdaConfigurations" => vec![entry] } },
                );
                self.permission(event, "", target, "s3", None::<Node>);
            }
            "Cognito" => {
                for trigger in event.get("Trigger").map_or(&[][..], Node::one_or_many).iter().filter_map(Node::text) {
                    self.amend(named("UserPool"), object! { "LambdaConfig" => object! { trigger => &target.arn } });
                }
                self.permission(event, "", target, "cognito-idp", arn(named("UserPool")));
            }
            "CloudWatchLogs" => {
                self.add(
                    event,
                    &event.id,
                    "Logs::SubscriptionFilter",
                    event.all_but(&[], object! { "DestinationArn" => &target.arn }),
                );
                let source = event.get("LogGroupName").map(|name| built_from("log-group:${Name}:*", name));
                self.permission(event, "", target, "logs", source);
            }
            "IoTRule" => {
                let payload =
                    event.properties.with("Actions", object! { "Lambda" => object! { "FunctionArn" => &target.arn } });
                self.add(event, &event.id, "IoT::TopicRule", object! { "TopicRulePayload" => payload });
                self.permission(event, "", target, "iot", built_from("rule/${Name}", &reference(&event.id)));
            }
            "AlexaSkill" => self.permission(event, "", target, "alexa-appkit", event.get("SkillId")),
            // The database does not know this type, so a change to it is reported as not analyzed.
            _ => self.add(event, &event.id, &format!("Serverless::{kind}Event"), event.properties.clone()),
        }
    }
}
