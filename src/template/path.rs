//! The place of a value inside a resource's properties.

use std::fmt;

use smol_str::SmolStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct PropertyPath(pub Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Key(SmolStr),
    Index(usize),
}

impl Step {
    fn matches(&self, segment: &str) -> bool {
        match self {
            Self::Key(key) => key == segment,
            Self::Index(_) => segment == "*" || segment.contains('='),
        }
    }
}

impl PropertyPath {
    /// Reads `A/0/B` and `A/*/B`.
    pub fn parse(text: &str) -> Self {
        let step = |segment: &str| match segment.parse() {
            Ok(index) => Step::Index(index),
            Err(_) if segment == "*" => Step::Index(0),
            Err(_) => Step::Key(segment.into()),
        };
        Self(text.split('/').filter(|segment| !segment.is_empty()).map(step).collect())
    }

    /// Reads `A[0].B`, as reports show a path and users type it.
    pub fn parse_typed(text: &str) -> Self {
        Self::parse(&text.replace(['.', '[', ']'], "/"))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None })
    }

    /// The top-level property.
    pub fn property(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// Whether this path is at or below a database path.
    pub fn is_within(&self, pattern: &str) -> bool {
        let mut steps = self.0.iter();
        pattern.split('/').all(|segment| steps.next().is_some_and(|step| step.matches(segment)))
    }

    /// Whether a database path lies strictly below this path.
    pub fn is_above(&self, pattern: &str) -> bool {
        let mut segments = pattern.split('/');
        self.0.iter().all(|step| segments.next().is_some_and(|segment| step.matches(segment)))
            && segments.next().is_some()
    }

    pub fn is_at(&self, pattern: &str) -> bool {
        self.is_within(pattern) && pattern.split('/').count() == self.0.len()
    }
}

impl fmt::Display for PropertyPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if position == 0 => out.write_str(key),
            Step::Key(key) => write!(out, ".{key}"),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}
