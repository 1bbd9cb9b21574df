//! From a template's text to a [`Stack`]: transforms, parameters and evaluation.

mod conditions;
mod evaluate;
mod for_each;
mod functions;
mod include;
mod parameter_files;
mod parameters;
mod path;
mod resources;
mod sam;
pub mod secrets;
mod show;
mod stack;
mod value;

use std::path::Path;

pub use evaluate::{Context, Environment};
pub use functions::{SubPart, sub_parts};
pub use parameter_files::ParameterEntry;
pub use parameters::{Given, Parameters, secrecy_of_parameter};
pub use path::{PropertyPath, Step};
pub use secrets::Secrecy;
pub use stack::{BlindSpot, Fault, Id, NESTED_STACK, Output, Parameter, Place, Resource, Stack};
pub use value::{Choice, Form, Reference, Unknown, Value};

use crate::document::{Disk, Document, Files, Node};
use crate::error::{Result, bail};

/// A CloudFormation template, JSON or YAML, parsed but not yet evaluated.
#[derive(Debug, Clone)]
pub struct Template(pub(crate) Document);

impl Template {
    /// Reads a template file. Nested templates and includes are found relative to it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    /// Parses a template's text. Messages and findings call it `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::new(Document::from_text(name, text)?)
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::new(Document::read(files, path)?)
    }

    pub(crate) fn new(document: Document) -> Result<Self> {
        let (root, name) = (&document.root, &document.source.name);
        match root.get("Resources") {
            Some(resources) if resources.is_map() => Ok(Self(document)),
            Some(resources) => {
                Err(document.source.error(resources.span.start, "Resources must be a map of logical IDs"))
            }
            None if root.get("Changes").is_some() => {
                bail!("{name} is a change set, not a template; review it with `cfnrisk review`")
            }
            None => match root.get("TemplateBody") {
                // What `aws cloudformation get-template` prints.
                Some(body) if body.is_map() => Self::new(Document { root: body.clone(), ..document }),
                Some(body) => Self::from_text(name, body.text().unwrap_or_default()),
                None => bail!("{name} is not a CloudFormation template: it has no Resources section"),
            },
        }
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.source.name
    }

    /// The file that a relative path in this template names.
    pub(crate) fn neighbor(&self, relative: &str) -> Option<std::path::PathBuf> {
        let folder = self.0.source.path.as_deref()?.parent()?;
        (!relative.contains("://") && Path::new(relative).is_relative())
            .then(|| crate::document::normalized(&folder.join(relative)))
    }

    /// The local files that the template names as nested templates or includes.
    pub(crate) fn linked_files(&self) -> Vec<std::path::PathBuf> {
        let mut files = Vec::new();
        if Self::may_link(&self.0.source.text) {
            self.root().walk(&mut |node| {
                let is_stack = node
                    .text_of("Type")
                    .is_some_and(|kind| kind == NESTED_STACK || kind == "AWS::Serverless::Application");
                let holders = match node.text_of("Name") {
                    Some("AWS::Include") => vec![node.get("Parameters")],
                    _ if is_stack => vec![node.get("Properties"), node.get("Metadata")],
                    _ => return,
                };
                let paths = holders
                    .into_iter()
                    .flatten()
                    .flat_map(|holder| ["TemplateURL", "Location", "aws:asset:path"].map(|key| holder.text_of(key)));
                files.extend(paths.flatten().filter_map(|path| self.neighbor(path)));
            });
        }
        files
    }

    pub(crate) fn may_link(text: &str) -> bool {
        [NESTED_STACK, "AWS::Serverless::Application", "AWS::Include"].iter().any(|word| text.contains(word))
    }

    pub(crate) fn declares_parameter(&self, name: &str) -> bool {
        self.root().get("Parameters").is_some_and(|parameters| parameters.entry(name).is_some())
    }

    /// Whether AWS rewrites the template before it deploys it.
    pub(crate) fn has_transform(&self) -> bool {
        self.root().get("Transform").is_some() || self.may_hold("Transform")
    }

    /// A quick test that spares most templates a pass over their tree.
    fn may_hold(&self, word: &str) -> bool {
        self.0.source.text.contains(word)
    }
}
