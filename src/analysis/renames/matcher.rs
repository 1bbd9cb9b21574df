//! Pairs removed with added resources: first where the evidence singles out one partner, then by a best assignment.

use foldhash::HashSet;
use indexmap::IndexMap;
use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use super::traits::{Pool, Traits, digest, shared};
use crate::report::{Confidence, Rename};
use crate::template::Resource;

const OLD: usize = 0;
const NEW: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Key,
    Properties,
    PropertiesAndUses,
    ConstructPath,
    Uses,
    /// The percentage of values that agree.
    Similarity(usize),
    /// For resources whose properties cannot be seen.
    LogicalId,
}

pub struct Matcher<'a> {
    pools: [Pool<'a>; 2],
    traits: [Vec<Traits>; 2],
    pairs: Vec<([usize; 2], Evidence)>,
    unknowns: Vec<String>,
}

impl<'a> Matcher<'a> {
    pub fn new(old: Pool<'a>, new: Pool<'a>) -> Self {
        Self { pools: [old, new], traits: Default::default(), pairs: Vec::new(), unknowns: Vec::new() }
    }

    pub fn run(mut self) -> (Vec<Rename>, Vec<String>) {
        if self.pools.iter().any(|pool| pool.resources.is_empty()) {
            return Default::default();
        }
        self.traits =
            [OLD, NEW].map(|side| self.pools[side].open().map(|index| self.pools[side].traits(index)).collect());
        // Each pair makes references read the same, which can single out the next one.
        let singling_out = [Evidence::Key, Evidence::Properties, Evidence::PropertiesAndUses, Evidence::ConstructPath];
        while singling_out.iter().any(|&evidence| self.accept(self.unique(evidence))) || self.assign() {}
        self.pairs.sort_unstable_by_key(|([old, _], _)| *old);
        (self.pairs.iter().filter_map(|&(pair, evidence)| self.rename(pair, evidence)).collect(), self.unknowns)
    }

    fn accept(&mut self, found: Vec<([usize; 2], Evidence)>) -> bool {
        let (before, mut touched) = (self.pairs.len(), [HashSet::default(), HashSet::default()]);
        for (pair, evidence) in found {
            if [OLD, NEW].iter().all(|&side| !self.pools[side].is_paired[pair[side]]) {
                for side in [OLD, NEW] {
                    self.pools[side].pair(pair[side], self.pairs.len());
                    touched[side].extend(self.pools[side].neighbors(pair[side]));
                }
                self.pairs.push((pair, evidence));
            }
        }
        for (side, pool) in self.pools.iter().enumerate() {
            for index in pool.open().filter(|&index| touched[side].contains(pool.resources[index].id.as_str())) {
                self.traits[side][index] = pool.traits(index);
            }
        }
        self.pairs.len() > before
    }

    /// The pairs in which exactly one resource on each side has some mark.
    fn unique(&self, evidence: Evidence) -> Vec<([usize; 2], Evidence)> {
        let mut by_mark: IndexMap<u64, [Vec<usize>; 2], foldhash::fast::RandomState> = IndexMap::default();
        for (side, pool) in self.pools.iter().enumerate() {
            for index in pool.open().filter(|&index| pool.resources[index].is_seen()) {
                let (resource, traits) = (pool.resources[index], &self.traits[side][index]);
                let marks = match evidence {
                    Evidence::Key => traits.keys.clone(),
                    Evidence::Properties => vec![digest(&traits.values)],
                    Evidence::PropertiesAndUses => vec![digest((&traits.values, &traits.uses))],
                    _ => resource.construct_path().map(digest).into_iter().collect(),
                };
                marks
                    .iter()
                    .for_each(|mark| by_mark.entry(digest((&resource.kind, mark))).or_default()[side].push(index));
            }
        }
        let pair = |[olds, news]: &[Vec<usize>; 2]| (olds.len() == 1 && news.len() == 1).then(|| [olds[0], news[0]]);
        // Equal properties yield to a reference that points at another partner.
        let is_uncontested = |&[old, new]: &[usize; 2]| {
            let (old, new) = (&self.traits[OLD][old].settled_uses, &self.traits[NEW][new].settled_uses);
            evidence != Evidence::Properties || old.is_empty() && new.is_empty() || shared(old, new).next().is_some()
        };
        by_mark.values().filter_map(pair).filter(is_uncontested).map(|pair| (pair, evidence)).collect()
    }

    /// One best assignment for each type. Pairs that dependents back up go first, since they can settle the rest.
    fn assign(&mut self) -> bool {
        const MOST_PAIRS: usize = 1_000_000;
        let mut by_kind: IndexMap<&str, [Vec<usize>; 2]> = IndexMap::new();
        for (side, pool) in self.pools.iter().enumerate() {
            pool.open().for_each(|index| by_kind.entry(&pool.resources[index].kind).or_default()[side].push(index));
        }
        let mut found = Vec::new();
        for (kind, sides) in by_kind.iter().filter(|(_, [olds, news])| !olds.is_empty() && !news.is_empty()) {
            if sides[OLD].len() * sides[NEW].len() > MOST_PAIRS {
                self.unknowns
                    .push(format!("too many {kind} resources come and go to look for renames with edits among them"));
                continue;
            }
            let boilerplate = self.boilerplate(kind);
            // The algorithm wants no more rows than columns.
            let rows = usize::from(sides[OLD].len() > sides[NEW].len());
            let pair_at = |row: usize, column: usize| {
                if rows == OLD { [sides[OLD][row], sides[NEW][column]] } else { [sides[OLD][column], sides[NEW][row]] }
            };
            let weight = |(row, column)| self.weigh(pair_at(row, column), &boilerplate).map_or(0, |(weight, _)| weight);
            let (_, columns) = kuhn_munkres(&Matrix::from_fn(sides[rows].len(), sides[1 - rows].len(), weight));
            let chosen = columns.into_iter().enumerate().map(|(row, column)| pair_at(row, column));
            found.extend(chosen.filter_map(|pair| Some((pair, self.weigh(pair, &boilerplate)?.1))));
        }
        if found.iter().any(|(_, evidence)| *evidence == Evidence::Uses) {
            found.retain(|(_, evidence)| *evidence == Evidence::Uses);
        }
        self.accept(found)
    }

    /// The values of this type's resources that stay. That two others share them says nothing.
    fn boilerplate(&self, kind: &str) -> HashSet<u64> {
        let [old, new] = &self.pools;
        let staying = old
            .stack
            .resources
            .values()
            .filter(|resource| resource.kind == kind && new.stack.resources.contains_key(&resource.id));
        staying.flat_map(|resource| old.values(resource)).collect()
    }

    fn weigh(&self, [old, new]: [usize; 2], boilerplate: &HashSet<u64>) -> Option<(i32, Evidence)> {
        let (before, after) = (self.pools[OLD].resources[old], self.pools[NEW].resources[new]);
        if !before.is_seen() || !after.is_seen() {
            let likeness = strsim::sorensen_dice(stem(before), stem(after));
            return (likeness >= 0.65).then_some(((likeness * 100.0) as i32, Evidence::LogicalId));
        }
        let (a, b) = (&self.traits[OLD][old], &self.traits[NEW][new]);
        let (total, agreeing) = (a.values.len().max(b.values.len()), shared(&a.values, &b.values).count());
        let percent = (agreeing * 100).checked_div(total).unwrap_or(100);
        let is_used_alike = shared(&a.settled_uses, &b.settled_uses).next().is_some();
        let is_similar = || {
            let common = if boilerplate.is_empty() {
                0
            } else {
                shared(&a.values, &b.values).filter(|value| boilerplate.contains(value)).count()
            };
            percent == 100 || percent >= 65 && (agreeing - common) * 2 > total - common
        };
        let has_one_id = before.local_id() == after.local_id();
        // An API path is little more than its name, and look-alike methods that come and go with it vouch for nothing.
        let is_named_otherwise =
            !a.keys.is_empty() && !b.keys.is_empty() && !a.keys.iter().any(|key| b.keys.contains(key));
        if is_used_alike && is_named_otherwise && total <= 3 && !self.pools[OLD].is_anchored(old) {
            return None;
        }
        let evidence = match (is_used_alike || has_one_id) && (percent >= 30 || total <= 2) {
            true => Evidence::Uses,
            false => is_similar().then_some(Evidence::Similarity(percent))?,
        };
        Some((
            1 + 100_000 * i32::from(evidence == Evidence::Uses)
                + 100 * percent as i32
                + name_likeness(stem(before), stem(after)),
            evidence,
        ))
    }

    fn rename(&self, [old, new]: [usize; 2], evidence: Evidence) -> Option<Rename> {
        let [olds, news] = &self.pools;
        let (before, after) = (olds.resources[old], news.resources[new]);
        let values = olds.values(before);
        let is_identical = values == news.values(after);
        let (old_holders, new_holders): (HashSet<_>, _) = (olds.holders(old).into_iter().collect(), news.holders(new));
        let shares_a_holder = new_holders.iter().any(|holder| old_holders.contains(holder));
        let serves_others = !shares_a_holder && !old_holders.is_empty() && !new_holders.is_empty();
        let has_twin = || {
            [(OLD, old), (NEW, new)].iter().any(|&(side, own)| {
                let is_twin = |other: usize| {
                    other != own
                        && self.pools[side].resources[other].kind == before.kind
                        && self.traits[side][other].values == self.traits[side][own].values
                };
                (0..self.traits[side].len()).any(is_twin)
            })
        };
        let (confidence, evidence) = match evidence {
            // Two roles with the same boilerplate, each for its own function, are not one role.
            Evidence::Properties | Evidence::PropertiesAndUses | Evidence::Similarity(_) if serves_others => {
                return None;
            }
            // The same method on another path, or the same policy for another role.
            Evidence::Properties | Evidence::PropertiesAndUses
                if olds.belongs_to_unpaired(old) && news.belongs_to_unpaired(new) && !olds.is_anchored(old) =>
            {
                return None;
            }
            Evidence::LogicalId => {
                (Confidence::Possible, "the same type and a similar ID; the reply shows no properties".to_owned())
            }
            Evidence::Properties | Evidence::Similarity(_) if values.is_empty() && !shares_a_holder => {
                (Confidence::Possible, "the same type, and no properties".into())
            }
            Evidence::Similarity(_) if is_identical && has_twin() => {
                (Confidence::Possible, "identical properties, which others share".into())
            }
            Evidence::Similarity(percent) if !is_identical => (
                if percent >= 80 { Confidence::Likely } else { Confidence::Possible },
                format!("{percent}% of their values agree"),
            ),
            _ if is_identical => (
                Confidence::Certain,
                format!("identical properties{}", if shares_a_holder { " and the same dependents" } else { "" }),
            ),
            Evidence::Key => (Confidence::Certain, "the same name or key".into()),
            Evidence::ConstructPath => (Confidence::Certain, "the same construct path".into()),
            Evidence::Uses if before.local_id() == after.local_id() => {
                (Confidence::Likely, "the same logical ID in another stack".into())
            }
            Evidence::Uses => (Confidence::Likely, "the same dependents".into()),
            _ => (Confidence::Likely, "the same properties, but for references".into()),
        };
        Some(Rename { from: before.id.to_string(), to: after.id.to_string(), to_stack: None, confidence, evidence })
    }
}

/// A logical ID without the hash that the CDK appends.
fn stem(resource: &Resource) -> &str {
    let id = resource.local_id();
    let is_hash = |end: &str| end.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    id.split_at_checked(id.len().saturating_sub(8))
        .filter(|(stem, end)| !stem.is_empty() && is_hash(end))
        .map_or(id, |(stem, _)| stem)
}

/// Breaks ties: how much of the start and the end two IDs share.
fn name_likeness(a: &str, b: &str) -> i32 {
    let same = |(a, b): &(u8, u8)| a == b;
    let count = a.bytes().zip(b.bytes()).take_while(same).count()
        + a.bytes().rev().zip(b.bytes().rev()).take_while(same).count();
    count.min(99) as i32
}
