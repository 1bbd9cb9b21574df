//! What the CDK says of a stack beside its template, and what its users call a resource.

mod flags;
mod names;
mod traces;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use traces::{Frame, Language};

use crate::document::{Disk, Document, Node, absolute};
pub use flags::FeatureFlags;
use traces::Traces;

/// A stack's entry in the manifest of a cloud assembly.
#[derive(Debug, Default)]
pub struct Synthesis {
    /// The stack's construct path, such as `Prod/Data`.
    pub display_name: String,
    pub termination_protection: bool,
    pub tags: BTreeMap<String, String>,
    /// For reading what is deployed.
    pub lookup_role: Option<BootstrapRole>,
    /// For making change sets.
    pub deploy_role: Option<BootstrapRole>,
    /// For CloudFormation itself.
    pub execution_role: Option<BootstrapRole>,
    /// The one that holds the manifest.
    pub folder: PathBuf,
    /// Those of the whole app.
    pub flags: Option<Arc<FeatureFlags>>,
    metadata: Option<Node>,
    metadata_file: Option<PathBuf>,
    traces: OnceLock<Traces>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BootstrapRole {
    /// With placeholders such as `${AWS::Partition}`.
    pub arn: String,
    pub external_id: Option<String>,
}

impl Synthesis {
    pub fn new(
        id: &str,
        artifact: &Node,
        folder: PathBuf,
        flags: Option<Arc<FeatureFlags>>,
    ) -> Self {
        let nothing = Node::map([], artifact.span);
        let properties = artifact.get("properties").unwrap_or(&nothing);
        let lookup = properties.get("lookupRole").unwrap_or(&nothing);
        let tags = properties.entries_of("tags").iter();
        Self {
            display_name: artifact.text_of("displayName").unwrap_or(id).to_owned(),
            termination_protection: properties
                .get("terminationProtection")
                .is_some_and(Node::is_true),
            tags: tags
                .filter_map(|tag| Some((tag.key.to_string(), tag.value.text()?.to_owned())))
                .collect(),
            lookup_role: BootstrapRole::at(lookup, "arn"),
            deploy_role: BootstrapRole::at(properties, "assumeRoleArn"),
            execution_role: BootstrapRole::at(properties, "cloudFormationExecutionRoleArn"),
            metadata: artifact.get("metadata").cloned(),
            metadata_file: artifact
                .text_of("additionalMetadataFile")
                .map(|name| folder.join(name)),
            folder,
            traces: OnceLock::new(),
            flags,
        }
    }

    /// From a saved review, which has no traces.
    pub fn recorded(display_name: String, termination_protection: bool) -> Self {
        Self {
            display_name,
            termination_protection,
            ..Self::default()
        }
    }

    pub fn lacks_traces(&self) -> bool {
        (self.metadata.is_some() || self.metadata_file.is_some()) && self.traces().are_missing()
    }

    /// The construct that the app's own code makes, and that makes the one at this path in turn.
    pub fn owner_of<'p>(&self, path: &'p str) -> &'p str {
        self.traces().owner_of(path, &self.display_name)
    }

    /// By the traces, or else by the command in the nearest `cdk.json`.
    pub fn language(&self) -> Language {
        let by_command = || {
            let folder = absolute(&self.folder);
            let mut files = folder.ancestors().map(|own| own.join("cdk.json"));
            let settings = files.find_map(|path| Document::read(&Disk, &path).ok())?;
            settings
                .root
                .text_of("app")?
                .contains(".py")
                .then_some(Language::Python)
        };
        self.traces()
            .language()
            .or_else(by_command)
            .unwrap_or_default()
    }

    /// Read on first use, since only a finding needs them. Without them it stays in the template.
    pub fn traces(&self) -> &Traces {
        self.traces.get_or_init(|| {
            let file = self
                .metadata_file
                .as_ref()
                .and_then(|path| Document::read(&Disk, path).ok());
            Traces::of(
                self.metadata
                    .iter()
                    .chain(file.as_ref().map(|file| &file.root)),
            )
        })
    }
}

impl BootstrapRole {
    pub fn arn_in(&self, partition: &str, account: &str, region: &str) -> String {
        self.arn
            .replace("${AWS::Partition}", partition)
            .replace("${AWS::AccountId}", account)
            .replace("${AWS::Region}", region)
    }

    fn at(properties: &Node, key: &str) -> Option<Self> {
        Some(Self {
            arn: properties.text_of(key)?.to_owned(),
            external_id: properties
                .text_of("assumeRoleExternalId")
                .map(str::to_owned),
        })
    }
}
