//! Turns a remedy into steps, where they prove sound.

use serde_json::json;

use super::obstacles::{Assessment, Remedy};
use super::remedies::{self, Candidate, Workbench};
use super::{Series, StageKind, tree};
use crate::behavior::overlay::PolicyValue;
use crate::fix::Hindrance;
use crate::fix::renames::with_ids;
use crate::fix::splice::rewritten;
use crate::template::Side;
use crate::words::LogicalId;
use crate::words::text::listed;

impl<'a> Series<'a> {
    /// False where it does not help.
    pub(super) fn apply(
        &mut self,
        stack: usize,
        remedy: &Remedy,
        whole: &Assessment,
    ) -> Result<bool, Hindrance> {
        let work = &self.works[stack];
        let Some(now) = work.now.clone() else {
            return Ok(false);
        };
        let bench = Workbench {
            now: now.template.root(),
            goal: work.goal.template.root(),
            work,
            fixtures: &whole.fixtures,
        };
        match remedy {
            Remedy::Refactor(renames) => self.refactor(stack, &now, renames),
            Remedy::Import(ids) => {
                let retaining = bench.with_policies(&ids[0], PolicyValue::Retain)?;
                self.import(stack, retaining, ids)
            }
            Remedy::Detach {
                stacks,
                export,
                value,
            } => self.detach(stack, stacks, export, value.as_deref()),
            Remedy::KeepOutput(_) => {
                let goal = work.goal.clone();
                self.first_sound(stack, &goal, bench.candidates(remedy)?, whole)
            }
            _ => self.first_sound(stack, &now, bench.candidates(remedy)?, whole),
        }
    }

    /// `base` gives the text around the edit, and the parameters.
    fn first_sound(
        &mut self,
        stack: usize,
        base: &Side<'a>,
        candidates: Vec<Candidate>,
        whole: &Assessment,
    ) -> Result<bool, Hindrance> {
        for Candidate { root, why, goal } in candidates {
            let side = base.with_template(rewritten(&base.template, &root)?);
            let work = &self.works[stack];
            let is_deployed = work
                .now
                .iter()
                .any(|now| now.template.root().means_the_same(&root));
            if is_deployed && goal.is_none() || self.tried.contains(&(stack, root.to_json())) {
                continue;
            }
            let assessment = self.assess(stack, work.now.as_ref(), &side)?;
            if !assessment.is_sound_as_part_of(whole) {
                continue;
            }
            if let Some(goal) = goal {
                self.works[stack].goal.template = rewritten(&work.goal.template, &goal)?;
            }
            self.tried.insert((stack, root.to_json()));
            if !is_deployed {
                self.deploy(stack, side, why, assessment)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn refactor(
        &mut self,
        stack: usize,
        now: &Side<'a>,
        renames: &[[LogicalId; 2]],
    ) -> Result<bool, Hindrance> {
        let work = &self.works[stack];
        let template = with_ids(&now.template, renames)?;
        let located = |id| json!({ "StackName": work.deployed_name(), "LogicalResourceId": id });
        let mappings = renames
            .iter()
            .map(|[old, new]| json!({ "Source": located(old), "Destination": located(new) }));
        let pairs = renames
            .iter()
            .map(|[old, new]| format!("{} to {}", work.name_of(old), work.name_of(new)));
        let why = format!("Rename {}, which keeps the resources.", listed(pairs, 12));
        let kind = StageKind::Refactor(mappings.collect());
        self.push(stack, kind, why, now.with_template(template), Vec::new())?;
        Ok(true)
    }

    /// The resource leaves the stack for a while, so nothing in it may need the resource.
    fn import(
        &mut self,
        stack: usize,
        retaining: Candidate,
        ids @ [old, new]: &[LogicalId; 2],
    ) -> Result<bool, Hindrance> {
        let going = tree::with_users(&retaining.root, old.as_str());
        let Some(now) = self.works[stack].now.clone().filter(|_| going.len() == 1) else {
            return Ok(false);
        };
        let [retained, without] = [&retaining.root, &tree::without(&retaining.root, &going)]
            .map(|root| rewritten(&now.template, root));
        let retained = retained?;
        let imported = with_ids(&retained, std::slice::from_ref(ids))?;
        let stages = [
            (StageKind::Deploy, retaining.why, retained),
            (
                StageKind::Deploy,
                format!("Take {old} out of the stack. It is retained, and goes on working."),
                without?,
            ),
            (
                StageKind::Manual,
                format!("Import it as {new}, with a change set of the type IMPORT."),
                imported,
            ),
        ];
        for (kind, why, template) in stages {
            self.push(stack, kind, why, now.with_template(template), Vec::new())?;
        }
        Ok(true)
    }

    fn detach(
        &mut self,
        exporter: usize,
        importers: &[String],
        export: &str,
        value: Option<&str>,
    ) -> Result<bool, Hindrance> {
        let mut has_helped = false;
        for stack in 0..self.works.len() {
            let work = &self.works[stack];
            let Some(now) = work.now.clone().filter(|_| importers.contains(&work.name)) else {
                continue;
            };
            let candidate = remedies::detached(now.template.root(), export, value);
            if self.first_sound(stack, &now, vec![candidate], &Assessment::default())? {
                self.works[stack].is_done = false;
                self.works[stack].detached_for = Some(exporter);
                has_helped = true;
            }
        }
        Ok(has_helped)
    }
}
