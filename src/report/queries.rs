//! Making a report of its stacks, reading a stored one, and what formats ask of it.

use super::{Finding, Impact, Report, Severity, StackReport, Verdict};
use crate::rules::Rule;
use crate::words::text::{before_hash, json};
use crate::words::{Error, ErrorKind, Location, Result, RuleId, bail};

const VERSION: u32 = 1;

impl Report {
    pub(crate) fn new(mut stacks: Vec<StackReport>, errors: Vec<String>) -> Self {
        stacks.sort_by_key(|stack| (std::cmp::Reverse(stack.verdict), stack.tier));
        // A stack that could not be read never reads as a pass.
        let floor = if errors.is_empty() {
            Verdict::Pass
        } else {
            Verdict::Review
        };
        let verdict = stacks
            .iter()
            .map(|stack| stack.verdict)
            .fold(floor, Verdict::max);
        Self {
            version: VERSION,
            verdict,
            stacks,
            errors,
            remarks: Vec::new(),
            accept_command: None,
        }
    }

    /// Reads a report that `--format json` wrote. Messages call it `name`.
    pub fn from_json(name: &str, text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct ReportHead {
            version: u32,
        }

        let ReportHead { version } = parse(name, text)?;
        if version != VERSION {
            bail!(
                Version,
                "{name} is a report of version {version}, and this release reads version \
                 {VERSION}; upgrade cfnrisk"
            );
        }
        parse(name, text)
    }

    /// The report as `--format json` prints it.
    pub fn to_json(&self) -> String {
        json(self)
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.stacks.iter().flat_map(|stack| &stack.findings)
    }

    /// Whether nothing changes and nothing was found.
    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty()
            && self.remarks.is_empty()
            && self.stacks.iter().all(StackReport::is_empty)
    }
}

fn parse<T: serde::de::DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let message = format!("{name} is not a report; write one with --format json ({cause})");
        let location = Location {
            file: name.to_owned(),
            line: cause.line(),
        };
        Error::new(ErrorKind::Input, message).at(location)
    })
}

impl StackReport {
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.findings.is_empty() && self.exposures.is_empty()
    }

    /// A stack that leaves the project. Its changes are only what deleting it would do.
    pub(crate) fn is_left_as_it_is(&self) -> bool {
        let removes_all = self.changes.iter().all(|own| own.impact == Impact::Remove);
        self.outcome.is_none()
            && removes_all
            && self.findings.iter().any(|own| own.resource == self.name)
    }

    /// What people call a resource: its construct's path, or else its ID.
    pub(crate) fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.constructs.get(id).map_or(id, String::as_str)
    }

    /// What a name has in common with its twin in another environment. The CDK writes the stage
    /// and a hash of it into some, and that of the whole stack is empty.
    pub(crate) fn name_in_any_stage(&self, id: &str) -> String {
        if id == self.name {
            return String::new();
        }
        if self.constructs.is_empty() {
            return id.to_owned();
        }
        let stage = self.name.split_once('-').map_or("", |(stage, _)| stage);
        let words = self.name_of(id).split(|c: char| !c.is_alphanumeric());
        let stems =
            words.map(|word| before_hash(word).map_or(word.into(), |stem| stem.replace(stage, "")));
        stems.collect::<Vec<_>>().join(" ")
    }

    /// The findings, grouped by root cause.
    pub(crate) fn stories(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| a.root == b.root)
    }

    /// The findings that count toward the verdict.
    pub(crate) fn open_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.weight() > Severity::Note)
    }
}

impl Finding {
    /// The severity that counts toward the verdict.
    pub(crate) fn weight(&self) -> Severity {
        if self.acknowledged.is_some() {
            Severity::Note
        } else {
            self.severity
        }
    }

    /// "Orders will be interrupted". A report of an earlier release has only the message.
    pub(crate) fn headline_on(&self, subject: &str) -> String {
        match self.harm.as_str() {
            "" => self.message.clone(),
            harm => format!("{subject} {harm}"),
        }
    }

    pub(crate) fn is_accepted_by_this_change(&self) -> bool {
        self.acknowledged
            .as_ref()
            .is_some_and(|own| own.added_by_this_change)
    }

    pub(crate) fn is_failure(&self) -> bool {
        RuleId::ALL
            .iter()
            .any(|rule| rule.is_failure() && self.is_of(*rule))
    }

    pub(crate) fn is_of(&self, rule: RuleId) -> bool {
        self.rule == rule.name()
    }
}

/// What `explain`, the rule reference and SARIF say of a rule.
#[derive(serde::Serialize)]
pub struct RuleText {
    pub id: RuleId,
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    pub safe_way: &'static str,
}

impl From<RuleId> for RuleText {
    fn from(id: RuleId) -> Self {
        let Rule {
            severity,
            summary,
            why,
            safe_way,
            ..
        } = *Rule::of(id);
        Self {
            id,
            severity,
            summary,
            why,
            safe_way,
        }
    }
}

pub fn rule_texts() -> impl Iterator<Item = RuleText> {
    RuleId::ALL.iter().copied().map(RuleText::from)
}
