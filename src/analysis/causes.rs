//! The chain from what the user edited to what happens to a resource.

use super::{Analysis, Renames};
use crate::change::{Cause, Edit, ResourceChange, Update};
use crate::value::{Origin, Value};
use crate::words::{Impact, LogicalId};

/// How many hops at each end of a long chain are worth telling.
const ENDS: usize = 3;

/// One step of a chain: a change, and the edit through which the step before reaches it.
#[derive(Clone, Copy)]
pub struct Hop<'a> {
    pub change: &'a ResourceChange,
    pub edit: Option<&'a Edit>,
}

/// What the user edited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root<'a> {
    Input(&'a Origin),
    Resource(&'a LogicalId),
}

/// For each change, in their order, its place in its chain. A chain may be as long as the
/// template, so what lies far up it is looked up once.
pub struct Causes<'a>(Vec<ChainLink<'a>>);

#[derive(Clone, Copy)]
struct ChainLink<'a> {
    hop: Hop<'a>,
    upstream: Option<usize>,
    /// How many hops lead here, this one included.
    length: usize,
    /// The third link from the root, or this one if that is nearer.
    near_root: usize,
    /// The nearest link, from here upward, whose resource has a new ID of its own.
    renamed: Option<usize>,
}

/// The hops from a change back to its root cause.
#[derive(Clone, Copy)]
pub struct Trail<'s, 'a> {
    pub first: Hop<'a>,
    rest: Option<usize>,
    analysis: &'s Analysis<'a>,
}

impl<'a> Hop<'a> {
    /// Of the edits that give the change its impact, it takes one that the user made, if any.
    fn of(change: &'a ResourceChange) -> Self {
        let edit = change.deciding_edits().min_by_key(|edit| {
            (
                edit.is_attribute,
                edit.effect.is_mild(),
                edit.upstream().next().is_some(),
            )
        });
        Self { change, edit }
    }

    /// Of several edits that each replace it, the shortest to tell. The others often follow from it.
    pub fn plainest(self) -> Self {
        let is_written = |edit: &&Edit| {
            edit.causes.is_empty()
                && edit.effect.impact == Impact::Replace
                && edit.effect.row().is_none()
        };
        let Some(own) = self.edit.filter(is_written) else {
            return self;
        };
        let edits = [own]
            .into_iter()
            .chain(self.change.deciding_edits().filter(is_written));
        let edit = edits.min_by_key(|edit| edit.before.size.nodes + edit.after.size.nodes);
        Self { edit, ..self }
    }

    pub fn causes(&self) -> &'a [Cause] {
        self.edit.map_or(&self.change.causes, |edit| &edit.causes)
    }

    /// The position of the change that leads to this one.
    fn upstream(&self, update: &Update, renames: &Renames<'_>) -> Option<usize> {
        let changes = &update.changes;
        if let Some(edit) = self.edit {
            let causes = edit.upstream().map(|cause| renames.old_id(&cause.resource));
            let positions = causes.filter_map(|id| changes.get_index_of(id));
            return positions.max_by_key(|&position| changes[position].impact);
        }
        // What goes with its nested stack is part of that story.
        let resource = self.change.resource();
        if let Some(parent) = resource.id.parent()
            && update.impact_of(&parent) == Some(Impact::Remove)
        {
            return changes.get_index_of(&parent);
        }
        // So is what is renamed along with something that it refers to.
        renames.of(&resource.id)?;
        let mut targets = resource.references().into_iter();
        let renamed = targets.find_map(|target| renames.of(&target.resource))?;
        changes.get_index_of(&renamed.old.id)
    }
}

impl<'a> Causes<'a> {
    pub fn find(update: &'a Update, renames: &Renames<'_>) -> Self {
        let mut links = Vec::with_capacity(update.changes.len());
        for (position, change) in update.changes.values().enumerate() {
            let hop = Hop::of(change);
            links.push(ChainLink {
                hop,
                upstream: hop.upstream(update, renames),
                length: 0,
                near_root: position,
                renamed: renames.has_own_new_id(change.id()).then_some(position),
            });
        }
        let mut causes = Self(links);
        (0..causes.0.len()).for_each(|position| causes.measure(position));
        causes
    }

    /// Walks up to a link that is measured already, then fills in those on the way back down.
    fn measure(&mut self, start: usize) {
        const ON_THE_WAY: usize = usize::MAX;

        let links = &mut self.0;
        let mut way = Vec::new();
        let mut next = Some(start);
        while let Some(position) = next.filter(|&position| links[position].length == 0) {
            links[position].length = ON_THE_WAY;
            way.push(position);
            // A cycle is cut where it closes.
            next = links[position]
                .upstream
                .filter(|&above| links[above].length != ON_THE_WAY);
            links[position].upstream = next;
        }
        for position in way.into_iter().rev() {
            let above = links[position].upstream.map(|above| links[above]);
            let link = &mut links[position];
            link.length = above.map_or(1, |above| above.length + 1);
            if let Some(above) = above {
                link.renamed = link.renamed.or(above.renamed);
                if link.length > ENDS {
                    link.near_root = above.near_root;
                }
            }
        }
    }

    fn upward_from(&self, start: Option<usize>) -> impl Iterator<Item = Hop<'a>> + use<'_, 'a> {
        let positions = std::iter::successors(start, |&position| self.0[position].upstream);
        positions.map(|position| self.0[position].hop)
    }
}

impl<'a> Analysis<'a> {
    /// `edit` picks where to start. Without it, the edit that decides the change does.
    pub fn trail(&self, change: &'a ResourceChange, edit: Option<&'a Edit>) -> Trail<'_, 'a> {
        let known = self.update.changes.get_index_of(change.id());
        if let (None, Some(position)) = (edit, known) {
            let ChainLink { hop, upstream, .. } = self.causes.0[position];
            return Trail {
                first: hop,
                rest: upstream,
                analysis: self,
            };
        }
        let first = Hop { change, edit };
        Trail {
            first,
            rest: first.upstream(self.update, &self.renames),
            analysis: self,
        }
    }

    /// An edit to a renamed resource that would replace it under its old ID too.
    pub fn edit_beside_rename(&self, id: &LogicalId) -> Option<Edit> {
        let rename = self
            .renames
            .of(id)
            .filter(|own| own.old.kind == own.new.kind)?;
        let edits = self.update.comparer().edits_between(rename.old, rename.new);
        edits.into_iter().find(|edit| {
            let is_written = [&edit.before, &edit.after]
                .iter()
                .all(|own| !own.any(&Value::is_hole));
            is_written && edit.effect.impact == Impact::Replace
        })
    }
}

impl<'s, 'a> Trail<'s, 'a> {
    /// Nearest first.
    pub fn hops(&self) -> impl Iterator<Item = Hop<'a>> + use<'s, 'a> {
        [self.first]
            .into_iter()
            .chain(self.analysis.causes.upward_from(self.rest))
    }

    /// The hop where it all starts.
    pub fn last(&self) -> Hop<'a> {
        self.near_root().last().unwrap_or(self.first)
    }

    /// The hops at both ends, nearest first, and how many lie between them.
    pub fn ends(&self) -> (Vec<Hop<'a>>, usize, Vec<Hop<'a>>) {
        let length = 1 + self.rest_link().map_or(0, |link| link.length);
        if length <= 2 * ENDS {
            return (self.hops().collect(), 0, Vec::new());
        }
        (
            self.hops().take(ENDS).collect(),
            length - 2 * ENDS,
            self.near_root().collect(),
        )
    }

    /// Where the chain starts at a resource that is edited, and also replaced along with another:
    /// the chain from there on. Undoing the nearer edit alone would not help.
    pub fn deeper(&self) -> Option<Self> {
        let Hop { change, edit } = self.last();
        let mut edits = change.deciding_edits();
        let passed_on = edits.find(|own| own.is_certain() && own.upstream().next().is_some());
        let is_edited = change.impact == Impact::Replace && edit?.upstream().next().is_none();
        is_edited.then_some(self.analysis.trail(change, Some(passed_on?)))
    }

    /// What to undo. A resource's own new ID is reason enough, whatever is renamed with it.
    pub fn start(&self) -> Hop<'a> {
        if self.analysis.renames.has_own_new_id(self.first.change.id()) {
            return self.first;
        }
        match self.rest_link().and_then(|link| link.renamed) {
            Some(position) => self.analysis.causes.0[position].hop,
            None => self.last(),
        }
    }

    pub fn root(&self) -> Root<'a> {
        let last = self.last();
        match last.causes().iter().find_map(Cause::origin) {
            Some(origin) => Root::Input(origin),
            None => Root::Resource(self.analysis.renames.old_id(last.change.id())),
        }
    }

    fn rest_link(&self) -> Option<&'s ChainLink<'a>> {
        Some(&self.analysis.causes.0[self.rest?])
    }

    fn near_root(&self) -> impl Iterator<Item = Hop<'a>> + use<'s, 'a> {
        self.analysis
            .causes
            .upward_from(self.rest_link().map(|link| link.near_root))
    }
}
