//! The behavior database: what a change to a property does, what a type holds, and how it is named.

mod classify;
mod condition;
mod derive;
pub mod overlay;
mod schema;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use classify::{Effect, Impact};
pub use condition::Subject;
pub use derive::schema_facts;
use overlay::{DataRow, IdForm, Overlay};
pub use schema::Schema;

use crate::template::Resource;

include!(concat!(env!("OUT_DIR"), "/database.rs"));

const CUSTOM_RESOURCE: &str = "AWS::CloudFormation::CustomResource";

/// Everything that is known of one resource type.
#[derive(Debug, Default)]
pub struct Behavior {
    pub schema: Schema,
    pub overlay: Overlay,
    /// Whether a handler that the user wrote decides what a change does.
    pub is_custom: bool,
}

impl Behavior {
    pub fn of(kind: &str) -> &'static Self {
        static LOADED: [OnceLock<Box<Behavior>>; TYPES] = [const { OnceLock::new() }; TYPES];
        match OFFSETS[..TYPES].binary_search_by(|[start, ..]| name_at(*start).cmp(kind)) {
            Ok(index) => LOADED[index].get_or_init(|| Box::new(Self::load(index))),
            Err(_) if kind.starts_with("Custom::") => Self::of(CUSTOM_RESOURCE),
            Err(_) => Self::unknown(),
        }
    }

    pub fn unknown() -> &'static Self {
        static UNKNOWN: OnceLock<Behavior> = OnceLock::new();
        UNKNOWN.get_or_init(Self::default)
    }

    fn load(index: usize) -> Self {
        let ([name, schema, overlay], [_, end, _]) = (OFFSETS[index], OFFSETS[index + 1]);
        let name = name_at(name);
        let rows = serde_json::from_str(&FACTS[overlay as usize..end as usize]);
        Self {
            schema: Schema::parse(&FACTS[schema as usize..overlay as usize]),
            // The tests load every type, so a bad row never ships.
            overlay: rows.unwrap_or_else(|error| panic!("data/overlay has a bad row for {name}: {error}")),
            is_custom: name == CUSTOM_RESOURCE || name.starts_with("Custom::"),
        }
    }

    /// A type that the registry described, as [`schema_facts`] wrote it down. It lives as long as the bundled ones.
    pub fn described(facts: &str) -> &'static Self {
        Box::leak(Box::new(Self { schema: Schema::parse(facts.to_owned().leak()), ..Self::default() }))
    }

    pub fn type_names() -> impl Iterator<Item = &'static str> {
        NAMES.split_terminator('\n')
    }

    /// The types that have a row in one of the overlay's tables, found without parsing any.
    pub fn types_with(table: &str) -> impl Iterator<Item = &'static str> {
        let key = format!("\"{table}\":[");
        OFFSETS
            .windows(2)
            .filter(move |pair| FACTS[pair[0][2] as usize..pair[1][1] as usize].contains(&key))
            .map(|pair| name_at(pair[0][0]))
    }

    pub fn is_known(&self) -> bool {
        self.schema.is_known
    }

    /// Whether a replacement is simply how the type changes.
    pub fn is_routine(&self) -> bool {
        !self.overlay.routine.is_empty()
    }
}

fn name_at(start: u32) -> &'static str {
    NAMES[start as usize..].split('\n').next().unwrap_or_default()
}

impl Resource {
    /// The data that goes with this resource. What it may hold counts as held.
    pub fn data(&self) -> Option<&'static DataRow> {
        let subject = Subject::of(self);
        let applies = |row: &&DataRow| subject.meets(&row.when, "").unwrap_or(row.holds.is_some() && !row.soft);
        self.behavior.overlay.data.iter().find(applies).filter(|row| row.holds.is_some())
    }

    /// The property that blocks deletion, if it is switched on.
    pub fn protection(&self) -> Option<&'static str> {
        let is_on = |row: &&overlay::ProtectionRow| {
            self.select(&row.path)
                .iter()
                .filter_map(|value| value.known())
                .any(|text| row.on.iter().any(|on| on.eq_ignore_ascii_case(text)))
        };
        self.behavior.overlay.protection.iter().find(is_on).map(|row| row.path.as_str())
    }

    /// The form of what `Ref` returns.
    pub fn ref_form(&self) -> Option<IdForm> {
        let subject = Subject::of(self);
        match self
            .behavior
            .overlay
            .r#ref
            .iter()
            .map(|row| (row, subject.meets(&row.when, "")))
            .find(|(_, holds)| *holds != Some(false))
        {
            Some((row, holds)) => holds.map(|_| row.gives),
            None => IdForm::of_attribute(self.behavior.schema.ref_returns?),
        }
    }

    /// Whether an attribute is this resource's own name, ID or ARN, and not that of something that it belongs to.
    pub fn own_form(&self, attribute: &str) -> Option<IdForm> {
        let form = IdForm::of_attribute(attribute)?;
        let subject = attribute.to_ascii_lowercase();
        let subject = subject.strip_suffix(&form.noun().to_ascii_lowercase())?;
        self.kind.to_ascii_lowercase().ends_with(subject).then_some(form)
    }

    pub fn supports_snapshots(&self) -> bool {
        self.behavior.overlay.policy.iter().any(|row| row.snapshots)
    }

    /// What one such resource is called in a sentence.
    pub fn noun(&self) -> &'static str {
        self.behavior.overlay.data.first().map_or("resource", |row| &self.data().unwrap_or(row).noun)
    }
}
