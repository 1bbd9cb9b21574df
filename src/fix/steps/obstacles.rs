//! Reads the typed advice of a deployment's findings as what a step before it could do.

use crate::analysis::{Analysis, Collision, Obstruction, Pairing, Policy};
use crate::behavior::overlay::PolicyValue;
use crate::rules::Draft;
use crate::rules::advice::{Deployment, Step};
use crate::template::Resource;
use crate::value::Value;
use crate::words::{Confidence, Fate, LogicalId, RuleId, Severity};

/// What the analysis of one deployment shows.
#[derive(Default)]
pub struct Assessment {
    pub hurdles: Vec<Hurdle>,
    /// What it interrupts, or else asks a person to look at.
    pub warnings: Vec<String>,
    /// A stop that is the very point of the update, such as a bucket that is made public.
    pub intended_stop: Option<String>,
    /// What may fail, though that is not certain.
    pub doubts: Vec<Hurdle>,
    pub transfers: Vec<Transfer>,
    /// The resources that hold data or are retained, which no step may drop on its way.
    pub fixtures: Vec<LogicalId>,
}

/// A finding with which a deployment cannot be a step.
pub struct Hurdle {
    pub id: LogicalId,
    pub rule: RuleId,
    pub message: String,
    /// The best comes first.
    pub remedies: Vec<Remedy>,
}

/// Data that a person has to bring into a new resource.
pub struct Transfer {
    pub from: LogicalId,
    pub to: LogicalId,
    pub holds: String,
    pub is_snapshot: bool,
}

#[derive(Clone)]
pub enum Remedy {
    /// From old IDs to new ones.
    Refactor(Vec<[LogicalId; 2]>),
    Import([LogicalId; 2]),
    SetPolicies(LogicalId, PolicyValue),
    Unprotect(LogicalId, &'static str),
    /// Gives the holder of a name or a number another one for a while.
    MoveAside(LogicalId, &'static str),
    Remove(LogicalId),
    /// Makes only some of a resource's edits.
    Advance(LogicalId),
    KeepOutput(LogicalId),
    /// Has the importers take an export's present value, where that is known, or else a parameter.
    Detach {
        stacks: Vec<String>,
        export: String,
        value: Option<String>,
    },
}

impl Assessment {
    pub fn of<'a>(analysis: &Analysis<'a>, drafts: &[Draft<'a>]) -> Self {
        let serious = drafts
            .iter()
            .filter(|draft| draft.severity > Severity::Note);
        let (blocking, others): (Vec<_>, Vec<_>) = serious.partition(|draft| is_blocking(draft));
        let hurdle = |draft: &&Draft<'a>| Hurdle {
            id: draft.id.clone(),
            rule: draft.rule,
            message: draft.message.clone(),
            remedies: remedies(analysis, draft),
        };
        let doubted = others.iter().filter(|draft| draft.rule.is_failure());
        let olds = analysis.update.old_stack().all();
        let fixtures = olds.filter(|old| is_fixture(analysis, old));
        Self {
            hurdles: blocking.iter().map(hurdle).collect(),
            intended_stop: others
                .iter()
                .find(|draft| draft.severity == Severity::Stop)
                .map(|draft| draft.message.clone()),
            doubts: doubted.map(hurdle).collect(),
            transfers: others
                .iter()
                .filter_map(|draft| transfer(analysis, draft))
                .collect(),
            warnings: others.iter().map(|draft| draft.message.clone()).collect(),
            fixtures: fixtures.map(|old| old.id.clone()).collect(),
        }
    }

    /// A step may not bring a doubt that the whole update is free of.
    pub fn is_sound_as_part_of(&self, whole: &Self) -> bool {
        let is_known = |doubt: &Hurdle| whole.doubts.iter().any(|own| own.id == doubt.id);
        self.hurdles.is_empty() && self.doubts.iter().all(is_known)
    }
}

fn is_blocking(draft: &Draft<'_>) -> bool {
    let losses = [
        RuleId::DataLoss,
        RuleId::CleanupDeletesNew,
        RuleId::DeleteBlocked,
    ];
    let is_sure = draft.severity == Severity::Stop
        && (draft.rule.is_failure() || losses.contains(&draft.rule));
    // An importer whose name for the export is only partly known is nearly always one.
    let mut steps = draft.advice.routes.iter().flatten();
    is_sure || steps.any(|step| matches!(step, Step::Deploy(Deployment::ImportersFirst { .. })))
}

/// One that is retained keeps its name and its range, though the stack no longer shows it.
fn is_fixture(analysis: &Analysis<'_>, old: &Resource) -> bool {
    analysis.data(old).is_some()
        || Policy::BOTH
            .iter()
            .any(|policy| policy.of(old).fate == Fate::Retained)
}

fn transfer<'a>(analysis: &Analysis<'a>, draft: &Draft<'a>) -> Option<Transfer> {
    let change = draft
        .change
        .filter(|_| draft.rule == RuleId::DataLeftBehind)?;
    Some(Transfer {
        from: draft.id.clone(),
        to: analysis.successor(&draft.id)?.id.clone(),
        holds: analysis.data(change.old.as_deref()?)?.holds.to_owned(),
        is_snapshot: analysis.fate(change) == Some(Fate::Snapshotted),
    })
}

fn remedies<'a>(analysis: &Analysis<'a>, draft: &Draft<'a>) -> Vec<Remedy> {
    let mut collisions = analysis.collisions().found.iter();
    let collision = collisions.find(|own| {
        matches!(own.obstruction, Obstruction::Deployed)
            && matches!(
                draft.rule,
                RuleId::NameCollision | RuleId::CleanupDeletesNew
            )
            && [analysis.filed_under(own.claimant).id(), &own.holder.id].contains(&&draft.id)
    });
    let steps = draft.advice.routes.iter().flatten();

    let mut remedies = Vec::from_iter(collision.and_then(|own| moving_aside(analysis, own)));
    remedies.extend(
        analysis
            .renames
            .of(&draft.id)
            .and_then(|own| keeping_rename(analysis, own)),
    );
    remedies.extend(steps.flat_map(|step| of_advice(analysis, draft, step)));
    remedies.extend(collision.map(|own| Remedy::Remove(own.holder.id.clone())));
    let is_edited = draft.change.is_some_and(|change| change.both().is_some());
    if draft.rule == RuleId::UpdateRejected && is_edited && !draft.is_refused_at_once {
        remedies.push(Remedy::Advance(draft.id.clone()));
    }
    remedies
}

fn of_advice(analysis: &Analysis<'_>, draft: &Draft<'_>, step: &Step<'_>) -> Vec<Remedy> {
    let Step::Deploy(deployment) = step else {
        return Vec::new();
    };
    let id = draft.id.clone();
    vec![match deployment {
        Deployment::PolicyFirst { resource, .. } => {
            Remedy::SetPolicies(id, Policy::keeping_value(resource))
        }
        Deployment::RetainFirst { .. } | Deployment::RetainToKeep => {
            Remedy::SetPolicies(id, PolicyValue::Retain)
        }
        // Its data could then be kept only by retaining it, which needs no protection off.
        Deployment::ProtectionOffFirst { .. } if is_kept_only_by_retaining(analysis, draft) => {
            return Vec::new();
        }
        Deployment::ProtectionOffFirst { path } => Remedy::Unprotect(id, path),
        Deployment::ImportersFirst { stacks } => {
            let output = &analysis.update.old_stack().outputs[&id];
            let open = |value: &Value| value.known().filter(|_| value.is_open()).map(str::to_owned);
            let detach = open(&output.export).map(|export| Remedy::Detach {
                stacks: stacks.iter().map(|name| (*name).to_owned()).collect(),
                export,
                value: open(&output.value),
            });
            return [Remedy::KeepOutput(id)].into_iter().chain(detach).collect();
        }
        _ => return Vec::new(),
    }]
}

fn is_kept_only_by_retaining(analysis: &Analysis<'_>, draft: &Draft<'_>) -> bool {
    let old = draft.change.and_then(|change| change.outgoing());
    let holder = old.filter(|old| analysis.data(old).is_some_and(|data| !data.is_soft));
    holder.is_some_and(|old| Policy::keeping_value(old) == PolicyValue::Retain)
}

/// Only a plain name or a priority can be anything else without changing what the resource does.
fn moving_aside(
    analysis: &Analysis<'_>,
    Collision { holder, claim, .. }: &Collision<'_>,
) -> Option<Remedy> {
    let path = match claim.paths[..] {
        [name] if claim.is_name() => name,
        [.., priority] if claim.what() == "priority" => priority,
        _ => return None,
    };
    (!is_fixture(analysis, holder)).then(|| Remedy::MoveAside(holder.id.clone(), path))
}

/// One refactor takes all the renames that it can, since they refer to each other.
fn keeping_rename(analysis: &Analysis<'_>, rename: &Pairing<'_>) -> Option<Remedy> {
    let ids = |own: &Pairing<'_>| [own.old.id.clone(), own.new.id.clone()];
    let is_plain = |own: &Pairing<'_>| {
        own.evidence.confidence() != Confidence::Possible
            && !own.old.id.is_nested()
            && !own.new.id.is_nested()
    };
    if !is_plain(rename) {
        return None;
    }
    if rename.old.behavior.can_be_refactored() {
        let all = analysis.renames.all.iter();
        let taken = all.filter(|own| is_plain(own) && own.old.behavior.can_be_refactored());
        return Some(Remedy::Refactor(taken.map(ids).collect()));
    }
    let is_importable = analysis.data(rename.old).is_some() && !rename.old.behavior.is_custom;
    is_importable.then(|| Remedy::Import(ids(rename)))
}
