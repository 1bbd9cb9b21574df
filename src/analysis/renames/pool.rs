//! What a resource can be recognized by, as hashes in which renamed references read the same on
//! both sides.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use crate::analysis::claims_of;
use crate::analysis::graph::{Graph, Link};
use crate::template::{Resource, Stack};
use crate::value::{Reference, Value};
use crate::words::LogicalId;

pub fn digest(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// The removed resources, or the added ones.
pub struct Pool<'a, 'g> {
    pub resources: Vec<&'a Resource>,
    pub stack: &'a Stack,
    users: &'g Graph,
    positions: HashMap<&'a LogicalId, usize>,
    /// For each of `resources`, the number of its pair once it has one.
    pairs: Vec<Option<usize>>,
    /// One hash for each resource of a nested stack, by that stack.
    contents: OnceCell<HashMap<LogicalId, Vec<u64>>>,
}

/// Each list is sorted.
#[derive(Default, Clone)]
pub struct Traits {
    /// One hash for each value with its path.
    pub values: Vec<u64>,
    /// One hash for each name or key that it claims.
    pub keys: Vec<u64>,
    /// One hash for each place that refers to it.
    pub uses: Vec<u64>,
    /// The same, only for holders that stay or are paired.
    pub settled_uses: Vec<u64>,
}

impl<'a, 'g> Pool<'a, 'g> {
    pub fn new(resources: Vec<&'a Resource>, stack: &'a Stack, users: &'g Graph) -> Self {
        let ids = resources.iter().map(|resource| &resource.id);
        Self {
            positions: ids.zip(0..).collect(),
            pairs: vec![None; resources.len()],
            contents: OnceCell::new(),
            resources,
            stack,
            users,
        }
    }

    pub fn is_open(&self, index: usize) -> bool {
        self.pairs[index].is_none()
    }

    pub fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.resources.len()).filter(|&index| self.is_open(index))
    }

    pub fn pair(&mut self, index: usize, pair: usize) {
        self.pairs[index] = Some(pair);
    }

    /// What stands for an ID in a hash: its type while it is unpaired, and then its pair.
    fn alias(&self, id: &LogicalId) -> u64 {
        match self
            .positions
            .get(id)
            .map(|&index| (index, self.pairs[index]))
        {
            Some((_, Some(pair))) => digest(pair),
            Some((index, None)) => digest(&self.resources[index].kind),
            None => digest(id),
        }
    }

    /// Whether a resource stays, or is paired.
    fn is_settled(&self, id: &LogicalId) -> bool {
        self.positions
            .get(id)
            .is_none_or(|&index| !self.is_open(index))
    }

    fn links_to(&self, index: usize) -> &'g [Link] {
        self.users.users(&self.resources[index].id)
    }

    /// The resources that refer to one, under their aliases. An unpaired one has none.
    pub fn holders(&self, index: usize) -> impl Iterator<Item = Option<u64>> {
        let links = self.links_to(index).iter().filter(|link| !link.is_output);
        links.map(|link| {
            self.is_settled(&link.holder)
                .then(|| self.alias(&link.holder))
        })
    }

    /// Whether it holds data, or something that stays refers to it.
    pub fn is_anchored(&self, index: usize) -> bool {
        let mut links = self.links_to(index).iter();
        self.resources[index].data().is_some()
            || links.any(|link| link.is_output || !self.positions.contains_key(&link.holder))
    }

    /// Whether it refers to a resource that comes or goes with no partner.
    pub fn belongs_to_unpaired(&self, index: usize) -> bool {
        let targets = self.resources[index].references();
        targets
            .iter()
            .any(|target| !self.is_settled(&target.resource))
    }

    /// The resources of the pool whose traits change when this one is paired.
    pub fn neighbors(&self, index: usize) -> Vec<usize> {
        let references = self.resources[index].references().into_iter();
        let targets = references.map(|reference| &reference.resource);
        let holders = self.links_to(index).iter().map(|link| &link.holder);
        targets
            .chain(holders)
            .filter_map(|id| self.positions.get(id).copied())
            .collect()
    }

    pub fn traits(&self, index: usize) -> Traits {
        let links = self.links_to(index).iter();
        Traits {
            values: self.values(self.resources[index]),
            keys: self.keys(self.resources[index]),
            uses: self.uses(links.clone()),
            settled_uses: self.uses(links.filter(|link| self.is_settled(&link.holder))),
        }
    }

    pub fn values(&self, resource: &Resource) -> Vec<u64> {
        let mut values = Vec::new();
        resource.properties.leaves(&mut |path, leaf| {
            if !resource.opened || path.property() != "TemplateURL" {
                values.push(digest((path, self.hash(leaf, resource.id.local()))));
            }
        });
        // A nested stack is known by what is in it, wherever its template is kept.
        if resource.opened {
            let contents = self
                .contents
                .get_or_init(|| contents_of_nested_stacks(self.stack));
            values.extend(contents.get(&resource.id).into_iter().flatten());
        }
        sorted(values)
    }

    fn keys(&self, resource: &Resource) -> Vec<u64> {
        let mut keys = Vec::new();
        for claim in claims_of(resource, self.stack) {
            let key = Value::list([Value::list(claim.key), Value::list(claim.ranges)]);
            let is_unsettled = key.any_reference(&|target| !self.is_settled(&target.resource));
            if !claim.differs.is_present() && !is_unsettled {
                keys.push(digest((claim.space, self.hash(&key, ""))));
            }
        }
        sorted(keys)
    }

    fn uses(&self, links: impl Iterator<Item = &'g Link>) -> Vec<u64> {
        sorted(
            links
                .map(|link| digest((self.alias(&link.holder), &link.path)))
                .collect(),
        )
    }

    fn hash(&self, value: &Value, own_id: &str) -> u64 {
        match value.written() {
            // The CDK copies a logical ID into some names.
            Some(text) if text == own_id => 0,
            Some(text) => digest(text),
            None => digest(value.with_references(&|target| Some(self.aliased(target)))),
        }
    }

    fn aliased(&self, target: &Reference) -> Value {
        Value::text(digest((self.alias(&target.resource), &target.attribute)).to_string())
    }
}

fn contents_of_nested_stacks(stack: &Stack) -> HashMap<LogicalId, Vec<u64>> {
    let mut contents: HashMap<_, Vec<_>> = HashMap::default();
    for resource in stack.all() {
        if let Some(parent) = resource.id.parent() {
            contents
                .entry(parent)
                .or_default()
                .push(digest((resource.id.local(), &resource.kind)));
        }
    }
    contents
}

fn sorted(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort_unstable();
    hashes
}

/// The hashes that two sorted lists share.
pub fn shared<'a>(mut a: &'a [u64], mut b: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
    std::iter::from_fn(move || {
        loop {
            let x = *a.first()?;
            let y = *b.first()?;
            a = &a[usize::from(x <= y)..];
            b = &b[usize::from(y <= x)..];
            if x == y {
                return Some(x);
            }
        }
    })
}

pub fn share_any(a: &[u64], b: &[u64]) -> bool {
    shared(a, b).next().is_some()
}
