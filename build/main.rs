//! Checks `data/` and groups it by resource type, so that the binary finds a type by binary search
//! and parses only that one.

mod check;
mod database;
mod layout;
#[allow(
    dead_code,
    reason = "the build reads the rows only to check and pack them"
)]
#[path = "../src/behavior/overlay/mod.rs"]
mod overlay;
mod roles;
mod shapes;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use database::Database;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=data");
    // The loader would spend a fifth of a small run on moving the AWS SDK's tables into place.
    if is_for_dynamic_glibc() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn is_for_dynamic_glibc() -> bool {
    let has = |name, word| env::var(name).is_ok_and(|value| value.contains(word));
    has("TARGET", "linux-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static")
}

fn build() -> Result<(), Box<dyn Error>> {
    let schemas = fs::read_to_string("data/schemas.tsv")?;
    let conditions = fs::read_to_string("data/conditions.toml")?;
    let mut database = Database::new(&schemas, &conditions)?;

    let entries = fs::read_dir("data/overlay")?;
    let mut files = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    for file in files {
        let added = database.add_rows(&fs::read_to_string(&file)?);
        added.map_err(|error| format!("{}: {error}", file.display()))?;
    }

    let roles = database.add_roles(&fs::read_to_string("data/roles.tsv")?);
    roles.map_err(|error| format!("data/roles.tsv: {error}"))?;

    database.add_no_refactor(&fs::read_to_string("data/no_refactor.txt")?);
    database.add_delete_errors();

    // JSON is read ten times as fast, which a small run notices.
    let iam: toml::Table = toml::from_str(&fs::read_to_string("data/iam.toml")?)?;
    let target = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(target.join("iam.json"), serde_json::to_string(&iam)?)?;
    layout::write(&database, &target)
}
