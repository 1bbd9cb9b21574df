//! An audit's ranking.

use super::cdk::App;
use super::{changes, policy};
use crate::analysis::{Guard, Stake, Survey};
use crate::report::Exposure;
use crate::value::PropertyPath;

pub fn all(survey: &Survey<'_>) -> Vec<Exposure> {
    let app = App::of_audit(survey.stack);
    let stakes = survey.stakes();
    stakes
        .iter()
        .map(|stake| exposure(stake, app.as_ref()))
        .collect()
}

fn exposure(stake: &Stake<'_>, app: Option<&App<'_, '_>>) -> Exposure {
    let resource = stake.resource;
    Exposure {
        id: resource.id.to_string(),
        resource_type: resource.kind.to_string(),
        holds: stake.data.map(|data| data.holds.to_owned()),
        identity: resource
            .behavior
            .overlay
            .identity
            .first()
            .map(|row| row.what.clone()),
        score: stake.score(),
        on_replacement: policy::old_resource(stake.on_replacement),
        on_removal: policy::old_resource(stake.on_removal),
        guards: stake.guards.iter().map(guard).collect(),
        replacing_properties: stake
            .replacing_paths
            .iter()
            .copied()
            .map(PropertyPath::dotted)
            .collect(),
        replacing_parameters: stake
            .replacing_parameters
            .iter()
            .map(ToString::to_string)
            .collect(),
        replacing_resources: stake
            .replacing_resources
            .iter()
            .map(ToString::to_string)
            .collect(),
        dependents: stake.dependents.iter().map(changes::dependent).collect(),
        location: app
            .and_then(|app| app.location(Some(resource)))
            .or(resource.place.location()),
    }
}

fn guard(guard: &Guard) -> String {
    match guard {
        Guard::Protection(row) => format!("{} is on", row.path),
        Guard::StackPolicy(action) => format!("the stack policy denies {action}"),
    }
}
