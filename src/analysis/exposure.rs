//! For an audit: what one edit could do to each resource that holds data or an identity.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::{Analysis, DELETION_POLICY, REPLACE_POLICY, StackPolicy, policy_of};
use crate::report::{Exposure, Fate, OldResource};
use crate::template::{Id, PropertyPath, Resource};

/// How many resources an exposure lists in each direction.
const NEAREST: usize = 100;

/// What replaces a resource directly.
#[derive(Default)]
struct Triggers {
    parameters: BTreeSet<String>,
    resources: Vec<Id>,
}

impl Triggers {
    fn of(resource: &Resource) -> Self {
        let mut triggers = Self::default();
        for path in replacing_paths(resource) {
            for value in resource.select(path) {
                value.walk(&mut |part| {
                    triggers.parameters.extend(
                        part.origins().iter().filter_map(|origin| origin.strip_prefix("parameter ")).map(str::to_owned),
                    );
                    triggers.resources.extend(part.as_reference().map(|reference| reference.resource.clone()));
                });
            }
        }
        triggers
    }
}

fn replacing_paths(resource: &Resource) -> BTreeSet<&'static str> {
    let behavior = resource.behavior;
    let all = behavior.schema.properties.iter().copied().filter(|_| behavior.schema.has_no_update);
    behavior
        .listed_paths()
        .chain(all)
        .filter(|path| behavior.general_effect(&PropertyPath::parse(path)).impact.replaces())
        .collect()
}

impl<'a> Analysis<'a> {
    /// The resources that are worth guarding.
    pub fn valuables(&self) -> impl Iterator<Item = &'a Resource> {
        let has_identity =
            |resource: &Resource| resource.behavior.overlay.identity.iter().any(|row| !row.only_if_shared);
        self.update
            .new
            .resources
            .values()
            .filter(move |resource| self.data(resource).is_some() || has_identity(resource))
    }

    /// The parameters that are read from SSM on every update, and whose new value would replace a resource.
    pub fn ssm_triggers(&self, resource: &Resource) -> Vec<&'a str> {
        let triggers = LazyCell::new(|| Triggers::of(resource).parameters);
        let from_ssm = self.update.new.parameters.iter().filter(|parameter| parameter.from_ssm);
        from_ssm.map(|parameter| parameter.name.as_str()).filter(|name| triggers.contains(*name)).collect()
    }

    /// Most exposed first.
    pub fn exposures(&self) -> Vec<Exposure> {
        let mut triggers = HashMap::default();
        let stack_policy = self.surroundings.stack_policy.as_deref().and_then(StackPolicy::parse);
        let mut exposures: Vec<_> =
            self.valuables().map(|resource| self.exposure(resource, &mut triggers, stack_policy.as_ref())).collect();
        exposures.sort_by_key(|exposure| std::cmp::Reverse(exposure.score));
        exposures
    }

    fn exposure(
        &self,
        resource: &Resource,
        triggers: &mut HashMap<Id, Triggers>,
        stack_policy: Option<&StackPolicy>,
    ) -> Exposure {
        let (mut chain, mut parameters, mut next) = (IndexSet::from([resource.id.clone()]), BTreeSet::new(), 0);
        while let Some(link) = chain.get_index(next).cloned() {
            next += 1;
            let direct = triggers
                .entry(link)
                .or_insert_with_key(|id| self.update.new.resources.get(id).map(Triggers::of).unwrap_or_default());
            parameters.extend(direct.parameters.iter().cloned());
            chain.extend(direct.resources.iter().cloned());
        }
        let denies = |action| stack_policy.is_some_and(|policy| policy.denies(action, resource));
        let (on_replacement, on_removal) = (policy_of(resource, REPLACE_POLICY), policy_of(resource, DELETION_POLICY));
        let denied = ["Update:Replace", "Update:Delete"]
            .into_iter()
            .filter(|action| denies(action))
            .map(|action| format!("the stack policy denies {action}"));
        let data = self.data(resource);
        let dependents = self.dependents(&resource.id, NEAREST);
        // An open way counts in full, one that only keeps the data for a quarter, and a blocked one not at all.
        let openness =
            |policy: &OldResource, action| match policy.fate > Fate::Unknown || resource.protection().is_some() {
                _ if denies(action) => 0,
                true => 1,
                false => 4,
            };
        let worth = data.map_or(2, |data| if data.is_soft { 1 } else { 10 });
        let reach = (parameters.len() + chain.len() - 1).min(5) + dependents.len().min(4);
        Exposure {
            id: resource.id.to_string(),
            resource_type: resource.kind.to_string(),
            holds: data.map(|data| data.holds.to_owned()),
            identity: resource.behavior.overlay.identity.first().map(|row| row.what.clone()),
            score: 10 * worth * (openness(&on_replacement, "Update:Replace") + openness(&on_removal, "Update:Delete"))
                + reach,
            on_replacement,
            on_removal,
            guards: resource.protection().map(|path| format!("{path} is on")).into_iter().chain(denied).collect(),
            replacing_properties: {
                let mut paths = Vec::from_iter(replacing_paths(resource));
                paths.sort_by_key(|path| resource.select(path).is_empty());
                paths.into_iter().map(|path| path.replace('/', ".")).collect()
            },
            replacing_parameters: parameters.into_iter().collect(),
            replacing_resources: chain.iter().skip(1).take(NEAREST).map(Id::to_string).collect(),
            dependents,
            location: resource.place.location(),
        }
    }
}
