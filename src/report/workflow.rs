//! Annotations for GitHub Actions.

use super::{Finding, Report, Severity};
use crate::text::printable;

impl Report {
    /// One workflow command for each finding that counts.
    pub(crate) fn to_annotations(&self) -> String {
        let findings = self.stacks.iter().flat_map(|stack| &stack.findings);
        findings.filter(|finding| finding.weight() > Severity::Note).map(annotation).collect()
    }
}

fn annotation(finding: &Finding) -> String {
    let data =
        |text: &str| text.lines().map(|line| printable(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = finding
        .location
        .as_ref()
        .and_then(|location| Some(format!("file={},line={},", property(&location.path()?), location.line)));
    let command = if finding.severity == Severity::Stop { "error" } else { "warning" };
    let title = property(&format!("{}: {}", finding.rule, finding.resource));
    format!("::{command} {}title={title}::{}\n", place.unwrap_or_default(), data(&finding.in_full()))
}
