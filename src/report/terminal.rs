//! The report for a terminal: the verdict, the worst finding, and routine changes folded into a count.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use comfy_table::{Cell, Color, Table, presets};
use foldhash::HashSet;

use super::wording::Row;
use super::{Finding, Impact, Report, Severity, StackReport, Verdict};
use crate::text::{count, printable, without_command, without_or};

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
        for (number, line) in wrapped(text, self.layout.width.saturating_sub(indent), ["", ""]).iter().enumerate() {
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
        // One note of a rule tells a story, and the table already shows what a cascade replaces.
        let is_news = |story: &[Finding], at: usize| {
            story[..at].iter().all(|earlier| earlier.rule != story[at].rule)
                && (at == 0 || story[at].rule != "dependents-affected")
        };
        let first_notes = stack.stories().flat_map(|story| {
            (0..story.len()).filter(move |&at| is_folded(&story[at]) && is_news(story, at)).map(|at| &story[at])
        });
        let notes: Vec<_> = first_notes.map(|note| format!("{}: {}", note.rule, note.message)).collect();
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
            if let Some(location) =
                finding.location.as_ref().map(ToString::to_string).filter(|place| said.insert(("at", place.clone())))
            {
                self.labelled("at", &location);
            }
            self.labelled("what", &finding.message);
            if let Some(acceptance) = finding.acceptance() {
                self.labelled("accepted", &acceptance);
            } else if explained.insert(&finding.rule) || finding.severity == Severity::Stop || self.layout.all {
                for (label, text) in finding.details().into_iter().filter(|line| said.insert(line.clone())) {
                    self.labelled(label, &text);
                }
                let steps: Vec<_> = finding.fix.lines().filter(|step| said.insert(("", (*step).to_owned()))).collect();
                for (index, step) in steps.iter().enumerate() {
                    // An alternative to a step that an earlier finding gave.
                    let (label, step) = match without_or(step).filter(|_| index == 0) {
                        Some(step) => ("or", step),
                        None => (if index == 0 { "safe way" } else { "" }, (*step).to_owned()),
                    };
                    let _ = write!(self.out, "  {label:0$}- ", LABEL_WIDTH - 2);
                    self.flow(LABEL_WIDTH + 2, &step);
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
    }

    /// A table whose middle column takes the room that is left, so that long IDs stay in one piece.
    fn table(&mut self, header: [&str; 3], rows: Vec<(Cell, Vec<String>, String)>) {
        const OUTER_COLUMNS: usize = 39;
        if rows.is_empty() {
            return;
        }
        let mut table = Table::new();
        table.load_style(presets::ASCII_BORDERS_ONLY_CONDENSED).force_no_tty().set_header(header);
        for (first, lines, last) in rows {
            let width = self.layout.width.saturating_sub(OUTER_COLUMNS);
            let indented = lines.iter().enumerate().map(|(number, line)| {
                wrapped(line, width, if number > 0 { ["  ", "    "] } else { ["", ""] }).join("\n")
            });
            table.add_row([first, Cell::new(indented.collect::<Vec<_>>().join("\n")), Cell::new(last)]);
        }
        if self.layout.color {
            table.enforce_styling();
        }
        self.gap();
        table.lines().for_each(|line| self.line(&line));
    }

    fn changes(&mut self, stack: &StackReport) {
        let (shown, folded): (Vec<_>, Vec<_>) =
            stack.changes.iter().partition(|change| self.layout.all || !change.routine);
        let cells = |row: Row<'_>| {
            let color = match row.change.impact {
                Impact::Replace | Impact::Remove => Color::Red,
                Impact::Interruption | Impact::MayReplace | Impact::Unknown => Color::Yellow,
                Impact::Add | Impact::Import | Impact::Update => Color::Green,
            };
            let lines = lines(&row.change.id, [("cause", row.cause), ("hits", row.reach)]);
            (Cell::new(row.change.impact.name()).fg(color), lines, row.coverage.to_owned())
        };
        self.table(["impact", "resource", "old resource"], stack.rows(shown).into_iter().map(cells).collect());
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
        let cells = |(position, exposure): (usize, &super::Exposure)| {
            let about = [
                ("at stake", exposure.worth()),
                ("replaced by", exposure.triggers()),
                ("guards", exposure.guards.join("; ")),
                ("hits", exposure.reach()),
            ];
            let coverage = format!(
                "if replaced:\n {}\nif removed:\n {}",
                exposure.on_replacement.coverage(),
                exposure.on_removal.coverage()
            );
            (Cell::new(position + 1), lines(&exposure.id, about), coverage)
        };
        self.table(["exposure", "resource", "old resource"], stack.exposures.iter().enumerate().map(cells).collect());
    }
}

/// An ID, and under it the labelled facts that are not empty.
fn lines<const N: usize>(id: &str, facts: [(&str, String); N]) -> Vec<String> {
    let facts = facts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| format!("{label}: {text}"));
    [id.to_owned()].into_iter().chain(facts).collect()
}

fn wrapped(text: &str, width: usize, [first, rest]: [&str; 2]) -> Vec<String> {
    let options = textwrap::Options::new(width.max(20)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options.initial_indent(first).subsequent_indent(rest))
        .into_iter()
        .map(String::from)
        .collect()
}
