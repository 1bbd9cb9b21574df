//! The roles that SAM generates.

use super::{Expansion, Sam, arn};
use crate::document::{Node, object};

impl Expansion<'_> {
    /// The ARN of the role that `sam` names, or of a new one. `needs` stands for the rights that SAM adds by itself.
    pub(super) fn role(&mut self, sam: &Sam, named_by: &str, service: &str, needs: Vec<Node>) -> Node {
        let id = format!("{}Role", sam.id);
        if let Some(role) = sam.get(named_by) {
            return role.clone();
        }
        let trust = object! { "Statement" => vec![object! {
            "Action" => "sts:AssumeRole", "Effect" => "Allow", "Principal" => object! { "Service" => service },
        }] };
        let is_managed = |policy: &&Node| !policy.is_map() || policy.call().is_some();
        let (managed, inline): (Vec<_>, Vec<_>) =
            sam.get("Policies").map_or(&[][..], Node::one_or_many).iter().partition(is_managed);
        let inline = inline.into_iter().cloned().chain(needs).map(|policy| object! { "PolicyDocument" => policy });
        let properties = object! {
            "AssumeRolePolicyDocument" => sam.get("AssumeRolePolicyDocument").unwrap_or(&trust),
            "ManagedPolicyArns" => managed,
            "Policies" => inline.collect::<Vec<_>>(),
            "Path" => sam.get("RolePath"),
            "PermissionsBoundary" => sam.get("PermissionsBoundary"),
            "Tags" => sam.tags(),
        };
        self.add(sam, &id, "IAM::Role", properties);
        arn(&id)
    }
}
