//! The perceptron's passes: decode a sentence, and move the weights towards the right tags.

use hancut_core::Result;
use hancut_core::internal::methods::bmes::S;
use hancut_core::internal::methods::perceptron::viterbi::{self, Scores, Transitions};
use hancut_core::internal::methods::perceptron::{
    MAX_FEATURE_WORD, Row, WordRow, add, add_word, gather,
};

use super::Options;
use super::features::{Features, WordMatch};
use crate::examples::Examples;
use crate::learning::Averaged;

/// Weights are stored on the scale of this margin at most, so that those of pairs fit a byte.
/// A larger margin then means smaller steps.
const STORED_MARGIN: i16 = 25;

pub struct Weights {
    pub rows: Vec<Row>,
    /// By word feature.
    pub words: Vec<WordRow>,
    pub transitions: Transitions,
}

impl Weights {
    /// The sum of these word features.
    pub fn word_row(&self, features: &[u32]) -> WordRow {
        let rows = features.iter().map(|&feature| &self.words[feature as usize]);
        rows.fold([0; 32], |sum, row| add(sum, *row))
    }
}

/// One sentence. Its steps run from two before it to one after it.
struct Sentence<'a> {
    gold: &'a [u8],
    steps: &'a [[u32; 3]],
    matches: &'a [WordMatch],
}

struct Learner<'a> {
    weights: Weights,
    classes: &'a [Vec<u32>],
    rows: Averaged<16>,
    words: Averaged<32>,
    transitions: Averaged<4>,
    step_rows: Vec<Row>,
    scores: Vec<Scores>,
    guess: Vec<u8>,
}

/// The average of the weights after each sentence of each pass.
pub fn learn(
    mut weights: Weights,
    examples: &Examples,
    features: &Features,
    classes: &[Vec<u32>],
    options: &Options,
    progress: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Weights> {
    let scale = f64::from(options.margin.max(STORED_MARGIN)) / f64::from(STORED_MARGIN);
    let mut learner = Learner {
        rows: Averaged::new(&mut weights.rows, scale),
        words: Averaged::new(&mut weights.words, scale),
        transitions: Averaged::new(&mut weights.transitions, scale),
        weights,
        classes,
        step_rows: Vec::new(),
        scores: Vec::new(),
        guess: Vec::new(),
    };
    let time = options.passes.run(examples.sentences.len(), progress, |index, time| {
        let range = &examples.sentences[index];
        let sentence = Sentence {
            gold: &examples.tags[range.clone()],
            steps: &features.steps[range.start - 2..=range.end],
            matches: &features.matches[features.sentence_matches[index].clone()],
        };
        learner.decode(&sentence, options.margin);
        learner.correct(&sentence, time);
    })?;
    let Learner { mut weights, rows, words, transitions, .. } = learner;
    rows.average(&mut weights.rows, time);
    words.average(&mut weights.words, time);
    transitions.average(&mut weights.transitions, time);
    Ok(weights)
}

impl Learner<'_> {
    /// Guesses the tags, with each right one handicapped by `margin`.
    fn decode(&mut self, sentence: &Sentence, margin: i16) {
        let Self { weights, step_rows, scores, guess, .. } = self;
        step_rows.clear();
        step_rows.extend(sentence.steps.iter().map(|step| {
            let [shape, symbol, pair] = step.map(|row| &weights.rows[row as usize]);
            add(add(*shape, *symbol), *pair)
        }));
        scores.clear();
        scores.extend(step_rows.windows(4).map(gather));
        scores.extend([[0; 4]; MAX_FEATURE_WORD]);
        for word in sentence.matches {
            add_word::<{ 4 * MAX_FEATURE_WORD }>(
                &mut scores[word.start as usize..],
                &weights.word_row(&self.classes[word.class as usize]),
            );
        }
        for (score, &gold) in scores.iter_mut().zip(sentence.gold) {
            score[usize::from(gold)] = score[usize::from(gold)].saturating_sub(margin);
        }
        guess.resize(sentence.gold.len(), 0);
        viterbi::best_tags(&scores[..guess.len()], &weights.transitions, guess);
    }

    fn correct(&mut self, sentence: &Sentence, time: i64) {
        let Self { weights, guess, .. } = self;
        if guess == sentence.gold {
            return;
        }
        let wrong = |&at: &usize| guess[at] != sentence.gold[at];
        for (tags, by) in [(sentence.gold, 1), (&guess[..], -1)] {
            let tag = |at: usize| tags.get(at).map_or(S, |&tag| usize::from(tag));
            for at in (0..tags.len()).filter(wrong) {
                for (step, position) in sentence.steps[at..at + 4].iter().zip([3, 2, 1, 0]) {
                    for &row in step {
                        self.rows.change(
                            &mut weights.rows,
                            row as usize,
                            4 * position + tag(at),
                            by,
                            time,
                        );
                    }
                }
                self.transitions.change(
                    &mut weights.transitions,
                    tag(at.wrapping_sub(1)),
                    tag(at),
                    by,
                    time,
                );
                if at + 1 == tags.len() || !wrong(&(at + 1)) {
                    self.transitions.change(
                        &mut weights.transitions,
                        tag(at),
                        tag(at + 1),
                        by,
                        time,
                    );
                }
            }
            for word in sentence.matches {
                let start = word.start as usize;
                for at in (start..start + word.length as usize).filter(wrong) {
                    for &feature in &self.classes[word.class as usize] {
                        self.words.change(
                            &mut weights.words,
                            feature as usize,
                            4 * (at - start) + tag(at),
                            by,
                            time,
                        );
                    }
                }
            }
        }
    }
}
