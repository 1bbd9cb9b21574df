//! Finds the values that change between two sides, and what changes them.

use smol_str::SmolStr;

use super::relation::comparable_cases;
use super::{Cause, Changes, Edit, Relation};
use crate::behavior::Effect;
use crate::template::{Form, PropertyPath, Reference, Stack, Step, Value};

#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub old: &'a Stack,
    pub new: &'a Stack,
    /// The changes known so far. A reference to one of them may give a new value.
    pub changes: &'a Changes,
    pub old_is_lossy: bool,
}

/// The state of one descent into two values.
#[derive(Default)]
struct Descent {
    path: PropertyPath,
    origins: Vec<SmolStr>,
    /// How many undecided choices lie above.
    choices: usize,
    edits: Vec<Edit>,
}

impl Comparer<'_> {
    /// The edits, with their effects still to be looked up.
    pub fn edits(&self, before: &Value, after: &Value) -> Vec<Edit> {
        let mut descent = Descent::default();
        self.descend(before, after, &mut descent);
        descent.edits
    }

    /// `Some(true)` if a reference gives a new value, and `Some(false)` if it may.
    pub fn movement(&self, reference: &Reference) -> Option<bool> {
        self.changes.get(&reference.resource)?.moves(reference.attribute.as_deref())
    }

    /// Whether a value holds a reference that gives, or may give, something new.
    pub fn refers_to_moved(&self, value: &Value) -> bool {
        value.any(&|part| part.as_reference().is_some_and(|reference| self.movement(reference).is_some()))
    }

    fn descend(&self, before: &Value, after: &Value, descent: &mut Descent) {
        if before == after && !self.refers_to_moved(after) {
            return;
        }
        let inherited = descent.origins.len();
        descent.origins.extend(before.origins().iter().chain(after.origins()).cloned());
        let mut child = |step, before, after| {
            descent.path.0.push(step);
            self.descend(before, after, descent);
            descent.path.0.pop();
        };
        match (&before.form, &after.form) {
            (Form::Map(olds), Form::Map(news)) => {
                let added = news.iter().filter(|(key, _)| !before.get(key).is_present());
                olds.iter()
                    .chain(added)
                    .for_each(|(key, _)| child(Step::Key(key.clone()), before.get(key), after.get(key)));
            }
            (Form::List(olds), Form::List(news)) if olds.len() == news.len() => {
                olds.iter()
                    .zip(news.iter())
                    .enumerate()
                    .for_each(|(index, (old, new))| child(Step::Index(index), old, new));
            }
            (Form::Choice(old), Form::Choice(new)) if old.selector == new.selector => {
                descent.choices += 1;
                for (old, new) in comparable_cases(old, new) {
                    self.descend(old, new, descent);
                }
                descent.choices -= 1;
            }
            _ => self.record(before, after, descent),
        }
        descent.origins.truncate(inherited);
    }

    fn record(&self, before: &Value, after: &Value, descent: &mut Descent) {
        let relation = self.relation(before, after);
        let references = after.references();
        let moved = references.iter().filter_map(|reference| self.movement(reference)).max();
        if relation == Relation::Same && moved.is_none()
            || descent.edits.last().is_some_and(|last| last.path == descent.path)
        {
            return;
        }
        let mut origins = descent.origins.clone();
        [before, after].iter().for_each(|side| side.walk(&mut |part| origins.extend_from_slice(part.origins())));
        let is_new = |reference: &&Reference| {
            self.movement(reference).is_some() || !self.old.resources.contains_key(&reference.resource)
        };
        let upstream: indexmap::IndexSet<_> = references.into_iter().filter(is_new).collect();
        let secrecy = before.secrecy.max(after.secrecy);
        let mut causes = self.changed_inputs(origins, secrecy);
        causes.extend(upstream.into_iter().cloned().map(Cause::Resource));
        descent.edits.push(Edit {
            path: descent.path.clone(),
            is_attribute: false,
            // A value that has only now become a secret was one before, too.
            before: before.clone().concealed(secrecy),
            after: after.clone().concealed(secrecy),
            certain: descent.choices == 0 && (relation == Relation::Differs || moved == Some(true)),
            causes,
            effect: Effect::default(),
        });
    }

    /// Those of the origins whose value differs between the sides, parameters first.
    pub fn changed_inputs(&self, mut origins: Vec<SmolStr>, secrecy: crate::template::Secrecy) -> Vec<Cause> {
        origins.sort_unstable_by(|a, b| b.cmp(a));
        origins.dedup();
        let cause = |name: SmolStr| {
            let (before, after) = (self.old.inputs.get(&name)?, self.new.inputs.get(&name)?);
            let secrecy = secrecy.max(before.secrecy).max(after.secrecy);
            (before != after).then(|| Cause::Input {
                name,
                before: before.clone().concealed(secrecy),
                after: after.clone().concealed(secrecy),
            })
        };
        origins.into_iter().filter_map(cause).collect()
    }
}
