//! Lays words out as a [`Lexicon`].

use hashbrown::HashMap;

use super::{Branch, Lexicon, MAX_WORD_SYMBOLS, Pair};
use crate::Result;
use crate::storage::Writer;
use crate::storage::perfect_hash::{PerfectHash, mix};
use crate::text::symbol::{NONE, Symbol, stands_alone};

/// With more hot keys than this, the perfect hash would have too little room left for the others.
const KEYS_FOR_ONE_HOT: usize = 8;

/// Collects words and pairs. The layout does not depend on the order in which they come.
#[derive(Default)]
pub struct LexiconBuilder {
    pairs: HashMap<u32, Pair>,
    /// By path. A branch's `parent` is set once the slots are known.
    branches: HashMap<u64, (Branch, Parent)>,
    total: u64,
    /// How often text is likely to ask for a pair, by its key, and for a branch, by its path.
    pair_uses: HashMap<u32, u64>,
    branch_uses: HashMap<u64, u64>,
}

#[derive(Clone, Copy)]
enum Parent {
    Pair(u32),
    Branch(u64),
}

impl LexiconBuilder {
    /// Whether a method could ever cut `symbols` as one word.
    pub fn accepts(symbols: &[Symbol]) -> bool {
        match symbols.len() {
            1 => true,
            2..=MAX_WORD_SYMBOLS => !symbols.iter().any(|&symbol| stands_alone(symbol)),
            _ => false,
        }
    }

    /// Adds `count` to a word, unless it is one that [`accepts`](Self::accepts) refuses.
    pub fn add(&mut self, symbols: &[Symbol], count: u32) {
        self.add_with_class(symbols, count, 0);
    }

    /// Like [`add`](Self::add), and sets the perceptron's class of a word of three or more symbols.
    /// With a class and no count, it is a word to the perceptron alone.
    pub fn add_with_class(&mut self, symbols: &[Symbol], count: u32, class: u16) {
        if (count, class) == (0, 0) || !Self::accepts(symbols) {
            return;
        }
        self.total += u64::from(count);
        let pair = self.pair(symbols[0], symbols.get(1).copied().unwrap_or(NONE));
        match symbols.get(2) {
            Some(next) => pair.followers |= 1 << (next % 64),
            None => pair.count = pair.count.saturating_add(count),
        }
        let (mut path, mut parent) = (u64::from(pair.key), Parent::Pair(pair.key));
        for (at, &symbol) in symbols.iter().enumerate().skip(2) {
            path = Branch::path(path, symbol);
            *self.branch_uses.entry(path).or_default() += u64::from(count);
            let new = (Branch { symbol, ..Branch::EMPTY }, parent);
            let (branch, _) = self.branches.entry(path).or_insert(new);
            match symbols.get(at + 1) {
                Some(next) => branch.followers |= 1 << (next % 32),
                None => (branch.count, branch.class) = (branch.count.saturating_add(count), class),
            }
            parent = Parent::Branch(path);
        }
    }

    /// Gives two adjacent symbols a node, with these perceptron weights.
    pub fn weigh_pair(&mut self, [first, second]: [Symbol; 2], weights: [i8; 16]) {
        self.pair(first, second).weights = weights;
    }

    /// Notes that a text has these adjacent symbols, so that common pairs are laid out together.
    pub fn use_pair(&mut self, [first, second]: [Symbol; 2]) {
        *self.pair_uses.entry(Pair::key(first, second)).or_default() += 1;
    }

    fn pair(&mut self, first: Symbol, second: Symbol) -> &mut Pair {
        let key = Pair::key(first, second);
        self.pairs.entry(key).or_insert(Pair { key, ..Pair::EMPTY })
    }

    /// Writes the `lexicon.` sections.
    pub fn write(&self, writer: &mut Writer) -> Result<()> {
        let (keys, hot) = by_use(self.pairs.keys(), &self.pair_uses);
        let hashes: Vec<_> = keys.iter().map(|&key| mix(key.into())).collect();
        let (slots, slot_count) = PerfectHash::build(writer, "lexicon.pair_pilots", &hashes, hot)?;
        let pair_slots: HashMap<_, _> = keys.iter().zip(slots).collect();
        let mut pairs = vec![Pair::EMPTY; slot_count];
        for (key, pair) in &self.pairs {
            pairs[pair_slots[key] as usize] = *pair;
        }

        let (paths, hot) = by_use(self.branches.keys(), &self.branch_uses);
        let (slots, slot_count) = PerfectHash::build(writer, "lexicon.branch_pilots", &paths, hot)?;
        let branch_slots: HashMap<_, _> = paths.into_iter().zip(slots).collect();
        let mut branches = vec![Branch::EMPTY; slot_count];
        for (path, &(branch, parent)) in &self.branches {
            let parent = match parent {
                Parent::Pair(key) => pair_slots[&key],
                Parent::Branch(path) => pairs.len() as u32 + branch_slots[&path],
            };
            branches[branch_slots[path] as usize] = Branch { parent, ..branch };
        }
        writer.put("lexicon.pairs", &pairs);
        writer.put("lexicon.branches", &branches);
        writer.put("lexicon.total", &[self.total]);
        Ok(())
    }

    /// The lexicon alone, in memory.
    pub fn build(&self) -> Result<Lexicon> {
        let mut writer = Writer::default();
        self.write(&mut writer)?;
        Lexicon::load(&writer.finish()?)
    }
}

/// The keys, the most used first, and how many of them are hot.
fn by_use<'a, K: Copy + Ord + std::hash::Hash + 'a>(
    keys: impl Iterator<Item = &'a K>,
    uses: &HashMap<K, u64>,
) -> (Vec<K>, usize) {
    let mut keys: Vec<_> = keys.copied().collect();
    keys.sort_by_cached_key(|key| (std::cmp::Reverse(uses.get(key).copied()), *key));
    let hot = uses.len().min(keys.len() / KEYS_FOR_ONE_HOT);
    (keys, hot)
}
