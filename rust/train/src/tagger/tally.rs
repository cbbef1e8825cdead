//! A tagged corpus in memory: its distinct pairs of a word and a tag, and their order.

use std::ops::Range;

use hancut_core::internal::hmm::{BOUNDARY, Counts, State};
use hancut_core::internal::symbol::Symbol;
use hancut_core::internal::tag;
use hancut_core::{Error, Result};
use hashbrown::HashMap;

use crate::corpus::Sentence;
use crate::examples::Speller;

/// A word and its tag, which is numbered within one thread's tally.
type Pair = (Vec<Symbol>, State);

/// One thread's share of the corpus.
#[derive(Default)]
pub struct Tally {
    speller: Speller,
    /// Only its states are used: the tags after the map.
    pub tags: Counts,
    /// By the corpus's name for the tag, before the map.
    states: HashMap<String, State>,
    ids: HashMap<String, Vec<(State, u32)>>,
    /// By id, with its count.
    pub pairs: Vec<(Pair, u64)>,
    /// Every word's id. Transitions can be counted only once the commonest words are known.
    pub text: Vec<u32>,
    pub error: Option<Error>,
}

pub const END_OF_SENTENCE: u32 = u32::MAX;

impl Tally {
    pub fn add(&mut self, sentence: &Sentence, options: &tag::Options) -> Result<()> {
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
    pub fn pairs(&self) -> impl Iterator<Item = ((&[Symbol], &str), u64)> {
        self.pairs.iter().map(|((word, tag), count)| {
            ((&word[..], &*self.tags.states[usize::from(*tag)]), *count)
        })
    }

    /// Adds to `counts`, which has a state for each tag and for some of the words. The
    /// emissions of `text[held_out]` are left out.
    pub fn add_to(&self, counts: &mut Counts, held_out: Range<usize>) {
        let mut uncounted = vec![0; self.pairs.len()];
        for &id in self.text[held_out].iter().filter(|&&id| id != END_OF_SENTENCE) {
            uncounted[id as usize] += 1;
        }
        let by_name: HashMap<_, _> = counts.states.iter().cloned().zip(0..=State::MAX).collect();
        let mut states = Vec::new();
        for (((word, tag), count), uncounted) in self.pairs().zip(uncounted) {
            let state =
                *by_name.get(&tag::word_state(tag, word)).unwrap_or(&by_name[tag::tag_of(tag)]);
            if count > uncounted {
                counts.emissions.add(word, state, count - uncounted);
            }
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
