//! The events of a function or a state machine.

use super::api::Protocol;
use super::nodes::{arn, built_from, reference};
use super::{Expansion, PASSED_ON, Sam};
use crate::document::{Entry, IntoNode, Node, object};

/// What an event invokes.
#[derive(Clone)]
pub struct Invoked {
    pub name: Node,
    pub arn: Node,
    pub is_function: bool,
}

/// The event types that Lambda polls.
const POLLED: [&str; 7] = [
    "SQS",
    "Kinesis",
    "DynamoDB",
    "MSK",
    "MQ",
    "SelfManagedKafka",
    "DocumentDB",
];

impl Invoked {
    pub fn function(name: Node, arn: Node) -> Self {
        Self {
            name,
            arn,
            is_function: true,
        }
    }
}

/// The types of the function's events that its role needs rights for.
pub fn rights_of_events(sam: &Sam) -> impl Iterator<Item = &'static str> {
    let events = sam.properties.entries_of("Events");
    POLLED.into_iter().filter(|kind| {
        events
            .iter()
            .any(|event| event.value.text_of("Type") == Some(kind))
    })
}

fn event_of(owner: &Sam, entry: &Entry) -> Sam {
    let passed = PASSED_ON
        .into_iter()
        .filter_map(|key| owner.body.entry(key));
    Sam {
        id: format!("{}{}", owner.id, entry.key),
        properties: entry
            .value
            .get("Properties")
            .cloned()
            .unwrap_or_else(|| object! {}),
        body: Node::map(passed.cloned(), entry.key_span),
        span: entry.key_span,
    }
}

/// The ID of the resource that a property of the event refers to.
fn named_by<'e>(event: &'e Sam, property: &str) -> &'e str {
    event
        .get(property)
        .and_then(|node| node.text_of("Ref"))
        .unwrap_or_default()
}

impl Expansion<'_> {
    pub(super) fn events(&mut self, owner: &Sam, target: &Invoked) {
        for entry in owner.properties.entries_of("Events") {
            let event = event_of(owner, entry);
            match entry.value.text_of("Type").unwrap_or_default() {
                kind if POLLED.contains(&kind) => self.mapping(&event, &event.id, target),
                "Schedule" | "CloudWatchEvent" | "EventBridgeRule" => self.rule(&event, target),
                "ScheduleV2" => self.schedule(&event, target),
                "SNS" => self.subscription(&event, target),
                "Api" => self.note_route(event, Protocol::Rest, target),
                "HttpApi" => self.note_route(event, Protocol::Http, target),
                "S3" => self.bucket_notification(&event, target),
                "Cognito" => self.user_pool_trigger(event, target),
                "CloudWatchLogs" => self.log_subscription(&event, target),
                "IoTRule" => self.topic_rule(&event, target),
                "AlexaSkill" => {
                    self.permission(&event, "", target, "alexa-appkit", event.get("SkillId"))
                }
                // The database lacks this type, so a change to it is reported as not analyzed.
                kind => {
                    let kind = format!("Serverless::{kind}Event");
                    self.add(&event, &event.id, &kind, event.properties.clone());
                }
            }
        }
    }

    pub(super) fn permission(
        &mut self,
        event: &Sam,
        suffix: &str,
        target: &Invoked,
        service: &str,
        source: impl IntoNode,
    ) {
        let properties = object! {
            "Action" => "lambda:InvokeFunction",
            "FunctionName" => &target.name,
            "Principal" => format!("{service}.amazonaws.com"),
            "SourceArn" => source,
        };
        self.add(
            event,
            &format!("{}Permission{suffix}", event.id),
            "Lambda::Permission",
            properties,
        );
    }

    fn mapping(&mut self, event: &Sam, id: &str, target: &Invoked) {
        const SOURCES: [&str; 4] = ["Queue", "Stream", "Broker", "Cluster"];
        const CONSUMED: [&str; 4] = [
            "KafkaBootstrapServers",
            "ConsumerGroupId",
            "SecretsManagerKmsKeyId",
            "DynamicPolicyName",
        ];

        let group = event
            .get("ConsumerGroupId")
            .map(|id| object! { "ConsumerGroupId" => id });
        let renamed = object! {
            "FunctionName" => &target.name,
            "EventSourceArn" => SOURCES.iter().find_map(|key| event.get(key)),
            "SelfManagedEventSource" => event.get("KafkaBootstrapServers"),
            "AmazonManagedKafkaEventSourceConfig" => group,
        };
        let properties = event.all_but(&[SOURCES, CONSUMED].concat(), renamed);
        self.add(event, id, "Lambda::EventSourceMapping", properties);
    }

    /// Makes a dead-letter queue where the event asks for one and names none, and returns its ID.
    fn dead_letter_queue(&mut self, event: &Sam) -> Option<String> {
        let config = event
            .get("DeadLetterConfig")
            .filter(|config| config.get("Arn").is_none())?;
        let id = match config.text_of("QueueLogicalId") {
            Some(id) => id.to_owned(),
            None => format!("{}Queue", event.id),
        };
        self.add(event, &id, "SQS::Queue", object! {});
        Some(id)
    }

    fn rule(&mut self, event: &Sam, target: &Invoked) {
        let needs = vec![target.arn.clone()];
        let role = (!target.is_function)
            .then(|| self.role(event, "RoleArn", "events.amazonaws.com", needs));
        let queue = self.dead_letter_queue(event);
        if let Some(queue) = &queue {
            let policy = object! { "Queues" => vec![reference(queue)] };
            self.add(
                event,
                &format!("{}QueuePolicy", event.id),
                "SQS::QueuePolicy",
                policy,
            );
        }

        let own = object! {
            "Arn" => &target.arn,
            "RoleArn" => role,
            "DeadLetterConfig" => dead_letter_config(event, queue),
            "Id" => event.get("Target"),
        };
        let invoked = event.only(
            &["Input", "InputPath", "InputTransformer", "RetryPolicy"],
            own,
        );
        let properties = object! {
            "Name" => event.get("Name").or(event.get("RuleName")),
            "Description" => event.get("Description"),
            "EventBusName" => event.get("EventBusName"),
            "EventPattern" => event.get("Pattern"),
            "ScheduleExpression" => event.get("Schedule"),
            "State" => event.get("State").or(event.get("Enabled")),
            "Targets" => vec![invoked],
        };
        self.add(event, &event.id, "Events::Rule", properties);
        if target.is_function {
            self.permission(event, "", target, "events", arn(&event.id));
        }
    }

    fn schedule(&mut self, event: &Sam, target: &Invoked) {
        const CONSUMED: [&str; 6] = [
            "RoleArn",
            "DeadLetterConfig",
            "Input",
            "RetryPolicy",
            "PermissionsBoundary",
            "OmitName",
        ];

        let role = self.role(
            event,
            "RoleArn",
            "scheduler.amazonaws.com",
            vec![target.arn.clone()],
        );
        let invoked = object! {
            "Arn" => &target.arn,
            "RoleArn" => role,
            "DeadLetterConfig" => dead_letter_config(event, self.dead_letter_queue(event)),
            "Input" => event.get("Input"),
            "RetryPolicy" => event.get("RetryPolicy"),
        };
        let is_named_by_sam = event.get("Name").is_none() && event.get("OmitName").is_none();
        let own = object! {
            "Target" => invoked,
            "Name" => is_named_by_sam.then_some(event.id.as_str()),
        };
        self.add(
            event,
            &event.id,
            "Scheduler::Schedule",
            event.all_but(&CONSUMED, own),
        );
    }

    fn subscription(&mut self, event: &Sam, target: &Invoked) {
        let through_queue = event
            .get("SqsSubscription")
            .filter(|config| config.is_map() || config.is_true());
        let (protocol, endpoint) = match through_queue {
            Some(config) => ("sqs", self.subscribed_queue(event, config, target)),
            None => {
                self.permission(event, "", target, "sns", event.get("Topic"));
                ("lambda", target.arn.clone())
            }
        };
        let renamed = object! {
            "Protocol" => protocol,
            "Endpoint" => endpoint,
            "TopicArn" => event.get("Topic"),
        };
        let properties = event.all_but(&["Topic", "SqsSubscription"], renamed);
        self.add(event, &event.id, "SNS::Subscription", properties);
    }

    /// Puts a queue between the topic and the function, and returns its ARN.
    fn subscribed_queue(&mut self, event: &Sam, config: &Node, target: &Invoked) -> Node {
        let queue = format!("{}Queue", event.id);
        if !config.is_map() {
            self.add(event, &queue, "SQS::Queue", object! {});
        }
        let queue_arn = config
            .get("QueueArn")
            .cloned()
            .unwrap_or_else(|| arn(&queue));
        let url = config
            .get("QueueUrl")
            .cloned()
            .unwrap_or_else(|| reference(&queue));

        let own_id = config.text_of("QueuePolicyLogicalId").map(str::to_owned);
        let policy = object! {
            "Queues" => vec![url],
            "PolicyDocument" => object! { "SourceArn" => event.get("Topic") },
        };
        self.add(
            event,
            &own_id.unwrap_or(format!("{queue}Policy")),
            "SQS::QueuePolicy",
            policy,
        );

        let properties = object! {
            "Queue" => &queue_arn,
            "BatchSize" => config.get("BatchSize"),
            "Enabled" => config.get("Enabled"),
        };
        let polling = Sam {
            properties,
            ..event.clone()
        };
        self.mapping(&polling, &format!("{}EventSourceMapping", event.id), target);
        queue_arn
    }

    fn bucket_notification(&mut self, event: &Sam, target: &Invoked) {
        let entry = event.conditional(object! {
            "Function" => &target.arn,
            "Event" => event.get("Events"),
            "Filter" => event.get("Filter"),
        });
        let notifications = object! { "LambdaConfigurations" => vec![entry] };
        let properties = object! { "NotificationConfiguration" => notifications };
        self.amend(named_by(event, "Bucket"), properties);
        self.permission(event, "", target, "s3", None::<Node>);
    }

    fn user_pool_trigger(&mut self, event: Sam, target: &Invoked) {
        // SAM names the permission after what it invokes, whatever the event is called.
        let id = format!("{}Cognito", target.name.text_of("Ref").unwrap_or_default());
        let event = Sam { id, ..event };
        let pool = named_by(&event, "UserPool");

        let triggers = event.get("Trigger").map_or(&[][..], Node::one_or_many);
        for trigger in triggers.iter().filter_map(Node::text) {
            self.amend(
                pool,
                object! { "LambdaConfig" => object! { trigger => &target.arn } },
            );
        }
        self.permission(&event, "", target, "cognito-idp", arn(pool));
    }

    fn log_subscription(&mut self, event: &Sam, target: &Invoked) {
        let properties = event.all_but(&[], object! { "DestinationArn" => &target.arn });
        self.add(event, &event.id, "Logs::SubscriptionFilter", properties);
        let source = event
            .get("LogGroupName")
            .map(|name| built_from("log-group:${Name}:*", name));
        self.permission(event, "", target, "logs", source);
    }

    fn topic_rule(&mut self, event: &Sam, target: &Invoked) {
        let action = object! { "Lambda" => object! { "FunctionArn" => &target.arn } };
        let payload = event.properties.with("Actions", action);
        self.add(
            event,
            &event.id,
            "IoT::TopicRule",
            object! { "TopicRulePayload" => payload },
        );
        let source = built_from("rule/${Name}", &reference(&event.id));
        self.permission(event, "", target, "iot", source);
    }
}

/// With the queue that SAM has made, or as the event writes it.
fn dead_letter_config(event: &Sam, made_queue: Option<String>) -> Option<Node> {
    match made_queue {
        Some(id) => Some(object! { "Arn" => arn(&id) }),
        None => event.get("DeadLetterConfig").cloned(),
    }
}
