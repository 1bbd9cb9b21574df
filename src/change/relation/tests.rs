//! Each row gives a value as it is written before and after, and how the two relate.

use super::Relation::{self, Differs, MayDiffer, Same};
use crate::change::Comparison;
use crate::template::{Environment, Parameters, Side, Template};

const AROUND: &str = "
Parameters: {A: {Type: String}, B: {Type: String}}
Conditions: {Open: !Equals [!Ref A, x]}
Resources:
  Named: {Type: AWS::S3::Bucket, Properties: {BucketName: files}}
  First: {Type: AWS::SNS::Topic}
  Second: {Type: AWS::SNS::Topic}
Outputs:
  Out:
    Value: ";

fn check(rows: &[(&str, &str, Relation)]) {
    for &(before, after, expected) in rows {
        let [old, new] = [before, after].map(|value| {
            let template = Template::from_text("", &format!("{AROUND}{value}")).unwrap();
            Some(Side::new(template, Parameters::default()))
        });
        let update = Comparison::new("", Environment::default(), old, new)
            .predict()
            .unwrap();
        let [old, new] =
            [update.old_stack(), update.new_stack()].map(|stack| &stack.outputs[0].value);
        assert_eq!(
            update.comparer().relation(old, new),
            expected,
            "{before} -> {after}"
        );
    }
}

#[test]
fn other_spellings_of_one_value_are_the_same() {
    check(&[
        ("5", "'5'", Same),
        ("!Sub '${A}-x'", "!Join ['-', [!Ref A, x]]", Same),
        ("!Sub '${A}'", "!Ref A", Same),
        ("!Select [1, [a, b]]", "b", Same),
        ("!Ref Named", "files", Same),
        ("!Ref First", "!GetAtt First.TopicArn", Same),
        ("{a: 1, b: 2}", "{b: 2, a: 1}", Same),
        ("[a, !Ref AWS::NoValue]", "[a]", Same),
    ]);
}

#[test]
fn values_differ_only_on_proof() {
    check(&[
        ("a", "b", Differs),
        ("[a, b]", "[b, a]", Differs),
        ("!Ref First", "!Ref Second", Differs),
        ("!Sub 'a-${A}'", "!Sub 'b-${B}'", Differs),
        ("!Sub '${A}-a'", "!Sub '${A}-b'", Differs),
        ("plain", "!Sub 'x-${A}'", Differs),
        ("{Fn::Base64: a}", "{Fn::Base64: b}", Differs),
    ]);
}

#[test]
fn what_a_hole_decides_may_differ() {
    check(&[
        ("a", "!Ref A", MayDiffer),
        ("!Ref A", "!Ref B", MayDiffer),
        ("x-1", "!Sub 'x-${A}'", MayDiffer),
        ("!ImportValue a", "!ImportValue b", MayDiffer),
        ("'{{resolve:ssm:a}}'", "'{{resolve:ssm:b}}'", MayDiffer),
        ("!If [Open, a, b]", "!If [Open, a, c]", MayDiffer),
        ("[a]", "[a, !If [Open, b, !Ref AWS::NoValue]]", MayDiffer),
    ]);
}
