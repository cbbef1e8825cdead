//! The word bigram model, with absolute discounting, interpolated with the lexicon's unigrams.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::graph::EDGE;
use crate::Result;
use crate::hmm::saturate;
use crate::lexicon::{Lexicon, Node};
use crate::storage::{Array, Sections, Writer, damaged};

/// Any word that the lexicon lacks.
pub const UNKNOWN: Node = EDGE - 1;
/// A word that has no bigrams.
pub const UNLINKED: Node = EDGE - 2;

/// Taken from each bigram's count, and shared among all words as their unigrams are.
const DISCOUNT: f64 = 0.9;

/// How often each word followed each other. [`EDGE`] is a sentence's start or end.
#[derive(Debug)]
pub struct Bigrams {
    /// A word, how many words followed it, and how many of its bigrams are stored.
    contexts: Array<[u32; 3]>,
    followers: Array<Node>,
    counts: Array<u32>,
    /// The unigram counts that the lexicon cannot hold: of [`UNKNOWN`] and of [`EDGE`].
    outside: [u64; 2],
    links: OnceLock<Links>,
}

impl Bigrams {
    /// Writes the `bigrams.` sections, without the bigrams seen fewer than `least` times.
    /// `pruned` has, for some words, how many followers an earlier pruning left out.
    pub fn write(
        writer: &mut Writer,
        mut bigrams: Vec<([Node; 2], u64)>,
        pruned: &BTreeMap<Node, u64>,
        outside: [u64; 2],
        least: u64,
    ) {
        let (mut contexts, mut followers, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        bigrams.sort_unstable();
        for run in bigrams.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let first = followers.len();
            for (bigram, count) in run.iter().filter(|(_, count)| *count >= least) {
                followers.push(bigram[1]);
                counts.push(saturate(*count));
            }
            if followers.len() > first {
                let word = run[0].0[0];
                let total =
                    saturate(run.iter().map(|(_, count)| count).chain(pruned.get(&word)).sum());
                contexts.push([word, total, (followers.len() - first) as u32]);
            }
        }
        writer.put("bigrams.contexts", &contexts);
        writer.put("bigrams.followers", &followers);
        writer.put("bigrams.counts", &counts);
        writer.put("bigrams.outside", &outside);
    }

    /// Reads the `bigrams.` sections. Stored nodes are checked when they are first used.
    pub fn load(sections: &Sections) -> Result<Self> {
        let followers: Array<Node> = sections.array("bigrams.followers")?;
        let outside: [u64; 2] = sections.value("bigrams.outside")?;
        if outside.contains(&0) {
            return Err(damaged("bigrams.outside holds a count of 0"));
        }
        Ok(Self {
            contexts: sections.array("bigrams.contexts")?,
            counts: sections.array_of("bigrams.counts", followers.len())?,
            links: OnceLock::new(),
            followers,
            outside,
        })
    }

    /// The unigram counts of [`UNKNOWN`] and of [`EDGE`].
    pub fn outside(&self) -> [u64; 2] {
        self.outside
    }

    /// Each first word, how many words followed it, and its stored followers with their counts.
    pub fn iter(
        &self,
    ) -> impl Iterator<Item = (Node, u32, impl Iterator<Item = (Node, u32)> + Clone)> {
        let (mut followers, mut counts) = (&*self.followers, &*self.counts);
        self.contexts.iter().map_while(move |&[word, total, stored]| {
            let stored = ..stored as usize;
            let run = followers.split_off(stored)?.iter().zip(counts.split_off(stored)?);
            Some((word, total, run.map(|(&follower, &count)| (follower, count))))
        })
    }

    /// The scores that these counts give, with the lexicon that they were counted for.
    #[inline]
    pub fn links(&self, lexicon: &Lexicon) -> &Links {
        self.links.get_or_init(|| Links::estimate(self, lexicon))
    }
}

/// What follows from a word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// The link to a word that was never seen after it.
    pub unseen: f32,
    /// A filter of the words that were, which saves most look-ups.
    followers: u32,
}

/// The log of how much likelier a word is after another than on its own.
#[derive(Debug, Default)]
pub struct Links {
    /// By [`slot`].
    contexts: Vec<Context>,
    seen: HashMap<u64, f32>,
}

/// Puts the three nodes that are not the lexicon's first.
#[inline]
fn slot(word: Node) -> usize {
    word.wrapping_sub(UNLINKED) as usize
}

#[inline]
fn key(word: Node, next: Node) -> u64 {
    u64::from(word) << 32 | u64::from(next)
}

fn count_of(lexicon: &Lexicon, word: Node) -> u32 {
    match (word as usize).checked_sub(lexicon.pairs.len()) {
        None => lexicon.pairs[word as usize].count,
        Some(slot) => lexicon.branches.get(slot).map_or(0, |branch| branch.count),
    }
}

impl Links {
    fn estimate(bigrams: &Bigrams, lexicon: &Lexicon) -> Self {
        let mut contexts: Vec<Context> =
            vec![Context::default(); slot(lexicon.node_count() as Node)];
        let mut seen = HashMap::with_capacity(bigrams.counts.len());
        let unigram = |word: Node| {
            let count = match word {
                UNKNOWN => bigrams.outside[0],
                EDGE => bigrams.outside[1],
                _ => count_of(lexicon, word).into(),
            };
            count.max(1) as f64 / lexicon.total().max(1) as f64
        };
        for (word, total, followers) in bigrams.iter() {
            let Some(context) = contexts.get_mut(slot(word)) else { continue };
            let own = |count: u32| (f64::from(count) - DISCOUNT).max(0.0) / f64::from(total.max(1));
            let shared =
                (1.0 - followers.clone().map(|(_, count)| own(count)).sum::<f64>()).max(1e-9);
            context.unseen = shared.ln() as f32;
            for (next, count) in followers {
                context.followers |= 1 << (next % 32);
                seen.insert(key(word, next), (shared + own(count) / unigram(next)).ln() as f32);
            }
        }
        Self { contexts, seen }
    }

    /// What follows from `word`.
    #[inline]
    pub fn context(&self, word: Node) -> Context {
        self.contexts.get(slot(word)).copied().unwrap_or_default()
    }

    /// The link from `word`, whose context is given, to `next`.
    #[inline]
    pub fn score(&self, word: Node, context: Context, next: Node) -> f32 {
        if context.followers >> (next % 32) & 1 == 0 {
            return context.unseen;
        }
        self.seen.get(&key(word, next)).copied().unwrap_or(context.unseen)
    }
}
