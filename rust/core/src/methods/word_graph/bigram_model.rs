//! The word bigram model: absolute discounting, interpolated with the lexicon's unigrams.
//!
//! A link is the log of how much likelier a word is after another than on its own.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::bigram_counts::{BigramCounts, UNKNOWN};
use crate::hmm::lattice::EDGE;
use crate::simd::prefetch;
use crate::storage::Writer;
use crate::storage::lexicon::{Lexicon, Node};
use crate::storage::perfect_hash::{PerfectHash, mix};

/// Taken from each bigram's count, and shared among all words as their unigrams are.
const DISCOUNT: f64 = 0.9;

/// A word's place among the words that are in some bigram.
pub type Rank = u32;
/// Every word that is in none.
pub const UNLINKED_RANK: Rank = 0;
/// Every word that the lexicon lacks.
pub const UNKNOWN_RANK: Rank = 1;
/// The start and the end of a sentence.
pub const EDGE_RANK: Rank = 2;

/// What is known of a word's links without looking up a pair.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Linked {
    pub rank: Rank,
    /// The link to a word that was never seen after it.
    unseen: f32,
    pub to_unknown: f32,
    pub from_unknown: f32,
    /// Filters of the words that were seen after and before it, which save most cache misses.
    followers: u64,
    leaders: u64,
}

/// The links between all words.
#[derive(Debug)]
pub struct BigramModel {
    /// By node.
    ranks: Vec<Rank>,
    /// By rank.
    words: Vec<Linked>,
    hash: PerfectHash,
    pairs: Vec<([Rank; 2], f32)>,
}

#[inline(always)]
fn hash([word, next]: [Rank; 2]) -> u64 {
    mix(u64::from(word) << 32 | u64::from(next))
}

fn count_of(lexicon: &Lexicon, word: Node) -> u32 {
    match (word as usize).checked_sub(lexicon.pairs.len()) {
        None => lexicon.pairs[word as usize].count,
        Some(slot) => lexicon.branches.get(slot).map_or(0, |branch| branch.count),
    }
}

impl BigramModel {
    /// BigramModel that are all 0, as between independent words.
    pub fn none() -> Self {
        Self::new(Vec::new(), vec![Linked::default(); 3], HashMap::new())
    }

    pub fn estimate(bigrams: &BigramCounts, lexicon: &Lexicon) -> Self {
        // The commonest words come first, so that they share cache lines.
        let stored = bigrams
            .iter()
            .flat_map(|(word, _, followers)| followers.map(|(next, _)| next).chain([word]));
        let mut ranks = vec![UNLINKED_RANK; lexicon.node_count()];
        let is_first = |&word: &Node| {
            ranks
                .get_mut(word as usize)
                .is_some_and(|rank| std::mem::replace(rank, EDGE_RANK) == UNLINKED_RANK)
        };
        let mut nodes: Vec<_> = stored.filter(is_first).collect();
        nodes.sort_by_cached_key(|&word| Reverse(count_of(lexicon, word)));
        (EDGE_RANK + 1..).zip(&nodes).for_each(|(rank, &word)| ranks[word as usize] = rank);
        let mut words = vec![Linked::default(); EDGE_RANK as usize + 1 + nodes.len()];
        let rank = |word: Node| match ranks.get(word as usize) {
            Some(&rank) => rank,
            None if word == EDGE => EDGE_RANK,
            None => UNKNOWN_RANK,
        };
        let unigram = |word: Node| {
            let count = match word {
                UNKNOWN => bigrams.outside()[0],
                EDGE => bigrams.outside()[1],
                _ => count_of(lexicon, word).into(),
            };
            count.max(1) as f64 / lexicon.total().max(1) as f64
        };
        let mut seen = HashMap::new();
        for (word, total, followers) in bigrams.iter() {
            let own = |count: u32| (f64::from(count) - DISCOUNT).max(0.0) / f64::from(total.max(1));
            let shared =
                (1.0 - followers.clone().map(|(_, count)| own(count)).sum::<f64>()).max(1e-9);
            let word = rank(word);
            words[word as usize].unseen = shared.ln() as f32;
            for (next, count) in followers {
                seen.insert([word, rank(next)], (shared + own(count) / unigram(next)).ln() as f32);
            }
        }
        Self::new(ranks, words, seen)
    }

    fn new(ranks: Vec<Rank>, mut words: Vec<Linked>, mut seen: HashMap<[Rank; 2], f32>) -> Self {
        // BigramModel to and from unknown words are needed at every place, so each word keeps its own.
        let after_unknown = words[UNKNOWN_RANK as usize].unseen;
        for (word, rank) in words.iter_mut().zip(0..) {
            word.rank = rank;
            word.to_unknown = seen.get(&[rank, UNKNOWN_RANK]).copied().unwrap_or(word.unseen);
            word.from_unknown = seen.get(&[UNKNOWN_RANK, rank]).copied().unwrap_or(after_unknown);
        }
        seen.retain(|pair, _| !pair.contains(&UNKNOWN_RANK));
        let (mut writer, hashes) =
            (Writer::default(), Vec::from_iter(seen.keys().copied().map(hash)));
        let (slots, slot_count) =
            PerfectHash::build(&mut writer, "", &hashes, 0).expect("distinct pairs hash apart");
        let hash = writer.finish().and_then(|table| PerfectHash::load(&table, "", slot_count));
        let mut pairs = vec![([EDGE; 2], 0.0); slot_count];
        for (([word, next], link), slot) in seen.into_iter().zip(slots) {
            pairs[slot as usize] = ([word, next], link);
            words[word as usize].followers |= 1 << (next % 64);
            words[next as usize].leaders |= 1 << (word % 64);
        }
        Self { ranks, words, pairs, hash: hash.expect("the table was just built") }
    }

    /// Starts to fetch what [`rank`](Self::rank) reads.
    #[inline(always)]
    pub fn fetch(&self, word: Node) {
        prefetch(self.ranks.as_ptr().wrapping_add(word as usize));
    }

    /// The rank of a word of the lexicon.
    #[inline(always)]
    pub fn rank(&self, word: Node) -> Rank {
        self.ranks.get(word as usize).copied().unwrap_or(UNLINKED_RANK)
    }

    #[inline(always)]
    pub fn ranked(&self, rank: Rank) -> &Linked {
        &self.words[rank as usize]
    }

    /// The link from `word` to `next` where [`may_link`](Self::may_link) is false.
    #[inline(always)]
    pub fn without_look_up(word: &Linked, next: &Linked) -> f32 {
        let from_known = choose(next.rank == UNKNOWN_RANK, word.to_unknown, word.unseen);
        choose(word.rank == UNKNOWN_RANK, next.from_unknown, from_known)
    }

    /// Whether these may be two known words that were seen in a row.
    #[inline(always)]
    pub fn may_link(word: &Linked, next: &Linked) -> bool {
        word.followers >> (next.rank % 64) & next.leaders >> (word.rank % 64) & 1 != 0
    }

    /// Starts to fetch the link from `word` to `next`, and says where it would be.
    #[inline(always)]
    pub fn locate(&self, word: &Linked, next: &Linked) -> usize {
        let slot = self.hash.slot(hash([word.rank, next.rank]));
        prefetch(self.pairs.as_ptr().wrapping_add(slot));
        slot
    }

    /// The link from `word` to `next`, once located.
    #[inline(always)]
    pub fn read(&self, slot: usize, word: &Linked, next: &Linked) -> f32 {
        let (stored, link) = self.pairs[slot];
        choose(stored == [word.rank, next.rank], link, word.unseen)
    }

    /// The link from `word` to `next`.
    #[inline(always)]
    pub fn score(&self, word: &Linked, next: &Linked) -> f32 {
        if Self::may_link(word, next) {
            self.read(self.locate(word, next), word, next)
        } else {
            Self::without_look_up(word, next)
        }
    }
}

/// Picks a float without a branch, which the compiler only promises for integers.
#[inline(always)]
pub fn choose(first: bool, one: f32, other: f32) -> f32 {
    let mask = u32::from(first).wrapping_neg();
    f32::from_bits(one.to_bits() & mask | other.to_bits() & !mask)
}
