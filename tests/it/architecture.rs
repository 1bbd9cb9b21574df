//! Holds the source to the shape that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A layer imports only from lines above its own.
const LAYERS: &[&[&str]] = &[
    &["words"],
    &["document"],
    &["value"],
    &["behavior"],
    &["template"],
    &["change", "config"],
    &["analysis"],
    &["rules"],
    &["report"],
    &["pipeline"],
    &["formats", "fix"],
    &["sources", "forge"],
    &["cli"],
];

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The lines of code in a folder's Rust files, at any depth.
fn code_in(folder: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            lines.extend(code_in(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            lines.extend(code.map(str::to_owned));
        }
    }
    lines
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

/// What follows each `crate::`. A group or a name from the crate's root is no layer, and fails.
fn imports_of(layer: &str) -> BTreeSet<String> {
    let code = code_in(&source_folder().join(layer)).join("\n");
    assert!(
        !code.contains("super::super"),
        "{layer} climbs out of sight"
    );
    let names = code.split("crate::").skip(1).map(leading_name);
    names
        .filter(|name| *name != layer)
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_folder_is_a_layer() {
    let entries = fs::read_dir(source_folder()).unwrap();
    let found: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    let expected = LAYERS.concat().into_iter().chain(["lib.rs", "main.rs"]);
    assert_eq!(found, expected.map(Into::into).collect());
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    for (height, peers) in LAYERS.iter().enumerate() {
        let below = LAYERS[..height].concat();
        for layer in *peers {
            for import in imports_of(layer) {
                assert!(
                    below.contains(&import.as_str()),
                    "{layer} imports {import:?}"
                );
            }
        }
    }
}

#[test]
fn formats_see_only_the_report() {
    assert_eq!(Vec::from_iter(imports_of("formats")), ["report", "words"]);
}

#[test]
fn no_two_types_share_a_name() {
    let mut counts = BTreeMap::<String, usize>::new();
    for line in code_in(&source_folder()) {
        let mut words = line
            .split_whitespace()
            .skip_while(|word| word.starts_with("pub"));
        if let (Some("struct" | "enum" | "trait"), Some(name)) = (words.next(), words.next()) {
            *counts.entry(leading_name(name).to_owned()).or_default() += 1;
        }
    }
    assert!(counts.contains_key("Doubt"));
    // A macro's types have no name here.
    counts.retain(|name, count| *count > 1 && !name.is_empty());
    assert_eq!(counts, BTreeMap::new());
}
