//! The one language in which rows depend on values.

use std::collections::BTreeMap;

use std::sync::OnceLock;

use borsh::{BorshDeserialize as Unpack, BorshSerialize as Pack};
use regex_lite::Regex;
use serde::Deserialize;

/// Conditions that must all hold.
pub type When = Vec<Condition>;

/// One test, and the value that it is about.
#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Where left out, the path of the condition around it, or of the row.
    pub at: Option<String>,
    /// What an absent value counts as.
    pub default: Option<String>,
    #[serde(flatten)]
    pub test: Test,
}

/// The build has put each named condition in its place.
#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Test {
    All(When),
    Any(Vec<Condition>),
    Not(Box<Condition>),

    Was(Presence),
    Is(Presence),
    /// The old value matches one of the patterns.
    From(Vec<String>),
    /// The new one does.
    To(Vec<String>),
    Value(ValueTest),
    Number(NumberTest),
    Version(VersionTest),
    /// The new text has a match of this regular expression.
    Pattern(RowPattern),
    /// A key of the new map has one.
    Key(RowPattern),
    Size(SizeTest),
    Compared(Counterpart),
    /// The new value is a reference to one of these attributes. `Ref` stands for none.
    Attribute(Vec<String>),
    /// At least this many of the row's paths change.
    PathsChange(usize),

    SomeItem(When),
    SomeOldItem(When),
    AddedItem(PairedItems),
    RemovedItem(PairedItems),
    KeptItem(PairedItems),
    ItemsComeOrGo {
        key: String,
        at_least: usize,
    },

    /// The stack is in one of these.
    Region(Vec<String>),
    /// What the update does to the resource.
    Resource(Course),
    /// The resource that the value refers to.
    Target(OfType),
    OldTarget(OfType),
    /// A resource of the new template that refers to this one.
    User(Users),
    OldUser(Users),
    /// Any other resource of either template.
    Other(Sibling),
    /// A user of what the value refers to is added or edited, and this one does not wait for it.
    Races(Users),

    /// The role that the value refers to surely has no such right after the update.
    Lacks(Permit),
    /// The same, and it had the right before.
    Loses(Permit),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, Pack, Unpack)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    Set,
    /// Absent or empty.
    Unset,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, Pack, Unpack)]
#[serde(rename_all = "kebab-case")]
pub enum ValueTest {
    Changes,
    /// No property outside the row's paths changes, tags aside.
    ChangesAlone,
    /// The same but for case, a last dot, or an ID that is written as its ARN.
    IsRespelled,
    /// The new value is made of references or of what only the deployment knows.
    IsComputed,
    /// It is made from a parameter.
    IsParameter,
    /// Two of the new values at the path are equal.
    Repeats,
    /// The old map has a key that the new one has not.
    LosesKey,
}

#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(rename_all = "snake_case")]
pub enum NumberTest {
    Falls,
    Rises,
    RisesUnderPercent(f64),
    AtLeast(f64),
    Above(f64),
    Below(f64),
}

#[derive(Debug, Clone, Copy, Deserialize, Pack, Unpack)]
#[serde(rename_all = "snake_case")]
pub enum SizeTest {
    ItemsAbove(usize),
    ItemsBelow(usize),
    /// Of all the keys and texts in it.
    BytesAbove(usize),
}

/// How the new value stands to the new one at another path.
#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct Counterpart {
    pub is: Standing,
    /// Paths joined by `|` give the values of all. `old:` before one reads the old side.
    pub with: String,
    pub default: Option<String>,
    /// The other number is multiplied by the one, and then the other is added.
    pub times: Option<f64>,
    pub plus: Option<f64>,
}

#[derive(Debug, Clone, Copy, Deserialize, Pack, Unpack)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Above,
    AtLeast,
    Below,
    Equal,
    Different,
    /// One of the values is none of the others.
    NotAmong,
    /// The range lies inside none of the others.
    Outside,
    /// The DNS name is in none of these zones.
    NotUnder,
    /// The DNS name is none of these, in which `*` stands for one label.
    NotCovered,
}

#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct Permit {
    pub action: String,
    /// The path of what the action is on.
    pub on: Option<String>,
}

/// Versions are compared part by part, so 1.10 is above 1.9.
#[derive(Debug, Clone, Copy, Deserialize, Pack, Unpack)]
#[serde(rename_all = "snake_case")]
pub enum VersionTest {
    Falls,
    Rises,
    SkipsMinor,
    /// They differ within this many leading parts.
    DiffersWithin(usize),
}

/// The items of the old and the new list, paired by a field. With none, only equal items pair.
#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct PairedItems {
    #[serde(default)]
    pub key: String,
    #[serde(default)]
    pub when: When,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, Pack, Unpack)]
#[serde(rename_all = "kebab-case")]
pub enum Course {
    Added,
    Removed,
    Replaced,
    /// It is there before and after, edited or not.
    Stays,
    /// It stays, and a property changes.
    Edited,
}

#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct OfType {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub when: When,
}

#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct Users {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The user's property that holds the reference.
    pub by: String,
    #[serde(default)]
    pub when: When,
}

#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(deny_unknown_fields)]
pub struct Sibling {
    #[serde(rename = "type")]
    pub kind: String,
    /// Paths of this resource, each with the one at which the other has the same value.
    #[serde(default)]
    pub same: BTreeMap<String, String>,
    /// Paths of this resource, each with the one at which the other's text lacks that word.
    #[serde(default)]
    pub omits: BTreeMap<String, String>,
    #[serde(default)]
    pub when: When,
}

/// A regular expression that is compiled when it is first needed.
#[derive(Debug, Clone, Deserialize, Pack, Unpack)]
#[serde(transparent)]
pub struct RowPattern {
    pub text: String,
    #[serde(skip)]
    #[borsh(skip)]
    compiled: OnceLock<Regex>,
}

impl RowPattern {
    pub fn is_match(&self, text: &str) -> bool {
        let compile = || Regex::new(&self.text).expect("the build reads every pattern");
        self.compiled.get_or_init(compile).is_match(text)
    }
}
