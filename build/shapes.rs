//! The properties of each type at every depth. `src/behavior/shapes.rs` describes their format.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Shapes<'a> {
    of_types: BTreeMap<&'a str, &'a str>,
}

/// What stands at some path of a type.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// All the shapes of that type.
    shapes: &'a str,
    kind: &'a str,
}

impl<'a> Shapes<'a> {
    pub fn add(&mut self, kind: &'a str, shapes: &'a str) {
        self.of_types.insert(kind, shapes);
    }

    /// A custom resource takes any property.
    pub fn of(&self, name: &str) -> Result<Shape<'a>, String> {
        if name.starts_with("Custom::") || name == "AWS::CloudFormation::CustomResource" {
            return Ok(Shape::ANYTHING);
        }
        let shapes = self.of_types.get(name);
        let shapes = shapes.ok_or_else(|| format!("there is no type {name}"))?;
        Ok(Shape { shapes, kind: "0" })
    }

    pub fn all(&self) -> impl Iterator<Item = Shape<'a>> {
        self.of_types
            .values()
            .map(|shapes| Shape { shapes, kind: "0" })
    }
}

impl<'a> Shape<'a> {
    pub const ANYTHING: Self = Self {
        shapes: "",
        kind: "?",
    };

    pub fn at(self, path: &str) -> Option<Self> {
        let mut segments = path.split('/').filter(|segment| !segment.is_empty());
        segments.try_fold(self, Self::step)
    }

    fn step(self, segment: &str) -> Option<Self> {
        if self.kind == Self::ANYTHING.kind {
            return Some(self);
        }
        match segment.split_once('=') {
            Some((field, _)) => self.item().filter(|item| item.step(field).is_some()),
            None if segment == "*" => self.item(),
            None => self.field(segment),
        }
    }

    fn item(self) -> Option<Self> {
        Some(Self {
            kind: self.kind.strip_prefix('*')?,
            ..self
        })
    }

    fn field(self, wanted: &str) -> Option<Self> {
        let fields = self.shapes.split('\t').nth(self.kind.parse().ok()?)?;
        let mut fields = fields.split(' ').map(name_and_kind);
        let (_, kind) = fields.find(|(name, _)| *name == wanted)?;
        Some(Self { kind, ..self })
    }
}

fn name_and_kind(field: &str) -> (&str, &str) {
    field.rsplit_once(':').unwrap_or((field, ""))
}
