//! The counts of word bigrams, as a model file holds them.

use std::collections::BTreeMap;

use crate::Result;
use crate::hmm::lattice::EDGE;
use crate::hmm::saturate;
use crate::storage::lexicon::Node;
use crate::storage::{Array, Sections, Writer, damaged};

/// Any word that the lexicon lacks.
pub const UNKNOWN: Node = EDGE - 1;

/// How often each word followed each other. [`EDGE`] is a sentence's start or end.
#[derive(Debug)]
pub struct BigramCounts {
    /// A word, how many words followed it, and how many of its bigrams are stored.
    contexts: Array<[u32; 3]>,
    followers: Array<Node>,
    counts: Array<u32>,
    /// The unigram counts that the lexicon cannot hold: of [`UNKNOWN`] and of [`EDGE`].
    outside: [u64; 2],
}

impl BigramCounts {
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
}
