//! The same update under other values of the parameters that nobody gave.
//!
//! One evaluation with those parameters left open shows what can change at all, and through which
//! conditions and mappings. Only the values that lead there are then tried.

mod explore;
mod guesses;
mod settings;
mod suspects;

use foldhash::HashMap;

pub use guesses::Guessable;
pub use settings::Assignment;

use super::comparison::{Comparison, PairedSides};
use super::predict::Faults;
use super::{Doubt, Reason, Update};
use crate::template::{Output, Scope};
use crate::value::Value;
use crate::words::parallel::in_parallel;
use crate::words::{LogicalId, Result};

#[derive(Debug, Clone, Default)]
pub struct Variants {
    /// Those of production come first.
    pub all: Vec<Variant>,
    /// For each resource, its deciding values with the parameters left open.
    pub open_values: HashMap<LogicalId, Vec<Value>>,
}

#[derive(Debug, Clone)]
pub struct Variant {
    /// Such as `Env=prod`.
    pub name: String,
    pub is_production: bool,
    pub update: Update,
}

impl Comparison<'_> {
    pub(super) fn with_variants(
        &self,
        mut main: Update,
        paired: &PairedSides<'_>,
    ) -> Result<Update> {
        let guessable = &paired.guessable;
        if guessable.is_empty() {
            return Ok(main);
        }
        let scope = suspects::scope(paired, &main);
        let open = self
            .evaluate_paired(&paired.with_values(&guessable.left_open()), scope)?
            .predict()?;

        let mut assignments = explore::assignments(&open, &main, guessable);
        assignments.sort_by_key(|assignment| !assignment.is_production());
        let untried = assignments.len().saturating_sub(most_variants(&main));
        if untried > 0 {
            assignments.truncate(assignments.len() - untried);
            main.doubts
                .push(Doubt::of_stack(Reason::UntriedEnvironments(untried)));
        }

        for variant in in_parallel(assignments, |assignment| self.variant(paired, &assignment)) {
            main.variants.all.push(variant?);
        }
        main.variants
            .all
            .retain(|variant| variant.update.changes_anything());
        main.variants.open_values = deciding_values(&open);
        Ok(main)
    }

    fn variant(&self, paired: &PairedSides<'_>, assignment: &Assignment) -> Result<Variant> {
        let paired = paired.with_values(&assignment.parameters());
        let mut update = self
            .evaluate_paired(&paired, Scope::Everything)?
            .predict()?;
        // No mapping has a row for a value that is made up.
        if assignment.has_stand_in() {
            update.faults = Faults::default();
        }
        Ok(Variant {
            name: assignment.to_string(),
            is_production: assignment.is_production(),
            update,
        })
    }
}

/// Each variant holds both sides whole, so a large stack gets fewer.
fn most_variants(main: &Update) -> usize {
    const RESOURCES_IN_ALL: usize = 25_000;

    (RESOURCES_IN_ALL / main.new_stack().resources.len().max(1)).clamp(2, 200)
}

fn deciding_values(open: &Update) -> HashMap<LogicalId, Vec<Value>> {
    let mut values = HashMap::default();
    for (change, old) in open.outgoing() {
        let pairs = change
            .deciding_edits()
            .flat_map(|edit| [&edit.before, &edit.after]);
        values.insert(old.id.clone(), pairs.cloned().collect());
    }
    values
}

impl Update {
    fn changes_anything(&self) -> bool {
        !self.changes.is_empty()
            || !self.faults.new.is_empty()
            || self.edited_exports().next().is_some()
    }

    /// The exports that go or are written differently, each with what it becomes.
    fn edited_exports(&self) -> impl Iterator<Item = (&Output, Option<&Output>)> {
        let olds = self.old_stack().exports();
        let pairs = olds.map(|(id, old)| (old, self.new_stack().outputs.get(id)));
        pairs.filter(|(old, new)| new.is_none_or(|new| parts_of(old) != parts_of(new)))
    }
}

fn parts_of(output: &Output) -> [&Value; 3] {
    [&output.value, &output.export, &output.condition]
}
