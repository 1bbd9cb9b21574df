//! Evaluates a stack policy. What no statement allows is denied, and Deny beats Allow.

use wildmatch::WildMatch;

use crate::document::{Document, Node};
use crate::template::Resource;

pub struct StackPolicy(Node);

impl StackPolicy {
    pub fn parse(body: &str) -> Option<Self> {
        Document::from_text("", body).ok()?.root.get("Statement").cloned().map(Self)
    }

    /// `action` is `Update:Modify`, `Update:Replace` or `Update:Delete`. A policy does not reach into nested stacks.
    pub fn denies(&self, action: &str, resource: &Resource) -> bool {
        let target = format!("LogicalResourceId/{}", resource.id);
        let applies = |statement: &&Node| {
            let mut conditions =
                statement.entries_of("Condition").iter().filter_map(|operator| operator.value.get("ResourceType"));
            covers(statement, "Action", action)
                && covers(statement, "Resource", &target)
                && conditions.all(|kinds| matches(kinds, &resource.kind))
        };
        let effects: Vec<_> =
            self.0.one_or_many().iter().filter(applies).filter_map(|statement| statement.text_of("Effect")).collect();
        resource.parent().is_none() && (effects.contains(&"Deny") || !effects.contains(&"Allow"))
    }
}

fn covers(statement: &Node, key: &str, name: &str) -> bool {
    match (statement.get(key), statement.get(&format!("Not{key}"))) {
        (Some(patterns), _) => matches(patterns, name),
        (None, excluded) => excluded.is_none_or(|patterns| !matches(patterns, name)),
    }
}

fn matches(patterns: &Node, name: &str) -> bool {
    patterns.one_or_many().iter().filter_map(Node::text).any(|pattern| WildMatch::new(pattern).matches(name))
}
