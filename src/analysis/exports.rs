//! The exports that an update changes or drops.

use foldhash::HashMap;

use crate::change::Update;
use crate::template::Output;
use crate::words::LogicalId;

pub struct ChangedExport<'a> {
    /// The ID of the old output.
    pub id: &'a LogicalId,
    pub old: &'a Output,
    /// The output that has the export afterwards.
    pub new: Option<&'a Output>,
}

pub fn changed(update: &Update) -> Vec<ChangedExport<'_>> {
    let comparer = update.comparer();
    let new_outputs = &update.new_stack().outputs;
    let by_name: HashMap<_, _> = new_outputs.values().map(|new| (&new.export, new)).collect();

    let mut changed = Vec::new();
    for (id, old) in update.old_stack().exports() {
        // The name counts, so an export can pass to another output.
        let candidates = [by_name.get(&old.export).copied(), new_outputs.get(id)];
        let new = candidates
            .into_iter()
            .flatten()
            .find(|new| !comparer.may_differ(&old.export, &new.export));
        if new.is_none_or(|new| comparer.may_differ(&old.value, &new.value)) {
            changed.push(ChangedExport { id, old, new });
        }
    }
    changed
}
