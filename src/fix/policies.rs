//! Adds the policies that keep data, and writes a stack policy that guards it.

use std::collections::BTreeSet;

use serde_json::json;

use super::edited::TextEdit;
use super::state::WrittenFile;
use super::{Hindrance, Patch, Proposal, State};
use crate::analysis::Policy;
use crate::document::{Entry, Node, Span};
use crate::pipeline::Task;
use crate::template::Resource;
use crate::words::text::json;
use crate::words::{Fate, LogicalId, RuleId, Severity};

/// Only for an audit. An update needs them deployed before it, which is a step of its own.
pub(super) fn add(state: &State) -> Proposal {
    let mut proposal = Proposal::default();
    if let Task::Update(_) = state.task {
        let mut findings = state.report.findings.iter();
        if findings
            .any(|finding| finding.weight() == Severity::Stop && finding.is_of(RuleId::DataLoss))
        {
            proposal.left.push("if the old resource is to go, a policy has to be deployed first; `--steps DIR` writes that step".into());
        }
        return proposal;
    }
    let rule = RuleId::Unprotected;
    let findings = state.report.findings.iter();
    let flagged =
        findings.filter(|finding| finding.is_of(rule) && finding.weight() >= Severity::Review);
    for resource in
        flagged.filter_map(|finding| state.old().resource(&finding.resource.as_str().into()))
    {
        let Resource { id, .. } = resource;
        let value = Policy::keeping_value(resource);
        let description = format!("set UpdateReplacePolicy and DeletionPolicy to {value} on {id}");
        match state
            .file_of(resource)
            .and_then(|file| file.policy_edits(resource))
        {
            Ok(edits) => proposal.patches.push(Patch {
                description,
                edits,
                rule,
                resources: vec![id.to_string()],
            }),
            Err(reason) => proposal
                .left
                .push(format!("{description} by hand: {reason}")),
        }
    }
    proposal
}

impl WrittenFile {
    fn policy_edits(&self, resource: &Resource) -> Result<Vec<TextEdit>, Hindrance> {
        let value = Policy::keeping_value(resource).name();
        if self.is_generated(resource) {
            return Err(format!(
                "the CDK generates this file; call applyRemovalPolicy(RemovalPolicy.{}) on {}",
                value.to_uppercase(),
                resource.construct_path().unwrap_or("the construct")
            ));
        }
        let body = self.declaration(resource)?;
        let kind = body.entry("Type").ok_or("it has no Type")?;
        self.check_unshared(&kind.value)?;

        let mut edits = Vec::new();
        for policy in Policy::BOTH {
            match body.entry(policy.name()) {
                Some(_) if policy.of(resource).fate > Fate::Unknown => {}
                Some(_) => {
                    return Err(format!(
                        "its {policy} is written out, so it is yours to change"
                    ));
                }
                None => edits.push(self.inserted_beside(kind, body, [policy.name(), value])),
            }
        }
        Ok(edits)
    }

    /// A new entry in the style of its neighbor.
    fn inserted_beside(&self, neighbor: &Entry, map: &Node, [key, value]: [&str; 2]) -> TextEdit {
        let text = self.text();
        let start = neighbor.key_span.start as usize;
        let indent = &text[self.template.source().line_start(start)..start];
        let line_end = self.line_end;
        let quote = if text[start..].starts_with('"') {
            "\""
        } else {
            ""
        };
        let entry = format!("{quote}{key}{quote}: {quote}{value}{quote}");

        let is_in_braces = text[map.span.start as usize..].starts_with('{');
        let (at, inserted) = if !is_in_braces {
            let end = end_of_line(text, neighbor.value.span.end as usize);
            (end, format!("{line_end}{indent}{entry}"))
        } else if indent.trim().is_empty() {
            (start, format!("{entry},{line_end}{indent}"))
        } else {
            (start, format!("{entry}, "))
        };
        self.edit(Span::of(at..at), inserted)
    }
}

fn end_of_line(text: &str, from: usize) -> usize {
    text[from..]
        .find(['\r', '\n'])
        .map_or(text.len(), |length| from + length)
}

/// A stack policy that allows everything but replacing or deleting the resources that hold data.
pub fn stack_policy(state: &State) -> String {
    let holders = state
        .report
        .exposures
        .iter()
        .filter(|exposure| exposure.holds.is_some());
    // A policy does not reach into a nested stack, so the nested stack itself is guarded.
    let ids = holders.map(|exposure| LogicalId::from(exposure.id.as_str()).outermost());
    let guarded: BTreeSet<_> = ids.map(|id| format!("LogicalResourceId/{id}")).collect();

    let mut statements = vec![json!({
        "Effect": "Allow",
        "Action": "Update:*",
        "Principal": "*",
        "Resource": "*",
    })];
    if !guarded.is_empty() {
        statements.push(json!({
            "Effect": "Deny",
            "Action": ["Update:Replace", "Update:Delete"],
            "Principal": "*",
            "Resource": guarded,
        }));
    }
    json(&json!({ "Statement": statements }))
}
