//! Values for some parameters, and how to choose those that make a condition come out one way.

use std::collections::BTreeMap;
use std::fmt;

use smol_str::SmolStr;

use super::guesses::{Guess, Guessable};
use crate::template::Parameters;
use crate::template::names_production;
use crate::value::{Form, Hole, MASK, Value};

/// Stands for any value that the template does not name.
const STAND_IN: &str = "<another value>";

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Assignment(BTreeMap<SmolStr, Chosen>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Chosen {
    text: SmolStr,
    is_secret: bool,
}

impl Assignment {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parameters(&self) -> Parameters {
        let mut parameters = Parameters::default();
        for (name, chosen) in &self.0 {
            parameters
                .set(name, &chosen.text)
                .tried
                .insert(name.to_string());
        }
        parameters
    }

    pub fn is_production(&self) -> bool {
        self.0.values().any(|chosen| names_production(&chosen.text))
    }

    pub(super) fn text_of(&self, name: &str) -> Option<&str> {
        Some(&self.0.get(name)?.text)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = SmolStr> {
        self.0.keys().cloned()
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut part = self.clone();
        part.0.retain(|name, _| is_wanted(name));
        part
    }

    pub fn has_stand_in(&self) -> bool {
        self.0.values().any(|chosen| chosen.text == STAND_IN)
    }

    fn with(&self, name: &str, text: &str, guess: &Guess) -> Self {
        let mut wider = self.clone();
        wider.0.insert(
            name.into(),
            Chosen {
                text: text.into(),
                is_secret: guess.is_secret,
            },
        );
        wider
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(name, chosen)| {
            let text = if chosen.is_secret { MASK } else { &chosen.text };
            format!("{name}={text}")
        });
        out.write_str(&pairs.collect::<Vec<_>>().join(", "))
    }
}

/// The name of the parameter, if the value is one that is left open.
pub fn open_parameter(value: &Value) -> Option<&str> {
    let unknown = value
        .as_unknown()
        .filter(|unknown| unknown.hole == Hole::Parameter)?;
    unknown.arguments.first()?.written()
}

/// Each way that it finds extends `given`, and an empty list means that there is none.
impl Guessable {
    /// Only what differs from the report's own guesses.
    pub(super) fn beyond_guesses(&self, mut assignment: Assignment) -> Assignment {
        assignment.0.retain(|name, chosen| {
            self.get(name)
                .is_some_and(|guess| guess.value.as_ref() != Some(&chosen.text))
        });
        assignment
    }

    /// `None` where the parameter cannot have the value, or is taken to have it already.
    pub(super) fn other_than_guessed(&self, name: &str, text: &str) -> Option<Assignment> {
        let guess = self.get(name).filter(|guess| guess.allows(text))?;
        let is_other = guess.value.as_deref() != Some(text);
        is_other.then(|| Assignment::default().with(name, text, guess))
    }

    /// The ways to make a condition hold, or to make it fail.
    pub(super) fn ways_to_decide(
        &self,
        condition: &Value,
        holds: bool,
        given: &Assignment,
    ) -> Vec<Assignment> {
        if let Some([left, right]) = condition.arguments_of("Fn::Equals") {
            return match right.known() {
                Some(text) => self.ways_to_compare(left, text, holds, given),
                None => vec![given.clone()],
            };
        }
        if let Some([operand]) = condition.arguments_of("Fn::Not") {
            return self.ways_to_decide(operand, !holds, given);
        }
        match (
            condition.arguments_of("Fn::And"),
            condition.arguments_of("Fn::Or"),
            holds,
        ) {
            (Some(operands), _, true) | (_, Some(operands), false) => {
                self.ways_to_decide_all(operands, holds, given)
            }
            (Some(operands), ..) | (_, Some(operands), _) => {
                let ways = operands
                    .iter()
                    .flat_map(|operand| self.ways_to_decide(operand, holds, given));
                self.best_few(ways.collect())
            }
            _ => self.ways_to_compare(condition, "true", holds, given),
        }
    }

    fn ways_to_decide_all(
        &self,
        operands: &[Value],
        holds: bool,
        given: &Assignment,
    ) -> Vec<Assignment> {
        operands.iter().fold(vec![given.clone()], |ways, operand| {
            let wider = ways
                .iter()
                .flat_map(|way| self.ways_to_decide(operand, holds, way));
            self.best_few(wider.collect())
        })
    }

    /// Keeps the work in step with a condition's size. Production is kept first, then the ways
    /// that depart least from the guesses.
    fn best_few(&self, ways: Vec<Assignment>) -> Vec<Assignment> {
        const FEW: usize = 4;

        let mut ways = crate::words::distinct(ways);
        ways.sort_by_cached_key(|way| {
            (
                !way.is_production(),
                self.beyond_guesses(way.clone()).0.len(),
            )
        });
        ways.truncate(FEW);
        ways
    }

    /// The ways to make a choice take the case of this key.
    pub(super) fn ways_to_select(
        &self,
        selector: &Value,
        key: &str,
        given: &Assignment,
    ) -> Vec<Assignment> {
        match (key, open_parameter(selector)) {
            ("true" | "false", None) => self.ways_to_decide(selector, key == "true", given),
            _ => self.ways_to_compare(selector, key, true, given),
        }
    }

    fn ways_to_compare(
        &self,
        value: &Value,
        text: &str,
        is_equal: bool,
        given: &Assignment,
    ) -> Vec<Assignment> {
        if let Form::Choice(choice) = &value.form {
            let mut ways = Vec::new();
            for (key, case) in choice.cases.entries() {
                for way in self.ways_to_select(&choice.selector, key, given) {
                    ways.extend(self.ways_to_compare(case, text, is_equal, &way));
                }
            }
            return self.best_few(ways);
        }
        let name = open_parameter(value).unwrap_or_default();
        let fixed = value
            .known()
            .or(given.0.get(name).map(|chosen| chosen.text.as_str()));
        match (fixed, self.get(name)) {
            (Some(fixed), _) => {
                Vec::from_iter(((fixed == text) == is_equal).then(|| given.clone()))
            }
            (None, Some(guess)) if is_equal => {
                Vec::from_iter(guess.allows(text).then(|| given.with(name, text, guess)))
            }
            (None, Some(_)) => self.ways_to_differ(name, text, given),
            // Such as the region, which no parameter decides.
            (None, None) => vec![given.clone()],
        }
    }

    /// The ways to give a parameter another value than this one.
    pub(super) fn ways_to_differ(
        &self,
        name: &str,
        text: &str,
        given: &Assignment,
    ) -> Vec<Assignment> {
        let Some(guess) = self.get(name) else {
            return Vec::new();
        };
        let known = guess
            .value
            .iter()
            .chain(&guess.allowed)
            .map(SmolStr::as_str);
        let mut others: Vec<_> = known.filter(|other| *other != text).collect();
        if others.is_empty() && guess.allowed.is_empty() {
            others.push(STAND_IN);
        }
        // One other value will do, unless it is production's.
        let first = others.first().copied();
        others.retain(|other| Some(*other) == first || names_production(other));
        others
            .into_iter()
            .map(|other| given.with(name, other, guess))
            .collect()
    }
}
