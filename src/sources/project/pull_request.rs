//! `diff --git-base`: the stacks that differ from a revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::fitting::LooseValues;
use super::reader::parameter_files_beside;
use super::sam::is_samconfig;
use super::{Member, Naming, ProjectReader, Revision, paired, scan};
use crate::analysis::Needs;
use crate::change::{Baseline, Comparison, Doubt, Reason};
use crate::document::relative;
use crate::pipeline::{Job, Run, Task};
use crate::template::{Environment, Given, Template};
use crate::words::parallel::in_parallel;
use crate::words::text::suggestion;
use crate::words::{Result, bail};

/// A project in a revision and in the work tree.
pub struct ProjectChange<'a> {
    pub base: &'a Revision,
    pub old: ProjectReader<'a, 'a>,
    pub new: ProjectReader<'a, 'a>,
    /// Where to look. Nowhere means the working directory.
    pub roots: &'a [PathBuf],
    /// The configuration, and the parameter files from the command line.
    pub given_files: Vec<&'a Path>,
}

/// What the members of both versions show of the change.
#[derive(Default)]
struct Footprint {
    affected_stacks: HashSet<String>,
    used_files: HashSet<PathBuf>,
}

impl<'a> ProjectChange<'a> {
    pub fn run(&self) -> Result<Run> {
        self.check_stack_name()?;
        let old_paths = self.base.sorted_paths();
        self.check_roots(&old_paths)?;
        let [mut olds, mut news] = self.candidates(&old_paths);

        let Footprint {
            affected_stacks,
            used_files,
        } = self.footprint(&olds, &news);
        olds.retain(|member| affected_stacks.contains(&member.name));
        news.retain(|member| affected_stacks.contains(&member.name));
        // A fit is only a guess, so one that ends says nothing of a stack.
        let names: HashSet<_> = news.iter().map(|new| &new.name).collect();
        olds.retain(|old| {
            old.naming != Naming::Fitted || names.contains(&old.name) || self.has_lost_its_file(old)
        });
        let mut results = in_parallel(paired(olds, news), predicted);
        results.extend(self.strays(&used_files));

        let mut run = Run::of(results)?;
        if run.jobs.iter().any(concerns_others) {
            self.add_bystanders(&mut run, old_paths, &affected_stacks);
        }
        Ok(run)
    }

    fn has_lost_its_file(&self, old: &Member<'_>) -> bool {
        let is_gone = old
            .parameter_file
            .as_ref()
            .is_some_and(|file| !self.new.files.is_file(file));
        is_gone && self.new.files.is_file(&old.path)
    }

    fn roots(&self) -> Vec<PathBuf> {
        match self.roots {
            [] => vec![PathBuf::new()],
            roots => roots.iter().map(|root| relative(root)).collect(),
        }
    }

    pub(super) fn is_in_scope(&self, path: &Path) -> bool {
        self.roots().iter().any(|root| is_below(path, root))
    }

    /// With a typo, none of the stacks whose settings change would be analyzed.
    fn check_stack_name(&self) -> Result<()> {
        let stacks = &self.new.config.stacks;
        let names = stacks.iter().map(|stack| stack.name.as_str());
        if let Some(wanted) = &self.new.environment.stack_name
            && *stacks != self.old.config.stacks
            && names.clone().all(|name| name != wanted)
            && !stacks.is_empty()
        {
            let hint = suggestion(wanted, names);
            bail!(
                Usage,
                "the stacks of cfnrisk.toml change, and none is named {wanted}{hint}"
            );
        }
        Ok(())
    }

    fn check_roots(&self, old_paths: &[PathBuf]) -> Result<()> {
        for root in self.roots() {
            if !has_template(self.new, &self.base.present, &root)
                && !has_template(self.old, old_paths, &root)
            {
                bail!(
                    Input,
                    "git tracks no template in {}\nFor generated templates, synthesize both \
                     revisions and compare them: `cfnrisk diff base/cdk.out cdk.out`.",
                    Path::new(".").join(root).display()
                );
            }
        }
        Ok(())
    }

    /// Whether a file changes that can give values to a template anywhere.
    fn may_retie_values(&self) -> bool {
        self.base.changed_paths().any(|path| {
            let mut sides = [self.old.files, self.new.files].into_iter();
            is_samconfig(path) || sides.any(|files| LooseValues::at(files, path).is_some())
        })
    }

    /// Parsing is the cost, so only the templates that can be affected are parsed.
    fn candidates(&self, old_paths: &[PathBuf]) -> [Vec<Member<'a>>; 2] {
        let Self { base, old, new, .. } = self;
        let all_are_affected =
            old.parameters.values != new.parameters.values || self.may_retie_values();
        let stacks = old.config.stacks.iter().chain(&new.config.stacks);
        let configured: HashSet<_> = stacks
            .filter_map(|stack| stack.template.as_deref())
            .collect();
        let is_wanted = &|path: &Path, text: &str| {
            all_are_affected || configured.contains(path) || may_be_affected(path, text, base)
        };

        let news = new.members(Path::new(""), base.present.clone(), is_wanted);
        let olds = old.members(Path::new(""), old_paths.to_vec(), is_wanted);
        [following_files(olds, &news, base), news]
    }

    fn footprint(&self, olds: &[Member<'_>], news: &[Member<'_>]) -> Footprint {
        let mut footprint = Footprint::default();
        footprint
            .used_files
            .extend(self.given_files.iter().map(|path| relative(path)));
        for (reader, members, others) in [(self.old, olds, news), (self.new, news, olds)] {
            let twins: HashSet<_> = others.iter().map(Recipe::of).collect();
            for member in members {
                let files = files_of(member, reader);
                let differs = files.iter().any(|path| self.base.is_changed(path))
                    || !twins.contains(&Recipe::of(member));
                if differs && files.iter().any(|path| self.is_in_scope(path)) {
                    footprint.affected_stacks.insert(member.name.clone());
                }
                footprint
                    .used_files
                    .extend(files.iter().map(|path| relative(path)));
            }
        }
        footprint
    }

    fn add_bystanders(&self, run: &mut Run, old_paths: Vec<PathBuf>, affected: &HashSet<String>) {
        let mut others = self.old.members(Path::new(""), old_paths, &|_, text| {
            may_use_other_stacks(text)
        });
        others.retain(|member| !affected.contains(&member.name));

        let bystanders = run.bystanders.get_or_insert_default();
        let mut doubts = Vec::new();
        for other in in_parallel(others, Member::bystander) {
            match other {
                Ok(other) => bystanders.push(other),
                Err(error) => doubts.push(Doubt::of_stack(Reason::UnreadableConsumer {
                    cause: error.to_string(),
                })),
            }
        }
        for job in run.jobs.iter_mut().filter(|job| concerns_others(job)) {
            job.surroundings.doubts.extend_from_slice(&doubts);
        }
    }
}

/// All that makes a stack besides the content of its files.
#[derive(PartialEq, Eq, Hash)]
struct Recipe<'m> {
    name: &'m str,
    environment: &'m Environment,
    path: &'m Path,
    values: Option<&'m BTreeMap<String, Given>>,
}

impl<'m> Recipe<'m> {
    fn of(
        Member {
            name,
            environment,
            path,
            side,
            ..
        }: &'m Member<'_>,
    ) -> Self {
        let values = side.as_ref().ok().map(|side| &side.parameters.values);
        Self {
            name,
            environment,
            path,
            values,
        }
    }
}

fn is_below(path: &Path, root: &Path) -> bool {
    path.strip_prefix(root)
        .is_ok_and(|rest| !rest.starts_with(".."))
}

fn has_template(reader: ProjectReader<'_, '_>, paths: &[PathBuf], root: &Path) -> bool {
    paths
        .iter()
        .any(|path| is_below(path, root) && scan::is_template_file(reader.files, path))
}

fn may_be_affected(path: &Path, text: &str, base: &Revision) -> bool {
    base.is_changed(path)
        || Template::may_link(text)
        || parameter_files_beside(path)
            .iter()
            .any(|file| base.is_changed(file))
}

fn may_use_other_stacks(text: &str) -> bool {
    let signs = [
        "ImportValue",
        "GetStackOutput",
        "resolve:ssm",
        "AWS::SSM::Parameter::Value",
    ];
    signs.iter().any(|sign| text.contains(sign)) || Template::may_link(text)
}

fn files_of(member: &Member<'_>, reader: ProjectReader<'_, '_>) -> Vec<PathBuf> {
    let mut files = vec![member.path.clone()];
    files.extend(member.parameter_file.clone());
    files.extend(
        member
            .side
            .iter()
            .flat_map(|side| side.parameters.files.clone()),
    );
    files.extend(
        member
            .side
            .iter()
            .flat_map(|side| reader.inputs_of(&side.template)),
    );
    files
}

fn predicted(comparison: Result<Comparison<'_>>) -> Result<Job> {
    Ok(comparison?.against(Baseline::Git).predict()?.into())
}

fn concerns_others(job: &Job) -> bool {
    match &job.task {
        Task::Update(update) => !Needs::of_update(update, &job.surroundings).is_empty(),
        Task::Audit(_) => false,
    }
}

/// Names each old stack after what its file is now, so a moved template stays the same stack.
fn following_files<'a>(
    olds: Vec<Member<'a>>,
    news: &[Member<'_>],
    base: &Revision,
) -> Vec<Member<'a>> {
    let old_names: HashSet<_> = olds.iter().map(|old| old.name.clone()).collect();
    let mut by_path: HashMap<&Path, Vec<_>> = HashMap::default();
    for new in news {
        by_path.entry(&new.path).or_default().push(new);
    }

    let mut followed = Vec::new();
    for old in olds {
        // A stack that has a name of its own is another stack under another name.
        let candidates = by_path
            .get(base.path_now(&old.path))
            .filter(|_| old.naming != Naming::Own);
        let heirs = candidates.into_iter().flatten().filter(|new| {
            new.name == old.name || !old_names.contains(&new.name) && may_inherit(&old, new, base)
        });
        let mut renamed: Vec<_> = heirs.map(|heir| named_after(&old, heir)).collect();
        if renamed.is_empty() {
            renamed.push(old);
        }
        followed.append(&mut renamed);
    }
    followed
}

/// One set of values does not turn into another, unless its file has moved.
fn may_inherit(old: &Member<'_>, new: &Member<'_>, base: &Revision) -> bool {
    match (&old.naming, &new.naming) {
        (Naming::Fitted, Naming::Fitted) => {
            let file = old
                .parameter_file
                .as_deref()
                .map(|file| base.path_now(file));
            file == new.parameter_file.as_deref()
        }
        (Naming::Fitted, _) | (_, Naming::Fitted) => false,
        (own, other) => own == other || *other == Naming::Own || old.parameter_file.is_none(),
    }
}

fn named_after<'a>(old: &Member<'a>, heir: &Member<'_>) -> Member<'a> {
    let mut member = Member {
        name: heir.name.clone(),
        environment: heir.environment.clone(),
        ..old.clone()
    };
    // The values that the configuration now states are the best guess at the deployed ones.
    if let (Ok(side), Ok(new)) = (&mut member.side, &heir.side)
        && !side.parameters.complete
        && (heir.naming == Naming::Own || heir.parameter_file.as_deref().is_some_and(is_samconfig))
    {
        side.parameters = new.parameters.clone();
    }
    member
}
