//! Lays a picture out in layers, causes on the left.

use crate::formats::picture::{Figure, FigureKind};
use crate::words::text::shortened;

const BOX_WIDTH: usize = 176;
const BOX_HEIGHT: usize = 42;
const COLUMN_WIDTH: usize = 216;
const ROW_HEIGHT: usize = 56;
const MARGIN: usize = 8;

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub boxes: Vec<DrawnBox>,
}

pub struct DrawnBox {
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

/// The top left corner of a box.
#[derive(Clone, Copy)]
struct Corner {
    x: usize,
    y: usize,
}

impl Drawing {
    pub fn of(figures: &[Figure]) -> Self {
        let corners = corners(figures);
        let boxes = (0..figures.len()).map(|index| DrawnBox::of(figures, &corners, index));
        let right = corners
            .iter()
            .map(|corner| corner.x)
            .max()
            .unwrap_or_default();
        let bottom = corners
            .iter()
            .map(|corner| corner.y)
            .max()
            .unwrap_or_default();
        Self {
            width: right + BOX_WIDTH + MARGIN,
            height: bottom + BOX_HEIGHT + MARGIN,
            boxes: boxes.collect(),
        }
    }
}

/// Each figure starts on its first child's row, and takes as many rows as it has leaves.
fn corners(figures: &[Figure]) -> Vec<Corner> {
    let mut leaves = vec![0; figures.len()];
    for (index, figure) in figures.iter().enumerate().rev() {
        leaves[index] = leaves[index].max(1);
        if let Some(parent) = figure.parent {
            leaves[parent] += leaves[index];
        }
    }

    let mut next_free_row = vec![0; figures.len()];
    let mut corners = Vec::new();
    for (index, figure) in figures.iter().enumerate() {
        let row = figure.parent.map_or(0, |parent| next_free_row[parent]);
        next_free_row[index] = row;
        if let Some(parent) = figure.parent {
            next_free_row[parent] += leaves[index];
        }
        corners.push(Corner {
            x: MARGIN + figure.depth * COLUMN_WIDTH,
            y: MARGIN + row * ROW_HEIGHT,
        });
    }
    corners
}

impl DrawnBox {
    fn of(figures: &[Figure], corners: &[Corner], index: usize) -> Self {
        let figure = &figures[index];
        let corner = corners[index];
        let caption = match &figure.kind {
            FigureKind::Outside { stack } => format!("in stack {}", shortened(stack, 16)),
            FigureKind::Renamed => "new ID (rename)".to_owned(),
            kind => kind.name().to_owned(),
        };
        Self {
            x: corner.x,
            y: corner.y,
            label: shortened(&figure.label, 20).into_owned(),
            title: figure.label.clone(),
            caption,
            class: figure.kind.name(),
            change: figure.change,
            edge: figure.parent.map(|parent| edge(corners[parent], corner)),
            is_rename: figure.kind == FigureKind::Renamed,
            frame: frame_height(figures, index),
        }
    }
}

/// A curve from the middle of one box's right side to the middle of the other's left.
fn edge(parent: Corner, child: Corner) -> String {
    let start = parent.x + BOX_WIDTH;
    let middle = (start + child.x) / 2;
    let [from, to] = [parent, child].map(|corner| corner.y + BOX_HEIGHT / 2);
    format!(
        "M{start} {from}C{middle} {from} {middle} {to} {} {to}",
        child.x
    )
}

fn frame_height(figures: &[Figure], index: usize) -> Option<usize> {
    let first = &figures[index];
    let continues_a_frame = figures[..index]
        .last()
        .is_some_and(|before| share_a_frame(before, first));
    let members = figures[index..]
        .iter()
        .take_while(|other| share_a_frame(first, other))
        .count();
    (members > 0 && !continues_a_frame).then(|| members * ROW_HEIGHT - 4)
}

fn share_a_frame(a: &Figure, b: &Figure) -> bool {
    matches!(a.kind, FigureKind::Outside { .. }) && a.kind == b.kind && a.parent == b.parent
}
