//! The only way from a value to text for people, so that no format can show a secret.

use std::fmt::{self, Write};

use super::{Form, Hole, Reference, Secrecy, Value};
use crate::words::text::shortened;

pub const MASK: &str = "****";
const MOST_SHOWN: usize = 100;

impl Value {
    /// The value with everything above `allowed` masked, cut after `most` characters.
    pub fn show(&self, allowed: Secrecy, most: usize) -> String {
        let mut writer = Writer {
            out: String::new(),
            allowed,
            most,
        };
        // The only error is the writer's own, when it has enough.
        _ = writer.value(self);
        match writer.out.len() <= most {
            true => writer.out,
            false => shortened(&writer.out, most).into_owned(),
        }
    }

    /// Whether a sentence can give the value itself.
    pub fn is_open(&self) -> bool {
        self.secrecy == Secrecy::Open
    }

    /// For a sentence: text in quotes, and "not set".
    pub fn quoted(&self) -> String {
        match self.form {
            Form::Text(_) | Form::Concat(_) if self.is_open() => format!("\"{self}\""),
            _ => self.to_string(),
        }
    }

    /// Both for a sentence. Of long ones that start alike, the part where they differ.
    pub fn contrasted_with(&self, other: &Self) -> [String; 2] {
        const MOST_SEARCHED: usize = 20_000;
        const CONTEXT: usize = 30;

        let [own, others] = [self, other].map(|value| value.show(Secrecy::Open, MOST_SEARCHED));
        let pairs = own.chars().zip(others.chars());
        let shared = pairs.take_while(|(a, b)| a == b).count();
        if shared + CONTEXT <= MOST_SHOWN || own == others {
            return [self, other].map(Self::quoted);
        }
        [own, others].map(|text| {
            let rest: String = text.chars().skip(shared - CONTEXT).collect();
            format!("...{}", shortened(&rest, 2 * CONTEXT))
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.show(Secrecy::Open, MOST_SHOWN))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.attribute {
            Some(attribute) => write!(out, "{}.{attribute}", self.resource),
            None => write!(out, "{}", self.resource),
        }
    }
}

struct Writer {
    out: String,
    allowed: Secrecy,
    most: usize,
}

impl Writer {
    fn value(&mut self, value: &Value) -> fmt::Result {
        const LONGEST_CHARACTER: usize = 4;

        if self.out.len() / LONGEST_CHARACTER > self.most {
            return Err(fmt::Error);
        }
        match &value.form {
            Form::Absent => self.out.write_str("not set"),
            Form::Reference(reference) => write!(self.out, "${{{reference}}}"),
            _ if value.secrecy > self.allowed => self.out.write_str(MASK),
            Form::Text(text) => self.out.write_str(&shortened(text, self.most + 1)),
            Form::Concat(parts) => parts.iter().try_for_each(|part| self.value(part)),
            Form::List(items) => {
                let items = items.iter().map(|item| ("", item));
                self.sequence("[", items, "]")
            }
            Form::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| (key.as_str(), value));
                self.sequence("{", entries, "}")
            }
            Form::Choice(choice) => self.sequence("${one of ", [("", &choice.cases)], "}"),
            // A digest tells a reader nothing, and may be that of secrets.
            Form::Unknown(unknown) if unknown.hole == Hole::LargeMapping => {
                write!(self.out, "${{{}}}", unknown.hole.name())
            }
            Form::Unknown(unknown) => {
                write!(self.out, "${{{}", unknown.hole.name())?;
                for argument in &unknown.arguments {
                    self.out.push(' ');
                    self.value(argument)?;
                }
                self.out.write_str("}")
            }
        }
    }

    fn sequence<'a>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = (&'a str, &'a Value)>,
        close: &str,
    ) -> fmt::Result {
        self.out.push_str(open);
        for (position, (key, item)) in items.into_iter().enumerate() {
            if position > 0 {
                self.out.push_str(", ");
            }
            if !key.is_empty() {
                write!(self.out, "{key}: ")?;
            }
            self.item(item)?;
        }
        self.out.write_str(close)
    }

    /// Inside a list or a map, text has quotes.
    fn item(&mut self, item: &Value) -> fmt::Result {
        match item.written() {
            Some(text) if item.secrecy <= self.allowed && self.out.len() / 4 <= self.most => {
                write!(self.out, "{:?}", shortened(text, self.most))
            }
            _ => self.value(item),
        }
    }
}
