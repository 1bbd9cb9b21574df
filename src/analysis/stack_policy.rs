//! Evaluates a stack policy. What no statement allows is denied, and Deny beats Allow.

use std::fmt;

use wildmatch::WildMatch;

use crate::document::{Document, Node};
use crate::template::Resource;

pub struct StackPolicy {
    statements: Node,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UpdateAction {
    Modify,
    Replace,
    Delete,
}

impl StackPolicy {
    pub fn parse(body: &str) -> Option<Self> {
        let document = Document::from_text("", body).ok()?;
        Some(Self {
            statements: document.root.get("Statement")?.clone(),
        })
    }

    pub fn denies(&self, action: UpdateAction, resource: &Resource) -> bool {
        // A policy does not reach into nested stacks.
        if resource.id.is_nested() {
            return false;
        }
        let statements = self.statements.one_or_many().iter();
        let applying = statements.filter(|statement| applies(statement, action, resource));
        let effects: Vec<_> = applying
            .filter_map(|statement| statement.text_of("Effect"))
            .collect();
        effects.contains(&"Deny") || !effects.contains(&"Allow")
    }
}

fn applies(statement: &Node, action: UpdateAction, resource: &Resource) -> bool {
    let operators = statement.entries_of("Condition").iter();
    let mut types = operators.filter_map(|operator| operator.value.get("ResourceType"));
    covers(statement, "Action", &action.to_string())
        && covers(
            statement,
            "Resource",
            &format!("LogicalResourceId/{}", resource.id),
        )
        && types.all(|patterns| matches(patterns, &resource.kind))
}

fn covers(statement: &Node, key: &str, name: &str) -> bool {
    match (statement.get(key), statement.get(&format!("Not{key}"))) {
        (Some(patterns), _) => matches(patterns, name),
        (None, excluded) => excluded.is_none_or(|patterns| !matches(patterns, name)),
    }
}

fn matches(patterns: &Node, name: &str) -> bool {
    let mut patterns = patterns.one_or_many().iter().filter_map(Node::text);
    patterns.any(|pattern| WildMatch::new(pattern).matches(name))
}

impl fmt::Display for UpdateAction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Modify => "Update:Modify",
            Self::Replace => "Update:Replace",
            Self::Delete => "Update:Delete",
        })
    }
}
