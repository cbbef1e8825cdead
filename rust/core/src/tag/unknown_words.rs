//! The unknown-word model: guesses a word's tag from its shape and its first and last symbols.
//!
//! Each distinct word of the corpus teaches once, so the rare ones, which resemble unknown words
//! and are the most, weigh the most.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::Result;
use crate::hmm::{CountTable, Row, State, Tallies};
use crate::methods::character_hmm::class;
use crate::storage::{Sections, Writer};
use crate::text::symbol::Symbol;

const NAME: &str = "tagger.clues";
/// How many sightings the estimate from vaguer clues is worth beside a clue's own.
const CLUE_PRIOR: f32 = 4.0;
/// The same beside the sightings of the word itself.
const WORD_PRIOR: f32 = 0.7;
/// What a word list's tag is worth, in sightings.
const LISTED: f32 = 1.5;
/// Tags that are less likely than this, against the likeliest, are not considered.
const LEAST_SHARE: f32 = 0.04;
/// Where a word may take any tag, only those that are less likely than this are left out.
const LEAST_SHARE_OF_ANY: f32 = 1e-4;
/// Bounds the work for one word, however large the tag set.
const MOST_TAGS: usize = 48;

/// How many patterns of length and repetition there are, and how many with the ends' classes.
const PATTERNS: Symbol = 6 << 3;
const SHAPES: usize = 16 * PATTERNS as usize;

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

/// A word's clues, and where those of its two ends are stored.
pub struct Clues {
    clues: [Clue; 4],
    ends: [usize; 2],
}

/// Memory that guessing reuses.
#[derive(Default)]
pub struct Scratch {
    shares: Vec<f32>,
    likeliest: Vec<(State, f32)>,
}

impl Scratch {
    /// The tags of the last guess that are worth considering, with their shares, likeliest first.
    #[inline]
    pub fn likeliest(&mut self, any_tag: bool) -> &[(State, f32)] {
        // Positive floats are ordered as their bits are, which vectorises.
        let top = self.shares.iter().map(|share| share.to_bits()).max().unwrap_or(0);
        let top = f32::from_bits(top);
        let least = if any_tag {
            LEAST_SHARE_OF_ANY
        } else {
            (top * LEAST_SHARE).max(1.0 / MOST_TAGS as f32)
        }
        .min(top);
        let shares = (0..=State::MAX).zip(self.shares.iter().copied());
        self.likeliest.clear();
        self.likeliest.extend(shares.filter(|&(_, share)| share >= least));
        self.likeliest.sort_by_key(|&(_, share)| Reverse(share.to_bits()));
        &self.likeliest[..self.likeliest.len().min(MOST_TAGS)]
    }
}

/// How many words with each clue had each tag.
#[derive(Debug)]
pub struct Guesser {
    clues: CountTable,
    /// The share of each tag among distinct words.
    prior: Vec<f32>,
    /// The same among the words of each shape, found on first use.
    shapes: Vec<OnceLock<Vec<f32>>>,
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
        Ok(Self {
            clues,
            prior,
            shapes: std::iter::repeat_with(OnceLock::new).take(SHAPES).collect(),
        })
    }

    /// Starts to fetch the clues of a word that is not empty.
    #[inline]
    pub fn locate(&self, word: &[Symbol]) -> Clues {
        let clues = clues_of(word);
        Clues { clues, ends: [self.clues.locate(&clues[2]), self.clues.locate(&clues[3])] }
    }

    /// Goes on fetching them.
    #[inline]
    pub fn fetch(&self, word: &Clues) {
        word.ends.iter().for_each(|&bucket| self.clues.fetch(bucket));
    }

    /// The probability of each tag for a word. `sightings` are its own few.
    pub fn guess<'a>(&self, word: &Clues, sightings: Row, scratch: &'a mut Scratch) -> &'a [f32] {
        let [classes, shape, first, last] = &word.clues;
        let by_shape = self.shapes[usize::from(shape[1] * PATTERNS + shape[2])].get_or_init(|| {
            let mut shares = self.prior.clone();
            [classes, shape]
                .into_iter()
                .for_each(|clue| refine(&mut shares, self.clues.get(clue), 1.0));
            shares
        });
        let shares = &mut scratch.shares;
        shares.clone_from(by_shape);
        // Naive Bayes: given the tag and the shape, the two ends are taken to be independent.
        for (place, clue) in word.ends.into_iter().zip([first, last]) {
            for (tag, count) in self.clues.find(place, clue).iter() {
                let tag = usize::from(tag);
                shares[tag] *= 1.0 + count as f32 / (CLUE_PRIOR * by_shape[tag]).max(1e-9);
            }
        }
        let scale = 1.0 / shares.iter().sum::<f32>();
        shares.iter_mut().for_each(|share| *share *= scale);
        refine(shares, sightings, WORD_PRIOR);
        shares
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
