//! Groups `data/` by resource type, so that the binary finds a type by binary search and parses only that one.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Rows by the name of their table.
type Tables = BTreeMap<String, Vec<toml::Table>>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut types: BTreeMap<String, (String, Tables)> = BTreeMap::new();
    for line in fs::read_to_string("data/schemas.tsv")?.lines() {
        let (name, fact) = line.split_once('\t').ok_or("a line of data/schemas.tsv has no tab")?;
        writeln!(types.entry(name.into()).or_default().0, "{fact}")?;
    }
    let mut files =
        fs::read_dir("data/overlay")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    for file in files {
        let tables: Tables =
            toml::from_str(&fs::read_to_string(&file)?).map_err(|error| format!("{}: {error}", file.display()))?;
        for (table, mut row) in
            tables.into_iter().flat_map(|(table, rows)| rows.into_iter().map(move |row| (table.clone(), row)))
        {
            let names: Vec<String> =
                row.remove("types").ok_or_else(|| format!("a row of {table} has no types"))?.try_into()?;
            for name in names {
                types.entry(name).or_default().1.entry(table.clone()).or_default().push(row.clone());
            }
        }
    }
    let custom = types.get("AWS::CloudFormation::CustomResource").cloned().unwrap_or_default();
    let (mut names, mut facts, mut offsets) = (String::new(), String::new(), Vec::new());
    for (name, (mut schema, mut tables)) in types {
        if name.starts_with("Custom::") {
            schema.clone_from(&custom.0);
            custom.1.iter().for_each(|(table, rows)| tables.entry(table.clone()).or_default().extend_from_slice(rows));
        }
        offsets.push([names.len(), facts.len(), facts.len() + schema.len()]);
        names += &(name + "\n");
        facts += &(schema + &serde_json::to_string(&tables)?);
    }
    offsets.push([names.len(), facts.len(), facts.len()]);
    let code = format!(
        "const TYPES: usize = {};\nstatic NAMES: &str = {names:?};\nstatic FACTS: &str = {facts:?};\n\
         /// Where each type's name, schema and overlay start.\nstatic OFFSETS: [[u32; 3]; TYPES + 1] = {offsets:?};\n",
        offsets.len() - 1
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("database.rs"), code)?)
}
