//! The names, ranges and slots that a resource holds, which no other can hold at the same time.

use ipnet::IpNet;

use crate::behavior::Subject;
use crate::behavior::overlay::KeyRow;
use crate::template::{Resource, Stack, Value};

#[derive(Debug, Clone)]
pub struct Claim<'a> {
    /// Absent where the key comes from the schema.
    pub row: Option<&'static KeyRow>,
    pub space: &'a str,
    /// The values of the row's `name`, then those of its `scope`.
    pub key: Vec<Value>,
    pub ranges: Vec<Value>,
    /// Those of the ranges that are known.
    nets: Vec<IpNet>,
    pub differs: Value,
    /// The paths of the name, for messages.
    pub paths: Vec<&'static str>,
    pub is_guess: bool,
}

impl Claim<'_> {
    pub fn what(&self) -> &'static str {
        self.row.map_or(if self.key.len() == 1 { "name" } else { "key" }, |row| &row.what)
    }

    /// What is claimed, in words.
    pub fn shown(&self) -> String {
        let values = if self.ranges.is_empty() { &self.key[..self.paths.len()] } else { &self.ranges[..] };
        let literal: Vec<_> = values.iter().filter(|value| value.as_reference().is_none()).collect();
        let values = if literal.is_empty() { values.iter().collect() } else { literal };
        crate::text::listed(
            values.iter().map(|value| value.as_reference().map_or_else(|| value.quoted(), ToString::to_string)),
            4,
        )
    }

    /// Whether the ranges overlap. With none, the key alone decides.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.ranges.is_empty()
            || self.nets.iter().any(|a| other.nets.iter().any(|b| a.contains(b) || b.contains(a)))
            || self.nets.len() < self.ranges.len() && self.ranges.iter().any(|range| other.ranges.contains(range))
    }
}

pub fn claims_of<'a>(resource: &'a Resource, stack: &Stack) -> Vec<Claim<'a>> {
    let (overlay, schema) = (&resource.behavior.overlay, &resource.behavior.schema);
    if !resource.is_seen() || !overlay.no_key.is_empty() {
        return Vec::new();
    }
    if overlay.key.is_empty() {
        let key: Vec<_> = schema.key.iter().map(|path| resource.get(path).clone()).collect();
        let claim = Claim {
            row: None,
            space: &resource.kind,
            key,
            ranges: Vec::new(),
            nets: Vec::new(),
            differs: Value::default(),
            paths: schema.key.clone(),
            is_guess: schema.key_is_guessed,
        };
        return (!claim.key.is_empty() && claim.key.iter().all(is_usable)).then_some(claim).into_iter().collect();
    }
    let mut claims = Vec::new();
    for row in &overlay.key {
        let items = row.each.as_ref().map_or(vec![None], |each| resource.select(each).into_iter().map(Some).collect());
        for item in items {
            if (Subject { item, ..Subject::of(resource) }).meets(&row.when, "") == Some(true) {
                claims.extend(Reader { resource, stack, item, row }.claims());
            }
        }
    }
    claims
}

/// Whether a value is a name that can be compared. Two values that AWS does not show yet are not the same.
fn is_usable(value: &Value) -> bool {
    value.is_present()
        && value.known() != Some("")
        && value.arguments_of(crate::template::Unknown::AFTER_UPDATE).is_none()
}

struct Reader<'a, 's> {
    resource: &'a Resource,
    stack: &'s Stack,
    item: Option<&'a Value>,
    row: &'static KeyRow,
}

impl<'a> Reader<'a, '_> {
    fn claims(&self) -> Vec<Claim<'a>> {
        // Lists of principals or aliases are short; the bound only stops a product of huge ones.
        const MOST: usize = 1000;
        let row = self.row;
        let ranges = row.overlap.as_ref().map(|path| self.values(path));
        let first = |path: &String| self.values(path).into_iter().next().unwrap_or_default();
        let scope: Vec<_> = row.scope.iter().map(first).collect();
        if ranges.as_ref().is_some_and(Vec::is_empty)
            || scope.iter().any(|value| value.arguments_of(crate::template::Unknown::AFTER_UPDATE).is_some())
        {
            return Vec::new();
        }
        let mut names = vec![Vec::new()];
        for path in &row.name {
            let values: Vec<_> = self.values(path).into_iter().filter(is_usable).collect();
            names = names
                .iter()
                .flat_map(|name| values.iter().map(move |value| [&name[..], std::slice::from_ref(value)].concat()))
                .take(MOST)
                .collect();
        }
        let claim = |name: Vec<Value>| Claim {
            row: Some(row),
            space: row.space.as_deref().unwrap_or(&self.resource.kind),
            key: [name, scope.clone()].concat(),
            ranges: ranges.clone().unwrap_or_default(),
            nets: ranges.iter().flatten().filter_map(|range| range.known()?.parse().ok()).collect(),
            differs: row.differs.as_ref().map(first).unwrap_or_default(),
            paths: row.name.iter().map(String::as_str).collect(),
            is_guess: row.unverified,
        };
        names.into_iter().map(claim).collect()
    }

    /// The values of the first alternative of a path that has any.
    fn values(&self, path: &str) -> Vec<Value> {
        let found =
            path.split('|').map(|path| self.alternative(path)).find(|values| !values.is_empty()).unwrap_or_default();
        found.into_iter().map(|value| self.normalized(value)).collect()
    }

    fn alternative(&self, path: &str) -> Vec<Value> {
        if path == "Ref" {
            return vec![Value::reference(self.resource.id.clone(), None)];
        }
        let (path, followed) = path.split_once('>').map_or((path, None), |(path, property)| (path, Some(property)));
        let values = Subject { item: self.item, ..Subject::of(self.resource) }.select(self.resource, path);
        let follow = |value: &Value| {
            let target = self.stack.resources.get(&value.as_reference()?.resource)?;
            Some(target.get(followed?).clone()).filter(Value::is_present)
        };
        values.into_iter().map(|value| follow(value).unwrap_or_else(|| value.clone())).collect()
    }

    /// A name, an ID and an ARN of one resource are the same key.
    fn normalized(&self, value: Value) -> Value {
        let identifies = |reference: &&crate::template::Reference| {
            let target = self.stack.resources.get(&reference.resource);
            target
                .zip(reference.attribute.as_ref())
                .is_some_and(|(target, attribute)| target.own_form(attribute).is_some())
        };
        match (value.as_reference().filter(identifies), value.known()) {
            (Some(reference), _) => Value::reference(reference.resource.clone(), None),
            (_, Some(text)) if self.row.ignore_case => {
                Value::text(text.trim_end_matches('.').to_lowercase()).derived_from(&value).at(value.at)
            }
            _ => value,
        }
    }
}
