//! The parameter values of one side, and how they are bound to a template.

use std::collections::BTreeMap;

use smol_str::format_smolstr;

use super::evaluate::Evaluator;
use super::functions::split_list;
use super::{Parameter, Secrecy, Template, Unknown, Value, secrets};
use crate::document::{Entry, Node};
use crate::error::Result;
use crate::limits::Size;

/// The parameter values of one side of an update.
#[derive(Clone, Default)]
pub struct Parameters {
    pub(crate) values: BTreeMap<String, Given>,
    /// Whether a file or AWS gave them. Otherwise the defaults are only a guess at what is deployed.
    pub(crate) complete: bool,
}

#[derive(Clone, PartialEq)]
pub enum Given {
    Text(String),
    /// The name of an SSM parameter, and the value that was read from it.
    Resolved {
        name: String,
        value: String,
    },
    /// `UsePreviousValue`.
    Previous,
    /// A value that is not known, such as one that AWS masks.
    Hidden,
}

impl Parameters {
    /// Sets one value.
    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.values.insert(name.into(), Given::Text(value.into()));
        self
    }

    /// Adds the values of `other`, which win.
    pub(crate) fn merged(mut self, other: &Self) -> Self {
        self.values.extend(other.values.clone());
        self.complete |= other.complete;
        self
    }

    /// Fills in what the new side takes over from the deployed one.
    pub(crate) fn following(&self, old: &Self, old_template: &Template) -> Self {
        let default = |name: &str| old_template.root().get("Parameters")?.get(name)?.get("Default")?.scalar();
        let mut new = self.clone();
        for (name, given) in &mut new.values {
            match (&*given, old.values.get(name)) {
                (Given::Previous, Some(deployed)) => *given = deployed.clone(),
                (Given::Previous, None) => {
                    *given = default(name).map_or(Given::Hidden, |text| Given::Text(text.into()))
                }
                _ => {}
            }
        }
        new
    }

    /// Forgets what was read from SSM where only one side knows it, so that the same name is no change.
    pub(crate) fn comparable_to(&self, other: &Self) -> Self {
        let mut result = self.clone();
        for (key, given) in &mut result.values {
            if let Given::Resolved { name, .. } = given
                && !matches!(other.values.get(key), Some(Given::Resolved { .. }))
            {
                *given = Given::Text(std::mem::take(name));
            }
        }
        result
    }
}

pub fn secrecy_of_parameter(declared: &Entry) -> Secrecy {
    let no_echo = declared.value.get("NoEcho").is_some_and(Node::is_true);
    if no_echo || secrets::names_secret_parameter(&declared.key) { Secrecy::Secret } else { Secrecy::Open }
}

impl Evaluator<'_, '_> {
    /// Gives each parameter its value. A nested stack's come from `passed`, a map of its parent's values.
    pub(super) fn bind_parameters(&mut self, root: &Node, passed: Option<&Value>) -> Result<()> {
        for declared in root.entries_of("Parameters") {
            let name = self.qualified(&declared.key);
            let kind = declared.value.text_of("Type").unwrap_or_default();
            let from_ssm = kind.starts_with("AWS::SSM::Parameter::Value<");
            let given = self.run.context.parameters.values.get(declared.key.as_str()).filter(|_| passed.is_none());
            let passed_down = passed.map(|passed| passed.get(&declared.key)).filter(|value| value.is_present());
            let default = declared.value.get("Default").and_then(Node::scalar);
            let defaulted = given.is_none() && passed_down.is_none() && default.is_some();
            let value = match (given, passed_down, default) {
                (Some(Given::Text(text) | Given::Resolved { value: text, .. }), ..) => Value::text(text),
                (None, Some(value), _) => value.clone(),
                (None, None, Some(default)) => Value::text(default),
                _ => Value::unknown(Unknown::PARAMETER, [Value::text(name.clone())]),
            };
            let value = match given {
                Some(Given::Resolved { .. }) => value,
                _ if from_ssm => Value::unknown(Unknown::SSM_VALUE, [value]),
                _ => value,
            };
            let commas = value.parts().iter().filter_map(Value::written).map(|text| text.matches(',').count()).sum();
            self.spend(Size::of_nodes(commas), &declared.value)?;
            let value = if kind.contains("List") { split_list(&value) } else { value };
            let value =
                self.input(format_smolstr!("parameter {name}"), value.concealed(secrecy_of_parameter(declared)));
            self.parameters.insert(declared.key.clone(), value);
            if passed.is_none() {
                self.run.stack.parameters.push(Parameter { name, defaulted, from_ssm });
            }
        }
        Ok(())
    }
}
