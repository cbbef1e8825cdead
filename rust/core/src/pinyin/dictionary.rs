//! Characters and words with their readings, in a trie that is read in place.

use std::ops::Range;

use super::Syllable;
use crate::Result;
use crate::storage::{Array, Sections, damaged};

/// The most characters in a word.
const MAX_WORD_LENGTH: usize = 8;
/// The first code point after the planes that hold Han characters.
const HAN_PLANES_END: usize = 0x4_0000;
/// Nodes are in breadth-first order, so the root is first and the characters follow it.
pub const ROOT: Node = 0;

/// A character, or a path of several.
pub type Node = u32;

/// One way to read a character.
#[derive(Clone, Copy)]
pub struct Reading {
    pub syllable: Syllable,
    /// The character is read so as a surname, and otherwise not as a rule.
    pub is_surname: bool,
    /// Common enough that people use it where another reading is right.
    pub is_common: bool,
}

impl Reading {
    fn decode(stored: u16) -> Option<Self> {
        let syllable = Syllable::from_number(stored & 0xFFF)?;
        Some(Self { syllable, is_surname: stored >> 15 != 0, is_common: stored >> 14 & 1 != 0 })
    }
}

/// The word that a text has at some place.
#[derive(Clone, Copy, Default)]
pub struct Word {
    /// [`ROOT`] for a character that is not in the dictionary.
    pub node: Node,
    pub start: u32,
    pub length: u8,
}

/// Each array has an item for each node.
pub struct Dictionary {
    labels: Array<u32>,
    /// Twice the negative logarithm of a word's frequency; 0 if the node is no word.
    costs: Array<u8>,
    /// A word's part of speech.
    tags: Array<u8>,
    /// For a character, how usual it is in given names. For a word, whether it has two readings.
    traits: Array<u8>,
    child_starts: Vec<u32>,
    reading_starts: Vec<u32>,
    /// All of a character's, the commonest first. For a word, one for each character; 0 if unknown.
    readings: Array<u16>,
    /// The children of the root, by code point.
    characters: Vec<u16>,
}

impl Dictionary {
    pub fn load(sections: &Sections) -> Result<Self> {
        let labels: Array<u32> = sections.array("labels")?;
        let readings: Array<u16> = sections.array("readings")?;
        let starts = |name, first, end: usize| {
            let counts = sections.array_of::<u16>(name, labels.len())?;
            let mut starts = Vec::with_capacity(counts.len() + 1);
            starts.push(first);
            starts.extend(counts.iter().scan(first, |sum: &mut u32, &count| {
                *sum = sum.saturating_add(count.into());
                Some(*sum)
            }));
            let adds_up = starts[counts.len()] as usize == end;
            adds_up.then_some(starts).ok_or_else(|| damaged(format!("{name} do not add up")))
        };
        let child_starts = starts("child_counts", 1, labels.len())?;
        let mut characters = vec![0; HAN_PLANES_END];
        for node in 1..child_starts[1] {
            let slot = characters.get_mut(labels[node as usize] as usize);
            *slot.ok_or_else(|| damaged("a character is out of range"))? = node as u16;
        }
        Ok(Self {
            costs: sections.array_of("costs", labels.len())?,
            tags: sections.array_of("tags", labels.len())?,
            traits: sections.array_of("traits", labels.len())?,
            reading_starts: starts("reading_counts", 0, readings.len())?,
            labels,
            child_starts,
            readings,
            characters,
        })
    }

    /// The node of a character, or [`ROOT`].
    #[inline]
    pub fn character(&self, code: u32) -> Node {
        self.characters.get(code as usize).map_or(ROOT, |&node| node.into())
    }

    #[inline]
    pub fn child(&self, node: Node, code: u32) -> Option<Node> {
        let children = range(&self.child_starts, node);
        let place = self.labels[children.clone()].binary_search(&code).ok()?;
        Some((children.start + place) as Node)
    }

    pub fn cost(&self, node: Node) -> f32 {
        f32::from(self.costs[node as usize]) / 2.0
    }

    pub fn tag(&self, node: Node) -> u8 {
        self.tags[node as usize]
    }

    pub fn traits(&self, node: Node) -> u8 {
        self.traits[node as usize]
    }

    /// The readings of a character, the commonest first.
    #[inline]
    pub fn readings(&self, character: Node) -> impl Iterator<Item = Reading> {
        let stored = &self.readings[range(&self.reading_starts, character)];
        stored.iter().filter_map(|&stored| Reading::decode(stored))
    }

    /// How a word of several characters reads the one at `place`.
    #[inline]
    pub fn reading_in(&self, word: Node, place: usize) -> Option<Syllable> {
        Syllable::from_number(*self.readings[range(&self.reading_starts, word)].get(place)?)
    }

    /// Cuts folded text into its likeliest words, and gives the word of each character.
    pub fn words(&self, text: &[u32]) -> Vec<Word> {
        let mut words = vec![Word::default(); text.len()];
        // The cost of the text from each of the next few offsets on.
        let mut rest = [0_u64; 2 * MAX_WORD_LENGTH];
        for start in (0..text.len()).rev() {
            let cost = |node: Node, length| {
                u64::from(self.costs[node as usize]) + rest[(start + length) % rest.len()]
            };
            let mut node = self.character(text[start]);
            let mut best = (cost(node, 1), node, 1);
            let longest = if node == ROOT { 1 } else { MAX_WORD_LENGTH };
            for (length, &code) in (2..=longest).zip(&text[start + 1..]) {
                let Some(child) = self.child(node, code) else { break };
                node = child;
                if self.costs[node as usize] > 0 && cost(node, length) <= best.0 {
                    best = (cost(node, length), node, length as u8);
                }
            }
            rest[start % rest.len()] = best.0;
            words[start] = Word { node: best.1, start: start as u32, length: best.2 };
        }
        let mut at = 0;
        while let Some(&word) = words.get(at) {
            words[at..at + usize::from(word.length)].fill(word);
            at += usize::from(word.length);
        }
        words
    }
}

#[inline]
fn range(starts: &[u32], node: Node) -> Range<usize> {
    starts[node as usize] as usize..starts[node as usize + 1] as usize
}
