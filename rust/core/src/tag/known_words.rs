//! The emission scores of known words, with those of the commonest ready in a small table.

use std::hint::select_unpredictable;

use crate::hmm::{Candidate, Hmm, Row};
use crate::simd::prefetch;
use crate::storage::perfect_hash::mix;
use crate::text::symbol::Symbol;

/// A known word takes only the tags that it was seen with, which keeps the trellis thin. A beam
/// also drops those that are too rare for the word to have a chance.
#[inline]
pub fn candidates(hmm: &Hmm, row: Row) -> impl Iterator<Item = Candidate> {
    let commonest = row.iter().next().map_or(0, |(_, count)| count);
    let least = hmm.settings().beam.map_or(0.0, |beam| commonest as f32 * (-beam).exp());
    let likely = row.iter().take_while(move |&(_, count)| count as f32 >= least);
    likely.map(|(state, count)| Candidate { state, score: hmm.emission(state, count as f32) })
}

/// The key of words that are empty or long, and of empty slots.
const NO_KEY: u64 = u64::MAX;
const MOST_SLOTS: usize = 1 << 15;

/// The symbols of a word of one to four, found without a branch on its length.
#[inline(always)]
pub fn key(word: &[Symbol]) -> u64 {
    let Some(last) = word.len().checked_sub(1).filter(|&last| last < 4) else { return NO_KEY };
    let symbol = |at: usize| u64::from(word[at.min(last)]) << (16 * at);
    // No symbol has every bit set.
    symbol(0) | symbol(1) | symbol(2) | symbol(3) | !0 << 16 << (16 * last)
}

/// One word in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Slot {
    key: u64,
    length: usize,
    candidates: [Candidate; 6],
}

/// A word has one slot that it can be in. If a commoner word has that, it is left out.
#[derive(Debug)]
pub struct CommonWords(Vec<Slot>);

impl CommonWords {
    pub fn new(hmm: &Hmm, is_known: impl Fn(Row) -> bool) -> Self {
        let known = hmm
            .emissions()
            .iter()
            .filter(|&(word, row)| is_known(row) && key(word) != NO_KEY && !super::is_blank(word));
        let mut words: Vec<_> = known.map(|(word, row)| (row.total(), key(word), row)).collect();
        words.sort_unstable_by_key(|word| word.0);
        let empty = Slot { key: NO_KEY, length: 0, candidates: Default::default() };
        let mut table = Self(vec![empty; (2 * words.len()).next_power_of_two().min(MOST_SLOTS)]);
        for (_, key, row) in words {
            let (mut slot, place) =
                (Slot { key, length: candidates(hmm, row).count(), ..empty }, table.place(key));
            if let Some(room) = slot.candidates.get_mut(..slot.length) {
                room.iter_mut()
                    .zip(candidates(hmm, row))
                    .for_each(|(room, candidate)| *room = candidate);
                table.0[place] = slot;
            }
        }
        table
    }

    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        (mix(key) >> 32) as usize & (self.0.len() - 1)
    }

    /// Starts to fetch what [`get`](Self::get) reads.
    #[inline(always)]
    pub fn fetch(&self, key: u64) {
        prefetch(self.0.as_ptr().wrapping_add(self.place(key)));
    }

    /// The candidates of a word, which are none if it is not here.
    #[inline(always)]
    pub fn get(&self, key: u64) -> &[Candidate] {
        let slot = &self.0[self.place(key)];
        &slot.candidates[..select_unpredictable(slot.key == key, slot.length, 0)]
    }
}
