//! A CDK app can take a template in with `CfnInclude`, and take its resources over one by one.

use std::path::Path;

use super::may_be_source;
use crate::document::Files;
use crate::pipeline::{Job, Task};
use crate::sources::project::ProjectVersions;
use crate::sources::project::pairing::Pair;
use crate::words::{Impact, LogicalId};

/// The changed source files that include some template.
pub struct Includers(Vec<Includer>);

struct Includer {
    name: String,
    code: String,
}

impl Includers {
    pub fn among(versions: &ProjectVersions<'_>, files: &dyn Files) -> Self {
        let sources = versions.changed.iter().filter(|path| may_be_source(path));
        let includers = sources.filter_map(|path| {
            let code = String::from_utf8_lossy(&files.glance(path).ok()?).into_owned();
            let name = versions.new.name_of(path);
            code.contains("CfnInclude(")
                .then_some(Includer { name, code })
        });
        Self(includers.collect())
    }

    /// Tells the job which of the resources that leave its template such code names.
    pub fn note_named(&self, pair: &Pair<'_>, job: &mut Job) {
        let (Pair::Update { new, .. }, Task::Update(update)) = (pair, &job.task) else {
            return;
        };
        for includer in self.0.iter().filter(|own| own.includes(&new.path)) {
            let changes = update.changes.values();
            let named =
                changes.filter(|own| own.impact == Impact::Remove && includer.quotes(own.id()));
            let entries = named.map(|change| (change.id().clone(), includer.name.clone()));
            job.surroundings.named_in_code.extend(entries);
        }
    }
}

impl Includer {
    fn includes(&self, template: &Path) -> bool {
        let name = template.file_name().unwrap_or_default();
        self.code.contains(&*name.to_string_lossy())
    }

    fn quotes(&self, id: &LogicalId) -> bool {
        let mut quoted = self.code.split(['"', '\'', '`']);
        quoted.any(|text| text == id.as_str())
    }
}
