//! Accidents: two characters that spell a known word, but are not one where they stand.
//!
//! An index marks such a bigram, as the 和服 of 产品和服务. A query finds it, but a word of the query
//! does not score by it, so true words rank first. Counting each true word twice would do that too,
//! but BM25 would then make less of a word that is repeated.

use crate::analysis::Analyzer;
use crate::text::{Kind, symbol};

/// Starts the term of an accident.
pub(super) const MARK: char = '~';

/// Whether a term is two Han characters, which an index may have marked under some model.
#[inline]
pub(super) fn may_be(term: &[u32]) -> bool {
    term.len() == 2 && term.iter().all(|&code| Kind::of(code) == Kind::Han)
}

/// Whether a term is marked wherever it is no word.
#[inline]
pub(super) fn is_known(analyzer: &Analyzer, term: &[u32]) -> bool {
    let lexicon = analyzer.segmenter().model().lexicon();
    may_be(term) && lexicon.find(&[term[0], term[1]].map(symbol::of)).is_some()
}
