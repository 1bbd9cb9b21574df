//! What was fetched for one stack, and the file that `--save` writes of it.
//!
//! The file holds the evaluated stacks, not the templates' text. Only there is it known which values are secrets.

mod format;
mod mask;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::Surroundings;
use crate::behavior::Behavior;
use crate::change::{ChangeSet, Update};
use crate::document::Source;
use crate::error::{Error, Result, bail};
use crate::pipeline::Job;
use crate::report::Report;
use crate::template::{Environment, Stack};
use mask::Masker;

const VERSION: u32 = 1;

#[derive(Default)]
pub struct Fetched {
    /// From the templates alone. It is empty where they could not be had.
    pub prediction: Update,
    pub change_set: Option<ChangeSet>,
    /// The schema facts of types that the bundled database lacks.
    pub described: BTreeMap<String, String>,
    pub surroundings: Surroundings,
    /// How to execute the change set, if `plan` kept it.
    pub execute_command: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct File<Stacks> {
    cfnrisk_saved: u32,
    stacks: Stacks,
}

#[derive(Serialize, Deserialize)]
struct SavedStack {
    name: String,
    environment: Environment,
    has_templates: bool,
    old_is_lossy: bool,
    deletes_stack: bool,
    old: Stack,
    new: Stack,
    change_set: Option<ChangeSet>,
    described: BTreeMap<String, String>,
    surroundings: Surroundings,
    unknowns: Vec<String>,
    remarks: Vec<String>,
}

impl Fetched {
    pub fn job(&self) -> Job {
        let mut update = self.prediction.clone();
        update.described =
            self.described.iter().map(|(kind, facts)| (kind.into(), Behavior::described(facts))).collect();
        for resource in update.old.resources.values_mut().chain(update.new.resources.values_mut()) {
            resource.behavior =
                update.described.get(&resource.kind).copied().unwrap_or_else(|| Behavior::of(&resource.kind));
        }
        if update.has_templates {
            update = update.predicted();
        }
        if let Some(set) = &self.change_set {
            update = update.with_change_set(set);
        }
        Job { update, surroundings: self.surroundings.clone() }
    }

    /// The text of a saved review. `report` is the one that these stacks gave.
    pub fn save(all: &[Self], report: &Report) -> String {
        let saved = |fetched: &Self| {
            let (update, mut masker) = (&fetched.prediction, Masker::default());
            let findings =
                report.stacks.iter().filter(|stack| stack.name == update.name).flat_map(|stack| &stack.findings);
            SavedStack {
                name: update.name.clone(),
                environment: update.environment.clone(),
                has_templates: update.has_templates,
                old_is_lossy: update.old_is_lossy,
                deletes_stack: update.deletes_stack,
                change_set: fetched.change_set.as_ref().map(|set| masker.change_set(set, "", update)),
                old: masker.stack(&update.old, update),
                new: masker.stack(&update.new, update),
                described: fetched.described.clone(),
                surroundings: Surroundings {
                    fingerprints: findings.map(|finding| (finding.key(), finding.fingerprint.clone())).collect(),
                    ..fetched.surroundings.clone()
                },
                unknowns: update.unknowns.clone(),
                remarks: update.remarks.clone(),
            }
        };
        crate::report::json(&File { cfnrisk_saved: VERSION, stacks: all.iter().map(saved).collect::<Vec<_>>() })
    }

    pub fn is_saved(source: &Source) -> bool {
        source.text.trim_start_matches(|c: char| c == '{' || c.is_whitespace()).starts_with("\"cfnrisk_saved\"")
    }

    pub fn load(source: &Source) -> Result<Vec<Self>> {
        let wrong = |error: serde_json::Error| {
            Error::new(format!("{}:{}: this saved review is damaged; save it again", source.name, error.line()))
        };
        let version = serde_json::from_str::<File<serde::de::IgnoredAny>>(&source.text).map_err(wrong)?.cfnrisk_saved;
        if version != VERSION {
            bail!(
                "{} was saved in version {version}, and this release reads version {VERSION}; upgrade cfnrisk",
                source.name
            );
        }
        let fetched = |saved: SavedStack| {
            let prediction = Update {
                name: saved.name,
                environment: saved.environment,
                has_templates: saved.has_templates,
                old_is_lossy: saved.old_is_lossy,
                deletes_stack: saved.deletes_stack,
                old: saved.old,
                new: saved.new,
                unknowns: saved.unknowns,
                remarks: saved.remarks,
                ..Update::default()
            };
            Self {
                prediction,
                change_set: saved.change_set,
                described: saved.described,
                surroundings: saved.surroundings,
                execute_command: None,
            }
        };
        Ok(serde_json::from_str::<File<Vec<SavedStack>>>(&source.text)
            .map_err(wrong)?
            .stacks
            .into_iter()
            .map(fetched)
            .collect())
    }
}
