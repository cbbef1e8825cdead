//! Any text: read, split into syllables, and through the filter that the first two bytes set up.
#![no_main]

use hancut_core::pinyin::{Readings, split};
use hancut_fuzz::{analyzer, check_stream, text};
use serde_json::json;

const OPTIONS: [&str; 12] = [
    "keep_full_pinyin",
    "keep_joined_full_pinyin",
    "keep_first_letter",
    "keep_separate_first_letter",
    "keep_original",
    "keep_separate_chinese",
    "keep_none_chinese",
    "keep_none_chinese_together",
    "keep_none_chinese_in_first_letter",
    "keep_none_chinese_in_joined_full_pinyin",
    "none_chinese_pinyin_tokenize",
    "lowercase",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [low, high, rest @ ..] = data else { return };
    let (bits, text) = (u16::from_le_bytes([*low, *high]), text(rest));
    assert_eq!(Readings::bundled().read(&text).len(), text.len());

    if let Some(syllables) = split(&text) {
        assert!(syllables.iter().flat_map(|(span, _)| span.range()).eq(0..text.len()));
        assert!(syllables.iter().all(|(span, letters)| span.len() == letters.len()));
    }

    let mut pinyin = json!({"type": "pinyin"});
    for (bit, name) in OPTIONS.iter().enumerate() {
        pinyin[name] = json!(bits >> bit & 1 == 1);
    }
    let synonyms = json!({"type": "synonym", "synonyms": ["a b, 公路", "xian, 西安"]});
    let chain = json!({
        "char_filter": ["html_strip", "icu_normalizer"],
        "tokenizer": (["precise", "search", "all", "units"][usize::from(bits >> 14)]),
        "filter": [synonyms, "snowball", pinyin, synonyms, "edge_ngram"],
    });
    check_stream(&analyzer(&chain.to_string()).unwrap(), &text);
});
