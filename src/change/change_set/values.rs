//! The values in a reply, where AWS's markers stand for what it does not show.

use smol_str::SmolStr;

use super::ChangeSet;
use crate::document::Document;
use crate::value::{Hole, MASK, Secrecy, Value, secrecy};

impl ChangeSet {
    pub(crate) const AFTER_UPDATE: &str = "{{changeSet:KNOWN_AFTER_APPLY}}";
    pub(crate) const TRUNCATED: &str = "(Truncated-Signature):";
}

/// A value or a context of a reply. Lists and maps come as JSON inside the string.
pub fn reply_value(text: &str) -> Value {
    if text.starts_with(['{', '['])
        && let Ok(document) = Document::from_text("", text)
    {
        return Value::of_data(&document.root, scalar);
    }
    secrecy::marked_text(scalar(text.into()))
}

fn scalar(text: SmolStr) -> Value {
    if text.contains(ChangeSet::AFTER_UPDATE) {
        Value::unknown(Hole::AfterUpdate, [])
    } else if let Some((_, signature)) = text.split_once(ChangeSet::TRUNCATED) {
        Value::unknown(
            Hole::TooLong,
            [Value::text(signature).concealed(Secrecy::Declared)],
        )
    } else if text.starts_with(MASK) {
        Value::text(text).concealed(Secrecy::Declared)
    } else {
        Value::text(text)
    }
}
