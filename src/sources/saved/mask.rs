//! Puts numbered stand-ins in the place of secrets, so that it still shows whether each changed.

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::value::SavedValue;
use crate::behavior::Behavior;
use crate::change::{ChangeSet, Detail, ReplyRow, Sides, reply_value};
use crate::document::Place;
use crate::template::{Secrets, marked_properties};
use crate::value::{Form, Hole, MASK, Origin, Secrecy, Value, secrecy};
use crate::words::LogicalId;

pub struct Masker<'a> {
    pub sides: &'a Sides,
    secrets: Secrets,
    used_inputs: HashSet<&'a Origin>,
    numbers: HashMap<String, usize>,
}

impl<'a> Masker<'a> {
    pub fn new(sides: &'a Sides) -> Self {
        let stacks = [&sides.old, &sides.new];
        let mut used_inputs = HashSet::default();
        for stack in stacks {
            for value in stack.values().chain(stack.switched_off.values()) {
                value.walk(&mut |part| used_inputs.extend(part.origins()));
            }
        }
        Self {
            sides,
            secrets: Secrets::in_stacks(stacks),
            used_inputs,
            numbers: HashMap::default(),
        }
    }

    /// Text from AWS, which may quote a secret.
    pub fn text(&self, text: &str) -> String {
        self.secrets.mask(text)
    }

    pub fn value(&mut self, value: &Value, place: &Place) -> SavedValue {
        SavedValue(self.masked(value, place))
    }

    /// Both sides of an input are masked alike, and one that no report would show is private.
    pub fn input(&mut self, origin: &Origin, value: &Value) -> SavedValue {
        let least = if self.used_inputs.contains(origin) {
            Secrecy::Open
        } else {
            Secrecy::Private
        };
        let versions = [&self.sides.old, &self.sides.new].map(|stack| stack.inputs.get(origin));
        let secrecy = versions
            .into_iter()
            .flatten()
            .map(Value::secrecy)
            .fold(least, Secrecy::max);
        self.value(&value.clone().concealed(secrecy), &Place::default())
    }

    /// The value with stand-ins, and with lines in place of offsets.
    fn masked(&mut self, value: &Value, place: &Place) -> Value {
        let line = match &place.source {
            Some(source) if value.at > 0 => source.line(value.at) as u32,
            _ => 0,
        };
        let masked = match value.written() {
            Some(text) if value.secrecy() > Secrecy::Open && can_give_away(text) => {
                self.stand_in(text).derived_from(value)
            }
            Some(_) => value.clone(),
            None => value.map_children(|child| self.masked(child, place)),
        };
        masked.at(line)
    }

    fn stand_in(&mut self, text: &str) -> Value {
        let next = self.numbers.len();
        let number = self.numbers.entry(text.to_owned()).or_insert(next);
        Value::text(format!("masked {number}"))
    }

    /// `stack` is the nested stack that the set is for.
    pub fn change_set(&mut self, set: &ChangeSet, stack: Option<&LogicalId>) -> ChangeSet {
        let mut children = Vec::new();
        for row in set.rows() {
            let id = LogicalId::inside(stack, row.id());
            children.extend(
                set.child_of(row)
                    .map(|child| self.change_set(child, Some(&id))),
            );
        }
        let mut masked = ChangeSet {
            children: Some(children),
            ..set.clone()
        };
        masked.mask_reasons(&self.secrets);
        // The stacks have the values. The set only has to say which ones AWS hides.
        if let Some(entries) = &mut masked.parameters {
            entries.retain(|entry| entry.is_masked() && entry.resolved_value.is_none());
        }
        for entry in masked.changes.iter_mut().flatten() {
            if let Some(row) = &mut entry.resource_change {
                let marks = RowMarks {
                    id: LogicalId::inside(stack, row.id()),
                    row,
                    set,
                    sides: self.sides,
                };
                *row = self.row(&marks);
            }
        }
        masked
    }

    fn row(&mut self, marks: &RowMarks<'_>) -> ReplyRow {
        let mut row = marks.row.clone();
        row.physical_resource_id = row.physical_resource_id.map(|id| self.text(&id));
        for context in [&mut row.before_context, &mut row.after_context]
            .into_iter()
            .flatten()
        {
            *context = self.reply_text(&marks.context(context));
        }
        for detail in row.details.iter_mut().flatten() {
            self.mask_detail(detail, marks);
        }
        row
    }

    /// Only the values of a whole property are ever read from a detail.
    fn mask_detail(&mut self, detail: &mut Detail, marks: &RowMarks<'_>) {
        let is_whole = detail.is_whole();
        let subject = detail.subject().to_owned();
        let target = detail.target.get_or_insert_default();
        for value in [&mut target.before_value, &mut target.after_value] {
            let kept = value.take().filter(|_| is_whole);
            *value = kept.map(|text| self.reply_text(&marks.property(&subject, &text)));
        }
    }

    fn reply_text(&mut self, value: &Value) -> String {
        match reply_json(&self.masked(value, &Place::default())) {
            Json::String(text) => text,
            json => json.to_string(),
        }
    }
}

/// The start of a dynamic reference only names a secret, and the rules read it.
fn can_give_away(text: &str) -> bool {
    let ends_with_it = text.find("}}").is_none_or(|end| end + 2 == text.len());
    let only_names_one = text.starts_with("{{resolve:") && ends_with_it;
    !text.is_empty() && !only_names_one
}

/// Marks a row's values. They come resolved, so a secret hides the whole property that it is in.
struct RowMarks<'a> {
    id: LogicalId,
    row: &'a ReplyRow,
    set: &'a ChangeSet,
    sides: &'a Sides,
}

impl RowMarks<'_> {
    fn context(&self, text: &str) -> Value {
        let body = reply_value(text);
        self.entries(&body)
            .with("Properties", self.properties(body.get("Properties")))
    }

    fn property(&self, name: &str, text: &str) -> Value {
        let alone = Value::map([(name.into(), reply_value(text))]);
        self.properties(&alone).get(name).clone()
    }

    fn properties(&self, map: &Value) -> Value {
        marked_properties(self.entries(map), Behavior::of(self.row.kind()))
    }

    fn entries(&self, map: &Value) -> Value {
        map.map_entries(|name, value| value.clone().concealed(self.secrecy_of(name)))
    }

    fn secrecy_of(&self, name: &str) -> Secrecy {
        let details = self.row.details().filter(|detail| detail.subject() == name);
        let by_cause = details.map(|detail| self.set.secrecy_of(detail));
        let versions = [&self.sides.old, &self.sides.new].map(|stack| stack.resource(&self.id));
        let bodies = versions
            .into_iter()
            .flatten()
            .flat_map(|resource| [&resource.properties, &resource.attributes]);
        let by_template = bodies.map(|body| body.get(name).secrecy_inside());
        by_cause
            .chain(by_template)
            .fold(secrecy::of_name(name), Secrecy::max)
    }
}

/// A masked value as a reply would write it.
fn reply_json(value: &Value) -> Json {
    match &value.form {
        Form::Text(text) if value.secrecy() > Secrecy::Open && can_give_away(text) => {
            format!("{MASK}{text}").into()
        }
        Form::Text(text) => text.as_str().into(),
        Form::List(items) => items.iter().map(reply_json).collect(),
        Form::Map(entries) => entries
            .iter()
            .map(|(key, value)| (key.as_str(), reply_json(value)))
            .collect(),
        Form::Unknown(unknown) if unknown.hole == Hole::TooLong => {
            let signature = unknown.arguments.first().and_then(Value::written);
            format!("{}{}", ChangeSet::TRUNCATED, signature.unwrap_or_default()).into()
        }
        _ => ChangeSet::AFTER_UPDATE.into(),
    }
}
