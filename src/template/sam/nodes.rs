//! Building and merging the nodes of generated resources.

use std::convert::Infallible;

use crate::document::{Entry, IntoNode, Node, Span, object};
use crate::template::{SubPart, sub_parts};
use crate::words::text::sha1;

/// What a resource calls the bucket, the key and the version of a file in S3.
pub type LocationKeys = [&'static str; 3];
pub const CODE_LOCATION: LocationKeys = ["S3Bucket", "S3Key", "S3ObjectVersion"];
pub const DEFINITION_LOCATION: LocationKeys = ["Bucket", "Key", "Version"];

pub fn reference(id: &str) -> Node {
    object! { "Ref" => id }
}

pub fn attribute(id: &str, name: &str) -> Node {
    object! { "Fn::GetAtt" => vec![id, name] }
}

pub fn arn(id: &str) -> Node {
    attribute(id, "Arn")
}

/// The end of an ARN, with `name` in place of `${Name}`.
pub fn built_from(pattern: &str, name: &Node) -> Node {
    object! { "Fn::Sub" => vec![pattern.into_node(), Some(object! { "Name" => name })] }
}

/// The entries of a map that keep their name, followed by those of `more`.
pub fn all_but(map: &Node, consumed: &[&str], more: &Node) -> Node {
    let kept = map
        .entries()
        .iter()
        .filter(|entry| !consumed.contains(&entry.key.as_str()));
    Node::map(kept.chain(more.entries()).cloned(), map.span)
}

pub fn rewritten(node: &Node, rewrite: impl Fn(&Node) -> Node) -> Node {
    let Ok(node) = node.map_children(|child| Ok::<_, Infallible>(rewrite(child)));
    node
}

/// The argument of an `Fn::Sub` with some of its variables written out.
pub fn with_variables(argument: &Node, written: impl Fn(&str) -> Option<String>) -> Node {
    let Some((first, rest)) = argument.one_or_many().split_first() else {
        return argument.clone();
    };
    let Some(pattern) = first.text() else {
        return argument.clone();
    };
    let pieces = sub_parts(pattern).into_iter().map(|part| match part {
        SubPart::Literal(literal) => literal.replace("${", "${!"),
        SubPart::Variable(name) => written(name).unwrap_or_else(|| format!("${{{name}}}")),
    });
    let text = Node::quoted(pieces.collect::<String>(), first.span);
    if rest.is_empty() {
        return text;
    }
    Node::list(
        [text].into_iter().chain(rest.iter().cloned()),
        argument.span,
    )
}

/// As `Globals` merges: maps key by key, lists end to end, and otherwise the local value wins.
pub fn merged(global: &Node, local: &Node) -> Node {
    if is_plain_map(global) && is_plain_map(local) {
        let own = local
            .entries()
            .iter()
            .map(|entry| merged_entry(global, entry));
        return Node::map(global.entries().iter().cloned().chain(own), local.span);
    }
    if global.items().is_empty() || local.items().is_empty() {
        return local.clone();
    }
    Node::list(
        global.items().iter().chain(local.items()).cloned(),
        local.span,
    )
}

fn merged_entry(globals: &Node, local: &Entry) -> Entry {
    // A function has one architecture, though it is written as a list.
    let is_merged = local.value.text().is_none() && local.key != "Architectures";
    match is_merged.then(|| globals.get(&local.key)).flatten() {
        Some(global) => local.with(merged(global, &local.value)),
        None => local.clone(),
    }
}

fn is_plain_map(node: &Node) -> bool {
    node.is_map() && node.call().is_none()
}

/// The ten hex digits that SAM appends to a logical ID.
pub fn hash(node: &Node) -> String {
    let text = node.text().map_or_else(|| node.to_json(), str::to_owned);
    if text.is_empty() {
        text
    } else {
        sha1(&text)[..10].to_owned()
    }
}

/// `suffix` if a logical ID can hold it, and otherwise its hash.
pub fn id_suffix(suffix: &str) -> String {
    if suffix.chars().all(|c| c.is_ascii_alphanumeric()) {
        suffix.to_owned()
    } else {
        hash(&Node::quoted(suffix, Span::default()))
    }
}

/// Reads an `s3://` URI, a local path, or a map with `Bucket` and `Key`.
pub fn s3_location(uri: &Node, [bucket, key, version]: LocationKeys) -> Node {
    let Some(address) = uri.text().and_then(|text| text.strip_prefix("s3://")) else {
        let whole = uri.get("Key").unwrap_or(uri);
        return object! { bucket => uri.get("Bucket"), key => whole, version => uri.get("Version") };
    };
    let (address, version_id) = match address.split_once("?versionId=") {
        Some((address, version_id)) => (address, Some(version_id)),
        None => (address, None),
    };
    let (bucket_name, path) = address.split_once('/').unwrap_or_default();
    object! { bucket => bucket_name, key => path, version => version_id }.placed(&|_| uri.span)
}
