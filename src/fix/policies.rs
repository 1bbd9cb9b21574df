//! Adds the policies that keep data, and writes a stack policy that guards it.

use serde_json::json;

use super::{Fixer, Repair, State, TextEdit, check_unshared, declaration, is_generated};
use crate::analysis::{DELETION_POLICY, REPLACE_POLICY, policy_of};
use crate::document::Span;
use crate::report::{Fate, Severity, Source};
use crate::rules::keeping_policy;
use crate::template::Resource;

impl Fixer<'_> {
    /// In an update the deployed side gets them too, as a first step: only a deployed policy can be relied on.
    pub(super) fn add_policies(&mut self, state: &State) -> Vec<Repair> {
        let (update, is_audit) = (&state.update, state.update.source == Source::Audit);
        let (rule, severity) = if is_audit { ("unprotected", Severity::Review) } else { ("data-loss", Severity::Stop) };
        let mut repairs = Vec::new();
        for finding in
            state.report.findings.iter().filter(|finding| finding.rule == rule && finding.weight() >= severity)
        {
            let Some(old) = update.old.resources.get(finding.resource.as_str()) else { continue };
            let new_id = state
                .report
                .renames
                .iter()
                .find(|rename| rename.from == old.id)
                .map_or(old.id.as_str(), |rename| &rename.to);
            let sides = [Some(old), update.new.resources.get(new_id).filter(|_| !is_audit)];
            let description =
                format!("set UpdateReplacePolicy and DeletionPolicy to {} on {}", keeping_policy(old), old.id);
            match sides
                .into_iter()
                .flatten()
                .map(|resource| state.policy_edits(resource))
                .collect::<Result<Vec<_>, _>>()
            {
                Ok(edits) => repairs.push(Repair {
                    description,
                    edits: edits.concat(),
                    removes: vec![(rule, finding.resource.clone())],
                }),
                Err(reason) => self.left.push(format!("{description} by hand: {reason}")),
            }
        }
        repairs
    }
}

impl State {
    fn policy_edits(&self, resource: &Resource) -> Result<Vec<TextEdit>, String> {
        let (path, template) = self.template_of(resource)?;
        if is_generated(resource, &template) {
            let policy = keeping_policy(resource).to_uppercase();
            return Err(format!(
                "the CDK generates this file; call applyRemovalPolicy(RemovalPolicy.{policy}) on {}",
                resource.construct_path().unwrap_or("the construct")
            ));
        }
        let (source, body, value) =
            (&template.0.source, &declaration(&template, resource)?.value, keeping_policy(resource));
        let kind = body.entry("Type").ok_or("it has no Type")?;
        check_unshared(&template, &kind.value)?;
        let mut edits = Vec::new();
        for policy in [DELETION_POLICY, REPLACE_POLICY] {
            let (span, text) = match body.entry(policy) {
                Some(_) if policy_of(resource, policy).fate > Fate::Unknown => continue,
                Some(entry) => {
                    check_unshared(&template, &entry.value)?;
                    let written = entry.value.text().ok_or_else(|| format!("its {policy} is computed"))?;
                    (entry.value.span, source.text[entry.value.span.range()].replace(written, value))
                }
                None => {
                    let (key, after) = (kind.key_span.start as usize, kind.value.span.end as usize);
                    let indent = &source.text[source.line_start(key)..key];
                    let line_end = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
                    let quote = if source.text[key..].starts_with('"') { "\"" } else { "" };
                    let member = format!("{quote}{policy}{quote}: {quote}{value}{quote}");
                    let end_of_line =
                        after + source.text[after..].find(['\r', '\n']).unwrap_or(source.text.len() - after);
                    match (source.text[body.span.start as usize..].starts_with('{'), indent.trim().is_empty()) {
                        (false, _) => (Span::of(end_of_line..end_of_line), format!("{line_end}{indent}{member}")),
                        (true, true) => (Span::of(key..key), format!("{member},{line_end}{indent}")),
                        (true, false) => (Span::of(key..key), format!("{member}, ")),
                    }
                }
            };
            edits.push(TextEdit { path: path.clone(), span, text });
        }
        Ok(edits)
    }
}

/// A stack policy that allows everything but replacing or deleting the resources that hold data.
pub fn stack_policy(state: &State) -> String {
    let holders = state.report.exposures.iter().filter(|exposure| exposure.holds.is_some());
    // A policy does not reach into a nested stack, so the nested stack itself is guarded.
    let guarded: std::collections::BTreeSet<_> = holders
        .map(|exposure| format!("LogicalResourceId/{}", exposure.id.split('/').next().unwrap_or_default()))
        .collect();
    let allow = json!({ "Effect": "Allow", "Action": "Update:*", "Principal": "*", "Resource": "*" });
    let deny = (!guarded.is_empty()).then(|| json!({ "Effect": "Deny", "Action": ["Update:Replace", "Update:Delete"], "Principal": "*", "Resource": guarded }));
    crate::report::json(&json!({ "Statement": Vec::from_iter([allow].into_iter().chain(deny)) }))
}
