//! Walks an update in CloudFormation's order, and says how it ends.

use foldhash::{HashMap, HashSet};

use crate::analysis::{Analysis, Policy};
use crate::change::{Operation, ResourceChange};
use crate::report::{End, Event, EventAction, Outcome, Phase};
use crate::rules::Draft;
use crate::words::text::listed;
use crate::words::{Fate, Impact, LogicalId, RuleId, Severity, distinct};

pub struct Rehearsal<'s, 'a> {
    analysis: &'s Analysis<'a>,
    drafts: &'s [Draft<'a>],
    /// What surely fails, of which CloudFormation meets at least one.
    failures: Vec<&'s Draft<'a>>,
}

impl<'s, 'a> Rehearsal<'s, 'a> {
    pub fn new(analysis: &'s Analysis<'a>, drafts: &'s [Draft<'a>]) -> Self {
        let mut failures: Vec<_> = drafts.iter().filter(|draft| draft.is_failure()).collect();
        if failures.iter().any(|draft| draft.is_refused_at_once) {
            failures.retain(|draft| draft.is_refused_at_once);
        }
        Self {
            analysis,
            drafts,
            failures,
        }
    }

    /// Whether a finding's harm lies in a cleanup that is never reached.
    pub fn is_behind_failure(&self, draft: &Draft<'a>) -> bool {
        let is_of_cleanup = draft.change.is_some_and(|change| change.impact.loses_old());
        let is_harm = draft.severity > Severity::Note && !draft.rule.is_failure();
        !self.failures.is_empty() && is_of_cleanup && is_harm
    }

    /// `None` where nothing is deployed.
    pub fn outcome(&self) -> Option<Outcome> {
        let update = self.analysis.update;
        let is_deployed = matches!(
            update.sides.operation,
            Operation::Update | Operation::Delete
        );
        if !is_deployed || update.changes.is_empty() && self.failures.is_empty() {
            return None;
        }
        let (end, events) = match self.failures.first() {
            None => (self.end_without_failure(), self.whole_update()),
            Some(first) if first.is_refused_at_once => {
                (End::Refused, self.failure_events(Phase::Validation))
            }
            Some(_) if self.has(RuleId::RollbackFails) => {
                (End::RollbackFails, self.rolled_back_update())
            }
            Some(_) => (End::RollsBack, self.rolled_back_update()),
        };
        let summary = summary(end, &events);
        Some(Outcome {
            end,
            summary,
            events,
        })
    }

    fn has(&self, rule: RuleId) -> bool {
        let mut drafts = self.drafts.iter();
        drafts.any(|draft| draft.rule == rule && draft.severity > Severity::Note)
    }

    fn end_without_failure(&self) -> End {
        let mut serious = self
            .drafts
            .iter()
            .filter(|draft| draft.severity > Severity::Note);
        let is_open = |draft: &&Draft<'_>| {
            draft.rule.is_failure()
                || draft.rule == RuleId::NotAnalyzed
                || draft.rule == RuleId::DeleteBlocked && draft.severity < Severity::Stop
        };
        if serious.any(|draft| is_open(&draft)) {
            End::Unknown
        } else if self.has(RuleId::DeleteBlocked) {
            End::LeavesResources
        } else {
            End::Completes
        }
    }

    fn whole_update(&self) -> Vec<Event> {
        let mut events: Vec<_> = self.analysis.changes().filter_map(written).collect();
        let doubted = self
            .drafts
            .iter()
            .filter(|draft| draft.rule.is_failure() && draft.severity > Severity::Note);
        let doubted = distinct(doubted.map(|draft| &draft.id)).into_iter();
        events.extend(doubted.map(|id| {
            Event::new(
                Phase::Update,
                id,
                EventAction::Fail,
                "may fail, which would roll the update back",
            )
            .open()
        }));

        let blocked = self
            .drafts
            .iter()
            .filter(|draft| draft.rule == RuleId::DeleteBlocked && draft.severity > Severity::Note);
        let blocked: HashSet<_> = blocked.map(|draft| &draft.id).collect();
        let going: Vec<_> = self.analysis.outgoing().map(|(change, _)| change).collect();
        // What refers to a resource goes before it.
        let cleanup = going
            .into_iter()
            .rev()
            .map(|change| self.cleaned_up(change, blocked.contains(change.id())));
        events.extend(cleanup);
        events
    }

    fn cleaned_up(&self, change: &'a ResourceChange, is_blocked: bool) -> Event {
        let (action, what) = match self.analysis.fate(change) {
            _ if is_blocked => (
                EventAction::Leave,
                "the delete of the old one fails or hangs, and it is left outside the stack",
            ),
            Some(Fate::Retained) => (
                EventAction::Leave,
                "the old one is retained, outside the stack",
            ),
            Some(Fate::Snapshotted) => (
                EventAction::Delete,
                "the old one is deleted, and a snapshot of it stays",
            ),
            Some(Fate::Unknown) => (
                EventAction::Delete,
                "the old one is deleted, unless a policy keeps it",
            ),
            _ => (EventAction::Delete, "the old one is deleted"),
        };
        let event = Event::new(Phase::Cleanup, change.id(), action, what);
        if change.impact.surely_loses_old() {
            event
        } else {
            event.open()
        }
    }

    fn failure_events(&self, phase: Phase) -> Vec<Event> {
        let mut seen = HashSet::default();
        let firsts = self
            .failures
            .iter()
            .filter(|draft| seen.insert(self.failing_id(draft)));
        let event = |draft: &&Draft<'a>| {
            let what = match &draft.aws_error {
                Some(error) => format!("fails: \"{error}\""),
                None => format!("fails with {}", draft.rule),
            };
            Event::new(phase, self.failing_id(draft), EventAction::Fail, what)
        };
        firsts.map(event).collect()
    }

    /// A rename is filed under the old ID, and it is the new one that fails.
    fn failing_id(&self, draft: &'s Draft<'a>) -> &'s LogicalId {
        self.analysis.renames.new_id(&draft.id)
    }

    fn rolled_back_update(&self) -> Vec<Event> {
        let stack = self.analysis.update.new_stack();
        let failing: Vec<_> = self
            .failures
            .iter()
            .map(|draft| self.failing_id(draft))
            .collect();
        let never_started = self.waiting_for(&failing);
        // An output fails last, after every resource.
        let first_resource = failing.iter().find(|id| stack.has(id));
        let surely_done = first_resource.map(|id| stack.awaited_by(id));
        let is_sure = |id: &LogicalId| surely_done.as_ref().is_none_or(|done| done.contains(id));

        let started = self.analysis.changes().filter(|change| {
            change.impact != Impact::Remove && !never_started.contains(change.id())
        });
        let started: Vec<_> = started.collect();
        let with_order = |event: Event| {
            if is_sure(&event.resource.as_str().into()) {
                event
            } else {
                event.open()
            }
        };
        let done = started.iter().copied().filter_map(written).map(with_order);
        let undone = started
            .iter()
            .rev()
            .map(|change| self.undone(change))
            .map(with_order);
        done.chain(self.failure_events(Phase::Update))
            .chain(undone)
            .collect()
    }

    /// These resources, and all that wait for one of them.
    fn waiting_for(&self, firsts: &[&'s LogicalId]) -> HashSet<&'s LogicalId> {
        let mut users: HashMap<_, Vec<_>> = HashMap::default();
        for user in self.analysis.update.new_stack().all() {
            let references = user.references().into_iter().map(|own| &own.resource);
            for needed in references.chain(&user.depends_on) {
                users.entry(needed).or_default().push(&user.id);
            }
        }
        let mut waiting = HashSet::from_iter(firsts.iter().copied());
        let mut open = firsts.to_vec();
        while let Some(id) = open.pop() {
            open.extend(
                users
                    .get(id)
                    .into_iter()
                    .flatten()
                    .filter(|user| waiting.insert(user)),
            );
        }
        waiting
    }

    fn undone(&self, change: &ResourceChange) -> Event {
        let resource = change.resource();
        let mut one_way = self
            .drafts
            .iter()
            .filter(|draft| draft.rule == RuleId::RollbackFails);
        let is_retained = || Policy::Deletion.written_on(resource).known() == Some("Retain");
        let (action, what) = match change.impact {
            _ if one_way.any(|draft| draft.id == resource.id) => (
                EventAction::CannotUndo,
                "its change cannot be undone, so the rollback fails here",
            ),
            _ if resource.behavior.is_custom => (
                EventAction::CannotUndo,
                "its handler runs again, and only it knows what is undone",
            ),
            Impact::Add if is_retained() => (
                EventAction::Leave,
                "the new one is retained, outside the stack, where it can be in the way of the next attempt",
            ),
            Impact::Add => (EventAction::Undo, "the new one is deleted again"),
            Impact::Replace | Impact::MayReplace => (
                EventAction::Undo,
                "its users go back to the old one, and the new one is deleted",
            ),
            Impact::Interruption => (
                EventAction::CannotUndo,
                "it was interrupted, and is again as its settings go back",
            ),
            _ => (EventAction::Undo, "its settings go back"),
        };
        Event::new(Phase::Rollback, change.id(), action, what)
    }
}

/// What happens to a resource before the cleanup.
fn written(change: &ResourceChange) -> Option<Event> {
    let is_repointed = || {
        change
            .edits
            .iter()
            .any(|edit| edit.upstream().next().is_some())
    };
    let (action, what) = match change.impact {
        Impact::Remove => return None,
        Impact::Add => (EventAction::Create, "is created"),
        Impact::Import => (EventAction::Create, "is imported"),
        Impact::Replace if change.resource().behavior.schema.deletes_first => {
            (EventAction::Replace, "is deleted, and then created anew")
        }
        Impact::Replace => (EventAction::Replace, "a new one is created beside the old"),
        Impact::MayReplace => (
            EventAction::Replace,
            "is updated, or a new one is created beside the old",
        ),
        Impact::Interruption => (EventAction::Update, "is updated, with an interruption"),
        _ if is_repointed() => (EventAction::Update, "is switched to what is new"),
        _ => (EventAction::Update, "is updated in place"),
    };
    Some(Event::new(Phase::Update, change.id(), action, what))
}

impl Event {
    fn new(phase: Phase, id: &LogicalId, action: EventAction, what: impl Into<String>) -> Self {
        Self {
            phase,
            resource: id.to_string(),
            action,
            what: what.into(),
            is_open: false,
        }
    }

    fn open(self) -> Self {
        Self {
            is_open: true,
            ..self
        }
    }
}

fn summary(end: End, events: &[Event]) -> String {
    let those = |is_wanted: &dyn Fn(&Event) -> bool| {
        let ids = events
            .iter()
            .filter(|event| is_wanted(event))
            .map(|event| &event.resource);
        Some(listed(ids, 3)).filter(|ids| !ids.is_empty())
    };
    let with = |action| those(&|event| event.action == action);
    let failing = with(EventAction::Fail).unwrap_or_default();
    let opening = match end {
        End::Completes => "The update completes.".into(),
        End::LeavesResources => {
            "The update completes, though a delete in its cleanup fails.".into()
        }
        End::Refused => {
            format!("CloudFormation refuses the update over {failing}, before anything changes.")
        }
        End::RollsBack => {
            format!("The update fails at {failing} and rolls back, so nothing old is deleted.")
        }
        End::RollbackFails => format!("The update fails at {failing}, and so does its rollback."),
        End::Unknown if failing.is_empty() => "How the update ends is not known.".into(),
        End::Unknown => format!("The update may fail at {failing} and roll back."),
    };
    let lasting = |is_open| {
        those(&|event| event.action == EventAction::CannotUndo && event.is_open == is_open)
    };
    let sentences = [
        with(EventAction::Delete).map(|ids| format!("The cleanup deletes the old {ids}.")),
        lasting(false).map(|ids| format!("The rollback cannot undo what is done to {ids}.")),
        lasting(true).map(|ids| {
            format!("The order is open, so {ids} may be changed first, which no rollback undoes.")
        }),
        with(EventAction::Leave).map(|ids| format!("Left outside the stack: {ids}.")),
    ];
    let all: Vec<_> = [opening]
        .into_iter()
        .chain(sentences.into_iter().flatten())
        .collect();
    all.join(" ")
}
