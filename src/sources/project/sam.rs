//! The stacks that a project's samconfig files deploy.

use std::path::{Path, PathBuf};

use super::scan::has_ending;
use crate::document::{Document, Files, normalized};
use crate::template::{
    DEFAULT_ENVIRONMENT, Environment, Parameters, SamEnvironment, names_production,
};
use crate::words::{OrderedMap, Result};

const ENDINGS: [&str; 3] = ["toml", "yaml", "yml"];

/// One environment of a samconfig.
pub struct SamStack {
    pub samconfig: PathBuf,
    /// Absent for the default environment of a file that has the default name.
    pub label: Option<String>,
    pub environment: Environment,
    pub parameters: Result<Parameters>,
}

impl SamStack {
    fn is_production(&self) -> bool {
        let label = self.label.as_deref().unwrap_or_default();
        label.split(['.', '-', '_']).any(names_production)
            || self
                .parameters
                .as_ref()
                .is_ok_and(Parameters::name_production)
    }
}

/// By the path of their template.
pub type SamStacks = OrderedMap<PathBuf, Vec<SamStack>>;

/// That includes the likes of `samconfig.prod.toml`, which `--config-file` names.
pub fn is_samconfig(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("samconfig") && has_ending(path, &ENDINGS)
}

pub fn samconfigs_beside(template: &Path) -> [PathBuf; 3] {
    ENDINGS.map(|ending| template.with_file_name("samconfig").with_extension(ending))
}

pub fn sam_stacks<'p>(
    files: &dyn Files,
    samconfigs: impl IntoIterator<Item = &'p PathBuf>,
) -> SamStacks {
    let mut stacks = SamStacks::default();
    for path in samconfigs {
        for (template, stack) in stacks_in(files, path) {
            stacks.entry(template).or_default().push(stack);
        }
    }
    for own in stacks.values_mut() {
        stand_in_for_production(own);
    }
    stacks
}

/// Many teams keep only a developer's values in the samconfig, and a pipeline gives the rest.
fn stand_in_for_production(stacks: &mut [SamStack]) {
    if stacks.iter().any(SamStack::is_production) {
        return;
    }
    if let Some(Ok(parameters)) = stacks.first_mut().map(|stack| &mut stack.parameters) {
        parameters.not_for_production = parameters.values.keys().cloned().collect();
    }
}

/// A file that cannot be read gives its error to the template beside it.
fn stacks_in(files: &dyn Files, path: &Path) -> Vec<(PathBuf, SamStack)> {
    let document = match Document::read_settings(files, path) {
        Ok(document) => document,
        Err(error) => {
            let stack = SamStack {
                samconfig: path.to_owned(),
                label: label_of(path, DEFAULT_ENVIRONMENT),
                environment: Environment::default(),
                parameters: Err(error),
            };
            return Vec::from_iter(
                template_of(files, path, None).map(|template| (template, stack)),
            );
        }
    };
    let mut stacks = Vec::new();
    for own in SamEnvironment::all_in(&document.root) {
        let named = own.text_of("template_file").or(own.text_of("template"));
        let region = own.text_of("region").map(str::to_owned);
        let stack = SamStack {
            samconfig: path.to_owned(),
            label: label_of(path, own.name),
            environment: Environment {
                region,
                ..Environment::named(own.text_of("stack_name"))
            },
            parameters: Parameters::of_sam_environment(files, &document, own),
        };
        stacks.extend(template_of(files, path, named).map(|template| (template, stack)));
    }
    stacks
}

/// A template that is named but not there is a build's output, made of the one with the usual name.
fn template_of(files: &dyn Files, samconfig: &Path, named: Option<&str>) -> Option<PathBuf> {
    let named = named.filter(|name| !name.contains(".aws-sam"));
    let names = named
        .into_iter()
        .chain(["template.yaml", "template.yml", "template.json"]);
    let mut paths = names.map(|name| normalized(&samconfig.with_file_name(name)));
    paths.find(|path| files.is_file(path))
}

/// `prod` for that environment, and for the default one of `samconfig.prod.toml`.
fn label_of(samconfig: &Path, environment: &str) -> Option<String> {
    let stem = samconfig.file_stem().unwrap_or_default().to_string_lossy();
    let of_file = stem
        .trim_start_matches("samconfig")
        .trim_start_matches(['.', '-', '_']);
    let mut parts = vec![of_file, environment];
    parts.retain(|part| !part.is_empty() && *part != DEFAULT_ENVIRONMENT);
    parts.dedup();
    (!parts.is_empty()).then(|| parts.join("."))
}
