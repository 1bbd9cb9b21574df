//! A template with all that its evaluation depends on, and the evaluation of one side or of two.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::evaluate::{Directions, evaluate};
use super::{Environment, Parameters, Resource, Stack, Synthesis, Template, secrets};
use crate::document::{Disk, Files};
use crate::words::{LogicalId, OrderedSet, Result};

/// One side of an update, before evaluation.
#[derive(Clone)]
pub struct Side<'a> {
    pub template: Template,
    pub parameters: Parameters,
    pub files: &'a dyn Files,
    /// Nested templates that came from AWS, by the nested stack's ID.
    pub nested: BTreeMap<LogicalId, Template>,
    pub synthesis: Option<Arc<Synthesis>>,
}

/// Which resources to evaluate.
#[derive(Default)]
pub enum Scope {
    #[default]
    Everything,
    /// These of the root template, without what they refer to.
    Only(foldhash::HashSet<smol_str::SmolStr>),
}

impl Side<'_> {
    pub fn new(template: Template, parameters: Parameters) -> Self {
        Self {
            template,
            parameters,
            files: &Disk,
            nested: BTreeMap::new(),
            synthesis: None,
        }
    }

    pub fn with_parameters(&self, parameters: Parameters) -> Self {
        Self {
            parameters,
            ..self.clone()
        }
    }

    pub fn with_template(&self, template: Template) -> Self {
        Self {
            template,
            ..self.clone()
        }
    }

    pub fn evaluate(&self, environment: &Environment) -> Result<Stack> {
        let mut directions = Directions::default();
        let mut stack = evaluate(self, environment, &directions)?;

        directions.secret_inputs = secrets::unmarked_inputs(&[&stack]);
        if !directions.secret_inputs.is_empty() {
            drop(stack);
            stack = evaluate(self, environment, &directions)?;
        }
        secrets::mark_private_inputs(std::slice::from_mut(&mut stack));
        Ok(stack)
    }
}

/// Two evaluated sides that can be compared.
pub struct BothSides {
    pub old: Stack,
    pub new: Stack,
    /// The nested stacks that were left closed, since only one side's template is at hand.
    pub half_seen: Vec<LogicalId>,
}

/// Evaluates an old and a new side, so that they agree in what is secret and in what is opened.
pub fn evaluate_both(
    sides: [&Side<'_>; 2],
    environment: &Environment,
    scope: Scope,
) -> Result<BothSides> {
    let mut directions = Directions {
        scope,
        ..Directions::default()
    };
    let mut stacks = evaluate_each(sides, environment, &directions)?;

    // Both are known only after a first evaluation, and most updates have neither.
    directions.closed = half_seen(&stacks);
    directions.secret_inputs = secrets::unmarked_inputs(&stacks.each_ref());
    if !directions.closed.is_empty() || !directions.secret_inputs.is_empty() {
        drop(stacks);
        stacks = evaluate_each(sides, environment, &directions)?;
    }

    secrets::mark_private_inputs(&mut stacks);
    let [mut old, mut new] = stacks;
    secrets::mark_alike(&mut old, &mut new);
    Ok(BothSides {
        old,
        new,
        half_seen: directions.closed.into_iter().collect(),
    })
}

fn evaluate_each(
    sides: [&Side<'_>; 2],
    environment: &Environment,
    directions: &Directions,
) -> Result<[Stack; 2]> {
    let load = sides[1].template.load();
    let [old, new] = load.both(sides, |side| evaluate(side, environment, directions));
    Ok([old?, new?])
}

fn half_seen([old, new]: &[Stack; 2]) -> OrderedSet<LogicalId> {
    let nested = old.all().filter(|resource| resource.is_nested_stack());
    let pairs = nested.filter_map(|before| Some((before, new.resource(&before.id)?)));
    pairs
        // One that is open on one side only would seem to lose, or gain, all that is in it.
        .filter(|(before, after)| {
            before.opened != after.opened
                || is_one_file_for_two(before, after, [old, new])
                || is_published_elsewhere(before, after, [old, new])
        })
        .map(|(before, _)| before.id.clone())
        .collect()
}

/// Whether the two sides name different templates, and yet the same file was read for both.
fn is_one_file_for_two(before: &Resource, after: &Resource, stacks: [&Stack; 2]) -> bool {
    let [old_file, new_file] = stacks.map(|stack| stack.nested_files.get(&before.id));
    old_file.is_some()
        && old_file == new_file
        && before.get("TemplateURL") != after.get("TemplateURL")
        && !is_the_file_itself(before, after)
}

/// Whether a URL's prefix changes. It may name another release than the project's files are.
fn is_published_elsewhere(before: &Resource, after: &Resource, stacks: [&Stack; 2]) -> bool {
    let [old_name, new_name] = stacks.map(|stack| stack.published_files.get(&before.id));
    old_name.is_some()
        && old_name == new_name
        && before.get("TemplateURL") != after.get("TemplateURL")
        && !is_the_file_itself(before, after)
}

/// Two paths to one file, as from two folders, do name the same template.
fn is_the_file_itself(before: &Resource, after: &Resource) -> bool {
    [before, after].into_iter().all(|resource| {
        let url = resource.get("TemplateURL").known();
        url.is_some_and(|url| !url.contains("://"))
    })
}
