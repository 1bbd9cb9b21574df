//! One root cause: what happens, why, what else is hit, and the best safe way.

use foldhash::{HashMap, HashSet};

use super::names;
use super::rows::reach;
use crate::formats::picture::{Figure, Painter};
use crate::report::{BEHIND_A_FAILURE, Finding, Report, RootCause, Severity, Sighting};
use crate::words::text::{count, listed, of_several};
use crate::words::{RuleId, distinct};

/// From this many on, causes that differ only in their resource share a card.
const FEWEST_ALIKE: usize = 3;

pub struct Card<'r> {
    pub lead: Sighting<'r>,
    /// The other findings of its cause, without those that another environment only repeats.
    pub others: Vec<Sighting<'r>>,
    /// The same edit to other resources.
    pub alike: Vec<Card<'r>>,
    sightings: Vec<Sighting<'r>>,
}

/// A label with its text.
pub type Fact = (&'static str, String);

impl<'r> Card<'r> {
    pub fn all(report: &'r Report, is_wanted: impl Fn(&Finding) -> bool) -> Vec<Self> {
        let singles = report.root_causes(is_wanted).into_iter().map(Self::of);
        let singles: Vec<_> = singles.map(|card| (card.likeness(), card)).collect();
        let mut totals: HashMap<_, usize> = HashMap::default();
        for (likeness, _) in &singles {
            *totals.entry(likeness.clone()).or_default() += 1;
        }

        let mut cards: Vec<Self> = Vec::new();
        let mut firsts = HashMap::default();
        for (likeness, card) in singles {
            let is_common = totals[&likeness] >= FEWEST_ALIKE;
            match *firsts.entry(likeness).or_insert(cards.len()) {
                first if is_common && first < cards.len() => cards[first].alike.push(card),
                _ => cards.push(card),
            }
        }
        cards
    }

    fn of(cause: RootCause<'r>) -> Self {
        let mut said = HashSet::default();
        let fresh = cause.sightings.iter().filter(|Sighting { finding, .. }| {
            said.insert((&finding.rule, finding.severity, &finding.message))
        });
        Self {
            lead: cause.lead(),
            others: fresh.skip(1).copied().collect(),
            alike: Vec::new(),
            sightings: cause.sightings,
        }
    }

    /// All that a card says, but for its resource and its values.
    fn likeness(&self) -> (String, Vec<&'r str>) {
        let lead = self.lead.finding;
        let edit = lead
            .why
            .last()
            .map_or("", |own| own.split('"').next().unwrap_or_default());
        let edit = match self.is_renamed() {
            true => "renamed".to_owned(),
            false => edit.replace(&lead.resource, ""),
        };
        let edit = lead
            .generated_by
            .iter()
            .fold(edit, |edit, owner| edit.replace(owner, ""));
        let kind = lead
            .resource_type
            .as_deref()
            .filter(|_| !lead.why.is_empty());
        let reason = lead.acknowledged.as_ref().map(|own| own.reason.as_str());
        let stops = self
            .others
            .iter()
            .filter(|own| own.finding.severity == Severity::Stop);
        let words = [lead.rule.as_str(), &lead.harm, lead.severity.name()].into_iter();
        let words = words
            .chain(kind)
            .chain(reason)
            .chain(stops.map(|own| own.finding.rule.as_str()));
        (edit, distinct(words))
    }

    fn is_renamed(&self) -> bool {
        let mut renames = self.lead.stack.renames.iter();
        renames.any(|rename| rename.from == self.lead.finding.resource)
    }

    pub fn severity(&self) -> Severity {
        self.lead.finding.weight()
    }

    pub fn with_alike(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.alike)
    }

    /// `painter` is that of the leading finding's stack.
    pub fn picture(&self, painter: &Painter<'r>) -> Figure<'r> {
        let own = self
            .sightings
            .iter()
            .filter(|own| std::ptr::eq(own.stack, self.lead.stack));
        let subjects = own.map(|own| own.finding.resource.as_str());
        painter.picture(&self.lead.finding.root, subjects)
    }

    /// All but the leading one.
    pub fn other_findings(&self) -> impl Iterator<Item = &Sighting<'r>> {
        let cards = self.with_alike();
        cards
            .flat_map(|own| [&own.lead].into_iter().chain(&own.others))
            .skip(1)
    }

    fn resources(&self) -> Vec<&'r str> {
        self.with_alike()
            .map(|own| own.lead.finding.resource.as_str())
            .collect()
    }

    /// The harm.
    pub fn headline(&self) -> String {
        match &self.resources()[..] {
            [resource] => self.lead.finding.headline_on(resource),
            several => of_several(&self.lead.finding.headline_on(&listed(several, 1))),
        }
    }

    /// Those that the headline is true of.
    pub fn stacks(&self) -> String {
        let mut stacks: Vec<_> = self
            .with_alike()
            .flat_map(|own| &own.sightings)
            .filter(|own| own.finding.rule == self.lead.finding.rule)
            .map(|own| own.stack)
            .collect();
        stacks.sort_by_key(|own| own.tier);
        names(stacks)
    }

    pub fn facts(&self) -> Vec<Fact> {
        let Sighting { stack, finding } = self.lead;
        let change = stack.changes.iter().find(|own| own.id == finding.resource);
        let facts = [
            ("what", Some(finding.message.clone())),
            ("where", Some(finding.environments.join("; or "))),
            (
                "why",
                adds_to_the_message(finding).then(|| finding.why.join(" => ")),
            ),
            ("usage", finding.usage.clone()),
            ("policy", finding.policy.clone()),
            ("affects", change.map(|own| reach(&own.dependents))),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(label, text)| Some((label, text?)));
        facts.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// The facts, then what else comes of the cause, in a few lines.
    pub fn facts_in_brief(&self) -> Vec<Fact> {
        const MOST_OTHERS: usize = 2;

        let mut told = HashSet::default();
        told.insert(self.lead.subject());
        let others = self
            .others
            .iter()
            .filter(|own| told.insert(own.subject()) && !self.is_told_anyway(own.finding));
        let mut rules = HashSet::from_iter([&self.lead.finding.rule]);
        let (mut shown, rest): (Vec<&Sighting<'_>>, Vec<_>) =
            others.partition(|own| rules.len() <= MOST_OTHERS && rules.insert(&own.finding.rule));

        let mut facts = self.facts();
        let is_in_the_way = |own: &&Sighting<'_>| {
            own.finding.is_failure() && own.finding.severity == Severity::Stop
        };
        if let Some(harm) = self.lead.finding.message.strip_prefix(BEHIND_A_FAILURE)
            && let Some(position) = shown.iter().position(is_in_the_way)
        {
            let failure = shown.remove(position).finding;
            facts.retain(|(label, _)| !["what", "why"].contains(label));
            let in_order = [
                ("why", self.lead.finding.why.join(" => ")),
                ("first", failure.message.clone()),
                ("then", format!("Once that is fixed: {harm}")),
            ];
            facts.splice(0..0, in_order);
        }
        facts.extend(shown.iter().map(|own| self.other_in_words(**own)));
        if let Some(total) = tally(rest.iter().map(|own| own.finding.severity)) {
            let resources = distinct(rest.iter().map(|own| &own.finding.resource));
            facts.push(("and", format!("{total} more, on {}", listed(resources, 2))));
        }
        if let [_, namesakes @ ..] = &self.resources()[..]
            && !namesakes.is_empty()
        {
            facts.push(("same for", listed(namesakes, 5)));
        }
        facts
    }

    /// The card's own rename and those that come with it, and what its other lines say.
    fn is_told_anyway(&self, other: &Finding) -> bool {
        let lead = self.lead.finding;
        let is_own = other.resource == lead.resource;
        let is_told = [
            other.is_of(RuleId::LogicalIdRename) && (is_own || self.is_renamed()),
            other.is_of(RuleId::DependentsAffected) && is_own,
            other.is_of(RuleId::ServiceLost)
                && is_own
                && lead.is_of(RuleId::Interruption)
                && other.why == lead.why,
            other.is_of(RuleId::IdentityChange) && is_own && lead.is_of(RuleId::ServiceLost),
        ];
        other.severity < Severity::Stop && is_told.contains(&true)
    }

    fn other_in_words(&self, Sighting { stack, finding }: Sighting<'_>) -> Fact {
        let place = match stack.name == self.lead.stack.name {
            true => String::new(),
            false => format!(" in {}", stack.name),
        };
        let (label, message) = match finding.message.strip_prefix(BEHIND_A_FAILURE) {
            Some(harm) if place.is_empty() => ("later", harm),
            Some(harm) => ("also", harm),
            None => ("also", finding.message.as_str()),
        };
        (
            label,
            format!("[{}{place}] {message}", finding.severity.name()),
        )
    }

    /// The steps of the first two ways. A rename's come first, since they avoid all the rest.
    pub fn best_ways(&self) -> Vec<&'r str> {
        let lead = self.lead.finding;
        let others = self.others.iter().map(|own| own.finding);
        let rename = others
            .filter(|own| own.is_of(RuleId::LogicalIdRename) && own.resource == lead.resource)
            .take(1);
        let rename = rename.filter(|own| own.fix.lines().next() == lead.fix.lines().next());
        let steps = distinct(rename.chain([lead]).flat_map(|own| own.fix.lines()));
        let mut alternatives = 0;
        let steps = steps.into_iter().take_while(|step| {
            alternatives += usize::from(step.starts_with("Or ") || step.starts_with("Or, "));
            alternatives < 2
        });
        steps.collect()
    }

    pub fn in_one_line(&self) -> String {
        format!(
            "[{}] {}: {}",
            self.severity().name(),
            self.stacks(),
            self.headline()
        )
    }

    /// For a card that is accepted.
    pub fn acceptance(&self) -> String {
        let words = self.lead.finding.acceptance().unwrap_or_default();
        format!("{}: {} ({words})", self.stacks(), self.headline())
    }

    /// One for each root cause.
    pub fn severities(&self) -> impl Iterator<Item = Severity> {
        self.with_alike().map(Self::severity)
    }
}

/// "2 stops and 1 review". `None` for nothing.
pub fn tally(severities: impl Iterator<Item = Severity>) -> Option<String> {
    let all: Vec<_> = severities.collect();
    let counts = [Severity::Stop, Severity::Review, Severity::Note]
        .into_iter()
        .filter_map(|severity| {
            let total = all.iter().filter(|own| **own == severity).count();
            (total > 0).then(|| count(total, severity.name()))
        });
    (!all.is_empty()).then(|| listed(counts, 3))
}

/// A chain of one link may only say that the resource comes, goes or changes.
fn adds_to_the_message(finding: &Finding) -> bool {
    const PLAIN_ENDINGS: [&str; 3] = [" is new", " is no longer in the template", " changes"];

    match &finding.why[..] {
        [_] if finding.is_of(RuleId::LogicalIdRename) => false,
        [link] => {
            let subject = PLAIN_ENDINGS.iter().find_map(|own| link.strip_suffix(own));
            !finding.message.contains(subject.unwrap_or(link))
        }
        _ => true,
    }
}
