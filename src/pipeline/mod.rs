//! From updates and audits to a report: analyze each, pair moves between them, look outside, run
//! the rules, and put the result in words.

mod remarks;
#[cfg(test)]
mod row_examples;

pub use remarks::Sight;

use crate::analysis::{
    Analysis, Consumers, Linked, Needs, Pairing, Setup, Surroundings, Survey, Use, Used, Uses,
    moves_between,
};
use crate::change::{Audit, Update};
use crate::config::{Settings, StackSettings};
use crate::report::{self, RecordedFingerprints, Report, StackReport};
use crate::rules::{self, Draft};
use crate::template::{Environment, Stack};
use crate::words::Result;
use crate::words::parallel::in_parallel;

/// One stack to examine, with what is already known of its surroundings.
pub struct Job {
    pub task: Task,
    pub surroundings: Surroundings,
    pub fingerprints: RecordedFingerprints,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each stack")]
pub enum Task {
    Update(Update),
    Audit(Audit),
}

/// A stack that is not examined, but may use one that is.
pub struct Bystander {
    pub name: String,
    pub environment: Environment,
    pub stack: Stack,
}

/// All that one command examines.
#[derive(Default)]
pub struct Run {
    pub jobs: Vec<Job>,
    /// Absent where no other stacks were given.
    pub bystanders: Option<Vec<Bystander>>,
    pub errors: Vec<String>,
    pub remarks: Vec<String>,
    pub sight: Sight,
}

impl Job {
    pub fn new(task: Task, surroundings: Surroundings) -> Self {
        Self {
            task,
            surroundings,
            fingerprints: RecordedFingerprints::default(),
        }
    }

    /// What to look up in other stacks.
    fn needs(&self, settings: &StackSettings) -> Needs {
        match &self.task {
            Task::Update(update) => Needs::of_update(update, &self.surroundings),
            Task::Audit(audit) => Needs::of_audit(audit, &self.surroundings, settings),
        }
    }
}

impl From<Update> for Job {
    fn from(update: Update) -> Self {
        Self::new(Task::Update(update), Surroundings::default())
    }
}

impl From<Audit> for Job {
    fn from(audit: Audit) -> Self {
        Self::new(Task::Audit(audit), Surroundings::default())
    }
}

impl From<Audit> for Bystander {
    fn from(
        Audit {
            name,
            environment,
            stack,
            ..
        }: Audit,
    ) -> Self {
        Self {
            name,
            environment,
            stack,
        }
    }
}

impl Task {
    pub fn name(&self) -> &str {
        match self {
            Self::Update(update) => update.name(),
            Self::Audit(audit) => &audit.name,
        }
    }

    pub fn environment(&self) -> &Environment {
        match self {
            Self::Update(update) => update.environment(),
            Self::Audit(audit) => &audit.environment,
        }
    }

    /// The stack as it is deployed.
    pub fn deployed(&self) -> &Stack {
        match self {
            Self::Update(update) => update.old_stack(),
            Self::Audit(audit) => &audit.stack,
        }
    }

    /// The stack as it will be.
    pub fn proposed(&self) -> &Stack {
        match self {
            Self::Update(update) => update.new_stack(),
            Self::Audit(audit) => &audit.stack,
        }
    }

    pub fn remark(&mut self, remark: String) {
        match self {
            Self::Update(update) => update.remarks.push(remark),
            Self::Audit(audit) => audit.remarks.push(remark),
        }
    }
}

impl From<Job> for Run {
    fn from(job: Job) -> Self {
        Self {
            jobs: vec![job],
            ..Self::default()
        }
    }
}

impl Run {
    /// One stack that cannot be read does not cost the others. Alone, it is a plain error.
    pub fn of(results: Vec<Result<Job>>) -> Result<Self> {
        let is_alone = results.len() == 1;
        let mut run = Self::default();
        for result in results {
            match result {
                Ok(job) => run.jobs.push(job),
                Err(error) if is_alone => return Err(error),
                Err(error) => run.errors.push(error.to_string()),
            }
        }
        run.errors.dedup();
        Ok(run)
    }

    pub fn report(&self, settings: &Settings) -> Report {
        let mut updates = Vec::new();
        let mut audits = Vec::new();
        for job in &self.jobs {
            match &job.task {
                Task::Update(update) => updates.push((job, update)),
                Task::Audit(audit) => audits.push((job, audit)),
            }
        }
        let examiner = self.examiner(settings);
        let linked = in_parallel(updates.clone(), |(_, update)| Linked::new(update));
        let moves = moves_between(&linked);
        let updates = updates.into_iter().zip(linked).zip(moves).collect();
        let mut stacks = in_parallel(updates, |(((job, _), linked), moves)| {
            examiner.update(job, linked, moves)
        });
        stacks.extend(in_parallel(audits, |(job, audit)| {
            examiner.audit(job, audit)
        }));
        Report {
            remarks: [self.remarks_on(settings), self.remarks.clone()].concat(),
            ..Report::new(stacks, self.errors.clone())
        }
    }

    /// Gives the findings of the first update as the rules leave them, with their typed advice.
    pub fn inspect<T>(
        &self,
        settings: &Settings,
        look: impl for<'a> FnOnce(&Analysis<'a>, &[Draft<'a>]) -> T,
    ) -> Option<T> {
        let job = self.jobs.first()?;
        let Task::Update(update) = &job.task else {
            return None;
        };
        Some(self.examiner(settings).with_setup(job, |setup| {
            let analysis = Analysis::new(Linked::new(update), Vec::new(), setup);
            look(&analysis, &rules::check(&analysis).drafts)
        }))
    }

    fn examiner<'a>(&'a self, settings: &'a Settings) -> Examiner<'a> {
        Examiner {
            settings,
            stacks: self.stacks().map(|(_, stack)| stack).collect(),
            consumers: self.consumers(Task::deployed),
            future_consumers: self.consumers(Task::proposed),
        }
    }

    /// Reads now what a report would read later, for files that are about to go.
    pub fn read_traces(&self) {
        for synthesis in self
            .jobs
            .iter()
            .filter_map(|job| job.task.deployed().synthesis.as_ref())
        {
            synthesis.traces();
        }
    }

    /// `None` for a stack alone.
    fn consumers(&self, side_of: fn(&Task) -> &Stack) -> Option<Consumers<'_>> {
        if self.bystanders.is_none() && self.jobs.len() < 2 {
            return None;
        }
        let mut consumers = Consumers::default();
        for Job { task, .. } in &self.jobs {
            consumers.add(task.name(), task.environment(), side_of(task));
        }
        for other in self.bystanders.iter().flatten() {
            consumers.add(&other.name, &other.environment, &other.stack);
        }
        Some(consumers)
    }
}

/// Takes each job of a run to its report.
struct Examiner<'a> {
    settings: &'a Settings,
    /// Both sides of every stack of the run.
    stacks: Vec<&'a Stack>,
    /// As they are deployed, which decides whether the update can run.
    consumers: Option<Consumers<'a>>,
    future_consumers: Option<Consumers<'a>>,
}

impl Examiner<'_> {
    fn update(&self, job: &Job, linked: Linked<'_>, moves: Vec<Pairing<'_>>) -> StackReport {
        self.report(job, |setup| {
            let analysis = Analysis::new(linked, moves, setup);
            let found = rules::check(&analysis);
            let elsewhere = rules::check_variants(&analysis, &found);
            report::of_update(&analysis, &found, &elsewhere, &job.fingerprints)
        })
    }

    fn audit(&self, job: &Job, audit: &Audit) -> StackReport {
        self.report(job, |setup| {
            let survey = Survey::new(audit, setup);
            report::of_audit(&survey, &rules::audit(&survey))
        })
    }

    /// `None` where no other stack is known.
    fn uses(&self, job: &Job, settings: &StackSettings) -> Option<Vec<Use>> {
        let Job {
            task, surroundings, ..
        } = job;
        let Some((consumers, future)) = self.consumers.as_ref().zip(self.future_consumers.as_ref())
        else {
            return surroundings.uses.clone();
        };
        let mut uses = consumers.uses(&job.needs(settings), task.name(), task.environment());
        if let Some(searched) = &surroundings.uses {
            // A search knows more of its own account and region, and no import leaves those.
            uses.retain(|own| {
                !matches!(own.used, Used::Export(_))
                    && searched.iter().all(|found| found.stack != own.stack)
            });
            uses.extend_from_slice(searched);
        }
        if let Task::Update(update) = task {
            uses.extend(future.readers_of_dropped_outputs(update));
        }
        Some(uses)
    }

    fn report(&self, job: &Job, examine: impl FnOnce(Setup<'_>) -> StackReport) -> StackReport {
        let mut report = self.with_setup(job, examine);
        report::name_constructs(
            &mut report,
            [job.task.deployed(), job.task.proposed()],
            &self.stacks,
        );
        report
    }

    fn with_setup<T>(&self, job: &Job, examine: impl FnOnce(Setup<'_>) -> T) -> T {
        let settings = self
            .settings
            .for_stack(job.task.name(), job.task.environment());
        examine(Setup {
            settings: &settings,
            surroundings: &job.surroundings,
            uses: &Uses::new(self.uses(job, &settings)),
        })
    }
}
