//! The schemas and the overlay's rows, by type.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::check::RowCheck;
use super::overlay::Overlay;
use super::roles::RoleLine;
use super::shapes::Shapes;

const CUSTOM_RESOURCE: &str = "AWS::CloudFormation::CustomResource";

/// Rows by the name of their table.
pub type Tables = BTreeMap<String, Vec<Json>>;

#[derive(Default, Clone)]
pub struct Facts {
    pub schema: String,
    pub tables: Tables,
}

pub struct Database {
    types: BTreeMap<String, Facts>,
    shapes: Shapes,
    named_conditions: BTreeMap<String, Json>,
}

impl Database {
    pub fn new(schemas: &str, conditions: &str) -> Result<Self, String> {
        let named_conditions = toml::from_str(conditions);
        let mut database = Self {
            types: BTreeMap::new(),
            shapes: Shapes::default(),
            named_conditions: named_conditions.map_err(|error| error.to_string())?,
        };
        for line in schemas.lines() {
            let (name, fact) = line
                .split_once('\t')
                .ok_or("a line of the schemas has no tab")?;
            if let Some(shapes) = fact.strip_prefix("shapes\t") {
                database.shapes.add(name, shapes)?;
            }
            // The shapes of `UpdatePolicy` are there only to check paths against.
            if name.contains("::") {
                database.facts_of(name).schema += &format!("{fact}\n");
            }
        }
        Ok(database)
    }

    /// One that no region has any longer is left out.
    pub fn add_no_refactor(&mut self, names: &str) {
        for name in names.lines() {
            if let Some(facts) = self.types.get_mut(name) {
                facts.schema += "no-refactor\n";
            }
        }
    }

    /// After the overlay, whose own rows say more. An error does not say which users count.
    pub fn add_delete_errors(&mut self) {
        for Facts { schema, tables } in self.types.values_mut() {
            if let Some(operation) = schema
                .lines()
                .find_map(|line| line.strip_prefix("in-use\t"))
            {
                let effect = "AWS may refuse to delete it while it is in use";
                let row = json!({ "effect": effect, "source": operation, "unverified": true });
                tables.entry("held".into()).or_insert(vec![row]);
            }
        }
    }

    fn facts_of(&mut self, name: &str) -> &mut Facts {
        self.types.entry(name.to_owned()).or_default()
    }

    /// Takes in one file of the overlay, unless a row of it is wrong.
    pub fn add_rows(&mut self, file: &str) -> Result<(), String> {
        let tables: Tables = toml::from_str(file).map_err(|error| error.to_string())?;
        for (table, rows) in tables {
            for (position, row) in rows.into_iter().enumerate() {
                let added = self.add_row(&table, row);
                added.map_err(|error| format!("[[{table}]] number {}: {error}", position + 1))?;
            }
        }
        Ok(())
    }

    /// After the overlay, whose `data` rows say more than a line of the roles can.
    pub fn add_roles(&mut self, file: &str) -> Result<(), String> {
        for line in file.lines().filter(|line| !line.starts_with('#')) {
            let line = RoleLine::parse(line)?;
            self.add_row("role", line.role_row())?;
            if let Some(row) = line.data_row() {
                self.add_row("data", row)?;
            }
            let mut rows = self.types[line.kind]
                .tables
                .get("data")
                .into_iter()
                .flatten();
            if line.is_data() != rows.any(|row| row["holds"].is_string()) {
                return Err(format!(
                    "{}: the role `data` and what it holds go together",
                    line.kind
                ));
            }
        }
        Ok(())
    }

    /// Returns the row as it is kept.
    pub fn add_row(&mut self, table: &str, mut row: Json) -> Result<Json, String> {
        // Only the tests run it.
        row.as_object_mut().and_then(|row| row.remove("example"));
        let names = row.as_object_mut().and_then(|row| row.remove("types"));
        let names: Vec<String> =
            serde_json::from_value(names.unwrap_or_default()).unwrap_or_default();
        if names.is_empty() {
            return Err("missing field `types`".into());
        }
        self.write_out_names(&mut row, 0)?;

        let typed = serde_json::from_value::<Overlay>(json!({ table: [row] }));
        let typed = typed.map_err(|error| format!("{}: {error}", names[0]))?;
        for name in names {
            RowCheck::new(&self.shapes, &name)?.overlay(&typed)?;
            let rows = self
                .facts_of(&name)
                .tables
                .entry(table.to_owned())
                .or_default();
            rows.push(row.clone());
        }
        Ok(row)
    }

    /// Turns each `named = "x"` into `all = [...]`, with the conditions that the name stands for.
    fn write_out_names(&self, node: &mut Json, names_deep: usize) -> Result<(), String> {
        const DEEPEST: usize = 8;

        let name = node
            .as_object_mut()
            .and_then(|fields| fields.remove("named"));
        let names_deep = names_deep + usize::from(name.is_some());
        if let Some(name) = name {
            let meaning = self.named_conditions.get(name.as_str().unwrap_or_default());
            let meaning = meaning.ok_or_else(|| format!("there is no condition {name}"))?;
            if names_deep > DEEPEST {
                return Err(format!("the condition {name} names itself"));
            }
            if node.get("all").is_some() {
                return Err(format!("the condition {name} stands beside another test"));
            }
            node["all"] = meaning.clone();
        }
        let children: Vec<&mut Json> = match node {
            Json::Array(items) => items.iter_mut().collect(),
            Json::Object(fields) => fields.values_mut().collect(),
            _ => Vec::new(),
        };
        children
            .into_iter()
            .try_for_each(|child| self.write_out_names(child, names_deep))
    }

    pub fn type_names(&self) -> impl Iterator<Item = &String> {
        self.types.keys()
    }

    /// What holds for every custom resource holds for each `Custom::` type, after its own rows.
    pub fn with_inherited(&self, name: &str) -> Facts {
        let mut facts = self.types[name].clone();
        if name.starts_with("Custom::") {
            let Facts { schema, tables } = self.types[CUSTOM_RESOURCE].clone();
            facts.schema = schema;
            for (table, rows) in tables {
                facts.tables.entry(table).or_default().extend(rows);
            }
        }
        facts
    }
}
