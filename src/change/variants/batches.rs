//! Tries many sets of values in one evaluation, where they are for resources that read none of
//! each other's parameters.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::Assignment;

pub type ParameterNames = BTreeSet<SmolStr>;

/// Values to try, and the parameters that must otherwise stay at their guesses meanwhile.
pub struct Tryout {
    pub values: Assignment,
    pub reads: ParameterNames,
}

/// Each trial joins the first that it does not disturb.
pub fn batched(trials: Vec<Tryout>) -> Vec<Tryout> {
    let mut batches: Vec<Tryout> = Vec::new();
    for trial in trials {
        match batches.iter_mut().find(|batch| batch.agrees_with(&trial)) {
            Some(batch) => batch.take_in(trial),
            None => batches.push(trial),
        }
    }
    batches
}

/// As few sets as keep two values of one parameter apart.
pub fn joined(all: Vec<Assignment>) -> Vec<Assignment> {
    let trials = all.into_iter().map(|values| Tryout {
        reads: values.names().collect(),
        values,
    });
    let batches = batched(trials.collect()).into_iter();
    batches.map(|batch| batch.values).collect()
}

impl Tryout {
    fn agrees_with(&self, other: &Self) -> bool {
        let mut shared = self.reads.intersection(&other.reads);
        self.values.has_stand_in() == other.values.has_stand_in()
            && shared.all(|name| self.values.text_of(name) == other.values.text_of(name))
    }

    fn take_in(&mut self, other: Self) {
        self.values.extend(other.values);
        self.reads.extend(other.reads);
    }
}
