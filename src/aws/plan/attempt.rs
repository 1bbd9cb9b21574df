//! One change set from its creation to its deletion.

use std::time::{Duration, Instant};

use super::PlanOptions;
use super::request::Request;
use crate::analysis::Validation;
use crate::aws::Signals;
use crate::aws::client::{Aws, Failure, failed};
use crate::aws::stacks::Deployed;
use crate::change::{ChangeSet, Side};
use crate::error::{Result, bail};
use crate::saved::Fetched;
use crate::text::shell_word;

const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);

pub enum Outcome {
    Reviewed(Box<Fetched>),
    Failed(Box<ChangeSet>, Vec<Validation>),
    Refused(Failure),
}

impl Aws {
    /// Nothing returns between the set's creation and its deletion.
    pub(super) async fn attempt(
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
