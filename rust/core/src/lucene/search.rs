//! The streams of a query: its clauses, each at the position where the index has its first term.
//!
//! Lucene takes the terms on one position as alternatives. So `match` asks for the clauses, and
//! `match_phrase` finds them where a document that holds the text has them.

use smallvec::SmallVec;

use super::index::phrase_terms;
use super::piece::{Type, Writer};
use crate::analysis::{Filtered, SynonymMatch, Token, TokenKind};
use crate::search::{Analyzed, Clause, Role, Term, Way, Word};
use crate::text::{Kind, Span, to_string};

/// A shorter number is too often a part of another, like the 500 of 3,500, to be sought as a unit.
const LONG_NUMBER: usize = 4;

/// A clause with its place.
#[derive(Clone, Copy)]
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
    let mut kept = 0;
    for at in 0..slots.len() {
        let (slot, before) = (slots[at], slots[..kept].last());
        let is_covered = before.zip(slots.get(at + 1)).is_some_and(|(before, after)| {
            before.word.span == after.word.span && before.anchor.span.end >= after.anchor.span.start
        });
        slots[kept] = slot;
        kept += usize::from(!(is_covered && slot.clause.len() == 1 && slot.anchor.span.len() == 2));
    }
    slots.truncate(kept);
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
    let chars = Vec::with_capacity(4 * slots.len());
    let mut stack = Stack { text, tokens: text.words.as_slice(), chars, terms: Vec::new() };
    let by_word = slots.chunk_by(|one, other| one.word.span == other.word.span);
    if words.iter().any(has_long_synonym) {
        write_graph(by_word, synonyms, &mut stack, &mut writer);
    } else {
        let units = text.filtered.units();
        let mut all = by_word.flat_map(|own| (0..own.len()).map(move |at| (own, at))).peekable();
        writer.for_each_position(units, |unit, _, writer| {
            if let Some((own, at)) = all.next_if(|&(own, at)| units[own[at].unit] == *unit) {
                let offsets = writer.offsets_of(own[at].anchor.span);
                stack.fill(own, at);
                stack.terms.iter().for_each(|&term| writer.push(Type::Word, term, offsets));
            }
        });
    }
    writer.finish(&stack.chars, text.words.as_slice());
}

/// Gives the terms of one slot after another.
struct Stack<'a> {
    text: &'a Analyzed<'a>,
    /// The analyzer's tokens, from the first that can reach the current word.
    tokens: &'a [Token],
    chars: Vec<u32>,
    /// Places in `chars`.
    terms: Vec<Span>,
}

impl Stack<'_> {
    /// Takes the slot `at` among those of one word, with what stands for the word in another way.
    ///
    /// A way of one clause joins every slot, and a longer one is dealt out among them. The tokens
    /// that hold a slot's term rank true words first, and are all that an index without bigrams has.
    fn fill(&mut self, slots: &[Slot], at: usize) {
        let (Slot { word, clause, .. }, last) = (slots[at], slots.len() - 1);
        self.terms.clear();
        self.add_clause(clause);
        for way in other_ways(word) {
            let clauses =
                SmallVec::<[_; 4]>::from_iter(way.clauses.iter().filter(|it| !is_phrase(it)));
            if clauses.len() == 1 || last > 0 {
                self.add_clause(clauses[at * (clauses.len() - 1) / last.max(1)]);
            }
        }
        let earlier = self.tokens.iter().take_while(|token| token.span.end <= word.span.start);
        self.tokens = &self.tokens[earlier.count()..];
        for token in self.tokens.iter().take_while(|token| token.span.start < word.span.end) {
            let holds = clause.iter().any(|term| covers(token.span, term.span));
            if holds && !is_short_number(token) {
                self.add(self.text.words.term(token).iter().copied());
            }
        }
    }

    fn add_clause(&mut self, clause: &Clause) {
        clause.iter().for_each(|term| self.add(term.text.chars().map(u32::from)));
    }

    fn add(&mut self, term: impl Iterator<Item = u32>) {
        let start = self.chars.len();
        self.chars.extend(term);
        let (earlier, new) = self.chars.split_at(start);
        if self.terms.iter().any(|term| earlier[term.range()].iter().eq(new)) {
            self.chars.truncate(start);
        } else {
            self.terms.push(Span::new(start, self.chars.len()));
        }
    }
}

/// Each word with a long synonym is a set of phrases, and each other clause a set of terms.
///
/// The servers ignore the gaps of a graph when they make a phrase of it. So each path also comes
/// with the units that fill the gap before it, which changes the hits of no other query.
fn write_graph<'a>(
    by_word: impl Iterator<Item = &'a [Slot<'a>]>,
    synonyms: &[SynonymMatch],
    stack: &mut Stack,
    writer: &mut Writer,
) {
    let (text, mut chars) = (stack.text, Vec::new());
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
        writer.push_paths(Type::Word, &paths, offsets, &mut chars);
    };
    for slots in by_word {
        let Word { span, .. } = *slots[0].word;
        if !has_long_synonym(slots[0].word) {
            for (at, slot) in slots.iter().enumerate() {
                stack.fill(slots, at);
                let terms = stack.terms.iter().map(|term| to_string(&stack.chars[term.range()]));
                let paths = terms.map(|term| vec![term]).collect();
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
        paths.extend(
            short.filter(|term| term.text != typed).map(|term| vec![term.text.to_string()]),
        );
        write(paths, span, span.end);
    }
    stack.chars = chars;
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
    clause.iter().all(Term::is_phrase)
}

fn is_short_number(token: &Token) -> bool {
    let is_digits = token.kind == TokenKind::Text(Kind::Number) && token.position_length == 1;
    is_digits && token.span.len() < LONG_NUMBER
}

pub(super) fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
