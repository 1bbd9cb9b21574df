//! What was fetched for one stack: all that its review takes, and so all that `--save` keeps.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::Surroundings;
use crate::behavior::Behavior;
use crate::change::{ChangeSet, DescribedTypes, Evaluated, Update};
use crate::pipeline::{Job, Task};
use crate::report::RecordedFingerprints;
use crate::template::Stack;
use crate::words::Result;

pub struct Fetched {
    pub evaluated: Evaluated,
    pub change_set: Option<ChangeSet>,
    /// The schema facts of types that the bundled database lacks.
    pub described: BTreeMap<String, String>,
    pub surroundings: Surroundings,
    pub fingerprints: RecordedFingerprints,
    /// How to execute the change set, if `plan` kept it.
    pub execute_command: Option<String>,
}

impl Fetched {
    pub fn new(evaluated: Evaluated, surroundings: Surroundings) -> Self {
        Self {
            evaluated,
            change_set: None,
            described: BTreeMap::new(),
            surroundings,
            fingerprints: RecordedFingerprints::default(),
            execute_command: None,
        }
    }

    pub fn update(&self) -> Result<Update> {
        let described = self
            .described
            .iter()
            .map(|(kind, facts)| (kind.into(), Behavior::described(facts)));
        let described: DescribedTypes = described.collect();

        let mut evaluated = self.evaluated.clone();
        evaluated.sides = evaluated.sides.edited(|old, new| {
            describe(old, &described);
            describe(new, &described);
        });
        let prediction = evaluated.predict()?;
        Ok(match &self.change_set {
            Some(set) => prediction.corrected_by(set, &described),
            None => prediction,
        })
    }

    pub fn job(&self) -> Result<Job> {
        Ok(Job {
            task: Task::Update(self.update()?),
            surroundings: self.surroundings.clone(),
            fingerprints: self.fingerprints.clone(),
        })
    }
}

fn describe(stack: &mut Stack, described: &DescribedTypes) {
    for resource in stack.resources.values_mut() {
        if let Some(behavior) = described.get(&resource.kind) {
            Arc::make_mut(resource).behavior = behavior;
        }
    }
}
