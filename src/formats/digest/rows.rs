//! The changes as rows of a table.

use foldhash::{HashMap, HashSet};

use super::{AcrossStacks, Digest};
use crate::report::{Change, Dependent, Impact, OldResource, StackReport};
use crate::words::distinct;
use crate::words::text::{listed, shortened};

#[derive(PartialEq, Eq, Hash)]
pub struct Row<'r> {
    pub impact: Impact,
    pub id: &'r str,
    pub resource_type: &'r str,
    pub cause: String,
    pub reach: String,
    /// What becomes of its data, if it holds any and goes.
    pub coverage: &'static str,
}

impl<'r> Digest<'r> {
    /// What is no routine, once for all environments, with data and first causes on top. A rename has the row of its old ID.
    pub fn notable_rows(&self) -> Vec<Row<'r>> {
        let deployed = self
            .report
            .stacks
            .iter()
            .filter(|stack| !stack.is_left_as_it_is());
        let rows = deployed.flat_map(|stack| {
            let new_ids: HashSet<_> = stack.renames.iter().map(|rename| &rename.to).collect();
            let changes = stack.changes.iter();
            let mut notable: Vec<_> = changes
                .filter(|own| !own.routine && !new_ids.contains(&own.id))
                .collect();
            notable.sort_by_key(|own| (own.holds.is_none(), own.through.is_some()));
            stack.rows(notable).into_iter().map(move |row| (stack, row))
        });
        let mut firsts = HashMap::default();
        let fresh = rows.filter(|(stack, row)| {
            let words = [row.id, &row.cause].map(|own| stack.name_in_any_stage(own));
            *firsts.entry((row.impact, words)).or_insert(&stack.name) == &stack.name
        });
        fresh.map(|(_, row)| row).collect()
    }

    /// One for each set of stacks with the same rows.
    pub fn tables(&self, is_wanted: impl Fn(&Change) -> bool) -> Vec<AcrossStacks<Vec<Row<'r>>>> {
        let tables = self.report.stacks.iter().map(|stack| {
            let wanted = stack.changes.iter().filter(|own| is_wanted(own));
            (stack, stack.rows(wanted))
        });
        self.shared(tables.filter(|(_, rows)| !rows.is_empty()))
    }
}

impl StackReport {
    pub(crate) fn rows<'r>(&self, changes: impl IntoIterator<Item = &'r Change>) -> Vec<Row<'r>> {
        let mut renamed = HashMap::default();
        for rename in &self.renames {
            renamed.insert(&rename.from, format!("renamed to {}", rename.to));
            renamed.insert(&rename.to, format!("renamed from {}", rename.from));
        }
        let changes = changes.into_iter();
        changes
            .map(|change| Row::of(change, renamed.get(&change.id)))
            .collect()
    }
}

impl<'r> Row<'r> {
    fn of(change: &'r Change, rename: Option<&String>) -> Self {
        let cause = rename.cloned().or_else(|| cause_of(change));
        let causes: Vec<_> = cause.into_iter().chain(change.condition.clone()).collect();
        let at_stake = change
            .old_resource
            .as_ref()
            .filter(|_| change.holds.is_some());
        Self {
            impact: change.impact,
            id: &change.id,
            resource_type: &change.resource_type,
            cause: causes.join(", "),
            reach: reach(&change.dependents),
            coverage: at_stake.map_or("", OldResource::coverage),
        }
    }

    pub fn short_type(&self) -> &'r str {
        self.resource_type.trim_start_matches("AWS::")
    }
}

/// The properties that decide a change, and what changes them.
fn cause_of(change: &Change) -> Option<String> {
    let mut deciding: Vec<_> = change.properties.iter().collect();
    deciding.retain(|property| property.impact == change.impact);
    deciding.retain(|property| change.through.is_none() || !property.caused_by.is_empty());
    if deciding.is_empty() {
        return (change.root != change.id && !change.root.is_empty()).then(|| change.root.clone());
    }

    let paths = deciding
        .iter()
        .map(|property| shortened(&property.path, 60));
    let paths = listed(distinct(paths), 2);
    let causes = distinct(deciding.iter().flat_map(|property| property.short_causes()));
    if causes.is_empty() {
        return Some(paths);
    }
    Some(format!("{paths} (from {})", listed(causes, 2)))
}

pub fn reach(dependents: &[Dependent]) -> String {
    listed(
        distinct(dependents.iter().map(|dependent| &dependent.id)),
        3,
    )
}
