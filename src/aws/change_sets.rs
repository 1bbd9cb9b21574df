//! Reads change sets, and converts the SDK's types to ours at the edge.

use aws_sdk_cloudformation::operation::describe_change_set::DescribeChangeSetOutput;
use aws_sdk_cloudformation::types::{self, EventType, HookFailureMode, ValidationStatus};
use futures_util::future::join_all;

use super::client::{Aws, Call, failed};
use crate::analysis::Validation;
use crate::change::{ChangeSet, ChangeSetEntry, Detail, Row, Target};
use crate::limits;
use crate::template::ParameterEntry;

impl Aws {
    /// One page of the reply without values: enough to see the status.
    pub(super) async fn change_set_status(&self, arn: &str) -> Call<ChangeSet> {
        Ok(converted(
            self.client.describe_change_set().change_set_name(arn).send().await.map_err(failed("DescribeChangeSet"))?,
        ))
    }

    /// Every page, with and without values, united, and the same for each nested set.
    pub(super) async fn change_set(&self, name: &str, stack: Option<&str>, depth: usize) -> Call<ChangeSet> {
        let (plain, with_values) = tokio::join!(self.pages(name, stack, false), self.pages(name, stack, true));
        let mut set = ChangeSet::united(Some(plain?), Some(with_values?)).unwrap_or_default();
        let read = |arn| async move {
            // A child that cannot be read stands as one that failed, so that it never reads as a pass.
            Box::pin(self.change_set(arn, None, depth + 1)).await.unwrap_or_else(|failure| ChangeSet {
                change_set_id: Some(arn.to_owned()),
                status: Some("unreadable".into()),
                status_reason: Some(failure.costs("it was not read")),
                ..ChangeSet::default()
            })
        };
        set.children = Some(join_all(set.child_ids().filter(|_| depth < limits::NESTED_STACKS).map(read)).await);
        Ok(set)
    }

    async fn pages(&self, name: &str, stack: Option<&str>, with_values: bool) -> Call<ChangeSet> {
        let request = self.client.describe_change_set().change_set_name(name).set_stack_name(stack.map(str::to_owned));
        let request = request.set_include_property_values(with_values.then_some(true));
        let pages = request.into_paginator().send().try_collect().await.map_err(failed("DescribeChangeSet"))?;
        Ok(pages.into_iter().map(converted).reduce(ChangeSet::followed_by).unwrap_or_default())
    }

    /// The names and ARNs of a stack's root change sets that can be executed, oldest first.
    pub(super) async fn available_change_sets(&self, stack: &str) -> Call<Vec<(String, String)>> {
        let pages = self.client.list_change_sets().stack_name(stack).into_paginator().items().send();
        let mut sets = pages.try_collect().await.map_err(failed("ListChangeSets"))?;
        sets.retain(|set| {
            set.parent_change_set_id.is_none() && set.execution_status == Some(types::ExecutionStatus::Available)
        });
        sets.sort_by_key(|set| set.creation_time);
        Ok(sets.into_iter().filter_map(|set| set.change_set_name.zip(set.change_set_id)).collect())
    }

    pub(super) async fn validations(&self, arn: &str) -> Call<Vec<Validation>> {
        let pages = self.client.describe_events().change_set_name(arn).into_paginator().items().send();
        let events = pages.try_collect().await.map_err(failed("DescribeEvents"))?.into_iter();
        let has_failed = |event: &types::OperationEvent| {
            event.event_type == Some(EventType::ValidationError)
                && event.validation_status != Some(ValidationStatus::Skipped)
        };
        let validation = |event: types::OperationEvent| Validation {
            resource: event.logical_resource_id.unwrap_or_default().into(),
            name: event.validation_name.unwrap_or_default(),
            reason: event.validation_status_reason.unwrap_or_default(),
            fails: event.validation_failure_mode != Some(HookFailureMode::Warn),
        };
        Ok(events.filter(has_failed).map(validation).collect())
    }
}

/// The SDK keeps an enum value that it does not know, and so does this.
pub(super) fn text(value: Option<impl AsRef<str>>) -> Option<String> {
    value.map(|value| value.as_ref().to_owned())
}

pub(super) fn parameter_entries(parameters: Option<Vec<types::Parameter>>) -> Vec<ParameterEntry> {
    let entry = |parameter: types::Parameter| ParameterEntry {
        parameter_key: parameter.parameter_key.unwrap_or_default(),
        parameter_value: parameter.parameter_value,
        resolved_value: parameter.resolved_value,
        use_previous_value: parameter.use_previous_value,
    };
    parameters.into_iter().flatten().map(entry).collect()
}

fn converted(reply: DescribeChangeSetOutput) -> ChangeSet {
    let entry = |change: types::Change| ChangeSetEntry { resource_change: change.resource_change.map(row) };
    ChangeSet {
        change_set_id: reply.change_set_id,
        change_set_name: reply.change_set_name,
        stack_id: reply.stack_id,
        stack_name: reply.stack_name,
        status: text(reply.status).or(Some("none".into())),
        status_reason: reply.status_reason,
        execution_status: text(reply.execution_status),
        parameters: Some(parameter_entries(reply.parameters)),
        changes: Some(reply.changes.into_iter().flatten().map(entry).collect()),
        ..ChangeSet::default()
    }
}

fn row(change: types::ResourceChange) -> Row {
    let target = |target: types::ResourceTargetDefinition| Target {
        attribute: text(target.attribute),
        name: target.name,
        requires_recreation: text(target.requires_recreation),
        path: target.path,
        before_value: target.before_value,
        after_value: target.after_value,
        attribute_change_type: text(target.attribute_change_type),
        drift: target.drift.map(|_| Default::default()),
    };
    let detail = |detail: types::ResourceChangeDetail| Detail {
        target: detail.target.map(target),
        evaluation: text(detail.evaluation),
        change_source: text(detail.change_source),
        causing_entity: detail.causing_entity,
    };
    Row {
        action: text(change.action),
        logical_resource_id: change.logical_resource_id,
        physical_resource_id: change.physical_resource_id,
        resource_type: change.resource_type,
        replacement: text(change.replacement),
        policy_action: text(change.policy_action),
        change_set_id: change.change_set_id,
        details: change.details.map(|details| details.into_iter().map(detail).collect()),
        before_context: change.before_context,
        after_context: change.after_context,
        resource_drift_status: text(change.resource_drift_status),
    }
}
