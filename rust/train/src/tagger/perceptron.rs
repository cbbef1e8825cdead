//! Trains the averaged structured perceptron that corrects a tagger's HMM.

use std::ops::Range;

use hancut_core::Result;
use hancut_core::internal::hmm::{BOUNDARY, Candidate, State, Transitions, Trellis, Viterbi};
use hancut_core::internal::tag::perceptron::{
    Features, REACH, ROW_LENGTH, Traits, WEIGHT_UNIT, weighted_transitions,
};
use hancut_core::internal::tag::{self, Tagger};

use super::tally::{END_OF_SENTENCE, Tally};
use crate::learning::{Averaged, Passes};

/// Each of this many parts of the corpus is seen through an HMM of the other parts. Otherwise no
/// word would be unknown in training, and the perceptron would trust the HMM too much.
const FOLDS: usize = 10;
/// The array of feature weights grows with the corpus up to this length.
const MOST_WEIGHTS: usize = 1 << 20;
const WEIGHTS_PER_WORD: usize = 4;
/// In training, paths that fall this far behind the best are dropped, in natural logs.
const BEAM: f32 = 8.0;

/// How to train.
#[derive(Clone, Debug)]
pub struct Options {
    /// The passes over the corpus.
    pub passes: Passes,
    /// By how much weight each right tag must win, for its sentence to need no update.
    pub margin: i16,
}

impl Default for Options {
    fn default() -> Self {
        Self { passes: Passes { epochs: 8, seed: 0 }, margin: 60 }
    }
}

/// A word with its right tag, as the HMM of one fold sees it.
struct Word {
    traits: Traits,
    candidates: Box<[Candidate]>,
    /// The candidate that has the right tag, if there is one.
    gold: Option<State>,
}

/// The corpus, as indexes of its distinct words.
#[derive(Default)]
struct Examples {
    words: Vec<Word>,
    text: Vec<u32>,
    sentences: Vec<Range<usize>>,
}

impl Examples {
    fn add_fold(&mut self, tally: &Tally, fold: Range<usize>, hmm: &Tagger) {
        let mut indexes = vec![None; tally.pairs.len()];
        for &id in &tally.text[fold] {
            if id == END_OF_SENTENCE {
                let start = self.sentences.last().map_or(0, |last| last.end);
                self.sentences.push(start..self.text.len());
                continue;
            }
            let ((word, gold), _) = &tally.pairs[id as usize];
            if tag::is_blank(word) {
                continue;
            }
            self.text.push(*indexes[id as usize].get_or_insert_with(|| {
                let candidates = hmm.candidates(word);
                let gold = tag::tag_of(&tally.tags.states[usize::from(*gold)]);
                let mut states = candidates.iter().map(|candidate| candidate.state);
                self.words.push(Word {
                    traits: Traits::new(word, &candidates),
                    gold: states.find(|&state| hmm.tag_name(state) == gold),
                    candidates: candidates.into(),
                });
                self.words.len() as u32 - 1
            }));
        }
    }
}

/// Weights, one to a row, with what it takes to average them.
struct Weights {
    current: Vec<[i16; 1]>,
    averaged: Averaged<1>,
}

impl Weights {
    fn new(stored: impl Iterator<Item = i16>) -> Self {
        let mut current: Vec<_> = stored.map(|weight| [weight]).collect();
        Self { averaged: Averaged::new(&mut current, 1.0), current }
    }

    fn change(&mut self, place: usize, by: i16, time: i64) {
        self.averaged.change(&mut self.current, place, 0, by, time);
    }

    fn finish(mut self, time: i64) -> Vec<i16> {
        self.averaged.average(&mut self.current, time);
        self.current.into_flattened()
    }
}

struct Learner<'a> {
    hmm: &'a Tagger,
    feature_weights: Weights,
    transition_weights: Weights,
    /// The HMM's, with the current weights added.
    transitions: Transitions,
    traits: Vec<Traits>,
    trellis: Trellis,
    viterbi: Viterbi,
    guess: Vec<State>,
}

/// Trains on `tally`. `hmm_without` gives the HMM of all but a range of its text. The weights of
/// `base` are the start, unless the states have changed.
pub(super) fn train(
    tally: &Tally,
    hmm_without: impl Fn(Range<usize>) -> Result<Tagger>,
    base: Option<&Tagger>,
    options: &Options,
    progress: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Tagger> {
    let (mut examples, length) = (Examples::default(), tally.text.len());
    for fold in 0..FOLDS {
        progress(0.0)?;
        let fold = length * fold / FOLDS..length * (fold + 1) / FOLDS;
        examples.add_fold(tally, fold.clone(), &hmm_without(fold)?);
    }
    let hmm = hmm_without(0..0)?;
    let states = hmm.hmm().states();
    let start = base.filter(|base| base.hmm().states() == states).and_then(Tagger::perceptron);
    let mut learner = match start {
        Some(old) => Learner::new(&hmm, &old.feature_weights, &old.transition_weights),
        None => {
            let count = (ROW_LENGTH + WEIGHTS_PER_WORD * length).min(MOST_WEIGHTS);
            Learner::new(&hmm, &vec![0; count], &vec![0; (states.len() + 1).pow(2)])
        }
    };
    let mut sentence = Vec::new();
    let time = options.passes.run(examples.sentences.len(), progress, |index, time| {
        let indexes = &examples.text[examples.sentences[index].clone()];
        sentence.clear();
        sentence.extend(indexes.iter().map(|&index| &examples.words[index as usize]));
        learner.decode(&sentence, options.margin);
        learner.correct(&sentence, time);
    })?;
    let narrow = |weight: i16| weight.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
    let features: Vec<_> = learner.feature_weights.finish(time).into_iter().map(narrow).collect();
    hmm.with_weights(&features, &learner.transition_weights.finish(time))
}

impl<'a> Learner<'a> {
    fn new(hmm: &'a Tagger, feature_weights: &[i8], transition_weights: &[i16]) -> Self {
        Self {
            hmm,
            feature_weights: Weights::new(feature_weights.iter().map(|&weight| weight.into())),
            transition_weights: Weights::new(transition_weights.iter().copied()),
            transitions: weighted_transitions(hmm.hmm(), transition_weights),
            traits: Vec::new(),
            trellis: Trellis::default(),
            viterbi: Viterbi::default(),
            guess: Vec::new(),
        }
    }

    fn features(&self, at: usize) -> Features {
        let window = self.traits[at..].first_chunk().expect("edges follow the last word");
        Features::new(window, self.feature_weights.current.len())
    }

    /// Guesses the states, with each right one handicapped by `margin`.
    fn decode(&mut self, sentence: &[&Word], margin: i16) {
        self.traits.clear();
        self.traits.extend([Traits::EDGE; REACH]);
        self.traits.extend(sentence.iter().map(|word| word.traits));
        self.traits.extend([Traits::EDGE; REACH]);
        self.trellis.clear();
        for (at, word) in sentence.iter().enumerate() {
            if let [only] = *word.candidates {
                self.trellis.push([only]);
                continue;
            }
            let features = self.features(at);
            let weights = self.feature_weights.current.as_flattened();
            self.trellis.push(word.candidates.iter().map(|&Candidate { state, score }| {
                let handicap = if word.gold == Some(state) { margin } else { 0 };
                let sum = features.sum(weights, self.hmm.tag_of_state(state));
                Candidate { state, score: score + WEIGHT_UNIT * (sum - f32::from(handicap)) }
            }));
        }
        self.guess.clear();
        self.viterbi.decode(&self.transitions, self.trellis.columns(), BEAM, &mut self.guess);
    }

    /// Moves the weights towards the right states. Where none is a candidate, the guess stands.
    fn correct(&mut self, sentence: &[&Word], time: i64) {
        let mut last = [BOUNDARY; 2];
        for at in 0..=sentence.len() {
            let guess = self.guess.get(at).copied().unwrap_or(BOUNDARY);
            let states = [sentence.get(at).and_then(|word| word.gold).unwrap_or(guess), guess];
            if states[0] != states[1] {
                for start in self.features(at).0 {
                    for (state, by) in states.into_iter().zip([1, -1]) {
                        let place = start as usize + usize::from(self.hmm.tag_of_state(state));
                        self.feature_weights.change(place, by, time);
                    }
                }
            }
            if states[0] != states[1] || last[0] != last[1] {
                for (path, by) in [(0, 1), (1, -1)] {
                    let place = self.transitions.place(last[path], states[path]);
                    self.transition_weights.change(place, by, time);
                    self.transitions.raise(place, f32::from(by) * WEIGHT_UNIT);
                }
            }
            last = states;
        }
    }
}
