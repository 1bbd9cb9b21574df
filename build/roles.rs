//! Reads `data/roles.tsv` into rows of the overlay.

use serde_json::{Value as Json, json};

const SOURCE: &str = "S, D, API";
const MARKS: [&str; 5] = ["soft", "barrier", "passive", "joins", "outward"];

/// One line of the file.
pub struct RoleLine<'a> {
    pub kind: &'a str,
    roles: Vec<&'a str>,
    noun: &'a str,
    holds: Option<&'a str>,
    unguarded: Option<&'a str>,
    marks: Vec<&'a str>,
}

impl<'a> RoleLine<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let mut fields = line
            .split('\t')
            .map(|field| (!field.is_empty()).then_some(field));
        let mut next = || fields.next().flatten();
        let (Some(kind), Some(roles), Some(noun)) = (next(), next(), next()) else {
            return Err(format!("{line}: a type, its roles and a noun are needed"));
        };
        let parsed = Self {
            kind,
            roles: roles.split(' ').collect(),
            noun,
            holds: next(),
            unguarded: next(),
            marks: next().unwrap_or_default().split_whitespace().collect(),
        };
        match parsed.marks.iter().find(|mark| !MARKS.contains(mark)) {
            Some(mark) => Err(format!("{kind}: there is no mark {mark}")),
            None => Ok(parsed),
        }
    }

    pub fn is_data(&self) -> bool {
        self.roles.contains(&"data")
    }

    pub fn role_row(&self) -> Json {
        json!({
            "types": [self.kind],
            "roles": self.roles,
            "noun": self.noun,
            "unguarded": self.unguarded,
            "barrier": self.marks.contains(&"barrier"),
            "passive": self.marks.contains(&"passive"),
            "joins": self.marks.contains(&"joins"),
            "outward": self.marks.contains(&"outward"),
            "source": SOURCE,
        })
    }

    pub fn data_row(&self) -> Option<Json> {
        Some(json!({
            "types": [self.kind],
            "noun": self.noun,
            "holds": self.holds?,
            "soft": self.marks.contains(&"soft"),
            "source": SOURCE,
        }))
    }
}
