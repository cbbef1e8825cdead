//! Any text: read, split into syllables, completed, corrected, and through the `pinyin` filter.
#![no_main]

use hancut_core::pinyin::{Readings, lattice, split};
use hancut_core::search::sounds::{alignments, completions};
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

    let best = lattice(&text, bits & 1 == 1).into_iter().filter(|edge| edge.is_best);
    assert!(best.flat_map(|edge| edge.span.range()).eq(0..text.len()));

    let (typed, document) = text.split_at(text.len().min(usize::from(low % 16)));
    let (plain, workspace) = (analyzer(r#"{"type": "search"}"#).unwrap(), &mut Default::default());
    for completion in completions(&plain, typed, document, true, workspace).unwrap() {
        assert!(!completion.spelling.is_empty() && !completion.units.is_empty());
    }
    for step in
        alignments(&plain, typed, document, workspace).unwrap().iter().flat_map(|a| &a.steps)
    {
        assert!(
            typed.get(step.typed.range()).is_some() && document.get(step.meant.range()).is_some()
        );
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
