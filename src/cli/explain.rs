//! `cfnrisk explain`.

use serde_json::{Value as Json, json};

use super::Status;
use super::output::print;
use crate::behavior::{Behavior, Impact};
use crate::error::{Result, bail};
use crate::report::{Report, json};
use crate::rules::{self, Rule};
use crate::template::PropertyPath;
use crate::text::suggestion;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("subject").required(true).args(["name", "all", "rules", "schema"])))]
pub struct Args {
    /// A resource type or a rule
    #[arg(value_name = "TYPE|RULE")]
    name: Option<String>,
    /// One of the type's properties, or a path such as TableInput.Name
    property: Option<String>,
    /// Every type's top-level properties
    #[arg(long)]
    all: bool,
    /// The rule reference, as Markdown
    #[arg(long)]
    rules: bool,
    /// The JSON Schema of the report
    #[arg(long)]
    schema: bool,
    /// The format
    #[arg(long, default_value = "table", value_parser = ["table", "json"])]
    format: String,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let is_json = self.format == "json";
        let text = match self.name.as_deref().map(|name| (name, rules::find(name))) {
            None if self.schema => json(&schemars::schema_for!(Report)),
            None if self.rules => rule_reference(),
            None => types(
                Behavior::type_names()
                    .filter(|name| !name.starts_with("Custom::"))
                    .map(|name| (name, overview(Behavior::of(name)))),
                is_json,
            ),
            Some((_, Some(rule))) if is_json => json(
                &json!({ "id": rule.id, "severity": rule.severity, "summary": rule.summary, "why": rule.why, "safe_way": rule.safe_way }),
            ),
            Some((_, Some(rule))) => {
                textwrap::fill(&format!("{} ({})\n\n{}", rule.id, rule.severity.name(), rule_text(rule)), 80) + "\n"
            }
            Some((name, None)) => types([(name, self.described(name)?)].into_iter(), is_json),
        };
        print(&text).map(|()| Status::Fine)
    }

    fn described(&self, name: &str) -> Result<Json> {
        let behavior = Behavior::of(name);
        if !behavior.is_known() {
            bail!(
                "there is no type or rule {name}{}",
                suggestion(name, Behavior::type_names().chain(rules::ALL.iter().map(|rule| rule.id)))
            );
        }
        let Some(property) = &self.property else {
            let mut all = overview(behavior);
            all["facts"] = facts(behavior).into();
            return Ok(all);
        };
        let path = PropertyPath::parse_typed(property);
        if !behavior.schema.has_property(path.property()) {
            bail!(
                "{name} has no property {}{}",
                path.property(),
                suggestion(path.property(), behavior.schema.properties.iter().copied())
            );
        }
        Ok(
            json!({ "properties": { property: { "impact": impact(behavior, &path), "notes": notes(behavior, &path) } } }),
        )
    }
}

fn impact(behavior: &'static Behavior, path: &PropertyPath) -> &'static str {
    let is_refused = |row: &crate::behavior::overlay::HazardRow| {
        row.rule == "update-rejected"
            && row.when.iter().all(|condition| condition.is_any_change())
            && row.paths.iter().any(|listed| path.is_within(listed))
    };
    match behavior.general_effect(path).impact {
        impact if impact < Impact::Replace && behavior.overlay.hazard.iter().any(is_refused) => "rejected",
        impact => impact.name(),
    }
}

fn overview(behavior: &'static Behavior) -> Json {
    let schema = &behavior.schema;
    let names = schema
        .properties
        .iter()
        .chain(&schema.read_only)
        .filter(|name| schema.properties.contains(name) || schema.create_only.contains(name));
    json!({ "properties": names.map(|name| (*name, json!({ "impact": impact(behavior, &PropertyPath::parse(name)) }))).collect::<Json>() })
}

fn facts(behavior: &'static Behavior) -> Vec<String> {
    let (overlay, schema) = (&behavior.overlay, &behavior.schema);
    let mut facts: Vec<_> =
        overlay.data.iter().rev().find_map(|row| Some(format!("holds {}", row.holds.as_ref()?))).into_iter().collect();
    facts.extend(overlay.protection.iter().map(|row| format!("{} blocks its deletion", row.path)));
    facts.extend(overlay.policy.iter().find(|row| row.snapshots).map(|_| "supports the policy Snapshot".into()));
    facts.extend(overlay.identity.iter().map(|row| format!("outsiders hold its {}", row.what)));
    facts.extend(overlay.routine.iter().map(|row| format!("a replacement is routine: {}", row.why)));
    facts.extend(overlay.r#ref.last().map(|row| format!("Ref gives its {}", row.gives.noun())));
    facts.extend(schema.deletes_first.then(|| "a replacement deletes the old one first".into()));
    facts.extend(
        schema
            .create_only
            .iter()
            .filter(|path| path.contains('/'))
            .map(|path| format!("{} replaces it", path.replace('/', "."))),
    );
    facts
}

/// The rows that bear on a path, each with its source.
fn notes(behavior: &'static Behavior, path: &PropertyPath) -> Vec<String> {
    let touches = |listed: &str| path.is_within(listed) || path.is_above(listed);
    let note = |outcome: &str, paths: &[String], is_conditional: bool, effect: &str, source: &str| {
        let listed = paths.iter().find(|listed| touches(listed))?.replace('/', ".");
        let effect = effect
            .replace("{path}", &listed)
            .replace("{before}", "the old value")
            .replace("{after}", "the new value")
            .replace("{id}", "the resource");
        Some(format!(
            "{listed}: {outcome}{}{}{effect} [{source}]",
            if is_conditional { " for some values" } else { "" },
            if effect.is_empty() { "" } else { ": " }
        ))
    };
    let impacts = behavior
        .overlay
        .impact
        .iter()
        .filter_map(|row| note(row.impact.name(), &row.paths, !row.when.is_empty(), &row.effect, &row.source));
    let hazards = behavior
        .overlay
        .hazard
        .iter()
        .filter_map(|row| note(&row.rule, &row.paths, !row.when.is_empty(), &row.effect, &row.source));
    let from_schema = |paths: &'static [&str], what: &'static str| {
        paths
            .iter()
            .filter(|listed| touches(listed))
            .map(move |listed| format!("{}: {what} [S]", listed.replace('/', ".")))
    };
    let all = impacts
        .chain(hazards)
        .chain(from_schema(&behavior.schema.create_only, "create-only"))
        .chain(from_schema(&behavior.schema.conditional, "conditionally create-only"));
    all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn types<'a>(types: impl Iterator<Item = (&'a str, Json)>, is_json: bool) -> String {
    if is_json {
        return json(&json!({ "types": types.collect::<Json>() }));
    }
    let wrapping = textwrap::Options::new(80).initial_indent("  - ").subsequent_indent("    ");
    let bullets = |lines: &Json| {
        lines
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Json::as_str)
            .map(|line| textwrap::fill(line, &wrapping) + "\n")
            .collect::<String>()
    };
    let property = |(name, about): (&String, &Json)| {
        format!("  {:13}{name}\n{}", about["impact"].as_str().unwrap_or_default(), bullets(&about["notes"]))
    };
    types
        .map(|(name, about)| {
            format!(
                "{name}\n{}{}",
                bullets(&about["facts"]),
                about["properties"].as_object().into_iter().flatten().map(property).collect::<String>()
            )
        })
        .collect()
}

fn rule_text(rule: &Rule) -> String {
    format!("{}\n\n{}\n\nSafe way: {}", rule.summary, rule.why, rule.safe_way)
}

fn rule_reference() -> String {
    let section = |rule: &&Rule| {
        format!("\n## {}\n\nDefault severity: `{}`. {}\n", rule.id, rule.severity.name(), rule_text(rule))
    };
    let head = "# Rules\n\nA finding is a `stop`, a `review` or a `note`, and a rule may raise or lower its default on evidence. The verdict is the \
                worst severity, and `pass` where there are only notes. `cfnrisk explain --rules` prints this page.\n";
    textwrap::fill(
        &(head.to_owned() + &rules::ALL.iter().map(section).collect::<String>()),
        textwrap::Options::new(120).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
