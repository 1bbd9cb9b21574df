//! What callers ask an entry for: a name, a port, a path. Another entry can take such a job over.

use foldhash::HashMap;
use wildmatch::WildMatch;

use super::flows::{End, Ends, rows_of};
use super::routes;
use crate::analysis::{Term, View};
use crate::template::Resource;

#[derive(Clone, PartialEq)]
pub struct Duty {
    /// Duties of one place compete, as the ports of a load balancer do.
    place: (String, Vec<Term>),
    pub name: Term,
    pub noun: Option<&'static str>,
    pub targets: Vec<End>,
}

/// Those of a whole side, by their place.
pub struct Duties(HashMap<(String, Vec<Term>), Vec<Duty>>);

impl Duty {
    pub fn all_of(resource: &Resource, view: View<'_, '_>) -> Vec<Self> {
        let mut duties = Vec::new();
        for row in rows_of(resource) {
            let space = row.space.as_deref().unwrap_or(&resource.kind);
            let place = (space.to_owned(), view.terms(resource, &row.scope));
            let noun = row.job_noun.as_deref();
            let mut names = if row.is_name {
                view.host_names(resource, &row.jobs)
            } else {
                view.terms(resource, &row.jobs)
            };
            // An empty base path is the root, and an empty host name is nothing.
            names.retain(|name| !(row.is_name && name.key.is_empty()));
            if !names.is_empty() {
                let targets = Vec::from_iter(Ends::of(resource, view).to);
                duties.extend(names.into_iter().map(|name| Self {
                    place: place.clone(),
                    name,
                    noun,
                    targets: targets.clone(),
                }));
            }
            for route in routes::of(resource, row, view) {
                duties.push(Self {
                    place: place.clone(),
                    name: route.name,
                    noun,
                    targets: route.targets,
                });
            }
        }
        duties
    }

    /// Without case, a last dot, stray slashes, and the names of a path's variables.
    fn spelling(&self) -> String {
        let key = self.name.key.to_lowercase();
        let segments = key
            .trim_end_matches('.')
            .split(['/', ' '])
            .filter(|segment| !segment.is_empty())
            .map(|segment| match segment {
                _ if segment.starts_with('{') && segment.ends_with("+}") => "*",
                _ if segment.starts_with('{') => "{}",
                other => other,
            });
        segments.collect::<Vec<_>>().join("/")
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        self.spelling() == other.spelling()
    }

    /// Whether no request can be for both. One for a host can also be for any path.
    pub(super) fn is_apart_from(&self, other: &Self) -> bool {
        let [is_path, is_other_path] = [self, other].map(|own| own.name.key.starts_with('/'));
        is_path == is_other_path && !self.takes_in(other) && !other.takes_in(self)
    }

    /// Whether it is a pattern that also takes what `other` does.
    pub(super) fn takes_in(&self, other: &Self) -> bool {
        let pattern = match self.spelling() {
            all if matches!(all.as_str(), "any" | "$default") => "*".to_owned(),
            pattern => pattern.replacen("any/", "*/", 1).replace("{}", "*"),
        };
        WildMatch::new(&pattern).matches(&other.spelling())
    }
}

impl Duties {
    pub fn of(view: View<'_, '_>) -> Self {
        let mut by_place: HashMap<_, Vec<_>> = HashMap::default();
        let active = view
            .stack
            .all()
            .filter(|resource| !resource.behavior.overlay.flow.is_empty() && !resource.is_idle());
        for duty in active.flat_map(|resource| Duty::all_of(resource, view)) {
            by_place.entry(duty.place.clone()).or_default().push(duty);
        }
        Self(by_place)
    }

    fn beside(&self, duty: &Duty) -> &[Duty] {
        self.0.get(&duty.place).map_or(&[], Vec::as_slice)
    }

    /// Whether one of these, the new side's, does what an old one did.
    pub fn cover(&self, duty: &Duty, old: &Self) -> bool {
        self.beside(duty).iter().any(|own| {
            let is_new = || {
                !old.beside(duty)
                    .iter()
                    .any(|earlier| earlier.has_name_of(own))
            };
            own.has_name_of(duty)
                // A pattern that was there before and leads elsewhere only answers in its place.
                || own.takes_in(duty) && (own.targets == duty.targets || is_new())
                // What is not known may be the same name, spelled in another way.
                || (own.name.has_hole() || duty.name.has_hole()) && is_new()
        })
    }
}
