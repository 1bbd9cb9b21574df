//! A picture as a Mermaid block. Labels keep only letters, digits and a little punctuation.

use std::fmt::Write;

use crate::report::picture::Node;
use crate::text::shortened;

pub fn flowchart(nodes: &[Node]) -> String {
    let mut out = String::new();
    let label = |text: &str| shortened(text, 40).replace(|c: char| !c.is_alphanumeric() && !" ./_-".contains(c), " ");
    _ = writeln!(out, "```mermaid\nflowchart LR");
    for (index, node) in nodes.iter().enumerate() {
        let caption = node.group.as_ref().map_or(node.class.to_owned(), |stack| format!("in stack {}", label(stack)));
        _ = writeln!(out, "  n{index}[\"{} ({caption})\"]", label(&node.label));
        if let Some(parent) = node.parent {
            _ = writeln!(out, "  n{parent} {} n{index}", if node.is_rename { "-. renamed .->" } else { "-->" });
        }
        if matches!(node.class, "replace" | "remove" | "may-replace" | "outside") {
            _ = writeln!(out, "  style n{index} fill:#ffe1de,stroke:#c4302b,color:#000");
        }
    }
    _ = writeln!(out, "```\n");
    out
}
