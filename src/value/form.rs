//! The shapes that a value can have.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Value;
use crate::words::LogicalId;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Not set, or `AWS::NoValue`.
    Absent,
    /// Any scalar, since CloudFormation hands them all over as strings.
    Text(SmolStr),
    List(Arc<[Value]>),
    /// Sorted by key.
    Map(Arc<[(SmolStr, Value)]>),
    /// Text with holes in it.
    Concat(Arc<[Value]>),
    Reference(Arc<Reference>),
    Choice(Arc<Choice>),
    Unknown(Arc<Unknown>),
}

/// `Ref` or `Fn::GetAtt` of a resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub resource: LogicalId,
    pub attribute: Option<SmolStr>,
}

/// An `Fn::If` or `Fn::FindInMap` whose selector is not known.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Choice {
    pub selector: Value,
    /// A map from each value of the selector to the result.
    pub cases: Value,
}

/// A value that only the deployment can tell. Two with equal arguments are the same value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub hole: Hole,
    pub arguments: Vec<Value>,
}

/// Why a value is not known.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Hole {
    /// A function that cannot be applied here, such as an import, or a pseudo parameter.
    Intrinsic(SmolStr),
    /// A parameter with no value.
    Parameter,
    SsmValue,
    UndefinedCondition,
    /// A look-up among too many entries to repeat them at each use. Its argument is their digest.
    LargeMapping,
    /// What a change set without values does not show.
    NotShown,
    /// What a change set shows only once the update has run.
    AfterUpdate,
    /// What a change set gives only a signature of.
    TooLong,
    /// The value in a what-if, which differs from every other.
    AnotherValue,
}

impl Hole {
    const NAMED: [Self; 8] = [
        Self::Parameter,
        Self::SsmValue,
        Self::UndefinedCondition,
        Self::LargeMapping,
        Self::NotShown,
        Self::AfterUpdate,
        Self::TooLong,
        Self::AnotherValue,
    ];

    /// What reports and saved reviews call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Intrinsic(name) => name,
            Self::Parameter => "parameter",
            Self::SsmValue => "SSM parameter",
            Self::UndefinedCondition => "condition",
            Self::LargeMapping => "an entry of a large mapping",
            Self::NotShown => "not shown",
            Self::AfterUpdate => "known after the update",
            Self::TooLong => "too long to show",
            Self::AnotherValue => "another value",
        }
    }

    /// Whether the value is made of the arguments. Those of other holes only name it.
    pub fn holds_its_arguments(&self) -> bool {
        matches!(self, Self::Intrinsic(function) if function != "Fn::ImportValue")
    }

    pub fn named(name: &str) -> Self {
        let known = Self::NAMED.into_iter().find(|hole| hole.name() == name);
        known.unwrap_or_else(|| Self::Intrinsic(name.into()))
    }
}

impl Form {
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let mut items: &[Value] = &[];
        let mut entries: &[(SmolStr, Value)] = &[];
        let mut of_choice = None;
        match self {
            Self::List(own) | Self::Concat(own) => items = own,
            Self::Unknown(unknown) => items = &unknown.arguments,
            Self::Map(own) => entries = own,
            Self::Choice(choice) => of_choice = Some([&choice.selector, &choice.cases]),
            Self::Absent | Self::Text(_) | Self::Reference(_) => {}
        }
        let values = entries.iter().map(|(_, value)| value);
        items
            .iter()
            .chain(values)
            .chain(of_choice.into_iter().flatten())
    }
}
