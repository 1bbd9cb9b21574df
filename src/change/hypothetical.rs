//! Updates that need no second template: none at all, one property's change, one resource's removal.

use super::Update;
use crate::error::{Result, bail};
use crate::report::Source;
use crate::template::{Environment, PropertyPath, Stack, Step, Unknown, Value};
use crate::text::suggestion;

impl Update {
    pub fn audit(name: String, environment: Environment, stack: Stack) -> Self {
        let unknowns =
            stack.blind_spots.iter().map(|spot| format!("what {} generates was not seen", spot.what)).collect();
        let remarks = stack.warnings.clone();
        Self {
            name,
            environment,
            source: Source::Audit,
            has_templates: true,
            old: stack.clone(),
            new: stack,
            unknowns,
            remarks,
            ..Self::default()
        }
    }

    /// From an audit: `Resource.Property` gets another value, or `Resource` is removed.
    pub fn what_if(mut self, subject: &str) -> Result<Self> {
        let (id, property) = subject.split_once('.').map_or((subject, None), |(id, property)| (id, Some(property)));
        let Some(resource) = self.new.resources.get_mut(id) else {
            bail!(
                "{} has no resource {id}{}",
                self.name,
                suggestion(id, self.old.resources.keys().map(|id| id.as_str()))
            );
        };
        match property.map(PropertyPath::parse_typed) {
            Some(path) => {
                let schema = &resource.behavior.schema;
                if schema.is_known && !resource.behavior.is_custom && !schema.has_property(path.property()) {
                    bail!(
                        "{} has no property {}{}",
                        resource.kind,
                        path.property(),
                        suggestion(path.property(), schema.properties.iter().copied())
                    );
                }
                resource.properties = with_another_value(&resource.properties, &path.0);
            }
            None => {
                let is_gone =
                    |other: &str| other.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
                let is_orphan = |value: &Value| value.references().iter().any(|reference| is_gone(&reference.resource));
                self.new.resources.retain(|other, _| !is_gone(other));
                self.new.outputs.retain(|other, output| !is_gone(other) && !is_orphan(&output.value));
                // Whoever removes a resource also has to edit what refers to it.
                for resource in self.new.resources.values_mut() {
                    let edited = |part: &Value| {
                        part.as_reference()
                            .filter(|_| is_orphan(part))
                            .map(|_| Value::unknown(Unknown::ANOTHER_VALUE, []))
                    };
                    (resource.properties, resource.attributes) =
                        (resource.properties.rewritten(&edited), resource.attributes.rewritten(&edited));
                    resource.depends_on.retain(|other| !is_gone(other));
                }
            }
        }
        self.remarks.push(format!(
            "this is a what-if: {subject} {}",
            if property.is_some() { "gets another value" } else { "is removed" }
        ));
        Ok(Self { source: Source::Prediction, ..self }.predicted())
    }
}

fn with_another_value(value: &Value, path: &[Step]) -> Value {
    match path.split_first() {
        Some((Step::Key(key), rest)) => value.with(key, with_another_value(value.get(key), rest)),
        Some((Step::Index(index), rest)) if *index < value.items().len() => Value::list(
            value
                .items()
                .iter()
                .enumerate()
                .map(|(at, item)| if at == *index { with_another_value(item, rest) } else { item.clone() }),
        ),
        _ => Value::unknown(Unknown::ANOTHER_VALUE, []).at(value.at),
    }
}
