//! Parameter files, in the shapes that the AWS CLI, CodePipeline, Git sync and SAM use.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::secrets::MASK;
use super::{Given, Parameters};
use crate::document::{Disk, Document, Entry, Files, Kind, Node, Source, Span};
use crate::error::{Error, Result, bail};

/// A parameter as the CloudFormation API writes it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ParameterEntry {
    pub parameter_key: String,
    pub parameter_value: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolved_value: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub use_previous_value: Option<bool>,
}

impl Parameters {
    /// Reads a parameter file in any of the shapes that `docs/commands.md` lists.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let mut reader = Reader { files, parameters: Self { complete: true, ..Self::default() }, files_read: 0 };
        reader.file(path)?;
        Ok(reader.parameters)
    }

    pub(crate) fn from_entries(entries: &[ParameterEntry]) -> Self {
        Self {
            values: entries.iter().map(|entry| (entry.parameter_key.clone(), entry.given())).collect(),
            complete: true,
        }
    }
}

impl ParameterEntry {
    fn given(&self) -> Given {
        match (self.parameter_value.clone(), self.resolved_value.clone()) {
            _ if self.use_previous_value == Some(true) => Given::Previous,
            (Some(text), _) if text == MASK => Given::Hidden,
            (Some(name), Some(value)) => Given::Resolved { name, value },
            (text, _) => Given::Text(text.unwrap_or_default()),
        }
    }
}

struct Reader<'a> {
    files: &'a dyn Files,
    parameters: Parameters,
    files_read: usize,
}

impl Reader<'_> {
    fn file(&mut self, path: &Path) -> Result<()> {
        self.files_read += 1;
        if self.files_read > 64 {
            bail!("{}: parameter files include more than 64 others; does one include itself?", path.display());
        }
        let source = Source::read(self.files, path)?;
        let document = match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            true => from_toml(source)?,
            false => Document::parse(source)?,
        };
        let root = &document.root;
        let sam = |command| root.get("default")?.get(command)?.get("parameters")?.get("parameter_overrides");
        let wrapped = |keys: &[&str]| keys.iter().any(|key| root.get(key).is_some_and(|value| value.text().is_none()));
        let values = match root.get("Stacks").map(Node::items) {
            Some([stack]) if stack.is_map() => stack.get("Parameters"),
            Some([first, ..]) if first.is_map() => {
                bail!("{} describes several stacks; save one, with --stack-name", document.source.name)
            }
            _ if matches!(root.kind, Kind::Null) => {
                bail!("{} is empty; a parameter file with no values is []", document.source.name)
            }
            _ if wrapped(&["Resources"]) => bail!("{} is a template, not a parameter file", document.source.name),
            _ if root.get("default").is_some_and(Node::is_map) => sam("deploy").or(sam("global")),
            _ if root.get("template-file-path").is_some() || wrapped(&["parameters"]) => root.get("parameters"),
            _ if wrapped(&["Parameters", "StackPolicy"]) || root.get("Tags").is_some_and(Node::is_map) => {
                root.get("Parameters")
            }
            _ => Some(root),
        };
        values.map_or(Ok(()), |values| self.values(&document, values))
    }

    fn values(&mut self, document: &Document, node: &Node) -> Result<()> {
        let wrong = |node: &Node| {
            let shapes = "expected KEY=VALUE, a map of values, or a list of ParameterKey and ParameterValue";
            document.source.error(node.span.start, format!("not a parameter file: {shapes}"))
        };
        match &node.kind {
            Kind::Null => {}
            Kind::List(items) => {
                for item in items.iter() {
                    match item.text() {
                        // An item of the AWS CLI's list is one value, spaces and all.
                        Some(text) if !text.contains("=\"") => {
                            self.assignment(document, text).ok_or_else(|| wrong(item))??
                        }
                        _ => self.values(document, item)?,
                    }
                }
            }
            Kind::Map(_) if node.get("ParameterKey").is_some() => {
                let entry = ParameterEntry::deserialize(node).map_err(|_| wrong(node))?;
                self.parameters.values.insert(entry.parameter_key.clone(), entry.given());
            }
            Kind::Map(entries) => {
                for Entry { key, value, .. } in entries.iter() {
                    let text = |item: &Node| {
                        if item.is_map() { Err(wrong(item)) } else { Ok(item.text().unwrap_or_default().to_owned()) }
                    };
                    let texts = value.one_or_many().iter().map(text).collect::<Result<Vec<_>>>()?;
                    match key == "$include" {
                        true => texts.iter().try_for_each(|file| self.include(document, file))?,
                        false => drop(self.parameters.set(key, &texts.join(","))),
                    }
                }
            }
            Kind::Quoted(line) | Kind::Bare(line) => {
                for word in shlex::split(line).ok_or_else(|| wrong(node))? {
                    self.assignment(document, &word).ok_or_else(|| wrong(node))??;
                }
            }
        }
        Ok(())
    }

    /// `K=V`, `ParameterKey=K,ParameterValue=V` or `file://PATH`; `None` for anything else.
    fn assignment(&mut self, document: &Document, text: &str) -> Option<Result<()>> {
        if let Some(file) = text.strip_prefix("file://") {
            return Some(self.include(document, file));
        }
        let (name, value) = match text.strip_prefix("ParameterKey=") {
            Some(rest) => rest.split_once(",ParameterValue=")?,
            None => text.split_once('=')?,
        };
        self.parameters.set(name.trim(), value);
        Some(Ok(()))
    }

    fn include(&mut self, from: &Document, file: &str) -> Result<()> {
        let folder = from.source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        self.file(&crate::document::normalized(&folder.join(file)))
    }
}

fn from_toml(source: Source) -> Result<Document> {
    fn convert(value: &toml::Value) -> Node {
        let span = Span::default();
        match value {
            toml::Value::Table(table) => {
                Node::map(table.iter().map(|(key, value)| Entry::new(key, convert(value))), span)
            }
            toml::Value::Array(items) => Node::list(items.iter().map(convert), span),
            toml::Value::String(text) => Node::quoted(text, span),
            other => Node::quoted(other.to_string(), span),
        }
    }
    let table = source.toml::<toml::Table>().map_err(|error| Error::about("not a parameter file", error))?;
    Ok(Document { root: convert(&toml::Value::Table(table)), source: source.into(), warnings: Vec::new() })
}
