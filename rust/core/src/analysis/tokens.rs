//! Tokens, and the buffer in which filters change them.

use std::cmp::Reverse;
use std::ops::Range;
use std::str::FromStr;

use crate::text::kind::Kind;
use crate::text::{OffsetUnit, Span};
use crate::{Error, Result};

/// The type of a token.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TokenKind {
    /// A piece of the text.
    Text(Kind),
    /// A form that a synonym rule added.
    Synonym,
}

const KIND_NAMES: [(&str, TokenKind); 12] = [
    ("han", TokenKind::Text(Kind::Han)),
    ("letters", TokenKind::Text(Kind::Letters)),
    ("number", TokenKind::Text(Kind::Number)),
    ("kana", TokenKind::Text(Kind::Kana)),
    ("hangul", TokenKind::Text(Kind::Hangul)),
    ("url", TokenKind::Text(Kind::Url)),
    ("email", TokenKind::Text(Kind::Email)),
    ("emoji", TokenKind::Text(Kind::Emoji)),
    ("punctuation", TokenKind::Text(Kind::Punctuation)),
    ("symbol", TokenKind::Text(Kind::Symbol)),
    ("space", TokenKind::Text(Kind::Space)),
    ("synonym", TokenKind::Synonym),
];

impl TokenKind {
    /// The name that users see, and that `parse` reads.
    pub fn name(self) -> &'static str {
        KIND_NAMES.iter().find(|(_, kind)| *kind == self).expect("every kind has a name").0
    }
}

impl FromStr for TokenKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::choose("type", name, &KIND_NAMES)
    }
}

/// A word or unit, with its place in the text and in the stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    /// Where it is in the filtered text.
    pub span: Span,
    /// Where it is in the original text.
    pub offsets: Span,
    /// The number of units before it.
    pub position: u32,
    /// The number of units that it covers.
    pub position_length: u32,
    /// What it consists of.
    pub kind: TokenKind,
    /// Where its term is in [`Tokens::chars`].
    pub term: Span,
}

impl Token {
    pub(super) fn positions(&self) -> Range<usize> {
        self.position as usize..(self.position + self.position_length) as usize
    }
}

/// The tokens of one text, sorted by position, the longer first. Reuse it to save allocations.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    pub(super) tokens: Vec<Token>,
    pub(super) chars: Vec<u32>,
    pub(super) final_offset: u32,
    pub(super) final_position: u32,
}

impl Tokens {
    /// The tokens.
    pub fn as_slice(&self) -> &[Token] {
        &self.tokens
    }

    /// The tokens, one by one.
    pub fn iter(&self) -> std::slice::Iter<'_, Token> {
        self.tokens.iter()
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Whether there is no token.
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// What one of these tokens is indexed as.
    #[inline]
    pub fn term(&self, token: &Token) -> &[u32] {
        &self.chars[token.term.range()]
    }

    /// The filtered text, followed by the terms that differ from it.
    pub fn chars(&self) -> &[u32] {
        &self.chars
    }

    /// Turns the offsets into `original`, which count code points, into counts of `unit`.
    pub fn count_offsets_in(&mut self, unit: OffsetUnit, original: &[u32]) {
        if unit == OffsetUnit::Char {
            return;
        }
        let offsets = unit.offsets(original);
        let spans = self.tokens.iter_mut().map(|token| &mut token.offsets);
        for offset in
            spans.flat_map(|span| [&mut span.start, &mut span.end]).chain([&mut self.final_offset])
        {
            *offset = offsets[*offset as usize];
        }
    }

    /// The length of the original text, however much of its end was dropped.
    pub fn final_offset(&self) -> u32 {
        self.final_offset
    }

    /// The number of positions, those of dropped tokens included.
    pub fn final_position(&self) -> u32 {
        self.final_position
    }

    /// Keeps the tokens for which `keeps` holds, given each with its term.
    pub(super) fn retain(&mut self, mut keeps: impl FnMut(&Token, &[u32]) -> bool) {
        // Unlike `Vec::retain`, this does not branch on an answer that cannot be predicted.
        let mut kept = 0;
        for at in 0..self.tokens.len() {
            let token = self.tokens[at];
            self.tokens[kept] = token;
            kept += usize::from(keeps(&token, &self.chars[token.term.range()]));
        }
        self.tokens.truncate(kept);
    }

    pub(super) fn change_terms(&mut self, change: impl Fn(&[u32]) -> Option<Vec<u32>>) {
        for token in &mut self.tokens {
            if let Some(term) = change(&self.chars[token.term.range()]) {
                token.term = append(&mut self.chars, &term);
            }
        }
    }

    /// Like [`change_terms`](Self::change_terms), but each old token stays, after its new one.
    pub(super) fn add_terms(&mut self, change: impl Fn(&[u32]) -> Option<Vec<u32>>) {
        for token in std::mem::take(&mut self.tokens) {
            if let Some(term) = change(self.term(&token)) {
                self.push_with_term(token, &term);
            }
            self.tokens.push(token);
        }
    }

    pub(super) fn push_with_term(&mut self, token: Token, term: &[u32]) {
        let term = append(&mut self.chars, term);
        self.tokens.push(Token { term, ..token });
    }

    /// Restores the order after tokens were pushed. Of tokens with the same place and term, the
    /// earliest stays.
    pub(super) fn sort_and_dedup(&mut self) {
        let place = |token: &Token| (token.position, Reverse(token.position_length));
        self.tokens.sort_by_key(place);
        let mut seen = foldhash::HashSet::default();
        let mut current = None;
        self.tokens.retain(|token| {
            if current.replace(place(token)) != Some(place(token)) {
                seen.clear();
            }
            seen.insert(&self.chars[token.term.range()])
        });
    }
}

fn append(chars: &mut Vec<u32>, term: &[u32]) -> Span {
    chars.extend_from_slice(term);
    Span::new(chars.len() - term.len(), chars.len())
}
