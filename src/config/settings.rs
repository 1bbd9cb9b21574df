//! The configuration as it applies to one stack.

use std::collections::BTreeMap;

use wildmatch::WildMatch;

use super::{Acknowledge, Config};
use crate::report::{Acknowledgement, Finding, Severity};
use crate::template::Environment;

/// How to judge and report an update.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The project's configuration.
    pub config: Config,
    /// The configuration of a pull request's base revision. The stricter of the two applies.
    pub base_config: Option<Config>,
    /// Whether to give before and after for every property, environment variables and user data included.
    pub show_values: bool,
}

#[derive(Debug, Default)]
pub struct StackSettings {
    pub show_values: bool,
    /// One map for each configuration.
    severities: Vec<BTreeMap<String, Severity>>,
    protected: Vec<String>,
    data: BTreeMap<String, String>,
    /// Each with whether the base revision lacks it.
    acknowledgements: Vec<(Acknowledge, bool)>,
}

impl Settings {
    pub(crate) fn for_stack(&self, name: &str, environment: &Environment) -> StackSettings {
        let mut settings = StackSettings { show_values: self.show_values, ..StackSettings::default() };
        for config in self.base_config.iter().chain([&self.config]) {
            let own = || {
                config
                    .stacks
                    .iter()
                    .filter(|stack| stack.name == name && stack.environment().may_be_beside(environment))
            };
            let severities = config.severity.iter().chain(own().flat_map(|stack| &stack.severity));
            settings.severities.push(severities.map(|(rule, severity)| (rule.get_ref().clone(), *severity)).collect());
            settings.protected.extend(config.protected.iter().chain(own().flat_map(|stack| &stack.protected)).cloned());
            settings.data.extend(config.data.clone());
        }
        let is_new =
            |entry: &Acknowledge| self.base_config.as_ref().is_some_and(|base| !base.acknowledge.contains(entry));
        let own = self.config.acknowledge.iter().filter(|entry| entry.stack == name);
        settings.acknowledgements = own.map(|entry| (entry.clone(), is_new(entry))).collect();
        settings
    }
}

impl Acknowledge {
    fn covers(&self, finding: &Finding) -> bool {
        (self.rule.get_ref(), &self.resource, &self.change) == (&finding.rule, &finding.resource, &finding.fingerprint)
    }
}

impl StackSettings {
    pub fn holds(&self, kind: &str) -> Option<&str> {
        self.data.get(kind).map(String::as_str)
    }

    /// Whether a pattern names the logical ID or the type.
    pub fn is_protected(&self, id: &str, kind: &str) -> bool {
        self.protected
            .iter()
            .map(|pattern| WildMatch::new(pattern))
            .any(|pattern| pattern.matches(id) || pattern.matches(kind))
    }

    /// Applies severities and acknowledgements. Returns remarks on what matched nothing or was overruled.
    pub fn apply(&self, findings: &mut [Finding]) -> Vec<String> {
        let mut remarks = Vec::new();
        // A rule gives a note where the evidence shows no harm, and that stays a note.
        for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Note) {
            let wanted: Vec<_> =
                self.severities.iter().map(|set| set.get(&finding.rule).copied().unwrap_or(finding.severity)).collect();
            finding.severity = wanted.iter().copied().max().unwrap_or(finding.severity);
            if wanted.last().is_some_and(|own| *own < finding.severity) {
                remarks.push(format!(
                    "this change lowers the severity of {}; the base revision's applies until it is merged",
                    finding.rule
                ));
            }
        }
        for (entry, is_new) in &self.acknowledgements {
            let mut covered = findings.iter_mut().filter(|finding| entry.covers(finding)).peekable();
            if covered.peek().is_none() {
                let age = if *is_new { "new" } else { "stale" };
                remarks.push(format!(
                    "the {age} acknowledgement of {} on {} matches no finding",
                    entry.rule, entry.resource
                ));
            }
            covered.for_each(|finding| {
                finding.acknowledged =
                    Some(Acknowledgement { reason: entry.reason.get_ref().clone(), added_by_this_change: *is_new })
            });
        }
        remarks
    }
}
