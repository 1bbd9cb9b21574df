//! From updates to a report: analyze each, pair moves between them, look outside, and run the rules.

use crate::analysis::{Analysis, Consumers, Needs, Surroundings, pair_across_stacks};
use crate::change::Update;
use crate::config::Settings;
use crate::error::Result;
use crate::parallel::in_parallel;
use crate::report::Report;
use crate::template::{Environment, Stack};

/// One stack's update, with what is already known of its surroundings.
#[derive(Default)]
pub struct Job {
    pub update: Update,
    pub surroundings: Surroundings,
}

impl From<Update> for Job {
    fn from(update: Update) -> Self {
        Self { update, surroundings: Surroundings::default() }
    }
}

impl Job {
    /// What to look up in other stacks.
    pub fn needs(&self) -> Needs {
        let settings = Default::default();
        Analysis::new(&self.update, &settings, &self.surroundings).needs()
    }
}

/// A stack that is not updated, but may use one that is.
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
}

impl From<Job> for Run {
    fn from(job: Job) -> Self {
        Self { jobs: vec![job], ..Self::default() }
    }
}

impl Run {
    /// One stack that cannot be read does not cost the others. Alone, it is a plain error.
    pub fn of(results: Vec<Result<Job>>) -> Result<Self> {
        let (mut run, is_alone) = (Self::default(), results.len() == 1);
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
        let own: Vec<_> =
            self.jobs.iter().map(|job| (job, settings.for_stack(&job.update.name, &job.update.environment))).collect();
        let mut analyses = in_parallel(own.iter().collect(), |(job, settings)| {
            Analysis::new(&job.update, settings, &job.surroundings)
        });
        pair_across_stacks(&mut analyses);
        // What is deployed decides, so a stack counts with its old side.
        let mut consumers = Consumers::default();
        self.jobs.iter().for_each(|Job { update, .. }| consumers.add(&update.name, &update.environment, &update.old));
        self.bystanders.iter().flatten().for_each(|other| consumers.add(&other.name, &other.environment, &other.stack));
        let has_others = self.bystanders.is_some() || self.jobs.len() > 1;
        let stacks = in_parallel(analyses, |mut analysis| {
            if has_others && !analysis.surroundings.searched {
                analysis.surroundings.uses =
                    consumers.uses(&analysis.needs(), &analysis.update.name, &analysis.update.environment);
                analysis.surroundings.searched = true;
            }
            analysis.report()
        });
        Report::new(stacks, self.errors.clone())
    }
}
