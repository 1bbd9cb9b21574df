//! The intrinsic functions. One that cannot be applied stays as a hole with its evaluated arguments.

use ipnet::IpNet;
use smol_str::{SmolStr, format_smolstr};

use super::evaluate::Evaluator;
use super::{Form, Value, secrets};
use crate::document::Node;
use crate::error::Result;
use crate::limits::Size;

impl Evaluator<'_, '_> {
    pub(super) fn call(&mut self, function: &str, argument: &Node, node: &Node) -> Result<Value> {
        match (function, argument.one_or_many()) {
            ("Ref", _) => match self.value(argument)? {
                name if name.is_hole() => Ok(Value::unknown(function, [name])),
                name => self.reference(name.known().unwrap_or_default(), node),
            },
            ("Fn::GetAtt", parts) => {
                let parts = self.values(parts)?;
                let dotted = parts.iter().map(Value::known).collect::<Option<Vec<_>>>().map(|parts| parts.join("."));
                match dotted.as_deref().and_then(|dotted| dotted.split_once('.')) {
                    Some((resource, attribute)) => self.attribute(resource, attribute, node),
                    None => Ok(Value::unknown(function, parts)),
                }
            }
            ("Fn::If", [condition, then, otherwise]) => self.choose(condition, then, otherwise),
            ("Fn::Sub", [text, variables @ ..]) => self.substitute(text, variables.first()),
            ("Fn::FindInMap", [name, first, second, options @ ..]) => {
                self.find_in_map([name, first, second], options.first().and_then(|options| options.get("DefaultValue")))
            }
            // Kept as a key, so that it reads the same with and without siblings.
            ("Fn::Transform", _) => Ok(Value::map([(function.into(), self.value(argument)?)])),
            ("Fn::Length" | "Fn::ToJsonString", _) => {
                let whole = self.value(argument)?;
                self.apply(function, vec![whole], node)
            }
            (_, arguments) => {
                let arguments = self.values(arguments)?;
                self.apply(function, arguments, node)
            }
        }
    }

    /// The functions that take all their arguments evaluated.
    fn apply(&mut self, function: &str, arguments: Vec<Value>, node: &Node) -> Result<Value> {
        let is_list = |value: &Value| matches!(value.form, Form::List(_));
        let result = match (function, &arguments[..]) {
            ("Fn::Join", [delimiter, list]) if is_list(list) => {
                let pieces: Vec<_> =
                    list.items().iter().flat_map(|item| [delimiter.clone(), item.clone()]).skip(1).collect();
                Some(self.concat(&pieces, node)?)
            }
            ("Fn::Join", [delimiter, list]) => undo(list, "Fn::Split", delimiter),
            ("Fn::Split", [delimiter, text]) => {
                let pieces =
                    delimiter.known().zip(text.known()).map_or(0, |(delimiter, text)| text.matches(delimiter).count());
                self.spend(text.size.plus(Size::of_nodes(pieces)), node)?;
                split(delimiter, text)
            }
            ("Fn::Select", [index, list]) => {
                index.known().and_then(|index| list.items().get(index.parse::<usize>().ok()?)).cloned()
            }
            ("Fn::Length", [list]) if is_list(list) => Some(Value::text(list.items().len().to_string())),
            ("Fn::Cidr", [block, count, bits]) => subnets(block, count, bits),
            ("Fn::GetAZs", [region]) if region.known() == Some("") => {
                Some(Value::unknown(function, [self.reference("AWS::Region", node)?]))
            }
            _ => None,
        };
        let result = result.unwrap_or_else(|| Value::unknown(function, arguments.clone()));
        Ok(arguments.iter().fold(result, Value::derived_from))
    }

    fn concat(&mut self, pieces: &[Value], node: &Node) -> Result<Value> {
        // Counted before it is built. Plain text joins into one node.
        let size = pieces
            .iter()
            .fold(Size::default(), |sum, piece| sum.plus(Size { nodes: piece.size.nodes - 1, ..piece.size }));
        self.spend(size, node)?;
        Ok(Value::concat(pieces))
    }

    fn choose(&mut self, condition: &Node, then: &Node, otherwise: &Node) -> Result<Value> {
        let selector = self.named_condition(condition)?;
        let value = match selector.as_truth() {
            Some(holds) => self.value(if holds { then } else { otherwise })?,
            None => match (self.value(then)?, self.value(otherwise)?) {
                (then, otherwise) if then == otherwise => then,
                (then, otherwise) => {
                    self.spend(selector.size, condition)?;
                    Value::choice(selector.clone(), Value::map([("true".into(), then), ("false".into(), otherwise)]))
                }
            },
        };
        Ok(value.with_origins(selector.origins()))
    }

    fn substitute(&mut self, text: &Node, variables: Option<&Node>) -> Result<Value> {
        let (pattern, variables) = (self.value(text)?, self.optional(variables)?);
        let Some(written) = pattern.written() else { return Ok(Value::unknown("Fn::Sub", [pattern, variables])) };
        self.spend(Size::of_nodes(written.matches("${").count()), text)?;
        let mut pieces = Vec::new();
        for part in sub_parts(written) {
            pieces.push(match part {
                SubPart::Literal(literal) => Value::text(literal),
                SubPart::Variable(name) if variables.get(name).is_present() => variables.get(name).clone(),
                SubPart::Variable(name) => match name.split_once('.') {
                    Some((resource, attribute)) => self.attribute(resource, attribute, text)?,
                    None => self.reference(name, text)?,
                },
            });
        }
        Ok(self.concat(&pieces, text)?.derived_from(&pattern))
    }

    fn find_in_map(&mut self, nodes: [&Node; 3], default: Option<&Node>) -> Result<Value> {
        let keys = [self.value(nodes[0])?, self.value(nodes[1])?, self.value(nodes[2])?];
        let mapping = keys[0].known().and_then(|name| self.mappings.get(name)).cloned();
        let found = match &mapping {
            Some(mapping) => self.look_up(mapping, &keys[1..], &self.qualified(&keys[0].to_string()))?,
            None => Value::default(),
        };
        let all_known = keys.iter().all(|key| key.known().is_some());
        let value = match default {
            _ if found.is_present() && all_known => found,
            Some(default) if all_known => self.value(default)?,
            None if found.is_present() => found,
            _ => {
                if all_known {
                    let message = format!("the mapping {} has no entry {}.{}", keys[0], keys[1], keys[2]);
                    self.fault(nodes[0], message, "Template error: Unable to get mapping");
                }
                let candidates = match keys[0].known() {
                    Some(_) => found,
                    None => self.optional(self.template.root().get("Mappings"))?,
                };
                Value::unknown("Fn::FindInMap", [&keys[..], &[candidates, self.optional(default)?]].concat())
            }
        };
        Ok(keys.iter().fold(value, Value::derived_from))
    }

    /// Follows the keys that are known, and keeps every entry that an unknown one could select.
    fn look_up(&mut self, node: &Node, keys: &[Value], path: &str) -> Result<Value> {
        let Some((key, rest)) = keys.split_first() else {
            let secrecy = secrets::of_name(path.rsplit('.').next().unwrap_or_default());
            let value = self.value(node)?.concealed(secrecy);
            return Ok(self.input(format_smolstr!("mapping {path}"), value));
        };
        if let Some(name) = key.known() {
            return node
                .get(name)
                .map_or(Ok(Value::default()), |inner| self.look_up(inner, rest, &format!("{path}.{key}")));
        }
        let mut cases: Vec<(SmolStr, Value)> = Vec::new();
        for entry in node.entries() {
            cases.push((entry.key.clone(), self.look_up(&entry.value, rest, &format!("{path}.{}", entry.key))?));
        }
        let cases = Value::map(cases);
        Ok(match cases.entries() {
            [] => Value::default(),
            [(_, first), others @ ..] if others.iter().all(|(_, other)| other == first) => first.clone(),
            _ => Value::choice(key.clone(), cases),
        })
    }
}

pub enum SubPart<'a> {
    Literal(&'a str),
    Variable(&'a str),
}

/// The pieces of an `Fn::Sub` string, each a slice of it.
pub fn sub_parts(text: &str) -> impl Iterator<Item = SubPart<'_>> {
    let mut rest = Some(text);
    let next = move || {
        let text = rest.take()?;
        let (before, inside) = text.split_once("${").unwrap_or((text, ""));
        if let Some(escaped) = inside.strip_prefix('!') {
            rest = Some(escaped);
            return Some([Some(SubPart::Literal(&text[..before.len() + 2])), None]);
        }
        let Some((name, after)) = inside.split_once('}') else { return Some([Some(SubPart::Literal(text)), None]) };
        rest = Some(after);
        Some([Some(SubPart::Literal(before)), Some(SubPart::Variable(name.trim()))])
    };
    std::iter::from_fn(next).flatten().flatten()
}

/// What `value` was made from, if it is `function` applied with the same delimiter.
fn undo(value: &Value, function: &str, delimiter: &Value) -> Option<Value> {
    match value.arguments_of(function)? {
        [same, original] if same == delimiter => Some(original.clone()),
        _ => None,
    }
}

fn split(delimiter: &Value, text: &Value) -> Option<Value> {
    let separator = delimiter.known().filter(|separator| !separator.is_empty())?;
    let mut items = vec![Vec::new()];
    for part in text.parts() {
        match (part.known(), part.as_reference()) {
            (Some(run), _) => {
                let mut pieces = run.split(separator).map(Value::text);
                items.last_mut()?.extend(pieces.next());
                items.extend(pieces.map(|piece| vec![piece]));
            }
            // A physical ID has no comma in it. Any other hole may hide a delimiter.
            (_, Some(reference))
                if separator == ","
                    && !reference.attribute.as_ref().is_some_and(|name| name.ends_with('s') || name.contains('.')) =>
            {
                items.last_mut()?.push(part.clone());
            }
            _ => return undo(text, "Fn::Join", delimiter),
        }
    }
    Some(Value::list(items.iter().map(|pieces| Value::concat(pieces))))
}

/// The items of a list parameter.
pub(super) fn split_list(text: &Value) -> Value {
    let comma = Value::text(",");
    let trimmed = |item: &Value| item.known().map(|text| Value::text(text.trim()));
    match split(&comma, text) {
        Some(list) => list.rewritten(&|item| trimmed(item).filter(|_| text.known().is_some())),
        None => Value::unknown("Fn::Split", [comma, text.clone()]),
    }
    .derived_from(text)
}

fn subnets(block: &Value, count: &Value, bits: &Value) -> Option<Value> {
    const MOST: usize = 256;
    let block: IpNet = block.known()?.parse().ok()?;
    let prefix = block.max_prefix_len().checked_sub(bits.known()?.parse().ok()?)?;
    let count = count.known()?.parse::<usize>().ok()?.min(MOST);
    Some(Value::list(block.trunc().subnets(prefix).ok()?.take(count).map(|subnet| Value::text(subnet.to_string()))))
}
