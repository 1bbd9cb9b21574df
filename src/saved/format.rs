//! How values and places are written in a saved review.
//!
//! A value is a flat list of its parts, children first, so that deep values stay within JSON readers' limits.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;

use crate::document::Source;
use crate::report::Location;
use crate::template::{Form, Place, Secrecy, Value};

#[derive(Serialize, Deserialize)]
struct Part {
    #[serde(flatten)]
    shape: Shape,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<SmolStr>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    secret: Option<bool>,
    line: u32,
}

/// Each count says how many of the values before this part are its children.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Absent {},
    Text(SmolStr),
    List(usize),
    Map(Vec<SmolStr>),
    Concat(usize),
    Reference(SmolStr, Option<SmolStr>),
    Choice {},
    Unknown(SmolStr, usize),
}

fn flatten(value: &Value, parts: &mut Vec<Part>) {
    value.children().for_each(|child| flatten(child, parts));
    let shape = match &value.form {
        Form::Absent => Shape::Absent {},
        Form::Text(text) => Shape::Text(text.clone()),
        Form::List(items) => Shape::List(items.len()),
        Form::Map(entries) => Shape::Map(entries.iter().map(|(key, _)| key.clone()).collect()),
        Form::Concat(pieces) => Shape::Concat(pieces.len()),
        Form::Reference(reference) => Shape::Reference(reference.resource.clone(), reference.attribute.clone()),
        Form::Choice(_) => Shape::Choice {},
        Form::Unknown(call) => Shape::Unknown(call.function.clone(), call.arguments.len()),
    };
    let secret = (value.secrecy > Secrecy::Open).then_some(value.secrecy == Secrecy::Secret);
    parts.push(Part { shape, origins: value.origins().to_vec(), secret, line: value.at });
}

fn rebuild(parts: Vec<Part>) -> Option<Value> {
    let mut values = Vec::new();
    for Part { shape, origins, secret, line } in parts {
        let mut children = |count: usize| values.len().checked_sub(count).map(|start| values.split_off(start));
        let value = match shape {
            Shape::Absent {} => Value::default(),
            Shape::Text(text) => Value::text(text),
            Shape::List(count) => Value::list(children(count)?),
            Shape::Map(keys) => {
                Value::map(children(keys.len())?.into_iter().zip(keys).map(|(value, key)| (key, value)))
            }
            Shape::Concat(count) => Value::concat(&children(count)?),
            Shape::Reference(resource, attribute) => Value::reference(resource, attribute),
            Shape::Choice {} => {
                <[Value; 2]>::try_from(children(2)?).ok().map(|[selector, cases]| Value::choice(selector, cases))?
            }
            Shape::Unknown(function, count) => Value::unknown(&function, children(count)?),
        };
        value.size.check().ok()?;
        let secrecy = secret.map_or(Secrecy::Open, |secret| if secret { Secrecy::Secret } else { Secrecy::Private });
        values.push(value.with_origins(&origins).concealed(secrecy).at(line));
    }
    values.pop()
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parts = Vec::new();
        flatten(self, &mut parts);
        parts.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        rebuild(Vec::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not a value"))
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.location().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let place = |location: Location| Self {
            source: Some(Arc::new(Source::new(location.file, ""))),
            at: location.line as u32,
        };
        Ok(Option::deserialize(deserializer)?.map(place).unwrap_or_default())
    }
}
