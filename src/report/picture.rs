//! The blast radius of one root cause as a small tree, for Mermaid and for SVG.

use foldhash::HashMap;

use super::{Change, DependentKind, Impact, StackReport};
use crate::text::count;

pub struct Node {
    pub label: String,
    /// An impact's name, or `cause`, `output`, `outside` or `more`.
    pub class: &'static str,
    pub parent: Option<usize>,
    pub depth: usize,
    /// Whether it is its parent under a new ID.
    pub is_rename: bool,
    /// The other stack that it is in.
    pub group: Option<String>,
    /// Its position among the stack's changes.
    pub change: Option<usize>,
}

/// Draws the pictures of one stack.
pub struct Painter<'a> {
    stack: &'a StackReport,
    positions: HashMap<&'a str, usize>,
    renamed: HashMap<&'a str, &'a str>,
    /// The changes that each root cause or change leads to directly.
    caused: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Painter<'a> {
    pub fn new(stack: &'a StackReport) -> Self {
        let renamed: HashMap<_, _> =
            stack.renames.iter().map(|rename| (rename.from.as_str(), rename.to.as_str())).collect();
        let successors: foldhash::HashSet<_> = renamed.values().collect();
        let mut caused: HashMap<&str, Vec<usize>> = HashMap::default();
        for (position, change) in
            stack.changes.iter().enumerate().filter(|(_, change)| !successors.contains(&change.id.as_str()))
        {
            let cause = change.through.as_ref().unwrap_or(&change.root);
            if *cause != change.id {
                caused.entry(cause).or_default().push(position);
            }
        }
        let positions =
            stack.changes.iter().enumerate().map(|(position, change)| (change.id.as_str(), position)).collect();
        Self { stack, positions, renamed, caused }
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    /// Parents come before their children. Routine branches, and what lies past `most` nodes, are folded into counts.
    pub fn picture(&self, root: &str, most: usize) -> Vec<Node> {
        const DEEPEST: usize = 5;
        let mut nodes = vec![self.node(root, None, 0)];
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            let (id, depth, is_leaf) =
                (node.label.clone(), node.depth + 1, node.is_rename || node.change.is_none() && next > 0);
            let children = if is_leaf { Vec::new() } else { self.children(&id, next, depth) };
            let room = if depth > DEEPEST { 0 } else { most.saturating_sub(nodes.len()).min(8) };
            let (kept, hidden) = (children.len().min(room), children.len().saturating_sub(room));
            nodes.extend(children.into_iter().take(kept));
            nodes.extend((hidden > 0).then(|| Node {
                class: "more",
                change: None,
                ..self.node(&format!("{hidden} more"), Some(next), depth)
            }));
            next += 1;
        }
        nodes
    }

    fn node(&self, label: &str, parent: Option<usize>, depth: usize) -> Node {
        let change = self.position(label);
        let class = change.map_or("cause", |position| self.stack.changes[position].impact.name());
        Node { label: label.to_owned(), class, parent, depth, is_rename: false, group: None, change }
    }

    fn children(&self, id: &str, parent: usize, depth: usize) -> Vec<Node> {
        let child = |label: &str| self.node(label, Some(parent), depth);
        let plain = |label: &str, class| Node { class, change: None, ..child(label) };
        let caused = self.caused.get(id).into_iter().flatten().map(|&position| &self.stack.changes[position]);
        let (updates, serious): (Vec<&Change>, Vec<&Change>) =
            caused.partition(|change| change.impact <= Impact::Update);
        let mut children =
            Vec::from_iter(self.renamed.get(id).map(|to| Node { is_rename: true, class: "add", ..child(to) }));
        children.extend(serious.iter().map(|change| child(&change.id)));
        let dependents = self.position(id).map_or(&[][..], |position| &self.stack.changes[position].dependents);
        let is_direct =
            |through: &Option<String>| through.as_ref().is_none_or(|through| self.position(through).is_none());
        for dependent in dependents.iter().filter(|dependent| is_direct(&dependent.through)) {
            let (stack, resource) = dependent.id.rsplit_once('/').unwrap_or((&dependent.id, "its resources"));
            children.extend(match dependent.kind {
                DependentKind::Resource => None,
                DependentKind::OtherStack => Some(Node { group: Some(stack.to_owned()), ..plain(resource, "outside") }),
                _ => Some(plain(
                    if dependent.kind == DependentKind::Export { &dependent.via } else { &dependent.id },
                    "output",
                )),
            });
        }
        match updates.len() {
            0..=3 => children.extend(updates.iter().map(|change| child(&change.id))),
            many => children.push(plain(&count(many, "resource"), "update")),
        }
        children
    }
}
