//! The streams of a query: its clauses, each at the position where the index has its first term.
//!
//! Lucene takes the terms on one position as alternatives. So `match` asks for the clauses, and
//! `match_phrase` finds them where a document that holds the text has them.

use super::index::phrase_terms;
use super::piece::{Type, Writer, append};
use crate::analysis::{Filtered, SynonymMatch, Token, UnitKind};
use crate::search::{Analyzed, Clause, Role, Term, Way, Word};
use crate::text::{MAX_TOKEN_LENGTH, Span, to_string};

/// A shorter number is too often a part of another, like the 500 of 3,500, to be sought as a unit.
const LONG_NUMBER: usize = 4;

/// A clause with its place.
pub(super) struct Slot<'a> {
    word: &'a Word,
    /// The term that a document which holds the text has here.
    pub anchor: &'a Term,
    clause: &'a Clause,
    /// The unit on whose position it stands.
    pub unit: usize,
}

/// The clauses of each word as typed, on positions of their own. Lucene cannot stack a phrase.
pub(super) fn slots<'a>(text: &Filtered, words: &'a [Word], stays_in_word: bool) -> Vec<Slot<'a>> {
    let mut slots: Vec<Slot> = Vec::with_capacity(2 * words.len());
    for word in words {
        let clauses = word.ways[0].clauses.iter().filter(|clause| !is_phrase(clause));
        for clause in clauses {
            let free = slots.last().map_or(0, |last| last.unit + 1);
            let terms = clause.iter().filter(|it| !stays_in_word || covers(word.span, it.span));
            let mut places = terms.map(|term| (term, text.units_in(term.span).start));
            if let Some((anchor, unit)) = places.find(|&(_, unit)| unit >= free) {
                slots.push(Slot { word, anchor, clause, unit });
            }
        }
    }
    slots
}

/// Drops each bigram that its neighbours cover, since `or` would take it alone: 华人 in 中华人民.
fn tile(slots: &mut Vec<Slot>) {
    let mut at = 1;
    while let Some([before, slot, after]) = slots.get(at - 1..at + 2) {
        let is_covered = before.word.span == after.word.span
            && slot.clause.len() == 1
            && slot.anchor.span.len() == 2
            && before.anchor.span.end >= after.anchor.span.start;
        if is_covered {
            slots.remove(at);
        }
        at += 1;
    }
}

/// A position for each clause. A synonym of several clauses makes the stream a graph.
pub(super) fn stacked(
    text: &Analyzed,
    words: &[Word],
    synonyms: &[SynonymMatch],
    mut writer: Writer,
) {
    let mut slots = slots(text.filtered, words, false);
    tile(&mut slots);
    let mut chars = Vec::new();
    if words.iter().any(has_long_synonym) {
        write_graph(text, &slots, synonyms, &mut chars, &mut writer);
    } else {
        let words = slots.chunk_by(|one, other| one.word.span == other.word.span);
        let mut stacks = words.flat_map(|slots| stacks(text, slots)).peekable();
        writer.for_each_position(text.filtered.units(), |unit, _, writer| {
            let is_here = |it: &(&Slot, _)| text.filtered.units()[it.0.unit] == *unit;
            if let Some((slot, terms)) = stacks.next_if(is_here) {
                let offsets = writer.offsets_of(slot.anchor.span);
                for term in terms {
                    writer.push(Type::Word, append(&mut chars, &term), offsets);
                }
            }
        });
    }
    writer.finish(&chars, text.words.as_slice());
}

/// The terms of each slot of one word, with those that stand for the word in another way.
///
/// A way of one clause joins every slot, and a longer one is dealt out among them. The tokens that
/// hold a slot's term rank true words first, and are all that an index without bigrams has.
fn stacks<'a>(text: &Analyzed, slots: &'a [Slot]) -> Vec<(&'a Slot<'a>, Vec<String>)> {
    let (word, last) = (slots[0].word, slots.len() - 1);
    let tokens = text.words.as_slice();
    let near = tokens[outer_start(tokens, word.span)..].iter();
    let tokens = Vec::from_iter(near.take_while(|token| token.span.start < word.span.end));
    let stack = |(number, slot): (usize, &'a Slot)| {
        let mut terms = vec![slot.anchor.text.clone()];
        let mut add = |term: &str| {
            if terms.iter().all(|other| other != term) {
                terms.push(term.to_owned());
            }
        };
        slot.clause.iter().for_each(|term| add(&term.text));
        for way in other_ways(word) {
            let clauses = Vec::from_iter(way.clauses.iter().filter(|it| !is_phrase(it)));
            if clauses.len() == 1 || last > 0 && !clauses.is_empty() {
                let clause = clauses[number * (clauses.len() - 1) / last.max(1)];
                clause.iter().for_each(|term| add(&term.text));
            }
        }
        for token in &tokens {
            let holds = slot.clause.iter().any(|term| covers(token.span, term.span));
            if holds && !is_short_number(text.filtered, token) {
                add(&to_string(text.words.term(token)));
            }
        }
        (slot, terms)
    };
    slots.iter().enumerate().map(stack).collect()
}

/// Where the tokens start that may overlap `span`.
fn outer_start(tokens: &[Token], span: Span) -> usize {
    let earliest = span.start.saturating_sub(MAX_TOKEN_LENGTH as u32);
    let first = tokens.partition_point(|token| token.span.start < earliest);
    first + tokens[first..].iter().take_while(|token| token.span.end <= span.start).count()
}

/// Each word with a long synonym is a set of phrases, and each other clause a set of terms.
///
/// The servers ignore the gaps of a graph when they make a phrase of it. So each path also comes
/// with the units that fill the gap before it, which changes the hits of no other query.
fn write_graph(
    text: &Analyzed,
    slots: &[Slot],
    synonyms: &[SynonymMatch],
    chars: &mut Vec<u32>,
    writer: &mut Writer,
) {
    let (written, units) = (text.filtered.text(), text.filtered.units());
    let (mut reach, phrase_of) = (None, |part: &[u32]| phrase_terms(text.analyzer, part));
    let mut write = |mut paths: Vec<Vec<String>>, span: Span, end: u32| {
        let gap = reach.replace(end).filter(|&reach| reach < span.start);
        let fill =
            phrase_of(gap.map_or(&[], |reach| &written[reach as usize..span.start as usize]));
        if !fill.is_empty() {
            paths.extend(Vec::from_iter(paths.iter().map(|path| [&fill[..], path].concat())));
        }
        let offsets = writer.offsets_of(span);
        writer.advance(offsets);
        writer.push_paths(Type::Word, &paths, offsets, chars);
    };
    for slots in slots.chunk_by(|one, other| one.word.span == other.word.span) {
        let Word { span, .. } = *slots[0].word;
        if !has_long_synonym(slots[0].word) {
            for (slot, terms) in stacks(text, slots) {
                let paths = terms.into_iter().map(|term| vec![term]).collect();
                write(paths, slot.anchor.span, units[slot.unit].span.end);
            }
            continue;
        }
        let mut paths = vec![phrase_of(&written[span.range()])];
        for found in
            synonyms.iter().filter(|it| it.span.start < span.end && span.start < it.span.end)
        {
            let before =
                &written[span.start.min(found.span.start) as usize..found.span.start as usize];
            let after = &written[found.span.end as usize..span.end.max(found.span.end) as usize];
            let others =
                found.alternatives.iter().map(|it| phrase_of(&[before, it, after].concat()));
            paths.extend(others.filter(|path| !path.is_empty()));
        }
        let spellings = other_ways(slots[0].word).filter(|way| way.role == Role::Spelling);
        let short = spellings.filter(|way| way.clauses.len() == 1).flat_map(|way| &way.clauses[0]);
        let typed = to_string(&written[span.range()]);
        paths.extend(short.filter(|term| term.text != typed).map(|term| vec![term.text.clone()]));
        write(paths, span, span.end);
    }
}

/// The ways that need no knowledge of the index, and hold the whole word.
fn other_ways(word: &Word) -> impl Iterator<Item = &Way> {
    let counts = |way: &&Way| !way.is_partial && way.role != Role::Loose;
    word.ways[1..].iter().filter(counts).filter(|way| !way.clauses.iter().all(is_phrase))
}

fn has_long_synonym(word: &Word) -> bool {
    other_ways(word).any(|way| way.role == Role::Synonym && way.clauses.len() > 1)
}

fn is_phrase(clause: &Clause) -> bool {
    clause.iter().all(|term| term.text.contains(' '))
}

fn is_short_number(text: &Filtered, token: &Token) -> bool {
    let units = &text.units()[text.units_in(token.span)];
    matches!(units, [unit] if unit.kind == UnitKind::Digits && unit.span.len() < LONG_NUMBER)
}

pub(super) fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
