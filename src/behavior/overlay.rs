//! The overlay's rows. `docs/database.md` says what each field means.

use serde::Deserialize;

use super::Impact;
use super::condition::Condition;

/// Declares a row type with the fields that every row has. Unknown fields are refused.
macro_rules! rows {
    ($($table:ident: $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Overlay { $(pub $table: Vec<$name>,)* }

        $(
            #[derive(Debug, Default, Deserialize)]
            #[serde(default, deny_unknown_fields)]
            #[allow(dead_code, reason = "a row's source and reasons are there for the people who review the data")]
            pub struct $name {
                pub source: String,
                pub unverified: bool,
                pub when: Vec<Condition>,
                $(pub $field: $kind,)*
            }
        )*

        #[cfg(test)]
        impl Overlay {
            pub fn sources(&self) -> Vec<&str> {
                [$(self.$table.iter().map(|row| row.source.as_str()).collect::<Vec<_>>()),*].concat()
            }
        }
    };
}

rows! {
    impact: ImpactRow {
        paths: Vec<String>, impact: Impact, effect: String, fix: Vec<String>,
        mild: bool, intended: bool, missed_by_change_sets: bool,
    }
    hazard: HazardRow { paths: Vec<String>, rule: String, effect: String, fix: Vec<String>, error: Option<String>, mild: bool }
    moves: MovesRow { paths: Vec<String>, attributes: Vec<String> }
    data: DataRow { noun: String, holds: Option<String>, soft: bool }
    protection: ProtectionRow { path: String, on: Vec<String> }
    must_be_empty: MustBeEmptyRow { emptied_by: Option<String>, error: Option<String> }
    policy: PolicyRow { snapshots: bool, default_deletion: Option<String> }
    held: HeldRow { effect: String, by: Vec<String>, error: Option<String>, list_holders: Option<String> }
    identity: IdentityRow { what: String, effect: String, dns_can_follow: bool, only_if_shared: bool }
    dns_record: DnsRecordRow {}
    routine: RoutineRow { why: String }
    release: ReleaseRow {
        of: String, effect: String, fix: Vec<String>,
        members: Vec<String>, ignores: Vec<String>, needs_change: Option<String>, unless_set: Option<String>,
    }
    first_rule: FirstRuleRow { of: String, inline: String, effect: String, fix: Vec<String> }
    publishes: PublishesRow { name: String }
    final_snapshot: FinalSnapshotRow { path: String }
    fleet: FleetRow { paths: Vec<String> }
    key: KeyRow {
        what: String, name: Vec<String>, scope: Vec<String>, overlap: Option<String>, each: Option<String>,
        differs: Option<String>, space: Option<String>, ignore_case: bool, in_place: bool, cleanup: bool,
        effect: Option<String>, error: Option<String>, fix: Vec<String>,
    }
    no_key: NoKeyRow {}
    r#ref: RefRow { gives: IdForm }
    id_prefix: IdPrefixRow { prefix: String }
    accepts: AcceptsRow {
        paths: Vec<String>, targets: Vec<String>, forms: Vec<IdForm>, only: bool,
        effect: Option<String>, error: Option<String>,
    }
}

/// The ways to point at a resource.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IdForm {
    Name,
    Arn,
    #[default]
    Id,
    Url,
    Address,
    Composite,
}

impl IdForm {
    /// The form that an attribute's name shows.
    pub fn of_attribute(name: &str) -> Option<Self> {
        let endings =
            [("arn", Self::Arn), ("id", Self::Id), ("name", Self::Name), ("url", Self::Url), ("ip", Self::Address)];
        endings.into_iter().find(|(ending, _)| name.to_ascii_lowercase().ends_with(ending)).map(|(_, form)| form)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Arn => "ARN",
            Self::Id => "ID",
            Self::Url => "URL",
            Self::Address => "address",
            Self::Composite => "joined identifier",
        }
    }
}
