//! `cfnrisk.toml`: a project's stacks, its severities, and the risks that it has accepted.

mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

pub use settings::{Settings, StackSettings};

use crate::document::{Disk, Files, Source, absolute, relative};
use crate::error::Result;
use crate::report::Severity;
use crate::rules;
use crate::template::{Environment, Parameters};
use crate::text::suggestion;

pub const FILE_NAME: &str = "cfnrisk.toml";
const VERSION: u32 = 1;

/// The content of a `cfnrisk.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    protected: Vec<String>,
    #[serde(default)]
    severity: Severities,
    /// What each extra type holds.
    #[serde(default)]
    data: BTreeMap<String, String>,
    #[serde(default, rename = "stack")]
    pub(crate) stacks: Vec<StackConfig>,
    #[serde(default)]
    acknowledge: Vec<Acknowledge>,
}

type Severities = BTreeMap<Spanned<String>, Severity>;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StackConfig {
    pub name: String,
    pub template: Option<PathBuf>,
    pub parameter_file: Option<PathBuf>,
    #[serde(default)]
    parameters: BTreeMap<String, toml::Value>,
    region: Option<String>,
    account: Option<String>,
    #[serde(default)]
    protected: Vec<String>,
    #[serde(default)]
    severity: Severities,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acknowledge {
    pub stack: String,
    pub rule: Spanned<String>,
    pub resource: String,
    /// The finding's fingerprint, which ties it to one change.
    pub change: String,
    pub reason: Spanned<String>,
}

impl Config {
    /// Reads a configuration file. Its paths are relative to its folder.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<Spanned<u32>>,
        }
        let source = Source::read(files, path)?;
        // The version comes first, since a newer file may have keys that this release does not know.
        match source.toml::<Head>()?.version {
            None => return Err(source.error(0, format!("the file needs `version = {VERSION}` at the top"))),
            Some(version) if *version.get_ref() != VERSION => {
                return Err(source.error(
                    version.span().start as u32,
                    format!("this release reads version {VERSION}; upgrade cfnrisk"),
                ));
            }
            Some(_) => {}
        }
        let mut config: Self = source.toml()?;
        config.check(&source)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for path in
            config.stacks.iter_mut().flat_map(|stack| [&mut stack.template, &mut stack.parameter_file]).flatten()
        {
            *path = relative(&folder.join(&*path));
        }
        Ok(config)
    }

    fn check(&self, source: &Source) -> Result<()> {
        let severities =
            self.stacks.iter().map(|stack| &stack.severity).chain([&self.severity]).flat_map(BTreeMap::keys);
        for rule in severities.chain(self.acknowledge.iter().map(|entry| &entry.rule)) {
            if rules::find(rule.get_ref()).is_none() {
                let hint = suggestion(rule.get_ref(), rules::ALL.iter().map(|rule| rule.id));
                return Err(source.error(rule.span().start as u32, format!("there is no rule {rule}{hint}")));
            }
        }
        match self.acknowledge.iter().find(|entry| entry.reason.get_ref().trim().is_empty()) {
            Some(entry) => Err(source.error(entry.reason.span().start as u32, "an acknowledgement needs a reason")),
            None => Ok(()),
        }
    }

    /// The configuration for another copy of the project, whose files lie in `to` in place of `from`.
    pub(crate) fn moved(&self, from: &Path, to: &Path) -> Self {
        let (mut config, from) = (self.clone(), absolute(from));
        for path in
            config.stacks.iter_mut().flat_map(|stack| [&mut stack.template, &mut stack.parameter_file]).flatten()
        {
            if let Ok(inside) = absolute(path).strip_prefix(&from) {
                *path = if inside.as_os_str().is_empty() { to.to_owned() } else { to.join(inside) };
            }
        }
        config
    }

    /// The nearest `cfnrisk.toml` from the working directory upward, as a relative path.
    pub(crate) fn locate(files: &dyn Files) -> Option<PathBuf> {
        let depth = std::env::current_dir().ok()?.components().count();
        (0..depth).map(|levels| PathBuf::from("../".repeat(levels)).join(FILE_NAME)).find(|path| files.is_file(path))
    }
}

impl StackConfig {
    pub fn environment(&self) -> Environment {
        Environment { stack_name: Some(self.name.clone()), region: self.region.clone(), account: self.account.clone() }
    }

    pub fn read_parameters(&self, files: &dyn Files) -> Result<Parameters> {
        fn text(value: &toml::Value) -> String {
            match value {
                toml::Value::String(text) => text.clone(),
                toml::Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
                other => other.to_string(),
            }
        }
        let mut parameters =
            self.parameter_file.as_ref().map(|path| Parameters::read(files, path)).transpose()?.unwrap_or_default();
        for (name, value) in &self.parameters {
            parameters.set(name, &text(value));
        }
        Ok(parameters)
    }
}
