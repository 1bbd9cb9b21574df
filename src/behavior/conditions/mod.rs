//! Decides a row's conditions, as far as the values are known.

mod items;
mod others;
mod scalars;
#[cfg(test)]
mod tests;

pub use items::kept_items;
pub use scalars::is_set;

use super::overlay::{Condition, Counterpart, Course, PairedItems, Presence, Test, ValueTest};
use super::situation::{Moment, Neighbors, Situation};
use crate::value::Hole;
use crate::value::{PropertyPath, Value};
use crate::words::Truth;
use crate::words::text::cut_last;
use items::ItemPairs;

impl Situation<'_> {
    /// Whether all of a row's conditions hold. They read `path` unless they name another.
    pub fn meets(&self, when: &[Condition], path: &str) -> Truth {
        Question {
            situation: *self,
            path,
            default: Value::absent(),
        }
        .all(when)
    }
}

impl Condition {
    /// Whether it only asks that the row's own value changes, spelling out a default aside.
    pub fn is_any_change(&self) -> bool {
        self.at.is_none() && matches!(self.test, Test::Value(ValueTest::Changes))
    }

    /// Whether it asks what else is edited in the same update.
    pub fn counts_edits(&self) -> bool {
        match &self.test {
            Test::All(inner) | Test::Any(inner) => inner.iter().any(Self::counts_edits),
            Test::Not(inner) => matches!(inner.test, Test::Value(ValueTest::ChangesAlone)),
            Test::PathsChange(_) => true,
            Test::Value(ValueTest::Changes) => self.at.is_some(),
            _ => false,
        }
    }
}

/// A situation, and the value in it that is being asked about.
#[derive(Clone, Copy)]
struct Question<'a> {
    situation: Situation<'a>,
    path: &'a str,
    default: &'a Value,
}

impl<'a> Question<'a> {
    fn all(&self, when: &[Condition]) -> Truth {
        Truth::all(when.iter().map(|condition| self.one(condition)))
    }

    fn one(&self, condition: &Condition) -> Truth {
        let own_default = condition.default.as_ref().map(Value::text);
        let (path, inherited) = match &condition.at {
            Some(path) => (path.as_str(), Value::absent()),
            None => (self.path, self.default),
        };
        if self.situation.leads_outside(path) {
            return Truth::No;
        }
        let default = own_default.as_ref().unwrap_or(inherited);
        Question {
            situation: self.situation,
            path,
            default,
        }
        .test(&condition.test)
    }

    fn test(&self, test: &Test) -> Truth {
        let old = || self.olds()[0];
        let new = || self.news()[0];
        match test {
            Test::All(when) => self.all(when),
            Test::Any(options) => Truth::any(options.iter().map(|option| self.one(option))),
            Test::Not(condition) => !self.one(condition),

            Test::Was(_) if self.is_below_hole(Situation::old_values) => Truth::Maybe,
            Test::Is(_) if self.is_below_hole(Situation::new_values) => Truth::Maybe,
            Test::Was(presence) => has_presence(&self.olds(), *presence),
            Test::Is(presence) => has_presence(&self.news(), *presence),
            Test::From(patterns) => self.matches(&self.olds(), patterns),
            Test::To(patterns) => self.matches(&self.news(), patterns),
            Test::Value(ValueTest::Changes) => self.changes(),
            Test::Value(ValueTest::ChangesAlone) => self.changes_alone(),
            Test::Value(ValueTest::IsRespelled) => scalars::is_respelled(old(), new()),
            Test::Value(ValueTest::IsComputed) => {
                (new().is_hole() && !new().is(&Hole::NotShown)).into()
            }
            Test::Number(test) => scalars::numbers(test, old(), new()),
            Test::Version(test) => scalars::versions(*test, old(), new()),
            Test::Pattern(pattern) => scalars::has_match(&self.news(), pattern),
            Test::Key(_) if new().is_hole() => Truth::Maybe,
            Test::Key(pattern) => scalars::has_key(new(), pattern).into(),
            Test::Size(test) => scalars::sizes(*test, new()),
            Test::Compared(counterpart) => self.compared(counterpart),
            Test::Attribute(names) => {
                let read = new()
                    .as_reference()
                    .map(|own| own.attribute.as_deref().unwrap_or("Ref"));
                read.is_some_and(|read| names.iter().any(|name| name == read))
                    .into()
            }
            Test::Value(ValueTest::LosesKey) if new().is_hole() => Truth::Maybe,
            Test::Value(ValueTest::LosesKey) => {
                let (mut keys, new) = (old().entries().iter().map(|(key, _)| key), new());
                keys.any(|key| !new.get(key).is_present()).into()
            }
            Test::Region(regions) => {
                let region = self.situation.neighbors.and_then(Neighbors::region);
                region.map_or(Truth::Maybe, |own| {
                    regions.iter().any(|region| region == own).into()
                })
            }
            Test::Value(ValueTest::IsParameter) => {
                let mut origins = new().origins().iter();
                origins.any(|origin| origin.as_parameter().is_some()).into()
            }
            Test::Value(ValueTest::Repeats) => scalars::repeats(&self.news()).into(),
            Test::PathsChange(at_least) => self.paths_change(*at_least),

            Test::SomeItem(when) => self.some_item(new(), when),
            Test::SomeOldItem(when) => self.some_item(old(), when),
            Test::AddedItem(paired) => self.some_pair(paired, |pairing| pairing.added),
            Test::RemovedItem(paired) => self.some_pair(paired, |pairing| pairing.removed),
            Test::KeptItem(paired) => self.some_pair(paired, |pairing| pairing.kept),
            Test::ItemsComeOrGo { key, at_least } => match self.pairing(key) {
                Some(pairing) => (pairing.added.len() + pairing.removed.len() >= *at_least).into(),
                None => Truth::Maybe,
            },

            Test::Resource(course) => self.takes_course(*course),
            Test::Target(wanted) => self.target(
                if self.situation.resource.new.is_some() {
                    new()
                } else {
                    old()
                },
                wanted,
            ),
            Test::OldTarget(wanted) => self.target(old(), wanted),
            Test::User(users) => self.some_user(users, self.situation.moment),
            Test::OldUser(users) => self.some_user(users, Moment::Before),
            Test::Other(wanted) => self.some_other(wanted),
            Test::Races(users) => self.races(users),

            Test::Lacks(permit) => self.lacks(permit).into(),
            Test::Loses(permit) => (self.lacks(permit) && self.had(permit)).into(),
        }
    }

    /// That a hole is set says nothing of the fields inside it.
    fn is_below_hole(&self, values: fn(&Situation<'a>, &str) -> Vec<&'a Value>) -> bool {
        let above = cut_last(self.path, b'/').filter(|(_, last)| *last != "*");
        above.is_some_and(|(above, _)| {
            values(&self.situation, above)
                .iter()
                .any(|own| own.is_hole())
        })
    }

    /// Never empty.
    fn olds(&self) -> Vec<&'a Value> {
        self.or_default(self.situation.old_values(self.path))
    }

    fn news(&self) -> Vec<&'a Value> {
        self.or_default(self.situation.new_values(self.path))
    }

    fn or_default(&self, values: Vec<&'a Value>) -> Vec<&'a Value> {
        if values.is_empty() {
            vec![self.default]
        } else {
            values
        }
    }

    fn matches(&self, values: &[&Value], patterns: &[String]) -> Truth {
        let region = self.situation.neighbors.and_then(Neighbors::region);
        Truth::any(
            values
                .iter()
                .map(|value| scalars::matches(value, patterns, region)),
        )
    }

    fn changes(&self) -> Truth {
        if !self.situation.is_seen() {
            return Truth::Maybe;
        }
        let news = self.news();
        Truth::from(self.olds() != news).max(self.is_renewed(&news))
    }

    fn is_renewed(&self, values: &[&Value]) -> Truth {
        match (self.situation.neighbors, self.situation.moment) {
            (Some(neighbors), Moment::After) => {
                Truth::any(values.iter().map(|value| neighbors.renews(value)))
            }
            _ => Truth::No,
        }
    }

    fn paths_change(&self, at_least: usize) -> Truth {
        let paths = self.situation.row_paths.iter();
        let mut answers: Vec<_> = paths
            .map(|path| Question { path, ..*self }.changes())
            .collect();
        answers.sort_unstable_by(|a, b| b.cmp(a));
        let deciding = answers.get(at_least.saturating_sub(1));
        deciding.copied().unwrap_or(Truth::No)
    }

    fn compared(&self, counterpart: &Counterpart) -> Truth {
        let paths = counterpart.with.split('|');
        if paths.clone().any(|path| self.situation.leads_outside(path)) {
            return Truth::No;
        }
        let default = counterpart
            .default
            .as_ref()
            .map(Value::text)
            .unwrap_or_default();
        let values = paths.flat_map(|path| match path.strip_prefix("old:") {
            Some(path) => self.situation.old_values(path),
            None => self.situation.new_values(path),
        });
        let mut others: Vec<_> = values.collect();
        if others.is_empty() {
            others.push(&default);
        }
        Truth::any(
            self.news()
                .iter()
                .map(|new| scalars::stands(new, counterpart, &others)),
        )
    }

    fn takes_course(&self, course: Course) -> Truth {
        let resource = self.situation.resource;
        let is_on_both_sides = Truth::from(resource.old.is_some() && resource.new.is_some());
        let stays = is_on_both_sides.and(!resource.is_replaced);
        match course {
            Course::Added => resource.old.is_none().into(),
            Course::Removed => resource.new.is_none().into(),
            Course::Replaced => is_on_both_sides.and(resource.is_replaced),
            Course::Stays => stays,
            Course::Edited => stays.and(Question { path: "/", ..*self }.changes()),
        }
    }

    fn changes_alone(&self) -> Truth {
        let Situation {
            resource,
            row_paths,
            ..
        } = self.situation;
        let (Some(old), Some(new)) = (resource.old, resource.new) else {
            return Truth::No;
        };
        if !new.is_seen() {
            return Truth::Maybe;
        }
        let own: Vec<_> = row_paths
            .iter()
            .map(|path| PropertyPath::property_of(path))
            .collect();
        let names = old.properties.keys_with(new.properties);
        let mut others = names.filter(|name| *name != "Tags" && !own.contains(&name.as_str()));
        others
            .all(|name| old.properties.get(name) == new.properties.get(name))
            .into()
    }

    fn some_item(&self, list: &'a Value, when: &[Condition]) -> Truth {
        if list.is_hole() {
            return Truth::Maybe;
        }
        let inside_each = list
            .items()
            .iter()
            .map(|item| self.situation.inside([item, item]));
        Truth::any(inside_each.map(|inside| inside.meets(when, "")))
    }

    /// `None` where the lists cannot be seen.
    fn pairing(&self, key: &str) -> Option<ItemPairs<'a>> {
        let old = self.olds()[0];
        let new = self.news()[0];
        if old.is_hole() || new.is_hole() {
            return (old == new && self.situation.is_seen()).then(ItemPairs::default);
        }
        Some(ItemPairs::by(key, old.items(), new.items()))
    }

    fn some_pair(
        &self,
        paired: &PairedItems,
        pick: fn(ItemPairs<'a>) -> Vec<[&'a Value; 2]>,
    ) -> Truth {
        let Some(pairing) = self.pairing(&paired.key) else {
            return Truth::Maybe;
        };
        let inside_each = pick(pairing)
            .into_iter()
            .map(|items| self.situation.inside(items));
        Truth::any(inside_each.map(|inside| inside.meets(&paired.when, "")))
    }
}

fn has_presence(values: &[&Value], presence: Presence) -> Truth {
    let answers = values.iter().map(|value| scalars::is_set(value));
    match presence {
        Presence::Set => Truth::any(answers),
        Presence::Unset => Truth::any(answers.map(|is_set| !is_set)),
    }
}
