//! The files that a template draws on: nested templates and includes.

use std::path::{Path, PathBuf};

use super::unseen::RENDERED_ENDINGS;
use super::{INCLUDE, NESTED_STACK, Template};
use crate::document::{Files, Node, normalized};
use crate::words::OrderedSet;
use crate::words::text::holds;

const SAM_APPLICATION: &str = "AWS::Serverless::Application";

impl Template {
    /// The file that a relative path in this template names.
    pub(crate) fn neighbor(&self, relative: &str) -> Option<PathBuf> {
        let is_local = !relative.contains("://") && Path::new(relative).is_relative();
        is_local.then_some(normalized(&self.folder()?.join(relative)))
    }

    /// A path from the nearest folder that holds both the template and that file.
    pub(crate) fn way_to<'p>(&self, file: &'p Path) -> &'p Path {
        let mut folders = self.folder().into_iter().flat_map(Path::ancestors);
        folders
            .find_map(|folder| file.strip_prefix(folder).ok())
            .unwrap_or(file)
    }

    fn folder(&self) -> Option<&Path> {
        self.source().path.as_deref()?.parent()
    }

    pub(crate) fn may_link(text: &str) -> bool {
        [NESTED_STACK, SAM_APPLICATION, INCLUDE]
            .iter()
            .any(|word| holds(text, word))
    }

    pub(crate) fn linked_files(&self, files: &dyn Files) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.unseen.iter().flat_map(|unseen| unseen.parts.clone()));
        if Self::may_link(self.text()) {
            self.root().walk(&mut |node| {
                let written = written_paths(node).into_iter();
                paths.extend(written.filter_map(|path| self.neighbor(path)));
                paths.extend(self.published_file(files, node));
            });
        }
        paths
    }

    /// The same at any depth.
    pub(crate) fn all_linked_files(&self, files: &dyn Files) -> OrderedSet<PathBuf> {
        let mut paths = OrderedSet::from_iter(self.linked_files(files));
        let mut next = 0;
        while let Some(path) = paths.get_index(next) {
            next += 1;
            if let Ok(template) = Self::read(files, path) {
                paths.extend(template.linked_files(files));
            }
        }
        paths
    }

    /// The file that a nested stack's URL ends in.
    ///
    /// The longest ending wins, and then the nearest folder.
    pub(crate) fn published_file(&self, files: &dyn Files, stack: &Node) -> Option<PathBuf> {
        if stack.text_of("Type") != Some(NESTED_STACK) {
            return None;
        }
        let properties = stack.get("Properties")?;
        let url = outline(properties.get("TemplateURL")?)?;
        let (ending, least_segments) = match url.rsplit_once(['}', '>']) {
            Some((_, ending)) => (ending, 1),
            // Anybody's URL can end in a file's name, and hardly in its folders too.
            None if url.contains("://") => (&*url, 2),
            None => (&*url, 1),
        };
        let segments: Vec<_> = ending.split('/').filter(is_name).collect();
        let folder = self.folder()?;

        let endings = (0..(segments.len() + 1).saturating_sub(least_segments))
            .map(|start| segments[start..].join("/"));
        // A build may render the file that the URL names.
        let endings = endings.flat_map(|ending| {
            let sources = RENDERED_ENDINGS.map(|rendered| format!("{ending}.{rendered}"));
            [ending].into_iter().chain(sources)
        });
        let mut candidates = endings.flat_map(|ending| {
            folder
                .ancestors()
                .map(move |folder| normalized(&folder.join(&ending)))
        });
        candidates.find(|path| {
            Some(path) != self.source().path.as_ref()
                && files.is_file(path)
                && Self::read(files, path).is_ok_and(|child| child.takes(properties))
        })
    }

    /// Whether it declares most of what a nested stack passes, as a mere namesake would not.
    fn takes(&self, stack_properties: &Node) -> bool {
        let passed = stack_properties.entries_of("Parameters");
        let declared = passed
            .iter()
            .filter(|entry| self.declares_parameter(&entry.key));
        self.why_wholly_unseen().is_none() && declared.count() * 2 >= passed.len()
    }
}

/// The paths that a node names, if it is a nested stack or an include.
fn written_paths(node: &Node) -> Vec<&str> {
    const KEYS: [&str; 3] = ["TemplateURL", "Location", "aws:asset:path"];

    let holders: &[&str] = match (node.text_of("Name"), node.text_of("Type")) {
        (Some(INCLUDE), _) => &["Parameters"],
        (_, Some(NESTED_STACK | SAM_APPLICATION)) => &["Properties", "Metadata"],
        _ => &[],
    };
    let holders = holders.iter().filter_map(|holder| node.get(holder));
    holders
        .flat_map(|holder| KEYS.map(|key| holder.text_of(key)))
        .flatten()
        .collect()
}

/// The text of a value, with `{}` for each part that is computed.
fn outline(node: &Node) -> Option<String> {
    let Some((function, arguments)) = node.call() else {
        return node.text().map(str::to_owned);
    };
    match (function, arguments.one_or_many()) {
        ("Fn::Sub", [text, ..]) => outline(text),
        ("Fn::Join", [separator, parts]) => {
            let parts: Option<Vec<_>> = parts.items().iter().map(outline).collect();
            Some(parts?.join(separator.text()?))
        }
        _ => Some("{}".into()),
    }
}

fn is_name(segment: &&str) -> bool {
    !matches!(*segment, "" | "." | "..")
}
