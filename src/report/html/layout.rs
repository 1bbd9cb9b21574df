//! Lays a picture out in layers, causes on the left.

use crate::report::picture::Node;
use crate::text::shortened;

const BOX: (usize, usize) = (176, 42);
const PITCH: (usize, usize) = (216, 56);
const MARGIN: usize = 8;

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub boxes: Vec<Shape>,
}

pub struct Shape {
    pub x: usize,
    pub y: usize,
    pub label: String,
    pub title: String,
    pub caption: String,
    pub class: &'static str,
    pub change: Option<usize>,
    /// The SVG path from its parent.
    pub edge: Option<String>,
    pub is_rename: bool,
    /// The height of the frame around another stack's resources, on the first of them.
    pub frame: Option<usize>,
}

impl Drawing {
    pub fn of(nodes: &[Node]) -> Self {
        // Each node starts on its first child's row, and takes as many rows as it has leaves.
        let mut leaves = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            leaves[index] = leaves[index].max(1);
            node.parent.into_iter().for_each(|parent| leaves[parent] += leaves[index]);
        }
        let (mut rows, mut free) = (vec![0; nodes.len()], vec![0; nodes.len()]);
        for (index, node) in nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                (rows[index], free[index]) = (free[parent], free[parent]);
                free[parent] += leaves[index];
            }
        }
        let corner = |index: usize| (MARGIN + nodes[index].depth * PITCH.0, MARGIN + rows[index] * PITCH.1);
        let shape = |(index, node): (usize, &Node)| {
            let (x, y) = corner(index);
            let edge = node.parent.map(corner).map(|(left, top)| {
                let (start, middle, from, to) = (left + BOX.0, (left + BOX.0 + x) / 2, top + BOX.1 / 2, y + BOX.1 / 2);
                format!("M{start} {from}C{middle} {from} {middle} {to} {x} {to}")
            });
            let is_beside =
                |other: &&Node| node.group.is_some() && (&other.group, other.parent) == (&node.group, node.parent);
            let members = nodes[index..].iter().take_while(is_beside).count();
            let opens_group = members > 0 && !nodes[..index].last().is_some_and(|previous| is_beside(&previous));
            let caption = match &node.group {
                Some(stack) => format!("in stack {}", shortened(stack, 16)),
                None if node.is_rename => "new ID (rename)".to_owned(),
                None => node.class.to_owned(),
            };
            Shape {
                x,
                y,
                label: shortened(&node.label, 20).into_owned(),
                title: node.label.clone(),
                caption,
                class: node.class,
                change: node.change,
                edge,
                is_rename: node.is_rename,
                frame: opens_group.then(|| members * PITCH.1 - 4),
            }
        };
        let depth = nodes.iter().map(|node| node.depth).max().unwrap_or_default();
        Self {
            width: depth * PITCH.0 + BOX.0 + 2 * MARGIN,
            height: (leaves[0] - 1) * PITCH.1 + BOX.1 + 2 * MARGIN,
            boxes: nodes.iter().enumerate().map(shape).collect(),
        }
    }
}
