//! A DescribeChangeSet reply, in the shape that the AWS CLI saves.
//!
//! AWS's enums stay text, so that a new value is kept and reported.

mod assemble;
mod values;

use serde::{Deserialize, Serialize};

pub use values::reply_value;

use crate::template::{Environment, Given, ParameterEntry, Parameters, Secrets};
use crate::value::{Secrecy, secrecy};
use crate::words::{Result, bail};

/// Declares a reply type whose fields are all optional.
macro_rules! replies {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, Serialize, Deserialize)]
        #[serde(default, rename_all = "PascalCase")]
        pub struct $name {
            $(
                $(#[$note])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub(crate) $field: Option<$kind>,
            )*
        }
    )*};
}

replies! {
    /// A change set: saved `aws cloudformation describe-change-set` output.
    ChangeSet {
        change_set_id: String,
        change_set_name: String,
        stack_id: String,
        stack_name: String,
        status: String,
        status_reason: String,
        execution_status: String,
        next_token: String,
        parameters: Vec<ParameterEntry>,
        changes: Vec<ReplyEntry>,
        /// The change sets of nested stacks.
        children: Vec<ChangeSet>,
        /// Whether a reply without property values went in. Only that one lists every resource.
        has_plain_reply: bool,
    }
    ReplyEntry {
        resource_change: ReplyRow,
    }
    ReplyRow {
        action: String,
        logical_resource_id: String,
        physical_resource_id: String,
        resource_type: String,
        replacement: String,
        policy_action: String,
        change_set_id: String,
        details: Vec<Detail>,
        before_context: String,
        after_context: String,
        resource_drift_status: String,
    }
    Detail {
        target: DetailTarget,
        evaluation: String,
        change_source: String,
        causing_entity: String,
    }
    DetailTarget {
        attribute: String,
        name: String,
        requires_recreation: String,
        path: String,
        before_value: String,
        after_value: String,
        attribute_change_type: String,
        drift: Drift,
    }
    /// There only when the live value differs from the deployed one.
    Drift {}
}

/// How AWS's reason starts when the reply leaves resources out.
const INCOMPLETE: &str = "[WARN] --include-property-values";

impl ChangeSet {
    /// The name of the stack that it updates.
    pub(crate) fn name(&self) -> &str {
        self.stack_name.as_deref().unwrap_or("stack")
    }

    pub(crate) fn arn(&self) -> &str {
        self.change_set_id.as_deref().unwrap_or_default()
    }

    pub(crate) fn status(&self) -> &str {
        self.status.as_deref().unwrap_or("CREATE_COMPLETE")
    }

    pub(crate) fn reason(&self) -> &str {
        self.status_reason.as_deref().unwrap_or_default()
    }

    /// AWS has no status for this. It fails the set, and says so in the reason.
    pub(crate) fn has_no_changes(&self) -> bool {
        ["didn't contain changes", "No updates are to be performed"]
            .iter()
            .any(|text| self.reason().contains(text))
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        matches!(self.status(), "CREATE_PENDING" | "CREATE_IN_PROGRESS")
    }

    pub(crate) fn is_incomplete(&self) -> bool {
        self.has_plain_reply.is_none() && self.reason().starts_with(INCOMPLETE)
    }

    pub(crate) fn check_usable(&self) -> Result<()> {
        let name = self.change_set_name.as_deref().unwrap_or_default();
        match self.status() {
            "CREATE_COMPLETE" => Ok(()),
            "FAILED" if self.has_no_changes() => Ok(()),
            "FAILED" => bail!(
                Aws,
                "the change set {name} failed: {}\nFix that, and create it again.",
                self.failure()
            ),
            _ if self.is_unfinished() => bail!(
                Aws,
                "the change set {name} is not finished; run \
                 `aws cloudformation wait change-set-create-complete`, then try again"
            ),
            status => bail!(
                Aws,
                "the change set {name} has the status {status} and cannot be reviewed; create a \
                 new one"
            ),
        }
    }

    /// Why the set failed. A root only says that a child did, so the child's reason is added.
    pub(crate) fn failure(&self) -> String {
        let mut failure = self.reason().to_owned();
        for child in self.children.iter().flatten() {
            if child.status() == "FAILED" && !child.has_no_changes() {
                let name = child.stack_name.as_deref().unwrap_or_default();
                failure += &format!("\nnested stack {name}: {}", child.failure());
            }
        }
        failure
    }

    /// AWS quotes a value that it refuses.
    pub(crate) fn mask_reasons(&mut self, secrets: &Secrets) {
        if self.check_usable().is_err() {
            self.status_reason = Some(secrets.mask(self.reason()));
        }
        for child in self.children.iter_mut().flatten() {
            child.mask_reasons(secrets);
        }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &ReplyRow> {
        self.changes
            .iter()
            .flatten()
            .filter_map(|entry| entry.resource_change.as_ref())
    }

    pub(crate) fn child_ids(&self) -> impl Iterator<Item = &str> {
        self.rows().filter_map(|row| row.change_set_id.as_deref())
    }

    /// The change set of a nested stack's row.
    pub(crate) fn child_of(&self, row: &ReplyRow) -> Option<&Self> {
        let id = row.change_set_id.as_deref()?;
        self.children
            .iter()
            .flatten()
            .find(|child| child.arn() == id)
    }

    pub(crate) fn environment(&self) -> Environment {
        let of_arn = Environment::of_stack_arn(self.stack_id.as_deref().unwrap_or_default());
        Environment::named(self.stack_name.as_deref()).or(&of_arn)
    }

    pub(crate) fn parameters(&self) -> Parameters {
        Parameters::from_entries(self.parameters.as_deref().unwrap_or_default())
    }

    /// A set gives the new values, and names the parameters that change. The rest are as deployed.
    pub(crate) fn deployed_parameters(&self) -> Parameters {
        let mut deployed = self.parameters();
        let details = self.rows().flat_map(ReplyRow::details);
        for name in details.filter_map(Detail::changed_parameter) {
            deployed.values.insert(name.to_owned(), Given::Hidden);
        }
        deployed
    }

    /// A value is a secret if the parameter that changes it is.
    pub(crate) fn secrecy_of(&self, detail: &Detail) -> Secrecy {
        let Some(name) = detail.changed_parameter() else {
            return Secrecy::Open;
        };
        let mut entries = self.parameters.iter().flatten();
        if entries.any(|entry| entry.parameter_key == name && entry.is_masked()) {
            return Secrecy::Declared;
        }
        secrecy::of_parameter_name(name)
    }
}

impl ReplyRow {
    pub(crate) fn id(&self) -> &str {
        self.logical_resource_id.as_deref().unwrap_or_default()
    }

    pub(crate) fn kind(&self) -> &str {
        self.resource_type.as_deref().unwrap_or_default()
    }

    pub(crate) fn details(&self) -> impl Iterator<Item = &Detail> {
        self.details.iter().flatten()
    }
}

impl Detail {
    pub(crate) fn target(&self) -> &DetailTarget {
        static NONE: std::sync::LazyLock<DetailTarget> =
            std::sync::LazyLock::new(DetailTarget::default);
        self.target.as_ref().unwrap_or(&NONE)
    }

    /// Whether the template only catches up with the live resource, which is left as it is.
    pub(crate) fn is_already_live(&self) -> bool {
        self.change_source.as_deref() == Some("NoModification")
            || self.target().attribute_change_type.as_deref() == Some("SyncWithActual")
    }

    pub(crate) fn changed_parameter(&self) -> Option<&str> {
        let is_parameter = self.change_source.as_deref() == Some("ParameterReference");
        self.causing_entity.as_deref().filter(|_| is_parameter)
    }

    /// The top-level property or attribute that it is about.
    pub(crate) fn subject(&self) -> &str {
        let DetailTarget {
            name, attribute, ..
        } = self.target();
        name.as_deref()
            .or(attribute.as_deref())
            .unwrap_or("Properties")
    }

    /// Whether its values are those of the whole subject, and not of a part of it.
    pub(crate) fn is_whole(&self) -> bool {
        let path = self.target().path.as_deref().unwrap_or_default();
        path.trim_start_matches("/Properties").strip_prefix('/') == Some(self.subject())
    }
}
