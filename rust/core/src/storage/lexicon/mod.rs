//! The dictionary: one trie over symbols, which every method walks.
//!
//! Its first two levels are a single table of symbol pairs. An entry there also holds the
//! perceptron's weights for that pair, so one cache line serves both. Deeper nodes lie in a second
//! table. Each node has a filter of the symbols that can follow, which stops most walks early.
//!
//! A node with weights and no count is a word to the perceptron alone.

mod builder;

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::simd::prefetch;
use crate::storage::perfect_hash::{PerfectHash, mix};
use crate::storage::{Array, Sections};
use crate::text::symbol::{NONE, Symbol};

pub use builder::LexiconBuilder;

/// The most symbols in a word of the lexicon.
pub const MAX_WORD_SYMBOLS: usize = 32;

/// A node of the trie, below [`Lexicon::node_count`]. It differs from one lexicon to the next.
pub type Node = u32;

/// Two adjacent symbols, or a word of one symbol followed by `NONE`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pair {
    pub key: u32,
    pub count: u32,
    pub followers: u64,
    pub weights: [i8; 16],
}

/// The third or a later symbol of a word.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Branch {
    pub parent: Node,
    pub symbol: Symbol,
    pub class: u16,
    pub followers: u32,
    pub count: u32,
}

impl Pair {
    pub const EMPTY: Self = Self { key: u32::MAX, count: 0, followers: 0, weights: [0; 16] };

    #[inline(always)]
    pub fn key(first: Symbol, second: Symbol) -> u32 {
        u32::from(first) << 16 | u32::from(second)
    }

    #[inline(always)]
    pub fn may_precede(&self, symbol: Symbol) -> bool {
        self.followers >> (symbol % 64) & 1 != 0
    }
}

impl Branch {
    pub const EMPTY: Self =
        Self { parent: u32::MAX, symbol: NONE, class: 0, followers: 0, count: 0 };

    /// Branches are placed by the hash of their whole path, which is known before their parent's
    /// slot is. A path starts as its pair's key.
    #[inline(always)]
    pub fn path(parent_path: u64, symbol: Symbol) -> u64 {
        mix(parent_path << 16 ^ parent_path >> 48 ^ u64::from(symbol))
    }

    #[inline(always)]
    pub fn may_precede(&self, symbol: Symbol) -> bool {
        self.followers >> (symbol % 32) & 1 != 0
    }
}

/// A word of the lexicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// The node where it ends.
    pub node: Node,
    /// How many symbols it has.
    pub length: usize,
    /// How often it was seen; at least 1.
    pub count: u32,
}

/// Words with their counts.
#[derive(Clone, Debug)]
pub struct Lexicon {
    pub(crate) pairs: Array<Pair>,
    pub(crate) pair_hash: PerfectHash,
    pub(crate) branches: Array<Branch>,
    pub(crate) branch_hash: PerfectHash,
    total: u64,
}

impl Lexicon {
    /// Reads the `lexicon.` sections. Stored parents are only compared, never used as indexes.
    pub fn load(sections: &Sections) -> Result<Self> {
        let pairs: Array<Pair> = sections.array("lexicon.pairs")?;
        let branches: Array<Branch> = sections.array("lexicon.branches")?;
        Ok(Self {
            pair_hash: PerfectHash::load(sections, "lexicon.pair_pilots", pairs.len())?,
            branch_hash: PerfectHash::load(sections, "lexicon.branch_pilots", branches.len())?,
            total: sections.value("lexicon.total")?,
            pairs,
            branches,
        })
    }

    /// The sum of all words' counts.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// One more than the highest node.
    pub fn node_count(&self) -> usize {
        self.pairs.len() + self.branches.len()
    }

    /// Starts to load the pair of this key, and says where it would be.
    #[inline(always)]
    pub(crate) fn locate_pair(&self, key: u32) -> u32 {
        let slot = self.pair_hash.slot(mix(key.into()));
        prefetch(self.pairs.as_ptr().wrapping_add(slot));
        slot as u32
    }

    /// Starts to load the branch of this path, and says where it would be.
    #[inline(always)]
    pub(crate) fn locate_branch(&self, path: u64) -> u32 {
        let slot = self.branch_hash.slot(path);
        prefetch(self.branches.as_ptr().wrapping_add(slot));
        slot as u32
    }

    /// The node of two adjacent symbols, whether or not they make a word.
    #[inline]
    pub fn pair_node(&self, first: Symbol, second: Symbol) -> Option<Node> {
        let key = Pair::key(first, second);
        let slot = self.pair_hash.slot(mix(key.into()));
        (self.pairs[slot].key == key).then_some(slot as Node)
    }

    /// The word of this one symbol.
    #[inline]
    pub fn single(&self, symbol: Symbol) -> Option<Word> {
        let node = self.pair_node(symbol, NONE)?;
        Some(Word { node, length: 1, count: self.pairs[node as usize].count })
    }

    /// Visits the words of two or more symbols that `symbols` begins with, shortest first.
    #[inline]
    pub fn for_each_prefix(&self, symbols: &[Symbol], mut visit: impl FnMut(Word)) {
        let [first, second, ref rest @ ..] = *symbols else { return };
        let Some(mut node) = self.pair_node(first, second) else { return };
        let pair = &self.pairs[node as usize];
        if pair.count > 0 {
            visit(Word { node, length: 2, count: pair.count });
        }
        let mut path = u64::from(pair.key);
        let mut goes_on = rest.first().is_some_and(|&next| pair.may_precede(next));
        let mut length = 2;
        while goes_on && length < MAX_WORD_SYMBOLS {
            path = Branch::path(path, symbols[length]);
            let slot = self.branch_hash.slot(path);
            let branch = &self.branches[slot];
            if branch.parent != node || branch.symbol != symbols[length] {
                return;
            }
            (node, length) = ((self.pairs.len() + slot) as Node, length + 1);
            if branch.count > 0 {
                visit(Word { node, length, count: branch.count });
            }
            goes_on = symbols.get(length).is_some_and(|&next| branch.may_precede(next));
        }
    }

    /// The word that is exactly `symbols`.
    #[inline]
    pub fn find(&self, symbols: &[Symbol]) -> Option<Word> {
        if let [symbol] = *symbols {
            return self.single(symbol);
        }
        let mut longest = None;
        self.for_each_prefix(symbols, |word| longest = Some(word));
        longest.filter(|word| word.length == symbols.len())
    }

    /// How often the word `symbols` was seen; 0 if it is not a word.
    #[inline]
    pub fn count(&self, symbols: &[Symbol]) -> u32 {
        self.find(symbols).map_or(0, |word| word.count)
    }

    /// The symbols that lead to `node`.
    pub fn spell(&self, mut node: Node) -> Option<Vec<Symbol>> {
        let mut symbols = Vec::new();
        while let Some(slot) = (node as usize).checked_sub(self.pairs.len()) {
            let branch = self.branches.get(slot).filter(|_| symbols.len() < MAX_WORD_SYMBOLS)?;
            symbols.push(branch.symbol);
            node = branch.parent;
        }
        let key = self.pairs[node as usize].key;
        symbols.extend([key as Symbol, (key >> 16) as Symbol].into_iter().filter(|&s| s != NONE));
        symbols.reverse();
        (!symbols.is_empty()).then_some(symbols)
    }

    /// Every word with its symbols, in node order.
    pub fn words(&self) -> impl Iterator<Item = (Vec<Symbol>, Word)> {
        let pair_counts = self.pairs.iter().map(|pair| pair.count);
        let counts = pair_counts.chain(self.branches.iter().map(|branch| branch.count));
        (0..).zip(counts).filter(|&(_, count)| count > 0).filter_map(|(node, count)| {
            let symbols = self.spell(node)?;
            let length = symbols.len();
            Some((symbols, Word { node, length, count }))
        })
    }

    /// Every pair of symbols that has perceptron weights.
    pub fn weighted_pairs(&self) -> impl Iterator<Item = ([Symbol; 2], [i8; 16])> {
        let weighted = self.pairs.iter().filter(|pair| pair.weights != [0; 16]);
        weighted.map(|pair| ([(pair.key >> 16) as Symbol, pair.key as Symbol], pair.weights))
    }

    /// Every word that has a class of perceptron weights, whether or not it has a count.
    pub fn classed_words(&self) -> impl Iterator<Item = (Vec<Symbol>, u16)> {
        let branches = (self.pairs.len() as Node..).zip(self.branches.iter());
        let classed = branches.filter(|(_, branch)| branch.class != 0);
        classed.filter_map(|(node, branch)| Some((self.spell(node)?, branch.class)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_trie_agrees_with_a_map() {
        let mut random = fastrand::Rng::with_seed(2);
        // Symbols 64 apart pass each other's filter of followers.
        let mut word = || {
            let length = random.usize(1..=6);
            Vec::from_iter((0..length).map(|_| 0x4E00 + 32 * random.u16(..5)))
        };
        let (mut builder, mut counts) = (LexiconBuilder::default(), BTreeMap::new());
        for count in 1..500 {
            let word = word();
            builder.add(&word, count);
            *counts.entry(word).or_default() += count;
        }
        let lexicon = builder.build().unwrap();
        let listed = lexicon.words().map(|(symbols, word)| (symbols, word.count));
        assert_eq!(BTreeMap::from_iter(listed), counts);
        for text in std::iter::repeat_with(word).take(3000) {
            assert_eq!(lexicon.count(&text), counts.get(&text).copied().unwrap_or(0));
            let mut lengths = Vec::new();
            lexicon.for_each_prefix(&text, |found| lengths.push(found.length));
            let expected = (2..=text.len()).filter(|&end| counts.contains_key(&text[..end]));
            assert_eq!(lengths, Vec::from_iter(expected));
        }
    }
}
