//! The place of a value inside a resource's properties.

use std::fmt;

use smol_str::SmolStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct PropertyPath(pub Vec<PathStep>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum PathStep {
    Key(SmolStr),
    Index(usize),
}

impl PathStep {
    fn parse(segment: &str) -> Self {
        match segment.parse() {
            Ok(index) => Self::Index(index),
            Err(_) if segment == "*" => Self::Index(0),
            Err(_) => Self::Key(segment.into()),
        }
    }

    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }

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
        let segments = text.split('/').filter(|segment| !segment.is_empty());
        Self(segments.map(PathStep::parse).collect())
    }

    /// Reads `A[0].B`, as reports show a path and users type it.
    pub fn parse_typed(text: &str) -> Self {
        Self::parse(&text.replace(['.', '[', ']'], "/"))
    }

    /// A database path as people read it.
    pub fn dotted(pattern: &str) -> String {
        pattern.replace('/', ".")
    }

    /// The top-level property of a database path.
    pub fn property_of(pattern: &str) -> &str {
        pattern.split('/').next().unwrap_or_default()
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(PathStep::key)
    }

    /// The top-level property.
    pub fn property(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// Whether this path is at or below a database path.
    pub fn is_within(&self, pattern: &str) -> bool {
        let mut steps = self.0.iter();
        pattern
            .split('/')
            .all(|segment| steps.next().is_some_and(|step| step.matches(segment)))
    }

    /// Whether a database path lies strictly below this path.
    pub fn is_above(&self, pattern: &str) -> bool {
        let mut segments = pattern.split('/');
        let mut steps = self.0.iter();
        let starts_alike =
            steps.all(|step| segments.next().is_some_and(|segment| step.matches(segment)));
        starts_alike && segments.next().is_some()
    }

    pub fn is_at(&self, pattern: &str) -> bool {
        self.is_within(pattern) && pattern.split('/').count() == self.0.len()
    }
}

impl fmt::Display for PropertyPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                PathStep::Key(key) if position == 0 => out.write_str(key)?,
                PathStep::Key(key) => write!(out, ".{key}")?,
                PathStep::Index(index) => write!(out, "[{index}]")?,
            }
        }
        Ok(())
    }
}
