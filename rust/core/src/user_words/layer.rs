//! One hash table of user words, with a filter that says where they can start.

use hashbrown::HashTable;

use super::{Changes, Entry};
use crate::fold::fold;
use crate::perfect_hash::mix;

/// Filter slots for each word, which keeps false alarms to a few places in a hundred.
const FILTER_SPREAD: usize = 32;
const MAX_FILTER_SLOTS: usize = 1 << 20;

/// The hash of a word from that of all but its last character, which is folded.
#[inline]
pub fn extend_hash(hash: u64, folded: u32) -> u64 {
    mix(hash ^ (u64::from(folded) + 1)).rotate_left(32)
}

pub fn hash_of(word: &[u32]) -> u64 {
    word.iter().fold(0, |hash, &code| extend_hash(hash, fold(code)))
}

fn same_folded(one: &[u32], other: &[u32]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(&a, &b)| a == b || fold(a) == fold(b))
}

/// A set of word lengths, a bit for each. The last bit stands for 16 and more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lengths(u16);

impl Lengths {
    pub const NONE: Self = Self(0);

    fn bit(length: usize) -> u16 {
        1 << (length.min(16) - 1)
    }

    pub fn allows(self, length: usize) -> bool {
        self.0 & Self::bit(length) != 0
    }

    /// The greatest length in the set, given that of the longest word.
    pub fn reach(self, longest: usize) -> usize {
        if self.allows(16) { longest } else { 16 - self.0.leading_zeros() as usize }
    }
}

pub struct Layer {
    words: Changes,
    /// Indexes into the entries; of a word's several entries, only the last.
    table: HashTable<u32>,
    /// By a word's first two characters, or its only one.
    filter: Box<[u16]>,
    has_singles: bool,
    pub longest: usize,
}

/// Stands for the second character of a word that has none.
const NO_SECOND: u32 = u32::MAX;

#[inline]
fn filter_slot(first: u32, second: u32, slot_count: usize) -> usize {
    let hash = first.wrapping_mul(0x9E37_79B1).wrapping_add(second).wrapping_mul(0x85EB_CA6B);
    (hash >> 12) as usize & (slot_count - 1)
}

impl Layer {
    pub fn new(words: Changes) -> Self {
        let word = |at: u32| &words.letters[words.entries[at as usize].0.range()];
        let count = words.entries.len();
        let mut table = HashTable::with_capacity(count);
        let slot_count = (count * FILTER_SPREAD).next_power_of_two().clamp(1024, MAX_FILTER_SLOTS);
        let mut filter = vec![0; slot_count].into_boxed_slice();
        let (mut has_singles, mut longest) = (false, 0);
        for at in 0..count as u32 {
            let new = word(at);
            let is_same = |&old: &u32| same_folded(word(old), new);
            table.entry(hash_of(new), is_same, |&old| hash_of(word(old))).insert(at);
            let second = new.get(1).map_or(NO_SECOND, |&code| fold(code));
            filter[filter_slot(fold(new[0]), second, slot_count)] |= Lengths::bit(new.len());
            (has_singles, longest) = (has_singles || new.len() == 1, longest.max(new.len()));
        }
        Self { words, table, filter, has_singles, longest }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    #[inline]
    fn at(&self, index: u32) -> (&[u32], &Entry) {
        let (span, entry) = &self.words.entries[index as usize];
        (&self.words.letters[span.range()], entry)
    }

    /// The entries that count, in the order given.
    pub fn entries(&self) -> impl Iterator<Item = (&[u32], &Entry)> {
        let mut counts = vec![false; self.words.entries.len()];
        self.table.iter().for_each(|&index| counts[index as usize] = true);
        (0..).zip(counts).filter(|&(_, counts)| counts).map(|(index, _)| self.at(index))
    }

    #[inline]
    pub fn find(&self, hash: u64, word: &[u32]) -> Option<&Entry> {
        let index = self.table.find(hash, |&index| same_folded(self.at(index).0, word))?;
        Some(self.at(*index).1)
    }

    /// Adds the lengths of the words that may start at each place. `folded` is one longer.
    pub fn mark_lengths(&self, folded: &[u32], lengths: &mut [Lengths]) {
        let look_up = |first, second| self.filter[filter_slot(first, second, self.filter.len())];
        for (lengths, pair) in lengths.iter_mut().zip(folded.windows(2)) {
            lengths.0 |= look_up(pair[0], pair[1]);
            if self.has_singles {
                lengths.0 |= look_up(pair[0], NO_SECOND) & Lengths::bit(1);
            }
        }
    }
}
