//! Trains a part-of-speech tagger.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hancut_core::internal::hmm::{BOUNDARY, Counts, MAX_STATES, Settings, State};
use hancut_core::internal::kind::Kind;
use hancut_core::internal::symbol::{self, Symbol};
use hancut_core::internal::tag::{self, Tagger};
use hancut_core::{Error, Result};
use hashbrown::HashMap;

use crate::Progress;
use crate::corpus::{Corpus, Sentence};
use crate::examples::Speller;
use crate::word_list::WordList;

/// A word's own transitions can be estimated only if it was seen this often with one tag.
const LEAST_FOR_STATE: u64 = 500;

/// How to train.
#[derive(Clone, Debug)]
pub struct Options {
    /// The order, the smoothing and the beam.
    pub hmm: Settings,
    /// The threshold and the tag map.
    pub tagger: tag::Options,
    /// How many of the commonest words get states of their own.
    pub word_states: usize,
    /// Whether to leave out rare and listed words whose tag would be guessed anyway.
    pub prune: bool,
    /// How many threads count.
    pub threads: usize,
}

/// A word and its tag, which is numbered within one thread's tally.
type Pair = (Vec<Symbol>, State);

/// One thread's share of the corpus.
#[derive(Default)]
struct Tally {
    speller: Speller,
    /// Only its states are used: the tags after the map.
    tags: Counts,
    /// By the corpus's name for the tag, before the map.
    states: HashMap<String, State>,
    ids: HashMap<String, Vec<(State, u32)>>,
    /// By id, with its count.
    pairs: Vec<(Pair, u64)>,
    /// Every word's id. Transitions can be counted only once the commonest words are known.
    text: Vec<u32>,
    error: Option<Error>,
}

const END_OF_SENTENCE: u32 = u32::MAX;

impl Tally {
    fn add(&mut self, sentence: &Sentence, options: &tag::Options) -> Result<()> {
        for (word, tag) in sentence.words().zip(sentence.tags()) {
            let tag = match self.states.get(tag) {
                Some(&state) => state,
                None => *self.states.entry_ref(tag).or_insert(self.tags.state(options.map(tag))?),
            };
            let ids = self.ids.entry_ref(word).or_default();
            let id = ids.iter().find(|known| known.0 == tag).map(|known| known.1);
            let id = id.unwrap_or_else(|| {
                ids.push((tag, self.pairs.len() as u32));
                self.pairs.push(((self.speller.symbols(word).to_vec(), tag), 0));
                self.pairs.len() as u32 - 1
            });
            self.pairs[id as usize].1 += 1;
            self.text.push(id);
        }
        self.text.push(END_OF_SENTENCE);
        Ok(())
    }

    /// Each word with its tag and their count, by id.
    fn pairs(&self) -> impl Iterator<Item = ((&[Symbol], &str), u64)> {
        self.pairs.iter().map(|((word, tag), count)| {
            ((&word[..], &*self.tags.states[usize::from(*tag)]), *count)
        })
    }

    /// Adds to `counts`, which has a state for each tag and for some of the words.
    fn add_to(&self, counts: &mut Counts) {
        let by_name: HashMap<_, _> = counts.states.iter().cloned().zip(0..=State::MAX).collect();
        let mut states = Vec::new();
        for ((word, tag), count) in self.pairs() {
            let state =
                *by_name.get(&tag::word_state(tag, word)).unwrap_or(&by_name[tag::tag_of(tag)]);
            counts.emissions.add(word, state, count);
            states.push(state);
        }
        let (mut trigrams, mut recent) = (HashMap::<_, u64>::new(), [BOUNDARY; 3]);
        for &id in &self.text {
            recent = [recent[1], recent[2], states.get(id as usize).copied().unwrap_or(BOUNDARY)];
            *trigrams.entry(recent).or_default() += 1;
            if id == END_OF_SENTENCE {
                recent = [BOUNDARY; 3];
            }
        }
        trigrams
            .into_iter()
            .for_each(|(trigram, count)| *counts.trigrams.entry(trigram).or_default() += count);
    }
}

/// The names of states for the commonest words, commonest first.
fn commonest_words(tallies: &[Tally], options: &Options) -> Vec<String> {
    let mut totals: HashMap<_, u64> = HashMap::new();
    tallies
        .iter()
        .flat_map(Tally::pairs)
        .for_each(|(pair, count)| *totals.entry(pair).or_default() += count);
    let least = LEAST_FOR_STATE.max(options.tagger.threshold.into());
    let mut frequent: Vec<_> = totals.into_iter().filter(|&(_, count)| count >= least).collect();
    frequent.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
    frequent
        .iter()
        .take(options.word_states)
        .map(|&((word, tag), _)| tag::word_state(tag, word))
        .collect()
}

/// Trains on a tagged corpus, and adds to the counts of `base`, whose word states are kept.
///
/// `lists` give tags to Chinese words that the corpus lacks. Tags that it lacks are ignored.
pub fn train(
    corpus: Corpus,
    lists: &[WordList],
    base: Option<&Tagger>,
    options: &Options,
    progress: Progress,
) -> Result<Tagger> {
    options.hmm.check()?;
    let mut tallies =
        corpus.tagged().fold(options.threads, progress, Tally::default, |tally, sentence| {
            if tally.error.is_none() {
                tally.error = tally.add(sentence, &options.tagger).err();
            }
        })?;
    if let Some(error) = tallies.iter_mut().find_map(|tally| tally.error.take()) {
        return Err(error);
    }
    let mut old = base.map(|base| base.hmm().counts()).unwrap_or_default();
    for name in &mut old.states {
        let tag = tag::tag_of(name);
        *name = name.replacen(tag, options.tagger.map(tag), 1);
    }
    let mut listed_before = Vec::new();
    old.emissions.retain(|word, row| {
        let is_listed = row.iter().all(|cell| cell.1 == 0);
        listed_before
            .extend(is_listed.then(|| (word.to_vec(), old.states[usize::from(row[0].0)].clone())));
        !is_listed
    });

    // Tags are numbered by name, so that it does not matter which thread met which first.
    let names = tallies.iter().flat_map(|tally| &tally.tags.states).chain(&old.states);
    let tags: BTreeSet<_> = names.map(|name| tag::tag_of(name)).collect();
    let mut counts = Counts::default();
    tags.iter().try_for_each(|name| counts.state(name).map(drop))?;
    if base.is_none() {
        counts
            .states
            .extend(commonest_words(&tallies, options).into_iter().take(MAX_STATES - tags.len()));
    }
    counts.add(&old)?;
    tallies.iter().for_each(|tally| tally.add_to(&mut counts));

    let listed = lists.iter().flat_map(|list| &list.words);
    let listed =
        listed.filter_map(|word| Some((&word.symbols, options.tagger.map(word.tag.as_ref()?))));
    for (word, tag) in listed.chain(listed_before.iter().map(|(word, tag)| (word, tag.as_str()))) {
        // One symbol stands for every Latin word, so no list can speak for it.
        let is_chinese = word.iter().any(|&symbol| symbol::kind(symbol) == Kind::Han);
        if let Ok(state) =
            counts.states[..tags.len()].binary_search_by(|name| name.as_str().cmp(tag))
            && is_chinese
            && !counts.emissions.contains(word)
        {
            counts.emissions.add(word, state as State, 0);
        }
    }
    Tagger::from_counts(counts, options.hmm, &options.tagger, options.prune)
}
