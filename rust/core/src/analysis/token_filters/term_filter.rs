//! Token filters that change a term and nothing else.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};

use crate::text;

#[derive(Clone, Copy, Debug)]
pub(crate) enum TermFilter {
    Lowercase,
    Stem(Algorithm),
}

impl TermFilter {
    /// The new term, if it differs.
    pub fn apply(self, term: &[u32]) -> Option<Vec<u32>> {
        match self {
            Self::Lowercase => {
                let lower = term.iter().map(|&c| lowercase(c));
                (!lower.clone().eq(term.iter().copied())).then(|| lower.collect())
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

fn lowercase(c: u32) -> u32 {
    let lower = char::from_u32(c).and_then(|c| c.to_lowercase().next());
    lower.map_or(c, u32::from)
}

fn english(c: u32) -> Option<char> {
    match char::from_u32(c)? {
        '\'' | '’' => Some('\''),
        c => c.is_ascii_alphabetic().then_some(c),
    }
}
