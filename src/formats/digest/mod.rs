//! What a person sees, for the terminal, the comment and the page alike: one card for each root
//! cause, with production first, and each line once for all the stacks that it holds for.

mod card;
mod ranking;
mod rows;

pub use card::{Card, tally};
pub use ranking::Ranked;
pub use rows::Row;

use crate::report::{
    AccessEntry, End, EventAction, Finding, Report, Severity, Source, StackReport, Verdict,
};
use crate::words::text::{count, listed, of_several};
use crate::words::{OrderedMap, RuleId, distinct};

pub struct Digest<'r> {
    pub report: &'r Report,
    /// What asks for a decision, worst first.
    pub cards: Vec<Card<'r>>,
    /// Those that the change itself accepts come first, since nothing may hide them.
    pub accepted: Vec<Card<'r>>,
}

/// Something that is the same in several stacks.
pub struct AcrossStacks<T> {
    /// Their names, or nothing in a report on one stack.
    pub stacks: Option<String>,
    pub content: T,
}

impl<'r> Digest<'r> {
    pub fn of(report: &'r Report) -> Self {
        let mut accepted = Card::all(report, |finding| finding.acknowledged.is_some());
        accepted.sort_by_key(|card| !card.lead.finding.is_accepted_by_this_change());
        Self {
            report,
            cards: Card::all(report, |finding| finding.weight() > Severity::Note),
            accepted,
        }
    }

    /// For a format that keeps everything.
    pub fn cards_with_notes(&self) -> Vec<Card<'r>> {
        Card::all(self.report, |finding| finding.acknowledged.is_none())
    }

    /// The card of a report that has only one, whose title is then the report's.
    pub fn sole_card(&self) -> Option<&Card<'r>> {
        match &self.cards[..] {
            [card] if self.report.errors.is_empty() && !self.is_audit() => Some(card),
            _ => None,
        }
    }

    pub fn is_audit(&self) -> bool {
        let mut stacks = self.report.stacks.iter();
        stacks.any(|stack| stack.source == Source::Audit)
    }

    pub fn has_several_stacks(&self) -> bool {
        self.report.stacks.len() > 1
    }

    pub fn headline(&self) -> String {
        let Report { stacks, errors, .. } = self.report;
        let words = match &stacks[..] {
            [] if errors.is_empty() => return "no template changed".into(),
            [] => return "the update could not be analyzed".into(),
            [stack] => format!("{}: {}", stack.name, stack.summary),
            [worst, ..] if worst.verdict == Verdict::Pass || self.is_audit() => {
                format!("{}: {}", count(stacks.len(), "stack"), self.overall())
            }
            [worst, ..] => self
                .worst_cause()
                .unwrap_or_else(|| format!("{}: {}", worst.name, worst.summary)),
        };
        match errors.len() {
            0 => words,
            unread => format!("{words}; {unread} could not be read"),
        }
    }

    fn overall(&self) -> String {
        let changes = self.report.stacks.iter().map(|own| own.changes.len()).sum();
        match (self.cards.first(), self.accepted.len()) {
            (Some(card), _) => {
                let harm = &card.lead.finding.harm;
                let all = self.cards.iter().flat_map(Card::with_alike);
                match all.filter(|own| own.lead.finding.harm == *harm).count() {
                    1 => card.headline(),
                    alike => format!("{alike} resources {}", of_several(harm)),
                }
            }
            (None, 0) if self.is_audit() => "nothing asks for a decision".into(),
            (None, 0) => format!("{}, none found harmful", count(changes, "change")),
            (None, accepted) => format!("{} accepted", count(accepted, "risk")),
        }
    }

    fn worst_cause(&self) -> Option<String> {
        let (first, others) = self.cards.split_first()?;
        let more = tally(others.iter().flat_map(Card::severities));
        let more = more.map_or(String::new(), |total| format!(" (and {total} more)"));
        Some(format!("{}: {}{more}", first.stacks(), first.headline()))
    }

    /// How the updates end, where the cards do not say that anyway.
    pub fn outcomes(&self) -> Vec<String> {
        self.lines(|stack| {
            let outcome = stack.outcome.as_ref().filter(|outcome| {
                let mut actions = outcome.events.iter().map(|event| event.action);
                let is_lasting = |own| matches!(own, EventAction::Leave | EventAction::CannotUndo);
                let fails = !matches!(outcome.end, End::Completes | End::Unknown);
                fails || stack.verdict > Verdict::Pass && actions.any(is_lasting)
            });
            Vec::from_iter(outcome.map(|own| own.summary.clone()))
        })
    }

    pub fn notes(&self) -> Vec<String> {
        self.lines(|stack| stack.stories().flat_map(notes_of).collect())
    }

    pub fn remarks(&self) -> Vec<String> {
        self.lines(StackReport::all_remarks)
    }

    /// Those that are no finding as well.
    pub fn unknowns(&self) -> Vec<String> {
        self.lines(|stack| {
            let doubts = stack
                .open_findings()
                .filter(|own| own.is_of(RuleId::NotAnalyzed));
            let said: String = doubts.map(|own| own.message.as_str()).collect();
            stack
                .unknowns
                .iter()
                .filter(|own| !said.contains(own.as_str()))
                .cloned()
                .collect()
        })
    }

    /// Grants and rules, each once for all stacks.
    pub fn access(&self, is_wanted: impl Fn(&AccessEntry) -> bool) -> Vec<&'r AccessEntry> {
        let entries = self.report.stacks.iter().flat_map(|stack| &stack.access);
        let wanted = entries.filter(|entry| is_wanted(entry));
        let by_words =
            wanted.map(|own| ((own.sign(), &own.who, own.rights(usize::MAX), &own.on), own));
        OrderedMap::from_iter(by_words).into_values().collect()
    }

    pub fn accept_command(&self) -> Option<String> {
        let start = self
            .report
            .accept_command
            .as_deref()
            .unwrap_or("cfnrisk accept REPORT.json");
        (!self.cards.is_empty()).then(|| format!("{start} --reason '...'"))
    }

    fn lines(&self, of_stack: impl Fn(&StackReport) -> Vec<String>) -> Vec<String> {
        let stacks = self.report.stacks.iter();
        let lines =
            stacks.flat_map(|stack| of_stack(stack).into_iter().map(move |line| (stack, line)));
        let shared = self.shared(lines).into_iter();
        shared
            .map(|own| match own.stacks {
                Some(stacks) => format!("{stacks}: {}", own.content),
                None => own.content,
            })
            .collect()
    }

    fn shared<T: std::hash::Hash + Eq>(
        &self,
        all: impl Iterator<Item = (&'r StackReport, T)>,
    ) -> Vec<AcrossStacks<T>> {
        let mut holders: OrderedMap<T, Vec<_>> = OrderedMap::default();
        for (stack, content) in all {
            holders.entry(content).or_default().push(stack);
        }
        let shared = holders.into_iter().map(|(content, stacks)| AcrossStacks {
            stacks: self.has_several_stacks().then(|| names(stacks)),
            content,
        });
        shared.collect()
    }
}

fn names<'r>(stacks: impl IntoIterator<Item = &'r StackReport>) -> String {
    listed(distinct(stacks.into_iter().map(|own| &own.name)), 3)
}

/// One note of a rule tells a story, and the table already shows what a cascade replaces.
fn notes_of(story: &[Finding]) -> Vec<String> {
    let is_in_the_table =
        |position: usize, own: &Finding| position > 0 && own.is_of(RuleId::DependentsAffected);
    let mut firsts = OrderedMap::default();
    for (position, finding) in story.iter().enumerate() {
        if finding.severity == Severity::Note && !is_in_the_table(position, finding) {
            firsts.entry(&finding.rule).or_insert(&finding.message);
        }
    }
    firsts.into_values().cloned().collect()
}
