//! `cfnrisk explain`.

mod rules;
mod types;

use super::one_of;
use crate::behavior::Behavior;
use crate::cli::Status;
use crate::cli::console::print;
use crate::report::{Report, RuleText};
use crate::words::text::{json, suggestion};
use crate::words::{Result, RuleId, bail};
use types::{Catalog, TypeEntry};

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExplainFormat {
    Table,
    Json,
}

#[derive(clap::Args)]
#[command(group = one_of(&["name", "all", "rules", "schema"]))]
pub struct ExplainArgs {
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
    #[arg(long, default_value = "table")]
    format: ExplainFormat,
}

impl ExplainArgs {
    pub(in crate::cli) fn run(&self) -> Result<Status> {
        let text = match &self.name {
            Some(name) => self.explain(name)?,
            None if self.schema => json(&schemars::schema_for!(Report)),
            None if self.rules => rules::reference(),
            None => self.render(&Catalog::of_every_type(), Catalog::to_text),
        };
        print(&text)?;
        Ok(Status::Fine)
    }

    fn explain(&self, name: &str) -> Result<String> {
        if let Some(rule) = RuleId::named(name) {
            return Ok(self.render(&RuleText::from(rule), rules::to_text));
        }
        let behavior = Behavior::of(name);
        if !behavior.is_known() {
            let hint = suggestion(name, Behavior::type_names().chain(RuleId::names()));
            bail!(Usage, "there is no type or rule {name}{hint}");
        }
        let entry = match &self.property {
            Some(property) => TypeEntry::of_property(name, property)?,
            None => TypeEntry::with_facts(behavior),
        };
        Ok(self.render(&Catalog::of_one(name, entry), Catalog::to_text))
    }

    fn render<T: serde::Serialize>(&self, subject: &T, to_text: fn(&T) -> String) -> String {
        match self.format {
            ExplainFormat::Table => to_text(subject),
            ExplainFormat::Json => json(subject),
        }
    }
}
