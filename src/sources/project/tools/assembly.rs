//! `cdk.out`: the stacks that a cloud assembly's manifest lists.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use crate::document::{Document, Entry, Node, SourceText, normalized, object};
use crate::sources::project::member::ValueSet;
use crate::sources::project::scan::{EVERY_TEMPLATE, Filter, TemplateFile};
use crate::sources::project::tree::Tree;
use crate::sources::project::{Member, ProjectReader, ValuesFrom};
use crate::template::{Environment, FeatureFlags, Parameters, Side, Synthesis, Template};
use crate::words::parallel::in_parallel;
use crate::words::text::listed;
use crate::words::{Result, bail};

impl<'a> ProjectReader<'a, '_> {
    /// Takes each assembly's files out of `paths`, and gives its stacks. A stage is one too.
    pub(in crate::sources::project) fn assemblies(
        &self,
        paths: &mut Vec<PathBuf>,
        is_wanted: Filter<'_>,
    ) -> Vec<Member<'a>> {
        let candidates = paths.iter().filter(|path| path.ends_with("manifest.json"));
        let documents = candidates.filter_map(|path| Document::read(self.files, path).ok());
        let manifests: Vec<_> = documents.filter(is_manifest).collect();

        let mut stacks = Vec::new();
        for manifest in manifests
            .iter()
            .filter(|own| !is_left_over(own, &manifests))
        {
            let folder = folder_of(manifest);
            paths.retain(|path| !path.starts_with(folder));
            let flags = flags_around(folder, &manifests).map(Arc::new);
            let artifacts = manifest.root.entries_of("artifacts").iter();
            stacks.extend(
                artifacts
                    .filter(|artifact| is_stack(artifact))
                    .map(|stack| (folder, stack, flags.clone())),
            );
        }
        let members = in_parallel(stacks, |(folder, stack, flags)| {
            self.artifact(folder, stack, flags, is_wanted)
        });
        members.into_iter().flatten().collect()
    }

    fn artifact(
        &self,
        folder: &Path,
        artifact: &Entry,
        flags: Option<Arc<FeatureFlags>>,
        is_wanted: Filter<'_>,
    ) -> Option<Member<'a>> {
        let properties = artifact.value.get("properties")?;
        let name = properties.text_of("stackName").unwrap_or(&artifact.key);
        let path = normalized(&folder.join(properties.text_of("templateFile")?));
        let synthesis = Synthesis::new(&artifact.key, &artifact.value, folder.to_owned(), flags);
        if !self.is_chosen(name, &synthesis.display_name) {
            return None;
        }
        let source = SourceText::read(self.files, &path);
        let is_passed_over = |source: &SourceText| {
            !is_wanted(&path, &source.text) && !is_wanted(&folder.join("manifest.json"), "")
        };
        if source.as_ref().is_ok_and(is_passed_over) {
            return None;
        }

        let mut parameters = Parameters::default();
        for entry in properties.entries_of("parameters") {
            parameters.set(&entry.key, entry.value.text().unwrap_or_default());
        }
        let environment = environment_of(name, &artifact.value);
        let deployment = ValueSet {
            values_from: ValuesFrom::CdkManifest,
            parameters: Ok(parameters),
            ..ValueSet::default()
        };
        let template = source.and_then(synthesized);
        let member = self.member(
            name.to_owned(),
            &TemplateFile { path, template },
            deployment,
        );
        // The CDK deploys where the manifest says, whatever the command line does.
        Some(Member {
            environment: environment.or(&member.environment),
            side: member.side.map(|side| Side {
                synthesis: Some(Arc::new(synthesis)),
                ..side
            }),
            ..member
        })
    }

    /// A name that picks none of an app's stacks would pass for having nothing to report.
    pub(in crate::sources::project) fn check_choice(&self, tree: &Tree) -> Result<()> {
        let Some(wanted) = &self.environment.stack_name else {
            return Ok(());
        };
        let environment = &Environment::default();
        let mut rest = tree.paths.clone();
        let all = ProjectReader {
            environment,
            ..*self
        }
        .assemblies(&mut rest, EVERY_TEMPLATE);
        let names = all
            .iter()
            .filter_map(|member| Some((&member.name, &member.synthesis()?.display_name)));
        let is_app_alone = !all.is_empty() && rest.is_empty();
        if is_app_alone && !names.clone().any(|(name, path)| self.is_chosen(name, path)) {
            bail!(
                Usage,
                "the app has no stack {wanted}; it has {}",
                listed(names.map(|(_, path)| path), 12)
            );
        }
        Ok(())
    }

    /// As `cdk deploy` chooses: by a pattern, in which `*` stays within a stage and `**` does not.
    fn is_chosen(&self, name: &str, display_name: &str) -> bool {
        let Some(wanted) = &self.environment.stack_name else {
            return true;
        };
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let pattern = Pattern::new(wanted).ok();
        wanted == name
            || wanted == display_name
            || pattern.is_some_and(|pattern| pattern.matches_with(display_name, options))
    }
}

fn is_manifest(Document { root, .. }: &Document) -> bool {
    let mut kinds = root
        .entries_of("artifacts")
        .iter()
        .filter_map(|artifact| artifact.value.text_of("type"));
    root.get("version").is_some()
        && kinds.any(|kind| kind.starts_with("aws:") || kind.starts_with("cdk:"))
}

fn folder_of(manifest: &Document) -> &Path {
    let path = manifest.source.path.as_deref();
    path.and_then(Path::parent).unwrap_or(Path::new(""))
}

/// A stage's assembly lies inside the app's, which has the report.
fn flags_around(folder: &Path, manifests: &[Document]) -> Option<FeatureFlags> {
    let mut around = manifests
        .iter()
        .filter(|own| folder.starts_with(folder_of(own)));
    around.find_map(|manifest| FeatureFlags::of_manifest(&manifest.root))
}

/// The CDK does not clear its folder, so a stage that the app no longer has stays in it.
fn is_left_over(stage: &Document, manifests: &[Document]) -> bool {
    let folder = folder_of(stage);
    let mut parents = manifests
        .iter()
        .filter(|own| Some(folder_of(own)) == folder.parent());
    parents.any(|parent| {
        let artifacts = parent.root.entries_of("artifacts").iter();
        let mut kinds = artifacts
            .clone()
            .filter_map(|own| own.value.text_of("type"));
        let lists_everything = kinds.any(|kind| kind.starts_with("cdk:"));
        let mut names =
            artifacts.filter_map(|own| own.value.get("properties")?.text_of("directoryName"));
        lists_everything && !names.any(|name| folder.ends_with(name))
            || is_left_over(parent, manifests)
    })
}

fn is_stack(artifact: &Entry) -> bool {
    artifact.value.text_of("type") == Some("aws:cloudformation:stack")
}

/// Reads `aws://ACCOUNT/REGION`, where either can be `unknown-...`.
fn environment_of(name: &str, artifact: &Node) -> Environment {
    let place = artifact.text_of("environment").unwrap_or_default();
    let mut parts = place.trim_start_matches("aws://").split('/').map(|part| {
        let is_known = !part.is_empty() && !part.starts_with("unknown-");
        is_known.then(|| part.to_owned())
    });
    Environment {
        stack_name: Some(name.to_owned()),
        account: parts.next().flatten(),
        region: parts.next().flatten(),
        site: None,
    }
}

/// The CDK writes no Resources section for a stack that has none.
fn synthesized(source: SourceText) -> Result<Template> {
    let mut document = Document::parse(source)?;
    if document.root.get("Resources").is_none() {
        document.root = document.root.with("Resources", object! {});
    }
    Template::new(document)
}
