//! Token filters that change a term and nothing else.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::analysis::char_filters::accents::ascii_spelling;
use crate::text::{self, fold::simplify, kind::is_common_han};

#[derive(Clone, Copy, Debug)]
pub(crate) enum TermFilter {
    Lowercase,
    Ascii,
    Simplify,
    English,
    Stem(Algorithm),
}

impl TermFilter {
    /// The new term, if it differs.
    pub fn apply(self, term: &[u32]) -> Option<Vec<u32>> {
        match self {
            Self::Lowercase => convert(term, lowercase),
            Self::Simplify => convert(term, simplify),
            Self::English => {
                // As in Lucene, mp3s and e-mails are stemmed. Addresses are not.
                let is_plain = |c: &char| c.is_ascii_alphanumeric() || "'-_".contains(*c);
                let plain = |&c: &u32| char::from_u32(c).filter(is_plain);
                let word: String = term.iter().map(plain).collect::<Option<_>>()?;
                Some(text::from_str(&super::english::stem(&word))).filter(|stem| stem != term)
            }
            Self::Ascii => {
                let may_change = |&c: &u32| c >= 0x80 && !is_common_han(c);
                let ascii = term.iter().any(may_change).then(|| ascii_term(term));
                ascii.filter(|ascii| ascii != term)
            }
            Self::Stem(algorithm) => {
                // URLs, codes and names of several words are no English words.
                let word: String = term.iter().map(|&c| english(c)).collect::<Option<_>>()?;
                let stem = Stemmer::new(algorithm).stem(&word);
                (stem != word && !stem.is_empty()).then(|| text::from_str(&stem))
            }
        }
    }

    /// A term after all of `filters`.
    pub fn apply_all<'a>(filters: &[Self], term: &'a [u32]) -> Cow<'a, [u32]> {
        filters
            .iter()
            .fold(term.into(), |term, filter| filter.apply(&term).map_or(term, Into::into))
    }
}

fn convert(term: &[u32], change: fn(u32) -> u32) -> Option<Vec<u32>> {
    let new = term.iter().map(|&c| change(c));
    (!new.clone().eq(term.iter().copied())).then(|| new.collect())
}

fn lowercase(c: u32) -> u32 {
    let lower = char::from_u32(c).and_then(|c| c.to_lowercase().next());
    lower.map_or(c, u32::from)
}

/// As in Lucene, this also takes in ligatures, full-width forms and typographic punctuation.
fn ascii_term(term: &[u32]) -> Vec<u32> {
    let spelling = |code: u32| match char::from_u32(code)? {
        '‘' | '’' | '‚' | '‛' | '′' | '‹' | '›' => Some("'".to_owned()),
        '“' | '”' | '„' | '″' | '«' | '»' => Some("\"".to_owned()),
        '‐'..='—' => Some("-".to_owned()),
        c => ascii_spelling(code).or_else(|| {
            Some(c.nfkc().collect::<String>()).filter(|form| form.is_ascii() && c != '…')
        }),
    };
    let ascii = |&code: &u32| spelling(code).map_or(vec![code], |ascii| text::from_str(&ascii));
    term.iter().flat_map(ascii).collect()
}

fn english(c: u32) -> Option<char> {
    match char::from_u32(c)? {
        '\'' | '’' => Some('\''),
        c => c.is_ascii_alphabetic().then_some(c),
    }
}
