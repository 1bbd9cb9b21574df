//! Ties a finding to one specific change.
//!
//! Users store fingerprints in `cfnrisk.toml`, so what goes into one is part of that file's
//! format. It has its own encoding for that reason: reports can be reworded without touching it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Hop, Pairing};
use crate::report::Finding;
use crate::rules::Draft;
use crate::value::{Form, Secrecy, Value, secrecy};
use crate::words::RuleId;

pub struct Fingerprinted<'s, 'a> {
    pub draft: &'s Draft<'a>,
    /// Absent in an audit.
    pub analysis: Option<&'s Analysis<'a>>,
    /// The resource's deciding values with the guessed parameters left open.
    pub open_values: Option<&'s Vec<Value>>,
}

impl<'s, 'a> Fingerprinted<'s, 'a> {
    pub fn of(draft: &'s Draft<'a>, analysis: Option<&'s Analysis<'a>>) -> Self {
        Self {
            draft,
            analysis,
            open_values: None,
        }
    }

    /// Secrets stay out, since the hash of a short one can be guessed.
    pub fn fingerprint(&self) -> String {
        self.leaving_out(|part| {
            is_declared_secret(part) || part.written().is_some() && part.secrecy().is_secret()
        })
    }

    /// Whether a stored fingerprint is this finding's in one of version 1's other forms: with the
    /// secrets that only their use gives away, or, for a loss under other parameter values, of the
    /// open values alone. Those are only compared, and never shown.
    pub fn had(&self, stored: &str) -> bool {
        let is_loss_elsewhere =
            self.draft.rule == RuleId::DataLoss && !self.draft.environments.is_empty();
        let open_values = self.open_values.filter(|_| is_loss_elsewhere);
        self.leaving_out(is_declared_secret) == stored
            || open_values
                .is_some_and(|values| self.hasher(values, is_declared_secret).finish() == stored)
    }

    fn hasher(&self, evidence: &[Value], is_left_out: fn(&Value) -> bool) -> FingerprintHasher {
        let mut hasher = FingerprintHasher {
            sha1: sha1_smol::Sha1::new(),
            is_left_out,
        };
        hasher.word(self.draft.rule.name());
        hasher.word(self.draft.id.as_str());
        evidence.iter().for_each(|value| hasher.value(value));
        hasher
    }

    fn leaving_out(&self, is_left_out: fn(&Value) -> bool) -> String {
        let Self {
            draft, analysis, ..
        } = *self;
        let mut hasher = self.hasher(&draft.evidence, is_left_out);
        if let Some((analysis, change)) = analysis.zip(draft.change) {
            // The resource's own step, and the edit that started it.
            let trail = analysis.trail(change, draft.edit);
            hasher.hop(trail.first, analysis);
            hasher.hop(trail.last(), analysis);
        }
        hasher.finish()
    }
}

fn is_declared_secret(part: &Value) -> bool {
    match part.secrecy() {
        Secrecy::Declared => true,
        Secrecy::Deduced => part.written().is_some_and(secrecy::names_credential),
        Secrecy::Open | Secrecy::Private => false,
    }
}

struct FingerprintHasher {
    sha1: sha1_smol::Sha1,
    is_left_out: fn(&Value) -> bool,
}

impl FingerprintHasher {
    fn finish(self) -> String {
        self.sha1.digest().to_string()[..12].to_owned()
    }

    fn word(&mut self, word: &str) {
        self.sha1.update(word.as_bytes());
        self.sha1.update(&[0]);
    }

    fn hop<'a>(&mut self, Hop { change, edit }: Hop<'a>, analysis: &Analysis<'a>) {
        let rename = analysis.renames.of(change.id());
        self.word(change.id().as_str());
        self.word(change.impact.name());
        self.word(&rename.map(Pairing::destination).unwrap_or_default());

        let replacing = change.deciding_edits().filter(|_| change.impact.replaces());
        for edit in edit.into_iter().chain(replacing) {
            edit.path.keys().for_each(|key| self.word(key));
            self.value(&edit.before);
            self.value(&edit.after);
        }
        if let Some(coverage) = analysis.coverage(change) {
            self.word(&coverage.setting.to_string());
        }
        if let (Some(old), None) = (&change.old, &change.new) {
            self.value(&old.properties);
        }
    }

    fn value(&mut self, value: &Value) {
        value.walk(&mut |part| match &part.form {
            _ if (self.is_left_out)(part) => {}
            Form::Text(text) => self.word(text),
            Form::Map(entries) => entries.iter().for_each(|(key, _)| self.word(key)),
            Form::Reference(reference) => {
                self.word(reference.resource.as_str());
                self.word(reference.attribute.as_deref().unwrap_or_default());
            }
            _ => self.word(""),
        });
    }
}

/// The fingerprints that a saved review's findings had before its values were masked.
#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RecordedFingerprints(BTreeMap<String, String>);

impl RecordedFingerprints {
    pub(crate) fn of<'f>(findings: impl Iterator<Item = &'f Finding>) -> Self {
        let mut keys = FindingKeys::default();
        Self(
            findings
                .map(|finding| (keys.next(finding), finding.fingerprint.clone()))
                .collect(),
        )
    }

    pub(super) fn restore(&self, findings: &mut [Finding]) {
        if self.0.is_empty() {
            return;
        }
        let mut keys = FindingKeys::default();
        for finding in findings {
            // A file may also have a finding under its words.
            let in_words = format!("{}: {}", finding.rule, finding.message);
            if let Some(recorded) = self.0.get(&keys.next(finding)).or(self.0.get(&in_words)) {
                finding.fingerprint.clone_from(recorded);
            }
        }
    }
}

/// Tells findings apart by what does not depend on their wording.
#[derive(Default)]
struct FindingKeys(HashMap<String, usize>);

impl FindingKeys {
    fn next(&mut self, finding: &Finding) -> String {
        let key = format!("{} {} {}", finding.rule, finding.resource, finding.root);
        let repeats = self.0.entry(key.clone()).or_default();
        *repeats += 1;
        format!("{key} {repeats}")
    }
}
