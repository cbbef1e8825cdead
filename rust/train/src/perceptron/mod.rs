//! Trains the averaged structured perceptron.
//!
//! The vocabulary is gathered, each sentence's features are looked up once, the learner makes its
//! passes, and the averaged weights are laid out for the decoder.

mod alphabet;
mod features;
mod learner;
mod vocabulary;

use hancut_core::internal::lexicon::LexiconBuilder;
use hancut_core::internal::methods::perceptron::{Row, SHAPE_COUNT, Trained, WordRow};
use hancut_core::internal::sections::Writer;
use hancut_core::{Error, Model, Result};
use hashbrown::HashMap;

use crate::examples::Examples;
use crate::learning::Passes;
use crate::word_list::WordList;
use alphabet::Alphabet;
use features::Features;
use learner::Weights;
use vocabulary::{Vocabulary, WordFeature};

/// Rounding weights by up to this much makes no measurable difference to the cut.
const MOST_ROUNDING: u8 = 2;

/// How to train.
#[derive(Clone, Debug)]
pub struct Options {
    /// The passes over the corpus.
    pub passes: Passes,
    /// By how much each right tag must win for its sentence to pass without an update.
    pub margin: i16,
    /// A word that is in no list joins the lexicon if the corpus has it this often.
    pub min_count: u32,
    /// Pairs that begin no word are dropped unless one of their weights is larger than this.
    /// Above 0, the weights of pairs and words are rounded too, by as much but at most by 2.
    pub prune: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self { passes: Passes { epochs: 10, seed: 0 }, margin: 30, min_count: 1, prune: 0 }
    }
}

/// Trains on `examples`, going on from `base` if given, and writes the `lexicon.` and
/// `perceptron.` sections. The words of `own_lists` get weights but no counts. `progress` hears the
/// share done, and its error stops the training.
pub fn train(
    examples: &Examples,
    lists: &[WordList],
    own_lists: &[WordList],
    base: Option<&Model>,
    options: &Options,
    progress: &mut dyn FnMut(f64) -> Result<()>,
    writer: &mut Writer,
) -> Result<()> {
    if examples.counted == 0 {
        return Err(Error::Corpus("the corpus has no sentences".to_owned()));
    }
    if base.is_some_and(|base| base.perceptron().is_none()) {
        return Err(Error::Model("the model to go on from has no perceptron".to_owned()));
    }
    let alphabet = Alphabet::new(examples, base.and_then(Model::perceptron));
    let mut vocabulary =
        Vocabulary::new(examples, lists, own_lists, base.map(Model::lexicon), options.min_count);
    progress(0.0)?;
    let features = Features::new(examples, &alphabet, &mut vocabulary, base, progress)?;
    let classes: Vec<_> =
        (0..vocabulary.words.len()).map(|word| vocabulary.class(word, 0)).collect();
    let start = starting_weights(&alphabet, &features, &vocabulary, base);
    let weights =
        learner::learn(start, examples, &features, &vocabulary.classes, options, progress)?;
    let mut lexicon = LexiconBuilder::default();
    examples.symbols.windows(2).for_each(|pair| lexicon.use_pair([pair[0], pair[1]]));
    lay_out(&mut lexicon, &weights, alphabet, &features, &vocabulary, &classes, options)?
        .write(writer);
    lexicon.write(writer)
}

fn widen(weights: [i8; 16]) -> Row {
    weights.map(i16::from)
}

/// Only the differences between a position's four weights matter, so large ones are centred first.
fn narrow(mut row: Row) -> [i8; 16] {
    for weights in row.as_chunks_mut::<4>().0 {
        if weights.iter().any(|&weight| i8::try_from(weight).is_err()) {
            let (least, most) =
                weights.iter().fold((i16::MAX, i16::MIN), |(least, most), &weight| {
                    (least.min(weight), most.max(weight))
                });
            *weights = weights.map(|weight| weight - least.midpoint(most));
        }
    }
    row.map(|weight| weight.clamp(i8::MIN.into(), i8::MAX.into()) as i8)
}

/// Each weight, rounded to the nearest multiple of `2 * by + 1`. Coarse weights compress better,
/// and more words share a row.
fn rounded<const N: usize>(weights: [i16; N], by: i16) -> [i16; N] {
    let step = 2 * by + 1;
    weights.map(|weight| weight.saturating_add(by).div_euclid(step).saturating_mul(step))
}

/// Zeros, or the weights of `base`.
fn starting_weights(
    alphabet: &Alphabet,
    features: &Features,
    vocabulary: &Vocabulary,
    base: Option<&Model>,
) -> Weights {
    let mut weights = Weights {
        rows: vec![[0; 16]; features.first_pair_row + features.lexicon.node_count()],
        words: vec![[0; 32]; vocabulary.features.len()],
        transitions: Default::default(),
    };
    weights.rows[SHAPE_COUNT..features.first_pair_row].copy_from_slice(&alphabet.rows);
    let Some((lexicon, old)) = base.and_then(|base| Some((base.lexicon(), base.perceptron()?)))
    else {
        return weights;
    };
    weights.transitions = old.transitions;
    weights.rows.iter_mut().zip(&*old.shapes).for_each(|(row, &old)| *row = widen(old));
    for (pair, old) in lexicon.weighted_pairs() {
        weights.rows[features.pair_row(pair)] = widen(old);
    }
    for (feature, &id) in &vocabulary.features {
        if let WordFeature::BaseClass(class) = *feature {
            weights.words[id as usize] =
                old.words.get(usize::from(class)).copied().unwrap_or_default();
        }
    }
    weights
}

/// Sums each word's features into one row. For a word of two symbols that goes into its pair.
fn lay_out(
    lexicon: &mut LexiconBuilder,
    weights: &Weights,
    alphabet: Alphabet,
    features: &Features,
    vocabulary: &Vocabulary,
    classes: &[u32],
    options: &Options,
) -> Result<Trained> {
    let (mut rows, rounding) = (weights.rows.clone(), options.prune.min(MOST_ROUNDING).into());
    let mut word_rows: Vec<WordRow> = vec![[0; 32]];
    let mut row_ids: HashMap<WordRow, usize> = HashMap::from([([0; 32], 0)]);
    let mut begins_word = vec![false; rows.len()];
    for (word, &class) in vocabulary.words.iter().zip(classes) {
        let sum = weights.word_row(&vocabulary.classes[class as usize]);
        let mut id = 0;
        if let [first, second, ref rest @ ..] = *word.symbols {
            let pair = features.pair_row([first, second]);
            begins_word[pair] = true;
            if rest.is_empty() {
                rows[pair][4..12].iter_mut().zip(sum).for_each(|(weight, more)| *weight += more);
            } else {
                let sum = rounded(sum, rounding);
                id = *row_ids.entry(sum).or_insert_with(|| {
                    word_rows.push(sum);
                    word_rows.len() - 1
                });
            }
        }
        let id = u16::try_from(id).map_err(|_| {
            Error::Limit(
                "the word lists have too many tags to tell apart; use coarser ones".to_owned(),
            )
        })?;
        lexicon.add_with_class(&word.symbols, word.count, id);
    }
    for &pair in &features.pairs {
        let row = features.pair_row(pair);
        if begins_word[row]
            || rows[row].iter().any(|weight| weight.unsigned_abs() > u16::from(options.prune))
        {
            lexicon.weigh_pair(pair, narrow(rounded(rows[row], rounding)));
        }
    }
    Ok(Trained {
        index: alphabet.index,
        classes: alphabet.classes,
        symbols: rows[SHAPE_COUNT..features.first_pair_row].to_vec(),
        shapes: rows[..SHAPE_COUNT].iter().copied().map(narrow).collect(),
        words: word_rows,
        transitions: weights.transitions,
    })
}
