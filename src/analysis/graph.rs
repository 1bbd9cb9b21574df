//! Who refers to whom.

use std::sync::Arc;

use foldhash::HashMap;

use crate::change::Update;
use crate::template::Stack;
use crate::value::{PropertyPath, Value};
use crate::words::LogicalId;

/// One reference, seen from its target.
#[derive(Debug, Clone)]
pub struct Link {
    /// The resource or output that holds the reference.
    pub holder: LogicalId,
    pub path: Arc<PropertyPath>,
    pub is_output: bool,
}

#[derive(Default)]
pub struct Graph(HashMap<LogicalId, Vec<Link>>);

impl Graph {
    /// The links to the resources that `is_watched` picks.
    pub fn of(stack: &Stack, is_watched: impl Fn(&LogicalId) -> bool) -> Self {
        let mut graph = Self::default();
        for resource in stack.all() {
            graph.add(&resource.id, &resource.properties, false, &is_watched);
        }
        for (id, output) in &stack.outputs {
            // A nested stack's other outputs are folded into the values that read them.
            if !id.is_nested() || output.export.is_present() {
                graph.add(id, &output.value, true, &is_watched);
            }
        }
        graph
    }

    fn add(
        &mut self,
        holder: &LogicalId,
        value: &Value,
        is_output: bool,
        is_watched: &impl Fn(&LogicalId) -> bool,
    ) {
        if !value.any_reference(&|reference| is_watched(&reference.resource)) {
            return;
        }
        value.referring_leaves(&mut |path, leaf| {
            let mut shared_path = None;
            for target in leaf
                .references()
                .into_iter()
                .map(|reference| &reference.resource)
            {
                if is_watched(target) {
                    let path = shared_path
                        .get_or_insert_with(|| Arc::new(path.clone()))
                        .clone();
                    self.link(
                        target,
                        Link {
                            holder: holder.clone(),
                            path,
                            is_output,
                        },
                    );
                }
            }
        });
    }

    fn link(&mut self, target: &LogicalId, link: Link) {
        self.0.entry(target.clone()).or_default().push(link);
    }

    /// Adds the links that only a change set tells of.
    pub fn with_causes(mut self, update: &Update) -> Self {
        if update.is_predicted() {
            return self;
        }
        for (id, change) in &update.changes {
            for edit in change.property_edits() {
                for cause in edit
                    .upstream()
                    .filter(|cause| !edit.after.refers_to(&cause.resource))
                {
                    let path = Arc::new(edit.path.clone());
                    self.link(
                        &cause.resource,
                        Link {
                            holder: id.clone(),
                            path,
                            is_output: false,
                        },
                    );
                }
            }
        }
        self
    }

    pub fn users(&self, id: &LogicalId) -> &[Link] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }
}
