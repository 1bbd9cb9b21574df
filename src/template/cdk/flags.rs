//! The feature flags that an app sets, as its manifest reports them.

use std::collections::BTreeMap;

use crate::document::Node;

const REPORT: &str = "aws-cdk-lib/feature-flag-report";

/// Each with its value as JSON.
#[derive(Debug)]
pub struct FeatureFlags(BTreeMap<String, String>);

impl FeatureFlags {
    /// Older releases write no report.
    pub fn of_manifest(manifest: &Node) -> Option<Self> {
        let report = manifest.get("artifacts")?.get(REPORT)?.get("properties")?;
        let flags = report.entries_of("flags").iter();
        let set = flags.filter_map(|flag| {
            Some((flag.key.to_string(), flag.value.get("userValue")?.to_json()))
        });
        Some(Self(set.collect()))
    }

    pub fn changed_since<'f>(&'f self, old: &'f Self) -> Vec<&'f str> {
        let names = self
            .0
            .keys()
            .chain(old.0.keys().filter(|name| !self.0.contains_key(*name)));
        let changed = names.filter(|name| self.0.get(*name) != old.0.get(*name));
        changed.map(String::as_str).collect()
    }
}
