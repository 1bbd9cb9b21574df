//! Conditions, with three outcomes: true, false, or a form that says what they depend on.

use smol_str::format_smolstr;

use super::Value;
use super::evaluate::{Evaluator, Lazy};
use crate::document::Node;
use crate::error::Result;

impl Evaluator<'_, '_> {
    pub(super) fn named_condition(&mut self, node: &Node) -> Result<Value> {
        let Some(name) = node.text() else { return self.condition(node) };
        let definition = match self.conditions.get(name) {
            Some(Lazy::Done(value)) => return Ok(value.clone()),
            Some(Lazy::Waiting(definition)) => definition.clone(),
            Some(Lazy::Started) => {
                let start = self.open_conditions.iter().position(|open| open == name).unwrap_or_default();
                let cycle = self.open_conditions[start..].join(" -> ");
                return Err(self.error(node, format!("these conditions form a cycle: {cycle} -> {name}")));
            }
            None => {
                self.fault(node, format!("the condition {name} is not defined"), "Unresolved dependencies");
                return Ok(Value::unknown("condition", [Value::text(name)]));
            }
        };
        self.conditions.insert(name.into(), Lazy::Started);
        self.open_conditions.push(name.into());
        let value = self.condition(&definition.value)?;
        self.open_conditions.pop();
        let value = self.input(format_smolstr!("condition {}", self.qualified(name)), value);
        self.conditions.insert(name.into(), Lazy::Done(value.clone()));
        Ok(value)
    }

    fn condition(&mut self, node: &Node) -> Result<Value> {
        self.deeper(node, |this| match (node.call(), node.get("Condition")) {
            (Some((function @ ("Fn::And" | "Fn::Or" | "Fn::Not"), operands)), _) => {
                let operands = operands.one_or_many().iter().map(|operand| this.condition(operand));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                let result = operands
                    .iter()
                    .fold(logic(function, &operands), |result, operand| result.with_origins(operand.origins()));
                this.spend(result.size, node)?;
                Ok(result)
            }
            (Some(("Fn::Equals", operands)), _) => match &this.values(operands.items())?[..] {
                [left, right] => Ok(equals(left, right).with_origins(left.origins()).with_origins(right.origins())),
                _ => Err(this.error(node, "Fn::Equals takes two values")),
            },
            (_, Some(name)) => this.named_condition(name),
            _ => this.value(node),
        })
    }
}

fn equals(left: &Value, right: &Value) -> Value {
    match left != right && (left.any(&Value::is_hole) || right.any(&Value::is_hole)) {
        // The known side goes last, so that the order of the operands is no difference.
        true if left.known().is_some() => Value::unknown("Fn::Equals", [right.clone(), left.clone()]),
        true => Value::unknown("Fn::Equals", [left.clone(), right.clone()]),
        false => Value::truth(left == right),
    }
}

fn logic(function: &str, operands: &[Value]) -> Value {
    let open: Vec<Value> = operands.iter().filter(|operand| operand.as_truth().is_none()).cloned().collect();
    let any_is = |truth| operands.iter().any(|operand| operand.as_truth() == Some(truth));
    let decisive = function == "Fn::Or";
    match (function, &open[..]) {
        ("Fn::Not", []) => Value::truth(any_is(false)),
        ("Fn::Not", _) => Value::unknown(function, open),
        _ if any_is(decisive) => Value::truth(decisive),
        (_, []) => Value::truth(!decisive),
        (_, [only]) => only.clone(),
        _ => Value::unknown(function, open),
    }
}
