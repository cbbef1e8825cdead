//! The weights of a perceptron tagger, which correct the scores of its HMM.
//!
//! The HMM offers each word a few tags. Features of the words around it add to the score of each,
//! and learned weights add to the transitions. A feature is not stored: its hash is the place in
//! one array where its weights start, one for each tag. Training makes up for the overlaps.

use std::sync::OnceLock;

use super::known_words;
use crate::Result;
use crate::hmm::{BOUNDARY, Candidate, Hmm, State, Transitions};
use crate::storage::perfect_hash::mix;
use crate::storage::{Array, Sections, Writer, damaged};
use crate::text::symbol::{NONE, Symbol};

/// The perceptron's sections start with this.
pub const NAME: &str = "tagger.perceptron";
const FEATURE_WEIGHTS: &str = "tagger.perceptron.features";
const TRANSITION_WEIGHTS: &str = "tagger.perceptron.transitions";

/// What a weight of 1 is worth in natural logs, the scale of the HMM's scores.
pub const WEIGHT_UNIT: f32 = 1.0 / 16.0;
/// How many words on each side bear on a word's tag.
pub const REACH: usize = 2;
/// A feature has room for the weight of every possible tag.
pub const ROW_LENGTH: usize = 1 << State::BITS;
const FEATURE_COUNT: usize = 21;

/// What the features say about one word.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// A hash of the word.
    word: u32,
    first: Symbol,
    last: Symbol,
    length: u8,
    /// Its likeliest state and the next, without regard to context.
    states: [State; 2],
}

impl Traits {
    /// What lies before and after a sentence.
    pub const EDGE: Self =
        Self { word: 0, first: NONE, last: NONE, length: 0, states: [BOUNDARY; 2] };

    /// The traits of a word that is not blank. Its `candidates` start with the likeliest.
    #[inline]
    pub fn new(word: &[Symbol], candidates: &[Candidate]) -> Self {
        let state = |rank: usize| candidates.get(rank).map_or(BOUNDARY, |found| found.state);
        let ending = &word[word.len().saturating_sub(4)..];
        Self {
            word: (mix(known_words::key(ending)) >> 32) as u32,
            first: word[0],
            last: word[word.len() - 1],
            length: word.len().min(5) as u8,
            states: [state(0), state(1)],
        }
    }
}

/// Where the weights of each feature of a word start.
#[derive(Clone, Copy)]
pub struct Features(pub [u32; FEATURE_COUNT]);

impl Features {
    /// The features of the word in the middle of `window`, for an array of `weight_count` weights.
    /// Stored taggers depend on them and on their order.
    #[inline]
    pub fn new(window: &[Traits; 2 * REACH + 1], weight_count: usize) -> Self {
        let [far_left, left, own, right, far_right] = window;
        let usual = |word: &Traits| u32::from(word.states[0]);
        let class = |word: &Traits| u32::from(u16::from_le_bytes(word.states));
        let start = |word: &Traits| u32::from(word.first) << 8 | u32::from(word.length);
        let end = |word: &Traits| u32::from(word.last) << 8 | u32::from(word.length);
        let features: [(u32, u32); FEATURE_COUNT] = [
            (own.word, 0),
            (left.word, 0),
            (right.word, 0),
            (far_left.word, 0),
            (far_right.word, 0),
            (own.word, left.word),
            (own.word, right.word),
            (own.word, usual(left)),
            (own.word, usual(right)),
            (class(own), left.word),
            (class(own), right.word),
            (class(own), class(left)),
            (class(own), class(right)),
            (usual(own), usual(left) << 8 | usual(right)),
            (usual(own), usual(left) << 8 | usual(far_left)),
            (usual(own), usual(right) << 8 | usual(far_right)),
            (start(own), 0),
            (end(own), 0),
            (end(left), 0),
            (end(right), 0),
            (class(own), own.length.into()),
        ];
        let starts = (weight_count - ROW_LENGTH) as u64;
        Self(std::array::from_fn(|kind| {
            let (one, other) = features[kind];
            let hash = mix((u64::from(one) << 32 | u64::from(other)) ^ mix(kind as u64));
            (((hash >> 32) * starts) >> 32) as u32
        }))
    }

    /// The sum of the features' weights for `tag`.
    #[inline]
    pub fn sum<W: Copy + Into<i32>>(&self, weights: &[W], tag: State) -> f32 {
        let weight = |&start: &u32| weights[start as usize + usize::from(tag)].into();
        self.0.iter().map(weight).sum::<i32>() as f32
    }
}

/// Stored weights.
#[derive(Debug)]
pub struct Perceptron {
    /// See [`Features`].
    pub feature_weights: Array<i8>,
    /// For each pair of states, at its [`Transitions::place`].
    pub transition_weights: Array<i16>,
    transitions: OnceLock<Transitions>,
}

impl Perceptron {
    /// Writes the sections.
    pub fn write(writer: &mut Writer, feature_weights: &[i8], transition_weights: &[i16]) {
        writer.put(FEATURE_WEIGHTS, feature_weights);
        writer.put(TRANSITION_WEIGHTS, transition_weights);
    }

    /// Reads the weights that go with `hmm`, if there are any.
    pub fn load(sections: &Sections, hmm: &Hmm) -> Result<Option<Self>> {
        if !sections.has(FEATURE_WEIGHTS) {
            return Ok(None);
        }
        let feature_weights: Array<i8> = sections.array(FEATURE_WEIGHTS)?;
        if feature_weights.len() < ROW_LENGTH {
            return Err(damaged("the tagger has too few weights"));
        }
        let pairs = (hmm.states().len() + 1).pow(2);
        let transition_weights = sections.array_of(TRANSITION_WEIGHTS, pairs)?;
        Ok(Some(Self { feature_weights, transition_weights, transitions: OnceLock::new() }))
    }

    /// The transitions of `hmm`, corrected.
    #[inline]
    pub fn transitions(&self, hmm: &Hmm) -> &Transitions {
        self.transitions.get_or_init(|| weighted_transitions(hmm, &self.transition_weights))
    }
}

/// The transitions of `hmm` with a weight added to each pair of states.
pub fn weighted_transitions(hmm: &Hmm, weights: &[i16]) -> Transitions {
    let mut transitions = hmm.transitions().clone();
    for (place, &weight) in weights.iter().enumerate() {
        transitions.raise(place, f32::from(weight) * WEIGHT_UNIT);
    }
    transitions
}
