//! What a rule fills in. The cause chain, the dependents and the source line are added afterwards.

use super::Rule;
use crate::change::{Change, Edit};
use crate::report::Severity;
use crate::template::{Place, Resource, Value};

pub struct Findings<'a> {
    pub(super) rule: &'static Rule,
    pub(super) drafts: Vec<Draft<'a>>,
    pub(super) unknowns: Vec<String>,
}

pub struct Draft<'a> {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub resource: String,
    pub subject: Option<&'a Resource>,
    pub noun: &'a str,
    pub outcome: &'static str,
    pub message: String,
    pub error: Option<String>,
    pub fix: Vec<String>,
    /// Where the cause chain starts.
    pub change: Option<&'a Change>,
    pub edit: Option<&'a Edit>,
    pub place: Option<Place>,
    pub shows_policy: bool,
    /// Values that make this finding specific, beyond its change.
    pub evidence: Vec<Value>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(rule: &'static Rule) -> Self {
        Self { rule, drafts: Vec::new(), unknowns: Vec::new() }
    }

    /// A finding about something that is no resource, such as an output.
    pub(super) fn on_id(&mut self, id: &str, severity: Severity, message: String) -> &mut Draft<'a> {
        self.drafts.push_mut(Draft {
            rule: self.rule,
            severity,
            resource: id.to_owned(),
            subject: None,
            noun: "resource",
            outcome: self.rule.outcome,
            message,
            error: None,
            fix: Vec::new(),
            change: None,
            edit: None,
            place: None,
            shows_policy: false,
            evidence: Vec::new(),
        })
    }

    /// A finding about a resource that does not change itself.
    pub(super) fn on_resource(
        &mut self,
        resource: &'a Resource,
        severity: Severity,
        message: String,
    ) -> &mut Draft<'a> {
        let draft = self.on_id(&resource.id, severity, message).at(resource.place.clone());
        (draft.subject, draft.noun) = (Some(resource), resource.noun());
        draft
    }

    pub(super) fn on(&mut self, change: &'a Change, severity: Severity, message: String) -> &mut Draft<'a> {
        let draft = self.on_resource(change.resource(), severity, message);
        (draft.change, draft.place) = (Some(change), None);
        draft
    }
}

impl<'a> Draft<'a> {
    pub(super) fn fix<Step: Into<String>>(&mut self, steps: impl IntoIterator<Item = Step>) -> &mut Self {
        self.fix.extend(steps.into_iter().map(Step::into));
        self
    }

    pub(super) fn error<Text: Into<String>>(&mut self, text: Option<Text>) -> &mut Self {
        self.error = text.map(Text::into);
        self
    }

    pub(super) fn because(&mut self, change: Option<&'a Change>, edit: Option<&'a Edit>) -> &mut Self {
        (self.change, self.edit) = (change, edit);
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

    pub(super) fn with_evidence<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> &mut Self {
        self.evidence.extend(values.into_iter().cloned());
        self
    }

    /// How a headline says it, where the rule's own words do not fit.
    pub(super) fn headline(&mut self, noun: &'a str, outcome: &'static str) -> &mut Self {
        (self.noun, self.outcome) = (noun, outcome);
        self
    }
}
