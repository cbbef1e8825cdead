//! Any text as a corpus, in the format that the first byte selects or in the one that is guessed.
#![no_main]

use hancut_core::Method;
use hancut_fuzz::{check_model, corpus, train, train_tagger};
use hancut_train::corpus::Format::*;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let formats = [Words, Bmes, Tagged, BmesColumns, TaggedColumns, Conllu, ConlluXpos];
    let (format, text) = match text.as_bytes().first() {
        Some(&digit @ b'0'..=b'6') => (Some(formats[usize::from(digit - b'0')]), &text[1..]),
        _ => (None, text),
    };
    if let Ok(model) = train(corpus(text, format), Method::Hmm) {
        let tagger = train_tagger(corpus(text, format)).ok();
        check_model(model.with_tagger(tagger.as_ref()).unwrap());
    }
});
