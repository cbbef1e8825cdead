//! The `edge_ngram` filter: the beginnings of each term, at the place of its token.

use std::ops::RangeInclusive;

use crate::Result;
use crate::analysis::settings::fault;
use crate::analysis::tokens::{Token, Tokens};
use crate::text::Span;

pub(crate) struct EdgeNgram {
    lengths: RangeInclusive<u32>,
    preserve_original: bool,
}

impl EdgeNgram {
    pub fn new(min_gram: u32, max_gram: u32, preserve_original: bool) -> Result<Self> {
        if min_gram == 0 || min_gram > max_gram {
            return Err(fault("filter `edge_ngram`", "`min_gram` must be from 1 to `max_gram`"));
        }
        Ok(Self { lengths: min_gram..=max_gram, preserve_original })
    }

    pub fn apply(&self, tokens: &mut Tokens) {
        for token in std::mem::take(&mut tokens.tokens) {
            let Span { start, end } = token.term;
            let lengths = self.lengths.clone().take_while(|&length| length <= end - start);
            let ends = lengths.map(|length| start + length);
            let ends = ends.chain(self.preserve_original.then_some(end));
            tokens.tokens.extend(ends.map(|end| Token { term: Span { start, end }, ..token }));
        }
        tokens.sort_and_dedup();
    }
}
