//! Finds the stacks that use what this one changes.

use std::collections::BTreeSet;

use aws_sdk_cloudformation::types::TemplateStage;

use super::client::{Aws, Call, failed};
use super::for_each;
use super::stacks::Described;
use crate::analysis::{Consumers, Needs, Use, Used};
use crate::change::{ChangeSet, Side};
use crate::saved::Fetched;
use crate::template::{Given, Id};

impl Aws {
    /// Makes the look-ups that the analysis asks for: unknown types first, since they decide what is replaced.
    pub(super) async fn complete(&self, mut fetched: Fetched, own: Option<&Described>) -> Fetched {
        let update = fetched.job().update;
        let unknown =
            update.changes.values().filter_map(|change| change.old.as_ref()).filter(|old| !old.behavior.is_known());
        let kinds: BTreeSet<_> = unknown
            .map(|old| old.kind.as_str())
            .filter(|kind| kind.matches("::").count() == 2 && !kind.starts_with("AWS::Serverless"))
            .collect();
        for (kind, facts) in for_each("describing types", kinds.into_iter().collect(), |kind| async move {
            (kind, self.describe_type(kind).await)
        })
        .await
        {
            match facts {
                Ok(facts) => fetched.described.extend(facts.map(|facts| (kind.to_owned(), facts))),
                Err(failure) => fetched.surroundings.unknowns.push(failure.costs(&format!("the schema of {kind}"))),
            }
        }
        let needs = fetched.job().needs();
        let (importers, unanswered) = self.importers(&needs, own).await;
        // The other stacks' templates show imports too.
        let reads_all = needs.needs_search() || !unanswered.is_empty();
        let is_whole =
            (reads_all || !importers.is_empty()) && self.search(&needs, reads_all, &importers, own, &mut fetched).await;
        let has_exports = own.is_some_and(|own| own.outputs.iter().any(|output| output.export_name.is_some()));
        let may_have_changed =
            !update.has_templates && has_exports && !fetched.change_set.as_ref().is_some_and(ChangeSet::has_no_changes);
        fetched.surroundings.has_unchecked_export = may_have_changed || !unanswered.is_empty() && !is_whole;
        fetched.surroundings.unknowns.extend(unanswered);
        // ListImports is the authority on imports. The templates only add which resource holds each.
        let uses = &mut fetched.surroundings.uses;
        for (output, stack) in importers {
            let used = Used { export: Some(output), resource: None };
            let mut known = uses.iter_mut().filter(|found| found.used == used && found.stack == stack).peekable();
            match known.peek() {
                Some(_) => known.for_each(|found| found.certain = true),
                None => uses.push(Use::by_stack(used, stack)),
            }
        }
        fetched.surroundings.searched = true;
        fetched
    }

    /// Each output that is imported, with a stack that imports it; and the questions that got no answer.
    async fn importers(&self, needs: &Needs, own: Option<&Described>) -> (Vec<(Id, String)>, Vec<String>) {
        let deployed_name = |id: &Id| own?.outputs.iter().find(|output| output.output_key() == Some(id))?.export_name();
        let ask = async |(id, name): &(Id, crate::template::Value)| match deployed_name(id).or(name.known()) {
            Some(name) => {
                self.list_imports(name).await.map_err(|failure| failure.costs(&format!("who imports the output {id}")))
            }
            None => Err(format!("who imports the output {id}: the export's name is not known")),
        };
        let (mut importers, mut unknowns) = (Vec::new(), Vec::new());
        for ((id, _), stacks) in needs
            .exports
            .iter()
            .zip(for_each("listing imports", needs.exports.iter().collect(), |export| ask(export)).await)
        {
            match stacks {
                Ok(stacks) => importers.extend(stacks.into_iter().map(|stack| (id.clone(), stack))),
                Err(unknown) => unknowns.push(unknown),
            }
        }
        (importers, unknowns)
    }

    async fn list_imports(&self, export: &str) -> Call<Vec<String>> {
        match self
            .client
            .list_imports()
            .export_name(export)
            .into_paginator()
            .items()
            .send()
            .try_collect()
            .await
            .map_err(failed("ListImports"))
        {
            // Only this text means "none". Any other error leaves it unknown.
            Err(failure) if failure.message.contains("is not imported by any stack") => Ok(Vec::new()),
            other => other,
        }
    }

    /// Reads every other stack, or only the importers. False if one could not be read.
    async fn search(
        &self,
        needs: &Needs,
        reads_all: bool,
        importers: &[(Id, String)],
        own: Option<&Described>,
        fetched: &mut Fetched,
    ) -> bool {
        let (update, found) = (&fetched.prediction, &mut fetched.surroundings);
        let mut stacks = match self.all_stacks().await {
            Ok(stacks) => stacks,
            Err(failure) => {
                found.unknowns.push(failure.costs("users in other stacks"));
                return false;
            }
        };
        let is_own = |stack: &Described| stack.name == update.name || own.is_some_and(|own| own.arn == stack.root);
        stacks.retain(|stack| !is_own(stack) && (reads_all || importers.iter().any(|(_, name)| *name == stack.name)));
        let read = async |stack: &Described| {
            let template = self
                .template(&stack.name, None, &TemplateStage::Processed, format!("<template of {}>", stack.name))
                .await?;
            let environment = stack.environment();
            Side::new(template, stack.parameters.clone())
                .evaluate(&environment)
                .map(|evaluated| (environment, evaluated))
        };
        let evaluated = for_each("searching other stacks", stacks.iter().collect(), &read).await;
        let (mut consumers, mut unread) = (Consumers::default(), Vec::new());
        for (stack, result) in stacks.iter().zip(&evaluated) {
            match result {
                Ok((environment, evaluated)) => consumers.add(&stack.name, environment, evaluated),
                Err(error) => unread.push((stack, error)),
            }
        }
        found.uses = consumers.uses(needs, &update.name, &update.environment);
        // A stack's parameters can show a use even where its template cannot be read.
        for (stack, _) in &unread {
            let is_passed = |text: &str| {
                stack.parameters.values.values().any(|given| matches!(given, Given::Text(list) | Given::Resolved { value: list, .. } if list.split(',').any(|item| item.trim() == text)))
            };
            let passed = needs.identifiers.iter().filter(|(_, text)| is_passed(text));
            found.uses.extend(
                passed.map(|(id, _)| {
                    Use::by_stack(Used { resource: Some(id.clone()), export: None }, stack.name.clone())
                }),
            );
        }
        if let Some((_, error)) = unread.first() {
            let names = crate::text::listed(unread.iter().map(|(stack, _)| &stack.name), 5);
            found.unknowns.push(format!("users in the templates of {names}: {}", error.first_line()));
        }
        unread.is_empty()
    }
}
