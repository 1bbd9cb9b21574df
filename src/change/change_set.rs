//! A DescribeChangeSet reply, in the shape that the AWS CLI saves. Enums stay text, so a new value is kept and reported.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::error::{Result, bail};
use crate::template::{ParameterEntry, Secrecy, secrets};

/// Declares a reply type whose fields are all optional.
macro_rules! replies {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, Serialize, Deserialize)]
        #[serde(default, rename_all = "PascalCase")]
        pub struct $name { $($(#[$note])* #[serde(skip_serializing_if = "Option::is_none")] pub(crate) $field: Option<$kind>,)* }
    )*};
}

replies! {
    /// A change set: saved `aws cloudformation describe-change-set` output.
    ChangeSet {
        change_set_id: String, change_set_name: String, stack_id: String, stack_name: String,
        status: String, status_reason: String, execution_status: String, next_token: String,
        parameters: Vec<ParameterEntry>, changes: Vec<Entry>,
        /// The change sets of nested stacks.
        children: Vec<ChangeSet>,
        /// Whether a reply without property values went in. Only that one is known to list every resource.
        has_plain_reply: bool,
    }
    Entry { resource_change: Row }
    Row {
        action: String, logical_resource_id: String, physical_resource_id: String, resource_type: String,
        replacement: String, policy_action: String, change_set_id: String, details: Vec<Detail>,
        before_context: String, after_context: String, resource_drift_status: String,
    }
    Detail { target: Target, evaluation: String, change_source: String, causing_entity: String }
    Target {
        attribute: String, name: String, requires_recreation: String, path: String,
        before_value: String, after_value: String, attribute_change_type: String, drift: Drift,
    }
    /// There only when the live value differs from the deployed one.
    Drift {}
}

const INCOMPLETE: &str = "[WARN] --include-property-values";

impl ChangeSet {
    /// Parses one saved reply, JSON or YAML. Messages call it `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::assemble(&[Document::from_text(name, text)?]).map(|mut sets| sets.remove(0))
    }

    /// Puts saved replies together: the pages of a set, its replies with and without values, and its nested sets.
    pub(crate) fn assemble(documents: &[Document]) -> Result<Vec<Self>> {
        let mut by_id: IndexMap<String, Vec<(Self, &str)>> = IndexMap::new();
        for document in documents {
            let (reply, name) = (Self::of_document(document)?, document.source.name.as_str());
            by_id
                .entry(reply.change_set_id.clone().unwrap_or_else(|| name.to_owned()))
                .or_default()
                .push((reply, name));
        }
        let mut sets = IndexMap::new();
        for (id, replies) in by_id {
            let (with_values, plain): (Vec<_>, Vec<_>) = replies.into_iter().partition(|(reply, _)| reply.has_values());
            let (plain, with_values) = (Self::of_pages(plain)?, Self::of_pages(with_values)?);
            sets.extend(Self::united(plain, with_values).map(|set| (id, set)));
        }
        let children: Vec<String> = sets.values().flat_map(Self::child_ids).map(str::to_owned).collect();
        let roots: Vec<String> = sets.keys().filter(|id| !children.contains(id)).cloned().collect();
        let roots: Vec<Self> = roots.iter().filter_map(|id| Self::take_tree(id, &mut sets)).collect();
        if !sets.is_empty() {
            bail!("these change sets name each other as nested sets; save them again");
        }
        roots.iter().try_for_each(Self::check_usable)?;
        Ok(roots)
    }

    fn of_document(document: &Document) -> Result<Self> {
        const SAVE: &str = "save one with `aws cloudformation describe-change-set --include-property-values`";
        let (root, name) = (&document.root, &document.source.name);
        if root.get("Resources").is_some() {
            bail!("{name} is a template, not a change set; compare two with `cfnrisk diff OLD NEW`, or {SAVE}");
        }
        if root.get("Changes").is_none() && root.get("Status").is_none() {
            bail!("{name} is not a change set: it has no Changes; {SAVE}");
        }
        let reply: Self = document.deserialize("a change set")?;
        let is_named =
            |entry: &Entry| entry.resource_change.as_ref().is_some_and(|row| row.logical_resource_id.is_some());
        if !reply.changes.iter().flatten().all(is_named) {
            bail!("{name} has a change with no LogicalResourceId; {SAVE}, without --query");
        }
        if reply.changes.is_none() && reply.status() == "CREATE_COMPLETE" {
            bail!("{name} has no Changes; {SAVE}, without --query");
        }
        Ok(reply)
    }

    fn of_pages(pages: Vec<(Self, &str)>) -> Result<Option<Self>> {
        if let Some((_, name)) = pages.last().filter(|_| pages.iter().all(|(page, _)| page.next_token.is_some())) {
            bail!(
                "{name} has a NextToken, so pages are missing; save it again without --no-paginate or --max-items, or name every page"
            );
        }
        Ok(pages.into_iter().map(|(page, _)| page).reduce(Self::followed_by))
    }

    pub(crate) fn followed_by(mut self, page: Self) -> Self {
        self.changes.get_or_insert_default().extend(page.changes.into_iter().flatten());
        Self { next_token: None, ..self }
    }

    /// The reply with values drops resources, and the one without has no values, so each fills in the other.
    pub(crate) fn united(plain: Option<Self>, with_values: Option<Self>) -> Option<Self> {
        let Some(mut set) = plain else { return with_values };
        let mut rows: IndexMap<String, Row> = IndexMap::new();
        for row in set.rows().chain(with_values.iter().flat_map(Self::rows)) {
            rows.entry(row.id().to_owned()).and_modify(|known| known.absorb(row)).or_insert_with(|| row.clone());
        }
        set.changes = Some(rows.into_values().map(|row| Entry { resource_change: Some(row) }).collect());
        Some(Self { has_plain_reply: Some(true), ..set })
    }

    fn take_tree(id: &str, sets: &mut IndexMap<String, Self>) -> Option<Self> {
        let mut set = sets.shift_remove(id)?;
        let children: Vec<_> = set.child_ids().filter_map(|child| Self::take_tree(child, sets)).collect();
        set.children.get_or_insert_default().extend(children);
        Some(set)
    }

    pub(crate) fn check_usable(&self) -> Result<()> {
        let name = self.change_set_name.as_deref().unwrap_or_default();
        match self.status() {
            "CREATE_COMPLETE" => Ok(()),
            "FAILED" if self.has_no_changes() => Ok(()),
            "FAILED" => bail!("the change set {name} failed: {}\nFix that, and create it again.", self.failure()),
            "CREATE_PENDING" | "CREATE_IN_PROGRESS" => bail!(
                "the change set {name} is not finished; run `aws cloudformation wait change-set-create-complete`, then try again"
            ),
            status => bail!("the change set {name} has the status {status} and cannot be reviewed; create a new one"),
        }
    }

    /// Why the set failed. A root only says that a child did, so the child's reason is added.
    pub(crate) fn failure(&self) -> String {
        let failed =
            self.children.iter().flatten().filter(|child| child.status() == "FAILED" && !child.has_no_changes());
        let reasons = failed.map(|child| {
            format!("\nnested stack {}: {}", child.stack_name.as_deref().unwrap_or_default(), child.failure())
        });
        self.reason().to_owned() + &reasons.collect::<String>()
    }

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

    pub(crate) fn has_no_changes(&self) -> bool {
        ["didn't contain changes", "No updates are to be performed"].iter().any(|text| self.reason().contains(text))
    }

    pub(crate) fn is_incomplete(&self) -> bool {
        self.has_plain_reply.is_none() && self.reason().starts_with(INCOMPLETE)
    }

    fn has_values(&self) -> bool {
        let has_path = |row: &Row| row.details().any(|detail| detail.target().path.is_some());
        self.reason().starts_with(INCOMPLETE)
            || self.rows().any(|row| row.before_context.is_some() || row.after_context.is_some() || has_path(row))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.changes.iter().flatten().filter_map(|entry| entry.resource_change.as_ref())
    }

    /// A value is a secret if the parameter that changes it is.
    pub(crate) fn secrecy_of(&self, detail: &Detail) -> Secrecy {
        let is_masked = |name| {
            self.parameters
                .iter()
                .flatten()
                .any(|entry| entry.parameter_key == name && entry.parameter_value.as_deref() == Some(secrets::MASK))
        };
        match detail.changed_parameter() {
            Some(name) if is_masked(name) || secrets::names_secret_parameter(name) => Secrecy::Secret,
            _ => Secrecy::Open,
        }
    }

    pub(crate) fn child_ids(&self) -> impl Iterator<Item = &str> {
        self.rows().filter_map(|row| row.change_set_id.as_deref())
    }

    /// The change set of a nested stack's row.
    pub(crate) fn child_of(&self, row: &Row) -> Option<&Self> {
        self.children
            .iter()
            .flatten()
            .find(|child| child.change_set_id.is_some() && child.change_set_id == row.change_set_id)
    }
}

impl Row {
    pub(crate) fn id(&self) -> &str {
        self.logical_resource_id.as_deref().unwrap_or_default()
    }

    pub(crate) fn details(&self) -> impl Iterator<Item = &Detail> {
        self.details.iter().flatten()
    }

    /// Takes in another row of the same resource, keeping the worse of what they say.
    pub(super) fn absorb(&mut self, other: &Self) {
        let rank = |value: &Option<String>, mildest_first: [&str; 3]| {
            value.as_deref().map(|value| mildest_first.iter().position(|known| *known == value).unwrap_or(1))
        };
        if rank(&other.replacement, ["False", "Conditional", "True"])
            > rank(&self.replacement, ["False", "Conditional", "True"])
        {
            self.replacement.clone_from(&other.replacement);
        }
        if rank(&other.action, ["Add", "Modify", "Remove"]) > rank(&self.action, ["Add", "Modify", "Remove"]) {
            self.action.clone_from(&other.action);
        }
        self.details.get_or_insert_default().extend(other.details().cloned());
        for (own, theirs) in [
            (&mut self.before_context, &other.before_context),
            (&mut self.after_context, &other.after_context),
            (&mut self.policy_action, &other.policy_action),
            (&mut self.physical_resource_id, &other.physical_resource_id),
            (&mut self.change_set_id, &other.change_set_id),
            (&mut self.resource_drift_status, &other.resource_drift_status),
        ] {
            *own = own.take().or_else(|| theirs.clone());
        }
    }
}

impl Detail {
    pub(crate) fn target(&self) -> &Target {
        static NONE: std::sync::LazyLock<Target> = std::sync::LazyLock::new(Target::default);
        self.target.as_ref().unwrap_or(&NONE)
    }

    /// Whether the template only catches up with the live resource, which is left as it is.
    pub(crate) fn is_already_live(&self) -> bool {
        self.change_source.as_deref() == Some("NoModification")
            || self.target().attribute_change_type.as_deref() == Some("SyncWithActual")
    }

    pub(crate) fn changed_parameter(&self) -> Option<&str> {
        self.causing_entity.as_deref().filter(|_| self.change_source.as_deref() == Some("ParameterReference"))
    }

    /// The top-level property or attribute that it is about.
    pub(crate) fn subject(&self) -> &str {
        self.target().name.as_deref().or(self.target().attribute.as_deref()).unwrap_or("Properties")
    }
}
