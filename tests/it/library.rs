//! What a program that calls the library can tell of an error.

use cfnrisk::{ErrorKind, Options, Report, Template};

#[test]
fn an_error_has_a_kind_and_a_location() {
    let error = Template::from_text("app.yaml", "Description: x\nResources: [a]").unwrap_err();
    let location = error.location().unwrap();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!((location.file.as_str(), location.line), ("app.yaml", 2));

    let missing = Template::from_file("no-such-file.yaml").unwrap_err();
    assert_eq!((missing.kind(), missing.location()), (ErrorKind::Io, None));

    let later = Report::from_json("report.json", r#"{"version": 2}"#).unwrap_err();
    assert_eq!(later.kind(), ErrorKind::Version);
}

#[test]
fn a_limit_is_a_kind_of_its_own() {
    let resources = (0..10_001).map(|number| format!("  R{number}: {{Type: AWS::SNS::Topic}}\n"));
    let text = format!("Resources:\n{}", resources.collect::<String>());
    let template = Template::from_text("app.yaml", &text).unwrap();
    let error = cfnrisk::audit(&template, &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}
