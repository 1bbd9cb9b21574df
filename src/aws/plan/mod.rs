//! Reviews an update through a change set of our own, or predicts it where none can be made.

mod attempt;
mod request;

use aws_sdk_cloudformation::types::TemplateStage;

use super::Signals;
use super::client::Aws;
use super::review::keeping_values;
use super::stacks::{Deployed, Described};
use crate::change::{Comparison, Side};
use crate::error::{Error, Result};
use crate::saved::Fetched;
use crate::template::{Given, Secrecy, secrecy_of_parameter, secrets};
use crate::text::listed;
use attempt::Outcome;
use request::Request;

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
