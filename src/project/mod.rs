//! Finds the stacks of a project: in files, folders, `cdk.out` assemblies and git revisions.

mod assembly;
mod git;
mod pull_request;
mod scan;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

pub use git::{Revision, git};
pub use pull_request::changes_since;

use crate::change::{Comparison, Side};
use crate::config::Config;
use crate::document::{Files, absolute, normalized};
use crate::error::{Error, Result, bail};
use crate::parallel::in_parallel;
use crate::pipeline::Bystander;
use crate::template::{Environment, Parameters, Template};

/// One stack of a project.
pub struct Member<'a> {
    pub name: String,
    pub environment: Environment,
    pub path: PathBuf,
    pub parameter_file: Option<PathBuf>,
    pub side: Result<Side<'a>>,
}

/// How to read one side of a project.
#[derive(Clone, Copy)]
pub struct Reader<'a, 'c> {
    pub files: &'a dyn Files,
    pub config: &'c Config,
    /// What the command line gives. It outranks the project's files.
    pub environment: &'c Environment,
    pub parameters: &'c Parameters,
}

impl<'a> Reader<'a, '_> {
    /// The stacks at a path. A file that is named must be a template.
    pub fn read(&self, path: &Path) -> Result<Vec<Member<'a>>> {
        if !path.is_dir() {
            let template = Template::read(self.files, path)?;
            return Ok(self.stacks_of(
                path,
                path.file_stem().unwrap_or_default().to_string_lossy().into(),
                Ok(template),
                None,
            ));
        }
        let members = self.members(path, scan::files_below(path)?, &|_, _| true);
        if members.is_empty() {
            bail!(
                "{} holds no CloudFormation template; for a CDK app, run `cdk synth` and name its cdk.out",
                path.display()
            );
        }
        Ok(members)
    }

    /// The stacks among some files. `is_wanted` sees a template's path and text before it is parsed.
    fn members(
        &self,
        root: &Path,
        mut paths: Vec<PathBuf>,
        is_wanted: &(dyn Fn(&Path, &str) -> bool + Sync),
    ) -> Vec<Member<'a>> {
        let mut members = self.assemblies(&mut paths, is_wanted);
        let found =
            in_parallel(paths, |path| scan::template_at(self.files, &path, is_wanted).map(|template| (path, template)));
        let found: Vec<_> = found.into_iter().flatten().collect();
        let nested: foldhash::HashSet<_> =
            found.iter().filter_map(|(_, template)| template.as_ref().ok()).flat_map(Template::linked_files).collect();
        let is_root = |(path, template): &(PathBuf, Result<Template>)| {
            // One that includes itself is still a stack, and evaluating it says what is wrong.
            !nested.contains(path)
                || self.configured(path).next().is_some()
                || template.as_ref().is_ok_and(|own| self.inputs_of(own).contains(path))
        };
        let mut stems = foldhash::HashMap::<_, usize>::default();
        found.iter().for_each(|(path, _)| *stems.entry(path.with_extension("")).or_default() += 1);
        for (path, template) in found.into_iter().filter(is_root) {
            let stem = Some(path.with_extension("")).filter(|stem| stems[stem] == 1).unwrap_or_else(|| path.clone());
            let name = stem.strip_prefix(normalized(root)).unwrap_or(&stem).to_string_lossy().replace('\\', "/");
            members.extend(self.stacks_of(&path, name, template, self.parameter_file_beside(&path)));
        }
        members
    }

    /// Every file that a template draws on, at any depth.
    fn inputs_of(&self, template: &Template) -> indexmap::IndexSet<PathBuf> {
        let (mut inputs, mut next) = (indexmap::IndexSet::from_iter(template.linked_files()), 0);
        while let Some(path) = inputs.get_index(next) {
            next += 1;
            inputs.extend(Template::read(self.files, path).iter().flat_map(Template::linked_files));
        }
        inputs
    }

    fn parameter_file_beside(&self, template: &Path) -> Option<PathBuf> {
        parameter_files_beside(template).into_iter().find(|path| self.files.is_file(path))
    }

    fn configured(&self, template: &Path) -> impl Iterator<Item = &crate::config::StackConfig> {
        let is_named = |name: &String| self.environment.stack_name.as_ref().is_none_or(|wanted| wanted == name);
        self.config.stacks.iter().filter(move |stack| {
            is_named(&stack.name) && stack.template.as_deref().is_some_and(|path| absolute(path) == absolute(template))
        })
    }

    /// One stack for each that the configuration builds from a template, or else just one.
    fn stacks_of(
        &self,
        path: &Path,
        name: String,
        template: Result<Template>,
        beside: Option<PathBuf>,
    ) -> Vec<Member<'a>> {
        let member = |name, environment: Environment, parameter_file, parameters: Result<Parameters>| Member {
            name,
            environment: self.environment.or(&environment),
            path: path.to_owned(),
            parameter_file,
            side: template.clone().and_then(|template| self.side(template, parameters?)),
        };
        let configured = self.configured(path).map(|stack| {
            member(
                stack.name.clone(),
                stack.environment(),
                stack.parameter_file.clone(),
                stack.read_parameters(self.files),
            )
        });
        let mut members: Vec<_> = configured.collect();
        if members.is_empty() {
            let parameters =
                beside.as_ref().map_or(Ok(Parameters::default()), |file| Parameters::read(self.files, file));
            members.push(member(
                self.environment.stack_name.clone().unwrap_or(name),
                Environment::default(),
                beside,
                parameters,
            ));
        }
        members
    }

    fn side(&self, template: Template, parameters: Parameters) -> Result<Side<'a>> {
        Ok(Side { files: self.files, ..Side::new(template, parameters.merged(self.parameters)) })
    }
}

/// Where a template's parameters are looked for, in order.
fn parameter_files_beside(template: &Path) -> Vec<PathBuf> {
    let own =
        ["params.json", "params.yaml", "params.yml", "parameters.json"].map(|ending| template.with_extension(ending));
    let is_sam_default = template.file_stem().is_some_and(|stem| stem == "template");
    own.into_iter().chain(is_sam_default.then(|| template.with_file_name("samconfig.toml"))).collect()
}

impl Member<'_> {
    pub fn bystander(self) -> Result<Bystander> {
        Ok(Bystander { stack: self.side?.evaluate(&self.environment)?, name: self.name, environment: self.environment })
    }
}

/// Pairs the two sides' stacks by name and place. One without a partner is created or deleted.
pub fn paired<'a>(olds: Vec<Member<'a>>, news: Vec<Member<'a>>) -> Vec<Result<Comparison<'a>>> {
    let mut by_name: IndexMap<String, [Vec<Member<'a>>; 2]> = IndexMap::new();
    for (side, members) in [news, olds].into_iter().enumerate() {
        members.into_iter().for_each(|member| by_name.entry(member.name.clone()).or_default()[side].push(member));
    }
    let mut pairs = Vec::new();
    for [news, mut olds] in by_name.into_values() {
        for new in news {
            let partner = olds
                .iter()
                .position(|old| old.environment == new.environment)
                .or_else(|| olds.iter().position(|old| old.environment.may_be_beside(&new.environment)));
            pairs.push((partner.map(|index| olds.remove(index)), Some(new)));
        }
        pairs.extend(olds.into_iter().map(|old| (Some(old), None)));
    }
    pairs.into_iter().map(|(old, new)| comparison(old, new)).collect()
}

fn comparison<'a>(old: Option<Member<'a>>, new: Option<Member<'a>>) -> Result<Comparison<'a>> {
    let Member { name, environment, .. } =
        new.as_ref().or(old.as_ref()).ok_or_else(|| Error::new("a stack needs a template"))?;
    let (name, environment) = (name.clone(), environment.clone());
    Ok(Comparison::new(
        name,
        environment,
        old.map(|member| member.side).transpose()?,
        new.map(|member| member.side).transpose()?,
    ))
}
