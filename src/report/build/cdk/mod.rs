//! Ties the report of a CDK stack to the app's own constructs and lines.

mod advice;
mod code;
mod names;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

pub use names::name_constructs;

use super::{causes, excerpt};
use crate::analysis::Analysis;
use crate::document::{absolute, relative};
use crate::report::{Finding, Location, Severity};
use crate::rules::Draft;
use crate::template::{Frame, Resource, Stack, Synthesis};
use crate::words::LogicalId;
use crate::words::text::{before_hash, listed};

pub const NO_TRACES: &str = "the cloud assembly has no stack traces of the app's code, so findings \
    point at templates; synthesize with CDK_DEBUG=true";

/// A stack that the CDK makes, before and after. In an audit the two are one.
pub struct App<'s, 'a> {
    old: &'a Stack,
    new: &'a Stack,
    analysis: Option<&'s Analysis<'a>>,
    /// Built on first use, since that reads the traces.
    parts: OnceCell<HashMap<&'a str, Generated<'a>>>,
}

/// The resources that one construct of the app's code makes.
#[derive(Default)]
struct Generated<'a> {
    old: Vec<&'a Resource>,
    new: Vec<&'a Resource>,
}

impl<'s, 'a> App<'s, 'a> {
    pub fn of_update(analysis: &'s Analysis<'a>) -> Option<Self> {
        let [old, new] = [analysis.update.old_stack(), analysis.update.new_stack()];
        let analysis = Some(analysis);
        (old.is_synthesized() || new.is_synthesized()).then_some(Self {
            old,
            new,
            analysis,
            parts: OnceCell::new(),
        })
    }

    pub fn of_audit(stack: &'a Stack) -> Option<Self> {
        stack.is_synthesized().then_some(Self {
            old: stack,
            new: stack,
            analysis: None,
            parts: OnceCell::new(),
        })
    }

    /// The side that knows most of the app.
    fn latest(&self) -> &'a Stack {
        let is_new_known = self.new.synthesis.is_some()
            || self.old.synthesis.is_none() && !self.new.resources.is_empty();
        if is_new_known { self.new } else { self.old }
    }

    fn synthesis(&self) -> Option<&'a Synthesis> {
        self.latest().synthesis.as_deref()
    }

    pub fn lacks_traces(&self) -> bool {
        self.synthesis().is_some_and(Synthesis::lacks_traces)
    }

    /// As it will be, under whatever ID, or else as it was.
    fn resource(&self, id: &LogicalId) -> Option<&'a Resource> {
        let successor = self.analysis.and_then(|analysis| analysis.successor(id));
        successor
            .or(self.new.resource(id))
            .or(self.old.resource(id))
    }

    fn name(&self, resource: &'a Resource) -> &'a str {
        self.latest()
            .construct_name(resource)
            .unwrap_or(resource.id.as_str())
    }

    /// The assembly whose traces tell of a resource.
    fn synthesis_of(&self, resource: &Resource) -> Option<&'a Synthesis> {
        let is_gone = !self.new.has(&resource.id) && self.old.has(&resource.id);
        let of_old = self.old.synthesis.as_deref().filter(|_| is_gone);
        of_old.or(self.synthesis())
    }

    /// The construct in the app's own code that generates a resource which is not its main one.
    fn generator(&self, resource: &'a Resource) -> Option<&'a str> {
        let path = resource.construct_path()?;
        let owner = self.synthesis_of(resource)?.owner_of(path);
        let owner = self.latest().below_stack(owner);
        (owner != self.name(resource)).then_some(owner)
    }

    /// What the app's own code makes of a resource.
    fn owner(&self, resource: &'a Resource) -> &'a str {
        self.generator(resource).unwrap_or(self.name(resource))
    }

    fn parts_of(&self, owner: &str) -> &Generated<'a> {
        static NONE: Generated<'_> = Generated {
            old: Vec::new(),
            new: Vec::new(),
        };

        let by_owner = self.parts.get_or_init(|| {
            let mut by_owner: HashMap<_, Generated<'_>> = HashMap::default();
            for old in self.old.all() {
                by_owner.entry(self.owner(old)).or_default().old.push(old);
            }
            for new in self.new.all() {
                by_owner.entry(self.owner(new)).or_default().new.push(new);
            }
            by_owner
        });
        by_owner.get(owner).unwrap_or(&NONE)
    }

    /// Puts a finding in the terms of the app.
    pub fn adapt(&self, draft: &Draft<'a>, finding: &mut Finding) {
        let own = self.resource(&draft.id);
        finding.generated_by = own.and_then(|own| self.generator(own)).map(str::to_owned);
        finding.fix = self.advice(&draft.advice, own);

        if let ([why], Some(own)) = (&mut finding.why[..], own)
            && let Some(words) = self.edit_to_the_app(why, own)
        {
            *why = words;
        }

        if let Some(words) = self.dropped_export(&draft.id) {
            finding.why = vec![words];
        }

        let edited = self.resource(&finding.root.as_str().into());
        let subject = edited.or(own).or_else(|| self.behind_output(&draft.id));
        let subject = subject.map(|own| self.staying_kin(own).unwrap_or(own));
        if let Some(location) = self.location(subject) {
            // The line of a construct that is gone now holds something else.
            let is_there = subject.is_none_or(|own| self.new.has(&own.id));
            let construct = subject
                .and_then(Resource::construct_path)
                .unwrap_or_default();
            let is_shown = is_there && finding.severity > Severity::Note;
            finding.excerpt = is_shown
                .then(|| excerpt::of_code(&location, construct, finding))
                .flatten();
            finding.location = Some(location);
        }
    }

    /// That a resource comes or goes says nothing of the code behind it.
    fn edit_to_the_app(&self, why: &str, resource: &'a Resource) -> Option<String> {
        let old_id = self
            .analysis
            .map_or(&resource.id, |own| own.renames.old_id(&resource.id));
        let event = why.strip_prefix(old_id.as_str())?;
        Some(match (event, self.generator(resource)) {
            (causes::IS_GONE, None) => {
                "its code, which was at that line, was deleted from the app".into()
            }
            (causes::IS_GONE, Some(owner)) if self.staying_kin(resource).is_none() => {
                format!("the code of {owner}, which was at that line, was deleted from the app")
            }
            (causes::IS_GONE, Some(owner)) => {
                let others = self.along_with(resource, &self.parts_of(owner).old, self.new);
                format!(
                    "{} makes {owner} drop it{others}",
                    self.unseen_edit("a changed or deleted prop or call")
                )
            }
            (causes::IS_NEW, Some(owner)) if self.is_new_construct(owner) => {
                format!("{owner} is new in the app, and generates it")
            }
            (causes::IS_NEW, Some(owner)) => {
                let others = self.along_with(resource, &self.parts_of(owner).new, self.old);
                format!(
                    "{} makes {owner} generate it{others}",
                    self.unseen_edit("a new or changed prop or call")
                )
            }
            (event, _)
                if event.starts_with(causes::IS_RENAMED)
                    && self.is_named_after_another(resource) =>
            {
                "the CDK names it after another construct, which is renamed or moved".into()
            }
            _ => return None,
        })
    }

    fn is_new_construct(&self, owner: &str) -> bool {
        self.parts_of(owner).old.is_empty()
    }

    /// An assembly does not show the code, but it does show a feature flag that changes.
    fn unseen_edit(&self, in_the_code: &str) -> String {
        let [old, new] = [self.old, self.new].map(|side| side.synthesis.as_ref()?.flags.as_deref());
        let changed = old.zip(new).map(|(old, new)| new.changed_since(old));
        match &changed.unwrap_or_default()[..] {
            [] => in_the_code.to_owned(),
            [flag] => format!("the changed feature flag {flag}, or {in_the_code},"),
            flags => format!(
                "one of {} changed feature flags, or {in_the_code},",
                flags.len()
            ),
        }
    }

    /// The others of its construct that only one side has, its own type first. They hint at the edit.
    fn along_with(
        &self,
        resource: &Resource,
        parts: &[&'a Resource],
        other_side: &Stack,
    ) -> String {
        let mut kin = parts.to_vec();
        kin.retain(|own| !other_side.has(&own.id) && own.id != resource.id);
        kin.sort_by_key(|own| own.kind != resource.kind);
        match &kin[..] {
            [] => String::new(),
            _ => format!(
                ", along with {}",
                listed(kin.iter().map(|own| self.name(own)), 3)
            ),
        }
    }

    /// As a function's event source is after its table, while the function keeps its place.
    fn is_named_after_another(&self, new: &'a Resource) -> bool {
        let old = self.analysis.and_then(|own| own.renames.of(&new.id));
        let paths =
            old.map(|rename| [rename.old, rename.new].map(|own| self.name(own).rsplit_once('/')));
        matches!(paths, Some([Some((old_parent, old_name)), Some((new_parent, _))])
            if old_parent == new_parent && before_hash(old_name).is_some())
    }

    /// Nobody wrote such an export, so nobody deleted it either.
    fn dropped_export(&self, id: &LogicalId) -> Option<String> {
        let (resource, _) = self.behind_dropped_export(id)?;
        Some(format!(
            "{} ends the import of {} by another stack, so the CDK drops its export",
            self.unseen_edit("an edit to the app"),
            self.owner(resource)
        ))
    }

    /// The resource that stays, and its attribute, where an output that the CDK made goes.
    fn behind_dropped_export(&self, id: &LogicalId) -> Option<(&'a Resource, Option<&'a str>)> {
        let is_dropped = id.is_made_for_another_stack() && !self.new.outputs.contains_key(id);
        let output = self.old.outputs.get(id).filter(|_| is_dropped)?;
        let read = output.value.as_reference()?;
        Some((
            self.new.resource(&read.resource)?,
            read.attribute.as_deref(),
        ))
    }

    /// For a generated resource that goes, one that its construct still has. The edit is there.
    fn staying_kin(&self, resource: &'a Resource) -> Option<&'a Resource> {
        let generator = self
            .generator(resource)
            .filter(|_| !self.new.has(&resource.id))?;
        self.parts_of(generator).new.first().copied()
    }

    fn behind_output(&self, id: &LogicalId) -> Option<&'a Resource> {
        let output = self.old.outputs.get(id).or(self.new.outputs.get(id))?;
        self.resource(&output.value.references().first()?.resource)
    }

    /// The line that makes a resource, or with none the stack.
    pub fn location(&self, resource: Option<&Resource>) -> Option<Location> {
        let synthesis = resource.map_or(self.synthesis(), |own| self.synthesis_of(own))?;
        let path = resource.and_then(Resource::construct_path);
        let frame = synthesis
            .traces()
            .line_of(path.unwrap_or(&synthesis.display_name))?;
        let file = self.file_now(frame, synthesis)?;
        Some(Location {
            file: relative(&file).display().to_string(),
            line: frame.line,
        })
    }

    /// A reviewer has the new revision before them, so the old side's files are sought there.
    fn file_now(&self, frame: &Frame, its_synthesis: &Synthesis) -> Option<PathBuf> {
        let new = self.new.synthesis.as_deref();
        let folder = absolute(new.map_or(Path::new(""), |own| &own.folder));
        let as_traced = Some(frame.file.clone()).filter(|file| file.is_file());
        let is_of_new = new.is_some_and(|new| std::ptr::eq(new, its_synthesis));
        let exact = as_traced.clone().filter(|_| is_of_new);
        exact.or_else(|| frame.file_around(&folder)).or(as_traced)
    }

    /// All that one construct of the app's code generates has one root cause: the edit of it.
    pub fn file_under_owners<'f>(&self, findings: impl Iterator<Item = &'f mut Finding>) {
        let mut owned: Vec<_> = findings
            .filter_map(|finding| {
                let root = self.resource(&finding.root.as_str().into())?;
                Some((self.generator(root).is_some(), self.owner(root), finding))
            })
            .collect();
        owned.sort_by_key(|(is_generated, ..)| *is_generated);
        let mut roots = HashMap::default();
        for (is_generated, owner, finding) in owned {
            let root = roots.entry(owner).or_insert_with(|| finding.root.clone());
            if is_generated {
                finding.root.clone_from(root);
            }
        }
    }
}
