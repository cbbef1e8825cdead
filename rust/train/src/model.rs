//! Trains a segmentation model. Whatever its method, it gets the tables of all that cost no more.

use std::collections::BTreeMap;

use hancut_core::internal::hmm::lattice::EDGE;
use hancut_core::internal::hmm::{Counts, Settings, saturate};
use hancut_core::internal::lexicon::{Lexicon, LexiconBuilder, Node};
use hancut_core::internal::methods::word_graph::bigram_counts::{BigramCounts, UNKNOWN};
use hancut_core::internal::methods::{bmes, character_hmm};
use hancut_core::internal::model::{CHARACTERS, SPELLING};
use hancut_core::internal::sections::Writer;
use hancut_core::internal::symbol::Symbol;
use hancut_core::{Error, Method, Model, Result};
use hashbrown::HashMap;

use crate::corpus::Corpus;
use crate::examples::Examples;
use crate::tally::{NO_WORD, Tally, spelling_counts};
use crate::word_list::WordList;
use crate::{Progress, Stage, perceptron};

/// Words seen at most this often teach the hybrid method how unknown words are spelled.
const RARE: u64 = 3;
/// In a tiny corpus most words are new, but that says little about other text.
const MOST_UNKNOWN: f64 = 0.05;

/// How to train.
#[derive(Clone, Debug)]
pub struct Options {
    /// The method that the model will use by default.
    pub method: Method,
    /// For the character HMM.
    pub hmm: Settings,
    /// For the perceptron. Its `min_count` holds for every method's lexicon.
    pub perceptron: perceptron::Options,
    /// Word bigrams that are seen fewer times are left out.
    pub min_bigram_count: u64,
    /// How many threads count.
    pub threads: usize,
}

/// What the perceptron alone learns from. It adds no word and no count to the lexicon, so made-up
/// text and rough lists leave the other methods as they are.
#[derive(Default)]
pub struct PerceptronData {
    /// More sentences.
    pub corpus: Option<Corpus>,
    /// More word lists.
    pub lists: Vec<WordList>,
}

type Vocabulary<'a> = HashMap<&'a [Symbol], u64>;

/// Trains on a corpus, word lists or both, and adds to what `base` knows.
pub fn train(
    corpus: Option<Corpus>,
    lists: &[WordList],
    own: PerceptronData,
    base: Option<&Model>,
    options: &Options,
    progress: Progress,
) -> Result<Model> {
    let Options { method, hmm, .. } = *options;
    hmm.check()?;
    if corpus.is_none() && method.tags_atoms() {
        let name = method.name();
        return Err(Error::Argument(format!(
            "{name} needs a corpus; from words alone, train fmm, bmm, bimm, graph or hybrid"
        )));
    }
    if method != Method::Perceptron && (own.corpus.is_some() || !own.lists.is_empty()) {
        let name = method.name();
        return Err(Error::Argument(format!(
            "{name} does not read perceptron_corpus or perceptron_lists; train a perceptron"
        )));
    }
    let (tallies, mut examples) =
        corpus.map(|corpus| read(corpus, options, progress)).transpose()?.unwrap_or_default();
    examples.counted = examples.sentences.len();
    if let Some(corpus) = own.corpus {
        let more = corpus.fold(1, progress, Examples::default, |more, sentence| {
            more.push(sentence.words());
        })?;
        more.iter().for_each(|more| examples.append(more));
    }
    let mut vocabulary = Vocabulary::new();
    for (word, count) in tallies.iter().flat_map(Tally::words) {
        *vocabulary.entry(word).or_default() += count;
    }

    let mut writer = Writer::default();
    if method == Method::Perceptron {
        let progress = &mut |share| progress(Stage::Working(share));
        let options = &options.perceptron;
        perceptron::train(&examples, lists, &own.lists, base, options, progress, &mut writer)?;
    } else {
        lexicon(&vocabulary, lists, base, options.perceptron.min_count).write(&mut writer)?;
    }
    progress(Stage::Working(1.0))?;
    // BigramCounts name words by their nodes, which are known only once the lexicon is laid out.
    let laid_out = writer.finish()?;
    let lexicon = Lexicon::load(&laid_out)?;
    if lexicon.total() == 0 && !method.tags_atoms() {
        return Err(Error::Corpus("there are no words to train on".to_owned()));
    }
    let mut writer = Writer::default();
    writer.copy(&laid_out, |_| true);

    let old = base.and_then(|base| base.characters().ok()).map(|old| old.hmm().counts());
    let counts = sum(tallies.iter().map(Tally::character_counts).chain(old))?;
    if !counts.trigrams.is_empty() {
        counts.write(&mut writer, CHARACTERS, hmm)?;
    }
    spelling(&vocabulary, &lexicon, base)?.write(&mut writer, SPELLING, Settings::default())?;
    write_bigrams(&mut writer, &tallies, &vocabulary, &lexicon, base, options.min_bigram_count);
    base.and_then(Model::tagger).inspect(|tagger| tagger.copy_to(&mut writer));
    Model::finish(writer, method)
}

/// A model of the character HMM with these counts, and of nothing else.
pub fn from_counts(counts: Counts, settings: Settings) -> Result<Model> {
    let counts = sum([counts].into_iter())?;
    if counts.states != bmes::BMES {
        return Err(Error::Model(
            "the states of a segmentation model are B, M, E and S".to_owned(),
        ));
    }
    if counts.emissions.iter().any(|(key, _)| key.len() != 1) {
        return Err(Error::Model(
            "a segmentation model emits single characters, not words".to_owned(),
        ));
    }
    let mut writer = Writer::default();
    LexiconBuilder::default().write(&mut writer)?;
    counts.write(&mut writer, CHARACTERS, settings)?;
    Model::finish(writer, Method::Hmm)
}

fn read(corpus: Corpus, options: &Options, progress: Progress) -> Result<(Vec<Tally>, Examples)> {
    let keeps_examples = options.method == Method::Perceptron;
    let with_bigrams = keeps_examples || options.method == Method::Hybrid;
    // The perceptron's examples must come in the corpus's order.
    let threads = if keeps_examples { 1 } else { options.threads };
    let start = || (Tally::new(with_bigrams), Examples::default());
    let states = corpus.fold(threads, progress, start, |(tally, examples), sentence| {
        tally.add(sentence);
        if keeps_examples {
            examples.push(sentence.words());
        }
    })?;
    let (tallies, mut examples): (_, Vec<_>) = states.into_iter().unzip();
    Ok((tallies, examples.swap_remove(0)))
}

fn sum(mut parts: impl Iterator<Item = Counts>) -> Result<Counts> {
    parts.try_fold(character_hmm::new_counts(), |mut sum, part| sum.add(&part).map(|()| sum))
}

fn lexicon(
    vocabulary: &Vocabulary,
    lists: &[WordList],
    base: Option<&Model>,
    min_count: u32,
) -> LexiconBuilder {
    let mut lexicon = LexiconBuilder::default();
    for (word, &count) in vocabulary.iter().filter(|&(_, &count)| count >= min_count.into()) {
        lexicon.add(word, saturate(count));
    }
    let old = base.map(Model::lexicon);
    old.iter()
        .flat_map(|old| old.words())
        .for_each(|(symbols, word)| lexicon.add(&symbols, word.count));
    let seen = vocabulary.values().sum::<u64>() + old.map_or(0, Lexicon::total);
    for (word, count) in lists.iter().flat_map(|list| list.scaled_to(seen)) {
        lexicon.add(&word.symbols, count.max(1));
    }
    lexicon
}

/// From the corpus's rare words or, where there are none, from all of the lexicon's.
fn spelling(vocabulary: &Vocabulary, lexicon: &Lexicon, base: Option<&Model>) -> Result<Counts> {
    let rare = vocabulary.iter().filter(|&(_, &count)| count <= RARE).map(|(&word, _)| word);
    let old = base.and_then(Model::word_tables).map(|old| old.spelling.hmm().counts());
    let counts = sum(old.into_iter().chain([spelling_counts(rare)]))?;
    if !counts.trigrams.is_empty() {
        return Ok(counts);
    }
    let words: Vec<_> = lexicon.words().map(|(symbols, _)| symbols).collect();
    Ok(spelling_counts(words.iter().map(Vec::as_slice)))
}

/// A word that was seen once also stands for the unknown words, as in Good-Turing estimation.
fn write_bigrams(
    writer: &mut Writer,
    tallies: &[Tally],
    vocabulary: &Vocabulary,
    lexicon: &Lexicon,
    base: Option<&Model>,
    least: u64,
) {
    let node = |word: &[Symbol]| lexicon.find(word).map_or(UNKNOWN, |word| word.node);
    let was_known = |word: &[Symbol]| base.is_some_and(|base| base.lexicon().count(word) > 0);
    let is_new = |word: &[Symbol]| vocabulary[word] == 1 && !was_known(word);
    let mut bigrams: HashMap<[Node; 2], u64> = HashMap::new();
    for (tally, pairs) in tallies.iter().filter_map(|tally| Some((tally, tally.bigrams.as_ref()?)))
    {
        let nodes = |(word, _): (&[Symbol], u64)| {
            [node(word), if is_new(word) { UNKNOWN } else { node(word) }]
        };
        let nodes: Vec<_> = tally.words().into_iter().map(nodes).collect();
        for (pair, count) in pairs {
            let [first, second] =
                pair.map(|id| if id == NO_WORD { [EDGE; 2] } else { nodes[id as usize] });
            // As a context it counts as both; as a follower, only as unknown.
            *bigrams.entry([first[1], second[1]]).or_default() += count;
            if first[0] != first[1] {
                *bigrams.entry([first[0], second[1]]).or_default() += count;
            }
        }
    }
    let total = lexicon.total() as f64;
    let mut unknown = vocabulary.keys().filter(|word| is_new(word)).count() as f64;
    let mut sentences = tallies.iter().map(|tally| tally.sentences).sum::<u64>() as f64;
    let mut pruned = BTreeMap::new();
    if let Some((old_lexicon, old)) =
        base.and_then(|base| Some((base.lexicon(), &base.word_tables()?.bigrams)))
    {
        let moved = |old: Node| {
            if old >= UNKNOWN {
                old
            } else {
                old_lexicon.spell(old).map_or(UNKNOWN, |word| node(&word))
            }
        };
        for (word, followed, followers) in old.iter() {
            let (word, mut left) = (moved(word), u64::from(followed));
            for (next, count) in followers {
                *bigrams.entry([word, moved(next)]).or_default() += u64::from(count);
                left = left.saturating_sub(count.into());
            }
            pruned.insert(word, left);
        }
        unknown += old.outside()[0] as f64;
        sentences += old.outside()[1] as f64;
    }
    let outside = [unknown.min(total * MOST_UNKNOWN), sentences].map(|count| count.max(1.0) as u64);
    BigramCounts::write(writer, bigrams.into_iter().collect(), &pruned, outside, least);
}
