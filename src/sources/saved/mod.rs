//! The file that `--save` writes. Its types are its format, which `tests/stored` guards.
//!
//! It holds evaluated stacks and no template text, since only a value knows that it is a secret.

mod mask;
mod stack;
mod surroundings;
mod value;

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Fetched;
use crate::change::{
    Baseline, ChangeSet, Doubt, Evaluated, Hides, Operation, Reason, Sides, Subject,
};
use crate::document::SourceText;
use crate::report::{RecordedFingerprints, Report};
use crate::template::Environment;
use crate::words::text::json;
use crate::words::{Error, ErrorKind, Location, LogicalId, Result, bail};
use mask::Masker;
use stack::SavedStack;
use surroundings::SavedSurroundings;
use value::place_at;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedFile<Stacks> {
    cfnrisk_saved: u32,
    stacks: Stacks,
}

#[derive(Serialize, Deserialize)]
struct SavedReview {
    name: String,
    environment: Environment,
    has_templates: bool,
    old_is_lossy: bool,
    deletes_stack: bool,
    old: SavedStack,
    new: SavedStack,
    change_set: Option<ChangeSet>,
    described: BTreeMap<String, String>,
    surroundings: SavedSurroundings,
    /// The doubts that hide nothing.
    unknowns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<SavedDoubt>,
    remarks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedDoubt {
    id: Option<LogicalId>,
    place: Option<Location>,
    words: String,
    hides: Hides,
}

pub fn is_saved(source: &SourceText) -> bool {
    let start = source
        .text
        .trim_start_matches(|c: char| c == '{' || c.is_whitespace());
    start.starts_with("\"cfnrisk_saved\"")
}

/// The file's text. `report` is the one that these stacks gave.
pub fn save(all: &[Fetched], report: &Report) -> Result<String> {
    let stacks = all.iter().map(|fetched| SavedReview::of(fetched, report));
    let stacks = stacks.collect::<Result<Vec<_>>>()?;
    Ok(json(&SavedFile {
        cfnrisk_saved: VERSION,
        stacks,
    }))
}

pub fn load(source: &SourceText) -> Result<Vec<Fetched>> {
    let version = parse::<IgnoredAny>(source)?.cfnrisk_saved;
    if version != VERSION {
        bail!(
            Version,
            "{} was saved in version {version}, and this release reads version {VERSION}; \
             upgrade cfnrisk",
            source.name
        );
    }
    let reviews = parse::<Vec<SavedReview>>(source)?.stacks;
    Ok(reviews.into_iter().map(Fetched::from).collect())
}

fn parse<Stacks: DeserializeOwned>(source: &SourceText) -> Result<SavedFile<Stacks>> {
    serde_json::from_str(&source.text).map_err(|cause| {
        let location = Location {
            file: source.name.clone(),
            line: cause.line(),
        };
        let message = format!("{location}: this saved review is damaged; save it again");
        Error::new(ErrorKind::Input, message).at(location)
    })
}

impl SavedReview {
    fn of(fetched: &Fetched, report: &Report) -> Result<Self> {
        let Evaluated { sides, remarks, .. } = &fetched.evaluated;
        let stacks = report
            .stacks
            .iter()
            .filter(|stack| stack.name == sides.name);
        let fingerprints = RecordedFingerprints::of(stacks.flat_map(|stack| &stack.findings));
        let (harmless, doubts): (Vec<_>, _) = standing_doubts(fetched)?
            .into_iter()
            .partition(|doubt| doubt.hides == Hides::Nothing);

        let mut masker = Masker::new(sides);
        Ok(Self {
            name: sides.name.clone(),
            environment: sides.environment.clone(),
            has_templates: sides.has_templates(),
            old_is_lossy: sides.baseline == Baseline::Deployed,
            deletes_stack: sides.operation == Operation::Delete,
            change_set: fetched
                .change_set
                .as_ref()
                .map(|set| masker.change_set(set, None)),
            old: SavedStack::of(&sides.old, &mut masker),
            new: SavedStack::of(&sides.new, &mut masker),
            described: fetched.described.clone(),
            surroundings: SavedSurroundings::of(&fetched.surroundings, fingerprints, &masker),
            unknowns: harmless.into_iter().map(|doubt| doubt.words).collect(),
            doubts,
            remarks: remarks.clone(),
        })
    }
}

/// The doubts that came up before the prediction, without those that it or the change set settles.
fn standing_doubts(fetched: &Fetched) -> Result<Vec<SavedDoubt>> {
    let update = fetched.update()?;
    let name = update.name();
    let standing: foldhash::HashSet<_> = update
        .doubts
        .iter()
        .map(|doubt| doubt.in_words(name))
        .collect();

    let early = fetched
        .evaluated
        .doubts
        .iter()
        .map(|doubt| SavedDoubt::of(doubt, name));
    Ok(early
        .filter(|doubt| standing.contains(&doubt.words))
        .collect())
}

impl From<SavedReview> for Fetched {
    fn from(saved: SavedReview) -> Self {
        let baseline = match (saved.has_templates, saved.old_is_lossy) {
            (false, _) => Baseline::ChangeSetOnly,
            (true, true) => Baseline::Deployed,
            (true, false) => Baseline::Files,
        };
        let operation = if saved.deletes_stack {
            Operation::Delete
        } else {
            Operation::Update
        };
        let stacks = [saved.old.into(), saved.new.into()];
        let sides = Sides::new(&saved.name, saved.environment, stacks, baseline, operation);

        let harmless = saved
            .unknowns
            .into_iter()
            .map(|words| recorded(words, Hides::Nothing));
        let doubts = harmless
            .chain(saved.doubts.into_iter().map(Doubt::from))
            .collect();
        let (surroundings, fingerprints) = saved.surroundings.opened();
        Self {
            change_set: saved.change_set,
            described: saved.described,
            fingerprints,
            ..Self::new(
                Evaluated {
                    sides,
                    doubts,
                    remarks: saved.remarks,
                },
                surroundings,
            )
        }
    }
}

impl SavedDoubt {
    fn of(doubt: &Doubt, stack: &str) -> Self {
        let place = match &doubt.subject {
            Subject::Part(_, place) => place.location(),
            Subject::Stack | Subject::Change(_) => None,
        };
        Self {
            id: doubt.id().cloned(),
            place,
            words: doubt.in_words(stack),
            hides: doubt.hides(),
        }
    }
}

impl From<SavedDoubt> for Doubt {
    fn from(
        SavedDoubt {
            id,
            place,
            words,
            hides,
        }: SavedDoubt,
    ) -> Self {
        match id {
            Some(id) => Self::of_part(&id, &place_at(place), Reason::Recorded { words, hides }),
            None => recorded(words, hides),
        }
    }
}

fn recorded(words: String, hides: Hides) -> Doubt {
    Doubt::of_stack(Reason::Recorded { words, hides })
}
