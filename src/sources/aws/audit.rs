//! Deployed stacks, read for an audit.

use aws_sdk_cloudformation::types::TemplateStage::Processed;

use super::client::Aws;
use super::progress::a_few_at_a_time;
use super::search::Searcher;
use super::stacks::{Deployed, Described};
use crate::analysis::{Needs, Surroundings};
use crate::change::{Audit, Doubt, LookUp, WhatIf};
use crate::config::Settings;
use crate::pipeline::{Job, Run, Task};
use crate::report::Report;
use crate::sources::Fetched;
use crate::words::{Error, Result};

impl Aws {
    /// One stack with its outside users, and the verdicts of its pending change sets.
    pub async fn audit(&self, name: &str, settings: &Settings) -> Result<Job> {
        let (deployed, pending) = tokio::join!(
            self.deployed(name, Processed),
            self.available_change_sets(name)
        );
        let mut audit = deployed.audit()?;
        let mut surroundings = deployed.surroundings.clone();
        if let Err(call) = &pending {
            surroundings
                .doubts
                .push(call.doubt(LookUp::PendingChangeSets));
        }
        for set in pending.into_iter().flatten() {
            match self.report_on(&set.arn, &deployed, settings).await {
                Ok(report) => audit.remarks.push(pending_remark(&set.name, &report)),
                Err(error) => {
                    let look_up = LookUp::PendingChangeSet { name: set.name };
                    surroundings
                        .doubts
                        .push(Doubt::failed(look_up, error.first_line()));
                }
            }
        }
        self.add_users(&audit, &deployed, settings, &mut surroundings)
            .await;
        Ok(Job::new(Task::Audit(audit), surroundings))
    }

    async fn report_on(
        &self,
        arn: &str,
        deployed: &Deployed,
        settings: &Settings,
    ) -> Result<Report> {
        let set = self.change_set(arn, None).await?;
        let job = self.reviewed(set, deployed, None).await?.job()?;
        Ok(Run::from(job).report(settings))
    }

    async fn add_users(
        &self,
        audit: &Audit,
        deployed: &Deployed,
        settings: &Settings,
        surroundings: &mut Surroundings,
    ) {
        let Audit {
            name, environment, ..
        } = audit;
        let needs = Needs::of_audit(audit, surroundings, &settings.for_stack(name, environment));
        let own = deployed.stack.as_ref().ok();
        let searcher = Searcher {
            aws: self,
            needs: &needs,
            name,
            environment,
            own,
        };
        searcher.search().await.add_to(surroundings);
    }

    pub async fn what_if(&self, name: &str, what_if: &WhatIf) -> Result<Job> {
        let deployed = self.deployed(name, Processed).await;
        let fetched = Fetched::new(deployed.audit()?.what_if(what_if)?, deployed.surroundings);
        self.completed(fetched, deployed.stack.as_ref().ok())
            .await?
            .job()
    }

    /// Every root stack of the region. They are each other's consumers, so no search is needed.
    pub async fn audit_all(&self) -> Vec<Result<Job>> {
        let mut stacks = match self.all_stacks().await {
            Ok(stacks) => stacks,
            Err(call) => return vec![Err(Error::from(call).within(self.region()))],
        };
        stacks.retain(|stack| stack.root == stack.arn);
        a_few_at_a_time(
            "reading stacks",
            stacks.iter().map(|stack| self.audit_alone(stack)),
        )
        .await
    }

    async fn audit_alone(&self, Described { name, .. }: &Described) -> Result<Job> {
        let deployed = self.deployed(name, Processed).await;
        let audit = deployed
            .audit()
            .map_err(|error| error.within(format!("{name} in {}", self.region())))?;
        Ok(Job::new(Task::Audit(audit), deployed.surroundings))
    }
}

impl Deployed {
    fn audit(&self) -> Result<Audit> {
        let stack = self.stack.clone()?;
        let evaluated = self.side()?.evaluate(&stack.environment())?;
        Ok(Audit::new(&stack.name, stack.environment(), evaluated))
    }
}

fn pending_remark(name: &str, report: &Report) -> String {
    let verdict = report.verdict.name();
    format!(
        "pending change set {name}: {verdict} ({})",
        report.stacks[0].summary
    )
}
