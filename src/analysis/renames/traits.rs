//! What a resource can be recognized by, as hashes in which renamed references read the same on both sides.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use crate::analysis::{Graph, claims_of};
use crate::template::{Resource, Stack, Value};

pub fn digest(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// The removed resources, or the added ones.
pub struct Pool<'a> {
    pub resources: Vec<&'a Resource>,
    pub stack: &'a Stack,
    users: &'a Graph,
    /// What stands for each of `resources` in a hash: its type while it is unpaired, then a name for its pair.
    aliases: HashMap<&'a str, u64>,
    pub is_paired: Vec<bool>,
}

#[derive(Default, Clone)]
pub struct Traits {
    /// One hash for each value with its path, sorted.
    pub values: Vec<u64>,
    /// One hash for each name or key that it claims.
    pub keys: Vec<u64>,
    /// One hash for each place that refers to it, sorted.
    pub uses: Vec<u64>,
    /// The same, only for holders that stay or are paired.
    pub settled_uses: Vec<u64>,
}

impl<'a> Pool<'a> {
    pub fn new(resources: Vec<&'a Resource>, stack: &'a Stack, users: &'a Graph) -> Self {
        let aliases = resources.iter().map(|resource| (resource.id.as_str(), digest(&resource.kind))).collect();
        Self { is_paired: vec![false; resources.len()], resources, stack, users, aliases }
    }

    pub fn open(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.resources.len()).filter(|&index| !self.is_paired[index])
    }

    pub fn pair(&mut self, index: usize, pair: usize) {
        self.is_paired[index] = true;
        self.aliases.insert(&self.resources[index].id, digest(pair));
    }

    fn alias(&self, id: &str) -> u64 {
        self.aliases.get(id).copied().unwrap_or_else(|| digest(id))
    }

    fn is_settled(&self, id: &str) -> bool {
        self.stack.resources.get(id).is_none_or(|resource| self.alias(id) != digest(&resource.kind))
    }

    /// The resources and outputs that refer to one, under their aliases. Unpaired ones stand only for themselves.
    pub fn holders(&self, index: usize) -> Vec<u64> {
        let alias =
            |id: &str| if self.is_settled(id) { self.alias(id) } else { digest((id, std::ptr::from_ref(self.stack))) };
        self.users
            .users(&self.resources[index].id)
            .iter()
            .filter(|link| !link.is_output)
            .map(|link| alias(&link.holder))
            .collect()
    }

    /// Whether it holds data, or something that stays refers to it.
    pub fn is_anchored(&self, index: usize) -> bool {
        self.resources[index].data().is_some()
            || self
                .users
                .users(&self.resources[index].id)
                .iter()
                .any(|link| link.is_output || !self.aliases.contains_key(link.holder.as_str()))
    }

    /// Whether it refers to a resource that comes or goes with no partner.
    pub fn belongs_to_unpaired(&self, index: usize) -> bool {
        self.resources[index].references().iter().any(|target| !self.is_settled(&target.resource))
    }

    /// The unpaired resources whose traits change when this one is paired.
    pub fn neighbors(&self, index: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let resource = self.resources[index];
        let targets = resource.references().into_iter().map(|reference| reference.resource.as_str());
        targets.chain(self.users.users(&resource.id).iter().map(|link| link.holder.as_str()))
    }

    fn hash(&self, value: &Value, own_id: &str) -> u64 {
        // The CDK copies a logical ID into some names.
        if let Some(text) = value.written() {
            return if text == own_id { 0 } else { digest(text) };
        }
        let aliased = |part: &Value| {
            part.as_reference()
                .map(|target| Value::text(digest((self.alias(&target.resource), &target.attribute)).to_string()))
        };
        digest(value.rewritten(&aliased))
    }

    pub fn values(&self, resource: &Resource) -> Vec<u64> {
        let mut values = Vec::new();
        resource.properties.leaves(&mut |path, leaf| {
            if !resource.opened || path.property() != "TemplateURL" {
                values.push(digest((path, self.hash(leaf, resource.local_id()))));
            }
        });
        // A nested stack is known by what is in it, wherever its template is kept.
        let inside = self
            .stack
            .resources
            .values()
            .take_while(|_| resource.opened)
            .filter(|child| child.parent() == Some(&resource.id));
        values.extend(inside.map(|child| digest((child.local_id(), &child.kind))));
        values.sort_unstable();
        values
    }

    pub fn traits(&self, index: usize) -> Traits {
        let resource = self.resources[index];
        let is_settled = |value: &Value| value.references().iter().all(|target| self.is_settled(&target.resource));
        let claims = claims_of(resource, self.stack).into_iter().filter(|claim| !claim.differs.is_present());
        let keys = claims.filter_map(|claim| {
            let key = Value::list([Value::list(claim.key), Value::list(claim.ranges)]);
            is_settled(&key).then(|| digest((claim.space, self.hash(&key, ""))))
        });
        let uses = |only_settled: bool| {
            let links =
                self.users.users(&resource.id).iter().filter(|link| !only_settled || self.is_settled(&link.holder));
            let mut uses: Vec<_> = links.map(|link| digest((self.alias(&link.holder), &link.path))).collect();
            uses.sort_unstable();
            uses
        };
        Traits { values: self.values(resource), keys: keys.collect(), uses: uses(false), settled_uses: uses(true) }
    }
}

/// The hashes that two sorted lists share.
pub fn shared<'a>(mut a: &'a [u64], mut b: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
    std::iter::from_fn(move || {
        loop {
            let (x, y) = (*a.first()?, *b.first()?);
            (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(y <= x)..]);
            if x == y {
                return Some(x);
            }
        }
    })
}
