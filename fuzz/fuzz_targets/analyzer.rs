//! Any text, through the chain that the first two bytes select.
#![no_main]

use hancut_fuzz::{analyzer, check_cuts, check_stream, text};
use serde_json::{Value, json};

fn select(components: Value, bits: u8) -> Vec<Value> {
    let numbered = components.as_array().unwrap().iter().enumerate();
    numbered.filter(|(at, _)| bits >> at & 1 == 1).map(|(_, one)| one.clone()).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [first, second, rest @ ..] = data else { return };
    let char_filters = json!([
        {"type": "mapping", "mappings": ["x => 高速", "xx =>", "汽车 => a b"]},
        "html_strip",
        {"type": "icu_normalizer", "name": "nfc"},
        "icu_normalizer",
        "t2s",
        "asciifolding",
    ]);
    let filters = json!([
        "lowercase",
        {"type": "synonym", "synonyms": ["a b => 公路", "高速, c, 1 2"]},
        "punctuation",
        {"type": "stop", "stopwords": ["的", "the", "a b"]},
        "snowball",
        {"type": "length", "min": 2, "max": 5},
        {"type": "part_of_speech", "drop": ["n"]},
        {"type": "synonym", "synonyms": ["a, 公路"]},
    ]);
    let tokenizer = ["precise", "search", "all", "units"][usize::from(first >> 6)];
    let chain = json!({
        "char_filter": select(char_filters, *first),
        "tokenizer": tokenizer,
        "filter": select(filters, *second),
    });
    let (analyzer, text) = (analyzer(&chain.to_string()).unwrap(), text(rest));
    check_cuts(analyzer.segmenter(), &text);
    check_stream(&analyzer, &text);
});
