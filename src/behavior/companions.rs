//! The properties that decide together what an edit of one of them does.

use super::Behavior;
use super::overlay::{Condition, Test};
use crate::value::PropertyPath;

impl Behavior {
    /// The other top-level properties that the rows on this one read.
    pub fn companions_of<'s>(&'s self, property: &'s str) -> impl Iterator<Item = &'s str> {
        let groups = self.read_together.get_or_init(|| self.groups());
        let own = groups
            .iter()
            .filter(move |group| group.iter().any(|name| name == property));
        own.flatten()
            .map(String::as_str)
            .filter(move |name| *name != property)
    }

    fn groups(&self) -> Vec<Vec<String>> {
        let impacts = self
            .overlay
            .impact
            .iter()
            .map(|row| (&row.paths, &row.when));
        let hazards = self
            .overlay
            .hazard
            .iter()
            .map(|row| (&row.paths, &row.when));
        let with_conditions = impacts.chain(hazards).filter(|(_, when)| !when.is_empty());
        let groups = with_conditions.map(|(paths, when)| {
            let mut read: Vec<_> = paths.iter().map(String::as_str).collect();
            when.iter()
                .for_each(|condition| add_paths(condition, &mut read));
            read.into_iter().map(property_of).collect()
        });
        groups.collect()
    }
}

/// Those inside a list's items are left out, since the list stands for them.
fn add_paths<'c>(condition: &'c Condition, read: &mut Vec<&'c str>) {
    read.extend(condition.at.as_deref());
    match &condition.test {
        Test::All(inner) | Test::Any(inner) => inner.iter().for_each(|own| add_paths(own, read)),
        Test::Not(inner) => add_paths(inner, read),
        Test::Compared(counterpart) => read.extend(counterpart.with.split('|')),
        _ => {}
    }
}

fn property_of(path: &str) -> String {
    let own = path.trim_start_matches("old:").trim_start_matches('/');
    PropertyPath::property_of(own).to_owned()
}
