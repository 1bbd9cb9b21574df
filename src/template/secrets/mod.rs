//! Decides what is secret in a stack. Nothing after evaluation does.
//!
//! Names and text mark a value as it is made. From there the mark flows forward through every
//! function, and back to the parameters and mapping entries that feed it.

mod flow;
mod texts;

pub(super) use flow::{mark_alike, mark_private_inputs, unmarked_inputs};
pub use texts::Secrets;

use crate::behavior::Behavior;
use crate::document::{Entry, Node};
use crate::value::{Form, Secrecy, Value, secrecy};

pub(super) fn of_parameter(declared: &Entry) -> Secrecy {
    if declared.value.get("NoEcho").is_some_and(Node::is_true) {
        return Secrecy::Declared;
    }
    secrecy::of_parameter_name(&declared.key)
}

pub fn is_secret_parameter(declared: &Entry) -> bool {
    of_parameter(declared).is_secret()
}

/// Adds the marks that only the resource's type can give.
pub fn marked_properties(properties: Value, behavior: &Behavior) -> Value {
    if behavior.is_custom {
        return secrecy::marked_variables(&properties);
    }
    let paths = behavior.overlay.secret.iter().flat_map(|row| &row.paths);
    paths.fold(properties, |properties, path| marked_at(&properties, path))
}

fn marked_at(value: &Value, path: &str) -> Value {
    // Below a hole there is only the hole, which may be the secret itself.
    if path.is_empty() || value.is_hole() {
        return value.clone().concealed(Secrecy::Deduced);
    }
    let (segment, rest) = path.split_once('/').unwrap_or((path, ""));
    match value.form {
        Form::List(_) => value.map_children(|item| marked_at(item, rest)),
        _ => value.map_entries(|key, inner| {
            if key == segment {
                marked_at(inner, rest)
            } else {
                inner.clone()
            }
        }),
    }
}
