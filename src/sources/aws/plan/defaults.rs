//! A plan keeps the deployed parameter values. Some tools go back to the defaults.

use super::Planner;
use crate::change::{Baseline, Comparison, Update};
use crate::template::{Given, Side};
use crate::words::text::listed;
use crate::words::{Impact, LogicalId};

impl Planner<'_> {
    /// Says so where going back to the defaults would replace something.
    pub(super) fn remark_on_defaults(&self) -> Option<String> {
        let mut side = self.side.clone();
        let template = &self.side.template;
        side.parameters
            .values
            .retain(|name, given| *given != Given::Previous || template.default_of(name).is_none());

        let planned = self.predict(self.side.clone())?;
        let with_defaults = self.predict(side)?;
        let ids = with_defaults.changes.keys();
        let lost: Vec<_> = ids
            .filter(|id| is_lost(id, &with_defaults) && !is_lost(id, &planned))
            .collect();
        let names = differing_parameters(&planned, &with_defaults);
        (!lost.is_empty() && !names.is_empty()).then(|| {
            format!(
                "the deployed values of {} were kept; the template's defaults would replace or \
                 remove {}",
                listed(names, 5),
                listed(lost, 5)
            )
        })
    }

    fn predict(&self, new: Side<'_>) -> Option<Update> {
        let old = self.deployed.side().ok()?;
        let comparison = Comparison::new(
            &self.stack.name,
            self.stack.environment(),
            Some(old),
            Some(new),
        );
        comparison.against(Baseline::Deployed).predict().ok()
    }
}

fn is_lost(id: &LogicalId, update: &Update) -> bool {
    update.impact_of(id).is_some_and(Impact::surely_loses_old)
}

fn differing_parameters<'a>(planned: &Update, other: &'a Update) -> Vec<&'a LogicalId> {
    let mut names = Vec::new();
    for (origin, value) in &other.new_stack().inputs {
        let kept = planned.new_stack().inputs.get(origin);
        if kept.is_some_and(|kept| kept != value && !kept.is_hole()) {
            names.extend(origin.as_parameter());
        }
    }
    names
}
