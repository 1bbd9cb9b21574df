//! Any text is a change set that can be reviewed, or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = cfnrisk::ChangeSet::from_text("fuzz", text)
        .and_then(|set| cfnrisk::review(&set, None, &Default::default()));
    _ = report.map(|report| (report.to_text(Default::default()), report.to_html()));
});
