//! The SAM transform, far enough to give each generated resource its logical ID and the properties that decide impacts.
//!
//! API definitions and policy templates are not rendered as SAM renders them. They only have to change when SAM's do.

mod api;
mod domain;
mod events;
mod function;
mod others;
mod role;

use std::convert::Infallible;

use foldhash::HashMap;
use indexmap::IndexMap;
use smol_str::SmolStr;

use super::{SubPart, sub_parts};
use crate::document::{Entry, IntoNode, Node, Span, object};
use crate::limits::Size;

type ParameterValue<'a> = &'a dyn Fn(&str) -> Option<SmolStr>;

/// The template with its SAM resources expanded. The error names a limit that the expansion passes.
pub fn expand(root: &Node, parameter: ParameterValue<'_>) -> Result<Node, &'static str> {
    let mut expansion = Expansion {
        parameter,
        globals: root.get("Globals"),
        resources: IndexMap::new(),
        size: Size::default(),
        routes: Vec::new(),
        generated_ids: HashMap::default(),
    };
    let mut apis = Vec::new();
    // Events edit ordinary resources, such as a bucket, wherever in the file those stand.
    expansion.resources.extend(root.entries_of("Resources").iter().map(|entry| (entry.key.clone(), entry.clone())));
    for entry in root.entries_of("Resources") {
        let Some(kind) = entry.value.text_of("Type").and_then(|kind| kind.strip_prefix("AWS::Serverless::")) else {
            continue;
        };
        let sam = expansion.with_globals(kind, entry);
        match kind {
            "Function" => expansion.function(&sam),
            "SimpleTable" => expansion.simple_table(&sam),
            "LayerVersion" => expansion.layer(&sam),
            "StateMachine" => expansion.state_machine(&sam),
            "Application" => expansion.application(&sam),
            "Api" | "HttpApi" => apis.push((kind == "HttpApi", sam)),
            _ => {}
        }
        expansion.size.check()?;
    }
    expansion.apis(apis);
    expansion.size.check()?;
    let resources = Node::map(std::mem::take(&mut expansion.resources).into_values(), root.span);
    Ok(expansion.with_generated_ids(&root.with("Resources", resources)))
}

struct Expansion<'a> {
    parameter: ParameterValue<'a>,
    globals: Option<&'a Node>,
    resources: IndexMap<SmolStr, Entry>,
    size: Size,
    routes: Vec<api::Route>,
    /// What names such as `Function.Alias` stand for.
    generated_ids: HashMap<String, String>,
}

/// A SAM resource, or one of its events.
#[derive(Clone)]
struct Sam {
    id: String,
    properties: Node,
    /// The whole resource, whose condition and policies pass to what it generates.
    body: Node,
    span: Span,
}

impl Sam {
    fn get(&self, property: &str) -> Option<&Node> {
        self.properties.get(property)
    }

    /// The properties that keep their name, followed by `more`.
    fn all_but(&self, consumed: &[&str], more: Node) -> Node {
        let kept = self.properties.entries().iter().filter(|entry| !consumed.contains(&entry.key.as_str()));
        Node::map(kept.chain(more.entries()).cloned(), self.properties.span)
    }

    /// An item for another resource's list, which is there only while this one's condition holds.
    fn conditional(&self, item: Node) -> Node {
        match self.body.get("Condition") {
            Some(condition) => object! { "Fn::If" => vec![condition.clone(), item, reference("AWS::NoValue")] },
            None => item,
        }
    }

    fn tags(&self) -> Option<Node> {
        let tags = self.properties.entries_of("Tags").iter();
        tags.map(|tag| object! { "Key" => tag.key.as_str(), "Value" => &tag.value }).collect::<Vec<_>>().into_node()
    }
}

impl Expansion<'_> {
    fn with_globals(&self, kind: &str, entry: &Entry) -> Sam {
        let own = entry.value.get("Properties").cloned().unwrap_or_else(|| object! {});
        let ignored = entry.value.get("IgnoreGlobals").map_or(&[][..], Node::one_or_many);
        let applies =
            |global: &&Entry| !ignored.iter().any(|name| name.text() == Some("*") || name.text() == Some(&global.key));
        let globals = self.globals.map_or(&[][..], |globals| globals.entries_of(kind)).iter().filter(applies);
        let properties = merged(&Node::map(globals.cloned(), own.span), &own);
        Sam { id: entry.key.to_string(), properties, body: entry.value.clone(), span: entry.key_span }
    }

    /// Adds a resource that `from` generates.
    fn add(&mut self, from: &Sam, id: &str, kind: &str, properties: Node) {
        let passes = |entry: &&Entry| match entry.key.as_str() {
            "Type" | "Properties" | "IgnoreGlobals" => false,
            "Condition" | "DeletionPolicy" | "UpdateReplacePolicy" => true,
            _ => id == from.id,
        };
        let own = object! { "Type" => format!("AWS::{kind}"), "Properties" => properties };
        let body = Node::map(from.body.entries().iter().filter(passes).chain(own.entries()).cloned(), from.span);
        self.size = self.size.plus(body.size);
        if self.size.check().is_ok() {
            let value = body.placed(from.span, |span| span.end == 0);
            self.resources.insert(id.into(), Entry { key: id.into(), key_span: from.span, value });
        }
    }

    /// Sets an attribute of a generated resource, unless it has it.
    fn default_attribute(&mut self, id: &str, attribute: &str, value: impl IntoNode) {
        if let (Some(entry), Some(value)) = (self.resources.get_mut(id), value.into_node())
            && entry.value.get(attribute).is_none()
        {
            entry.value = entry.value.with(attribute, value);
        }
    }

    /// Merges properties into a resource that is already there.
    fn amend(&mut self, id: &str, properties: Node) {
        if let Some(entry) = self.resources.get_mut(id) {
            entry.value = merged(&entry.value, &object! { "Properties" => properties });
        }
    }

    /// The text of a literal or of a parameter. A parameter with no value gives its own name.
    fn name(&self, node: &Node) -> Option<String> {
        match node.text_of("Ref") {
            Some(name) => Some((self.parameter)(name).map_or_else(|| name.to_owned(), String::from)),
            None => node.text().map(str::to_owned),
        }
    }

    /// The node with parameters filled in, as SAM does before it hashes.
    fn resolved(&self, node: &Node) -> Node {
        let filled = |name: &str| (self.parameter)(name).map(String::from);
        match node.call() {
            Some(("Ref", name)) => name.text().and_then(filled).into_node().unwrap_or_else(|| node.clone()),
            Some(("Fn::Sub", text)) => node.with("Fn::Sub", with_variables(&self.resolved(text), filled)),
            _ => rewritten(node, |child| self.resolved(child)),
        }
    }

    fn with_generated_ids(&self, node: &Node) -> Node {
        let generated = |name: &str| {
            let mut ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]).rev();
            ends.find_map(|end| Some(format!("{}{}", self.generated_ids.get(&name[..end])?, &name[end..])))
        };
        match node.call() {
            _ if self.generated_ids.is_empty() => node.clone(),
            Some((function @ ("Ref" | "Fn::GetAtt"), target)) => {
                let dotted = target.one_or_many().iter().map(Node::text).collect::<Option<Vec<_>>>();
                let name = dotted.and_then(|parts| generated(&parts.join(".")));
                name.map_or_else(|| node.clone(), |name| node.with(function, Node::quoted(name, target.span)))
            }
            Some(("Fn::Sub", text)) => {
                let renamed = |name: &str| generated(name).map(|name| format!("${{{name}}}"));
                node.with("Fn::Sub", with_variables(&self.with_generated_ids(text), renamed))
            }
            _ => rewritten(node, |child| self.with_generated_ids(child)),
        }
    }
}

fn rewritten(node: &Node, rewrite: impl Fn(&Node) -> Node) -> Node {
    let Ok(node) = node.map_children(|child| Ok::<_, Infallible>(rewrite(child)));
    node
}

/// The argument of an `Fn::Sub` with some of its variables written out.
fn with_variables(argument: &Node, written: impl Fn(&str) -> Option<String>) -> Node {
    let Some((text, rest)) = argument.one_or_many().split_first() else { return argument.clone() };
    let Some(pattern) = text.text() else { return argument.clone() };
    let piece = |part| match part {
        SubPart::Literal(literal) => literal.replace("${", "${!"),
        SubPart::Variable(name) => written(name).unwrap_or_else(|| format!("${{{name}}}")),
    };
    let text = Node::quoted(sub_parts(pattern).map(piece).collect::<String>(), text.span);
    if rest.is_empty() { text } else { Node::list([text].into_iter().chain(rest.iter().cloned()), argument.span) }
}

/// As `Globals` merges: maps key by key, lists end to end, and otherwise the local value wins.
fn merged(global: &Node, local: &Node) -> Node {
    let is_plain_map = |node: &Node| node.is_map() && node.call().is_none();
    if is_plain_map(global) && is_plain_map(local) {
        let entry = |entry: &Entry| match global.get(&entry.key) {
            Some(global) if entry.key != "Architectures" => entry.with(merged(global, &entry.value)),
            _ => entry.clone(),
        };
        return Node::map(global.entries().iter().cloned().chain(local.entries().iter().map(entry)), local.span);
    }
    match global.items().is_empty() || local.items().is_empty() {
        true => local.clone(),
        false => Node::list(global.items().iter().chain(local.items()).cloned(), local.span),
    }
}

fn reference(id: &str) -> Node {
    object! { "Ref" => id }
}

fn arn(id: &str) -> Node {
    object! { "Fn::GetAtt" => vec![id, "Arn"] }
}

/// The end of an ARN, with `name` in place of `${Name}`.
fn built_from(pattern: &str, name: &Node) -> Node {
    object! { "Fn::Sub" => vec![pattern.into_node(), Some(object! { "Name" => name })] }
}

/// The ten hex digits that SAM appends to a logical ID.
fn hash(node: &Node) -> String {
    let text = node.text().map_or_else(|| node.to_json(), str::to_owned);
    if text.is_empty() { text } else { crate::text::sha1(&text)[..10].to_owned() }
}

/// `suffix` if a logical ID can hold it, and otherwise its hash.
fn id_suffix(suffix: &str) -> String {
    if suffix.chars().all(|c| c.is_ascii_alphanumeric()) {
        suffix.to_owned()
    } else {
        hash(&Node::quoted(suffix, Span::default()))
    }
}

/// An `s3://` URI, a local path or a `Bucket` and `Key` map, under the three given key names.
fn s3_location(uri: &Node, [bucket, key, version]: [&str; 3]) -> Node {
    let Some(text) = uri.text().filter(|text| text.starts_with("s3://")) else {
        let whole = uri.get("Key").unwrap_or(uri);
        return object! { bucket => uri.get("Bucket"), key => whole, version => uri.get("Version") };
    };
    let (text, version_id) = text.split_once("?versionId=").map_or((text, None), |(text, id)| (text, Some(id)));
    let (bucket_name, path) = text["s3://".len()..].split_once('/').unwrap_or_default();
    object! { bucket => bucket_name, key => path, version => version_id }.placed(uri.span, |_| true)
}

const CODE_LOCATION: [&str; 3] = ["S3Bucket", "S3Key", "S3ObjectVersion"];
const DEFINITION_LOCATION: [&str; 3] = ["Bucket", "Key", "Version"];
