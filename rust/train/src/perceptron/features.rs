//! Looks up the features of every sentence once, ahead of the passes.

use std::ops::Range;

use hancut_core::internal::lexicon::{Lexicon, LexiconBuilder};
use hancut_core::internal::methods::perceptron::{MAX_FEATURE_WORD, SHAPE_COUNT, shape};
use hancut_core::internal::symbol::Symbol;
use hancut_core::{Model, Result};
use hashbrown::HashSet;

use super::alphabet::Alphabet;
use super::vocabulary::Vocabulary;
use crate::examples::Examples;

/// Each of this many parts of the corpus sees only the counts of the other parts. Otherwise every
/// word would be known in training, and the model would trust the lexicon too much on new text.
const FOLDS: usize = 10;

/// A word of the vocabulary in a sentence.
#[derive(Clone, Copy)]
pub struct WordMatch {
    /// From the sentence's start.
    pub start: u32,
    pub length: u32,
    pub class: u32,
}

/// Rows of weights are numbered: shapes first, then symbols, then pairs.
pub struct Features {
    /// Numbers the pairs.
    pub lexicon: Lexicon,
    pub pairs: Vec<[Symbol; 2]>,
    pub first_pair_row: usize,
    /// For each symbol of the examples, the rows of the step there.
    pub steps: Vec<[u32; 3]>,
    pub matches: Vec<WordMatch>,
    /// For each sentence, its matches.
    pub sentence_matches: Vec<Range<usize>>,
}

impl Features {
    pub fn new(
        examples: &Examples,
        alphabet: &Alphabet,
        vocabulary: &mut Vocabulary,
        base: Option<&Model>,
        progress: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let in_corpus = examples.symbols.windows(2);
        let in_words = vocabulary.words.iter().filter_map(|word| word.symbols.get(..2));
        let mut pairs: HashSet<_> =
            in_corpus.chain(in_words).map(|pair| [pair[0], pair[1]]).collect();
        pairs.extend(
            base.iter().flat_map(|base| base.lexicon().weighted_pairs()).map(|(pair, _)| pair),
        );
        let mut builder = LexiconBuilder::default();
        pairs.iter().for_each(|&pair| builder.weigh_pair(pair, [0; 16]));
        // A word's count here is its place in the vocabulary, from 1.
        (1..).zip(&vocabulary.words).for_each(|(place, word)| builder.add(&word.symbols, place));

        let mut features = Self {
            lexicon: builder.build()?,
            pairs: pairs.into_iter().collect(),
            first_pair_row: SHAPE_COUNT + alphabet.rows.len(),
            steps: Vec::new(),
            matches: Vec::new(),
            sentence_matches: Vec::new(),
        };
        let row = |symbol: Symbol| usize::from(alphabet.index[usize::from(symbol)]);
        let steps = examples.symbols.windows(3).map(|around| {
            let around = [around[0], around[1], around[2]];
            let shape = shape(around, around.map(|symbol| alphabet.classes[row(symbol)]));
            [shape, SHAPE_COUNT + row(around[1]), features.pair_row([around[1], around[2]])]
                .map(|row| row as u32)
        });
        features.steps = std::iter::once([0; 3]).chain(steps).collect();
        let (counted, uncounted) = examples.sentences.split_at(examples.counted);
        for fold in counted.chunks(counted.len().div_ceil(FOLDS)) {
            progress(0.0)?;
            features.match_words(examples, fold, fold, vocabulary);
        }
        features.match_words(examples, uncounted, &[], vocabulary);
        Ok(features)
    }

    pub fn pair_row(&self, [first, second]: [Symbol; 2]) -> usize {
        let node = self.lexicon.pair_node(first, second).expect("every pair has been given a node");
        self.first_pair_row + node as usize
    }

    /// Finds the words in `sentences`, as if the sentences of `fold` had not been counted.
    fn match_words(
        &mut self,
        examples: &Examples,
        sentences: &[Range<usize>],
        fold: &[Range<usize>],
        vocabulary: &mut Vocabulary,
    ) {
        let mut held_out = vec![0; vocabulary.words.len() + 1];
        for word in fold.iter().flat_map(|sentence| examples.words(sentence)) {
            held_out[self.lexicon.count(word) as usize] += 1;
        }
        let mut classes = vec![None; held_out.len()];
        for sentence in sentences {
            let (first, symbols) = (self.matches.len(), &examples.symbols[sentence.clone()]);
            for start in 0..symbols.len() {
                let window = &symbols[start..symbols.len().min(start + MAX_FEATURE_WORD)];
                self.lexicon.for_each_prefix(window, |word| {
                    let place = word.count as usize;
                    let class = *classes[place]
                        .get_or_insert_with(|| vocabulary.class(place - 1, held_out[place]));
                    if class != 0 {
                        self.matches.push(WordMatch {
                            start: start as u32,
                            length: word.length as u32,
                            class,
                        });
                    }
                });
            }
            self.sentence_matches.push(first..self.matches.len());
        }
    }
}
