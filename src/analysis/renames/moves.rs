//! Pairs what leaves one stack with what joins another.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::matcher::Matcher;
use super::pool::{Pool, digest};
use super::{Pairing, unpaired};
use crate::analysis::Linked;
use crate::template::Resource;
use crate::words::{Confidence, Impact, OrderedSet};

/// A mark that more stacks share singles out none. Trying them all would take quadratic time.
const MOST_CANDIDATES: usize = 16;

/// For each stack, the resources that leave it for another.
pub fn moves_between<'a>(stacks: &[Linked<'a>]) -> Vec<Vec<Pairing<'a>>> {
    if stacks.len() < 2 {
        return vec![Vec::new(); stacks.len()];
    }
    let mut joined_by_mark: HashMap<u64, OrderedSet<usize>> = HashMap::default();
    let joining: Vec<_> = stacks
        .iter()
        .map(|stack| unpaired(stack.update, Impact::Add, &stack.renames))
        .collect();
    for (position, stack) in stacks.iter().enumerate() {
        for mark in marks(&stack.joining_pool(joining[position].clone())) {
            joined_by_mark.entry(mark).or_default().insert(position);
        }
    }

    let mut taken = HashSet::default();
    let mut all_moves = Vec::new();
    for (from, source) in stacks.iter().enumerate() {
        let mut leaving = unpaired(source.update, Impact::Remove, &source.renames);
        let mut moves = Vec::new();
        for to in candidates(&source.leaving_pool(leaving.clone()), &joined_by_mark) {
            let target = &stacks[to];
            if from == to
                || !source
                    .update
                    .environment()
                    .may_be_beside(target.update.environment())
            {
                continue;
            }
            let (pairings, _) = Matcher::pair(
                source.leaving_pool(leaving.clone()),
                target.joining_pool(joining[to].clone()),
            );
            let mut moved = HashSet::default();
            for pairing in pairings {
                // Between stacks there are no shared dependents to back a resemblance up.
                if pairing.evidence.confidence() > Confidence::Possible
                    && taken.insert((to, &pairing.new.id))
                {
                    moved.insert(&pairing.old.id);
                    moves.push(Pairing {
                        to_stack: Some(target.update.name()),
                        ..pairing
                    });
                }
            }
            leaving.retain(|resource| !moved.contains(&resource.id));
        }
        all_moves.push(moves);
    }
    all_moves
}

impl<'a> Linked<'a> {
    fn leaving_pool(&self, resources: Vec<&'a Resource>) -> Pool<'a, '_> {
        Pool::new(resources, self.update.old_stack(), &self.old_users)
    }

    fn joining_pool(&self, resources: Vec<&'a Resource>) -> Pool<'a, '_> {
        Pool::new(resources, self.update.new_stack(), &self.new_users)
    }
}

/// The stacks that gain something like what is in the pool.
fn candidates(
    leaving: &Pool<'_, '_>,
    joined_by_mark: &HashMap<u64, OrderedSet<usize>>,
) -> BTreeSet<usize> {
    if joined_by_mark.is_empty() {
        return BTreeSet::new();
    }
    let sharing = marks(leaving)
        .into_iter()
        .filter_map(|mark| joined_by_mark.get(&mark));
    sharing
        .filter(|stacks| stacks.len() <= MOST_CANDIDATES)
        .flatten()
        .copied()
        .collect()
}

/// What each resource could be recognized by in another stack, from its type to its values.
fn marks(pool: &Pool<'_, '_>) -> Vec<u64> {
    let mut marks = Vec::new();
    for (index, resource) in pool.resources.iter().enumerate() {
        let traits = pool.traits(index);
        let own = [0, digest(resource.id.local()), digest(&traits.values)];
        let own = own.into_iter().chain(traits.keys);
        marks.extend(own.map(|mark| digest((&resource.kind, mark))));
    }
    marks
}
