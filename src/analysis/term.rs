//! A value that points at something, spelled in one way however the template writes it.

use std::fmt;

use smol_str::SmolStr;

use crate::template::{Resource, Stack};
use crate::value::{Form, Secrecy, Value};
use crate::words::LogicalId;

use super::Renames;

const LONGEST: usize = 2048;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Term {
    /// Never for display, since it may hold a secret.
    pub key: SmolStr,
    /// What stands in for the key where it does.
    masked: Option<SmolStr>,
    /// The resource of the stack that it names, by the ID that it has after the update.
    pub resource: Option<LogicalId>,
}

/// One side of an update, read so that a renamed resource is the same on both.
#[derive(Clone, Copy)]
pub struct View<'s, 'a> {
    pub stack: &'a Stack,
    pub region: Option<&'a str>,
    /// Absent for the new side.
    pub renames: Option<&'s Renames<'a>>,
}

impl Term {
    pub fn text(text: impl Into<SmolStr>) -> Self {
        Self {
            key: text.into(),
            masked: None,
            resource: None,
        }
    }

    pub fn of_resource(id: &LogicalId) -> Self {
        Self {
            resource: Some(id.clone()),
            ..Self::text(id.as_str())
        }
    }

    pub fn with_key(self, rewrite: impl FnOnce(&str) -> String) -> Self {
        Self {
            key: rewrite(&self.key).into(),
            ..self
        }
    }

    /// The same for what is shown, too.
    pub fn with_words(self, rewrite: impl Fn(&str) -> String) -> Self {
        Self {
            masked: self.masked.as_deref().map(|own| rewrite(own).into()),
            ..self.with_key(rewrite)
        }
    }

    /// The same words for another's resource.
    pub fn standing_for(self, other: &Self) -> Self {
        Self {
            resource: other.resource.clone(),
            ..self
        }
    }

    /// Whether only the deployment can tell some part of it.
    pub fn has_hole(&self) -> bool {
        self.key.contains("${") || self.key.contains("{{resolve:")
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.masked.as_ref().unwrap_or(&self.key))
    }
}

impl<'a> View<'_, 'a> {
    pub fn id(&self, own: &LogicalId) -> LogicalId {
        self.renames
            .map_or(own, |renames| renames.new_id(own))
            .clone()
    }

    /// By the ID that it has after the update.
    pub fn resource(&self, id: &LogicalId) -> Option<&'a Resource> {
        self.stack
            .resource(self.renames.map_or(id, |renames| renames.old_id(id)))
    }

    /// `None` for what lies outside the stack.
    pub fn resource_at(&self, term: &Term) -> Option<&'a Resource> {
        self.resource(term.resource.as_ref()?)
    }

    /// A name, an ARN and an ARN that is put together all give the ID, with what follows it.
    pub fn term(&self, value: &Value) -> Term {
        if let Form::Text(text) = &value.form
            && value.is_open()
            && text.len() <= LONGEST
        {
            return Term::text(text.clone());
        }
        let parts = value.parts();
        // Of an API's ARN with its stage in it, the API counts.
        let first = parts.iter().position(|part| part.as_reference().is_some());
        let own = &parts[first.unwrap_or_default()..];
        let elsewhere = first.and_then(|_| self.other_region(&parts[0]));
        let spelled = |allowed| {
            let words: String = own.iter().map(|part| self.spelled(part, allowed)).collect();
            match elsewhere {
                Some(region) => format!("{words} in {region}"),
                None => words,
            }
        };

        let is_open = own
            .iter()
            .all(|part| part.secrecy_inside() == Secrecy::Open || part.as_reference().is_some());
        let references = value.references();
        Term {
            key: spelled(Secrecy::Declared).into(),
            masked: (!is_open).then(|| spelled(Secrecy::Open).into()),
            resource: references
                .first()
                .map(|reference| self.id(&reference.resource)),
        }
    }

    /// An ARN that is put together can name a namesake there, such as a table's replica.
    fn other_region<'v>(&self, start: &'v Value) -> Option<&'v str> {
        let arn = start.known().filter(|_| start.is_open())?;
        let region = arn.strip_prefix("arn:")?.split(':').nth(2)?;
        (region.contains('-') && self.region.is_some_and(|own| own != region)).then_some(region)
    }

    fn spelled(&self, part: &Value, allowed: Secrecy) -> String {
        if part.arguments_of("AWS::Partition").is_some() {
            return "aws".into();
        }
        if part.arguments_of("AWS::URLSuffix").is_some() {
            return "amazonaws.com".into();
        }
        let Some(reference) = part.as_reference() else {
            return part.show(allowed, LONGEST);
        };
        let id = self.id(&reference.resource);
        let target = self.stack.resource(&reference.resource);
        match &reference.attribute {
            Some(name)
                if name != "Arn"
                    && target.is_none_or(|target| target.own_form(name).is_none())
                    && name != "GroupId" =>
            {
                format!("{id}.{name}")
            }
            _ => id.to_string(),
        }
    }

    /// The terms at a database path, where `Ref` is the resource itself and `A|B` is either.
    pub fn terms(&self, resource: &Resource, paths: &[impl AsRef<str>]) -> Vec<Term> {
        let mut terms = Vec::new();
        for path in paths.iter().flat_map(|path| path.as_ref().split('|')) {
            if path == "Ref" {
                terms.push(Term::of_resource(&self.id(&resource.id)));
            } else {
                terms.extend(
                    possible_at(&resource.properties, path)
                        .into_iter()
                        .map(|value| self.term(value)),
                );
            }
        }
        terms
    }

    /// The same for host names, where a `Ref` to a custom domain is the name that it was given.
    pub fn host_names(&self, resource: &Resource, paths: &[String]) -> Vec<Term> {
        let values = paths
            .iter()
            .flat_map(|path| possible_at(&resource.properties, path));
        let names = values.flat_map(|value| possible(self.name_behind(value).unwrap_or(value)));
        names.map(|name| self.term(name)).collect()
    }

    fn name_behind(&self, value: &Value) -> Option<&'a Value> {
        let reference = value.as_reference().filter(|own| own.attribute.is_none())?;
        let target = self.stack.resource(&reference.resource)?;
        let name = target.get(target.behavior.schema.ref_returns?);
        name.is_present().then_some(name)
    }
}

/// Everything that can be at a path. It looks into each branch of an undecided choice.
pub fn possible_at<'v>(value: &'v Value, path: &str) -> Vec<&'v Value> {
    let mut found = possible(value);
    for key in path.split('/').filter(|key| !matches!(*key, "" | "*")) {
        found = found
            .into_iter()
            .flat_map(|value| possible(value.get(key)))
            .collect();
    }
    found
}

/// The value itself, or each item of a list, in each branch of an undecided choice.
pub fn possible(value: &Value) -> Vec<&Value> {
    match &value.form {
        Form::Absent => Vec::new(),
        Form::List(items) => items.iter().flat_map(possible).collect(),
        Form::Choice(choice) => choice.cases.children().flat_map(possible).collect(),
        _ => vec![value],
    }
}
