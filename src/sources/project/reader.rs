//! Reads one version of a project: which templates are stacks, and with which values.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::member::ValueSet;
use super::scan::{self, EVERY_TEMPLATE, Filter, TemplateFile};
use super::tools::{fitting, sam};
use super::tree::Tree;
use super::{Member, ValuesFrom};
use crate::config::{Config, StackConfig};
use crate::document::{Files, absolute, normalized};
use crate::template::{Environment, Parameters, Side, Template};
use crate::words::parallel::in_parallel;
use crate::words::{Result, bail};

#[derive(Clone, Copy)]
pub struct ProjectReader<'a, 'c> {
    pub files: &'a dyn Files,
    pub config: &'c Config,
    /// What the command line gives. It outranks the project's files.
    pub environment: &'c Environment,
    pub parameters: &'c Parameters,
}

impl<'a> ProjectReader<'a, '_> {
    /// The stacks at a path. A file that is named must be a template, and stands alone.
    pub fn read(&self, path: &Path) -> Result<Vec<Member<'a>>> {
        if !path.is_dir() {
            return self.named_file(path, Vec::new());
        }
        let mut tree = Tree::of_folder(path)?;
        let exclusions = self.config.exclusions(None);
        tree.paths.retain(|path| !exclusions.cover(path));

        let members = self.members(&tree, EVERY_TEMPLATE);
        if members.is_empty() {
            self.check_choice(&tree)?;
            return no_template_in(path);
        }
        Ok(members)
    }

    /// The same for a deployment, which reads the samconfig beside a file as `sam deploy` does.
    pub fn read_to_deploy(&self, path: &Path) -> Result<Vec<Member<'a>>> {
        let members = if path.is_dir() {
            self.read(path)?
        } else {
            let samconfig = sam::samconfig_beside(self.files, path);
            let mut by_template = sam::deployments(self.files, &samconfig);
            let own = by_template.swap_remove(&normalized(path));
            self.named_file(
                path,
                sam::asked_for(own.unwrap_or_default(), self.environment),
            )?
        };
        if let Some(member) = members.iter().find(|member| is_unseen(member)) {
            bail!(
                Input,
                "another program has to make a template of {}; name what it writes",
                member.path.display()
            );
        }
        Ok(members)
    }

    fn named_file(&self, path: &Path, found: Vec<ValueSet>) -> Result<Vec<Member<'a>>> {
        let file = TemplateFile {
            path: path.to_owned(),
            template: Ok(scan::named_template(self.files, path)?),
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(self.stacks_of(&file, &name, found))
    }

    /// The stacks among some files. Each deploy tool takes its own files out of the list.
    pub(super) fn members(&self, tree: &Tree, is_wanted: Filter<'_>) -> Vec<Member<'a>> {
        let mut paths = tree.paths.clone();
        let mut members = self.assemblies(&mut paths, is_wanted);
        members.extend(self.serverless_packages(tree, &mut paths));
        let sceptre = self.sceptre_stacks(tree, &mut paths);
        let mut sam = sam::deployments(
            self.files,
            paths.iter().filter(|path| sam::is_samconfig(path)),
        );

        let found = in_parallel(paths.iter().collect(), |path| {
            // Its values can come from any file, so only reading them shows whether they change.
            let filter = if sam.contains_key(path) {
                EVERY_TEMPLATE
            } else {
                is_wanted
            };
            TemplateFile::at(self.files, path, filter)
        });
        let found: Vec<_> = found.into_iter().flatten().collect();
        let mut fitted = self.fitted(&paths, &found);

        let mut taken: HashSet<_> = sceptre.iter().flat_map(Member::files).collect();
        for template in found.iter().flat_map(|file| &file.template) {
            taken.extend(template.linked_files(self.files));
        }
        members.extend(sceptre);

        for (file, name) in found.iter().zip(stack_names(&found, tree)) {
            let of_sam = sam.swap_remove(&file.path);
            if taken.contains(&file.path) && of_sam.is_none() && !self.is_also_a_root(file) {
                continue;
            }
            let deployments = match fitting::file_beside(self.files, &file.path) {
                Some(beside) => vec![beside],
                None => sam::asked_for(of_sam.unwrap_or_default(), self.environment),
            };
            let fits = fitted.remove(&file.path).unwrap_or_default();
            if !deployments.is_empty() || !fitting::leave_nothing_open(&fits, file) {
                members.extend(self.stacks_of(file, &name, deployments));
            }
            for deployment in fits {
                let values = deployment.values_file.as_deref().unwrap_or(&file.path);
                let name = format!("{name}@{}", tree.name_of(values));
                members.push(self.member(name, file, deployment));
            }
        }
        members
    }

    /// By template. A fit is only a guess, so each such file adds a stack.
    fn fitted(&self, paths: &[PathBuf], found: &[TemplateFile]) -> HashMap<PathBuf, Vec<ValueSet>> {
        if self.environment.stack_name.is_some() {
            return HashMap::default();
        }
        let configured = self
            .config
            .stacks
            .iter()
            .flat_map(|stack| &stack.parameter_file);
        let configured: HashSet<_> = configured.map(|path| absolute(path)).collect();
        let is_loose = |path: &Path| configured.is_empty() || !configured.contains(&absolute(path));

        let mut fitted = fitting::deployments(self.files, paths, found, is_loose);
        fitted.retain(|template, _| self.configured(template).is_empty());
        fitted
    }

    /// One that includes itself is still a stack, and evaluating it says what is wrong.
    fn is_also_a_root(&self, TemplateFile { path, template }: &TemplateFile) -> bool {
        !self.configured(path).is_empty()
            || template
                .as_ref()
                .is_ok_and(|own| own.all_linked_files(self.files).contains(path))
    }

    fn configured(&self, template: &Path) -> Vec<&StackConfig> {
        let stacks = self.config.stacks.iter();
        let of_template = stacks.filter(|stack| {
            let own = stack.template.as_deref();
            self.is_asked_for(&stack.name)
                && own.is_some_and(|own| absolute(own) == absolute(template))
        });
        of_template.collect()
    }

    pub(super) fn is_asked_for(&self, name: &str) -> bool {
        self.environment
            .stack_name
            .as_ref()
            .is_none_or(|wanted| wanted == name)
    }

    /// Those of the configuration, or else those that were found, or else one with the defaults.
    pub(super) fn stacks_of(
        &self,
        file: &TemplateFile,
        name: &str,
        found: Vec<ValueSet>,
    ) -> Vec<Member<'a>> {
        let configured = self.configured(&file.path).into_iter();
        let mut deployments: Vec<_> = configured.map(|stack| self.deployment_of(stack)).collect();
        if deployments.is_empty() {
            deployments = found;
        }
        if deployments.is_empty() {
            deployments.push(ValueSet::default());
        }
        let named = deployments
            .into_iter()
            .map(|own| (self.name_of(name, &own), own));
        named
            .map(|(name, own)| self.member(name, file, own))
            .collect()
    }

    fn deployment_of(&self, stack: &StackConfig) -> ValueSet {
        ValueSet {
            values_from: ValuesFrom::Configuration,
            values_file: stack.parameter_file.clone(),
            environment: stack.environment(),
            parameters: stack.read_parameters(self.files),
        }
    }

    /// Samconfigs repeat stack names across accounts, so those do not name a stack in the report.
    fn name_of(&self, of_template: &str, deployment: &ValueSet) -> String {
        let own = deployment.environment.stack_name.as_ref();
        let own = own.filter(|_| deployment.values_from.gives_own_name());
        match (
            own.or(self.environment.stack_name.as_ref()),
            &deployment.values_from,
        ) {
            (Some(name), _) => name.clone(),
            (None, ValuesFrom::Samconfig { label: Some(label) }) => {
                format!("{of_template}@{label}")
            }
            (None, _) => of_template.to_owned(),
        }
    }

    pub(super) fn member(
        &self,
        name: String,
        file: &TemplateFile,
        deployment: ValueSet,
    ) -> Member<'a> {
        Member {
            name,
            environment: self.environment.or(&deployment.environment),
            path: file.path.clone(),
            values_from: deployment.values_from,
            values_file: deployment.values_file,
            side: self.side(file.template.clone(), deployment.parameters),
        }
    }

    /// `None` where its template cannot be read.
    pub(super) fn without_values(&self, member: &Member<'_>) -> Option<Member<'a>> {
        let file = TemplateFile::at(self.files, &member.path, EVERY_TEMPLATE)?;
        let values = ValueSet {
            environment: member.environment.clone(),
            ..ValueSet::default()
        };
        let is_readable = file.template.is_ok();
        is_readable.then(|| self.member(member.name.clone(), &file, values))
    }

    fn side(&self, template: Result<Template>, parameters: Result<Parameters>) -> Result<Side<'a>> {
        let side = Side::new(template?, parameters?.merged(self.parameters));
        Ok(Side {
            files: self.files,
            ..side
        })
    }
}

fn is_unseen(member: &Member<'_>) -> bool {
    let mut sides = member.side.iter();
    sides.any(|side| side.template.why_unseen().is_some())
}

pub(super) fn no_template_in<T>(folder: &Path) -> Result<T> {
    bail!(
        Input,
        "{} holds no CloudFormation template; for a CDK app, run `cdk synth` and name its cdk.out",
        folder.display()
    )
}

/// Each file's path below the root, without its ending unless only that tells it from another.
fn stack_names(files: &[TemplateFile], tree: &Tree) -> Vec<String> {
    let mut stems: HashMap<_, usize> = HashMap::default();
    for file in files {
        *stems.entry(file.path.with_extension("")).or_default() += 1;
    }
    let mut names = Vec::new();
    for TemplateFile { path, .. } in files {
        let stem = path.with_extension("");
        names.push(tree.name_of(if stems[&stem] == 1 { &stem } else { path }));
    }
    names
}
