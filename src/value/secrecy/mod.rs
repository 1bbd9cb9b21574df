//! Which values must not be shown. A value is marked as it is made, and carries its mark from
//! then on.

mod names;
mod spelled_out;

use smol_str::SmolStr;

pub use names::{of_name, of_parameter_name, of_variable_name};
pub use spelled_out::{names_credential, spells_out_credential};

use super::{Form, Value};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Open,
    /// Environment variables and user data, which `--show-values` shows.
    Private,
    /// Never shown: its use, its type or its text gives it away as a secret.
    Deduced,
    /// Never shown: `NoEcho` or its name says that it is a secret.
    ///
    /// Stored fingerprints leave out exactly these, so a new way to find secrets gives `Deduced`.
    Declared,
}

impl Secrecy {
    pub fn is_secret(self) -> bool {
        self >= Self::Deduced
    }

    /// The secrecy that passes to a value which stands for the same thing.
    pub fn passed_on(self) -> Self {
        self.min(Self::Deduced)
    }
}

/// In `{Name: DB_PASSWORD, Value: ...}` the name says what the value is.
const LABELS: [&str; 6] = [
    "Name",
    "Key",
    "ParameterKey",
    "OptionName",
    "HeaderName",
    "name",
];
const LABELLED: [&str; 4] = ["Value", "ParameterValue", "HeaderValue", "value"];

/// The secrecy of a map's entry. `sibling` looks up the text of another entry.
pub fn of_entry<'a>(key: &str, sibling: impl Fn(&str) -> Option<&'a str>) -> Secrecy {
    let own = of_name(key);
    if !LABELLED.contains(&key) {
        return own;
    }
    let by_label = LABELS.into_iter().filter_map(sibling).map(of_variable_name);
    by_label
        .filter(|secrecy| secrecy.is_secret())
        .fold(own, Secrecy::max)
}

/// The secrecy of the item after this one in a list, as in `["--password", "..."]`.
pub fn after_item(item: Option<&str>) -> Secrecy {
    match item {
        Some(flag) if flag.starts_with('-') && of_name(flag).is_secret() => Secrecy::Declared,
        _ => Secrecy::Open,
    }
}

/// A map whose entries are marked by what their names say.
pub fn marked_map(mut entries: Vec<(SmolStr, Value)>) -> Value {
    for index in 0..entries.len() {
        let secrecy = of_entry(&entries[index].0, |label| text_at(&entries, label));
        let value = &mut entries[index].1;
        match secrecy {
            Secrecy::Open => {}
            // The keys below an environment are the user's own names.
            Secrecy::Private => *value = marked_variables(value).concealed(secrecy),
            _ => *value = std::mem::take(value).concealed(secrecy),
        }
    }
    Value::map(entries)
}

fn text_at<'a>(entries: &'a [(SmolStr, Value)], key: &str) -> Option<&'a str> {
    let (_, value) = entries.iter().find(|(other, _)| other == key)?;
    value.written()
}

/// Marks a value whose keys the user has named, where `StripeKey` is a secret.
pub fn marked_variables(value: &Value) -> Value {
    match value.form {
        _ if !value.any(&has_unmarked_variable) => value.clone(),
        Form::Map(_) => value
            .map_entries(|name, inner| marked_variables(inner).concealed(of_variable_name(name))),
        _ => value.map_children(marked_variables),
    }
}

fn has_unmarked_variable(value: &Value) -> bool {
    let mut variables = value.entries().iter();
    variables.any(|(name, inner)| of_variable_name(name) > inner.secrecy())
}

pub fn marked_list(mut items: Vec<Value>) -> Value {
    for index in 1..items.len() {
        let secrecy = after_item(items[index - 1].written());
        if secrecy > Secrecy::Open {
            items[index] = std::mem::take(&mut items[index]).concealed(secrecy);
        }
    }
    Value::list(items)
}

/// Marks text that spells a credential out, whatever its holes turn out to be.
pub fn marked_text(value: Value) -> Value {
    let is_credential = match &value.form {
        Form::Text(text) => spells_out_credential(text),
        Form::Concat(parts) => {
            let pieces = parts.iter().map(|part| part.written().unwrap_or("x"));
            spells_out_credential(&pieces.collect::<String>())
        }
        _ => false,
    };
    if is_credential {
        value.concealed(Secrecy::Deduced)
    } else {
        value
    }
}

/// Marks each part of `value` as its counterpart in `other` is marked.
///
/// What has only now become a secret was one before too, and the other way round.
pub fn marked_like(value: &Value, other: &Value) -> Value {
    if other.secrecy_inside().passed_on() <= value.secrecy() {
        return value.clone();
    }
    let marked = match (&value.form, &other.form) {
        (Form::Map(_), Form::Map(_)) => {
            value.map_entries(|key, own| marked_like(own, other.get(key)))
        }
        (Form::List(own), Form::List(others)) if own.len() == others.len() => {
            let mut others = others.iter();
            value.map_children(|item| marked_like(item, others.next().unwrap_or(Value::absent())))
        }
        _ => value.clone(),
    };
    marked.concealed(other.secrecy().passed_on())
}
