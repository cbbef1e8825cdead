//! One hash table of user words, with a filter that says where they can start.

use hashbrown::HashTable;

use super::{Changes, Entry};
use crate::text::fold::fold;

/// Filter bits for each word. More would mean fewer false alarms, but more cache misses.
const FILTER_SPREAD: usize = 24;
const MAX_FILTER_BITS: usize = 1 << 25;
/// The filter holds each word, and its prefixes from this length on. Shorter ones are too common.
pub const SHORTEST_PREFIX: usize = 3;

/// The hash of a word from that of all but its last character, which is folded.
#[inline]
pub fn extend_hash(hash: u64, folded: u32) -> u64 {
    (hash ^ (u64::from(folded) + 1)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
}

pub fn hash_of(word: &[u32]) -> u64 {
    word.iter().fold(0, |hash, &code| extend_hash(hash, fold(code)))
}

fn same_folded(one: &[u32], other: &[u32]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(&a, &b)| a == b || fold(a) == fold(b))
}

pub struct Layer {
    words: Changes,
    /// Indexes into the entries; of a word's several entries, only the last.
    table: HashTable<u32>,
    /// A Bloom filter of hashes, whose length is a power of two.
    filter: Box<[u64]>,
    has_singles: bool,
}

/// The block of `filter` and the two bits in it that stand for `hash`.
#[inline(always)]
fn place(hash: u64, filter: &[u64]) -> (usize, u64) {
    ((hash >> 12) as usize & (filter.len() - 1), 1 << (hash % 64) | 1 << (hash / 64 % 64))
}

impl Layer {
    pub fn new(words: Changes) -> Self {
        let word = |at: u32| &words.letters[words.entries[at as usize].0.range()];
        let count = words.entries.len();
        let mut table = HashTable::with_capacity(count);
        let bits = (count * FILTER_SPREAD).next_power_of_two().clamp(1 << 13, MAX_FILTER_BITS);
        let (mut filter, mut has_singles) = (vec![0; bits / 64].into_boxed_slice(), false);
        for at in 0..count as u32 {
            let (new, mut hash) = (word(at), 0);
            for (length, &code) in (1..).zip(new) {
                hash = extend_hash(hash, fold(code));
                if length >= SHORTEST_PREFIX.min(new.len()) {
                    let (block, mask) = place(hash, &filter);
                    filter[block] |= mask;
                }
            }
            let is_same = |&old: &u32| same_folded(word(old), new);
            table.entry(hash, is_same, |&old| hash_of(word(old))).insert(at);
            has_singles |= new.len() == 1;
        }
        Self { words, table, filter, has_singles }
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

    /// Whether this may be the hash of a word, or of a long prefix of one.
    #[inline(always)]
    pub fn may_have(&self, hash: u64) -> bool {
        let (block, mask) = place(hash, &self.filter);
        self.filter[block] & mask == mask
    }

    /// Marks the places where a word may start. `folded` is two longer.
    #[inline(always)]
    pub fn mark_starts(&self, folded: &[u32], marks: &mut [bool]) {
        for (mark, codes) in marks.iter_mut().zip(folded.windows(SHORTEST_PREFIX)) {
            let one = extend_hash(0, codes[0]);
            let two = extend_hash(one, codes[1]);
            *mark |= (self.has_singles && self.may_have(one))
                | self.may_have(two)
                | self.may_have(extend_hash(two, codes[2]));
        }
    }
}
