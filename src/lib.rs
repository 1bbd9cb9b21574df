//! Tells you, before a CloudFormation update runs, what it will destroy, interrupt or break, why, and the safe way.
//!
//! [`diff`], [`review`] and [`audit`] each give a [`Report`]. They make no network call.
//!
//! ```
//! use cfnrisk::{Options, Template, report::Verdict};
//!
//! let old = Template::from_text("old", "Resources: {Jobs: {Type: AWS::SQS::Queue}}")?;
//! let new = Template::from_text("new", "Resources: {JobQueue: {Type: AWS::SQS::Queue}}")?;
//! let report = cfnrisk::diff(&old, &new, &Options::default())?;
//! assert_eq!(report.verdict, Verdict::Stop);
//! assert_eq!(report.stacks[0].renames[0].to, "JobQueue");
//! # Ok::<(), cfnrisk::Error>(())
//! ```
#![warn(missing_docs)]

mod analysis;
mod aws;
mod behavior;
mod change;
#[doc(hidden)]
pub mod cli;
mod config;
mod document;
mod error;
mod fix;
mod forge;
mod limits;
mod parallel;
mod pipeline;
mod project;
pub mod report;
mod rules;
mod saved;
mod template;
mod text;

#[doc(hidden)]
pub use behavior::schema_facts;
pub use change::ChangeSet;
pub use config::{Config, Settings};
pub use error::{Error, Result};
pub use report::Report;
pub use template::{Environment, Parameters, Template};

use change::{Comparison, Side, Update};
use pipeline::{Job, Run};

/// What an analysis takes besides the templates.
#[derive(Clone, Default)]
pub struct Options {
    /// The stack's name, region and account.
    pub environment: Environment,
    /// The deployed parameter values.
    pub old_parameters: Parameters,
    /// The proposed ones, which an audit uses too.
    pub new_parameters: Parameters,
    /// The project's configuration, and what to show.
    pub settings: Settings,
}

impl Options {
    fn comparison(&self, name: &str, templates: Option<(&Template, &Template)>) -> Comparison<'static> {
        let old = templates.map(|(old, _)| Side::new(old.clone(), self.old_parameters.clone()));
        let new = templates.map(|(_, new)| Side::new(new.clone(), self.new_parameters.clone()));
        Comparison::new(self.environment.stack_name.as_deref().unwrap_or(name), self.environment.clone(), old, new)
    }

    fn report(&self, update: Update) -> Report {
        Run::from(Job::from(update)).report(&self.settings)
    }
}

/// Predicts the update from the deployed template to the proposed one.
pub fn diff(old: &Template, new: &Template, options: &Options) -> Result<Report> {
    Ok(options.report(options.comparison(new.name(), Some((old, new))).predict()?))
}

/// Reviews a change set. `templates`, the deployed and the proposed one, let it check what the set does not show.
pub fn review(change_set: &ChangeSet, templates: Option<(&Template, &Template)>, options: &Options) -> Result<Report> {
    Ok(options.report(options.comparison(change_set.name(), templates).reviewed(change_set)?))
}

/// Says what in a template is one edit away from data loss or an outage.
pub fn audit(template: &Template, options: &Options) -> Result<Report> {
    let stack = Side::new(template.clone(), options.new_parameters.clone()).evaluate(&options.environment)?;
    Ok(options.report(Update::audit(
        options.comparison(template.name(), None).name,
        options.environment.clone(),
        stack,
    )))
}
