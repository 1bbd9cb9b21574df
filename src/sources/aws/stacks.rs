//! Reads what is deployed.

use std::collections::BTreeMap;

use aws_sdk_cloudformation::types::{self, TemplateStage};
use futures_util::future::join_all;

use super::change_sets::{parameter_entries, text};
use super::client::{Aws, Called, failed};
use crate::analysis::Surroundings;
use crate::change::{Doubt, LookUp};
use crate::template::{Environment, Given, NESTED_STACK, Parameters, Side, Template};
use crate::words::{LogicalId, Result, limits};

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

/// All that can be read of a deployed stack. Each call can fail by itself.
pub struct Deployed {
    pub stack: Called<Described>,
    pub template: Result<Template>,
    pub stage: TemplateStage,
    pub nested: BTreeMap<LogicalId, Template>,
    pub surroundings: Surroundings,
}

/// What is in a stack, at any depth.
#[derive(Default)]
struct Contents {
    templates: BTreeMap<LogicalId, Template>,
    physical_ids: BTreeMap<LogicalId, String>,
    doubts: Vec<Doubt>,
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
        Environment::named(Some(&self.name)).or(&Environment::of_stack_arn(&self.arn))
    }

    /// A CREATE change set leaves an empty stack in this state.
    pub fn is_placeholder(&self) -> bool {
        self.status == "REVIEW_IN_PROGRESS"
    }

    /// The proposed side, in which parameters that were not given keep their deployed values.
    pub fn keeping_values<'a>(&self, mut side: Side<'a>) -> Side<'a> {
        for name in self.parameters.values.keys() {
            if side.template.declares_parameter(name) {
                side.parameters
                    .values
                    .entry(name.clone())
                    .or_insert(Given::Previous);
            }
        }
        side.parameters.complete = true;
        side
    }

    fn output_values(&self) -> BTreeMap<LogicalId, String> {
        let outputs = self.outputs.iter();
        outputs
            .filter_map(|output| Some((output.output_key()?.into(), output.output_value.clone()?)))
            .collect()
    }
}

impl Deployed {
    pub fn side(&self) -> Result<Side<'static>> {
        self.side_with(self.stack.clone()?.parameters)
    }

    pub fn side_with(&self, parameters: Parameters) -> Result<Side<'static>> {
        let side = Side::new(self.template.clone()?, parameters);
        Ok(Side {
            nested: self.nested.clone(),
            ..side
        })
    }
}

impl Aws {
    pub(super) async fn deployed(&self, name: &str, stage: TemplateStage) -> Deployed {
        let (stack, template, policy, contents) = tokio::join!(
            self.stack(name),
            self.template(name, None, &stage, "<deployed template>"),
            self.stack_policy(name),
            self.contents(name, None, &stage),
        );
        let mut surroundings = Surroundings {
            physical_ids: contents.physical_ids,
            doubts: contents.doubts,
            ..Surroundings::default()
        };
        match policy {
            Ok(policy) => surroundings.stack_policy = policy,
            Err(call) => surroundings.doubts.push(call.doubt(LookUp::StackPolicy)),
        }
        if let Ok(stack) = &stack {
            surroundings.stack_status = Some(stack.status.clone());
            surroundings.termination_protection = stack.termination_protection;
            surroundings.output_values = stack.output_values();
        }
        Deployed {
            stack,
            template,
            stage,
            nested: contents.templates,
            surroundings,
        }
    }

    async fn stack(&self, name: &str) -> Called<Described> {
        let reply = self.client.describe_stacks().stack_name(name).send().await;
        let first = reply
            .map_err(failed("DescribeStacks"))?
            .stacks
            .into_iter()
            .flatten()
            .next();
        Ok(first
            .unwrap_or_else(|| types::Stack::builder().stack_name(name).build())
            .into())
    }

    async fn stack_policy(&self, name: &str) -> Called<Option<String>> {
        let reply = self.client.get_stack_policy().stack_name(name).send().await;
        let body = reply.map_err(failed("GetStackPolicy"))?.stack_policy_body;
        Ok(body.filter(|body| !body.is_empty()))
    }

    pub(super) async fn all_stacks(&self) -> Called<Vec<Described>> {
        let pages = self
            .client
            .describe_stacks()
            .into_paginator()
            .items()
            .send();
        let stacks = pages
            .try_collect()
            .await
            .map_err(failed("DescribeStacks"))?;
        let stacks = stacks.into_iter().map(Described::from);
        Ok(stacks
            .filter(|stack| !stack.is_placeholder() && stack.status != "DELETE_COMPLETE")
            .collect())
    }

    /// A stack's template, or with `change_set` the one that the set proposes.
    pub(super) async fn template(
        &self,
        stack: &str,
        change_set: Option<&str>,
        stage: &TemplateStage,
        name: &str,
    ) -> Result<Template> {
        let request = self
            .client
            .get_template()
            .stack_name(stack)
            .set_change_set_name(change_set.map(str::to_owned))
            .template_stage(stage.clone());
        let reply = request.send().await.map_err(failed("GetTemplate"))?;
        Template::from_text(name, reply.template_body().unwrap_or_default())
    }

    /// `own_id` is the stack's logical ID, if it is a nested one.
    async fn contents(
        &self,
        stack: &str,
        own_id: Option<&LogicalId>,
        stage: &TemplateStage,
    ) -> Contents {
        let mut contents = Contents::default();
        let pages = self
            .client
            .list_stack_resources()
            .stack_name(stack)
            .into_paginator()
            .items()
            .send();
        let resources = match pages
            .try_collect()
            .await
            .map_err(failed("ListStackResources"))
        {
            Ok(resources) => resources,
            Err(call) => {
                return Contents {
                    doubts: vec![call.doubt(LookUp::PhysicalIds)],
                    ..contents
                };
            }
        };

        let mut nested = Vec::new();
        for resource in &resources {
            let Some((name, physical_id)) = resource
                .logical_resource_id()
                .zip(resource.physical_resource_id())
            else {
                continue;
            };
            let id = LogicalId::inside(own_id, name);
            contents
                .physical_ids
                .insert(id.clone(), physical_id.to_owned());
            if resource.resource_type() == Some(NESTED_STACK)
                && id.ancestors().count() < limits::NESTED_STACKS
            {
                nested.push(self.nested_contents(id, physical_id, stage));
            }
        }
        for mut inner in join_all(nested).await {
            contents.templates.append(&mut inner.templates);
            contents.physical_ids.append(&mut inner.physical_ids);
            contents.doubts.append(&mut inner.doubts);
        }
        contents
    }

    /// With the nested stack's own template.
    async fn nested_contents(&self, id: LogicalId, arn: &str, stage: &TemplateStage) -> Contents {
        let name = format!("<deployed template of {id}>");
        let (template, mut contents) = tokio::join!(
            self.template(arn, None, stage, &name),
            Box::pin(self.contents(arn, Some(&id), stage)),
        );
        match template {
            Ok(template) => {
                contents.templates.insert(id, template);
            }
            Err(error) => {
                contents.templates.clear();
                contents.doubts.insert(
                    0,
                    Doubt::failed(LookUp::NestedTemplate(id), error.first_line()),
                );
            }
        }
        contents
    }
}
