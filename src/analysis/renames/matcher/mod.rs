//! Pairs removed with added resources: first where a mark singles out one partner, then by a best
//! assignment.

mod assignment;
mod judgment;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Pairing;
use super::pool::{Pool, Traits, digest, share_any};
use crate::change::{Doubt, Reason};
use crate::words::{OrderedMap, OrderedSet};

const OLD: usize = 0;
const NEW: usize = 1;

/// How many hashes may be read in all. A chain of look-alikes takes a round for each link, so
/// without a bound the time would be quadratic. Stacks that AWS takes stay well below it.
const EFFORT: usize = 50_000_000;

/// A position in each pool.
type Pair = [usize; 2];

/// How a pair was found.
#[derive(Clone, Copy, PartialEq)]
enum Clue {
    Key,
    Properties,
    PropertiesAndUses,
    ConstructPath,
    Uses,
    /// The percentage of values that agree.
    Similarity(usize),
    LogicalId,
}

pub struct Matcher<'a, 'g> {
    pools: [Pool<'a, 'g>; 2],
    traits: [Vec<Traits>; 2],
    pairs: Vec<(Pair, Clue)>,
    effort: usize,
    /// The types that were not searched to the end.
    too_many: OrderedSet<SmolStr>,
}

impl<'a, 'g> Matcher<'a, 'g> {
    pub fn pair(old: Pool<'a, 'g>, new: Pool<'a, 'g>) -> (Vec<Pairing<'a>>, Vec<Doubt>) {
        if old.resources.is_empty() || new.resources.is_empty() {
            return Default::default();
        }
        let pools = [old, new];
        let traits = pools
            .each_ref()
            .map(|pool| pool.open().map(|index| pool.traits(index)).collect());
        let mut matcher = Self {
            pools,
            traits,
            pairs: Vec::new(),
            effort: 0,
            too_many: OrderedSet::default(),
        };

        // Each pair makes references read the same, which can single out the next one.
        while matcher.effort < EFFORT && (matcher.single_out() || matcher.assign()) {}
        if matcher.effort >= EFFORT {
            let kinds = matcher.open_by_type().into_keys().map(SmolStr::from);
            matcher.too_many.extend(kinds);
        }

        let reasons = matcher
            .too_many
            .iter()
            .cloned()
            .map(|kind| Reason::TooManyToPair { kind });
        let doubts = reasons.map(Doubt::of_stack).collect();
        (matcher.judged(), doubts)
    }

    /// Whether a new pair was found.
    fn single_out(&mut self) -> bool {
        // A look at each open resource costs about as much as reading this many hashes.
        const EFFORT_OF_A_MARK: usize = 10;

        let clues = [
            Clue::Key,
            Clue::Properties,
            Clue::PropertiesAndUses,
            Clue::ConstructPath,
        ];
        clues.into_iter().any(|clue| {
            self.effort += EFFORT_OF_A_MARK * (self.traits[OLD].len() + self.traits[NEW].len());
            self.accept(self.singled_out_by(clue))
        })
    }

    /// Takes the pairs whose resources are still free, and says whether there was one.
    fn accept(&mut self, found: Vec<(Pair, Clue)>) -> bool {
        let known = self.pairs.len();
        let mut touched: [HashSet<usize>; 2] = Default::default();
        for (pair, clue) in found {
            if self.pools[OLD].is_open(pair[OLD]) && self.pools[NEW].is_open(pair[NEW]) {
                for side in [OLD, NEW] {
                    self.pools[side].pair(pair[side], self.pairs.len());
                    touched[side].extend(self.pools[side].neighbors(pair[side]));
                }
                self.pairs.push((pair, clue));
            }
        }
        for (side, pool) in self.pools.iter().enumerate() {
            for &index in touched[side].iter().filter(|&&index| pool.is_open(index)) {
                let traits = pool.traits(index);
                self.effort += traits.values.len() + traits.uses.len();
                self.traits[side][index] = traits;
            }
        }
        self.pairs.len() > known
    }

    /// The pairs in which exactly one resource on each side has some mark.
    fn singled_out_by(&self, clue: Clue) -> Vec<(Pair, Clue)> {
        let mut by_mark: OrderedMap<u64, [Bearers; 2]> = OrderedMap::default();
        for (side, pool) in self.pools.iter().enumerate() {
            for index in pool.open().filter(|&index| pool.resources[index].is_seen()) {
                for mark in self.marks(side, index, clue) {
                    let mark = digest((&pool.resources[index].kind, mark));
                    by_mark.entry(mark).or_default()[side].add(index);
                }
            }
        }
        let pairs = by_mark.into_values().filter_map(|bearers| match bearers {
            [Bearers::One(old), Bearers::One(new)] => Some([old, new]),
            _ => None,
        });
        let uncontested =
            pairs.filter(|&pair| clue != Clue::Properties || !self.is_contested(pair));
        uncontested.map(|pair| (pair, clue)).collect()
    }

    fn marks(&self, side: usize, index: usize, clue: Clue) -> Vec<u64> {
        let traits = &self.traits[side][index];
        match clue {
            Clue::Key => traits.keys.clone(),
            Clue::Properties => vec![digest(&traits.values)],
            Clue::PropertiesAndUses => vec![digest((&traits.values, &traits.uses))],
            _ => Vec::from_iter(
                self.pools[side].resources[index]
                    .construct_path()
                    .map(digest),
            ),
        }
    }

    /// Equal properties yield to a reference that points at another partner.
    fn is_contested(&self, [old, new]: Pair) -> bool {
        let old = &self.traits[OLD][old].settled_uses;
        let new = &self.traits[NEW][new].settled_uses;
        !(old.is_empty() && new.is_empty() || share_any(old, new))
    }

    /// The open resources of each type that has some on both sides.
    fn open_by_type(&self) -> OrderedMap<&'a str, [Vec<usize>; 2]> {
        let mut by_type: OrderedMap<&str, [Vec<usize>; 2]> = OrderedMap::default();
        for (side, pool) in self.pools.iter().enumerate() {
            for index in pool.open() {
                by_type.entry(&pool.resources[index].kind).or_default()[side].push(index);
            }
        }
        by_type.retain(|_, [olds, news]| !olds.is_empty() && !news.is_empty());
        by_type
    }
}

/// The resources of one side that have a mark.
#[derive(Default)]
enum Bearers {
    #[default]
    None,
    One(usize),
    Several,
}

impl Bearers {
    fn add(&mut self, index: usize) {
        *self = if matches!(self, Self::None) {
            Self::One(index)
        } else {
            Self::Several
        };
    }
}
