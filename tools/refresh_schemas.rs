//! Prints `data/schemas.tsv` from a cfn-lint wheel and the npm package of the CDK's service spec.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::File;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::Value as Json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Targets = BTreeMap<String, BTreeSet<String>>;

fn main() -> Result<()> {
    let [wheel, package] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: refresh-schemas CFN_LINT.whl AWS_SERVICE_SPEC.tgz > data/schemas.tsv".into());
    };
    let spec = read_spec(package)?;
    let by = |collection: &str, key: &str| -> BTreeMap<&str, &Json> {
        let entities = spec["schema"][collection]["entities"].as_array().into_iter().flatten();
        entities.filter_map(|entity| Some((entity[key].as_str()?, entity))).collect()
    };
    let (resources, definitions) = (by("resource", "cloudFormationType"), by("typeDefinition", "$id"));
    for (name, schema) in read_schemas(wheel)? {
        let resource = resources.get(name.as_str()).copied().unwrap_or(&Json::Null);
        let mut targets = Targets::new();
        collect_targets(resource, "", &definitions, &mut targets);
        for line in cfnrisk::schema_facts(&schema, targets, resource["cfnRefIdentifier"][0].as_str()).lines() {
            println!("{name}\t{line}");
        }
    }
    Ok(())
}

/// The union of all regions' schemas.
fn read_schemas(wheel: &str) -> Result<BTreeMap<String, Json>> {
    const FOLDER: &str = "cfnlint/data/schemas";
    let mut wheel = zip::ZipArchive::new(File::open(wheel)?)?;
    let is_region = |name: &&str| {
        name.starts_with(&format!("{FOLDER}/providers/")) && name.ends_with(".json") && !name.ends_with("/sam.json")
    };
    let regions: Vec<String> = wheel.file_names().filter(is_region).map(str::to_owned).collect();
    let mut hashes: BTreeMap<String, String> = BTreeMap::new();
    for region in regions {
        hashes.append(&mut serde_json::from_reader(std::io::BufReader::new(wheel.by_name(&region)?))?);
    }
    let mut read = |hash| parse(wheel.by_name(&format!("{FOLDER}/resources/{hash}.json"))?);
    hashes.into_iter().map(|(name, hash)| Ok((name, read(hash)?))).collect()
}

fn read_spec(package: &str) -> Result<Json> {
    for entry in tar::Archive::new(GzDecoder::new(File::open(package)?)).entries()? {
        let entry = entry?;
        if entry.path()?.ends_with("db.json.gz") {
            return parse(GzDecoder::new(entry));
        }
    }
    Err("the package has no db.json.gz".into())
}

fn parse(mut reader: impl Read) -> Result<Json> {
    let mut text = String::new();
    reader.read_to_string(&mut text)?;
    Ok(serde_json::from_str(&text)?)
}

fn collect_targets(owner: &Json, prefix: &str, definitions: &BTreeMap<&str, &Json>, targets: &mut Targets) {
    for (name, property) in owner["properties"].as_object().into_iter().flatten() {
        let (path, kind) = match &property["type"] {
            list if list["type"] == "array" => (format!("{prefix}{name}/*"), &list["element"]),
            single => (format!("{prefix}{name}"), single),
        };
        for target in property["relationshipRefs"].as_array().into_iter().flatten() {
            targets.entry(path.clone()).or_default().extend(target["cloudFormationType"].as_str().map(str::to_owned));
        }
        // Definitions can contain themselves.
        if let Some(inner) = kind["reference"]["$ref"].as_str().and_then(|id| definitions.get(id))
            && path.matches('/').count() < 6
        {
            collect_targets(inner, &format!("{path}/"), definitions, targets);
        }
    }
}
