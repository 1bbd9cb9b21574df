//! Pairs resources that were edited as well as renamed, by how much they agree.

use foldhash::HashSet;
use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use super::{Clue, EFFORT, Matcher, NEW, OLD, Pair};
use crate::analysis::renames::pool::{Traits, share_any, shared};
use crate::template::Resource;

/// The assignment takes cubic time.
const MOST_PAIRS: usize = 1_000_000;
const LEAST_SIMILARITY: usize = 65;

/// How good a pair is, and why.
struct Fit {
    weight: i32,
    clue: Clue,
}

impl Matcher<'_, '_> {
    /// One best assignment for each type. Says whether a new pair was found.
    pub(super) fn assign(&mut self) -> bool {
        let mut found = Vec::new();
        for (kind, sides) in self.open_by_type() {
            let effort = self.effort_of(&sides);
            if sides[OLD].len() * sides[NEW].len() > MOST_PAIRS || effort > EFFORT {
                self.too_many.insert(kind.into());
            } else {
                self.effort += effort;
                found.extend(self.best_pairs(&sides, &self.boilerplate(kind)));
            }
        }
        // Pairs that dependents back up go first, since they can settle the rest.
        if found.iter().any(|(_, clue)| *clue == Clue::Uses) {
            found.retain(|(_, clue)| *clue == Clue::Uses);
        }
        self.accept(found)
    }

    /// The values of each resource are read once for each resource on the other side.
    fn effort_of(&self, sides: &[Vec<usize>; 2]) -> usize {
        let [old_values, new_values] = [OLD, NEW].map(|side| {
            let traits = sides[side].iter().map(|&index| &self.traits[side][index]);
            traits.map(|traits| 1 + traits.values.len()).sum::<usize>()
        });
        (old_values * sides[NEW].len() + new_values * sides[OLD].len()) / 2
    }

    fn best_pairs(&self, sides: &[Vec<usize>; 2], boilerplate: &HashSet<u64>) -> Vec<(Pair, Clue)> {
        let grid = Grid::new(sides);
        let weights = Matrix::from_fn(grid.rows.len(), grid.columns.len(), |cell| {
            let fit = self.fit(grid.pair_at(cell), boilerplate);
            fit.map_or(0, |fit| fit.weight)
        });
        let (_, columns) = kuhn_munkres(&weights);
        let chosen = columns
            .into_iter()
            .enumerate()
            .map(|cell| grid.pair_at(cell));
        chosen
            .filter_map(|pair| Some((pair, self.fit(pair, boilerplate)?.clue)))
            .collect()
    }

    /// The values of this type's resources that stay. That two others share them says nothing.
    fn boilerplate(&self, kind: &str) -> HashSet<u64> {
        let [old, new] = &self.pools;
        let of_type = old.stack.all().filter(|resource| resource.kind == kind);
        let staying = of_type.filter(|resource| new.stack.has(&resource.id));
        staying.flat_map(|resource| old.values(resource)).collect()
    }

    /// `None` where the two are not alike enough.
    fn fit(&self, [old, new]: Pair, boilerplate: &HashSet<u64>) -> Option<Fit> {
        let before = self.pools[OLD].resources[old];
        let after = self.pools[NEW].resources[new];
        if !before.is_seen() || !after.is_seen() {
            let percent = strsim::sorensen_dice(stem(before), stem(after)) * 100.0;
            return (percent >= LEAST_SIMILARITY as f64).then_some(Fit {
                weight: percent as i32,
                clue: Clue::LogicalId,
            });
        }

        let a = &self.traits[OLD][old];
        let b = &self.traits[NEW][new];
        let agreement = Agreement::of(a, b);
        let is_used_alike = share_any(&a.settled_uses, &b.settled_uses);
        // An API path is little more than its name, and the look-alike methods that come and go
        // with it vouch for nothing.
        if is_used_alike
            && is_named_otherwise(a, b)
            && agreement.total <= 3
            && !self.pools[OLD].is_anchored(old)
        {
            return None;
        }

        let is_vouched_for = is_used_alike || before.id.local() == after.id.local();
        let percent = agreement.percent();
        let (clue, bonus) = if is_vouched_for && (percent >= 30 || agreement.total <= 2) {
            (Clue::Uses, 100_000)
        } else if agreement.is_telling(a, b, boilerplate) {
            (Clue::Similarity(percent), 0)
        } else {
            return None;
        };
        let tie_breaker = name_likeness(stem(before), stem(after));
        Some(Fit {
            weight: 1 + bonus + 100 * percent as i32 + tie_breaker,
            clue,
        })
    }
}

/// The two sides as the rows and columns of a matrix, which may have no more rows than columns.
struct Grid<'s> {
    rows: &'s [usize],
    columns: &'s [usize],
    rows_are_old: bool,
}

impl<'s> Grid<'s> {
    fn new([olds, news]: &'s [Vec<usize>; 2]) -> Self {
        if olds.len() <= news.len() {
            Self {
                rows: olds,
                columns: news,
                rows_are_old: true,
            }
        } else {
            Self {
                rows: news,
                columns: olds,
                rows_are_old: false,
            }
        }
    }

    fn pair_at(&self, (row, column): (usize, usize)) -> Pair {
        if self.rows_are_old {
            [self.rows[row], self.columns[column]]
        } else {
            [self.columns[column], self.rows[row]]
        }
    }
}

struct Agreement {
    agreeing: usize,
    total: usize,
}

impl Agreement {
    fn of(a: &Traits, b: &Traits) -> Self {
        Self {
            agreeing: shared(&a.values, &b.values).count(),
            total: a.values.len().max(b.values.len()),
        }
    }

    fn percent(&self) -> usize {
        (self.agreeing * 100).checked_div(self.total).unwrap_or(100)
    }

    /// Whether enough agrees, and most of what is not boilerplate does too.
    fn is_telling(&self, a: &Traits, b: &Traits, boilerplate: &HashSet<u64>) -> bool {
        match self.percent() {
            100 => true,
            ..LEAST_SIMILARITY => false,
            _ => {
                let common = shared(&a.values, &b.values)
                    .filter(|value| boilerplate.contains(value))
                    .count();
                (self.agreeing - common) * 2 > self.total - common
            }
        }
    }
}

fn is_named_otherwise(a: &Traits, b: &Traits) -> bool {
    !a.keys.is_empty() && !b.keys.is_empty() && !share_any(&a.keys, &b.keys)
}

/// A logical ID without the hash that the CDK appends.
fn stem(resource: &Resource) -> &str {
    const HASH_LENGTH: usize = 8;

    let id = resource.id.local();
    match id.split_at_checked(id.len().saturating_sub(HASH_LENGTH)) {
        Some((stem, end)) if !stem.is_empty() && end.bytes().all(is_hash_digit) => stem,
        _ => id,
    }
}

fn is_hash_digit(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'F')
}

/// How much of the start and the end two IDs share, up to 99.
fn name_likeness(a: &str, b: &str) -> i32 {
    let at_start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let at_end = a
        .bytes()
        .rev()
        .zip(b.bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    (at_start + at_end).min(99) as i32
}
