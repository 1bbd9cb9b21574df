//! Follows the conditions and choices of an open update down to what changes.

use super::batches::{ParameterNames, Tryout};
use super::guesses::Guessable;
use super::parts_of;
use super::settings::{Assignment, open_parameter};
use crate::change::{ResourceChange, Update};
use crate::template::{Output, Resource};
use crate::value::{Choice, Form, Value};
use crate::words::{Impact, OrderedMap, OrderedSet};

/// The values worth trying, each once. `main` is the update under the report's own guesses.
pub fn trials(open: &Update, main: &Update, guessable: &Guessable) -> Vec<Tryout> {
    let mut explorer = Explorer {
        open,
        guessable,
        is_new_loss: false,
        reads: ParameterNames::new(),
        found: OrderedMap::default(),
    };
    for change in open.changes.values() {
        let is_known_loss = main.impact_of(change.id()).is_some_and(Impact::loses_old);
        explorer.is_new_loss = change.outgoing().is_some() && !is_known_loss;
        explorer.reads = read_by(change);
        explorer.change(change);
    }
    explorer.is_new_loss = false;
    for (old, new) in open.edited_exports() {
        explorer.reads = all_parameters_in([old].into_iter().chain(new).flat_map(parts_of));
        explorer.export(old, new);
    }
    let trials = explorer
        .found
        .into_iter()
        .map(|(values, reads)| Tryout { values, reads });
    trials.filter(|trial| !trial.values.is_empty()).collect()
}

/// The open parameters that either version of a resource reads, in any way.
pub fn read_by(change: &ResourceChange) -> ParameterNames {
    let versions = [&change.old, &change.new].into_iter().flatten();
    all_parameters_in(versions.flat_map(|version| {
        let condition = version.condition.as_ref().map(|open| &open.form);
        [&version.properties, &version.attributes]
            .into_iter()
            .chain(condition)
    }))
}

fn all_parameters_in<'v>(values: impl Iterator<Item = &'v Value>) -> ParameterNames {
    let mut names = ParameterNames::new();
    for value in values {
        value.walk(&mut |part| names.extend(open_parameter(part).map(Into::into)));
    }
    names
}

struct Explorer<'a> {
    open: &'a Update,
    guessable: &'a Guessable,
    /// Whether the resource at hand goes only under values other than the guesses.
    is_new_loss: bool,
    /// What the resource or the export at hand reads.
    reads: ParameterNames,
    found: OrderedMap<Assignment, ParameterNames>,
}

impl Explorer<'_> {
    fn note(&mut self, assignment: &Assignment) {
        let values = self.guessable.beyond_guesses(assignment.clone());
        let reads = self.found.entry(values).or_default();
        reads.extend(self.reads.iter().cloned().chain(assignment.names()));
    }

    fn change(&mut self, change: &ResourceChange) {
        let conditions = [&change.old, &change.new].map(|side| side.as_deref().map(condition_of));
        for given in self.ways_to_matter(conditions) {
            self.note(&given);
            if let Some((old, new)) = change.both() {
                self.differences([&old.properties, &new.properties], &given);
                self.differences([&old.attributes, &new.attributes], &given);
                // What an edit does can depend on properties that stay as they are.
                for edit in change.property_edits() {
                    for name in new.behavior.companions_of(edit.path.property()) {
                        self.every_case(new.properties.get(name), &given);
                    }
                }
            }
            // All of a resource that comes or goes is part of the change.
            if change.both().is_none() {
                self.every_case(&change.resource().properties, &given);
            }
            // What a loss costs depends on policies and protection, which need not change.
            if let Some(old) = change.outgoing().filter(|old| old.data().is_some()) {
                self.every_case(&old.attributes, &given);
                for row in &old.behavior.overlay.protection {
                    self.every_case(old.get(&row.path), &given);
                }
            }
        }
    }

    fn export(&mut self, old: &Output, new: Option<&Output>) {
        let conditions =
            [Some(old), new].map(|side| side.map(|output| or_always(&output.condition)));
        for given in self.ways_to_matter(conditions) {
            self.note(&given);
            if let Some(new) = new {
                self.differences([&old.value, &new.value], &given);
                self.differences([&old.export, &new.export], &given);
            }
        }
    }

    /// The ways for something to exist, and for a new condition to add it or take it away.
    /// A side that lacks it has no condition.
    fn ways_to_matter(&self, [old, new]: [Option<Value>; 2]) -> Vec<Assignment> {
        let (Some(old), Some(new)) = (&old, &new) else {
            let only = old.or(new).unwrap_or_default();
            return self
                .guessable
                .ways_to_decide(&only, true, &Assignment::default());
        };
        let mut ways = Vec::new();
        for [before, after] in [[true, true], [true, false], [false, true]] {
            if before == after || old != new {
                for way in self
                    .guessable
                    .ways_to_decide(old, before, &Assignment::default())
                {
                    ways.extend(self.guessable.ways_to_decide(new, after, &way));
                }
            }
        }
        ways
    }

    fn differs(&self, [old, new]: [&Value; 2]) -> bool {
        old != new || self.open.comparer().refers_to_moved(new)
    }

    fn differences(&mut self, pair @ [old, new]: [&Value; 2], given: &Assignment) {
        if !self.differs(pair) {
            return;
        }
        // The items of a list act together, as a policy's statements do.
        if new.is_list() {
            self.every_case(new, given);
        }
        match (&old.form, &new.form) {
            (Form::Map(_), Form::Map(_)) => {
                for key in old.keys_with(new) {
                    self.differences([old.get(key), new.get(key)], given);
                }
            }
            (Form::List(olds), Form::List(news)) | (Form::Concat(olds), Form::Concat(news))
                if olds.len() == news.len() =>
            {
                for (old, new) in olds.iter().zip(news.iter()) {
                    self.differences([old, new], given);
                }
            }
            (Form::Choice(old), Form::Choice(new)) if old.selector == new.selector => {
                self.differing_cases([old, new], given)
            }
            _ => {
                self.every_case(old, given);
                self.every_case(new, given);
                self.other_values(pair, given);
            }
        }
    }

    fn differing_cases(&mut self, [old, new]: [&Choice; 2], given: &Assignment) {
        for key in old.cases.keys_with(&new.cases) {
            let pair = [old.cases.get(key), new.cases.get(key)];
            // No stack can be deployed with the key of a row that is only now added.
            let is_branch = matches!(key.as_str(), "true" | "false");
            if self.differs(pair) && (is_branch || pair[0].is_present()) {
                for way in self.guessable.ways_to_select(&old.selector, key, given) {
                    self.note(&way);
                    self.differences(pair, &way);
                }
            }
        }
    }

    fn every_case(&mut self, value: &Value, given: &Assignment) {
        let Form::Choice(choice) = &value.form else {
            return value
                .children()
                .for_each(|child| self.every_case(child, given));
        };
        for key in keys_of(choice) {
            for way in self.guessable.ways_to_select(&choice.selector, key, given) {
                self.note(&way);
                self.every_case(choice.cases.get(key), &way);
            }
        }
    }

    /// A parameter that one side reads in the place of text changes nothing only at its default.
    fn other_values(&mut self, pair: [&Value; 2], given: &Assignment) {
        if !self.is_new_loss {
            return;
        }
        let [olds, news] = pair.map(parameters_read);
        for name in olds.symmetric_difference(&news) {
            if let Some(assumed) = self
                .guessable
                .get(name)
                .and_then(|guess| guess.value.as_ref())
            {
                for way in self.guessable.ways_to_differ(name, assumed, given) {
                    self.note(&way);
                }
            }
        }
    }
}

fn condition_of(resource: &Resource) -> Value {
    resource
        .condition
        .as_ref()
        .map_or(Value::boolean(true), |open| open.form.clone())
}

fn or_always(condition: &Value) -> Value {
    if condition.is_present() {
        condition.clone()
    } else {
        Value::boolean(true)
    }
}

/// A branch that gives no value has no entry, and is a case all the same.
fn keys_of(choice: &Choice) -> Vec<&str> {
    let keys: Vec<_> = choice
        .cases
        .entries()
        .iter()
        .map(|(key, _)| key.as_str())
        .collect();
    if keys.iter().all(|key| matches!(*key, "true" | "false")) {
        vec!["true", "false"]
    } else {
        keys
    }
}

/// Those that only select a case are left out.
fn parameters_read(value: &Value) -> OrderedSet<&str> {
    match &value.form {
        Form::Choice(choice) => parameters_read(&choice.cases),
        _ => value
            .children()
            .flat_map(parameters_read)
            .chain(open_parameter(value))
            .collect(),
    }
}
