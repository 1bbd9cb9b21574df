//! The values that name production. They are always tried, since an edit can harm what only
//! production has, or only production switches on, without touching it.

use super::{Assignment, Guessable};
use crate::document::Node;
use crate::template::{Template, names_production};
use crate::words::distinct;

/// A parameter's name, and a value that the template holds ready for it.
type Offer<'t> = (&'t str, &'t str);

pub fn values(template: &Template, guessable: &Guessable) -> Vec<Assignment> {
    let root = template.root();
    let mut offers = Vec::new();
    for parameter in root.entries_of("Parameters") {
        let allowed = parameter.value.get("AllowedValues").map(Node::items);
        let texts = allowed.into_iter().flatten().filter_map(Node::text);
        offers.extend(texts.map(|text| (parameter.key.as_str(), text)));
    }
    for condition in root.entries_of("Conditions") {
        condition
            .value
            .walk(&mut |node| offers.extend(compared(node)));
    }
    if let Some(mappings) = root.get("Mappings") {
        root.walk(&mut |node| offers.extend(looked_up(node, mappings)));
    }

    let of_production = offers
        .into_iter()
        .filter(|(_, value)| names_production(value));
    distinct(of_production)
        .into_iter()
        .filter_map(|(name, value)| guessable.other_than_guessed(name, value))
        .collect()
}

fn compared(node: &Node) -> Option<Offer<'_>> {
    let [left, right] = arguments_of(node, "Fn::Equals") else {
        return None;
    };
    let parameter = left.text_of("Ref").or(right.text_of("Ref"));
    parameter.zip(left.text().or(right.text()))
}

fn looked_up<'t>(node: &'t Node, mappings: &'t Node) -> Vec<Offer<'t>> {
    let [name, top, second, ..] = arguments_of(node, "Fn::FindInMap") else {
        return Vec::new();
    };
    let rows = mappings.entries_of(name.text().unwrap_or_default());
    let mut offers = Vec::new();
    if let Some(parameter) = top.text_of("Ref") {
        offers.extend(rows.iter().map(|row| (parameter, row.key.as_str())));
    }
    if let Some(parameter) = second.text_of("Ref") {
        let cells = rows.iter().flat_map(|row| row.value.entries());
        offers.extend(cells.map(|cell| (parameter, cell.key.as_str())));
    }
    offers
}

fn arguments_of<'t>(node: &'t Node, function: &str) -> &'t [Node] {
    let call = node.call().filter(|(name, _)| *name == function);
    call.map_or(&[], |(_, arguments)| arguments.items())
}
