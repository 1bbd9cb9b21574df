//! Undoes renames: the old logical ID comes back, with every reference to it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Fixer, Repair, State, TextEdit, declaration, is_generated};
use crate::document::{Node, Span};
use crate::error::{Result, bail};
use crate::report::{Confidence, Rename};
use crate::template::{SubPart, Template, sub_parts};

/// Old IDs by new ones.
type Restored<'a> = IndexMap<&'a str, &'a str>;

impl Fixer<'_> {
    /// One repair for each file, since the renames of a subtree only make sense together.
    pub(super) fn undo_renames(&mut self, state: &State, named: &[String]) -> Result<Vec<Repair>> {
        let is_named = |rename: &Rename| named.contains(&rename.from) || named.contains(&rename.to);
        if let Some(name) = named
            .iter()
            .find(|name| state.report.renames.iter().all(|rename| rename.from != **name && rename.to != **name))
        {
            bail!("{name} is not part of a rename; `cfnrisk diff` lists them");
        }
        let mut by_file: IndexMap<PathBuf, (Template, Vec<&Rename>)> = IndexMap::new();
        for rename in &state.report.renames {
            match editable(state, rename, is_named(rename)) {
                Ok((path, template)) => by_file.entry(path).or_insert((template, Vec::new())).1.push(rename),
                Err(advice) => self.left.push(format!("{} is renamed to {}: {advice}", rename.from, rename.to)),
            }
        }
        let local = |id: &'_ str| id.rfind('/').map_or(0, |slash| slash + 1);
        let repair = |(path, (template, renames)): (PathBuf, (Template, Vec<&Rename>))| {
            let restored: Restored<'_> = renames
                .iter()
                .map(|rename| (&rename.to[local(&rename.to)..], &rename.from[local(&rename.from)..]))
                .collect();
            Repair {
                description: format!("restore the logical ID {}", crate::text::listed(restored.values(), 8)),
                edits: Editor { path: &path, text: &template.0.source.text, restored: &restored, edits: Vec::new() }
                    .template(&template),
                removes: renames.iter().map(|rename| ("logical-id-rename", rename.from.clone())).collect(),
            }
        };
        Ok(by_file.into_iter().map(repair).collect())
    }
}

/// The file in which a rename can be undone, or what to do instead.
fn editable(state: &State, rename: &Rename, is_named: bool) -> std::result::Result<(PathBuf, Template), String> {
    let (old, new) =
        (&state.update.old.resources[rename.from.as_str()], &state.update.new.resources[rename.to.as_str()]);
    let (path, template) = state.template_of(new)?;
    let is_renamed = |id: &str| state.report.renames.iter().any(|other| other.to == id);
    if old.parent() != new.parent() {
        return Err(if new.parent().is_some_and(is_renamed) {
            "it follows its nested stack"
        } else {
            "it moves between stacks; move it back, or see --keep-renames"
        }
        .into());
    }
    if rename.confidence == Confidence::Possible && !is_named {
        return Err(format!(
            "that is only possible ({}); name it with --rename {} to undo it",
            rename.evidence, rename.from
        ));
    }
    if is_generated(new, &template) {
        let path = new.construct_path().map(|path| format!(" at {path}")).unwrap_or_default();
        return Err(format!("on the CfnResource{path}, call overrideLogicalId(\"{}\")", old.local_id()));
    }
    // What SAM generates follows its owner's ID back.
    let resources = template.root().entries_of("Resources");
    let owner = resources.iter().find(|entry| {
        entry.key_span.start == new.place.at || new.local_id().starts_with(entry.key.as_str()) && is_renamed(&entry.key)
    });
    if !owner.is_some_and(|owner| is_renamed(&owner.key)) {
        declaration(&template, new)?;
    }
    match resources.iter().any(|entry| entry.key == old.local_id()) || template.declares_parameter(old.local_id()) {
        true => Err("the old ID now names something else".into()),
        false => Ok((path, template)),
    }
}

struct Editor<'a> {
    path: &'a Path,
    text: &'a str,
    restored: &'a Restored<'a>,
    edits: Vec<TextEdit>,
}

impl Editor<'_> {
    fn template(mut self, template: &Template) -> Vec<TextEdit> {
        for resource in template.root().entries_of("Resources") {
            self.leading_id(resource.key_span, &resource.key);
            resource
                .value
                .get("DependsOn")
                .iter()
                .flat_map(|names| names.one_or_many())
                .for_each(|name| self.scalar(name));
        }
        template.root().walk(&mut |node| match node.call() {
            Some(("Ref" | "Fn::GetAtt", target)) => {
                target.one_or_many().iter().take(1).for_each(|name| self.scalar(name))
            }
            Some(("Fn::Sub", argument)) => self.variables(argument),
            // SAM lets an event name its API without Ref.
            _ => ["RestApiId", "ApiId"].iter().filter_map(|key| node.get(key)).for_each(|name| self.scalar(name)),
        });
        self.edits
    }

    fn scalar(&mut self, node: &Node) {
        self.leading_id(node.span, node.text().unwrap_or_default());
    }

    /// Restores the ID that `written` starts with, at its first place in the span.
    fn leading_id(&mut self, span: Span, written: &str) {
        let id = written.split('.').next().unwrap_or_default();
        if let Some((old, offset)) =
            self.restored.get(id).zip(self.text.get(span.range()).and_then(|text| text.find(id)))
        {
            let start = span.start as usize + offset;
            self.edits.push(TextEdit {
                path: self.path.to_owned(),
                span: Span::of(start..start + id.len()),
                text: (*old).to_owned(),
            });
        }
    }

    fn variables(&mut self, argument: &Node) {
        let Some((pattern, own)) = argument.one_or_many().split_first().filter(|(pattern, _)| pattern.text().is_some())
        else {
            return;
        };
        let text = self.text;
        for part in sub_parts(text.get(pattern.span.range()).unwrap_or_default()) {
            if let SubPart::Variable(name) = part
                && own.first().is_none_or(|own| own.entry(name).is_none())
            {
                let start = name.as_ptr().addr() - text.as_ptr().addr();
                self.leading_id(Span::of(start..start + name.len()), name);
            }
        }
    }
}
