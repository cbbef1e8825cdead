//! The emission scores of short known words, which are most of any text, in a table small enough
//! to stay in cache.

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::hmm::{Candidate, Hmm, Row};
use crate::symbol::Symbol;

/// A known word takes only the tags that it was seen with, which keeps the trellis thin. A beam
/// also drops those that are too rare for the word to have a chance.
#[inline]
pub fn candidates(hmm: &Hmm, row: Row) -> impl Iterator<Item = Candidate> {
    let commonest = row.iter().next().map_or(0, |(_, count)| count);
    let least = hmm.settings().beam.map_or(0.0, |beam| commonest as f32 * (-beam).exp());
    let likely = row.iter().take_while(move |&(_, count)| count as f32 >= least);
    likely.map(|(state, count)| Candidate { state, score: hmm.emission(state, count as f32) })
}

/// The symbols of a word of one to four, without a branch on its length. Other words give `None`.
#[inline(always)]
fn key(word: &[Symbol]) -> Option<u64> {
    let last = word.len().checked_sub(1).filter(|&last| last < 4)?;
    let symbol = |at: usize| u64::from(word[at.min(last)]) << (16 * at);
    // No symbol has every bit set.
    Some(symbol(0) | symbol(1) | symbol(2) | symbol(3) | !0 << 16 << (16 * last))
}

#[derive(Debug)]
pub struct KnownWords {
    /// Where each word's candidates start and end.
    columns: HashMap<u64, [u32; 2]>,
    candidates: Vec<Candidate>,
}

impl KnownWords {
    pub fn new(hmm: &Hmm, is_known: impl Fn(Row) -> bool) -> Self {
        let known =
            hmm.emissions().iter().filter(|&(word, row)| is_known(row) && !super::is_blank(word));
        let mut words: Vec<_> =
            known.filter_map(|(word, row)| Some((Reverse(row.total()), key(word)?, row))).collect();
        words.sort_unstable_by_key(|word| word.0);
        let mut table =
            Self { columns: HashMap::with_capacity(words.len()), candidates: Vec::new() };
        for (_, key, row) in words {
            let start = table.candidates.len() as u32;
            table.candidates.extend(candidates(hmm, row));
            table.columns.insert(key, [start, table.candidates.len() as u32]);
        }
        table
    }

    /// The candidates of `word`, which are none if it is long or unknown.
    #[inline(always)]
    pub fn get(&self, word: &[Symbol]) -> &[Candidate] {
        let [start, end] =
            key(word).and_then(|key| self.columns.get(&key)).copied().unwrap_or_default();
        &self.candidates[start as usize..end as usize]
    }
}
