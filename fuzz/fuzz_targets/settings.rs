//! Any text as settings. Those that are accepted must work, and come back unchanged.
#![no_main]

use hancut_core::analysis::Settings;
use hancut_core::text::from_str;
use hancut_fuzz::{SAMPLE, analyzer, check_stream};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(settings) = Settings::parse(json, None, None) else { return };
    let written = settings.to_json();
    assert_eq!(Settings::parse(&written, None, None).unwrap().to_json(), written);
    if let Ok(analyzer) = analyzer(json) {
        check_stream(&analyzer, &from_str(SAMPLE));
    }
});
