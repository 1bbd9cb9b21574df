//! The database as the binary holds it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use serde_json::json;

use super::database::{Database, Facts};
use super::overlay::Overlay;

/// Offsets into three buffers, since a table of references would need relocating at start-up.
pub fn write(database: &Database, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut all: Vec<_> = database
        .type_names()
        .map(|name| (name, database.with_inherited(name)))
        .collect();
    // The types with most rows are the most used. Side by side, they take few pages of memory.
    all.sort_by_key(|(_, facts)| Reverse(facts.tables.values().map(Vec::len).sum::<usize>()));

    let [mut names, mut schemas, mut overlays] = [const { Vec::new() }; 3];
    let mut offsets = BTreeMap::new();
    let mut id_prefixes = Vec::new();
    for (name, Facts { schema, tables }) in all {
        let overlay: Overlay = serde_json::from_value(json!(tables))?;
        let own = [
            append(&mut names, name.as_bytes()),
            append(&mut schemas, schema.as_bytes()),
            append(&mut overlays, &borsh::to_vec(&overlay)?),
        ];
        offsets.insert(name, own);
        id_prefixes.extend(overlay.id_prefix.into_iter().map(|row| (row.prefix, name)));
    }
    let offsets = Vec::from_iter(offsets.into_values());
    id_prefixes.sort();

    let types = offsets.len();
    let index = format!(
        "const TYPES: usize = {types};\n\
         static OFFSETS: [Offsets; TYPES] = {offsets:?};\n\
         static ID_PREFIXES: &[(&str, &str)] = &{id_prefixes:?};\n",
    );
    fs::write(folder.join("index.rs"), index)?;
    fs::write(folder.join("names.txt"), names)?;
    fs::write(folder.join("schemas.txt"), schemas)?;
    Ok(fs::write(folder.join("overlays.bin"), overlays)?)
}

/// Returns where the piece starts and ends.
fn append(buffer: &mut Vec<u8>, piece: &[u8]) -> [usize; 2] {
    let start = buffer.len();
    buffer.extend(piece);
    [start, buffer.len()]
}
