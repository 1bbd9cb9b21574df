//! `cdk.out`: the stacks that a cloud assembly's manifest lists.

use std::path::{Path, PathBuf};

use super::{Member, Reader};
use crate::document::{Document, Entry, Source, normalized};
use crate::template::{Environment, Parameters, Template};

impl<'a> Reader<'a, '_> {
    /// Takes every assembly's files out of `paths`, and returns its stacks. A stage is an assembly with its own manifest.
    pub(super) fn assemblies(
        &self,
        paths: &mut Vec<PathBuf>,
        is_wanted: &(dyn Fn(&Path, &str) -> bool + Sync),
    ) -> Vec<Member<'a>> {
        let manifests = paths
            .iter()
            .filter(|path| path.ends_with("manifest.json"))
            .filter_map(|path| Document::read(self.files, path).ok());
        let is_stack = |artifact: &&Entry| artifact.value.text_of("type") == Some("aws:cloudformation:stack");
        let is_assembly = |manifest: &Document| {
            manifest.root.get("version").is_some() && manifest.root.get("artifacts").is_some_and(|all| all.is_map())
        };
        let manifests: Vec<_> = manifests.filter(is_assembly).collect();
        let folder = |manifest: &Document| {
            manifest.source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned()
        };
        let mut stacks = Vec::new();
        for manifest in &manifests {
            let folder = folder(manifest);
            paths.retain(|path| !path.starts_with(&folder));
            stacks.extend(
                manifest
                    .root
                    .entries_of("artifacts")
                    .iter()
                    .filter(is_stack)
                    .map(|artifact| (folder.clone(), artifact)),
            );
        }
        crate::parallel::in_parallel(stacks, |(folder, artifact)| self.artifact(&folder, artifact, is_wanted))
            .into_iter()
            .flatten()
            .collect()
    }

    fn artifact(&self, folder: &Path, artifact: &Entry, is_wanted: &dyn Fn(&Path, &str) -> bool) -> Option<Member<'a>> {
        let properties = artifact.value.get("properties")?;
        let name = properties.text_of("stackName").unwrap_or(&artifact.key).to_owned();
        let path = normalized(&folder.join(properties.text_of("templateFile")?));
        let source = Source::read(self.files, &path);
        let is_skipped = self.environment.stack_name.as_ref().is_some_and(|wanted| *wanted != name);
        if is_skipped || source.as_ref().is_ok_and(|source| !is_wanted(&path, &source.text)) {
            return None;
        }
        let place = artifact.value.text_of("environment").unwrap_or_default().trim_start_matches("aws://");
        let part = |index| {
            place
                .split('/')
                .nth(index)
                .filter(|part| !part.is_empty() && !part.starts_with("unknown-"))
                .map(str::to_owned)
        };
        let mut parameters = Parameters::default();
        for entry in properties.entries_of("parameters") {
            parameters.set(&entry.key, entry.value.text().unwrap_or_default());
        }
        // The CDK writes no Resources section for a stack that has none.
        let with_resources = |document: Document| match document.root.get("Resources") {
            Some(_) => document,
            None => Document { root: document.root.with("Resources", crate::document::object! {}), ..document },
        };
        let template = source.and_then(Document::parse).map(with_resources).and_then(Template::new);
        Some(Member {
            environment: Environment { stack_name: Some(name.clone()), account: part(0), region: part(1) }
                .or(self.environment),
            name,
            path,
            parameter_file: None,
            side: template.and_then(|template| self.side(template, parameters)),
        })
    }
}
