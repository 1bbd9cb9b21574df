//! org-formation renders a template once for each account, before CloudFormation sees it.

use crate::template::Resource;
use crate::words::LogicalId;

/// The attributes that say which accounts get a resource, and in which order.
const ATTRIBUTES: [&str; 5] = [
    "OrganizationBinding",
    "ForeachAccount",
    "Foreach",
    "DependsOnAccount",
    "DependsOnRegion",
];

/// The names that stand for the account at hand.
const ACCOUNTS: [&str; 2] = ["CurrentAccount", "AWSAccount"];

/// Whether org-formation gives this name its meaning, so that the template need not declare it.
pub fn fills_in(resource: &Resource, id: &LogicalId) -> bool {
    let is_account = ACCOUNTS.contains(&id.as_str());
    ATTRIBUTES
        .iter()
        .map(|name| resource.attributes.get(name))
        .any(|binding| binding.is_present() && (is_account || binding.refers_to(id)))
}
