//! SARIF 2.1.0, for code-scanning views.

use serde_json::{Value as Json, json};

use super::{Finding, Report, Severity, StackReport};
use crate::rules;
use crate::text::url_path;

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Stop => "error",
        Severity::Review => "warning",
        Severity::Note => "note",
    }
}

impl Report {
    /// The report as SARIF 2.1.0.
    pub fn to_sarif(&self) -> String {
        let describe = |rule: &&rules::Rule| {
            json!({
                "id": rule.id,
                "shortDescription": { "text": rule.summary },
                "fullDescription": { "text": rule.why },
                "help": { "text": rule.safe_way },
                "defaultConfiguration": { "level": level(rule.severity) },
            })
        };
        let results: Vec<_> = self
            .stacks
            .iter()
            .flat_map(|stack| stack.findings.iter().map(move |finding| result(stack, finding)))
            .collect();
        let unknowns = self
            .stacks
            .iter()
            .flat_map(|stack| stack.unknowns.iter().map(|line| ("note", format!("{}: {line}", stack.name))));
        let notifications = self.errors.iter().map(|error| ("error", error.clone())).chain(unknowns);
        super::wording::json(&json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "cfnrisk",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules::ALL.iter().map(describe).collect::<Vec<_>>(),
                } },
                "invocations": [{
                    "executionSuccessful": self.errors.is_empty(),
                    "toolExecutionNotifications": notifications.map(|(level, text)| json!({ "level": level, "message": message(&text) })).collect::<Vec<_>>(),
                }],
                "results": results,
            }],
        }))
    }
}

/// In SARIF's plain text, brackets make a link and braces a placeholder.
fn message(text: &str) -> Json {
    json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}") })
}

fn result(stack: &StackReport, finding: &Finding) -> Json {
    let mut place = json!({ "logicalLocations": [{ "fullyQualifiedName": format!("{}/{}", stack.name, finding.resource), "kind": "resource" }] });
    if let Some(location) = &finding.location {
        // Code scanning wants a file for every result. For an old revision that is the same file today.
        let (path, line) = location.path().map_or_else(
            || (location.file.rsplit(':').next().unwrap_or_default().into(), 1),
            |path| (path, location.line),
        );
        place["physicalLocation"] =
            json!({ "artifactLocation": { "uri": url_path(&path) }, "region": { "startLine": line } });
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": message(&finding.in_full()),
        "locations": [place],
        "partialFingerprints": { "cfnrisk/v1": format!("{}/{}", stack.name, finding.fingerprint) },
    });
    if let Some(accepted) = &finding.acknowledged {
        result["suppressions"] = json!([{ "kind": "external", "justification": accepted.reason }]);
    }
    result
}
