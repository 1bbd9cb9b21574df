//! Dependency order, without recursion: a chain may be as long as the template.

/// Orders `0..needs.len()` so that each item comes after those that it needs. Items on or behind a cycle come last.
///
/// Also returns one cycle, which is empty if there is none.
pub fn dependency_order(needs: &[Vec<usize>]) -> (Vec<usize>, Vec<usize>) {
    let mut waiting: Vec<usize> = needs.iter().map(Vec::len).collect();
    let mut needed_by = vec![Vec::new(); needs.len()];
    for (item, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|&other| needed_by[other].push(item));
    }
    let mut order: Vec<usize> = (0..needs.len()).filter(|&item| waiting[item] == 0).collect();
    let mut next = 0;
    while let Some(&done) = order.get(next) {
        next += 1;
        for &item in &needed_by[done] {
            waiting[item] -= 1;
            if waiting[item] == 0 {
                order.push(item);
            }
        }
    }
    order.extend((0..needs.len()).filter(|&item| waiting[item] > 0));
    let mut trail = indexmap::IndexSet::new();
    let mut at = order.get(next).copied();
    while let Some(item) = at {
        if let (start, false) = trail.insert_full(item) {
            return (order, trail.into_iter().skip(start).collect());
        }
        at = needs[item].iter().copied().find(|&other| waiting[other] > 0);
    }
    (order, Vec::new())
}
