//! Any text as HTML.
#![no_main]

use std::sync::LazyLock;

use hancut_core::analysis::{Analyzer, Filtered};
use hancut_fuzz::{analyzer, check_stream, text};

static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| {
    let chain =
        r#"{"char_filter": [{"type": "html_strip", "escaped_tags": ["i"]}], "tokenizer": "units"}"#;
    analyzer(chain).unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (html, mut stripped) = (text(data), Filtered::default());
    ANALYZER.filter_chars(&html, &mut stripped);
    assert!(stripped.text().len() <= html.len());
    if !data.contains(&b'<') && !data.contains(&b'&') {
        assert_eq!(stripped.text(), html);
    }
    check_stream(&ANALYZER, &html);
});
