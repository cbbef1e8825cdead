//! The unknown-word model: guesses a word's tag from its shape and its first and last symbols.
//!
//! Each distinct word of the corpus teaches once, so the rare ones, which resemble unknown words
//! and are the most, weigh the most.

use crate::Result;
use crate::hmm::{CountTable, Row, State, Tallies};
use crate::methods::characters::class;
use crate::storage::{Sections, Writer};
use crate::symbol::Symbol;

const NAME: &str = "tagger.clues";
/// How many sightings the estimate from vaguer clues is worth beside a clue's own.
const CLUE_PRIOR: f32 = 4.0;
/// The same beside the sightings of the word itself.
const WORD_PRIOR: f32 = 0.7;
/// What a word list's tag is worth, in sightings.
const LISTED: f32 = 1.5;
/// Tags that are less likely than this, against the likeliest, are not considered.
const LEAST_SHARE: f32 = 0.02;

/// A kind of clue, then its values.
type Clue = [Symbol; 3];

/// The clue that every word has.
const ANY: Clue = [0, 0, 0];

/// A word's classes, its shape, and its first and its last symbol, each with its length.
fn clues_of(word: &[Symbol]) -> [Clue; 4] {
    let (first, last, length) = (word[0], word[word.len() - 1], word.len().min(5) as Symbol);
    let classes = (class(first) * 4 + class(last)) as Symbol;
    let repeats = |a: usize, b: usize| Symbol::from(word.get(b) == word.get(a) && b < word.len());
    let pattern = length << 3 | repeats(0, 1) << 2 | repeats(0, 2) << 1 | repeats(1, 2);
    [[1, classes, 0], [2, classes, pattern], [3, first, length.min(4)], [4, last, length.min(4)]]
}

/// Memory that guessing reuses.
#[derive(Default)]
pub struct Scratch(Vec<f32>);

/// How many words with each clue had each tag.
#[derive(Debug)]
pub struct Guesser {
    clues: CountTable,
    /// The share of each tag among distinct words.
    prior: Vec<f32>,
}

impl Guesser {
    /// Learns from the states below `tags`: the others belong to single words.
    pub fn write(writer: &mut Writer, words: &Tallies, tags: usize) {
        let mut clues = Tallies::default();
        for (word, row) in words.iter() {
            let total: u64 = row.iter().map(|cell| cell.1).sum();
            let usual = row.iter().filter(|&&(tag, count)| {
                count > 0 && count * 4 >= total && usize::from(tag) < tags
            });
            for &(tag, _) in usual {
                clues_of(word).iter().chain([&ANY]).for_each(|clue| clues.add(clue, tag, 1));
            }
        }
        clues.write(writer, NAME);
    }

    pub fn load(sections: &Sections, tags: usize) -> Result<Self> {
        let clues = CountTable::load(sections, NAME, tags)?;
        let mut prior = vec![1.0 / tags as f32; tags];
        refine(&mut prior, clues.get(&ANY), CLUE_PRIOR);
        Ok(Self { clues, prior })
    }

    /// The probability of each tag for a word that is not empty. `sightings` are its own few.
    pub fn guess<'a>(
        &self,
        word: &[Symbol],
        sightings: Row,
        scratch: &'a mut Scratch,
    ) -> &'a [f32] {
        let tags = self.prior.len();
        scratch.0.resize(3 * tags, 0.0);
        let (by_shape, rest) = scratch.0.split_at_mut(tags);
        let (by_first, by_last) = rest.split_at_mut(tags);
        let places = clues_of(word).map(|clue| (self.clues.locate(&clue), clue));
        let [classes, shape, first, last] =
            places.map(|(place, clue)| self.clues.find(place, &clue));
        by_shape.copy_from_slice(&self.prior);
        refine(by_shape, classes, 1.0);
        refine(by_shape, shape, 1.0);
        for (shares, row) in [(&mut *by_first, first), (&mut *by_last, last)] {
            shares.copy_from_slice(by_shape);
            refine(shares, row, CLUE_PRIOR);
        }
        // Naive Bayes: given the tag and the shape, the two ends are taken to be independent.
        for ((share, first), last) in by_shape.iter_mut().zip(&*by_first).zip(&*by_last) {
            *share = (first / *share * last).max(f32::MIN_POSITIVE);
        }
        let scale = 1.0 / by_shape.iter().sum::<f32>();
        by_shape.iter_mut().for_each(|share| *share *= scale);
        refine(by_shape, sightings, WORD_PRIOR);
        by_shape
    }
}

/// Moves `shares` towards the counts of `row`, beside which they are worth `prior` sightings.
#[inline]
fn refine(shares: &mut [f32], row: Row, prior: f32) {
    let weight = |count: u32| if count == 0 { LISTED } else { count as f32 };
    let scale = 1.0 / (prior + row.iter().map(|(_, count)| weight(count)).sum::<f32>());
    shares.iter_mut().for_each(|share| *share *= prior * scale);
    for (tag, count) in row.iter() {
        if let Some(share) = shares.get_mut(usize::from(tag)) {
            *share += weight(count) * scale;
        }
    }
}

/// The tags worth considering, with their shares.
#[inline]
pub fn likeliest(shares: &[f32]) -> impl Iterator<Item = (State, f32)> {
    let least = shares.iter().copied().fold(0.0, f32::max) * LEAST_SHARE;
    (0..=State::MAX).zip(shares.iter().copied()).filter(move |&(_, share)| share >= least)
}
