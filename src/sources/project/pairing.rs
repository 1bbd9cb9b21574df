//! Pairs the stacks of two versions of a project.

use super::Member;
use crate::change::{Comparison, Operation};
use crate::words::{OrderedMap, Result};

#[derive(Default)]
struct Namesakes<'a> {
    olds: Vec<Member<'a>>,
    news: Vec<Member<'a>>,
}

/// Pairs by name and place. A stack without a partner is created, or has lost its template.
pub fn paired<'a>(olds: Vec<Member<'a>>, news: Vec<Member<'a>>) -> Vec<Result<Comparison<'a>>> {
    let mut by_name: OrderedMap<String, Namesakes<'a>> = OrderedMap::default();
    for new in news {
        by_name.entry(new.name.clone()).or_default().news.push(new);
    }
    for old in olds {
        by_name.entry(old.name.clone()).or_default().olds.push(old);
    }

    let mut comparisons = Vec::new();
    for Namesakes { mut olds, news } in by_name.into_values() {
        for new in news {
            comparisons.push(creation_or_update(take_partner(&mut olds, &new), new));
        }
        comparisons.extend(olds.into_iter().map(without_template));
    }
    comparisons
}

fn take_partner<'a>(olds: &mut Vec<Member<'a>>, new: &Member<'_>) -> Option<Member<'a>> {
    let same = olds
        .iter()
        .position(|old| old.environment == new.environment);
    let beside = olds
        .iter()
        .position(|old| old.environment.may_be_beside(&new.environment));
    Some(olds.remove(same.or(beside)?))
}

fn creation_or_update<'a>(old: Option<Member<'a>>, new: Member<'a>) -> Result<Comparison<'a>> {
    let old = old.map(|old| old.side).transpose()?;
    Ok(Comparison::new(
        new.name,
        new.environment,
        old,
        Some(new.side?),
    ))
}

fn without_template(old: Member<'_>) -> Result<Comparison<'_>> {
    Ok(Comparison {
        without_new_side: Operation::Abandon,
        ..deletion(old)?
    })
}

pub fn deletion(old: Member<'_>) -> Result<Comparison<'_>> {
    Ok(Comparison::new(
        old.name,
        old.environment,
        Some(old.side?),
        None,
    ))
}
