//! Predicts an update from the deployed template, with read-only calls.

use aws_sdk_cloudformation::types::TemplateStage;

use super::client::Aws;
use super::progress::spinner;
use super::stacks::Deployed;
use crate::change::{Baseline, Comparison};
use crate::sources::Fetched;
use crate::template::Side;
use crate::words::Result;

impl Aws {
    /// With no new side the stack is deleted.
    pub async fn diff(&self, stack: &str, new: Option<Side<'_>>) -> Result<Fetched> {
        let _spinner = spinner(format!("reading {stack}"));
        // Like is compared with like: a local template has not been through its transforms.
        let stage = if new.is_some() {
            TemplateStage::Original
        } else {
            TemplateStage::Processed
        };
        self.predicted(&self.deployed(stack, stage).await, new)
            .await
    }

    pub(super) async fn predicted(
        &self,
        deployed: &Deployed,
        new: Option<Side<'_>>,
    ) -> Result<Fetched> {
        let stack = deployed.stack.clone()?;
        let old = if stack.is_placeholder() {
            None
        } else {
            Some(deployed.side()?)
        };
        let new = new.map(|side| stack.keeping_values(side));
        let comparison = Comparison::new(&stack.name, stack.environment(), old, new);
        let evaluated = comparison.against(Baseline::Deployed).evaluate()?;
        self.completed(
            Fetched::new(evaluated, deployed.surroundings.clone()),
            Some(&stack),
        )
        .await
    }
}
