//! The terms of a document, and the form in which engines get them.

use std::ops::Range;

use compact_str::CompactString;

use super::accidents;
use super::grams::{Form, Gap, Gram, GramKind, TermBuffer, find_grams};
use super::spellings::{Spelling, commas, identifiers, names, quantities};
use crate::analysis::{
    Analyzer, Filtered, Scratch, SynonymMatch, Token, TokenKind, Tokens, UnitKind,
};
use crate::text::{Kind, SpanIndex, to_char};
use crate::{Result, Span};

/// Lucene's whitespace tokenizer splits a term that is longer than this, in UTF-16 units.
const MAX_TERM_LENGTH: usize = 255;
/// No more words than this start inside one real word.
const MAX_NESTED: usize = 16;

/// Memory that is reused from one text to the next.
#[derive(Default)]
pub struct Workspace {
    pub(super) filtered: Filtered,
    pub(super) scratch: Scratch,
    pub(super) words: Tokens,
    pub(super) grams: Vec<Gram>,
    gram_index: SpanIndex,
}

impl Workspace {
    /// Analyzes `text`, unless it is past the analyzer's length limit.
    pub fn analyze<'a>(&'a mut self, analyzer: &'a Analyzer, text: &[u32]) -> Result<Analyzed<'a>> {
        analyzer.check(text)?;
        analyzer.filter_chars(text, &mut self.filtered);
        Ok(self.analyze_filtered(analyzer))
    }

    /// Sets `filtered`, unless `text` is past the length limit, and gives what has synonyms in it.
    pub(super) fn filter_and_find_synonyms(
        &mut self,
        analyzer: &Analyzer,
        text: &[u32],
    ) -> Result<Vec<SynonymMatch>> {
        analyzer.check(text)?;
        analyzer.filter_chars(text, &mut self.filtered);
        Ok(analyzer.synonyms(&self.filtered, &mut self.scratch))
    }

    /// The text that was last analyzed, after the character filters.
    pub fn filtered(&self) -> &Filtered {
        &self.filtered
    }

    /// Analyzes the text that `filtered` holds.
    pub(super) fn analyze_filtered<'a>(&'a mut self, analyzer: &'a Analyzer) -> Analyzed<'a> {
        let Self { filtered, scratch, words, grams, gram_index } = self;
        analyzer.words(filtered, scratch, words);
        find_grams(&filtered.for_cutting(), filtered.units(), analyzer.spellings(), grams);
        gram_index.fill(filtered.text().len(), grams.iter().map(|gram| gram.span));
        Analyzed { analyzer, filtered, words, grams, gram_index }
    }
}

/// A text with its units and its words.
#[derive(Clone, Copy)]
pub struct Analyzed<'a> {
    /// What analyzed it.
    pub analyzer: &'a Analyzer,
    /// The text after the character filters, with its units.
    pub filtered: &'a Filtered,
    /// The analyzer's tokens, without synonyms.
    pub words: &'a Tokens,
    pub(super) grams: &'a [Gram],
    gram_index: &'a SpanIndex,
}

impl<'a> Analyzed<'a> {
    /// Visits each term that a document has beside its units, with its span in the filtered text.
    /// They come kind by kind, each kind mostly in order. A word of two characters comes twice.
    pub fn for_each_term(&self, mut visit: impl FnMut(Span, &[u32])) {
        self.for_each_word(&mut visit);
        self.for_each_gram_term(0..self.grams.len(), &mut visit);
        self.for_each_other_spelling(visit);
    }

    fn for_each_other_spelling(&self, mut visit: impl FnMut(Span, &[u32])) {
        for spelling in Spelling::find_all(self, false) {
            spelling.for_each_term(self, &mut visit);
        }
        let spellings = self.analyzer.spellings();
        if spellings.numerals {
            quantities::for_each_term(self, &mut visit);
        }
        if spellings.identifiers {
            identifiers::for_each_term(self, true, &mut visit);
        }
        if spellings.names && self.filtered.text().contains(&'·'.into()) {
            names::for_each_term(self, &mut visit);
        }
        commas::for_each_term(self, visit);
    }

    /// The same text with other grams, among which `grams_in` cannot search.
    pub(super) fn with_grams(&self, grams: &'a [Gram]) -> Self {
        Self { grams, ..*self }
    }

    /// Visits the words that are terms.
    pub(super) fn for_each_word(&self, mut visit: impl FnMut(Span, &[u32])) {
        for word in self.words.iter().filter(|word| is_indexed(word)) {
            visit(word.span, self.words.term(word));
        }
    }

    /// Visits each whole number among some grams, and the bigram that each of them ends.
    pub(super) fn for_each_gram_term(
        &self,
        grams: Range<usize>,
        mut visit: impl FnMut(Span, &[u32]),
    ) {
        let (text, mut term) = (self.filtered.text(), TermBuffer::new());
        for at in grams {
            let gram = self.grams[at];
            if gram.is_joined && gram.gap == Gap::None && gram.kind == GramKind::Han {
                let span = Span { end: gram.span.end, ..self.grams[at - 1].span };
                visit(span, &text[span.range()]);
                continue;
            }
            let form = self.form(at);
            if gram.kind == GramKind::Number {
                form.write(&mut term);
                visit(gram.span, &term);
            }
            if !gram.is_joined {
                continue;
            }
            let before = self.form(at - 1);
            visit(before.write_bigram(form, &mut term), &term);
            if gram.kind == GramKind::Sign && form.text.len() > 1 {
                let first_sign = Form { text: &form.text[..1], ..form };
                visit(before.write_bigram(first_sign, &mut term), &term);
            }
        }
    }

    #[inline]
    pub(super) fn form(&self, at: usize) -> Form<'a> {
        Form::of(self.filtered.text(), self.grams[at])
    }

    /// Whether there is a gram `at`, and it makes a bigram with the one before.
    pub(super) fn is_joined(&self, at: usize) -> bool {
        self.grams.get(at).is_some_and(|gram| gram.is_joined)
    }

    /// Whether there is a gram `at`, and nothing stands between it and the one before.
    pub(super) fn touches(&self, at: usize) -> bool {
        self.grams.get(at).is_some_and(|gram| gram.gap == Gap::None)
    }

    /// The text of some grams, without what stands between them.
    pub(super) fn joined(&self, grams: Range<usize>) -> TermBuffer {
        let mut joined = TermBuffer::new();
        grams.flat_map(|at| self.form(at).text).for_each(|&code| joined.push(code));
        joined
    }

    /// The span of some grams, of which there is at least one.
    pub(super) fn span_of(&self, grams: Range<usize>) -> Span {
        Span { end: self.grams[grams.end - 1].span.end, ..self.grams[grams.start].span }
    }

    /// The grams that a span overlaps.
    pub(super) fn grams_in(&self, span: Span) -> Range<usize> {
        self.gram_index.overlapped(span)
    }

    /// The words that reach an offset, or start there.
    pub(super) fn words_at(&self, at: u32) -> impl Iterator<Item = Span> + Clone + use<'a> {
        let words = self.words.as_slice();
        let earlier = words[..words.partition_point(|word| word.span.start <= at)].iter().rev();
        earlier.take(MAX_NESTED).map(|word| word.span).filter(move |word| word.end >= at)
    }

    /// Whether a span starts and ends as words do, and so cuts into none.
    pub(super) fn is_aligned(&self, span: Span) -> [bool; 2] {
        let is_edge = |at: u32, edge: fn(Span) -> u32| {
            let mut words = self.words_at(at);
            words.clone().any(|word| edge(word) == at)
                || words.all(|word| word.start == at || word.end == at)
        };
        [is_edge(span.start, |word| word.start), is_edge(span.end, |word| word.end)]
    }
}

/// Whether a word is a term. As it is written, a number or one character is among the others.
#[inline]
fn is_indexed(word: &Token) -> bool {
    let adds_nothing = match word.kind {
        TokenKind::Text(Kind::Han) => word.span.len() == 1,
        TokenKind::Text(Kind::Number) => true,
        _ => false,
    };
    !adds_nothing || word.term != word.span
}

/// One value of a text field, in code points, ready for a whitespace tokenizer.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct IndexTerms {
    /// Words, bigrams, numbers and other spellings, each followed by a space.
    pub words: Vec<u32>,
    /// The units, each followed by a space.
    pub units: Vec<u32>,
}

impl IndexTerms {
    /// Those of an analyzed text.
    pub fn new(text: &Analyzed) -> Self {
        let chars = text.filtered.text();
        let [mut words, mut units] = [4, 2].map(|each| Vec::with_capacity(each * chars.len()));
        // A word of two characters is its bigram.
        let mut is_word = vec![false; chars.len()];
        text.for_each_word(|span, term| {
            match accidents::may_be(term) && chars[span.range()].iter().eq(term) {
                true => is_word[span.start as usize] = true,
                false => push_spaced(term, &mut words),
            }
        });
        text.for_each_gram_term(0..text.grams.len(), |span, term| {
            if !is_word[span.start as usize] && accidents::is_known(text.analyzer, term) {
                words.push(accidents::MARK.into());
            }
            push_spaced(term, &mut words);
        });
        text.for_each_other_spelling(|_, term| push_spaced(term, &mut words));
        unit_texts(text.filtered).for_each(|unit| push_spaced(unit, &mut units));
        Self { words, units }
    }
}

#[inline]
fn push_spaced(text: &[u32], out: &mut Vec<u32>) {
    for_each_character(text, |character| out.push(character.into()));
    out.push(' '.into());
}

/// A unit of a UTF-8 text, as SQLite's FTS5 wants it.
#[derive(Debug, PartialEq, Eq)]
pub struct ByteUnit {
    /// The folded text.
    pub term: String,
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// Whether it is punctuation or a symbol.
    pub is_mark: bool,
}

/// The units of `utf8`, in which each invalid sequence counts as one mark. If it `is_folded`, the
/// character filters do not run again.
pub fn byte_units(analyzer: &Analyzer, utf8: &[u8], is_folded: bool) -> Result<Vec<ByteUnit>> {
    let mut text = Vec::new();
    let mut offsets = vec![0];
    let mut offset = 0;
    for chunk in utf8.utf8_chunks() {
        let valid = chunk.valid().chars().map(|c| (c, c.len_utf8()));
        let invalid = (char::REPLACEMENT_CHARACTER, chunk.invalid().len());
        for (character, width) in valid.chain((invalid.1 > 0).then_some(invalid)) {
            offset += width;
            text.push(u32::from(character));
            offsets.push(offset);
        }
    }
    analyzer.check(&text)?;
    let mut filtered = Filtered::default();
    fold(analyzer, &text, is_folded, &mut filtered);
    let units = filtered.units().iter().zip(unit_texts(&filtered));
    Ok(units
        .map(|(unit, text)| {
            let original = filtered.original(unit.span);
            ByteUnit {
                term: term(text),
                start: offsets[original.start as usize],
                end: offsets[original.end as usize],
                is_mark: unit.kind == UnitKind::Mark,
            }
        })
        .collect())
}

/// Runs the character filters, unless `text` is their output: `node => nodejs` must not run twice.
pub(super) fn fold(analyzer: &Analyzer, text: &[u32], is_folded: bool, filtered: &mut Filtered) {
    if is_folded {
        filtered.fill(text, []);
    } else {
        analyzer.filter_chars(text, filtered);
    }
}

/// The folded text of each unit.
pub(super) fn unit_texts(filtered: &Filtered) -> impl Iterator<Item = &[u32]> {
    let text = filtered.text();
    filtered.units().iter().map(|unit| &text[unit.span.range()])
}

pub(super) fn term(text: &[u32]) -> String {
    let mut term = String::new();
    push_term(text, &mut term);
    term
}

/// The same, with no allocation unless it is long.
#[inline]
pub(super) fn compact_term(text: &[u32]) -> CompactString {
    let (mut bytes, mut end) = ([0; 24], 0);
    if text.len() > bytes.len() / 4 {
        return term(text).into();
    }
    for &code in text {
        end += term_character(code).encode_utf8(&mut bytes[end..]).len();
    }
    // SAFETY: whole characters have just been encoded there.
    CompactString::new(unsafe { str::from_utf8_unchecked(&bytes[..end]) })
}

pub(super) fn push_term(text: &[u32], out: &mut String) {
    for_each_character(text, |character| out.push(character));
}

/// Visits `text` in a form that every engine keeps as one term.
#[inline]
fn for_each_character(text: &[u32], mut visit: impl FnMut(char)) {
    let mut length = 0;
    for &code in text {
        let character = term_character(code);
        length += character.len_utf16();
        if length > MAX_TERM_LENGTH {
            break;
        }
        visit(character);
    }
}

/// What stands for a code point in a term.
#[inline]
pub(super) fn term_character(code: u32) -> char {
    match to_char(code) {
        blank @ ..='\u{3000}' if blank.is_whitespace() || blank.is_control() => '_',
        other => other,
    }
}
