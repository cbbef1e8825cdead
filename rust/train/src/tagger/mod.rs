//! Trains a tagger: counts for its HMM, and then perhaps a [`perceptron`].

pub mod perceptron;
mod tally;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use hancut_core::internal::hmm::{Counts, MAX_STATES, Settings, State};
use hancut_core::internal::kind::Kind;
use hancut_core::internal::symbol::{self, Symbol};
use hancut_core::internal::tag::{self, Tagger};
use hancut_core::{Error, Result};
use hashbrown::HashMap;

use crate::corpus::Corpus;
use crate::word_list::WordList;
use crate::{Progress, Stage};
use tally::Tally;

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
    /// How to train a perceptron, if one is wanted.
    pub perceptron: Option<perceptron::Options>,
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
    if options.perceptron.is_some() && options.hmm.order != 1 {
        return Err(Error::Argument("a perceptron tagger is of order 1".to_owned()));
    }
    // A single thread keeps the sentences in order, on which the perceptron's weights depend.
    let threads = if options.perceptron.is_some() { 1 } else { options.threads };
    let mut tallies =
        corpus.tagged().fold(threads, progress, Tally::default, |tally, sentence| {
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
    if base.is_none() && !options.tagger.any_tag {
        counts
            .states
            .extend(commonest_words(&tallies, options).into_iter().take(MAX_STATES - tags.len()));
    }
    counts.add(&old)?;

    let listed = lists.iter().flat_map(|list| &list.words);
    let listed =
        listed.filter_map(|word| Some((&word.symbols, options.tagger.map(word.tag.as_ref()?))));
    let listed = listed.chain(listed_before.iter().map(|(word, tag)| (word, tag.as_str())));
    let hmm_without = |held_out: Range<usize>| {
        let mut counts = counts.clone();
        tallies.iter().for_each(|tally| tally.add_to(&mut counts, held_out.clone()));
        add_listed(&mut counts, tags.len(), listed.clone());
        Tagger::from_counts(counts, options.hmm, &options.tagger, options.prune)
    };
    match &options.perceptron {
        None => hmm_without(0..0),
        Some(options) => {
            let progress = &mut |share| progress(Stage::Working(share));
            perceptron::train(&tallies[0], hmm_without, base, options, progress)
        }
    }
}

/// Gives their tags to the words that `counts` lacks, whose first states are `tag_count` tags.
fn add_listed<'a>(
    counts: &mut Counts,
    tag_count: usize,
    listed: impl Iterator<Item = (&'a Vec<Symbol>, &'a str)>,
) {
    for (word, tag) in listed {
        // One symbol stands for every Latin word, so no list can speak for it.
        let is_chinese = word.iter().any(|&symbol| symbol::kind(symbol) == Kind::Han);
        if let Ok(state) =
            counts.states[..tag_count].binary_search_by(|name| name.as_str().cmp(tag))
            && is_chinese
            && !counts.emissions.contains(word)
        {
            counts.emissions.add(word, state as State, 0);
        }
    }
}
