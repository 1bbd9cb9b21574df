//! A picture as a Mermaid block.

use crate::formats::picture::{Figure, FigureKind};
use crate::words::text::shortened;

pub fn flowchart(figures: &[Figure]) -> String {
    let mut out = String::from("```mermaid\nflowchart LR\n");
    for (index, figure) in figures.iter().enumerate() {
        let caption = match &figure.kind {
            FigureKind::Outside { stack } => format!("in stack {}", label(stack)),
            kind => kind.name().to_owned(),
        };
        out += &format!("  n{index}[\"{} ({caption})\"]\n", label(&figure.label));
        if let Some(parent) = figure.parent {
            let arrow = if figure.kind == FigureKind::Renamed {
                "-. renamed .->"
            } else {
                "-->"
            };
            out += &format!("  n{parent} {arrow} n{index}\n");
        }
        if is_alarming(&figure.kind) {
            out += &format!("  style n{index} fill:#ffe1de,stroke:#c4302b,color:#000\n");
        }
    }
    out + "```\n\n"
}

fn is_alarming(kind: &FigureKind) -> bool {
    match kind {
        FigureKind::Changed(impact) => impact.loses_old(),
        FigureKind::Outside { .. } => true,
        _ => false,
    }
}

/// Only letters, digits and a little punctuation, so that nothing in it is Mermaid's syntax.
fn label(text: &str) -> String {
    shortened(text, 40).replace(|c: char| !c.is_alphanumeric() && !" ./_-".contains(c), " ")
}
