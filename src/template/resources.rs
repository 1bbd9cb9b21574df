//! Evaluates a whole template: its transforms, its resources, its nested stacks and its outputs.

use smol_str::SmolStr;

use super::evaluate::{Evaluator, Lazy};
use super::{BlindSpot, NESTED_STACK, Output, Resource, Secrecy, Template, Value, sam, secrecy_of_parameter};
use crate::behavior::Behavior;
use crate::document::{Entry, Node};
use crate::error::Result;
use crate::limits;

const SAM: &str = "AWS::Serverless-2016-10-31";
/// Transforms that are expanded here, or that leave the template's own resources as they are.
const UNDERSTOOD: [&str; 4] =
    [SAM, "AWS::LanguageExtensions", "AWS::SecretsManager-2020-07-23", "AWS::SecretsManager-2024-09-16"];
const SECTIONS: [&str; 12] = [
    "AWSTemplateFormatVersion",
    "Description",
    "Metadata",
    "Parameters",
    "Rules",
    "Mappings",
    "Conditions",
    "Transform",
    "Resources",
    "Outputs",
    "Globals",
    "Hooks",
];

impl Evaluator<'_, '_> {
    /// Adds the template's resources to the stack, and returns a map of its outputs.
    pub(super) fn stack(&mut self, passed: Option<&Value>) -> Result<Value> {
        self.run.ancestors.push(self.template.name().to_owned());
        self.run.stack.warnings.extend(self.template.0.warnings.iter().cloned());
        let root = self.transformed(passed)?;
        let resources = root.entries_of("Resources");
        let nested = resources.iter().filter(|entry| entry.value.text_of("Type") == Some(NESTED_STACK));
        self.nested_stacks = nested.map(|entry| (entry.key.clone(), Lazy::Waiting(entry.clone()))).collect();
        self.run.stack.resources.reserve(resources.len());
        match self.run.context.only_data && self.parent.is_none() {
            true => self.data_resources(resources)?,
            false => resources.iter().try_for_each(|entry| self.any_resource(entry))?,
        }
        let mut outputs = Vec::new();
        for entry in root.entries_of("Outputs") {
            outputs.push((entry.key.clone(), self.output(entry)?));
        }
        self.run.ancestors.pop();
        Ok(Value::map(outputs))
    }

    fn any_resource(&mut self, entry: &Entry) -> Result<()> {
        match self.nested_stacks.contains_key(&entry.key) {
            true => self.nested_outputs(&entry.key).map(drop),
            false => self.resource(entry).map(drop),
        }
    }

    fn data_resources(&mut self, resources: &[Entry]) -> Result<()> {
        let may_hold_data = |entry: &&Entry| {
            let kind = entry.value.text_of("Type").unwrap_or_default();
            let behavior = Behavior::of(kind);
            kind == NESTED_STACK || !behavior.overlay.data.is_empty() || behavior.is_custom || !behavior.is_known()
        };
        let (mut wanted, others): (Vec<_>, Vec<_>) = resources.iter().partition(may_hold_data);
        let mut others: foldhash::HashMap<_, _> = others.into_iter().map(|entry| (&entry.key, entry)).collect();
        while let Some(entry) = wanted.pop() {
            self.any_resource(entry)?;
            let references = self.run.stack.resources.get(&entry.key).map(Resource::references).unwrap_or_default();
            wanted.extend(references.into_iter().filter_map(|target| others.remove(&target.resource)));
        }
        Ok(())
    }

    fn transformed(&mut self, passed: Option<&Value>) -> Result<Node> {
        let mut root = self.template.root().clone();
        if self.template.may_hold("AWS::Include") {
            root = self.with_includes(&root)?;
        }
        self.bind_parameters(&root, passed)?;
        self.mappings =
            root.entries_of("Mappings").iter().map(|entry| (entry.key.clone(), entry.value.clone())).collect();
        self.declare_conditions(&root);
        if self.template.may_hold("Fn::ForEach::") {
            root = self.with_loops_unrolled(&root)?;
            self.declare_conditions(&root);
        }
        let transforms = root.get("Transform").map_or(&[][..], Node::one_or_many);
        for transform in
            transforms.iter().filter(|transform| !transform.text().is_some_and(|name| UNDERSTOOD.contains(&name)))
        {
            let name = transform.text().or(transform.text_of("Name")).unwrap_or_default();
            // Sections that CloudFormation does not know are there for a macro to read.
            let own_sections = root.entries().iter().filter(|entry| !SECTIONS.contains(&entry.key.as_str()));
            let content = Value::list([self.value(transform)?, Value::map(self.entries(own_sections)?)]);
            self.blind_spot(name, format!("the macro {name}"), content, transform.span.start);
        }
        for section in ["Conditions", "Mappings", "Outputs"] {
            if let Some(call) = root.get(section).and_then(|section| section.get("Fn::Transform")) {
                let content = self.value(call)?;
                self.blind_spot(section, format!("the Fn::Transform in {section}"), content, call.span.start);
            }
        }
        if transforms.iter().any(|transform| transform.text() == Some(SAM)) {
            root = sam::expand(&root, &|name| self.parameters.get(name)?.known().map(SmolStr::from))
                .map_err(|limit| self.error(&root, limit))?;
        }
        Ok(root)
    }

    fn declare_conditions(&mut self, root: &Node) {
        self.conditions = root
            .entries_of("Conditions")
            .iter()
            .map(|entry| (entry.key.clone(), Lazy::Waiting(entry.clone())))
            .collect();
    }

    pub(super) fn blind_spot(&mut self, name: &str, what: String, content: Value, at: u32) {
        self.run.stack.blind_spots.push(BlindSpot { id: self.qualified(name), what, content, place: self.place(at) });
    }

    /// Whether a resource or an output exists. `None` if it does not; otherwise its condition, if that is undecided.
    fn existence(&mut self, entry: &Entry) -> Result<Option<Option<(SmolStr, Value)>>> {
        self.owner = self.qualified(&entry.key);
        let Some(name) = entry.value.get("Condition") else { return Ok(Some(None)) };
        let condition = self.named_condition(name)?;
        Ok(match condition.as_truth() {
            Some(false) => {
                // Kept so that a removal can name the condition and the parameters behind it.
                self.run.stack.switched_off.insert(self.qualified(&entry.key), condition);
                None
            }
            Some(true) => Some(None),
            None => Some(Some((name.text().unwrap_or_default().into(), condition))),
        })
    }

    /// Adds a resource, unless its condition is false.
    fn resource(&mut self, entry: &Entry) -> Result<Option<&mut Resource>> {
        let (body, at) = (&entry.value, entry.key_span.start);
        if entry.key.starts_with("Fn::") {
            let content = self.value(body)?;
            self.blind_spot(&entry.key, format!("the {} among the resources", entry.key), content, at);
            return Ok(None);
        }
        let kind = match body.text_of("Type") {
            Some(kind) => kind,
            None if body.get("Fn::Transform").is_some() => "Fn::Transform",
            None => {
                return Err(self
                    .template
                    .0
                    .source
                    .error(at, format!("the resource {} has no Type; check its indentation", entry.key)));
            }
        };
        let Some(condition) = self.existence(entry)? else { return Ok(None) };
        let properties =
            Some(self.optional(body.get("Properties"))?).filter(Value::is_present).unwrap_or_else(|| Value::map([]));
        let beside = body
            .entries()
            .iter()
            .filter(|entry| !matches!(&*entry.key, "Type" | "Properties" | "Condition" | "DependsOn"));
        let depends_on = body.get("DependsOn").map_or(&[][..], Node::one_or_many).iter().filter_map(Node::text);
        let written = self.template.0.source.text.get(entry.key_span.range()).map(|key| key.trim_matches(['"', '\'']));
        let resource = Resource {
            id: self.qualified(&entry.key),
            kind: kind.into(),
            behavior: Behavior::of(kind),
            properties,
            attributes: Value::map(self.entries(beside)?),
            depends_on: depends_on.map(|name| self.qualified(name)).collect(),
            condition: condition.or_else(|| self.run.stack.resources.get(self.parent.as_ref()?)?.condition.clone()),
            generated_from: written
                .filter(|written| *written != entry.key && !written.contains([' ', ':', '\n']) && !written.is_empty())
                .map(SmolStr::from),
            opened: false,
            place: self.place(at),
        };
        Ok(Some(self.run.stack.resources.entry(resource.id.clone()).insert_entry(resource).into_mut()))
    }

    /// The outputs of a nested stack, which is evaluated on first use. `None` where its template cannot be had.
    pub(super) fn nested_outputs(&mut self, name: &str) -> Result<Option<Value>> {
        let entry = match self.nested_stacks.get(name) {
            Some(Lazy::Waiting(entry)) => entry.clone(),
            Some(Lazy::Done(outputs)) => return Ok(Some(outputs.clone())),
            // A cycle stays a reference, and is reported with the other cycles.
            Some(Lazy::Started) | None => return Ok(None),
        };
        self.nested_stacks.insert(name.into(), Lazy::Started);
        let owner = self.owner.clone();
        let outputs = self.deeper(&entry.value, |this| this.nested_stack(&entry))?;
        self.owner = owner;
        self.nested_stacks.insert(name.into(), Lazy::Done(outputs.clone()));
        Ok(Some(outputs))
    }

    fn nested_stack(&mut self, entry: &Entry) -> Result<Value> {
        let Some(resource) = self.resource(entry)?.cloned() else { return Ok(Value::default()) };
        let Some(template) = self.nested_template(&resource)? else { return Ok(Value::default()) };
        if self.run.ancestors.iter().any(|name| name == template.name()) {
            let cycle = self.run.ancestors.join(" -> ");
            return Err(
                self.error(&entry.value, format!("this nested stack includes itself: {cycle} -> {}", template.name()))
            );
        }
        if self.run.ancestors.len() > limits::NESTED_STACKS {
            return Err(self.error(&entry.value, "nested stacks go deeper than the limit of 16"));
        }
        self.spend(limits::Size { depth: 0, bytes: template.0.source.text.len() as u32, nodes: 100 }, &entry.value)?;
        // Only the nested template says which of its parameters are secrets, and where the others end up.
        let (passed, own) = (resource.get("Parameters"), &mut self.run.stack.resources[&resource.id]);
        let declared = |name: &str| template.root().get("Parameters")?.entry(name);
        let mark = |(name, value): &(SmolStr, Value)| {
            (
                name.clone(),
                value
                    .clone()
                    .concealed(declared(name).map(secrecy_of_parameter).unwrap_or_default().max(Secrecy::Private)),
            )
        };
        if !passed.entries().is_empty() {
            own.properties =
                own.properties.with("Parameters", Value::map(passed.entries().iter().map(mark)).at(passed.at));
        }
        own.opened = true;
        Evaluator::new(self.run, &template, Some(resource.id.clone())).stack(Some(passed))
    }

    fn nested_template(&mut self, resource: &Resource) -> Result<Option<Template>> {
        let context = self.run.context;
        if context.closed.contains(&resource.id) {
            return Ok(None);
        }
        if let Some(fetched) = context.nested.get(&resource.id) {
            return Ok(Some(fetched.clone()));
        }
        let written = [resource.attributes.get("Metadata").get("aws:asset:path"), resource.get("TemplateURL")];
        let mut paths = written.iter().filter_map(|path| self.template.neighbor(path.known()?));
        let Some(path) = paths.find(|path| context.files.is_file(path)) else { return Ok(None) };
        Template::read(context.files, &path).map(Some)
    }

    fn output(&mut self, entry: &Entry) -> Result<Value> {
        if entry.key.starts_with("Fn::") || self.existence(entry)?.is_none() {
            return Ok(Value::default());
        }
        let value = self.optional(entry.value.get("Value"))?.concealed(super::secrets::of_name(&entry.key));
        let export = self.optional(entry.value.get("Export"))?.get("Name").clone();
        let output = Output { value: value.clone(), export, place: self.place(entry.key_span.start) };
        self.run.stack.outputs.insert(self.qualified(&entry.key), output);
        Ok(value)
    }
}
