//! Any text is a template or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = cfnrisk::Template::from_text("fuzz", text).map_err(|error| error.to_string());
});
