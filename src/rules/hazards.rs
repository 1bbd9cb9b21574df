//! Findings that are wholly data: the overlay's `hazard` rows.

use super::Draft;
use super::prelude::*;
use crate::behavior::Subject;
use crate::behavior::overlay::HazardRow;
use crate::change::Edit;

pub struct Hazard<'a> {
    pub change: &'a Change,
    pub edit: &'a Edit,
    pub row: &'static HazardRow,
    pub path: &'static str,
}

/// The rows of the running rule that hold. A resource that is replaced is created afresh, so none holds for it.
pub fn matching<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) -> Vec<Hazard<'a>> {
    let mut hazards = Vec::new();
    for change in analysis.changes().filter(|change| change.impact < Impact::Replace) {
        let Some((old, new)) = change.both() else { continue };
        for row in new.behavior.overlay.hazard.iter().filter(|row| row.rule == findings.rule.id) {
            let subject = Subject { paths: &row.paths, ..analysis.update.subject(old, new) };
            for (path, edit) in row.paths.iter().filter_map(|path| Some((path, change.edit_at(path)?))) {
                match subject.meets(&row.when, path) {
                    Some(true) => {
                        hazards.push(Hazard { change, edit, row, path });
                        break;
                    }
                    Some(false) => {}
                    None => findings.unknowns.push(format!(
                        "{}.{} has a value that is not known, so {} was not checked for it",
                        new.id, edit.path, row.rule
                    )),
                }
            }
        }
    }
    hazards
}

impl<'a> Hazard<'a> {
    pub fn effect(&self) -> String {
        advice::fill(&self.row.effect, self.change, self.path)
    }

    /// Adds the finding. One that rests on an unverified row, or on a value that only may change, is at most `review`.
    pub fn report<'f>(&self, findings: &'f mut Findings<'a>, severity: Severity) -> &'f mut Draft<'a> {
        let severity = if self.row.mild {
            Note
        } else if self.row.unverified || !self.edit.certain {
            severity.min(Review)
        } else {
            severity
        };
        let (id, property) = (self.change.id(), self.path.replace('/', "."));
        let message = match self.edit.certain {
            true => format!("{id}.{property} changes: {}.", self.effect()),
            false => format!("{id}.{property} may change; if it does, {}.", self.effect()),
        };
        findings.on(self.change, severity, message).edit(self.edit).error(self.row.error.as_ref()).fix(advice::filled(
            &self.row.fix,
            self.change,
            self.path,
        ))
    }
}

/// Reports every matching row at the rule's own severity.
pub fn report<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for hazard in matching(analysis, findings) {
        hazard.report(findings, findings.rule.severity);
    }
}
