//! Counts a segmented corpus in one pass, in memory that grows only with what is distinct in it.
//!
//! Each distinct word is spelled once. What its atoms emit follows from its count, so the pass
//! itself only looks words up and counts the transitions.

use hancut_core::hmm::{BOUNDARY, Counts, State};
use hancut_core::methods::characters::{self, place};
use hancut_core::symbol::Symbol;
use hashbrown::HashMap;

use crate::corpus::Sentence;
use crate::examples::Speller;

/// The word before a sentence's first and after its last.
pub const NO_WORD: u32 = u32::MAX;

/// One thread's counts. A word here is what a method can join, so marks split the corpus's words.
#[derive(Default)]
pub struct Tally {
    speller: Speller,
    /// For each word as the corpus has it, the range of `pieces` that it is made of.
    spellings: HashMap<Box<str>, (u32, u32)>,
    pieces: Vec<Piece>,
    ids: HashMap<Box<[Symbol]>, u32>,
    tags: TagTrigrams,
    /// Each pair of words in a row, by id, if pairs are wanted.
    pub bigrams: Option<HashMap<[u32; 2], u64>>,
    pub sentences: u64,
}

struct Piece {
    id: u32,
    length: u32,
    count: u64,
}

impl Tally {
    pub fn new(with_bigrams: bool) -> Self {
        Self { bigrams: with_bigrams.then(HashMap::new), ..Self::default() }
    }

    pub fn add(&mut self, sentence: &Sentence) {
        let mut last = NO_WORD;
        for word in sentence.words() {
            let (start, end) =
                self.spellings.get(word).copied().unwrap_or_else(|| self.spell(word));
            for piece in &mut self.pieces[start as usize..end as usize] {
                piece.count += 1;
                self.tags.add_word(piece.length as usize);
                if let Some(bigrams) = &mut self.bigrams {
                    *bigrams
                        .entry([std::mem::replace(&mut last, piece.id), piece.id])
                        .or_default() += 1;
                }
            }
        }
        if let Some(bigrams) = &mut self.bigrams {
            *bigrams.entry([last, NO_WORD]).or_default() += 1;
        }
        self.tags.end_sentence();
        self.sentences += 1;
    }

    #[cold]
    fn spell(&mut self, word: &str) -> (u32, u32) {
        let start = self.pieces.len() as u32;
        for symbols in self.speller.pieces(word) {
            let next = self.ids.len() as u32;
            let id = *self.ids.entry(symbols.into()).or_insert(next);
            self.pieces.push(Piece { id, length: symbols.len() as u32, count: 0 });
        }
        *self.spellings.entry(word.into()).or_insert((start, self.pieces.len() as u32))
    }

    /// Each word with its count, by id.
    pub fn words(&self) -> Vec<(&[Symbol], u64)> {
        let mut words = vec![(&[][..], 0); self.ids.len()];
        self.ids.iter().for_each(|(symbols, &id)| words[id as usize].0 = symbols);
        self.pieces.iter().for_each(|piece| words[piece.id as usize].1 += piece.count);
        words
    }

    /// The counts of the character HMM.
    pub fn character_counts(&self) -> Counts {
        self.tags.with_emissions(self.words())
    }
}

/// The counts of a character HMM for which each of `words` is a sentence, seen once.
pub fn spelling_counts<'a>(words: impl Iterator<Item = &'a [Symbol]> + Clone) -> Counts {
    let mut tags = TagTrigrams::default();
    for word in words.clone() {
        tags.add_word(word.len());
        tags.end_sentence();
    }
    tags.with_emissions(words.map(|word| (word, 1)))
}

/// Three bits hold B, M, E or S, or the low bits of the boundary.
const TAG_BITS: usize = 3;
const TAG_MASK: usize = (1 << TAG_BITS) - 1;
const TRIGRAMS: usize = 1 << (3 * TAG_BITS);

struct TagTrigrams {
    counts: [u64; TRIGRAMS],
    /// The last three tags.
    recent: usize,
}

impl Default for TagTrigrams {
    fn default() -> Self {
        Self { counts: [0; TRIGRAMS], recent: TRIGRAMS - 1 }
    }
}

impl TagTrigrams {
    #[inline]
    fn add(&mut self, tag: State) {
        self.recent = (self.recent << TAG_BITS | usize::from(tag) & TAG_MASK) % TRIGRAMS;
        self.counts[self.recent] += 1;
    }

    #[inline]
    fn add_word(&mut self, length: usize) {
        (0..length).for_each(|at| self.add(place(at, length)));
    }

    fn end_sentence(&mut self) {
        self.add(BOUNDARY);
        self.recent = TRIGRAMS - 1;
    }

    fn with_emissions<'a>(&self, words: impl IntoIterator<Item = (&'a [Symbol], u64)>) -> Counts {
        let mut counts = characters::new_counts();
        for (tags, &count) in self.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let tag = |back: usize| match tags >> (back * TAG_BITS) & TAG_MASK {
                TAG_MASK => BOUNDARY,
                tag => tag as State,
            };
            counts.trigrams.insert([2, 1, 0].map(tag), count);
        }
        let mut emissions: HashMap<_, u64> = HashMap::new();
        for (word, count) in words {
            for (at, &symbol) in word.iter().enumerate() {
                *emissions.entry((symbol, place(at, word.len()))).or_default() += count;
            }
        }
        emissions
            .into_iter()
            .for_each(|((symbol, tag), count)| counts.emissions.add(&[symbol], tag, count));
        counts
    }
}
