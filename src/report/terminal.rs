//! The report for a terminal: the verdict, the worst finding, and routine changes folded into a count.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use comfy_table::{Cell, Color, ContentArrangement, Table, presets};
use foldhash::HashSet;

use super::{Finding, Impact, Report, Severity, StackReport, Verdict};
use crate::text::{count, printable, without_command};

/// How to lay the report out.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    /// The most columns that a line may take.
    pub width: usize,
    /// Whether to use ANSI colors.
    pub color: bool,
    /// Whether to unfold routine changes, notes and every acknowledgement.
    pub all: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { width: 80, color: false, all: false }
    }
}

const LABEL_WIDTH: usize = 11;

impl Report {
    /// The report as the command prints it.
    pub fn to_text(&self, layout: Layout) -> String {
        let mut page = Page { out: String::new(), layout };
        if self.stacks.len() != 1 || !self.errors.is_empty() {
            page.verdict(self.verdict, &self.headline());
        }
        self.errors.iter().for_each(|error| page.labelled("not read", error));
        let (quiet, others): (Vec<_>, Vec<_>) =
            self.stacks.iter().partition(|stack| stack.is_empty() && self.stacks.len() > 1 && !layout.all);
        others.into_iter().for_each(|stack| page.stack(stack));
        if !quiet.is_empty() {
            page.paragraph(&format!(
                "{} with nothing to report not shown; --all lists them",
                count(quiet.len(), "stack")
            ));
        }
        page.out
    }
}

struct Page {
    out: String,
    layout: Layout,
}

impl Page {
    fn style(&self, verdict: Verdict) -> Style {
        let color = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Review => AnsiColor::Yellow,
            Verdict::Stop => AnsiColor::Red,
        };
        if self.layout.color { color.on_default().bold() } else { Style::new() }
    }

    fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// Writes text after what is already on the line, which is `indent` wide.
    fn flow(&mut self, indent: usize, text: &str) {
        let options = textwrap::Options::new(self.layout.width.saturating_sub(indent).max(20))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (number, line) in textwrap::wrap(&printable(text), options).iter().enumerate() {
            self.out.extend(std::iter::repeat_n(' ', if number > 0 { indent } else { 0 }));
            self.line(line);
        }
    }

    fn line(&mut self, line: &str) {
        self.out.push_str(&without_command(line));
        self.out.push('\n');
    }

    fn paragraph(&mut self, text: &str) {
        self.gap();
        self.flow(0, text);
    }

    fn labelled(&mut self, label: &str, text: &str) {
        let _ = write!(self.out, "  {label:0$}", LABEL_WIDTH - 2);
        self.flow(LABEL_WIDTH, text);
    }

    fn list(&mut self, title: &str, lines: &[String]) {
        if !lines.is_empty() {
            self.paragraph(title);
        }
        for line in lines {
            self.out.push_str("  - ");
            self.flow(4, line);
        }
    }

    fn verdict(&mut self, verdict: Verdict, text: &str) {
        self.gap();
        let (style, word) = (self.style(verdict), verdict.name().to_uppercase());
        let _ = write!(self.out, "{style}{word}{style:#}  ");
        self.flow(word.len() + 2, text);
    }

    fn stack(&mut self, stack: &StackReport) {
        self.verdict(stack.verdict, &format!("{}: {}", stack.name, stack.summary));
        let is_folded = |finding: &Finding| finding.severity == Severity::Note && !self.layout.all;
        let notes: Vec<_> = stack
            .findings
            .iter()
            .filter(|finding| is_folded(finding))
            .map(|note| format!("{}: {}", note.rule, note.message))
            .collect();
        let stories: Vec<Vec<_>> =
            stack.stories().map(|story| story.iter().filter(|finding| !is_folded(finding)).collect()).collect();
        stories.iter().for_each(|story| self.story(story));
        self.changes(stack);
        self.exposures(stack);
        self.list("Notes", &notes);
        self.list("Remarks", &stack.all_remarks());
        self.list("Not checked", &stack.unknowns);
        let open: Vec<_> = stack.findings.iter().filter(|finding| finding.weight() > Severity::Note).collect();
        let shown = if self.layout.all { open.len() } else { open.len().min(1) };
        if shown > 0 {
            let rest = if shown < open.len() { " (--all prints the others)" } else { "" };
            self.paragraph(&format!("To accept a finding, add this to cfnrisk.toml with a reason{rest}:"));
            open[..shown].iter().for_each(|finding| {
                stack.acknowledgement(finding).lines().for_each(|line| self.line(&format!("  {line}")))
            });
        }
    }

    /// The findings of one root cause. What an earlier one has said is not said again.
    fn story(&mut self, findings: &[&Finding]) {
        let (mut said, mut explained) = (HashSet::default(), HashSet::default());
        for (position, finding) in findings.iter().enumerate() {
            self.title(finding, position > 0);
            self.labelled("what", &finding.message);
            if let Some(acceptance) = finding.acceptance() {
                self.labelled("accepted", &acceptance);
            } else if explained.insert(&finding.rule) || finding.severity == Severity::Stop || self.layout.all {
                for (label, text) in finding.details().into_iter().filter(|line| said.insert(line.clone())) {
                    self.labelled(label, &text);
                }
                let steps: Vec<_> = finding.fix.lines().filter(|step| said.insert(("", (*step).to_owned()))).collect();
                for (index, step) in steps.iter().enumerate() {
                    let _ = write!(self.out, "  {:1$}- ", if index == 0 { "safe way" } else { "" }, LABEL_WIDTH - 2);
                    self.flow(LABEL_WIDTH + 2, step);
                }
            }
        }
    }

    fn title(&mut self, finding: &Finding, follows: bool) {
        if !follows {
            self.gap();
        }
        let (style, lead) = (self.style(finding.weight().verdict()), if follows { "+ " } else { "" });
        let rule = format!("{lead}{} [{}]", finding.rule, finding.severity.name());
        let _ = write!(self.out, "{style}{rule}{style:#}  ");
        let subject = finding
            .resource_type
            .as_ref()
            .filter(|_| !follows)
            .map_or(finding.resource.clone(), |kind| format!("{} ({kind})", finding.resource));
        self.flow(rule.len() + 2, &subject);
        if let Some(location) = finding.location.as_ref() {
            self.labelled("at", &location.to_string());
        }
    }

    fn table(&mut self, header: &[&str], rows: Vec<Vec<Cell>>) {
        if rows.is_empty() {
            return;
        }
        let mut table = Table::new();
        table.load_style(presets::ASCII_BORDERS_ONLY_CONDENSED).force_no_tty().set_header(header).add_rows(rows);
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(self.layout.width as u16);
        if self.layout.color {
            table.enforce_styling();
        }
        self.gap();
        table.lines().for_each(|line| self.line(&line));
    }

    fn changes(&mut self, stack: &StackReport) {
        let (shown, folded): (Vec<_>, Vec<_>) =
            stack.rows().into_iter().partition(|row| self.layout.all || !row.change.routine);
        let cells = |row: &super::wording::Row<'_>| {
            let color = match row.change.impact {
                Impact::Replace | Impact::Remove => Color::Red,
                Impact::Interruption | Impact::MayReplace | Impact::Unknown => Color::Yellow,
                Impact::Add | Impact::Import | Impact::Update => Color::Green,
            };
            vec![
                Cell::new(row.change.impact.name()).fg(color),
                cell(&row.change.id),
                cell(&row.cause),
                cell(&row.reach),
                cell(row.coverage),
            ]
        };
        self.table(&["impact", "resource", "cause", "dependents", "old resource"], shown.iter().map(cells).collect());
        if !folded.is_empty() {
            self.paragraph(&format!("{} not shown; --all lists them", count(folded.len(), "routine change")));
        }
        if self.layout.all {
            let lines = |change: &super::Change| {
                change
                    .properties
                    .iter()
                    .map(|property| format!("{}.{}", change.id, property.in_words()))
                    .collect::<Vec<_>>()
            };
            self.list("Properties", &stack.changes.iter().flat_map(lines).collect::<Vec<_>>());
        }
    }

    fn exposures(&mut self, stack: &StackReport) {
        let cells = |exposure: &super::Exposure| {
            let subject = format!("{} ({})", exposure.id, exposure.worth());
            vec![
                cell(&subject),
                Cell::new(exposure.coverage().join("\n")),
                cell(&exposure.triggers()),
                cell(&exposure.reach()),
            ]
        };
        self.table(
            &["most exposed first", "policies", "replaced by", "dependents"],
            stack.exposures.iter().map(cells).collect(),
        );
    }
}

fn cell(text: &str) -> Cell {
    Cell::new(printable(text))
}
