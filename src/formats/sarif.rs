//! SARIF 2.1.0, for code-scanning views.

use serde_json::{Value as Json, json};

use crate::report::{Finding, Location, Report, RuleText, Severity, StackReport, rule_texts};
use crate::words::text::{self, url_path};

impl Report {
    /// The report as SARIF 2.1.0.
    pub fn to_sarif(&self) -> String {
        let rules: Vec<_> = rule_texts().map(rule).collect();
        let mut results = Vec::new();
        let mut notifications: Vec<_> = self
            .errors
            .iter()
            .map(|error| notification("error", error))
            .collect();
        for stack in &self.stacks {
            results.extend(stack.findings.iter().map(|finding| result(stack, finding)));
            for line in &stack.unknowns {
                notifications.push(notification("note", &format!("{}: {line}", stack.name)));
            }
        }

        text::json(&json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "cfnrisk",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules,
                } },
                "invocations": [{
                    "executionSuccessful": self.errors.is_empty(),
                    "toolExecutionNotifications": notifications,
                }],
                "results": results,
            }],
        }))
    }
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Stop => "error",
        Severity::Review => "warning",
        Severity::Note => "note",
    }
}

fn rule(rule: RuleText) -> Json {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.why },
        "help": { "text": rule.safe_way },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn notification(level: &str, text: &str) -> Json {
    json!({ "level": level, "message": message(text) })
}

/// In SARIF's plain text, brackets make a link and braces a placeholder.
fn message(text: &str) -> Json {
    let text = text
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result(stack: &StackReport, finding: &Finding) -> Json {
    let name = format!("{}/{}", stack.name, finding.resource);
    let mut place = json!({
        "logicalLocations": [{ "fullyQualifiedName": name, "kind": "resource" }],
    });
    if let Some(location) = &finding.location {
        place["physicalLocation"] = physical_location(location);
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

/// Code scanning wants a file for every result. For an old revision that is the same file today.
fn physical_location(location: &Location) -> Json {
    let (path, line) = match location.path() {
        Some(path) => (path, location.line),
        None => (
            location.file.rsplit(':').next().unwrap_or_default().into(),
            1,
        ),
    };
    json!({ "artifactLocation": { "uri": url_path(&path) }, "region": { "startLine": line } })
}
