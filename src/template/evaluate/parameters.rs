//! Gives each of a template's parameters its value.

use super::{Evaluator, lists};
use crate::document::Entry;
use crate::template::{Given, Parameter, secrets};
use crate::value::{Hole, Origin, Value, secrecy};
use crate::words::Result;

impl Evaluator<'_, '_> {
    /// A nested stack's values come from `passed`, a map of its parent's.
    pub(super) fn bind_parameters(&mut self, passed: Option<&Value>) -> Result<()> {
        let root = self.root.clone();
        for declared in root.entries_of("Parameters") {
            let mut value = match passed {
                Some(passed) => self.passed_value(declared, passed.get(&declared.key)),
                None => self.root_value(declared),
            };
            if type_of(declared).contains("List") {
                self.spend(
                    lists::size_when_split(&Value::text(","), &value),
                    &declared.value,
                )?;
                value = lists::parameter_items(&value);
            }
            let origin = Origin::Parameter(self.qualified(&declared.key));
            let value = self.input(origin, value.concealed(secrets::of_parameter(declared)));
            self.check_parameter(declared, &value);
            self.parameters.insert(declared.key.clone(), value);
        }
        if passed.is_none() {
            self.check_all_are_set(root.entries_of("Parameters"));
        }
        Ok(())
    }

    fn root_value(&mut self, declared: &Entry) -> Value {
        let given = self
            .shared
            .side
            .parameters
            .values
            .get(declared.key.as_str());
        let parameter = Parameter {
            id: self.qualified(&declared.key),
            defaulted: given.is_none() && default_of(declared).is_some(),
            is_tried: self
                .shared
                .side
                .parameters
                .tried
                .contains(declared.key.as_str()),
            from_ssm: is_from_ssm(declared),
        };
        self.shared.stack.parameters.push(parameter);
        match given {
            Some(given @ Given::Resolved { .. }) => given.as_value(),
            Some(Given::Previous | Given::Hidden) => through_ssm(declared, self.unknown(declared)),
            Some(given) => through_ssm(declared, given.as_value()),
            None => self.passed_value(declared, Value::absent()),
        }
    }

    fn passed_value(&self, declared: &Entry, passed: &Value) -> Value {
        let value = match default_of(declared) {
            _ if passed.is_present() => passed.clone(),
            Some(default) => default,
            None => self.unknown(declared),
        };
        through_ssm(declared, value)
    }

    fn unknown(&self, declared: &Entry) -> Value {
        Value::unknown(
            Hole::Parameter,
            [Value::text(self.qualified(&declared.key).as_str())],
        )
    }
}

fn text(value: &str) -> Value {
    secrecy::marked_text(Value::text(value))
}

fn default_of(declared: &Entry) -> Option<Value> {
    let default = declared.value.get("Default")?;
    Some(text(&default.scalar()?).at(default.span.start))
}

pub fn type_of(declared: &Entry) -> &str {
    declared.value.text_of("Type").unwrap_or_default()
}

pub fn is_from_ssm(declared: &Entry) -> bool {
    type_of(declared).starts_with("AWS::SSM::Parameter::Value<")
}

/// What is given for such a parameter is only the name under which SSM has the value.
fn through_ssm(declared: &Entry, value: Value) -> Value {
    if is_from_ssm(declared) {
        Value::unknown(Hole::SsmValue, [value])
    } else {
        value
    }
}
