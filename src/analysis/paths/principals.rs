//! Which service a principal stands for.

use crate::analysis::Term;
use crate::behavior::IAM;
use crate::template::Resource;

/// Anyone, and a principal that is not known, may be that service too.
pub fn may_be_service_of(principal: &Term, resource: &Resource) -> bool {
    principal.has_hole() || principal.key == "*" || is_service_of(principal, resource)
}

pub fn is_service(principal: &Term) -> bool {
    principal.key.ends_with(".amazonaws.com")
}

/// `ecs-tasks.amazonaws.com` acts for an `AWS::ECS::TaskDefinition`.
pub fn is_service_of(principal: &Term, resource: &Resource) -> bool {
    let service = resource
        .kind
        .split("::")
        .nth(1)
        .unwrap_or_default()
        .to_lowercase();
    let names = [
        service.trim_end_matches("v2").to_owned(),
        IAM.prefix_of(&resource.kind),
    ];
    is_service(principal)
        && names
            .iter()
            .any(|name| principal.key.starts_with(name.as_str()))
}
