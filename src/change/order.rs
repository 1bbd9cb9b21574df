//! Dependency order, without recursion: a chain may be as long as the template.

use crate::words::OrderedSet;

pub struct DependencyOrder {
    /// Each item after those that it needs. Items on or behind a cycle come last.
    pub items: Vec<usize>,
    /// One cycle, or nothing.
    pub cycle: Vec<usize>,
}

impl DependencyOrder {
    /// Orders `0..needs.len()`.
    pub fn of(needs: &[Vec<usize>]) -> Self {
        let mut waiting: Vec<usize> = needs.iter().map(Vec::len).collect();
        let mut needed_by = vec![Vec::new(); needs.len()];
        for (item, needed) in needs.iter().enumerate() {
            needed.iter().for_each(|&other| needed_by[other].push(item));
        }

        let mut items: Vec<usize> = (0..needs.len())
            .filter(|&item| waiting[item] == 0)
            .collect();
        let mut next = 0;
        while let Some(&done) = items.get(next) {
            next += 1;
            for &item in &needed_by[done] {
                waiting[item] -= 1;
                if waiting[item] == 0 {
                    items.push(item);
                }
            }
        }

        items.extend((0..needs.len()).filter(|&item| waiting[item] > 0));
        let cycle = cycle_from(items.get(next).copied(), needs, &waiting);
        Self { items, cycle }
    }
}

/// Each item that still waits needs another that does, so following them must come round.
fn cycle_from(start: Option<usize>, needs: &[Vec<usize>], waiting: &[usize]) -> Vec<usize> {
    let mut trail = OrderedSet::default();
    let mut at = start;
    while let Some(item) = at {
        let (position, is_new) = trail.insert_full(item);
        if !is_new {
            return trail.into_iter().skip(position).collect();
        }
        at = needs[item]
            .iter()
            .copied()
            .find(|&other| waiting[other] > 0);
    }
    Vec::new()
}
