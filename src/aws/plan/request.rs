//! The CreateChangeSet request.

pub use aws_sdk_cloudformation::operation::create_change_set::builders::CreateChangeSetFluentBuilder as Request;
use aws_sdk_cloudformation::types::{Capability, ChangeSetType, DeploymentMode, Parameter};

use super::PlanOptions;
use crate::aws::client::{Aws, failed};
use crate::aws::stacks::Described;
use crate::change::Side;
use crate::error::Result;
use crate::template::Given;
use crate::text::sha1;

const LARGEST_BODY: usize = 51_200;

impl Aws {
    /// `None` if the template is too large to send. Tags and notification ARNs stay unset, since an empty list removes them.
    pub(super) async fn request(
        &self,
        stack: &Described,
        side: &Side<'_>,
        options: &PlanOptions,
    ) -> Result<Option<Request>> {
        let parameter = |(name, given): (&String, &Given)| match given {
            Given::Text(value) | Given::Resolved { name: value, .. } => {
                Parameter::builder().parameter_key(name).parameter_value(value).build()
            }
            Given::Previous | Given::Hidden => {
                Parameter::builder().parameter_key(name).use_previous_value(true).build()
            }
        };
        let declared = side.parameters.values.iter().filter(|(name, _)| side.template.declares_parameter(name));
        let request = (self.client.create_change_set().stack_name(&stack.name).change_set_type(ChangeSetType::Update))
            .description("Made by cfnrisk for a review")
            .set_parameters(Some(declared.map(parameter).collect::<Vec<_>>()).filter(|all| !all.is_empty()))
            .set_capabilities(Some(options.capabilities.iter().map(|name| Capability::from(name.as_str())).collect()))
            .set_role_arn(options.role_arn.clone())
            .set_deployment_mode(options.drift.then_some(DeploymentMode::RevertDrift));
        let body = &side.template.0.source.text;
        Ok(match &options.s3_bucket {
            _ if body.len() <= LARGEST_BODY => Some(request.template_body(body)),
            Some(bucket) => Some(request.template_url(self.upload(bucket, body).await?)),
            None => None,
        })
    }

    async fn upload(&self, bucket: &str, body: &str) -> Result<String> {
        let key = format!("cfnrisk/{}.template", sha1(body));
        let config =
            aws_sdk_s3::config::Builder::from(&self.config).force_path_style(self.config.endpoint_url().is_some());
        let request = aws_sdk_s3::Client::from_conf(config.build()).put_object().bucket(bucket).key(&key);
        request.body(body.as_bytes().to_vec().into()).send().await.map_err(failed("s3:PutObject"))?;
        let suffix = if self.region().starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
        let endpoint =
            self.config.endpoint_url().map_or_else(|| format!("https://s3.{}.{suffix}", self.region()), str::to_owned);
        Ok(format!("{}/{bucket}/{key}", endpoint.trim_end_matches('/')))
    }
}
