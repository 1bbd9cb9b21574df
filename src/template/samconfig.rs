//! A `samconfig.toml` or `.yaml`: its environments, and overrides as the SAM CLI parses them.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::document::{Entry, Node};

pub const DEFAULT_ENVIRONMENT: &str = "default";

/// What one `--config-env` deploys.
#[derive(Clone, Copy)]
pub struct SamEnvironment<'a> {
    pub name: &'a str,
    commands: &'a Node,
}

impl<'a> SamEnvironment<'a> {
    /// Empty for a file that is no samconfig.
    pub fn all_in(root: &'a Node) -> Vec<Self> {
        let tables = root.entries().iter().filter(|entry| is_environment(entry));
        let mut all: Vec<_> = tables
            .map(|entry| Self {
                name: &entry.key,
                commands: &entry.value,
            })
            .collect();
        // Beside those that deploy, one that only has settings for building is no stack.
        if all.iter().any(Self::deploys) {
            all.retain(|environment| environment.deploys() || environment.overrides().is_some());
        }
        all
    }

    fn deploys(&self) -> bool {
        self.commands.get("deploy").is_some()
    }

    /// An option of `sam deploy`. The command's own outranks the global one.
    fn option(&self, name: &str) -> Option<&'a Node> {
        let mut commands = ["deploy", "global"].into_iter();
        commands.find_map(|command| self.commands.get(command)?.get("parameters")?.get(name))
    }

    pub fn text_of(&self, option: &str) -> Option<&'a str> {
        self.option(option)?.text()
    }

    /// `None` also for a placeholder such as `<your-name>-api`, which no stack can be called.
    pub fn stack_name(&self) -> Option<&'a str> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let name = self.text_of("stack_name");
        name.filter(|name| name.chars().all(is_allowed))
    }

    pub fn overrides(&self) -> Option<&'a Node> {
        self.option("parameter_overrides")
    }
}

fn is_environment(entry: &Entry) -> bool {
    let mut commands = entry.value.entries().iter();
    commands.any(|command| command.value.get("parameters").is_some_and(Node::is_map))
}

/// The pairs in one string. The long form wins if it is there, and other words are passed over.
pub fn sam_pairs(text: &str) -> Vec<(String, String)> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let key = r#"([A-Za-z0-9"']+)"#;
        let value = r#"("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\\.|[^ "\\])+)"#;
        let forms = [
            format!("ParameterKey={key},ParameterValue={value}"),
            format!(" {key}={value}"),
        ];
        forms.map(|form| Regex::new(&form).expect("it is valid"))
    });

    let text = format!(" {}", text.trim());
    let Some(form) = FORMS.iter().find(|form| form.is_match(&text)) else {
        return Vec::new();
    };
    form.captures_iter(&text)
        .map(|pair| (unquoted(&pair[1]), unquoted(&pair[2])))
        .collect()
}

fn unquoted(text: &str) -> String {
    let inside = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside
        .unwrap_or(text)
        .replace("\\ ", " ")
        .replace("\\\"", "\"")
        .replace("\\'", "'")
}
