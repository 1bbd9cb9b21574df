//! Two templates with their parameters, and how they become an [`Update`].

use super::variants::{Guessable, Suspects};
use super::{
    Baseline, ChangeSet, DescribedTypes, Doubt, Evaluated, Operation, Reason, ReplyRow, Sides,
    Update,
};
use crate::template::{BothSides, Environment, Parameters, Scope, Side, Stack, evaluate_both};
use crate::words::{Result, bail};

/// A stack that is created has no old side, and one that is deleted no new side.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub name: String,
    pub environment: Environment,
    pub old: Option<Side<'a>>,
    pub new: Option<Side<'a>>,
    pub baseline: Baseline,
    /// What it means that there is no new side.
    pub without_new_side: Operation,
}

/// Both sides, each with the values that it takes over from the other.
pub(super) struct PairedSides<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    pub guessable: Guessable,
    /// The parameters that have a value or a default on one side only.
    borrowed: Vec<String>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        name: impl Into<String>,
        environment: Environment,
        old: Option<Side<'a>>,
        new: Option<Side<'a>>,
    ) -> Self {
        Self {
            name: name.into(),
            environment,
            old,
            new,
            baseline: Baseline::Files,
            without_new_side: Operation::Delete,
        }
    }

    pub fn against(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    pub fn evaluate(&self) -> Result<Evaluated> {
        match self.paired() {
            Some(paired) => self.evaluate_paired(&paired, Scope::Everything),
            None => {
                let stacks = [
                    self.evaluate_alone(&self.old)?,
                    self.evaluate_alone(&self.new)?,
                ];
                Ok(self.evaluated(stacks))
            }
        }
    }

    pub fn predict(&self) -> Result<Update> {
        let Some(paired) = self.paired() else {
            return self.evaluate()?.predict();
        };
        let load = paired.new.template.load();
        let evaluated = self.evaluate_paired(&paired, Scope::Everything)?;
        let (update, suspects) = load.join(|| evaluated.predict(), || Suspects::of(&paired));
        let mut update = update?;
        update.doubts.extend(paired.doubt_about_defaults(&update));
        self.with_variants(update, &paired, suspects)
    }

    /// The same, for the last use of the templates.
    pub fn into_update(self) -> Result<Update> {
        let update = self.predict();
        for side in [self.old, self.new].into_iter().flatten() {
            side.template.load().discard(side.template);
        }
        update
    }

    /// Lets a change set decide. Where no values were given, the set's own parameters serve.
    pub fn reviewed(mut self, set: &ChangeSet) -> Result<Update> {
        self.environment = self.environment.or(&set.environment());
        let evaluated = match (&mut self.old, &mut self.new) {
            (Some(old), Some(new)) => {
                new.parameters = set.parameters().merged(&new.parameters);
                if !old.parameters.complete {
                    old.parameters = set.deployed_parameters().merged(&old.parameters);
                }
                self.evaluate()?
            }
            _ => Sides::without_templates(&self.name, self.environment).into(),
        };
        if evaluated.sides.has_templates() {
            check_fit(&evaluated.sides, set)?;
        }
        Ok(evaluated
            .predict()?
            .corrected_by(set, &DescribedTypes::default()))
    }

    fn paired(&self) -> Option<PairedSides<'a>> {
        Some(PairedSides::new(
            self.old.as_ref()?,
            self.new.as_ref()?,
            self.baseline,
        ))
    }

    fn evaluate_alone(&self, side: &Option<Side<'_>>) -> Result<Stack> {
        side.as_ref().map_or(Ok(Stack::default()), |side| {
            side.evaluate(&self.environment)
        })
    }

    pub(super) fn evaluate_paired(
        &self,
        paired: &PairedSides<'_>,
        scope: Scope,
    ) -> Result<Evaluated> {
        let BothSides {
            old,
            new,
            half_seen,
        } = evaluate_both([&paired.old, &paired.new], &self.environment, scope)?;
        let mut evaluated = self.evaluated([old, new]);
        for stack in half_seen
            .iter()
            .filter_map(|id| evaluated.sides.new.resource(id))
        {
            let doubt = Doubt::of_part(&stack.id, &stack.place, Reason::HalfSeenStack);
            evaluated.doubts.push(doubt);
        }
        if !paired.borrowed.is_empty() {
            let reason = Reason::ValueFromOtherSide {
                parameters: paired.borrowed.clone(),
            };
            evaluated.doubts.push(Doubt::of_stack(reason));
        }
        for name in paired.stray_parameters() {
            let remark =
                format!("a value was given for {name}, but the template has no such parameter");
            evaluated.remarks.push(remark);
        }
        Ok(evaluated)
    }

    fn evaluated(&self, stacks: [Stack; 2]) -> Evaluated {
        let operation = if self.new.is_some() {
            Operation::Update
        } else {
            self.without_new_side
        };
        let sides = Sides::new(
            &self.name,
            self.environment.clone(),
            stacks,
            self.baseline,
            operation,
        );
        Evaluated {
            remarks: sides.new.warnings.clone(),
            doubts: Vec::new(),
            sides,
        }
    }
}

impl<'a> PairedSides<'a> {
    fn new(old: &Side<'a>, new: &Side<'a>, baseline: Baseline) -> Self {
        // AWS gives every deployed value.
        let guessable = match baseline {
            Baseline::Deployed => Guessable::default(),
            _ => Guessable::of(old, new),
        };
        let pinned = guessable.pinned();
        let mut old_values = old.parameters.clone().merged(&pinned);
        let mut new_values = new
            .parameters
            .following(&old.parameters, &old.template)
            .merged(&pinned);
        let mut borrowed = borrow(old, &mut old_values, &new_values);
        borrowed.extend(borrow(new, &mut new_values, &old_values));
        Self {
            old: old.with_parameters(old_values.comparable_to(&new_values)),
            new: new.with_parameters(new_values.comparable_to(&old_values)),
            guessable,
            borrowed,
        }
    }

    fn stray_parameters(&self) -> impl Iterator<Item = &String> {
        let declared = [&self.old, &self.new]
            .into_iter()
            .flat_map(|side| side.template.root().entries_of("Parameters"));
        let declared: foldhash::HashSet<_> = declared.map(|entry| entry.key.as_str()).collect();
        self.new
            .parameters
            .values
            .keys()
            .filter(move |name| !declared.contains(name.as_str()))
            .filter(|_| self.new.template.why_wholly_unseen().is_none())
    }

    fn doubt_about_defaults(&self, update: &Update) -> Option<Doubt> {
        let has_file = self.old.parameters.complete || self.new.parameters.complete;
        let is_edited =
            !update.changes.is_empty() || self.old.template.text() != self.new.template.text();
        let declared = update
            .old_stack()
            .parameters
            .iter()
            .map(|parameter| parameter.id.as_str());
        let assumed = declared.filter(|name| {
            self.guessable
                .get(name)
                .is_some_and(|guess| guess.value.is_some())
        });
        let parameters: Vec<_> = assumed.map(str::to_owned).collect();
        (!has_file && is_edited && !parameters.is_empty())
            .then(|| Doubt::of_stack(Reason::DefaultsStandIn { parameters }))
    }

    /// The same sides with these values on both.
    pub fn with_values(&self, values: &Parameters) -> Self {
        let [old, new] = [&self.old, &self.new]
            .map(|side| side.with_parameters(side.parameters.clone().merged(values)));
        Self {
            old,
            new,
            guessable: Guessable::default(),
            borrowed: Vec::new(),
        }
    }
}

/// Takes the other side's value for each parameter with no value and no default. Gives their names.
fn borrow(side: &Side<'_>, own: &mut Parameters, other: &Parameters) -> Vec<String> {
    let mut borrowed = Vec::new();
    for declared in side.template.root().entries_of("Parameters") {
        let name = declared.key.as_str();
        if let Some(given) = other.values.get(name)
            && !own.has(name)
            && declared.value.get("Default").is_none()
        {
            own.values.insert(name.to_owned(), given.clone());
            borrowed.push(name.to_owned());
        }
    }
    borrowed
}

/// Refuses templates that belong to another update, or that are swapped.
fn check_fit(Sides { old, new, .. }: &Sides, set: &ChangeSet) -> Result<()> {
    if let Some(row) = set.rows().find(|row| is_reversed(row, old, new)) {
        bail!(
            Usage,
            "the templates do the opposite of the change set to {}; --old is the deployed one, \
             and --new the proposed one",
            row.id()
        );
    }
    let are_all_foreign = set
        .rows()
        .all(|row| !declares(old, row) && !declares(new, row));
    if set.rows().next().is_some() && are_all_foreign && old.is_whole() && new.is_whole() {
        bail!(
            Usage,
            "the templates have none of the change set's resources; check that they are for the \
             stack {}",
            set.name()
        );
    }
    Ok(())
}

fn is_reversed(row: &ReplyRow, old: &Stack, new: &Stack) -> bool {
    match row.action.as_deref() {
        Some("Add") => declares(old, row) && !declares(new, row),
        Some("Remove") => declares(new, row) && !declares(old, row),
        _ => false,
    }
}

fn declares(stack: &Stack, row: &ReplyRow) -> bool {
    stack.resources.contains_key(row.id()) || stack.switched_off.contains_key(row.id())
}
