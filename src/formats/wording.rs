//! Words that several formats share.

use std::borrow::Cow;

use crate::report::{
    AccessChange, AccessEffect, AccessEntry, Acknowledgement, Fate, Finding, Location, OldResource,
    Property, StackReport,
};
use crate::words::text::listed;

impl StackReport {
    /// The remarks on the stack, then those on its changes.
    pub(crate) fn all_remarks(&self) -> Vec<String> {
        let of_changes = self.changes.iter().flat_map(|change| {
            let remarks = change.remarks.iter();
            remarks.map(|remark| format!("{}: {remark}", change.id))
        });
        self.remarks.iter().cloned().chain(of_changes).collect()
    }
}

impl OldResource {
    pub(crate) fn coverage(&self) -> &'static str {
        match self.fate {
            Fate::Deleted => "not kept",
            Fate::Unknown => "unknown",
            Fate::Snapshotted => "snapshot",
            Fate::Retained => "retained",
        }
    }
}

impl Location {
    /// The path, if the template is a file of the work tree. Others are like `main:app.yaml`.
    pub(crate) fn path(&self) -> Option<Cow<'_, str>> {
        let path = self.file.trim_start_matches("./");
        if path.contains([':', '<']) || path.starts_with('/') {
            return None;
        }
        Some(if cfg!(windows) {
            path.replace('\\', "/").into()
        } else {
            path.into()
        })
    }
}

impl Finding {
    /// The labelled lines below the message.
    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        let lines = [
            (
                "where",
                (!self.environments.is_empty()).then(|| self.environments.join("; or ")),
            ),
            ("made by", self.generated_by.clone()),
            ("why", (!self.why.is_empty()).then(|| self.why.join(" => "))),
            (
                "error",
                self.aws_error.as_ref().map(|text| format!("\"{text}\"")),
            ),
            ("usage", self.usage.clone()),
            ("policy", self.policy.clone()),
            ("affects", self.hits.clone()),
        ];
        lines
            .into_iter()
            .filter_map(|(label, text)| Some((label, text?)))
            .collect()
    }

    /// The message, the details and the safe way as plain lines.
    pub(crate) fn in_full(&self) -> String {
        let mut text = self.message.clone();
        for (label, line) in self.details() {
            text += &format!("\n{label}: {line}");
        }
        text + "\nsafe way: " + &self.fix
    }

    pub(crate) fn acceptance(&self) -> Option<String> {
        let Acknowledgement {
            reason,
            added_by_this_change,
        } = self.acknowledged.as_ref()?;
        let by = if *added_by_this_change {
            " by this change itself"
        } else {
            ""
        };
        Some(format!("acknowledged{by}: {reason}"))
    }
}

impl Property {
    pub(super) fn short_causes(&self) -> &[String] {
        if self.follows.is_empty() {
            &self.caused_by
        } else {
            &self.follows
        }
    }

    pub(crate) fn in_words(&self) -> String {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) if before != after => {
                format!("{}: {before} -> {after}", self.path)
            }
            _ => self.path.clone(),
        }
    }
}

impl AccessEntry {
    /// "+", and "+ !" where a finding is about it.
    pub(crate) fn sign(&self) -> &'static str {
        match (self.change, self.flagged) {
            (AccessChange::Added, true) => "+ !",
            (AccessChange::Added, false) => "+",
            (AccessChange::Removed, true) => "- !",
            (AccessChange::Removed, false) => "-",
        }
    }

    /// "s3:GetObject and s3:PutObject, if aws:SourceArn ArnEquals Orders".
    pub(crate) fn rights(&self, most: usize) -> String {
        let mut words = listed(&self.what, most);
        if self.effect == AccessEffect::Deny {
            words.insert_str(0, "denied ");
        }
        if !self.conditions.is_empty() {
            words += &format!(" ({})", self.conditions.join("; "));
        }
        words
    }
}

/// "Access: 2 added, 1 removed".
pub fn access_totals<'r>(entries: impl IntoIterator<Item = &'r AccessEntry>) -> String {
    let (added, removed): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|own: &&AccessEntry| own.change == AccessChange::Added);
    format!("Access: {} added, {} removed", added.len(), removed.len())
}
