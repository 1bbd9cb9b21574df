//! The tables of a comment.

use super::Comment;
use super::escape::{code, text};
use crate::formats::digest::{Digest, Ranked, Row};
use crate::formats::wording::access_totals;
use crate::report::{AccessEntry, Change};
use crate::words::text::count;

impl Comment<'_> {
    pub(super) fn changes(
        &mut self,
        digest: &Digest<'_>,
        is_wanted: fn(&Change) -> bool,
        noun: &str,
    ) {
        let changes = digest.report.stacks.iter().flat_map(|stack| &stack.changes);
        let summary = count(changes.filter(|own| is_wanted(own)).count(), noun);
        self.folded(&summary, &digest.tables(is_wanted), |comment, tables| {
            for table in tables {
                if let Some(stacks) = &table.stacks {
                    comment.line(&format!("\n**{}**\n", text(stacks)));
                }
                comment.table_of_changes(&table.content);
            }
        });
    }

    fn table_of_changes(&mut self, rows: &[Row<'_>]) {
        self.header(&["Impact", "Resource", "Type", "Cause", "Its data"]);
        for row in rows {
            let [kind, cause] = [row.short_type(), &row.cause].map(text);
            self.row(&[
                row.impact.name(),
                &code(row.id),
                &kind,
                &cause,
                row.coverage,
            ]);
        }
    }

    pub(super) fn flagged_access(&mut self, digest: &Digest<'_>) {
        const MOST: usize = 5;

        let flagged = digest.access(|entry| entry.flagged);
        let (shown, rest) = flagged.split_at(flagged.len().min(MOST));
        if !shown.is_empty() {
            self.table_of_access(shown);
            self.line("");
        }
        self.folded(
            &format!("{} more like these", rest.len()),
            rest,
            Self::table_of_access,
        );
    }

    pub(super) fn other_access(&mut self, digest: &Digest<'_>) {
        let entries = digest.report.stacks.iter().flat_map(|stack| &stack.access);
        let others: Vec<_> = entries.filter(|own| !own.flagged).collect();
        self.folded(
            &access_totals(others.iter().copied()),
            &others,
            Self::table_of_access,
        );
    }

    fn table_of_access(&mut self, entries: &[&AccessEntry]) {
        self.header(&["Access", "Who", "What", "On", "In"]);
        for entry in entries {
            let [who, what, on, resource] =
                [&entry.who, &entry.rights(12), &entry.on, &entry.resource].map(|cell| text(cell));
            self.row(&[&code(entry.sign()), &who, &what, &on, &resource]);
        }
    }

    pub(super) fn ranking(&mut self, digest: &Digest<'_>) {
        const MOST: usize = 10;

        let ranking = digest.ranking();
        let (shown, rest) = ranking.split_at(ranking.len().min(MOST));
        if !shown.is_empty() {
            self.table_of_ranks(shown);
            self.line("");
        }
        self.folded(
            &format!("{} more in the ranking", rest.len()),
            rest,
            Self::table_of_ranks,
        );
    }

    fn table_of_ranks(&mut self, ranks: &[Ranked<'_>]) {
        self.header(&["Most exposed first", "Stack", "Why", "Replaced by"]);
        for own in ranks {
            let [stack, why, triggers] =
                [&own.stack.name, &own.reason(), &own.triggers()].map(|cell| text(cell));
            self.row(&[&code(&own.exposure.id), &stack, &why, &triggers]);
        }
    }

    fn header(&mut self, titles: &[&str]) {
        self.row(titles);
        self.line(&format!("{}|", "|---".repeat(titles.len())));
    }

    fn row(&mut self, cells: &[&str]) {
        self.line(&format!("| {} |", cells.join(" | ")));
    }
}
