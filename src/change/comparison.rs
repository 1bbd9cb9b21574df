//! Two templates with their parameters, and how they become an [`Update`].

use std::collections::BTreeMap;

use super::{Cause, ChangeSet, Gap, Row, Update};
use crate::document::{Disk, Files};
use crate::error::{Result, bail};
use crate::parallel::both_sides;
use crate::template::{Context, Environment, Given, Id, NESTED_STACK, Parameters, Resource, Stack, Template, Value};
use crate::text::listed;

/// One side of an update, before evaluation.
#[derive(Clone)]
pub struct Side<'a> {
    pub template: Template,
    pub parameters: Parameters,
    pub files: &'a dyn Files,
    /// Nested templates that came from AWS.
    pub nested: BTreeMap<Id, Template>,
    /// Whether the template came from GetTemplate, which turns each non-ASCII character into `?`.
    pub is_lossy: bool,
}

impl Side<'_> {
    pub fn new(template: Template, parameters: Parameters) -> Self {
        Self { template, parameters, files: &Disk, nested: BTreeMap::new(), is_lossy: false }
    }

    pub fn evaluate(&self, environment: &Environment) -> Result<Stack> {
        self.template.evaluate(self.context(environment))
    }

    fn context<'c>(&'c self, environment: &'c Environment) -> Context<'c> {
        Context {
            environment,
            parameters: &self.parameters,
            files: self.files,
            nested: &self.nested,
            closed: &[],
            only_data: false,
        }
    }

    /// The parameters that were given no value, with whether each has a default.
    fn open_parameters(&self) -> impl Iterator<Item = (&str, bool)> {
        let declared = self.template.root().entries_of("Parameters").iter();
        let open = declared.filter(|entry| !self.parameters.values.contains_key(entry.key.as_str()));
        open.map(|entry| (entry.key.as_str(), entry.value.get("Default").is_some()))
    }
}

/// A stack that is created has no old side, and one that is deleted no new side.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub name: String,
    pub environment: Environment,
    pub old: Option<Side<'a>>,
    pub new: Option<Side<'a>>,
    pub old_is_from_git: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(
        name: impl Into<String>,
        environment: Environment,
        old: Option<Side<'a>>,
        new: Option<Side<'a>>,
    ) -> Self {
        Self { name: name.into(), environment, old, new, old_is_from_git: false }
    }

    /// Lets a change set decide. Where no values were given, the set's own parameters serve.
    pub fn reviewed(mut self, set: &ChangeSet) -> Result<Update> {
        self.environment = self.environment.or(&set.environment());
        let (Some(old), Some(new)) = (&mut self.old, &mut self.new) else {
            return Ok(
                Update { name: self.name, environment: self.environment, ..Update::default() }.with_change_set(set)
            );
        };
        new.parameters = set.parameters().merged(&new.parameters);
        if !old.parameters.complete {
            old.parameters = set.deployed_parameters().merged(&old.parameters);
        }
        let prediction = self.predict()?;
        check_fit(&prediction, set)?;
        Ok(prediction.with_change_set(set))
    }

    pub fn predict(&self) -> Result<Update> {
        let (Some(old), Some(new)) = (&self.old, &self.new) else {
            let evaluate =
                |side: &Option<Side<'_>>| side.as_ref().map(|side| side.evaluate(&self.environment)).transpose();
            return Ok(self.update(evaluate(&self.old)?.unwrap_or_default(), evaluate(&self.new)?.unwrap_or_default()));
        };
        let (old_values, new_values, assumed) = paired_parameters(old, new);
        let mut update = self.between([(old, &old_values), (new, &new_values)], false)?;
        if !assumed.is_empty() {
            update
                .unknowns
                .push(format!("only one side has a value for {}, so it was used for both", listed(assumed, 5)));
        }
        let stray = new
            .parameters
            .values
            .keys()
            .filter(|name| ![old, new].iter().any(|side| side.template.declares_parameter(name)));
        update
            .remarks
            .extend(stray.map(|name| format!("a value was given for {name}, but the template has no such parameter")));
        note_changed_defaults(&mut update);

        let is_from_ssm =
            |name: &str| update.old.parameters.iter().any(|parameter| parameter.from_ssm && parameter.name == name);
        let guessed: Vec<_> = old
            .open_parameters()
            .filter(|(name, has_default)| *has_default && !new_values.values.contains_key(*name) && !is_from_ssm(name))
            .collect();
        if !guessed.is_empty() && !old.parameters.complete && !new.parameters.complete {
            let values = guessed.iter().map(|(name, _)| (name.to_string(), Given::Hidden)).collect();
            let hidden = Parameters { values, complete: false };
            let other = self.between([(old, &old_values.merged(&hidden)), (new, &new_values.merged(&hidden))], true)?;
            if !update.changes.is_empty() || old.template.0.source.text != new.template.0.source.text {
                let names = listed(guessed.iter().map(|(name, _)| name), 3);
                update.unknowns.push(format!(
                    "no parameter file was given, so the defaults of {names} stand in for the deployed values"
                ));
            }
            let loses_more = |(id, change): (&Id, &super::Change)| {
                // Each side has only what its own data refers to, so what one side lacks may still be there.
                let is_real = change.new.is_some() || !update.new.resources.contains_key(id);
                is_real && change.outgoing().is_some() && !update.impact_of(id).is_some_and(|impact| impact.loses_old())
            };
            update.with_other_parameters = other.changes.iter().any(loses_more).then(|| Box::new(other));
        }
        Ok(update)
    }

    fn between(&self, sides: [(&Side<'_>, &Parameters); 2], only_data: bool) -> Result<Update> {
        let evaluate = |closed: &[Id]| -> Result<_> {
            let [old, new] = both_sides(sides, sides[1].0.template.0.source.text.len(), |(side, parameters)| {
                side.template.evaluate(Context { parameters, closed, only_data, ..side.context(&self.environment) })
            });
            Ok((old?, new?))
        };
        let (old, new) = evaluate(&[])?;
        // A nested stack that is open on one side only would seem to lose, or gain, all that is in it.
        let is_half_open =
            |resource: &&Resource| new.resources.get(&resource.id).is_some_and(|other| other.opened != resource.opened);
        let nested = old.resources.values().filter(|resource| resource.kind == NESTED_STACK);
        let closed: Vec<Id> = nested.filter(is_half_open).map(|resource| resource.id.clone()).collect();
        let (old, new) = if closed.is_empty() { (old, new) } else { evaluate(&closed)? };
        let mut update = self.update(old, new);
        for stack in
            closed.iter().filter(|id| !update.changes.contains_key(*id)).filter_map(|id| update.new.resources.get(id))
        {
            let message = "its template is at hand on one side only".into();
            update.gaps.push(Gap {
                id: stack.id.clone(),
                message,
                content: Value::default(),
                place: stack.place.clone(),
            });
        }
        Ok(update)
    }

    fn update(&self, old: Stack, new: Stack) -> Update {
        let update = Update {
            name: self.name.clone(),
            environment: self.environment.clone(),
            remarks: new.warnings.clone(),
            old_is_lossy: self.old.as_ref().is_some_and(|side| side.is_lossy),
            old_is_from_git: self.old_is_from_git,
            deletes_stack: self.new.is_none(),
            old,
            new,
            ..Update::default()
        };
        update.predicted()
    }
}

/// Refuses templates that belong to another update, or that are swapped.
fn check_fit(prediction: &Update, set: &ChangeSet) -> Result<()> {
    let Update { old, new, .. } = prediction;
    let has = |stack: &Stack, id: &str| stack.resources.contains_key(id) || stack.switched_off.contains_key(id);
    let is_reversed = |row: &&Row| match row.action.as_deref() {
        Some("Add") => has(old, row.id()) && !has(new, row.id()),
        Some("Remove") => has(new, row.id()) && !has(old, row.id()),
        _ => false,
    };
    if let Some(row) = set.rows().find(is_reversed) {
        bail!(
            "the templates do the opposite of the change set to {}; --old is the deployed one, and --new the proposed one",
            row.id()
        );
    }
    let is_foreign = |row: &Row| !has(old, row.id()) && !has(new, row.id());
    if set.rows().next().is_some() && set.rows().all(is_foreign) && old.is_whole() && new.is_whole() {
        bail!(
            "the templates have none of the change set's resources; check that they are for the stack {}",
            set.name()
        );
    }
    Ok(())
}

/// The values of both sides. One that has neither a value nor a default on one side is taken from the other.
fn paired_parameters(old: &Side<'_>, new: &Side<'_>) -> (Parameters, Parameters, Vec<String>) {
    let mut new_values = new.parameters.following(&old.parameters, &old.template);
    let (mut old_values, mut assumed) = (old.parameters.clone(), Vec::new());
    let mut borrow = |side: &Side<'_>, own: &mut Parameters, other: &Parameters| {
        for (name, _) in side.open_parameters().filter(|(_, has_default)| !has_default) {
            if let Some(given) = other.values.get(name) {
                own.values.insert(name.to_owned(), given.clone());
                assumed.push(name.to_owned());
            }
        }
    };
    borrow(old, &mut old_values, &new_values);
    borrow(new, &mut new_values, &old_values);
    (old_values.comparable_to(&new_values), new_values.comparable_to(&old_values), assumed)
}

fn note_changed_defaults(update: &mut Update) {
    for parameter in update.new.parameters.iter().filter(|parameter| parameter.defaulted) {
        let origin = format!("parameter {}", parameter.name);
        let is_it = |cause: &Cause| matches!(cause, Cause::Input { name, .. } if *name == origin);
        let mut causes = update
            .changes
            .values()
            .flat_map(|change| change.edits.iter().flat_map(|edit| &edit.causes).chain(&change.causes));
        if update.old.inputs.get(origin.as_str()) != update.new.inputs.get(origin.as_str()) && causes.any(is_it) {
            update.remarks.push(format!(
                "{origin} changes by its Default; a deployment that reuses previous values will not see that"
            ));
        }
    }
}
