//! Counts a segmented corpus in one pass, in memory that grows only with what is distinct in it.
//!
//! Each distinct word is spelled once. What its atoms emit follows from its count, so the pass
//! itself only looks words up and counts the transitions.

use hancut_core::internal::hmm::{BOUNDARY, Counts, State};
use hancut_core::internal::methods::bmes::M;
use hancut_core::internal::methods::{bmes::place, character_hmm};
use hancut_core::internal::perfect_hash::mix;
use hancut_core::internal::simd::prefetch;
use hancut_core::internal::symbol::Symbol;
use hashbrown::HashMap;

use crate::corpus::Sentence;
use crate::examples::Speller;

/// The word before a sentence's first and after its last.
pub const NO_WORD: u32 = u32::MAX;

/// One thread's counts. A word here is what a method can join, so marks split the corpus's words.
#[derive(Default)]
pub struct Tally {
    speller: Speller,
    /// A short word of one piece has one slot here, which can be fetched ahead. The first word to
    /// come, mostly the commoner, gets it.
    short: Vec<Slot>,
    /// The key and the slot of each word of the sentence.
    keys: Vec<(u128, usize)>,
    others: HashMap<String, Vec<Piece>>,
    ids: HashMap<Box<[Symbol]>, u32>,
    tags: TagTrigrams,
    /// Each pair of words in a row, by id, if pairs are wanted.
    pub bigrams: Option<HashMap<[u32; 2], u64>>,
    pub sentences: u64,
}

const SLOT_BITS: u32 = 17;

#[derive(Clone, Default)]
#[repr(align(32))]
struct Slot(u128, Piece);

#[derive(Clone, Default)]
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
        let Self { speller, short, keys, others, ids, tags, bigrams, .. } = self;
        short.resize(1 << SLOT_BITS, Slot::default());
        let (mut last, mut rest) = (NO_WORD, sentence.text().as_bytes());
        keys.clear();
        keys.extend(sentence.words().map(|word| {
            let key = pack(rest, word.len());
            rest = &rest[word.len()..];
            let slot = (mix(mix((key >> 64) as u64) ^ key as u64) >> (64 - SLOT_BITS)) as usize;
            prefetch(&short[slot]);
            (key, slot)
        }));
        let mut follow = |id| {
            if let Some(bigrams) = bigrams {
                *bigrams.entry([std::mem::replace(&mut last, id), id]).or_default() += 1;
            }
        };
        for (word, &(key, slot)) in sentence.words().zip(&*keys) {
            let slot = &mut short[slot];
            if slot.0 == EMPTY
                && key != TOO_LONG
                && !others.contains_key(word)
                && let [piece] = &spell(word, speller, ids)[..]
            {
                *slot = Slot(key, piece.clone());
            }
            let pieces = match slot.0 == key {
                true => std::slice::from_mut(&mut slot.1),
                false => others.entry_ref(word).or_insert_with(|| spell(word, speller, ids)),
            };
            for piece in pieces {
                piece.count += 1;
                tags.add_word(piece.length as usize);
                follow(piece.id);
            }
        }
        follow(NO_WORD);
        self.tags.end_sentence();
        self.sentences += 1;
    }

    /// Each word with its count, by id.
    pub fn words(&self) -> Vec<(&[Symbol], u64)> {
        let mut words = vec![(&[][..], 0); self.ids.len()];
        self.ids.iter().for_each(|(symbols, &id)| words[id as usize].0 = symbols);
        let pieces = self
            .short
            .iter()
            .filter(|slot| slot.0 != EMPTY)
            .map(|slot| &slot.1)
            .chain(self.others.values().flatten());
        pieces.for_each(|piece| words[piece.id as usize].1 += piece.count);
        words
    }

    /// The counts of the character HMM.
    pub fn character_counts(&self) -> Counts {
        self.tags.with_emissions(self.words())
    }
}

/// No word has these keys.
const EMPTY: u128 = 0;
const TOO_LONG: u128 = u128::MAX;

/// The first `length` bytes of `text` and that length, as one number.
#[inline]
fn pack(text: &[u8], length: usize) -> u128 {
    if length >= size_of::<u128>() {
        return TOO_LONG;
    }
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let bytes = u128::from_le_bytes(text.first_chunk().copied().unwrap_or_else(padded));
    bytes << (128 - 8 * length) | length as u128
}

#[cold]
fn spell(word: &str, speller: &mut Speller, ids: &mut HashMap<Box<[Symbol]>, u32>) -> Vec<Piece> {
    let piece = |symbols: &[Symbol]| {
        let next = ids.len() as u32;
        Piece {
            id: *ids.entry(symbols.into()).or_insert(next),
            length: symbols.len() as u32,
            count: 0,
        }
    };
    speller.pieces(word).map(piece).collect()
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

/// Longer words differ from this length only by more M in a row.
const LONG: usize = 4;
const LENGTH_BITS: usize = 3;
const TRIGRAMS: usize = 1 << (3 * LENGTH_BITS);

/// Counts trigrams of tags through trigrams of word lengths, which takes no loop over the atoms.
/// The boundary has length 0.
struct TagTrigrams {
    by_lengths: [u64; TRIGRAMS],
    /// The last three lengths.
    recent: usize,
    /// The atoms of long words past [`LONG`].
    middles: u64,
}

impl Default for TagTrigrams {
    fn default() -> Self {
        Self { by_lengths: [0; TRIGRAMS], recent: 0, middles: 0 }
    }
}

impl TagTrigrams {
    #[inline]
    fn add_word(&mut self, length: usize) {
        self.recent = (self.recent << LENGTH_BITS | length.min(LONG)) % TRIGRAMS;
        self.by_lengths[self.recent] += 1;
        self.middles += length.saturating_sub(LONG) as u64;
    }

    fn end_sentence(&mut self) {
        self.add_word(0);
        self.recent = 0;
    }

    fn with_emissions<'a>(&self, words: impl IntoIterator<Item = (&'a [Symbol], u64)>) -> Counts {
        let mut counts = character_hmm::new_counts();
        counts.trigrams.extend((self.middles > 0).then_some(([M as State; 3], self.middles)));
        for (lengths, &count) in self.by_lengths.iter().enumerate().filter(|&(_, &count)| count > 0)
        {
            let lengths =
                [2, 1, 0].map(|back| (lengths >> (back * LENGTH_BITS)) % (1 << LENGTH_BITS));
            let tags_of = |length: usize| {
                (0..length.max(1))
                    .map(move |at| if length == 0 { BOUNDARY } else { place(at, length) })
            };
            let tags: Vec<_> = lengths.into_iter().flat_map(tags_of).collect();
            // The trigrams that end in the last word.
            for trigram in tags.windows(3).rev().take(lengths[2].max(1)) {
                *counts.trigrams.entry([trigram[0], trigram[1], trigram[2]]).or_default() += count;
            }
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
