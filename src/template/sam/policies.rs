//! SAM's policy templates and connectors, as the statements that they stand for.

use super::nodes::{arn, attribute, built_from, reference, rewritten};
use super::{Expansion, Sam};
use crate::behavior::Behavior;
use crate::behavior::overlay::IdForm;
use crate::document::{Entry, Node, object};

const POLICY_TEMPLATES: &str = include_str!("../../../data/sam/policy_templates.tsv");
const CONNECTORS: &str = include_str!("../../../data/sam/connectors.tsv");

fn rows<const FIELDS: usize>(table: &'static str, first: &str) -> Vec<[&'static str; FIELDS]> {
    let lines = table.lines().filter(|line| line.starts_with(first));
    let rows = lines.filter_map(|line| line.split('\t').collect::<Vec<_>>().try_into().ok());
    rows.filter(|row: &[&str; FIELDS]| row[0] == first)
        .collect()
}

/// A policy document. Anything but a policy template stays as it is.
pub fn document_of(policy: &Node) -> Node {
    if let Some(("Fn::If", branches)) = policy.call() {
        return policy.with("Fn::If", rewritten(branches, document_of));
    }
    let [Entry { key, value, .. }] = policy.entries() else {
        return policy.clone();
    };
    let rows = rows(POLICY_TEMPLATES, key).into_iter();
    let statements: Vec<_> = rows
        .map(|[_, actions, resources]| statement(actions, resources, value))
        .collect();
    if statements.is_empty() {
        return policy.clone();
    }
    object! { "Statement" => statements }
}

/// `variables` gives each `${Name}` in the resources its value.
fn statement(actions: &str, resources: &str, variables: &Node) -> Node {
    let resources = resources.split(' ').map(|pattern| {
        let used = variables
            .entries()
            .iter()
            .filter(|entry| pattern.contains(&format!("${{{}}}", entry.key)));
        let used = Node::map(used.cloned(), variables.span);
        object! { "Fn::Sub" => vec![Node::quoted(pattern, variables.span), used] }
    });
    object! {
        "Effect" => "Allow",
        "Action" => actions.split(' ').collect::<Vec<_>>(),
        "Resource" => resources.collect::<Vec<_>>(),
    }
}

/// A document that allows one action on one resource.
pub fn allowing(action: &str, resource: &Node) -> Node {
    let statement = object! { "Effect" => "Allow", "Action" => action, "Resource" => resource };
    object! { "Statement" => vec![statement] }
}

/// A resource's policy that lets a service act on it for one source.
pub fn admitting(service: &str, actions: Vec<&str>, source: Option<&Node>) -> Node {
    let statement = object! {
        "Effect" => "Allow",
        "Principal" => object! { "Service" => service },
        "Action" => actions,
        "Condition" => object! { "ArnEquals" => object! { "aws:SourceArn" => source } },
    };
    object! { "Statement" => vec![statement] }
}

/// One source and one destination of a connector, by their logical IDs.
struct ConnectedPair<'a> {
    connector: &'a Sam,
    source: &'a str,
    destination: &'a str,
    /// What tells its resources from those for the connector's other destinations.
    suffix: String,
}

impl Expansion<'_> {
    /// One that names an end in another way than by its `Id` stays, and is not analyzed.
    pub(super) fn connector(&mut self, connector: &Sam) {
        let source = connector
            .get("Source")
            .and_then(|source| source.text_of("Id"));
        let destinations = connector
            .get("Destination")
            .map_or(&[][..], Node::one_or_many);
        let ids: Option<Vec<_>> = destinations.iter().map(|end| end.text_of("Id")).collect();
        let mut is_expanded = false;
        if let Some((source, ids)) = source.zip(ids) {
            let are_several = ids.len() > 1;
            is_expanded = ids.into_iter().enumerate().all(|(position, destination)| {
                let suffix = if are_several {
                    format!("Destination{position}")
                } else {
                    String::new()
                };
                self.connect_ends(&ConnectedPair {
                    connector,
                    source,
                    destination,
                    suffix,
                })
                .is_some()
            });
        }
        if is_expanded {
            self.resources.insert(connector.id.as_str().into(), None);
        } else {
            self.add(
                connector,
                &connector.id,
                "Serverless::Connector",
                connector.properties.clone(),
            );
        }
    }

    fn generated(&self, id: &str) -> Option<&Node> {
        Some(&self.resources.get(id)?.as_ref()?.value)
    }

    fn connect_ends(&mut self, connection: &ConnectedPair<'_>) -> Option<()> {
        let ConnectedPair {
            connector,
            source,
            destination,
            suffix,
        } = connection;
        let destination_type = self.generated(destination)?.text_of("Type")?.to_owned();
        let permissions = connector.get("Permissions")?.one_or_many();
        let mut rows = rows(CONNECTORS, self.generated(source)?.text_of("Type")?);
        rows.retain(|[_, to, permission, ..]: &[&str; 6]| {
            *to == destination_type
                && permissions
                    .iter()
                    .any(|asked| asked.text() == Some(permission))
        });
        let [.., permission, grantee, actions, _] = *rows.first()?;

        let [from, to] = [self.arn_of(source)?, reference(destination)];
        let to_service = || admitting(grantee, actions.split(' ').collect(), Some(&from));
        let (name, kind, properties) = match (grantee, destination_type.as_str()) {
            ("source" | "destination", _) => {
                let ends = object! {
                    "Source" => &from,
                    "Destination" => self.arn_of(destination)?,
                    "DestinationName" => attribute(destination, "Name"),
                };
                let statements = rows
                    .iter()
                    .map(|[.., actions, resources]| statement(actions, resources, &ends));
                let properties = object! {
                    "PolicyDocument" => object! { "Statement" => statements.collect::<Vec<_>>() },
                    "Roles" => vec![self.role_of(if grantee == "source" { source } else { destination })?],
                };
                ("Policy".to_owned(), "IAM::ManagedPolicy", properties)
            }
            (_, "AWS::SQS::Queue") => {
                let properties =
                    object! { "Queues" => vec![&to], "PolicyDocument" => to_service() };
                ("QueuePolicy".to_owned(), "SQS::QueuePolicy", properties)
            }
            (_, "AWS::SNS::Topic") => {
                let properties =
                    object! { "Topics" => vec![&to], "PolicyDocument" => to_service() };
                ("TopicPolicy".to_owned(), "SNS::TopicPolicy", properties)
            }
            _ => {
                let properties = object! {
                    "Action" => actions,
                    "FunctionName" => &to,
                    "Principal" => grantee,
                    "SourceArn" => &from,
                };
                (
                    format!("{permission}LambdaPermission"),
                    "Lambda::Permission",
                    properties,
                )
            }
        };
        self.add(
            connector,
            &format!("{}{name}{suffix}", connector.id),
            kind,
            properties,
        );
        Some(())
    }

    /// An API has none of its own, and is named by all that can be called on it.
    fn arn_of(&self, id: &str) -> Option<Node> {
        const CALLS: &str =
            "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Name}/*";

        let behavior = Behavior::of(self.generated(id)?.text_of("Type")?);
        let mut refs = behavior.overlay.r#ref.iter();
        Some(if refs.any(|row| row.gives == IdForm::Arn) {
            reference(id)
        } else if behavior.schema.read_only.contains(&"Arn") {
            arn(id)
        } else {
            built_from(CALLS, &reference(id))
        })
    }

    /// The name of the role that a resource runs with, where the template has that role.
    fn role_of(&self, id: &str) -> Option<Node> {
        let properties = self.generated(id)?.get("Properties")?;
        let mut arns = ["Role", "RoleArn", "ServiceRoleArn"].into_iter();
        let (_, target) = arns.find_map(|key| properties.get(key))?.call()?;
        let name = target.one_or_many().first()?.text()?;
        Some(reference(name.split('.').next()?))
    }
}

/// Those that a resource declares under `Connectors`, with itself as their source.
pub fn embedded_connectors(owner: &Entry) -> impl Iterator<Item = Sam> {
    owner
        .value
        .entries_of("Connectors")
        .iter()
        .filter_map(|entry| {
            let source = object! { "Id" => owner.key.as_str() };
            Some(Sam {
                id: format!("{}{}", owner.key, entry.key),
                properties: entry.value.get("Properties")?.with("Source", source),
                body: object! { "Condition" => entry.value.get("Condition") },
                span: entry.key_span,
            })
        })
}
