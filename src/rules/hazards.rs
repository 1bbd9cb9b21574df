//! Findings that are wholly data: the overlay's `hazard` rows.

use super::Draft;
use super::prelude::*;
use crate::behavior::overlay::{Basis, Condition, HazardRow, HazardRule, Occasion};
use crate::behavior::{Answers, Situation, kept_items};
use crate::change::Edit;
use crate::value::{Hole, PropertyPath};
use crate::words::{RuleId, Truth};

/// A row that holds for a change.
pub struct Hazard<'a> {
    pub change: &'a ResourceChange,
    edit: Option<&'a Edit>,
    row: &'static HazardRow,
    /// Empty for a row with no paths.
    path: &'static str,
    filling: Filling<'a>,
}

/// Reports every row of the running rule that holds, at the rule's own severity.
pub fn report<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let severity = Rule::of(findings.rule).severity;
    for hazard in matching(analysis, findings) {
        hazard.report(analysis, findings, severity);
    }
}

/// The rows of the running rule that hold. Those that may hold become doubts.
pub fn matching<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) -> Vec<Hazard<'a>> {
    let answers = Answers::default();
    let mut hazards = Vec::new();
    for change in analysis.changes() {
        for row in &change.resource().behavior.overlay.hazard {
            if RuleId::from(row.rule) != findings.rule || !is_occasion(analysis, change, row) {
                continue;
            }
            for (hazard, holds) in candidates(analysis, change, row, &answers) {
                match holds {
                    Truth::No => {}
                    Truth::Maybe if !is_worth_a_doubt(change, row) => {}
                    Truth::Maybe => findings.doubts.push(hazard.doubt()),
                    Truth::Yes => {
                        hazards.push(hazard);
                        break;
                    }
                }
            }
        }
    }
    hazards
}

fn is_worth_a_doubt(change: &ResourceChange, row: &HazardRow) -> bool {
    match row.on {
        // What is new has no past to lose, and nearly every template has open values.
        Occasion::Add => false,
        // That a change set shows no values is said once, for all that it replaces.
        Occasion::Replace => !change.resource().properties.is(&Hole::NotShown),
        Occasion::Edit | Occasion::Write | Occasion::Remove => true,
    }
}

fn is_occasion<'a>(analysis: &Analysis<'a>, change: &'a ResourceChange, row: &HazardRow) -> bool {
    match row.on {
        // A resource that is replaced is created afresh, so nothing is edited in place.
        Occasion::Edit => change.both().is_some() && !change.impact.surely_loses_old(),
        Occasion::Add => change.impact == Impact::Add,
        Occasion::Remove => change.impact == Impact::Remove && !analysis.is_retained(change),
        Occasion::Write => match change.impact {
            Impact::Add => true,
            Impact::Remove | Impact::Import => false,
            _ => change.has_property_edits(),
        },
        Occasion::Replace if row.rule == HazardRule::DeleteBlocked => {
            change.impact.replaces() && !analysis.is_retained(change)
        }
        Occasion::Replace => change.impact.replaces(),
    }
}

/// The row at each of its paths that the change touches, with whether it holds there.
fn candidates<'a>(
    analysis: &Analysis<'a>,
    change: &'a ResourceChange,
    row: &'static HazardRow,
    answers: &Answers,
) -> Vec<(Hazard<'a>, Truth)> {
    let comparer = analysis.update.comparer();
    let whole = comparer
        .situation_of(change)
        .knowing(analysis)
        .for_row(&row.paths)
        .remembering(answers);
    if row.on == Occasion::Write {
        let paths = row.paths.iter().filter(|path| {
            whole.meets(&row.when, path).is_yes() && !held_before(analysis, change, row, path)
        });
        let hazards = paths.map(|path| Hazard::new(change, change.edit_at(path), row, path));
        return hazards.map(|hazard| (hazard, Truth::Yes)).collect();
    }
    if row.paths.is_empty() {
        return vec![(
            Hazard::new(change, None, row, ""),
            whole.meets(&row.when, ""),
        )];
    }

    let mut candidates = Vec::new();
    for path in &row.paths {
        let Some(each) = &row.each else {
            let edit = change.edit_at(path);
            if edit.is_some() || row.on != Occasion::Edit && change.both().is_none() {
                let hazard = Hazard::new(change, edit, row, path);
                candidates.push((hazard, whole.meets(&row.when, path)));
            }
            continue;
        };
        if let Some(list_edit) = change.edit_at(&each.of) {
            let inner = each.inside(path).unwrap_or_default();
            let hazard = Hazard::new(change, Some(list_edit), row, path);
            candidates.extend(in_some_item(hazard, &kept_items(whole, each), inner));
        }
    }
    candidates
}

/// What is deployed already shows that AWS takes it, whatever the row says.
fn held_before(
    analysis: &Analysis<'_>,
    change: &ResourceChange,
    row: &HazardRow,
    path: &str,
) -> bool {
    let comparer = analysis.update.comparer();
    analysis.predecessor(change).is_some_and(|old| {
        let before = comparer.situation(old, None).knowing(analysis).before();
        before.for_row(&row.paths).meets(&row.when, path).is_yes()
    })
}

/// The hazard in the item where it is surest. `path` lies inside the items.
fn in_some_item<'a>(
    hazard: Hazard<'a>,
    items: &[Situation<'_>],
    path: &str,
) -> Option<(Hazard<'a>, Truth)> {
    let edited = items.iter().filter(|item| item.differs_at(path));
    let answers = edited.map(|item| (item, item.meets(&hazard.row.when, path)));
    let (item, holds) = answers.rev().max_by_key(|(_, holds)| *holds)?;

    // Edits go by position, so where the items have moved none may be this item's own.
    let mut edits = hazard.change.edits_at(hazard.path);
    let own = edits.find(|edit| edit.after == *item.new_value(path));
    let edit = own.or(hazard.edit);
    Some((
        Hazard {
            edit,
            filling: hazard.filling.reading(item, path),
            ..hazard
        },
        holds,
    ))
}

impl<'a> Hazard<'a> {
    fn new(
        change: &'a ResourceChange,
        edit: Option<&'a Edit>,
        row: &'static HazardRow,
        path: &'static str,
    ) -> Self {
        Self {
            change,
            edit,
            row,
            path,
            filling: Filling::of_change(change, path),
        }
    }

    /// Adds the finding.
    pub fn report<'f>(
        &self,
        analysis: &Analysis<'a>,
        findings: &'f mut Findings<'a>,
        severity: Severity,
    ) -> &'f mut Draft<'a> {
        let message = self.message(analysis) + &self.edits_together().unwrap_or_default();
        findings
            .on(self.change, self.severity(severity), message)
            .outcome(self.harm())
            .because(Some(self.change), self.edit)
            .resting_on(self.basis(analysis))
            .certain_if(self.is_certain())
            .aws_error(self.row.error.as_ref())
            .ways_of_row(&self.row.fix, &self.filling)
    }

    /// The words of `data-loss` and `service-lost` are for a resource that goes.
    fn harm(&self) -> Harm {
        let stays = !matches!(self.row.on, Occasion::Remove | Occasion::Replace);
        match (&self.row.harm, self.row.rule) {
            (Some(own), _) => Harm::Will(own),
            (None, HazardRule::DataLoss) if stays => Harm::Will("delete stored data"),
            (None, HazardRule::ServiceLost) if stays => Harm::Will("break what relies on it"),
            _ => Rule::of(self.row.rule.into()).outcome,
        }
    }

    /// For a row about a combination, whose own edit is only half of the cause.
    fn edits_together(&self) -> Option<String> {
        let paths = distinct(self.change.edits.iter().map(|edit| edit.path.to_string()));
        let is_wanted = paths.len() > 1 && self.row.when.iter().any(Condition::counts_edits);
        is_wanted.then(|| format!(" This update edits {}.", listed(paths, 4)))
    }

    fn basis(&self, analysis: &Analysis<'a>) -> Basis {
        let value = self.change.resource().get(self.path);
        let is_of_a_default =
            self.row.on == Occasion::Write && analysis.update.new_stack().is_guess(value);
        self.row.sureness().min(is_of_a_default.into())
    }

    fn is_certain(&self) -> bool {
        self.edit.is_none_or(Edit::is_certain)
    }

    fn severity(&self, of_rule: Severity) -> Severity {
        if self.row.mild {
            Note
        } else if self.is_certain() && self.row.exposes_data {
            Stop
        } else if self.is_certain() {
            of_rule
        } else {
            of_rule.min(Review)
        }
    }

    fn message(&self, analysis: &Analysis<'a>) -> String {
        let id = self.change.id();
        let effect = self.filling.fill(&self.row.effect);
        let property = PropertyPath::dotted(self.path);
        match self.row.on {
            Occasion::Edit if self.is_certain() => format!("{id}.{property} changes: {effect}."),
            Occasion::Edit => format!("{id}.{property} may change; if it does, {effect}."),
            Occasion::Write if self.change.old.is_none() => format!("{id} is added: {effect}."),
            Occasion::Write if self.edit.is_some() => format!("{id}.{property} changes: {effect}."),
            Occasion::Write => format!("{id} changes: {effect}."),
            Occasion::Add => match self.change.resource().get(self.path).target() {
                Some(owner) => format!("{id} is added to {owner}: {effect}."),
                None => format!("{id} is added: {effect}."),
            },
            Occasion::Remove | Occasion::Replace => {
                format!("{} {effect}.", phrases::opening(analysis, self.change))
            }
        }
    }

    fn doubt(&self) -> Doubt {
        let rule = RuleId::from(self.row.rule);
        let severity = if self.row.mild {
            Note
        } else {
            self.row.sureness().capping(Rule::of(rule).severity)
        };
        let path = self
            .edit
            .map_or_else(|| PropertyPath::parse(self.path), |edit| edit.path.clone());
        let evidence = self
            .edit
            .into_iter()
            .flat_map(|edit| [edit.before.clone(), edit.after.clone()]);
        Doubt::of_change(
            self.change.id(),
            Reason::UndecidedHazard {
                path,
                rule,
                severity,
            },
        )
        .with_evidence(evidence)
    }
}
