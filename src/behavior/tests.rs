//! The counts of the bundled schemas. The build checks the overlay.

use super::{Behavior, Schema};

fn total(count: fn(&Schema) -> usize) -> usize {
    let schemas = Behavior::aws_type_names().map(|name| &Behavior::of(name).schema);
    schemas.map(count).sum()
}

fn create_only_properties(schema: &Schema) -> usize {
    let names = schema.properties.iter();
    names
        .filter(|name| schema.create_only.contains(name))
        .count()
}

#[test]
fn the_base_has_the_counts_of_its_schema_set() {
    assert_eq!(total(|schema| schema.is_known.into()), 1988);
    assert_eq!(total(|schema| schema.properties.len()), 13_125);
    assert_eq!(total(|schema| schema.read_only.len()), 5821);
    assert_eq!(total(|schema| schema.create_only.len()), 4905);
    assert_eq!(total(create_only_properties), 4599);
    assert_eq!(total(|schema| schema.conditional.len()), 176);
    assert_eq!(total(|schema| schema.has_no_update.into()), 185);
    assert_eq!(total(|schema| schema.has_no_handlers.into()), 106);
    assert_eq!(total(|schema| schema.deletes_first.into()), 106);
}

#[test]
fn eight_types_have_snapshots() {
    let names = Behavior::aws_type_names();
    assert_eq!(
        names
            .filter(|name| Behavior::of(name).supports_snapshots())
            .count(),
        8
    );
}
