//! The tables of changes, of access and of an audit's ranking.

use super::columns::TableRow;
use super::screen::Screen;
use crate::formats::digest::{Digest, Row};
use crate::report::{AccessEntry, Impact, Verdict};
use crate::words::distinct;
use crate::words::text::count;

impl Screen {
    /// Gives the counts of what it leaves out.
    pub(super) fn changes(&mut self, digest: &Digest<'_>) -> Vec<String> {
        const MOST_ROWS: usize = 8;

        let stacks = &digest.report.stacks;
        let changes = || stacks.iter().flat_map(|stack| &stack.changes);
        if self.layout.all {
            for table in digest.tables(|_| true) {
                self.table_of_changes(table.stacks.as_deref(), &table.content);
            }
            let properties = changes().flat_map(|change| {
                let properties = change.properties.iter();
                properties.map(|own| format!("{}.{}", change.id, own.in_words()))
            });
            self.list("Properties", distinct(properties));
            return Vec::new();
        }

        let rows = digest.notable_rows();
        let (shown, hidden) = rows.split_at(rows.len().min(MOST_ROWS));
        self.table_of_changes(None, shown);
        let routine = changes().filter(|own| own.routine).count();
        let counts = [(hidden.len(), "more change"), (routine, "routine change")].into_iter();
        counts
            .filter(|(total, _)| *total > 0)
            .map(|(total, noun)| count(total, noun))
            .collect()
    }

    fn table_of_changes(&mut self, stacks: Option<&str>, rows: &[Row<'_>]) {
        let has_data = rows.iter().any(|row| !row.coverage.is_empty());
        if let Some(stacks) = stacks {
            self.paragraph(&format!("In {stacks}:"));
        }
        let mut header = vec!["impact", "resource", "type"];
        header.extend(has_data.then_some("its data"));
        let has_cause = rows.iter().any(|row| !row.cause.is_empty());
        header.push(if has_cause { "cause" } else { "" });
        let rows = rows.iter().map(|row| {
            let cells = [row.impact.name(), row.id, row.short_type()].into_iter();
            TableRow {
                tone: Some(tone_of(row.impact)),
                cells: cells
                    .chain(has_data.then_some(row.coverage))
                    .map(String::from)
                    .collect(),
                text: row.cause.clone(),
            }
        });
        self.table(&header, rows.collect());
    }

    /// Gives the count of what it leaves out.
    pub(super) fn access(&mut self, digest: &Digest<'_>) -> Option<String> {
        const MOST_ROWS: usize = 3;

        let all: Vec<_> = digest
            .report
            .stacks
            .iter()
            .flat_map(|stack| &stack.access)
            .collect();
        if self.layout.all {
            self.table_of_access(&digest.access(|_| true), usize::MAX);
            return None;
        }
        let flagged = digest.access(|entry| entry.flagged);
        let (shown, cut) = flagged.split_at(flagged.len().min(MOST_ROWS));
        self.table_of_access(shown, 4);
        let hidden = all.iter().filter(|own| !own.flagged).count() + cut.len();
        (hidden > 0).then(|| format!("{} of access", count(hidden, "change")))
    }

    fn table_of_access(&mut self, entries: &[&AccessEntry], most_actions: usize) {
        let rows = entries.iter().map(|entry| TableRow {
            tone: entry.flagged.then_some(Verdict::Review),
            cells: vec![entry.sign().into(), entry.who.clone()],
            text: format!("{} on {}", entry.rights(most_actions), entry.on),
        });
        self.table(&["access", "who", "what"], rows.collect());
    }

    pub(super) fn ranking(&mut self, digest: &Digest<'_>) {
        const MOST_ROWS: usize = 10;

        let ranking = digest.ranking();
        let most = if self.layout.all {
            usize::MAX
        } else {
            MOST_ROWS
        };
        let rows = (1..).zip(&ranking).take(most).map(|(rank, own)| {
            let stack = digest.has_several_stacks().then(|| own.stack.name.clone());
            let cells = [format!("{rank}")]
                .into_iter()
                .chain(stack)
                .chain([own.exposure.id.clone()]);
            let reason = match own.triggers() {
                triggers if self.layout.all && !triggers.is_empty() => {
                    format!("{}; replaced by {triggers}", own.reason())
                }
                _ => own.reason(),
            };
            TableRow {
                tone: None,
                cells: cells.collect(),
                text: reason,
            }
        });
        let stack = digest.has_several_stacks().then_some("stack");
        let header: Vec<_> = ["#"]
            .into_iter()
            .chain(stack)
            .chain(["most exposed", "why"])
            .collect();
        self.table(&header, rows.collect());
        if let hidden @ 1.. = ranking.len().saturating_sub(most) {
            self.line(&format!("and {hidden} more; --all lists them"));
        }
    }
}

fn tone_of(impact: Impact) -> Verdict {
    match impact {
        Impact::Replace | Impact::Remove => Verdict::Stop,
        Impact::Interruption | Impact::MayReplace | Impact::Unknown => Verdict::Review,
        Impact::Add | Impact::Import | Impact::Update => Verdict::Pass,
    }
}
