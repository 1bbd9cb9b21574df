//! The blast radius of one root cause as a small tree, for Mermaid and for SVG.

use foldhash::HashMap;

use super::{Change, Dependent, DependentKind, Impact, StackReport};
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
        while let Some(depth) = nodes.get(next).map(|node| node.depth + 1) {
            let children = self.children(&nodes, next);
            let room = if depth > DEEPEST { 0 } else { most.saturating_sub(nodes.len()).min(8) };
            let hidden = children.len().saturating_sub(room);
            nodes.extend(children.into_iter().take(room));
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

    fn children(&self, nodes: &[Node], parent: usize) -> Vec<Node> {
        let node = &nodes[parent];
        let child = |label: &str| self.node(label, Some(parent), node.depth + 1);
        let plain = |label: &str, class| Node { class, change: None, ..child(label) };
        let outsider = |dependent: &Dependent| {
            let (stack, resource) = dependent.id.rsplit_once('/').unwrap_or((&dependent.id, "its resources"));
            Node { group: Some(stack.to_owned()), ..plain(resource, "outside") }
        };
        let dependents =
            |node: &Node| node.change.map_or(&[][..], |position| &self.stack.changes[position].dependents).iter();
        if let ("output", Some(owner)) = (node.class, node.parent) {
            return dependents(&nodes[owner])
                .filter(|importer| importer.through.as_ref() == Some(&node.label))
                .map(outsider)
                .collect();
        }
        if parent > 0 && (node.is_rename || node.change.is_none()) {
            return Vec::new();
        }
        let caused =
            self.caused.get(node.label.as_str()).into_iter().flatten().map(|&position| &self.stack.changes[position]);
        let (updates, serious): (Vec<&Change>, Vec<&Change>) =
            caused.partition(|change| change.impact <= Impact::Update);
        let mut updates: indexmap::IndexSet<_> = updates.into_iter().map(|change| &change.id).collect();
        let mut children = Vec::from_iter(self.renamed.get(node.label.as_str()).map(|to| Node {
            is_rename: true,
            class: "add",
            ..child(to)
        }));
        children.extend(serious.iter().map(|change| child(&change.id)));
        for dependent in dependents(node).filter(|dependent| dependent.through.is_none()) {
            match dependent.kind {
                DependentKind::Resource => updates.extend(
                    (dependent.impact == Impact::Update && self.position(&dependent.id).is_some())
                        .then_some(&dependent.id),
                ),
                DependentKind::OtherStack => children.push(outsider(dependent)),
                DependentKind::Output | DependentKind::Export => children.push(plain(&dependent.id, "output")),
            }
        }
        match updates.len() {
            0..=3 => children.extend(updates.iter().map(|id| child(id))),
            many => children.push(plain(&count(many, "resource"), "update")),
        }
        children
    }
}
