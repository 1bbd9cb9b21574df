//! The same update under other values of the parameters that nobody gave.
//!
//! One evaluation with those parameters left open shows what can change at all, and through which
//! conditions and mappings. Only the values that lead there are then tried, and production's.

mod batches;
mod explore;
mod guesses;
mod plain;
mod production;
mod settings;
mod suspects;

use foldhash::HashMap;

pub use guesses::Guessable;
pub use settings::Assignment;
pub(super) use suspects::Suspects;

use batches::{ParameterNames, batched, joined};

use super::comparison::{Comparison, PairedSides};
use super::predict::Faults;
use super::{Doubt, Reason, Update};
use crate::template::{Flaw, Output, Scope};
use crate::value::Value;
use crate::words::parallel::in_parallel;
use crate::words::{LogicalId, Result};

#[derive(Debug, Clone, Default)]
pub struct Variants {
    /// Those of production come first.
    pub all: Vec<Variant>,
    /// For each resource, its deciding values with the parameters left open.
    pub open_values: HashMap<LogicalId, Vec<Value>>,
    /// The parameters that each changed resource reads. Empty unless variants serve several trials.
    reads: HashMap<LogicalId, ParameterNames>,
}

#[derive(Debug, Clone)]
pub struct Variant {
    values: Assignment,
    pub update: Update,
}

impl Variants {
    /// The values of a variant that bear on these resources, such as `Env=prod`.
    pub fn values_for(&self, variant: &Variant, ids: &[&LogicalId]) -> Assignment {
        let reads: Vec<_> = ids.iter().filter_map(|id| self.reads.get(*id)).collect();
        let own = variant
            .values
            .only(|name| reads.iter().any(|names| names.contains(name)));
        if own.is_empty() {
            variant.values.clone()
        } else {
            own
        }
    }
}

impl Comparison<'_> {
    pub(super) fn with_variants(
        &self,
        mut main: Update,
        paired: &PairedSides<'_>,
        suspects: Suspects,
    ) -> Result<Update> {
        if paired.guessable.is_empty() {
            return Ok(main);
        }
        let mut trials = self.trials_of_change(&mut main, paired, suspects)?;
        let mut of_production = production::values(&paired.old.template, &paired.guessable);
        let are_joined = of_production.len() > most_alone(&main);
        if are_joined {
            of_production = joined(of_production);
        }
        for values in of_production {
            if !trials.contains(&values) {
                trials.push(values);
            }
        }
        trials.sort_by_key(|values| !values.is_production());
        let untried = trials.len().saturating_sub(most_variants(&main));
        if untried > 0 {
            trials.truncate(trials.len() - untried);
            main.doubts
                .push(Doubt::of_stack(Reason::UntriedEnvironments(untried)));
        }

        let are_batched = are_joined || !main.variants.reads.is_empty();
        for variant in in_parallel(trials, |values| self.variant(paired, values)) {
            let variant = variant?;
            // In a batch, the other trials still count.
            let is_impossible = !are_batched && variant.update.was_not_deployable(&main);
            if variant.update.changes_anything() && !is_impossible {
                main.variants.all.push(variant);
            }
        }
        Ok(main)
    }

    /// The values that reach what changes. What else the open evaluation shows is kept in `main`.
    fn trials_of_change(
        &self,
        main: &mut Update,
        paired: &PairedSides<'_>,
        suspects: Suspects,
    ) -> Result<Vec<Assignment>> {
        let guessable = &paired.guessable;
        let suspects = suspects.with_those_of(main);
        if suspects.are_plain(paired) {
            debug_assert!(
                self.left_open(paired, suspects)
                    .iter()
                    .all(|open| explore::trials(open, main, guessable).is_empty())
            );
            return Ok(Vec::new());
        }
        let open = self.left_open(paired, suspects)?;

        let mut trials = explore::trials(&open, main, guessable);
        if trials.len() > most_alone(main) {
            trials.sort_by_key(|trial| !trial.values.is_production());
            trials = batched(trials);
            let changes = open.changes.iter();
            main.variants.reads = changes
                .map(|(id, change)| (id.clone(), explore::read_by(change)))
                .collect();
        }
        main.variants.open_values = deciding_values(&open);
        paired.new.template.load().discard(open);
        Ok(trials.into_iter().map(|trial| trial.values).collect())
    }

    fn left_open(&self, paired: &PairedSides<'_>, suspects: Suspects) -> Result<Update> {
        let open = paired.with_values(&paired.guessable.left_open());
        self.evaluate_paired(&open, suspects.scope())?.predict()
    }

    fn variant(&self, paired: &PairedSides<'_>, values: Assignment) -> Result<Variant> {
        let paired = paired.with_values(&values.parameters());
        let mut update = self
            .evaluate_paired(&paired, Scope::Everything)?
            .predict()?;
        // No mapping has a row for a value that is made up.
        if values.has_stand_in() {
            update.faults = Faults::default();
        }
        Ok(Variant { values, update })
    }
}

/// A trial of its own says exactly which values matter, so it is made where that costs little.
fn most_alone(main: &Update) -> usize {
    const RESOURCES_IN_ALL: usize = 1_000;

    RESOURCES_IN_ALL / main.new_stack().resources.len().max(1)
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
    /// Whether these values need a mapping's row that is only now added, so that no stack has them.
    fn was_not_deployable(&self, main: &Self) -> bool {
        let others = [self.new_stack(), main.old_stack()].map(|stack| &stack.faults);
        self.old_stack().faults.iter().any(|fault| {
            matches!(fault.flaw, Flaw::MissingMappingEntry(_))
                && others
                    .into_iter()
                    .flatten()
                    .all(|other| other.flaw != fault.flaw)
        })
    }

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
