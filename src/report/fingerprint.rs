//! Ties a finding to one specific change.
//!
//! Users store fingerprints in `cfnrisk.toml`, so what goes into one is part of that file's format. It has its own
//! encoding for that reason: the wording of reports can change without touching it.

use crate::analysis::{Analysis, Step};
use crate::rules::Draft;
use crate::template::{Form, Secrecy, Value, secrets};

pub fn fingerprint(analysis: &Analysis<'_>, draft: &Draft<'_>, trail: &[Step<'_>]) -> String {
    let mut hasher = Hasher(sha1_smol::Sha1::new());
    hasher.words(&[draft.rule.id, &draft.resource]);
    draft.evidence.iter().for_each(|value| hasher.value(value));
    // The resource's own step and the edit that started it.
    for &(change, edit) in trail.first().into_iter().chain(trail.last()) {
        hasher.words(&[
            change.id(),
            change.impact.name(),
            analysis.rename_of(change.id()).map_or("", |rename| &rename.to),
        ]);
        for edit in edit.into_iter().chain(change.deciding_edits().filter(|_| change.impact.replaces())) {
            edit.path.keys().for_each(|key| hasher.words(&[key]));
            hasher.value(&edit.before);
            hasher.value(&edit.after);
        }
        if let Some(fate) = analysis.fate(change) {
            hasher.words(&[&fate.value]);
        }
        if let (None, Some(old)) = (&change.new, &change.old) {
            hasher.value(&old.properties);
        }
    }
    hasher.0.digest().to_string()[..12].to_owned()
}

struct Hasher(sha1_smol::Sha1);

impl Hasher {
    fn words(&mut self, words: &[&str]) {
        for word in words {
            self.0.update(word.as_bytes());
            self.0.update(&[0]);
        }
    }

    /// Secrets stay out, since a hash of a short one can be guessed.
    fn value(&mut self, value: &Value) {
        value.walk(&mut |part| match &part.form {
            _ if part.secrecy == Secrecy::Secret || part.written().is_some_and(secrets::is_spelled_out) => {}
            Form::Text(text) => self.words(&[text]),
            Form::Map(entries) => entries.iter().for_each(|(key, _)| self.words(&[key])),
            Form::Reference(reference) => {
                self.words(&[&reference.resource, reference.attribute.as_deref().unwrap_or_default()])
            }
            _ => self.words(&[""]),
        });
    }
}
