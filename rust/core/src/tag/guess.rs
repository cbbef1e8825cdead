//! The unknown-word model: guesses a word's tag from its shape and its first and last symbols.
//!
//! It learns from the corpus's rare words, which resemble unknown ones.

use crate::Result;
use crate::hmm::{CountTable, Row, State, Tallies};
use crate::methods::characters::class;
use crate::storage::{Sections, Writer};
use crate::symbol::Symbol;

const NAME: &str = "tagger.clues";
/// How many sightings the estimate from vaguer clues is worth beside a clue's own.
const CLUE_PRIOR: f32 = 3.0;
/// The same beside the sightings of the word itself.
const WORD_PRIOR: f32 = 0.7;
/// What a word list's tag is worth, in sightings.
const LISTED: f32 = 1.5;
/// Tags that are less likely than this, against the likeliest, are not considered.
const LEAST_SHARE: f32 = 0.02;

/// A kind of clue, then its values.
type Clue = [Symbol; 3];

/// Each chain leads from a vague clue to a sharp one.
struct Clues {
    shape: [Clue; 2],
    first: [Clue; 2],
    last: [Clue; 2],
}

impl Clues {
    fn of(word: &[Symbol]) -> Self {
        let (first, last, length) = (word[0], word[word.len() - 1], word.len().min(5) as Symbol);
        let classes = (class(first) * 4 + class(last)) as Symbol;
        let repeats =
            |a: usize, b: usize| Symbol::from(word.get(b).is_some_and(|&symbol| symbol == word[a]));
        let pattern = length << 3 | repeats(0, 1) << 2 | repeats(0, 2) << 1 | repeats(1, 2);
        Self {
            shape: [[0, classes, 0], [0, classes, pattern]],
            first: [[1, first, 0], [1, first, length.min(4)]],
            last: [[2, last, 0], [2, last, length.min(4)]],
        }
    }
}

/// The clue that every rare word has.
const ANY: Clue = [3, 0, 0];

/// Memory that guessing reuses.
#[derive(Default)]
pub struct Scratch(Vec<f32>);

/// How many rare words with each clue had each tag.
#[derive(Debug)]
pub struct Guesser {
    clues: CountTable,
    /// The share of each tag among rare words.
    prior: Vec<f32>,
}

impl Guesser {
    pub fn write(writer: &mut Writer, words: &Tallies, threshold: u32) {
        let mut clues = Tallies::default();
        for (word, row) in words.iter() {
            let total: u64 = row.iter().map(|cell| cell.1).sum();
            let is_rare = total < threshold.max(2).into();
            // Marks, numbers and Latin words are few once normalised, so all of them teach.
            if !is_rare && word.iter().all(|&symbol| class(symbol) == 0) {
                continue;
            }
            let Clues { shape, first, last } = Clues::of(word);
            for &(tag, count) in row.iter().filter(|cell| cell.1 > 0 && cell.1 * 4 >= total) {
                let any = is_rare.then_some(&ANY);
                for clue in [shape, first, last].as_flattened().iter().chain(any) {
                    clues.add(clue, tag, if is_rare { 1 } else { count.min(8) });
                }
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
        let Clues { shape, first, last } = Clues::of(word);
        let places =
            [shape, first, last].map(|chain| chain.map(|clue| (self.clues.locate(&clue), clue)));
        let follow = |shares: &mut [f32], from: &[f32], chain: usize| {
            shares.copy_from_slice(from);
            for (place, clue) in places[chain] {
                refine(shares, self.clues.find(place, &clue), CLUE_PRIOR);
            }
        };
        follow(by_shape, &self.prior, 0);
        follow(by_first, by_shape, 1);
        follow(by_last, by_shape, 2);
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
    row.iter().for_each(|(tag, count)| shares[usize::from(tag)] += weight(count) * scale);
}

/// The tags worth considering, with their shares.
#[inline]
pub fn likeliest(shares: &[f32]) -> impl Iterator<Item = (State, f32)> {
    let least = shares.iter().copied().fold(0.0, f32::max) * LEAST_SHARE;
    (0..=State::MAX).zip(shares.iter().copied()).filter(move |&(_, share)| share >= least)
}
