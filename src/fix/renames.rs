//! Undoes renames: the old logical ID comes back, with every reference to it.

use std::path::Path;

use foldhash::HashSet;

use super::edited::{TextEdit, edited};
use super::splice::with_text;
use super::state::WrittenFile;
use super::{Hindrance, Patch, Proposal, State};
use crate::analysis::{Linked, Pairing};
use crate::document::{Node, Span};
use crate::pipeline::Task;
use crate::template::{Language, SubPart, Synthesis, Template, sub_parts};
use crate::words::text::listed;
use crate::words::{Confidence, LogicalId, OrderedMap, Result, RuleId, bail};

/// One patch for each file, since the renames of a subtree only make sense together.
pub(super) fn undo(state: &State, named: &[String]) -> Result<Proposal> {
    let renames = match &state.task {
        Task::Update(update) => Linked::new(update).renames,
        Task::Audit(_) => Vec::new(),
    };
    for name in named {
        if !renames.iter().any(|rename| has_id(rename, name)) {
            bail!(
                Usage,
                "{name} is not part of a rename; `cfnrisk diff` lists them"
            );
        }
    }

    let new_ids = renames
        .iter()
        .map(|rename| rename.new.id.as_str())
        .collect();
    let undoer = Undoer {
        state,
        named,
        new_ids,
    };
    let mut proposal = Proposal::default();
    let mut by_file: OrderedMap<&Path, (&WrittenFile, Vec<_>)> = OrderedMap::default();
    for rename in &renames {
        match undoer.editable_file(rename) {
            Ok(file) => by_file
                .entry(&file.path)
                .or_insert((file, Vec::new()))
                .1
                .push(rename),
            Err(advice) => proposal.left.push(format!(
                "{} is renamed to {}: {advice}",
                rename.old.id, rename.new.id
            )),
        }
    }
    proposal.patches.extend(
        by_file
            .into_values()
            .map(|(file, renames)| patch(file, &renames)),
    );
    Ok(proposal)
}

fn has_id(rename: &Pairing<'_>, id: &str) -> bool {
    rename.old.id.as_str() == id || rename.new.id.as_str() == id
}

fn patch(file: &WrittenFile, renames: &[&Pairing<'_>]) -> Patch {
    let old_ids = renames
        .iter()
        .map(|rename| (rename.new.id.local(), rename.old.id.local()));
    let mut editor = IdEditor {
        file,
        old_ids: old_ids.collect(),
        edits: Vec::new(),
    };
    editor.restore_all();
    Patch {
        description: format!(
            "restore the logical ID {}",
            listed(editor.old_ids.values(), 8)
        ),
        edits: editor.edits,
        rule: RuleId::LogicalIdRename,
        resources: renames
            .iter()
            .map(|rename| rename.old.id.to_string())
            .collect(),
    }
}

/// The template with the second ID of each pair in place of the first.
pub(super) fn with_ids(
    template: &Template,
    renames: &[[LogicalId; 2]],
) -> Result<Template, Hindrance> {
    let file = &WrittenFile::of(template.clone(), Path::new(""));
    if let Some([id, _]) = renames
        .iter()
        .find(|[id, _]| file.resource(id.as_str()).is_none())
    {
        return Err(format!("a transform, a loop or an include generates {id}"));
    }
    let is_taken = |id: &LogicalId| {
        file.resource(id.as_str()).is_some() && renames.iter().all(|[from, _]| from != id)
    };
    if let Some([_, id]) = renames.iter().find(|[_, id]| is_taken(id)) {
        return Err(format!("the deployed template declares {id} already"));
    }
    let mut editor = IdEditor {
        file,
        old_ids: renames
            .iter()
            .map(|[from, to]| (from.as_str(), to.as_str()))
            .collect(),
        edits: Vec::new(),
    };
    editor.restore_all();
    let mut edits: Vec<_> = editor.edits.iter().collect();
    edits.sort_by_key(|edit| edit.span.start);
    edits.dedup();
    with_text(template, edited(template.text(), &edits)?)
}

struct Undoer<'a> {
    state: &'a State,
    named: &'a [String],
    new_ids: HashSet<&'a str>,
}

impl<'a> Undoer<'a> {
    /// The file in which a rename can be undone, or what to do instead.
    fn editable_file(&self, rename: &Pairing<'_>) -> Result<&'a WrittenFile, Hindrance> {
        let Pairing {
            old, new, evidence, ..
        } = rename;
        let file = self.state.file_of(new)?;
        if old.id.parent() != new.id.parent() {
            return Err(self.advice_on_move(rename).into());
        }
        let is_named = self.named.iter().any(|name| has_id(rename, name));
        if evidence.confidence() == Confidence::Possible && !is_named {
            let id = &old.id;
            return Err(format!(
                "that is only possible ({evidence}); name it with --rename {id} to undo it"
            ));
        }
        let old_id = old.id.local();
        if file.is_generated(new) {
            let at = new
                .construct_path()
                .map(|path| format!(" at {path}"))
                .unwrap_or_default();
            let language = self
                .state
                .new_stack()
                .synthesis
                .as_deref()
                .map(Synthesis::language);
            let method = match language {
                Some(Language::Python) => "override_logical_id",
                _ => "overrideLogicalId",
            };
            return Err(format!(
                "on the CfnResource{at}, call {method}(\"{old_id}\")"
            ));
        }
        if !self.follows_its_owner(rename) {
            file.declaration(new)?;
        }
        if file.resource(old_id).is_some() || file.template.declares_parameter(old_id) {
            return Err("the old ID now names something else".into());
        }
        Ok(file)
    }

    fn advice_on_move(&self, rename: &Pairing<'_>) -> &'static str {
        match rename.new.id.parent() {
            Some(stack) if self.new_ids.contains(stack.as_str()) => "it follows its nested stack",
            _ => "it moves between stacks; move it back, or see --keep-renames",
        }
    }

    /// What SAM generates has an ID that starts with its owner's.
    fn follows_its_owner(&self, rename: &Pairing<'_>) -> bool {
        let id = rename.new.id.as_str();
        id.char_indices()
            .any(|(end, _)| self.new_ids.contains(&id[..end]))
    }
}

struct IdEditor<'a> {
    file: &'a WrittenFile,
    /// By the new ones.
    old_ids: OrderedMap<&'a str, &'a str>,
    edits: Vec<TextEdit>,
}

impl IdEditor<'_> {
    fn restore_all(&mut self) {
        let file = self.file;
        for resource in file.resources() {
            self.restore_leading_id(resource.key_span, &resource.key);
            for name in resource
                .value
                .get("DependsOn")
                .map_or(&[][..], Node::one_or_many)
            {
                self.restore_scalar(name);
            }
        }
        file.template
            .root()
            .walk(&mut |node| self.restore_references(node));
    }

    fn restore_references(&mut self, node: &Node) {
        self.restore_signals(node);
        self.restore_connectors(node);
        match node.call() {
            Some(("Ref" | "Fn::GetAtt", target)) => {
                if let Some(name) = target.one_or_many().first() {
                    self.restore_scalar(name);
                }
            }
            Some(("Fn::Sub", argument)) => self.restore_variables(argument),
            // SAM lets an event name its API without Ref.
            _ => {
                for name in ["RestApiId", "ApiId"]
                    .iter()
                    .filter_map(|key| node.get(key))
                {
                    self.restore_scalar(name);
                }
            }
        }
    }

    /// `cfn-signal` and `cfn-init` name their resource after `--resource`, and `cfn-hup` in a path.
    fn restore_signals(&mut self, node: &Node) {
        const OPENINGS: [&str; 4] = ["--resource ", "--resource=", " -r ", "path=Resources."];

        let written = node
            .text()
            .and(self.file.text().get(node.span.range()))
            .unwrap_or_default();
        for opening in OPENINGS
            .iter()
            .filter(|own| **own != " -r " || written.contains("cfn-"))
        {
            for (at, _) in written.match_indices(opening) {
                let rest = written[at + opening.len()..].trim_start_matches([' ', '\\', '"', '\'']);
                let id = rest
                    .split(|c: char| !c.is_alphanumeric())
                    .next()
                    .unwrap_or_default();
                let start = node.span.end as usize - rest.len();
                self.restore_leading_id(Span::of(start..start + id.len()), id);
            }
        }
        // In an `Fn::Join` the name can be the next piece.
        for [before, name] in node.items().array_windows() {
            if before
                .text()
                .is_some_and(|text| text.trim_end().ends_with("--resource"))
            {
                self.restore_scalar(name);
            }
        }
    }

    /// A SAM connector names its ends by their IDs.
    fn restore_connectors(&mut self, node: &Node) {
        let ends = ["Source", "Destination"]
            .into_iter()
            .filter_map(|key| node.get(key));
        let ends = ends
            .filter(|_| node.get("Permissions").is_some())
            .flat_map(Node::one_or_many);
        for name in ends.filter_map(|end| end.get("Id")) {
            self.restore_scalar(name);
        }
    }

    fn restore_scalar(&mut self, node: &Node) {
        self.restore_leading_id(node.span, node.text().unwrap_or_default());
    }

    /// Restores the ID that `written` starts with, at its first place in the span.
    fn restore_leading_id(&mut self, span: Span, written: &str) {
        let id = written.split('.').next().unwrap_or_default();
        if let Some(old) = self.old_ids.get(id)
            && let Some(offset) = self
                .file
                .text()
                .get(span.range())
                .and_then(|text| text.find(id))
        {
            let start = span.start as usize + offset;
            self.edits.push(
                self.file
                    .edit(Span::of(start..start + id.len()), (*old).to_owned()),
            );
        }
    }

    fn restore_variables(&mut self, argument: &Node) {
        let [pattern, own_variables @ ..] = argument.one_or_many() else {
            return;
        };
        let text = self.file.text();
        let written = pattern.text().and(text.get(pattern.span.range()));
        for part in sub_parts(written.unwrap_or_default()) {
            if let SubPart::Variable(name) = part
                && own_variables.iter().all(|own| own.entry(name).is_none())
            {
                let start = name.as_ptr().addr() - text.as_ptr().addr();
                self.restore_leading_id(Span::of(start..start + name.len()), name);
            }
        }
    }
}
