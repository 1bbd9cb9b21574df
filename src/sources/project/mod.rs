//! Finds the stacks of a project: in files, folders, `cdk.out` assemblies and git revisions.

mod assembly;
mod fitting;
mod git;
mod pairing;
mod pull_request;
mod reader;
mod sam;
mod scan;
mod strays;

use std::path::PathBuf;

pub use git::{Revision, git};
pub use pairing::{deletion, paired};
pub use pull_request::ProjectChange;
pub use reader::ProjectReader;
pub use scan::{is_settings_file, is_template_file};

use crate::change::Audit;
use crate::pipeline::Bystander;
use crate::template::{Environment, Side};
use crate::words::Result;

/// One stack of a project.
#[derive(Clone)]
pub struct Member<'a> {
    pub name: String,
    pub environment: Environment,
    pub path: PathBuf,
    pub parameter_file: Option<PathBuf>,
    pub naming: Naming,
    pub side: Result<Side<'a>>,
}

/// What a stack's name in the report comes from.
#[derive(Clone, PartialEq)]
pub enum Naming {
    /// A manifest, the configuration or the command line.
    Own,
    /// Its template's path, and the label of a samconfig's environment.
    Path { label: Option<String> },
    /// Its template's path, and that of a parameter file which fits it.
    Fitted,
}

impl Member<'_> {
    pub fn audit(self) -> Result<Audit> {
        let stack = self.side?.evaluate(&self.environment)?;
        Ok(Audit::new(self.name, self.environment, stack))
    }

    pub fn bystander(self) -> Result<Bystander> {
        self.audit().map(Bystander::from)
    }
}
