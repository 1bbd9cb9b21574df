//! Each row gives what AWS says of a database, what the templates show, and the impact.

use serde_json::{Value as Json, json};

use crate::change::{ChangeSet, Comparison};
use crate::document::Document;
use crate::template::{Environment, Parameters, Side, Template};
use crate::words::Impact::{self, Interruption, MayReplace, Replace, Unknown, Update};

const ALWAYS: &str = "Always";
const NEVER: &str = "Never";

fn direct(property: &str, requires: &str) -> Json {
    json!({
        "Target": { "Attribute": "Properties", "Name": property, "RequiresRecreation": requires },
        "Evaluation": "Static",
        "ChangeSource": "DirectModification",
    })
}

/// `DBName`, as AWS lists it when it follows an attribute of another resource.
fn following(entity: &str) -> Json {
    let mut detail = direct("DBName", ALWAYS);
    detail["Evaluation"] = "Dynamic".into();
    detail["ChangeSource"] = "ResourceAttribute".into();
    detail["CausingEntity"] = entity.into();
    detail
}

fn row(id: &str, kind: &str, replacement: &str, details: &[Json]) -> Json {
    json!({ "ResourceChange": {
        "Action": "Modify",
        "LogicalResourceId": id,
        "ResourceType": kind,
        "Replacement": replacement,
        "Details": details,
    }})
}

fn database(replacement: &str, details: &[Json]) -> Json {
    row("Db", "AWS::RDS::DBInstance", replacement, details)
}

/// `properties` are the database's in the two templates, if there are any.
fn impact(rows: &[Json], properties: Option<[&str; 2]>) -> Impact {
    let reply = Document::from_text("", json!({ "Changes": rows }).to_string()).unwrap();
    let set = ChangeSet::assemble(&[reply]).unwrap().remove(0);
    let [old, new] = properties.map_or([None, None], |both| both.map(|own| Some(side(own))));
    let comparison = Comparison::new("", Environment::default(), old, new);
    comparison.reviewed(&set).unwrap().changes["Db"].impact
}

fn side(properties: &str) -> Side<'static> {
    let text =
        format!("Resources: {{Db: {{Type: AWS::RDS::DBInstance, Properties: {properties}}}}}");
    Side::new(
        Template::from_text("", &text).unwrap(),
        Parameters::default(),
    )
}

#[test]
fn true_and_false_stand_whatever_the_templates_show() {
    let tagged = Some(["{Tags: []}", "{Tags: [{Key: a, Value: b}]}"]);
    let renamed = Some(["{DBName: a}", "{DBName: b}"]);
    let rows = [
        ("True", direct("DBName", ALWAYS), None, Replace),
        ("True", direct("Tags", NEVER), tagged, Replace),
        ("False", direct("Tags", NEVER), tagged, Update),
        ("False", direct("DBName", NEVER), renamed, Update),
        (
            "False",
            direct("DBInstanceClass", NEVER),
            None,
            Interruption,
        ),
        ("Someday", direct("Tags", NEVER), tagged, Unknown),
    ];
    for (replacement, detail, properties, expected) in rows {
        let found = impact(
            &[database(replacement, std::slice::from_ref(&detail))],
            properties,
        );
        assert_eq!(found, expected, "{replacement} {detail}");
    }
}

#[test]
fn conditional_yields_only_to_proof() {
    let tags = [direct("Tags", NEVER)];
    let rows = [
        // A queue that is updated in place keeps its ARN.
        ("AWS::SQS::Queue", "False", "Source.Arn", Update),
        ("AWS::SQS::Queue", "Conditional", "Source.Arn", MayReplace),
        ("AWS::SQS::Queue", "True", "Source.Arn", MayReplace),
        (
            "AWS::CloudFormation::Stack",
            "False",
            "Source.Outputs.Name",
            MayReplace,
        ),
        ("Custom::Namer", "False", "Source.Name", MayReplace),
        ("AWS::SQS::Queue", "False", "Unlisted.Arn", MayReplace),
    ];
    for (kind, replacement, entity, expected) in rows {
        let source = row("Source", kind, replacement, &tags);
        let found = impact(
            &[source, database("Conditional", &[following(entity)])],
            None,
        );
        assert_eq!(found, expected, "{kind} {replacement} {entity}");
    }
    assert_eq!(impact(&[database("Conditional", &[])], None), MayReplace);
    assert_eq!(impact(&[database("Conditional", &tags)], None), MayReplace);
}
