//! Once all pairs are known: which of them are renames, and on what evidence.

use foldhash::{HashMap, HashSet};

use super::{Clue, Matcher, NEW, OLD, Pair};
use crate::analysis::renames::pool::digest;
use crate::analysis::renames::{Evidence, Pairing};

/// How the resources that refer to the two compare.
#[derive(PartialEq)]
enum Holders {
    Shared,
    /// Each has some, and none of them is the other's.
    Apart,
    Missing,
}

impl<'a> Matcher<'a, '_> {
    pub(super) fn judged(mut self) -> Vec<Pairing<'a>> {
        self.pairs.sort_unstable_by_key(|(pair, _)| pair[OLD]);
        let twins = [OLD, NEW].map(|side| self.twins(side));

        let mut pairings = Vec::new();
        for &(pair @ [old, new], clue) in &self.pairs {
            let has_twin = twins[OLD].contains(&old) || twins[NEW].contains(&new);
            if let Some(evidence) = self.evidence(pair, clue, has_twin) {
                pairings.push(Pairing {
                    old: self.pools[OLD].resources[old],
                    new: self.pools[NEW].resources[new],
                    to_stack: None,
                    evidence,
                });
            }
        }
        pairings
    }

    /// The resources of one side that have the type and the values of another.
    fn twins(&self, side: usize) -> HashSet<usize> {
        let mut alike: HashMap<u64, Vec<usize>> = HashMap::default();
        for (index, resource) in self.pools[side].resources.iter().enumerate() {
            let looks = digest((&resource.kind, &self.traits[side][index].values));
            alike.entry(looks).or_default().push(index);
        }
        alike
            .into_values()
            .filter(|group| group.len() > 1)
            .flatten()
            .collect()
    }

    /// `None` for two that only look alike.
    fn evidence(&self, pair @ [old, new]: Pair, clue: Clue, has_twin: bool) -> Option<Evidence> {
        let [olds, news] = &self.pools;
        let holders = self.holders(pair);
        let rests_on_equality = matches!(clue, Clue::Properties | Clue::PropertiesAndUses);
        let rests_on_looks = rests_on_equality || matches!(clue, Clue::Similarity(_));
        // Two roles with the same boilerplate, each for its own function, are not one role.
        if rests_on_looks && holders == Holders::Apart {
            return None;
        }
        // Nor are the same method on another path, or the same policy for another role.
        if rests_on_equality
            && olds.belongs_to_unpaired(old)
            && news.belongs_to_unpaired(new)
            && !olds.is_anchored(old)
        {
            return None;
        }

        let before = olds.resources[old];
        let after = news.resources[new];
        let values = olds.values(before);
        let is_identical = values == news.values(after);
        let has_nothing_to_go_by = values.is_empty() && holders != Holders::Shared;
        Some(match clue {
            Clue::LogicalId => Evidence::SimilarId,
            Clue::Properties | Clue::Similarity(_) if has_nothing_to_go_by => {
                Evidence::NoProperties
            }
            Clue::Similarity(_) if is_identical && has_twin => Evidence::IdenticalToOthers,
            _ if is_identical && holders == Holders::Shared => Evidence::IdenticalWithDependents,
            _ if is_identical => Evidence::Identical,
            Clue::Similarity(percent) => Evidence::Similar(percent),
            Clue::Key => Evidence::SameKey,
            Clue::ConstructPath => Evidence::SameConstructPath,
            Clue::Uses if before.id.local() == after.id.local() => Evidence::SameIdInOtherStack,
            Clue::Uses => Evidence::SameDependents,
            Clue::Properties | Clue::PropertiesAndUses => Evidence::SameButForReferences,
        })
    }

    fn holders(&self, [old, new]: Pair) -> Holders {
        let before: HashSet<_> = self.pools[OLD].holders(old).collect();
        let after: Vec<_> = self.pools[NEW].holders(new).collect();
        if after
            .iter()
            .any(|holder| holder.is_some() && before.contains(holder))
        {
            Holders::Shared
        } else if before.is_empty() || after.is_empty() {
            Holders::Missing
        } else {
            Holders::Apart
        }
    }
}
