//! Any lines as synonym rules, applied to their own text.
#![no_main]

use hancut_core::analysis::Filtered;
use hancut_core::text::from_str;
use hancut_fuzz::{analyzer, check_stream};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|rules: &str| {
    let lines: Vec<&str> = rules.lines().collect();
    let (expand, lenient) = (rules.len() & 1 == 0, rules.len() & 2 == 0);
    let synonyms =
        json!({"type": "synonym", "synonyms": lines, "expand": expand, "lenient": lenient});
    let chain = json!({"char_filter": ["icu_normalizer", "variants"], "tokenizer": "search", "filter": ["stemmer", synonyms]});
    let Ok(analyzer) = analyzer(&chain.to_string()) else {
        return assert!(!lenient);
    };
    let (text, mut filtered) = (from_str(rules), Filtered::default());
    check_stream(&analyzer, &text);
    analyzer.filter_chars(&text, &mut filtered);
    let matches = analyzer.synonyms(&filtered, &mut Default::default());
    assert!(matches.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
    assert!(matches.iter().all(|found| found.keeps_original || !found.alternatives.is_empty()));
});
