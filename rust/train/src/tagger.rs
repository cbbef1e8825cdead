//! Trains a part-of-speech tagger.

use hancut_core::hmm::{BOUNDARY, Counts, Settings, State};
use hancut_core::kind::Kind;
use hancut_core::symbol;
use hancut_core::tag::{self, Tagger};
use hancut_core::{Error, Result};
use hashbrown::HashMap;

use crate::Progress;
use crate::corpus::{Corpus, Sentence};
use crate::examples::Speller;
use crate::word_list::WordList;

/// How to train.
#[derive(Clone, Debug)]
pub struct Options {
    /// The order, the smoothing and the beam.
    pub hmm: Settings,
    /// The threshold and the tag map.
    pub tagger: tag::Options,
    /// Whether to leave out rare and listed words whose tag would be guessed anyway.
    pub prune: bool,
    /// How many threads count.
    pub threads: usize,
}

/// One thread's counts.
#[derive(Default)]
struct Tally {
    counts: Counts,
    /// By the corpus's name for the tag, before the map.
    states: HashMap<String, State>,
    words: HashMap<String, Vec<(State, u64)>>,
    trigrams: HashMap<[State; 3], u64>,
    error: Option<Error>,
}

impl Tally {
    fn add(&mut self, sentence: &Sentence, options: &tag::Options) -> Result<()> {
        let mut recent = [BOUNDARY; 3];
        for (word, tag) in sentence.words().zip(sentence.tags()) {
            let state = match self.states.get(tag) {
                Some(&state) => state,
                None => *self.states.entry_ref(tag).or_insert(self.counts.state(options.map(tag))?),
            };
            let row = self.words.entry_ref(word).or_default();
            match row.iter_mut().find(|cell| cell.0 == state) {
                Some(cell) => cell.1 += 1,
                None => row.push((state, 1)),
            }
            recent = [recent[1], recent[2], state];
            *self.trigrams.entry(recent).or_default() += 1;
        }
        *self.trigrams.entry([recent[1], recent[2], BOUNDARY]).or_default() += 1;
        Ok(())
    }

    fn finish(mut self) -> Result<Counts> {
        let mut speller = Speller::default();
        for (word, row) in &self.words {
            let symbols = speller.symbols(word);
            row.iter().for_each(|&(state, count)| self.counts.emissions.add(symbols, state, count));
        }
        self.counts.trigrams.extend(self.trigrams);
        self.error.map_or(Ok(self.counts), Err)
    }
}

/// Trains on a tagged corpus, and adds to the counts of `base`.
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
    let tallies =
        corpus.tagged().fold(options.threads, progress, Tally::default, |tally, sentence| {
            if tally.error.is_none() {
                tally.error = tally.add(sentence, &options.tagger).err();
            }
        })?;
    let mut parts = tallies.into_iter().map(Tally::finish).collect::<Result<Vec<_>>>()?;
    let mut listed_before = Vec::new();
    if let Some(mut old) = base.map(|base| base.hmm().counts()) {
        old.states.iter_mut().for_each(|tag| *tag = options.tagger.map(tag).to_owned());
        old.emissions.retain(|word, row| {
            let is_listed = row.iter().all(|cell| cell.1 == 0);
            listed_before.extend(
                is_listed.then(|| (word.to_vec(), old.states[usize::from(row[0].0)].clone())),
            );
            !is_listed
        });
        parts.push(old);
    }

    // Tags are numbered by name, so that it does not matter which thread met which first.
    let mut names: Vec<_> = parts.iter().flat_map(|part| &part.states).collect();
    names.sort_unstable();
    let mut counts = Counts::default();
    names.into_iter().try_for_each(|name| counts.state(name).map(drop))?;
    parts.iter().try_for_each(|part| counts.add(part))?;

    let listed = lists.iter().flat_map(|list| &list.words);
    let listed =
        listed.filter_map(|word| Some((&word.symbols, options.tagger.map(word.tag.as_ref()?))));
    for (word, tag) in listed.chain(listed_before.iter().map(|(word, tag)| (word, tag.as_str()))) {
        // One symbol stands for every Latin word, so no list can speak for it.
        let is_chinese = word.iter().any(|&symbol| symbol::kind(symbol) == Kind::Han);
        if let Ok(state) = counts.states.binary_search_by(|name| name.as_str().cmp(tag))
            && is_chinese
            && !counts.emissions.contains(word)
        {
            counts.emissions.add(word, state as State, 0);
        }
    }
    Tagger::from_counts(counts, options.hmm, &options.tagger, options.prune)
}
