//! Puts replies together: the pages of a set, its replies with and without values, and its nested
//! sets.

use foldhash::HashSet;

use super::{ChangeSet, INCOMPLETE, ReplyEntry, ReplyRow};
use crate::document::Document;
use crate::words::{OrderedMap, Result, bail, limits};

const HOW_TO_SAVE: &str =
    "save one with `aws cloudformation describe-change-set --include-property-values`";

/// A reply, with what messages call its file.
type Named<'a> = (ChangeSet, &'a str);

impl ChangeSet {
    /// Parses one saved reply, JSON or YAML. Messages call it `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        let mut sets = Self::assemble(&[Document::from_text(name, text)?])?;
        Ok(sets.remove(0))
    }

    /// The root sets among some replies.
    pub(crate) fn assemble(documents: &[Document]) -> Result<Vec<Self>> {
        let mut by_id: OrderedMap<String, Vec<Named<'_>>> = OrderedMap::default();
        for document in documents {
            let reply = Self::of_document(document)?;
            let name = document.source.name.as_str();
            let id = reply
                .change_set_id
                .clone()
                .unwrap_or_else(|| name.to_owned());
            by_id.entry(id).or_default().push((reply, name));
        }

        let mut sets = OrderedMap::default();
        for (id, replies) in by_id {
            let (with_values, plain) = replies
                .into_iter()
                .partition(|(reply, _)| reply.has_values());
            let set = Self::united(Self::of_pages(plain)?, Self::of_pages(with_values)?);
            sets.extend(set.map(|set| (id, set)));
        }

        let children: HashSet<&str> = sets.values().flat_map(Self::child_ids).collect();
        let root_ids = sets.keys().filter(|id| !children.contains(id.as_str()));
        let root_ids: Vec<String> = root_ids.cloned().collect();
        let roots: Vec<Self> = root_ids
            .iter()
            .filter_map(|id| Self::take_tree(id, &mut sets, 0))
            .collect();
        if !sets.is_empty() {
            bail!(
                Input,
                "these change sets name each other as nested sets; save them again"
            );
        }
        roots.iter().try_for_each(Self::check_usable)?;
        Ok(roots)
    }

    fn of_document(document: &Document) -> Result<Self> {
        let root = &document.root;
        let name = &document.source.name;
        if root.get("Resources").is_some() {
            bail!(
                Input,
                "{name} is a template, not a change set; compare two with `cfnrisk diff OLD NEW`, \
                 or {HOW_TO_SAVE}"
            );
        }
        if root.get("Changes").is_none() && root.get("Status").is_none() {
            bail!(
                Input,
                "{name} is not a change set: it has no Changes; {HOW_TO_SAVE}"
            );
        }
        let reply: Self = document.deserialize("a change set")?;
        let named = reply
            .rows()
            .filter(|row| row.logical_resource_id.is_some())
            .count();
        if named < reply.changes.as_ref().map_or(0, Vec::len) {
            bail!(
                Input,
                "{name} has a change with no LogicalResourceId; {HOW_TO_SAVE}, without --query"
            );
        }
        if named > limits::RESOURCES {
            bail!(Limit, "{name}: {}", limits::Limit::Resources);
        }
        if reply.changes.is_none() && reply.status() == "CREATE_COMPLETE" {
            bail!(
                Input,
                "{name} has no Changes; {HOW_TO_SAVE}, without --query"
            );
        }
        Ok(reply)
    }

    fn has_values(&self) -> bool {
        self.reason().starts_with(INCOMPLETE) || self.rows().any(ReplyRow::has_values)
    }

    fn of_pages(pages: Vec<Named<'_>>) -> Result<Option<Self>> {
        if let Some((_, name)) = pages.last()
            && pages.iter().all(|(page, _)| page.next_token.is_some())
        {
            bail!(
                Input,
                "{name} has a NextToken, so pages are missing; save it again without \
                 --no-paginate or --max-items, or name every page"
            );
        }
        Ok(pages
            .into_iter()
            .map(|(page, _)| page)
            .reduce(Self::followed_by))
    }

    pub(crate) fn followed_by(mut self, page: Self) -> Self {
        self.changes
            .get_or_insert_default()
            .extend(page.changes.into_iter().flatten());
        Self {
            next_token: None,
            ..self
        }
    }

    /// The reply with values drops resources and the other has no values, so they fill each other.
    pub(crate) fn united(plain: Option<Self>, with_values: Option<Self>) -> Option<Self> {
        let Some(plain) = plain else {
            return with_values;
        };
        let mut rows: OrderedMap<&str, ReplyRow> = OrderedMap::default();
        for row in plain.rows().chain(with_values.iter().flat_map(Self::rows)) {
            rows.entry(row.id())
                .and_modify(|known| known.absorb(row))
                .or_insert_with(|| row.clone());
        }
        let entries = rows.into_values().map(|row| ReplyEntry {
            resource_change: Some(row),
        });
        let changes = Some(entries.collect());
        Some(Self {
            changes,
            has_plain_reply: Some(true),
            ..plain
        })
    }

    fn take_tree(id: &str, sets: &mut OrderedMap<String, Self>, depth: usize) -> Option<Self> {
        let mut set = sets.swap_remove(id)?;
        let ids = set.child_ids().filter(|_| depth < limits::NESTED_STACKS);
        let children: Vec<_> = ids
            .filter_map(|id| Self::take_tree(id, sets, depth + 1))
            .collect();
        set.children.get_or_insert_default().extend(children);
        Some(set)
    }
}

impl ReplyRow {
    fn has_values(&self) -> bool {
        let has_path = self.details().any(|detail| detail.target().path.is_some());
        has_path || self.before_context.is_some() || self.after_context.is_some()
    }

    /// Takes in another row of the same resource, keeping the worse of what they say.
    pub(crate) fn absorb(&mut self, other: &Self) {
        keep_worse(&mut self.replacement, &other.replacement, ["False", "True"]);
        keep_worse(&mut self.action, &other.action, ["Add", "Remove"]);
        self.details
            .get_or_insert_default()
            .extend(other.details().cloned());
        for (own, theirs) in [
            (&mut self.before_context, &other.before_context),
            (&mut self.after_context, &other.after_context),
            (&mut self.policy_action, &other.policy_action),
            (&mut self.physical_resource_id, &other.physical_resource_id),
            (&mut self.change_set_id, &other.change_set_id),
            (
                &mut self.resource_drift_status,
                &other.resource_drift_status,
            ),
        ] {
            if own.is_none() {
                own.clone_from(theirs);
            }
        }
    }
}

fn keep_worse(own: &mut Option<String>, other: &Option<String>, extremes: [&str; 2]) {
    if rank(other, extremes) > rank(own, extremes) {
        own.clone_from(other);
    }
}

/// Any other value, a new one of AWS's included, lies between the mildest and the worst.
fn rank(value: &Option<String>, [mildest, worst]: [&str; 2]) -> u8 {
    match value.as_deref() {
        None => 0,
        Some(value) if value == mildest => 1,
        Some(value) if value == worst => 3,
        Some(_) => 2,
    }
}
