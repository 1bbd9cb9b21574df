//! One self-contained page. All text goes through the template's escaping, and the script sees only numeric keys.

mod layout;

use askama::Template;

use super::picture::Painter;
use super::wording::Row;
use super::{Finding, Impact, Report, Severity, StackReport};
use crate::text::{printable, without_command};
use layout::Drawing;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    stacks: Vec<Section<'a>>,
    style: &'static str,
    script: &'static str,
}

struct Section<'a> {
    stack: &'a StackReport,
    stories: Vec<Story<'a>>,
    rows: Vec<LinkedRow<'a>>,
    /// The impacts that occur, with their counts.
    impacts: Vec<(&'static str, usize)>,
}

struct Story<'a> {
    first: &'a Finding,
    findings: &'a [Finding],
    drawing: Option<Drawing>,
    is_open: bool,
}

/// A row with the positions of the change that causes it, and of those that it reaches.
struct LinkedRow<'a> {
    row: Row<'a>,
    cause: String,
    reaches: String,
}

impl Report {
    /// The report as one HTML file that makes no request.
    pub fn to_html(&self) -> String {
        let stacks =
            self.stacks.iter().filter(|stack| !stack.is_empty() || self.stacks.len() == 1).map(section).collect();
        let page = Page { report: self, stacks, style: include_str!("report.css"), script: include_str!("report.js") };
        // The page may be printed to a terminal or a CI log too.
        page.to_string().lines().map(|line| without_command(&printable(line)).into_owned() + "\n").collect()
    }
}

fn section(stack: &StackReport) -> Section<'_> {
    let painter = Painter::new(stack);
    let story = |(position, findings)| {
        let findings: &[Finding] = findings;
        let nodes = painter.picture(&findings[0].root, 24);
        let is_open = position < 3 && findings[0].weight() > Severity::Note;
        Story { first: &findings[0], findings, drawing: (nodes.len() > 1).then(|| Drawing::of(&nodes)), is_open }
    };
    let keys = |ids: Vec<&String>| {
        ids.into_iter().filter_map(|id| Some(painter.position(id)?.to_string())).collect::<Vec<_>>().join(" ")
    };
    let renamed: foldhash::HashMap<_, _> = stack.renames.iter().map(|rename| (&rename.from, &rename.to)).collect();
    let linked = |row| {
        let Row { change, .. } = &row;
        let reached = change.dependents.iter().map(|dependent| &dependent.id).chain(renamed.get(&change.id).copied());
        LinkedRow { cause: keys(change.through.iter().collect()), reaches: keys(reached.collect()), row }
    };
    let mut impacts: Vec<Impact> = stack.changes.iter().map(|change| change.impact).collect();
    impacts.sort_unstable_by(|a, b| b.cmp(a));
    Section {
        stack,
        stories: stack.stories().enumerate().map(story).collect(),
        rows: stack.rows(&stack.changes).into_iter().map(linked).collect(),
        impacts: impacts.chunk_by(PartialEq::eq).map(|same| (same[0].name(), same.len())).collect(),
    }
}
