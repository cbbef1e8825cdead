//! Terms as the engines get them: UTF-8, free of blanks, joined by spaces.

use super::pairs::{for_each_joined, for_each_pair};
use crate::analysis::{Analyzer, Filtered, Scratch, Tokens, UnitKind};
use crate::text::to_char;
use crate::{Result, Span};

/// Lucene's whitespace tokenizer splits a term that is longer than this, in UTF-16 units.
const MAX_TERM_LENGTH: usize = 255;

/// Memory that is reused from one text to the next.
#[derive(Default)]
pub struct Workspace {
    pub(super) filtered: Filtered,
    pub(super) scratch: Scratch,
    pub(super) words: Tokens,
}

impl Workspace {
    /// Sets `filtered` and `words`, unless `text` is past the analyzer's length limit.
    pub(super) fn analyze(
        &mut self,
        analyzer: &Analyzer,
        text: &[u32],
        is_folded: bool,
    ) -> Result<()> {
        analyzer.check(text)?;
        fold(analyzer, text, is_folded, &mut self.filtered);
        analyzer.words(&self.filtered, &mut self.scratch, &mut self.words);
        Ok(())
    }
}

/// One value of a text field, ready for a whitespace tokenizer.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct IndexTerms {
    /// The analyzer's tokens, each followed by a space.
    pub words: String,
    /// The units, each followed by a space.
    pub units: String,
    /// Neighbouring units joined into one term, each followed by a space.
    pub pairs: String,
}

impl IndexTerms {
    /// Analyzes `text`, unless it is past the analyzer's length limit.
    pub fn new(analyzer: &Analyzer, text: &[u32], workspace: &mut Workspace) -> Result<Self> {
        workspace.analyze(analyzer, text, false)?;
        let Workspace { filtered, words, .. } = workspace;
        // A Han character takes three bytes and a space.
        let mut terms = Self {
            words: String::with_capacity(4 * text.len()),
            units: String::with_capacity(4 * text.len()),
            pairs: String::with_capacity(4 * text.len()),
        };
        for word in words.iter() {
            push_term(words.term(word), &mut terms.words);
            terms.words.push(' ');
        }
        for unit in unit_texts(filtered) {
            push_term(unit, &mut terms.units);
            terms.units.push(' ');
        }
        let mut push_pair = |pieces: &[Span]| {
            push_joined(filtered, pieces, &mut terms.pairs);
            terms.pairs.push(' ');
        };
        for_each_pair(filtered, words, |pair| push_pair(&pair));
        for_each_joined(filtered, Some(text), push_pair);
        Ok(terms)
    }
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

/// Appends `text` in a form that every engine keeps as one term.
#[inline]
pub(super) fn push_term(text: &[u32], out: &mut String) {
    push_codes(text, out);
}

/// Appends some pieces of a text as one term.
#[inline]
pub(super) fn push_joined(filtered: &Filtered, pieces: &[Span], out: &mut String) {
    push_codes(pieces.iter().flat_map(|piece| &filtered.text()[piece.range()]), out);
}

#[inline]
fn push_codes<'a>(text: impl IntoIterator<Item = &'a u32>, out: &mut String) {
    let mut length = 0;
    for &code in text {
        let character = term_character(code);
        length += character.len_utf16();
        if length > MAX_TERM_LENGTH {
            break;
        }
        out.push(character);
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
