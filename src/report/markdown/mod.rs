//! The report as a pull-request comment.

mod escape;
mod mermaid;

use std::fmt::Write;

use super::picture::Painter;
use super::{Finding, Location, Report, Severity, StackReport, Verdict};
use crate::text::{capitalized, count, shortened};
use escape::{code, text};

/// What a forge's Markdown can do.
#[derive(Debug, Clone)]
pub struct Dialect {
    /// The most bytes that a comment may have.
    pub limit: usize,
    /// Whether `<details>` and Mermaid are rendered.
    pub is_rich: bool,
    /// Where the reviewed commit can be read.
    pub links: Option<Links>,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { limit: 65_000, is_rich: true, links: None }
    }
}

/// The addresses of a commit on its forge.
#[derive(Debug, Clone)]
pub struct Links {
    /// The commit's hash.
    pub commit: String,
    /// Its page.
    pub commit_url: String,
    /// The address of the working directory at that commit, with a final slash.
    pub files_url: String,
    /// What stands between a file's address and a line number.
    pub line_anchor: &'static str,
}

/// How much is shown. Each level drops more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Everything,
    NoRoutineRows,
    NoTables,
    OneLineEach,
}

impl Report {
    /// The report as Markdown. Over the limit it drops routine rows, then detail, and says so.
    pub fn to_markdown(&self, dialect: &Dialect) -> String {
        const FOOTER_ROOM: usize = 600;
        let room = dialect.limit.saturating_sub(FOOTER_ROOM);
        let attempt = |detail| {
            let mut page = Page { out: String::new(), dialect, detail, room };
            page.report(self);
            (page.out.len() <= room || detail == Detail::OneLineEach).then_some(page)
        };
        let levels = [Detail::Everything, Detail::NoRoutineRows, Detail::NoTables, Detail::OneLineEach];
        levels.into_iter().find_map(attempt).map(Page::finish).unwrap_or_default()
    }
}

struct Page<'a> {
    out: String,
    dialect: &'a Dialect,
    detail: Detail,
    room: usize,
}

macro_rules! put {
    ($page:expr, $($text:tt)*) => { _ = writeln!($page.out, $($text)*) };
}

impl Page<'_> {
    fn report(&mut self, report: &Report) {
        put!(
            self,
            "## {} {}: {}\n",
            sign(report.verdict),
            report.verdict.name().to_uppercase(),
            text(&shortened(&report.headline(), 300))
        );
        let findings = || report.stacks.iter().flat_map(|stack| &stack.findings);
        let added = findings()
            .filter(|finding| finding.acknowledged.as_ref().is_some_and(|entry| entry.added_by_this_change))
            .count();
        if added > 0 {
            put!(
                self,
                "> **This change acknowledges {} itself.** Check the reasons before you merge.\n",
                count(added, "finding")
            );
        }
        if self.detail == Detail::OneLineEach {
            put!(
                self,
                "**{}, {} to review.**\n",
                count(report.tally(Severity::Stop), "stop"),
                report.tally(Severity::Review)
            );
        }
        report.errors.iter().for_each(|error| put!(self, "- **Not read:** {}", text(error)));
        let shown = report.stacks.iter().filter(|stack| !stack.is_empty() || report.stacks.len() == 1);
        if self.detail == Detail::OneLineEach {
            return self.briefly(shown.collect());
        }
        for stack in shown {
            if report.stacks.len() > 1 {
                put!(self, "\n### {} {}: {}\n", sign(stack.verdict), text(&stack.name), text(&stack.summary));
            }
            self.stack(stack);
            if self.out.len() > self.room {
                return;
            }
        }
    }

    /// One line for each stack, then one for each finding, stops first.
    fn briefly(&mut self, stacks: Vec<&StackReport>) {
        for stack in &stacks {
            let stops = stack.findings.iter().filter(|finding| finding.weight() == Severity::Stop).count();
            put!(
                self,
                "- {} {}, {}: {}",
                sign(stack.verdict),
                code(&stack.name),
                count(stops, "stop"),
                text(&stack.summary)
            );
        }
        put!(self, "\n**Findings**\n");
        let mut findings: Vec<_> =
            stacks.iter().flat_map(|stack| stack.findings.iter().map(move |finding| (&stack.name, finding))).collect();
        findings.retain(|(_, finding)| finding.severity > Severity::Note);
        findings.sort_by_key(|(_, finding)| (finding.acknowledged.is_none(), std::cmp::Reverse(finding.severity)));
        for (stack, finding) in findings {
            let accepted = finding.acceptance().map(|words| format!(" ({})", text(&words))).unwrap_or_default();
            put!(
                self,
                "- {} {} {} in {}{accepted}",
                sign(finding.weight().verdict()),
                text(&finding.rule),
                code(&finding.resource),
                code(stack)
            );
        }
    }

    fn finish(mut self) -> String {
        let is_cut = self.out.len() > self.room;
        if is_cut {
            let end = self.out[..self.out.floor_char_boundary(self.room)].rfind('\n').unwrap_or_default();
            self.out.truncate(end + 1);
        }
        let dropped = match self.detail {
            Detail::Everything => "",
            Detail::NoRoutineRows => "routine changes",
            Detail::NoTables => "the tables of changes, the pictures and the notes",
            Detail::OneLineEach if is_cut => "all detail, and the end of this list",
            Detail::OneLineEach => "all detail",
        };
        if !dropped.is_empty() {
            put!(self, "\n_Left out to fit the size limit: {dropped}. Run cfnrisk for the whole report._");
        }
        match &self.dialect.links {
            Some(links) => put!(
                self,
                "\n_cfnrisk reviewed [{}]({})._",
                code(&links.commit.chars().take(8).collect::<String>()),
                links.commit_url
            ),
            None => put!(self, "\n_Reviewed by cfnrisk._"),
        }
        self.out
    }

    fn stack(&mut self, stack: &StackReport) {
        let painter = (self.detail < Detail::NoTables && self.dialect.is_rich).then(|| Painter::new(stack));
        for (position, story) in stack.stories().enumerate() {
            let mut serious = story.iter().filter(|finding| finding.severity > Severity::Note);
            let Some(first) = serious.next() else { continue };
            self.finding(first, true);
            let others: Vec<_> = serious.collect();
            let picture = painter.as_ref().filter(|_| position < 2).map(|painter| painter.picture(&first.root, 12));
            if let Some(nodes) = picture.filter(|nodes| nodes.len() > 2) {
                self.out += &mermaid::flowchart(&nodes);
            }
            // A stop or an acknowledgement is never folded away.
            let (open, folded): (Vec<_>, Vec<_>) = others
                .into_iter()
                .partition(|finding| finding.severity == Severity::Stop || finding.acknowledged.is_some());
            open.into_iter().for_each(|finding| self.finding(finding, true));
            self.folded(
                &format!("{} with the same cause", count(folded.len(), "more finding")),
                folded,
                |page, finding| page.finding(finding, false),
            );
        }
        if self.detail < Detail::NoTables {
            self.tables(stack);
            let notes = stack
                .findings
                .iter()
                .filter(|finding| finding.severity == Severity::Note)
                .map(|note| note.message.clone());
            let notes: Vec<_> = notes.chain(stack.all_remarks()).collect();
            self.folded(&count(notes.len(), "note"), notes, |page, note| put!(page, "- {}", text(&note)));
            let open: Vec<_> =
                stack.findings.iter().filter(|finding| finding.weight() > Severity::Note).take(10).collect();
            self.folded("To accept a finding, add its lines to cfnrisk.toml with a reason", open, |page, finding| {
                put!(page, "```toml\n{}```", stack.acknowledgement(finding));
            });
        }
        self.folded(
            &format!("Not checked ({})", stack.unknowns.len()),
            stack.unknowns.iter().collect(),
            |page, line| put!(page, "- {}", text(line)),
        );
    }

    fn finding(&mut self, finding: &Finding, with_details: bool) {
        let place = finding.location.as_ref().map(|location| format!(" · {}", self.link(location))).unwrap_or_default();
        put!(
            self,
            "#### {} {} {}{place}\n",
            sign(finding.weight().verdict()),
            text(&finding.rule),
            code(&finding.resource)
        );
        put!(self, "- **What:** {}", text(&finding.message));
        if let Some(acceptance) = finding.acceptance() {
            return put!(self, "- **{}**\n", text(&acceptance));
        }
        for (label, line) in finding.details().into_iter().filter(|_| with_details) {
            put!(self, "- **{}:** {}", capitalized(label), text(&line).replace("=\\>", "→").replace("-\\>", "→"));
        }
        put!(self, "- **Safe way:**");
        finding.fix.lines().for_each(|step| put!(self, "    - {}", text(step)));
        put!(self, "");
    }

    fn link(&self, location: &Location) -> String {
        let label = code(&location.to_string());
        match self.dialect.links.as_ref().zip(location.path()) {
            Some((links, path)) => format!(
                "[{label}]({}{}{}{})",
                links.files_url,
                crate::text::url_path(&path),
                links.line_anchor,
                location.line
            ),
            None => label,
        }
    }

    fn tables(&mut self, stack: &StackReport) {
        let (routine, notable): (Vec<_>, Vec<_>) =
            stack.rows(&stack.changes).into_iter().partition(|row| row.change.routine);
        let table = |page: &mut Self, rows: Vec<super::wording::Row<'_>>| {
            put!(page, "| Impact | Resource | Cause | Dependents | Old resource |\n|---|---|---|---|---|");
            for row in rows {
                put!(
                    page,
                    "| {} | {} | {} | {} | {} |",
                    row.change.impact.name(),
                    code(&row.change.id),
                    text(&row.cause),
                    text(&row.reach),
                    row.coverage
                );
            }
        };
        let title = |rows: &[_], noun| count(rows.len(), noun);
        self.folded(
            &format!("{} to look at", title(&notable, "change")),
            Vec::from_iter((!notable.is_empty()).then_some(notable)),
            table,
        );
        if self.detail == Detail::Everything {
            self.folded(
                &title(&routine, "routine change"),
                Vec::from_iter((!routine.is_empty()).then_some(routine)),
                table,
            );
        }
        if !stack.exposures.is_empty() {
            put!(
                self,
                "| Most exposed first | At stake | Policies | Replaced by | Dependents |\n|---|---|---|---|---|"
            );
            for exposure in &stack.exposures {
                let cells = [exposure.worth(), exposure.coverage().join("; "), exposure.triggers(), exposure.reach()]
                    .map(|cell| text(&cell));
                put!(self, "| {} | {} |", code(&exposure.id), cells.join(" | "));
            }
            put!(self, "");
        }
    }

    fn folded<T>(&mut self, title: &str, items: Vec<T>, write: impl Fn(&mut Self, T)) {
        if items.is_empty() {
            return;
        }
        match self.dialect.is_rich {
            true => put!(self, "<details><summary>{title}</summary>\n"),
            false => put!(self, "**{title}**\n"),
        }
        items.into_iter().for_each(|item| write(self, item));
        put!(self, "{}", if self.dialect.is_rich { "\n</details>\n" } else { "" });
    }
}

fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✅",
        Verdict::Review => "⚠️",
        Verdict::Stop => "🛑",
    }
}
