//! One side of an update: a template with its parameters applied, and its nested stacks folded in.
//!
//! `--save` writes these types, so their field names are part of that format; `tests/stored` guards it.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Reference, Secrecy, Unknown, Value};
use crate::behavior::Behavior;
use crate::document::Source;

/// A logical ID. Inside a nested stack it is `Stack/LogicalId`.
pub type Id = SmolStr;

pub const NESTED_STACK: &str = "AWS::CloudFormation::Stack";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stack {
    pub resources: IndexMap<Id, Resource, RandomState>,
    pub outputs: IndexMap<Id, Output, RandomState>,
    /// The root template's parameters.
    pub parameters: Vec<Parameter>,
    /// The value of each origin, such as `parameter DbName`.
    pub inputs: IndexMap<SmolStr, Value, RandomState>,
    /// The condition of each resource that is left out because it is false.
    pub switched_off: IndexMap<Id, Value, RandomState>,
    pub blind_spots: Vec<BlindSpot>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<String>,
}

impl Stack {
    /// Whether it holds no macro or module that could generate more resources.
    pub fn is_whole(&self) -> bool {
        self.blind_spots.is_empty() && self.resources.values().all(|resource| resource.behavior.is_known())
    }

    /// For each input that is used, the least secrecy among the values that it flows into.
    pub fn secrecy_of_inputs(&self) -> foldhash::HashMap<&SmolStr, Secrecy> {
        let mut least = foldhash::HashMap::default();
        let bodies = self.resources.values().flat_map(|resource| [&resource.properties, &resource.attributes]);
        for value in bodies.chain(self.switched_off.values()) {
            value.walk(&mut |part| {
                for origin in part.origins() {
                    least
                        .entry(origin)
                        .and_modify(|known: &mut Secrecy| *known = part.secrecy.min(*known))
                        .or_insert(part.secrecy);
                }
            });
        }
        least
    }
}

#[derive(Debug, Clone, Default)]
pub struct Place {
    pub source: Option<Arc<Source>>,
    pub at: u32,
}

impl Place {
    pub fn path(&self) -> Option<&std::path::Path> {
        self.source.as_ref()?.path.as_deref()
    }

    /// The place of a value in the same file, if the value has one.
    pub fn of(&self, value: &Value) -> Self {
        Self { source: self.source.clone(), at: if value.at > 0 { value.at } else { self.at } }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Resource {
    pub id: Id,
    pub kind: SmolStr,
    #[serde(skip, default = "Behavior::unknown")]
    pub behavior: &'static Behavior,
    pub properties: Value,
    /// The policies, the metadata, and whatever else stands beside `Properties`.
    pub attributes: Value,
    pub depends_on: Vec<Id>,
    /// The name and form of its condition, where that cannot be decided.
    pub condition: Option<(SmolStr, Value)>,
    /// What stands in the template in its place, if a transform or a loop generates its ID.
    pub generated_from: Option<SmolStr>,
    /// Whether this is a nested stack whose resources are listed too.
    pub opened: bool,
    pub place: Place,
}

impl Resource {
    /// A resource that only a change set tells of.
    pub fn unseen(id: Id, kind: &str) -> Self {
        let not_shown = Value::unknown(Unknown::NOT_SHOWN, [Value::text(id.clone())]);
        Self {
            id,
            kind: kind.into(),
            behavior: Behavior::of(kind),
            properties: not_shown.clone(),
            attributes: not_shown,
            depends_on: Vec::new(),
            condition: None,
            generated_from: None,
            opened: false,
            place: Place::default(),
        }
    }

    pub fn is_seen(&self) -> bool {
        self.properties.arguments_of(Unknown::NOT_SHOWN).is_none()
    }

    /// Everything that is set at a database path.
    pub fn select(&self, path: &str) -> Vec<&Value> {
        if path.starts_with("UpdatePolicy") { &self.attributes } else { &self.properties }.select(path)
    }

    pub fn get(&self, path: &str) -> &Value {
        self.select(path).first().copied().unwrap_or(Value::absent())
    }

    pub fn construct_path(&self) -> Option<&str> {
        self.attributes.get("Metadata").get("aws:cdk:path").known()
    }

    /// The nested stack that holds it.
    pub fn parent(&self) -> Option<&str> {
        self.id.rsplit_once('/').map(|(parent, _)| parent)
    }

    /// The logical ID as its own template writes it.
    pub fn local_id(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or_default()
    }

    /// Every reference in its properties and metadata.
    pub fn references(&self) -> Vec<&Reference> {
        let mut found = Vec::new();
        for (_, value) in self.properties.entries().iter().chain(self.attributes.entries()) {
            value.walk(&mut |part| found.extend(part.as_reference()));
        }
        found
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Output {
    pub value: Value,
    /// The export's name, or absent.
    pub export: Value,
    pub place: Place,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parameter {
    pub name: SmolStr,
    /// Whether its value is the template's default.
    pub defaulted: bool,
    /// Whether it names an SSM parameter, which is read again on every update.
    pub from_ssm: bool,
}

/// Something that only AWS can expand. `content` is what it is given, so a change to that can be told.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BlindSpot {
    pub id: Id,
    pub what: String,
    pub content: Value,
    pub place: Place,
}

/// Something in the template that CloudFormation will refuse.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    pub id: Id,
    pub message: String,
    pub error: String,
    pub place: Place,
}
