//! The edits that make an update safe. Each is tried on a copy and analyzed before it counts.

mod diff;
mod draft;
mod policies;
mod refactor;
mod references;
mod renames;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use diff::unified;
pub use draft::Draft;
pub use policies::stack_policy;
pub use refactor::refactor_files;

use crate::change::Update;
use crate::config::Settings;
use crate::document::{Files, Span};
use crate::error::Result;
use crate::pipeline::{Job, Run};
use crate::report::{Finding, StackReport};
use crate::template::{Resource, Template};

/// Replaces a span of one file. An empty span inserts.
#[derive(Clone, PartialEq)]
pub struct TextEdit {
    pub path: PathBuf,
    pub span: Span,
    pub text: String,
}

/// Edits that belong together, with the findings that they must remove.
pub struct Repair {
    pub description: String,
    pub edits: Vec<TextEdit>,
    pub removes: Vec<(&'static str, String)>,
}

/// An update and its report, as the files stand in the draft.
pub struct State {
    pub update: Update,
    pub report: StackReport,
    /// Each file of either side, parsed as it is written, or why it cannot be edited.
    templates: BTreeMap<PathBuf, std::result::Result<Template, String>>,
}

pub struct Fixer<'a> {
    /// Reads the update from some files.
    pub load: &'a dyn Fn(&dyn Files) -> Result<Update>,
    pub settings: &'a Settings,
    pub draft: Draft,
    pub done: Vec<String>,
    /// What a person has to do.
    pub left: Vec<String>,
}

impl Fixer<'_> {
    pub fn state(&self) -> Result<State> {
        self.state_of(&self.draft)
    }

    fn state_of(&self, draft: &Draft) -> Result<State> {
        let mut run = Run::from(Job::from((self.load)(draft)?));
        let report = run.report(self.settings).stacks.remove(0);
        let (update, mut templates) = (run.jobs.remove(0).update, BTreeMap::new());
        for path in update
            .old
            .resources
            .values()
            .chain(update.new.resources.values())
            .filter_map(|resource| resource.place.path())
        {
            templates.entry(path.to_owned()).or_insert_with(|| draft.template(path));
        }
        Ok(State { update, report, templates })
    }

    /// Each step sees the result of the one before, so a resource whose rename is undone gets no policy for it.
    pub fn run(&mut self, start: &State, named_renames: &[String]) -> Result<()> {
        let repairs = self.undo_renames(start, named_renames)?;
        self.apply(start, repairs);
        let state = self.state()?;
        let repairs = self.correct_references(&state);
        self.apply(&state, repairs);
        let state = self.state()?;
        let repairs = self.add_policies(&state);
        self.apply(&state, repairs);
        Ok(())
    }

    /// Takes all the repairs if they hold up together, and otherwise those that do one after the other.
    fn apply(&mut self, before: &State, repairs: Vec<Repair>) {
        let mut kept: Vec<&Repair> = repairs.iter().collect();
        if !kept.is_empty() && self.trial(before, &kept).is_err() {
            kept.clear();
            for repair in &repairs {
                kept.push(repair);
                if let Err(reason) = self.trial(before, &kept) {
                    self.left.push(format!("{}: refused, since {reason}", repair.description));
                    kept.pop();
                }
            }
        }
        self.draft =
            self.draft.with(kept.iter().flat_map(|repair| &repair.edits)).unwrap_or_else(|_| self.draft.clone());
        self.done.extend(kept.iter().map(|repair| repair.description.clone()));
    }

    fn trial(&self, before: &State, repairs: &[&Repair]) -> std::result::Result<(), String> {
        let draft = self.draft.with(repairs.iter().flat_map(|repair| &repair.edits))?;
        let after = self
            .state_of(&draft)
            .map_err(|error| format!("the result cannot be read ({})", error.first_line()))?
            .report;
        let is_target = |finding: &&Finding| {
            repairs
                .iter()
                .flat_map(|repair| &repair.removes)
                .any(|(rule, id)| finding.rule == *rule && finding.resource == *id)
        };
        if let Some(finding) = after.findings.iter().find(is_target) {
            return Err(format!("{} on {} would remain", finding.rule, finding.resource));
        }
        // A finding is worse if the resource had none as bad before.
        let is_worse = |new: &&Finding| {
            let is_as_bad =
                |old: &Finding| old.severity >= new.severity && (old.resource == new.resource || old.root == new.root);
            new.severity > crate::report::Severity::Note && !before.report.findings.iter().any(is_as_bad)
        };
        after
            .findings
            .iter()
            .find(is_worse)
            .map_or(Ok(()), |finding| Err(format!("it would raise {} on {}", finding.rule, finding.resource)))
    }
}

impl State {
    /// The file that declares a resource.
    fn template_of(&self, resource: &Resource) -> std::result::Result<(PathBuf, Template), String> {
        let path = resource.place.path().ok_or("its template is no file")?;
        Ok((path.to_owned(), self.templates[path].clone()?))
    }
}

/// Whether a synthesizer wrote the template, so that an edit would be lost.
fn is_generated(resource: &Resource, template: &Template) -> bool {
    resource.construct_path().is_some() || template.declares_parameter("BootstrapVersion")
}

/// The entry of a resource, if it is written out once and for itself alone.
fn declaration<'t>(
    template: &'t Template,
    resource: &Resource,
) -> std::result::Result<&'t crate::document::Entry, String> {
    let entry = template.root().get("Resources").and_then(|all| all.entry(resource.local_id()));
    entry.ok_or_else(|| "a transform, a loop or an include generates it".into())
}

/// Refuses a node that an alias repeats, since an edit would reach every copy.
fn check_unshared(template: &Template, node: &crate::document::Node) -> std::result::Result<(), String> {
    let mut copies = 0;
    if template.0.source.text.contains('&') {
        template.root().walk(&mut |other| copies += usize::from(other.span == node.span && other.text().is_some()));
    }
    if copies > 1 { Err("it is shared through a YAML alias".into()) } else { Ok(()) }
}
