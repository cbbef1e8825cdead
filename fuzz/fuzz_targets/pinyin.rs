//! Any text: read, split into syllables, completed, corrected, and through the `pinyin` filter.
#![no_main]

use hancut_core::pinyin::{Readings, lattice, split};
use hancut_core::search::sounds::{Completer, Corrector, correctable};
use hancut_core::search::{Layout, Options, Query};
use hancut_fuzz::{analyzer, check_stream, text};
use serde_json::json;

const MARKUP: &str = r#"{
    "char_filter": ["html_strip", "icu_normalizer", {"type": "mapping", "mappings": ["x => 公 路"]}],
    "tokenizer": "all",
    "filter": ["stop", "snowball", {"type": "synonym", "synonyms": ["a b, 公路"]}]
}"#;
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
    let chain = [r#"{"type": "search"}"#, MARKUP][usize::from(high & 1)];
    let (chain, workspace) = (analyzer(chain).unwrap(), &mut Default::default());
    let layout = [Layout::Terms, Layout::Earlier][usize::from(high >> 1 & 1)];
    let options = Options { layout, pinyin: true, completions: Some(&[]), frequencies: None };
    let head = &typed[..typed.len().saturating_sub(usize::from(high >> 2 & 1))];
    let query = Query::new(&chain, head, options, workspace).unwrap();
    let completer = Completer::new(&chain, typed, &query, high >> 3 & 1 == 1).unwrap();
    for completion in completer.complete(document, true, workspace).unwrap() {
        assert!(!completion.tail.is_empty());
        assert!(completion.tail.iter().all(|code| *code == 0x20 || document.contains(code)));
    }
    let query = Query::new(&chain, typed, Options::default(), workspace).unwrap();
    let words = correctable(&chain, typed, workspace).unwrap();
    let (words, own) = (Vec::from_iter(words.into_iter().map(|it| it.0)), &mut Default::default());
    let corrector = Corrector::new(&chain, typed, &query, &words, own).unwrap();
    if let Some(correction) = corrector.correct(document, workspace).unwrap() {
        assert!(correction.text.iter().all(|code| *code == 0x20 || text.contains(code)));
        assert!(correction.evidence.iter().all(|(_, value)| value.is_finite()));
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
