//! The streams that have a position for each unit: that of documents, and that of phrases.

use super::piece::{Type, Writer};
use crate::analysis::{Analyzer, Filtered, Scratch, Token, Tokens, Unit, UnitKind};
use crate::search::Analyzed;
use crate::text::{MAX_TOKEN_LENGTH, Span, to_string};

/// A term over more than two whole units may not fit in a piece's margin, nor in Lucene's index.
const MAX_SPAN: usize = 2 * MAX_TOKEN_LENGTH;

/// A document's terms beside its units.
#[derive(Default)]
pub(super) struct Terms {
    /// The span of each in the filtered text, and its place in `chars`.
    places: Vec<[Span; 2]>,
    /// The filtered text, and then the terms that differ from it.
    chars: Vec<u32>,
    unsorted: Vec<[Span; 2]>,
    next_places: Vec<u32>,
}

impl Terms {
    pub fn collect(&mut self, text: &Analyzed) {
        let (Self { unsorted: places, chars, .. }, written) = (&mut *self, text.filtered.text());
        places.clear();
        written.clone_into(chars);
        text.for_each_term(|span, term| {
            if span.len() > MAX_SPAN {
                return;
            }
            let mut place = span;
            if !term.iter().eq(&written[span.range()]) {
                place = Span::new(chars.len(), chars.len() + term.len());
                chars.extend_from_slice(term);
            }
            places.push([span, place]);
        });
        self.sort(written.len());
    }

    /// A counting sort by start, since comparisons would be mispredicted.
    fn sort(&mut self, length: usize) {
        let Self { places, unsorted, next_places: next, .. } = self;
        next.clear();
        next.resize(length + 2, 0);
        unsorted.iter().for_each(|[span, _]| next[span.start as usize + 1] += 1);
        next.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        places.resize(unsorted.len(), Default::default());
        for &term in unsorted.iter() {
            let at = &mut next[term[0].start as usize];
            places[*at as usize] = term;
            *at += 1;
        }
    }

    /// Gives a term that crosses the end of a word once on each side of it.
    ///
    /// Lucene's plain highlighter marks all that lies between two matches, as long as a chain of
    /// overlapping tokens links them. Bigrams would link a whole sentence.
    pub fn part_at_words(&mut self, words: &[Token]) {
        let mut ends = Vec::from_iter(words.iter().map(|word| word.span.end));
        ends.dedup_by(|next, kept| next <= kept);
        let mut rests = Vec::new();
        for [span, place] in &mut self.places {
            let end = ends.get(ends.partition_point(|&end| end <= span.start));
            if let Some(&end) = end.filter(|&&end| end < span.end) {
                rests.push([Span { start: end, ..*span }, *place]);
                span.end = end;
            }
        }
        self.places.extend(rests);
        self.places.sort_by_key(|[span, _]| span.start);
    }

    /// Puts each unit on its position, with the terms that start there.
    pub fn write(&self, text: &Analyzed, mut writer: Writer) {
        let mut terms = &self.places[..];
        writer.for_each_position(text.filtered.units(), |unit, offsets, writer| {
            // Start offsets may not decrease, and a term can start before a unit or inside it.
            while let [[span, place], rest @ ..] = terms
                && span.start <= unit.span.start
            {
                if *place != unit.span {
                    writer.push(Type::Word, *place, writer.offsets_of(*span));
                }
                terms = rest;
            }
            writer.push(Type::Unit, unit.span, offsets);
            while let [[span, place], rest @ ..] = terms
                && span.start < unit.span.end
            {
                writer.push(Type::Word, *place, writer.offsets_of(*span));
                terms = rest;
            }
        });
        writer.finish(&self.chars, text.words.as_slice());
    }
}

/// Whether [`phrase_term`] needs the words of a text.
pub(super) fn may_have_signs(text: &Filtered) -> bool {
    let mut pairs = text.units().windows(2);
    pairs.any(|pair| [pair[0].kind, pair[1].kind] == [UnitKind::Letters, UnitKind::Mark])
}

/// What a phrase has for a unit: the unit, or a word such as C++ that adds only signs to it.
pub(super) fn phrase_term(text: &Filtered, words: &[Token], unit: &Unit) -> Span {
    let later = &words[words.partition_point(|word| word.span.start < unit.span.start)..];
    let mut spans = later.iter().map(|word| word.span).take_while(|it| it.start == unit.span.start);
    let adds_signs = |word: &Span| {
        let added = &text.units()[text.units_in(*word)][1..];
        word.end > unit.span.end && added.iter().all(|unit| unit.kind == UnitKind::Mark)
    };
    spans.find(adds_signs).filter(|_| unit.kind == UnitKind::Letters).unwrap_or(unit.span)
}

/// The terms of a phrase of some folded text.
pub(super) fn phrase_terms(analyzer: &Analyzer, folded: &[u32]) -> Vec<String> {
    let (text, mut words) = (Filtered::verbatim(folded), Tokens::default());
    if may_have_signs(&text) {
        analyzer.words(&text, &mut Scratch::default(), &mut words);
    }
    let units = text.units().iter().filter(|unit| unit.kind != UnitKind::Mark);
    let terms = units.map(|unit| phrase_term(&text, words.as_slice(), unit));
    terms.map(|term| to_string(&folded[term.range()])).collect()
}

pub(super) fn for_phrase(text: &Filtered, words: &[Token], mut writer: Writer) {
    writer.for_each_position(text.units(), |unit, _, writer| {
        let term = phrase_term(text, words, unit);
        writer.push(Type::Unit, term, writer.offsets_of(term));
    });
    writer.finish(text.text(), &[]);
}
