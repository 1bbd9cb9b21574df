//! What a change to one path does to its resource.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::overlay::ImpactRow;
use super::{Behavior, Subject};
use crate::template::PropertyPath;

/// What an update does to one resource, mildest first.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Impact {
    /// It is created.
    Add,
    /// An existing resource joins the stack.
    Import,
    /// It changes in place, with no downtime.
    #[default]
    Update,
    /// It changes in place, with downtime.
    Interruption,
    /// Neither AWS's reply nor the database describes the change.
    Unknown,
    /// Whether it is replaced cannot be decided before the update runs.
    MayReplace,
    /// A new resource is created, and the old one goes.
    Replace,
    /// It leaves the stack.
    Remove,
}

impl Impact {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Import => "import",
            Self::Update => "update",
            Self::Interruption => "interruption",
            Self::Unknown => "unknown",
            Self::MayReplace => "may-replace",
            Self::Replace => "replace",
            Self::Remove => "remove",
        }
    }

    pub(crate) fn replaces(self) -> bool {
        matches!(self, Self::MayReplace | Self::Replace)
    }

    /// Whether the old resource goes, or may.
    pub(crate) fn loses_old(self) -> bool {
        self >= Self::MayReplace
    }
}

/// An impact, with the overlay row that gave it and the row's path that matched.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effect {
    pub impact: Impact,
    pub row: Option<(&'static ImpactRow, &'static str)>,
}

impl From<Impact> for Effect {
    fn from(impact: Impact) -> Self {
        Self { impact, row: None }
    }
}

impl Effect {
    pub fn has(&self, flag: fn(&ImpactRow) -> bool) -> bool {
        self.row.is_some_and(|(row, _)| flag(row))
    }

    fn worse(self, other: Self) -> Self {
        let rank = |effect: &Self| (effect.impact, !effect.has(|row| row.mild));
        if rank(&other) > rank(&self) { other } else { self }
    }
}

impl Behavior {
    /// The effect of a change at `path`, and of every listed path below it whose value differs as a result.
    pub fn effect_of(&'static self, path: &PropertyPath, subject: Subject<'_>) -> Effect {
        let differs = |listed: &&str| path.is_above(listed) && subject.differs_at(listed);
        let below =
            self.listed_paths().filter(differs).map(|listed| self.effect_at(&PropertyPath::parse(listed), subject));
        below.fold(self.effect_at(path, subject), Effect::worse)
    }

    /// Every path that the database says something about.
    pub fn listed_paths(&self) -> impl Iterator<Item = &str> {
        let in_rows = self.overlay.impact.iter().flat_map(|row| &row.paths).map(String::as_str);
        self.schema.create_only.iter().chain(&self.schema.conditional).copied().chain(in_rows)
    }

    fn rows_for<'a>(
        &'static self,
        path: &'a PropertyPath,
    ) -> impl Iterator<Item = (&'static ImpactRow, &'static str)> + 'a {
        self.overlay
            .impact
            .iter()
            .filter_map(|row| Some((row, row.paths.iter().find(|listed| path.is_within(listed))?.as_str())))
    }

    fn effect_at(&'static self, path: &PropertyPath, subject: Subject<'_>) -> Effect {
        self.first_match(path, |row, listed| Subject { paths: &row.paths, ..subject }.meets(&row.when, listed))
    }

    /// The effect where no values are known, as `explain` shows it.
    pub fn general_effect(&'static self, path: &PropertyPath) -> Effect {
        self.first_match(path, |row, _| row.when.is_empty().then_some(true))
    }

    /// The worst that a change can do once a replacement is ruled out.
    pub fn in_place_effect(&'static self, path: &PropertyPath) -> Effect {
        let in_place = self.rows_for(path).filter(|(row, _)| row.impact <= Impact::Interruption);
        in_place
            .map(|(row, listed)| Effect { impact: row.impact, row: Some((row, listed)) })
            .fold(Effect::default(), Effect::worse)
    }

    /// The first row that holds decides. Undecided rows before it may have, so their outcomes count too.
    fn first_match(&'static self, path: &PropertyPath, holds: impl Fn(&ImpactRow, &str) -> Option<bool>) -> Effect {
        let (mut possible, mut last) = (Vec::new(), None);
        for (row, listed) in self.rows_for(path) {
            let effect = Effect { impact: row.impact, row: Some((row, listed)) };
            match holds(row, listed) {
                Some(true) => {
                    last = Some(effect);
                    break;
                }
                Some(false) => {}
                None => possible.push(effect),
            }
        }
        let last = last.unwrap_or_else(|| self.schema_impact(path).into());
        let always_replaces = possible.iter().chain([&last]).all(|effect| effect.impact == Impact::Replace);
        let worst = possible.into_iter().fold(last, Effect::worse);
        Effect { impact: if always_replaces { worst.impact } else { worst.impact.min(Impact::MayReplace) }, ..worst }
    }

    fn schema_impact(&self, path: &PropertyPath) -> Impact {
        let covered_by = |listed: &[&str]| listed.iter().any(|listed| path.is_within(listed));
        if covered_by(&self.schema.create_only) {
            Impact::Replace
        } else if self.is_custom || !self.schema.has_property(path.property()) {
            Impact::Unknown
        } else if covered_by(&self.schema.conditional) {
            Impact::MayReplace
        } else if self.schema.has_no_update {
            Impact::Replace
        } else {
            Impact::Update
        }
    }
}
