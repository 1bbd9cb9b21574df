//! The behavior database: what an edit does, what a type holds, and how it is named.

mod companions;
mod conditions;
mod derive;
mod effect;
mod iam;
pub mod overlay;
mod schema;
mod shapes;
mod situation;
#[cfg(test)]
pub mod stand_ins;
mod terms;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::OnceLock;

pub use conditions::kept_items;
pub use derive::{Supplement, own_name, schema_facts};
pub use effect::{Effect, MatchedRow};
pub use iam::{IAM, matches_name};
use overlay::{Overlay, Role, RoleRow};
pub use schema::Schema;
pub use shapes::{Breach, Violation, shapes_fact};
pub use situation::{Answers, Body, Moment, Neighbors, Rights, Situation, Versions};

/// Where a type's name, its schema and its overlay start and end.
type Offsets = [[u32; 2]; 3];

include!(concat!(env!("OUT_DIR"), "/index.rs"));
static NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/names.txt"));
static SCHEMAS: &str = include_str!(concat!(env!("OUT_DIR"), "/schemas.txt"));
static OVERLAYS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/overlays.bin"));

const CUSTOM_RESOURCE: &str = "AWS::CloudFormation::CustomResource";
const CUSTOM_PREFIX: &str = "Custom::";

/// Everything that is known of one resource type.
#[derive(Debug, Default)]
pub struct Behavior {
    pub schema: Schema,
    pub overlay: Overlay,
    /// Whether a handler of the stack's own decides what a change does.
    pub is_custom: bool,
    read_together: OnceLock<Vec<Vec<String>>>,
}

/// Whether `Fn::GetAtt` reads any property of a type, beside its documented attributes.
pub fn has_readable_properties(kind: &str) -> bool {
    let mut types = include_str!("../../data/readable_properties.txt").lines();
    types.any(|own| own == kind)
}

impl Behavior {
    pub fn of(kind: &str) -> &'static Self {
        static LOADED: [OnceLock<Box<Behavior>>; TYPES] = [const { OnceLock::new() }; TYPES];
        static UNKNOWN: OnceLock<Behavior> = OnceLock::new();

        #[cfg(test)]
        if let Some(stand_in) = stand_ins::get(kind) {
            return stand_in;
        }
        match OFFSETS.binary_search_by(|offsets| name_of(offsets).cmp(kind)) {
            Ok(index) => LOADED[index].get_or_init(|| Box::new(Self::load(index))),
            Err(_) if kind.starts_with(CUSTOM_PREFIX) => Self::of(CUSTOM_RESOURCE),
            Err(_) => UNKNOWN.get_or_init(Self::default),
        }
    }

    fn load(index: usize) -> Self {
        let [name, schema, overlay] = OFFSETS[index].map(range);
        let overlay = borsh::from_slice(&OVERLAYS[overlay]).expect("the build packs every row");
        Self::new(&NAMES[name], &SCHEMAS[schema], overlay)
    }

    fn new(name: &str, schema: &'static str, overlay: Overlay) -> Self {
        Self {
            schema: Schema::parse(schema),
            overlay,
            is_custom: name == CUSTOM_RESOURCE || name.starts_with(CUSTOM_PREFIX),
            read_together: OnceLock::new(),
        }
    }

    /// A type that the registry described, as [`schema_facts`] wrote it down.
    ///
    /// It is leaked, so that it lives as long as the bundled ones.
    pub fn described(facts: &str) -> &'static Self {
        let schema = Schema::parse(facts.to_owned().leak());
        Box::leak(Box::new(Self {
            schema,
            ..Self::default()
        }))
    }

    pub fn type_names() -> impl Iterator<Item = &'static str> {
        OFFSETS.iter().map(name_of)
    }

    /// The types that AWS has a schema for.
    pub fn aws_type_names() -> impl Iterator<Item = &'static str> {
        Self::type_names().filter(|name| !name.starts_with(CUSTOM_PREFIX))
    }

    /// The type whose literal IDs start with this prefix, such as `subnet-`.
    pub fn type_with_id_prefix(prefix: &str) -> Option<&'static str> {
        let found = ID_PREFIXES.iter().find(|(known, _)| *known == prefix);
        found.map(|(_, kind)| *kind)
    }

    pub fn is_known(&self) -> bool {
        self.schema.is_known
    }

    /// Absent for a type that nobody has labelled yet.
    pub fn role(&self) -> Option<&RoleRow> {
        self.overlay.role.first()
    }

    pub fn main_role(&self) -> Option<Role> {
        self.role()?.roles.first().copied()
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.role().is_some_and(|row| row.roles.contains(&role))
    }

    /// Whether it works by naming what it joins, and no row says more of what it carries.
    pub fn only_joins(&self) -> bool {
        let rows = &self.overlay;
        let other_rows = [
            rows.flow.len(),
            rows.route.len(),
            rows.routed.len(),
            rows.firewall.len(),
            rows.document.len(),
            rows.attaches.len(),
            rows.permission.len(),
        ];
        self.role().is_some_and(|row| row.joins) && other_rows.iter().all(|&count| count == 0)
    }

    /// Whether it can be in use with nothing in any template to show that.
    pub fn serves_unseen(&self) -> bool {
        self.has_role(Role::Entry)
            || self.has_role(Role::Data)
            || self.role().is_some_and(|row| row.outward)
    }

    /// Whether a replacement is simply how the type changes.
    pub fn is_routine(&self) -> bool {
        !self.overlay.routine.is_empty()
    }

    /// A stack refactor takes only types that can be updated in full, and not all of those.
    pub fn can_be_refactored(&self) -> bool {
        let schema = &self.schema;
        !(self.is_custom
            || schema.has_no_update
            || schema.has_no_handlers
            || schema.has_no_refactor)
    }

    pub fn supports_snapshots(&self) -> bool {
        self.overlay.policy.iter().any(|row| row.snapshots)
    }
}

fn name_of([name, ..]: &Offsets) -> &'static str {
    &NAMES[range(*name)]
}

fn range([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}
