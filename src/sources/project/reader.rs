//! Reads one version of a project: which templates are stacks, and with which values.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::fitting::LooseValues;
use super::sam::{SamStack, is_samconfig, sam_stacks, samconfigs_beside};
use super::{Member, Naming, scan};
use crate::config::{Config, StackConfig};
use crate::document::{Files, absolute, normalized};
use crate::template::{Environment, Parameters, Side, Template};
use crate::words::parallel::in_parallel;
use crate::words::{OrderedSet, Result, bail};

#[derive(Clone, Copy)]
pub struct ProjectReader<'a, 'c> {
    pub files: &'a dyn Files,
    pub config: &'c Config,
    /// What the command line gives. It outranks the project's files.
    pub environment: &'c Environment,
    pub parameters: &'c Parameters,
}

/// Sees a template's path and text before it is parsed.
pub type Filter<'f> = &'f (dyn Fn(&Path, &str) -> bool + Sync);

pub const EVERY_TEMPLATE: Filter<'static> = &|_, _| true;

pub const PARAMETER_ENDINGS: [&str; 4] = [
    "params.json",
    "params.yaml",
    "params.yml",
    "parameters.json",
];

struct TemplateFile {
    path: PathBuf,
    template: Result<Template>,
}

impl<'a> ProjectReader<'a, '_> {
    /// The stacks at a path. A file that is named must be a template, and stands alone.
    pub fn read(&self, path: &Path) -> Result<Vec<Member<'a>>> {
        if !path.is_dir() {
            return self.named_file(path, &[]);
        }
        let members = self.members(path, scan::files_below(path)?, EVERY_TEMPLATE);
        if members.is_empty() {
            bail!(
                Input,
                "{} holds no CloudFormation template; for a CDK app, run `cdk synth` and name its \
                 cdk.out",
                path.display()
            );
        }
        Ok(members)
    }

    /// The same for a deployment, which reads the samconfig beside a file as `sam deploy` does.
    pub fn read_to_deploy(&self, path: &Path) -> Result<Vec<Member<'a>>> {
        if path.is_dir() {
            return self.read(path);
        }
        let beside = samconfigs_beside(path);
        let stacks = sam_stacks(
            self.files,
            beside.iter().find(|path| self.files.is_file(path)),
        );
        self.named_file(
            path,
            stacks.get(&normalized(path)).map_or(&[], Vec::as_slice),
        )
    }

    fn named_file(&self, path: &Path, sam: &[SamStack]) -> Result<Vec<Member<'a>>> {
        let template = Ok(Template::read(self.files, path)?);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(self.stacks_of(
            &TemplateFile {
                path: path.to_owned(),
                template,
            },
            &name,
            None,
            sam,
        ))
    }

    /// The stacks among some files.
    pub(super) fn members(
        &self,
        root: &Path,
        mut paths: Vec<PathBuf>,
        is_wanted: Filter<'_>,
    ) -> Vec<Member<'a>> {
        let mut members = self.assemblies(&mut paths, is_wanted);
        let sam = sam_stacks(self.files, paths.iter().filter(|path| is_samconfig(path)));
        let found = in_parallel(paths.clone(), |path| {
            // Its values can come from any file, so only reading them shows whether they change.
            let filter = if sam.contains_key(&path) {
                EVERY_TEMPLATE
            } else {
                is_wanted
            };
            let template = scan::template_at(self.files, &path, filter)?;
            Some(TemplateFile { path, template })
        });
        let found: Vec<_> = found.into_iter().flatten().collect();

        let templates = found.iter().flat_map(|file| &file.template);
        let linked: HashSet<_> = templates.flat_map(Template::linked_files).collect();
        let fitted = self.fitted_values(&paths, &found);
        for (file, name) in found.iter().zip(stack_names(&found, root)) {
            if !linked.contains(&file.path)
                || sam.contains_key(&file.path)
                || self.is_also_a_root(file)
            {
                let beside = parameter_files_beside(&file.path)
                    .into_iter()
                    .find(|path| self.files.is_file(path));
                let sam = sam.get(&file.path).map_or(&[][..], Vec::as_slice);
                members.extend(self.stacks_of(file, &name, beside, sam));
                for values in fitted.get(&file.path).into_iter().flatten() {
                    members.push(self.fitted_member(file, &name, values, root));
                }
            }
        }
        members
    }

    /// By template. A fit is only a guess, so each such file adds a stack and takes none away.
    fn fitted_values(
        &self,
        paths: &[PathBuf],
        found: &[TemplateFile],
    ) -> HashMap<PathBuf, Vec<LooseValues>> {
        let mut fitted: HashMap<_, Vec<_>> = HashMap::default();
        let unconfigured = found
            .iter()
            .filter(|file| self.configured(&file.path).is_empty());
        let wanted: Vec<_> = unconfigured.flat_map(|file| &file.template).collect();
        if wanted.is_empty() || self.environment.stack_name.is_some() {
            return fitted;
        }
        let loose = in_parallel(paths.iter().collect(), |path| {
            LooseValues::at(self.files, path)
        });
        let mut loose: Vec<_> = loose.into_iter().flatten().collect();
        loose.retain(|values| {
            !self.is_configured_file(&values.path)
                && wanted.iter().any(|template| values.fits(template))
        });
        if loose.is_empty() {
            return fitted;
        }

        // A template that is not wanted may fit better.
        let all = in_parallel(paths.iter().collect(), |path| {
            Some((
                path.as_path(),
                scan::template_at(self.files, path, EVERY_TEMPLATE)?.ok()?,
            ))
        });
        let all: Vec<_> = all
            .iter()
            .flatten()
            .map(|(path, template)| (*path, template))
            .collect();
        for values in loose {
            if let Some(path) = values
                .best_of(&all)
                .filter(|path| self.configured(path).is_empty())
            {
                fitted.entry(path.to_owned()).or_default().push(values);
            }
        }
        fitted
    }

    fn is_configured_file(&self, path: &Path) -> bool {
        let mut files = self
            .config
            .stacks
            .iter()
            .flat_map(|stack| &stack.parameter_file);
        files.any(|file| absolute(file) == absolute(path))
    }

    fn fitted_member(
        &self,
        file: &TemplateFile,
        name: &str,
        values: &LooseValues,
        root: &Path,
    ) -> Member<'a> {
        let name = format!("{name}@{}", name_below(root, &values.path));
        Member {
            name,
            naming: Naming::Fitted,
            environment: self.environment.clone(),
            path: file.path.clone(),
            parameter_file: Some(values.path.clone()),
            side: self.side(
                file.template.clone(),
                Parameters::read(self.files, &values.path),
            ),
        }
    }

    /// One that includes itself is still a stack, and evaluating it says what is wrong.
    fn is_also_a_root(&self, TemplateFile { path, template }: &TemplateFile) -> bool {
        !self.configured(path).is_empty()
            || template
                .as_ref()
                .is_ok_and(|own| self.inputs_of(own).contains(path))
    }

    /// Every file that a template draws on, at any depth.
    pub(super) fn inputs_of(&self, template: &Template) -> OrderedSet<PathBuf> {
        let mut inputs = OrderedSet::from_iter(template.linked_files());
        let mut next = 0;
        while let Some(path) = inputs.get_index(next) {
            next += 1;
            inputs.extend(
                Template::read(self.files, path)
                    .iter()
                    .flat_map(Template::linked_files),
            );
        }
        inputs
    }

    fn configured(&self, template: &Path) -> Vec<&StackConfig> {
        let stacks = self
            .config
            .stacks
            .iter()
            .filter(|stack| self.is_asked_for(&stack.name));
        let of_template = stacks.filter(|stack| {
            stack
                .template
                .as_deref()
                .is_some_and(|path| absolute(path) == absolute(template))
        });
        of_template.collect()
    }

    pub(super) fn is_asked_for(&self, name: &str) -> bool {
        self.environment
            .stack_name
            .as_ref()
            .is_none_or(|wanted| wanted == name)
    }

    /// One stack for each that the configuration or a samconfig builds from a template, or else one.
    fn stacks_of(
        &self,
        file: &TemplateFile,
        name: &str,
        parameter_file: Option<PathBuf>,
        sam: &[SamStack],
    ) -> Vec<Member<'a>> {
        let configured = self.configured(&file.path);
        if !configured.is_empty() {
            return configured
                .into_iter()
                .map(|stack| self.configured_member(file, stack))
                .collect();
        }
        let sam = self.asked_for(sam);
        if parameter_file.is_none() && !sam.is_empty() {
            return sam
                .into_iter()
                .map(|stack| self.sam_member(file, name, stack))
                .collect();
        }
        let parameters = match &parameter_file {
            Some(path) => Parameters::read(self.files, path),
            None => Ok(Parameters::default()),
        };
        let (name, naming) = self.name_of(name, None);
        vec![Member {
            name,
            naming,
            environment: self.environment.clone(),
            path: file.path.clone(),
            parameter_file,
            side: self.side(file.template.clone(), parameters),
        }]
    }

    /// A stack name that no environment has takes the default one's values, as with `sam deploy`.
    fn asked_for<'s>(&self, all: &'s [SamStack]) -> Vec<&'s SamStack> {
        let Some(wanted) = &self.environment.stack_name else {
            return all.iter().collect();
        };
        let named: Vec<_> = all
            .iter()
            .filter(|stack| stack.environment.stack_name.as_ref() == Some(wanted))
            .collect();
        let here = named
            .iter()
            .find(|stack| stack.environment.may_be_beside(self.environment))
            .or(named.first());
        Vec::from_iter(
            here.copied()
                .or(all.iter().find(|stack| stack.label.is_none())),
        )
    }

    /// Samconfigs repeat stack names across accounts, so those do not name a stack in the report.
    fn name_of(&self, of_path: &str, label: Option<String>) -> (String, Naming) {
        match (&self.environment.stack_name, &label) {
            (Some(given), _) => (given.clone(), Naming::Own),
            (None, Some(own)) => (format!("{of_path}@{own}"), Naming::Path { label }),
            (None, None) => (of_path.to_owned(), Naming::Path { label }),
        }
    }

    fn sam_member(&self, file: &TemplateFile, name: &str, stack: &SamStack) -> Member<'a> {
        let (name, naming) = self.name_of(name, stack.label.clone());
        Member {
            name,
            naming,
            environment: self.environment.or(&stack.environment),
            path: file.path.clone(),
            parameter_file: Some(stack.samconfig.clone()),
            side: self.side(file.template.clone(), stack.parameters.clone()),
        }
    }

    fn configured_member(&self, file: &TemplateFile, stack: &StackConfig) -> Member<'a> {
        Member {
            name: stack.name.clone(),
            naming: Naming::Own,
            environment: self.environment.or(&stack.environment()),
            path: file.path.clone(),
            parameter_file: stack.parameter_file.clone(),
            side: self.side(file.template.clone(), stack.read_parameters(self.files)),
        }
    }

    pub(super) fn side(
        &self,
        template: Result<Template>,
        parameters: Result<Parameters>,
    ) -> Result<Side<'a>> {
        let side = Side::new(template?, parameters?.merged(self.parameters));
        Ok(Side {
            files: self.files,
            ..side
        })
    }
}

/// Each file's path below the root, without its ending unless only that tells it from another.
fn stack_names(files: &[TemplateFile], root: &Path) -> Vec<String> {
    let mut stems: HashMap<_, usize> = HashMap::default();
    for file in files {
        *stems.entry(file.path.with_extension("")).or_default() += 1;
    }
    let mut names = Vec::new();
    for TemplateFile { path, .. } in files {
        let stem = path.with_extension("");
        let name = if stems[&stem] == 1 { &stem } else { path };
        names.push(name_below(root, name));
    }
    names
}

/// With forward slashes, so that a stack has one name on every system.
fn name_below(root: &Path, path: &Path) -> String {
    let below = path.strip_prefix(normalized(root)).unwrap_or(path);
    below.to_string_lossy().replace('\\', "/")
}

/// Where a template's parameters are looked for, in order.
pub(super) fn parameter_files_beside(template: &Path) -> [PathBuf; 4] {
    PARAMETER_ENDINGS.map(|ending| template.with_extension(ending))
}
