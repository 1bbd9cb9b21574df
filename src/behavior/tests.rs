//! Checks of the bundled data. A row that names a wrong type or property would silently never apply.

use super::{Behavior, Schema};

fn bundled() -> impl Iterator<Item = (&'static str, &'static Behavior)> {
    Behavior::type_names().filter(|name| !name.starts_with("Custom::")).map(|name| (name, Behavior::of(name)))
}

#[test]
fn the_base_has_the_counts_of_its_schema_set() {
    let total = |count: fn(&Schema) -> usize| bundled().map(|(_, behavior)| count(&behavior.schema)).sum::<usize>();
    assert_eq!(total(|schema| schema.is_known.into()), 1988);
    assert_eq!(total(|schema| schema.properties.len()), 13_125);
    assert_eq!(total(|schema| schema.properties.len() + schema.read_only.len()), 18_946);
    assert_eq!(total(|schema| schema.create_only.len()), 4905);
    assert_eq!(total(|schema| schema.properties.iter().filter(|name| schema.create_only.contains(name)).count()), 4599);
    assert_eq!(total(|schema| schema.conditional.len()), 176);
    assert_eq!(total(|schema| schema.has_no_update.into()), 185);
    assert_eq!(total(|schema| schema.has_no_handlers.into()), 106);
    assert_eq!(total(|schema| schema.deletes_first.into()), 106);
    assert_eq!(bundled().filter(|(_, behavior)| behavior.overlay.policy.iter().any(|row| row.snapshots)).count(), 8);
}

#[test]
fn every_row_names_real_types_properties_and_rules_and_has_a_source() {
    assert!(Behavior::type_names().all(|name| Behavior::of(name).is_known()));
    for (name, Behavior { schema, overlay, .. }) in bundled() {
        let paths = (overlay.impact.iter().flat_map(|row| &row.paths))
            .chain(overlay.hazard.iter().flat_map(|row| &row.paths))
            .chain(overlay.moves.iter().flat_map(|row| &row.paths))
            .chain(overlay.accepts.iter().flat_map(|row| &row.paths))
            .chain(overlay.protection.iter().map(|row| &row.path))
            .chain(
                overlay.key.iter().filter(|row| row.each.is_none()).flat_map(|row| row.name.iter().chain(&row.scope)),
            )
            .chain(overlay.impact.iter().flat_map(|row| &row.when).filter_map(|condition| condition.at.as_ref()))
            .chain(overlay.hazard.iter().flat_map(|row| &row.when).filter_map(|condition| condition.at.as_ref()));
        for path in paths.flat_map(|path| path.split('|')) {
            let property = path.trim_start_matches('/').split(['/', '>']).next().unwrap();
            assert!(
                schema.has_property(property) || matches!(property, "UpdatePolicy" | "Ref"),
                "{name} has no {path}"
            );
        }
        let types = (overlay.accepts.iter().flat_map(|row| &row.targets))
            .chain(overlay.release.iter().flat_map(|row| &row.members))
            .chain(overlay.held.iter().flat_map(|row| &row.by));
        types.for_each(|other| assert!(Behavior::of(other).is_known(), "a row of {name} names {other}"));
        for row in &overlay.hazard {
            assert!(crate::rules::find(&row.rule).is_some() && !row.fix.is_empty(), "{name}: {}", row.effect);
        }
        assert!(!overlay.sources().contains(&""), "a row of {name} has no source");
    }
}
