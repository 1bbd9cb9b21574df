//! `cfnrisk fix`.

mod steps;

use std::fs;
use std::path::{Path, PathBuf};

use crate::change::Comparison;
use crate::cli::console::{print, tell};
use crate::cli::disk::INPUTS;
use crate::cli::flags::{ContextFlags, SideFlags};
use crate::cli::{Status, disk};
use crate::config::{Config, Settings};
use crate::document::{Document, Files};
use crate::fix::{Diff, EditedFiles, Fixer, Log, Refactor, State, stack_policy};
use crate::pipeline::{Job, Task};
use crate::report::StackReport;
use crate::sources::project::Revision;
use crate::template::Secrets;
use crate::words::{Result, bail};

#[derive(clap::Args)]
pub struct FixArgs {
    /// OLD and NEW for an update, or one template for an audit's findings. With --git-base: NEW [default: .]
    #[arg(value_name = "TEMPLATE", required_unless_present = "git_base", num_args = 1..=2)]
    paths: Vec<PathBuf>,
    /// Take OLD from the merge base with this revision
    #[arg(long, value_name = "REV")]
    git_base: Option<String>,
    /// Apply the edits
    #[arg(long)]
    write: bool,
    /// Also undo this rename, which is only possible
    #[arg(long, value_name = "ID")]
    rename: Vec<String>,
    /// Keep the renames, and give the mapping files for a stack refactor and for cdk refactor
    #[arg(long, conflicts_with = "rename")]
    keep_renames: bool,
    /// Print a stack policy that denies replacing and deleting the resources that hold data
    #[arg(long, conflicts_with_all = ["write", "keep_renames", "rename"])]
    stack_policy: bool,
    /// Write the deployments that get from OLD to NEW safely into this new folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["write", "keep_renames", "rename", "stack_policy"])]
    steps: Option<PathBuf>,
    /// Other stacks that may use this one: NAME.yaml, with NAME.params.json
    #[arg(long, value_name = "DIR", requires = "steps")]
    consumers: Option<PathBuf>,
    /// Saved list-stack-resources output, for physical IDs
    #[arg(long, value_name = "FILE", requires = "steps")]
    resources: Option<PathBuf>,
    #[command(flatten)]
    sides: SideFlags,
    #[command(flatten)]
    context: ContextFlags,
}

/// What is to be fixed.
enum Fixable<'a> {
    Template(&'a Path),
    Update([&'a Path; 2]),
    Since(Box<Revision>, &'a Path),
}

/// A file that the command would write.
struct Product<'a> {
    path: &'a Path,
    text: &'a str,
    lineage: Lineage,
}

#[derive(PartialEq)]
enum Lineage {
    Edited,
    New,
}

impl FixArgs {
    pub(in crate::cli) fn run(&self) -> Result<Status> {
        let proposed = &self.paths[self.paths.len().saturating_sub(1)..];
        let settings = &self.context.settings(proposed)?;
        let subject = &self.subject()?;
        if let Some(folder) = &self.steps {
            let physical_ids = self
                .resources
                .as_deref()
                .map(|path| Document::read(&INPUTS, path));
            let comparisons = self.comparisons_for_steps(subject, settings)?;
            return steps::give(folder, comparisons, physical_ids.transpose()?, settings);
        }
        let jobs = self
            .load(subject, &EditedFiles::default(), settings)?
            .into_iter();
        let states: Vec<_> = jobs
            .map(|job| State::new(job, EditedFiles::default(), settings))
            .collect();
        match &states[..] {
            [start] if self.stack_policy => print(&stack_policy(start))?,
            _ if self.stack_policy => bail!(
                Usage,
                "a stack policy is for one stack; name a template, or pass --stack-name"
            ),
            _ if self.keep_renames => self.give_refactor(&states)?,
            _ => self.give_edits(subject, states, settings)?,
        }
        Ok(Status::Fine)
    }

    fn subject(&self) -> Result<Fixable<'_>> {
        Ok(match (&self.paths[..], &self.git_base) {
            ([old, ..], None) if self.stack_policy => Fixable::Template(old),
            ([template], None) => Fixable::Template(template),
            ([old, new], None) => Fixable::Update([old, new]),
            ([] | [_], Some(name)) if !self.stack_policy => {
                let new = self.paths.first().map_or(Path::new("."), PathBuf::as_path);
                Fixable::Since(Revision::merge_base_with(name)?.into(), new)
            }
            _ => bail!(
                Usage,
                "--git-base takes at most one path, and no --stack-policy"
            ),
        })
    }

    fn comparisons<'a>(
        &self,
        subject: &'a Fixable<'_>,
        files: &'a dyn Files,
        config: &Config,
    ) -> Result<Vec<Result<Comparison<'a>>>> {
        let (paths, old_files) = match subject {
            Fixable::Template(_) => bail!(Usage, "--steps takes OLD and NEW, or --git-base"),
            Fixable::Update(paths) => (*paths, files),
            Fixable::Since(base, new) => ([*new; 2], base.as_ref() as &dyn Files),
        };
        self.context
            .comparisons(paths, [old_files, files], &self.sides, config)
    }

    /// A consumer is a stack that ends as it began, though it may have to take steps in between.
    fn comparisons_for_steps<'a>(
        &self,
        subject: &'a Fixable<'_>,
        settings: &Settings,
    ) -> Result<Vec<Comparison<'a>>> {
        let mut comparisons = self.comparisons(subject, &INPUTS, &settings.config)?;
        if let Some(folder) = &self.consumers {
            let consumers = self.context.consumers(folder)?.into_iter();
            comparisons.extend(consumers.map(|own| {
                let side = Some(own.side?);
                Ok(Comparison::new(
                    own.name,
                    own.environment,
                    side.clone(),
                    side,
                ))
            }));
        }
        comparisons.into_iter().collect()
    }

    fn load(
        &self,
        subject: &Fixable<'_>,
        files: &dyn Files,
        Settings { config, .. }: &Settings,
    ) -> Result<Vec<Job>> {
        if let Fixable::Template(path) = subject {
            let members = self.context.members(path, files, config, None)?.into_iter();
            return members.map(|own| Ok(own.audit()?.into())).collect();
        }
        let comparisons = self.comparisons(subject, files, config)?.into_iter();
        comparisons.map(|own| Ok(own?.predict()?.into())).collect()
    }

    fn give_refactor(&self, states: &[State]) -> Result<()> {
        let updates = states.iter().filter_map(|state| match &state.task {
            Task::Update(update) => Some(update),
            Task::Audit(_) => None,
        });
        let refactor = Refactor::of(&updates.collect::<Vec<_>>())?;
        let files = refactor.files();
        let products = files.iter().map(|(name, text)| Product {
            path: Path::new(name),
            text,
            lineage: Lineage::New,
        });
        let stacks = states
            .iter()
            .flat_map(|state| [state.task.deployed(), state.task.proposed()]);
        self.give(products.collect(), &Secrets::in_stacks(stacks))?;
        for remark in refactor.remarks() {
            tell(&format!("left to you: refactoring: {remark}"));
        }
        Ok(())
    }

    /// Each stack sees the edits for those before it, with which it may share a template.
    fn give_edits(
        &self,
        subject: &Fixable<'_>,
        starts: Vec<State>,
        settings: &Settings,
    ) -> Result<()> {
        let is_alone = starts.len() == 1;
        let stacks = starts
            .iter()
            .flat_map(|state| [state.task.deployed(), state.task.proposed()]);
        let secrets = Secrets::in_stacks(stacks);
        let mut files = EditedFiles::default();
        let mut results = Vec::new();
        for (position, mut start) in starts.into_iter().enumerate() {
            if !is_alone && start.report.findings.is_empty() {
                continue;
            }
            let fixer = Fixer {
                load: &|files| Ok(self.load(subject, files, settings)?.swap_remove(position)),
                settings,
            };
            if !files.texts.is_empty() {
                start = fixer.state_of(files)?;
            }
            let renames = &start.report.renames;
            let is_own = |name: &&String| {
                is_alone
                    || renames
                        .iter()
                        .any(|own| [&own.from, &own.to].contains(name))
            };
            let named: Vec<_> = self.rename.iter().filter(is_own).cloned().collect();
            let mut log = Log::default();
            let end = fixer.run(&start, &named, &mut log)?.unwrap_or(start);
            files = end.files;
            results.push((log, end.report));
        }

        let products = files.texts.iter().map(|(path, text)| Product {
            path,
            text,
            lineage: Lineage::Edited,
        });
        self.give(products.collect(), &secrets)?;
        if results.is_empty() {
            tell("Nothing to edit. No stack has a finding.");
        }
        for (log, report) in results {
            if !is_alone {
                tell(&format!("{}:", report.name));
            }
            self.tell_result(&log, &report);
        }
        Ok(())
    }

    fn tell_result(&self, log: &Log, report: &StackReport) {
        for done in &log.done {
            tell(&format!(
                "{}: {done}",
                if self.write { "done" } else { "would" }
            ));
        }
        for left in &log.left {
            tell(&format!("left to you: {left}"));
        }
        let opening = match (log.done.is_empty(), log.left.is_empty()) {
            (true, true) => "Nothing to edit. The",
            (true, false) => "Until then the",
            (false, _) => "With these edits the",
        };
        tell(&format!(
            "{opening} verdict is {}: {}.",
            report.verdict.name(),
            report.summary
        ));
    }

    /// Prints each file's diff, and writes it if asked.
    fn give(&self, mut products: Vec<Product<'_>>, secrets: &Secrets) -> Result<()> {
        products.retain(|product| !product.is_written());
        if let Some(Product { path, .. }) = products
            .iter()
            .find(|product| self.write && product.is_in_the_way())
        {
            let path = path.display();
            bail!(
                Usage,
                "{path} exists with other content, and nothing was written; move it away first"
            );
        }
        for product in &products {
            let diff = product.diff(secrets);
            print(&diff.text)?;
            if self.write {
                disk::write(product.path, product.text)?;
            } else if diff.has_blanks {
                tell(
                    "Secrets in this diff are blanked, so apply it with --write and not with \
                     patch.",
                );
            }
        }
        Ok(())
    }
}

impl Product<'_> {
    fn is_written(&self) -> bool {
        fs::read(self.path).is_ok_and(|bytes| bytes == self.text.as_bytes())
    }

    fn is_in_the_way(&self) -> bool {
        self.lineage == Lineage::New && self.path.exists()
    }

    fn diff(&self, secrets: &Secrets) -> Diff {
        let name = self.path.display().to_string();
        if self.lineage == Lineage::New {
            return Diff::new(["/dev/null", &name], ["", self.text], secrets);
        }
        let before = fs::read_to_string(self.path).unwrap_or_default();
        Diff::new([&name, &name], [&before, self.text], secrets)
    }
}
