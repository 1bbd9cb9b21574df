//! Reduces a schema to the names of its properties at every depth, which the build checks the
//! overlay's paths against.
//!
//! A type's shapes are joined by tabs, the type's own first. A shape is its fields, joined by
//! spaces. A field is a name, a colon and a kind: nothing for a scalar, `?` for anything, the
//! position of a shape, or `*` and a kind for a list.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::words::OrderedSet;

type Fields<'a> = BTreeMap<&'a str, &'a Json>;

/// The `shapes` line of `data/schemas.tsv`, without the type's name.
pub fn shapes_fact(schema: &Json) -> String {
    let mut survey = ShapeSurvey {
        schema,
        met: OrderedSet::default(),
        shapes: Vec::new(),
    };
    survey.kind_of(schema, 0);

    let mut written = Vec::new();
    while let Some(fields) = survey.shapes.get(written.len()).cloned() {
        let fields: Vec<_> = fields
            .into_iter()
            .map(|(name, field)| survey.field(name, field))
            .collect();
        written.push(fields.join(" "));
    }
    format!("shapes\t{}", written.join("\t"))
}

struct ShapeSurvey<'a> {
    schema: &'a Json,
    /// The text of each shape, so that one which repeats or holds itself is written once.
    met: OrderedSet<String>,
    shapes: Vec<Fields<'a>>,
}

impl<'a> ShapeSurvey<'a> {
    /// Some definitions hold themselves with no property in between.
    const DEEPEST: usize = 8;

    fn field(&mut self, name: &str, field: &'a Json) -> String {
        match self.kind_of(field, 0) {
            kind if kind.is_empty() => name.to_owned(),
            kind => format!("{name}:{kind}"),
        }
    }

    fn kind_of(&mut self, node: &'a Json, depth: usize) -> String {
        let variants = self.variants(node, depth);
        let fields: Fields<'a> = variants
            .iter()
            .flat_map(|variant| fields_of(variant))
            .collect();
        if !fields.is_empty() {
            let (position, is_new) = self.met.insert_full(format!("{fields:?}"));
            if is_new {
                self.shapes.push(fields);
            }
            position.to_string()
        } else if let Some(items) = variants.iter().find_map(|variant| variant.get("items")) {
            format!("*{}", self.kind_of(items, depth + 1))
        } else if variants.iter().any(|variant| is_scalar(variant)) {
            String::new()
        } else {
            "?".into()
        }
    }

    /// The node, and all that it includes by `$ref`, `allOf`, `anyOf` or `oneOf`.
    fn variants(&self, node: &'a Json, depth: usize) -> Vec<&'a Json> {
        if depth > Self::DEEPEST {
            return Vec::new();
        }
        let pointer = node["$ref"]
            .as_str()
            .map(|pointer| pointer.trim_start_matches('#'));
        let target = pointer.and_then(|pointer| self.schema.pointer(pointer));
        let lists = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .filter_map(|key| node[key].as_array());
        let included = target.into_iter().chain(lists.flatten());

        // Alternatives often restate a property with less detail, so the node's own come last.
        let mut variants: Vec<_> = included
            .flat_map(|inner| self.variants(inner, depth + 1))
            .collect();
        variants.push(node);
        variants
    }
}

fn fields_of(node: &Json) -> impl Iterator<Item = (&str, &Json)> {
    let properties = node["properties"].as_object().into_iter().flatten();
    properties.map(|(name, field)| (name.as_str(), field))
}

fn is_scalar(node: &Json) -> bool {
    matches!(
        node["type"].as_str(),
        Some("string" | "integer" | "number" | "boolean")
    )
}
