//! Gathers all that a review of one stack needs.

use std::collections::BTreeMap;

use aws_sdk_cloudformation::types::TemplateStage;
use futures_util::future::join_all;
use smol_str::format_smolstr;

use super::client::Aws;
use super::stacks::{Deployed, Described};
use crate::change::{ChangeSet, Comparison, Side, Update};
use crate::error::{Result, bail};
use crate::saved::Fetched;
use crate::template::{Environment, Given, Id, NESTED_STACK, Parameters, Template};
use crate::text::listed;

impl Aws {
    /// Reviews a change set that exists. With no name, the stack must have exactly one that is available.
    pub async fn review(&self, stack: Option<&str>, change_set: Option<&str>) -> Result<Fetched> {
        let _spinner = super::spinner("reading the change set".into());
        let stage = TemplateStage::Processed;
        let read = async {
            let name = match change_set {
                Some(name) => name.to_owned(),
                None => self.only_change_set(stack.unwrap_or_default()).await?,
            };
            self.usable(self.change_set(&name, stack, 0).await?).await
        };
        let (set, deployed) = tokio::join!(
            read,
            futures_util::future::OptionFuture::from(stack.map(|stack| self.deployed(stack, &stage)))
        );
        let set = set?;
        let deployed = match deployed {
            Some(deployed) => deployed,
            None => self.deployed(set.name(), &stage).await,
        };
        self.reviewed(set, &deployed, None).await
    }

    async fn only_change_set(&self, stack: &str) -> Result<String> {
        match &mut self.available_change_sets(stack).await?[..] {
            [(_, arn)] => Ok(std::mem::take(arn)),
            [] => bail!(
                "{stack} has no change set that can be executed; name one with --change-set, or make one with `cfnrisk plan`"
            ),
            sets => bail!(
                "{stack} has several change sets: {}\nName one with --change-set.",
                listed(sets.iter().map(|(name, _)| name), 20)
            ),
        }
    }

    /// A failed set is an error, with what early validation has to add.
    async fn usable(&self, set: ChangeSet) -> Result<ChangeSet> {
        let Err(error) = set.check_usable() else { return Ok(set) };
        let validations = self.validations(set.arn()).await.unwrap_or_default();
        bail!(
            "{}{}",
            error.text(),
            validations.iter().map(|found| format!("\n{}: {}", found.resource, found.reason)).collect::<String>()
        )
    }

    /// Puts a set together with its templates. `local` is the proposed side, where it is at hand.
    pub(super) async fn reviewed(
        &self,
        set: ChangeSet,
        deployed: &Deployed,
        local: Option<Side<'_>>,
    ) -> Result<Fetched> {
        let mut surroundings = deployed.surroundings.clone();
        let proposed = async {
            let template = match &local {
                Some(side) => side.template.clone(),
                None => {
                    self.template(set.name(), Some(set.arn()), &TemplateStage::Processed, "<proposed template>".into())
                        .await?
                }
            };
            Ok(Side {
                nested: self.proposed_nested(&set, "", &deployed.nested).await,
                ..Side::new(template, Parameters::default())
            })
        };
        let (proposed, validations): (Result<_>, _) = tokio::join!(proposed, self.validations(set.arn()));
        match validations {
            Ok(validations) => surroundings.validations = validations,
            Err(failure) => surroundings.unknowns.push(failure.costs("early validation")),
        }
        let values = deployed.stack.clone().map(|stack| stack.parameters).unwrap_or_else(|failure| {
            surroundings.unknowns.push(failure.costs("the stack's state and its deployed parameters"));
            set.deployed_parameters()
        });
        let is_new = deployed.stack.as_ref().is_ok_and(Described::is_placeholder);
        let predict = |proposed: Side<'_>| {
            let old = if is_new { None } else { Some(deployed.side_with(values)?) };
            let kept = old.as_ref().map(|old| old.parameters.clone()).unwrap_or_default();
            let new = Side { parameters: kept.merged(&set.parameters()), ..proposed };
            Comparison::new(set.name(), set.environment(), old, Some(new)).predict()
        };
        let prediction = proposed.and_then(predict).unwrap_or_else(|error| {
            surroundings.unknowns.push(format!("the templates could not be used: {}", error.first_line()));
            Update { name: set.name().into(), environment: set.environment(), ..Update::default() }
        });
        let fetched = Fetched { prediction, change_set: Some(set), surroundings, ..Fetched::default() };
        Ok(self.complete(fetched, deployed.stack.as_ref().ok()).await)
    }

    /// The nested templates after the update: each child set's own, and the deployed one where the stack is not listed.
    async fn proposed_nested(
        &self,
        set: &ChangeSet,
        prefix: &str,
        deployed: &BTreeMap<Id, Template>,
    ) -> BTreeMap<Id, Template> {
        let listed: Vec<_> = set.rows().filter(|row| row.resource_type.as_deref() == Some(NESTED_STACK)).collect();
        let is_unlisted = |id: &Id| {
            id.strip_prefix(prefix)
                .is_some_and(|rest| listed.iter().all(|row| Some(row.id()) != rest.split('/').next()))
        };
        let mut templates: BTreeMap<_, _> = deployed
            .iter()
            .filter(|(id, _)| is_unlisted(id))
            .map(|(id, template)| (id.clone(), template.clone()))
            .collect();
        let read = async |(id, child): (Id, &ChangeSet)| {
            let (name, prefix) = (format!("<proposed template of {id}>"), format!("{id}/"));
            let template = self.template(child.name(), Some(child.arn()), &TemplateStage::Processed, name);
            let (template, deeper) = tokio::join!(template, Box::pin(self.proposed_nested(child, &prefix, deployed)));
            template.into_iter().map(|template| (id.clone(), template)).chain(deeper).collect::<Vec<_>>()
        };
        let children =
            listed.iter().filter_map(|row| Some((format_smolstr!("{prefix}{}", row.id()), set.child_of(row)?)));
        templates.extend(join_all(children.map(&read)).await.into_iter().flatten());
        templates
    }

    /// Predicts an update from the deployed template, with read-only calls. With no new side the stack is deleted.
    pub async fn diff(&self, stack: &str, new: Option<Side<'_>>) -> Result<Fetched> {
        let _spinner = super::spinner(format!("reading {stack}"));
        // Like is compared with like: a local template has not been through its transforms.
        let stage = if new.is_some() { TemplateStage::Original } else { TemplateStage::Processed };
        self.predicted(&self.deployed(stack, &stage).await, new).await
    }

    pub(super) async fn predicted(&self, deployed: &Deployed, new: Option<Side<'_>>) -> Result<Fetched> {
        let stack = deployed.stack.clone()?;
        let old = if stack.is_placeholder() { None } else { Some(deployed.side()?) };
        let new = new.map(|side| keeping_values(side, &stack));
        let prediction = Comparison::new(&stack.name, stack.environment(), old, new).predict()?;
        let fetched = Fetched { prediction, surroundings: deployed.surroundings.clone(), ..Fetched::default() };
        Ok(self.complete(fetched, Some(&stack)).await)
    }

    pub(super) fn environment_of(&self, stack: &str) -> Environment {
        Environment { stack_name: Some(stack.into()), region: Some(self.region().into()), account: None }
    }
}

/// Parameters that were not given keep their deployed values.
pub(super) fn keeping_values<'a>(mut side: Side<'a>, stack: &Described) -> Side<'a> {
    for name in stack.parameters.values.keys().filter(|name| side.template.declares_parameter(name)) {
        side.parameters.values.entry(name.clone()).or_insert(Given::Previous);
    }
    side.parameters.complete = true;
    side
}
