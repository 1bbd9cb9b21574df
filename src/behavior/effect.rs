//! What a change to one path does to its resource.

use super::overlay::{Basis, ImpactRow};
use super::{Behavior, Situation};
use crate::value::PropertyPath;
use crate::words::{Impact, Truth};

/// An impact, with the overlay row that gave it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effect {
    pub impact: Impact,
    pub matched: Option<MatchedRow>,
}

#[derive(Debug, Clone, Copy)]
pub struct MatchedRow {
    pub row: &'static ImpactRow,
    /// The one of the row's paths that covers the change.
    pub path: &'static str,
}

impl From<Impact> for Effect {
    fn from(impact: Impact) -> Self {
        Self {
            impact,
            matched: None,
        }
    }
}

impl From<MatchedRow> for Effect {
    fn from(matched: MatchedRow) -> Self {
        Self {
            impact: matched.row.impact.into(),
            matched: Some(matched),
        }
    }
}

impl Effect {
    pub fn row(&self) -> Option<&'static ImpactRow> {
        Some(self.matched?.row)
    }

    /// Whether the interruption is only worth a note.
    pub fn is_mild(&self) -> bool {
        self.row().is_some_and(|row| row.mild)
    }

    /// Whether the replacement is the rollout that was asked for.
    pub fn is_intended(&self) -> bool {
        self.row().is_some_and(|row| row.intended)
    }

    pub fn basis(&self) -> Basis {
        self.row().map_or(Basis::Sourced, |row| row.basis)
    }

    fn rank(&self) -> (Impact, bool) {
        (self.impact, !self.is_mild())
    }

    fn worse(self, other: Self) -> Self {
        if other.rank() > self.rank() {
            other
        } else {
            self
        }
    }
}

impl Behavior {
    /// The effect of a change at `path`, and of each listed path below it that differs as a result.
    pub fn effect_of(&'static self, path: &PropertyPath, situation: Situation<'_>) -> Effect {
        self.listed_paths()
            .filter(|listed| path.is_above(listed) && situation.differs_at(listed))
            .map(|listed| self.effect_at(&PropertyPath::parse(listed), situation))
            .fold(self.effect_at(path, situation), Effect::worse)
    }

    /// The effect where no values are known, as `explain` shows it.
    pub fn general_effect(&'static self, path: &PropertyPath) -> Effect {
        self.first_match(path, |matched| {
            Truth::if_proved(matched.row.when.is_empty())
        })
    }

    /// The worst that a change can do once a replacement is ruled out.
    pub fn in_place_effect(&'static self, path: &PropertyPath) -> Effect {
        self.rows_for(path)
            .map(Effect::from)
            .filter(|effect| effect.impact <= Impact::Interruption)
            .fold(Effect::default(), Effect::worse)
    }

    /// Every path that the database says something about.
    pub fn listed_paths(&self) -> impl Iterator<Item = &str> {
        let in_schema = self
            .schema
            .create_only
            .iter()
            .chain(&self.schema.conditional);
        let in_rows = self.overlay.impact.iter().flat_map(|row| &row.paths);
        in_schema.copied().chain(in_rows.map(String::as_str))
    }

    fn rows_for(&'static self, path: &PropertyPath) -> impl Iterator<Item = MatchedRow> {
        self.overlay.impact.iter().filter_map(|row| {
            let path = row.paths.iter().find(|listed| path.is_within(listed))?;
            Some(MatchedRow { row, path })
        })
    }

    fn effect_at(&'static self, path: &PropertyPath, situation: Situation<'_>) -> Effect {
        self.first_match(path, |MatchedRow { row, path }| {
            situation.for_row(&row.paths).meets(&row.when, path)
        })
    }

    /// The first row that holds decides. Undecided rows before it may have, so they count too.
    fn first_match(
        &'static self,
        path: &PropertyPath,
        holds: impl Fn(MatchedRow) -> Truth,
    ) -> Effect {
        let mut undecided = Vec::new();
        let mut decided = None;
        for matched in self.rows_for(path) {
            match holds(matched) {
                Truth::No => {}
                Truth::Maybe => undecided.push(Effect::from(matched)),
                Truth::Yes => {
                    decided = Some(Effect::from(matched));
                    break;
                }
            }
        }
        let decided = decided.unwrap_or_else(|| self.schema_impact(path).into());
        let always_replaces = undecided
            .iter()
            .chain([&decided])
            .all(|effect| effect.impact == Impact::Replace);

        let mut worst = undecided.into_iter().fold(decided, Effect::worse);
        if !always_replaces {
            worst.impact = worst.impact.min(Impact::MayReplace);
        }
        worst
    }

    fn schema_impact(&self, path: &PropertyPath) -> Impact {
        let schema = &self.schema;
        if is_covered(path, &schema.create_only) {
            Impact::Replace
        } else if self.is_custom || !schema.has_property(path.property()) {
            Impact::Unknown
        } else if is_covered(path, &schema.conditional) {
            Impact::MayReplace
        } else if schema.has_no_update {
            Impact::Replace
        } else {
            Impact::Update
        }
    }
}

fn is_covered(path: &PropertyPath, listed: &[&str]) -> bool {
    listed.iter().any(|listed| path.is_within(listed))
}
