//! The parameters and resources whose change would replace a resource.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::change::{Doubt, Reason};
use crate::template::{Resource, Stack};
use crate::value::{Origin, PropertyPath};
use crate::words::{LogicalId, OrderedSet};

pub struct Triggers<'a> {
    stack: &'a Stack,
    /// The parameters that are read from SSM on every update.
    from_ssm: HashSet<&'a LogicalId>,
    /// Chains share their links, so each resource is read once.
    direct: RefCell<HashMap<&'a LogicalId, Rc<Replacers<'a>>>>,
}

#[derive(Default)]
pub struct Replacers<'a> {
    pub parameters: BTreeSet<&'a LogicalId>,
    pub resources: Vec<&'a LogicalId>,
}

impl<'a> Triggers<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        let from_ssm = stack
            .parameters
            .iter()
            .filter(|parameter| parameter.from_ssm);
        Self {
            stack,
            from_ssm: from_ssm.map(|parameter| &parameter.id).collect(),
            direct: RefCell::default(),
        }
    }

    pub fn read_from_ssm(&self, resource: &'a Resource) -> Vec<&'a LogicalId> {
        if self.from_ssm.is_empty() {
            return Vec::new();
        }
        let direct = self.direct(resource);
        direct
            .parameters
            .iter()
            .copied()
            .filter(|id| self.from_ssm.contains(id))
            .collect()
    }

    /// The nearest `most` resources whose replacement replaces this, and their parameters.
    pub fn chain_to(&self, resource: &'a Resource, most: usize) -> Replacers<'a> {
        let mut chain = OrderedSet::from_iter([&resource.id]);
        let mut parameters = BTreeSet::new();
        let mut next = 0;
        while let Some(link) = chain.get_index(next).filter(|_| next <= most) {
            next += 1;
            if let Some(link) = self.stack.resource(link) {
                let direct = self.direct(link);
                parameters.extend(direct.parameters.iter().take(most));
                chain.extend(direct.resources.iter().take(most));
            }
        }
        Replacers {
            parameters,
            resources: chain.into_iter().skip(1).take(most).collect(),
        }
    }

    fn direct(&self, resource: &'a Resource) -> Rc<Replacers<'a>> {
        let mut known = self.direct.borrow_mut();
        let direct = known
            .entry(&resource.id)
            .or_insert_with(|| Rc::new(Replacers::of(resource)));
        direct.clone()
    }
}

impl<'a> Replacers<'a> {
    fn of(resource: &'a Resource) -> Self {
        let mut replacers = Self::default();
        for value in replacing_paths(resource)
            .into_iter()
            .flat_map(|path| resource.select(path))
        {
            value.walk(&mut |part| {
                replacers
                    .parameters
                    .extend(part.origins().iter().filter_map(Origin::as_parameter));
                replacers.resources.extend(part.target());
            });
        }
        replacers
    }
}

pub fn replacing_paths(resource: &Resource) -> BTreeSet<&'static str> {
    let behavior = resource.behavior;
    let mut paths: BTreeSet<_> = behavior.listed_paths().collect();
    if behavior.schema.has_no_update {
        paths.extend(&behavior.schema.properties);
    }
    paths.retain(|path| {
        behavior
            .general_effect(&PropertyPath::parse(path))
            .impact
            .replaces()
    });
    paths
}

/// The resources that a new value in SSM would replace, with no edit at all.
pub fn ssm_doubts(stack: &Stack) -> Vec<Doubt> {
    let triggers = Triggers::new(stack);
    let mut doubts = Vec::new();
    for resource in stack
        .all()
        .filter(|resource| !resource.behavior.is_routine())
    {
        for parameter in triggers.read_from_ssm(resource) {
            let reason = Reason::ReadFromSsm {
                parameter: parameter.clone(),
            };
            doubts.push(Doubt::of_part(&resource.id, &resource.place, reason));
        }
    }
    doubts
}
