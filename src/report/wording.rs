//! Words and groupings that several formats share.

use std::borrow::Cow;

use foldhash::HashMap;

use super::*;
use crate::text::{count, listed, shortened};

/// Pretty JSON in which a CI runner finds no command.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("reports hold only strings, numbers and lists") + "\n";
    if text.contains("##") { text.replace("##", "#\\u0023") } else { text }
}

impl Verdict {
    /// `stop`, `review` or `pass`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Review => "review",
            Self::Stop => "stop",
        }
    }
}

impl Severity {
    /// `stop`, `review` or `note`.
    pub fn name(self) -> &'static str {
        if self == Self::Note { "note" } else { self.verdict().name() }
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Note => Verdict::Pass,
            Self::Review => Verdict::Review,
            Self::Stop => Verdict::Stop,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Review { "finding" } else { self.name() }
    }
}

impl Confidence {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

impl OldResource {
    pub(crate) fn coverage(&self) -> &'static str {
        match self.fate {
            Fate::Deleted => "not covered",
            Fate::Unknown => "unknown",
            Fate::Snapshotted => "covered: snapshot",
            Fate::Retained => "covered: retained",
        }
    }
}

impl Dependent {
    pub(crate) fn in_words(&self) -> String {
        let Self { id, via, .. } = self;
        let what = match self.kind {
            DependentKind::Resource => format!("{id} ({}: {via})", self.impact.name()),
            DependentKind::Output => format!("output {id}"),
            DependentKind::Export => format!("export {via}"),
            DependentKind::OtherStack => format!("{id} (another stack)"),
        };
        self.through
            .as_ref()
            .filter(|_| self.kind != DependentKind::OtherStack)
            .map_or_else(|| what.clone(), |through| format!("{through} => {what}"))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

impl Location {
    /// The path, if the template is a file of the work tree. Others have names such as `main:app.yaml`.
    pub(crate) fn path(&self) -> Option<Cow<'_, str>> {
        let path = self.file.trim_start_matches("./");
        (!path.contains([':', '<']) && !path.starts_with('/'))
            .then(|| if cfg!(windows) { path.replace('\\', "/").into() } else { path.into() })
    }
}

impl Finding {
    /// The severity that counts toward the verdict.
    pub(crate) fn weight(&self) -> Severity {
        if self.acknowledged.is_some() { Severity::Note } else { self.severity }
    }

    /// Tells the findings of one report apart.
    pub(crate) fn key(&self) -> String {
        format!("{}: {}", self.rule, self.message)
    }

    /// The labelled lines below the message.
    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        let why = (!self.why.is_empty()).then(|| self.why.join(" => "));
        let error = self.aws_error.as_ref().map(|text| format!("\"{text}\""));
        let lines = [
            ("in code", self.construct.clone()),
            ("why", why),
            ("error", error),
            ("policy", self.policy.clone()),
            ("hits", self.hits.clone()),
        ];
        lines.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    /// The message, the details and the safe way as plain lines.
    pub(crate) fn in_full(&self) -> String {
        let details: String = self.details().iter().map(|(label, text)| format!("\n{label}: {text}")).collect();
        format!("{}{details}\nsafe way: {}", self.message, self.fix)
    }

    pub(crate) fn acceptance(&self) -> Option<String> {
        let Acknowledgement { reason, added_by_this_change } = self.acknowledged.as_ref()?;
        Some(format!("acknowledged{}: {reason}", if *added_by_this_change { " by this change itself" } else { "" }))
    }
}

impl Property {
    pub(crate) fn in_words(&self) -> String {
        match self
            .before
            .as_ref()
            .zip(self.after.as_ref())
            .filter(|(before, after)| before != after && !before.starts_with("${not shown"))
        {
            Some((before, after)) => format!("{}: {before} -> {after}", self.path),
            None => self.path.clone(),
        }
    }
}

impl Exposure {
    pub(crate) fn worth(&self) -> String {
        listed(self.holds.iter().chain(&self.identity), 2)
    }

    pub(crate) fn triggers(&self) -> String {
        let parameters = self.replacing_parameters.iter().map(|name| format!("parameter {name}"));
        let resources = self.replacing_resources.iter().map(|id| format!("a new {id}"));
        listed(parameters.chain(resources).chain(self.replacing_properties.iter().cloned()), 4)
    }

    pub(crate) fn coverage(&self) -> Vec<String> {
        let policies =
            [format!("replace: {}", self.on_replacement.coverage()), format!("remove: {}", self.on_removal.coverage())];
        [&policies[..], &self.guards].concat()
    }

    pub(crate) fn reach(&self) -> String {
        listed(self.dependents.iter().map(|dependent| &dependent.id), 3)
    }
}

/// A change as a row of a table.
pub struct Row<'a> {
    pub change: &'a Change,
    pub cause: String,
    pub reach: String,
    pub coverage: &'static str,
}

impl Report {
    /// How many findings of a severity are not acknowledged.
    pub(crate) fn tally(&self, severity: Severity) -> usize {
        self.stacks.iter().flat_map(|stack| &stack.findings).filter(|finding| finding.weight() == severity).count()
    }

    pub(crate) fn headline(&self) -> String {
        match (&self.stacks[..], self.errors.len()) {
            ([], 0) => "no template changed".into(),
            ([], _) => "the update could not be analyzed".into(),
            ([stack], 0) => format!("{}: {}", stack.name, stack.summary),
            (stacks, errors) => {
                let unread = if errors > 0 { format!("; {errors} could not be read") } else { String::new() };
                format!(
                    "{}: {}, {} to review{unread}",
                    count(stacks.len(), "stack"),
                    count(self.tally(Severity::Stop), "stop"),
                    self.tally(Severity::Review)
                )
            }
        }
    }

    /// Whether nothing changes and nothing was found.
    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.stacks.iter().all(StackReport::is_empty)
    }
}

impl StackReport {
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.findings.is_empty() && self.exposures.is_empty()
    }

    /// The findings, grouped by root cause.
    pub(crate) fn stories(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| a.root == b.root)
    }

    pub(crate) fn rows<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Vec<Row<'a>> {
        let mut renamed = HashMap::default();
        for rename in &self.renames {
            renamed.insert(&rename.from, format!("renamed to {}", rename.to));
            renamed.insert(&rename.to, format!("renamed from {}", rename.from));
        }
        let row = |change| Row {
            change,
            cause: cause_of(change, renamed.get(&change.id)),
            reach: listed(change.dependents.iter().map(|dependent| &dependent.id), 3),
            coverage: change.old_resource.as_ref().map_or("", OldResource::coverage),
        };
        changes.into_iter().map(row).collect()
    }

    /// The remarks on the stack, then those on its changes.
    pub(crate) fn all_remarks(&self) -> Vec<String> {
        let on_changes = self
            .changes
            .iter()
            .flat_map(|change| change.remarks.iter().map(|remark| format!("{}: {remark}", change.id)));
        self.remarks.iter().cloned().chain(on_changes).collect()
    }

    /// The lines to paste into `cfnrisk.toml` to accept a finding.
    pub(crate) fn acknowledgement(&self, finding: &Finding) -> String {
        let quoted = |text: &str| serde_json::Value::from(&*crate::text::printable(text)).to_string();
        let (stack, resource) = (quoted(&self.name), quoted(&finding.resource));
        format!(
            "[[acknowledge]]\nstack = {stack}\nrule = {}\nresource = {resource}\nchange = {}\nreason = \"\"\n",
            quoted(&finding.rule),
            quoted(&finding.fingerprint)
        )
    }
}

fn cause_of(change: &Change, rename: Option<&String>) -> String {
    let is_deciding = |property: &&Property| {
        property.impact == change.impact && (change.through.is_none() || !property.caused_by.is_empty())
    };
    let deciding = change.properties.iter().filter(is_deciding);
    let paths: indexmap::IndexSet<_> = deciding.clone().map(|property| shortened(&property.path, 60)).collect();
    let causes = deciding.flat_map(|property| &property.caused_by).map(|cause| {
        cause
            .strip_prefix("resource ")
            .map_or(cause.as_str(), |reference| reference.split('.').next().unwrap_or_default())
    });
    let causes: indexmap::IndexSet<_> = causes.collect();
    let cause = match rename {
        Some(rename) => rename.clone(),
        None if paths.is_empty() => Some(change.root.clone()).filter(|root| *root != change.id).unwrap_or_default(),
        None if causes.is_empty() => listed(paths, 2),
        None => format!("{} (from {})", listed(paths, 2), listed(causes, 2)),
    };
    [Some(cause).filter(|cause| !cause.is_empty()), change.condition.clone()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}
