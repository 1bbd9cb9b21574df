//! What `explain` says of rules.

use textwrap::{Options, WordSplitter, fill};

use crate::report::{RuleText, rule_texts};

const INTRODUCTION: &str = "A finding is a `stop`, a `review` or a `note`, and a rule may raise or \
    lower its default on evidence. The verdict is the worst severity, and `pass` where there are \
    only notes. `cfnrisk explain --rules` prints this page.";

pub fn to_text(rule: &RuleText) -> String {
    let text = format!(
        "{} ({})\n\n{}\n",
        rule.id,
        rule.severity.name(),
        paragraphs(rule)
    );
    fill(&text, 80)
}

pub fn reference() -> String {
    let mut page = format!("# Rules\n\n{INTRODUCTION}\n");
    for rule in rule_texts() {
        let severity = rule.severity.name();
        page += &format!(
            "\n## {}\n\nDefault severity: `{severity}`. {}\n",
            rule.id,
            paragraphs(&rule)
        );
    }
    fill(
        &page,
        Options::new(120).word_splitter(WordSplitter::NoHyphenation),
    )
}

fn paragraphs(
    RuleText {
        summary,
        why,
        safe_way,
        ..
    }: &RuleText,
) -> String {
    format!("{summary}\n\n{why}\n\nSafe way: {safe_way}")
}
