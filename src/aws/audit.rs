//! Deployed stacks, read for an audit.

use aws_sdk_cloudformation::types::TemplateStage;

use super::client::Aws;
use super::for_each;
use super::stacks::Deployed;
use crate::change::Update;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::pipeline::{Job, Run};
use crate::saved::Fetched;

impl Aws {
    /// One stack with its outside users, and the verdicts of its pending change sets. `what_if` makes an update of it.
    pub async fn audit(&self, name: &str, what_if: Option<&str>, settings: &Settings) -> Result<Job> {
        let (deployed, pending) =
            tokio::join!(self.deployed(name, &TemplateStage::Processed), self.available_change_sets(name));
        let Job { mut update, mut surroundings } = audited(&deployed)?;
        match (what_if, pending) {
            (Some(subject), _) => update = update.what_if(subject)?,
            (None, Err(failure)) => surroundings.unknowns.push(failure.costs("pending change sets")),
            (None, Ok(sets)) => {
                for (set_name, arn) in sets {
                    let review = async { self.reviewed(self.change_set(&arn, None, 0).await?, &deployed, None).await };
                    match review.await.map(|fetched| Run::from(fetched.job()).report(settings)) {
                        Ok(report) => update.remarks.push(format!(
                            "pending change set {set_name}: {} ({})",
                            report.verdict.name(),
                            report.stacks[0].summary
                        )),
                        Err(error) => {
                            surroundings.unknowns.push(format!("pending change set {set_name}: {}", error.first_line()))
                        }
                    }
                }
            }
        }
        let fetched = Fetched { prediction: update, surroundings, ..Fetched::default() };
        Ok(self.complete(fetched, deployed.stack.as_ref().ok()).await.job())
    }

    /// Every root stack of the region. They are each other's consumers, so no search is needed.
    pub async fn audit_all(&self) -> Vec<Result<Job>> {
        let stacks = match self.all_stacks().await {
            Ok(stacks) => stacks.into_iter().filter(|stack| stack.root == stack.arn).collect(),
            Err(failure) => return vec![Err(Error::about(self.region(), Error::from(failure).text()))],
        };
        let read = async |stack: super::stacks::Described| {
            audited(&self.deployed(&stack.name, &TemplateStage::Processed).await)
                .map_err(|error| Error::about(format!("{} in {}", stack.name, self.region()), error.text()))
        };
        for_each("reading stacks", stacks, &read).await
    }
}

fn audited(deployed: &Deployed) -> Result<Job> {
    let stack = deployed.stack.clone()?;
    let evaluated = deployed.side()?.evaluate(&stack.environment())?;
    Ok(Job {
        update: Update::audit(stack.name.clone(), stack.environment(), evaluated),
        surroundings: deployed.surroundings.clone(),
    })
}
