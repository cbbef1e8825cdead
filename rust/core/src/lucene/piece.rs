//! Values arrive from Java in UTF-16, and long ones in overlapping pieces.
//!
//! A piece gives only the tokens that start at least [`MARGIN`] from its inner edges. Each of them
//! is thus cut with the context that it has in the whole value, while memory stays bounded.

use bytemuck::{Pod, Zeroable};

use crate::analysis::{Filtered, Token, Unit, UnitKind};
use crate::text::{MAX_TOKEN_LENGTH, OffsetUnit, Span};

/// Room for the longest bigram in surrogate pairs, and for what the model sees beyond it.
const MARGIN: usize = 4 * MAX_TOKEN_LENGTH + 10;

/// The types of tokens, in the order in which Java names them.
#[derive(Clone, Copy)]
pub(super) enum Type {
    Word,
    Unit,
    Pinyin,
}

/// A stretch of a value. Unless it is the last, it is at least 8,192 units long.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// The text, which may hold lone surrogates.
    pub text: &'a [u16],
    /// How much of it is only context, because the previous piece gave its tokens.
    pub done: usize,
    /// Whether the value ends here.
    pub is_last: bool,
}

impl Piece<'_> {
    pub(super) fn is_whole(self) -> bool {
        self.done == 0 && self.is_last
    }

    pub(super) fn decode(self, codes: &mut Vec<u32>) {
        codes.clear();
        if self.text.iter().fold(false, |found, &unit| found | (unit >> 11 == 0xD800 >> 11)) {
            let chars = char::decode_utf16(self.text.iter().copied());
            codes
                .extend(chars.map(|c| c.map_or_else(|e| e.unpaired_surrogate().into(), u32::from)));
        } else {
            codes.extend(self.text.iter().map(|&unit| u32::from(unit)));
        }
    }
}

/// A token as Java reads it from an array of `int`. Offsets count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LuceneToken {
    /// Where its term starts and ends in [`Output::terms`].
    pub term: [u32; 2],
    /// Where it starts and ends in the piece.
    pub offsets: [u32; 2],
    /// How far its position is from that of the token before.
    pub increment: u32,
    /// The number of positions that it leads on.
    pub length: u32,
    /// The number of its type.
    pub kind: u32,
}

/// What a piece gives.
#[derive(Debug, Default)]
pub struct Output {
    /// The tokens.
    pub tokens: Vec<LuceneToken>,
    /// The text of their terms.
    pub terms: Vec<u16>,
    /// The positions after the last token, which add to the increment of the next.
    pub skipped: u32,
    /// Where in this piece the next one starts.
    pub next_start: u32,
    /// The [`Piece::done`] of the next one.
    pub next_done: u32,
}

/// Collects a piece's tokens in code points, and converts them at the end.
pub(super) struct Writer<'a> {
    filtered: &'a Filtered,
    output: &'a mut Output,
    /// The UTF-16 offset of each code point, if the two differ.
    utf16: Option<Vec<u32>>,
    /// Where the tokens of this piece may start.
    owned: std::ops::Range<u32>,
    is_open: bool,
    is_last: bool,
}

impl<'a> Writer<'a> {
    pub fn new(piece: Piece, text: &[u32], filtered: &'a Filtered, output: &'a mut Output) -> Self {
        output.tokens.clear();
        output.skipped = 0;
        let utf16 = (text.len() < piece.text.len()).then(|| OffsetUnit::Utf16.offsets(text));
        let in_codes = |at: usize| match &utf16 {
            Some(offsets) => offsets.partition_point(|&offset| (offset as usize) < at) as u32,
            None => at as u32,
        };
        let margin = if piece.is_last { 0 } else { MARGIN };
        let owned = in_codes(piece.done)..in_codes(piece.text.len().saturating_sub(margin));
        Self { filtered, output, utf16, owned, is_open: false, is_last: piece.is_last }
    }

    #[inline]
    pub fn offsets_of(&self, span: Span) -> Span {
        self.filtered.original(span)
    }

    /// Moves to the next position. Its tokens are dropped if it belongs to another piece.
    #[inline]
    pub fn advance(&mut self, offsets: Span) {
        self.is_open = self.owned.contains(&offsets.start);
        self.output.skipped += u32::from(self.is_open);
    }

    /// Gives each unit a position, and has `fill` put tokens on it, given the unit's offsets.
    ///
    /// Punctuation is dropped. After a Han character it leaves a gap, so that the phrase 北京大学
    /// is not found in 北京。大学. Elsewhere it counts as a space, so that `wi fi` finds Wi-Fi.
    #[inline]
    pub fn for_each_position(
        &mut self,
        units: &[Unit],
        mut fill: impl FnMut(&Unit, Span, &mut Self),
    ) {
        let mut han_end = None;
        for unit in units {
            let offsets = self.offsets_of(unit.span);
            if unit.kind != UnitKind::Mark {
                self.advance(offsets);
                fill(unit, offsets, self);
            } else if han_end == Some(unit.span.start) {
                self.advance(offsets);
            }
            han_end = (unit.kind == UnitKind::Han).then_some(unit.span.end);
        }
    }

    /// Adds a token at the current position.
    #[inline]
    pub fn push(&mut self, kind: Type, term: Span, offsets: Span) {
        self.push_edge(kind, term, offsets, 1);
    }

    /// Adds a token that leads `length` positions on.
    #[inline]
    fn push_edge(&mut self, kind: Type, term: Span, offsets: Span, length: u32) {
        if self.is_open {
            self.output.tokens.push(LuceneToken {
                term: [term.start, term.end],
                offsets: [offsets.start, offsets.end],
                increment: std::mem::take(&mut self.output.skipped),
                length,
                kind: kind as u32,
            });
        }
    }

    /// Adds ways to one later position, from the current one. Their terms are added to `chars`.
    pub fn push_paths(
        &mut self,
        kind: Type,
        paths: &[Vec<String>],
        offsets: Span,
        chars: &mut Vec<u32>,
    ) {
        // As in Lucene's synonym graphs, the paths' inner nodes are numbered one after another.
        let end = 1 + paths.iter().map(|path| path.len() as u32 - 1).sum::<u32>();
        let mut node = 1;
        for path in paths {
            let length = if path.len() == 1 { end } else { node };
            self.push_edge(kind, append(chars, &path[0]), offsets, length);
            node += path.len() as u32 - 1;
        }
        node = 1;
        for path in paths {
            for (count, term) in (2..).zip(&path[1..]) {
                self.advance(offsets);
                let length = if count == path.len() { end - node } else { 1 };
                self.push_edge(kind, append(chars, term), offsets, length);
                node += 1;
            }
        }
    }

    /// Adds a token at the next position.
    #[inline]
    pub fn push_next(&mut self, kind: Type, term: Span, offsets: Span) {
        self.advance(offsets);
        self.push(kind, term, offsets);
    }

    /// The terms are spans of `chars`.
    pub fn finish(self, chars: &[u32], words: &[Token]) {
        let next = if self.is_last { [0; 2] } else { [self.next_start(words), self.owned.end] };
        let Self { output, utf16, .. } = self;
        let [start, done] = utf16.as_ref().map_or(next, |offsets| convert(offsets, next));
        (output.next_start, output.next_done) = (start, done - start);
        if let Some(offsets) = utf16 {
            output.tokens.iter_mut().for_each(|t| t.offsets = convert(&offsets, t.offsets));
        }

        output.terms.clear();
        if chars.iter().fold(0, |bits, code| bits | code) <= 0xFFFF {
            return output.terms.extend(chars.iter().map(|&code| code as u16));
        }
        for &code in chars {
            match char::from_u32(code) {
                Some(c) => output.terms.extend_from_slice(c.encode_utf16(&mut [0; 2])),
                None => output.terms.push(code as u16),
            }
        }
        let offsets = OffsetUnit::Utf16.offsets(chars);
        output.tokens.iter_mut().for_each(|token| token.term = convert(&offsets, token.term));
    }

    /// The next piece starts where a word does, so that runs such as 哈哈哈… are cut in step.
    fn next_start(&self, words: &[Token]) -> u32 {
        fn back_to_start(at: u32, mut spans: impl Iterator<Item = Span>) -> u32 {
            spans.find(|span| span.end > at).map_or(at, |span| span.start.min(at))
        }
        let latest = self.owned.end.saturating_sub(MARGIN as u32);
        let word = back_to_start(latest, words.iter().map(|word| word.offsets));
        // A run of letters is divided into units from its start, and phrases depend on those.
        let matters = |unit: &&Unit| words.is_empty() || unit.span.len() > MAX_TOKEN_LENGTH / 2;
        let units = self.filtered.units().iter().filter(matters);
        let units = units.map(|unit| self.offsets_of(unit.span));
        // Invisible characters can stretch a unit over the whole piece.
        back_to_start(word, units).max(latest.saturating_sub(MARGIN as u32))
    }
}

fn convert(offsets: &[u32], pair: [u32; 2]) -> [u32; 2] {
    pair.map(|at| offsets[at as usize])
}

/// Adds a term that is not in the text to `chars`, and returns its place there.
pub(super) fn append(chars: &mut Vec<u32>, term: &str) -> Span {
    let start = chars.len();
    chars.extend(term.chars().map(u32::from));
    Span::new(start, chars.len())
}
