//! What a rule fills in. The chain of causes, the dependents and the line are added afterwards.

use foldhash::HashSet;

use super::advice::{Advice, Route, Step};
use super::{Filling, Rule};
use crate::behavior::overlay::{Basis, Routes};
use crate::change::{Doubt, Edit, ResourceChange};
use crate::document::Place;
use crate::template::Resource;
use crate::value::Value;
use crate::words::{LogicalId, RuleId, Severity};

pub struct Findings<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub doubts: Vec<Doubt>,
    /// The rule that is running.
    pub(super) rule: RuleId,
}

pub struct Draft<'a> {
    pub rule: RuleId,
    pub severity: Severity,
    /// What it is filed under: a resource, an output, or the stack's name.
    pub id: LogicalId,
    pub resource: Option<&'a Resource>,
    /// What a headline calls it.
    pub noun: &'a str,
    pub outcome: Harm,
    /// False where it rests on a guess, or on something that only may happen.
    pub is_certain: bool,
    /// Whether CloudFormation sees this before it changes anything.
    pub is_refused_at_once: bool,
    pub message: String,
    pub aws_error: Option<String>,
    pub advice: Advice<'a>,
    /// Where the chain of causes starts.
    pub change: Option<&'a ResourceChange>,
    pub edit: Option<&'a Edit>,
    /// Where left out, the place of the edit.
    pub place: Option<Place>,
    pub shows_policy: bool,
    /// Values that make this finding specific, beyond its change.
    pub evidence: Vec<Value>,
    /// The parameter values that it takes, where the report's own guesses do not show it.
    pub environments: Vec<String>,
}

/// The end of a headline such as "2 databases ...".
#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    /// What follows "will", or "may" where that is not certain.
    Will(&'static str),
    /// What follows "cannot", or "may fail to".
    Cannot(&'static str),
    /// What follows "will lose its".
    Loses(&'static str),
    /// True as it stands.
    Is(&'static str),
}

impl<'a> Findings<'a> {
    pub(super) fn new(doubts: Vec<Doubt>) -> Self {
        Self {
            drafts: Vec::new(),
            doubts,
            rule: RuleId::NotAnalyzed,
        }
    }

    pub(super) fn for_rule(&mut self, rule: RuleId) -> &mut Self {
        self.rule = rule;
        self
    }

    /// "Is renamed" and "is switched off" come after the findings that say what follows from them.
    pub(super) fn lead_with_the_harm(&mut self) {
        let edit_of = |draft: &Draft<'_>| draft.edit.map(std::ptr::from_ref);
        let others = self
            .drafts
            .iter()
            .filter(|draft| draft.rule != RuleId::ServiceLost);
        let explained: HashSet<_> = others.filter_map(edit_of).collect();
        self.drafts.sort_by_key(|draft| match draft.rule {
            RuleId::LogicalIdRename => true,
            RuleId::ServiceLost => edit_of(draft).is_some_and(|edit| explained.contains(&edit)),
            _ => false,
        });
    }

    /// A finding about something that is no resource, such as an output.
    pub(super) fn on_id(
        &mut self,
        id: &LogicalId,
        severity: Severity,
        message: String,
    ) -> &mut Draft<'a> {
        self.drafts.push_mut(Draft {
            rule: self.rule,
            severity,
            id: id.clone(),
            resource: None,
            noun: "resource",
            outcome: Rule::of(self.rule).outcome,
            is_certain: true,
            is_refused_at_once: false,
            message,
            aws_error: None,
            advice: Advice::default(),
            change: None,
            edit: None,
            place: None,
            shows_policy: false,
            evidence: Vec::new(),
            environments: Vec::new(),
        })
    }

    pub(super) fn on_stack(
        &mut self,
        name: &str,
        severity: Severity,
        message: String,
    ) -> &mut Draft<'a> {
        self.on_id(&name.into(), severity, message).noun("stack")
    }

    /// A finding about a resource that does not change itself.
    pub(super) fn on_resource(
        &mut self,
        resource: &'a Resource,
        severity: Severity,
        message: String,
    ) -> &mut Draft<'a> {
        let draft = self.on_id(&resource.id, severity, message);
        draft.resource = Some(resource);
        draft.at(resource.place.clone()).noun(resource.noun())
    }

    pub(super) fn on(
        &mut self,
        change: &'a ResourceChange,
        severity: Severity,
        message: String,
    ) -> &mut Draft<'a> {
        let draft = self.on_resource(change.resource(), severity, message);
        draft.place = None;
        draft.because(Some(change), None)
    }
}

impl<'a> Draft<'a> {
    /// Whether it makes the update fail.
    pub fn is_failure(&self) -> bool {
        self.rule.is_failure() && self.severity == Severity::Stop && self.is_certain
    }

    pub(super) fn refused_at_once(&mut self) -> &mut Self {
        self.is_refused_at_once = true;
        self
    }

    /// Adds a way of one step. Any one way will do, and the best comes first.
    pub(super) fn way(&mut self, step: impl Into<Step<'a>>) -> &mut Self {
        self.ways([vec![step.into()]])
    }

    /// Adds a step to the last way.
    pub(super) fn then(&mut self, step: impl Into<Step<'a>>) -> &mut Self {
        match self.advice.routes.last_mut() {
            Some(route) => route.push(step.into()),
            None => self.advice.routes.push(vec![step.into()]),
        }
        self
    }

    pub(super) fn ways(&mut self, routes: impl IntoIterator<Item = Route<'a>>) -> &mut Self {
        self.advice.routes.extend(routes);
        self
    }

    /// Adds the ways that an overlay row gives.
    pub(super) fn ways_of_row(
        &mut self,
        routes: &'static Routes,
        filling: &Filling<'a>,
    ) -> &mut Self {
        self.ways(super::advice::of_row(routes, filling))
    }

    /// Adds a step that goes with every way.
    pub(super) fn besides(&mut self, step: Option<impl Into<Step<'a>>>) -> &mut Self {
        self.advice.besides.extend(step.map(Into::into));
        self
    }

    pub(super) fn resting_on(&mut self, basis: Basis) -> &mut Self {
        self.severity = basis.capping(self.severity);
        self.certain_if(basis == Basis::Sourced)
    }

    pub(super) fn certain_if(&mut self, is_certain: bool) -> &mut Self {
        self.is_certain &= is_certain;
        self
    }

    pub(super) fn aws_error(&mut self, text: Option<impl Into<String>>) -> &mut Self {
        self.aws_error = text.map(Into::into);
        self
    }

    pub(super) fn because(
        &mut self,
        change: Option<&'a ResourceChange>,
        edit: Option<&'a Edit>,
    ) -> &mut Self {
        self.change = change;
        self.edit = edit;
        self
    }

    pub(super) fn edit(&mut self, edit: &'a Edit) -> &mut Self {
        self.because(self.change, Some(edit))
    }

    pub(super) fn at(&mut self, place: Place) -> &mut Self {
        self.place = Some(place);
        self
    }

    pub(super) fn with_policy(&mut self) -> &mut Self {
        self.shows_policy = true;
        self
    }

    pub(super) fn with_evidence<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> &mut Self {
        self.evidence.extend(values.into_iter().cloned());
        self
    }

    pub(super) fn noun(&mut self, noun: &'a str) -> &mut Self {
        self.noun = noun;
        self
    }

    /// How a headline ends, where the rule's own words do not fit.
    pub(super) fn outcome(&mut self, outcome: Harm) -> &mut Self {
        self.outcome = outcome;
        self
    }
}
