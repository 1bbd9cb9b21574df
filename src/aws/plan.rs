//! Creates a change set, reviews it, and deletes it on every way out.

use std::time::{Duration, Instant};

use aws_sdk_cloudformation::operation::create_change_set::builders::CreateChangeSetFluentBuilder as Request;
use aws_sdk_cloudformation::types::{Capability, ChangeSetType, DeploymentMode, Parameter, TemplateStage};

use super::Signals;
use super::client::{Aws, Failure, failed};
use super::review::keeping_values;
use super::stacks::{Deployed, Described};
use crate::analysis::Validation;
use crate::change::{ChangeSet, Comparison, Side};
use crate::error::{Error, Result, bail};
use crate::saved::Fetched;
use crate::template::{Given, Secrecy, secrecy_of_parameter, secrets};
use crate::text::{listed, sha1, shell_word};

const LARGEST_BODY: usize = 51_200;
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);
/// What AWS says when a template points at code or nested templates that are not in S3.
const UNPACKAGED: [&str; 4] = ["TemplateURL must be", "valid S3 Uri", "valid S3 URI", "specified key does not exist"];

pub struct PlanOptions {
    /// Tells the user something at once, in case the process is killed.
    pub tell: fn(&str),
    pub keep: bool,
    pub drift: bool,
    pub s3_bucket: Option<String>,
    pub role_arn: Option<String>,
    pub capabilities: Vec<String>,
}

enum Outcome {
    Reviewed(Box<Fetched>),
    Failed(Box<ChangeSet>, Vec<Validation>),
    Refused(Failure),
}

impl Aws {
    pub async fn plan(
        &self,
        name: &str,
        side: Side<'_>,
        options: &PlanOptions,
        signals: &mut Signals,
    ) -> Result<Fetched> {
        let _spinner = super::spinner(format!("planning {name}"));
        let stage = if side.template.has_transform() { TemplateStage::Processed } else { TemplateStage::Original };
        let deployed = signals.unless_interrupted(async { Ok(self.deployed(name, &stage).await) }).await?;
        let stack = match deployed.stack.clone() {
            Ok(stack) if !stack.is_placeholder() => stack,
            Err(failure) if !failure.is_missing_stack() => return Err(failure.into()),
            // A CREATE change set would leave an empty stack behind.
            _ => {
                let mut prediction = Comparison::new(name, self.environment_of(name), None, Some(side)).predict()?;
                prediction.remarks.push(format!(
                    "the stack {name} does not exist in {}, so its creation is predicted; no change set was made",
                    self.region()
                ));
                return Ok(Fetched { prediction, ..Fetched::default() });
            }
        };
        let side = keeping_values(side, &stack);
        let mut remarks = Vec::from_iter(defaults_remark(&deployed, &stack, &side));
        let mut fetched = match signals.unless_interrupted(self.request(&stack, &side, options)).await? {
            Some(request) => self
                .through_change_set(request, &deployed, &side, options, signals, &mut remarks)
                .await
                .map_err(|error| Error::new(without_secrets(error.text(), &side)))?,
            None => {
                remarks.push(
                    "the template is over 51,200 bytes, so this is a prediction; pass --s3-bucket for a change set"
                        .into(),
                );
                signals.unless_interrupted(self.diff(name, Some(side.clone()))).await?
            }
        };
        fetched.prediction.remarks.extend(remarks.iter().map(|remark| without_secrets(remark, &side)));
        fetched
            .surroundings
            .validations
            .iter_mut()
            .for_each(|found| found.reason = without_secrets(&found.reason, &side));
        Ok(fetched)
    }

    /// `None` if the template is too large to send. Tags and notification ARNs stay unset, since an empty list removes them.
    async fn request(&self, stack: &Described, side: &Side<'_>, options: &PlanOptions) -> Result<Option<Request>> {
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

    async fn through_change_set(
        &self,
        request: Request,
        deployed: &Deployed,
        side: &Side<'_>,
        options: &PlanOptions,
        signals: &mut Signals,
        remarks: &mut Vec<String>,
    ) -> Result<Fetched> {
        // AWS does not combine nested sets with drift detection.
        let mut outcome = self
            .attempt(request.clone().include_nested_stacks(!options.drift), deployed, side, options, signals)
            .await?;
        if let Outcome::Failed(set, _) = &outcome
            && set.reason().contains("Nested change set")
        {
            remarks.push(format!("with nested change sets it failed, so it was made without them and the nested stacks are predicted: {}", set.failure()));
            let first = set.check_usable();
            outcome = self.attempt(request, deployed, side, options, signals).await?;
            if !matches!(outcome, Outcome::Reviewed(_)) {
                first?;
            }
        }
        let (reason, error, validations) = match outcome {
            Outcome::Reviewed(fetched) => return Ok(*fetched),
            Outcome::Failed(set, validations) => (set.failure(), set.check_usable().err(), validations),
            Outcome::Refused(failure) => (failure.message.clone(), Some(failure.into()), Vec::new()),
        };
        if let Some(error) = error.filter(|_| {
            !validations.iter().any(|found| found.fails) && !UNPACKAGED.iter().any(|text| reason.contains(text))
        }) {
            return Err(error);
        }
        remarks.push(format!("this is a prediction, since no change set could be made: {reason}"));
        let mut fetched =
            signals.unless_interrupted(self.diff(&deployed.stack.clone()?.name, Some(side.clone()))).await?;
        fetched.surroundings.validations = validations;
        Ok(fetched)
    }

    /// The life of one change set. Nothing returns between its creation and its deletion.
    async fn attempt(
        &self,
        request: Request,
        deployed: &Deployed,
        side: &Side<'_>,
        options: &PlanOptions,
        signals: &mut Signals,
    ) -> Result<Outcome> {
        let (name, stack) = (format!("cfnrisk-{:032x}", fastrand::u128(..)), deployed.stack.clone()?.name);
        // A signal waits for this call: were it dropped, the set could appear after the delete.
        let outcome =
            match request.change_set_name(&name).client_token(&name).send().await.map_err(failed("CreateChangeSet")) {
                Err(failure) if failure.code == "ValidationError" || failure.is_denied() => {
                    return Ok(Outcome::Refused(failure));
                }
                Err(failure) => Err(failure.into()),
                Ok(created) => {
                    signals.unless_interrupted(self.read_created(created.id().unwrap_or(&name), deployed, side)).await
                }
            };
        match outcome {
            Ok(Outcome::Reviewed(mut fetched))
                if options.keep && fetched.change_set.as_ref().is_some_and(|set| !set.has_no_changes()) =>
            {
                let arn = fetched.change_set.as_ref().map_or("", ChangeSet::arn);
                let profile = self
                    .connection
                    .profile
                    .as_ref()
                    .map(|profile| format!(" --profile {}", shell_word(profile)))
                    .unwrap_or_default();
                fetched.execute_command = Some(format!(
                    "aws cloudformation execute-change-set --region {}{profile} --change-set-name {}",
                    self.region(),
                    shell_word(arn)
                ));
                Ok(Outcome::Reviewed(fetched))
            }
            outcome => match (self.delete(&stack, &name, signals.has_come.then_some(options.tell)).await, outcome) {
                (Ok(()), Ok(Outcome::Reviewed(mut fetched))) => {
                    fetched.change_set.iter_mut().for_each(|set| set.execution_status = None);
                    Ok(Outcome::Reviewed(fetched))
                }
                (Ok(()), outcome) => outcome,
                (Err(error), outcome) => bail!(
                    "{}the change set may be left behind: {}\nDelete it with `{}`.",
                    outcome.err().map(|first| format!("{first}\n")).unwrap_or_default(),
                    error.first_line(),
                    delete_command(&stack, &name),
                ),
            },
        }
    }

    async fn read_created(&self, arn: &str, deployed: &Deployed, side: &Side<'_>) -> Result<Outcome> {
        let mut pauses = Pauses::new(LONGEST_WAIT);
        while matches!(self.change_set_status(arn).await?.status(), "CREATE_PENDING" | "CREATE_IN_PROGRESS") {
            if !pauses.wait().await {
                bail!("the change set was not finished after 30 minutes; try again later");
            }
        }
        let set = self.change_set(arn, None, 0).await?;
        if set.check_usable().is_err() {
            // The events go with the set, so they are read now.
            return Ok(Outcome::Failed(Box::new(set), self.validations(arn).await.unwrap_or_default()));
        }
        let local = (!side.template.has_transform()).then(|| side.clone());
        Ok(Outcome::Reviewed(Box::new(self.reviewed(set, deployed, local).await?)))
    }

    async fn delete(&self, stack: &str, name: &str, tell: Option<fn(&str)>) -> Result<()> {
        if let Some(tell) = tell {
            tell(&format!("Deleting the change set. If this is cut short, run `{}`.", delete_command(stack, name)));
        }
        let mut pauses = Pauses::new(Duration::from_secs(5 * 60));
        loop {
            match self
                .client
                .delete_change_set()
                .stack_name(stack)
                .change_set_name(name)
                .send()
                .await
                .map_err(failed("DeleteChangeSet"))
            {
                // The set is still being made.
                Err(failure) if failure.code == "InvalidChangeSetStatus" && pauses.wait().await => {}
                Err(failure) if failure.code != "ChangeSetNotFound" => return Err(failure.into()),
                _ => return Ok(()),
            }
        }
    }
}

fn delete_command(stack: &str, name: &str) -> String {
    format!("aws cloudformation delete-change-set --stack-name {} --change-set-name {name}", shell_word(stack))
}

/// Growing pauses with jitter. The SDK's own waiter sleeps 30 seconds, and takes "no changes" for a failure.
struct Pauses {
    next: Duration,
    deadline: Instant,
}

impl Pauses {
    fn new(longest: Duration) -> Self {
        Self { next: Duration::from_millis(500), deadline: Instant::now() + longest }
    }

    /// False once the time is up.
    async fn wait(&mut self) -> bool {
        tokio::time::sleep(self.next.mul_f64(0.75 + fastrand::f64() / 2.0)).await;
        self.next = self.next.mul_f64(1.5).min(Duration::from_secs(10));
        Instant::now() < self.deadline
    }
}

/// Says so where a tool that does not keep values would replace something.
fn defaults_remark(deployed: &Deployed, stack: &Described, side: &Side<'_>) -> Option<String> {
    let has_default =
        |name: &str| side.template.root().get("Parameters").and_then(|all| all.get(name)?.get("Default")).is_some();
    let mut with_defaults = side.clone();
    with_defaults.parameters.values.retain(|name, given| *given != Given::Previous || !has_default(name));
    let predict =
        |new: Side<'_>| Comparison::new("", stack.environment(), Some(deployed.side().ok()?), Some(new)).predict().ok();
    let (planned, other) = (predict(side.clone())?, predict(with_defaults)?);
    let is_lost = |id: &str, update: &crate::change::Update| {
        update.impact_of(id).is_some_and(|impact| impact >= crate::behavior::Impact::Replace)
    };
    let lost: Vec<_> = other.changes.keys().filter(|id| is_lost(id, &other) && !is_lost(id, &planned)).collect();
    let differing =
        other.new.inputs.iter().filter(|(name, value)| {
            planned.new.inputs.get(*name).is_some_and(|kept| kept != *value && !kept.is_hole())
        });
    let names = listed(differing.filter_map(|(name, _)| name.strip_prefix("parameter ")), 5);
    (!lost.is_empty() && !names.is_empty()).then(|| {
        format!(
            "the deployed values of {names} were kept; the template's defaults would replace or remove {}",
            listed(lost, 5)
        )
    })
}

/// AWS quotes a value that it refuses.
fn without_secrets(text: &str, side: &Side<'_>) -> String {
    let secret = side
        .template
        .root()
        .entries_of("Parameters")
        .iter()
        .filter(|entry| secrecy_of_parameter(entry) == Secrecy::Secret);
    let values = secret.filter_map(|entry| match side.parameters.values.get(entry.key.as_str()) {
        Some(Given::Text(value)) => Some(value.as_str()),
        _ => entry.value.text_of("Default"),
    });
    // Masking a very short one inside our own words would give it away.
    let mask = |text: String, value: &str| match value.len() {
        0 => text,
        1..=3 => ["''", "\"\"", "()", "[]"]
            .iter()
            .fold(text, |text, marks| text.replace(&format!("{}{value}{}", &marks[..1], &marks[1..]), secrets::MASK)),
        _ => text.replace(value, secrets::MASK),
    };
    values.fold(text.to_owned(), mask)
}
