//! The steps that have other words for someone who writes constructs, and no template.

use super::App;
use super::code::{self, CfnCode};
use crate::analysis::Policy;
use crate::behavior::overlay::RowStep;
use crate::report::build::advice::{as_alternative, as_it_was, in_words_of};
use crate::rules::advice::{Advice, Chore, Deployment, Keep, Rewrite, Step};
use crate::template::{Language, Resource, Synthesis};
use crate::words::LogicalId;
use crate::words::text::{listed, shell_word};

impl<'a> App<'_, 'a> {
    /// `subject` is the resource that the finding is about.
    pub(super) fn advice(&self, advice: &Advice<'a>, subject: Option<&'a Resource>) -> String {
        let mut words = in_words_of(advice, &|step| self.sentence(step));
        let Some((subject, generator)) = subject.and_then(|own| Some((own, self.generator(own)?)))
        else {
            return words;
        };
        let steps = || advice.routes.iter().flatten();
        let is_new = self
            .analysis
            .is_some_and(|own| own.renames.of(&subject.id).is_none())
            && !self.old.has(&subject.id);
        let is_undoable = is_new
            && !self.is_new_construct(generator)
            && steps().all(|step| self.sentence(step).is_none());
        if is_undoable {
            let name = self.name(subject);
            words = format!(
                "Undo the edit to {generator} that adds {name}.\n{}",
                as_alternative(&words)
            );
        }
        if is_undoable || steps().any(|step| edits_template(step) && self.sentence(step).is_none())
        {
            words +=
                &format!("\nThe construct {generator} generates this, so make the edit there.");
        }
        words
    }

    fn sentence(&self, step: &Step<'a>) -> Option<String> {
        match step {
            Step::Keep(step) => self.keep(step),
            Step::Rewrite(step) => self.rewrite(step),
            Step::Deploy(step) => self.deployment(step),
            Step::ByHand(Chore::ReviewDeletion) => Some(
                "`cdk deploy` no longer touches the stack. Put it back, or review deleting it with \
                 `cfnrisk diff --stack NAME --if-deleted`."
                    .into(),
            ),
            Step::OfRow(RowStep::InCdkApp(text), filling) => Some(filling.fill(text)),
            Step::ByHand(_) | Step::OfRow(..) => None,
        }
    }

    fn keep(&self, step: &Keep<'a>) -> Option<String> {
        Some(match step {
            Keep::Id(old) => self.keep_id(old)?,
            Keep::InStack(old) if old.behavior.can_be_refactored() => {
                format!("Leave {} in its stack.", self.owner(old))
            }
            Keep::Resource(old) => match self.generator(old) {
                Some(generator) if self.staying_kin(old).is_none() => {
                    format!("Keep {generator} in the app.")
                }
                Some(generator) => {
                    format!(
                        "Undo the edit to {generator} that drops {}.",
                        self.name(old)
                    )
                }
                None => format!("Keep {} in the app.", self.name(old)),
            },
            Keep::Value { id, path, before } => {
                let resource = self.resource(id)?;
                let of_part = self
                    .generator(resource)
                    .map(|_| format!(" of {}", self.name(resource)));
                format!(
                    "Undo the edit to {} that changes {path}{}, so that it stays {}.",
                    self.owner(resource),
                    of_part.unwrap_or_default(),
                    as_it_was(before)
                )
            }
            Keep::Output(id) => self.keep_export(id)?,
            Keep::Policy { .. } => "Keep the construct's removal policy.".into(),
            Keep::StackIdentity => format!(
                "Keep the stack's `env`, and its deployed name: `{}`.",
                code::stack_name_prop(self.language(), self.analysis?.update.name())
            ),
            Keep::TerminationProtection => format!(
                "Keep `{}` on the stack, unless this is the first step of deleting it.",
                code::termination_protection_prop(self.language())
            ),
            _ => return None,
        })
    }

    fn keep_id(&self, old: &'a Resource) -> Option<String> {
        let new = self.resource(&old.id)?;
        let call = self.cfn_code(new)?.overriding_id(old.id.local());
        let besides = match &self.renamed_with(new)[..] {
            [] if self.has_stage_in_id(old) => {
                " Each stage has its own; `cfnrisk fix OLD NEW` prints them.".into()
            }
            [] => String::new(),
            parts => format!(
                " Pin {} too; `cfnrisk fix OLD NEW` prints each call.",
                listed(parts, 2)
            ),
        };
        Some(format!(
            "Pin the deployed ID on {}: `{call}`.{besides}",
            self.owner(new)
        ))
    }

    fn has_stage_in_id(&self, resource: &Resource) -> bool {
        let stage = self
            .synthesis()
            .and_then(|own| own.display_name.split_once('/'));
        stage.is_some_and(|(stage, _)| resource.id.as_str().contains(stage))
    }

    /// The other parts of its construct. One that is left to go can take the data with it.
    fn renamed_with(&self, resource: &'a Resource) -> Vec<&'a str> {
        let is_renamed = |id| {
            self.analysis
                .is_some_and(|own| own.renames.old_id(id) != id)
        };
        let parts = self.parts_of(self.owner(resource)).new.iter();
        let others = parts.filter(|new| new.id != resource.id && is_renamed(&new.id));
        others.map(|new| self.name(new)).collect()
    }

    fn keep_export(&self, id: &LogicalId) -> Option<String> {
        let (resource, attribute) = self.behind_dropped_export(id)?;
        let call = self.cfn_code(resource)?.exporting(attribute);
        self.old.outputs.get(id)?.export.is_present().then(|| {
            format!(
                "Keep the export of {} until its importers are deployed without it: `{call}`.",
                self.owner(resource)
            )
        })
    }

    fn rewrite(&self, step: &Rewrite<'a>) -> Option<String> {
        Some(match step {
            Rewrite::SetPolicies { resource, .. } => format!("Set {}.", self.policy(resource)?),
            Rewrite::WaitFor { later, earlier } => format!(
                "Make {} wait for {}, with `{}`.",
                self.owner(self.resource(later)?),
                self.owner(self.resource(earlier)?),
                code::add_dependency(self.language())
            ),
            _ => return None,
        })
    }

    fn deployment(&self, step: &Deployment<'a>) -> Option<String> {
        Some(match step {
            Deployment::PolicyFirst { resource, .. } => {
                format!("First deploy only {}.", self.policy(resource)?)
            }
            Deployment::RetainFirst { id, .. } => {
                let old = self.old.resource(id)?;
                format!(
                    "First deploy only `{}` on {}, so that nothing is cleaned up.",
                    self.cfn_code(old)?.applying_policy("RETAIN"),
                    self.owner(old)
                )
            }
            Deployment::ImportersFirst { stacks } => format!(
                "Deploy {} first, without the reference or with its present value written out; add `--exclusively` to `cdk deploy`, so that this stack waits.",
                listed(stacks, 8)
            ),
            Deployment::ThisStack(_) => {
                format!(
                    "Then run `cdk deploy {}`.",
                    shell_word(&self.synthesis()?.display_name)
                )
            }
            Deployment::StackRefactor => "Move it in a step of its own, with `cdk refactor \
                --unstable=refactor --override-file=cdk-refactor.json`; `cfnrisk fix OLD NEW \
                --keep-renames --write` writes that file."
                .into(),
            _ => return None,
        })
    }

    /// A removal policy sets both of CloudFormation's.
    fn policy(&self, resource: &'a Resource) -> Option<String> {
        let value = Policy::keeping_value(resource).name().to_uppercase();
        let is_main_child =
            self.generator(resource).is_none() && !self.below_owner(resource)?.is_empty();
        let code = if is_main_child {
            code::policy_prop(self.language(), &value)
        } else {
            self.cfn_code(resource)?.applying_policy(&value)
        };
        let mut rows = resource.behavior.overlay.must_be_empty.iter();
        let emptier = if rows.any(|row| row.emptied_by.is_some()) {
            ", with whatever empties it on deletion switched off"
        } else {
            ""
        };
        Some(format!("`{code}` on {}{emptier}", self.owner(resource)))
    }

    fn cfn_code(&self, resource: &'a Resource) -> Option<CfnCode> {
        Some(CfnCode::new(self.language(), self.below_owner(resource)?))
    }

    fn below_owner(&self, resource: &'a Resource) -> Option<&'a str> {
        let path = self.latest().below_stack(resource.construct_path()?);
        path.strip_prefix(self.owner(resource))
    }

    fn language(&self) -> Language {
        self.synthesis()
            .map(Synthesis::language)
            .unwrap_or_default()
    }
}

fn edits_template(step: &Step<'_>) -> bool {
    matches!(
        step,
        Step::Keep(_) | Step::Rewrite(_) | Step::OfRow(RowStep::Keep(_) | RowStep::Edit(_), _)
    )
}
