//! Two templates with their parameters, and how they become an [`Update`].

use super::{
    Baseline, ChangeSet, DescribedTypes, Doubt, Evaluated, Operation, Reason, ReplyRow,
    ResourceChange, Sides, Update,
};
use crate::template::{
    BothSides, Environment, Given, Parameters, Scope, Side, Stack, evaluate_both,
};
use crate::words::{Impact, Result, bail};

/// A stack that is created has no old side, and one that is deleted no new side.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub name: String,
    pub environment: Environment,
    pub old: Option<Side<'a>>,
    pub new: Option<Side<'a>>,
    pub baseline: Baseline,
}

/// Both sides, each with the values that it takes over from the other.
struct PairedSides<'a> {
    old: Side<'a>,
    new: Side<'a>,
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
        let update = self.evaluate()?.predict()?;
        match self.paired() {
            Some(paired) => self.with_guesses_opened(update, &paired),
            None => Ok(update),
        }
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
        Some(PairedSides::new(self.old.as_ref()?, self.new.as_ref()?))
    }

    fn evaluate_alone(&self, side: &Option<Side<'_>>) -> Result<Stack> {
        side.as_ref().map_or(Ok(Stack::default()), |side| {
            side.evaluate(&self.environment)
        })
    }

    fn evaluate_paired(&self, paired: &PairedSides<'_>, scope: Scope) -> Result<Evaluated> {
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
            Operation::Delete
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

    /// Where defaults are only a guess, also looks at the data that other values would lose.
    fn with_guesses_opened(&self, mut update: Update, paired: &PairedSides<'_>) -> Result<Update> {
        let guessed = paired.guessed_parameters(update.old_stack());
        if guessed.is_empty() {
            return Ok(update);
        }
        let other = self
            .evaluate_paired(&paired.hiding(&guessed), Scope::DataHolders)?
            .predict()?;
        if other
            .changes
            .values()
            .any(|change| is_another_loss(change, &update))
        {
            update.with_other_parameters = Some(Box::new(other));
        }
        if !update.changes.is_empty() || paired.old.template.text() != paired.new.template.text() {
            update.doubts.push(Doubt::of_stack(Reason::DefaultsStandIn {
                parameters: guessed,
            }));
        }
        Ok(update)
    }
}

fn is_another_loss(change: &ResourceChange, update: &Update) -> bool {
    // Each side has only what its own data refers to, so what one lacks may still be there.
    let is_real = change.new.is_some() || !update.new_stack().has(change.id());
    let is_known_already = update.impact_of(change.id()).is_some_and(Impact::loses_old);
    is_real && change.outgoing().is_some() && !is_known_already
}

impl<'a> PairedSides<'a> {
    fn new(old: &Side<'a>, new: &Side<'a>) -> Self {
        let mut old_values = old.parameters.clone();
        let mut new_values = new.parameters.following(&old.parameters, &old.template);
        let mut borrowed = borrow(old, &mut old_values, &new_values);
        borrowed.extend(borrow(new, &mut new_values, &old_values));
        Self {
            old: old.with_parameters(old_values.comparable_to(&new_values)),
            new: new.with_parameters(new_values.comparable_to(&old_values)),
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
    }

    /// The parameters whose default stands in for the deployed value.
    fn guessed_parameters(&self, old: &Stack) -> Vec<String> {
        if self.old.parameters.complete || self.new.parameters.complete {
            return Vec::new();
        }
        let defaulted = old
            .parameters
            .iter()
            .filter(|parameter| parameter.defaulted && !parameter.from_ssm);
        let names = defaulted.map(|parameter| parameter.id.to_string());
        names
            .filter(|name| !self.new.parameters.has(name))
            .collect()
    }

    fn hiding(&self, names: &[String]) -> Self {
        let values = names.iter().map(|name| (name.clone(), Given::Hidden));
        let hidden = Parameters {
            values: values.collect(),
            complete: false,
        };
        let [old, new] = [&self.old, &self.new]
            .map(|side| side.with_parameters(side.parameters.clone().merged(&hidden)));
        Self {
            old,
            new,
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
