//! Segmented sentences as symbols with B, M, E and S tags.

use std::ops::Range;

use hancut_core::internal::atoms::Atoms;
use hancut_core::internal::methods::bmes::{B, E, M, S};
use hancut_core::internal::methods::perceptron::CONTEXT;
use hancut_core::internal::symbol::{BLANK, Symbol, stands_alone};

/// Turns words into symbols, as the text rules do.
#[derive(Default)]
pub struct Speller {
    text: Vec<u32>,
    atoms: Atoms,
}

impl Speller {
    /// The symbols of `word`.
    pub fn symbols(&mut self, word: &str) -> &[Symbol] {
        self.text.clear();
        self.text.extend(word.chars().map(u32::from));
        self.atoms.scan(&self.text);
        &self.atoms.symbols
    }

    /// The symbols of `word`, split around those that stand alone: the most that a method can join.
    pub fn pieces(&mut self, word: &str) -> impl Iterator<Item = &[Symbol]> {
        self.symbols(word).chunk_by(|&one, &next| !stands_alone(one) && !stands_alone(next))
    }
}

/// The tags of a word of `length` atoms.
pub fn tags_of(length: usize) -> impl Iterator<Item = u8> {
    (0..length).map(move |at| match (at == 0, at + 1 == length) {
        (true, true) => S as u8,
        (true, false) => B as u8,
        (false, true) => E as u8,
        (false, false) => M as u8,
    })
}

/// A corpus in memory. Its sentences lie end to end, with blanks around each.
pub struct Examples {
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) tags: Vec<u8>,
    pub(crate) sentences: Vec<Range<usize>>,
    /// How many of the sentences, from the first on, give the lexicon its counts.
    pub(crate) counted: usize,
    speller: Speller,
}

impl Default for Examples {
    fn default() -> Self {
        let (symbols, tags) = (vec![BLANK; CONTEXT], vec![S as u8; CONTEXT]);
        Self { symbols, tags, sentences: Vec::new(), counted: 0, speller: Speller::default() }
    }
}

impl Examples {
    /// Adds a sentence.
    pub fn push<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        let start = self.symbols.len();
        for word in words {
            for piece in self.speller.pieces(word) {
                self.symbols.extend_from_slice(piece);
                self.tags.extend(tags_of(piece.len()));
            }
        }
        if self.symbols.len() > start {
            self.sentences.push(start..self.symbols.len());
            self.symbols.extend([BLANK; CONTEXT]);
            self.tags.extend([S as u8; CONTEXT]);
        }
    }

    /// Adds the sentences of `more`.
    pub(crate) fn append(&mut self, more: &Self) {
        let shift = self.symbols.len();
        self.symbols.extend_from_slice(&more.symbols);
        self.tags.extend_from_slice(&more.tags);
        self.sentences.extend(more.sentences.iter().map(|old| old.start + shift..old.end + shift));
    }

    /// The words of one of the sentences.
    pub(crate) fn words(&self, sentence: &Range<usize>) -> impl Iterator<Item = &[Symbol]> {
        let mut start = sentence.start;
        let ends = sentence.clone().filter(|&at| usize::from(self.tags[at]) >= E);
        ends.map(move |last| &self.symbols[std::mem::replace(&mut start, last + 1)..=last])
    }
}
