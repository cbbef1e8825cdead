//! The tokenizers: they lay the segmenter's words on a grid of units.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::char_filters::Filtered;
use super::settings::TokenizerSettings;
use super::tokens::{Token, TokenKind, Tokens};
use super::units::Unit;
use crate::Mode;
use crate::text::atoms::kind_of_word;
use crate::text::kind::Kind;
use crate::text::{Span, SpanIndex};

#[derive(Clone, Copy)]
pub(super) enum Tokenizer {
    Words(Mode),
    Units,
    /// The whole text as one token.
    Keyword,
}

impl From<TokenizerSettings> for Tokenizer {
    fn from(settings: TokenizerSettings) -> Self {
        use TokenizerSettings::{All, IkMaxWord, IkSmart, Keyword, Pinyin, Precise, Search, Units};
        match settings {
            Precise {} | IkSmart(_) => Self::Words(Mode::Precise),
            Search {} | IkMaxWord(_) => Self::Words(Mode::Search),
            All {} => Self::Words(Mode::All),
            Units {} => Self::Units,
            Keyword {} | Pinyin(_) => Self::Keyword,
        }
    }
}

/// The positions of one text, and the words that the tokenizer laid on them.
#[derive(Default)]
pub(super) struct Grid {
    /// The text's units, split wherever a word ends inside one, as an over-long address does.
    pub units: Vec<Unit>,
    /// For each position, whether a word starts there and whether one ends there.
    edges: Vec<(bool, bool)>,
}

impl Grid {
    /// Makes a token of each of the sorted `words` that is not blank.
    pub fn lay(&mut self, text: &Filtered, words: &[Span], tokens: &mut Tokens) {
        self.units.clear();
        self.units.extend_from_slice(text.units());
        if !self.try_lay(text.text(), text.unit_index(), words, tokens) {
            let split = self.split_units(text.text().len(), words);
            self.try_lay(text.text(), &split, words, tokens);
        }
        tokens.final_position = self.units.len() as u32;
    }

    /// False if some word starts or ends inside a unit.
    fn try_lay(
        &self,
        text: &[u32],
        units: &SpanIndex,
        words: &[Span],
        tokens: &mut Tokens,
    ) -> bool {
        tokens.tokens.clear();
        tokens.tokens.reserve(words.len());
        for word in words {
            if units.is_inside(word.start) | units.is_inside(word.end) {
                return false;
            }
            let positions = units.overlapped(*word);
            if !positions.is_empty() {
                let word = &text[self.span_of(positions.clone()).range()];
                let kind = kind_of(word, positions.len());
                tokens.tokens.push(self.token(positions, TokenKind::Text(kind)));
            }
        }
        true
    }

    #[cold]
    fn split_units(&mut self, length: usize, words: &[Span]) -> SpanIndex {
        let mut is_edge = vec![false; length + 1];
        for word in words {
            is_edge[word.start as usize] = true;
            is_edge[word.end as usize] = true;
        }
        for Unit { span, kind } in std::mem::take(&mut self.units) {
            let mut start = span.start;
            for end in span.start + 1..=span.end {
                if end == span.end || is_edge[end as usize] {
                    let span = Span { start, end };
                    self.units.push(Unit { span, kind });
                    start = end;
                }
            }
        }
        let mut index = SpanIndex::default();
        index.fill(length, self.units.iter().map(|unit| unit.span));
        index
    }

    /// Notes where words start and end, before any filter drops some.
    pub fn mark_edges(&mut self, tokens: &Tokens) {
        self.edges.clear();
        self.edges.resize(self.units.len() + 1, (false, false));
        for positions in tokens.iter().map(Token::positions) {
            self.edges[positions.start].0 = true;
            self.edges[positions.end].1 = true;
        }
    }

    pub fn word_starts_at(&self, position: usize) -> bool {
        self.edges[position].0
    }

    pub fn word_ends_at(&self, position: usize) -> bool {
        self.edges[position].1
    }

    #[inline]
    pub fn span_of(&self, positions: Range<usize>) -> Span {
        Span {
            start: self.units[positions.start].span.start,
            end: self.units[positions.end - 1].span.end,
        }
    }

    /// The span comes from the positions alone, so tokens that meet at one agree on its offset.
    #[inline]
    pub fn token(&self, positions: Range<usize>, kind: TokenKind) -> Token {
        let span = self.span_of(positions.clone());
        Token {
            span,
            offsets: span,
            position: positions.start as u32,
            position_length: positions.len() as u32,
            kind,
            term: span,
        }
    }
}

#[inline]
fn kind_of(word: &[u32], units: usize) -> Kind {
    // Han words, single marks and plain words alternate at random, so they share one branch.
    let first = Kind::of(word[0]);
    let parts = select_unpredictable(first.is_alphanumeric(), units, word.len());
    if select_unpredictable(first == Kind::Han, 0, parts) < 2 { first } else { kind_of_word(word) }
}
