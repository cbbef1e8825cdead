//! The modes whose words overlap: search and all.

use std::cmp::Reverse;

use super::{Scratch, Segmenter, placement};
use crate::segment::user_words::Role;
use crate::text::atoms::{Atoms, grapheme_end};
use crate::text::fold::narrow;
use crate::text::kind::{Kind, is_ascii_letter};
use crate::text::symbol::{self, Symbol};
use crate::text::{MAX_TOKEN_LENGTH, Span, to_char};

/// A dictionary word inside a longer word, counted in atoms.
#[derive(Clone, Copy)]
pub struct InnerWord {
    start: usize,
    end: usize,
    count: u32,
}

/// How much more frequent a word must be to rule out one that it crosses.
const ACCIDENT_RATIO: u32 = 10;
/// Real words have fewer words inside them, and this keeps the work linear for others.
const MAX_RIVALS: usize = 32;

impl InnerWord {
    /// Whether this word is only an accident of its neighbour: 华人 beside 人民, 京市 beside 南京.
    fn yields_to(&self, rival: &Self) -> bool {
        let crosses = |left: &Self, right: &Self| {
            left.start < right.start && right.start < left.end && left.end < right.end
        };
        rival.count / ACCIDENT_RATIO >= self.count && (crosses(self, rival) || crosses(rival, self))
    }
}

impl Segmenter {
    /// The precise words, the words inside them, and the words that the user's displaced.
    pub(super) fn search_words(&self, text: &[u32], scratch: &mut Scratch, words: &mut Vec<Span>) {
        let first = words.len();
        self.decode(text, scratch);
        self.push_with_inner_words(text, scratch, words);
        if !scratch.forced.is_empty() || !scratch.joined.is_empty() {
            scratch.atoms.scan(text);
            scratch.hints.clear();
            placement::place_hints(&scratch.atoms, &scratch.matches, &mut scratch.hints);
            self.ask_model(scratch);
            self.split_disallowed(text, scratch);
            let own = words.len();
            self.push_with_inner_words(text, scratch, words);
            let touches = |users: &[Span], word: &Span| {
                let next = users.partition_point(|user| user.end <= word.start);
                users.get(next).is_some_and(|user| user.start < word.end)
            };
            // A lone character of a user's word is no word of its own.
            let displaced = |word: &Span| {
                word.len() > 1 && (touches(&scratch.forced, word) || touches(&scratch.joined, word))
            };
            words.extract_if(own.., |word| !displaced(word)).for_each(drop);
        }
        if !scratch.matches.is_empty() {
            let users = scratch.matches.iter().filter(|found| found.is_word);
            words.extend(without_repeats(text, users.map(|found| found.span)));
            sort_from(first, words);
        }
    }

    fn push_with_inner_words(&self, text: &[u32], scratch: &mut Scratch, words: &mut Vec<Span>) {
        let Scratch { atoms, ends, inner, .. } = scratch;
        let mut start = 0;
        for end in ends.iter().map(|&end| end as usize) {
            let word = atoms.span(start, end);
            words.push(word);
            // Most words are one or two Han characters, with nothing inside.
            let has_parts = is_compound(atoms.symbols[start]) | is_compound(atoms.symbols[end - 1]);
            if (word.len() > 2) | (has_parts & (word.len() > 1)) {
                let first = words.len();
                self.push_inner_words(text, atoms, start..end, inner, words);
                for atom in (start..end).filter(|&atom| is_compound(atoms.symbols[atom])) {
                    push_parts(text, atoms.span(atom, atom + 1), word, atoms.symbols[atom], words);
                }
                if words.len() > first + 1 {
                    sort_from(first, words);
                }
            }
            start = end;
        }
    }

    /// Appends the dictionary words inside a word, but for accidents.
    fn push_inner_words(
        &self,
        text: &[u32],
        atoms: &Atoms,
        word: std::ops::Range<usize>,
        inner: &mut Vec<InnerWord>,
        words: &mut Vec<Span>,
    ) {
        inner.clear();
        for start in word.start..word.end - 1 {
            let last = if start == word.start { word.end - 1 } else { word.end };
            self.model.lexicon().for_each_prefix(&atoms.symbols[start..last], |found| {
                inner.push(InnerWord { start, end: start + found.length, count: found.count });
            });
        }
        let real = inner
            .iter()
            .filter(|word| !inner.iter().take(MAX_RIVALS).any(|rival| word.yields_to(rival)));
        let spans = real.map(|found| atoms.span(found.start, found.end));
        let spans = spans.filter(|span| !self.is_banned(&text[span.range()]));
        if inner.len() > MAX_RIVALS {
            words.extend(without_repeats(text, spans));
        } else {
            words.extend(spans);
        }
    }

    /// Every word of the dictionary and of the user's, and each atom that none of them covers.
    pub(super) fn all_words(&self, text: &[u32], scratch: &mut Scratch, words: &mut Vec<Span>) {
        let Scratch { atoms, matches, forced, .. } = scratch;
        if !forced.is_empty() {
            atoms.scan(text);
        }
        let users = matches.iter().filter(|found| found.role != Role::Banned);
        let mut users = without_repeats(text, users.map(|found| found.span)).peekable();
        let mut covered = 0;
        for atom in 0..atoms.symbols.len() {
            let (first, own) = (words.len(), atoms.span(atom, atom + 1));
            self.model.lexicon().for_each_prefix(&atoms.symbols[atom..], |found| {
                let span = atoms.span(atom, atom + found.length);
                if span.len() <= MAX_TOKEN_LENGTH && !self.is_banned(&text[span.range()]) {
                    words.push(span);
                }
            });
            while let Some(word) = users.next_if(|word| word.start < own.end) {
                words.push(word);
            }
            let from_here = words[first..].iter().filter(|word| word.start == own.start);
            covered = from_here.fold(covered, |covered, word| covered.max(word.end));
            if covered < own.end {
                words.push(own);
            }
            if words.len() > first + 1 {
                sort_from(first, words);
            }
        }
    }
}

/// Skips a word that overlaps an occurrence of itself. In a run of one character, every word
/// would otherwise be given at every offset.
fn without_repeats(text: &[u32], words: impl Iterator<Item = Span>) -> impl Iterator<Item = Span> {
    // For each length, the last word. Lengths that share a slot only skip less.
    let mut last = [Span::default(); 32];
    words.filter(move |&span| {
        let last = &mut last[span.len() % 32];
        let repeats = span.start < last.end && text[last.range()] == text[span.range()];
        if !repeats {
            *last = span;
        }
        !repeats
    })
}

/// Whether the symbol stands for letters, digits or an address.
#[inline]
fn is_compound(symbol: Symbol) -> bool {
    (symbol::LETTERS..=symbol::PERCENTAGE).contains(&symbol)
        | matches!(symbol, symbol::URL | symbol::EMAIL)
}

/// Appends an atom and its runs of letters and of digits, but not the whole `word` again.
/// A number's only part is the number without its percent sign: 14 is no part of 3.14.
fn push_parts(text: &[u32], atom: Span, word: Span, symbol: Symbol, words: &mut Vec<Span>) {
    let mut push = |part: Span| words.extend((part != word).then_some(part));
    push(atom);
    if text[atom.range()].iter().all(|&code| is_ascii_letter(code)) {
        return;
    }
    let text = &text[..atom.end as usize];
    let is_number = symbol::kind(symbol) == Kind::Number;
    let is_decimal_point = |at: usize| is_number && matches!(to_char(narrow(text[at])), '.' | ',');
    let mut at = atom.start as usize;
    while at < text.len() {
        let (start, kind) = (at, Kind::of(text[at]));
        while at < text.len() && (at == start || Kind::of(text[at]) == kind || is_decimal_point(at))
        {
            at = grapheme_end(text, at);
        }
        if kind.is_alphanumeric() {
            push(Span::new(start, at));
        }
    }
}

/// Sorts the words from `first` on by start, longer first, and drops repeats.
fn sort_from(first: usize, words: &mut Vec<Span>) {
    words[first..].sort_by_key(|word| (word.start, Reverse(word.end)));
    let mut last = None;
    words.extract_if(first.., |word| last.replace(*word) == Some(*word)).for_each(drop);
}
