//! Conditions, with three outcomes: true, false, or a form that says what they depend on.

use super::{Evaluator, Lazy};
use crate::document::Node;
use crate::template::{Flaw, Misuse};
use crate::value::{Hole, Origin, Value};
use crate::words::{Error, Result, Truth};

impl Evaluator<'_, '_> {
    pub(super) fn declare_conditions(&mut self) {
        self.conditions = Lazy::all(self.root.entries_of("Conditions"));
    }

    pub(super) fn named_condition(&mut self, node: &Node) -> Result<Value> {
        let Some(name) = node.text() else {
            return self.condition(node);
        };
        let definition = match self.conditions.get(name) {
            Some(Lazy::Done(value)) => return Ok(value.clone()),
            Some(Lazy::Waiting(definition)) => definition.clone(),
            Some(Lazy::Started) => return Err(self.cycle_through(name, node)),
            None => {
                self.note_flaw(node, Flaw::UndefinedCondition(name.into()));
                return Ok(Value::unknown(
                    Hole::UndefinedCondition,
                    [Value::text(name)],
                ));
            }
        };
        self.conditions.insert(name.into(), Lazy::Started);
        self.open_conditions.push(name.into());
        let value = self.condition(&definition.value)?;
        self.open_conditions.pop();

        let value = self.input(
            Origin::Condition(self.qualified(name)),
            value.at(definition.key_span.start),
        );
        self.conditions
            .insert(name.into(), Lazy::Done(value.clone()));
        Ok(value)
    }

    fn cycle_through(&self, name: &str, node: &Node) -> Error {
        let start = self.open_conditions.iter().position(|open| open == name);
        let cycle = self.open_conditions[start.unwrap_or_default()..].join(" -> ");
        self.error(
            node,
            format!("these conditions form a cycle: {cycle} -> {name}"),
        )
    }

    fn condition(&mut self, node: &Node) -> Result<Value> {
        self.deeper(node, |this| {
            match (this.call_as_meant(node), node.get("Condition")) {
                (Some((function @ ("Fn::And" | "Fn::Or" | "Fn::Not"), operands)), _) => {
                    this.logic(function, operands, node)
                }
                (Some(("Fn::Equals", operands)), _) => match &this.values(operands.items())?[..] {
                    [left, right] => Ok(equals(left, right)),
                    _ => Err(this.error(node, "Fn::Equals takes two values")),
                },
                (_, Some(name)) => this.named_condition(name),
                _ => this.value(node),
            }
        })
    }

    /// A typo is the fault. What else changes is judged as it will be once that is mended.
    fn call_as_meant<'n>(&mut self, node: &'n Node) -> Option<(&'n str, &'n Node)> {
        const FUNCTIONS: [&str; 4] = ["Fn::And", "Fn::Equals", "Fn::Not", "Fn::Or"];

        let (function, operands) = node.call()?;
        let mut alike = FUNCTIONS.into_iter();
        match alike.find(|own| own.eq_ignore_ascii_case(function)) {
            Some(meant) if meant != function => {
                self.note_misuse(function, Misuse::NoSuchFunction { meant }, node);
                Some((meant, operands))
            }
            _ => Some((function, operands)),
        }
    }

    fn logic(&mut self, function: &str, operands: &Node, node: &Node) -> Result<Value> {
        let operands = operands
            .one_or_many()
            .iter()
            .map(|operand| self.condition(operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let mut result = combined(function, &operands);
        for operand in &operands {
            result = result.with_origins(operand.origins());
        }
        self.spend(result.size, node)?;
        Ok(result)
    }
}

fn equals(left: &Value, right: &Value) -> Value {
    let has_hole = left.any(&Value::is_hole) || right.any(&Value::is_hole);
    let result = if left == right || !has_hole {
        Value::boolean(left == right)
    } else if is_never_empty(left) && right.known() == Some("")
        || is_never_empty(right) && left.known() == Some("")
    {
        Value::boolean(false)
    } else if left.known().is_some() {
        // The known side goes last, so that the order of the operands is no difference.
        Value::unapplied("Fn::Equals", [right.clone(), left.clone()])
    } else {
        Value::unapplied("Fn::Equals", [left.clone(), right.clone()])
    };
    result
        .with_origins(left.origins())
        .with_origins(right.origins())
}

/// A resource's ID is never empty, while an attribute can be.
fn is_never_empty(value: &Value) -> bool {
    value.parts().iter().any(|part| {
        part.known().is_some_and(|text| !text.is_empty())
            || part
                .as_reference()
                .is_some_and(|reference| reference.attribute.is_none())
    })
}

fn combined(function: &str, operands: &[Value]) -> Value {
    let truths = operands.iter().map(Value::truth);
    let truth = match function {
        "Fn::Or" => Truth::any(truths),
        "Fn::And" => Truth::all(truths),
        _ => !Truth::all(truths),
    };
    if truth != Truth::Maybe {
        return Value::boolean(truth.is_yes());
    }
    // The operands that are decided no longer matter.
    let mut open = operands.to_vec();
    open.retain(|operand| operand.truth() == Truth::Maybe);
    match &open[..] {
        [only] if function != "Fn::Not" => only.clone(),
        _ => Value::unapplied(function, open),
    }
}
