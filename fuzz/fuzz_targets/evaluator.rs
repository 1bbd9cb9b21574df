//! Two templates, with a line of `====` between them, go through evaluation, the rules and the formats.
#![no_main]

use cfnrisk::{Options, Template};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (old, new) = text.split_once("\n====\n").unwrap_or((text, text));
    let (Ok(old), Ok(new)) = (
        Template::from_text("old", old),
        Template::from_text("new", new),
    ) else {
        return;
    };
    let options = Options::default();
    for report in [
        cfnrisk::diff(&old, &new, &options),
        cfnrisk::audit(&new, &options),
    ]
    .into_iter()
    .flatten()
    {
        _ = (
            report.to_text(Default::default()),
            report.to_markdown(&Default::default()),
            report.to_html(),
        );
    }
});
