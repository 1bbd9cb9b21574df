//! The stacks that a project's samconfig files deploy.

use std::path::{Path, PathBuf};

use crate::document::has_ending;
use crate::document::{Document, Files, normalized};
use crate::sources::project::ValuesFrom;
use crate::sources::project::member::ValueSet;
use crate::sources::project::scan::TemplateFile;
use crate::template::{
    DEFAULT_ENVIRONMENT, Environment, Parameters, SamEnvironment, names_production,
};
use crate::words::OrderedMap;

const ENDINGS: [&str; 3] = ["toml", "yaml", "yml"];

/// That includes the likes of `samconfig.prod.toml`, which `--config-file` names.
pub fn is_samconfig(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("samconfig") && has_ending(path, &ENDINGS)
}

pub fn samconfig_beside(files: &dyn Files, template: &Path) -> Option<PathBuf> {
    let paths = ENDINGS.map(|ending| template.with_file_name("samconfig").with_extension(ending));
    paths.into_iter().find(|path| files.is_file(path))
}

/// One for each environment, by the path of its template.
pub fn deployments<'p>(
    files: &dyn Files,
    samconfigs: impl IntoIterator<Item = &'p PathBuf>,
) -> OrderedMap<PathBuf, Vec<ValueSet>> {
    let mut by_template: OrderedMap<_, Vec<_>> = OrderedMap::default();
    for path in samconfigs {
        for (template, deployment) in deployments_in(files, path) {
            by_template.entry(template).or_default().push(deployment);
        }
    }
    for own in by_template.values_mut() {
        stand_in_for_production(own);
    }
    by_template
}

/// A stack name that no environment has takes the default one's values, as with `sam deploy`.
pub fn asked_for(all: Vec<ValueSet>, wanted: &Environment) -> Vec<ValueSet> {
    if wanted.stack_name.is_none() {
        return all;
    }
    let mut named = all
        .iter()
        .filter(|own| own.environment.stack_name == wanted.stack_name);
    let here = named
        .clone()
        .find(|own| own.environment.may_be_beside(wanted));
    let default = all.iter().find(|own| own.values_from.label().is_none());
    Vec::from_iter(here.or(named.next()).or(default).cloned())
}

fn is_production(deployment: &ValueSet) -> bool {
    let label = deployment.values_from.label().unwrap_or_default();
    label.split(['.', '-', '_']).any(names_production)
        || deployment
            .parameters
            .as_ref()
            .is_ok_and(Parameters::name_production)
}

/// Many teams keep only a developer's values in the samconfig, and a pipeline gives the rest.
fn stand_in_for_production(stacks: &mut [ValueSet]) {
    if stacks.iter().any(is_production) {
        return;
    }
    if let Some(Ok(parameters)) = stacks.first_mut().map(|stack| &mut stack.parameters) {
        parameters.not_for_production = parameters.values.keys().cloned().collect();
    }
}

/// A file that cannot be read gives its error to the template beside it.
fn deployments_in(files: &dyn Files, path: &Path) -> Vec<(PathBuf, ValueSet)> {
    let document = match Document::read_settings(files, path) {
        Ok(document) => document,
        Err(error) => {
            let stack = ValueSet {
                values_file: Some(path.to_owned()),
                values_from: ValuesFrom::Samconfig {
                    label: label_of(path, DEFAULT_ENVIRONMENT),
                },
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
        let stack = ValueSet {
            values_file: Some(path.to_owned()),
            values_from: ValuesFrom::Samconfig {
                label: label_of(path, own.name),
            },
            environment: Environment {
                region,
                ..Environment::named(own.stack_name())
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

/// The variables of `sam local --env-vars` look like parameters. Such a file has the name that SAM's
/// docs give it, and each of its keys is a variable of some function.
pub fn is_for_local_runs(files: &dyn Files, path: &Path, project: &[PathBuf]) -> bool {
    if !path.ends_with("env.json") {
        return false;
    }
    let Ok(given) = Parameters::read(files, path) else {
        return false;
    };
    let is_sam = |_: &Path, text: &str| text.contains("AWS::Serverless");
    let templates = project
        .iter()
        .filter_map(|own| TemplateFile::at(files, own, &is_sam)?.template.ok());
    let mut unknown: Vec<_> = given.values.keys().collect();
    for template in templates {
        unknown.retain(|name| !template.sets_variable(name));
    }
    unknown.is_empty()
}
