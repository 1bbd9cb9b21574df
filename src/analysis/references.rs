//! Finds the references and IDs that their property does not take.

use crate::behavior::Behavior;
use crate::behavior::overlay::{AcceptsRow, IdForm};
use crate::template::{Resource, Stack};
use crate::value::{PathStep, PropertyPath, Value};
use crate::words::LogicalId;

pub struct Mistake<'a> {
    pub path: PropertyPath,
    pub value: &'a Value,
    pub problem: Problem<'a>,
    pub repair: Option<Repair>,
    /// Absent where only the schema says so.
    pub row: Option<&'static AcceptsRow>,
}

pub enum Problem<'a> {
    Form {
        target: &'a LogicalId,
        given: IdForm,
        taken: &'static [IdForm],
    },
    /// A policy's ARN is put together from more than the target's name.
    InsideArn {
        target: &'a LogicalId,
        given: IdForm,
    },
    Type {
        given: &'a str,
        taken: Vec<&'static str>,
    },
}

#[derive(Clone, Copy)]
pub enum Repair {
    MoveTo(&'static str),
    UseRef,
    UseAttribute(&'static str),
}

pub fn mistakes<'a>(resource: &'a Resource, stack: &'a Stack) -> Vec<Mistake<'a>> {
    let mut found = Vec::new();
    resource.properties.leaves(&mut |path, value| {
        if let Some(pointer) = Pointer::of(value, stack) {
            found.extend(
                Slot {
                    resource,
                    path,
                    value,
                    pointer,
                }
                .mistake(),
            );
        } else if !resource.behavior.overlay.document.is_empty() {
            found.extend(garbled_arn(path, value, stack));
        }
    });
    found
}

fn garbled_arn<'a>(path: &PropertyPath, value: &'a Value, stack: &'a Stack) -> Option<Mistake<'a>> {
    let [start, .., _] = value.parts() else {
        return None;
    };
    if !start.known()?.starts_with("arn:") || path.keys().next_back()? != "Resource" {
        return None;
    }
    let mut parts = value.parts().iter();
    let first = parts.find(|part| part.has_reference())?;
    let pointer = Pointer::of(first, stack).filter(Pointer::is_documented)?;
    let problem = Problem::InsideArn {
        target: &pointer.target?.id,
        given: pointer.form,
    };
    matches!(pointer.form, IdForm::Arn | IdForm::Url).then(|| Mistake {
        path: path.clone(),
        value,
        problem,
        repair: None,
        row: None,
    })
}

/// What a value points at.
struct Pointer<'a> {
    kind: &'a str,
    form: IdForm,
    /// Absent for a literal ID.
    target: Option<&'a Resource>,
}

impl<'a> Pointer<'a> {
    fn of(value: &Value, stack: &'a Stack) -> Option<Self> {
        if let Some(text) = value.known() {
            let kind = type_of_literal_id(text)?;
            return Some(Self {
                kind,
                form: IdForm::Id,
                target: None,
            });
        }
        let reference = value.as_reference()?;
        let target = stack.resource(&reference.resource)?;
        // A handler or an SSM parameter can stand for anything.
        let is_published =
            reference.attribute.is_some() && !target.behavior.overlay.publishes.is_empty();
        if target.behavior.is_custom || is_published {
            return None;
        }
        let form = match &reference.attribute {
            Some(attribute) => target.own_form(attribute)?,
            None => target.ref_form()?,
        };
        Some(Self {
            kind: &target.kind,
            form,
            target: Some(target),
        })
    }

    /// Whether the overlay says what `Ref` gives. A schema's identifier can be an ARN by any name.
    fn is_documented(&self) -> bool {
        self.target
            .is_some_and(|target| !target.behavior.overlay.r#ref.is_empty())
    }
}

/// Reads an ID such as `subnet-0123abcd`.
fn type_of_literal_id(text: &str) -> Option<&'static str> {
    let (_, digits) = text.rsplit_once('-')?;
    if !matches!(digits.len(), 8 | 17) || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    Behavior::type_with_id_prefix(text.strip_suffix(digits)?)
}

/// A property that is given a pointer.
struct Slot<'a, 'p> {
    resource: &'a Resource,
    path: &'p PropertyPath,
    value: &'a Value,
    pointer: Pointer<'a>,
}

impl<'a> Slot<'a, '_> {
    fn mistake(&self) -> Option<Mistake<'a>> {
        if let Some(row) = self.rows().find(|row| self.is_target_of(row)) {
            return self.wrong_form(&row.forms, Some(row));
        }
        self.wrong_type().or_else(|| {
            let needs_arn = self
                .resource
                .behavior
                .schema
                .arn_only
                .iter()
                .any(|listed| self.path.is_at(listed));
            if needs_arn && self.pointer.is_documented() {
                self.wrong_form(&[IdForm::Arn], None)
            } else {
                None
            }
        })
    }

    fn rows(&self) -> impl Iterator<Item = &'static AcceptsRow> {
        let rows = self.resource.behavior.overlay.accepts.iter();
        rows.filter(|row| row.paths.iter().any(|listed| self.path.is_at(listed)))
    }

    fn is_target_of(&self, row: &AcceptsRow) -> bool {
        row.targets.iter().any(|kind| kind == self.pointer.kind)
    }

    fn wrong_form(
        &self,
        taken: &'static [IdForm],
        row: Option<&'static AcceptsRow>,
    ) -> Option<Mistake<'a>> {
        let given = self.pointer.form;
        let target = self.pointer.target.filter(|_| !taken.contains(&given))?;
        Some(Mistake {
            path: self.path.clone(),
            value: self.value,
            problem: Problem::Form {
                target: &target.id,
                given,
                taken,
            },
            repair: way_to_get(target, taken),
            row,
        })
    }

    /// The schemas' lists of targets are incomplete, so a type that is merely missing from one is
    /// no mistake. It takes a row, a better property for it, or a name that says what is meant.
    fn wrong_type(&self) -> Option<Mistake<'a>> {
        let row = self.rows().find(|row| row.only);
        let mut refers = self.resource.behavior.schema.refers.iter();
        let in_schema = refers.find(|(listed, _)| self.path.is_at(listed));
        let in_schema = in_schema.map_or(&[][..], |(_, kinds)| kinds);
        let given = self.pointer.kind;
        let is_suspect = !in_schema.is_empty() && !in_schema.contains(&given) && has_ec2_id(given);
        if row.is_none() && !is_suspect {
            return None;
        }

        let sibling = self.free_sibling_that_takes_it();
        let taken = match row {
            Some(row) => row.targets.iter().map(String::as_str).collect(),
            None if sibling.is_some() || in_schema.iter().any(|kind| self.is_named_after(kind)) => {
                in_schema.to_vec()
            }
            None => return None,
        };
        Some(Mistake {
            path: self.path.clone(),
            value: self.value,
            problem: Problem::Type { given, taken },
            repair: sibling.map(Repair::MoveTo),
            row,
        })
    }

    fn free_sibling_that_takes_it(&self) -> Option<&'static str> {
        let [PathStep::Key(_)] = self.path.0[..] else {
            return None;
        };
        let Behavior {
            schema, overlay, ..
        } = self.resource.behavior;
        let rows = overlay.accepts.iter().filter(|row| self.is_target_of(row));
        let of_overlay = rows.flat_map(|row| &row.paths).map(String::as_str);
        let refers = schema
            .refers
            .iter()
            .filter(|(_, kinds)| kinds.contains(&self.pointer.kind));
        let mut paths = of_overlay.chain(refers.map(|(listed, _)| *listed));
        paths.find(|listed| !listed.contains('/') && !self.resource.get(listed).is_present())
    }

    /// As `SubnetId` is after `AWS::EC2::Subnet`.
    fn is_named_after(&self, kind: &str) -> bool {
        let property = self
            .path
            .keys()
            .next_back()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let noun = kind
            .rsplit("::")
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        has_ec2_id(kind) && property.contains(&noun)
    }
}

fn has_ec2_id(kind: &str) -> bool {
    !Behavior::of(kind).overlay.id_prefix.is_empty()
}

/// How to get one of these forms of the target.
fn way_to_get(target: &Resource, forms: &[IdForm]) -> Option<Repair> {
    if target.ref_form().is_some_and(|form| forms.contains(&form)) {
        return Some(Repair::UseRef);
    }
    let attributes = target.behavior.schema.read_only.iter().copied();
    attributes
        .filter(|attribute| {
            IdForm::of_attribute(attribute).is_some_and(|form| forms.contains(&form))
        })
        .min_by_key(|attribute| (target.own_form(attribute).is_none(), attribute.len()))
        .map(Repair::UseAttribute)
}
