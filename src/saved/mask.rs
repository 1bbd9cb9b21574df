//! Replaces secrets by numbered stand-ins, so that a saved review still shows whether each one changed.

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::change::{ChangeSet, Row, Update, reply_value};
use crate::template::secrets::{self, MASK};
use crate::template::{Form, Place, Secrecy, Stack, Unknown, Value};

#[derive(Default)]
pub struct Masker {
    numbers: HashMap<String, usize>,
}

impl Masker {
    /// The value with stand-ins, and with lines in place of offsets.
    fn value(&mut self, value: &Value, place: &Place) -> Value {
        let line = if value.at > 0 { place.of(value).location().map_or(0, |location| location.line as u32) } else { 0 };
        let Some(text) = value.written() else { return value.map_children(|child| self.value(child, place)).at(line) };
        let secrecy = if secrets::is_spelled_out(text) { Secrecy::Secret } else { value.secrecy };
        // The start of a dynamic reference only names a secret, and the rules read it.
        let only_names_one = text.starts_with("{{resolve:") && text.find("}}").is_none_or(|end| end + 2 == text.len());
        if secrecy == Secrecy::Open || text.is_empty() || only_names_one {
            return value.clone().at(line);
        }
        let next = self.numbers.len();
        Value::text(format!("masked {}", self.numbers.entry(text.to_owned()).or_insert(next)))
            .derived_from(value)
            .concealed(secrecy)
            .at(line)
    }

    pub fn stack(&mut self, stack: &Stack, update: &Update) -> Stack {
        let (mut stack, nowhere) = (stack.clone(), Place::default());
        // An input that no report would show is not saved in the open either.
        let shown = [update.old.secrecy_of_inputs(), update.new.secrecy_of_inputs()];
        for (name, value) in &mut stack.inputs {
            let secrecy = shown.iter().filter_map(|side| side.get(name).copied()).min().unwrap_or(Secrecy::Private);
            *value = self.value(&value.clone().concealed(secrecy), &nowhere);
        }
        for resource in stack.resources.values_mut() {
            resource.properties = self.value(&resource.properties, &resource.place);
            resource.attributes = self.value(&resource.attributes, &resource.place);
            resource.condition.iter_mut().for_each(|(_, form)| *form = self.value(form, &nowhere));
        }
        for output in stack.outputs.values_mut() {
            (output.value, output.export) =
                (self.value(&output.value, &output.place), self.value(&output.export, &output.place));
        }
        stack
            .blind_spots
            .iter_mut()
            .for_each(|spot| spot.content = self.value(&spot.content.clone().concealed(Secrecy::Secret), &nowhere));
        stack
    }

    pub fn change_set(&mut self, set: &ChangeSet, prefix: &str, update: &Update) -> ChangeSet {
        let mut masked = set.clone();
        // The stacks have the values. The set only has to say which ones AWS hides.
        masked.parameters.iter_mut().for_each(|entries| {
            entries.retain(|entry| entry.parameter_value.as_deref() == Some(MASK) && entry.resolved_value.is_none())
        });
        masked.children = Some(
            set.rows()
                .filter_map(|row| Some(self.change_set(set.child_of(row)?, &format!("{prefix}{}/", row.id()), update)))
                .collect(),
        );
        for row in masked.changes.iter_mut().flatten().filter_map(|entry| entry.resource_change.as_mut()) {
            let original = row.clone();
            let id = format!("{prefix}{}", row.id());
            let secrecy = |name: &str| secrecy_of(name, &id, &original, set, update);
            let conceal = |map: &Value| {
                Value::map(
                    map.entries().iter().map(|(name, value)| (name.clone(), value.clone().concealed(secrecy(name)))),
                )
            };
            for context in [&mut row.before_context, &mut row.after_context].into_iter().flatten() {
                let body = reply_value(context);
                *context = self.reply_text(&conceal(&body).with("Properties", conceal(body.get("Properties"))));
            }
            for detail in row.details.iter_mut().flatten() {
                let (secrecy, target) = (secrecy(detail.subject()), detail.target.get_or_insert_default());
                // Only a whole property's values are read from a detail.
                let is_whole = target
                    .path
                    .as_ref()
                    .is_some_and(|path| path.trim_start_matches("/Properties").matches('/').count() == 1);
                for value in [&mut target.before_value, &mut target.after_value] {
                    *value = value
                        .take()
                        .filter(|_| is_whole)
                        .map(|text| self.reply_text(&reply_value(&text).concealed(secrecy)));
                }
            }
        }
        masked
    }

    fn reply_text(&mut self, value: &Value) -> String {
        match to_json(&self.value(value, &Place::default())) {
            Json::String(text) => text,
            json => json.to_string(),
        }
    }
}

/// A reply has values resolved, so a whole property is hidden if a parameter or a template puts a secret in it.
fn secrecy_of(name: &str, id: &str, row: &Row, set: &ChangeSet, update: &Update) -> Secrecy {
    let by_cause = row.details().filter(|detail| detail.subject() == name).map(|detail| set.secrecy_of(detail));
    let mut secrecy = by_cause.fold(secrets::of_name(name), Secrecy::max);
    for resource in [&update.old, &update.new].iter().filter_map(|stack| stack.resources.get(id)) {
        [&resource.properties, &resource.attributes]
            .iter()
            .for_each(|map| map.get(name).walk(&mut |part| secrecy = secrecy.max(part.secrecy)));
    }
    secrecy
}

fn to_json(value: &Value) -> Json {
    match &value.form {
        Form::Text(text) if value.secrecy > Secrecy::Open && text.starts_with("masked ") => {
            format!("{MASK}{text}").into()
        }
        Form::Text(text) => text.as_str().into(),
        Form::List(items) => items.iter().map(to_json).collect(),
        Form::Map(entries) => entries.iter().map(|(key, value)| (key.to_string(), to_json(value))).collect(),
        Form::Unknown(call) if call.function != Unknown::AFTER_UPDATE => {
            format!("(Truncated-Signature):{}", call.arguments.first().and_then(Value::written).unwrap_or_default())
                .into()
        }
        _ => "{{changeSet:KNOWN_AFTER_APPLY}}".into(),
    }
}
