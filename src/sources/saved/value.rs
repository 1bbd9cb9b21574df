//! How values and places are written in a saved review.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::document::{Place, SourceText};
use crate::value::{Form, Hole, Origin, Secrecy, Value};
use crate::words::{Location, LogicalId};

/// A flat list of parts, children first, so that a deep value stays within JSON readers' limits.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Vec<SavedPart>", try_from = "Vec<SavedPart>")]
pub struct SavedValue(pub Value);

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SavedOrigin(pub Origin);

#[derive(Serialize, Deserialize)]
struct SavedPart {
    #[serde(flatten)]
    form: SavedForm,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<SavedOrigin>,
    /// False for a value that is only private.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    secret: Option<bool>,
    line: u32,
}

/// Each count says how many of the values before this part are its children.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedForm {
    Absent {},
    Text(SmolStr),
    List(usize),
    Map(Vec<SmolStr>),
    Concat(usize),
    Reference(LogicalId, Option<SmolStr>),
    Choice {},
    Unknown(SmolStr, usize),
}

/// The file has no text to point into, so a line stands for an offset.
pub fn place_at(location: Option<Location>) -> Place {
    match location {
        Some(Location { file, line }) => Place {
            source: Some(Arc::new(SourceText::new(file, ""))),
            at: line as u32,
        },
        None => Place::default(),
    }
}

impl From<SavedValue> for Vec<SavedPart> {
    fn from(SavedValue(value): SavedValue) -> Self {
        let mut parts = Vec::new();
        flatten(&value, &mut parts);
        parts
    }
}

fn flatten(value: &Value, parts: &mut Vec<SavedPart>) {
    value.children().for_each(|child| flatten(child, parts));
    let secrecy = value.secrecy();
    parts.push(SavedPart {
        form: SavedForm::of(&value.form),
        origins: value.origins().iter().cloned().map(SavedOrigin).collect(),
        secret: (secrecy > Secrecy::Open).then_some(secrecy.is_secret()),
        line: value.at,
    });
}

impl TryFrom<Vec<SavedPart>> for SavedValue {
    type Error = &'static str;

    fn try_from(parts: Vec<SavedPart>) -> Result<Self, Self::Error> {
        let mut values = Vec::new();
        for SavedPart {
            form,
            origins,
            secret,
            line,
        } in parts
        {
            let value = form
                .rebuilt(&mut values)
                .ok_or("a part lacks its children")?;
            value.size.check().map_err(|_| "too large")?;
            let origins: Vec<_> = origins.into_iter().map(|origin| origin.0).collect();
            let secrecy = match secret {
                Some(true) => Secrecy::Declared,
                Some(false) => Secrecy::Private,
                None => Secrecy::Open,
            };
            values.push(value.with_origins(&origins).concealed(secrecy).at(line));
        }
        values.pop().map(Self).ok_or("no parts")
    }
}

impl SavedForm {
    fn of(form: &Form) -> Self {
        match form {
            Form::Absent => Self::Absent {},
            Form::Text(text) => Self::Text(text.clone()),
            Form::List(items) => Self::List(items.len()),
            Form::Map(entries) => Self::Map(entries.iter().map(|(key, _)| key.clone()).collect()),
            Form::Concat(pieces) => Self::Concat(pieces.len()),
            Form::Reference(to) => Self::Reference(to.resource.clone(), to.attribute.clone()),
            Form::Choice(_) => Self::Choice {},
            Form::Unknown(unknown) => {
                Self::Unknown(unknown.hole.name().into(), unknown.arguments.len())
            }
        }
    }

    /// Takes its children from the end of `values`.
    fn rebuilt(self, values: &mut Vec<Value>) -> Option<Value> {
        Some(match self {
            Self::Absent {} => Value::default(),
            Self::Text(text) => Value::text(text),
            Self::List(count) => Value::list(last(values, count)?),
            Self::Map(keys) => {
                let children = last(values, keys.len())?;
                Value::map(keys.into_iter().zip(children))
            }
            Self::Concat(count) => Value::concat(&last(values, count)?),
            Self::Reference(resource, attribute) => Value::reference(resource, attribute),
            Self::Choice {} => {
                let cases = values.pop()?;
                Value::choice(values.pop()?, cases)
            }
            Self::Unknown(name, count) => Value::unknown(Hole::named(&name), last(values, count)?),
        })
    }
}

fn last(values: &mut Vec<Value>, count: usize) -> Option<Vec<Value>> {
    Some(values.split_off(values.len().checked_sub(count)?))
}

impl From<SavedOrigin> for String {
    fn from(SavedOrigin(origin): SavedOrigin) -> Self {
        match origin {
            Origin::Condition(id) => format!("condition {id}"),
            Origin::MappingEntry { mapping, keys } => format!("mapping {mapping}.{keys}"),
            Origin::Parameter(id) => format!("parameter {id}"),
        }
    }
}

impl TryFrom<String> for SavedOrigin {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(match text.split_once(' ') {
            Some(("condition", id)) => Origin::Condition(id.into()),
            Some(("parameter", id)) => Origin::Parameter(id.into()),
            Some(("mapping", entry)) => {
                let (mapping, keys) = entry.split_once('.').unwrap_or((entry, ""));
                Origin::MappingEntry {
                    mapping: mapping.into(),
                    keys: keys.into(),
                }
            }
            _ => return Err("not an origin"),
        }))
    }
}
