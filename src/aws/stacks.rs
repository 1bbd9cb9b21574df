//! Reads what is deployed.

use std::collections::BTreeMap;

use aws_sdk_cloudformation::types::{self, RegistryType, TemplateStage};
use futures_util::future::join_all;
use smol_str::format_smolstr;

use super::change_sets::{parameter_entries, text};
use super::client::{Aws, Call, failed};
use crate::analysis::Surroundings;
use crate::change::Side;
use crate::error::Result;
use crate::limits;
use crate::template::{Environment, Id, NESTED_STACK, Parameters, Template};

/// A stack as DescribeStacks shows it.
#[derive(Clone)]
pub struct Described {
    pub name: String,
    pub arn: String,
    /// The ARN of its root stack, or its own.
    pub root: String,
    pub status: String,
    pub parameters: Parameters,
    pub outputs: Vec<types::Output>,
    termination_protection: bool,
}

impl From<types::Stack> for Described {
    fn from(stack: types::Stack) -> Self {
        let arn = stack.stack_id.unwrap_or_default();
        Self {
            name: stack.stack_name.unwrap_or_default(),
            root: stack.root_id.unwrap_or_else(|| arn.clone()),
            arn,
            status: text(stack.stack_status).unwrap_or_default(),
            parameters: Parameters::from_entries(&parameter_entries(stack.parameters)),
            outputs: stack.outputs.unwrap_or_default(),
            termination_protection: stack.enable_termination_protection == Some(true),
        }
    }
}

impl Described {
    pub fn environment(&self) -> Environment {
        Environment { stack_name: Some(self.name.clone()), ..Environment::of_stack_arn(&self.arn) }
    }

    /// A CREATE change set leaves an empty stack in this state.
    pub fn is_placeholder(&self) -> bool {
        self.status == "REVIEW_IN_PROGRESS"
    }
}

/// All that can be read of a deployed stack. Each call can fail by itself.
pub struct Deployed {
    pub stack: Call<Described>,
    pub template: Result<Template>,
    pub nested: BTreeMap<Id, Template>,
    pub surroundings: Surroundings,
}

impl Deployed {
    pub fn side(&self) -> Result<Side<'static>> {
        self.side_with(self.stack.clone()?.parameters)
    }

    pub fn side_with(&self, parameters: Parameters) -> Result<Side<'static>> {
        Ok(Side { nested: self.nested.clone(), is_lossy: true, ..Side::new(self.template.clone()?, parameters) })
    }
}

impl Aws {
    pub(super) async fn deployed(&self, name: &str, stage: &TemplateStage) -> Deployed {
        let (stack, template, policy, (nested, mut surroundings)) = tokio::join!(
            self.stack(name),
            self.template(name, None, stage, "<deployed template>".into()),
            self.client.get_stack_policy().stack_name(name).send(),
            self.contents(name, "", stage),
        );
        match policy.map_err(failed("GetStackPolicy")) {
            Ok(reply) => surroundings.stack_policy = reply.stack_policy_body.filter(|body| !body.is_empty()),
            Err(failure) => surroundings.unknowns.push(failure.costs("the stack policy")),
        }
        if let Ok(stack) = &stack {
            surroundings.stack_status = Some(stack.status.clone());
            surroundings.termination_protection = stack.termination_protection;
            surroundings.output_values = stack
                .outputs
                .iter()
                .filter_map(|output| Some((output.output_key()?.into(), output.output_value.clone()?)))
                .collect();
        }
        Deployed { stack, template, nested, surroundings }
    }

    async fn stack(&self, name: &str) -> Call<Described> {
        let reply = self.client.describe_stacks().stack_name(name).send().await.map_err(failed("DescribeStacks"))?;
        Ok(reply
            .stacks
            .into_iter()
            .flatten()
            .next()
            .unwrap_or_else(|| types::Stack::builder().stack_name(name).build())
            .into())
    }

    pub(super) async fn all_stacks(&self) -> Call<Vec<Described>> {
        let stacks = self
            .client
            .describe_stacks()
            .into_paginator()
            .items()
            .send()
            .try_collect()
            .await
            .map_err(failed("DescribeStacks"))?;
        Ok(stacks
            .into_iter()
            .map(Described::from)
            .filter(|stack| !stack.is_placeholder() && stack.status != "DELETE_COMPLETE")
            .collect())
    }

    /// A stack's template, or with `change_set` the one that the set proposes.
    pub(super) async fn template(
        &self,
        stack: &str,
        change_set: Option<&str>,
        stage: &TemplateStage,
        name: String,
    ) -> Result<Template> {
        let request = self.client.get_template().stack_name(stack).set_change_set_name(change_set.map(str::to_owned));
        let reply = request.template_stage(stage.clone()).send().await.map_err(failed("GetTemplate"))?;
        Template::from_text(&name, reply.template_body().unwrap_or_default())
    }

    /// The physical IDs in a stack and in its nested stacks, and the templates of those.
    async fn contents(
        &self,
        stack: &str,
        prefix: &str,
        stage: &TemplateStage,
    ) -> (BTreeMap<Id, Template>, Surroundings) {
        let (mut templates, mut found) = (BTreeMap::new(), Surroundings::default());
        let pages = self.client.list_stack_resources().stack_name(stack).into_paginator().items().send();
        let resources = pages.try_collect().await.map_err(failed("ListStackResources")).unwrap_or_else(|failure| {
            found.unknowns.push(failure.costs("physical IDs and nested templates"));
            Vec::new()
        });
        let known = || {
            resources.iter().filter_map(|resource| {
                Some((
                    format_smolstr!("{prefix}{}", resource.logical_resource_id()?),
                    resource.physical_resource_id()?,
                    resource,
                ))
            })
        };
        found.physical_ids = known().map(|(id, physical, _)| (id, physical.to_owned())).collect();
        let nested = known().filter(|(id, _, resource)| {
            resource.resource_type() == Some(NESTED_STACK) && id.matches('/').count() < limits::NESTED_STACKS
        });
        let read = |(id, arn, _)| async move {
            let (name, prefix) = (format!("<deployed template of {id}>"), format!("{id}/"));
            (id, tokio::join!(self.template(arn, None, stage, name), Box::pin(self.contents(arn, &prefix, stage))))
        };
        for (id, (template, (deeper, inner))) in join_all(nested.map(read)).await {
            match template {
                Ok(template) => templates.extend([(id, template)].into_iter().chain(deeper)),
                Err(error) => found.unknowns.push(format!("the template of {id}: {}", error.first_line())),
            }
            found.physical_ids.extend(inner.physical_ids);
            found.unknowns.extend(inner.unknowns);
        }
        (templates, found)
    }

    /// The schema facts of a type from the registry.
    pub(super) async fn describe_type(&self, kind: &str) -> Call<Option<String>> {
        let reply = self
            .client
            .describe_type()
            .r#type(RegistryType::Resource)
            .type_name(kind)
            .send()
            .await
            .map_err(failed("DescribeType"))?;
        let schema = reply.schema().and_then(|text| serde_json::from_str(text).ok());
        Ok(schema.map(|schema| crate::behavior::schema_facts(&schema, BTreeMap::new(), None)))
    }
}
