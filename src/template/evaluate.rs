//! The one evaluator: it folds a template's nodes to their normal form.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

use super::{Fault, Id, Parameters, Place, Stack, Template, Value, secrets};
use crate::document::{Entry, Files, Kind, Node};
use crate::error::{Error, Result};
use crate::limits::Size;

/// Where a stack is deployed. What is left out stays symbolic.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// `AWS::StackName`.
    pub stack_name: Option<String>,
    /// `AWS::Region`.
    pub region: Option<String>,
    /// `AWS::AccountId`.
    pub account: Option<String>,
}

impl Environment {
    /// Reads `arn:aws:cloudformation:REGION:ACCOUNT:stack/NAME/...`.
    pub(crate) fn of_stack_arn(arn: &str) -> Self {
        let part = |index| arn.split(':').nth(index).filter(|part| !part.is_empty()).map(str::to_owned);
        Self { stack_name: arn.split('/').nth(1).map(str::to_owned), region: part(3), account: part(4) }
    }

    /// Fills the gaps from `other`.
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self {
            stack_name: self.stack_name.clone().or_else(|| other.stack_name.clone()),
            region: self.region.clone().or_else(|| other.region.clone()),
            account: self.account.clone().or_else(|| other.account.clone()),
        }
    }

    /// Whether nothing shows that the two are in different accounts or regions.
    pub(crate) fn may_be_beside(&self, other: &Self) -> bool {
        let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        agree(&self.region, &other.region) && agree(&self.account, &other.account)
    }

    fn pseudo_parameter(&self, name: &str) -> Option<&str> {
        let partition = || match self.region.as_deref()? {
            region if region.starts_with("cn-") => Some(("aws-cn", "amazonaws.com.cn")),
            region if region.starts_with("us-gov-") => Some(("aws-us-gov", "amazonaws.com")),
            region if region.contains("-iso") || region.starts_with("eusc-") => None,
            _ => Some(("aws", "amazonaws.com")),
        };
        match name {
            "AWS::StackName" => self.stack_name.as_deref(),
            "AWS::Region" => self.region.as_deref(),
            "AWS::AccountId" => self.account.as_deref(),
            "AWS::Partition" => Some(partition()?.0),
            "AWS::URLSuffix" => Some(partition()?.1),
            _ => None,
        }
    }
}

/// Everything besides the template that evaluation depends on.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub environment: &'a Environment,
    pub parameters: &'a Parameters,
    pub files: &'a dyn Files,
    /// Nested templates that came from AWS, by the nested stack's ID.
    pub nested: &'a BTreeMap<Id, Template>,
    /// Nested stacks to leave unopened, because the other side's template is not at hand.
    pub closed: &'a [Id],
    /// Whether to evaluate only what may hold data, with all that it refers to.
    pub only_data: bool,
}

/// What a root template and its nested ones share.
pub(super) struct Run<'a> {
    pub context: Context<'a>,
    pub stack: Stack,
    pub spent: Size,
    pub depth: u32,
    /// The templates that are being evaluated, outermost first.
    pub ancestors: Vec<String>,
}

/// Evaluates one template.
pub(super) struct Evaluator<'a, 'run> {
    pub run: &'run mut Run<'a>,
    pub template: &'run Template,
    /// The ID of the nested stack that this template is, if it is one.
    pub parent: Option<Id>,
    pub parameters: HashMap<SmolStr, Value>,
    pub mappings: HashMap<SmolStr, Node>,
    pub conditions: HashMap<SmolStr, Lazy>,
    /// The conditions that are being evaluated, to name a cycle.
    pub open_conditions: Vec<SmolStr>,
    pub nested_stacks: HashMap<SmolStr, Lazy>,
    /// The resource or output that is being evaluated.
    pub owner: Id,
}

/// Something that is evaluated on first use.
pub(super) enum Lazy {
    Waiting(Entry),
    Started,
    Done(Value),
}

impl Template {
    pub(crate) fn evaluate(&self, context: Context<'_>) -> Result<Stack> {
        let mut run = Run { context, stack: Stack::default(), spent: Size::default(), depth: 0, ancestors: Vec::new() };
        Evaluator::new(&mut run, self, None).stack(None)?;
        Ok(run.stack)
    }
}

impl<'a, 'run> Evaluator<'a, 'run> {
    pub fn new(run: &'run mut Run<'a>, template: &'run Template, parent: Option<Id>) -> Self {
        Self {
            run,
            template,
            parent,
            parameters: HashMap::default(),
            mappings: HashMap::default(),
            conditions: HashMap::default(),
            open_conditions: Vec::new(),
            nested_stacks: HashMap::default(),
            owner: Id::default(),
        }
    }

    pub fn qualified(&self, name: &str) -> Id {
        self.parent.as_ref().map_or_else(|| name.into(), |parent| format_smolstr!("{parent}/{name}"))
    }

    pub fn place(&self, at: u32) -> Place {
        Place { source: Some(self.template.0.source.clone()), at }
    }

    pub fn error(&self, node: &Node, message: impl std::fmt::Display) -> Error {
        self.template.0.source.error(node.span.start, message)
    }

    pub fn fault(&mut self, node: &Node, message: String, error: &'static str) {
        self.run.stack.faults.push(Fault {
            id: self.owner.clone(),
            message,
            error: error.into(),
            place: self.place(node.span.start),
        });
    }

    /// Counts work toward the limits.
    pub fn spend(&mut self, size: Size, node: &Node) -> Result<()> {
        self.run.spent = self.run.spent.plus(size);
        self.run.spent.check().map_err(|limit| self.error(node, limit))
    }

    /// Records the value of a parameter, condition or mapping entry, and marks it as coming from there.
    pub fn input(&mut self, origin: SmolStr, value: Value) -> Value {
        self.run.stack.inputs.insert(origin.clone(), value.clone());
        value.with_origins(&[origin])
    }

    pub fn value(&mut self, node: &Node) -> Result<Value> {
        self.deeper(node, |this| {
            let value = match (&node.kind, node.call()) {
                (_, Some((function, argument))) => return this.call(function, argument, node),
                (Kind::List(items), _) => secrets::marked_list(this.values(items)?),
                (Kind::Map(entries), _) => secrets::marked_map(this.entries(entries.iter())?),
                _ => node.scalar().map(Value::text).unwrap_or_default(),
            };
            this.spend(Size::of_text(value.written().unwrap_or_default()), node)?;
            Ok(value)
        })
        .map(|value| value.at(node.span.start))
    }

    /// Runs one level down. Conditions and nested stacks deepen the call stack as nesting does.
    pub fn deeper(&mut self, node: &Node, work: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        self.run.depth += 1;
        self.spend(Size { depth: self.run.depth, ..Size::default() }, node)?;
        let value = work(self)?;
        self.run.depth -= 1;
        value.size.check().map_err(|limit| self.error(node, limit))?;
        Ok(value)
    }

    pub fn values(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    pub fn optional(&mut self, node: Option<&Node>) -> Result<Value> {
        node.map_or(Ok(Value::default()), |node| self.value(node))
    }

    pub fn entries<'n>(&mut self, entries: impl Iterator<Item = &'n Entry>) -> Result<Vec<(SmolStr, Value)>> {
        let mut values = Vec::with_capacity(entries.size_hint().0);
        for entry in entries {
            values.push((entry.key.clone(), self.value(&entry.value)?.at(entry.key_span.start)));
        }
        Ok(values)
    }

    pub fn reference(&mut self, name: &str, node: &Node) -> Result<Value> {
        if let Some(value) = self.parameters.get(name).cloned() {
            self.spend(value.size, node)?;
            return Ok(value);
        }
        let known = self.run.context.environment.pseudo_parameter(name);
        Ok(match (name, &self.parent) {
            ("AWS::NoValue", _) => Value::default(),
            ("AWS::StackName" | "AWS::StackId", Some(parent)) => Value::unknown(name, [Value::text(parent.clone())]),
            _ if name.starts_with("AWS::") => known.map_or_else(|| Value::unknown(name, []), Value::text),
            _ => Value::reference(self.qualified(name), None),
        })
    }

    pub fn attribute(&mut self, resource: &str, attribute: &str, node: &Node) -> Result<Value> {
        if let Some(output) = attribute.strip_prefix("Outputs.")
            && let Some(outputs) = self.nested_outputs(resource)?
            && outputs.get(output).is_present()
        {
            self.spend(outputs.get(output).size, node)?;
            return Ok(outputs.get(output).clone());
        }
        Ok(Value::reference(self.qualified(resource), Some(attribute.into())))
    }
}

impl Value {
    /// Data with no functions in it, such as the values in a change set.
    pub(crate) fn of_data(node: &Node, scalar: &impl Fn(SmolStr) -> Self) -> Self {
        match &node.kind {
            Kind::List(items) => secrets::marked_list(items.iter().map(|item| Self::of_data(item, scalar)).collect()),
            Kind::Map(entries) => secrets::marked_map(
                entries.iter().map(|entry| (entry.key.clone(), Self::of_data(&entry.value, scalar))).collect(),
            ),
            _ => node.scalar().map(scalar).unwrap_or_default(),
        }
    }
}
