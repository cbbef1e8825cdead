//! What the fuzz targets share: a small model, and the rules that any result must keep.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use hancut_core::analysis::{Analyzer, Settings, Tokens};
use hancut_core::internal::nbest::best_cuts;
use hancut_core::internal::tag::{self, Tagger};
use hancut_core::text::{MAX_TOKEN_LENGTH, from_str};
use hancut_core::user_words::UserWords;
use hancut_core::{Method, Mode, Model, Result, Segmenter, Span};
use hancut_train::corpus::{Corpus, Format, Source};
use hancut_train::{model, tagger};

const TAGGED: &str = "我/r 在/p 高速公路/n 上/f 看见/v 3/m 辆/q 汽车/n 。/w
公路/n 很/d 长/a ，/w 汽车/n 高速/d 行驶/v 。/w
他/r 用/p GPU/x 研究/v 生命/n 的/u 起源/n
";

/// Meets the model's words, unknown ones, and most text rules.
pub const SAMPLE: &str =
    "他在高速公路上看見3辆<b>汽车</b>，研究生命 Running ﬁ C++ 𠮷 a@b.cn 的起源。";

/// A model with the tables of every method and a tagger, small enough for mutations to hit them all.
pub static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let text = TAGGED.repeat(3);
    let model = train(corpus(&text, None), Method::Perceptron).unwrap();
    model.with_tagger(Some(&train_tagger(corpus(&text, None)).unwrap())).unwrap().into()
});

/// A corpus of `text`, which arrives in one piece.
pub fn corpus(text: &str, format: Option<Format>) -> Corpus {
    let text = text.to_owned();
    Corpus::new(vec![Source::stream("corpus", format, move |buffer| {
        buffer.push_str(&text);
        Ok(false)
    })])
}

/// Trains on one thread.
pub fn train(corpus: Corpus, method: Method) -> Result<Model> {
    let (hmm, perceptron) = Default::default();
    let options = model::Options { method, hmm, perceptron, min_bigram_count: 1, threads: 1 };
    model::train(Some(corpus), &[], Default::default(), None, &options, &mut |_| Ok(()))
}

/// Trains a tagger on one thread.
pub fn train_tagger(corpus: Corpus) -> Result<Tagger> {
    let tagger = tag::Options { threshold: 1, ..Default::default() };
    let options = tagger::Options {
        hmm: Default::default(),
        tagger,
        perceptron: Some(Default::default()),
        word_states: 2,
        prune: false,
        threads: 1,
    };
    tagger::train(corpus, &[], None, &options, &mut |_| Ok(()))
}

/// A segmenter on [`MODEL`].
pub fn segmenter(user_words: UserWords) -> Segmenter {
    Segmenter::new(Arc::clone(&MODEL), None, user_words).unwrap()
}

/// The analyzer that settings without files describe.
pub fn analyzer(settings: &str) -> Result<Analyzer> {
    Analyzer::with_settings(
        &Settings::parse(settings, None, None)?,
        segmenter(UserWords::default()),
    )
}

/// The code points of UTF-8, with a lone surrogate for each byte that is not valid.
pub fn text(bytes: &[u8]) -> Vec<u32> {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| {
        let surrogates = chunk.invalid().iter().map(|&byte| 0xDC00 + u32::from(byte));
        chunk.valid().chars().map(u32::from).chain(surrogates)
    });
    pieces.collect()
}

/// Every mode gives words inside the text, and the precise ones join back to it. Returns those.
pub fn check_cuts(segmenter: &Segmenter, text: &[u32]) -> Vec<Span> {
    let (mut scratch, mut words) = (Default::default(), Vec::new());
    for mode in [Mode::All, Mode::Search, Mode::Precise] {
        words.clear();
        segmenter.segment(text, mode, &mut scratch, &mut words);
        assert!(words.is_sorted_by_key(|word| word.start));
        assert!(
            words.iter().all(|word| (1..=MAX_TOKEN_LENGTH).contains(&text[word.range()].len()))
        );
    }
    assert!(words.iter().flat_map(|word| &text[word.range()]).eq(text));
    words
}

/// Whatever loads must work, with every method that it claims to serve.
pub fn check_model(model: Model) {
    let (model, text) = (Arc::new(model), from_str(SAMPLE));
    for method in Method::all() {
        let Ok(segmenter) = Segmenter::new(Arc::clone(&model), Some(method), UserWords::default())
        else {
            continue;
        };
        let words = check_cuts(&segmenter, &text);
        let _ = best_cuts(&segmenter, &text, 2);
        if let Some(tagger) = model.tagger() {
            let mut tags = Vec::new();
            tagger.tag(&text, &words, &mut Default::default(), &mut tags);
            assert_eq!(tags.len(), words.len());
        }
    }
}

/// Lucene's rules for a token stream.
pub fn check_stream(analyzer: &Analyzer, text: &[u32]) {
    let mut tokens = Tokens::default();
    analyzer.analyze(text, &mut Default::default(), &mut tokens);
    assert_eq!(tokens.final_offset() as usize, text.len());
    assert!(tokens.iter().is_sorted_by_key(|token| token.offsets.start));
    assert!(tokens.iter().is_sorted_by_key(|token| token.position));
    let (mut starts, mut ends) = (HashMap::new(), HashMap::new());
    for token in tokens.iter() {
        let (Span { start, end }, arrival) =
            (token.offsets, token.position + token.position_length);
        assert!(start < end && end <= tokens.final_offset());
        assert!(token.position < arrival && arrival <= tokens.final_position());
        assert!(!tokens.term(token).is_empty());
        assert_eq!(*starts.entry(token.position).or_insert(start), start);
        assert_eq!(*ends.entry(arrival).or_insert(end), end);
    }
}
