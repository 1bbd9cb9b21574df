//! The only way from a value to text for people, so that no format can show a secret.

use std::fmt::{self, Write};

use super::secrets::{MASK, is_spelled_out};
use super::{Form, Reference, Secrecy, Value};
use crate::text::shortened;

impl Value {
    /// The value with everything above `allowed` masked, cut after `most` characters.
    pub fn show(&self, allowed: Secrecy, most: usize) -> String {
        let mut writer = Writer { out: String::new(), allowed, most };
        // The only error is the writer's own, when it has enough.
        let _ = writer.value(self, false);
        shortened(&writer.out, most).into_owned()
    }

    /// For a sentence: text in quotes, and "not set".
    pub fn quoted(&self) -> String {
        match (&self.form, self.to_string()) {
            (Form::Text(_) | Form::Concat(_), shown) if shown != MASK => format!("\"{shown}\""),
            (_, shown) => shown,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.show(Secrecy::Open, 100))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.attribute {
            Some(attribute) => write!(out, "{}.{attribute}", self.resource),
            None => out.write_str(&self.resource),
        }
    }
}

struct Writer {
    out: String,
    allowed: Secrecy,
    most: usize,
}

impl Writer {
    fn value(&mut self, value: &Value, inside: bool) -> fmt::Result {
        if self.out.len() / 4 > self.most {
            return Err(fmt::Error);
        }
        let hidden =
            value.secrecy > self.allowed || value.parts().iter().filter_map(Value::written).any(is_spelled_out);
        match &value.form {
            Form::Absent => self.out.write_str("not set"),
            Form::Reference(reference) => write!(self.out, "${{{reference}}}"),
            _ if hidden => self.out.write_str(MASK),
            Form::Text(text) if inside => write!(self.out, "{text:?}"),
            Form::Text(text) => self.out.write_str(text),
            Form::Concat(parts) => parts.iter().try_for_each(|part| self.value(part, false)),
            Form::List(items) => self.sequence("[", items.iter().map(|item| ("", item)), "]"),
            Form::Map(entries) => self.sequence("{", entries.iter().map(|(key, value)| (key.as_str(), value)), "}"),
            Form::Choice(choice) => self.sequence("${one of ", [("", &choice.cases)].into_iter(), "}"),
            Form::Unknown(unknown) => {
                write!(self.out, "${{{}", unknown.function)?;
                for argument in &unknown.arguments {
                    self.out.push(' ');
                    self.value(argument, false)?;
                }
                self.out.write_str("}")
            }
        }
    }

    fn sequence<'a>(
        &mut self,
        open: &str,
        items: impl Iterator<Item = (&'a str, &'a Value)>,
        close: &str,
    ) -> fmt::Result {
        self.out.push_str(open);
        for (position, (key, item)) in items.enumerate() {
            self.out.push_str(if position > 0 { ", " } else { "" });
            if !key.is_empty() {
                write!(self.out, "{key}: ")?;
            }
            self.value(item, true)?;
        }
        self.out.write_str(close)
    }
}
