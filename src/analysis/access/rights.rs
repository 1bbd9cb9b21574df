//! Whether a role of the stack may do something, for the rows that ask.

use foldhash::HashMap;

use super::{Grant, IamAction, Verb};
use crate::analysis::Analysis;
use crate::behavior::{Moment, Rights};
use crate::value::Value;
use crate::words::{LogicalId, Truth};

/// What one side allows each of its resources, as positions among its grants.
pub struct Allowances(HashMap<LogicalId, Vec<usize>>);

impl Rights for Analysis<'_> {
    fn allows(&self, moment: Moment, role: &LogicalId, action: &str, on: &Value) -> Truth {
        let view = self.views()[moment as usize];
        let Some(declared) = view.stack.resource(role).filter(|own| own.is_role()) else {
            return Truth::Maybe;
        };
        let all = self.grants(moment);
        let Allowances(by_role) =
            self.allowances[moment as usize].get_or_init(|| Allowances::of(all));
        let target = on.target().map(|id| view.id(id));
        let positions = by_role.get(&view.id(role)).into_iter().flatten();
        let answers = positions
            .map(|&position| &all[position])
            .filter(|grant| may_be_on(grant, target.as_ref()))
            .map(|grant| has(grant, &IamAction::named(action)));
        let is_seen_whole =
            self.update.sides.has_templates() && view.stack.is_whole() && !declared.is_sketch;
        Truth::any(answers).max(!Truth::if_proved(is_seen_whole))
    }
}

impl Allowances {
    fn of(grants: &[Grant]) -> Self {
        let mut by_role: HashMap<_, Vec<_>> = HashMap::default();
        for (position, grant) in grants.iter().enumerate() {
            if let (Verb::Allow, Some(role)) = (grant.verb, &grant.who.resource) {
                by_role.entry(role.clone()).or_default().push(position);
            }
        }
        Self(by_role)
    }
}

/// An ARN that is written out may be that of any resource.
fn may_be_on(grant: &Grant, target: Option<&LogicalId>) -> bool {
    let named = grant.subject().resource.as_ref();
    named
        .zip(target)
        .is_none_or(|(named, target)| named == target)
}

fn has(grant: &Grant, wanted: &IamAction) -> Truth {
    let is_unseen = |action: &IamAction| match action {
        IamAction::Named(name) => name.has_hole(),
        IamAction::Policy(_) => action.known_meaning().is_none(),
        IamAction::AllBut(_) => false,
    };
    if grant.has_action(wanted) {
        Truth::Yes
    } else {
        Truth::from(grant.actions.iter().any(is_unseen)).and(Truth::Maybe)
    }
}
